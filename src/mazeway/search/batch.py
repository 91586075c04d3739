"""Batches of queries. They are split into runs, which kernels answer on several threads."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.kernels.general.searcher import OVER_BUDGET
from mazeway.kernels.support.board import UNLIMITED
from mazeway.kernels.support.features import Feature
from mazeway.model import Indices, Maze, Route, as_cells, bits_at
from mazeway.model.grid.cells import axes_of
from mazeway.model.route import Outcome
from mazeway.model.spec import as_index_array
from mazeway.search.fields.field import compute_field
from mazeway.search.fields.sources import limit_of
from mazeway.search.planner.answers import route_not_found, unsearched
from mazeway.search.planner.features import features_of
from mazeway.search.planner.planner import Planner
from mazeway.search.planner.plans import Plan, field_plan
from mazeway.search.planner.pool import Running, too_little
from mazeway.search.planner.threads import Task, run_tasks, thread_count
from mazeway.search.queries.avoiding import keeping_clear, needs_closed_maze, record_avoided
from mazeway.search.queries.ends import end_at, headings_of, indices_of, paired
from mazeway.search.queries.obstacles import obstacles_of
from mazeway.search.queries.query import solve_with
from mazeway.search.queries.snapping import snap_distance, snapped
from mazeway.typing import Avoid, CellsLike, Heading

Rows: TypeAlias = NDArray[np.intp]

RUNS_PER_THREAD = 32
"""Many short runs let the threads finish together, although some queries take longer."""
MAX_RUN = 512
"""The routes of a run share one array. This limits the memory that a single route keeps alive."""
THREADS_FROM = 1 << 20
"""Queries times cells. A smaller batch finishes before threads would have started."""
MIN_SHARED = 8
"""If this many queries share a start or a goal, one distance field may answer them all."""
PROBES = 3
"""This many of them are searched first, to see whether the field would be quicker."""


class Totals(NamedTuple):
    """A route without its cells. `steps` is None if no route was found."""

    outcome: Outcome
    steps: int | None
    cost: float
    length: float
    shortest: bool


class Batch:
    """Pairs of starts and goals. Call one of `costs`, `totals` and `routes`, once.

    `figures` has a row for each query: its cost, its length, the cells explored, the cells in
    the route, and the search's status. `Searcher.find_each` returns the same columns.
    """

    def __init__(
        self,
        planner: Planner,
        maze: Maze,
        starts: CellsLike,
        goals: CellsLike,
        *,
        limit: float | None = None,
        nearest: bool = False,
        facing: Heading | None = None,
        avoid: Avoid | None = None,
        snap: float | None = None,
    ) -> None:
        self.planner, self.maze, self.nearest = planner, maze, nearest
        self.obstacles = obstacles = obstacles_of(maze, avoid)
        self.limit = limit_of(limit)
        within = snap_distance(snap)
        self.facing, self.closed = headings_of(maze, facing), obstacles.closed_for(maze)
        self.options = limit, nearest, (), facing, obstacles or None, snap
        self.features = Feature.LIMIT * (self.limit < math.inf) | Feature.AVOID * bool(obstacles)
        self.goal_axes, *self.given = _paired(maze, starts, goals)
        within = 0 if obstacles.can_block_ends else within
        self.starts, self.goals = (snapped(maze, maze, x, within, obstacles) for x in self.given)
        self.is_blocked = self._has_wall_at_an_end(maze)
        land = maze._land
        self.searched = land if land and not self._has_wall_at_an_end(land).any() else maze
        self.searched = keeping_clear(self.searched, obstacles.body)
        self.stages = planner.stages(self.searched, self.features)
        # Some rows need a `solve` of their own: if what `avoid` closes depends on their ends, if
        # the goal is in every layer, or if a searcher cannot close the avoided cells by itself.
        self.needs_solve = np.zeros(len(self.starts), bool)
        if obstacles.can_block_ends:
            self.needs_solve = self.is_blocked | np.isin(self.given, self.closed).any(axis=0)
        self.needs_solve |= self.goal_axes < len(maze.shape)
        self.needs_solve |= bool(obstacles) and needs_closed_maze(maze)
        is_long = len(self.starts) * math.prod(maze.shape) >= THREADS_FROM
        self.threads = thread_count(planner.workers) if is_long else 1
        self.figures = np.tile([math.inf, math.inf, 0, 0, 0], (len(self.starts), 1))
        self.found: list[Any] | None = None
        self.needs_steps = False

    def costs(self) -> NDArray[np.float64]:
        for row, route in self._answer():
            self.figures[row, 0] = route._distance
        return self.figures[:, 0].copy()

    def totals(self) -> list[Totals]:
        self.needs_steps = True
        alone = {row: _totals(route) for row, route in self._answer()}
        shortest = self.stages[0].plan.shortest
        return [
            Totals("found", int(count) - 1, cost, length, shortest)
            if count
            else alone.get(row) or _totals(self._failed_route(row))
            for row, (cost, length, _, count, _) in enumerate(self.figures.tolist())
        ]

    def routes(self) -> list[Route]:
        self.needs_steps = True
        self.found = found = [None] * len(self.starts)
        alone = dict(self._answer())
        routes: list[Route] = [
            alone[row] if row in alone else self._failed_route(row) if route is None else route
            for row, route in enumerate(found)
        ]
        is_moved = (self.starts != self.given[0]) | (self.goals != self.given[1])
        for row in set(np.flatnonzero(is_moved).tolist()) - alone.keys():
            routes[row].snapped = True
        has_margin = self.obstacles.body is not None
        for row in set(range(len(routes))) - alone.keys() if self.obstacles else ():
            record_avoided(routes[row], self.maze, self.closed, has_margin)
        return routes

    def _has_wall_at_an_end(self, maze: Maze) -> NDArray[np.bool_]:
        walls = maze._ground.blocked
        return bits_at(walls, self.starts) | bits_at(walls, self.goals)

    def _answer(self) -> Iterator[tuple[int, Route]]:
        """Answer most rows in runs. Then yield the others, each with its route from `solve`."""
        self.needs_solve |= self.needs_steps and self.maze._lattice.is_any_angle
        if not self.needs_solve.all():
            self._answer_in_runs()
        is_left = self.figures[:, 0] == math.inf if self.nearest else self.needs_solve
        starts, goals = (self.maze._lattice.unflatten(ends[is_left]) for ends in self.given)
        for row, start, goal in zip(np.flatnonzero(is_left).tolist(), starts, goals, strict=True):
            goal = goal[-self.goal_axes :]
            yield row, solve_with(self.planner, self.maze, start, goal, *self.options)

    def _answer_in_runs(self) -> None:
        """Divide the memory among the threads. If one runs out, start again with one thread."""
        planner, self.running = self.planner, Running()
        needed = next(stage.plan.memory for stage in self.stages if not stage.plan.may_give_up)
        self.threads = max(1, min(self.threads, planner.memory // needed))
        if self.threads > 1 and planner.memory != UNLIMITED:
            self.planner = planner.changed(planner.memory // self.threads, planner.index)
        try:
            run_tasks(self._tasks(), self.threads, self.running.halt)
        except MemoryError:
            if self.threads == 1:
                raise too_little(planner.memory) from None
            self.planner, self.threads, self.figures[:, 2] = planner, 1, 0
            self._answer_in_runs()
        self.planner = planner

    def _tasks(self) -> Iterator[Task]:
        rows = np.flatnonzero(~(self.is_blocked | self.needs_solve))
        share = len(rows) // (RUNS_PER_THREAD * self.threads) + 1
        size = MAX_RUN if self.threads == 1 else min(MAX_RUN, share)
        is_plain = not (self.maze.turn or self.features)
        if is_plain and self.planner.algorithm == "auto" and self.planner.memory == UNLIMITED:
            for toward, ends in (False, self.starts), (True, self.goals):
                groups, rows = _groups_by_end(ends, rows)
                for group in groups:
                    if self._is_field_quicker(group):
                        yield partial(self._from_field, group[PROBES:], toward)
                    else:
                        rows = np.concatenate([rows, group[PROBES:]])
        for first in range(0, len(rows), size):
            yield partial(self._search, rows[first : first + size])

    def _is_field_quicker(self, group: Rows) -> bool:
        """Answer a group's first queries, and return whether a field is quicker for the rest."""
        each = self._search(group[:PROBES]) / PROBES
        time_per_cell = field_plan(self.maze._lattice, features_of(self.maze)).time
        return each * (len(group) - PROBES) > time_per_cell * math.prod(self.maze.shape)

    def _search(self, rows: Rows) -> float:
        """Try each plan in turn until all rows are answered. Return the estimated nanoseconds."""
        time = 0.0
        for stage in self.planner.stages(self.searched, self.features):
            try:
                searcher = self.planner.borrow(stage, self.searched, self.facing)
                if self.obstacles:
                    searcher.avoid(self.closed)
                plan: Plan = stage.plan
                time += plan.time * self._find_each(searcher, rows, plan.algorithm, plan.shortest)
            except MemoryError:
                if self.threads > 1:
                    raise
                searcher = None  # free its memory for the next stage
                continue
            if self.obstacles:
                searcher.reopen()
            if not self.running.halted:
                stage.idle.append(searcher)
            if not len(rows := rows[self.figures[rows, 4] == OVER_BUDGET]):
                return time
        raise MemoryError

    def _from_field(self, rows: Rows, toward: bool) -> None:
        shared, others = (self.goals, self.starts) if toward else (self.starts, self.goals)
        source = end_at(self.maze, "source", shared[rows[:1]])
        field = compute_field(
            self.maze, source, math.inf, toward, UNLIMITED, watch=self.running.watch
        )
        self.figures[rows, 0] = field._tree.distance[others[rows]]
        if not self.needs_steps:
            return
        reader, rows = field._tree.follower(), rows[self.figures[rows, 0] < math.inf]
        for first in range(0, len(rows), MAX_RUN):
            self._find_each(reader, rows[first : first + MAX_RUN], field.algorithm, True)

    def _find_each(self, searcher: Any, rows: Rows, algorithm: str, shortest: bool) -> int:
        """Have a searcher answer these rows, and return how many cells it expanded."""
        with self.running.watch(searcher):
            figures, cells = searcher.find_each(
                self.starts[rows], self.goals[rows], self.found is not None, self.limit
            )
        explored_now = int(figures[:, 2].sum())
        figures[:, 2] += self.figures[rows, 2]  # add those explored by a plan that gave up
        self.figures[rows] = figures
        if self.found is not None:
            maze, stop = self.maze, 0
            for row, (cost, length, explored, count, _) in zip(
                rows.tolist(), figures.tolist(), strict=True
            ):
                if count:
                    first, stop = stop, stop + int(count)
                    self.found[row] = Route(
                        cells[first:stop], cost, length, "found",
                        shortest, algorithm, int(explored), maze,
                    )  # fmt: skip
        return explored_now

    def _failed_route(self, row: int) -> Route:
        starts, goals, plan = self.starts[row, None], self.goals[row, None], self.stages[0].plan
        if not self.is_blocked[row]:
            _, _, explored, _, status = self.figures[row].tolist()
            return route_not_found(self.maze, starts, goals, plan, int(status), int(explored))
        ends = end_at(self.maze, "start", starts), end_at(self.maze, "goal", goals)
        return unsearched(self.maze, plan.algorithm, *ends)


