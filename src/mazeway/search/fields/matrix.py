"""The cost from every start to every goal, by a field from each start or from each goal.

A site is one start or goal. It may have several cells, as a polygon has, or none.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Indices, Maze, Sites, sites_in
from mazeway.model.grid.proximity import TIE
from mazeway.search.fields.field import compute_field, field_in_window
from mazeway.search.fields.sources import limit_of, warn_of_skipped
from mazeway.search.planner.features import features_of
from mazeway.search.planner.planner import Facing, Planner
from mazeway.search.planner.plans import field_plan
from mazeway.search.planner.pool import Running
from mazeway.search.planner.threads import run_tasks, thread_count
from mazeway.search.queries.avoiding import keeping_clear, with_closed
from mazeway.search.queries.ends import end_at, headings_of
from mazeway.search.queries.obstacles import Obstacles, obstacles_of
from mazeway.search.queries.query import solve_with
from mazeway.search.queries.snapping import snap_distance, snapped
from mazeway.typing import Avoid, CellsLike, Heading

Costs = NDArray[np.float64]

BOUND_FROM = 8
"""Bounds cost two extra fields, which is not worth it for fewer sites than this."""


def cost_matrix(
    planner: Planner,
    maze: Maze,
    starts: CellsLike,
    goals: CellsLike | None,
    limit: float | None,
    facing: Heading | None,
    avoid: Avoid | None,
    snap: float | None,
) -> Costs:
    """Implement `Solver.cost_matrix`.

    `avoid` does not close a route's own ends. A site that is among the avoided cells therefore
    sees another maze than the rest do, and is computed as a block of its own.
    """
    bound, within, headings = limit_of(limit), snap_distance(snap), headings_of(maze, facing)
    obstacles, flatten = obstacles_of(maze, avoid), maze._lattice.flatten
    exact = Planner(memory=planner.memory, workers=planner.workers)
    solve = partial(solve_with, exact, maze, limit=limit, facing=facing, avoid=obstacles, snap=snap)

    def closed_and_snapped(*ends: Sites) -> tuple[Maze, list[Sites]]:
        own = [flatten(sites.cells) for sites in ends]
        closed = with_closed(keeping_clear(maze, obstacles.body), obstacles.closed_for(maze, *own))
        moved = (snapped(maze, closed, cells, within, obstacles, own) for cells in own)
        pairs = zip(ends, map(maze._lattice.unflatten, moved), strict=True)
        return closed, [sites._replace(cells=cells) for sites, cells in pairs]

    def by_fields(closed: Maze, ends: list[Sites]) -> Costs:
        matrix = Matrix(closed, ends[0], ends[1], headings, planner.memory)
        return matrix.costs(thread_count(planner.workers), bound)

    def block(firsts: Sites, lasts: Sites) -> Costs | float:
        if firsts.total == lasts.total == 1:  # one search is quicker than a field
            return solve(firsts.cells, lasts.cells)._distance
        return by_fields(*closed_and_snapped(firsts, lasts))

    firsts = sites_in(maze, "start", starts)
    lasts = firsts if goals is None else sites_in(maze, "goal", goals, maze._lattice.space)
    closed, moved = closed_and_snapped(firsts, lasts)
    for name, given, sites in zip(("start", "goal"), (starts, goals), moved, strict=True):
        if given is not None:
            warn_of_skipped(closed, name, given, sites, flatten(sites.cells), in_matrix=True)
    if not len(obstacles.listed):
        return by_fields(closed, moved)
    costs = np.empty((firsts.total, lasts.total))
    for (rows, some_starts), (cols, some_goals) in product(
        _blocks(maze, firsts, obstacles), _blocks(maze, lasts, obstacles)
    ):
        costs[np.ix_(rows, cols)] = block(some_starts, some_goals)
    return costs


def _blocks(
    maze: Maze, sites: Sites, obstacles: Obstacles
) -> Iterator[tuple[NDArray[np.intp], Sites]]:
    """Yield each site that is among the avoided cells, then all the rest; with their indices."""
    remaining = [len(obstacles.listed_for(maze, cells)) for cells in _cells_of_each(maze, sites)]
    is_avoided = np.less(remaining, len(obstacles.listed))
    for rows in *np.flatnonzero(is_avoided)[:, None], np.flatnonzero(~is_avoided):
        is_in = np.isin(sites.owners, rows)
        yield rows, Sites(sites.cells[is_in], rows.searchsorted(sites.owners[is_in]), len(rows))


def _cells_of_each(maze: Maze, sites: Sites) -> list[Indices]:
    """Return the flat indices of each site's cells."""
    order = np.argsort(sites.owners, kind="stable")
    stops = np.searchsorted(sites.owners[order], np.arange(1, sites.total + 1))
    return np.split(maze._lattice.flatten(sites.cells)[order], stops)[:-1]


