"""Dijkstra's algorithm for moves of equal length, from one end or from both.

With such moves, a route pays once for each cell between its ends, under any rule of charging. A
cell's key is the cost of the route up to it plus its own cost. So the first of its neighbours to be
expanded is its best parent: the first touch is final, as in BFS, and no distances are stored.

That holds only if cells are expanded in exact order. They are expanded in sorted batches, so that
the reads of their neighbours' costs overlap. If a neighbour's key then falls within the batch, the
expansions after that key are undone.

From both ends, a cell belongs to the side that touches it first. Keys are stored only for the cells
where the sides meet. The route passes through the two neighbours there whose keys add up to least.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import marks, patches, routes, state, steps, touching
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import (
    arrays,
    bits,
    grids,
    lists,
    radix,
    sorting,
    visits,
)

from mazeway.kernels.support.board import UNLIMITED, Board

MIN_PATCHED_SIDE = cython.declare(cython.int, 1500)
"""The costs are copied into patches only if both sides are longer than this. That saves a quarter
of the time from 2001 cells a side up, and nothing at 1101."""
PATCH_AFTER = cython.declare(cython.int, 400_000)
"""The copy is made after this many expansions, and one more for every 32 cells of the maze."""


@cython.cclass
class FirstTouch(MarkingSearcher):
    forward: radix.Radix
    backward: radix.Radix
    both_ends: cython.bint
    ordered: lists.Entries
    counts: lists.Cells
    touched: lists.Cells
    sources: lists.Cells  # for each touched cell, the place in the batch of the cell before it
    costs: lists.Entries  # room for a double for each touched cell
    bordering: lists.Cells  # the places in the batch of the cells beside the other side
    border: visits.Visits  # the keys of the cells where the sides meet
    best: cython.double  # the cost of the best route so far; its sides meet at the next three
    best_side: cython.int
    best_cell: cython.int
    best_near: cython.int
    patched: bits.Bytes  # the costs in patches, once a search has gone far; or NULL

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        pool = self.scratch
        self.forward, self.backward = radix.new_radix(pool), radix.new_radix(pool)
        self.ordered, self.counts = lists.new_entries(pool), lists.new_cells(pool)
        self.touched, self.sources = lists.new_cells(pool), lists.new_cells(pool)
        self.costs, self.bordering = lists.new_entries(pool), lists.new_cells(pool)
        self.border = visits.new_visits(pool)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def build_tables(self) -> cython.void:
        marks.mark_walls(self.search)
        self.patched = cython.NULL  # it held the costs of the previous maze

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_frontier(self, cells: lists.Cells) -> cython.int:
        if self.best < INFINITY:  # goals are never queued, so add the one that was met
            for move in range(self.grid.moves):
                if self.best_cell + self.grid.offsets[move] == self.best_near:
                    marks.set_parent(self.search, self.best_near, self.best_cell, move)
            lists.push(cells, self.best_near)
        return lists.extend_with_cells(cells, radix.take_all(self.forward))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid, forward, backward = self.search, self.grid, self.forward, self.backward
        if self.mark_ends():
            return True
        self.best = INFINITY
        visits.forget(self.border)
        self.queue_ends(state.START, search.starts, grid.leave)
        self.queue_ends(state.GOAL, search.goals, grid.enter)
        lead: cython.Py_ssize_t = 0  # how many more expansions the start's side has made
        while forward.size and not (search.goals.size and self.is_decided()):
            if self.both_ends and backward.size and lead > 0:
                lead -= self.advance(state.GOAL)
            else:
                lead += self.advance(state.START)
            if not self.patched and search.explored > PATCH_AFTER + grid.size // 32:
                self.copy_into_patches()
            if state.is_due(search) and self.must_stop():
                return False
        if search.goals.size:
            self.meet_all(state.START, radix.take_all(forward))
            self.meet_all(state.GOAL, radix.take_all(backward))
        return self.best < INFINITY and marks.join(
            search, self.best_side, self.best_cell, self.best_near
        )

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def queue_ends(self, side: cython.int, ends: lists.Cells, share: cython.double) -> cython.int:
        """Queue one side's ends, each with the share of its cost that a route pays."""
        grid, queue = self.grid, self.forward if side == state.START else self.backward
        length, least = share * grid.lengths[0], INFINITY
        for i in range(ends.size):
            least = min(least, length * grids.cost_at(grid, ends.items[i]))
        radix.restart(queue, least, grid.cheapest)
        for i in range(ends.size):
            radix.push(queue, key := length * grids.cost_at(grid, ends.items[i]), ends.items[i])
            if side == state.GOAL:
                visits.visit(self.border, ends.items[i], key)
        if side == state.GOAL and self.both_ends:
            state.record_queued(self.search, side, ends.items, ends.size)
        return 0

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def is_decided(self) -> cython.bint:
        """Return True if no route that has not been seen yet could be the answer."""
        unseen = self.forward.least + self.backward.least
        if self.backward.size and unseen > self.search.limit:
            self.search.clipped = True
        return not self.backward.size or unseen >= self.best or unseen > self.search.limit

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def advance(self, side: cython.int) -> cython.Py_ssize_t:
        """Expand one side's next batch. Return how many of the expansions were not undone."""
        search, queue = self.search, self.forward if side == state.START else self.backward
        batch = radix.take(queue)
        batch = sorting.in_order(
            batch, queue.least, radix.greatest(queue), self.ordered, self.counts
        )
        self.touch(side, batch)
        horizon = self.fetch_costs(queue, batch)
        entries, touched, sources = batch.items, self.touched, self.sources.items
        count = batch.size
        while entries[count - 1].key > horizon:
            count -= 1
        for i in range(count, batch.size):
            radix.push(queue, entries[i].key, entries[i].cell)
        while touched.size and sources[touched.size - 1] >= count:
            search.marks[lists.pop(touched)] = 0
        batch.size = count
        self.queue_touched(side, queue, batch)
        for i in range(self.bordering.size):
            if (place := self.bordering.items[i]) < count:
                self.meet(side, entries[place].key, entries[place].cell)
        self.close(side, batch)
        return count

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def touch(self, side: cython.int, batch: lists.Entries) -> cython.int:
        by = touching.toucher(self.search, side)
        lists.reserve(self.touched, touching.room_for(by.grid, batch.size))
        lists.reserve(self.sources, self.touched.capacity)
        entries, new, sources = batch.items, self.touched.items, self.sources.items
        tail: cython.Py_ssize_t = 0
        self.bordering.size = 0
        for i in range(batch.size):
            touching.look_ahead(by, entries[min(i + touching.AHEAD, batch.size - 1)].cell)
            touched = touching.touch_around(by, entries[i].cell, new + tail)
            for j in range(8):
                sources[tail + j] = i
            for j in range(8, touched.count):
                sources[tail + j] = i
            tail += touched.count
            if touched.seen & (side ^ state.SIDES):
                lists.push(self.bordering, i)
        self.touched.size = tail
        return 0

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def fetch_costs(self, queue: radix.Radix, batch: lists.Entries) -> cython.double:
        """Fetch the touched cells' costs, and return the least of their keys."""
        grid, count, sources = self.grid, self.touched.size, self.sources.items
        lists.reserve(self.costs, count // 2 + 1)
        costs, entries = cython.cast(bits.Doubles, self.costs.items), batch.items
        patches.gather(grid, self.patched, self.touched.items, count, costs)
        length = grid.lengths[0]
        least = horizon = bits.bits_of(INFINITY)
        for i in range(count):
            least = min(least, bits.bits_of(costs[i]))
            horizon = min(horizon, bits.bits_of(entries[sources[i]].key + length * costs[i]))
        radix.adapt(queue, length * bits.from_bits(least))
        return bits.from_bits(horizon)

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def queue_touched(
        self, side: cython.int, queue: radix.Radix, batch: lists.Entries
    ) -> cython.int:
        search, grid, entries = self.search, self.grid, batch.items
        touched, sources = self.touched.items, self.sources.items
        costs, length = cython.cast(bits.Doubles, self.costs.items), grid.lengths[0]
        on_arrival = length * (grid.enter if side == state.START else grid.leave)
        limit, distances = search.limit, search.distance
        for i in range(self.touched.size):
            before = entries[sources[i]].key
            if (distance := before + on_arrival * costs[i]) > limit:
                search.clipped = True
                continue
            radix.push(queue, before + length * costs[i], touched[i])
            if distances:
                distances[touched[i]] = distance
        return 0

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def close(self, side: cython.int, batch: lists.Entries) -> cython.int:
        """Count a batch's expansions. Also log, mark and trace them, where that is needed."""
        search, entries, sources = self.search, batch.items, self.sources.items
        if search.explored <= search.log_mask or search.partner:
            for i in range(batch.size):
                search.marks[entries[i].cell] |= state.CLOSED
                search.log[search.explored + i & search.log_mask] = entries[i].cell
        search.explored += batch.size
        stop: cython.Py_ssize_t = 0
        for i in range(batch.size if search.trace else 0):
            first = stop
            while stop < self.touched.size and sources[stop] == i:
                stop += 1
            new = self.touched.items + first
            state.record_expansion(search, side, entries[i].cell, new, stop - first)
        return 0

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def meet_all(self, side: cython.int, entries: lists.Entries) -> cython.int:
        for i in range(entries.size):
            self.meet(side, entries.items[i].key, entries.items[i].cell)
        return 0

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def meet(self, side: cython.int, key: cython.double, cell: cython.int) -> cython.int:
        """If a cell borders the other side, store its key, and look for a better route there."""
        search, border = self.search, self.border
        for i in range(steps.list_steps(search, state.grid_for(search, side), cell, side)):
            near = search.steps[i].cell
            if not search.marks[near]:
                continue
            visits.visit(border, cell, key)
            number = visits.number_of(border, near)
            total = key + border.items[number].cost if number else INFINITY
            if total < self.best or (
                total == self.best < INFINITY
                and self.distance_from_line(cell, near)
                < self.distance_from_line(self.best_cell, self.best_near)
            ):
                self.best, self.best_side, self.best_cell, self.best_near = total, side, cell, near
        return 0

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def distance_from_line(self, cell: cython.int, near: cython.int) -> cython.double:
        search = self.search
        return routes.distance_from_line(search, cell) + routes.distance_from_line(search, near)

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def copy_into_patches(self) -> cython.int:
        """Copy the costs into patches, if the maze is large both ways and memory is ample."""
        grid, memory = self.grid, self.scratch
        count = patches.count_for(grid)
        side = min(grid.width, grid.size // grid.width)
        has_room: cython.bint = 2 * count * grid.cost_size < memory.allowed - memory.used
        if grid.axes == 2 and side > MIN_PATCHED_SIDE and count < 1 << 30 and has_room:
            with cython.gil:
                self.patched = arrays.uint8s(self.allocate(count * grid.cost_size, np.uint8))
            patches.fill(grid, self.patched)
        return 0


@cython.cclass
class BidirectionalFirstTouch(FirstTouch):
    """Gives both ends equal work, which is quick even if one lies deep in expensive ground."""

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.both_ends = True
