"""The state of every search: its query, its route, its count of expansions and its trace."""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazeway.kernels.support.bits cimport Bytes, Doubles, Ints, load_shared, store_shared
from mazeway.kernels.support.grids cimport Grid
from mazeway.kernels.support.interrupts cimport Interrupt
from mazeway.kernels.support.lists cimport Cells, Step, new_cells, push
from mazeway.kernels.support.pools cimport Memory, zeroed


cdef extern from "<float.h>":
    # Totals within this factor are the same steps summed in another order.
    const double ROUNDING "(1 + 1e-12)"
    # Rounding errors grow along a route, so a search prunes only this far beyond its limit.
    const double DRIFT "(1 + 1e-7)"
    # The relative error of adding one step. Any larger difference between costs is real.
    const double LAST_BITS "(4 * DBL_EPSILON)"

cdef enum:  # events in a trace; a search from the goal adds FROM_GOAL
    QUEUED, EXPANDED, BACKED_OUT, RESTARTED
    FROM_GOAL = 4

cdef enum:  # why a search has found no route
    UNREACHABLE, OVER_LIMIT, OVER_BUDGET, HALTED

cdef enum:  # the bits of a cell's mark
    MOVE = 15  # 1 + the move that reached it; 0 at an end and where nothing has
    ELSEWHERE = 15  # in place of a move that does not fit: the table of parents has the cell
    GOAL = 16
    START = 32
    CLOSED = 64
    WALL = 128
    REACHED = MOVE | START
    SIDES = START | GOAL  # a search from both ends marks each cell with the end that reached it

cdef enum:
    MEET_EVERY = 16384  # the most expansions between checks for a meeting with the other thread
    MEETING_WINDOW = 256  # how many of the latest are shown to the partner

cdef struct SearchData:
    Grid grid
    Grid reverse  # the moves that undo those of `grid`; the same where it has them all
    Interrupt interrupt
    Step* steps  # those that `list_steps` last found
    Cells starts, goals, route
    Cells trace  # cell, event, cell, event...; NULL unless asked for
    int facing[2]  # the heading at the start, by its `parity`
    double limit
    int max_moves  # the limit, where every step costs the same
    bint clipped  # whether the limit kept it from some cell
    bint stopped  # whether the search ended early
    int status  # why it did
    int64_t explored, next_poll
    double progress  # the share of the way to the goal that a search with a heuristic has come
    double progress_scale, budget  # for a `Budget`; the budget is 0 until it is worked out
    int64_t stalled, all_stalled  # expansions with no progress: since the last, and in all
    Ints log  # the latest cells expanded, in a ring
    int log_mask
    Bytes marks  # a byte a cell; NULL in a search that keeps none
    uint64_t eight_marks[256]  # for each byte of walls
    Ints parents  # NULL where every move fits a mark
    Doubles distance  # NULL in a search that keeps none
    int shown[256]  # some cells that it has expanded, or 0: all that another thread reads of it
    Ints partner  # those that a search from the other end shows; or NULL
    bint unsettled  # expanded cells may yet improve, so a partner could not rely on them

ctypedef SearchData* Search


cdef inline Search new_search(Grid grid, Grid reverse, Memory memory) except NULL:
    cdef int most_steps = max(grid.most_steps, reverse.most_steps)
    cdef Search search = <Search>zeroed(memory, sizeof(SearchData))
    search.grid, search.reverse = grid, reverse
    search.facing[0] = search.facing[1] = grid.moves
    search.steps = <Step*>zeroed(memory, (most_steps + 1) * sizeof(Step))
    search.starts, search.goals = new_cells(memory), new_cells(memory)
    search.route = new_cells(memory)
    for byte in range(1, 256):
        search.eight_marks[byte] = search.eight_marks[byte >> 1] << 8 | (byte & 1) * WALL
    return search


cdef inline double tie_share(Grid grid) noexcept nogil:
    """Return the share of a total within which a heuristic makes two keys equal."""
    return ROUNDING - 1 if grid.planar and not grid.costs else LAST_BITS


cdef inline int record(Search search, int cell, int event) except -1 nogil:
    if search.trace:
        push(search.trace, cell)
        push(search.trace, event)
    return 0


cdef inline Grid grid_for(Search search, int side) noexcept nogil:
    return search.grid if side & START else search.reverse


cdef inline int record_expansion(
    Search search, int side, int cell, Ints new, Py_ssize_t count
) except -1 nogil:
    """Trace an expansion by one side, and the cells that it queued."""
    record(search, cell, EXPANDED + (FROM_GOAL if side == GOAL else 0))
    return record_queued(search, side, new, count)


cdef inline int record_queued(
    Search search, int side, Ints cells, Py_ssize_t count
) except -1 nogil:
    cdef Py_ssize_t i
    for i in range(count if search.trace else 0):
        record(search, cells[i], QUEUED + (FROM_GOAL if side == GOAL else 0))
    return 0


cdef inline int expand(Search search, int cell) except -1 nogil:
    """Count, log and trace an expansion."""
    search.log[search.explored & search.log_mask] = cell
    search.explored += 1
    return record(search, cell, EXPANDED)


cdef inline void count_expanded(Search search, int* cells, Py_ssize_t count) noexcept nogil:
    """Count many expansions at once, and log them only if a wipe or the other thread needs it."""
    cdef Py_ssize_t i
    if search.explored <= search.log_mask or (
        search.partner and search.explored + count + MEETING_WINDOW > search.next_poll
    ):
        for i in range(count):
            search.log[search.explored + i & search.log_mask] = cells[i]
    search.explored += count


cdef inline bint is_due(Search search) noexcept nogil:
    """Return True if it is time to ask `Searcher.must_stop`."""
    return search.explored >= search.next_poll


cdef inline bint stop(Search search, int status) noexcept nogil:
    """End a search early, and return True."""
    search.stopped, search.status = True, status
    return True


cdef inline bint is_halted(Search search) noexcept nogil:
    """Stop the search if another thread has halted it. Return True if so."""
    return load_shared(&search.interrupt.halted) and stop(search, HALTED)


cdef inline bint has_met(Search search) noexcept nogil:
    """Publish the latest cells expanded. Return True if we have closed one of the partner's."""
    cdef int64_t step
    cdef uint8_t ours = 0
    for step in range(max(0, search.explored - MEETING_WINDOW), search.explored):
        store_shared(search.shown + step % MEETING_WINDOW, search.log[step & search.log_mask])
    for step in range(MEETING_WINDOW):
        ours |= search.marks[load_shared(search.partner + step)]
    return ours & CLOSED