class Matrix:
    """The costs between two lists of sites. Fields start from those of the shorter list.

    No route costs more than the detour through the first site. That site's field therefore gives
    every other field a limit, so sites that lie close together are quick on any size of map.
    """

    def __init__(
        self, maze: Maze, starts: Sites, goals: Sites, facing: Facing, memory: int
    ) -> None:
        self.maze, self.facing, self.memory = maze, facing, memory
        self.toward = goals.total < starts.total
        self.sites, self.others = (goals, starts) if self.toward else (starts, goals)
        self.groups = _cells_of_each(maze, self.sites)
        self.table = np.full((self.sites.total, self.others.total), math.inf)
        self.running = Running()

    def costs(self, threads: int, limit: float) -> Costs:
        if self.table.size:
            each = field_plan(self.maze._lattice, features_of(self.maze)).memory
            limits = np.minimum(self._bounds(), limit)
            threads = max(1, min(threads, self.memory // each))
            self.memory //= threads
            tasks = [partial(self._fill, *row) for row in enumerate(limits)]
            run_tasks(tasks, threads, self.running.halt)
        return self.table.T.copy() if self.toward else self.table

    def _bounds(self) -> Costs:
        """Return an upper bound on each row's finite costs: the detour through one hub cell."""
        hub = end_at(self.maze, "source", np.concatenate(self.groups)).open[:1]
        is_estimate = self.maze._lattice.is_any_angle  # which a detour may beat
        if self.maze.turn or is_estimate or not len(hub) or len(self.groups) < BOUND_FROM:
            return np.full(len(self.groups), math.inf)
        onward, back = self._flood(hub, math.inf, self.toward, self.others, self.sites)
        (inward,) = self._flood(hub, math.inf, not self.toward, self.sites)
        # If the hub reaches a site of one cell, that site can reach nothing that the hub cannot.
        is_bounded = (back < math.inf) & (np.array(list(map(len, self.groups))) == 1)
        is_bounded |= (onward < math.inf).all()
        detours = inward + onward[onward < math.inf].max(initial=0)
        return np.where(is_bounded, detours * TIE, math.inf)

    def _fill(self, row: int, limit: float) -> None:
        (self.table[row],) = self._flood(self.groups[row], limit, self.toward, self.others)

    def _flood(self, cells: Indices, limit: float, toward: bool, *wanted: Sites) -> list[Costs]:
        """Return the least cost between some cells and each site."""
        found = [np.full(each.total, math.inf) for each in wanted]
        sources = end_at(self.maze, "source", cells)
        if len(sources.open):
            flood = self.maze, sources, limit, toward, self.memory
            field = limit < math.inf and field_in_window(*flood)
            tree = (field or compute_field(*flood, self.facing, watch=self.running.watch))._tree
            for costs, sites in zip(found, wanted, strict=True):
                np.minimum.at(costs, sites.owners, tree.distance[tree.flatten(sites.cells)])
        return found
