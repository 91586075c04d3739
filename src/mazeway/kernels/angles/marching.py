"""Fast marching: Dijkstra's algorithm, in which a cell may be reached from between two others.

Cells are queued by their straight steps, and by their diagonals too where the ground is rough.
When a cell leaves the queue, its distance is refined once: the least, over the points between a
settled neighbour and the cells beside that, of the distance there plus the cost of the rest.

A wave that spreads from a point is curved, so distances between two cells are less than their
mean. That is corrected from the second differences. Near a source the wave is too curved for that,
and the straight line from the source is tried too.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, signbit
from cython.cimports.mazeway.kernels.angles import geometry, refining, walking
from cython.cimports.mazeway.kernels.angles.tracing import WHOLE, Arrivals, Tracer
from cython.cimports.mazeway.kernels.general import state
from cython.cimports.mazeway.kernels.support import arrays, bits, lists, radix

from mazeway.kernels.support.board import UNLIMITED, Board

BYTES_PER_CELL = 16

AHEAD = cython.declare(cython.int, 16)
"""The neighbours of this many cells are loaded at once, so that the waits for memory overlap.
That saves a fifth of the time in a volume, and nothing on a plain map."""

BATCH = cython.declare(cython.double, 0.5)
"""Cells leave the queue in no order if their keys differ by under this share of any step."""

NEAR = cython.declare(cython.double, 5)
MAX_NEAR_CELLS = cython.declare(cython.double, 30)
"""A cell is near its source within this many of the longest straight steps, and this many cells."""


@cython.final
@cython.cclass
class Marching(Tracer):
    frontier: radix.Radix
    touched: lists.Cells  # the cells to wipe, if they are few
    ordered: lists.Cells
    origins: bits.Ints  # the source of each cell that is near one
    origin: cython.int  # that of the cell being settled, or 0
    near: cython.double  # the greatest length from a source that is near
    front: refining.Front
    loaded: cython.double
    is_plain: cython.bint  # whether it is a flat map of square cells
    backs: Arrivals  # for each direction, the way back from a step in it

    def __init__(self, board: Board, memory: int = UNLIMITED, tables: Any = None) -> None:
        super().__init__(board, memory, tables)
        lattice = board.lattice
        self.frontier, self.touched = radix.new_radix(self.scratch), lists.new_cells(self.scratch)
        self.ordered = lists.new_cells(self.scratch)
        self.front.space, self.front.arrivals = self.space, self.arrivals
        backs = np.zeros((27, 4), np.int8)
        backs[:, :3] = -int(WHOLE) * ((np.arange(27)[:, None] // (1, 3, 9) + 1) % 3 - 1)
        self.backs = cython.cast(Arrivals, arrays.items(self.keep(backs), 1, b"b"))
        is_square = lattice.space == 2 and lattice.moves.is_even
        self.is_plain = is_square and not board.on_terrain and not any(lattice.rules.wrap)
        self.near = NEAR * max(lattice.rules.spacing)
        if tables is None:
            self.origins = arrays.ints(self.allocate(board.size, np.int32))
            flags = self.tables["f3"].reshape(lattice.padded)
            for axis in np.flatnonzero(lattice.rules.wrap).tolist():
                np.moveaxis(flags, axis, 0)[[0, -1]] = int(refining.BEYOND_SEAM)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, frontier = self.search, self.frontier
        self.begin()
        while frontier.size:
            batch = radix.take(frontier)
            self.put_in_order(batch)
            cells = self.ordered.items
            for i in range(batch.size):
                for j in range(i, i if i % AHEAD or self.is_plain else min(i + AHEAD, batch.size)):
                    self.loaded += refining.load_around(cython.address(self.front), cells[j])
                cell = cells[i]
                if signbit(search.distance[cell]) and self.settle(cell):
                    self.reached, self.estimate = cell, search.distance[cell]
                    lists.push(search.route, cell)
                    return True
            if state.is_due(search) and self.must_stop():
                return False
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def put_in_order(self, batch: lists.Entries) -> cython.int:
        """Write a batch's cells to `ordered`, roughly by index, so that they share cached pages."""
        blocks: cython.int = 1 << bits.highest_bit(batch.size)
        shift = max(0, bits.highest_bit(self.grid.size) + 1 - bits.highest_bit(blocks))
        lists.reserve(self.ordered, batch.size + blocks + 1)
        cells, ends = self.ordered.items, self.ordered.items + batch.size
        for i in range(blocks + 1):
            ends[i] = 0
        for i in range(batch.size):
            ends[(cython.cast(cython.longlong, batch.items[i].cell) >> shift) + 1] += 1
        for i in range(blocks):
            ends[i + 1] += ends[i]
        for i in range(batch.size):
            block = cython.cast(cython.longlong, batch.items[i].cell) >> shift
            cells[ends[block]] = batch.items[i].cell
            ends[block] += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def begin(self) -> cython.int:
        search = self.search
        self.keep_distances()
        self.front.distance = search.distance
        radix.restart(self.frontier, 0, BATCH * self.grid.cheapest)
        for i in range(search.goals.size):
            self.arrivals[search.goals.items[i]].flags |= refining.GOAL
        for i in range(search.starts.size):
            start = search.starts.items[i]
            initial = search.distance[start]
            search.distance[start] = INFINITY
            self.origin = start
            self.relax(start, initial if initial < INFINITY else 0, 0)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def settle(self, cell: cython.int) -> cython.bint:
        """Refine a cell's distance and queue its neighbours. Return True if it is a goal."""
        search, front = self.search, cython.address(self.front)
        self.origin = 0
        if self.is_plain and refining.refine_plain(front, cell):
            distance = front.best
        else:
            refining.look_around(front, cell)
            straight = self.straight_from_source(cell)
            distance = min(refining.refine(front, straight == INFINITY), straight)
        if distance > search.limit:
            search.distance[cell], search.clipped = INFINITY, True
            return False
        search.distance[cell] = distance
        state.expand(search, cell)
        if self.arrivals[cell].flags & refining.GOAL:
            return True
        for axis in range(self.space.axes):
            for side in range(2):
                near = front.near[axis][side]
                if near and not refining.is_final(search.distance + near):
                    cost = refining.straight_cost(front, axis, side)
                    self.relax(near, distance + cost, refining.digit_of(axis) * (2 - side))
        if front.is_rough or front.is_skewed or self.grid.terrain.heights:
            self.relax_diagonals(distance)
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def relax_diagonals(self, distance: cython.double) -> cython.int:
        front = cython.address(self.front)
        for direction in range(1, refining.list_box(front)):
            near = front.box[direction]
            if near and not refining.is_final(self.search.distance + near):
                self.relax(near, distance + refining.step_cost(front, near, direction), direction)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def relax(self, cell: cython.int, distance: cython.double, direction: cython.int) -> cython.int:
        """Queue a cell if this improves it. `direction` is that of the step onto it."""
        search = self.search
        if distance >= abs(search.distance[cell]):
            return 0
        if self.touched.size <= search.log_mask:
            lists.push(self.touched, cell)
        search.distance[cell], arrival = -distance, self.backs[direction]
        arrival.flags = self.arrivals[cell].flags & refining.GOAL
        if self.origin:
            self.origins[cell] = self.origin
            arrival.flags |= refining.NEAR_SOURCE
        self.arrivals[cell] = arrival
        state.record(search, cell, state.QUEUED)
        return radix.push(self.frontier, max(distance, self.frontier.least), cell)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def straight_from_source(self, cell: cython.int) -> cython.double:
        """Return the distance by the straight line from the source, if that is near; or inf."""
        if not self.arrivals[cell].flags & refining.NEAR_SOURCE:
            return INFINITY
        origin = self.origins[cell]
        end, way = geometry.point_of(self.space, cell), cython.declare(geometry.Point)
        start = geometry.nearest_copy(self.space, geometry.point_of(self.space, origin), end)
        for axis in range(self.space.axes):
            way.at[axis] = end.at[axis] - start.at[axis]
            if abs(way.at[axis]) > MAX_NEAR_CELLS:
                return INFINITY
        if geometry.length_at(self.space, end, way) > self.near:
            return INFINITY
        self.origin = origin
        if self.grid.backward:
            start, end = end, start
        return abs(self.search.distance[origin]) + walking.line_cost(self.space, start, end)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        search = self.search
        is_whole: cython.bint = self.touched.size > search.log_mask
        for i in range(self.grid.size if is_whole else self.touched.size):
            cell: cython.Py_ssize_t = i if is_whole else self.touched.items[i]
            search.distance[cell] = INFINITY
        for i in range(search.goals.size):
            self.arrivals[search.goals.items[i]].flags = 0
        self.touched.size = 0
