"""One turn of a crowd on a field."""

import math
from typing import TYPE_CHECKING

import numpy as np

from mazeway.errors import MazeError
from mazeway.kernels.agents.crowd import Crowd
from mazeway.model import Indices, Lattice, describe
from mazeway.search.agents.bodies import advance_bodies, could_collide
from mazeway.search.planner.boards import board_of, is_two_way

if TYPE_CHECKING:
    from mazeway.search.fields.field import Field


def advance_crowd(field: "Field", given: Indices) -> Indices:
    """Implement `Field.advance`, on flat indices."""
    maze, tree = field.maze, field._tree
    if not field.toward and not is_two_way(maze):
        problem = "some steps of this maze go only one way, so a crowd needs a field"
        raise MazeError(problem, "with {}.", {"toward": True})
    if maze.moves == 16 or could_collide(maze):
        check_distinct(maze._lattice, "cells of the crowd", given)
        return maze._lattice.flatten(advance_bodies(field, maze._lattice.unflatten(given)))
    is_whole = tree.maze.shape == maze.shape
    cells = given if is_whole else tree.flatten(maze._lattice.unflatten(given))
    # Nobody steps to a cell that was not reached, so those who stand there are in nobody's way.
    is_reached = tree.distance[cells] < math.inf
    check_distinct(maze._lattice, "cells of the crowd", given[~is_reached])
    cells = cells[is_reached]
    parents = tree.follower().parents_of(cells)
    moved = Crowd(board_of(tree.maze), tree.distance, tree.marks, cells, parents).advance()
    if moved is None:
        check_distinct(maze._lattice, "cells of the crowd", given)
    assert moved is not None
    if not is_whole:
        moved = maze._lattice.flatten(tree.unflatten(moved))
    after = given.copy()
    after[is_reached] = moved
    return after


def check_distinct(lattice: Lattice, name: str, cells: Indices) -> None:
    """Refuse two agents in one cell."""
    ordered = np.sort(cells)
    if len(twice := ordered[1:][ordered[1:] == ordered[:-1]]):
        cell = describe(lattice.unflatten(twice)[0])
        raise MazeError(f"two {name} are both {cell}, but a cell holds only one agent.")
