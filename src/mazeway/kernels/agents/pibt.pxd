from mazeway.kernels.general.searcher cimport Searcher
from mazeway.kernels.support.bits cimport Ints
from mazeway.kernels.support.lists cimport Cells, Steps


cdef class Pibt(Searcher):
    cdef int count
    cdef Ints current, next_place, crossed_at, occupant, claimed, follower
    cdef Steps choices
    cdef Cells pending

    cdef int list_choices(self, int agent) except? -1 nogil
    cdef int add_choice(
        self, Py_ssize_t first, double rank, int place, int crossing
    ) except? -1 nogil
    cdef void begin_turn(self) noexcept nogil
    cdef void end_turn(self) noexcept nogil
    cdef bint claim(self, int agent, int place, int crossing) noexcept nogil
    cdef bint decide(self, int agent) except? -1 nogil
    cdef int push_agent(self, int agent) except? -1 nogil
    cdef void follow(self, int agent, int place) noexcept nogil
