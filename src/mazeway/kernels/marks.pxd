"""Steps shared by the searches that keep a mark, one byte, for each cell."""

from libc.stdint cimport uint8_t, uint64_t

from mazeway.kernels.bits cimport Bytes, Words
from mazeway.kernels.core cimport MOVE, QUEUED, REACHED, WALL, Search, record
from mazeway.kernels.grids cimport DOWN, LEFT, RIGHT, UP, Grid
from mazeway.kernels.lists cimport push, reverse


cdef inline void lay_walls(Search search) noexcept nogil:
    """Set every mark to WALL or to 0, eight at a time."""
    cdef Words words = <Words>search.marks
    cdef Bytes walls = search.grid.walls
    cdef uint64_t[256] eight  # the marks for each byte of walls
    eight[0] = 0
    for byte in range(1, 256):
        eight[byte] = eight[byte >> 1] << 8 | (byte & 1) * WALL
    for i in range((search.grid.size + 7) // 8):
        words[i] = eight[walls[i]]


cdef inline int corner_rule(Grid grid, Bytes marks, int cell) noexcept nogil:
    """Return the set of moves that the walls beside this cell leave."""
    cdef int move, walls = 0
    for move in range(4):
        walls |= marks[cell + grid.offsets[move]] // WALL << move
    return grid.legal[walls]


cdef inline int exits(Grid grid, Bytes marks, int cell, int barred) noexcept nogil:
    """Return the set of legal moves to cells that have none of the `barred` bits."""
    cdef int move, free = 0
    barred |= WALL
    for move in range(4):
        free |= (not marks[cell + grid.offsets[move]] & barred) << move
    if grid.moves == 4:
        return free
    for move in range(4, 8):
        free |= (not marks[cell + grid.offsets[move]] & barred) << move
    return free & corner_rule(grid, marks, cell)


cdef inline void set_move(Bytes marks, int cell, int move) noexcept nogil:
    marks[cell] = marks[cell] & ~MOVE | move + 1


cdef inline bint touch(Bytes marks, Py_ssize_t cell, int move) noexcept nogil:
    """Give a cell its move if it is open and new, with no branch; say whether it was."""
    return claim(marks + cell, marks[cell], move)


cdef inline int touch_around(Bytes marks, Py_ssize_t cell, int width, int* new) noexcept nogil:
    """Touch four neighbours. Write the new ones to `new`, which has room for 4, and count them."""
    cdef uint8_t up = marks[cell - width], down = marks[cell + width]
    cdef uint8_t left = marks[cell - 1], right = marks[cell + 1]
    cdef Py_ssize_t count = 0
    new[count] = cell - width
    count += claim(marks + cell - width, up, UP)
    new[count] = cell + width
    count += claim(marks + cell + width, down, DOWN)
    new[count] = cell - 1
    count += claim(marks + cell - 1, left, LEFT)
    new[count] = cell + 1
    return count + claim(marks + cell + 1, right, RIGHT)


cdef inline bint claim(Bytes mark, uint8_t old, int move) noexcept nogil:
    cdef bint fresh = not old & (REACHED | WALL)
    mark[0] = old | -fresh & move + 1
    return fresh


cdef inline bint relax(Search search, int cell, int move, double cost) except -1 nogil:
    """Take `cost` as a neighbour's distance if that improves it within the limit; say so."""
    cdef int near = cell + search.grid.offsets[move]
    if cost >= search.distance[near]:
        return False
    if cost > search.limit:
        search.clipped = True
        return False
    search.distance[near] = cost
    set_move(search.marks, near, move)
    record(search, near, QUEUED)
    return True


cdef inline int walk_back(Search search, int cell) except -1 nogil:
    """Add to the route `cell`, its parent, and so on to the end that it was reached from."""
    cdef Bytes marks = search.marks
    cdef int* offsets = search.grid.offsets
    push(search.route, cell)
    while marks[cell] & MOVE:
        cell -= offsets[(marks[cell] & MOVE) - 1]
        push(search.route, cell)
    return 0


cdef inline int arrive(Search search, int goal) except -1 nogil:
    """Write the route from the start to `goal`, and return True."""
    walk_back(search, goal)
    reverse(search.route)
    return True
