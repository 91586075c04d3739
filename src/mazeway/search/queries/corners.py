"""Whether the corner rule is all that stops a search, as along a road or a river one cell wide."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from mazeway.errors import MazeError
from mazeway.kernels.planar.census import count_cells
from mazeway.model.grid.lattice import Mask
from mazeway.model.maze import Maze
from mazeway.search.planner.boards import board_of

CUTTING_WOULD_REACH = 'cutting corners "always" would reach more cells'


def cutting_would_join(maze: Maze, starts: ArrayLike, goals: ArrayLike) -> bool:
    """Say whether ends that no route joins, as flat indices, are joined once corners are cut."""
    from mazeway.search.solver import Solver

    if not _has_corner_rule(maze):
        return False
    ends = [maze._lattice.unflatten(np.array(end, np.int32, ndmin=1)) for end in (starts, goals)]
    with suppress(MazeError, MemoryError):  # a rule's function may be gone, or memory short
        cutting = maze.replace(cut_corners="always", turn=0)
        if not cutting._lattice.is_square_2d or count_cells(board_of(cutting)).pinches:
            return Solver(cutting, shortest=False).solve(*ends).found
    return False


def cutting_would_reach(maze: Maze, reached: Mask) -> bool:
    """Say whether a diagonal step leads from the cells of a whole flood to an open one beyond."""
    if not _has_corner_rule(maze) or "allow" in maze._step_rules:
        return False
    lattice = maze._lattice
    ours, others = np.zeros((2, lattice.size), bool)
    lattice.inside(ours)[...], lattice.inside(others)[...] = reached, ~(reached | maze.walls)
    # The rule stops only a diagonal step, and its opposite is a move too.
    offsets = lattice.offsets[lattice.diagonals[:-1, 0] > 0]
    return any(
        (ours[offset:] & others[:-offset]).any() or (ours[:-offset] & others[offset:]).any()
        for offset in offsets[offsets > 0].tolist()
    )


def _has_corner_rule(maze: Maze) -> bool:
    """A body has no room between two corners, so it is never told to cut them."""
    return maze._lattice.has_diagonals and maze.cut_corners != "always" and maze._body is None
