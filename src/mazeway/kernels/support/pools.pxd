"""A pool of memory that counts its bytes against an allowance, and frees them all at once."""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memset


cdef struct Block:
    Block* older
    Block* newer
    int64_t size
    int64_t padding  # keeps what follows aligned to 16 bytes

cdef struct Pool:
    Block* newest
    int64_t used, allowed

ctypedef Pool* Memory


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
    block = <Block*>realloc(block, sizeof(Block) + <size_t>size) if size <= PY_SSIZE_T_MAX else NULL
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
