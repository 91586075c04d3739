"""Works out a finished route's cost, length and coordinates."""

from libc.math cimport INFINITY, fabs

from mazeway.kernels.general.state cimport Search
from mazeway.kernels.general.steps cimport (
    cost_of, heading_of, length_of, list_unseen_steps, turn_cost,
)
from mazeway.kernels.support.bits cimport Doubles, Ints
from mazeway.kernels.support.grids cimport (
    DIAGONAL, DOWN, RIGHT, Grid, col_of, locate, parity, price, row_of, stride,
)


cdef inline void measure(Search search, Doubles cost, Doubles length) noexcept nogil:
    cdef Grid grid = search.grid
    cdef Ints cells = search.route.items
    cdef Py_ssize_t i, steps = search.route.size - 1
    cdef double spent = 0
    cdef int apart, move
    if not grid.planar:
        measure_any(search, cost, length)
        return
    for i in range(steps if grid.costs else 0):
        apart = stride(cells[i], cells[i + 1])
        move = DOWN if apart == grid.width else RIGHT if apart == 1 else DIAGONAL
        spent += grid.lengths[move] * price(grid, cells[i], cells[i + 1])
    length[0] = planar_length(grid, cells, steps)
    cost[0] = spent if grid.costs else length[0] * grid.least


cdef inline void measure_any(Search search, Doubles cost, Doubles length) noexcept nogil:
    """Where several steps join two cells, the cheapest counts."""
    cdef Grid grid = search.grid
    cdef Ints cells = search.route.items
    cdef Py_ssize_t i
    cdef int j, best, heading = search.facing[parity(grid, cells[0])]
    cdef double each, least
    cost[0] = length[0] = 0
    for i in range(search.route.size - 1):
        least, best = INFINITY, 0
        for j in range(list_unseen_steps(grid, NULL, cells[i], search.steps)):
            if search.steps[j].cell == cells[i + 1]:
                each = cost_of(grid, cells[i], search.steps[j])
                if grid.turns:
                    each += turn_cost(grid, heading, heading_of(grid, search.steps[j].move))
                if each < least:
                    least, best = each, search.steps[j].move
        cost[0] += least
        length[0] += length_of(grid, cells[i], best)
        heading = heading_of(grid, best)


cdef inline double planar_length(Grid grid, Ints cells, Py_ssize_t steps) noexcept nogil:
    """Steps are counted by kind, so that equal routes round alike."""
    cdef Py_ssize_t i
    cdef int downs = 0, acrosses = 0
    for i in range(steps):
        downs += stride(cells[i], cells[i + 1]) == grid.width
        acrosses += stride(cells[i], cells[i + 1]) == 1
    cdef double straight = downs * grid.lengths[<int>DOWN] + acrosses * grid.lengths[<int>RIGHT]
    return straight + (steps - downs - acrosses) * grid.lengths[<int>DIAGONAL]


cdef inline double distance_from_line(Search search, int cell) noexcept nogil:
    """Measure how far a cell lies from the straight line between the ends, to settle ties."""
    cdef Grid grid = search.grid
    cdef int start = search.starts.items[0], goal = search.goals.items[0]
    cdef double row = row_of(grid, start), col = col_of(grid, start)
    return fabs(
        (row_of(grid, goal) - row) * (col_of(grid, cell) - col)
        - (row_of(grid, cell) - row) * (col_of(grid, goal) - col)
    )


cdef inline void unflatten(Grid grid, Ints cells, Py_ssize_t count, Ints places) noexcept nogil:
    cdef Py_ssize_t i
    cdef int row, width = grid.width
    for i in range(count if grid.planar else 0):
        row = row_of(grid, cells[i])
        places[2 * i], places[2 * i + 1] = row - 1, cells[i] - row * width - 1
    for i in range(0 if grid.planar else count):
        locate(grid, cells[i], places + i * grid.axes)
