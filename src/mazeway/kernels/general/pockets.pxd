"""Noticing that the goal is walled in, before a search from the start has covered all the rest.

Now and then the search floods a little further from the goal, at a hundredth of its own work.
"""

from libc.stdint cimport int64_t

from mazeway.kernels.support.grids cimport Grid, legal_moves
from mazeway.kernels.support.pools cimport Memory, zeroed
from mazeway.kernels.support.visits cimport Visits, forget, new_visits, number_of, visit


cdef enum:
    FIRST_LOOK = 128  # in the search's expansions
    SHARE = 256  # of those for each cell of the flood, which takes as long as two or three
    EAGER_CELLS = 16  # so many more of its cells come sooner,
    EAGER_SHARE = 64  # at this share

cdef struct PocketData:
    Visits reached  # in the order of a queue
    int expanded

ctypedef PocketData* Pocket


cdef inline Pocket new_pocket(Memory memory) except NULL nogil:
    cdef Pocket pocket = <Pocket>zeroed(memory, sizeof(PocketData))
    pocket.reached = new_visits(memory)
    return pocket


cdef inline void clear(Pocket pocket) noexcept nogil:
    forget(pocket.reached)
    pocket.expanded = 0


cdef inline bint is_walled_in(
    Pocket pocket, Grid grid, int start, int goal, int64_t explored
) except -1 nogil:
    """Flood on from the goal of a planar board, and say whether that ends without the start."""
    cdef int cell, move, moves
    cdef int64_t flooded = min(explored // EAGER_SHARE, <int64_t>EAGER_CELLS) + explored // SHARE
    visit(pocket.reached, goal, 0)
    while pocket.expanded < min(<int64_t>pocket.reached.size, flooded):
        pocket.expanded += 1
        cell = pocket.reached.items[pocket.expanded].cell
        moves = legal_moves(grid, cell)
        for move in range(grid.moves):
            if moves >> move & 1:
                visit(pocket.reached, cell + grid.offsets[move], 0)
    return pocket.expanded == pocket.reached.size and not number_of(pocket.reached, start)
