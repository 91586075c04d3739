"""A step's length on the ground, and what its slope costs: see `Knots` and `SLOPES`."""

from libc.math cimport exp, fabs, sqrt
from libc.stdint cimport int64_t, uint64_t

from mazeway.kernels.support.arrays cimport number_at
from mazeway.kernels.support.bits cimport Doubles
from mazeway.kernels.support.grids cimport Grid, row_of


cdef inline double level_length(Grid grid, int cell, int move) noexcept nogil:
    if not grid.terrain.lengths:
        return grid.lengths[move]
    cdef int64_t row = row_of(grid, cell), col = cell - row * grid.width
    row = 2 * row + grid.terrain.top + grid.terrain.downs[move]
    if not grid.terrain.row_shift and grid.terrain.knots_across == 1:
        return grid.terrain.lengths[row * grid.moves + move]
    return between_knots(grid, row, 2 * col + grid.terrain.left + grid.terrain.acrosses[move], move)


cdef inline double between_knots(Grid grid, int64_t row, int64_t col, int move) noexcept nogil:
    cdef int rows = grid.terrain.row_shift, cols = grid.terrain.col_shift
    cdef int64_t line = grid.terrain.knots_across * grid.moves
    cdef Doubles above = grid.terrain.lengths + (row >> rows) * line + (col >> cols) * grid.moves
    cdef Doubles below = above + line
    cdef double down = share(row, rows), across = share(col, cols)
    cdef double left = above[move] + down * (below[move] - above[move])
    move += grid.moves
    return left + across * (above[move] + down * (below[move] - above[move]) - left)


cdef inline double share(int64_t place, int shift) noexcept nogil:
    """Return how far a place lies from its knot toward the next, from 0 to 1."""
    return (<uint64_t>place << 63 - shift & 0x7FFFFFFFFFFFFFFFULL) * (1 / 9223372036854775808.0)


cdef inline double sloped_length(Grid grid, int cell, int near, int move) noexcept nogil:
    """Return what a step costs where the price of its cells is 1."""
    if not grid.on_terrain:
        return grid.lengths[move]
    cdef double run = level_length(grid, cell, move)
    cdef void* heights = grid.terrain.heights
    if not heights:
        return run
    cdef int size = grid.terrain.height_size
    cdef double rise = number_at(heights, size, near) - number_at(heights, size, cell)
    return sloped(grid, run, -rise if grid.backward else rise)


cdef inline double sloped(Grid grid, double run, double rise) noexcept nogil:
    """Return what a line costs where the price of its cells is 1."""
    if not grid.terrain.tobler:
        return sqrt(run * run + rise * rise)
    return run * 0.6 * exp(min(3.5 * fabs(rise / run + 0.05), 200.0)) if run else 0


cdef inline Doubles least_lengths(Grid grid, int cell) noexcept nogil:
    """Return a lower bound on `sloped_length` for each move."""
    if not grid.on_terrain:
        return grid.lengths
    return grid.terrain.bounds + <int64_t>row_of(grid, cell) * grid.moves
