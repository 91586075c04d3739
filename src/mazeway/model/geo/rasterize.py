"""Plane geometry on arrays: the cells under line segments, and the points inside a polygon."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.model.geo.geodesy import Points
from mazeway.model.grid.cells import Shape

Integers: TypeAlias = NDArray[np.int64]

Segments: TypeAlias = NDArray[np.float64]
"""Straight lines, shaped `(n, 2, 2)`: the two ends of each."""

BATCH = 1 << 16
"""The number of items that are processed at a time, so that temporary arrays stay small."""


def batched_ranges(firsts: Integers, lasts: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Yield the numbers of several inclusive ranges in batches, each with its range's index."""
    stops = np.maximum(lasts - firsts + 1, 0).cumsum()
    total = int(stops[-1]) if len(stops) else 0
    for begin in range(0, total, BATCH):
        counted = np.arange(begin, min(begin + BATCH, total))
        which = stops.searchsorted(counted, "right")
        yield which, lasts[which] + 1 - (stops[which] - counted)


def cells_under(
    segments: Segments, shape: Shape, margin: float
) -> Iterator[tuple[Integers, Integers]]:
    """Yield in batches the flat index of each cell that a segment meets, with the segment's index.

    Segments are in rows and columns from the map's corner. Each cell's square is enlarged by
    `margin`. With a small positive one, touching a corner is enough, and with a small negative
    one, a segment must pass through the interior.
    """

    def span(ends: NDArray[np.float64], size: int) -> Integers:
        first = np.ceil(np.minimum(*ends.T) - margin - 1).clip(0, size)
        last = np.floor(np.maximum(*ends.T) + margin).clip(-1, size - 1)
        return np.array([first, last], np.int64)

    tops, bottoms = span(segments[..., 0], shape[0])
    lefts, rights = span(segments[..., 1], shape[1])
    for which, rows in batched_ranges(tops, np.where(lefts <= rights, bottoms, -1)):
        tails, steps = segments[which, 0], segments[which, 1] - segments[which, 0]
        # The fractions of the segment at which it enters and leaves the row.
        heights = np.column_stack([rows - margin, rows + 1 + margin]) - tails[:, :1]
        fractions = np.tile([0.0, 1.0], (len(rows), 1))
        with np.errstate(over="ignore"):
            np.divide(heights, steps[:, :1], out=fractions, where=steps[:, :1] != 0)
        across = tails[:, 1:] + fractions.clip(0, 1) * steps[:, 1:]
        for row, cols in batched_ranges(*span(across, shape[1])):
            yield which[row], rows[row] * shape[1] + cols


def contains(edges: Segments, points: Points) -> NDArray[np.bool_]:
    """Return a mask of the points inside a polygon, by the even-odd rule."""
    order = points[:, 1].argsort()
    xs, ys = points[order].T
    firsts, stops = ys.searchsorted(np.sort(edges[..., 1], axis=1).T)
    crossings = np.zeros(len(points), np.int64)
    for which, at in batched_ranges(firsts, stops - 1):
        (x, y), (next_x, next_y) = edges[which].transpose(1, 2, 0)
        is_left = x + (ys[at] - y) * (next_x - x) / (next_y - y) < xs[at]
        np.add.at(crossings, order[at[is_left]], 1)
    return np.asarray(crossings % 2 == 1)
