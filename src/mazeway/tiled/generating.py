"""Generate perfect mazes that are too large for memory.

The maze is cut into blocks, and each block is generated as a perfect maze. One more maze, with a
room for each block, decides which neighbouring blocks get a door. A tree of trees is a tree, so the
result is perfect, and a route winds among the blocks as it does within them. A block depends only
on the seed and its position, so any window can be generated independently.
"""

from __future__ import annotations

import secrets
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway import generators
from mazeway.errors import MazeError, number, whole_number
from mazeway.files import FilePath, check_output, check_store
from mazeway.formats.saving import save
from mazeway.generators import PERFECT
from mazeway.model import MAX_CELLS, MazeSpec, Shape
from mazeway.recognize.number_rules import NumberRules
from mazeway.tiled.converting import Progress, write_store
from mazeway.tiled.sources import LargeMaze
from mazeway.tiled.threads import explaining_shutdown
from mazeway.tiled.tiling import Window
from mazeway.typing import MazeKind

WHOLE_CELLS = 1 << 24
"""Up to this size, a maze is generated in one piece and equals that of `mazeway.generate`."""

BLOCK_ROOMS = 150
"""The approximate side of a block, in rooms. Every block that a window touches is generated in
full, so larger blocks waste work.
"""

MAX_BLOCKS = 1 << 25
"""The maze of blocks must fit in memory. This allows about 3e12 cells."""


@explaining_shutdown()
def generate(
    path: FilePath,
    rows: int,
    cols: int,
    kind: MazeKind = "backtracker",
    seed: int | None = None,
    *,
    loops: float = 0,
    progress: Progress | None = None,
) -> None:
    """Write a new maze to a Zarr store. The other arguments are those of `mazeway.generate`.

    Large perfect mazes are generated in blocks, so they need not fit in memory. `progress` is
    called with the fraction that is done.
    """
    shape = whole_number("rows", rows, 3), whole_number("cols", cols, 3)
    check_store(path)
    check_output(path)
    kind = generators.kind_named(kind)
    is_perfect = kind in PERFECT
    if not is_perfect and MazeSpec(shape)._lattice.size > MAX_CELLS:
        raise MazeError(
            f"{kind} is made whole, in at most {MAX_CELLS:,} cells. "
            f"These kinds can be larger: {', '.join(PERFECT)}."
        )
    if not is_perfect or shape[0] * shape[1] <= WHOLE_CELLS:
        save(path, generators.generate(rows, cols, kind, seed, loops=loops))
        return
    seed = secrets.randbits(64) if seed is None else whole_number("seed", seed)
    goal = [(cells - 1) // 2 * 2 - 1 for cells in shape]
    spec = MazeSpec(shape, start=(1, 1), goal=goal)
    blocks = Blocks(shape, kind, seed, number("loops", loops, 0, 1))
    write_store(LargeMaze(spec, blocks, NumberRules(False, None)), path, progress)


class Blocks:
    """A `Grid` whose windows are generated when they are read."""

    dtype: np.dtype[Any] = np.dtype(bool)
    in_memory, chunk_bytes = False, 0

    def __init__(self, shape: Shape, kind: MazeKind, seed: int, loops: float) -> None:
        self.shape, self.kind, self.seed, self.loops = shape, kind, seed, loops
        rooms = [(cells - 1) // 2 for cells in shape]
        down, across = (-(-count // BLOCK_ROOMS) for count in rooms)
        if down * across > MAX_BLOCKS:
            raise MazeError(f"{shape[0]:,} x {shape[1]:,} cells are past the limit of 3e12.")
        self.boundaries = [
            2 * (np.arange(blocks + 1) * count // blocks)
            for count, blocks in zip(rooms, (down, across), strict=True)
        ]
        self.doors = generators.generate(2 * down + 1, 2 * across + 1, kind, seed).walls

    def __getitem__(self, window: Window) -> NDArray[Any]:
        rows, cols = window
        walls = np.ones((rows.stop - rows.start, cols.stop - cols.start), bool)
        touched = (
            range(
                boundaries.searchsorted(span.start, "right") - 1,
                boundaries[:-1].searchsorted(span.stop),
            )
            for boundaries, span in zip(self.boundaries, window, strict=True)
        )
        for row, col in product(*touched):
            top, left = self.boundaries[0][row] - rows.start, self.boundaries[1][col] - cols.start
            part = self._block(row, col)[max(-top, 0) :, max(-left, 0) :]
            target = walls[max(top, 0) :, max(left, 0) :][: part.shape[0], : part.shape[1]]
            target[:] = part[: target.shape[0], : target.shape[1]]
        return walls

    def _block(self, row: int, col: int) -> NDArray[np.bool_]:
        """Generate one block, including its top and left walls and their doors."""
        height, width = (
            int(np.diff(at[n : n + 2])[0])
            for at, n in zip(self.boundaries, (row, col), strict=True)
        )
        seed = (self.seed + 1) << 64 | row << 32 | col
        maze = generators.generate(height + 1, width + 1, self.kind, seed, loops=self.loops)
        walls = maze.walls[:-1, :-1].copy()
        above, beside = np.random.PCG64(seed).random_raw(2).tolist()
        walls[0, above % (width // 2) * 2 + 1] = self.doors[2 * row, 2 * col + 1]
        walls[beside % (height // 2) * 2 + 1, 0] = self.doors[2 * row + 1, 2 * col]
        return walls
