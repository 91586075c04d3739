"""The base of the searches that keep one byte for each cell: wall, seen, and the move to it.

After a short search, only the logged cells and their neighbours are cleared. So a short query is
quick however large the maze is.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import marks, state, steps
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, lists
from numpy.typing import NDArray

from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model.grid.lattice import Indices

MOVES_IN_MARK = int(grids.MOVES_IN_MARK)
"""With more moves than this, or with arcs, a search keeps a table of parents too."""

ELSEWHERE = int(state.ELSEWHERE)
"""The bits of a mark that hold 1 plus its move. If all are set, that table has the parent."""


@cython.cclass
class MarkingSearcher(Searcher):
    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.marks: NDArray[np.uint8] = self.allocate(board.size + 7, np.uint8)
        self.search.marks, self.parents = arrays.uint8s(self.marks), None
        if len(board.moves) > MOVES_IN_MARK or board.arcs is not None:
            self.parents = self.allocate(board.size, np.int32)
            self.search.parents = arrays.ints(self.parents)
        with cython.nogil:
            self.build_tables()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_frontier(self, cells: lists.Cells) -> cython.int:
        """Add a halted search's frontier to `cells`. Floods override this, for `meeting`."""
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def mark_ends(self) -> cython.int:
        """Mark the ends. Where a start is a goal, make that the route and return True."""
        search = self.search
        for i in range(search.goals.size):
            search.marks[search.goals.items[i]] |= state.GOAL
        for i in range(search.starts.size):
            start = search.starts.items[i]
            search.marks[start] |= state.START
            state.record(search, start, state.QUEUED)
            if search.distance and search.distance[start] == INFINITY:
                search.distance[start] = 0
            if search.marks[start] & state.GOAL:
                lists.push(search.route, start)
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def build_tables(self) -> cython.void:
        marks.mark_walls(self.search)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def update_tables(self, cells: bits.Ints, count: cython.Py_ssize_t) -> cython.int:
        mark, walls = self.search.marks, self.grid.walls
        for i in range(count):
            cell = cells[i]
            mark[cell] = mark[cell] & ~state.WALL | bits.bit_at(walls, cell) * state.WALL
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        search, grid = self.search, self.grid
        if search.explored > search.log_mask:
            mark, distance, size = search.marks, search.distance, grid.size
            for cell in range(size):
                mark[cell] &= state.WALL
            for cell in range(size if distance else 0):
                distance[cell] = INFINITY
            return
        for i in range(search.explored):
            _wipe_cell(search, search.log[i])
            _wipe_around(search, grid, search.log[i])
            if search.reverse != grid:
                _wipe_around(search, search.reverse, search.log[i])
        for i in range(search.starts.size):
            _wipe_cell(search, search.starts.items[i])
        for i in range(search.goals.size):
            _wipe_cell(search, search.goals.items[i])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _wipe_around(search: state.Search, grid: grids.Grid, cell: cython.int) -> cython.void:
    offsets = grids.offsets_at(grid, cell)
    for move in range(grid.moves):
        _wipe_cell(search, cell + offsets[move])
    for arc in range(steps.first_arc(grid, cell, 0), steps.first_arc(grid, cell, 1)):
        _wipe_cell(search, grid.arcs.heads[arc])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _wipe_cell(search: state.Search, cell: cython.int) -> cython.void:
    search.marks[cell] &= state.WALL
    if search.distance:
        search.distance[cell] = INFINITY


def mark_parents(
    flooded: NDArray[np.uint8], table: Indices, cells: Indices, parents: Indices
) -> None:
    """Add cells, with their parents, to a flood's marks and its table of parents."""
    flooded[cells] |= ELSEWHERE
    table[cells] = parents
