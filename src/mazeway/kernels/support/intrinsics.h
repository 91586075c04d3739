/* The few operations that portable C lacks, for each compiler. */
#pragma once
#include <Python.h>
#include <math.h>
#include <stdint.h>

#if PY_BIG_ENDIAN
#error "mazeway needs a little-endian machine: its kernels read the same bits as bytes and as words"
#endif

/* Each form is one instruction on its processor, where the other would be a branch or a call. */
#if defined(__aarch64__)
static inline double lesser(double a, double b) { return fmin(a, b); }
static inline double greater(double a, double b) { return fmax(a, b); }
#else
static inline double lesser(double a, double b) { return a < b ? a : b; }
static inline double greater(double a, double b) { return a > b ? a : b; }
#endif

#if defined(_MSC_VER)
#include <intrin.h>
static inline int lowest_bit(uint64_t x) { unsigned long i; _BitScanForward64(&i, x); return (int)i; }
static inline int highest_bit(uint64_t x) { unsigned long i; _BitScanReverse64(&i, x); return (int)i; }
static inline void prefetch(const void *address) { (void)address; }
static inline int load_shared(const int *place) { return __iso_volatile_load32(place); }
static inline void store_shared(int *place, int value) { __iso_volatile_store32(place, value); }
#else
static inline int lowest_bit(uint64_t x) { return __builtin_ctzll(x); }
static inline int highest_bit(uint64_t x) { return 63 - __builtin_clzll(x); }
static inline void prefetch(const void *address) { __builtin_prefetch(address); }
static inline int load_shared(const int *place) { return __atomic_load_n(place, __ATOMIC_RELAXED); }
static inline void store_shared(int *place, int value) { __atomic_store_n(place, value, __ATOMIC_RELAXED); }
#endif
