from mazeway.kernels.general.state cimport Search
from mazeway.kernels.support.grids cimport Grid


cdef class Budget:
    cdef readonly double expansion
    cdef double setup, flooding, max_explored, clear_share, fill
    cdef bint both_ends
    cdef object tables
    cdef double* sides
    cdef double* reach

    cdef bint is_spent(self, Search search) noexcept nogil
    cdef double goal_flood_cells(self, Search search) noexcept nogil
    cdef void measure(self, Search search) noexcept nogil
    cdef double ball(self, Grid grid, int centre, double radius) noexcept nogil
