"""Routes that need no search: those read from a flood's marks, and those that are given."""

import cython
import numpy as np
from cython.cimports.mazeway.kernels.general import marks, state
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.support import arrays, bits, lists
from numpy.typing import NDArray

from mazeway.kernels.support.board import Board
from mazeway.model.grid.lattice import Indices


@cython.final
@cython.cclass
class Follower(Searcher):
    """Reads the route from a source to the goal or, if `toward`, from the start to a source.

    The flood must have reached that cell. The query's other end is ignored.
    """

    toward: cython.bint

    def __init__(
        self, board: Board, flooded: NDArray[np.uint8], parents: Indices | None, toward: bool
    ) -> None:
        super().__init__(board)
        self.search.marks = arrays.uint8s(self.keep(flooded))
        if parents is not None:
            self.search.parents = arrays.ints(self.keep(parents))
        self.toward = toward

    def parents_of(self, cells: Indices) -> Indices:
        """Return each cell's parent. A source, or a cell that was not reached, is its own."""
        search, parents = self.search, cells.copy()
        grid, cell = search.reverse if self.toward else search.grid, arrays.ints(parents)
        for i in range(len(parents)):
            if search.marks[cell[i]] & state.MOVE:
                cell[i] = marks.parent_of(search, grid, cell[i])
        return parents

    def label(self, labels: Indices, cells: Indices | None = None) -> None:
        """Give these cells, or all, the label of the source that the flood reached each from.

        On entry, `labels` holds the sources' labels, and -1 elsewhere. If `cells` is given, a
        source with no label gets its own index.
        """
        search, label = self.search, arrays.ints(labels)
        grid = search.reverse if self.toward else search.grid
        count: cython.int = grid.size if cells is None else len(cells)
        firsts: bits.Ints = cython.NULL if cells is None else arrays.ints(cells)
        with cython.nogil:
            for i in range(count):
                cell = last = firsts[i] if firsts else i
                while label[last] < 0 and search.marks[last] & state.MOVE:
                    last = marks.parent_of(search, grid, last)
                if firsts and label[last] < 0:
                    label[last] = last
                while cell != last:
                    label[cell] = label[last]
                    cell = marks.parent_of(search, grid, cell)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        if self.toward:
            marks.walk_back(self.search, self.search.reverse, self.search.starts.items[0])
            return True
        return marks.arrive(self.search, self.search.goals.items[0])


@cython.final
@cython.cclass
class Walker(MarkingSearcher):
    """Measures a route that it is given."""

    def totals(self, route: Indices) -> tuple[float, float]:
        """Return its cost and its length."""
        self.search.route.size = 0
        lists.extend(self.search.route, arrays.ints(route), len(route))
        self.measure()
        return self.cost, self.length
