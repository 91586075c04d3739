from libc.stdint cimport int64_t

from mazeway.kernels.general.budget cimport Budget
from mazeway.kernels.general.enclosure cimport GoalFlood
from mazeway.kernels.general.state cimport Search
from mazeway.kernels.support.bits cimport Bytes, Ints
from mazeway.kernels.support.lists cimport Cells
from mazeway.kernels.support.workspace cimport Workspace
from mazeway.model.grid.layout cimport Ground


cdef class Searcher(Workspace):
    cdef Search search
    cdef double cost, length
    cdef Bytes shared_walls, own_walls
    cdef void* regions
    cdef int label_size
    cdef Cells avoided
    cdef public Budget budget
    cdef GoalFlood goal_flood
    cdef double last_progress
    cdef int64_t poll_every, last_check

    cdef void build_tables(self) noexcept nogil
    cdef int update_tables(self, Ints cells, Py_ssize_t count) except? -1 nogil
    cdef int restore_tables(self, Ints cells, Py_ssize_t count) except? -1 nogil
    cdef int set_avoided(self, int cell, bint is_closed) except? -1 nogil
    cdef int keep_distances(self) except? -1 nogil
    cdef void wipe(self) noexcept nogil
    cdef bint run(self) except? -1 nogil
    cdef void reset(self, double limit) noexcept nogil
    cdef int set_pair(self, int start, int goal, double limit) except? -1 nogil
    cdef tuple search_between(self, object starts, object goals, double limit)
    cdef void use_cells(self, Ground ground) noexcept
    cdef int note(self, double* row) except? -1 nogil
    cdef bint run_within(self, double limit) except? -1 nogil
    cdef bint are_apart(self) noexcept nogil
    cdef bint must_stop(self) except? -1 nogil
    cdef bint check_budget(self) except? -1 nogil
    cdef void measure(self) noexcept nogil
    cdef int set_query(self, object starts, object goals, double limit) except? -1
    cdef tuple answer(self, bint found)
