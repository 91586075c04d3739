"""Decides when a search should stop early, by comparing its work with that of a fallback.

A heuristic may lead straight to the goal or may not help at all, and only a trial can tell. So A*
runs under a budget, which is the time that a flood would take. It gives up once its progress so
far predicts that it will not finish soon enough. All times are in nanoseconds.

The shares below were fitted to the progress of 1,250 random searches, drawn as in
`benchmarks.planner` but from other seeds, so that as few as possible took twice the better time.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, pow, sqrt
from cython.cimports.mazeway.kernels.general import heuristics, state
from cython.cimports.mazeway.kernels.support import arrays, bits, grids

MIN_SHARE = cython.declare(cython.double, 0.04)
MIN_TIME = cython.declare(cython.double, 500)
"""A search may always use this share of the budget and this time, to get out of a dead end."""

SHARE_TO_COME = cython.declare(cython.double, 0.38)
"""It gives up when the predicted rest of its work is a larger share of the budget than this."""

GROWTH = cython.declare(cython.double, 1.25)
"""Its work is predicted to grow as this power of its progress."""

FIRST_STEP = cython.declare(cython.double, 0.05)
"""Its progress is counted from this value up, so that none at all predicts a finite rest."""

STALL = cython.declare(cython.double, 0.7)
"""If it has made no progress for some time, that is predicted to last this much as long again."""

MAX_SHARE, MAX_SHARE_IF_SLOW, SLOW = 2.0, 0.35, 3
"""It gives up at this share however near it seems; and much sooner if an expansion takes `SLOW`
times as long as the flood's, since it then wins only by going nearly straight."""

DETOUR = cython.declare(cython.double, 1.05)
"""A flood reaches this much farther than the heuristic's distance, and one step more."""

SAMPLES = cython.declare(cython.int, 16)
"""How many goals, and how many words of the walls, are read to estimate the size of a flood."""

GOAL_FLOOD_TIME = cython.declare(cython.double, 8)
"""The flood that detects an enclosed goal takes this long for each move of each cell."""

SHORT_SEARCH = cython.declare(cython.double, 300)
"""That flood gets a quarter of the time of a search this long, and a falling share of more."""


@cython.cclass
class Budget:
    """What a kernel's work takes, and what the kernel after it would take. It is immutable.

    Args:
        lattice: the geometry of the mazes that it is for.
        expansion: the time of one of this kernel's expansions.
        setup: the time to start the fallback; infinite if this kernel should go on to the end.
        flooding: the time that the fallback takes for each cell that it floods.
        both_ends: whether the fallback floods from both ends.
        max_explored: a limit on this kernel's expansions, for the sake of memory.
    """

    def __init__(
        self,
        lattice: Any,
        expansion: float,
        setup: float = INFINITY,
        flooding: float = 0,
        both_ends: bool = False,
        max_explored: float = INFINITY,
    ) -> None:
        self.expansion, self.setup, self.flooding = expansion, setup, flooding
        self.both_ends, self.max_explored = both_ends, max_explored
        self.max_share = MAX_SHARE_IF_SLOW if 0 < SLOW * flooding < expansion else MAX_SHARE
        self.fill = lattice.ball_share
        self.tables = np.array([lattice.shape, lattice.reach], float)
        self.sides, self.reach = arrays.doubles(self.tables[0]), arrays.doubles(self.tables[1])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_spent(self, search: state.Search) -> cython.bint:
        """Return True if the search should give up."""
        if search.explored > self.max_explored:
            return True
        if self.setup == INFINITY:
            return False
        if not search.budget:
            self.measure(search)
        spent, stalled = search.explored * self.expansion, search.stalled * self.expansion
        if spent <= MIN_SHARE * search.budget + MIN_TIME:
            return False
        progress = FIRST_STEP + (1 - FIRST_STEP) * search.progress
        to_come = spent * (pow(progress, -GROWTH) - 1) + STALL * stalled
        return spent > self.max_share * search.budget or to_come > SHARE_TO_COME * search.budget

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def goal_flood_cells(self, search: state.Search) -> cython.double:
        """Return how many cells the flood from the goals may have expanded by now.

        Small enclosures are the most common. A large one shows as a search that gets no nearer.
        """
        spent, stalled = search.explored * self.expansion, search.all_stalled * self.expansion
        time = sqrt(spent * SHORT_SEARCH) / 4 + stalled / 8 + spent / 100
        return min(search.goals.size, SAMPLES) + time / (GOAL_FLOOD_TIME * (search.grid.moves + 1))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure(self, search: state.Search) -> cython.void:
        """Work out the budget for the search's ends."""
        grid, start, goals = search.grid, search.starts.items[0], search.goals
        heuristic = cython.declare(heuristics.HeuristicData)
        aimed = cython.address(heuristic)
        distance, goal = INFINITY, start
        for i in range(min(goals.size, SAMPLES)):
            sample = goals.items + i * goals.size // min(goals.size, SAMPLES)
            heuristics.aim_at(aimed, grid, sample, 1, 1)
            if (length := heuristics.length_left(aimed, grid, start)) < distance:
                distance, goal = length, sample[0]
        if self.both_ends:
            cells = self.ball(grid, start, distance / 2) + self.ball(grid, goal, distance / 2)
        else:
            cells = self.ball(grid, start, distance)
        search.budget = self.setup + self.flooding * cells * _open_share(grid)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ball(self, grid: grids.Grid, centre: cython.int, radius: cython.double) -> cython.double:
        """Estimate how many cells of the maze lie within a distance of one cell."""
        room = cython.declare(heuristics.HeuristicData)
        place: bits.Ints = room.place
        grids.locate(grid, centre, place)
        in_box, in_ball = 1.0, self.fill
        for axis in range(grid.axes):
            reach = DETOUR * radius * self.reach[axis] + grid.margins[axis]
            width = 1 + min(reach, place[axis]) + min(reach, self.sides[axis] - 1 - place[axis])
            if grid.periods[axis] <= 2 * self.sides[axis]:
                width = min(1 + 2 * reach, self.sides[axis])
            in_box *= width
            # Where the map's edge cuts the box short, the ball fills more of what is left.
            in_ball *= max(width, min(1 + reach, 2 * width))
        return min(in_box, in_ball)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _open_share(grid: grids.Grid) -> cython.double:
    words, count = cython.cast(bits.Words, grid.walls), 1
    for i in range(SAMPLES):
        count += bits.count_bits(~words[(2 * i + 1) * (grid.size // 64) // (2 * SAMPLES)])
    return count / (64.0 * SAMPLES)
