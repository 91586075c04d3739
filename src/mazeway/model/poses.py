"""A route as a robot's controller takes it."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import MazeError, number
from mazeway.model.cells import as_cells
from mazeway.model.header import Header
from mazeway.model.maze import name_of_moves
from mazeway.model.route import Route, check_route

MAX_POSES = 10_000_000


def poses(
    maze: Header, route: Route, spacing: float, *, corners: ArrayLike | None = None
) -> NDArray[np.float64]:
    """Return rows of `(x, y, yaw)`, evenly along a route and at most `spacing` apart.

    Both ends are among them. The yaw is the direction of travel, in radians anticlockwise from
    the x axis. With `corners`, from `smooth`, the poses lie on that line.
    """
    if not isinstance(maze, Header) or maze.source.world is None:
        raise MazeError("poses need a maze with world positions, such as a robot map.")
    has = {"lengths on the globe": maze.lattice.metric, "links": maze.links, "wrap": maze.wrap}
    has[name_of_moves(maze)] = maze.moves not in (4, 8, 16)
    if names := [name for name, is_there in has.items() if is_there]:
        problem = "poses lie on straight lines over a flat map, so it cannot have"
        raise MazeError(f"{problem} {' or '.join(names)}.")
    spacing, cells = number("spacing", spacing, 1e-9), check_route(route, maze).cells
    points = maze.to_world(cells if corners is None else as_cells("a corner", corners, maze.shape))
    legs = np.diff(points, axis=0)
    is_move = legs.any(axis=1)
    if not is_move.any():
        return np.pad(points[:1], ((0, 0), (0, 1)))
    firsts, legs = points[:-1][is_move], legs[is_move]
    lengths = np.hypot(*legs.T)
    before, whole = lengths.cumsum() - lengths, lengths.sum()
    rounding = 1e-9 * whole
    if (gaps := max(1, math.ceil((whole - rounding) / spacing))) >= MAX_POSES:
        raise MazeError(
            f"{gaps + 1:,} poses are past the limit of {MAX_POSES:,}: space them wider."
        )
    along = np.linspace(0, whole, gaps + 1)
    leg = before.searchsorted(along + rounding) - 1
    places = firsts[leg] + legs[leg] * ((along - before[leg]) / lengths[leg])[:, None]
    return np.column_stack([places, np.arctan2(legs[leg, 1] + 0.0, legs[leg, 0])])
