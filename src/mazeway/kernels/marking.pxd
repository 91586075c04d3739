from mazeway.kernels.lists cimport Cells
from mazeway.kernels.searcher cimport Searcher


cdef class MarkingSearcher(Searcher):
    cdef readonly object marks

    cdef int list_frontier(self, Cells cells) except? -1 nogil
    cdef int keep_distances(self) except? -1 nogil
    cdef int mark_ends(self) except? -1 nogil
