"""The option `nearest`: a route that ends as close as possible to an unreachable goal."""

import math
from dataclasses import replace
from itertools import product

import numpy as np

from mazeway.model import Cells, Mask, Route
from mazeway.model.grid.proximity import TIE, closest
from mazeway.search.fields.field import Field


def nearest_route(field: Field, goals: Cells, failed: Route) -> Route:
    """Return the route to the reached cell that is closest to a goal in a straight line.

    On a tie, the cheapest route wins. `failed` is the result of the search for the goals.
    """
    lattice, tree = field.maze._lattice, field._tree
    distance = tree.maze._lattice.inside(tree.distance)
    reached = distance < math.inf
    is_square = lattice.is_square_2d or lattice.metric
    cells = np.argwhere(reached & ~_is_surrounded(reached) if is_square else reached)
    cells += tree.corner
    seams = [
        (-side, 0, side) if wraps and not lattice.metric else (0,)
        for side, wraps in zip(lattice.shape, lattice.rules.wrap, strict=True)
    ]
    targets = lattice.centres((goals[:, None] + list(product(*seams))).reshape(-1, len(seams)))
    to_goal, _ = closest(targets, lattice.centres(cells))
    tied = cells[to_goal <= to_goal.min() * TIE]
    best = tied[distance[tuple((tied - tree.corner).T)].argmin()]
    route = replace(field.route(best), outcome="nearest", trace=failed.trace)
    route.explored += failed.explored
    if field._clipped:
        why = "is a wall" if failed.outcome == "goal-blocked" else "is not within the limit"
        route._reason = f"The goal {why}; the route ends as close to it as the limit allows."
    return route


def _is_surrounded(reached: Mask) -> Mask:
    """Find the cells with four reached neighbours: one of those is always closer to the goal."""
    surrounded = np.zeros_like(reached)
    surrounded[1:-1, 1:-1] = (
        reached[:-2, 1:-1] & reached[2:, 1:-1] & reached[1:-1, :-2] & reached[1:-1, 2:]
    )
    return surrounded
