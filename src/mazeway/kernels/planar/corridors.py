"""Dijkstra's algorithm on the junctions of a classic maze with costs.

A corridor offers no choice, so it is followed to its end with no queue. Only a junction or the goal
is queued, with the move that entered it, and a dead end is dropped. The route is found by following
the corridors back.
"""

import cython
from cython.cimports.mazeway.kernels.general import state, steps
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import bits, grids, heap, interrupts, lists

from mazeway.kernels.support.board import UNLIMITED, Board


@cython.final
@cython.cclass
class Corridors(MarkingSearcher):
    frontier: lists.Entries  # each holds four times its cell, plus the move into that cell

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.frontier = lists.new_entries(self.scratch)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, mark = self.search, self.search.marks
        if self.mark_ends():
            return True
        self.frontier.size = 0
        start = search.starts.items[0]
        self.expand(start, 0, steps.planar_exits(self.grid, mark, start, 0))
        while self.frontier.size:
            entry = heap.pop(self.frontier)
            cell, move = entry.cell >> 2, entry.cell & 3
            if mark[cell] & state.REACHED:
                continue
            mark[cell] |= move + 1
            if mark[cell] & state.GOAL:
                return self.write_route(cell)
            self.expand(cell, entry.key, _onward(self.grid, mark, cell, move))
            if state.is_due(search) and self.must_stop():
                return False
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, junction: cython.int, cost: cython.double, moves: cython.int) -> cython.int:
        state.expand(self.search, junction)
        while moves:
            self.follow(junction, cost, bits.lowest_bit(moves))
            moves &= moves - 1
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def follow(self, cell: cython.int, cost: cython.double, move: cython.int) -> cython.int:
        """Follow a corridor, and queue the junction or the goal that it leads to."""
        search, grid, mark = self.search, self.grid, self.search.marks
        length: cython.Py_ssize_t = 0
        while True:
            near = cell + grid.offsets[move]
            cost += grid.lengths[move] * grids.price(grid, cell, near)
            cell, length = near, length + 1
            if cost > search.limit:
                search.clipped = True
                break
            onward = _onward(grid, mark, cell, move)
            if mark[cell] or onward & onward - 1:
                if not mark[cell] & state.REACHED:
                    heap.push(self.frontier, cost, 4 * cell + move)
                break
            if not onward:
                break
            move = bits.lowest_bit(onward)
        return interrupts.tick(self.interrupt, length)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def write_route(self, cell: cython.int) -> cython.bint:
        grid, mark, route = self.grid, self.search.marks, self.search.route
        move: cython.int = 0
        while not mark[cell] & state.START:
            lists.push(route, cell)
            if mark[cell] & state.MOVE:
                move = ((mark[cell] & state.MOVE) - 1) ^ 1
            else:
                move = bits.lowest_bit(_onward(grid, mark, cell, move))
            cell += grid.offsets[move]
        lists.push(route, cell)
        lists.reverse(route)
        return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _onward(grid: grids.Grid, mark: bits.Bytes, cell: cython.int, move: cython.int) -> cython.int:
    """Return the set of a cell's legal moves, without the one that undoes `move`."""
    return steps.planar_exits(grid, mark, cell, 0) & ~(1 << (move ^ 1))
