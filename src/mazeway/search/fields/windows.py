"""Small windows of a large maze. A field that fits in one needs no arrays of the maze's size."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mazeway.model import Cells, Mask, Maze, lattice_of
from mazeway.model.grid.ground import make_ground
from mazeway.model.spec import NO_SOURCE

FIRST_SIDE, GROWTH = 32, 4
"""Windows come in only a few sizes, so that their lattices stay cached."""

MAX_SHARE = 1 / 64
"""The largest window, as a share of the maze. Failed windows then waste 2% of a whole search."""


class Window(NamedTuple):
    """A rectangle as a maze of its own, the position of its first cell, and the whole's shape."""

    maze: Maze
    corner: Cells
    whole: tuple[int, ...]

    def holds(self, reached: Mask) -> bool:
        """Return whether the reached cells stay clear of the edges at which the maze was cut."""
        is_cut = *(self.corner > 0), *(self.corner + self.maze.shape < self.whole)
        edges = reached[0], reached[:, 0], reached[-1], reached[:, -1]
        return not any(cut and edge.any() for cut, edge in zip(is_cut, edges, strict=True))


def windows_around(maze: Maze, cells: Cells) -> Iterator[Window]:
    """Yield ever larger windows with these cells in the middle, if the maze is a plain grid."""
    if not maze._is_plain or not len(cells):
        return
    spans = list(zip(cells.min(0).tolist(), cells.max(0).tolist(), maze.shape, strict=True))
    side, most = FIRST_SIDE, MAX_SHARE * math.prod(maze.shape)
    while math.prod(shape := tuple(min(side, end) for end in maze.shape)) <= most:
        if all(high - low < side // 2 for low, high, _ in spans):
            corner = [max(0, min((low + high - side) // 2, end - side)) for low, high, end in spans]
            yield Window(_cropped(maze, corner, shape), np.array(corner, np.int32), maze.shape)
        side *= GROWTH


def _cropped(maze: Maze, corner: list[int], shape: tuple[int, ...]) -> Maze:
    """Return a rectangle of a plain grid's cells, under the same rules."""
    stop, costs = np.add(corner, shape).tolist(), maze._ground.costs
    if costs is not None:
        costs = maze._lattice.inside(costs)[*map(slice, corner, stop)]
    smaller = lattice_of(shape, maze._lattice.rules)
    ground = make_ground(smaller, maze._wall_bits.window(corner, stop), costs)
    dropped = dict.fromkeys(("_start", "_goal", "_body", "_uninflated", "_unknown"))
    return maze._copy_with(_lattice=smaller, _ground=ground, _source=NO_SOURCE, **dropped)
