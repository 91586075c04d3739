"""Finds which source a flood reached each of many cells from."""

import cython
import numpy as np
from cython.cimports.mazeway.kernels import bits, core
from numpy.typing import NDArray

from mazeway.kernels.board import MOVES, Board
from mazeway.kernels.searcher import Indices


def origins_of(board: Board, flooded: NDArray[np.uint8], cells: Indices) -> Indices:
    """Follow the marks back from each cell. Routes soon merge, so each notes its answer on the
    cells that it passes, and a later one stops at the first note."""
    table = np.array([0, *(down * (board.cols + 2) + across for down, across in MOVES)], np.int32)
    notes, origins = np.zeros(board.size, np.int32), cells.copy()
    steps = cython.cast(bits.Ints, bits.data(table))
    marks = cython.cast(bits.Bytes, bits.data(flooded))
    noted = cython.cast(bits.Ints, bits.data(notes))
    found = cython.cast(bits.Ints, bits.data(origins))
    count: cython.Py_ssize_t = len(cells)
    with cython.nogil:
        for i in range(count):
            cell = last = found[i]
            while marks[last] & core.MOVE and not noted[last]:
                last -= steps[marks[last] & core.MOVE]
            found[i] = noted[last] or last
            while cell != last:
                noted[cell] = found[i]
                cell -= steps[marks[cell] & core.MOVE]
    return origins
