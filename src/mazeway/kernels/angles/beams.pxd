"""The records of the exact search, and its reading of the walls.

Coordinates are doubled, so that a cell's corners are even and its centre is odd. A slope is x over
the depth in y. As a quotient of two such integers, a double orders slopes exactly.
"""

from libc.math cimport floor
from libc.stdint cimport int64_t, uint64_t

from mazeway.kernels.angles.geometry cimport Space, is_wall, wrapped
from mazeway.kernels.support.bits cimport Words, highest_bit, lowest_bit, word_from


cdef struct Node:  # a source, or a corner of a wall
    int64_t y, x
    double distance
    int parent  # 0 for a source
    int source  # a cell
    int slot  # a corner is filed under the cell below it and to its right; a source has 0
    int cell  # an open cell beside it
    int wall_y, wall_x  # toward the wall: 1 or -1
    int is_closed, unused

ctypedef Node* Nodes

cdef struct Beam:  # the rays from one node that have reached one run of open cells
    double low, high  # their slopes
    int64_t row  # the next one that they enter
    int64_t first, last  # the run's columns
    int node
    int down  # 1 or -1

ctypedef Beam* Beams


cdef inline int cell_at(Space space, int64_t row, int64_t col) noexcept nogil:
    return <int>(space.origin + wrapped(space, 0, row) * space.strides[0] + wrapped(space, 1, col))


cdef inline int wall_at(Space space, int64_t row, int64_t col) noexcept nogil:
    return is_wall(space, cell_at(space, row, col))


cdef inline int64_t column_of(Space space, int64_t x, double offset) noexcept nogil:
    """Return the column at `x + offset`, or one beyond any that a route could need."""
    cdef double most = 4.0 * space.sides[0] * space.sides[1]
    return x + <int64_t>floor(max(-most, min(offset, most))) >> 1


cdef inline int64_t run_length(
    Space space, int64_t row, int64_t other, int64_t col, int sign, int is_blocked, int64_t most
) noexcept nogil:
    """Count columns from `col` that are all blocked or all free, up to `most`.

    A column is blocked if either row has a wall there.
    """
    cdef int64_t count = 0
    cdef Py_ssize_t cell = cell_at(space, row, col), gap = cell_at(space, other, col) - cell, at
    cdef Words walls = <Words>space.grid.walls
    cdef uint64_t word
    while count < most:
        at = cell + count if sign > 0 else cell - count - 63
        if space.wraps[1] or at < 0 or at + gap < 0:
            at = col + sign * count
            if (wall_at(space, row, at) | wall_at(space, other, at)) != is_blocked:
                return count
            count += 1
            continue
        word = word_from(walls, at) | (word_from(walls, at + gap) if gap else 0)
        word ^= -<uint64_t>is_blocked
        if word:
            return min(most, count + (lowest_bit(word) if sign > 0 else 63 - highest_bit(word)))
        count += 64
    return most
