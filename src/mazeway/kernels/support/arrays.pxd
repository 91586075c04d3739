"""Pointers to the items of contiguous arrays. The caller keeps the array alive."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_FORMAT, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memcpy, strchr

from mazeway.kernels.support.bits cimport Bytes, Doubles, Ints, Words
from mazeway.kernels.support.lists cimport Cells


cdef inline void* items(object array, Py_ssize_t size, const char* codes) except? NULL:
    """Check that the items have this size, and one of these type codes of `struct`."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT)
    cdef void* first = view.buf
    cdef bint fits = view.itemsize == size and strchr(codes, view.format[0]) != NULL
    PyBuffer_Release(&view)
    if not fits:
        raise TypeError(f"a kernel was given an array of {array.dtype}")
    return first


cdef inline Bytes uint8s(object array) except? NULL:
    return <Bytes>items(array, 1, "B")


cdef inline Words words(object array) except? NULL:
    """Point at packed bits, which come as bytes."""
    return <Words>items(array, 1, "B")


cdef inline Ints ints(object array) except? NULL:
    return <Ints>items(array, 4, "il")


cdef inline Doubles doubles(object array) except? NULL:
    return <Doubles>items(array, 8, "d")


cdef inline void* records(object array, Py_ssize_t size) except? NULL:
    return items(array, size, "T")


cdef inline object copy_of(Cells cells):
    """Return a list's items as a new int32 array."""
    from numpy import empty
    array = empty(cells.size, "i4")
    if cells.size:
        memcpy(ints(array), cells.items, cells.size * sizeof(int))
    return array


cdef inline double number_at(void* numbers, int size, Py_ssize_t index) noexcept nogil:
    """Read a uint8, a float or a double, as the size of an item says."""
    if size == 4:
        return (<float*>numbers)[index]
    return (<Bytes>numbers)[index] if size == 1 else (<double*>numbers)[index]


cdef inline uint32_t label_at(void* labels, int size, Py_ssize_t index) noexcept nogil:
    """Read an unsigned integer of 1, 2 or 4 bytes."""
    if size == 4:
        return (<uint32_t*>labels)[index]
    return (<Bytes>labels)[index] if size == 1 else (<uint16_t*>labels)[index]
