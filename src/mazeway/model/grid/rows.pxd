"""The loops of `layout`, each written so that a compiler can do many cells at a time."""

from cpython.buffer cimport PyBUF_RECORDS_RO, PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.long cimport PyLong_AsLongLongAndOverflow, PyLong_CheckExact
from cpython.tuple cimport PyTuple_CheckExact, PyTuple_GetItem, PyTuple_Size
from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy


cdef extern from "intrinsics.h" nogil:
    int lowest_bit(uint64_t word)

ctypedef uint8_t* Bytes
ctypedef Bytes* BytesPointer
ctypedef int* Ints
ctypedef uint64_t* Words
ctypedef float* Floats
ctypedef double* Doubles
ctypedef uint32_t* FloatBits
ctypedef int64_t* Longs

ctypedef fused Reals:
    Floats
    Doubles

ctypedef fused Unsigned:
    uint8_t
    uint32_t
    uint64_t

cdef struct Rows:  # of an array, one after another
    Bytes first
    int code  # of its type, as in `struct`; 0 unless its rows are contiguous and aligned
    int axes, item_size
    int64_t width, count
    int64_t index  # of the row's first cell in a lattice
    int64_t shape[6]
    int64_t strides[6]
    int64_t place[6]

ctypedef Rows* RowsPointer

cdef struct Axes:  # of a lattice
    int count
    int64_t sides[6]
    int64_t strides[6]

cdef struct Extremes:
    double least, greatest


cdef inline Rows rows_of(object array, int64_t index) except *:
    """The caller keeps the array alive."""
    cdef Py_buffer view
    cdef Rows rows
    PyObject_GetBuffer(array, &view, PyBUF_RECORDS_RO)
    rows.first, rows.axes, rows.item_size = <Bytes>view.buf, view.ndim, view.itemsize
    rows.width, rows.count, rows.index = view.shape[view.ndim - 1], 1, index
    for axis in range(view.ndim - 1):
        rows.shape[axis], rows.strides[axis] = view.shape[axis], view.strides[axis]
        rows.place[axis], rows.count = 0, rows.count * view.shape[axis]
    is_plain = rows.width == 1 or view.strides[view.ndim - 1] == view.itemsize
    rows.code = view.format[0] if is_plain else 0  # NumPy puts a sign before any other kind
    PyBuffer_Release(&view)
    return rows


