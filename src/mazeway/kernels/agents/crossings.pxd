"""A crossing is the middle of a square or a cube, where two of its diagonals meet.

Agents treat it like a cell: only one of them may pass it in a turn.
"""

from libc.stdint cimport int64_t

from mazeway.kernels.general.steps cimport heading_of
from mazeway.kernels.support.bits cimport Ints
from mazeway.kernels.support.grids cimport FIRST_ARC, Grid, locate
from mazeway.kernels.support.lists cimport Step


cdef inline int crossing_of(Grid grid, Ints diagonals, int cell, Step step) noexcept nogil:
    """Return the number of a step's crossing, or 0 if it has none.

    The number combines the first corner of the step's box and its plane, from `Lattice.diagonals`.
    In a volume of over 2**29 cells the numbers repeat, which at worst makes an agent wait.
    """
    cdef Ints row = diagonals + 2 * heading_of(grid, step.move)
    cdef int axis, plane = row[0], backward = row[1]
    cdef int tail[6]
    cdef int head[6]
    cdef int64_t corner = cell
    if not plane:
        return 0
    if step.move >= FIRST_ARC:  # across a seam
        locate(grid, cell, tail)
        locate(grid, step.cell, head)
    for axis in range(grid.axes):
        if backward >> axis & 1:
            corner += grid.strides[axis] * (
                head[axis] - tail[axis] if step.move >= FIRST_ARC else -1
            )
    return corner if grid.axes == 2 else (4 * corner + plane - 1) % 0x7FFFFFFF + 1
