"""The reservation table: for each place, the agents' stays there in order of time."""

from libc.string cimport memmove

from mazeway.kernels.agents.roadmap cimport NEVER
from mazeway.kernels.support.pools cimport Memory, resize


cdef struct StayData:
    int first, last  # turns
    int agent
    int search, arrival  # when search number `search` first reached the interval before this

ctypedef StayData* Stay

cdef struct StayList:  # once used, it ends with a sentinel stay that comes after NEVER
    Stay items
    int size, capacity

ctypedef StayList* Stays


cdef inline Stay first_stay_from(Stays stays, Memory memory, int turn) except NULL nogil:
    """Return the first stay that lasts until this turn or later."""
    cdef int middle, low = 0, high = stays.size - 1
    if not stays.size:
        stays.items = <Stay>resize(memory, NULL, 4 * sizeof(StayData))
        stays.size, stays.capacity = 1, 4
        stays.items[0] = StayData(NEVER + 1, NEVER + 1, -1, 0, 0)
    while low < high:
        middle = (low + high) >> 1
        if stays.items[middle].last < turn:
            low = middle + 1
        else:
            high = middle
    return stays.items + low


cdef inline int agent_at(Stays stays, Memory memory, int turn) except -2 nogil:
    """Return the agent that is at a place in this turn, or -1."""
    cdef Stay stay = first_stay_from(stays, memory, turn)
    return stay.agent if stay.first <= turn else -1


cdef inline int interval_start(Stays stays, Stay stay) noexcept nogil:
    """Return the first turn of the safe interval before a stay."""
    return (stay - 1).last + 1 if stay != stays.items else 0


cdef inline int add_stay(
    Stays stays, Memory memory, int first, int last, int agent
) except -1 nogil:
    cdef Stay stay = first_stay_from(stays, memory, first)
    cdef Py_ssize_t index = stay - stays.items
    if stays.size == stays.capacity:
        stays.capacity *= 2
        stays.items = <Stay>resize(memory, stays.items, stays.capacity * sizeof(StayData))
    memmove(stays.items + index + 1, stays.items + index, (stays.size - index) * sizeof(StayData))
    stays.items[index] = StayData(first, last, agent, 0, 0)
    stays.size += 1
    return 0


cdef inline int remove_stay(Stays stays, Memory memory, int first) except -1 nogil:
    cdef Stay stay = first_stay_from(stays, memory, first)
    stays.size -= 1
    memmove(stay, stay + 1, (stays.size - (stay - stays.items)) * sizeof(StayData))
    return 0
