from libc.stdint cimport int8_t, uint8_t

from mazeway.kernels.angles.lines cimport LineSearcher
from mazeway.kernels.angles.geometry cimport Cursor, Points
from mazeway.kernels.support.bits cimport Doubles


cdef enum:
    WHOLE = 127  # a step of one cell, in an arrival's `way`

cdef struct Arrival:
    int8_t way[3]  # back toward the source; zero at one. Its longest part is a whole step.
    uint8_t flags

ctypedef Arrival* Arrivals


cdef class Tracer(LineSearcher):
    cdef Arrivals arrivals
    cdef readonly object tables

    cdef Cursor step_back(self, Cursor cursor, Doubles drift) noexcept nogil
    cdef Py_ssize_t list_centres(self, int cell, Points points) except? -1 nogil
