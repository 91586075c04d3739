"""Vectorized helpers: ranges of integers, and tests of line segments against a box."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.model.grid.lattice import Mask

Vectors = NDArray[Any]


def ranges(
    first: NDArray[np.int64], stop: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Concatenate every `range(first[i], stop[i])`. Return each number's `i`, and the numbers."""
    counts = np.maximum(stop - first, 0)
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) + (first - counts.cumsum() + counts)[rows]


def meets_box(starts: Vectors, steps: Vectors, half: ArrayLike) -> Mask:
    """Return a mask of the segments that meet the box from `-half` to `half`.

    No segment may lie in the plane of a face.
    """
    with np.errstate(divide="ignore"):
        near, far = (-starts - half) / steps, (half - starts) / steps
    enters, leaves = np.minimum(near, far).max(axis=-1), np.maximum(near, far).min(axis=-1)
    return np.asarray(np.maximum(enters, 0) <= np.minimum(leaves, 1))


def gaps_to_box(starts: Vectors, steps: Vectors, half: Vectors) -> NDArray[np.float64]:
    """Return the distance from each segment to the box from `-half` to `half`.

    The nearest point of the box is on a face, an edge or a corner. Each of those is tried.
    """
    least = np.full(len(starts), np.inf)
    for signs in product((0, -1, 1), repeat=starts.shape[1]) if np.any(half) else [1]:
        along = steps * np.abs(signs)
        speed = np.maximum((along * along).sum(axis=1), np.finfo(float).tiny)
        time = (((np.multiply(signs, half) - starts) * along).sum(axis=1)).clip(0, speed) / speed
        outside = (np.abs(starts + time[:, None] * steps) - half).clip(0)
        least = np.minimum(least, np.linalg.norm(outside, axis=1))
    return least
