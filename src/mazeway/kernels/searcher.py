"""What every search shares: scratch memory that it reuses, and the way in and out.

An algorithm is a subclass with a `run` that reads the query from `self.search` and writes the
route there, and a `wipe` that undoes what the last run left behind. One thread at a time uses a
searcher. Ends are flat indices of open cells, without repeats. A searcher that raised is spent.
"""

from typing import Any, TypeAlias

import cython
import numpy as np
from cython.cimports.mazeway.kernels import bits, core, grids, lists
from numpy.typing import NDArray

from mazeway.kernels.board import MOVES, Board

Indices: TypeAlias = NDArray[np.int32]
Answer: TypeAlias = tuple[Indices | None, float, float, int, bool]
"""The route's `(row, col)` or None, its cost and length, the expansions, and `clipped`."""

UNLIMITED = 2**62
MAX_EVENTS = 100_000_000

_INDEX = np.dtype(np.int32)


@cython.cclass
class Searcher:
    """Scratch memory for one search at a time on one board, within `memory` bytes."""

    BYTES_PER_CELL = 0.0
    """The size of the tables, for choosing a searcher before making it."""

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        self.board = board
        self.tables: list[Any] = []
        self.cost = self.length = 0.0
        self.scratch, self.results = lists.new_memory(memory), lists.new_memory(UNLIMITED)
        self.search = search = core.new_search(self.scratch, self.results)
        _describe(search.grid, board)
        # Past a log of 1/256 of the cells, wiping them all costs little beside the search.
        search.log_mask = (1 << bits.highest_bit(search.grid.size // 256 + 64)) - 1
        search.log = cython.cast(bits.Ints, self.table(search.log_mask + 1, _INDEX))

    def __dealloc__(self) -> None:
        lists.release(self.scratch)
        lists.release(self.results)

    @property
    def memory(self) -> int:
        """The bytes of scratch memory held."""
        return self.scratch.used

    def halt(self, halted: bool = True) -> None:
        """From any thread, make the running search and later ones raise InterruptedError."""
        self.search.halted = halted

    def find(self, start: cython.int, goal: cython.int, limit: cython.double) -> Answer:
        """Search from one cell to another."""
        with cython.nogil:
            found = self.run_pair(start, goal, limit)
        return self.answer(found)

    def find_among(self, starts: Indices, goals: Indices, limit: cython.double) -> Answer:
        """Search from any start to any goal."""
        self.pose(starts, goals, limit)
        with cython.nogil:
            found = self.run_within(limit)
        return self.answer(found)

    def trace(self, starts: Indices, goals: Indices, limit: float) -> tuple[Answer, Indices]:
        """Search, and also return rows of `(cell, event)`. Too many raise OverflowError."""
        pool = lists.new_memory(12 * MAX_EVENTS)
        try:
            self.search.trace = lists.new_cells(pool)
            return self.find_among(starts, goals, limit), _copy(self.search.trace).reshape(-1, 2)
        except MemoryError:
            if pool.used > pool.allowed:
                raise OverflowError from None
            raise
        finally:
            self.search.trace = cython.NULL
            lists.release(pool)

    def find_each(self, starts: Indices, goals: Indices, keep: cython.bint) -> tuple[Any, ...]:
        """Answer pair after pair without the GIL.

        Returns rows of `(cost, length, expansions, cells)` and, if `keep`, every route's
        `(row, col)`, end to end.
        """
        count: cython.Py_ssize_t = len(starts)
        figures = np.zeros((count, 4))
        row = cython.cast(bits.Doubles, bits.data(figures))
        start = cython.cast(bits.Ints, bits.data(starts))
        goal = cython.cast(bits.Ints, bits.data(goals))
        pool = lists.new_memory(UNLIMITED)
        limit: cython.double = np.inf
        route = self.search.route
        unpolled: cython.longlong = 0
        try:
            kept = lists.new_cells(pool)
            with cython.nogil:
                for query in range(count):
                    found = self.run_pair(start[query], goal[query], limit)
                    row[0], row[1] = (self.cost, self.length) if found else (limit, limit)
                    row[2], row[3] = self.search.explored, route.size
                    row += 4
                    unpolled += self.search.explored + route.size + 64
                    if unpolled > core.POLL_EVERY:
                        unpolled = core.look_up(self.search)
                    if keep:
                        lists.extend(kept, route.items, route.size)
            return figures, _rows_and_cols(self.search.grid, kept)
        finally:
            lists.release(pool)

    @cython.cfunc
    def table(self, count: cython.Py_ssize_t, dtype: Any) -> cython.p_void:
        """Allocate zeros through NumPy, which asks for huge pages where the system has them."""
        lists.spend(self.search.memory, count * np.dtype(dtype).itemsize)
        self.tables.append(np.zeros(count, dtype))
        return bits.data(self.tables[len(self.tables) - 1])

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
        search.next_poll = 0 if search.partner else core.POLL_EVERY
        search.limit = limit * core.DRIFT
        search.max_moves = search.grid.size
        if limit < search.grid.size * search.grid.cheapest:
            search.max_moves = cython.cast(cython.int, limit * core.ROUNDING / search.grid.cheapest)

    @cython.cfunc
    @cython.exceptval(-1)
    def pose(self, starts: Any, goals: Any, limit: cython.double) -> cython.int:
        self.reset(limit)
        lists.extend(self.search.starts, cython.cast(bits.Ints, bits.data(starts)), len(starts))
        return lists.extend(self.search.goals, cython.cast(bits.Ints, bits.data(goals)), len(goals))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run_pair(self, start: cython.int, goal: cython.int, limit: cython.double) -> cython.bint:
        self.reset(limit)
        lists.push(self.search.starts, start)
        lists.push(self.search.goals, goal)
        return self.run_within(limit)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run_within(self, limit: cython.double) -> cython.bint:
        if self.run():
            self.measure()
            if self.cost <= limit * core.ROUNDING:
                return True
            self.search.clipped = True
        self.search.route.size = 0
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure(self) -> cython.void:
        """Total the route. Steps are counted by kind, so that equal routes round alike."""
        grid, cells = self.search.grid, self.search.route.items
        steps = self.search.route.size - 1
        downs: cython.int = 0
        acrosses: cython.int = 0
        for i in range(steps):
            stride = grids.stride(cells[i], cells[i + 1])
            downs += stride == grid.width
            acrosses += stride == 1
        down, across, diagonal = (
            grid.lengths[grids.DOWN],
            grid.lengths[grids.RIGHT],
            grid.lengths[4],
        )
        self.length = downs * down + acrosses * across + (steps - downs - acrosses) * diagonal
        self.cost = 0 if grid.costs else self.length * grid.least
        for i in range(steps if grid.costs else 0):
            stride = grids.stride(cells[i], cells[i + 1])
            length = down if stride == grid.width else across if stride == 1 else diagonal
            self.cost += length * grids.price(grid, cells[i], cells[i + 1])

    @cython.cfunc
    def answer(self, found: cython.bint) -> tuple[Any, ...]:
        search = self.search
        cells = _rows_and_cols(search.grid, search.route) if found else None
        return cells, self.cost, self.length, search.explored, search.clipped


@cython.cfunc
def _describe(grid: grids.Grid, board: Board) -> None:
    grid.width, grid.size = board.cols + 2, board.size
    grid.per_width = 1.0 / grid.width
    grid.walls = cython.cast(bits.Bytes, bits.data(board.walls))
    if board.costs is not None:
        grid.costs, grid.cost_size = bits.data(board.costs), board.costs.itemsize
    grid.least, grid.leave, grid.enter = board.least, board.leave, board.enter
    grid.cheapest = board.least * min(board.lengths)
    grid.dearest = board.greatest * max(board.lengths)
    grid.moves = len(board.lengths)
    for move in range(grid.moves):
        grid.offsets[move] = MOVES[move][0] * grid.width + MOVES[move][1]
        grid.lengths[move] = board.lengths[move]
    for walls in range(16):
        grid.legal[walls] = board.legal[walls] & (1 << grid.moves) - 1


@cython.cfunc
def _copy(cells: lists.Cells) -> Any:
    array = np.empty(cells.size, _INDEX)
    items = cython.cast(bits.Ints, bits.data(array))
    for i in range(cells.size):
        items[i] = cells.items[i]
    return array


@cython.cfunc
def _rows_and_cols(grid: grids.Grid, cells: lists.Cells) -> Any:
    """Empty a list into an `(n, 2)` array. A long one shrinks as the array fills, so that the
    two never take their full room together."""
    array = np.empty((cells.size, 2), _INDEX)
    pairs = cython.cast(bits.Ints, bits.data(array))
    while cells.size:
        first = max(0, cells.size - (1 << 19))
        width, items = grid.width, cells.items
        for i in range(first, cells.size):
            row = grids.row_of(grid, items[i])
            pairs[2 * i], pairs[2 * i + 1] = row - 1, items[i] - row * width - 1
        cells.size = first
        if first:
            lists.set_capacity(cells, first)
    return array
