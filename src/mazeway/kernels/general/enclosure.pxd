"""Detects goals that are walled in, before a search from the start has covered all the rest.

Now and then the search lets a flood from the goals advance a little. If that flood ends without
having reached a start, there is no route.
"""

from mazeway.kernels.general.state cimport Search
from mazeway.kernels.general.steps cimport list_unseen_steps
from mazeway.kernels.support.pools cimport Memory, zeroed
from mazeway.kernels.support.visits cimport Visits, forget, new_visits, number_of, visit


cdef struct GoalFloodData:
    Visits reached  # in the order of a queue
    int expanded
    bint has_reached_start

ctypedef GoalFloodData* GoalFlood


cdef inline GoalFlood new_flood(Memory memory) except NULL nogil:
    cdef GoalFlood flood = <GoalFlood>zeroed(memory, sizeof(GoalFloodData))
    flood.reached = new_visits(memory)
    return flood


cdef inline void restart(GoalFlood flood) noexcept nogil:
    forget(flood.reached)
    flood.expanded, flood.has_reached_start = 0, False


cdef inline bint is_enclosed(GoalFlood flood, Search search, double cells) except -1 nogil:
    """Let the flood expand up to this many cells in all. Return True if that proves no route."""
    cdef Py_ssize_t i
    if flood.has_reached_start or cells < search.goals.size or not search.goals.size:
        return False
    for i in range(0 if flood.expanded else search.goals.size):
        visit(flood.reached, search.goals.items[i], 0)
    while flood.expanded < flood.reached.size:
        if flood.expanded >= cells:
            return False
        flood.expanded += 1
        cell = flood.reached.items[flood.expanded].cell
        for i in range(list_unseen_steps(search.reverse, NULL, cell, search.steps)):
            visit(flood.reached, search.steps[i].cell, 0)
    for i in range(search.starts.size):
        flood.has_reached_start |= number_of(flood.reached, search.starts.items[i]) != 0
    return not flood.has_reached_start
