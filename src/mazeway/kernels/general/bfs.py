"""Breadth-first search, from one end or from both.

The queue is kept as two lists, this level and the next. Each mark says which side reached the cell,
and the search ends when one side sees a mark of the other. In a search from the start alone, only
the goals have the other side's mark.
"""

import cython
from cython.cimports.mazeway.kernels.general import marks, state, steps, touching
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import lists

from mazeway.kernels.support.board import UNLIMITED, Board


@cython.cclass
class Bfs(MarkingSearcher):
    forward: lists.Cells
    backward: lists.Cells
    following: lists.Cells
    both_ends: cython.bint

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.forward = lists.new_cells(self.scratch)
        self.backward = lists.new_cells(self.scratch)
        self.following = lists.new_cells(self.scratch)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_frontier(self, cells: lists.Cells) -> cython.int:
        return lists.extend(cells, self.forward.items, self.forward.size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, following = self.search, self.following
        forward, backward = self.forward, self.backward
        if self.mark_ends():
            return True
        forward.size = backward.size = 0
        lists.extend(forward, search.starts.items, search.starts.size)
        if self.both_ends:
            lists.extend(backward, search.goals.items, search.goals.size)
            state.record_queued(search, state.GOAL, backward.items, backward.size)
        for depth in range(1, search.max_moves + 1):
            from_goal: cython.bint = self.both_ends and backward.size < forward.size
            level, side = (backward, state.GOAL) if from_goal else (forward, state.START)
            if meeting := _expand(search, level, following, side):
                return _join(search, meeting, side)
            if not following.size:
                return False
            for i in range(following.size if search.distance else 0):
                search.distance[following.items[i]] = depth * search.grid.cheapest
            if from_goal:
                backward, following = following, backward
            else:
                forward, following = following, forward
            self.forward, self.backward, self.following = forward, backward, following
            if state.is_due(search) and self.must_stop():
                return False
        search.clipped = True
        return False


@cython.cclass
class Bidirectional(Bfs):
    """Expands a whole level of the smaller side at a time, so the first meeting is the best."""

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.both_ends = True


@cython.cfunc
@cython.nogil
def _expand(
    search: state.Search, level: lists.Cells, following: lists.Cells, side: cython.int
) -> cython.int:
    """Expand a level into the following one. Return a cell next to the other side, or 0."""
    by = touching.toucher(search, side + state.CLOSED)  # a queued cell's depth is final
    if by.square == 4 and not by.has_arcs and not search.trace:
        return _expand_as(by, level, following, True)
    return _expand_as(by, level, following, False)


@cython.cfunc
@cython.inline
@cython.nogil
def _expand_as(
    by: touching.Toucher, level: lists.Cells, following: lists.Cells, is_plain: cython.bint
) -> cython.int:
    """With `is_plain` a constant, the compiler makes a tighter loop for the commonest case."""
    search, side, cells, count = by.search, by.stamp & state.SIDES, level.items, level.size
    if is_plain:
        by.square, by.has_arcs = 4, False
    lists.reserve(following, touching.room_for(by.grid, count))
    tail = following.items
    meeting: cython.int = 0
    for i in range(count):
        if i + touching.AHEAD < count:
            touching.look_ahead(by, cells[i + touching.AHEAD])
        touched = touching.touch_around(by, cells[i], tail)
        if not is_plain and search.trace:
            state.record_expansion(search, side, cells[i], tail, touched.count)
        tail += touched.count
        if touched.seen & (side ^ state.SIDES):
            meeting, count = cells[i], i + 1
            break
    following.size = tail - following.items
    state.count_expanded(search, cells, count)
    return meeting


@cython.cfunc
@cython.nogil
def _join(search: state.Search, cell: cython.int, side: cython.int) -> cython.bint:
    """Write the route through `cell` and its neighbour on the other side."""
    steps.list_steps(search, state.grid_for(search, side), cell, side)
    state.record_queued(search, side, cython.address(search.steps[0].cell), 1)
    return marks.join(search, side, cell, search.steps[0].cell)
