"""Smooth a route by string pulling: replace parts of it by straight lines that cost no more.

A line is traced through every cell that it crosses. Integer arithmetic detects a line that passes
exactly through a corner, so that the corner rule can be applied. Each cell's cost is paid for the
length of line inside it.

No point between four neighbouring centres is closer to a wall than the closest of the four. So a
line keeps the clearance of an inflated maze if all the centres around it are open.

A smoother reads the cells as they are and builds no tables, so a short route is quick on any map.
That is why it does not use `angles/walking.pxd`, whose set-up alone takes longer than smoothing.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, sqrt
from cython.cimports.mazeway.kernels.general import state
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, interrupts
from cython.cimports.mazeway.model.grid.layout import Ground

from mazeway.model.grid.cells import Cells
from mazeway.model.grid.lattice import Indices

_INDEX, _empty = np.dtype(np.int32), np.empty


@cython.final
@cython.cclass
class Smoother:
    """Smooths routes on a 2-D grid of squares. The caller keeps the ground and the gates alive.

    `gates` has a byte for each cell, with a bit for each straight move that no thin wall blocks.
    """

    walls: bits.Bytes
    gates: bits.Bytes
    costs: cython.p_void
    cost_size: cython.int  # 0 where all cells cost the same
    origin: cython.int
    width: cython.int
    walls_beside: cython.int  # how many a line may pass at one corner
    keep_clear: cython.bint
    down: cython.double  # the size of a cell
    across: cython.double
    interrupt: interrupts.InterruptData
    cells: bits.Ints  # the route's rows and columns
    totals: bits.Doubles  # its cost up to each of them

    def __init__(self, lattice: Any, ground: Ground, gates: Any, keep_clear: bool) -> None:
        self.walls, self.costs = ground.blocked_bits, ground.cost_items
        self.cost_size = ground.cost_size if ground.least < ground.greatest else 0
        self.gates = cython.NULL if gates is None else arrays.uint8s(gates)
        self.origin, self.width = lattice.origin, lattice.strides[0]
        self.walls_beside, self.keep_clear = lattice.rules.walls_beside, keep_clear
        self.down, self.across = lattice.rules.spacing
        self.interrupt.next_check = interrupts.POLL_EVERY

    def corners(self, route: Cells) -> Indices | None:
        """Return the rows of `route` that are the line's corners, or None if it crosses a wall."""
        count: cython.int = len(route)
        totals, result = _empty(count), _empty(count, _INDEX)
        self.cells, self.totals = arrays.ints(route), arrays.doubles(totals)
        kept = arrays.ints(result)
        kept[0], size = 0, 1
        with cython.nogil:
            self.totals[0] = INFINITY if bits.bit_at(self.walls, self.index_of(0)) else 0
            for i in range(1, count):
                self.totals[i] = self.totals[i - 1] + self.line_cost(i - 1, i)
            while kept[size - 1] < count - 1 and self.totals[count - 1] < INFINITY:
                corner = self.farthest(kept[size - 1], count)
                while size > 1 and self.is_shortcut(kept[size - 2], corner):
                    size -= 1
                kept[size] = corner
                size += 1
        return result[:size] if self.totals[count - 1] < INFINITY else None

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def farthest(self, anchor: cython.int, count: cython.int) -> cython.int:
        """Find a distant cell with a shortcut from `anchor`, by exponential then binary search."""
        good: cython.longlong = self.end_of_run(anchor, count)
        bad: cython.longlong = count
        stride: cython.longlong = 1
        while bad - good > 1:
            probe = min(good + stride, count - 1) if bad == count else (good + bad) // 2
            if self.is_shortcut(anchor, cython.cast(cython.int, probe)):
                good, stride = probe, probe - anchor
            else:
                bad = probe
        return cython.cast(cython.int, good)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def end_of_run(self, first: cython.int, count: cython.int) -> cython.int:
        """Return the last cell that the route reaches by repeating its step from `first`."""
        cell = self.cells + 2 * cython.cast(cython.Py_ssize_t, first)
        down, across = cell[2] - cell[0], cell[3] - cell[1]
        while first < count - 1 and cell[2] - cell[0] == down and cell[3] - cell[1] == across:
            first, cell = first + 1, cell + 2
        return first

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def is_shortcut(self, first: cython.int, last: cython.int) -> cython.bint:
        interrupts.tick(cython.address(self.interrupt), last - first)
        if self.totals[first] + self.line_cost(first, last) > self.totals[last] * state.ROUNDING:
            return False
        return not self.keep_clear or self.keeps_clearance(first, last)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def index_of(self, at: cython.Py_ssize_t) -> cython.int:
        return self.origin + self.cells[2 * at] * self.width + self.cells[2 * at + 1]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def keeps_clearance(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.bint:
        """Return True if all the cell centres around a line are open."""
        cell = self.index_of(first)
        rows: cython.longlong = self.cells[2 * last] - self.cells[2 * first]
        cols: cython.longlong = self.cells[2 * last + 1] - self.cells[2 * first + 1]
        down, across = self.width if rows > 0 else -self.width, 1 if cols > 0 else -1
        rows, cols = max(rows, -rows), max(cols, -cols)
        for row in range(rows):
            for col in range(row * cols // rows, ((row + 1) * cols + rows - 1) // rows + 1):
                near = cython.cast(cython.int, cell + row * down + col * across)
                if bits.bit_at(self.walls, near) | bits.bit_at(self.walls, near + down):
                    return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def line_cost(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.double:
        """Return the cost of the line between two of the route's cells, or inf if it is blocked."""
        cell, end, walls = self.index_of(first), self.index_of(last), self.walls
        rows: cython.longlong = self.cells[2 * last] - self.cells[2 * first]
        cols: cython.longlong = self.cells[2 * last + 1] - self.cells[2 * first + 1]
        height, width = rows * self.down, cols * self.across
        down, across = self.width if rows > 0 else -self.width, 1 if cols > 0 else -1
        rows, cols = max(rows, -rows), max(cols, -cols)
        # Time runs from 0 to `whole`, and the line enters a new row every 2 * `per_row`.
        per_row, per_col = max(cols, 1), max(rows, 1)
        whole = 2 * per_row * per_col
        next_row, next_col = per_row if rows else whole, per_col if cols else whole
        time: cython.longlong = 0
        total = 0.0
        while cell != end:
            is_row: cython.int = next_row <= next_col
            is_col: cython.int = next_col <= next_row
            if self.cost_size:
                now = min(next_row, next_col)
                total += (now - time) * arrays.number_at(self.costs, self.cost_size, cell)
                time = now
            if is_row & is_col:
                if not self.passes_corner(cell, down, across):
                    return INFINITY
            elif self.gates and self.is_gated(cell, down if is_row else across):
                return INFINITY
            cell += down * is_row + across * is_col
            next_row, next_col = next_row + 2 * per_row * is_row, next_col + 2 * per_col * is_col
            if bits.bit_at(walls, cell):
                return INFINITY
        length = sqrt(height * height + width * width)
        if not self.cost_size:
            return length
        total += (whole - time) * arrays.number_at(self.costs, self.cost_size, cell)
        return total * length / whole

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def passes_corner(self, cell: cython.int, down: cython.int, across: cython.int) -> cython.bint:
        beside = bits.bit_at(self.walls, cell + down) + bits.bit_at(self.walls, cell + across)
        if beside > self.walls_beside or not self.gates:
            return beside <= self.walls_beside
        ways = self.is_gated(cell, down) | self.is_gated(cell + down, across)
        ways += self.is_gated(cell, across) | self.is_gated(cell + across, down)
        return ways <= min(self.walls_beside, 1)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_gated(self, cell: cython.int, offset: cython.int) -> cython.int:
        """Return 1 if a thin wall blocks a straight step, and otherwise 0."""
        move: cython.int = grids.LEFT if -1 <= offset <= 1 else grids.UP
        move += offset > 0
        return ~self.gates[cell] >> move & 1
