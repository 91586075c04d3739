"""Lower bounds from landmarks, on the cost from the start to a cell and from the cell to the goal.

The table has a row for each patch of 4 x 8 cells and each landmark. It holds the cells' distances
from the landmark, in whole units, rounded down. A query reads only the rows of the few landmarks
that suit it best, and computes the bounds of a whole patch when it first reaches that patch.
"""

from libc.stdint cimport int64_t, uint16_t, uint32_t
from libc.string cimport memset

from mazeway.kernels.support.bits cimport Bytes, Ints, prefetch
from mazeway.kernels.support.grids cimport Grid, row_of
from mazeway.kernels.support.lists cimport Cells, new_cells, push, reserve
from mazeway.kernels.support.pools cimport Memory, zeroed


cdef enum:
    ROWS = 4
    COLS = 8
    PATCH = 32
    CHOSEN = 8  # landmarks for one query: 4 to 12 are about equally fast, and more are slower

ctypedef fused Distance:
    uint16_t
    uint32_t

cdef struct Landmark:
    int number
    int64_t start, goal  # the distances of the query's ends from it

cdef struct BoundsData:
    Bytes table
    int item_size, count  # there are at least CHOSEN landmarks
    int across  # the number of patches across the maze
    bint is_two_way  # whether every way costs the same in both directions
    Landmark chosen[9]
    Ints places  # for each patch: the index of its bounds in `found`, -1 if prefetched, or 0
    Cells patches  # those whose place is not 0
    Cells found  # for a patch, PATCH bounds from the start and then PATCH to the goal

ctypedef BoundsData* Bounds
ctypedef uint32_t* Units


cdef inline Bounds new_bounds(Memory memory, int64_t patches) except NULL nogil:
    cdef Bounds bounds = <Bounds>zeroed(memory, sizeof(BoundsData))
    bounds.places = <Ints>zeroed(memory, patches * sizeof(int))
    bounds.patches, bounds.found = new_cells(memory), new_cells(memory)
    return bounds


cdef inline void choose(Bounds bounds, Grid grid, int start, int goal) noexcept nogil:
    """Forget the last query's bounds, and choose the landmarks farthest behind the start.

    If ways cost the same in both directions, half are those farthest beyond the goal instead.
    """
    for i in range(bounds.patches.size):
        bounds.places[bounds.patches.items[i]] = 0
    bounds.patches.size, bounds.found.size = 0, 1
    cdef int64_t first = place_of(bounds, grid, start), last = place_of(bounds, grid, goal)
    cdef Landmark* chosen = bounds.chosen
    cdef Landmark new
    cdef int hole, dropped = CHOSEN // 2 if bounds.is_two_way else CHOSEN
    for number in range(bounds.count):
        new.number, hole = number, min(number, <int>CHOSEN)
        new.start, new.goal = distance_at(bounds, first, number), distance_at(bounds, last, number)
        while hole and chosen[hole - 1].goal - chosen[hole - 1].start < new.goal - new.start:
            chosen[hole] = chosen[hole - 1]
            hole -= 1
        chosen[hole] = new
        for hole in range(dropped, CHOSEN if number >= CHOSEN else 0):
            chosen[hole] = chosen[hole + 1]


cdef inline int prefetch_cell(Bounds bounds, Grid grid, int cell) except -1 nogil:
    """Prefetch the rows that a cell's bounds will need."""
    cdef int64_t patch = place_of(bounds, grid, cell) // PATCH
    if bounds.places[patch]:
        return 0
    bounds.places[patch] = -1
    for i in range(CHOSEN):
        prefetch(row_for(bounds, patch, bounds.chosen[i].number))
    return push(bounds.patches, patch)


cdef inline Units look_up(Bounds bounds, Grid grid, int cell) except NULL nogil:
    """Point at a cell's bound from the start. Its bound to the goal is PATCH items later.

    Each may be up to a unit too high.
    """
    cdef int64_t place = place_of(bounds, grid, cell)
    if bounds.places[place // PATCH] <= 0:
        add_patch(bounds, place // PATCH)
    return <Units>bounds.found.items + bounds.places[place // PATCH] + place % PATCH


cdef inline int64_t place_of(Bounds bounds, Grid grid, int cell) noexcept nogil:
    cdef uint32_t row = row_of(grid, cell), col = cell - row * grid.width
    cdef int64_t patch = row // ROWS * bounds.across + col // COLS
    return patch * PATCH + row % ROWS * COLS + col % COLS


cdef inline Bytes row_for(Bounds bounds, int64_t patch, int landmark) noexcept nogil:
    return bounds.table + (patch * bounds.count + landmark) * PATCH * bounds.item_size


cdef inline int64_t distance_at(Bounds bounds, int64_t place, int landmark) noexcept nogil:
    cdef Bytes row = row_for(bounds, place // PATCH, landmark)
    if bounds.item_size == 2:
        return (<uint16_t*>row)[place % PATCH]
    return (<uint32_t*>row)[place % PATCH]


cdef inline int add_patch(Bounds bounds, int64_t patch) except -1 nogil:
    cdef Cells found = bounds.found
    if not bounds.places[patch]:
        push(bounds.patches, patch)
    reserve(found, found.size + 2 * PATCH)
    cdef Bytes rows = row_for(bounds, patch, 0)
    if bounds.item_size == 2:
        compare(bounds, <uint16_t*>rows, <Units>found.items + found.size)
    else:
        compare(bounds, <uint32_t*>rows, <Units>found.items + found.size)
    bounds.places[patch] = found.size
    found.size += 2 * PATCH
    return 0


cdef inline void compare(Bounds bounds, Distance* rows, Units found) noexcept nogil:
    """Compute a patch's bounds. The loops are written so that a compiler can vectorize them."""
    cdef Distance most[4][32]
    cdef Distance* row
    cdef int i, cell
    memset(most, 0, sizeof(most))
    for i in range(CHOSEN):
        row = rows + bounds.chosen[i].number * PATCH
        widen(row, <Distance>bounds.chosen[i].start, most[0], most[1])
        widen(row, <Distance>bounds.chosen[i].goal, most[3], most[2])
    for cell in range(PATCH):
        found[cell], found[PATCH + cell] = most[0][cell], most[2][cell]
    for cell in range(PATCH if bounds.is_two_way else 0):
        found[cell] = max(most[0][cell], most[1][cell])
        found[PATCH + cell] = max(most[2][cell], most[3][cell])


cdef inline void widen(
    Distance* row, Distance end, Distance* farther, Distance* nearer
) noexcept nogil:
    """Record by how much, at most, each cell is farther from a landmark than an end, or nearer."""
    cdef Distance greater
    cdef Py_ssize_t cell
    for cell in range(PATCH):
        greater = max(row[cell], end)
        farther[cell] = max(farther[cell], <Distance>(greater - end))
        nearer[cell] = max(nearer[cell], <Distance>(greater - row[cell]))
