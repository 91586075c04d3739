"""Joins two searches that ran toward each other, each with its own marks.

While they run, neither reads the other's marks: they show each other a few cells, through atomics.
Once both have closed one cell, a shortest route leaves the forward search by a cell of its frontier
that the backward search has reached too. Which one is not known without the distances, so the
forward search runs once more, confined to those cells and the ways back from them: a sliver.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import marks, state
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import interrupts, lists

from mazeway.kernels.general.searcher import Answer


def ready(side: MarkingSearcher, partner: MarkingSearcher) -> None:
    """Wipe a side, so that no old mark looks like a meeting, and give it its partner."""
    with cython.nogil:
        side.reset(INFINITY)
    for i in range(state.MEETING_WINDOW):
        side.search.shown[i] = 0
    side.search.partner = partner.search.shown


def part(side: MarkingSearcher) -> None:
    """Make a side a searcher of its own again."""
    side.search.partner = cython.NULL
    interrupts.set_halted(side.interrupt, False)


def explored(side: MarkingSearcher) -> int:
    return side.search.explored


def join(forward: MarkingSearcher, backward: MarkingSearcher, limit: cython.double) -> Answer:
    """Finish the query of a forward search that was interrupted."""
    search, other = forward.search, backward.search
    before = search.explored + other.explored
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
        search.explored = max(before, search.log_mask + 1)  # so that the next wipe is of all
        before -= search.explored
        search.stopped = False
        found = forward.run_within(limit)
    cells, cost, length, count, status = forward.answer(found)
    return cells, cost, length, count + before, status


@cython.cfunc
@cython.nogil
def _list_ancestors(search: state.Search, cell: cython.int, cells: lists.Cells) -> cython.int:
    """Follow the moves back, and rub them out so that no way is followed twice."""
    while search.marks[cell] & state.MOVE:
        child, cell = cell, marks.parent_of(search, search.grid, cell)
        search.marks[child] &= ~state.MOVE
        lists.push(cells, cell)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _confine(search: state.Search, kept: lists.Cells) -> cython.void:
    """Wipe the kept cells, and surround them with cells that look finished."""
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
