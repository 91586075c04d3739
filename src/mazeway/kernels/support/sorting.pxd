"""Sorting one batch, whose keys are spread over a short range, in about linear time."""

from libc.stdlib cimport qsort
from libc.string cimport memset

from mazeway.kernels.support.lists cimport Cells, Entries, Entry, reserve


cdef inline Entries in_order(
    Entries batch, double least, double greatest, Entries ordered, Cells counts
) except NULL nogil:
    """Return `batch` if its keys are all equal, or else `ordered`, filled with its entries."""
    cdef Entry* items = batch.items
    cdef Py_ssize_t i, size = batch.size, bins = 2 * batch.size
    if least == greatest:
        return batch
    reserve(ordered, size)
    reserve(counts, bins + 2)
    cdef int* starts = <int*>memset(counts.items, 0, (bins + 2) * sizeof(int))
    cdef int bin, total = 0
    cdef double scale = bins / max(greatest - least, 1e-290)  # which must not overflow
    for i in range(size):
        starts[<int>((items[i].key - least) * scale)] += 1
    for i in range(bins + 2):
        starts[i], total = total, total + starts[i]
    for i in range(size):
        bin = <int>((items[i].key - least) * scale)
        ordered.items[starts[bin]] = items[i]
        starts[bin] += 1
    ordered.size = size
    finish(ordered.items, size)
    return ordered


cdef inline void finish(Entry* items, Py_ssize_t size) noexcept nogil:
    """Sort nearly ordered entries by insertion, or fall back on qsort if that takes too long."""
    cdef Py_ssize_t i, hole, patience = 16 * size
    cdef Entry entry
    for i in range(1, size):
        if items[i].key >= items[i - 1].key:
            continue
        entry, hole = items[i], i
        while hole and items[hole - 1].key > entry.key:
            items[hole] = items[hole - 1]
            hole -= 1
        items[hole] = entry
        patience -= i - hole
        if patience < 0:
            qsort(items, size, sizeof(Entry), compare)
            return


cdef inline int compare(const void* left, const void* right) noexcept nogil:
    cdef const Entry* one = <const Entry*>left
    cdef const Entry* other = <const Entry*>right
    return (one.key > other.key) - (one.key < other.key) or one.cell - other.cell
