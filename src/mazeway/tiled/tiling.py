"""How a maze is cut into tiles.

Neighbouring tiles share their border line, so every move, and the cells beside a diagonal one,
lie within a tile. Up to four tiles meet at a cell; they differ in colour, as on a chessboard of
four colours.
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
    """Round the globe, `shape` has one more column, the `seam`, which is column 0 again."""

    shape: Shape
    side: int
    seam: int = 0

    @property
    def counts(self) -> Shape:
        """How many tiles there are down and across."""
        return tuple(max(1, -(-(cells - 1) // self.side)) for cells in self.shape)

    def window(self, tile: Tile) -> Window:
        rows, cols = (
            slice(index * self.side, min((index + 1) * self.side + 1, cells))
            for index, cells in zip(tile, self.shape, strict=True)
        )
        return rows, cols

    def own(self, tile: Tile) -> Window:
        """Return a tile's window without the lines that are the first of other tiles."""
        ends = self.shape[0], self.seam or self.shape[1]
        rows, cols = (
            slice(span.start, end if index == count - 1 else span.stop - 1)
            for span, index, count, end in zip(
                self.window(tile), tile, self.counts, ends, strict=True
            )
        )
        return rows, cols

    def ring(self, tile: Tile) -> Cells:
        """Return the cells of a tile's border."""
        rows, cols = self.window(tile)
        corner = np.array([rows.start, cols.start], np.int32)
        return ring_of((rows.stop - rows.start, cols.stop - cols.start)) + corner

    def around(self, tile: Tile) -> list[Tile]:
        """Return the tiles that share a side with this one."""
        (row, col), (down, across) = tile, self.counts
        beside = (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)
        return [(row, col) for row, col in beside if 0 <= row < down and 0 <= col < across]

    def holding(self, cells: Cells) -> tuple[NDArray[np.intp], Cells]:
        """List every tile that holds each cell: the cell's position in `cells`, and the tile."""
        before, after = self._sides(cells)
        in_rows, in_cols = (before != after).T
        which = [np.arange(len(cells)), *map(np.flatnonzero, (in_rows, in_cols, in_rows & in_cols))]
        steps = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], np.int32)
        tiles = [before.take(each, 0) + step for each, step in zip(which, steps, strict=True)]
        return np.concatenate(which), np.concatenate(tiles)

    def coloured(self, cells: Cells, colours: NDArray[np.int32]) -> Cells:
        """Return the tile of each colour that holds each cell."""
        before, after = self._sides(cells)
        return np.where(before % 2 == np.stack([colours >> 1, colours & 1], axis=1), before, after)

    def _sides(self, cells: Cells) -> tuple[Cells, Cells]:
        last = np.array(self.counts, np.int32) - 1
        return np.maximum(cells - 1, 0) // self.side, np.minimum(cells // self.side, last)


def colour_of(tile: Any) -> Any:
    """Return the colour of a tile, or of many that are given as their rows and their columns."""
    return tile[0] % 2 * 2 + tile[1] % 2


def by_tile(tiles: Cells) -> dict[Tile, NDArray[np.intp]]:
    """Return the positions at which each tile occurs."""
    keys = keys_of(tiles)
    order = np.argsort(keys, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []
    return {divmod(int(keys[group[0]]), 1 << 32): group for group in groups}


@lru_cache(8)
def ring_of(shape: Shape) -> Cells:
    """Return the cells of a grid's border, once each."""
    edge = np.ones(shape, bool)
    edge[1:-1, 1:-1] = False
    return np.ascontiguousarray(np.argwhere(edge), np.int32)
