"""Checks a user's arrays and cells while it lays them out flat, in one compiled pass.

It returns None or False for anything wrong or unusual. Python then converts that, or raises.
"""

from __future__ import annotations

from operator import index as as_index
from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.mazeway.model.grid import rows
from numpy.typing import NDArray

_empty, _zeros, _BYTE, _ARRAY = np.empty, np.zeros, np.dtype(np.uint8), np.ndarray
_contiguous, _INDEX, _LONG = np.ascontiguousarray, np.dtype(np.int32), np.dtype(np.int64)
_INTEGERS = _LONG, _INDEX


GIL_CELLS = cython.declare(cython.int, 4096)
"""A pass over fewer cells keeps the GIL, since releasing it would take a noticeable share."""


@cython.cclass
class Ground:
    """A maze's cells. Nothing writes to it or to its arrays once they are made.

    Attributes:
        walls: the walls that were given, at one bit a cell; or None.
        blocked: those, and the cells whose cost or height blocks them.
        costs: flat, with a border: uint8 if that is exact, or else float32 or float64.
        dtype: the type in which the costs were given.
        least, greatest: the extremes of the open cells' costs.
        heights: flat too, as float32 or float64.
    """

    def __init__(
        self,
        walls: Any,
        blocked: Any,
        costs: Any = None,
        dtype: Any = None,
        least: cython.double = 1.0,
        greatest: cython.double = 1.0,
        heights: Any = None,
    ) -> None:
        self.walls, self.blocked, self.costs, self.heights = walls, blocked, costs, heights
        self.dtype, self.least, self.greatest = dtype, least, greatest
        self.blocked_bits = rows.bytes_of(blocked)
        self.cost_items = cython.NULL if costs is None else rows.bytes_of(costs)
        self.cost_size = 0 if costs is None else costs.itemsize

    def with_blocked(self, walls: Any, blocked: Any, heights: Any) -> Ground:
        return Ground(walls, blocked, self.costs, self.dtype, self.least, self.greatest, heights)

    def __reduce__(self) -> tuple[Any, ...]:
        costs = self.costs, self.dtype, self.least, self.greatest
        return Ground, (self.walls, self.blocked, *costs, self.heights)


