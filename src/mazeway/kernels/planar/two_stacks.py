"""A* for four moves of equal cost, from one start to one goal.

A step changes the Manhattan distance by one, so it raises f by 0 or by 2, and two stacks replace
the heap. `now` holds the cells of the current f, and only their two moves toward the goal are
tried. Then they wait in `later`: when `now` is empty, whatever is still new beside them has the
next f. So a cell's first touch is final, and there is no table of distances.
"""

import cython
from cython.cimports.mazeway.kernels.general import marks, state, steps
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import bits, grids, lists

from mazeway.kernels.support.board import UNLIMITED, Board

BATCH = cython.declare(cython.Py_ssize_t, 16)
"""Cells come off the stack this many at a time, so that their reads of memory overlap. Until the
search has made more expansions than the route has steps, they come off one at a time."""


@cython.final
@cython.cclass
class TwoStacks(MarkingSearcher):
    now: lists.Cells
    later: lists.Cells
    found: lists.Cells
    whole: cython.int  # the Manhattan distance from the start to the goal
    nearest: cython.int  # the least such distance from an expanded cell

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.now = lists.new_cells(self.scratch)
        self.later = lists.new_cells(self.scratch)
        self.found = lists.new_cells(self.scratch)
        lists.reserve(self.found, 2 * BATCH + 1)
        lists.reserve(self.later, self.grid.size // 64)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid = self.search, self.grid
        if self.mark_ends():
            return True
        start, goal = search.starts.items[0], search.goals.items[0]
        total = grids.stride(grids.row_of(grid, start), grids.row_of(grid, goal))
        total += grids.stride(grids.col_of(grid, start), grids.col_of(grid, goal))
        self.whole = self.nearest = total
        self.now.size = self.later.size = 0
        lists.push(self.now, start)
        while self.now.size:
            if total > search.max_moves:
                search.clipped = True
                break
            if self.advance(goal, total):
                return marks.arrive(search, goal)
            if search.stopped:
                break
            self.begin_next_level()
            total += 2
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def advance(self, goal: cython.int, direct: cython.int) -> cython.bint:
        """Expand every cell of the current f. Say whether the goal is among them."""
        search, grid, mark = self.search, self.grid, self.search.marks
        now, later, width, found = self.now, self.later, grid.width, self.found.items
        goal_row, goal_col = grids.row_of(grid, goal), grids.col_of(grid, goal)
        while now.size and not mark[goal] & state.MOVE:
            count = min(now.size, BATCH if search.explored > direct else 1)
            now.size -= count
            if later.size + count > later.capacity:
                self.prune()
            cells, waiting = now.items + now.size, later.items + later.size
            tail: cython.Py_ssize_t = 0
            nearest = self.nearest
            for i in range(count):
                cell = waiting[i] = cells[count - 1 - i]
                state.expand(search, cell)
                row = grids.row_of(grid, cell)
                col = cell - row * width
                # In the goal's row or column a step is 0, and leads to a cell that is not new.
                across: cython.int = max(-1, min(1, goal_col - col))
                down: cython.int = max(-1, min(1, goal_row - row))
                nearest = min(nearest, down * (goal_row - row) + across * (goal_col - col))
                first = tail
                found[tail] = cell + across
                tail += _touch(mark, cell + across, grids.LEFT + (across > 0))
                found[tail] = cell + down * width
                tail += _touch(mark, cell + down * width, grids.UP + (down > 0))
                for j in range(first, tail if search.trace else first):
                    state.record(search, found[j], state.QUEUED)
            later.size += count
            lists.reserve(now, now.size + tail)
            for i in range(tail):
                now.items[now.size + i] = found[tail - 1 - i]
            now.size, self.nearest = now.size + tail, nearest
            if state.is_due(search) and not mark[goal] & state.MOVE:
                search.progress = 1 - cython.cast(cython.double, nearest) / self.whole
                if self.must_stop():
                    return False
        return mark[goal] & state.MOVE != 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def begin_next_level(self) -> cython.int:
        """Begin the next f: queue the new neighbours of the cells in `later`."""
        search, now, later = self.search, self.now, self.later
        mark, width, waiting = search.marks, search.grid.width, later.items
        size: cython.Py_ssize_t = 0
        for i in range(later.size):
            lists.reserve(now, size + 5)
            cell, new = waiting[i], now.items
            for move in range(4):
                new[size] = near = cell + (1 if move & 1 else -1) * (1 if move & 2 else width)
                size += _touch(mark, near, move)
        for i in range(size if search.trace else 0):
            state.record(search, now.items[i], state.QUEUED)
        now.size, later.size = size, 0
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def prune(self) -> cython.int:
        """Drop the waiting cells with no new neighbour, so that `later` stays small."""
        later, grid, mark = self.later, self.grid, self.search.marks
        kept: cython.Py_ssize_t = 0
        for i in range(later.size):
            later.items[kept] = later.items[i]
            kept += steps.planar_exits(grid, mark, later.items[i], state.REACHED) != 0
        later.size = kept
        return lists.reserve(later, 3 * kept + BATCH)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _touch(mark: bits.Bytes, cell: cython.Py_ssize_t, move: cython.int) -> cython.bint:
    """Give a cell its move if it is open and new, with no branch. Return True if it was."""
    is_new: cython.bint = not mark[cell] & (state.REACHED | state.WALL)
    mark[cell] |= -is_new & move + 1
    return is_new
