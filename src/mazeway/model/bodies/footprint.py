"""Where a unit of several cells fits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, whole_number
from mazeway.model.grid.cells import Shape
from mazeway.model.grid.lattice import Lattice, Mask


def check_size(lattice: Lattice, size: Any) -> Shape:
    """Check the argument `size`, and return the unit's size in cells along every axis."""
    axes, space = len(lattice.shape), lattice.space
    given = np.asarray(size, object).tolist()
    sides = given if isinstance(given, list) else [given] * space
    if len(sides) not in (space, axes):
        problem = f"is {size!r:.60}, but must be one number, or one for each of the {space} axes."
        raise MazeError(problem, subject="size")
    sides = [1] * (axes - len(sides)) + [whole_number("size", side, 1) for side in sides]
    if max(sides[:-space], default=1) > 1:
        raise MazeError(f"is {size!r:.60}, but a unit stands on one layer.", subject="size")
    if lattice.moves.hexagons and max(sides) > 1:
        raise MazeError(
            "fit places a block of squares, so it cannot be used on hexagons. Use inflate."
        )
    return tuple(sides)


def reduce_over_block(
    combine: np.ufunc, lattice: Lattice, values: NDArray[Any], size: Shape
) -> NDArray[Any]:
    """Reduce the values under the block, for each position of its top left cell.

    `combine` may see a value twice, so it must be idempotent, like `np.maximum`.
    """
    for axis, (wanted, side) in enumerate(zip(size, lattice.shape, strict=True)):
        length, wanted = 1, min(wanted, side)
        while length < wanted:
            more = min(length, wanted - length)
            ahead = np.roll(values, -more, axis)
            if not lattice.rules.wrap[axis]:
                np.moveaxis(ahead, axis, 0)[-more:] = np.moveaxis(values, axis, 0)[-more:]
            values, length = combine(values, ahead), length + more
    return values


def all_under(lattice: Lattice, mask: Mask, size: Shape) -> Mask:
    """Return a mask of the positions where the whole block is inside the map and inside `mask`."""
    if any(wanted > side for wanted, side in zip(size, lattice.shape, strict=True)):
        return np.zeros_like(mask)
    mask = reduce_over_block(np.logical_and, lattice, mask, size)
    for axis, wanted in enumerate(size):
        if wanted > 1 and not lattice.rules.wrap[axis]:
            np.moveaxis(mask, axis, 0)[1 - wanted :] = False
    return mask
