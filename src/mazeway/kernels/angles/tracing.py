"""From the directions that fast marching leaves to a line that never crosses a wall.

A cell's direction points between neighbours that were all settled before it. The trace steps to
one of those, the nearest to the ray that it has followed so far. So it always ends, and it stays
within a cell of the true ray. The line through those centres is then straightened.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.angles import geometry, straightening
from cython.cimports.mazeway.kernels.angles.lines import LineSearcher
from cython.cimports.mazeway.kernels.angles.tracing import WHOLE, Arrival, Arrivals
from cython.cimports.mazeway.kernels.support import arrays, bits, interrupts
from numpy.typing import NDArray

from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model.grid.lattice import Indices

ARRIVAL = np.dtype("i1, i1, i1, u1")


@cython.cclass
class Tracer(LineSearcher):
    """`tables` holds an `ARRIVAL` for each cell, from an earlier flood or else new."""

    def __init__(self, board: Board, memory: int = UNLIMITED, tables: Any = None) -> None:
        super().__init__(board, memory)
        self.tables: Any = self.allocate(board.size, ARRIVAL) if tables is None else tables
        self.arrivals = cython.cast(Arrivals, arrays.records(self.tables, cython.sizeof(Arrival)))

    def sources(self, distance: NDArray[np.float64]) -> Indices:
        """Return the source of each cell's line, or 0 where there is none.

        A cell has the source of the neighbours that it points between, or is traced if they differ.
        """
        result = np.zeros(len(distance), np.int32)
        order = np.argsort(distance)[: np.count_nonzero(distance < INFINITY)].astype(np.int32)
        count: cython.Py_ssize_t = len(order)
        source, cells, scratch = arrays.ints(result), arrays.ints(order), np.zeros(3)
        drift = arrays.doubles(scratch)
        with cython.nogil:
            for i in range(count):
                cursor = geometry.cursor_of(self.space, cells[i])
                drift[0] = drift[1] = drift[2] = 0
                while not (found := _common_source(self, cursor, source)):
                    cursor = self.step_back(cursor, drift)
                    interrupts.tick(self.interrupt, 1)
                source[cells[i]] = found
        return result

    @cython.cfunc
    def points_to(self, cell: cython.int, toward: cython.bint) -> Any:
        centres = np.zeros((self.list_centres(cell, cython.NULL), 3))
        self.list_centres(cell, cython.cast(geometry.Points, arrays.doubles(centres)))
        points, costs = centres if toward else centres[::-1].copy(), np.empty(len(centres))
        line = cython.declare(straightening.Line)
        line.space, line.interrupt, line.size = self.space, self.interrupt, len(points)
        line.points = cython.cast(geometry.Points, arrays.doubles(points))
        line.costs = arrays.doubles(costs)
        with cython.nogil:
            straightening.straighten(cython.address(line))
        return points[: line.size].copy()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_centres(self, cell: cython.int, points: geometry.Points) -> cython.Py_ssize_t:
        """Count the cells from one back to its source, and write them unless `points` is NULL."""
        cursor, drift = geometry.cursor_of(self.space, cell), cython.declare(geometry.Point)
        drift.at[0] = drift.at[1] = drift.at[2] = 0
        count: cython.Py_ssize_t = 0
        while True:
            if points:
                points[count] = geometry.centre_of(cursor)
            count += 1
            if _is_source(self.arrivals[cursor.cell]):
                return count
            cursor = self.step_back(cursor, drift.at)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def step_back(self, cursor: geometry.Cursor, drift: bits.Doubles) -> geometry.Cursor:
        """Take one step toward the source. `drift` is the ray's offset from the cell's centre."""
        arrival, time = self.arrivals[cursor.cell], 1.0
        for axis in range(self.space.axes):
            part: cython.int = arrival.way[axis]
            if abs(part) == WHOLE:
                time = 1 - drift[axis] * part / WHOLE
        for axis in range(self.space.axes):
            part = arrival.way[axis]
            sign: cython.int = (part > 0) - (part < 0)
            drift[axis] += time * part / WHOLE
            if abs(part) == WHOLE or drift[axis] * sign > 0.5:
                cursor = geometry.moved(self.space, cursor, axis, sign)
                drift[axis] -= sign
            drift[axis] = max(-0.5, min(drift[axis], 0.5))
        return cursor


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_source(arrival: Arrival) -> cython.bint:
    return not (arrival.way[0] or arrival.way[1] or arrival.way[2])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _common_source(tracer: Tracer, cursor: geometry.Cursor, sources: bits.Ints) -> cython.int:
    """Return the source of both the straightest and the most slanted step back, or else 0."""
    arrival = tracer.arrivals[cursor.cell]
    if _is_source(arrival):
        return cursor.cell
    straight = slanted = cursor
    for axis in range(tracer.space.axes):
        part: cython.int = arrival.way[axis]
        if part:
            slanted = geometry.moved(tracer.space, slanted, axis, 1 if part > 0 else -1)
        if abs(part) == WHOLE:
            straight = geometry.moved(tracer.space, straight, axis, 1 if part > 0 else -1)
    return sources[straight.cell] if sources[straight.cell] == sources[slanted.cell] else 0
