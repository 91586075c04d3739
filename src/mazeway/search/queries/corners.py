"""Detects when only `cut_corners` stops a search, as on a diagonal road that is one cell wide."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from mazeway.errors import MazeError
from mazeway.kernels.planar.census import count_cells
from mazeway.model import Mask, Maze
from mazeway.search.planner.boards import board_of


def cutting_would_join(maze: Maze, starts: ArrayLike, goals: ArrayLike) -> bool:
    """Return whether a route would join these flat indices if corners could be cut."""
    from mazeway.search.solver import Solver

    if not _has_corner_rule(maze):
        return False
    ends = [maze._lattice.unflatten(np.array(end, np.int32, ndmin=1)) for end in (starts, goals)]
    with suppress(MazeError, MemoryError):  # a pickled maze has lost its rules' functions
        cutting = maze.replace(cut_corners="always", turn=0)
        if not cutting._lattice.is_square_2d or count_cells(board_of(cutting)).pinches:
            return Solver(cutting, shortest=False).solve(*ends).found
    return False


def cutting_would_reach(maze: Maze, reached: Mask) -> bool:
    """Return whether a diagonal step leads from a reached cell to an open one that was not."""
    if not _has_corner_rule(maze) or maze._step_rules.keys() & {"allow", "walls_between"}:
        return False
    lattice = maze._lattice
    ours, others = np.zeros((2, lattice.size), bool)
    lattice.inside(ours)[...], lattice.inside(others)[...] = reached, ~(reached | maze.walls)
    # Diagonals come in opposite pairs, so each positive offset is tested in both directions.
    offsets = lattice.offsets[lattice.diagonals[:-1, 0] > 0]
    return any(
        (ours[offset:] & others[:-offset]).any() or (ours[:-offset] & others[offset:]).any()
        for offset in offsets[offsets > 0].tolist()
    )


def _has_corner_rule(maze: Maze) -> bool:
    """Return whether cutting corners is worth suggesting. A body would not fit between them."""
    return maze._lattice.has_diagonals and maze.cut_corners != "always" and maze._body is None
