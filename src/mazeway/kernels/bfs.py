"""Breadth-first search, from one end or from both.

The queue is kept as two lists, this level and the next. Whether a neighbour is new cannot be
predicted, so the loop does not branch on it: it always writes the neighbour to the queue, and
moves the tail on only if it was new. Each mark says which side reached the cell, and the search
ends when one side sees the other's mark; searching from one end, that is the goal's.
"""

import cython
from cython.cimports.mazeway.kernels import bits, core, lists, marks
from cython.cimports.mazeway.kernels.marking import MarkingSearcher

from mazeway.kernels.board import Board
from mazeway.kernels.searcher import UNLIMITED


@cython.cclass
class Bfs(MarkingSearcher):
    forward: lists.Cells
    backward: lists.Cells
    spare: lists.Cells
    both_ends: cython.bint

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.forward = lists.new_cells(self.search.memory)
        self.backward = lists.new_cells(self.search.memory)
        self.spare = lists.new_cells(self.search.memory)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_frontier(self, cells: lists.Cells) -> cython.int:
        return lists.extend(cells, self.forward.items, self.forward.size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, forward, backward, spare = self.search, self.forward, self.backward, self.spare
        if self.mark_ends():
            return True
        forward.size = backward.size = 0
        lists.extend(forward, search.starts.items, search.starts.size)
        if self.both_ends:
            lists.extend(backward, search.goals.items, search.goals.size)
            _record_queued(search, backward, 0, backward.size, core.GOAL)
        for depth in range(1, search.max_moves + 1):
            from_goal: cython.bint = self.both_ends and backward.size < forward.size
            level, side = (backward, core.GOAL) if from_goal else (forward, core.START)
            meeting = _spread(search, level, spare, side)
            if meeting:
                return _join(search, meeting, side)
            if not spare.size:
                return False
            for i in range(spare.size if search.distance else 0):
                search.distance[spare.items[i]] = depth * search.grid.cheapest
            if from_goal:
                backward, spare = spare, backward
            else:
                forward, spare = spare, forward
            self.forward, self.backward, self.spare = forward, backward, spare
            core.poll(search)
        search.clipped = True
        return False


@cython.cclass
class Bidirectional(Bfs):
    """Each round takes a whole level of the side with fewer cells, so the first meeting is best."""

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.both_ends = True


@cython.cfunc
@cython.inline
@cython.nogil
def _spread(
    search: core.Search, level: lists.Cells, following: lists.Cells, side: cython.int
) -> cython.int:
    """Expand a level into the following one. Return a cell next to the other side, or 0."""
    grid, mark, cells = search.grid, search.marks, level.items
    lists.reserve(following, grid.moves * level.size + 1)
    queue, width, other = following.items, grid.width, side ^ (core.START | core.GOAL)
    count = level.size
    reached = side + core.CLOSED  # a queued cell's depth is final
    plain: cython.bint = grid.moves == 4 and not search.trace
    tail: cython.Py_ssize_t = 0
    meeting: cython.int = 0
    for i in range(count):
        cell: cython.Py_ssize_t = cells[i]
        first = tail
        # All four loads come first, so that none has to wait for a store to the queue.
        up: cython.int = mark[cell - width]
        down: cython.int = mark[cell + width]
        left: cython.int = mark[cell - 1]
        right: cython.int = mark[cell + 1]
        seen = up | down | left | right
        tail = _visit(mark, cell - width, up, reached + 1, queue, tail)
        tail = _visit(mark, cell + width, down, reached + 2, queue, tail)
        tail = _visit(mark, cell - 1, left, reached + 3, queue, tail)
        tail = _visit(mark, cell + 1, right, reached + 4, queue, tail)
        if not plain:
            legal = marks.corner_rule(grid, mark, cell)
            for move in range(4, grid.moves):
                if legal >> move & 1:
                    near = cell + grid.offsets[move]
                    seen |= mark[near]
                    tail = _visit(mark, near, mark[near], reached + move + 1, queue, tail)
            core.record(search, cell, core.EXPANDED + _trace_side(side))
            _record_queued(search, following, first, tail, side)
        if seen & other:
            meeting, count = cell, i + 1
            break
    following.size = tail
    core.count_expanded(search, cells, count)
    return meeting


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _visit(
    mark: bits.Bytes,
    cell: cython.Py_ssize_t,
    old: cython.int,
    new: cython.int,
    queue: bits.Ints,
    tail: cython.Py_ssize_t,
) -> cython.Py_ssize_t:
    mark[cell] = old if old else new
    queue[tail] = cell
    return tail + (old == 0)


@cython.cfunc
@cython.nogil
def _join(search: core.Search, cell: cython.int, side: cython.int) -> cython.bint:
    """Write the route through `cell` and its neighbour on the other side."""
    move = bits.lowest_bit(
        marks.exits(search.grid, search.marks, cell, side)
        & ~marks.exits(search.grid, search.marks, cell, core.START | core.GOAL)
    )
    near = cell + search.grid.offsets[move]
    core.record(search, near, core.QUEUED + _trace_side(side))
    marks.arrive(search, cell if side == core.START else near)
    marks.walk_back(search, near if side == core.START else cell)
    return True


@cython.cfunc
@cython.nogil
def _record_queued(
    search: core.Search,
    cells: lists.Cells,
    first: cython.Py_ssize_t,
    stop: cython.Py_ssize_t,
    side: cython.int,
) -> cython.int:
    for i in range(first, stop if search.trace else first):
        core.record(search, cells.items[i], core.QUEUED + _trace_side(side))
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _trace_side(side: cython.int) -> cython.int:
    return core.FROM_GOAL if side == core.GOAL else 0
