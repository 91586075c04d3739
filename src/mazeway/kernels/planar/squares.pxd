"""Patterns in squares of 2 x 2 cells, read from the wall bits 64 cells at a time."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from mazeway.kernels.support.bits cimport Bytes, Ints, Words, count_bits, lowest_bit, word_from


cdef extern from *:
    const uint64_t EVEN "0x5555555555555555ULL"  # bits 0, 2, 4...

cdef enum:
    WORDS_AT_ONCE = 64

cdef struct Counts:
    int64_t open  # open cells
    int64_t clear  # squares with no wall
    int64_t corners  # squares with one wall
    int64_t pinches  # squares with two walls, which touch at a corner


cdef inline Counts count(Words walls, int64_t width, int64_t size) noexcept nogil:
    cdef Counts found = Counts(0, 0, 0, 0)
    cdef uint64_t here, right, below, beyond, falling, rising
    cdef int64_t word
    for word in range((size - width + 62) // 64):
        here, right = ~walls[word], ~word_from(walls + word, 1)
        below, beyond = ~word_from(walls + word, width), ~word_from(walls + word, width + 1)
        falling, rising = here & beyond, right & below
        found.open += count_bits(here)
        found.clear += count_bits(falling & rising)
        found.corners += count_bits(falling & (right ^ below) | rising & (here ^ beyond))
        found.pinches += count_bits(falling & ~(right | below) | rising & ~(here | beyond))
    return found


cdef inline int64_t count_junctions(Words walls, int64_t width, int64_t size) noexcept nogil:
    """Count the open cells that have three or four open neighbours."""
    cdef uint64_t up, down, left, right, three
    cdef int64_t word, found = 0
    for word in range((size - 2 * width + 63) // 64):
        up, down = ~walls[word], ~word_from(walls + word, 2 * width)
        left, right = ~word_from(walls + word, width - 1), ~word_from(walls + word, width + 1)
        three = up & down & (left | right) | left & right & (up | down)
        found += count_bits(three & ~word_from(walls + word, width))
    return found


cdef inline int open_positions(Words walls, int64_t width, int64_t row) noexcept nogil:
    """Return a bit for each position within a square at which this row has an open cell."""
    cdef uint64_t seen = 0
    cdef int64_t col, beyond
    for col in range(0, width, 64):
        beyond = max(col + 64 - width, 0)
        seen |= ~word_from(walls, row * width + col) << beyond >> beyond
    return ((seen & EVEN != 0) + 2 * (seen & ~EVEN != 0)) << 2 * (row & 1)


cdef inline int find_pillars(Words walls, int64_t width, int64_t size) noexcept nogil:
    """Tile the grid with squares, and find a position that is a wall in every one of them.

    Return that position within the square as 2 * row + col, or -1 if there is none.
    """
    cdef int64_t row
    cdef int positions = 15
    for row in range(size // width):
        positions &= ~open_positions(walls, width, row)
        if not positions:
            return -1
    return lowest_bit(positions)


cdef inline int which_pillars(Words walls, int64_t width, int64_t size) noexcept nogil:
    """Do as `find_pillars` where pillars are known to exist, which a few rows usually settle."""
    cdef int64_t row
    cdef int positions = 15
    for row in range(size // width):
        positions &= ~open_positions(walls, width, row)
        if count_bits(positions) == 1:
            break
    return lowest_bit(positions)


cdef inline uint64_t door_pairs(Words walls, int cell, int step) noexcept nogil:
    """Return two bits for each of 32 rooms: whether the cells a step before and after are open."""
    return ~word_from(walls, cell - step) & EVEN | (~word_from(walls, cell + step) & EVEN) << 1


cdef inline void describe_rooms(
    Words walls, int cell, int width, int count, uint8_t wall, Bytes rooms
) noexcept nogil:
    """Write a byte for each of `count` rooms in a row: its open doors, plus `wall` if it is one.

    Up to 31 more bytes are written. The bits are gathered first, so that compilers can turn the
    loop that unpacks them into vector instructions.
    """
    cdef uint64_t vertical[WORDS_AT_ONCE]
    cdef uint64_t horizontal[WORDS_AT_ONCE]
    cdef uint64_t closed[WORDS_AT_ONCE]
    cdef Py_ssize_t i, words
    cdef int j
    while count > 0:
        words = min((count + 31) // 32, <int>WORDS_AT_ONCE)
        for i in range(words):
            vertical[i], horizontal[i] = door_pairs(walls, cell, width), door_pairs(walls, cell, 1)
            closed[i] = word_from(walls, cell)
            cell += 64
        for i in range(8 * words):
            for j in range(4):
                rooms[4 * i + j] = (
                    (<Bytes>vertical)[i] >> 2 * j & 3
                    | ((<Bytes>horizontal)[i] >> 2 * j & 3) << 2
                    | (wall if (<Bytes>closed)[i] & 1 << 2 * j else 0)
                )
        rooms, count = rooms + 32 * words, count - 32 * words


cdef inline int list_doors(Ints onward, int doors, int room, Ints listed) noexcept nogil:
    """Write a room's four doors to `listed`, the open ones first. Return how many are open."""
    cdef int four[4]
    for i in range(4):
        four[i] = 4 * room + onward[4 * doors + i]
    memcpy(listed, four, 16)
    return 0x4332322132212110ULL >> 4 * doors & 7  # digit n is the number of bits in n
