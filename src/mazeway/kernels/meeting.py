"""Joins two searches that ran toward each other, each with its own marks.

Once both have expanded one cell, some shortest route has a cell that both have reached, each by
a shortest way. Which one is not known without the distances, so the forward search runs once more,
confined to the cells that both reached and the ways back from them: a sliver of the maze.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels import bits, core, lists
from cython.cimports.mazeway.kernels.marking import MarkingSearcher

from mazeway.kernels.searcher import Answer


def ready(side: MarkingSearcher, partner: MarkingSearcher | None) -> None:
    """Wipe a side, so that no old mark looks like a meeting, and show it its partner's marks."""
    with cython.nogil:
        side.reset(INFINITY)
    side.search.partner = cython.NULL if partner is None else partner.search.marks
    side.search.halted = False


def explored(side: MarkingSearcher) -> int:
    return side.search.explored


def join(forward: MarkingSearcher, backward: MarkingSearcher, limit: cython.double) -> Answer:
    """Finish the query of a forward search that was interrupted."""
    search, other = forward.search, backward.search
    before = search.explored + other.explored
    search.partner, search.halted = cython.NULL, False
    kept = search.route
    with cython.nogil:
        _list_overlap(search, other, kept)
        overlap = kept.size
        for i in range(overlap):
            _list_ancestors(search, kept.items[i], kept)
            _list_ancestors(other, kept.items[i], kept)
        lists.extend(kept, search.starts.items, search.starts.size)
        lists.extend(kept, search.goals.items, search.goals.size)
        _close_all_but(search, kept)
        kept.size = 0
        search.explored = max(before, search.log_mask + 1)  # so that the next wipe is of all
        before -= search.explored
        found = forward.run_within(limit)
    cells, cost, length, count, clipped = forward.answer(found)
    return cells, cost, length, count + before, clipped


@cython.cfunc
@cython.nogil
def _list_overlap(search: core.Search, other: core.Search, cells: lists.Cells) -> cython.int:
    mine, theirs = cython.cast(bits.Words, search.marks), cython.cast(bits.Words, other.marks)
    reached = ~cython.cast(cython.ulonglong, 0) // 255 * core.REACHED
    for word in range((search.grid.size + 7) // 8):
        if mine[word] & reached and theirs[word] & reached:
            for cell in range(8 * word, 8 * word + 8):
                if search.marks[cell] & core.REACHED and other.marks[cell] & core.REACHED:
                    lists.push(cells, cython.cast(cython.int, cell))
    return 0


@cython.cfunc
@cython.nogil
def _list_ancestors(search: core.Search, cell: cython.int, cells: lists.Cells) -> cython.int:
    """Follow the moves back, and rub them out so that no way is followed twice."""
    while search.marks[cell] & core.MOVE:
        move = (search.marks[cell] & core.MOVE) - 1
        search.marks[cell] &= ~core.MOVE
        cell -= search.grid.offsets[move]
        lists.push(cells, cell)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _close_all_but(search: core.Search, kept: lists.Cells) -> cython.void:
    mark, size = search.marks, search.grid.size
    for cell in range(size):
        mark[cell] |= core.START | core.CLOSED
    for i in range(kept.size):
        mark[kept.items[i]] = 0
        if search.distance:
            search.distance[kept.items[i]] = INFINITY
