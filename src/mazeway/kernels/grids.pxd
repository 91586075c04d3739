"""The board in C: flat indices, the table of moves, and the price of a step."""

from libc.stdint cimport uint8_t

from mazeway.kernels.bits cimport Bytes, bit_at


cdef enum:
    UP, DOWN, LEFT, RIGHT

cdef struct GridData:
    int width, size
    double per_width
    Bytes walls
    void* costs  # NULL where every open cell costs `least`
    int cost_size  # 1, 4 or 8 bytes: uint8, float or double
    double least, leave, enter
    double cheapest, dearest  # the extremes of a step's cost
    int moves
    int offsets[8]
    double lengths[8]
    uint8_t legal[16]

ctypedef GridData* Grid


cdef inline int row_of(Grid grid, int cell) noexcept nogil:
    """Divide by the width with a multiplication; the half keeps rounding from mattering."""
    return <int>((cell + 0.5) * grid.per_width)


cdef inline int col_of(Grid grid, int cell) noexcept nogil:
    return cell - row_of(grid, cell) * grid.width


cdef inline int stride(int one, int other) noexcept nogil:
    """Return how far apart two indices are."""
    return max(one - other, other - one)


cdef inline double cost_at(Grid grid, int cell) noexcept nogil:
    if grid.cost_size == 4:
        return (<float*>grid.costs)[cell]
    if grid.cost_size == 1:
        return (<uint8_t*>grid.costs)[cell]
    if grid.cost_size == 8:
        return (<double*>grid.costs)[cell]
    return grid.least


cdef inline double price(Grid grid, int cell, int near) noexcept nogil:
    """Return what the step from `cell` to `near` costs for each unit of its length."""
    return grid.leave * cost_at(grid, cell) + grid.enter * cost_at(grid, near)


cdef inline int legal_moves(Grid grid, int cell) noexcept nogil:
    """Return the set of moves that the walls and the corner rule allow, read from the bits."""
    cdef int move, walls = 0
    for move in range(grid.moves):
        walls |= bit_at(grid.walls, cell + grid.offsets[move]) << move
    return grid.legal[walls & 15] & ~walls
