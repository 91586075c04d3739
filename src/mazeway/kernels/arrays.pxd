"""Arrays of lists."""

from libc.stdint cimport int64_t

from mazeway.kernels.lists cimport Cells, Entries, EntryList, Memory, new_cells, zeroed

ctypedef Cells* CellsArray


cdef inline Entries new_lists(Memory memory, int64_t count) except NULL nogil:
    """Return the first of some empty lists, which have no room yet."""
    cdef Entries first = <Entries>zeroed(memory, count * sizeof(EntryList))
    cdef int64_t i
    for i in range(count):
        first[i].memory = memory
    return first


cdef inline Entries at(Entries first, Py_ssize_t i) noexcept nogil:
    return first + i


cdef inline CellsArray new_cells_array(Memory memory, int count) except NULL nogil:
    cdef CellsArray array = <CellsArray>zeroed(memory, count * sizeof(Cells))
    for i in range(count):
        array[i] = new_cells(memory)
    return array
