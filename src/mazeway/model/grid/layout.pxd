from libc.stdint cimport int64_t

from mazeway.model.grid.rows cimport Axes, Bytes, BytesPointer, Rows


cdef class Ground:
    cdef readonly object walls, blocked, costs, dtype, heights
    cdef readonly double least, greatest
    cdef Bytes blocked_bits
    cdef void* cost_items
    cdef int cost_size


cdef class Layout:
    cdef Axes axes
    cdef int64_t origin, size

    cdef long long flatten(self, object cell) except? -1
    cdef long long open_index(self, Ground ground, object cell) except? -1
    cdef object lay_out(self, object walls, object costs)
    cdef object new_bits(self, BytesPointer first)
    cdef bint carve_rows(self, Rows row, Bytes bits) noexcept nogil
    cdef bint narrow(self, Rows row, Bytes copy) noexcept nogil
    cdef int add_costs(self, Ground ground, object costs) except? -1
