"""The base of every search: its scratch memory, its query and its answer.

An algorithm is a subclass with a `run` that reads the query from `self.search` and writes the
route there, and a `wipe` that undoes what the last run left behind. One thread at a time uses a
searcher. Ends are flat indices of open cells, without repeats. After an exception, a searcher must
not be used again.
"""

from typing import Any, TypeAlias

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy
from cython.cimports.mazeway.kernels.general import enclosure, routes, state
from cython.cimports.mazeway.kernels.general.budget import Budget
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, interrupts, lists, pools
from cython.cimports.mazeway.kernels.support.workspace import Workspace
from cython.cimports.mazeway.model.grid import rows
from cython.cimports.mazeway.model.grid.layout import Ground
from numpy.typing import NDArray

from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model.grid.lattice import Indices

Answer: TypeAlias = tuple[Indices | None, float, float, int, int]
"""The route's cells or None, its cost and length, the expansions, and a status."""

UNREACHABLE, OVER_LIMIT = int(state.UNREACHABLE), int(state.OVER_LIMIT)
OVER_BUDGET, HALTED = int(state.OVER_BUDGET), int(state.HALTED)
"""The status of an answer says why it has no route. After the last two, there may be one."""

FROM_GOAL = int(state.FROM_GOAL)
"""Added to an event of a trace if the search from the goal made it."""

ROUNDING = float(state.ROUNDING)
"""Costs within this factor are equal: they may be the same steps summed in another order."""

MAX_EVENTS = 100_000_000

SIGNALS_FROM = cython.declare(cython.int, 1024)
"""A search with fewer expansions than this does not look for Ctrl-C, which reads the clock."""

FIRST_CHECK = cython.declare(cython.double, 1000)
"""Nanoseconds. A search checks its budget after this long, and whenever a quarter is added."""

GIL_CELLS = cython.declare(cython.int, 1024)
"""A search of fewer cells keeps the GIL, since releasing it would take a noticeable share."""

_NO_BUDGET: Any = None
_INDEX, _empty = np.dtype(np.int32), np.empty


