"""Dijkstra's algorithm on buckets, for any costs.

Cells leave the queue in unsorted batches, whose keys differ by about the cost of the cheapest
recent step. If a cell's distance improves later, the cell is expanded again (delta-stepping: Meyer
and Sanders, 2003).

A wavefront that crosses thousands of rows touches another page of memory at every step, which
makes it three times slower. So the grid is cut into bands of rows, and the range of distances into
slices. The bands take turns to expand their cells in the current slice. When none has any left,
every distance up to the end of the slice is final.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import marks, state, steps
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import bits, grids, lists, radix, terrain

from mazeway.kernels.support.board import UNLIMITED, Board

SLICE = cython.declare(cython.int, 60)
"""A slice is this many times as wide as its cheapest step."""
BAND_BITS = cython.declare(cython.int, 18)
BANDS = cython.declare(cython.int, 32)
"""A band has at least 2**18 cells, and more where there would be over this many bands."""


@cython.final
@cython.cclass
class Buckets(MarkingSearcher):
    frontier: radix.Radix  # the current band's cells in the slice
    waiting: lists.Entries  # an array, with such a list for each other band
    later: radix.Radix  # the cells beyond the slice
    waiting_bands: cython.ulonglong  # the set of bands with something waiting
    band_shift: cython.int  # a cell's index, shifted by this, is its band
    slice_end: cython.double  # the greatest distance in the slice
    farthest: cython.double  # the greatest key expanded
    uses_masks: cython.bint  # whether a bit mask can hold a cell's legal moves
    improving: lists.Cells  # for each cell of the batch, the moves that improve a neighbour
    goal: cython.int

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        pool = self.scratch
        self.frontier, self.later = radix.new_radix(pool), radix.new_radix(pool)
        grid, self.improving = self.grid, lists.new_cells(pool)
        fits_mask = board.allowed is None and grid.moves < 32
        self.uses_masks = fits_mask and (grid.square or not grid.set_count)
        self.band_shift = max(BAND_BITS, bits.highest_bit(grid.size) - 4)
        self.waiting = cython.cast(lists.Entries, lists.new_lists(pool, BANDS))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_frontier(self, cells: lists.Cells) -> cython.int:
        return lists.extend_with_cells(cells, radix.take_all(self.later))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, later = self.search, self.later
        self.keep_distances()
        if self.mark_ends():
            return True
        self.goal, self.farthest, self.frontier.span = 0, 0, search.grid.cheapest
        self.waiting_bands = 0
        for band in range(BANDS):
            self.waiting[band].size = 0
        radix.restart(later, 0, SLICE * search.grid.cheapest)
        for i in range(search.starts.size):
            radix.push(later, search.distance[search.starts.items[i]], search.starts.items[i])
        while later.size:
            if self.farthest <= max(self.slice_end, radix.lower_bound(later)) or not search.partner:
                search.unsettled = False
                if state.is_halted(search):
                    return False
            self.run_slice()
            if search.stopped:
                return False
            if self.goal and search.distance[self.goal] <= self.slice_end:
                return marks.arrive(search, self.goal)
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run_slice(self) -> cython.int:
        later, batch = self.later, radix.take(self.later)
        self.slice_end = min(later.least + later.span, radix.lower_bound(later))
        for i in range(batch.size):
            self.defer(batch.items[i].key, batch.items[i].cell)
        self.search.unsettled, cheapest = True, INFINITY
        while self.waiting_bands and not self.search.stopped:
            cheapest = min(cheapest, self.run_band(self.next_band()))
        radix.adapt(later, SLICE * cheapest)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def next_band(self) -> cython.int:
        """Return the band where the least key waits."""
        busy, best = self.waiting_bands, bits.lowest_bit(self.waiting_bands)
        while busy := busy & busy - 1:
            band = bits.lowest_bit(busy)
            if self.waiting[band].items[0].key < self.waiting[best].items[0].key:
                best = band
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run_band(self, band: cython.int) -> cython.double:
        """Expand a band's cells up to the end of the slice, and return the cheapest step made."""
        search, frontier, waiting = self.search, self.frontier, self.waiting + band
        radix.restart(frontier, waiting.items[0].key, frontier.span)
        for i in range(waiting.size):
            self.queue(band, waiting.items[i].key, waiting.items[i].cell)
        waiting.size, cheapest = 0, INFINITY
        self.waiting_bands ^= cython.cast(cython.ulonglong, 1) << band
        while frontier.size:
            batch = radix.take(frontier)
            self.filter_batch(batch)
            step = self.expand(band, batch) if self.uses_masks else self.expand_any(band, batch)
            if self.uses_masks and search.grid.arcs.count:
                _keep_cells_with_arcs(search.grid, batch)
                step = min(step, self.expand_any(band, batch))
            self.farthest = max(self.farthest, min(radix.greatest(frontier), self.slice_end))
            # Cheaper steps end the slice sooner, or many cells would have to be expanded again.
            self.slice_end = min(self.slice_end, frontier.least + SLICE * step)
            cheapest = min(cheapest, step)
            radix.adapt(frontier, step)
            if state.is_due(search) and self.must_stop():
                break
        return cheapest

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def filter_batch(self, batch: lists.Entries) -> cython.int:
        """Drop the entries that are stale, and put back those beyond the slice or at a goal."""
        search, entries, distance = self.search, batch.items, self.search.distance
        for i in range(batch.size):
            entries[i].cell *= entries[i].key <= distance[entries[i].cell]
        kept: cython.Py_ssize_t = 0
        for i in range(batch.size):
            entries[kept] = entries[i]
            kept += entries[i].cell != 0
        batch.size = 0
        for i in range(kept):
            cell, key = entries[i].cell, entries[i].key
            if search.marks[cell] & state.GOAL and key <= self.slice_end:
                self.goal, self.slice_end = cell, key
            if key > self.slice_end or cell == self.goal:
                radix.push(self.later, key, cell)
            else:
                search.marks[cell] |= state.CLOSED
                state.expand(search, cell)
                entries[batch.size] = entries[i]
                batch.size += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, band: cython.int, batch: lists.Entries) -> cython.double:
        """Expand a batch, and return the cheapest step that it made.

        Which moves improve a cell cannot be predicted. So they are first found with no branch, in
        a loop of their own, where the waits for memory overlap. On terrain that loop uses a lower
        bound on each move's cost, and only the moves that pass get their exact cost.
        """
        search, grid, entries = self.search, self.grid, batch.items
        lists.reserve(self.improving, batch.size)
        sets, cheapest = self.improving.items, bits.bits_of(INFINITY)
        for i in range(batch.size):
            lengths = terrain.least_lengths(grid, entries[i].cell)
            sets[i] = _improving_moves(search, entries[i].key, entries[i].cell, lengths)
        for i in range(batch.size):
            cell, key, moves = entries[i].cell, entries[i].key, sets[i]
            offsets = grids.offsets_at(grid, cell)
            while moves:
                move = bits.lowest_bit(moves)
                moves &= moves - 1
                near = cell + offsets[move]
                step = terrain.sloped_length(grid, cell, near, move) * grids.price(grid, cell, near)
                if marks.relax(search, cell, near, move, key + step):
                    cheapest = min(cheapest, bits.bits_of(step))
                    self.queue(band, key + step, near)
        return bits.from_bits(cheapest)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand_any(self, band: cython.int, batch: lists.Entries) -> cython.double:
        search, grid, found = self.search, self.grid, self.search.steps
        cheapest = bits.bits_of(INFINITY)
        for i in range(batch.size):
            cell, key = batch.items[i].cell, batch.items[i].key
            count: cython.int = 0
            listed = steps.list_steps(search, grid, cell, 0)
            for j in range(listed):
                found[j].cost = steps.cost_of(grid, cell, found[j])
                found[j].cell *= key + found[j].cost < search.distance[found[j].cell]
            for j in range(listed):
                found[count] = found[j]
                count += found[j].cell != 0
            for j in range(count):
                if marks.relax(search, cell, found[j].cell, found[j].move, key + found[j].cost):
                    cheapest = min(cheapest, bits.bits_of(found[j].cost))
                    self.queue(band, key + found[j].cost, found[j].cell)
        return bits.from_bits(cheapest)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def queue(self, band: cython.int, key: cython.double, cell: cython.int) -> cython.int:
        if key > self.slice_end:
            return radix.push(self.later, key, cell)
        if cell >> self.band_shift == band:
            return radix.push(self.frontier, key, cell)
        return self.defer(key, cell)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def defer(self, key: cython.double, cell: cython.int) -> cython.int:
        """Add an entry to its band's waiting list, whose first entry has the least key."""
        waiting = self.waiting + (cell >> self.band_shift)
        self.waiting_bands |= cython.cast(cython.ulonglong, 1) << (cell >> self.band_shift)
        lists.append(waiting, key, cell)
        if key < waiting.items[0].key:
            last = waiting.size - 1
            waiting.items[0], waiting.items[last] = waiting.items[last], waiting.items[0]
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _improving_moves(
    search: state.Search, key: cython.double, cell: cython.int, lengths: bits.Doubles
) -> cython.int:
    """Return the set of legal moves from a cell that, at these lengths, improve a neighbour."""
    grid, distance, mark = search.grid, search.distance, search.marks
    offsets, left = grids.offsets_at(grid, cell), grid.leave * grids.cost_at(grid, cell)
    better: cython.int = 0
    walls: cython.int = 0
    for move in range(grid.moves - 1, -1, -1):
        near = cell + offsets[move]
        step = lengths[move] * (left + grid.enter * grids.cost_at(grid, near))
        better, walls = 2 * better + (key + step < distance[near]), 2 * walls + (mark[near] >> 7)
    return better & ~walls & (grid.corner_table[walls & 15] if grid.set_count else -1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _keep_cells_with_arcs(grid: grids.Grid, batch: lists.Entries) -> cython.void:
    count, batch.size = batch.size, 0
    for i in range(count):
        if steps.has_arcs(grid, batch.items[i].cell):
            batch.items[batch.size] = batch.items[i]
            batch.size += 1
