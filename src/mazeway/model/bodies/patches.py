"""Clearance on the globe, in patches that are small enough to have cells of one size."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.model.grid.lattice import Lattice, Mask, lattice_of

EVEN_WITHIN = 1.01
"""The cells of a patch are taken to be as small as its smallest, and are within this of that."""


def by_patches(
    work: Callable[..., NDArray[Any]], lattice: Lattice, walls: Mask, *distances: float
) -> NDArray[Any]:
    """Return `work(lattice, walls, *distances)`. It must look no further than their sum."""
    if not (lattice.metric and lattice.knots):
        return work(lattice, walls, *distances)
    shape, wrap, whole = np.array(lattice.shape), np.array(lattice.rules.wrap), None
    waiting = [(np.zeros(2, int), shape)]
    while waiting:
        first, stop = waiting.pop()
        spacing = lattice.metric.spacing_at(lattice.knots, np.linspace(first, stop - 1, 5))
        spreads = [(spacing.max(axis) / spacing.min(axis)).max() for axis in (0, 1)]
        if spreads[0] * spreads[1] > EVEN_WITHIN:
            axis = np.arange(2) == np.argmax(spreads)
            middle = (first + stop) // 2
            waiting += [
                (first, np.where(axis, middle, stop)),
                (np.where(axis, middle, first), stop),
            ]
            continue
        least = spacing.min(axis=(0, 1))
        reach = np.minimum(sum(distances) / least + 2, shape).astype(int)
        low = np.where(wrap, first - reach, np.maximum(first - reach, 0))
        high = np.where(wrap, stop + reach, np.minimum(stop + reach, shape))
        around = walls[
            np.ix_(*(np.arange(a, b) % n for a, b, n in zip(low, high, shape, strict=True)))
        ]
        rules = lattice.rules._replace(spacing=tuple(least.tolist()), wrap=(False, False))
        found = work(lattice_of(around.shape, rules), around, *distances)
        whole = np.empty(lattice.shape, found.dtype) if whole is None else whole
        whole[*map(slice, first, stop)] = found[*map(slice, first - low, stop - low)]
    assert whole is not None
    return whole
