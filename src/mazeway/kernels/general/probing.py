"""A* with no table of distances, which gives up where the estimate does not lead the way.

An expansion makes only the steps that keep f at its present value, and the cell waits in a queue
until f has risen to its next step (Yoshizumi and others, 2000). So a cell's first touch is final,
and a search that goes nearly straight costs only what it explores.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import estimates, marks, state, steps
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import lists, radix

from mazeway.kernels.support.board import UNLIMITED, Board

PATIENCE_FOR_BFS, PATIENCE_FOR_DIAL, PATIENCE_FOR_DIJKSTRA = 0.02, 0.05, 0.16
"""On its way to the goal it may expand this share of the cells that the flood after it would cover.
An expansion takes about seven times as long as one of BFS, five of Dial's or two of Dijkstra's."""

MOST_BEFORE_BFS = 500_000
"""Expansions. Each may leave over 100 bytes in the queues, where BFS would need one for a cell."""

HEAD_START = cython.declare(cython.int, 2000)
"""Expansions that are allowed before it has made any way."""


class GaveUp(Exception):
    """The search has not come near enough to the goal for the work that it has done."""


@cython.final
@cython.cclass
class ProbingAStar(MarkingSearcher):
    now: lists.Steps  # a stack of the cells at the present f, each with its distance
    later: lists.Steps
    frontier: radix.Radix  # the next f of each cell in `later`
    estimate: estimates.Estimate
    patience: cython.double
    most: cython.double
    level: cython.double
    nearest: cython.double  # the least estimate so far

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.now = cython.cast(lists.Steps, lists.new_lists(self.scratch, 2))
        self.later, self.frontier = self.now + 1, radix.new_radix(self.scratch)
        self.estimate = estimates.new_estimate(self.uncounted)
        self.patience = PATIENCE_FOR_BFS if board.equal_steps else PATIENCE_FOR_DIJKSTRA
        if board.costs is not None and board.greatest < 128 and self.grid.cost_size == 1:
            self.patience = PATIENCE_FOR_DIAL if board.moves.is_even else self.patience
        self.most = MOST_BEFORE_BFS if board.equal_steps else INFINITY

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid, now, frontier = self.search, self.grid, self.now, self.frontier
        if self.mark_ends():
            return True
        start, goal = search.starts.items[0], search.goals.items[0]
        estimates.aim(self.estimate, search, grid.least_price)
        self.level = self.nearest = whole = estimates.remaining(self.estimate, grid, start)
        flood = min(grid.size, (2 * whole / grid.cheapest) ** grid.axes)
        allowed = min(self.patience * flood, self.most)
        now.size = self.later.size = 0
        radix.restart(frontier, 0, 0)
        lists.add_step(now, 0, start)
        while not search.marks[goal] & state.MOVE:
            made_way = 1 - self.nearest / whole if whole else 0
            if search.explored > HEAD_START + allowed * made_way:
                with cython.gil:
                    raise GaveUp
            if not now.size:
                if not frontier.size:
                    return False
                batch = radix.take(frontier)
                self.level = frontier.least
                lists.reserve(now, batch.size)
                for i in range(batch.size):
                    now.items[i] = self.later.items[batch.items[i].cell]
                now.size = batch.size
            now.size -= 1
            self.expand(now.items[now.size].cost, now.items[now.size].cell)
        return marks.arrive(search, goal)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, distance: cython.double, cell: cython.int) -> cython.int:
        search, grid, found = self.search, self.grid, self.search.steps
        state.expand(search, cell)
        if not (count := steps.list_steps(search, grid, cell, state.REACHED)):
            return 0
        # The cell's own f follows the rounding of its distance, which the level does not.
        own = distance + estimates.remaining(self.estimate, grid, cell)
        level, following = max(self.level, own) * (1 + state.LAST_BITS), INFINITY
        for i in range(count - 1, -1, -1):
            near, cost = found[i].cell, distance + steps.cost_of(grid, cell, found[i])
            left = estimates.remaining(self.estimate, grid, near)
            if cost + left > level:
                following = min(following, cost + left)
            elif not search.marks[near] & state.REACHED:  # an arc may double a move
                marks.set_parent(search, near, cell, found[i].move)
                lists.add_step(self.now, cost, near)
                self.nearest = min(self.nearest, left)
                state.record(search, near, state.QUEUED)
        if following < INFINITY and following > search.limit:
            search.clipped = True
        elif following < INFINITY:
            radix.push(self.frontier, following, cython.cast(cython.int, self.later.size))
            lists.add_step(self.later, distance, cell)
        return state.poll(search)
