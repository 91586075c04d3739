"""Clearance on the globe, computed in patches so small that their cells are of equal size."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.model.grid.lattice import Lattice, Mask, lattice_of

MAX_SPACING_RATIO = 1.01
"""A patch is split until its cell sizes differ by less than this. Its smallest size is used."""


def apply_by_patches(
    function: Callable[..., NDArray[Any]], lattice: Lattice, walls: Mask, *distances: float
) -> NDArray[Any]:
    """Return `function(lattice, walls, *distances)`, computed patch by patch on the globe.

    The result at a cell must depend only on the walls within `sum(distances)` of it.
    """
    if not (lattice.metric and lattice.knots):
        return function(lattice, walls, *distances)
    shape, wrap, result = np.array(lattice.shape), np.array(lattice.rules.wrap), None
    stack = [(np.zeros(2, int), shape)]
    while stack:
        first, stop = stack.pop()
        spacing = lattice.metric.spacing_at(lattice.knots, np.linspace(first, stop - 1, 5))
        spreads = [(spacing.max(axis) / spacing.min(axis)).max() for axis in (0, 1)]
        if spreads[0] * spreads[1] > MAX_SPACING_RATIO:
            axis = np.arange(2) == np.argmax(spreads)
            middle = (first + stop) // 2
            stack += [(first, np.where(axis, middle, stop)), (np.where(axis, middle, first), stop)]
            continue
        least = spacing.min(axis=(0, 1))
        reach = np.minimum(sum(distances) / least + 2, shape).astype(int)
        low = np.where(wrap, first - reach, np.maximum(first - reach, 0))
        high = np.where(wrap, stop + reach, np.minimum(stop + reach, shape))
        patch = walls[
            np.ix_(*(np.arange(a, b) % n for a, b, n in zip(low, high, shape, strict=True)))
        ]
        rules = lattice.rules._replace(spacing=tuple(least.tolist()), wrap=(False, False))
        found = function(lattice_of(patch.shape, rules), patch, *distances)
        result = np.empty(lattice.shape, found.dtype) if result is None else result
        result[*map(slice, first, stop)] = found[*map(slice, first - low, stop - low)]
    assert result is not None
    return result