cdef inline Bytes bytes_of(object array) except NULL:
    """Point at a contiguous array of our own."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_SIMPLE)
    PyBuffer_Release(&view)
    return <Bytes>view.buf


cdef inline void next_row(RowsPointer rows, Longs strides) noexcept nogil:
    for axis in range(rows.axes - 2, -1, -1):
        rows.place[axis] += 1
        if rows.place[axis] < rows.shape[axis]:
            rows.first += rows.strides[axis]
            rows.index += strides[axis]
            return
        rows.first -= (rows.shape[axis] - 1) * rows.strides[axis]
        rows.index -= (rows.shape[axis] - 1) * strides[axis]
        rows.place[axis] = 0


cdef inline bint open_row(Bytes cells, int64_t count, Words bits, int64_t index) noexcept nogil:
    """Clear the bits of the cells that are 0. Say whether all the others are 1. NULL is all 0."""
    cdef uint64_t eight, walls, is_open, seen = 0
    cdef int64_t first, cell, stop
    for first in range(0, count, 64):
        walls, stop = 0, min(count - first, 64)
        for cell in range(0, stop - 7 if cells else 0, 8):
            memcpy(&eight, cells + first + cell, 8)
            walls |= eight * 0x0102040810204080ULL >> 56 << cell  # gathers the low bits
            seen |= eight
        for cell in range(stop & ~7, stop if cells else 0):
            walls |= <uint64_t>cells[first + cell] << cell
            seen |= cells[first + cell]
        is_open = ~walls << 64 - stop >> 64 - stop
        bits[index + first >> 6] &= ~(is_open << (index & 63))
        bits[(index + first >> 6) + 1] &= ~(is_open >> 1 >> 63 - (index & 63))
    return not seen & 0xFEFEFEFEFEFEFEFEULL


cdef inline bint narrow_row(Reals costs, int64_t count, Bytes copy) noexcept nogil:
    """Copy costs to bytes, and say whether each is exact.

    Adding a large power of two leaves a whole number in the low bits. A cast may be undefined.
    """
    cdef int64_t i
    cdef int low, misses = 0
    cdef float single
    cdef double wide
    for i in range(count):
        if Reals is Floats:
            single = costs[i] + <float>8388608
            memcpy(&low, &single, 4)
            misses |= <float>(low & 255) != costs[i]
        else:
            wide = costs[i] + 4503599627370496.0
            memcpy(&low, &wide, 4)
            misses |= <double>(low & 255) != costs[i]
        copy[i] = low
    return not misses


cdef inline Extremes block_unusable(Reals costs, Words blocked, int64_t words) noexcept nogil:
    """Block the cells that cost inf or NaN, and find the extremes of those that stay open."""
    cdef Extremes found = Extremes(INFINITY, -INFINITY)
    cdef uint64_t unread, unusable
    cdef double cost
    for word in range(words):
        unread, unusable = ~blocked[word], 0
        while unread:
            cost = costs[64 * word + lowest_bit(unread)]
            if cost < INFINITY:
                found.least, found.greatest = min(found.least, cost), max(found.greatest, cost)
            else:
                unusable |= unread & -unread
            unread &= unread - 1
        blocked[word] |= unusable
    return found


cdef inline Extremes extremes_of(Unsigned* costs, Words blocked, int64_t size) noexcept nogil:
    """Find the extremes of the open cells, or give a `greatest` of inf or NaN.

    Finite numbers from 0 up are in the order of their bits, and below all others.
    """
    cdef uint64_t eight[8]
    cdef uint64_t before = ~blocked[0]
    cdef int8_t* is_blocked = <int8_t*>eight
    cdef Py_ssize_t word, cell
    cdef Unsigned low = <Unsigned>-1, high = 0
    cdef Unsigned lows[64]
    cdef Unsigned highs[64]
    for cell in range(64):
        lows[cell], highs[cell] = low, high
    for word in range(size // 64):
        for cell in range(8 if blocked[word] != before else 0):
            eight[cell] = bits_to_bytes(blocked[word] >> 8 * cell & 255)
        before = blocked[word]
        for cell in range(64):
            lows[cell] = min(lows[cell], <Unsigned>(costs[64 * word + cell] | is_blocked[cell]))
            highs[cell] = max(highs[cell], <Unsigned>(costs[64 * word + cell] & ~is_blocked[cell]))
    for cell in range(size & ~63, size):
        if not blocked[cell >> 6] >> (cell & 63) & 1:
            low, high = min(low, costs[cell]), max(high, costs[cell])
    for cell in range(64):
        low, high = min(low, lows[cell]), max(high, highs[cell])
    if low > high:
        return Extremes(INFINITY, 0)
    if Unsigned is uint8_t:
        return Extremes(low, high)
    elif Unsigned is uint32_t:
        return Extremes(as_float(low), as_float(high) if not high >> 31 else INFINITY)
    else:
        return Extremes(as_double(low), as_double(high) if not high >> 63 else INFINITY)


cdef inline uint64_t bits_to_bytes(uint64_t bits) noexcept nogil:
    """Turn each of eight bits into a byte of 0 or 255."""
    bits = (bits * 0x0101010101010101ULL & 0x8040201008040201ULL) + 0x7F7F7F7F7F7F7F7FULL
    return (bits >> 7 & 0x0101010101010101ULL) * 255


cdef inline float as_float(uint32_t bits) noexcept nogil:
    cdef float number
    memcpy(&number, &bits, 4)
    return number


cdef inline double as_double(uint64_t bits) noexcept nogil:
    cdef double number
    memcpy(&number, &bits, 8)
    return number


cdef inline int64_t index_of_tuple(object cell, Axes axes, int64_t origin) except -1:
    """Return the flat index of a tuple of Python's integers, or 0 for anything else."""
    cdef int overflow
    cdef int64_t along
    if not PyTuple_CheckExact(cell) or PyTuple_Size(cell) != axes.count:
        return 0
    for axis in range(axes.count):
        part = <object>PyTuple_GetItem(cell, axis)
        along = PyLong_AsLongLongAndOverflow(part, &overflow) if PyLong_CheckExact(part) else -1
        if not 0 <= along < axes.sides[axis]:
            return 0
        origin += along * axes.strides[axis]
    return origin
