"""Decides when a search should stop early, by comparing its work with that of a fallback.

A heuristic may lead straight to the goal or may not help at all, and only a trial can tell. So A*
runs under a budget, which is the time that a flood would take. It gives up once its progress so
far predicts that it will not finish soon enough. On clear ground, where most cells are open and as
cheap as the heuristic assumes, a bad start is often just a dead end, so it may try for longer.

All times are in nanoseconds. The shares below were fitted to the progress of 1,400 searches, most
drawn as in `benchmarks.planner` but from other seeds, so that few took twice the better time.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, sqrt
from cython.cimports.mazeway.kernels.general import heuristics, state
from cython.cimports.mazeway.kernels.support import arrays, bits, grids

MIN_SHARE = cython.declare(cython.double, 0.01)
SHARE_TO_COME = cython.declare(cython.double, 0.15)
"""A search may always use the first share of the budget. After that, it gives up when the predicted
rest of its work is more than the second."""

CLEAR_MIN_SHARE = cython.declare(cython.double, 0.16)
CLEAR_SHARE_TO_COME = cython.declare(cython.double, 0.4)
CLEAR_MIN_TIME = cython.declare(cython.double, 2000)
"""The same two shares on clear ground, and a time that is added to the first."""

MAX_SHARE = cython.declare(cython.double, 1.5)
"""It gives up at this share of the budget, however near the goal it seems to be."""

MIN_PROGRESS = cython.declare(cython.double, 0.01)
"""The rest of its work is predicted from its progress, which counts as at least this much."""

STALL = cython.declare(cython.double, 0.6)
"""If it has made no progress for some time, this share of that time is added to the prediction."""

CLEAR_SHARE = cython.declare(cython.double, 0.53)
CHEAP = cython.declare(cython.double, 1.1)
"""A flat map is clear if this share of its cells is open and within `CHEAP` times the least cost.
A volume has more ways round a wall, so there the square of this share is enough."""

VOLUME_FACTOR = 1.5
"""A flood in a volume takes this much longer than the size of its ball predicts."""

DETOUR = cython.declare(cython.double, 1.05)
"""A flood reaches this much farther than the heuristic's distance, and one step more."""

SAMPLES = cython.declare(cython.int, 16)
"""Estimates read at most this many goals, and this many places in the maze."""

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
        self.flooding *= VOLUME_FACTOR if lattice.space > 2 else 1
        self.clear_share: float = CLEAR_SHARE ** (lattice.space - 1)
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
        budget, spent = search.budget, search.explored * self.expansion
        to_come = spent * (1 / max(search.progress, MIN_PROGRESS) - 1)
        to_come += STALL * search.stalled * self.expansion
        if spent > MAX_SHARE * budget + CLEAR_MIN_TIME:
            return True
        if spent <= MIN_SHARE * budget or to_come <= SHARE_TO_COME * budget:
            return False
        may_try = CLEAR_MIN_SHARE * budget + CLEAR_MIN_TIME
        if spent > may_try and to_come > CLEAR_SHARE_TO_COME * budget:
            return True
        return _open_share(search.grid) * _cheap_share(search) < self.clear_share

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
        search.budget = self.setup + self.flooding * min(cells, grid.size) * _open_share(grid)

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
    """Estimate the share of the cells that are open."""
    words, count = cython.cast(bits.Words, grid.walls), 1
    for i in range(SAMPLES):
        count += bits.count_bits(~words[_sample(i, grid.size // 64)])
    return count / (64.0 * SAMPLES)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _cheap_share(search: state.Search) -> cython.double:
    """Estimate the share of the open cells that cost about as little as the heuristic assumes.

    It is 0 if the goal is not one of them, or if the cells alone do not tell what a step costs.
    """
    grid, goals, most = search.grid, search.goals, CHEAP * search.grid.least
    if grid.step_costs or grid.terrain.heights:
        return 0
    if goals.size == 1 and grids.cost_at(grid, goals.items[0]) > most:
        return 0
    cheap: cython.double = 1
    opened: cython.double = 1
    for i in range(SAMPLES if grid.costs else 0):
        cell = _sample(i, grid.size)
        if not bits.bit_at(grid.walls, cell):
            opened += 1
            cheap += grids.cost_at(grid, cell) <= most
    return cheap / opened


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _sample(number: cython.longlong, size: cython.longlong) -> cython.int:
    """Return an index below `size`. Steps of the golden ratio spread over both rows and columns."""
    return (number + 1) * 40503 % 65536 * size // 65536
