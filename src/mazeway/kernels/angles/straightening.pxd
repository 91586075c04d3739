"""Lowers the true cost of a line, by dropping its corners and by moving them."""

from libc.math cimport INFINITY, floor

from mazeway.kernels.angles.geometry cimport Point, Points, Space
from mazeway.kernels.angles.walking cimport line_cost
from mazeway.kernels.general.state cimport ROUNDING
from mazeway.kernels.support.bits cimport Doubles
from mazeway.kernels.support.interrupts cimport Interrupt, tick


cdef enum:
    FINEST = 8  # corners move to multiples of a cell over this
    INSET = 1024  # but stay a cell over this from any face, where a cell's cost would be unclear
    MAX_PASSES = 40  # each pass may halve the corners, so this is enough for any straight line

cdef struct Line:
    Space space
    Interrupt interrupt
    Points points
    Doubles costs  # of the leg that leads to each point
    Py_ssize_t size


cdef inline int straighten(Line* line) except -1 nogil:
    cdef Py_ssize_t i
    for i in range(1, line.size):
        line.costs[i] = leg_cost(line, line.points[i - 1], line.points[i])
    for sweep in range(4):
        for _ in range(<int>MAX_PASSES):
            if line.space.grid.terrain.heights:  # on hills, even a small bend can repay itself
                move_corners(line, 0.25)
            if not drop_corners(line):
                break
        if sweep < 3:
            move_corners(line, 0.5 if sweep < 2 else 1.0 / FINEST)
    return 0


cdef inline int move_corners(Line* line, double stride) except -1 nogil:
    cdef Py_ssize_t i
    for i in range(1, line.size - 1):
        move_corner(line, i, stride)
    return 0


cdef inline double leg_cost(Line* line, Point start, Point end) except -1 nogil:
    tick(line.interrupt, 4 + <int>(abs(end.at[0] - start.at[0]) + abs(end.at[1] - start.at[1])))
    return line_cost(line.space, start, end)


cdef inline bint drop_corners(Line* line) except -1 nogil:
    """Drop each corner that saves nothing, but no two in a row. Return True if any was dropped."""
    cdef Py_ssize_t i = 1, kept = 1, before = line.size
    cdef double cost
    while i < before:
        cost = INFINITY
        if i + 1 < before:
            cost = leg_cost(line, line.points[kept - 1], line.points[i + 1])
        if cost < INFINITY and cost <= (line.costs[i] + line.costs[i + 1]) * ROUNDING:
            i += 1
            line.costs[i] = cost
        line.points[kept], line.costs[kept] = line.points[i], line.costs[i]
        i, kept = i + 1, kept + 1
    line.size = kept
    return kept < before


cdef inline int move_corner(Line* line, Py_ssize_t i, double stride) except -1 nogil:
    """Try a corner one stride away in each direction, and keep every move that saves something."""
    cdef Point point
    cdef double first, second
    cdef int direction
    for direction in range(9 if line.space.axes == 2 else 27):
        point = shifted(line.space, line.points[i], direction, stride)
        first = leg_cost(line, line.points[i - 1], point) if direction else INFINITY
        if first < line.costs[i] + line.costs[i + 1]:
            second = leg_cost(line, point, line.points[i + 1])
            if (first + second) * ROUNDING < line.costs[i] + line.costs[i + 1]:
                line.points[i], line.costs[i], line.costs[i + 1] = point, first, second
    return 0


cdef inline Point shifted(Space space, Point point, int direction, double stride) noexcept nogil:
    """Shift a point. `direction` has a digit in base 3 for each axis: stay, forward or back."""
    cdef double at
    cdef int sign
    for axis in range(space.axes):
        sign, direction = (direction + 1) % 3 - 1, direction // 3
        if sign:
            at = floor(point.at[axis] * FINEST + 0.5) / FINEST + sign * stride
            point.at[axis] = at - sign * (at - floor(at) == 0.5) / <double>INSET
    return point
