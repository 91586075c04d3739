"""From a kernel's answer to a `Route`."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mazeway.errors import MazeError
from mazeway.kernels.general.searcher import FROM_GOAL, MAX_EVENTS, OVER_LIMIT, Answer
from mazeway.model import TRACE, Indices, Maze, Route, no_route
from mazeway.model.route import REASONS, Trace
from mazeway.search.planner.plans import Plan
from mazeway.search.queries.corners import cutting_would_join
from mazeway.search.queries.ends import End, why_blocked


def as_route(maze: Maze, starts: Any, goals: Any, plan: Plan, answer: Answer) -> Route:
    """Turn a kernel's answer into a route. The starts and the goals are open cells."""
    cells, cost, length, explored, status = answer
    if cells is None:
        return route_not_found(maze, starts, goals, plan, status, explored)
    return Route(cells, cost, length, "found", plan.shortest, plan.algorithm, explored, maze)


def route_not_found(
    maze: Maze,
    starts: ArrayLike,
    goals: ArrayLike,
    plan: Plan,
    status: int,
    explored: int,
    trace: Trace | None = None,
) -> Route:
    """Return the empty route for a search that ended without reaching a goal."""
    if plan.may_miss:
        route = no_route("gave-up", plan.algorithm, explored, maze)
    elif status == OVER_LIMIT:
        route = no_route("over-limit", plan.algorithm, explored, maze)
    else:
        route = unreachable(maze, plan.algorithm, explored, starts, goals)
    route.trace = trace
    return route


def unreachable(
    maze: Maze, algorithm: str, explored: int, starts: ArrayLike, goals: ArrayLike
) -> Route:
    """Return the empty route between unconnected cells. Its reason is computed when it is read."""
    reason = partial(_why_unreachable, maze, starts, goals)
    return no_route("unreachable", algorithm, explored, maze, reason)


def unsearched(maze: Maze | None, algorithm: str, start: End, goal: End) -> Route:
    """Return the empty route for a query whose start or goal has no open cell."""
    if start.is_blocked:
        return no_route("start-blocked", algorithm, 0, maze, why_blocked(maze, start))
    if goal.is_blocked:
        return no_route("goal-blocked", algorithm, 0, maze, why_blocked(maze, goal))
    missing = goal.name if len(start.given) else start.name
    return no_route("unreachable", algorithm, 0, maze, f"No {missing} was given.")


def traced_search(
    searcher: Any, maze: Maze, starts: ArrayLike, goals: ArrayLike, limit: float
) -> tuple[Answer, Trace]:
    try:
        answer, events = searcher.trace(starts, goals, limit)
    except OverflowError:
        raise MazeError(f"this trace is past the limit of {MAX_EVENTS:,} events.") from None
    return answer, _as_trace(maze, events)


def empty_trace(maze: Maze) -> Trace:
    return _as_trace(maze, np.empty((0, 2), np.int32))


def _as_trace(maze: Maze, events: Indices) -> Trace:
    """Turn a kernel's rows of `(cell, event)` into the records of `Route.trace`."""
    cells = maze._lattice.unflatten(events[:, 0])
    side, event = np.divmod(events[:, 1], FROM_GOAL)
    dtype = [*TRACE.descr, ("cell", np.int32, (len(maze.shape),))]
    return np.rec.fromarrays([cells[:, -2], cells[:, -1], event, side, cells], np.dtype(dtype))


def _why_unreachable(maze: Maze, starts: ArrayLike, goals: ArrayLike) -> str:
    """Return the reason, with a hint if only the corner rule stands in the way."""
    if cutting_would_join(maze, starts, goals):
        return 'No route joins the start to the goal, but cutting corners "always" would give one.'
    return REASONS["unreachable"]
