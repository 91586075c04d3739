"""Breadth-first search in two bits a cell.

The walls stay packed, and a cell keeps only its depth modulo 3. That is enough to find the way
back, because the depths of neighbours differ by at most one.
"""

import cython
import numpy as np
from cython.cimports.mazeway.kernels.general import state
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, lists

from mazeway.kernels.support.board import UNLIMITED, Board


@cython.final
@cython.cclass
class Compact(Searcher):
    phases: bits.Bytes  # 0 where not reached, else 1 + depth % 3
    is_goal: bits.Bytes
    level: lists.Cells
    following: lists.Cells

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.phases = arrays.uint8s(self.allocate(board.size // 4 + 1, np.uint8))
        self.is_goal = arrays.uint8s(self.allocate(board.size // 8 + 1, np.uint8))
        self.level = lists.new_cells(self.scratch)
        self.following = lists.new_cells(self.scratch)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid = self.search, self.grid
        for i in range(search.goals.size):
            bits.set_bit(self.is_goal, search.goals.items[i])
        self.following.size = 0
        for i in range(search.starts.size):
            if self.queue(search.starts.items[i], 0):
                return True
        for depth in range(1, search.max_moves + 1):
            self.level, self.following = self.following, self.level
            self.following.size = 0
            for i in range(self.level.size):
                cell = self.level.items[i]
                state.expand(search, cell)
                moves: cython.int = grids.legal_moves(grid, cell)
                for move in range(grid.moves):
                    moves &= ~((_phase(self.phases, cell + grid.offsets[move]) != 0) << move)
                while moves:
                    if self.queue(cell + grid.offsets[bits.lowest_bit(moves)], depth):
                        return True
                    moves &= moves - 1
                if state.is_due(search) and self.must_stop():
                    return False
            if not self.following.size:
                return False
        search.clipped = True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def queue(self, cell: cython.int, depth: cython.int) -> cython.bint:
        """Queue a cell. If it is a goal, write the route and return True."""
        self.phases[cell >> 2] |= 1 + depth % 3 << 2 * (cell & 3)
        lists.push(self.following, cell)
        state.record(self.search, cell, state.QUEUED)
        return bits.bit_at(self.is_goal, cell) != 0 and self.walk_back(cell, depth)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def walk_back(self, cell: cython.int, depth: cython.int) -> cython.bint:
        grid, route = self.grid, self.search.route
        lists.reserve(route, depth + 1)
        route.size, route.items[depth] = depth + 1, cell
        for step in range(depth - 1, -1, -1):
            moves = grids.legal_moves(grid, cell)
            while _phase(self.phases, cell + grid.offsets[bits.lowest_bit(moves)]) != 1 + step % 3:
                moves &= moves - 1
            cell += grid.offsets[bits.lowest_bit(moves)]
            route.items[step] = cell
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        search, grid, phases = self.search, self.grid, self.phases
        for i in range(search.goals.size):
            self.is_goal[search.goals.items[i] >> 3] = 0
        if search.explored > search.log_mask:
            for byte in range(grid.size // 4 + 1):
                phases[byte] = 0
            return
        for i in range(search.explored):
            for move in range(grid.moves):
                phases[search.log[i] + grid.offsets[move] >> 2] = 0
        for i in range(search.starts.size):
            phases[search.starts.items[i] >> 2] = 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _phase(phases: bits.Bytes, cell: cython.int) -> cython.int:
    return phases[cell >> 2] >> 2 * (cell & 3) & 3
