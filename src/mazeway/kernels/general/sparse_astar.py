"""A* for any grid and any ends, which takes time and memory only for the cells that it explores.

It reads the walls from their bits, and keeps what it has reached in `pages`, so it has no table to
fill beforehand. It settles ties as `best_first` does, and its queue is a radix heap.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import heuristics, pages, state, steps
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, lists, pools, radix

from mazeway.kernels.support.board import UNLIMITED, Board

MAX_TARGETS = cython.declare(cython.int, 8)
"""The heuristic is the distance to the nearest of up to this many goals. With more goals that would
take too long, so it is the distance to their bounding box."""


@cython.final
@cython.cclass
class SparseAStar(Searcher):
    closed: bits.Bytes  # a bit for each cell that has been expanded
    is_goal: bits.Bytes  # NULL until a query has several goals
    reached: pages.Pages
    ties: lists.Cells  # the cells whose f is the least
    frontier: radix.Radix  # the others
    targets: heuristics.Heuristic  # an array: one for each goal, or a single one for all of them
    target_count: cython.int
    lengths: bits.Doubles  # from the cell being expanded to each target
    longest_move: cython.double
    nearest: cython.double  # the least length left from a cell that has been expanded

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.closed = self.new_bits()
        numbers = arrays.ints(self.allocate(board.size // pages.PAGE + 1, np.int32))
        self.reached = pages.new_pages(self.scratch, numbers)
        self.ties, self.frontier = lists.new_cells(self.scratch), radix.new_radix(self.scratch)
        size = MAX_TARGETS * cython.sizeof(heuristics.HeuristicData)
        self.targets = cython.cast(heuristics.Heuristic, pools.zeroed(self.uncounted, size))
        self.lengths = arrays.doubles(self.keep(np.zeros(MAX_TARGETS)))
        self.longest_move = max(board.moves.lengths, default=0)

    @cython.cfunc
    def new_bits(self) -> bits.Bytes:
        return arrays.uint8s(self.allocate(self.grid.size // 8 + 8, np.uint8))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid, ties = self.search, self.grid, self.ties
        self.begin()
        whole = self.nearest
        head: cython.Py_ssize_t = 0
        while ties.size or self.next_level():
            # A stack heads straight for the goal, but would wander across cells that cost nothing.
            cell = lists.pop(ties) if grid.cheapest else lists.shift(ties, cython.address(head))
            if bits.bit_at(self.closed, cell):
                continue
            if self.is_at_goal(cell):
                return self.write_route(cell)
            self.expand(cell)
            if state.is_due(search):
                search.progress = 1 - self.nearest / whole if whole else 0
                if self.must_stop():
                    return False
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def begin(self) -> cython.int:
        search, grid = self.search, self.grid
        goals = search.goals
        self.target_count = goals.size if 0 < goals.size <= MAX_TARGETS else 1
        for i in range(self.target_count):
            count = goals.size // self.target_count
            heuristics.aim_at(self.targets + i, grid, goals.items + i, count, grid.least_price)
        if search.goals.size != 1 and not self.is_goal:
            with cython.gil:
                self.is_goal = self.new_bits()
        for i in range(search.goals.size if self.is_goal else 0):
            bits.set_bit(self.is_goal, search.goals.items[i])
        self.ties.size, self.nearest = 0, INFINITY
        radix.restart(self.frontier, 0, 0)
        for i in range(search.starts.size):
            start = search.starts.items[i]
            entry = pages.writable_entry(self.reached, start)
            entry.cost, entry.parent, entry.move = 0, 0, 0
            left = self.length_left(start)
            self.nearest = min(self.nearest, left)
            radix.push(self.frontier, grid.least_price * left, start)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def next_level(self) -> cython.bint:
        """Move the cells with the least f to `ties`. Return False if there are none."""
        frontier, ties = self.frontier, self.ties
        while frontier.size and not ties.size:
            batch = radix.take(frontier)
            lists.reserve(ties, batch.size)
            for i in range(batch.size):
                ties.items[ties.size] = batch.items[i].cell
                ties.size += 1 - bits.bit_at(self.closed, batch.items[i].cell)
        self.search.clipped = ties.size > 0 and frontier.least > self.search.limit
        return ties.size > 0 and not self.search.clipped

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, cell: cython.int) -> cython.int:
        search, grid, found = self.search, self.grid, self.search.steps
        search.explored += 1
        bits.set_bit(self.closed, cell)
        here = pages.entry(self.reached, cell).cost
        # Which steps improve a cell cannot be predicted, so they are found with no branch. The
        # loads have a loop of their own, where none has to wait for the address of a store.
        listed = steps.list_unseen_steps(grid, self.closed, cell, found)
        for i in range(listed):
            cost = found[i].cost = here + steps.cost_of(grid, cell, found[i])
            known = pages.entry(self.reached, found[i].cell)
            is_straighter: cython.bint = (found[i].move < known.move) & (here < cost)
            found[i].cell *= cost < known.cost * (1 + (2 * is_straighter - 1) * state.LAST_BITS)
        count: cython.int = 0
        for i in range(listed):
            found[count] = found[i]
            count += found[i].cell != 0
        if not count:
            return 0
        place, left = self.targets.place, INFINITY
        heuristics.find_place(grid, cell, place)
        for i in range(self.target_count):
            self.lengths[i] = heuristics.length_after(self.targets + i, grid, place, grid.moves)
            left = bits.lesser(left, self.lengths[i])
        in_reach = left + 2 * self.longest_move  # a farther target is the nearest for no neighbour
        self.nearest = bits.lesser(self.nearest, left)
        # Rounding can put this cell's f just above the least key. Ties with either count.
        level = bits.greater(self.frontier.least, here + grid.least_price * left)
        level *= 1 + state.LAST_BITS
        for i in range(count):
            step = found[count - 1 - i if grid.cheapest else i]  # straight moves come off first
            entry = pages.writable_entry(self.reached, step.cell)
            if step.cost >= (1 - state.LAST_BITS) * entry.cost:
                if step.cost <= (1 + state.LAST_BITS) * entry.cost:
                    entry.parent, entry.move = cell, step.move
                continue
            entry.cost, entry.parent, entry.move = step.cost, cell, step.move
            if step.move < grids.FIRST_ARC:
                left = self.length_after(step.move, in_reach)
            else:
                left = self.length_left(step.cell)
            if (key := step.cost + grid.least_price * left) <= level:
                lists.push(self.ties, step.cell)
            else:
                radix.push(self.frontier, key, step.cell)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def length_left(self, cell: cython.int) -> cython.double:
        """Return the length of a route from a cell to the nearest target, with no walls."""
        least = INFINITY
        for i in range(self.target_count):
            least = min(least, heuristics.length_left(self.targets + i, self.grid, cell))
        return least

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def length_after(self, move: cython.int, in_reach: cython.double) -> cython.double:
        """Return `length_left` after a move from the cell being expanded."""
        least, place = INFINITY, self.targets.place
        for i in range(self.target_count):
            if self.lengths[i] <= in_reach:
                length = heuristics.length_after(self.targets + i, self.grid, place, move)
                least = bits.lesser(least, length)
        return least

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_at_goal(self, cell: cython.int) -> cython.bint:
        if self.is_goal:
            return bits.bit_at(self.is_goal, cell) != 0
        return cell == self.search.goals.items[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def write_route(self, cell: cython.int) -> cython.bint:
        while cell:
            lists.push(self.search.route, cell)
            cell = pages.entry(self.reached, cell).parent
        lists.reverse(self.search.route)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        runs, closed = self.reached.runs, cython.cast(bits.Ints, self.closed)
        for page in range(1, runs.size):
            # A page is as many cells as an int has bits.
            self.reached.numbers[runs.items[page]] = closed[runs.items[page]] = 0
        runs.size = 1
        for i in range(self.search.goals.size if self.is_goal else 0):
            self.is_goal[self.search.goals.items[i] >> 3] = 0
