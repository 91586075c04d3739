"""Best-first search on a binary heap: A*, for any costs and moves.

Dijkstra's algorithm is A* with no heuristic. An improved cell is pushed again, and its stale
entries are skipped.

A neighbour whose f is no higher than the current one goes on a stack, and is expanded first. That
saves work on the heap, and on open ground the search then runs in straight lines. Where cells can
cost nothing, a queue replaces the stack, so that routes cross such cells in the fewest moves.

If two ways into a cell cost the same, the move that is earlier in the table wins: straight before
diagonal. Otherwise the heap would choose between them at random, and the route would wander.
"""

import cython
from cython.cimports.mazeway.kernels.general import heuristics, marks, state, steps
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import heap, lists

from mazeway.kernels.support.board import UNLIMITED, Board


@cython.cclass
class Dijkstra(MarkingSearcher):
    frontier: lists.Entries
    ties: lists.Cells
    heuristic: heuristics.Heuristic
    uses_heuristic: cython.bint
    straight_moves_first: cython.bint

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.frontier = lists.new_entries(self.scratch)
        self.ties = lists.new_cells(self.scratch)
        self.heuristic = heuristics.new_heuristic(self.uncounted)
        # Where a diagonal is as short as a straight move, taking it first would wander.
        self.straight_moves_first = (
            board.cheapest > 0 and board.moves.is_even and len(board.moves) > 4
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid, frontier, ties = self.search, self.grid, self.frontier, self.ties
        self.keep_distances()
        if self.mark_ends():
            return True
        mark, distance = search.marks, search.distance
        found, heuristic = search.steps, self.heuristic
        heuristics.aim(heuristic, search, grid.least_price if self.uses_heuristic else 0)
        is_uniform: cython.bint = grid.planar and not grid.costs
        tie = state.tie_share(grid) if is_uniform or self.uses_heuristic else 0.0
        frontier.size = ties.size = 0
        for i in range(search.starts.size):
            cell = search.starts.items[i]
            heap.push(frontier, distance[cell] + heuristics.remaining(heuristic, grid, cell), cell)
        total = 0.0
        head: cython.Py_ssize_t = 0
        while ties.size or frontier.size:
            if ties.size:
                cell = lists.pop(ties) if grid.cheapest else lists.shift(ties, cython.address(head))
            else:
                least = heap.pop(frontier)
                cell, total = least.cell, least.key
            if mark[cell] & state.CLOSED:
                continue
            if mark[cell] & state.GOAL:
                return marks.arrive(search, cell)
            mark[cell] |= state.CLOSED
            state.expand(search, cell)
            if self.uses_heuristic and not is_uniform:
                total = distance[cell] + heuristics.remaining(heuristic, grid, cell)
            slack = total * tie
            count, here = steps.list_steps(search, grid, cell, state.CLOSED), distance[cell]
            for i in range(count):
                step = found[count - 1 - i if self.straight_moves_first else i]
                near, cost = step.cell, here + steps.cost_of(grid, cell, step)
                if cost + slack >= distance[near]:
                    is_tie: cython.bint = cost <= distance[near] + slack
                    if is_tie & (here < cost) & (step.move + 1 < mark[near] & state.MOVE):
                        marks.set_parent(search, near, cell, step.move)
                    continue
                key = cost
                if self.uses_heuristic:
                    key += heuristics.remaining(heuristic, grid, near)
                if key > search.limit:
                    search.clipped = True
                    continue
                distance[near] = cost
                marks.set_parent(search, near, cell, step.move)
                state.record(search, near, state.QUEUED)
                if key <= total + slack:
                    lists.push(ties, near)
                else:
                    heap.push(frontier, key, near)
            if state.is_due(search) and self.must_stop():
                return False
        return False


@cython.cclass
class AStar(Dijkstra):
    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.uses_heuristic = True
