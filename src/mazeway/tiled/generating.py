"""Perfect mazes too large to hold.

The maze is cut into blocks, and each is carved as a perfect maze of its own. One more maze, with a
room for each block, says which neighbours get a door. A tree of trees is a tree, so the whole is
perfect, and a route winds among the blocks as it does within them. A block depends only on the
seed and its place, so any window can be made alone.
"""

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

WHOLE_CELLS = 1 << 24
"""Up to this size a maze is made in one piece, and is the one that `mazeway.generate` gives."""

BLOCK_ROOMS = 150
"""About the side of a block. A window carves all that it touches, so large blocks waste work."""

MAX_BLOCKS = 1 << 25
"""The maze of blocks is held whole. This allows some 3e12 cells."""


@explaining_shutdown()
def generate(
    path: FilePath,
    rows: int,
    cols: int,
    kind: str = "backtracker",
    seed: int | None = None,
    *,
    loops: float = 0,
    progress: Progress | None = None,
) -> None:
    """Write a new maze to a Zarr store. The other arguments are those of `mazeway.generate`.

    The perfect kinds are never held whole. `progress` is called with the share that is done.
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
    header = MazeSpec(shape, start=(1, 1), goal=goal)
    blocks = Blocks(shape, kind, seed, number("loops", loops, 0, 1))
    write_store(LargeMaze(header, blocks, NumberRules(False, None)), path, progress)


class Blocks:
    """A maze that is carved as it is read."""

    dtype: np.dtype[Any] = np.dtype(bool)
    in_memory, chunk_bytes = False, 0

    def __init__(self, shape: Shape, kind: str, seed: int, loops: float) -> None:
        self.shape, self.kind, self.seed, self.loops = shape, kind, seed, loops
        rooms = [(cells - 1) // 2 for cells in shape]
        down, across = (-(-count // BLOCK_ROOMS) for count in rooms)
        if down * across > MAX_BLOCKS:
            raise MazeError(f"{shape[0]:,} x {shape[1]:,} cells are past the limit of 3e12.")
        self.lines = [
            2 * (np.arange(blocks + 1) * count // blocks)
            for count, blocks in zip(rooms, (down, across), strict=True)
        ]
        self.doors = generators.generate(2 * down + 1, 2 * across + 1, kind, seed).walls

    def __getitem__(self, window: Window) -> NDArray[Any]:
        rows, cols = window
        walls = np.ones((rows.stop - rows.start, cols.stop - cols.start), bool)
        touched = (
            range(lines.searchsorted(span.start, "right") - 1, lines[:-1].searchsorted(span.stop))
            for lines, span in zip(self.lines, window, strict=True)
        )
        for row, col in product(*touched):
            top, left = self.lines[0][row] - rows.start, self.lines[1][col] - cols.start
            part = self._block(row, col)[max(-top, 0) :, max(-left, 0) :]
            place = walls[max(top, 0) :, max(left, 0) :][: part.shape[0], : part.shape[1]]
            place[:] = part[: place.shape[0], : place.shape[1]]
        return walls

    def _block(self, row: int, col: int) -> NDArray[np.bool_]:
        """Carve a block with its upper and left walls, and their doors."""
        high, wide = (
            int(np.diff(at[n : n + 2])[0]) for at, n in zip(self.lines, (row, col), strict=True)
        )
        seed = (self.seed + 1) << 64 | row << 32 | col
        maze = generators.generate(high + 1, wide + 1, self.kind, seed, loops=self.loops)
        walls = maze.walls[:-1, :-1].copy()
        above, beside = np.random.PCG64(seed).random_raw(2).tolist()
        walls[0, above % (wide // 2) * 2 + 1] = self.doors[2 * row, 2 * col + 1]
        walls[beside % (high // 2) * 2 + 1, 0] = self.doors[2 * row + 1, 2 * col]
        return walls
