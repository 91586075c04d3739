"""Checks a user's arrays and cells while it lays them out flat, in one compiled pass.

Whatever is wrong or unusual is only declined here. Python then converts it, or words the error.
"""

from operator import index as as_index
from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.mazeway.model import rows
from numpy.typing import NDArray

_empty, _zeros, _BYTE, _ARRAY = np.empty, np.zeros, np.dtype(np.uint8), np.ndarray
_contiguous, _INDEX, _LONG = np.ascontiguousarray, np.dtype(np.int32), np.dtype(np.int64)
_INTEGERS = _LONG, _INDEX


@cython.final
@cython.cclass
class Layout:
    """Where the cells of one lattice lie in a flat array."""

    axes: rows.Axes
    origin: cython.longlong
    size: cython.longlong

    def __init__(self, shape: Any, strides: Any, origin: int, size: int) -> None:
        self.axes.count, self.origin, self.size = len(shape), origin, size
        for axis in range(self.axes.count):
            self.axes.sides[axis], self.axes.strides[axis] = shape[axis], strides[axis]

    def solid(self) -> NDArray[np.uint8]:
        """Return bits that are all wall: whole words, and at least one after the last cell."""
        count = (self.size // 64 + 2) * 8
        bits: NDArray[np.uint8] = _empty(count, _BYTE)
        memset(rows.bytes_of(bits), 0xFF, count)
        return bits

    def carve(self, bits: Any, walls: Any, top: cython.longlong) -> bool:
        """Open the cells that are 0 in `walls`, which begin at `top` along the first axis.

        Say whether that was done: they must be rows of bytes, each 0 or 1.
        """
        row = rows.rows_of(walls, self.origin + top * self.axes.strides[0])
        words = cython.cast(rows.Words, rows.bytes_of(bits))
        is_done: cython.bint = row.code == ord("?") or row.code == ord("B") or row.code == ord("b")
        with cython.nogil:
            for _ in range(row.count if is_done else 0):
                is_done &= rows.open_row(row.first, row.width, words, row.index)
                rows.next_row(cython.address(row), self.axes.strides)
        return bool(is_done)

    def copy_costs(self, costs: Any) -> NDArray[Any] | None:
        """Copy rows of uint8, float32 or float64: as uint8 if that is exact."""
        row = rows.rows_of(costs, self.origin)
        if not (row.code == ord("B") or row.code == ord("f") or row.code == ord("d")):
            return None
        flat: NDArray[Any] = _zeros(self.size, _BYTE)
        if row.item_size > 1 and self.narrow(row, rows.bytes_of(flat)):
            return flat
        if row.item_size > 1:
            flat = _zeros(self.size, costs.dtype)
        copy = rows.bytes_of(flat)
        with cython.nogil:
            for _ in range(row.count):
                memcpy(copy + row.index * row.item_size, row.first, row.width * row.item_size)
                rows.next_row(cython.address(row), self.axes.strides)
        return flat

    def survey(self, costs: Any, walls: Any) -> tuple[Any, float, float]:
        """Return the walls with the cells that cost inf or NaN, and the extremes of the rest."""
        row, words = rows.rows_of(costs, 0), self.size // 64 + 1
        blocked = cython.cast(rows.Words, rows.bytes_of(walls))
        if row.item_size == 1:
            found = rows.extremes_of(row.first, blocked, self.size)
        elif row.item_size == 4:
            found = rows.extremes_of(cython.cast(rows.FloatBits, row.first), blocked, self.size)
        else:
            found = rows.extremes_of(cython.cast(rows.Words, row.first), blocked, self.size)
        if not found.greatest < INFINITY:
            walls = walls.copy()
            blocked = cython.cast(rows.Words, rows.bytes_of(walls))
            if row.item_size == 4:
                found = rows.block_unusable(cython.cast(rows.Floats, row.first), blocked, words)
            else:
                found = rows.block_unusable(cython.cast(rows.Doubles, row.first), blocked, words)
        return (walls, found.least, found.greatest) if found.least < INFINITY else (walls, 1.0, 1.0)

    def open_pair(self, walls: Any, start: Any, goal: Any) -> tuple[int, int] | None:
        """Return the flat indices of two open cells, or None for ends that need a closer look."""
        bits, first, last = rows.bytes_of(walls), self.flatten(start), self.flatten(goal)
        if (bits[first >> 3] >> (first & 7) | bits[last >> 3] >> (last & 7)) & 1:
            return None
        return first, last

    def flatten_all(self, cells: Any) -> NDArray[np.int32] | None:
        """Return the flat indices of a plain collection of cells, or None for anything else."""
        kind, axes = type(cells), self.axes.count
        is_table = kind is _ARRAY and cells.ndim == 2 and cells.shape[1] == axes
        if not (kind is list or kind is set or (is_table and cells.dtype in _INTEGERS)):
            return None
        count: cython.Py_ssize_t = len(cells)
        indices: NDArray[np.int32] = _empty(count, _INDEX)
        if not count:
            return indices
        flat = cython.cast(rows.Ints, rows.rows_of(indices, 0).first)
        if not is_table:
            for cell in cells:
                flat[0] = self.flatten(cell)
                if not flat[0]:
                    return None
                flat += 1
            return indices
        table = _contiguous(cells, _LONG)
        place = cython.cast(rows.Words, rows.rows_of(table, 0).first)
        for i in range(count):
            flat[i] = self.origin
            for axis in range(axes):
                along = place[i * axes + axis]  # unsigned, so a negative one is too large
                if along >= cython.cast(cython.ulonglong, self.axes.sides[axis]):
                    return None
                flat[i] += along * self.axes.strides[axis]
        return indices

    def open_bits(self) -> NDArray[np.uint8]:
        """Return the bits of a maze with no walls but its border."""
        bits, shape = self.solid(), [self.axes.sides[axis] for axis in range(self.axes.count)]
        row = rows.rows_of(_ARRAY(shape, _BYTE, bits, 0, [0] * len(shape)), self.origin)
        words = cython.cast(rows.Words, rows.bytes_of(bits))
        for _ in range(row.count):
            rows.open_row(cython.NULL, row.width, words, row.index)
            rows.next_row(cython.address(row), self.axes.strides)
        return bits

    @cython.cfunc
    @cython.exceptval(-1)
    def flatten(self, cell: Any) -> cython.longlong:
        """Return a cell's index, or 0 if it is not plainly one cell of the maze."""
        if flat := rows.index_of_tuple(cell, self.axes, self.origin):
            return flat
        if type(cell) is _ARRAY and cell.ndim == 1:
            cell = cell.tolist()
        if not (type(cell) is tuple or type(cell) is list) or len(cell) != self.axes.count:
            return 0
        flat = self.origin
        for axis in range(self.axes.count):
            part = cell[axis]
            try:
                along: cython.longlong = -1 if type(part) is bool else as_index(part)
            except (TypeError, OverflowError):
                return 0
            if not 0 <= along < self.axes.sides[axis]:
                return 0
            flat += along * self.axes.strides[axis]
        return flat

    @cython.cfunc
    @cython.exceptval(check=False)
    def narrow(self, row: rows.Rows, copy: rows.Bytes) -> cython.bint:
        with cython.nogil:
            for _ in range(row.count):
                if not (
                    rows.narrow_row(
                        cython.cast(rows.Floats, row.first), row.width, copy + row.index
                    )
                    if row.item_size == 4
                    else rows.narrow_row(
                        cython.cast(rows.Doubles, row.first), row.width, copy + row.index
                    )
                ):
                    return False
                rows.next_row(cython.address(row), self.axes.strides)
        return True
