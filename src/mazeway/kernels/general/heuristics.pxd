"""A lower bound on the cost to a goal: the length of a route with no walls, at the least price.

With several goals it measures to their bounding box, which takes no longer than for one goal.
"""

from libc.limits cimport INT_MAX

from mazeway.kernels.general.state cimport Search
from mazeway.kernels.support.bits cimport Ints, greater
from mazeway.kernels.support.grids cimport Grid, locate, row_of, span
from mazeway.kernels.support.pools cimport Memory, zeroed


cdef struct HeuristicData:
    int low[6]  # the corners of the goals' bounding box
    int high[6]
    double price
    int place[6]  # room for the coordinates of one cell

ctypedef HeuristicData* Heuristic


cdef inline Heuristic new_heuristic(Memory memory) except NULL nogil:
    return <Heuristic>zeroed(memory, sizeof(HeuristicData))


cdef inline void aim(Heuristic heuristic, Search search, double price) noexcept nogil:
    aim_at(heuristic, search.grid, search.goals.items, search.goals.size, price)


cdef inline void aim_at(
    Heuristic heuristic, Grid grid, Ints goals, Py_ssize_t count, double price
) noexcept nogil:
    cdef int axis
    cdef int place[6]
    cdef int far = INT_MAX if count else 0
    heuristic.price = price if far else 0
    for axis in range(grid.axes):
        heuristic.low[axis], heuristic.high[axis] = far, -far
    for goal in goals[:count]:
        find_place(grid, goal, place)
        for axis in range(grid.axes):
            heuristic.low[axis] = min(heuristic.low[axis], place[axis])
            heuristic.high[axis] = max(heuristic.high[axis], place[axis])


cdef inline double remaining(Heuristic heuristic, Grid grid, int cell) noexcept nogil:
    """Return the lower bound on the cost from a cell to a goal."""
    return heuristic.price * length_left(heuristic, grid, cell)


cdef inline double length_left(Heuristic heuristic, Grid grid, int cell) noexcept nogil:
    cdef int row, col
    cdef int place[6]
    if grid.planar:
        row = row_of(grid, cell)
        col = cell - row * grid.width
        return span(grid.planes, gap(heuristic, 0, row - 1), gap(heuristic, 1, col - 1))
    find_place(grid, cell, place)
    return length_from(heuristic, grid, place, NULL, grid.axes)


cdef inline double length_after(
    Heuristic heuristic, Grid grid, Ints place, int move
) noexcept nogil:
    """Return `length_left` for the cell that a move from `place` leads to."""
    cdef Ints step = grid.vectors + move * grid.axes
    cdef int down, across
    if grid.planar:
        down, across = gap(heuristic, 0, place[0] + step[0]), gap(heuristic, 1, place[1] + step[1])
        return span(grid.planes, down, across)
    # With a constant number of axes, the compiler unrolls the loops.
    if grid.axes == 2:
        return length_from(heuristic, grid, place, step, 2)
    if grid.axes == 3:
        return length_from(heuristic, grid, place, step, 3)
    return length_from(heuristic, grid, place, step, grid.axes)


cdef inline double length_from(
    Heuristic heuristic, Grid grid, Ints place, Ints step, int axes
) noexcept nogil:
    """`step` is added to the place, unless it is NULL."""
    cdef int axis, plane, direct, across_seam
    cdef double gaps[6]
    cdef double length, longest = 0
    for axis in range(axes):
        direct = gap(heuristic, axis, place[axis] + (step[axis] if step else 0))
        across_seam = grid.periods[axis] - (heuristic.high[axis] - heuristic.low[axis]) - direct
        gaps[axis] = max(min(direct, across_seam), 0)
    for plane in range(grid.plane_count):
        length = grid.planes[plane * axes] * gaps[0]
        for axis in range(1, axes):
            length += grid.planes[plane * axes + axis] * gaps[axis]
        longest = greater(longest, length)
    return longest


cdef inline void find_place(Grid grid, int cell, Ints place) noexcept nogil:
    """Write a cell's coordinates as `Lattice.places` gives them."""
    locate(grid, cell, place)
    cdef int line = place[grid.axes + grid.hexagon_axis] if grid.hexagon_axis else 0
    cdef int along = grid.axes - 3 - grid.hexagon_axis
    if grid.hexagon_axis:
        place[along] *= 2
        place[along] += grid.hexagon_shift * (line & 1) if grid.hexagon_shift else line


cdef inline int gap(Heuristic heuristic, int axis, int place) noexcept nogil:
    """Return how far a coordinate lies outside the goals' box."""
    return max(heuristic.low[axis] - place, place - heuristic.high[axis], 0)