def _totals(route: Route) -> Totals:
    return Totals(route.outcome, route.steps, route.cost, route.length, route.shortest)


def _paired(maze: Maze, starts: CellsLike, goals: CellsLike) -> tuple[int, Indices, Indices]:
    """Return the number of axes that the goals were given with, the starts and the goals.

    In a maze with layers, a goal `(row, col)` stands for that cell in every layer.
    """
    axes, space = len(maze.shape), maze._lattice.space
    if space < axes and axes_of(goals := as_index_array(maze, "goal", goals)) == space:
        places = as_cells("goal", np.asarray(goals), maze.shape[-space:])
        goals, axes = np.pad(places, ((0, 0), (axes - space, 0))), space
    firsts, lasts = indices_of(maze, "start", starts), indices_of(maze, "goal", goals)
    return axes, *paired(firsts, lasts, "starts", "goals")


def _groups_by_end(ends: Indices, rows: Rows) -> tuple[list[Rows], Rows]:
    """Split rows into the groups that share an end, and the rest."""
    order = rows[np.argsort(ends[rows], kind="stable")]
    _, firsts, counts = np.unique(ends[order], return_index=True, return_counts=True)
    large = counts >= MIN_SHARED
    groups = [
        order[first : first + count]
        for first, count in zip(firsts[large], counts[large], strict=True)
    ]
    return groups, np.sort(order[~np.repeat(large, counts)])
