"""Helpers for the searches that keep a mark, which is one byte, for each cell."""

from libc.stdint cimport uint64_t

from mazeway.kernels.general.state cimport ELSEWHERE, MOVE, QUEUED, START, WALL, Search, record
from mazeway.kernels.support.bits cimport Bytes, Words
from mazeway.kernels.support.grids cimport Grid, parity
from mazeway.kernels.support.lists cimport push, reverse


cdef inline void mark_walls(Search search) noexcept nogil:
    """Set every mark to WALL or to 0, eight at a time."""
    cdef Words words = <Words>search.marks
    cdef Bytes walls = search.grid.walls
    cdef const uint64_t* eight = search.eight_marks
    for i in range((search.grid.size + 7) // 8):
        words[i] = eight[walls[i]]


cdef inline void set_parent(Search search, int cell, int parent, int move) noexcept nogil:
    search.marks[cell] = search.marks[cell] & ~MOVE | min(move + 1, <int>ELSEWHERE)
    if move + 1 >= ELSEWHERE:
        search.parents[cell] = parent


cdef inline int parent_of(Search search, Grid grid, int cell) noexcept nogil:
    """Return the cell from which a search on `grid` reached this one, which must not be an end."""
    cdef int move = search.marks[cell] & MOVE
    if move == ELSEWHERE:
        return search.parents[cell]
    return cell + grid.behind[grid.moves * parity(grid, cell) + move - 1]


cdef inline bint relax(Search search, int cell, int near, int move, double cost) except -1 nogil:
    """Lower a neighbour's distance to `cost`, if that is within the limit. Return True if so."""
    if cost >= search.distance[near]:
        return False
    if cost > search.limit:
        search.clipped = True
        return False
    search.distance[near] = cost
    set_parent(search, near, cell, move)
    record(search, near, QUEUED)
    return True


cdef inline int walk_back(Search search, Grid grid, int cell) except -1 nogil:
    """Add to the route `cell`, its parent, and so on to the end that it was reached from."""
    push(search.route, cell)
    while search.marks[cell] & MOVE:
        cell = parent_of(search, grid, cell)
        push(search.route, cell)
    return 0


cdef inline int arrive(Search search, int goal) except -1 nogil:
    """Write the route from the start to `goal`, and return True."""
    walk_back(search, search.grid, goal)
    reverse(search.route)
    return True


cdef inline int join(Search search, int side, int cell, int near) except -1 nogil:
    """Write the route through a cell of one side and its neighbour on the other. Return True."""
    arrive(search, cell if side == START else near)
    walk_back(search, search.reverse, near if side == START else cell)
    return True
