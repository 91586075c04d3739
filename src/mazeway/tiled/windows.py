"""Iterate over the windows of a large maze, and check their values."""

import math
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.model import Cell
from mazeway.recognize.number_rules import GOAL, OPEN, START, Counts
from mazeway.tiled.memory import VOLUME_SIDE
from mazeway.tiled.sources import LargeMaze

SIDE = 2048
"""A window's side. It is a multiple of the chunk size, and small enough for several threads."""


def window_at(maze: LargeMaze, corner: Cell, side: int) -> NDArray[Any]:
    """Read the window whose first cell is `corner`."""
    stops = np.minimum(np.add(corner, side), maze.grid.shape).tolist()
    return maze.grid[tuple(map(slice, corner, stops))]


def all_corners(maze: LargeMaze, side: int) -> tuple[Iterable[Cell], int]:
    """Return the first cell of each window, and the number of windows."""
    firsts = [range(0, cells, side) for cells in maze.grid.shape]
    return product(*firsts), math.prod(map(len, firsts))


def used_corners(maze: LargeMaze, side: int) -> tuple[Iterable[Cell], int]:
    """Like `all_corners`, but skip windows with no stored chunk if that means open floor."""
    grid: Any = maze.grid
    if not hasattr(grid, "corners") or maze.numbers.prices or len(grid.shape) > 2:
        return all_corners(maze, side)
    plain = int(maze.numbers.has_costs)
    fill = grid.packing.unpack(np.full((1, 1), grid.array.fill_value or 0, grid.array.dtype))
    if np.ma.is_masked(fill) or fill != plain or plain in maze.numbers.walls:
        return all_corners(maze, side)
    corners: set[Cell] = set()
    for first in grid.corners():
        tops, lefts = (
            range(at - at % side, min(at + chunk, cells), side)
            for at, chunk, cells in zip(first, grid.chunk_shape, grid.shape, strict=True)
        )
        corners.update(product(tops, lefts))
    return sorted(corners), len(corners)


class CountChecker:
    """Checks the values read so far, as `mazeway.read` checks those of a whole grid.

    Part of a grid can fail a check that the whole grid passes. So when a part fails, the whole grid
    is counted, once, and that decides.
    """

    def __init__(self, maze: LargeMaze) -> None:
        self._maze, self._total, self._has_passed = maze, Counts(), False

    def add(self, counts: Counts) -> None:
        rules = self._maze.numbers
        self._total.add(counts)
        rules.check_codes(self._total)
        if not (self._has_passed or (self._accepts(counts) and self._accepts(self._total))):
            rules.judge(self._count_all())
            self._has_passed = True

    def _accepts(self, counts: Counts) -> bool:
        with suppress(MazeError):
            self._maze.numbers.judge(counts)
            return True
        return False

    def _count_all(self) -> Counts:
        maze, total, unread = self._maze, Counts(), math.prod(self._maze.grid.shape)
        side = SIDE if len(maze.grid.shape) == 2 else VOLUME_SIDE
        for corner in used_corners(maze, side)[0]:
            cells, counts = maze.numbers.read_window(window_at(maze, corner, side), corner)
            total.add(counts)
            unread -= cells.size
            are_costs = total.cells[START] > 1 and total.cells[GOAL]
            if are_costs if maze.numbers.wall is None else total.has_walls:
                return total  # the rest cannot change the verdict
        total.cells += Counter({OPEN: unread})
        return total
