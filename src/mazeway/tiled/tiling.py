"""How a maze is cut into tiles.

Neighbouring tiles share their border row or column. So every move, and the cells beside a diagonal
move, lie within one tile. Up to four tiles meet at a cell. To tell them apart, each tile has a
*colour* from 0 to 3, given by the parity of its row and column.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Cells, Shape, keys_of

Tile: TypeAlias = tuple[int, int]
"""A tile's row and column among the tiles."""

Window: TypeAlias = tuple[slice, slice]


@dataclass(frozen=True)
class Tiling:
    """Square tiles of `side` cells (plus the shared border) that cover `shape`.

    If the maze wraps around the globe, `shape` has one more column, a copy of column 0, and `seam`
    is its index. Otherwise `seam` is 0.
    """

    shape: Shape
    side: int
    seam: int = 0

    @property
    def counts(self) -> Shape:
        """How many tiles there are down and across."""
        return tuple(max(1, -(-(cells - 1) // self.side)) for cells in self.shape)

    def window(self, tile: Tile) -> Window:
        """Return the slices of a tile's cells, including its whole border."""
        rows, cols = (
            slice(index * self.side, min((index + 1) * self.side + 1, cells))
            for index, cells in zip(tile, self.shape, strict=True)
        )
        return rows, cols

    def own_window(self, tile: Tile) -> Window:
        """Return a tile's window without the last row and column, if other tiles begin there."""
        ends = self.shape[0], self.seam or self.shape[1]
        rows, cols = (
            slice(span.start, end if index == count - 1 else span.stop - 1)
            for span, index, count, end in zip(
                self.window(tile), tile, self.counts, ends, strict=True
            )
        )
        return rows, cols

    def border(self, tile: Tile) -> Cells:
        """Return the cells of a tile's border."""
        rows, cols = self.window(tile)
        corner = np.array([rows.start, cols.start], np.int32)
        return border_of((rows.stop - rows.start, cols.stop - cols.start)) + corner

    def neighbours(self, tile: Tile) -> list[Tile]:
        """Return the tiles that share a side with this one."""
        (row, col), (down, across) = tile, self.counts
        beside = (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)
        return [(row, col) for row, col in beside if 0 <= row < down and 0 <= col < across]

    def containing(self, cells: Cells) -> tuple[NDArray[np.intp], Cells]:
        """Find every tile that contains each cell. Returns indices into `cells`, and the tiles."""
        before, after = self._sides(cells)
        in_rows, in_cols = (before != after).T
        which = [np.arange(len(cells)), *map(np.flatnonzero, (in_rows, in_cols, in_rows & in_cols))]
        steps = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], np.int32)
        tiles = [before.take(each, 0) + step for each, step in zip(which, steps, strict=True)]
        return np.concatenate(which), np.concatenate(tiles)

    def with_colour(self, cells: Cells, colours: NDArray[np.int32]) -> Cells:
        """For each cell, return the tile of the given colour that contains it."""
        before, after = self._sides(cells)
        return np.where(before % 2 == np.stack([colours >> 1, colours & 1], axis=1), before, after)

    def _sides(self, cells: Cells) -> tuple[Cells, Cells]:
        """Return the first and the last tile that contain each cell. They differ on a border."""
        last = np.array(self.counts, np.int32) - 1
        return np.maximum(cells - 1, 0) // self.side, np.minimum(cells // self.side, last)


def colour_of(tile: Any) -> Any:
    """Return the colour of a tile `(row, col)`. The row and the column may be arrays."""
    return tile[0] % 2 * 2 + tile[1] % 2


def by_tile(tiles: Cells) -> dict[Tile, NDArray[np.intp]]:
    """Group an array of tiles: map each distinct tile to the indices where it occurs."""
    keys = keys_of(tiles)
    order = np.argsort(keys, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []
    return {divmod(int(keys[group[0]]), 1 << 32): group for group in groups}


@lru_cache(8)
def border_of(shape: Shape) -> Cells:
    """Return the cells of a grid's border, once each."""
    edge = np.ones(shape, bool)
    edge[1:-1, 1:-1] = False
    return np.ascontiguousarray(np.argwhere(edge), np.int32)
