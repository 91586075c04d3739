"""0-1 BFS, for steps that cost 0 or 1.

A free step puts its cell on the front of a deque and any other on the back, which keeps the deque
in order of cost. Its front part, the cells at the current cost, is kept as a stack.
"""

import cython
from cython.cimports.mazeway.kernels.general import marks, state, steps
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import lists

from mazeway.kernels.support.board import UNLIMITED, Board


@cython.cclass
class ZeroOne(MarkingSearcher):
    front: lists.Cells
    back: lists.Cells

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.front = lists.new_cells(self.scratch)
        self.back = lists.new_cells(self.scratch)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid, front, back = self.search, self.grid, self.front, self.back
        self.keep_distances()
        if self.mark_ends():
            return True
        mark, distance = search.marks, search.distance
        front.size = back.size = 0
        lists.extend(back, search.starts.items, search.starts.size)
        while front.size or back.size:
            if not front.size:
                front, back = back, front
                lists.reverse(front)
            cell = lists.pop(front)
            if mark[cell] & state.CLOSED:
                continue
            if mark[cell] & state.GOAL:
                return marks.arrive(search, cell)
            mark[cell] |= state.CLOSED
            state.expand(search, cell)
            for i in range(steps.list_steps(search, grid, cell, state.CLOSED)):
                step = search.steps[i]
                cost = steps.cost_of(grid, cell, step)
                if marks.relax(search, cell, step.cell, step.move, distance[cell] + cost):
                    lists.push(back if cost else front, step.cell)
            if state.is_due(search) and self.must_stop():
                return False
        return False