@cython.cclass
class Layout:
    """Where the cells of one lattice lie in a flat array."""

    def __init__(self, shape: Any, strides: Any, origin: int, size: int) -> None:
        axes = cython.declare(rows.Axes)
        axes.count = len(shape)
        for axis in range(axes.count):
            axes.sides[axis], axes.strides[axis] = shape[axis], strides[axis]
        self.axes, self.origin, self.size = axes, origin, size

    def ground_of(self, walls: Any, costs: Any) -> Ground | None:
        """Lay out walls and costs of this lattice's shape. Either may be None.

        Return None unless the walls are rows of bytes, each 0 or 1, and the costs are rows of
        uint8, float32 or float64.
        """
        return cython.cast(Ground, self.lay_out(walls, costs))

    @cython.cfunc
    def lay_out(self, walls: Any, costs: Any) -> Any:
        ground: Ground = Ground.__new__(Ground)
        ground.least = ground.greatest = 1
        if walls is None:
            ground.blocked = self.open_bits()
            ground.blocked_bits = rows.bytes_of(ground.blocked)
        else:
            ground.walls = ground.blocked = self.new_bits(cython.address(ground.blocked_bits))
            if not _carve(self, ground.blocked_bits, walls, 0):
                return None
        return ground if costs is None or self.add_costs(ground, costs) else None

    def with_costs(self, walls: Any, costs: Any) -> Ground | None:
        """Do as `ground_of`, for walls that are packed already."""
        ground = Ground(walls, self.open_bits() if walls is None else walls)
        return ground if self.add_costs(ground, costs) else None

    def solid(self) -> NDArray[np.uint8]:
        """Return bits that are all wall: whole words, and at least one after the last cell."""
        first: rows.Bytes = cython.NULL
        bits: NDArray[np.uint8] = self.new_bits(cython.address(first))
        return bits

    def carve(self, bits: Any, walls: Any, top: cython.longlong) -> bool:
        """Open the cells that are 0 in `walls`, which begin at `top` along the first axis.

        Return True if that was done: they must be rows of bytes, each 0 or 1.
        """
        return bool(_carve(self, rows.bytes_of(bits), walls, top))

    def open_pair(self, ground: Ground, start: Any, goal: Any) -> tuple[int, int] | None:
        """Return the flat indices of two open cells, or None if either is anything else."""
        first, last = self.open_index(ground, start), self.open_index(ground, goal)
        return (first, last) if first and last else None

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
    @cython.exceptval(-1)
    def open_index(self, ground: Ground, cell: Any) -> cython.longlong:
        """Return a cell's index, or 0 if it is not plainly one open cell of the maze."""
        flat = self.flatten(cell)
        return 0 if ground.blocked_bits[flat >> 3] >> (flat & 7) & 1 else flat

    @cython.cfunc
    def new_bits(self, first: rows.BytesPointer) -> Any:
        count = (self.size // 64 + 2) * 8
        bits = _empty(count, _BYTE)
        first[0] = rows.bytes_of(bits)
        memset(first[0], 0xFF, count)
        return bits

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def carve_rows(self, row: rows.Rows, bits: rows.Bytes) -> cython.bint:
        is_done: cython.bint = True
        for _ in range(row.count):
            is_done &= rows.open_row(row.first, row.width, cython.cast(rows.Words, bits), row.index)
            rows.next_row(cython.address(row), self.axes.strides)
        return is_done

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def narrow(self, row: rows.Rows, copy: rows.Bytes) -> cython.bint:
        """Copy costs to bytes. Return False at the first row for which that is not exact."""
        for _ in range(row.count):
            to = copy + row.index
            if row.item_size == 1:
                memcpy(to, row.first, row.width)
            elif row.item_size == 4:
                if not rows.narrow_row(cython.cast(rows.Floats, row.first), row.width, to):
                    return False
            elif not rows.narrow_row(cython.cast(rows.Doubles, row.first), row.width, to):
                return False
            rows.next_row(cython.address(row), self.axes.strides)
        return True

    @cython.cfunc
    @cython.exceptval(-1)
    def add_costs(self, ground: Ground, costs: Any) -> cython.int:
        """Copy costs into a new ground, and block the cells that cost inf or NaN."""
        row = rows.rows_of(costs, self.origin)
        if not (row.code == ord("B") or row.code == ord("f") or row.code == ord("d")):
            return False
        ground.dtype, ground.costs, ground.cost_size = costs.dtype, _zeros(self.size, _BYTE), 1
        copy = rows.bytes_of(ground.costs)
        if self.size < GIL_CELLS:
            is_narrow = self.narrow(row, copy)
        else:
            with cython.nogil:
                is_narrow = self.narrow(row, copy)
        if not is_narrow:
            ground.costs, ground.cost_size = _zeros(self.size, ground.dtype), row.item_size
            copy = rows.bytes_of(ground.costs)
            with cython.nogil:
                for _ in range(row.count):
                    memcpy(copy + row.index * row.item_size, row.first, row.width * row.item_size)
                    rows.next_row(cython.address(row), self.axes.strides)
        ground.cost_items = copy
        _find_extremes(ground, self.size)
        return True


@cython.cfunc
@cython.exceptval(-1)
def _carve(layout: Layout, bits: rows.Bytes, walls: Any, top: cython.longlong) -> cython.int:
    row = rows.rows_of(walls, layout.origin + top * layout.axes.strides[0])
    if not (row.code == ord("?") or row.code == ord("B") or row.code == ord("b")):
        return False
    if layout.size < GIL_CELLS:
        return layout.carve_rows(row, bits)
    with cython.nogil:
        is_done = layout.carve_rows(row, bits)
    return is_done


@cython.cfunc
def _find_extremes(ground: Ground, size: cython.longlong) -> None:
    """Find the least and the greatest cost, and block the cells that cost inf or NaN."""
    costs, blocked = ground.cost_items, cython.cast(rows.Words, ground.blocked_bits)
    if ground.cost_size == 1:
        found = rows.extremes_of(cython.cast(rows.Bytes, costs), blocked, size)
    elif ground.cost_size == 4:
        found = rows.extremes_of(cython.cast(rows.FloatBits, costs), blocked, size)
    else:
        found = rows.extremes_of(cython.cast(rows.Words, costs), blocked, size)
    if not found.greatest < INFINITY:
        ground.blocked = ground.blocked.copy()
        ground.blocked_bits = rows.bytes_of(ground.blocked)
        blocked = cython.cast(rows.Words, ground.blocked_bits)
        if ground.cost_size == 4:
            found = rows.block_unusable(cython.cast(rows.Floats, costs), blocked, size // 64 + 1)
        else:
            found = rows.block_unusable(cython.cast(rows.Doubles, costs), blocked, size // 64 + 1)
    if found.least < INFINITY:
        ground.least, ground.greatest = found.least, found.greatest
