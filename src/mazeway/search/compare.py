"""Every algorithm on one query, with the time and the memory that each took."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from mazeway.errors import MazeError
from mazeway.kernels.support.features import Feature
from mazeway.model import Maze, Route, Setting, as_maze
from mazeway.search.fields.sources import limit_of
from mazeway.search.planner.algorithms import ALGORITHMS, algorithm_named, refusal
from mazeway.search.planner.planner import Planner
from mazeway.search.queries.ends import with_ends
from mazeway.search.queries.query import solve_with
from mazeway.search.queries.snapping import with_avoid_and_snap
from mazeway.search.solver import Solver
from mazeway.typing import AlgorithmName, Avoid, CellsLike, Heading, MazeLike

REPEATS, REPEAT_SECONDS = 5, 0.05
"""A search is timed this many times, or until this long has been spent, and the best time kept."""

PATIENCE, TIMES_SLOWER = 2.0, 10
"""iddfs is stopped after this many seconds, or this many times the slowest other if longer."""

RACERS = "bfs", "dfs", "greedy", "astar"
"""The algorithms that a race shows by default. With all of them, each would be too small."""


@dataclass(frozen=True)
class Trial:
    """One algorithm's run.

    Attributes:
        name: the algorithm that was asked for. For "auto", `route.algorithm` is the one that ran.
        route: what it found.
        seconds: the time that it took, including the set-up of a new solver.
        memory: the bytes that the search held at the end, not counting the maze and the route.
        reason: for "auto", why it chose the algorithm that ran.
    """

    name: AlgorithmName
    route: Route
    seconds: float
    memory: int
    reason: str


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Mapping[str, Trial]):
    """A `Trial` for each algorithm, by name. It prints as a table; a notebook also shows a race.

    Attributes:
        maze: the maze, with the ends that were compared and with avoided cells as walls.
        least_cost: the cost of a shortest route; inf where there is none.
        skipped: the reason for each algorithm that has no trial.
        racers: the algorithms that a race shows: those that were named, or else four common ones.
    """

    maze: Maze
    least_cost: float
    skipped: Mapping[str, str]
    racers: tuple[str, ...]
    _trials: Mapping[str, Trial]
    _facing: Heading | None
    _limit: float | None

    def excess(self, name: str) -> float | None:
        """Return how much more than the least an algorithm's route costs; None with no route."""
        return excess(self[name].route, self.least_cost)

    def is_lucky(self, name: str) -> bool:
        """Return whether an algorithm found a shortest route only by chance."""
        return is_lucky(self.maze, self[name].route, self.least_cost)

    def traced(self, name: str) -> Route:
        """Run an algorithm again, and record its trace. For "auto", run the one that it chose."""
        chosen = algorithm_named(self[name].route.algorithm) if name == "auto" else self[name].name
        is_refused = refusal(self.maze, chosen, self._limit is not None)
        solver = Solver(self.maze, self[name].name if is_refused else chosen)
        return solver.solve(limit=self._limit, facing=self._facing, trace=True)

    def __getitem__(self, name: str) -> Trial:
        return self._trials[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._trials)

    def __len__(self) -> int:
        return len(self._trials)

    def __repr__(self) -> str:
        from mazeway.show.table import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from mazeway.show.notebook import comparison_html

        return comparison_html(self)