@cython.cclass
class Searcher(Workspace):
    """Scratch memory for one search at a time on one board, within `memory` bytes."""

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.cost = self.length = 0.0
        self.budget: Budget = _NO_BUDGET
        self.poll_every, self.last_check, self.last_progress = interrupts.POLL_EVERY, 0, 0.0
        self.own_walls: bits.Bytes = cython.NULL
        self.avoided: lists.Cells = cython.NULL
        self.goal_flood = enclosure.new_flood(self.uncounted)
        reverse = self.grid if board.is_reversible else self.describe(board.reverse())
        self.search = search = state.new_search(self.grid, reverse, self.uncounted)
        search.interrupt = self.interrupt
        # Once a search has expanded 1/256 of the cells, wiping all of them costs little more.
        search.log_mask = (1 << bits.highest_bit(search.grid.size // 256 + 64)) - 1
        search.log = arrays.ints(self.allocate(search.log_mask + 1, _INDEX))

    def face(self, headings: tuple[int, int]) -> None:
        """Set the heading at the start of later searches, on an even line and on an odd."""
        self.search.facing[0], self.search.facing[1] = headings

    def use_regions(self, labels: Any) -> None:
        """Answer at once where a start and a goal have different labels, of 1, 2 or 4 bytes."""
        self.label_size = labels.itemsize
        self.regions = arrays.items(self.keep(labels), self.label_size, b"BHIiLl")

    def avoid(self, cells: Indices, starts: Any = 0, goals: Any = 0) -> None:
        """Take these cells as walls until `reopen`, but for a single start or goal among them.

        Other searchers share the maze's walls, so from now on this one has its own copy.
        """
        self.reset(INFINITY)
        size: cython.Py_ssize_t = (self.grid.size // 64 + 2) * 8
        if not self.own_walls:
            self.own_walls = arrays.uint8s(self.allocate(size, np.uint8))
            self.avoided = lists.new_cells(self.uncounted)
        if self.grid.walls != self.own_walls:
            self.shared_walls = self.grid.walls
            memcpy(self.own_walls, self.shared_walls, size)
            self.grid.walls = self.search.reverse.walls = self.own_walls
        start: cython.int = starts if isinstance(starts, int) else 0
        goal: cython.int = goals if isinstance(goals, int) else 0
        count: cython.Py_ssize_t = len(cells)
        lists.reserve(self.avoided, count + 1)
        given, walls, closed = arrays.ints(cells), self.grid.walls, self.avoided.items
        size = 0
        for i in range(count):
            closed[size] = cell = given[i]
            is_new: cython.int = (1 - bits.bit_at(walls, cell)) & (cell != start) & (cell != goal)
            walls[cell >> 3] |= is_new << (cell & 7)
            size += is_new
        self.avoided.size = size
        self.update_tables(closed, size)

    def reopen(self) -> None:
        """Undo `avoid`."""
        self.reset(INFINITY)
        closed, walls, shared = self.avoided.items, self.grid.walls, self.shared_walls
        for i in range(self.avoided.size):
            walls[closed[i] >> 3] = shared[closed[i] >> 3]
        self.restore_tables(closed, self.avoided.size)
        self.avoided.size = 0

    def find(self, starts: Any, goals: Any, limit: cython.double) -> Answer:
        """Search from any start to any goal. Each is one flat index, or an array of them."""
        return self.search_between(starts, goals, limit)

    def trace(self, starts: Any, goals: Any, limit: float) -> tuple[Answer, Indices]:
        """Search, and also return rows of `(cell, event)`. Too many raise OverflowError."""
        pool = pools.new_memory(12 * MAX_EVENTS)
        try:
            self.search.trace = lists.new_cells(pool)
            return self.find(starts, goals, limit), arrays.copy_of(self.search.trace).reshape(-1, 2)
        except MemoryError:
            if pool.used > pool.allowed:
                raise OverflowError from None
            raise
        finally:
            self.search.trace = cython.NULL
            pools.release(pool)

    def flood(
        self, sources: Indices, distance: NDArray[np.float64], limit: cython.double
    ) -> tuple[int, bool]:
        """Search with no goal and fill `distance`. Return the expansions, and `clipped`.

        On entry, `distance` is 0 at the sources and inf elsewhere. Searches that compare distances
        also accept other initial values at the sources, and upper bounds elsewhere.
        """
        self.set_query(sources, sources[:0], limit)
        self.search.limit = limit * state.ROUNDING
        own = self.search.distance
        self.search.distance = arrays.doubles(distance)
        try:
            with cython.nogil:
                self.run()
        finally:
            self.search.distance = own
        if self.search.stopped:
            raise InterruptedError
        return self.search.explored, bool(self.search.clipped)

    def find_each(
        self, starts: Indices, goals: Indices, keep: cython.bint, limit: cython.double
    ) -> tuple[Any, ...]:
        """Answer pair after pair without the GIL. A pair's own ends are never avoided.

        Returns rows of `(cost, length, expansions, cells, status)` and, if `keep`, every route's
        cells, end to end.
        """
        count: cython.Py_ssize_t = len(starts)
        figures = np.zeros((count, 5))
        row = arrays.doubles(figures)
        start = arrays.ints(starts)
        goal = arrays.ints(goals)
        pool = pools.new_memory(UNLIMITED)
        route, walls = self.search.route, self.grid.walls
        try:
            kept, exempt = lists.new_cells(pool), lists.new_cells(pool)
            with cython.nogil:
                for query in range(count):
                    while exempt.size:
                        self.set_avoided(lists.pop(exempt), True)
                    for side in range(2 if self.avoided else 0):
                        if bits.bit_at(walls, end := goal[query] if side else start[query]):
                            lists.push(exempt, end)
                            self.set_avoided(end, False)
                    self.set_pair(start[query], goal[query], limit)
                    self.run_within(limit)
                    self.note(row + 5 * query)
                    if keep:
                        lists.extend(kept, route.items, route.size)
            while exempt.size:
                self.set_avoided(lists.pop(exempt), True)
            return figures, _coordinates(self.grid, kept)
        finally:
            pools.release(pool)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def build_tables(self) -> cython.void:
        """Fill whatever tables it makes from the maze's cells."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def update_tables(self, cells: bits.Ints, count: cython.Py_ssize_t) -> cython.int:
        """Do as `build_tables` on a wiped searcher, when only these cells have changed."""
        self.build_tables()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def restore_tables(self, cells: bits.Ints, count: cython.Py_ssize_t) -> cython.int:
        """Undo `update_tables` for all the avoided cells, which are open again."""
        return self.update_tables(cells, count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def set_avoided(self, cell: cython.int, is_closed: cython.bint) -> cython.int:
        self.reset(INFINITY)
        self.grid.walls[cell >> 3] &= ~(1 << (cell & 7))
        self.grid.walls[cell >> 3] |= is_closed << (cell & 7)
        return self.update_tables(cython.address(cell), 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def keep_distances(self) -> cython.int:
        """Allocate a table of distances, unless the search has one, as it does in `flood`."""
        search = self.search
        if not search.distance:
            with cython.gil:
                search.distance = arrays.doubles(self.allocate(search.grid.size, float))
            distance, size = search.distance, cython.cast(cython.Py_ssize_t, search.grid.size)
            for first in range(0, size, 1 << 20):
                for cell in range(first, min(first + (1 << 20), size)):
                    distance[cell] = INFINITY
                interrupts.heed_signals(self.interrupt)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        """Undo the last run, whose query and log are still in place."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        """Search, and return True if a route was found."""
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def reset(self, limit: cython.double) -> cython.void:
        search = self.search
        if search.starts.size:
            self.wipe()
        search.starts.size = search.goals.size = search.route.size = 0
        search.explored, search.clipped, search.stopped, search.status = 0, False, False, 0
        search.next_poll = 0 if search.partner else self.poll_every
        if self.budget is not None:
            search.next_poll = cython.cast(cython.int, FIRST_CHECK / max(self.budget.expansion, 1))
            search.progress = search.budget = self.last_progress = 0
            search.stalled = search.all_stalled = self.last_check = 0
            enclosure.restart(self.goal_flood)
        search.limit = limit * state.DRIFT
        search.max_moves = search.grid.size
        if limit < search.grid.size * search.grid.cheapest:
            search.max_moves = cython.cast(
                cython.int, limit * state.ROUNDING / search.grid.cheapest
            )

    @cython.cfunc
    @cython.exceptval(-1)
    def set_query(self, starts: Any, goals: Any, limit: cython.double) -> cython.int:
        self.reset(limit)
        _add_ends(self.search.starts, starts)
        return _add_ends(self.search.goals, goals)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def set_pair(self, start: cython.int, goal: cython.int, limit: cython.double) -> cython.int:
        self.reset(limit)
        lists.push(self.search.starts, start)
        return lists.push(self.search.goals, goal)

    @cython.cfunc
    def search_between(self, starts: Any, goals: Any, limit: cython.double) -> tuple[Any, ...]:
        self.set_query(starts, goals, limit)
        if self.grid.size < GIL_CELLS:
            return self.answer(self.run_within(limit))
        with cython.nogil:
            found = self.run_within(limit)
        return self.answer(found)

    @cython.cfunc
    @cython.exceptval(check=False)
    def use_cells(self, ground: Ground) -> cython.void:
        """Switch to the cells of another maze that has the same lattice and the same features.

        The caller keeps the ground alive for as long as it searches.
        """
        if self.search.marks and not self.search.distance:
            self.search.starts.size = 0  # no need to wipe the marks, which are filled anew
        self.reset(INFINITY)
        _point_at(self.grid, ground)
        _point_at(self.search.reverse, ground)
        self.build_tables()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def note(self, row: bits.Doubles) -> cython.int:
        """Write the last search's row of figures for `find_each`."""
        search, size = self.search, self.search.route.size
        row[0], row[1] = self.cost if size else INFINITY, self.length if size else INFINITY
        row[2], row[3], row[4] = search.explored, size, search.status
        return interrupts.tick(self.interrupt, search.explored + size + 64)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run_within(self, limit: cython.double) -> cython.bint:
        if not self.are_apart() and self.run():
            self.measure()
            if self.cost <= limit * state.ROUNDING:
                return True
            self.search.clipped = True
        if not self.search.stopped:
            self.search.status = state.OVER_LIMIT if self.search.clipped else state.UNREACHABLE
        self.search.route.size = 0
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def are_apart(self) -> cython.bint:
        """Return True, and drop the query, if its two ends lie in different regions."""
        starts, goals = self.search.starts, self.search.goals
        if not self.regions or starts.size != 1 or goals.size != 1:
            return False
        first = arrays.label_at(self.regions, self.label_size, starts.items[0])
        if first == arrays.label_at(self.regions, self.label_size, goals.items[0]):
            return False
        starts.size = 0  # so there is nothing to wipe
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def must_stop(self) -> cython.bint:
        """Return True if `run` must return False at once. Raise KeyboardInterrupt on Ctrl-C.

        Call it between expansions, whenever `state.is_due`.
        """
        search = self.search
        search.next_poll = search.explored + self.poll_every
        if search.explored >= SIGNALS_FROM:
            interrupts.heed_signals(self.interrupt)
        if search.partner:
            search.next_poll = search.explored + min(state.MEET_EVERY, search.explored // 4)
            if state.has_met(search):
                interrupts.set_halted(self.interrupt, True)
            return not search.unsettled and state.is_halted(search)
        return state.is_halted(search) or (self.budget is not None and self.check_budget())

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def check_budget(self) -> cython.bint:
        """Stop the search if its goal is enclosed or its budget is spent. Return True if so."""
        search = self.search
        search.next_poll = search.explored + min(self.poll_every, 1 + search.explored // 4)
        if search.progress > self.last_progress:
            search.stalled = 0
        elif search.progress:
            search.stalled += search.explored - self.last_check
            search.all_stalled += search.explored - self.last_check
        self.last_progress, self.last_check = search.progress, search.explored
        if enclosure.is_enclosed(self.goal_flood, search, self.budget.goal_flood_cells(search)):
            return state.stop(search, state.UNREACHABLE)
        return self.budget.is_spent(search) and state.stop(search, state.OVER_BUDGET)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure(self) -> cython.void:
        """Add up the route's cost and length."""
        routes.measure(self.search, cython.address(self.cost), cython.address(self.length))

    @cython.cfunc
    def answer(self, found: cython.bint) -> tuple[Any, ...]:
        search = self.search
        cells = _coordinates(search.grid, search.route) if found else None
        return cells, self.cost, self.length, search.explored, search.status


@cython.cfunc
@cython.exceptval(check=False)
def _point_at(grid: grids.Grid, ground: Ground) -> cython.void:
    least, has_costs = ground.least, ground.least < ground.greatest
    grid.walls, grid.least, grid.least_price = ground.blocked_bits, least, least
    grid.costs = ground.cost_items if has_costs else cython.NULL
    grid.cost_size = ground.cost_size if has_costs else 0
    shortest, longest = INFINITY, 0.0
    for move in range(grid.moves):
        shortest, longest = min(shortest, grid.lengths[move]), max(longest, grid.lengths[move])
    grid.cheapest, grid.dearest = least * min(shortest, longest), ground.greatest * longest


@cython.cfunc
@cython.exceptval(-1)
def _add_ends(ends: lists.Cells, given: Any) -> cython.int:
    if isinstance(given, int):
        return lists.push(ends, given)
    return lists.extend(ends, arrays.ints(given), len(given))


@cython.cfunc
def _coordinates(grid: grids.Grid, cells: lists.Cells) -> Any:
    """Empty a list into an `(n, axes)` array. A long one shrinks as the array fills, so that the
    two never take their full room together."""
    array = _empty((cells.size, grid.axes), _INDEX)
    places = cython.cast(bits.Ints, rows.bytes_of(array))
    while cells.size:
        first = max(0, cells.size - (1 << 19))
        routes.unflatten(grid, cells.items + first, cells.size - first, places + first * grid.axes)
        cells.size = first
        if first:
            lists.set_capacity(cells, first)
    return array
