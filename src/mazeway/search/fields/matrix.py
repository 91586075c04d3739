"""The cost from every start to every goal: a field from each site of the smaller side."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray

from mazeway.model.geo.shapes import Sites
from mazeway.model.grid.lattice import Indices
from mazeway.model.maze import Maze
from mazeway.search.fields.field import compute_field, small_field
from mazeway.search.planner.features import features_of
from mazeway.search.planner.planner import Facing
from mazeway.search.planner.plans import field_plan
from mazeway.search.planner.pool import Running
from mazeway.search.planner.threads import run_tasks
from mazeway.search.queries.ends import end_at

Costs = NDArray[np.float64]

BOUND_FROM = 8
"""With fewer sites, the two fields that give the bounds may be a fifth of the work or more."""

SLACK = 1 + 1e-9
"""A bound is a sum of the same steps in another order."""


class Matrix:
    """The costs between two lists of sites, each of which may have several cells, or none.

    No route costs more than the detour through the first site. That site's field therefore gives
    every other field a limit, so sites that lie close together are quick on any size of map.
    """

    def __init__(
        self, maze: Maze, starts: Sites, goals: Sites, facing: Facing, memory: int
    ) -> None:
        self.maze, self.facing, self.memory = maze, facing, memory
        self.toward = goals.total < starts.total
        self.sites, self.others = (goals, starts) if self.toward else (starts, goals)
        order = np.argsort(self.sites.owners, kind="stable")
        cuts = np.searchsorted(self.sites.owners[order], np.arange(1, self.sites.total))
        self.groups = np.split(maze._lattice.flatten(self.sites.cells)[order], cuts)
        self.table = np.full((self.sites.total, self.others.total), math.inf)
        self.running = Running()

    def costs(self, threads: int, limit: float) -> Costs:
        if self.table.size:
            each = field_plan(self.maze._lattice, features_of(self.maze)).memory
            limits = np.minimum(self._bounds(), limit)
            threads = max(1, min(threads, self.memory // each))
            self.memory //= threads
            run_tasks(
                [partial(self._fill, *row) for row in enumerate(limits)], threads, self.running.halt
            )
        return self.table.T.copy() if self.toward else self.table

    def _bounds(self) -> Costs:
        """Bound the finite costs of each row, by way of one open cell."""
        hub = end_at(self.maze, "source", np.concatenate(self.groups)).open[:1]
        if self.maze.turn or not len(hub) or len(self.groups) < BOUND_FROM:
            return np.full(len(self.groups), math.inf)
        onward, back = self._flood(hub, math.inf, self.toward, self.others, self.sites)
        (inward,) = self._flood(hub, math.inf, not self.toward, self.sites)
        # What the hub cannot reach, neither can a single cell that the hub reaches.
        is_bound = (back < math.inf) & (np.array(list(map(len, self.groups))) == 1)
        is_bound |= (onward < math.inf).all()
        return np.where(
            is_bound, (inward + onward[onward < math.inf].max(initial=0)) * SLACK, math.inf
        )

    def _fill(self, row: int, limit: float) -> None:
        (self.table[row],) = self._flood(self.groups[row], limit, self.toward, self.others)

    def _flood(self, cells: Indices, limit: float, toward: bool, *wanted: Sites) -> list[Costs]:
        """Return the least cost between some cells and each site."""
        found, sources = (
            [np.full(each.total, math.inf) for each in wanted],
            end_at(self.maze, "source", cells),
        )
        if len(sources.open):
            asked = self.maze, sources, limit, toward, self.memory
            field = limit < math.inf and small_field(*asked)
            tree = (field or compute_field(*asked, self.facing, watch=self.running.watch))._tree
            for costs, sites in zip(found, wanted, strict=True):
                np.minimum.at(costs, sites.owners, tree.distance[tree.flatten(sites.cells)])
        return found
