"""The steps out of a cell. This is all that a general search knows of its lattice."""

from libc.stdint cimport int64_t, uint32_t

from mazeway.kernels.general.state cimport WALL, Search
from mazeway.kernels.support.bits cimport Bytes, Ints, bit_at, highest_bit, is_set, lowest_bit, rank
from mazeway.kernels.support.grids cimport (
    FIRST_ARC, Grid, cost_at, legal_moves, moves_onto, offsets_at, parity, planar_moves_onto, price,
)
from mazeway.kernels.support.lists cimport Step
from mazeway.kernels.support.terrain cimport level_length, sloped_length


cdef inline int list_steps(Search search, Grid grid, int cell, int barred) noexcept nogil:
    """Fill `search.steps` with the legal steps to cells with no `barred` bit, and count them."""
    cdef Step* steps = search.steps
    cdef Bytes marks = search.marks
    cdef int move, near, count = 0
    if not grid.planar:
        return list_any_steps(search, grid, cell, barred | WALL)
    if grid.moves == 4:
        for move in range(4):
            near = cell + grid.offsets[move]
            steps[count].cell, steps[count].move = near, move
            count += not marks[near] & (barred | WALL)
        return count
    return list_planar_steps(grid, cell, planar_exits(grid, marks, cell, barred), steps)


cdef inline int list_planar_steps(Grid grid, int cell, int moves, Step* steps) noexcept nogil:
    cdef int move, count = 0
    while moves:
        move, moves = lowest_bit(moves), moves & moves - 1
        steps[count].cell, steps[count].move = cell + grid.offsets[move], move
        count += 1
    return count


cdef inline int list_unseen_steps(Grid grid, Bytes seen, int cell, Step* steps) noexcept nogil:
    """Like `list_steps`, for a search with no marks. `seen` has a bit for each cell, or is NULL."""
    cdef uint32_t moves, walls = 0
    if grid.planar:
        moves = legal_moves(grid, cell) & ~(planar_moves_onto(grid, seen, cell) if seen else 0)
        return list_planar_steps(grid, cell, moves, steps)
    cdef Ints offsets = offsets_at(grid, cell)
    cdef int first, move, near, arc, count = 0, group = parity(grid, cell)
    for first in range(0, grid.moves, 32):
        walls = moves_onto(grid, grid.walls, cell, group)
        moves = ~(walls | (moves_onto(grid, seen, cell, group) if seen else 0))
        moves &= 0xFFFFFFFFU >> max(first + 32 - grid.moves, 0)
        group += 2
        while moves:
            move, moves = first + lowest_bit(moves), moves & moves - 1
            steps[count].cell, steps[count].move = cell + offsets[move], move
            count += 1
    if grid.allowed or (grid.set_count and walls):
        count = keep_permitted(grid, cell, walls, steps, count)
    for arc in range(first_arc(grid, cell, 0), first_arc(grid, cell, 1)):
        near = grid.arcs.heads[arc]
        steps[count].cell, steps[count].move = near, FIRST_ARC + arc
        count += not (bit_at(grid.walls, near) or (seen and bit_at(seen, near)))
    return count


