from mazeway.kernels.support.lists cimport Cells
from mazeway.kernels.general.searcher cimport Searcher


cdef class MarkingSearcher(Searcher):
    cdef readonly object marks, parents

    cdef int list_frontier(self, Cells cells) except? -1 nogil
    cdef int mark_ends(self) except? -1 nogil
