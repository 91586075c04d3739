"""Straight lines across the board: scanning them 64 cells at a time, and writing them to a route.

Bits for scanning up and down are kept transposed, column by column, so that every scan reads
consecutive bits. A cell's index there is its `transposed` index.
"""

from libc.stdint cimport int64_t, uint64_t

from mazeway.kernels.support.bits cimport (
    Words, bit_at, highest_bit, lowest_bit, three_bits, word_from,
)
from mazeway.kernels.support.grids cimport DIAGONAL, LEFT, UP, Grid, row_of
from mazeway.kernels.support.lists cimport Cells, reserve
from mazeway.kernels.support.pools cimport Memory, zeroed


cdef struct StopsData:
    Words bits[4]  # for each straight move, the cells at which a scan ends
    int height

ctypedef StopsData* Stops


cdef inline Stops new_stops(Memory memory, Grid grid) except NULL nogil:
    cdef Stops stops = <Stops>zeroed(memory, sizeof(StopsData))
    stops.height = grid.size // grid.width
    return stops


cdef inline Words new_bits(Memory memory, Grid grid, int margin) except NULL nogil:
    """Allocate a bit for each cell, with room to read words `margin` cells beyond either end."""
    cdef int64_t spare = margin // 64 + 2
    return <Words>zeroed(memory, 8 * (grid.size // 64 + 1 + 2 * spare)) + spare


cdef inline int transposed(Stops stops, Grid grid, int cell) noexcept nogil:
    cdef int row = row_of(grid, cell)
    return (cell - row * grid.width) * stops.height + row


cdef inline int scan(Words bits, Py_ssize_t index, bint forward, int reach) noexcept nogil:
    """Count the steps to the next bit that is set, or return `reach` if that is fewer."""
    cdef uint64_t word
    cdef int steps = 1
    while True:
        word = word_from(bits, index + steps if forward else index - steps - 63)
        if word:
            return min(reach, steps + (lowest_bit(word) if forward else 63 - highest_bit(word)))
        steps += 64
        if steps >= reach:
            return reach


cdef inline int walls_around(Grid grid, int cell) noexcept nogil:
    """Return the walls of the 3 x 3 cells around one, row by row from the lowest bit."""
    return (
        three_bits(grid.walls, cell - grid.width - 1)
        | three_bits(grid.walls, cell - 1) << 3
        | three_bits(grid.walls, cell + grid.width - 1) << 6
    )


cdef inline void transpose(Words bits, Words columns, int width, int height) noexcept nogil:
    """Add the bits of a grid to `columns`, column by column, in blocks of 64 x 64."""
    cdef uint64_t block[64]
    cdef Py_ssize_t top, left, line, index
    for top in range(0, height, 64):
        for left in range(0, width, 64):
            for line in range(64):
                index = (top + line) * width + left
                block[line] = word_from(bits, index) if top + line < height else 0
            swap_quarters(block, 32, 0x00000000FFFFFFFFULL)
            swap_quarters(block, 16, 0x0000FFFF0000FFFFULL)
            swap_quarters(block, 8, 0x00FF00FF00FF00FFULL)
            swap_quarters(block, 4, 0x0F0F0F0F0F0F0F0FULL)
            swap_quarters(block, 2, 0x3333333333333333ULL)
            swap_quarters(block, 1, 0x5555555555555555ULL)
            for line in range(min(64, width - left)):
                index = (left + line) * height + top
                columns[index >> 6] |= block[line] << (index & 63)
                columns[(index >> 6) + 1] |= block[line] >> 1 >> (63 - (index & 63))


cdef inline void swap_quarters(Words block, int side, uint64_t low) noexcept nogil:
    """Swap the top right and bottom left quarters of every square of twice this side."""
    cdef int square, line
    cdef uint64_t differ
    for square in range(32 // side):
        for line in range(2 * side * square, 2 * side * square + side):
            differ = (block[line] >> side ^ block[line + side]) & low
            block[line] ^= differ << side
            block[line + side] ^= differ


cdef inline bint can_step(Grid grid, int cell, int down, int across) noexcept nogil:
    # The corner rule is the same for every diagonal, so the entry for up and left serves all.
    cdef int ahead = cell + down * grid.width
    cdef int beside = bit_at(grid.walls, ahead) << UP | bit_at(grid.walls, cell + across) << LEFT
    if bit_at(grid.walls, ahead + across):
        return False
    return not beside or grid.corner_table[beside] >> DIAGONAL & 1


cdef inline bint is_clear(Grid grid, int cell, int down, int across) noexcept nogil:
    """Return True if the route that `draw` makes, with the diagonal first, is legal."""
    cdef int rows, cols
    while down or across:
        rows = min(max(down, -1), 1)
        cols = min(max(across, -1), 1) if grid.moves == 8 or not down else 0
        if not can_step(grid, cell, rows, cols):
            return False
        cell, down, across = cell + rows * grid.width + cols, down - rows, across - cols
    return True


cdef inline int draw(Cells route, Grid grid, int target, bint diagonal_first) except -1 nogil:
    """Extend a route to `target` by two lines. With 4 moves, the vertical one is the diagonal."""
    cdef int cell = route.items[route.size - 1]
    cdef int down = row_of(grid, target) - row_of(grid, cell)
    cdef int across = target - cell - down * grid.width
    cdef int rows = max(down, -down), cols = max(across, -across)
    cdef int first = grid.width if down > 0 else -grid.width, second = 1 if across > 0 else -1
    if grid.moves == 8:
        first, second = first + second, first if rows > cols else second
        rows, cols = min(rows, cols), max(rows - cols, cols - rows)
    if not diagonal_first:
        first, second, rows, cols = second, first, cols, rows
    reserve(route, route.size + rows + cols)
    cdef int* cells = route.items + route.size
    cdef int step
    for step in range(rows + cols):
        cell += first if step < rows else second
        cells[step] = cell
    route.size += rows + cols
    return 0
