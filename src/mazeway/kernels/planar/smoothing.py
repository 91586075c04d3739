"""Smooth a route by string pulling: replace parts of it by straight lines that cost no more.

A line is traced through every cell that it crosses. Integer arithmetic detects a line that passes
exactly through a corner, so that the corner rule can be applied. Each cell's cost is paid for the
length of line inside it.

No point between four neighbouring centres is closer to a wall than the closest of the four. So a
line keeps the clearance of an inflated maze if all the centres around it are open.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, hypot
from cython.cimports.mazeway.kernels.general import state
from cython.cimports.mazeway.kernels.planar import lines
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, interrupts
from cython.cimports.mazeway.kernels.support.workspace import Workspace

from mazeway.kernels.support.board import Board
from mazeway.model.grid.lattice import Indices


@cython.final
@cython.cclass
class Smoother(Workspace):
    cells: bits.Ints
    totals: bits.Doubles  # the route's cost up to each of its cells
    keep_clear: cython.bint

    def __init__(self, board: Board, keep_clear: bool) -> None:
        super().__init__(board)
        self.keep_clear = keep_clear

    def corners(self, route: Indices) -> Indices:
        """Return the positions of the smoothed line's corners in a route of flat indices."""
        count: cython.int = len(route)
        self.cells = arrays.ints(route)
        self.totals = arrays.doubles(self.allocate(count, float))
        result = np.zeros(count, np.int32)
        kept = arrays.ints(result)
        size: cython.int = 1
        with cython.nogil:
            for i in range(1, count):
                self.totals[i] = self.totals[i - 1] + self.line_cost(i - 1, i)
            while kept[size - 1] < count - 1:
                corner = self.farthest(kept[size - 1], count)
                while size > 1 and self.is_shortcut(kept[size - 2], corner):
                    size -= 1
                kept[size] = corner
                size += 1
        return result[:size]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def farthest(self, anchor: cython.int, count: cython.int) -> cython.int:
        """Find a distant cell with a shortcut from `anchor`, by exponential then binary search."""
        good: cython.longlong = anchor + 1
        bad: cython.longlong = count
        while bad - good > 1:
            probe = min(2 * good - anchor, count - 1) if bad == count else (good + bad) // 2
            if self.is_shortcut(anchor, cython.cast(cython.int, probe)):
                good = probe
            else:
                bad = probe
        return cython.cast(cython.int, good)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def is_shortcut(self, first: cython.int, last: cython.int) -> cython.bint:
        interrupts.tick(self.interrupt, last - first)
        if self.totals[first] + self.line_cost(first, last) > self.totals[last] * state.ROUNDING:
            return False
        return not self.keep_clear or self.keeps_clearance(self.cells[first], self.cells[last])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def keeps_clearance(self, cell: cython.int, end: cython.int) -> cython.bint:
        """Return True if all the cell centres around a line are open."""
        grid = self.grid
        rows: cython.longlong = grids.row_of(grid, end) - grids.row_of(grid, cell)
        cols: cython.longlong = grids.col_of(grid, end) - grids.col_of(grid, cell)
        down, across = grid.width if rows > 0 else -grid.width, 1 if cols > 0 else -1
        rows, cols = max(rows, -rows), max(cols, -cols)
        for row in range(rows):
            for col in range(row * cols // rows, ((row + 1) * cols + rows - 1) // rows + 1):
                near = cython.cast(cython.int, cell + row * down + col * across)
                if bits.bit_at(grid.walls, near) | bits.bit_at(grid.walls, near + down):
                    return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def line_cost(self, first: cython.int, last: cython.int) -> cython.double:
        """Return the cost of the line between two of the route's cells, or inf if it is blocked."""
        grid, cell, end = self.grid, self.cells[first], self.cells[last]
        rows: cython.longlong = grids.row_of(grid, end) - grids.row_of(grid, cell)
        cols: cython.longlong = grids.col_of(grid, end) - grids.col_of(grid, cell)
        length = hypot(rows * grid.lengths[grids.DOWN], cols * grid.lengths[grids.RIGHT])
        down, across = grid.width if rows > 0 else -grid.width, 1 if cols > 0 else -1
        rows, cols = max(rows, -rows), max(cols, -cols)
        # Time runs from 0 to `whole`, and the line enters a new row every 2 * `per_row`.
        per_row, per_col = max(cols, 1), max(rows, 1)
        whole = 2 * per_row * per_col
        next_row, next_col = per_row if rows else whole, per_col if cols else whole
        time: cython.longlong = 0
        total = 0.0
        while cell != end:
            now = min(next_row, next_col)
            total += (now - time) * grids.cost_at(grid, cell)
            time = now
            if next_row == next_col and not lines.can_step(grid, cell, down // grid.width, across):
                return INFINITY
            if next_row == now:
                cell, next_row = cell + down, next_row + 2 * per_row
            if next_col == now:
                cell, next_col = cell + across, next_col + 2 * per_col
            if bits.bit_at(grid.walls, cell):
                return INFINITY
        return (total + (whole - time) * grids.cost_at(grid, cell)) * length / whole
