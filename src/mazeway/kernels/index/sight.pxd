"""Finds the subgoals in direct sight of a cell.

A subgoal is in direct sight if every way to it that would be shortest on open ground is legal, and
passes no other subgoal. The scan walks along each diagonal and looks horizontally and vertically
from every cell of it, each time no farther than the time before (Uras, Koenig and Hernandez, 2013).
With 4 moves it walks up and down, and looks left and right.
"""

from libc.stdint cimport uint64_t

from mazeway.kernels.index.graphs cimport Graph
from mazeway.kernels.planar.lines cimport can_step, scan, transposed
from mazeway.kernels.support.bits cimport Ints, is_set, prefetch, rank
from mazeway.kernels.support.grids cimport DOWN, LEFT, RIGHT, UP, Grid, cols_of, rows_of
from mazeway.kernels.support.lists cimport Cells, push, reserve


cdef inline int node_at(Graph graph, int subgoal) noexcept nogil:
    """Return the node of a cell that is a subgoal."""
    return graph.numbers[rank(graph.subgoals, graph.before, subgoal)]


cdef inline bint look_around(
    Graph graph, Grid grid, int cell, int reach, Cells seen
) except -1 nogil:
    """Fill `seen` with the nodes in direct sight of a cell.

    Return True if there may be more, over `reach` steps away.
    """
    cdef int clear[4]
    cdef int move, by_column = transposed(graph.stops, grid, cell), farthest = 0
    seen.size = 0
    reserve(seen, 4)
    for move in range(0 if grid.moves == 8 else LEFT, 4):
        clear[move] = look_along(graph, grid, cell, by_column, move, reach, seen)
        farthest = max(farthest, clear[move])
    for move in range(4 if grid.moves == 8 else UP, 8 if grid.moves == 8 else LEFT):
        farthest = max(farthest, sweep(graph, grid, cell, by_column, move, clear, reach, seen))
    cdef Py_ssize_t i
    for i in range(seen.size):
        seen.items[i] = node_at(graph, seen.items[i])
        prefetch(graph.nodes + seen.items[i])
    return farthest >= reach


cdef inline int look_along(
    Graph graph, Grid grid, int cell, int by_column, int move, int reach, Cells seen
) noexcept nogil:
    """Return how many cells in a straight line are clear, up to `reach`.

    If a subgoal within reach ends the line, its cell is added to `seen`, which must have room.
    """
    cdef int index = by_column if move < LEFT else cell
    cdef int steps = scan(graph.stops.bits[move], index, move & 1, reach + 1)
    cdef int last = cell + steps * grid.offsets[move]
    # A branch here would often be mispredicted.
    seen.items[seen.size] = last
    seen.size += (steps <= reach) & is_set(graph.subgoals, last)
    return steps - 1


cdef inline int sweep(
    Graph graph, Grid grid, int cell, int by_column, int move, Ints clear, int reach, Cells seen
) except -1 nogil:
    """Repeat a move, and look to both sides after each step. Return the number of steps."""
    cdef int down = rows_of(move), across = cols_of(move), steps
    cdef int one = LEFT, other = RIGHT
    if across:
        one, other = DOWN if down > 0 else UP, RIGHT if across > 0 else LEFT
    cdef int one_clear = clear[one], other_clear = clear[other]
    cdef int offset = grid.offsets[move], column_offset = across * graph.stops.height + down
    cdef uint64_t* stops = graph.stops.bits[<int>LEFT]
    for steps in range(reach):
        if not (one_clear and other_clear) and not can_step(grid, cell, down, across):
            return steps
        cell, by_column = cell + offset, by_column + column_offset
        if is_set(stops, cell):
            if is_set(graph.subgoals, cell):
                push(seen, cell)
            return steps
        reserve(seen, seen.size + 2)
        if one_clear:
            one_clear = look_along(graph, grid, cell, by_column, one, one_clear, seen)
        if other_clear:
            other_clear = look_along(graph, grid, cell, by_column, other, other_clear, seen)
    return reach
