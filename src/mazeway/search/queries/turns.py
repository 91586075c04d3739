"""Routes through waypoints where turning costs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from mazeway.kernels.general.follower import Walker
from mazeway.model import Maze, Route
from mazeway.search.planner.answers import as_route, empty_trace, traced_search, unsearched
from mazeway.search.planner.boards import board_of
from mazeway.search.planner.planner import Facing
from mazeway.search.planner.plans import Plan
from mazeway.search.planner.pool import too_little
from mazeway.search.queries.ends import End


def search_with_turns(
    maze: Maze,
    plan: Plan,
    memory: int,
    stops: Sequence[End],
    limit: float,
    traced: bool,
    facing: Facing,
) -> tuple[Route, int]:
    """Return the cheapest route through all the stops and, if it failed, the index of the leg."""
    usable = [stop.open for stop in takewhile(lambda stop: len(stop.open), stops)]
    route, leg, trace = None, max(len(usable) - 1, 0), empty_trace(maze) if traced else None
    if len(usable) > 1:
        try:
            searcher = plan.make(board_of(maze), memory)
            searcher.face(facing)
            searcher.pass_through(np.concatenate([usable[0][:0], *usable[1:-1]]))
            if traced:
                answer, trace = traced_search(searcher, maze, usable[0], usable[-1], limit)
            else:
                answer = searcher.find(usable[0], usable[-1], limit)
        except MemoryError:
            raise too_little(memory) from None
        route = as_route(maze, usable[0], usable[-1], plan, answer)
        leg = leg if route else searcher.legs_done
    if route is None or (route and len(usable) < len(stops)):
        explored = route.explored if route else 0
        route = replace(unsearched(maze, plan.algorithm, *stops[leg : leg + 2]), explored=explored)
    route.trace = trace
    return route, leg


def with_turn_costs(maze: Maze, route: Route, facing: Facing) -> Route:
    """Recompute the cost of a route that was joined from legs, adding the turns between them."""
    if not route:
        return route
    walker = Walker(board_of(maze))
    walker.face(facing or (0, 0))
    cost, length = walker.totals(maze._lattice.flatten(route.cells))
    return replace(route, cost=cost, length=length)
