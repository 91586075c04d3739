"""Bit sets."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

ctypedef uint8_t* Bytes
ctypedef int* Ints
ctypedef double* Doubles
ctypedef uint64_t* Words


cdef extern from "intrinsics.h" nogil:
    int lowest_bit(uint64_t word)  # the word must not be 0
    int highest_bit(uint64_t word)  # the word must not be 0
    double lesser(double one, double other)  # these two never branch; neither may be NaN
    double greater(double one, double other)
    void prefetch(const void* address)
    int load_shared(const int* place)  # these two are atomic, for what another thread uses too
    void store_shared(int* place, int value)


cdef inline int bit_at(Bytes bits, int index) noexcept nogil:
    return bits[index >> 3] >> (index & 7) & 1


cdef inline void set_bit(Bytes bits, int index) noexcept nogil:
    bits[index >> 3] |= 1 << (index & 7)


cdef inline bint is_set(Words bits, int index) noexcept nogil:
    return bits[index >> 6] >> (index & 63) & 1


cdef inline int three_bits(Bytes bits, int index) noexcept nogil:
    cdef Bytes pair = bits + (index >> 3)
    return (pair[0] | pair[1] << 8) >> (index & 7) & 7


cdef inline int count_bits(uint64_t word) noexcept nogil:
    # Compilers turn this into one instruction where there is one.
    word -= word >> 1 & 0x5555555555555555ULL
    word = (word & 0x3333333333333333ULL) + (word >> 2 & 0x3333333333333333ULL)
    return ((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56


cdef inline int rank(Words bits, Ints before, int index) noexcept nogil:
    """Count the set bits below one that is set. `before` has that count for each word."""
    return before[index >> 6] + count_bits(bits[index >> 6] << (63 - (index & 63))) - 1


cdef inline uint64_t word_from(Words bits, Py_ssize_t index) noexcept nogil:
    """Return the 64 bits that begin at any bit."""
    cdef int shift = index & 63
    return bits[index >> 6] >> shift | bits[(index >> 6) + 1] << 1 << (63 - shift)


cdef inline uint64_t bits_of(double number) noexcept nogil:
    """Numbers from 0 up are in the order of their bits, which compare with no branch."""
    cdef uint64_t bits
    memcpy(&bits, &number, 8)
    return bits & 0x7FFFFFFFFFFFFFFFULL  # a zero may be negative


cdef inline double from_bits(uint64_t bits) noexcept nogil:
    cdef double number
    memcpy(&number, &bits, 8)
    return number
