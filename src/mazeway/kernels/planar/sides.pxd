"""One end of a `nearby` search: the cells that it has reached, and those that wait."""

from mazeway.kernels.support.heap cimport pop as pop_least
from mazeway.kernels.support.lists cimport (
    Cells, Entries, Entry, new_cells, new_entries, pop, push, shift,
)
from mazeway.kernels.support.pools cimport Memory, zeroed
from mazeway.kernels.support.visits cimport Visits, forget, new_visits, number_of


cdef struct SideData:
    Visits reached  # a visit's `move` says whether it is expanded
    Entries frontier  # a heap of visits
    Cells ties  # those whose key is no higher than the last
    Py_ssize_t head  # of the ties, where they are a queue
    double level  # the last key

ctypedef SideData* Side


cdef inline Side new_sides(Memory memory) except NULL nogil:
    """Return the first of two."""
    cdef Side sides = <Side>zeroed(memory, 2 * sizeof(SideData))
    for i in range(2):
        sides[i].reached = new_visits(memory)
        sides[i].frontier, sides[i].ties = new_entries(memory), new_cells(memory)
    return sides


cdef inline void restart(Side side, double level) noexcept nogil:
    forget(side.reached)
    side.frontier.size = side.ties.size = side.head = 0
    side.level = level


cdef inline int take(Side side, bint ties_queue) noexcept nogil:
    """Return the next visit to expand, or 0."""
    cdef Entry least
    cdef int number
    while side.ties.size or side.frontier.size:
        if side.ties.size:
            number = shift(side.ties, &side.head) if ties_queue else pop(side.ties)
        else:
            least = pop_least(side.frontier)
            number, side.level = least.cell, least.key
        if not side.reached.items[number].move:
            return number
    return 0


cdef inline int walk_back(Side side, Cells route) except -1 nogil:
    """Lead a route on from its last cell to this side's end."""
    cdef int number = number_of(side.reached, route.items[route.size - 1])
    while side.reached.items[number].parent:
        number = side.reached.items[number].parent
        push(route, side.reached.items[number].cell)
    return 0
