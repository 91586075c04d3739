"""Joins two searches that ran toward each other on two threads, each with its own marks.

While they run, neither reads the other's marks: each publishes its latest cells through atomics,
and they stop once some cell has been expanded by both. A shortest route then passes through a cell
of the forward frontier that the backward search has reached too. The marks hold no distances that
would say which. So the forward search runs again, confined to those cells and to the paths from
them to the two ends, which are a small part of the maze.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import marks, state
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import interrupts, lists

from mazeway.kernels.general.searcher import Answer


def pair(side: MarkingSearcher, partner: MarkingSearcher) -> None:
    """Give a side its partner. Wipe it first, so that no old mark looks like a meeting."""
    with cython.nogil:
        side.reset(INFINITY)
    for i in range(state.MEETING_WINDOW):
        side.search.shown[i] = 0
    side.search.partner = partner.search.shown


def unpair(side: MarkingSearcher) -> None:
    """Undo `pair`, and any halt."""
    side.search.partner = cython.NULL
    interrupts.set_halted(side.interrupt, False)


def explored(side: MarkingSearcher) -> int:
    return side.search.explored


def join(forward: MarkingSearcher, backward: MarkingSearcher, limit: cython.double) -> Answer:
    """Return the answer to the query, after the two searches have met and stopped."""
    search, other = forward.search, backward.search
    explored_before = search.explored + other.explored
    kept = search.route
    overlap: cython.Py_ssize_t = 0
    with cython.nogil:
        forward.list_frontier(kept)
        for i in range(kept.size):
            kept.items[overlap] = kept.items[i]
            overlap += other.marks[kept.items[i]] & state.REACHED != 0
        kept.size = overlap
        for i in range(overlap):
            _list_ancestors(search, kept.items[i], kept)
            _list_ancestors(other, kept.items[i], kept)
        lists.extend(kept, search.starts.items, search.starts.size)
        lists.extend(kept, search.goals.items, search.goals.size)
        _confine(search, kept)
        kept.size = 0
        # A count past the size of the log makes the next wipe clear every cell.
        search.explored = max(explored_before, search.log_mask + 1)
        explored_before -= search.explored
        search.stopped = False
        found = forward.run_within(limit)
    cells, cost, length, count, status = forward.answer(found)
    return cells, cost, length, count + explored_before, status


@cython.cfunc
@cython.nogil
def _list_ancestors(search: state.Search, cell: cython.int, cells: lists.Cells) -> cython.int:
    """Add the path from a cell back to its end. Erase its moves, so that none is followed twice."""
    while search.marks[cell] & state.MOVE:
        child, cell = cell, marks.parent_of(search, search.grid, cell)
        search.marks[child] &= ~state.MOVE
        lists.push(cells, cell)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _confine(search: state.Search, kept: lists.Cells) -> cython.void:
    """Clear the marks of the kept cells, and mark their other neighbours as already expanded."""
    mark, grid = search.marks, search.grid
    for i in range(kept.size):
        for move in range(grid.moves):
            near = kept.items[i] + grid.offsets[move]
            mark[near] |= state.START | state.CLOSED
            if search.distance:
                search.distance[near] = 0
    for i in range(kept.size):
        mark[kept.items[i]] = 0
        if search.distance:
            search.distance[kept.items[i]] = INFINITY
