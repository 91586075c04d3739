"""0-1 BFS, for steps that cost 0 or 1.

A free step puts its cell on the front of a deque and any other on the back, which keeps the deque
in order of cost. Its front part, the cells at the current cost, is kept as a stack.
"""

import cython
from cython.cimports.mazeway.kernels import bits, core, grids, lists, marks
from cython.cimports.mazeway.kernels.marking import MarkingSearcher

from mazeway.kernels.board import Board
from mazeway.kernels.searcher import UNLIMITED


@cython.cclass
class ZeroOne(MarkingSearcher):
    BYTES_PER_CELL = 9.0

    front: lists.Cells
    back: lists.Cells
    in_turn: cython.bint

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.front = lists.new_cells(self.search.memory)
        self.back = lists.new_cells(self.search.memory)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_frontier(self, cells: lists.Cells) -> cython.int:
        lists.extend(cells, self.front.items, self.front.size)
        return lists.extend(cells, self.back.items, self.back.size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid, front, back = self.search, self.search.grid, self.front, self.back
        self.keep_distances()
        if self.mark_ends():
            return True
        mark, distance = search.marks, search.distance
        front.size = back.size = 0
        lists.extend(back, search.starts.items, search.starts.size)
        head: cython.Py_ssize_t = 0
        while front.size or back.size:
            if not front.size:
                front, back = back, front
                if not self.in_turn:
                    lists.reverse(front)
            cell = lists.shift(front, cython.address(head)) if self.in_turn else lists.pop(front)
            if mark[cell] & core.CLOSED:
                continue
            if mark[cell] & core.GOAL:
                return marks.arrive(search, cell)
            mark[cell] |= core.CLOSED
            core.expand(search, cell)
            moves = marks.exits(grid, mark, cell, core.CLOSED)
            while moves:
                move = bits.lowest_bit(moves)
                moves &= moves - 1
                step = grid.lengths[move] * grids.price(grid, cell, cell + grid.offsets[move])
                if marks.relax(search, cell, move, distance[cell] + step):
                    lists.push(back if step else front, cell + grid.offsets[move])
            core.poll(search)
        return False


@cython.cclass
class DirectZeroOne(ZeroOne):
    """Keeps the front as a queue, so that a route does not snake across free ground."""

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.in_turn = True
