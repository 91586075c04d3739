"""Squares of 2 x 2 cells, looked at 64 at a time."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from mazeway.kernels.support.bits cimport Ints, Words, count_bits, lowest_bit, word_from


cdef extern from *:
    const uint64_t EVEN "0x5555555555555555ULL"

cdef struct Counts:
    int64_t open  # cells
    int64_t clear  # squares with no wall
    int64_t corners  # with one
    int64_t pinches  # with two that touch at a corner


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


cdef inline int find_pillars(Words walls, int64_t width, int64_t size) noexcept nogil:
    """Find a corner that is a wall in every square of a tiling. Return 2 * row + col, or -1."""
    cdef uint64_t seen
    cdef int64_t row, col, beyond
    cdef int corners = 15
    for row in range(size // width):
        seen = 0
        for col in range(0, width, 64):
            beyond = max(col + 64 - width, 0)
            seen |= ~word_from(walls, row * width + col) << beyond >> beyond
        corners &= ~(((seen & EVEN != 0) + 2 * (seen & ~EVEN != 0)) << 2 * (row & 1))
        if not corners:
            return -1
    return lowest_bit(corners)


cdef inline uint64_t pairs_to_bytes(uint64_t pairs) noexcept nogil:
    """Give each of the first eight pairs of bits a byte."""
    pairs = (pairs & 0xFF | (pairs & 0xFF00) << 24) & 0x000000FF000000FFULL
    pairs = (pairs | pairs << 12) & 0x000F000F000F000FULL
    return (pairs | pairs << 6) & 0x0303030303030303ULL


cdef inline int list_doors(Ints onward, int doors, int room, Ints listed) noexcept nogil:
    """Write four doors of a room, of which the open ones come first, and count those."""
    cdef int four[4]
    for i in range(4):
        four[i] = 4 * room + onward[4 * doors + i]
    memcpy(listed, four, 16)
    return 0x4332322132212110ULL >> 4 * doors & 7
