"""Bidirectional A* with a heuristic from landmarks (Goldberg and Harrelson, 2005).

If one cell is farther from a landmark than another, the way between them costs at least the
difference. A cell's key is its distance, plus half of the lower bound to the end ahead, minus half
of the bound to the end behind. This makes the two sides' heuristics consistent with each other.

Cells are expanded in small batches, and a cell that is improved afterwards is expanded again. No
parents are stored: the route is read from the distances.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.float import DBL_MAX
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import state, steps
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.index import bounds
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, lists, radix
from numpy.typing import NDArray

from mazeway.kernels.support.board import UNLIMITED, Board

BYTES_PER_CELL = 18
"""The scratch memory of one searcher."""

BATCH = cython.declare(cython.double, 0.2)
"""The range of keys in a batch, in cheapest steps. From 0.03 to 0.3, the time varies by 10%."""

PATCH, MIN_LANDMARKS = (int(bounds.ROWS), int(bounds.COLS)), int(bounds.CHOSEN)
"""A table is shaped (patches down, patches across, landmarks, *PATCH)."""


def metric_of(board: Board) -> Board:
    """Return the board on which landmarks are measured. It has the same shortest routes.

    If all moves have the same length, a step is charged the mean of its two cells, so that every
    way costs the same in both directions.
    """
    return board._replace(enter=0.5) if board.moves.is_even else board


@cython.final
@cython.cclass
class LandmarkAStar(MarkingSearcher):
    """Finds a route between two cells of the same region, on a square 2D grid.

    Side 0 searches from the start and side 1 from the goal. A cell's mark has the bit `START` or
    `GOAL` if that side has expanded it at its current distance.
    """

    bounds: bounds.Bounds
    unit: cython.double
    enter: cython.double  # the share of a step's cost that the entered cell sets, in `metric_of`
    distances: bits.Doubles  # two for each cell, by side
    forward: radix.Radix
    backward: radix.Radix
    reached: lists.Cells
    improved: lists.Cells  # an array, with a list for each side
    best: cython.double
    meeting: cython.int  # a cell of the best route

    def __init__(
        self, board: Board, table: NDArray[Any], unit: float, memory: int = UNLIMITED
    ) -> None:
        super().__init__(board, memory)
        pool, (down, across, count, *_) = self.scratch, table.shape
        self.unit, self.enter = unit, metric_of(board).enter
        self.bounds = new = bounds.new_bounds(pool, down * across)
        new.table = cython.cast(bits.Bytes, arrays.items(self.keep(table), table.itemsize, b"HIL"))
        new.item_size, new.count, new.across = table.itemsize, count, across
        new.is_two_way = self.enter == 0.5
        distances = self.allocate(2 * board.size, float)
        distances.fill(np.inf)
        self.distances, self.reached = arrays.doubles(distances), lists.new_cells(pool)
        self.forward, self.backward = radix.new_radix(pool), radix.new_radix(pool)
        self.improved = cython.cast(lists.Cells, lists.new_lists(pool, 2))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid, forward, backward = self.search, self.grid, self.forward, self.backward
        start, goal = search.starts.items[0], search.goals.items[0]
        bounds.choose(self.bounds, grid, start, goal)
        # Charging the mean adds part of the start's cost, which the limit must allow for.
        surcharge = grid.lengths[0] * grids.cost_at(grid, start) if self.enter < grid.enter else 0.0
        self.best = min(search.limit + surcharge, DBL_MAX)
        self.meeting = self.improved[0].size = self.improved[1].size = 0
        radix.restart(forward, 0, BATCH * grid.cheapest)
        radix.restart(backward, 0, forward.span)
        self.improve(0, start, 0)
        self.improve(1, goal, 0)
        lead: cython.Py_ssize_t = 0  # how many more cells side 0 has taken than side 1
        side: cython.int = 0
        while self.queue_improved(side):
            batch = radix.take(backward if side else forward)
            # Rounding the table has moved each key by up to half a unit from a consistent one.
            if forward.least + backward.least > self.best + self.unit:
                break
            self.expand(side, batch)
            lead += -batch.size if side else batch.size
            side = lead > 0
            if state.is_due(search) and self.must_stop():
                return False
        if not self.meeting:
            search.clipped = True
            return False
        lists.push(search.route, self.meeting)
        self.walk_back(0)
        lists.reverse(search.route)
        self.walk_back(1)
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, side: cython.int, batch: lists.Entries) -> cython.int:
        search, grid, mark = self.search, self.grid, self.search.marks
        distance, closed = self.distances + side, _closed(side)
        own, other = self.enter if side else 1 - self.enter, 1 - self.enter if side else self.enter
        for i in range(batch.size):
            cell: cython.Py_ssize_t = batch.items[i].cell
            if mark[cell] & closed:
                continue
            mark[cell] |= closed
            search.explored += 1
            here, left = distance[2 * cell], own * grids.cost_at(grid, cell)
            moves: cython.int = 0
            for move in range(grid.moves - 1, -1, -1):
                near = cell + grid.offsets[move]
                step = grid.lengths[move] * (left + other * grids.cost_at(grid, near))
                moves = 2 * moves + (here + step < distance[2 * near])
            moves &= steps.planar_exits(grid, mark, cell, 0)
            while moves:
                move = bits.lowest_bit(moves)
                moves &= moves - 1
                near = cell + grid.offsets[move]
                step = grid.lengths[move] * (left + other * grids.cost_at(grid, near))
                self.improve(side, near, here + step)
                self.prefetch_cell(near + grid.offsets[move])
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def improve(self, side: cython.int, cell: cython.Py_ssize_t, cost: cython.double) -> cython.int:
        self.distances[2 * cell + side] = cost
        self.search.marks[cell] &= ~_closed(side)
        lists.push(self.reached, cell)
        total = cost + self.distances[2 * cell + 1 - side]
        if total <= self.best:
            self.best, self.meeting = total, cell
        return lists.push(self.improved + side, cell)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def prefetch_cell(self, cell: cython.Py_ssize_t) -> cython.int:
        """Prefetch the data of a cell that may soon be reached."""
        grid = self.grid
        bits.prefetch(self.distances + 2 * cell)
        bits.prefetch(cython.cast(bits.Bytes, grid.costs) + cell * grid.cost_size)
        return bounds.prefetch_cell(self.bounds, grid, cell)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def queue_improved(self, side: cython.int) -> cython.bint:
        """Queue a side's improved cells, and return True if its queue is not empty.

        Rounding may put a key below the last one taken. It is then raised to that.
        """
        improved, frontier = self.improved + side, self.backward if side else self.forward
        for i in range(improved.size):
            cell: cython.Py_ssize_t = improved.items[i]
            units = bounds.look_up(self.bounds, self.grid, cell)
            behind = self.unit * units[side * bounds.PATCH]
            ahead = self.unit * units[(1 - side) * bounds.PATCH]
            cost = self.distances[2 * cell + side]
            if cost + ahead <= self.best + self.unit:
                radix.push(frontier, max(cost + (ahead - behind) / 2, frontier.least), cell)
        improved.size = 0
        return frontier.size > 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def walk_back(self, side: cython.int) -> cython.int:
        """Extend the route to a side's end. Straight steps win ties with diagonal ones."""
        route, grid, distance = self.search.route, self.grid, self.distances + side
        cell: cython.Py_ssize_t = route.items[route.size - 1]
        own = self.enter if side else 1 - self.enter
        while distance[2 * cell]:
            least, before = INFINITY, cell
            for i in range(steps.list_steps(self.search, grid, cell, 0)):
                near: cython.Py_ssize_t = self.search.steps[i].cell
                price = own * grids.cost_at(grid, near) + (1 - own) * grids.cost_at(grid, cell)
                cost = distance[2 * near] + grid.lengths[self.search.steps[i].move] * price
                if cost < least:
                    least, before = cost, near
            lists.push(route, cell := before)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        for i in range(self.reached.size):
            cell: cython.Py_ssize_t = self.reached.items[i]
            self.search.marks[cell] = 0
            self.distances[2 * cell] = self.distances[2 * cell + 1] = INFINITY
        self.reached.size = 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _closed(side: cython.int) -> cython.int:
    return state.GOAL if side else state.START
