"""Mazes carved from a grid of rooms."""

from collections.abc import Callable

import numpy as np

from mazeway.generators.noise import noise
from mazeway.kernels.generating.carving import Carver, Walls
from mazeway.model import Maze

BLOCK = 10
"""Each room of a dungeon lies in a block of at least this many cells a side."""


def perfect(method: Callable[[Carver], None]) -> Callable[[int, int, int], Maze]:
    """Return a generator that uses this carving method. An even side gets a thicker last wall."""

    def make(rows: int, cols: int, seed: int) -> Maze:
        walls = _carved((rows - 1) // 2, (cols - 1) // 2, method, seed)
        goal = len(walls) - 2, walls.shape[1] - 2
        walls = np.pad(walls, ((0, 1 - rows % 2), (0, 1 - cols % 2)), constant_values=1)
        return Maze(walls, start=(1, 1), goal=goal)

    return make


def rooms(rows: int, cols: int, seed: int) -> Maze:
    """Put a room of random size in each block, and join the blocks as a perfect maze would."""
    blocks = max(1, (rows - 1) // BLOCK), max(1, (cols - 1) // BLOCK)
    random = noise((3, 2, *blocks), seed)
    edges = [
        np.arange(n + 1) * (side - 1) // n for side, n in zip((rows, cols), blocks, strict=True)
    ]
    origin = np.array(np.meshgrid(*(edge[:-1] + 1 for edge in edges), indexing="ij"))
    space = np.array(np.meshgrid(*(np.diff(edge) - 1 for edge in edges), indexing="ij"))
    size = np.ceil(space * (0.4 + 0.5 * random[0])).astype(int)
    first = origin + ((space - size + 1) * random[1]).astype(int)
    hub = first + (size * random[2]).astype(int)
    walls = np.ones((rows, cols), bool)
    for top, left, bottom, right in np.concatenate([first, first + size]).reshape(4, -1).T.tolist():
        walls[top:bottom, left:right] = False
    links = _carved(*blocks, Carver.kruskal, seed)
    links[1::2, 1::2] = 1
    for row, col in np.argwhere(links == 0).tolist():
        (r0, c0), (r1, c1) = hub[:, (row - 1) // 2, (col - 1) // 2], hub[:, row // 2, col // 2]
        walls[min(r0, r1) : max(r0, r1) + 1, c0] = walls[r1, min(c0, c1) : max(c0, c1) + 1] = False
    return Maze(walls, start=first[:, 0, 0], goal=(first + size - 1)[:, -1, -1])


def _carved(
    rooms_down: int, rooms_across: int, method: Callable[[Carver], None], seed: int
) -> Walls:
    walls = np.ones((2 * rooms_down + 1, 2 * rooms_across + 1), np.uint8)
    method(Carver(walls, seed))
    return walls
