"""Routes in a maze with no loops, where only one way joins two cells, whatever it costs.

The cells are numbered depth first, so a cell's ancestors have lower numbers, and its descendants
follow it without a gap. Of two cells, the one with the higher number climbs until its number is no
higher than the other's. It has then reached their common ancestor, and the other climbs to it.

The child with the most descendants is numbered first (heavy path decomposition). A climb then
consists of a few long chains of consecutive numbers, which are quick to copy.
"""

import cython
import numpy as np
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, interrupts, lists
from cython.cimports.mazeway.kernels.support.workspace import Workspace

from mazeway.kernels.support.board import UNLIMITED, Board


class HasLoop(Exception):
    """The maze has a loop, so it is not a forest."""


@cython.final
@cython.cclass
class Forest(Workspace):
    """The tables that all queries share. `cells` is the number of open cells.

    Raises `HasLoop` if the maze has a loop.
    """

    number: bits.Ints  # for each cell, from 1
    cell: bits.Ints  # for each number
    parent: bits.Ints  # for each number; 0 at a root
    chain_top: bits.Ints  # for each number, the lowest number of its chain
    count: cython.int
    waiting: lists.Cells  # the stack of the walk: cell, parent, cell, parent...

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
        sizes = arrays.ints(self.allocate(cells + 1, np.int32))
        with cython.nogil:
            self.renumber(sizes)
            self.reorder(sizes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def renumber(self, sizes: bits.Ints) -> cython.int:
        """Change `number` so that each cell's largest subtree comes first. `sizes` is scratch."""
        number, cell = self.number, self.cell
        for old in range(self.count, 0, -1):
            sizes[old] += 1
            sizes[self.parent[old]] += sizes[old]
        for old in range(1, self.count + 1):
            stop, child, largest = old + sizes[old], old + 1, old + 1
            if child == stop:
                continue
            while child < stop:
                largest = child if sizes[child] > sizes[largest] else largest
                child += sizes[child]
            number[cell[largest]] = first = number[cell[old]] + 1
            child, unused = old + 1, first + sizes[largest]
            while child < stop:
                if child != largest:
                    number[cell[child]], unused = unused, unused + sizes[child]
                child += sizes[child]
            interrupts.tick(self.interrupt, 1)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def reorder(self, spare: bits.Ints) -> cython.void:
        """Put the other tables in the order of the new numbers.

        To save memory, each is written over an array that is no longer needed.
        """
        number, old_cell, old_parent = self.number, self.cell, self.parent
        self.parent, self.cell, self.chain_top = spare, old_parent, old_cell
        for old in range(1, self.count + 1):
            self.parent[number[old_cell[old]]] = number[old_cell[old_parent[old]]]
        for old in range(1, self.count + 1):
            self.cell[number[old_cell[old]]] = old_cell[old]
        for new in range(1, self.count + 1):
            is_top: cython.bint = new == 1 or self.parent[new] != new - 1
            self.chain_top[new] = new if is_top else self.chain_top[new - 1]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def walk(self, root: cython.int) -> cython.int:
        """Number the cells of one tree, depth first."""
        grid, waiting = self.grid, self.waiting
        lists.push_pair(waiting, root, 0)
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
                    lists.push_pair(waiting, near, self.count)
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
        lists.reverse_items(route.items + turn, route.size - turn)
        lists.reverse_items(route.items, route.size if start < goal else 0)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def climb(self, number: cython.int, until: cython.int) -> cython.int:
        """Add a cell and its ancestors to the route, while their numbers are above `until`.

        Return the first ancestor that was not added.
        """
        route = self.search.route
        while number > until:
            top = max(self.forest.chain_top[number], until + 1)
            count: cython.Py_ssize_t = number - top + 1
            lists.reserve(route, route.size + count)
            source, target = self.forest.cell + top, route.items + route.size
            for i in range(count):
                target[i] = source[count - 1 - i]
            route.size += count
            number = self.forest.parent[top]
        return number
