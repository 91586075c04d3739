from mazeway.kernels.graphs cimport Graph
from mazeway.kernels.searcher cimport Searcher


cdef class Subgoals(Searcher):
    cdef Graph graph

    cdef int mark(self, object turning) except? -1
    cdef int place(self) except? -1
