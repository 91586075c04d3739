"""Marks a cell's new neighbours, for searches in which the first way to a cell is the best.

A cell is new while its mark is 0. That cannot be predicted, so with few moves there is no
branch on it: every neighbour is written to the list, whose end moves on only if it was new. The
loads come first, so that none has to wait for a store.
"""

from libc.stdint cimport int64_t

from mazeway.kernels.general.marks cimport set_parent
from mazeway.kernels.general.state cimport SIDES, WALL, Search, grid_for
from mazeway.kernels.general.steps cimport has_arcs, list_steps, past_corners
from mazeway.kernels.support.bits cimport Bytes, Ints, prefetch
from mazeway.kernels.support.grids cimport DOWN, LEFT, RIGHT, UP, Grid, cols_of, offsets_at, rows_of


cdef enum:
    AHEAD = 12  # how many cells ahead a loop prefetches the marks

cdef struct Toucher:  # a copy of what a loop needs, which can stay in registers
    Search search
    Grid grid
    Bytes marks
    Py_ssize_t down, across
    int stamp  # a new cell's mark, less the move
    int square  # how many moves a square grid has; otherwise 0
    bint has_arcs
    Bytes gates  # `allowed`, where that is all that forbids any of up to eight moves; or NULL

cdef struct Touched:
    int count
    int seen  # the bits of all the neighbours' marks


cdef inline Toucher toucher(Search search, int stamp) noexcept nogil:
    """Get ready to touch cells for the side whose bit is in `stamp`."""
    cdef Grid grid = grid_for(search, stamp)
    cdef int square = grid.moves if grid.square else 0
    cdef Bytes gates = NULL
    if grid.moves <= 8 and not (grid.set_count or grid.backward):
        gates = grid.allowed
    return Toucher(
        search, grid, search.marks, grid.offsets[<int>DOWN], grid.offsets[<int>RIGHT], stamp,
        square, grid.arcs.tails != NULL, gates,
    )


cdef inline int64_t room_for(Grid grid, int64_t cells) noexcept nogil:
    """Return the capacity that a list needs for the new neighbours of this many cells."""
    return min(cells * grid.moves + grid.arcs.count, <int64_t>grid.size) + 8


cdef inline void look_ahead(Toucher by, Py_ssize_t cell) noexcept nogil:
    """Prefetch the marks around a cell that will soon be expanded."""
    if by.square:
        prefetch(by.marks + cell - by.down)
        prefetch(by.marks + cell)
        prefetch(by.marks + cell + by.down)
    else:
        if by.gates:
            prefetch(by.gates + cell)
        for move in range(min(by.grid.moves, 6)):
            prefetch(by.marks + cell + by.grid.offsets[move])


cdef inline Touched touch_around(Toucher by, Py_ssize_t cell, Ints new) noexcept nogil:
    """Mark a cell's new neighbours, and write them to `new`."""
    if not (by.has_arcs and has_arcs(by.grid, cell)):
        if by.square == 4:
            return touch_four(by, cell, new)
        if by.square:
            return touch_eight(by, cell, new)
        if by.grid.simple:
            return touch_simple(by, cell, new)
        if by.gates:
            return touch_gated(by, cell, new)
    return touch_listed(by.search, by.grid, by.stamp, cell, new)


cdef inline Touched touch_four(Toucher by, Py_ssize_t cell, Ints new) noexcept nogil:
    cdef Bytes marks = by.marks
    cdef Py_ssize_t down = by.down, across = by.across
    cdef int above = marks[cell - down], below = marks[cell + down]
    cdef int left = marks[cell - across], right = marks[cell + across]
    cdef int count = touch(by, cell - down, above, UP, new, 0)
    count = touch(by, cell + down, below, DOWN, new, count)
    count = touch(by, cell - across, left, LEFT, new, count)
    return Touched(touch(by, cell + across, right, RIGHT, new, count), above | below | left | right)


cdef inline Touched touch_eight(Toucher by, Py_ssize_t cell, Ints new) noexcept nogil:
    """Only about one of the eight is new, so here branches take less time than writing them all."""
    cdef int move, mark, count = 0, seen = 0
    cdef int legal = past_corners(by.grid, by.marks, cell) if by.grid.set_count else 255
    cdef Py_ssize_t near
    for move in range(8):
        near = cell + (by.down * rows_of(move) + by.across * cols_of(move))
        mark = by.marks[near] if legal >> move & 1 else WALL
        seen |= mark
        if not mark:
            count = touch(by, near, 0, move, new, count)
    return Touched(count, seen)


cdef inline Touched touch_simple(Toucher by, Py_ssize_t cell, Ints new) noexcept nogil:
    cdef Ints offsets = offsets_at(by.grid, cell)
    cdef int move, at_a, at_b, at_c, count = 0, seen = 0, moves = by.grid.moves
    cdef Py_ssize_t a, b, c
    for move in range(0, moves - 2, 3):
        a, b, c = cell + offsets[move], cell + offsets[move + 1], cell + offsets[move + 2]
        at_a, at_b, at_c = by.marks[a], by.marks[b], by.marks[c]
        seen |= at_a | at_b | at_c
        count = touch(by, a, at_a, move, new, count)
        count = touch(by, b, at_b, move + 1, new, count)
        count = touch(by, c, at_c, move + 2, new, count)
    for move in range(moves - moves % 3, moves):
        a = cell + offsets[move]
        seen |= by.marks[a]
        count = touch(by, a, by.marks[a], move, new, count)
    return Touched(count, seen)


cdef inline Touched touch_gated(Toucher by, Py_ssize_t cell, Ints new) noexcept nogil:
    """A forbidden move is taken as one that stays on the cell, whose mark is not new."""
    cdef Ints offsets = offsets_at(by.grid, cell)
    cdef int move, at_a, at_b, count = 0, seen = 0, allowed = by.gates[cell], moves = by.grid.moves
    cdef Py_ssize_t a, b
    for move in range(0, moves, 2):
        a = cell + (offsets[move] & -(allowed >> move & 1))
        b = cell + (offsets[move + 1] & -(allowed >> move + 1 & 1)) if move + 1 < moves else cell
        at_a, at_b = by.marks[a], by.marks[b]
        seen |= (at_a if a != cell else 0) | (at_b if b != cell else 0)
        count = touch(by, a, at_a, move, new, count)
        count = touch(by, b, at_b, move + 1, new, count)
    return Touched(count, seen)


cdef inline Touched touch_listed(
    Search search, Grid grid, int stamp, int cell, Ints new
) noexcept nogil:
    cdef int i, near, count = 0, seen = 0
    for i in range(list_steps(search, grid, cell, stamp & SIDES)):
        near = search.steps[i].cell
        seen |= search.marks[near]
        if not search.marks[near]:
            search.marks[near], new[count] = stamp, near
            set_parent(search, near, cell, search.steps[i].move)
            count += 1
    return Touched(count, seen)


cdef inline int touch(
    Toucher by, Py_ssize_t cell, int old, int move, Ints new, int count
) noexcept nogil:
    by.marks[cell], new[count] = old if old else by.stamp + move + 1, cell
    return count + (old == 0)
