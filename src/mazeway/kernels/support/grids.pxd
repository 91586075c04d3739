"""The board in C: flat indices, the table of moves, the heuristic and the price of a step."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from mazeway.kernels.support.arrays cimport number_at
from mazeway.kernels.support.bits cimport Bytes, Doubles, Ints, Words, greater, three_bits


cdef enum:
    UP, DOWN, LEFT, RIGHT, DIAGONAL  # the first moves of a planar lattice

cdef enum:
    MAX_MOVES = 1024
    MOVES_IN_MARK = 14  # a search notes a later move, or an arc, in a table of its own
    FIRST_ARC = MAX_MOVES  # a step by an arc has this, plus the arc's number, for its move

cdef struct ArcTable:  # sorted by the cell that they leave
    int count
    Words tails  # a bit for each cell
    Ints before  # for each word of those, how many bits come before it
    Ints firsts  # for each bit, its first arc
    Ints heads, headings
    Doubles costs, lengths

cdef struct TerrainData:
    Doubles lengths  # NULL, or the table of `Knots`
    int row_shift, col_shift, knots_across
    int64_t top, left  # the half cells at which flat index 0 lies
    int downs[16]
    int acrosses[16]
    void* heights  # NULL where slopes cost nothing
    int height_size
    bint tobler  # or else a step costs its length over the ground
    Doubles bounds  # for each row, the least that each move can cost at a price of 1

cdef struct MoveRun:  # up to three moves that lead to neighbouring cells of one row
    int offset  # of the first
    uint32_t moves[8]  # for each value of their three bits, the moves onto those that are set

ctypedef MoveRun* MoveRuns

cdef struct GridData:
    bint planar
    bint square  # the moves are those of a planar lattice, and none is forbidden
    bint has_plain_steps  # each step costs its length times the price of its two cells
    bint simple  # every move fits a mark, and is legal wherever it finds no wall
    int width, size  # `width` is the stride from row to row
    uint64_t per_width  # 2 ** width_shift over the width, rounded up
    int width_shift
    Bytes walls
    void* costs  # NULL where every open cell costs `least`
    int cost_size  # 1, 4 or 8 bytes: uint8, float or double
    double least, leave, enter
    double cheapest, dearest, least_price
    int axes
    int strides[6]
    int margins[6]
    int periods[6]
    int hexagon_axis, hexagon_shift  # as in `Hexagons`; the axis is 0 where there are none
    Ints ahead, behind  # the moves' offsets, and those that undo them: on an even line, then an odd
    MoveRun* runs  # for each group of 32 moves: on an even line, and then on an odd one
    int first_runs[65]  # of each group
    Ints vectors  # what each move adds to each coordinate of `find_place`
    Doubles planes  # of the heuristic, each with a weight for each axis
    int plane_count
    Ints ranks  # each move's place in clockwise order
    uint8_t corner_table[16]
    Ints beside  # `set_count` sets for each move, of which there are then under 32
    int set_count
    int first_crossing  # the moves from this on pay for the cells beside them
    bint backward
    Bytes allowed  # NULL, or a bit for each move of each cell, in whole bytes
    Doubles step_costs  # NULL, or one for each move of each cell
    ArcTable arcs  # all NULL where there are none
    int most_steps  # from one cell
    Doubles turns  # NULL, or the cost from each heading to each; heading `moves` is any
    int moves
    int offsets[1024]
    double lengths[1024]
    bint on_terrain  # steps have their lengths on the ground, or pay for their slopes
    TerrainData terrain

ctypedef GridData* Grid


cdef inline int row_of(Grid grid, int cell) noexcept nogil:
    """Divide by the width with a multiplication (Granlund and Montgomery, 1994)."""
    return <uint64_t>cell * grid.per_width >> grid.width_shift


cdef inline int col_of(Grid grid, int cell) noexcept nogil:
    return cell - row_of(grid, cell) * grid.width


cdef inline int rows_of(int move) noexcept nogil:
    """Return how far down a planar move goes: -1, 0 or 1."""
    return (0x8858 >> 2 * move & 3) - 1


cdef inline int cols_of(int move) noexcept nogil:
    """Return how far right a planar move goes: -1, 0 or 1."""
    return (0x2885 >> 2 * move & 3) - 1


cdef inline int parity(Grid grid, int cell) noexcept nogil:
    """Return 1 on an odd line of hexagons, and otherwise 0. The border is one line wide."""
    if not grid.hexagon_axis:
        return 0
    return ~(row_of(grid, cell) if grid.hexagon_axis == -2 else cell) & 1


cdef inline Ints offsets_at(Grid grid, int cell) noexcept nogil:
    return grid.ahead + grid.moves * parity(grid, cell)


cdef inline void locate(Grid grid, int cell, Ints place) noexcept nogil:
    """Write a cell's coordinates."""
    cdef int axis, along
    for axis in range(grid.axes - 1):
        along = cell // grid.strides[axis] if axis < grid.axes - 2 else row_of(grid, cell)
        place[axis], cell = along - grid.margins[axis], cell - along * grid.strides[axis]
    place[grid.axes - 1] = cell - grid.margins[grid.axes - 1]


cdef inline double span(Doubles planes, int down, int across) noexcept nogil:
    """Return the length of a route that goes this far on a planar lattice with no walls."""
    cdef double rows = max(down, -down), cols = max(across, -across)
    return greater(planes[0] * rows + planes[1] * cols, planes[2] * rows + planes[3] * cols)


cdef inline int stride(int one, int other) noexcept nogil:
    """Return the absolute difference of two indices."""
    return max(one - other, other - one)


cdef inline double cost_at(Grid grid, int cell) noexcept nogil:
    return number_at(grid.costs, grid.cost_size, cell) if grid.cost_size else grid.least


cdef inline double price(Grid grid, int cell, int near) noexcept nogil:
    """Return what the step from `cell` to `near` costs for each unit of its length."""
    if not grid.cost_size:
        return grid.least
    return grid.leave * cost_at(grid, cell) + grid.enter * cost_at(grid, near)


cdef inline int legal_moves(Grid grid, int cell) noexcept nogil:
    """Return the set of a planar lattice's moves that are legal, read from the bits."""
    cdef int walls = planar_moves_onto(grid, grid.walls, cell)
    return grid.corner_table[walls & 15] & ~walls & (1 << grid.moves) - 1


cdef inline int planar_moves_onto(Grid grid, Bytes bits, int cell) noexcept nogil:
    """Return the set of the eight planar moves that lead from a cell to a bit that is set.

    Each constant is a table of eight bytes, with the set of moves for three bits of one row.
    """
    return 255 & (
        0x5141504011011000ULL >> 8 * three_bits(bits, cell - grid.width - 1)
        | 0x0C080C0804000400ULL >> 8 * three_bits(bits, cell - 1)
        | 0xA222A02082028000ULL >> 8 * three_bits(bits, cell + grid.width - 1)
    )


cdef inline uint32_t moves_onto(Grid grid, Bytes bits, int cell, int group) noexcept nogil:
    """Do the same for one group of moves of any lattice, by reading three bits at a time."""
    cdef uint32_t moves = 0
    cdef MoveRun* run
    for i in range(grid.first_runs[group], grid.first_runs[group + 1]):
        run = grid.runs + i
        moves |= run.moves[three_bits(bits, cell + run.offset)]
    return moves
