"""Parts of a large maze. A field that stays within one costs only what it explores."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mazeway.model.grid.cells import Cells
from mazeway.model.grid.lattice import Mask
from mazeway.model.maze import Maze, cropped

FIRST_SIDE, GROWTH = 32, 4
"""Few sizes, so that their lattices are at hand."""

MAX_SHARE = 1 / 64
"""Of the maze. The windows that prove too small then waste about a fiftieth of a whole search."""


class Window(NamedTuple):
    """A part as a maze of its own, where its first cell lies, and the shape of the whole."""

    maze: Maze
    corner: Cells
    whole: tuple[int, ...]

    def holds(self, reached: Mask) -> bool:
        """Say whether a flood that reached these cells kept off every edge that cuts the maze."""
        is_cut = *(self.corner > 0), *(self.corner + self.maze.shape < self.whole)
        edges = reached[0], reached[:, 0], reached[-1], reached[:, -1]
        return not any(cut and edge.any() for cut, edge in zip(is_cut, edges, strict=True))


def windows_around(maze: Maze, cells: Cells) -> Iterator[Window]:
    """Yield ever larger windows with these cells in the middle, if the maze is a plain grid."""
    if not maze._lattice.is_square_2d or maze._step_rules or maze.turn or not len(cells):
        return
    spans = list(zip(cells.min(0).tolist(), cells.max(0).tolist(), maze.shape, strict=True))
    side, most = FIRST_SIDE, MAX_SHARE * math.prod(maze.shape)
    while math.prod(shape := tuple(min(side, end) for end in maze.shape)) <= most:
        if all(high - low < side // 2 for low, high, _ in spans):
            corner = [max(0, min((low + high - side) // 2, end - side)) for low, high, end in spans]
            yield Window(cropped(maze, corner, shape), np.array(corner, np.int32), maze.shape)
        side *= GROWTH
