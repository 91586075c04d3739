"""What every search shares: scratch memory that it reuses, and the way in and out.

An algorithm is a subclass with a `run` that reads the query from `self.search` and writes the
route there, and a `wipe` that undoes what the last run left behind. One thread at a time uses a
searcher. Ends are flat indices of open cells, without repeats. A searcher that raised is spent.
"""

from typing import Any, TypeAlias

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import pockets, routes, state
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, interrupts, lists, pools
from cython.cimports.mazeway.kernels.support.workspace import Workspace

from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model.lattice import Indices

Answer: TypeAlias = tuple[Indices | None, float, float, int, bool]
"""The route's cells or None, its cost and length, the expansions, and `clipped`."""

FROM_GOAL = int(state.FROM_GOAL)
"""Added to an event of a trace, it says that the goal's side made it."""

ROUNDING = float(state.ROUNDING)
"""Totals within this factor are the same steps summed in another order."""

MAX_EVENTS = 100_000_000

_INDEX = np.dtype(np.int32)


@cython.cclass
class Searcher(Workspace):
    """Scratch memory for one search at a time on one board, within `memory` bytes."""

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.cost = self.length = 0.0
        self.avoided: lists.Cells = cython.NULL
        reverse = self.grid if board.is_reversible else self.describe(board.reverse())
        self.search = search = state.new_search(self.grid, reverse, self.uncounted)
        search.interrupt = self.interrupt
        # Past a log of 1/256 of the cells, wiping them all costs little beside the search.
        search.log_mask = (1 << bits.highest_bit(search.grid.size // 256 + 64)) - 1
        search.log = arrays.ints(self.allocate(search.log_mask + 1, _INDEX))

    def face(self, headings: tuple[int, int]) -> None:
        """Set the heading at the start of later searches, on an even line and on an odd."""
        self.search.facing[0], self.search.facing[1] = headings

    def mind_pockets(self) -> None:
        """Have later searches on a planar board end early where their goal is walled in."""
        self.search.pocket = pockets.new_pocket(self.uncounted)

    def avoid(self, cells: Indices, start: cython.int = 0, goal: cython.int = 0) -> None:
        """Take these cells, but for the two ends, as walls until `reopen`.

        Other searchers share the board's walls, so from now on this one has its own copy.
        """
        self.reset(INFINITY)
        if not self.avoided:
            own = self.allocate(len(self.board.walls), np.uint8)
            own[:] = self.board.walls
            self.avoided, self.shared_walls = lists.new_cells(self.uncounted), self.grid.walls
            self.grid.walls = self.search.reverse.walls = arrays.uint8s(own)
        count: cython.Py_ssize_t = len(cells)
        lists.reserve(self.avoided, count + 1)
        given, walls, closed = arrays.ints(cells), self.grid.walls, self.avoided.items
        size: cython.Py_ssize_t = 0
        for i in range(count):
            closed[size] = cell = given[i]
            is_new: cython.int = (1 - bits.bit_at(walls, cell)) & (cell != start) & (cell != goal)
            walls[cell >> 3] |= is_new << (cell & 7)
            size += is_new
        self.avoided.size = size
        self.lay_cells(closed, size)

    def reopen(self) -> None:
        """Undo `avoid`."""
        self.reset(INFINITY)
        closed, walls, shared = self.avoided.items, self.grid.walls, self.shared_walls
        for i in range(self.avoided.size):
            walls[closed[i] >> 3] = shared[closed[i] >> 3]
        self.restore_cells(closed, self.avoided.size)
        self.avoided.size = 0

    def find(self, start: cython.int, goal: cython.int, limit: cython.double) -> Answer:
        """Search from one cell to another."""
        self.set_pair(start, goal, limit)
        return self.search_within(limit)

    def find_on(
        self, ground: Any, start: cython.int, goal: cython.int, limit: cython.double
    ) -> Answer:
        """Do as `find` does, on other cells that have the same lattice and the same `Pattern`."""
        if self.search.marks and not self.search.distance:
            self.search.starts.size = 0  # it has only marks to wipe, and they are laid anew
        self.reset(limit)
        self.take_cells(ground)
        self.lay()
        self.set_pair(start, goal, limit)
        return self.search_within(limit)

    def find_among(self, starts: Indices, goals: Indices, limit: cython.double) -> Answer:
        """Search from any start to any goal."""
        self.set_query(starts, goals, limit)
        return self.search_within(limit)

    def trace(self, starts: Indices, goals: Indices, limit: float) -> tuple[Answer, Indices]:
        """Search, and also return rows of `(cell, event)`. Too many raise OverflowError."""
        pool = pools.new_memory(12 * MAX_EVENTS)
        try:
            self.search.trace = lists.new_cells(pool)
            return self.find_among(starts, goals, limit), _copy(self.search.trace).reshape(-1, 2)
        except MemoryError:
            if pool.used > pool.allowed:
                raise OverflowError from None
            raise
        finally:
            self.search.trace = cython.NULL
            pools.release(pool)

    def find_each(
        self, starts: Indices, goals: Indices, keep: cython.bint, limit: cython.double
    ) -> tuple[Any, ...]:
        """Answer pair after pair without the GIL. Each may use its own ends, if they are avoided.

        Returns rows of `(cost, length, expansions, cells, clipped)` and, if `keep`, every route's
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
            query: cython.Py_ssize_t = 0
            while query < count:
                try:
                    with cython.nogil:
                        while query < count:
                            while exempt.size:
                                self.set_avoided(lists.pop(exempt), True)
                            for side in range(2 if self.avoided else 0):
                                if bits.bit_at(walls, end := goal[query] if side else start[query]):
                                    lists.push(exempt, end)
                                    self.set_avoided(end, False)
                            self.set_pair(start[query], goal[query], limit)
                            self.run_within(limit)
                            self.note(row + 5 * query)
                            query += 1
                            if keep:
                                lists.extend(kept, route.items, route.size)
                except StopIteration:
                    route.size, self.search.clipped = 0, False
                    self.note(row + 5 * query)
                    query += 1
            while exempt.size:
                self.set_avoided(lists.pop(exempt), True)
            return figures, _coordinates(self.grid, kept)
        finally:
            pools.release(pool)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def lay(self) -> cython.void:
        """Fill whatever it keeps of the maze's cells."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def lay_cells(self, cells: bits.Ints, count: cython.Py_ssize_t) -> cython.int:
        """Do as `lay`, on a wiped searcher, when only these cells have closed or opened."""
        self.lay()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def restore_cells(self, cells: bits.Ints, count: cython.Py_ssize_t) -> cython.int:
        """Do as `lay_cells`, when these were the last that differed from the board's."""
        return self.lay_cells(cells, count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def set_avoided(self, cell: cython.int, is_closed: cython.bint) -> cython.int:
        self.reset(INFINITY)
        self.grid.walls[cell >> 3] &= ~(1 << (cell & 7))
        self.grid.walls[cell >> 3] |= is_closed << (cell & 7)
        return self.lay_cells(cython.address(cell), 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        """Undo the last run, whose query and log are still in place."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        """Search, and say whether a route was found."""
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def reset(self, limit: cython.double) -> cython.void:
        search = self.search
        if search.starts.size:
            self.wipe()
        search.starts.size = search.goals.size = search.route.size = 0
        search.explored, search.clipped = 0, False
        search.next_poll = 0 if search.partner else interrupts.POLL_EVERY
        if search.pocket:
            search.next_poll = pockets.FIRST_LOOK
            pockets.clear(search.pocket)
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
        lists.extend(self.search.starts, arrays.ints(starts), len(starts))
        return lists.extend(self.search.goals, arrays.ints(goals), len(goals))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def set_pair(self, start: cython.int, goal: cython.int, limit: cython.double) -> cython.int:
        self.reset(limit)
        lists.push(self.search.starts, start)
        return lists.push(self.search.goals, goal)

    @cython.cfunc
    def search_within(self, limit: cython.double) -> tuple[Any, ...]:
        try:
            with cython.nogil:
                found = self.run_within(limit)
        except StopIteration:
            found = self.search.clipped = False
        return self.answer(found)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def note(self, row: bits.Doubles) -> cython.int:
        """Write the last search's row of figures for `find_each`."""
        search, size = self.search, self.search.route.size
        row[0], row[1] = self.cost if size else INFINITY, self.length if size else INFINITY
        row[2], row[3], row[4] = search.explored, size, search.clipped
        return interrupts.tick(self.interrupt, search.explored + size + 64)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run_within(self, limit: cython.double) -> cython.bint:
        if self.run():
            self.measure()
            if self.cost <= limit * state.ROUNDING:
                return True
            self.search.clipped = True
        self.search.route.size = 0
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure(self) -> cython.void:
        """Total the route."""
        routes.measure(self.search, cython.address(self.cost), cython.address(self.length))

    @cython.cfunc
    def answer(self, found: cython.bint) -> tuple[Any, ...]:
        search = self.search
        cells = _coordinates(search.grid, search.route) if found else None
        return cells, self.cost, self.length, search.explored, search.clipped


@cython.cfunc
def _copy(cells: lists.Cells) -> Any:
    array = np.empty(cells.size, _INDEX)
    items = arrays.ints(array)
    for i in range(cells.size):
        items[i] = cells.items[i]
    return array


@cython.cfunc
def _coordinates(grid: grids.Grid, cells: lists.Cells) -> Any:
    """Empty a list into an `(n, axes)` array. A long one shrinks as the array fills, so that the
    two never take their full room together."""
    array = np.empty((cells.size, grid.axes), _INDEX)
    places = arrays.ints(array)
    while cells.size:
        first = max(0, cells.size - (1 << 19))
        routes.unflatten(grid, cells.items + first, cells.size - first, places + first * grid.axes)
        cells.size = first
        if first:
            lists.set_capacity(cells, first)
    return array
