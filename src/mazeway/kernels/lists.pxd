"""Lists that grow without the GIL, and the pool that counts their bytes and frees them."""

from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memset


cdef struct Block:
    Block* older
    Block* newer
    int64_t size
    int64_t padding  # keeps what follows aligned to 16 bytes

cdef struct Pool:
    Block* newest
    int64_t used, allowed

ctypedef Pool* Memory

cdef struct CellList:
    int* items
    Py_ssize_t size, capacity
    Memory memory

ctypedef CellList* Cells

cdef struct Entry:
    double key
    int cell
    int spare  # fills what would be padding, for whoever holds the entry

ctypedef Entry* EntryArray

cdef struct EntryList:
    Entry* items
    Py_ssize_t size, capacity
    Memory memory

ctypedef EntryList* Entries

ctypedef fused List:
    Cells
    Entries


cdef inline Memory new_memory(int64_t allowed) except NULL:
    cdef Memory memory = <Memory>calloc(1, sizeof(Pool))
    if not memory:
        raise MemoryError
    memory.allowed = allowed
    return memory


cdef inline int spend(Memory memory, int64_t size) except -1 nogil:
    """Count bytes. Past the allowance, raise MemoryError and leave the excess in `used`."""
    memory.used += size
    if memory.used > memory.allowed:
        with gil:
            raise MemoryError
    return 0


cdef inline void* resize(Memory memory, void* items, int64_t size) except NULL nogil:
    """Like realloc, for a block that lives until `release`."""
    cdef Block* block = <Block*>items - 1 if items else NULL
    spend(memory, size - (block.size if block else 0))
    block = <Block*>realloc(block, sizeof(Block) + size)
    if not block:
        with gil:
            raise MemoryError
    if not items:
        block.older, block.newer = memory.newest, NULL
    block.size = size
    if block.older:
        block.older.newer = block
    if block.newer:
        block.newer.older = block
    else:
        memory.newest = block
    return block + 1


cdef inline void* zeroed(Memory memory, int64_t size) except NULL nogil:
    return memset(resize(memory, NULL, size), 0, size)


cdef inline void release(Memory memory) noexcept nogil:
    """Free a pool and every block in it."""
    cdef Block* block
    while memory and memory.newest:
        block = memory.newest
        memory.newest = block.older
        free(block)
    free(memory)


cdef inline Cells new_cells(Memory memory) except NULL nogil:
    cdef Cells cells = <Cells>zeroed(memory, sizeof(CellList))
    cells.memory = memory
    set_capacity(cells, 16)
    return cells


cdef inline Entries new_entries(Memory memory) except NULL nogil:
    cdef Entries entries = <Entries>zeroed(memory, sizeof(EntryList))
    entries.memory = memory
    set_capacity(entries, 16)
    return entries


cdef inline int set_capacity(List list, Py_ssize_t capacity) except -1 nogil:
    if List is Cells:
        list.items = <int*>resize(list.memory, list.items, capacity * sizeof(int))
    else:
        list.items = <Entry*>resize(list.memory, list.items, capacity * sizeof(Entry))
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


cdef inline int extend(Cells cells, int* items, Py_ssize_t count) except -1 nogil:
    reserve(cells, cells.size + count)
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
    cdef Py_ssize_t i, last = cells.size - 1
    cdef int* items = cells.items
    for i in range(cells.size // 2):
        items[i], items[last - i] = items[last - i], items[i]


cdef inline int append(Entries entries, double key, int cell) except -1 nogil:
    reserve(entries, entries.size + 1)
    entries.items[entries.size].key = key
    entries.items[entries.size].cell = cell
    entries.size += 1
    return 0
