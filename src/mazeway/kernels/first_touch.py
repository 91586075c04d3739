"""Dijkstra's algorithm for four moves of equal length that charge the cell entered.

Every way into a cell then costs the same, so the first neighbour to be expanded is its best: a
first touch is final, as in BFS, and there is no table of distances. That needs the exact order,
so each bucket of the ring is sorted, unless its keys are all equal, as whole costs make them.

A flood may also run backward, charging the cell left. Its keys then include a cell's own cost all
the same, and a cell's distance is its parent's key.
"""

import cython
from cython.cimports.mazeway.kernels import bits, core, grids, lists, marks, ring, sorting
from cython.cimports.mazeway.kernels.marking import MarkingSearcher

from mazeway.kernels.board import Board
from mazeway.kernels.searcher import UNLIMITED


@cython.final
@cython.cclass
class FirstTouch(MarkingSearcher):
    frontier: ring.Ring
    ordered: lists.Entries
    touched: lists.Entries
    counts: lists.Cells

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        grid = self.search.grid
        self.frontier = ring.new_ring(self.search.memory, grid.cheapest, grid.dearest)
        self.ordered = lists.new_entries(self.search.memory)
        self.touched = lists.new_entries(self.search.memory)
        self.counts = lists.new_cells(self.search.memory)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid = self.search, self.search.grid
        if self.mark_ends():
            return True
        ring.clear(self.frontier)
        for i in range(search.starts.size):
            start = search.starts.items[i]
            ring.push(
                self.frontier, grid.leave * grid.lengths[0] * grids.cost_at(grid, start), start
            )
        while self.frontier.size:
            bucket = sorting.in_order(ring.take(self.frontier), self.ordered, self.counts)
            goal = self.expand(bucket)
            if goal:
                return marks.arrive(search, goal)
            self.queue_touched()
            core.poll(search)
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, bucket: lists.Entries) -> cython.int:
        """List the new neighbours, each with its parent's distance. Return a goal, or 0."""
        search, mark, width = self.search, self.search.marks, self.search.grid.width
        lists.reserve(self.touched, 4 * bucket.size + 1)
        entries, touched = bucket.items, self.touched.items
        log, log_mask, explored, trace = search.log, search.log_mask, search.explored, search.trace
        tail: cython.Py_ssize_t = 0
        goal: cython.int = 0
        for i in range(bucket.size):
            cell, key, first = entries[i].cell, entries[i].key, tail
            if mark[cell] & core.GOAL:
                goal = cell
                break
            mark[cell] |= core.CLOSED
            log[explored & log_mask] = cell
            explored += 1
            tail = _visit(mark, cell - width, grids.UP, key, touched, tail)
            tail = _visit(mark, cell + width, grids.DOWN, key, touched, tail)
            tail = _visit(mark, cell - 1, grids.LEFT, key, touched, tail)
            tail = _visit(mark, cell + 1, grids.RIGHT, key, touched, tail)
            if trace:
                core.record(search, cell, core.EXPANDED)
                for j in range(first, tail):
                    core.record(search, touched[j].cell, core.QUEUED)
        self.touched.size, search.explored = tail, explored
        return goal

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def queue_touched(self) -> cython.int:
        search, grid, touched = self.search, self.search.grid, self.touched.items
        for i in range(self.touched.size):
            cell = touched[i].cell
            key = touched[i].key + grid.lengths[0] * grids.cost_at(grid, cell)
            distance = touched[i].key if grid.leave else key
            if distance > search.limit:
                search.clipped = True
                continue
            ring.push(self.frontier, key, cell)
            if search.distance:
                search.distance[cell] = distance
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _visit(
    mark: bits.Bytes,
    cell: cython.int,
    move: cython.int,
    key: cython.double,
    touched: lists.EntryArray,
    tail: cython.Py_ssize_t,
) -> cython.Py_ssize_t:
    touched[tail].key, touched[tail].cell = key, cell
    return tail + marks.touch(mark, cell, move, core.REACHED | core.WALL)