def compare(
    maze: MazeLike,
    start: CellsLike | None = None,
    goal: CellsLike | None = None,
    *,
    algorithms: AlgorithmName | Iterable[AlgorithmName] | None = None,
    limit: float | None = None,
    facing: Heading | None = None,
    avoid: Avoid | None = None,
    snap: float | None = None,
) -> Comparison:
    """Run every algorithm that applies, or those named, between the same ends.

    Args:
        maze, start, goal: as for `solve`.
        algorithms: one name or several; by default, all of `ALGORITHMS`.
        limit: as for `solve`. An algorithm that cannot keep to a limit is skipped.
        facing, avoid, snap: as for `solve`.

    Returns:
        A mapping from each algorithm's name to its `Trial`.

    >>> trials = compare([[0, 0, 0], [0, 0, 0]], (0, 0), (1, 0))
    >>> trials["bfs"].route.steps, trials["dfs"].route.steps
    (1, 5)
    """
    maze = with_ends(as_maze(maze), start, goal)
    if avoid is not None or snap is not None:
        maze = with_avoid_and_snap(maze, avoid, snap)
    is_limited = limit_of(limit) < math.inf
    named = _names_in(algorithms)
    names = named or list(ALGORITHMS)
    trials = {"auto": run_trial(maze, "auto", PATIENCE, facing, limit)}
    skipped: dict[str, str] = {}
    for name in sorted(names, key=lambda name: name == "iddfs"):
        if reason := refusal(maze, name, is_limited):
            skipped[name] = reason
        elif name not in trials:
            slowest = max(trial.seconds for trial in trials.values())
            patience = max(PATIENCE, TIMES_SLOWER * slowest)
            try:
                trials[name] = run_trial(maze, name, patience, facing, limit)
            except TooSlow as error:
                skipped[name] = error.reason
    asked: dict[str, Trial] = {name: trials[name] for name in names if name in trials}
    racers = tuple(name for name in named or RACERS if name in asked)
    return Comparison(maze, trials["auto"].route.cost, skipped, racers, asked, facing, limit)


def _names_in(algorithms: Any) -> list[AlgorithmName]:
    """Return the algorithms in a name, a list of names, or a string such as "bfs,dfs"."""
    is_several = isinstance(algorithms, Iterable) and not isinstance(algorithms, str)
    given = algorithms if is_several else [] if algorithms is None else [algorithms]
    names = (each.strip(", ").split(",") if isinstance(each, str) else [each] for each in given)
    return list(dict.fromkeys(map(algorithm_named, chain.from_iterable(names))))


def excess(route: Route, least_cost: float) -> float | None:
    """Return how much more than the least a route costs, ignoring rounding errors."""
    if not route:
        return None
    return 0.0 if math.isclose(route.cost, least_cost) else route.cost - least_cost


def is_lucky(maze: Maze, route: Route, least_cost: float) -> bool:
    """Return whether a route is shortest, although its algorithm could have found a longer one."""
    return not route.shortest and excess(route, least_cost) == 0 and not _has_one_route(maze)


def _has_one_route(maze: Maze) -> bool:
    """Return whether there is one start and one goal, and the reachable cells form a tree."""
    ends = (np.reshape(np.asarray(end), (-1, len(maze.shape))) for end in (maze.start, maze.goal))
    if maze.links or any(len(cells) > 1 for cells in ends):
        return False
    reached = np.isfinite(Solver(maze).distances(maze.start).distance)
    steps_left = 2 * (np.count_nonzero(reached) - 1)  # a tree has this many, both ways
    for _, steps in Setting(maze._lattice, maze._ground, maze.charge).all_steps():
        steps_left -= np.count_nonzero(reached[tuple(steps.tails.T)])
        if steps_left < 0:
            return False
    return not steps_left


class TooSlow(MazeError):
    """iddfs was stopped for taking too long."""

    def __init__(self, seconds: float) -> None:
        self.reason = (
            f"was stopped after {seconds:.2g} s: with many ways to each cell, "
            "its work grows as cells times depth"
        )
        super().__init__(f"iddfs {self.reason}.")


def run_trial(
    maze: Maze,
    name: AlgorithmName,
    patience: float = PATIENCE,
    facing: Heading | None = None,
    limit: float | None = None,
) -> Trial:
    """Time one algorithm between the maze's own ends. iddfs stops after `patience` seconds."""
    runs: list[Trial] = []
    while len(runs) < REPEATS and sum(run.seconds for run in runs) < REPEAT_SECONDS:
        runs.append(_run(maze, name, patience, facing, limit))
    return min(runs, key=lambda run: run.seconds)


def _run(
    maze: Maze, name: AlgorithmName, patience: float, facing: Heading | None, limit: float | None
) -> Trial:
    began = time.perf_counter()
    planner = Planner(name, features=0 if name == "auto" else Feature.TEXTBOOK)
    if name == "iddfs":
        planner.max_time = 1e9 * patience
    try:
        route = solve_with(planner, maze, limit=limit, facing=facing)
    except TimeoutError:
        raise TooSlow(time.perf_counter() - began) from None
    seconds = time.perf_counter() - began
    memory, reason = planner.report()
    return Trial(name, route, seconds, memory, reason)
