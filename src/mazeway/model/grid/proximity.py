"""The nearest of many points, and the nearest of many cells."""

import numpy as np
from numpy.typing import NDArray

TIE = 1 + 1e-9
"""Distances within this factor count as equal, to allow for rounding."""

AT_ONCE = 1 << 15
"""Up to this many pairs of points are compared directly."""


def closest(
    points: NDArray[np.float64], targets: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Return the distance from each target to its nearest point, and that point's index.

    The targets are split in two again and again, as in a k-d tree. Each part keeps only the points
    that may be nearest to some place in its bounding box. A single target gets the first of the
    points that tie.
    """
    if len(targets) == 1:
        distances = np.linalg.norm(points - targets, axis=1)
        best = np.flatnonzero(distances <= distances.min() * TIE)[:1]
        return distances[best], best
    nearest = np.zeros(len(targets), np.intp)
    parts = [(np.arange(len(targets)), np.arange(len(points)))] if len(targets) else []
    while parts:
        these, candidates = parts.pop()
        at, near = targets[these], points[candidates]
        low, high = at.min(axis=0), at.max(axis=0)
        if len(these) * len(candidates) <= AT_ONCE or len(candidates) == 1 or (low == high).all():
            at = at[:1] if (low == high).all() else at
            nearest[these] = candidates[_squares(at[:, None] - near).argmin(axis=1)]
            continue
        least = _squares(np.maximum(low - near, near - high).clip(0))
        most = _squares(np.maximum(near - low, high - near))
        candidates, axis = candidates[least <= most.min()], (high - low).argmax()
        halves = np.array_split(these[at[:, axis].argpartition(len(these) // 2)], 2)
        parts += [(half, candidates) for half in halves]
    return np.sqrt(_squares(targets - points[nearest])), nearest


def nearest_true(mask: NDArray[np.bool_]) -> NDArray[np.int64]:
    """For each cell, return the flat index of the nearest True cell, by straight steps."""
    # A key is a distance and an index. Along each axis, two running minimums spread the best.
    keys = np.arange(mask.size).reshape(mask.shape) + ~mask * (sum(mask.shape) * mask.size)
    for axis in range(mask.ndim):
        lines = np.moveaxis(keys, axis, -1)
        steps = np.arange(lines.shape[-1]) * mask.size
        for way in lines, lines[..., ::-1]:
            way[...] = np.minimum.accumulate(way - steps, axis=-1) + steps
    return np.asarray(keys % mask.size)


def _squares(offsets: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.einsum("...i,...i", offsets, offsets))
