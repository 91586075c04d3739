from mazeway.kernels.core cimport Search
from mazeway.kernels.lists cimport Memory


cdef class Searcher:
    cdef readonly object board
    cdef list tables
    cdef Memory scratch, results
    cdef Search search
    cdef double cost, length

    cdef void* table(self, Py_ssize_t count, object dtype) except *
    cdef void wipe(self) noexcept nogil
    cdef bint run(self) except? -1 nogil
    cdef void reset(self, double limit) noexcept nogil
    cdef bint run_pair(self, int start, int goal, double limit) except? -1 nogil
    cdef bint run_within(self, double limit) except? -1 nogil
    cdef void measure(self) noexcept nogil
    cdef int pose(self, object starts, object goals, double limit) except? -1
    cdef tuple answer(self, bint found)
