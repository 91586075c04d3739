"""Routes that visit waypoints in order."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from mazeway.kernels.general.searcher import ROUNDING
from mazeway.model import Maze, Route, describe
from mazeway.model.polyline import joined
from mazeway.search.queries.ends import End

SolveLeg: TypeAlias = Callable[[End, End, float], Route]


def join_legs(
    maze: Maze, stops: Sequence[End], limit: float, solve_leg: SolveLeg, least: Sequence[float]
) -> Route:
    """Solve the leg between each two stops, and join the legs.

    `least` is a lower bound on each leg's cost. A leg leaves that much of the limit to later ones.
    """
    legs: list[Route] = []
    spent = 0.0
    to_come = np.append(np.cumsum(least[::-1])[::-1][1:], 0)
    for number, (start, goal) in enumerate(pairwise(stops)):
        # Allow for rounding in proportion to the whole limit, since what is left may be tiny.
        left = limit if limit == math.inf else limit * ROUNDING - spent - to_come[number]
        leg = solve_leg(start, goal, max(left, 0))
        legs.append(leg)
        spent += leg.cost
        if not leg:
            return _with_explored_and_trace(legs, failed_leg(maze, stops, number, leg))
    cells = np.concatenate([legs[0].cells, *(leg.cells[1:] for leg in legs[1:])])
    length = sum(leg.length for leg in legs)
    shortest = all(leg.shortest for leg in legs)
    whole = replace(legs[-1], cells=cells, cost=spent, length=length, shortest=shortest)
    if lines := [leg._line for leg in legs if leg._line]:
        whole._line = joined(lines)
    return _with_explored_and_trace(legs, whole)


def waypoint_rows(maze: Maze, route: Route, waypoints: Sequence[End]) -> tuple[int, ...]:
    """Return the index in `route.cells` at which each waypoint is visited."""
    cells, rows = maze._lattice.flatten(route.cells), [0]
    for waypoint in waypoints:
        rows.append(rows[-1] + int((cells[rows[-1] :] == waypoint.open[0]).argmax()))
    return tuple(rows[1:])


def failed_leg(maze: Maze, stops: Sequence[End], number: int, leg: Route) -> Route:
    """Return the failed route of a leg, with a reason that names it. `number` counts from 0."""
    ends = f"{_name(maze, stops[number])} to {_name(maze, stops[number + 1])}"
    reason = f"Leg {number + 1} of {len(stops) - 1}, from {ends}, has no route. {leg.reason}"
    is_last = number == len(stops) - 2
    outcome = "unreachable" if leg.outcome == "goal-blocked" and not is_last else leg.outcome
    return replace(leg, outcome=outcome, _reason=reason)


def _with_explored_and_trace(legs: list[Route], whole: Route) -> Route:
    whole.explored = sum(leg.explored for leg in legs)
    if traces := [leg.trace for leg in legs if leg.trace is not None]:
        whole.trace = np.concatenate(traces).view(np.recarray)
    return whole


def _name(maze: Maze, end: End) -> str:
    if len(end.given) != 1:
        return f"the {end.name}s"
    return describe(maze._lattice.unflatten(end.given)[0])
