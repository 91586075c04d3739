"""Lists that grow without the GIL."""

from libc.stdint cimport int64_t
from libc.string cimport memcpy

from mazeway.kernels.support.pools cimport Memory, resize, zeroed


cdef struct CellList:
    int* items
    Py_ssize_t size, capacity
    Memory memory

ctypedef CellList* Cells

cdef struct Entry:  # of a priority queue
    double key
    int cell

cdef struct EntryList:
    Entry* items
    Py_ssize_t size, capacity
    Memory memory

ctypedef EntryList* Entries

cdef struct Step:  # onto a cell
    double cost
    int cell, move

ctypedef Step* StepArray

cdef struct StepList:
    Step* items
    Py_ssize_t size, capacity
    Memory memory

ctypedef StepList* Steps

cdef struct Arc:  # of a graph
    double length
    int node, middle

ctypedef Arc* ArcArray

cdef struct ArcList:
    Arc* items
    Py_ssize_t size, capacity
    Memory memory

ctypedef ArcList* Arcs

ctypedef fused List:
    Cells
    Entries
    Steps
    Arcs


cdef inline void* new_lists(Memory memory, int64_t count) except NULL nogil:
    """Return the first of some empty lists, to be cast to their kind. Their capacity is 0."""
    cdef Cells first = <Cells>zeroed(memory, count * sizeof(CellList))
    cdef int64_t i
    for i in range(count):
        first[i].memory = memory
    return first


cdef inline Cells new_cells(Memory memory) except NULL nogil:
    cdef Cells cells = <Cells>new_lists(memory, 1)
    set_capacity(cells, 16)
    return cells


cdef inline Entries new_entries(Memory memory) except NULL nogil:
    cdef Entries entries = <Entries>new_lists(memory, 1)
    set_capacity(entries, 16)
    return entries


cdef inline int set_capacity(List list, Py_ssize_t capacity) except -1 nogil:
    cdef void* items = resize(list.memory, list.items, capacity * sizeof(list.items[0]))
    memcpy(&list.items, &items, sizeof(items))
    list.capacity = capacity
    return 0


cdef inline int reserve(List list, Py_ssize_t capacity) except -1 nogil:
    """Make room for this many items in all."""
    if capacity > list.capacity:
        set_capacity(list, capacity + capacity // 2)
    return 0


cdef inline int push(Cells cells, int cell) except -1 nogil:
    reserve(cells, cells.size + 1)
    cells.items[cells.size] = cell
    cells.size += 1
    return 0


cdef inline int push_pair(Cells cells, int first, int second) except -1 nogil:
    reserve(cells, cells.size + 2)
    cells.items[cells.size], cells.items[cells.size + 1] = first, second
    cells.size += 2
    return 0


cdef inline int extend(Cells cells, int* items, Py_ssize_t count) except -1 nogil:
    reserve(cells, cells.size + count)
    if count:  # an empty list may have a null pointer, which `memcpy` must never be given
        memcpy(cells.items + cells.size, items, count * sizeof(int))
    cells.size += count
    return 0


cdef inline int extend_with_cells(Cells cells, Entries entries) except -1 nogil:
    for i in range(entries.size):
        push(cells, entries.items[i].cell)
    return 0


cdef inline int pop(Cells cells) noexcept nogil:
    cells.size -= 1
    return cells.items[cells.size]


cdef inline int shift(Cells cells, Py_ssize_t* head) noexcept nogil:
    """Take from the front, which is at `head`. The last item leaves the list empty."""
    cdef int cell = cells.items[head[0]]
    head[0] += 1
    if head[0] == cells.size:
        head[0] = cells.size = 0
    return cell


cdef inline void reverse(Cells cells) noexcept nogil:
    reverse_items(cells.items, cells.size)


cdef inline void reverse_items(int* items, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count // 2):
        items[i], items[count - 1 - i] = items[count - 1 - i], items[i]


cdef inline int append(Entries entries, double key, int cell) except -1 nogil:
    reserve(entries, entries.size + 1)
    entries.items[entries.size].key = key
    entries.items[entries.size].cell = cell
    entries.size += 1
    return 0


cdef inline int add_arc(Arcs arcs, double length, int node, int middle) except -1 nogil:
    reserve(arcs, arcs.size + 1)
    arcs.items[arcs.size] = Arc(length, node, middle)
    arcs.size += 1
    return 0
