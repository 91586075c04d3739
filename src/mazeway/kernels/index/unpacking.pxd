"""Turns the arcs of a hierarchy back into cells.

An arc stores its moves as runs, starting from the node that owns it. A run is one byte: a count
times 8, plus the move to repeat. A shortcut that would need many runs stores none, and is followed
as its two halves.
"""

from mazeway.kernels.index.graphs cimport Graph, arc_between
from mazeway.kernels.support.bits cimport Ints
from mazeway.kernels.support.grids cimport Grid
from mazeway.kernels.support.lists cimport Cells, reserve


cdef enum:
    MAX_COUNT = 31  # the most steps in one run
    BLOCK = 8  # cells are written this many at a time, so most runs need no loop


cdef inline int follow(
    Cells route, Graph graph, Grid grid, int node, int arc, bint forward
) except -1 nogil:
    """Extend a route along one of a node's arcs: away from the node if `forward`, else to it."""
    cdef int first = graph.first_runs[arc], stop = graph.first_runs[arc + 1]
    cdef int middle, near, far, i, run
    if first == stop:
        middle, far = graph.arcs[arc].middle, graph.arcs[arc].node
        near, far = node if forward else far, far if forward else node
        follow(route, graph, grid, middle, arc_between(graph, middle, near), False)
        return follow(route, graph, grid, middle, arc_between(graph, middle, far), True)
    reserve(route, route.size + (stop - first) * MAX_COUNT + BLOCK)
    cdef Ints cells = route.items + route.size
    cdef int cell = route.items[route.size - 1], offset
    for i in range(stop - first):
        run = graph.runs[first + i] if forward else graph.runs[stop - 1 - i] ^ 1
        offset = grid.offsets[run & 7]
        write_run(cells, cell, offset, run >> 3)
        cells, cell = cells + (run >> 3), cell + (run >> 3) * offset
    route.size = cells - route.items
    return 0


cdef inline void write_run(Ints cells, int cell, int offset, int count) noexcept nogil:
    """Write the cells that follow `cell`. The last block may spill past them."""
    cdef Py_ssize_t step
    while count > 0:
        for step in range(BLOCK):
            cells[step] = cell + <int>(step + 1) * offset
        cells, cell, count = cells + BLOCK, cell + BLOCK * offset, count - BLOCK
