"""A copy of the costs in patches of 32 x 32 cells.

A wavefront that crosses thousands of rows reads each cost from another page of memory, and waits
for the page tables. In patches, neighbouring rows share a page.
"""

from libc.stdint cimport int64_t
from libc.string cimport memcpy

from mazeway.kernels.support.bits cimport Bytes, Doubles, Ints
from mazeway.kernels.support.grids cimport Grid, GridData, cost_at, row_of


cdef inline int64_t count_for(Grid grid) noexcept nogil:
    """Return how many costs the copy holds. Both sides are rounded up to whole patches."""
    return <int64_t>(grid.size // grid.width + 31 & ~31) * (grid.width + 31 & ~31)


cdef inline int place(Grid grid, int row, int col) noexcept nogil:
    return (row & ~31) * (grid.width + 31 & ~31) + (col & ~31) * 32 + (row & 31) * 32 + (col & 31)


cdef inline void fill(Grid grid, Bytes copy) noexcept nogil:
    cdef Py_ssize_t size = grid.cost_size
    cdef int row, col
    for row in range(grid.size // grid.width):
        for col in range(0, grid.width, 32):
            memcpy(
                copy + place(grid, row, col) * size,
                <Bytes>grid.costs + (row * grid.width + col) * size,
                min(32, grid.width - col) * size,
            )


cdef inline void gather(
    Grid grid, Bytes copy, Ints cells, Py_ssize_t count, Doubles costs
) noexcept nogil:
    """Fetch the costs of many cells, from the copy if there is one."""
    cdef GridData source = grid[0]
    cdef int row
    if not copy:
        for i in range(count):
            costs[i] = cost_at(&source, cells[i])
        return
    source.costs = copy
    for i in range(count):
        row = row_of(&source, cells[i])
        costs[i] = cost_at(&source, place(&source, row, cells[i] - row * source.width))
