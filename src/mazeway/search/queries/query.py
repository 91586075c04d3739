"""One call of `solve`: checks its arguments, and asks the planner for each leg of the route."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from mazeway.errors import number
from mazeway.kernels.support.features import Feature, Features
from mazeway.model import Indices, Maze, Route
from mazeway.search.fields.field import compute_field, field_in_window
from mazeway.search.fields.nearest import nearest_route
from mazeway.search.fields.sources import query_end
from mazeway.search.planner.algorithms import ALGORITHMS
from mazeway.search.planner.answers import empty_trace, unsearched
from mazeway.search.planner.planner import Facing, Planner, as_ends
from mazeway.search.planner.plans import Plan
from mazeway.search.queries.avoiding import (
    keeping_clear,
    needs_closed_maze,
    record_avoided,
    with_closed,
)
from mazeway.search.queries.ends import End, headings_of, waypoints_of
from mazeway.search.queries.legs import failed_leg, join_legs, waypoint_rows
from mazeway.search.queries.obstacles import obstacles_of
from mazeway.search.queries.snapping import closest_open, has_snapped, open_ends, snap_distance
from mazeway.search.queries.turns import search_with_turns, with_turn_costs

NO_VIA = ()


def solve_with(
    planner: Planner,
    maze: Maze,
    start: Any = None,
    goal: Any = None,
    limit: float | None = None,
    nearest: bool = False,
    via: Any = NO_VIA,
    facing: Any = None,
    avoid: Any = None,
    snap: float | None = None,
    trace: bool = False,
) -> Route:
    """Find a route. The arguments are those of `mazeway.solve`."""
    start = maze.start if start is None else start
    goal = maze.goal if goal is None else goal
    bound = math.inf if limit is None else number("limit", limit)
    within = snap_distance(snap)
    has_waypoints = via is not NO_VIA
    is_one_leg = facing is None and not (has_waypoints or nearest or trace or maze.turn)
    route = _between_cells(planner, maze, start, goal, bound, avoid) if is_one_leg else None
    if route is not None:
        return route
    first, last = query_end(maze, "start", start), query_end(maze, "goal", goal, any_layer=True)
    headings, obstacles = headings_of(maze, facing), obstacles_of(maze, avoid)
    given = [first, *(waypoints_of(maze, via) if has_waypoints else ()), last]
    closed = obstacles.closed_for(maze, *(stop.given for stop in given))
    searched = keeping_clear(maze, obstacles.body)
    query = Query.avoiding(planner, searched, closed, headings, bool(nearest), bool(trace))
    stops = open_ends(maze, query.closed_maze, given, within, obstacles)
    route = query.along(stops, bound)
    route.snapped = bool(within) and has_snapped(maze, route, given, stops)
    if route and has_waypoints:
        route._waypoints = waypoint_rows(maze, route, stops[1:-1])
    return record_avoided(route, maze, closed, obstacles.body is not None) if obstacles else route


def _between_cells(
    planner: Planner, maze: Maze, start: Any, goal: Any, limit: float, avoid: Any
) -> Route | None:
    """Fast path for two open cells, with at most a list of cells to avoid. Else return None."""
    layout, land = maze._lattice.layout, maze._land
    searched = land if land and layout.open_pair(land._ground, start, goal) else maze
    if not (ends := layout.open_pair(searched._ground, start, goal)):
        return None
    if avoid is None:
        route = planner.find(searched, *ends, limit)
        route._maze = maze
        return route
    closed = None if maze._body or needs_closed_maze(maze) else layout.flatten_all(avoid)
    if closed is None:
        return None
    return record_avoided(planner.find(searched, *ends, limit, 0, closed), maze, closed)


@dataclass(frozen=True)
class Query:
    """What the legs of one route have in common.

    Attributes:
        maze: the maze that the planner searches.
        closed: the cells that its searchers must avoid, or None.
        closed_maze: a copy of the maze with the avoided cells as walls, for fields and turn costs.
    """

    planner: Planner
    maze: Maze
    closed: Indices | None
    closed_maze: Maze
    facing: Facing
    nearest: bool
    traced: bool

    @classmethod
    def avoiding(cls, planner: Planner, maze: Maze, closed: Indices, *options: Any) -> "Query":
        closed_maze = with_closed(maze, closed)
        if len(closed) and needs_closed_maze(maze):
            return cls(planner.changed(), closed_maze, None, closed_maze, *options)
        return cls(planner, maze, closed if len(closed) else None, closed_maze, *options)

    def along(self, stops: Sequence[End], limit: float) -> Route:
        """Find the route that visits these stops in order."""

        def solve_leg(start: End, goal: End, limit: float) -> Route:
            route = self.between(start, goal, limit)
            wants_nearest = self.nearest and goal is stops[-1] and route.outcome != "gave-up"
            if route or not (wants_nearest and len(start.open) and len(goal.given)):
                return route
            beside = self.beside_wall(start, goal, limit)
            return beside or self.nearest_to(start, goal, limit, route)

        if len(stops) == 2:
            return solve_leg(stops[0], stops[1], limit)
        if self.maze.turn and (plan := self.first_plan(limit)).shortest:
            return self.with_turns(plan, stops, limit)
        route = join_legs(self.maze, stops, limit, solve_leg, self.least_costs(stops, limit))
        return with_turn_costs(self.closed_maze, route, self.facing) if self.maze.turn else route

    def between(self, start: End, goal: End, limit: float) -> Route:
        if not len(start.open) or not len(goal.open):
            route = unsearched(self.closed_maze, self.first_plan(limit).algorithm, start, goal)
            route.trace = empty_trace(self.maze) if self.traced else None
            return route
        starts, goals, features = as_ends(start.open, goal.open)
        features |= self.features
        return self.planner.find(
            self.maze, starts, goals, limit, features, self.closed, self.facing
        )

    @property
    def features(self) -> Features:
        return Feature.TRACE if self.traced else 0

    def first_plan(self, limit: float) -> Plan:
        features = self.features | Feature.SEVERAL_ENDS | Feature.LIMIT * (limit < math.inf)
        plan: Plan = self.planner.stages(self.maze, features)[0].plan
        return plan

    def with_turns(self, plan: Plan, stops: Sequence[End], limit: float) -> Route:
        """Search all legs at once, since the heading carries over from one to the next."""
        route, legs_done = search_with_turns(
            self.closed_maze, plan, self.planner.memory, stops, limit, self.traced, self.facing
        )
        if not route and self.nearest and legs_done == len(stops) - 2 and len(stops[-1].given):
            via = np.concatenate([stop.open for stop in stops[1:-1]])
            return self.nearest_to(stops[0], stops[-1], limit, route, via)
        return route or failed_leg(self.maze, stops, legs_done, route)

    def beside_wall(self, start: End, goal: End, limit: float) -> Route | None:
        """Search for the open cells nearest to a blocked goal. No route could end nearer."""
        is_one_wall = len(goal.given) == 1 and goal.is_blocked
        has_layers = self.maze._lattice.space < len(self.maze.shape)
        if not is_one_wall or has_layers or self.traced or not self.first_plan(limit).shortest:
            return None
        cells = closest_open(self.closed_maze, goal.given)
        route = self.between(start, End(goal.name, cells, cells), limit)
        return replace(route, outcome="nearest") if route else None

    def nearest_to(
        self, start: End, goal: End, limit: float, failed: Route, via: Indices | None = None
    ) -> Route:
        flood = self.closed_maze, start, limit, False, self.planner.memory
        field = field_in_window(*flood) or compute_field(*flood, self.facing, via)
        return nearest_route(field, self.maze._lattice.unflatten(goal.given), failed)

    def least_costs(self, stops: Sequence[End], limit: float) -> list[float]:
        """Return a lower bound on each leg's cost.

        It is needed only by algorithms that find any route, whose first leg could use up the limit.
        """
        if limit == math.inf or ALGORITHMS[self.planner.algorithm].finds != "any route":
            return [0.0] * (len(stops) - 1)
        planner = Planner(memory=self.planner.memory, workers=self.planner.workers)
        exact = Query(planner, self.closed_maze, None, self.closed_maze, self.facing, False, False)
        legs = (exact.between(*ends, limit) for ends in pairwise(stops))
        return [leg.cost if leg else 0.0 for leg in legs]
