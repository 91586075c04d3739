"""The maze as continuous space, in which a cell is a square or a box round a whole-numbered centre.

Coordinates are never wrapped: a line that crosses a seam goes on beyond the map's edge.
"""

from libc.math cimport floor, sqrt
from libc.stdint cimport int64_t

from mazeway.kernels.support.arrays cimport number_at
from mazeway.kernels.support.bits cimport Doubles, bit_at
from mazeway.kernels.support.grids cimport DIAGONAL, DOWN, RIGHT, Grid


cdef struct SpaceData:
    Grid grid
    int axes  # 2 or 3
    int origin
    int64_t sides[3]
    int strides[3]
    bint wraps[3]
    double spacing[3]
    int moves[3][2]  # the straight moves, back and forth along each axis
    int walls_beside  # at a corner: 0 if no wall may touch the line, 1 if it may graze, 2 for any
    bint keeps_clear  # whether a line must stay between open centres, as a body's must

ctypedef SpaceData* Space

cdef struct Point:
    double at[3]

ctypedef Point* Points

cdef struct Cursor:  # a cell, with its unwrapped coordinates
    int64_t at[3]
    int cell

cdef struct Form:  # a line of (y, x) cells is sqrt(yy * y * y + 2 * xy * x * y + xx * x * x) long
    double yy, xy, xx


cdef inline int64_t wrapped(Space space, int axis, int64_t at) noexcept nogil:
    if not space.wraps[axis]:
        return at
    at %= space.sides[axis]
    return at + space.sides[axis] * (at < 0)


cdef inline Cursor cursor_at(Space space, Point point) noexcept nogil:
    """Return the cell that holds a point. Off the map, its index is 0, which is a wall."""
    cdef Cursor cursor
    cdef int64_t along, cell = space.origin
    cdef bint is_inside = True
    for axis in range(space.axes):
        cursor.at[axis] = <int64_t>floor(point.at[axis] + 0.5)
        along = wrapped(space, axis, cursor.at[axis])
        is_inside &= 0 <= along < space.sides[axis]
        cell += along * space.strides[axis]
    cursor.cell = <int>cell if is_inside else 0
    return cursor


cdef inline Cursor cursor_of(Space space, int cell) noexcept nogil:
    """Return a cell's place within its layer."""
    cdef Cursor cursor
    cdef int rest = cell - space.origin
    if space.grid.axes > space.axes:
        rest %= space.grid.strides[space.grid.axes - space.axes - 1]
    cursor.cell = cell
    cursor.at[0] = cursor.at[1] = cursor.at[2] = 0
    for axis in range(space.axes):
        cursor.at[axis], rest = rest // space.strides[axis], rest % space.strides[axis]
    return cursor


cdef inline Point centre_of(Cursor cursor) noexcept nogil:
    cdef Point point
    point.at[0], point.at[1], point.at[2] = cursor.at[0], cursor.at[1], cursor.at[2]
    return point


cdef inline Point point_of(Space space, int cell) noexcept nogil:
    return centre_of(cursor_of(space, cell))


cdef inline Point nearest_copy(Space space, Point point, Point near) noexcept nogil:
    """Shift a point by whole periods of the wrapped axes, to where it is closest to another."""
    for axis in range(space.axes):
        if space.wraps[axis]:
            point.at[axis] -= space.sides[axis] * floor(
                (point.at[axis] - near.at[axis]) / space.sides[axis] + 0.5
            )
    return point


cdef inline Cursor moved(Space space, Cursor cursor, int axis, int sign) noexcept nogil:
    cursor.at[axis] += sign
    cursor.cell += sign * space.strides[axis]
    if space.wraps[axis] and (cursor.at[axis] + (sign < 0)) % space.sides[axis] == 0:
        cursor.cell -= <int>(sign * space.sides[axis] * space.strides[axis])
    return cursor


cdef inline bint is_wall(Space space, int cell) noexcept nogil:
    return bit_at(space.grid.walls, cell)


cdef inline Form form_at(Space space, double row, double col) noexcept nogil:
    """Return how lengths are measured at a point. On the globe, the grid must have 8 moves."""
    if not space.grid.terrain.lengths:
        return Form(space.spacing[0] ** 2, 0, space.spacing[1] ** 2)
    cdef Grid grid = space.grid
    row = grid.terrain.top + 2 * (1 + within(space, 0, row))
    col = grid.terrain.left + 2 * (1 + within(space, 1, col))
    row /= <int64_t>1 << grid.terrain.row_shift
    col /= <int64_t>1 << grid.terrain.col_shift
    cdef double down = knot_length(grid, row, col, DOWN), right = knot_length(grid, row, col, RIGHT)
    cdef double falling = knot_length(grid, row, col, DIAGONAL)
    cdef double rising = knot_length(grid, row, col, DIAGONAL + 2)
    cdef double shear = (falling * falling - rising * rising) / 4, most = 0.999 * down * right
    return Form(down * down, max(-most, min(shear, most)), right * right)


cdef inline double within(Space space, int axis, double at) noexcept nogil:
    """Bring a coordinate onto the map."""
    if space.wraps[axis]:
        return at - space.sides[axis] * floor((at + 0.5) / space.sides[axis])
    return max(-0.5, min(at, space.sides[axis] - 0.5))


cdef inline double knot_length(Grid grid, double row, double col, int move) noexcept nogil:
    """Interpolate a move's length between the knots round a point, which is given in knots."""
    cdef int64_t line = grid.terrain.knots_across * grid.moves
    cdef int64_t top = <int64_t>row, left = <int64_t>col
    cdef Doubles above = grid.terrain.lengths + top * line + left * grid.moves + move
    cdef double down = row - top, first = above[0] + down * (above[line] - above[0])
    if grid.terrain.knots_across == 1:
        return first
    above += grid.moves
    return first + (col - left) * (above[0] + down * (above[line] - above[0]) - first)


cdef inline double length_in(Form form, double down, double across) noexcept nogil:
    return sqrt(form.yy * down * down + 2 * form.xy * down * across + form.xx * across * across)


cdef inline double length_at(Space space, Point middle, Point way) noexcept nogil:
    """Return the level length of a short line, given its middle and its extent along each axis."""
    if space.grid.terrain.lengths:
        return length_in(form_at(space, middle.at[0], middle.at[1]), way.at[0], way.at[1])
    cdef double square = 0
    for axis in range(space.axes):
        square += (way.at[axis] * space.spacing[axis]) ** 2
    return sqrt(square)


cdef inline double height_of(Space space, int cell) noexcept nogil:
    return number_at(space.grid.terrain.heights, space.grid.terrain.height_size, cell)
