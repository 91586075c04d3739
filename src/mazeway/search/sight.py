"""Lines of sight."""

from typing import Any

import numpy as np

from mazeway.errors import MazeError
from mazeway.kernels.angles.lines import LineSearcher
from mazeway.kernels.support.board import Board
from mazeway.model import Maze, is_one_cell, lattice_of, name_of_moves
from mazeway.search.queries.ends import indices_of, paired
from mazeway.typing import CellsLike


def sees(maze: Maze, a: CellsLike, b: CellsLike) -> Any:
    """Implement `Maze.sees`."""
    if maze._lattice.moves.hexagons:
        raise MazeError(f"sees needs square cells, but this maze has {name_of_moves(maze)}.")
    starts, ends = indices_of(maze, "a", a), indices_of(maze, "b", b)
    is_single = is_one_cell(a, len(starts)) and is_one_cell(b, len(ends))
    starts, ends = map(np.ascontiguousarray, paired(starts, ends, "cells in a", "in b"))
    lattice = lattice_of(maze.shape, maze._lattice.rules)
    thin_walls = maze._step_rules.get("walls_between")
    allowed = thin_walls.allowed if thin_walls else None
    board = Board(lattice, maze._ground.blocked, None, 1, 1, 1, 1, 1, 1, allowed)
    is_free = LineSearcher(board._replace(has_body=maze._body is not None)).sees(starts, ends)
    if lattice.space < len(maze.shape):
        layer = lattice.strides[-lattice.space - 1]
        is_free &= starts // layer == ends // layer
    return bool(is_free[0]) if is_single else is_free
