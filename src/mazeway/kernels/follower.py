"""Reads routes out of the marks that a flood has left."""

import cython
import numpy as np
from cython.cimports.mazeway.kernels import bits, marks
from cython.cimports.mazeway.kernels.searcher import Searcher
from numpy.typing import NDArray

from mazeway.kernels.board import Board

MOVE_BITS = 15
"""These bits of a mark hold 1 + the move that reached the cell, or 0 at a source."""


@cython.final
@cython.cclass
class Follower(Searcher):
    """Answers with the route from a source to the goal or, `toward`, from the start to a source.

    The flood must have reached that cell; the query's other end is not looked at.
    """

    toward: cython.bint

    def __init__(self, board: Board, flooded: NDArray[np.uint8], toward: bool) -> None:
        super().__init__(board)
        self.tables.append(flooded)
        self.search.marks = cython.cast(bits.Bytes, bits.data(flooded))
        self.toward = toward

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        if self.toward:
            marks.walk_back(self.search, self.search.starts.items[0])
            return True
        return marks.arrive(self.search, self.search.goals.items[0])
