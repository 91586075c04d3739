"""Routes in a maze with no loops, where there is one way between two cells, whatever it costs.

The cells are numbered as a depth-first walk meets them, so a cell's ancestors have lower numbers
and its descendants follow it in one run. Of two cells, the later climbs until it is no later than
the other: it has then reached their common ancestor, and the other climbs to it.
"""

import cython
import numpy as np
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, interrupts, lists
from cython.cimports.mazeway.kernels.support.workspace import Workspace

from mazeway.kernels.support.board import UNLIMITED, Board


class HasLoop(Exception):
    """The maze is no forest."""


@cython.final
@cython.cclass
class Forest(Workspace):
    """Owns the tables that searchers share, or raises `HasLoop`. `cells` is how many are open."""

    number: bits.Ints  # for each cell, from 1
    cell: bits.Ints  # for each number
    parent: bits.Ints  # for each number; 0 at a root
    count: cython.int
    waiting: lists.Cells  # cell, parent, cell, parent...

    def __init__(self, board: Board, cells: int, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        grid = self.grid
        self.number = arrays.ints(self.allocate(grid.size, np.int32))
        self.cell = arrays.ints(self.allocate(cells + 1, np.int32))
        self.parent = arrays.ints(self.allocate(cells + 1, np.int32))
        self.waiting = lists.new_cells(self.scratch)
        with cython.nogil:
            for root in range(grid.size):
                if not self.number[root] | bits.bit_at(grid.walls, root):
                    self.walk(root)
                if root % interrupts.POLL_EVERY == 0:
                    interrupts.tick(self.interrupt, interrupts.POLL_EVERY)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def walk(self, root: cython.int) -> cython.int:
        grid, waiting = self.grid, self.waiting
        lists.push(waiting, root)
        lists.push(waiting, 0)
        while waiting.size:
            parent, cell = lists.pop(waiting), lists.pop(waiting)
            if self.number[cell]:
                with cython.gil:
                    raise HasLoop
            self.count += 1
            self.number[cell] = self.count
            self.cell[self.count], self.parent[self.count] = cell, parent
            moves = grids.legal_moves(grid, cell)
            while moves:
                near = cell + grid.offsets[bits.lowest_bit(moves)]
                moves &= moves - 1
                if near != self.cell[parent]:
                    lists.push(waiting, near)
                    lists.push(waiting, self.count)
            interrupts.tick(self.interrupt, 1)
        return 0


@cython.final
@cython.cclass
class TreeQuery(Searcher):
    """Answers a pair of cells in one tree of a forest."""

    forest: Forest

    def __init__(self, forest: Forest, memory: int = UNLIMITED) -> None:
        super().__init__(forest.board, memory)
        self.forest = forest

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, route = self.search, self.search.route
        start = self.forest.number[search.starts.items[0]]
        goal = self.forest.number[search.goals.items[0]]
        top = self.climb(max(start, goal), min(start, goal))
        lists.push(route, self.forest.cell[top])
        turn = route.size
        self.climb(min(start, goal), top)
        search.explored = route.size
        _reverse(route.items + turn, route.size - turn)
        _reverse(route.items, route.size if start < goal else 0)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def climb(self, number: cython.int, until: cython.int) -> cython.int:
        """Add cells to the route, up to the first ancestor no later than `until`; return that."""
        route, cell, parent = self.search.route, self.forest.cell, self.forest.parent
        while number > until:
            lists.push(route, cell[number])
            number = parent[number]
        return number


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _reverse(cells: bits.Ints, count: cython.Py_ssize_t) -> cython.void:
    for i in range(count // 2):
        cells[i], cells[count - 1 - i] = cells[count - 1 - i], cells[i]
