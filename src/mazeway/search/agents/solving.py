"""Schedules for many agents. LaCAM finds a first one, and a local search (LNS) improves it.

Both kernels work in short slices, so that the time can be checked between them.
"""

from __future__ import annotations

import math
import time

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, number, whole_number
from mazeway.kernels.agents.lacam import Lacam
from mazeway.kernels.agents.lns import Lns
from mazeway.kernels.agents.roads import Adjacency, Roads
from mazeway.kernels.general.listing import StepLister
from mazeway.kernels.general.marking import MarkingSearcher
from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model import Indices, Maze, Schedule, as_maze, bits_at, describe, refuse_at_any_angle
from mazeway.model.schedule import Status
from mazeway.search.agents.bodies import could_collide
from mazeway.search.agents.crowd import check_distinct
from mazeway.search.planner.boards import board_of
from mazeway.search.planner.pool import too_little
from mazeway.search.queries.avoiding import with_closed
from mazeway.search.queries.ends import end_at, indices_of, why_blocked, without_avoided
from mazeway.search.queries.obstacles import obstacles_of
from mazeway.typing import Avoid, CellsLike, MazeLike

MAX_DISTANCES = 1 << 30
"""The limit on agents times open cells: each agent may store four bytes for every cell."""

MAX_OPEN_CELLS = 1 << 24
"""The limit on open cells, each of which has a list of steps and a timetable."""

SEARCH_MEMORY = 1 << 28
"""Bytes for the configurations of the first search: over 20,000 turns of a thousand agents."""

TIME_SLICE = 100_000
"""Units of work between checks of the time: a millisecond or two."""


def solve_agents(
    maze: MazeLike,
    starts: CellsLike,
    goals: CellsLike,
    *,
    avoid: Avoid | None = None,
    seconds: float = 1,
    timeout: float = 10,
    seed: int = 0,
) -> Schedule:
    """Move many agents at once, each from its start to its own goal.

    In each turn an agent makes one move or waits. No two are ever in one cell, swap cells, or take
    diagonals that cross. It raises a `MazeError` for 16 moves, and for a body from `inflate` or
    `fit` that is large enough to collide between cells. Every move takes one turn, so it also
    refuses unequal costs.

    LaCAM finds a first schedule whenever one exists, given time, and MAPF-LNS improves it. The
    result need not be the cheapest.

    Args:
        maze: a `Maze`, or an array of walls.
        starts, goals: a cell for each agent, shaped `(agents, 2)`.
        avoid: as for `solve`. A listed cell that is an agent's start or goal stays open.
        seconds: how long to improve the first schedule.
        timeout: the most seconds to look for a first schedule.
        seed: breaks ties. With `seconds=0`, the same seed gives the same schedule.

    >>> solve_agents([[0, 0, 0], [1, 0, 1]], [(0, 0), (0, 2)], [(0, 2), (0, 0)], seconds=0)
    <Schedule found: 2 agents, 4 turns, cost 7 of at least 4>
    """
    maze, deadline = as_maze(maze), time.monotonic() + number("timeout", timeout)
    seconds, seed = number("seconds", seconds, 0, 1e9), whole_number("seed", seed) % 2**64
    firsts, lasts = indices_of(maze, "start", starts), indices_of(maze, "goal", goals)
    _check(maze, firsts, lasts)
    unobstructed = maze
    maze = with_closed(maze, obstacles_of(maze, avoid).closed_for(maze, firsts, lasts))

    def failed(outcome: Status, reason: str, bound: float = math.inf) -> Schedule:
        cells = np.empty((0, len(firsts), len(maze.shape)), np.int32)
        return Schedule(cells, outcome, reason, bound)

    for name, ends in ("start", firsts), ("goal", lasts):
        if (is_wall := bits_at(maze._ground.blocked, ends)).any():
            end = without_avoided(maze, end_at(unobstructed, name, ends[is_wall][:1]))
            why = why_blocked(maze, end)
            return failed("unreachable", f"Agent {is_wall.argmax()} has no route. {why}")
    timeout_reason = f"No schedule was found in {timeout:g} s; there may be one all the same."
    try:
        graph = _Graph(maze, firsts, lasts)
        least = np.zeros(len(firsts), np.int32)
        for agent in range(len(least)):
            if time.monotonic() > deadline:
                return failed("timeout", timeout_reason, 0)
            least[agent] = graph.roads.distance(agent)
            if least[agent] < 0:
                a, b = (describe(maze._lattice.unflatten(each)[agent]) for each in (firsts, lasts))
                return failed("unreachable", f"Agent {agent} has no route from {a} to {b}.")
        bound, farthest_first = int(least.sum()), np.argsort(-least, stable=True).astype(np.int32)
        search = Lacam(graph.roads, farthest_first, seed, SEARCH_MEMORY)
        while (is_found := search.explore(TIME_SLICE)) is None:
            if time.monotonic() > deadline:
                return failed("timeout", timeout_reason, bound)
        if not is_found:
            return failed("unreachable", "The agents cannot get past each other.", bound)
        places, crossed = search.schedule()
        del search
        if seconds:
            places = _improved(Lns(graph.roads, least, seed), places, crossed, seconds)
    except MemoryError:
        raise too_little(UNLIMITED, None) from None
    cells = maze._lattice.unflatten(graph.cells[places])
    return Schedule(cells, "found", "Every agent reaches its goal.", bound, graph.lengths(places))


