"""A maze's rules and georeferencing, as JSON mazes and Zarr stores hold them.

The key `on_ground` is True if step lengths are measured on the ground. Release 0.1.0 did not write
it. In its files, they are measured on the ground unless the user chose the spacing.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from mazeway.model import MAX_COST, H, MazeSpec, World, rules_of, with_source
from mazeway.model.geo import geodesy
from mazeway.model.geo.metric import scale_of

DAMAGE = ArithmeticError, AttributeError, LookupError, TypeError, ValueError
"""The exceptions that parsing raises if stored values are not as mazeway wrote them."""

MEAN_RADIUS = 6_371_008.8
"""Metres. Release 0.1.0 measured degrees on this sphere, at a raster's middle latitude."""


def plain_rules(maze: MazeSpec) -> dict[str, Any]:
    """Return a maze's rules. Jumps that have lengths become pairs of a step and a length."""
    rules = rules_of(maze)
    return rules | ({"moves": list(maze.moves.items())} if isinstance(maze.moves, dict) else {})


def parse_moves(moves: Any) -> Any:
    """Read the `moves` of `plain_rules`."""
    match moves:
        case [[list(), _], *_]:
            return {tuple(step): length for step, length in moves}
    return moves


def parse_world(transform: Any, crs: str | None) -> World:
    """Parse a stored transform. Raises `ArithmeticError` if it is huge or has no inverse."""
    a, b, c, d, e, f = map(float, transform)
    if not (np.abs([a, b, c, d, e, f]) <= MAX_COST).all() or math.isinf(1 / (a * e - b * d)):
        raise ArithmeticError
    return World((a, b, c, d, e, f), crs)


def measurement_keys(maze: MazeSpec) -> dict[str, Any]:
    """Return the keys that say how a maze with a coordinate system is measured."""
    world, metric = maze._source.world, maze._source.metric
    if not (world and world.crs):
        return {}
    return {"on_ground": bool(metric and metric.spacing == maze.spacing), "wrap": maze.wrap}


def with_stored_measurement(maze: H, stored: dict[str, Any]) -> H:
    """Restore how step lengths are measured, once the transform and spacing are set."""
    world = maze._source.world
    if not (world and world.crs and len(maze.shape) == 2 and stored.get("on_ground", True)):
        return maze
    if not geodesy.is_on_globe(world.crs):
        return maze
    scale, is_from_0_1 = scale_of(world, maze.shape), "on_ground" not in stored
    if scale.metric and (not is_from_0_1 or _has_lengths_of_0_1(world, maze)):
        maze = with_source(maze, replace(maze._source, metric=scale.metric))
        maze = maze.replace(spacing=scale.spacing)
    if is_from_0_1 and scale.wraps and not maze.wrap:
        maze = maze.replace(wrap=(False, True))
    return maze


def _has_lengths_of_0_1(world: World, maze: MazeSpec) -> bool:
    """Return True if a maze's steps have the lengths that release 0.1.0 gave by default."""
    assert world.crs
    a, b, _, d, e, f = world.transform
    x = y = geodesy.unit_size(world.crs)
    if geodesy.is_geographic(world.crs):
        latitude = math.radians(y * (d * maze.shape[1] / 2 + e * maze.shape[0] / 2 + f))
        y = MEAN_RADIUS * math.radians(y)
        x = y * math.cos(latitude)
    spacing = math.hypot(b * x, e * y), math.hypot(a * x, d * y)
    return maze.diagonal is None and np.allclose(maze.spacing, spacing, rtol=1e-6, atol=0)
