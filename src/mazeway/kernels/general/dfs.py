"""Depth-first search on an explicit stack: plain, guided, and iterative deepening.

The stack is the route so far. With a bound on the number of moves, the search keeps each cell's
least depth, and enters the cell again whenever it finds a shorter way there. Otherwise a cell that
was first reached by a long way would hide routes that are within the bound.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import heuristics, marks, state, steps
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import arrays, bits, lists

from mazeway.kernels.support.board import UNLIMITED, Board


@cython.cclass
class Dfs(MarkingSearcher):
    stack: lists.Cells
    depths: bits.Ints
    heuristic: heuristics.Heuristic
    guided: cython.bint
    reached: cython.int  # how many different cells this round has entered

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.stack = lists.new_cells(self.scratch)
        self.heuristic = heuristics.new_heuristic(self.uncounted)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        return self.mark_ends() or self.descend(self.search.max_moves, False)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def descend(self, bound: cython.int, shortest: cython.bint) -> cython.bint:
        """Search within `bound` moves. If `shortest`, go on after each route for a shorter one."""
        search, stack, grid = self.search, self.stack, self.grid
        bounded: cython.bint = shortest or bound < grid.size
        if bounded and not self.depths:
            with cython.gil:
                self.depths = arrays.ints(self.allocate(grid.size, np.int32))
        heuristics.aim(self.heuristic, search, 1)
        self.reached = 0
        for i in range(search.starts.size):
            stack.size = 0
            lists.push(stack, search.starts.items[i])
            state.expand(search, search.starts.items[i])
            while stack.size:
                cell, depth = stack.items[stack.size - 1], cython.cast(cython.int, stack.size)
                step = self.next_step(cell, depth, bounded)
                if depth > bound or not step:
                    search.clipped |= step != cython.NULL
                    state.record(search, lists.pop(stack), state.BACKED_OUT)
                    continue
                near = step[0].cell
                self.enter(cell, step[0], depth, bounded)
                if search.marks[near] & state.GOAL:
                    search.route.size = 0
                    lists.extend(search.route, stack.items, stack.size)
                    if not shortest:
                        return True
                    bound = depth - 1
                if state.is_due(search) and self.must_stop():
                    return False
        return search.route.size > 0

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def next_step(
        self, cell: cython.int, depth: cython.int, bounded: cython.bint
    ) -> lists.StepArray:
        """Return the first step clockwise or, if guided, the one that ends nearest the goal.

        The step leads to a new cell or, with a bound, to one that was reached by a longer way.
        Return NULL if there is no such step.
        """
        grid, mark, found = self.grid, self.search.marks, self.search.steps
        barred = state.START if bounded else state.REACHED
        count: cython.int = steps.list_steps(self.search, grid, cell, barred)
        if count == 1 and not bounded:
            return found
        best: lists.StepArray = cython.NULL
        least, first = INFINITY, 0
        for i in range(count):
            near, move = found[i].cell, found[i].move
            rank = grid.ranks[move] if move < grid.moves else move
            if bounded and self.depths[near] <= depth and mark[near] & state.MOVE:
                continue
            left = heuristics.remaining(self.heuristic, grid, near) if self.guided else 0
            if left < least or (left == least and rank < first):
                best, least, first = found + i, left, rank
        return best

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def enter(
        self, cell: cython.int, step: lists.Step, depth: cython.int, bounded: cython.bint
    ) -> cython.int:
        search, near = self.search, step.cell
        self.reached += not search.marks[near] & state.MOVE
        marks.set_parent(search, near, cell, step.move)
        if bounded:
            self.depths[near] = depth
        lists.push(self.stack, near)
        state.record(search, near, state.QUEUED)
        return state.expand(search, near)


@cython.cclass
class GuidedDfs(Dfs):
    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.guided = True


@cython.cclass
class Iddfs(Dfs):
    """Doubles the bound, so that all the rounds together take about as long as the last two."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search = self.search
        bound: cython.longlong = 1
        reached_before = -1
        while not self.mark_ends():
            search.clipped = False
            if self.descend(min(bound, search.max_moves), True):
                break
            # A round that reaches nothing new has seen everything, even if it met the bound.
            search.clipped &= self.reached != reached_before
            if search.stopped or not search.clipped or bound >= search.max_moves:
                return False
            bound, reached_before = 2 * bound, self.reached
            self.wipe()
            state.record(search, search.starts.items[0], state.RESTARTED)
        return True
