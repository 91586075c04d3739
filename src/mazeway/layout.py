"""How a maze is stored: flat, inside a border of walls, at one bit a cell.

The border spares every kernel its bounds checks. Cell `(row, col)` has the flat index
`(row + 1) * width + col + 1`, where `width` is `cols + 2`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.cells import Cells, Shape
from mazeway.errors import MazeError

Bits: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]

MAX_CELLS = 2**31 - 2**10
"""Flat indices are 32-bit; the margin is for reads of whole words at the end."""

BAND_CELLS = 1 << 18
"""Large arrays are packed in bands of about this many cells, which stay in the cache."""


def check_size(rows: int, cols: int) -> None:
    """Refuse a maze that is too large to index."""
    if (rows + 2) * (cols + 2) > MAX_CELLS:
        raise MazeError(
            f"a maze of {rows:,} x {cols:,} cells is too large to index: the limit in memory is "
            f"{MAX_CELLS:,} cells with the border. Solve it tile by tile, from a .zarr store."
        )


@dataclass(frozen=True)
class Layout:
    """Converts between `(row, col)` and flat indices, and between masks and bits."""

    rows: int
    cols: int

    @property
    def shape(self) -> Shape:
        return self.rows, self.cols

    @property
    def width(self) -> int:
        return self.cols + 2

    @property
    def size(self) -> int:
        """The number of cells, border included."""
        return (self.rows + 2) * self.width

    def flatten(self, cells: Cells) -> NDArray[np.int32]:
        indices: NDArray[np.int32] = (cells[:, 0] + 1) * self.width + cells[:, 1] + 1
        return indices

    def unflatten(self, indices: NDArray[np.int32]) -> Cells:
        cells: Cells = np.stack(np.divmod(indices, self.width), axis=-1) - 1
        return cells

    def inside(self, flat: NDArray[Any]) -> NDArray[Any]:
        """View a flat array as rows and columns, without its border."""
        return flat[: self.size].reshape(-1, self.width)[1:-1, 1:-1]

    def pack(self, walls_in: Callable[[slice], NDArray[Any]]) -> Bits:
        """Pack the walls, asked for a band of rows at a time, lowest bit first.

        The result is whole 64-bit words, with at least one word of walls after the last cell.
        """
        bits = np.full((self.size // 64 + 2) * 8, 0xFF, np.uint8)
        height = max(8, BAND_CELLS // self.width // 8 * 8)  # so that a band ends on a byte
        for top in range(0, self.rows + 1, height):
            bottom = min(top + height, self.rows + 1)
            first = max(top, 1)
            count = (bottom - top) * self.width
            flat = np.ones(count + -count % 8, bool)
            band = flat[:count].reshape(-1, self.width)
            band[first - top :, 1:-1] = walls_in(slice(first - 1, bottom - 1))
            begin = top * self.width // 8
            bits[begin : begin + len(flat) // 8] = np.packbits(flat, bitorder="little")
        return bits

    def unpack(self, bits: Bits) -> Mask:
        return self.inside(np.unpackbits(bits, bitorder="little").view(bool))


def bits_at(bits: Bits, indices: NDArray[np.int32]) -> Mask:
    """Look up flat indices in packed bits."""
    return np.asarray(bits[indices >> 3] >> (indices & 7) & 1, bool)
