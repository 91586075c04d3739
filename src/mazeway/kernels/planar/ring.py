"""Dijkstra's algorithm on a ring of buckets, for costs within a narrow range (Dinitz, 1978).

A bucket is as wide as the cheapest step, so no cell in it can improve another, and they are all
expanded in any order. Which steps improve a neighbour cannot be predicted, so nothing branches on
that: every step is written to a list, whose end moves on only if it does.
"""

import cython
from cython.cimports.mazeway.kernels.general import marks, state
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, lists

from mazeway.kernels.support.board import UNLIMITED, Board

BUCKETS = cython.declare(cython.int, 64)
"""`NARROW_COSTS` keeps every step within one turn of this many."""

NARROWING = cython.declare(cython.double, 1 - 1e-6)
"""Buckets are a little narrower than a step, so that rounding cannot keep a step inside one."""


@cython.final
@cython.cclass
class Ring(MarkingSearcher):
    buckets: lists.Cells  # an array of lists
    improving: lists.Steps

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.buckets = cython.cast(lists.Cells, lists.new_lists(self.scratch, BUCKETS))
        self.improving = cython.cast(lists.Steps, lists.new_lists(self.scratch, 1))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid = self.search, self.grid
        self.keep_distances()
        if self.mark_ends():
            return True
        for i in range(BUCKETS):
            self.buckets[i].size = 0
        lists.extend(self.buckets, search.starts.items, search.starts.size)
        waiting, turn = search.starts.size, 0
        while waiting:
            bucket, turn = self.buckets + turn, (turn + 1) % BUCKETS
            waiting -= bucket.size
            if goal := _close(search, bucket):
                return marks.arrive(search, goal)
            lists.reserve(self.improving, 8 * bucket.size + 1)
            if grid.moves == 8 and grid.cost_size == 1:  # constants, for a tighter loop
                count = _list_improving(search, bucket, self.improving.items, 8, 1)
            elif grid.moves == 8 and grid.cost_size == 4:
                count = _list_improving(search, bucket, self.improving.items, 8, 4)
            else:
                count = _list_improving(
                    search, bucket, self.improving.items, grid.moves, grid.cost_size
                )
            bucket.size = 0
            waiting += self.relax(count)
            if state.is_due(search) and self.must_stop():
                return False
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def relax(self, count: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Take the listed steps that still improve a cell, and count the cells that they queue."""
        search, buckets, steps = self.search, self.buckets, self.improving.items
        distance, mark, limit = search.distance, search.marks, search.limit
        per_bucket = 1 / (NARROWING * search.grid.cheapest)
        queued: cython.Py_ssize_t = 0
        for i in range(count):
            cost, cell = steps[i].cost, steps[i].cell
            if cost > limit:
                search.clipped = True
                continue
            is_better: cython.int = cost < distance[cell]
            distance[cell] = bits.lesser(cost, distance[cell])
            mark[cell] ^= (mark[cell] ^ steps[i].move + 1) & state.MOVE & -is_better
            bucket = buckets + (cython.cast(cython.ulonglong, cost * per_bucket) & BUCKETS - 1)
            lists.push(bucket, cell)
            bucket.size -= 1 - is_better
            queued += is_better
        return queued


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _close(search: state.Search, bucket: lists.Cells) -> cython.int:
    """Close a bucket's cells and drop those closed before. Return its cheapest goal, or 0."""
    mark, distance, cells = search.marks, search.distance, bucket.items
    kept: cython.Py_ssize_t = 0
    goal: cython.int = 0
    for i in range(bucket.size):
        cells[kept] = cell = cells[i]
        kept += not mark[cell] & state.CLOSED
        mark[cell] |= state.CLOSED
        if mark[cell] & state.GOAL and distance[cell] < distance[goal]:
            goal = cell
    bucket.size = kept
    state.count_expanded(search, cells, kept)
    return goal


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _list_improving(
    search: state.Search,
    bucket: lists.Cells,
    steps: lists.StepArray,
    moves: cython.int,
    cost_size: cython.int,
) -> cython.Py_ssize_t:
    """List the steps from a bucket's cells that lower a neighbour's distance, and count them."""
    grid, distance, costs = search.grid, search.distance, search.grid.costs
    leave, enter, width = grid.leave, grid.enter, cython.cast(cython.Py_ssize_t, grid.width)
    down, across = grid.lengths[grids.DOWN], grid.lengths[grids.RIGHT]
    diagonal, step = grid.lengths[grids.DIAGONAL], steps
    for i in range(bucket.size):
        cell = bucket.items[i]
        so_far, legal = distance[cell], grids.legal_moves(grid, cell)
        left = leave * arrays.number_at(costs, cost_size, cell)
        for move in range(moves):
            near = cell + grids.rows_of(move) * width + grids.cols_of(move)
            length = down if move < grids.LEFT else across if move < grids.DIAGONAL else diagonal
            cost = so_far + length * (left + enter * arrays.number_at(costs, cost_size, near))
            is_better: cython.int = (cost < distance[near]) & legal >> move
            step.cost, step.cell, step.move = cost, cython.cast(cython.int, near), move
            step += is_better
    return step - steps
