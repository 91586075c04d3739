"""Lists the steps out of many cells as arrays, for code that works on them with NumPy."""

from typing import Any, NamedTuple

import cython
import numpy as np
from cython.cimports.mazeway.kernels.agents import crossings
from cython.cimports.mazeway.kernels.general import steps
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.support import arrays, interrupts
from numpy.typing import NDArray

from mazeway.kernels.support.board import Board
from mazeway.model.grid.lattice import Indices


class Listed(NamedTuple):
    """One entry for each step. `rows` is sorted, and says which of the given cells it leaves."""

    rows: Indices
    heads: Indices
    headings: Indices
    crossings: Indices
    costs: NDArray[np.float64]
    lengths: NDArray[np.float64]


@cython.final
@cython.cclass
class StepLister(Searcher):
    """Reads the walls from a search's marks. It also lists the steps out of a wall."""

    diagonals: Any

    def __init__(self, board: Board, marks: NDArray[np.uint8]) -> None:
        super().__init__(board)
        self.search.marks = arrays.uint8s(self.keep(marks))
        self.diagonals = board.lattice.diagonals

    def steps_from(self, cells: Indices) -> Listed:
        search, grid, tails = self.search, self.grid, arrays.ints(cells)
        count: cython.Py_ssize_t = len(cells)
        total: cython.Py_ssize_t = 0
        for row in range(count):
            total += steps.list_steps(search, grid, tails[row], 0)
            interrupts.tick(self.interrupt, 1)
        listed = Listed._make([np.empty(total, kind) for kind in "iiiidd"])
        rows, heads = arrays.ints(listed.rows), arrays.ints(listed.heads)
        headings, crossed = arrays.ints(listed.headings), arrays.ints(listed.crossings)
        costs, lengths = arrays.doubles(listed.costs), arrays.doubles(listed.lengths)
        diagonals, total = arrays.ints(self.diagonals), 0
        with cython.nogil:
            for row in range(count):
                for i in range(steps.list_steps(search, grid, tails[row], 0)):
                    step = search.steps[i]
                    rows[total], heads[total] = row, step.cell
                    headings[total] = steps.heading_of(grid, step.move)
                    crossed[total] = crossings.crossing_of(grid, diagonals, tails[row], step)
                    costs[total] = steps.cost_of(grid, tails[row], step)
                    lengths[total] = steps.length_of(grid, tails[row], step.move)
                    total += step.cell != tails[row]  # a move longer than the maze stays in place
                interrupts.tick(self.interrupt, 1)
        return Listed._make([column[:total] for column in listed])
