"""Greedy best-first search: always expand the cell that the heuristic puts nearest the goal.

It ignores the cost so far. So it is often quick, but its route is often not the shortest.
"""

import cython
from cython.cimports.mazeway.kernels.general import heuristics, marks, state, steps
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import heap, lists

from mazeway.kernels.support.board import UNLIMITED, Board


@cython.final
@cython.cclass
class Greedy(MarkingSearcher):
    frontier: lists.Entries
    heuristic: heuristics.Heuristic

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.frontier = lists.new_entries(self.scratch)
        self.heuristic = heuristics.new_heuristic(self.uncounted)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid, frontier, heuristic = self.search, self.grid, self.frontier, self.heuristic
        if self.mark_ends():
            return True
        heuristics.aim(heuristic, search, 1)
        frontier.size = 0
        for i in range(search.starts.size):
            start = search.starts.items[i]
            heap.push(frontier, heuristics.remaining(heuristic, grid, start), start)
        while frontier.size:
            cell = heap.pop(frontier).cell
            state.expand(search, cell)
            for i in range(steps.list_steps(search, grid, cell, state.REACHED)):
                near = search.steps[i].cell
                if search.marks[near] & state.REACHED:  # an arc and a move may lead to one cell
                    continue
                marks.set_parent(search, near, cell, search.steps[i].move)
                state.record(search, near, state.QUEUED)
                if search.marks[near] & state.GOAL:
                    return marks.arrive(search, near)
                heap.push(frontier, heuristics.remaining(heuristic, grid, near), near)
            if state.is_due(search) and self.must_stop():
                return False
        return False
