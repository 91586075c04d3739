"""A* for four moves of equal cost, from one start to one goal.

A step changes the Manhattan estimate by one, so it raises f by 0 or by 2, and two stacks replace
the heap. `now` holds the cells of the current f, and only their two moves toward the goal are
tried. Then they wait in `later`: when `now` is empty, whatever is still new beside them has the
next f. So a cell's first touch is final, and there is no table of distances.
"""

import cython
from cython.cimports.mazeway.kernels import core, grids, lists, marks
from cython.cimports.mazeway.kernels.marking import MarkingSearcher

from mazeway.kernels.board import Board
from mazeway.kernels.searcher import UNLIMITED


@cython.final
@cython.cclass
class TwoStacks(MarkingSearcher):
    now: lists.Cells
    later: lists.Cells

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.now = lists.new_cells(self.search.memory)
        self.later = lists.new_cells(self.search.memory)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid = self.search, self.search.grid
        if self.mark_ends():
            return True
        start, goal = search.starts.items[0], search.goals.items[0]
        total = grids.stride(grids.row_of(grid, start), grids.row_of(grid, goal))
        total += grids.stride(grids.col_of(grid, start), grids.col_of(grid, goal))
        self.now.size = self.later.size = 0
        lists.push(self.now, start)
        while self.now.size:
            if total > search.max_moves:
                search.clipped = True
                break
            if self.advance(goal):
                return marks.arrive(search, goal)
            self.step_aside()
            total += 2
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def advance(self, goal: cython.int) -> cython.bint:
        """Expand every cell of the current f. Say whether the goal is among them."""
        search, grid, now = self.search, self.search.grid, self.now
        goal_row, goal_col = grids.row_of(grid, goal), grids.col_of(grid, goal)
        while now.size:
            cell = lists.pop(now)
            if cell == goal:
                return True
            core.expand(search, cell)
            if self.later.size == self.later.capacity:
                self.prune()
            lists.push(self.later, cell)
            lists.reserve(now, now.size + 2)
            row = grids.row_of(grid, cell)
            col = cell - row * grid.width
            if row != goal_row:
                _try(search, now, cell, grids.DOWN if row < goal_row else grids.UP)
            if col != goal_col:
                _try(search, now, cell, grids.RIGHT if col < goal_col else grids.LEFT)
            core.poll(search)
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def step_aside(self) -> cython.int:
        """Queue what is still new beside the cells that wait."""
        for i in range(self.later.size):
            lists.reserve(self.now, self.now.size + 4)
            for move in range(4):
                _try(self.search, self.now, self.later.items[i], move)
        self.later.size = 0
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def prune(self) -> cython.int:
        """Drop the waiting cells that have nothing new beside them, or open ground would fill
        the list with all of its cells."""
        later, grid, mark = self.later, self.search.grid, self.search.marks
        kept: cython.Py_ssize_t = 0
        for i in range(later.size):
            later.items[kept] = later.items[i]
            kept += marks.exits(grid, mark, later.items[i], core.REACHED) != 0
        later.size = kept
        return lists.reserve(later, 3 * kept)


@cython.cfunc
@cython.inline
@cython.nogil
def _try(search: core.Search, now: lists.Cells, cell: cython.int, move: cython.int) -> cython.int:
    near = cell + search.grid.offsets[move]
    new = marks.touch(search.marks, near, move, core.REACHED | core.WALL)
    now.items[now.size] = near
    now.size += new
    return core.record(search, near, core.QUEUED) if search.trace and new else 0
