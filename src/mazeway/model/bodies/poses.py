"""Convert a route to poses for a robot's controller."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, number
from mazeway.model.geo.segments import ranges
from mazeway.model.grid.kinds import STRAIGHT_MOVES
from mazeway.model.plain import ON_THE_GLOBE, name_of_moves
from mazeway.model.route import Route, check_route
from mazeway.model.spec import MazeSpec, points_in
from mazeway.typing import CellsLike

MAX_POSES = 10_000_000

ROUNDING = 1 - 1e-9
"""Ensures that a leg of 0.3 is cut into three parts of 0.1, and not four, despite rounding."""


def poses(
    maze: MazeSpec, route: Route, spacing: float, *, corners: CellsLike | None = None
) -> NDArray[np.float64]:
    """Return rows of `(x, y, yaw)` along a route, at most `spacing` apart.

    Both ends, every waypoint and every corner are among them, so the straight line from each pose
    to the next is part of the route. The yaw is the direction of travel, in radians anticlockwise
    from the x axis. With `corners`, from `smooth`, the poses lie on that line.
    """
    if not isinstance(maze, MazeSpec) or maze._source.world is None:
        raise MazeError("poses need a maze with world positions, such as a robot map.")
    has = {ON_THE_GLOBE: maze._lattice.metric, "links": maze.links, "wrap": maze.wrap}
    has[name_of_moves(maze)] = maze.moves not in STRAIGHT_MOVES
    if names := [name for name, is_there in has.items() if is_there]:
        problem = "poses lie on straight lines over a flat map, so the maze cannot have"
        raise MazeError(f"{problem} {' or '.join(names)}.")
    spacing, route = number("spacing", spacing, 1e-9), check_route(route, maze)
    line = route.corners if corners is None else points_in(maze, "a corner", corners)
    points = maze.to_world(line)
    legs = np.diff(points, axis=0)
    is_move = legs.any(axis=1)
    if not is_move.any():
        return np.pad(points[:1], ((0, 0), (0, 1)))
    firsts, legs = points[:-1][is_move], legs[is_move]
    parts = np.ceil(np.hypot(*legs.T) / spacing * ROUNDING).clip(1)
    if parts.sum() >= MAX_POSES:
        problem = f"{parts.sum() + 1:,.0f} poses are past the limit of {MAX_POSES:,}"
        raise MazeError(f"{problem}: use a larger spacing.")
    leg, part = ranges(np.zeros(len(legs), np.int64), parts.astype(np.int64))
    places = np.vstack([firsts[leg] + legs[leg] * (part / parts[leg])[:, None], points[-1]])
    yaws = np.arctan2(legs[:, 1] + 0.0, legs[:, 0])
    return np.column_stack([places, np.append(yaws[leg], yaws[-1])])
