"""From a kernel's answer to a `Route`."""

import numpy as np

from mazeway.kernels.searcher import Answer, Indices
from mazeway.maze import Maze
from mazeway.route import TRACE, Outcome, Route, Trace, no_route
from mazeway.search.ends import End, why_blocked
from mazeway.search.parallel import FROM_GOAL
from mazeway.search.plans import Plan


def searched(maze: Maze, plan: Plan, answer: Answer) -> Route:
    cells, cost, length, explored, clipped = answer
    if cells is None:
        outcome: Outcome = "over-limit" if clipped else "unreachable"
        return no_route(outcome, plan.algorithm, explored, maze)
    return Route(cells, cost, length, "found", plan.shortest, plan.algorithm, explored, maze)


def unsearched(maze: Maze, plan: Plan, start: End, goal: End) -> Route:
    """Answer a query with an end that has no open cell."""
    if start.is_blocked:
        return no_route("start-blocked", plan.algorithm, 0, maze, why_blocked(maze, start))
    if goal.is_blocked:
        return no_route("goal-blocked", plan.algorithm, 0, maze, why_blocked(maze, goal))
    missing = goal.name if len(start.given) else start.name
    return no_route("unreachable", plan.algorithm, 0, maze, f"No {missing} was given.")


def as_trace(maze: Maze, events: Indices) -> Trace:
    """Turn a kernel's rows of `(cell, event)` into the records of `Route.trace`."""
    rows, cols = maze.ground.layout.unflatten(events[:, 0]).T
    side, event = np.divmod(events[:, 1], FROM_GOAL)
    return np.rec.fromarrays([rows, cols, event, side], dtype=TRACE)
