"""A lower bound on the cost to a goal: Manhattan or octile distance at the least price.

With several goals it measures to the box around them, which takes no longer than for one.
"""

from mazeway.kernels.core cimport Search
from mazeway.kernels.grids cimport DOWN, RIGHT, Grid, col_of, row_of


cdef struct Estimate:
    int top, bottom, left, right
    double down, across
    double saving  # of a diagonal against its two straight steps


cdef inline Estimate toward_goals(Search search, double price) noexcept nogil:
    cdef Grid grid = search.grid
    cdef Estimate estimate
    cdef int row, col
    estimate.top, estimate.bottom, estimate.left, estimate.right = grid.size, 0, grid.size, 0
    for goal in search.goals.items[:search.goals.size]:
        row, col = row_of(grid, goal), col_of(grid, goal)
        estimate.top, estimate.bottom = min(estimate.top, row), max(estimate.bottom, row)
        estimate.left, estimate.right = min(estimate.left, col), max(estimate.right, col)
    estimate.down = price * grid.lengths[<int>DOWN]
    estimate.across = price * grid.lengths[<int>RIGHT]
    estimate.saving = 0
    if grid.moves == 8:
        estimate.saving = estimate.down + estimate.across - price * grid.lengths[4]
    return estimate


cdef inline double remaining(Estimate estimate, Grid grid, int cell) noexcept nogil:
    cdef int row = row_of(grid, cell), col = cell - row * grid.width
    cdef int rows = max(estimate.top - row, row - estimate.bottom, 0)
    cdef int cols = max(estimate.left - col, col - estimate.right, 0)
    return rows * estimate.down + cols * estimate.across - min(rows, cols) * estimate.saving
