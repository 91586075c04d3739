from mazeway.kernels.angles.geometry cimport Space
from mazeway.kernels.general.searcher cimport Searcher


cdef class LineSearcher(Searcher):
    cdef Space space
    cdef readonly object line
    cdef object periods
    cdef int reached
    cdef double estimate

    cdef object points_to(self, int cell, bint toward)
    cdef tuple answer_along(self, object points)
