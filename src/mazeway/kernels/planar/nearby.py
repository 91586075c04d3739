"""A* from both ends with no table of the cells, for a lone query that may be over in a moment.

What each side has reached is in a hash table, so nothing is laid or wiped, and the time does not
depend on the maze's size. The sides share their estimates as in `index.landmarks`, and break ties
as in `best_first`. An expansion takes several times as long as theirs, so it soon gives up.
"""

from typing import Any

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import state
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.support import grids, heap, lists, visits

from mazeway.kernels.general.probing import GaveUp
from mazeway.kernels.general.searcher import Answer
from mazeway.kernels.support.board import UNLIMITED, Board

CELLS_PER_EXPANSION = cython.declare(cython.int, 256)
"""It gives up after about as long as a search with tables takes to lay them."""

FARTHEST = cython.declare(cython.double, 1 / 4)
FIRST_LOOK = cython.declare(cython.int, 16)
"""Ends that are more steps apart than this share of those expansions get only a first look, in case
one of them is walled in."""

LAST_BITS = cython.declare(cython.double, 1 + 2.0**-50)


@cython.final
@cython.cclass
class Nearby(Searcher):
    """Side 0 is the start's, and 1 the goal's. A visit's `move` says whether it is expanded."""

    forward: visits.Visits
    backward: visits.Visits
    frontiers: lists.Entries  # an array, with a heap of visits for each side
    ties: lists.Cells  # and with those whose key is no higher than the last
    heads: cython.Py_ssize_t[2]  # of the ties, where they are queues
    levels: cython.double[2]  # the last keys
    best: cython.double
    meeting: cython.int  # a cell of the best route
    is_hasty: cython.bint

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        pool = self.scratch
        self.forward, self.backward = visits.new_visits(pool), visits.new_visits(pool)
        self.frontiers = cython.cast(lists.Entries, lists.new_lists(pool, 2))
        self.ties = cython.cast(lists.Cells, lists.new_lists(pool, 2))

    def try_on(
        self, ground: Any, start: cython.int, goal: cython.int, limit: cython.double
    ) -> Answer:
        """Do as `find_on` does, or raise `GaveUp`. The cells are not kept."""
        self.take_cells(ground)
        self.ground, self.is_hasty = None, True
        self.set_pair(start, goal, limit)
        return self.search_within(limit)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid, levels = self.search, self.grid, self.levels
        start, goal = search.starts.items[0], search.goals.items[0]
        self.best, self.meeting = INFINITY, 0
        for end in range(2):
            self.frontiers[end].size = self.ties[end].size = self.heads[end] = 0
            levels[end] = self.potential(0, start)
            self.improve(end, goal if end else start, 0, 0, INFINITY)
        patience = grid.size // CELLS_PER_EXPANSION
        if _estimate(grid, start, goal) > FARTHEST * patience * grid.lengths[0]:
            patience = FIRST_LOOK
        while number := self.take(side := search.explored & 1):
            if (levels[0] + levels[1]) * LAST_BITS >= self.best:
                break
            if levels[0] + levels[1] > search.limit:
                search.clipped = True
                return False
            if self.is_hasty and search.explored >= patience:
                with cython.gil:
                    raise GaveUp
            self.expand(side, number)
            state.poll(search)
        if self.meeting:
            lists.push(search.route, self.meeting)
            _walk_back(self.forward, search.route)
            lists.reverse(search.route)
            _walk_back(self.backward, search.route)
        return self.meeting != 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def take(self, side: cython.int) -> cython.int:
        """Return the next visit for a side to expand, or 0."""
        ties, frontier = self.ties + side, self.frontiers + side
        reached = self.backward if side else self.forward
        while ties.size or frontier.size:
            if not ties.size:
                least = heap.pop(frontier)
                number, self.levels[side] = least.cell, least.key
            elif self.grid.cheapest:
                number = lists.pop(ties)
            else:
                number = lists.shift(ties, cython.address(self.heads[side]))
            if not reached.items[number].move:
                return number
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, side: cython.int, number: cython.int) -> cython.int:
        grid, visit = self.grid, (self.backward if side else self.forward).items + number
        cell, here, visit.move = visit.cell, visit.cost, True
        state.expand(self.search, cell)
        tie, moves = (here + self.potential(side, cell)) * LAST_BITS, grids.legal_moves(grid, cell)
        for i in range(grid.moves):
            move = grid.moves - 1 - i if grid.cheapest else i  # straight moves come off first
            if moves >> move & 1:
                near = cell + grid.offsets[move]
                price = grids.price(grid, near, cell) if side else grids.price(grid, cell, near)
                self.improve(side, near, here + grid.lengths[move] * price, number, tie)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def improve(
        self,
        side: cython.int,
        cell: cython.int,
        cost: cython.double,
        parent: cython.int,
        tie: cython.double,
    ) -> cython.int:
        """Reach a cell at this cost, if that is its least so far. Keys up to `tie` are ties."""
        ours, theirs = self.forward, self.backward
        if side:
            ours, theirs = theirs, ours
        number = visits.visit(ours, cell, INFINITY)
        visit = ours.items + number
        if cost >= visit.cost or (visit.cost < INFINITY and visit.move):
            return 0
        visit.cost, visit.parent, visit.move = cost, parent, False
        state.record(self.search, cell, state.QUEUED)
        other = visits.number_of(theirs, cell)
        if other and cost + theirs.items[other].cost < self.best:
            self.best, self.meeting = cost + theirs.items[other].cost, cell
        if (key := cost + self.potential(side, cell)) <= tie:
            return lists.push(self.ties + side, number)
        return heap.push(self.frontiers + side, key, number)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def potential(self, side: cython.int, cell: cython.int) -> cython.double:
        """Return half of the estimate ahead of a cell, less half of the one behind it."""
        search, grid = self.search, self.grid
        ahead = _estimate(grid, cell, search.goals.items[0])
        ahead -= _estimate(grid, cell, search.starts.items[0])
        return (-0.5 if side else 0.5) * grid.least_price * ahead

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        visits.forget(self.forward)
        visits.forget(self.backward)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _estimate(grid: grids.Grid, one: cython.int, other: cython.int) -> cython.double:
    down = grids.row_of(grid, other) - grids.row_of(grid, one)
    return grids.span(grid.planes, down, other - one - down * grid.width)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def _walk_back(reached: visits.Visits, route: lists.Cells) -> cython.int:
    """Lead a route on from its last cell to the end of one side."""
    number = visits.number_of(reached, route.items[route.size - 1])
    while number := reached.items[number].parent:
        lists.push(route, reached.items[number].cell)
    return 0
