"""Find the cells of one map that the walls of another overlap, at any scale and rotation.

A run of walls along a row is a parallelogram on the other map. By the separating axis theorem, it
overlaps a cell if their projections overlap on four axes: the map's two, and the normals of the
parallelogram's sides. In each row of the map, that gives one range of columns.
"""

import numpy as np
from numpy.typing import NDArray

from mazeway.model.geo.segments import ranges
from mazeway.model.geo.world import World
from mazeway.model.grid.cells import Places, Shape
from mazeway.model.grid.lattice import Mask

SLIVER = 1e-6
"""In cells. A thinner overlap is a rounding error, as where two maps' cell edges coincide."""


def overlapped(walls: Mask, theirs: World, ours: World, shape: Shape) -> Places:
    """Return the cells of our map, which has this shape, that the walls of their map overlap."""
    their_rows, edges = np.nonzero(np.diff(walls, axis=1, prepend=False, append=False))
    lengths = edges[1::2] - edges[::2]
    middles = np.column_stack([their_rows[::2] + 0.5, edges[::2] + lengths / 2])
    # Convert their (row, col) to ours.
    own, other = (np.reshape(each.transform, (2, 3)) for each in (ours, theirs))
    other[:, 2] -= own[:, 2]
    across, down, origin = np.linalg.solve(own[:, :2], other)[::-1].T
    centres = origin + middles @ [down, across]
    halves = (np.abs(down) + lengths[:, None] * np.abs(across)) / 2 - SLIVER
    low, high = np.floor(centres - halves).clip(0, shape), np.ceil(centres + halves).clip(0, shape)
    runs, rows = ranges(low[:, 0].astype(np.int64), high[:, 0].astype(np.int64))
    first, stop = low[runs, 1], high[runs, 1]
    area = abs(down[0] * across[1] - down[1] * across[0])
    for side, widths in (across, np.ones(len(lengths))), (down, lengths):
        normal = np.array([-side[1], side[0]]) / np.hypot(*side)
        if abs(normal[1]) < SLIVER / max(shape):  # this side lies along our rows
            continue
        reach = (widths[runs] * area / np.hypot(*side) + np.abs(normal).sum()) / 2 - SLIVER
        middle = centres[runs, 1] - 0.5 - (rows + 0.5 - centres[runs, 0]) * normal[0] / normal[1]
        first = np.maximum(first, np.ceil(middle - reach / abs(normal[1])))
        stop = np.minimum(stop, np.floor(middle + reach / abs(normal[1])) + 1)
    is_met = first < stop
    rows, first, stop = (each[is_met].astype(np.int64) for each in (rows, first, stop))
    return _cells_of(rows, first, stop, shape[1])


def _cells_of(
    rows: NDArray[np.int64], first: NDArray[np.int64], stop: NDArray[np.int64], width: int
) -> Places:
    """Return the cells in these ranges of columns, once each, even where ranges overlap."""
    order = np.argsort(rows * width + first)
    first, stop = ((rows * width + each)[order] for each in (first, stop))
    covered = np.maximum.accumulate(np.append(0, stop))[:-1]
    return np.column_stack(np.divmod(ranges(np.maximum(first, covered), stop)[1], width))
