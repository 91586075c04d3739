"""Stopping a long loop: for Ctrl-C, or because another thread says so."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t
from libc.time cimport CLOCKS_PER_SEC, clock, clock_t

from mazeway.kernels.support.bits cimport load_shared, store_shared


cdef enum:
    POLL_EVERY = 65536  # units of work, each about one expansion

cdef struct InterruptData:
    int64_t work, next_check
    clock_t signals_due
    int halted  # any thread may set it

ctypedef InterruptData* Interrupt


cdef inline int tick(Interrupt interrupt, int64_t work) except -1 nogil:
    """Count work. Raises KeyboardInterrupt on Ctrl-C, and InterruptedError once halted."""
    interrupt.work += work
    if interrupt.work >= interrupt.next_check:
        interrupt.next_check = interrupt.work + POLL_EVERY
        heed_halt(interrupt)
        heed_signals(interrupt)
    return 0


cdef inline void set_halted(Interrupt interrupt, bint halted) noexcept nogil:
    store_shared(&interrupt.halted, halted)


cdef inline int heed_halt(Interrupt interrupt) except -1 nogil:
    if load_shared(&interrupt.halted):
        with gil:
            raise InterruptedError
    return 0


cdef inline int heed_signals(Interrupt interrupt) except -1 nogil:
    """Check for Ctrl-C at most 20 times a second, since waiting for the GIL can take 5 ms."""
    cdef clock_t now = clock()
    if now >= interrupt.signals_due or now < interrupt.signals_due - CLOCKS_PER_SEC:
        interrupt.signals_due = now + CLOCKS_PER_SEC // 20
        with gil:
            PyErr_CheckSignals()
    return 0
