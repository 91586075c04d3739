from mazeway.kernels.support.grids cimport Grid
from mazeway.kernels.support.interrupts cimport Interrupt
from mazeway.kernels.support.pools cimport Memory


cdef class Workspace:
    cdef readonly object board
    cdef list arrays
    cdef Memory scratch, uncounted
    cdef Interrupt interrupt
    cdef Grid grid

    cdef object keep(self, object array)
    cdef object allocate(self, Py_ssize_t count, object dtype)
    cdef Grid describe(self, object board) except *
