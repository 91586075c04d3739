"""The state that every search has: its query, its answer, its count and its trace."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t
from libc.time cimport CLOCKS_PER_SEC, clock, clock_t

from mazeway.kernels.bits cimport Bytes, Doubles, Ints, peek
from mazeway.kernels.grids cimport Grid, GridData
from mazeway.kernels.lists cimport Cells, Memory, new_cells, push, zeroed


cdef extern from *:
    # Totals within this factor are the same steps summed in another order.
    const double ROUNDING "(1 + 1e-12)"
    # A running total can stray further on a long route, so searches prune this much late.
    const double DRIFT "(1 + 1e-7)"

cdef enum:  # events in a trace; a search from the goal adds FROM_GOAL
    QUEUED, EXPANDED, BACKED_OUT, RESTARTED
    FROM_GOAL = 4

cdef enum:  # the bits of a cell's mark
    MOVE = 15  # 1 + the move that reached it; 0 at an end and where nothing has
    GOAL = 16
    START = 32
    CLOSED = 64
    WALL = 128
    REACHED = MOVE | START

cdef enum:
    POLL_EVERY = 65536  # expansions
    MEET_EVERY = 16384  # the same with a partner, at most
    MEETING_WINDOW = 256  # how many of the latest are looked for on the partner's side

cdef struct SearchData:
    Grid grid
    Memory memory
    Cells starts, goals, route
    Cells trace  # cell, event, cell, event...; NULL unless asked for
    double limit
    int max_moves  # the limit, where every step costs the same
    bint clipped  # whether the limit hid anything
    int64_t explored, next_poll
    Ints log  # the latest cells expanded, in a ring
    int log_mask
    Bytes marks  # a byte a cell; NULL in a search that keeps none
    Doubles distance  # NULL in a search that keeps none
    Bytes partner  # the marks of a search from the other end, on another thread; or NULL
    uint8_t halted
    bint unsettled  # expanded cells may yet improve, so a partner could not rely on them
    clock_t signals_due

ctypedef SearchData* Search


cdef inline Search new_search(Memory scratch, Memory results) except NULL:
    """The query and its route are the caller's, so they do not count as scratch memory."""
    cdef Search search = <Search>zeroed(results, sizeof(SearchData))
    search.grid, search.memory = <Grid>zeroed(results, sizeof(GridData)), scratch
    search.starts, search.goals = new_cells(results), new_cells(results)
    search.route = new_cells(results)
    return search


cdef inline int record(Search search, int cell, int event) except -1 nogil:
    if search.trace:
        push(search.trace, cell)
        push(search.trace, event)
    return 0


cdef inline int expand(Search search, int cell) except -1 nogil:
    """Count, log and trace an expansion."""
    search.log[search.explored & search.log_mask] = cell
    search.explored += 1
    return record(search, cell, EXPANDED)


cdef inline void count_expanded(Search search, int* cells, Py_ssize_t count) noexcept nogil:
    """Count many expansions at once, and log them only where a wipe or a partner will look."""
    cdef Py_ssize_t i
    if search.explored <= search.log_mask or (
        search.partner and search.explored + count + MEETING_WINDOW > search.next_poll
    ):
        for i in range(count):
            search.log[search.explored + i & search.log_mask] = cells[i]
    search.explored += count


cdef inline int poll(Search search) except -1 nogil:
    """Call between expansions. Raises KeyboardInterrupt on Ctrl-C, and InterruptedError when
    another thread has halted the search or it has met its partner."""
    return look_up(search) if search.explored >= search.next_poll else 0


cdef inline int look_up(Search search) except -1 nogil:
    search.next_poll = search.explored + POLL_EVERY
    if search.partner:
        search.next_poll = search.explored + min(<int64_t>MEET_EVERY, search.explored // 4)
    if search.partner and has_met(search):
        search.halted = True
    if not (search.partner and search.unsettled):
        settle(search)
    return heed_signals(search)


cdef inline int heed_signals(Search search) except -1 nogil:
    """A busy Python thread holds the GIL for 5 ms at a time: ask for it 20 times a second."""
    cdef clock_t now = clock()
    if now >= search.signals_due or now < search.signals_due - CLOCKS_PER_SEC:
        search.signals_due = now + CLOCKS_PER_SEC // 20
        with gil:
            PyErr_CheckSignals()
    return 0


cdef inline int settle(Search search) except -1 nogil:
    """Say that every cell expanded so far is final, and stop here if halted."""
    search.unsettled = False
    if peek(&search.halted):
        with gil:
            raise InterruptedError
    return 0


cdef inline bint has_met(Search search) noexcept nogil:
    cdef int64_t step
    cdef uint8_t theirs = 0
    for step in range(max(0, search.explored - MEETING_WINDOW), search.explored):
        theirs |= peek(search.partner + search.log[step & search.log_mask])
    return theirs & CLOSED
