"""The direction of a way across open ground, and whether a shortest route can turn between two.

Such a way mixes at most two moves, in any order. Its direction is a number below 27 that says
which: it holds the signs of its rows, of its columns, and of the difference of their sizes.
"""

from mazeway.kernels.planar.lines cimport is_clear
from mazeway.kernels.support.bits cimport Doubles
from mazeway.kernels.support.grids cimport DIAGONAL, Grid, cols_of, rows_of, span


cdef enum:
    DIRECTIONS = 27


cdef inline int sign(int number) noexcept nogil:
    return (number > 0) - (number < 0)


cdef inline int direction_of(int down, int across) noexcept nogil:
    cdef int steepness = sign(max(down, -down) - max(across, -across))
    return 9 * (sign(down) + 1) + 3 * (sign(across) + 1) + steepness + 1


cdef inline bint has_move(Grid grid, int direction, int move) noexcept nogil:
    """Return True if a way in this direction makes this move."""
    cdef int down = direction // 9 - 1, across = direction // 3 % 3 - 1
    cdef int steepness = direction % 3 - 1
    if move >= DIAGONAL:
        return rows_of(move) == down and cols_of(move) == across
    if rows_of(move):
        return rows_of(move) == down and (grid.moves == 4 or steepness > 0)
    return cols_of(move) == across and (grid.moves == 4 or steepness < 0)


cdef inline int taut_arrivals(Grid grid, Doubles planes, int cell, int leaving) noexcept nogil:
    """Return a bit for each direction in which a shortest route may arrive at a cell, if it leaves
    in the direction `leaving`. Only the 3 x 3 cells around it matter."""
    cdef int arrivals = (1 << DIRECTIONS) - 1, last, move, arriving
    for last in range(grid.moves):
        for move in range(grid.moves):
            if has_move(grid, leaving, move) and is_detour(grid, planes, cell, last, move):
                for arriving in range(DIRECTIONS):
                    arrivals &= ~(has_move(grid, arriving, last) << arriving)
    return arrivals


cdef inline bint is_detour(Grid grid, Doubles planes, int cell, int last, int move) noexcept nogil:
    """Return True if there is a shorter way than a step onto a cell and a step off it."""
    cdef int down = rows_of(last) + rows_of(move), across = cols_of(last) + cols_of(move)
    cdef double length = span(planes, rows_of(last), cols_of(last))
    length += span(planes, rows_of(move), cols_of(move))
    if span(planes, down, across) * (1 + 1e-12) >= length:  # the factor allows for rounding
        return False
    return is_clear(grid, cell - grid.offsets[last], down, across) or is_clear(
        grid, cell + grid.offsets[move], -down, -across
    )