cdef inline int list_any_steps(Search search, Grid grid, int cell, int barred) noexcept nogil:
    """Do `list_steps` on any lattice. Barred cells cannot be predicted, so nothing branches."""
    cdef Step* steps = search.steps
    cdef Bytes marks = search.marks
    cdef Ints offsets = offsets_at(grid, cell)
    cdef int move, near, mark, arc, moves = grid.moves, count = 0
    cdef uint32_t walls = 0
    for move in range(moves):
        near = cell + offsets[move]
        mark = marks[near]
        steps[count].cell, steps[count].move = near, move
        count += not mark & barred
        walls |= <uint32_t>(mark // WALL) << (move & 31)
    if grid.allowed or (grid.set_count and walls):
        count = keep_permitted(grid, cell, walls, steps, count)
    for arc in range(first_arc(grid, cell, 0), first_arc(grid, cell, 1)):
        steps[count].cell, steps[count].move = grid.arcs.heads[arc], FIRST_ARC + arc
        count += not marks[grid.arcs.heads[arc]] & barred
    return count


cdef inline int keep_permitted(
    Grid grid, int cell, int walls, Step* steps, int listed
) noexcept nogil:
    """Drop the steps that the corner rule or `allow` forbids, and count the rest."""
    cdef int i, near, move, count = 0
    for i in range(listed):
        near, move = steps[i].cell, steps[i].move
        steps[count].cell, steps[count].move = near, move
        count += has_room(grid, move, walls) & is_allowed(grid, cell, near, move)
    return count


cdef inline double cost_of(Grid grid, int cell, Step step) noexcept nogil:
    if grid.has_plain_steps:
        return grid.lengths[step.move] * price(grid, cell, step.cell)
    return cost_of_any(grid, cell, step)


cdef inline double cost_of_any(Grid grid, int cell, Step step) noexcept nogil:
    if step.move >= FIRST_ARC:
        return grid.arcs.costs[step.move - FIRST_ARC]
    if grid.step_costs:
        cell = step.cell if grid.backward else cell
        return grid.step_costs[<int64_t>cell * grid.moves + step.move]
    cdef double length = sloped_length(grid, cell, step.cell, step.move)
    if step.move < grid.first_crossing:
        return length * price(grid, cell, step.cell)
    cdef int crossed = grid.beside[step.move * grid.set_count], ends = 1 + (grid.enter == 0.5)
    cdef double total = ends * price(grid, cell, step.cell)
    total += cost_at(grid, cell + grid.offsets[lowest_bit(crossed)])
    total += cost_at(grid, cell + grid.offsets[highest_bit(crossed)])
    return length * (total / (ends + 2))


cdef inline double length_of(Grid grid, int cell, int move) noexcept nogil:
    if move >= FIRST_ARC:
        return grid.arcs.lengths[move - FIRST_ARC]
    return level_length(grid, cell, move)


cdef inline int heading_of(Grid grid, int move) noexcept nogil:
    return grid.arcs.headings[move - FIRST_ARC] if move >= FIRST_ARC else move


cdef inline double turn_cost(Grid grid, int heading, int onward) noexcept nogil:
    return grid.turns[heading * (grid.moves + 1) + onward]


cdef inline bint has_arcs(Grid grid, int cell) noexcept nogil:
    return grid.arcs.tails and is_set(grid.arcs.tails, cell)


cdef inline int first_arc(Grid grid, int cell, int following) noexcept nogil:
    """Return the number of a cell's first arc or, with `following` 1, the one after its last."""
    if not has_arcs(grid, cell):
        return 0
    return grid.arcs.firsts[rank(grid.arcs.tails, grid.arcs.before, cell) + following]


cdef inline bint has_room(Grid grid, int move, int walls) noexcept nogil:
    """Return True if the corner rule allows a move, given the set of moves that hit a wall."""
    cdef bint room = not grid.set_count
    cdef int i
    for i in range(grid.set_count):
        room |= not grid.beside[move * grid.set_count + i] & walls
    return room


cdef inline bint is_allowed(Grid grid, int cell, int near, int move) noexcept nogil:
    if not grid.allowed:
        return True
    cdef int64_t tail = near if grid.backward else cell
    return grid.allowed[tail * (grid.moves + 7 >> 3) + (move >> 3)] >> (move & 7) & 1


cdef inline int planar_exits(Grid grid, Bytes marks, int cell, int barred) noexcept nogil:
    """Return the set of legal moves to cells that have none of the `barred` bits."""
    cdef int move, free = 0
    barred |= WALL
    for move in range(4):
        free |= (not marks[cell + grid.offsets[move]] & barred) << move
    if grid.moves == 4:
        return free
    for move in range(4, 8):
        free |= (not marks[cell + grid.offsets[move]] & barred) << move
    return free & past_corners(grid, marks, cell)


cdef inline int past_corners(Grid grid, Bytes marks, int cell) noexcept nogil:
    """Return the set of planar moves that the corner rule allows from this cell."""
    cdef int move, walls = 0
    for move in range(4):
        walls |= marks[cell + grid.offsets[move]] // WALL << move
    return grid.corner_table[walls]
