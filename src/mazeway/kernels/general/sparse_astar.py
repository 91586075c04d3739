"""A* for any grid and any ends, which takes time and memory only for the cells that it explores.

It reads the walls from their bits, and keeps what it has reached in `pages`, so it has no table to
fill beforehand. It settles ties as `best_first` does, and its queue is a radix heap.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import heuristics, pages, state, steps
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, lists, radix

from mazeway.kernels.support.board import UNLIMITED, Board


@cython.final
@cython.cclass
class SparseAStar(Searcher):
    closed: bits.Bytes  # a bit for each cell that has been expanded
    is_goal: bits.Bytes  # NULL until a query has several goals
    reached: pages.Pages
    ties: lists.Cells  # the cells whose f is the least
    frontier: radix.Radix  # the others
    heuristic: heuristics.Heuristic
    nearest: cython.double  # the least length left from a cell that has been expanded

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.closed = self.new_bits()
        numbers = arrays.ints(self.allocate(board.size // pages.PAGE + 1, np.int32))
        self.reached = pages.new_pages(self.scratch, numbers)
        self.ties, self.frontier = lists.new_cells(self.scratch), radix.new_radix(self.scratch)
        self.heuristic = heuristics.new_heuristic(self.uncounted)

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
            # A stack goes straight for the goal, but it would snake across cells that are free.
            cell = lists.pop(ties) if grid.cheapest else lists.shift(ties, cython.address(head))
            if bits.bit_at(self.closed, cell):
                continue
            if self.is_at_goal(cell):
                return self.arrive(cell)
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
        heuristics.aim(self.heuristic, search, grid.least_price)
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
            left = heuristics.length_left(self.heuristic, grid, start)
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
        place = self.heuristic.place
        heuristics.find_place(grid, cell, place)
        left = heuristics.length_after(self.heuristic, grid, place, grid.moves)
        self.nearest = bits.lesser(self.nearest, left)
        # A cell's own f follows the rounding of its cost, which the frontier's least key does not.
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
                left = heuristics.length_after(self.heuristic, grid, place, step.move)
            else:
                left = heuristics.length_left(self.heuristic, grid, step.cell)
            if (key := step.cost + grid.least_price * left) <= level:
                lists.push(self.ties, step.cell)
            else:
                radix.push(self.frontier, key, step.cell)
        return 0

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
    def arrive(self, cell: cython.int) -> cython.bint:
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
