"""A* from both ends with no table of the cells, for a lone query that may be over in a moment.

What each side has reached is in a hash table, so nothing is laid or wiped, and the time does not
depend on the maze's size. The sides share their estimates as in `index.landmarks`, and break ties
as in `best_first`. An expansion takes several times as long as theirs, so it soon gives up.
"""

from typing import Any

import cython
from cython.cimports.libc.math import INFINITY, sqrt
from cython.cimports.mazeway.kernels.general import routes, state
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.planar import sides
from cython.cimports.mazeway.kernels.support import grids, heap, lists, visits

from mazeway.kernels.general.probing import GaveUp
from mazeway.kernels.general.searcher import Answer
from mazeway.kernels.support.board import UNLIMITED, Board

CELLS_PER_EXPANSION = cython.declare(cython.int, 256)
"""It gives up after about as long as a search with tables takes to lay them."""

FIRST_LOOK = cython.declare(cython.int, 16)
"""Ends so far apart that a flood between them would take more than those expansions get only this
many, in case one of them is walled in."""


@cython.final
@cython.cclass
class Nearby(Searcher):
    both: sides.Side  # side 0 is the start's, and 1 the goal's
    best: cython.double
    meeting: cython.int  # a cell of the best route
    is_hasty: cython.bint  # whether it may give up

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.both = sides.new_sides(self.scratch)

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
        search, grid, both = self.search, self.grid, self.both
        start, goal = search.starts.items[0], search.goals.items[0]
        self.best, self.meeting = INFINITY, 0
        sides.restart(both, self.potential(0, start))
        sides.restart(both + 1, both.level)
        self.improve(0, start, 0, 0, INFINITY)
        self.improve(1, goal, 0, 0, INFINITY)
        patience = grid.size // CELLS_PER_EXPANSION
        down = grids.stride(grids.row_of(grid, start), grids.row_of(grid, goal))
        across = grids.stride(grids.col_of(grid, start), grids.col_of(grid, goal))
        is_far: cython.bint = max(down, across) > max(FIRST_LOOK, sqrt(2 * patience))
        patience = FIRST_LOOK if is_far else patience
        side: cython.int = 0
        while number := sides.take(both + side, not grid.cheapest):
            unseen = both[0].level + both[1].level
            # Where the sides meet halfway, an equally cheap route may be straighter.
            is_halfway: cython.bint = self.meeting != goal and grid.costs != cython.NULL
            if unseen * (1 + (-1 if is_halfway else 1) * state.tie_share(grid)) >= self.best:
                break
            if min(unseen, self.best) > search.limit:
                search.clipped = True
                return False
            if self.is_hasty and search.explored >= patience:
                with cython.gil:
                    raise GaveUp
            self.expand(side, number)
            if is_far or not both[side].ties.size:  # one side alone crosses open ground straighter
                side = both[1].reached.size < both[0].reached.size
            state.poll(search)
        if self.meeting:
            lists.push(search.route, self.meeting)
            sides.walk_back(both, search.route)
            lists.reverse(search.route)
            sides.walk_back(both + 1, search.route)
        return self.meeting != 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, side: cython.int, number: cython.int) -> cython.int:
        grid, visit = self.grid, self.both[side].reached.items + number
        cell, here, visit.move = visit.cell, visit.cost, True
        state.expand(self.search, cell)
        tie = (here + self.potential(side, cell)) * (1 + state.tie_share(grid))
        moves = grids.legal_moves(grid, cell)
        for i in range(grid.moves):
            move = grid.moves - 1 - i if grid.cheapest else i  # straight moves come off first
            if moves >> move & 1:
                near = cell + grid.offsets[move]
                price = grids.price(grid, near, cell) if side else grids.price(grid, cell, near)
                cost = here + grid.lengths[move] * price
                self.improve(side, near, cost, number, tie)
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
        ours, theirs = self.both[side].reached, self.both[1 - side].reached
        number = visits.visit(ours, cell, INFINITY)
        visit = ours.items + number
        if cost == visit.cost and _is_straighter(self.grid, ours, number, parent):
            visit.parent = parent
        if cost >= visit.cost or (visit.cost < INFINITY and visit.move):
            return 0
        visit.cost, visit.parent, visit.move = cost, parent, False
        state.record(self.search, cell, state.QUEUED)
        other = visits.number_of(theirs, cell)
        if other and (total := cost + theirs.items[other].cost) <= self.best:
            search = self.search
            if total < self.best or routes.stray(search, cell) <= routes.stray(
                search, self.meeting
            ):
                self.best, self.meeting = total, cell
        if (key := cost + self.potential(side, cell)) <= tie:
            return lists.push(self.both[side].ties, number)
        return heap.push(self.both[side].frontier, key, number)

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
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _estimate(grid: grids.Grid, one: cython.int, other: cython.int) -> cython.double:
    down = grids.row_of(grid, other) - grids.row_of(grid, one)
    return grids.span(grid.planes, down, other - one - down * grid.width)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_straighter(
    grid: grids.Grid, reached: visits.Visits, number: cython.int, parent: cython.int
) -> cython.bint:
    """Say whether the step from `parent` to a visit costs something, and is no diagonal."""
    before, visit = reached.items + parent, reached.items + number
    apart = grids.stride(before.cell, visit.cell)
    return before.cost < visit.cost and (apart == 1 or apart == grid.width)
