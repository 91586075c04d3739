"""A table with an entry for each cell, whose pages are made when they are first written to.

A page holds a short run of cells. All that were never written share page 0, so a read never
branches.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from mazeway.kernels.support.bits cimport Ints
from mazeway.kernels.support.lists cimport Cells, new_cells, push
from mazeway.kernels.support.pools cimport Memory, resize, zeroed


cdef enum:
    PAGE_BITS = 5
    PAGE = 32  # cells

cdef struct Reached:
    double cost  # from the start; infinite if the cell has not been reached
    int parent  # 0 at a start
    int move  # from the parent

cdef struct PageTable:
    Ints numbers  # for each run of cells, its page
    Cells runs  # for each page, its run of cells
    Reached* entries
    int64_t capacity  # in pages
    Memory memory

ctypedef PageTable* Pages


cdef inline Pages new_pages(Memory memory, Ints numbers) except NULL nogil:
    """`numbers` are zeros, one for each `PAGE` cells."""
    cdef Pages pages = <Pages>zeroed(memory, sizeof(PageTable))
    pages.numbers, pages.runs, pages.memory = numbers, new_cells(memory), memory
    add_page(pages, 0)
    return pages


cdef inline Reached* entry(Pages pages, int cell) noexcept nogil:
    """Return a cell's entry, for reading."""
    return pages.entries + <int64_t>pages.numbers[cell >> PAGE_BITS] * PAGE + (cell & PAGE - 1)


cdef inline Reached* writable_entry(Pages pages, int cell) except NULL nogil:
    """Return a cell's entry. Other entries may move in memory."""
    if not pages.numbers[cell >> PAGE_BITS]:
        add_page(pages, cell >> PAGE_BITS)
    return entry(pages, cell)


cdef inline int add_page(Pages pages, int run) except -1 nogil:
    cdef int64_t number = pages.runs.size
    if number == pages.capacity:
        pages.capacity += pages.capacity // 2 + 8
        size = pages.capacity * PAGE * sizeof(Reached)
        pages.entries = <Reached*>resize(pages.memory, pages.entries, size)
    for i in range(PAGE):
        pages.entries[number * PAGE + i] = Reached(INFINITY, 0, 0)
    pages.numbers[run] = number
    return push(pages.runs, run)
