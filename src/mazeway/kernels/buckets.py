"""Dijkstra's algorithm on a ring of buckets, for costs within a bounded ratio.

Every cell in the first bucket has its final distance, so a bucket needs no order of its own.
"""

import cython
from cython.cimports.mazeway.kernels import bits, core, grids, marks, ring
from cython.cimports.mazeway.kernels.marking import MarkingSearcher

from mazeway.kernels.board import Board
from mazeway.kernels.searcher import UNLIMITED


@cython.final
@cython.cclass
class Buckets(MarkingSearcher):
    BYTES_PER_CELL = 9.0

    frontier: ring.Ring

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        grid = self.search.grid
        self.frontier = ring.new_ring(self.search.memory, grid.cheapest, grid.dearest)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, mark, frontier = self.search, self.search.marks, self.frontier
        self.keep_distances()
        if self.mark_ends():
            return True
        ring.clear(frontier)
        admitted = self.admit(0)
        goal: cython.int = 0
        while frontier.size:
            bucket = ring.take(frontier)
            for i in range(bucket.size):
                if i + 4 < bucket.size:
                    _prefetch_around(search, bucket.items[i + 4].cell)
                cell = bucket.items[i].cell
                if mark[cell] & core.GOAL:
                    goal = goal if goal and search.distance[goal] <= search.distance[cell] else cell
                elif not mark[cell] & core.CLOSED:
                    self.expand(cell)
            if goal:
                return marks.arrive(search, goal)
            admitted = self.admit(admitted)
            core.poll(search)
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def admit(self, first: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Queue the starts, from the `first` on, whose head starts the ring can now hold."""
        starts, distance = self.search.starts, self.search.distance
        while first < starts.size:
            start = starts.items[first]
            if not self.search.marks[start] & core.MOVE and not ring.offer(
                self.frontier, distance[start], start
            ):
                break
            first += 1
        return first

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, cell: cython.int) -> cython.int:
        search, grid = self.search, self.search.grid
        search.marks[cell] |= core.CLOSED
        core.expand(search, cell)
        so_far = search.distance[cell]
        moves = marks.exits(grid, search.marks, cell, core.CLOSED)
        while moves:
            move = bits.lowest_bit(moves)
            moves &= moves - 1
            near = cell + grid.offsets[move]
            cost = so_far + grid.lengths[move] * grids.price(grid, cell, near)
            if marks.relax(search, cell, move, cost):
                ring.push(self.frontier, cost, near)
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _prefetch_around(search: core.Search, cell: cython.int) -> cython.void:
    grid = search.grid
    for row in range(-1, 2):
        near: cython.Py_ssize_t = cell + row * grid.width
        bits.prefetch(search.marks + near)
        bits.prefetch(search.distance + near)
        bits.prefetch(cython.cast(bits.Bytes, grid.costs) + near * grid.cost_size)
