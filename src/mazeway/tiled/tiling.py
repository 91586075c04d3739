"""How a maze is cut into tiles.

Neighbouring tiles share a border that is as thick as the longest move. So every move, and the cells
that it passes, lie within one tile. Up to two tiles along each axis meet at a cell. To tell them
apart, each tile has a *colour*, with one bit for its parity along each axis.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Cells, Lattice, Shape, keys_of

Tile: TypeAlias = tuple[int, ...]
"""A tile's place among the tiles, along each axis."""

Window: TypeAlias = tuple[slice, ...]


@dataclass(frozen=True)
class Tiling:
    """Tiles of `side` cells along each axis, plus a shared border of `overlap`, that cover `shape`.

    If the maze wraps around the globe, `shape` ends with copies of its first `overlap` columns, and
    `seam` is the index of the first copy. Otherwise `seam` is 0.
    """

    shape: Shape
    side: int
    overlap: int = 1
    seam: int = 0

    @property
    def counts(self) -> Shape:
        """How many tiles there are along each axis."""
        return tuple(max(1, -(-(cells - self.overlap) // self.side)) for cells in self.shape)

    def window(self, tile: Tile) -> Window:
        """Return the slices of a tile's cells, including its whole border."""
        return tuple(
            slice(index * self.side, min((index + 1) * self.side + self.overlap, cells))
            for index, cells in zip(tile, self.shape, strict=True)
        )

    def own_window(self, tile: Tile) -> Window:
        """Return a tile's window without the border at which other tiles begin."""
        ends = *self.shape[:-1], self.seam or self.shape[-1]
        return tuple(
            slice(index * self.side, end if index == count - 1 else (index + 1) * self.side)
            for index, count, end in zip(tile, self.counts, ends, strict=True)
        )

    def border(self, tile: Tile) -> Cells:
        """Return the cells of a tile's border."""
        window = self.window(tile)
        return border_of(shape_of(window), self.overlap) + corner_of(window)

    def neighbours(self, tile: Tile) -> list[Tile]:
        """Return the tiles that share a side with this one."""
        return [
            (*tile[:axis], index, *tile[axis + 1 :])
            for axis, count in enumerate(self.counts)
            for index in (tile[axis] - 1, tile[axis] + 1)
            if 0 <= index < count
        ]

    def containing(self, cells: Cells) -> tuple[NDArray[np.intp], Cells]:
        """Find every tile that contains each cell. Returns indices into `cells`, and the tiles."""
        tiles, last = self._first_and_last(cells)
        which = np.arange(len(cells))
        for axis in range(len(self.shape)):
            shared = np.flatnonzero(tiles[:, axis] != last[:, axis].take(which))
            onward = tiles.take(shared, 0)
            onward[:, axis] += 1
            which, tiles = np.append(which, which.take(shared)), np.concatenate([tiles, onward])
        return which, tiles

    def owning(self, cells: Cells) -> Cells:
        """For each cell, return the tile that has it in its own window."""
        return self._first_and_last(cells)[1]

    def with_colour(self, cells: Cells, colours: NDArray[np.int32]) -> Cells:
        """For each cell, return the tile of the given colour that contains it."""
        first, last = self._first_and_last(cells)
        return np.where(
            first % 2 == colours[:, None] >> np.arange(len(self.shape)) & 1, first, last
        )

    def grouped(self, tiles: Cells) -> dict[Tile, NDArray[np.intp]]:
        """Map each distinct tile of an array to the indices where it occurs."""
        keys = keys_of(tiles, self.counts)
        order = np.argsort(keys, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []
        return {tuple(tiles[group[0]].tolist()): group for group in groups}

    def twins(self, cells: Cells) -> tuple[NDArray[np.intp], Cells]:
        """Find the cells that lie on both sides of the seam. Returns their indices and copies."""
        cols = cells[:, -1]
        which = np.flatnonzero((cols < self.overlap) | (cols >= self.seam) if self.seam else [])
        copies = cells.take(which, 0)
        copies[:, -1] += np.where(copies[:, -1] < self.seam, self.seam, -self.seam)
        return which, copies

    def _first_and_last(self, cells: Cells) -> tuple[Cells, Cells]:
        """Return the first and the last tile that contain each cell. They differ on a border."""
        first = np.maximum(cells - self.overlap, 0) // self.side
        return first, np.minimum(cells // self.side, np.array(self.counts, np.int32) - 1)


def overlap_for(lattice: Lattice) -> int:
    """Return the most cells that a move goes along one axis."""
    return int(np.abs(lattice.moves.cell_steps).max())


def colour_of(tile: Any) -> Any:
    """Return the colour of a tile. Its indices may be arrays."""
    return sum(index % 2 << axis for axis, index in enumerate(tile))


def corner_of(window: Window) -> Cells:
    return np.array([span.start for span in window], np.int32)


def shape_of(window: Window) -> Shape:
    return tuple(span.stop - span.start for span in window)


@lru_cache(8)
def border_of(shape: Shape, thickness: int) -> Cells:
    """Return the cells of a grid's border, once each."""
    spans, faces = [np.arange(side, dtype=np.int32) for side in shape], []
    for axis, span in enumerate(spans):
        is_inner = (span >= thickness) & (span < len(span) - thickness)
        face = np.meshgrid(*spans[:axis], span[~is_inner], *spans[axis + 1 :], indexing="ij")
        faces.append(np.stack(face, axis=-1).reshape(-1, len(shape)))
        spans[axis] = span[is_inner]
    return np.concatenate(faces)
