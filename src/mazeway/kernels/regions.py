"""Numbers the regions of a board: the sets of cells that routes can join."""

import cython
import numpy as np
from cython.cimports.mazeway.kernels import bits, core, lines, lists
from cython.cimports.mazeway.kernels.searcher import Searcher
from numpy.typing import NDArray

from mazeway.kernels.board import Board
from mazeway.kernels.searcher import UNLIMITED
from mazeway.kernels.turns import AT_START, onward_moves


@cython.final
@cython.cclass
class Regions(Searcher):
    count: cython.int
    loops: cython.bint
    label: bits.Ints
    allowed: bits.Bytes
    level: lists.Cells
    following: lists.Cells

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        search, grid = self.search, self.search.grid
        self.tables.append(allowed := onward_moves(board.legal)[AT_START] & (1 << grid.moves) - 1)
        self.allowed = cython.cast(bits.Bytes, bits.data(allowed))
        self.level, self.following = lists.new_cells(search.memory), lists.new_cells(search.memory)

    def survey(self) -> tuple[NDArray[np.int32], int, bool]:
        """Return each open cell's region from 1, their number, and whether any has a loop."""
        search, grid = self.search, self.search.grid
        self.label = cython.cast(bits.Ints, self.table(grid.size, np.int32))
        with cython.nogil:
            for cell in range(grid.size):
                if not self.label[cell] | bits.bit_at(grid.walls, cell):
                    self.count += 1
                    self.fill(cell)
                if cell % core.POLL_EVERY == 0:
                    core.look_up(search)
        return self.tables[len(self.tables) - 1], self.count, bool(self.loops)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def fill(self, first: cython.int) -> cython.int:
        search, grid, label = self.search, self.search.grid, self.label
        level, following = self.level, self.following
        label[first] = self.count
        lists.push(level, first)
        excess: cython.longlong = 2  # a tree has two ends of a link for each cell but one
        while level.size:
            lists.reserve(following, 8 * level.size)
            for i in range(level.size):
                moves: cython.int = self.allowed[lines.walls_around(grid, level.items[i])]
                excess += bits.count_bits(moves) - 2
                while moves:
                    near = level.items[i] + grid.offsets[bits.lowest_bit(moves)]
                    moves &= moves - 1
                    following.items[following.size] = near
                    following.size += not label[near]
                    label[near] = self.count
            search.explored += level.size
            level.size = 0
            level, following = following, level
            core.poll(search)
        self.loops |= excess > 0
        return 0