def _check(maze: Maze, starts: Indices, goals: Indices) -> None:
    refuse_at_any_angle(maze, "solve_agents")
    if maze.moves == 16:
        problem = "with 16 moves, an agent's long step could pass through other agents."
        raise MazeError(problem, "Say {}.", {"moves": 8})
    if could_collide(maze):
        raise MazeError(
            "agents that move together are kept only one cell apart, so bodies of this size could "
            "collide. Use a map whose cells are large enough to hold a whole agent, with no radius "
            "and no fit."
        )
    least, greatest = maze.cost_range or (1, 1)
    features = {"cells of unequal cost": least < greatest, "turn": maze.turn}
    features["slope"] = maze.slope is not None
    features |= {name: rule.costs is not None for name, rule in maze._step_rules.items()}
    if names := [name for name, is_used in features.items() if is_used]:
        raise MazeError(
            "agents that move together take one turn for every move, so their maze cannot have "
            f"{' or '.join(names)}."
        )
    if len(starts) != len(goals):
        raise MazeError(
            f"there are {len(starts)} starts and {len(goals)} goals, but an agent has one of each."
        )
    check_distinct(maze._lattice, "starts", starts)
    check_distinct(maze._lattice, "goals", goals)
    cells = int(np.bitwise_count(~maze._ground.blocked).sum())
    if cells > MAX_OPEN_CELLS or cells * len(starts) > MAX_DISTANCES:
        raise MazeError(
            f"{len(starts):,} agents on {cells:,} open cells are past the limit: at most "
            f"{MAX_OPEN_CELLS:,} cells, and {MAX_DISTANCES:,} for agents times cells."
        )


def _improved(search: Lns, places: Indices, crossed: Indices, seconds: float) -> Indices:
    deadline = time.monotonic() + seconds
    search.load(places, crossed)
    while search.delay and time.monotonic() < deadline:
        search.improve(TIME_SLICE)
    return search.schedule()


class _Graph:
    """A maze's open cells as nodes, numbered from 1, and then the points where diagonals cross."""

    def __init__(self, maze: Maze, starts: Indices, goals: Indices) -> None:
        board = board_of(maze)
        self.marks, self.board = MarkingSearcher(board).marks, board
        self.cells = np.append(0, np.flatnonzero(self.marks[: board.size] == 0)).astype(np.int32)
        self.nodes = np.zeros(board.size, np.int32)
        self.nodes[self.cells] = np.arange(len(self.cells))
        ahead = self._adjacency(board)
        behind = ahead if board.is_reversible else self._adjacency(board.reverse())
        self.roads = Roads(board, ahead, behind, self.nodes[starts], self.nodes[goals])

    def lengths(self, places: Indices) -> NDArray[np.float64]:
        """Return the length of each agent's route. If two steps join two cells, use the shorter."""
        turns, agents = np.nonzero(places[1:] != places[:-1])
        lister, totals = StepLister(self.board, self.marks), np.zeros(places.shape[1])
        for part in _blocks(len(turns)):
            tails, heads = (self.cells[places[turns[part] + by, agents[part]]] for by in (0, 1))
            steps, lengths = lister.steps_from(tails), np.full(len(tails), math.inf)
            is_taken = steps.heads == heads[steps.rows]
            np.minimum.at(lengths, steps.rows[is_taken], steps.lengths[is_taken])
            totals += np.bincount(agents[part], lengths, len(totals))
        return totals

    def _adjacency(self, board: Board) -> Adjacency:
        lister, cells, parts = StepLister(board, self.marks), self.cells[1:], []
        for part in _blocks(len(cells)):
            steps = lister.steps_from(cells[part])
            counts = np.bincount(steps.rows, minlength=len(cells[part]))
            parts.append((counts, self.nodes[steps.heads], steps.crossings))
        counts, heads, crossings = map(np.concatenate, zip(*parts, strict=True))
        is_used = np.zeros(crossings.max(initial=0) + 1, bool)
        is_used[crossings] = True
        is_used[0] = False
        places = (len(cells) + is_used.cumsum(dtype=np.int32)) * is_used
        return Adjacency(np.append([0, 0], counts.cumsum()).astype("i"), heads, places[crossings])


def _blocks(count: int, size: int = 1 << 15) -> list[slice]:
    return [slice(first, first + size) for first in range(0, max(count, 1), size)]
