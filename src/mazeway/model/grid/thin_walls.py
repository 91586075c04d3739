"""Thin walls, which stand between two cells and fill neither."""

from functools import cache
from typing import Any

import numpy as np

from mazeway.errors import MazeError
from mazeway.model.grid.ground import as_grid, as_wall_mask
from mazeway.model.grid.lattice import Lattice, Mask
from mazeway.model.grid.moves import Step
from mazeway.model.grid.steps import Setting, StepRule

NAME = "walls_between"

MOVES = 4, 8, 6


def as_thin_walls(given: Any) -> tuple[Mask, ...] | None:
    """Check the argument `walls_between` on its own, and copy its arrays."""
    if given is None:
        return None
    try:
        arrays = [as_wall_mask(NAME, as_grid(NAME, each)) for each in given]
    except TypeError:
        arrays = []
    if len({each.shape for each in arrays}) != 1:
        problem = "must be arrays of one shape, one for each axis, such as (below, right)."
        raise MazeError(problem, subject=NAME)
    return tuple(arrays)


def thin_wall_rule(walls: tuple[Mask, ...] | None, setting: Setting) -> dict[str, StepRule]:
    """Return the rule that forbids steps through thin walls, if there are any."""
    if walls is None:
        return {}
    lattice = setting.lattice
    _check_fits(walls, lattice)
    blocks = _blocks_of(walls, lattice.rules.cut_corners)
    forbidden = np.zeros(lattice.shape, np.uint8)
    for step in reversed(lattice.moves.steps):
        forbidden += forbidden
        forbidden += blocks(step)
    allowed = np.zeros((lattice.size, 1), np.uint8)
    np.invert(forbidden, out=lattice.inside(allowed[:, 0]))
    return {NAME: StepRule(NAME, None, setting, allowed)}


def shifted(mask: Mask, axis: int, by: int) -> Mask:
    """Return for each cell the value of the cell `by` further along an axis, across the edge."""
    before = (slice(None),) * (axis % mask.ndim)
    return np.concatenate([mask[*before, by:], mask[*before, :by]], axis)


def _check_fits(walls: tuple[Mask, ...], lattice: Lattice) -> None:
    if lattice.rules.moves not in MOVES:
        raise MazeError("needs square cells with 4, 8 or 6 moves.", subject=NAME)
    if walls[0].shape != lattice.shape:
        problem = f"has arrays of the shape {walls[0].shape}, but the maze is {lattice.shape}."
        raise MazeError(problem, subject=NAME)
    if len(walls) not in (lattice.space, len(lattice.shape)):
        problem = f"needs one array for each of {lattice.space} axes, but has {len(walls)}."
        raise MazeError(problem, subject=NAME)
    if any(each.any() for each in walls[: -lattice.space]):
        problem = "has walls between layers, but no step joins those. For a volume, say"
        raise MazeError(problem, "{}.", {"moves": 6}, subject=NAME)


def _blocks_of(walls: tuple[Mask, ...], cut_corners: str) -> Any:
    """Return a function from a step to a mask of the cells from which a thin wall blocks it."""

    @cache
    def straight(axis: int, sign: int) -> Mask:
        return walls[axis] if sign > 0 else shifted(walls[axis], axis, -1)

    def blocks(step: Step) -> Mask:
        parts = [(axis, sign) for axis, sign in enumerate(step, -len(step)) if sign]
        if len(parts) == 1:
            return straight(*parts[0])
        one, other = (straight(*a) | shifted(straight(*b), *a) for a, b in (parts, parts[::-1]))
        return one | other if cut_corners == "never" else one & other

    return blocks
