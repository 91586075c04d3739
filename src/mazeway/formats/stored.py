"""A maze's rules and its place in the world, as JSON mazes and Zarr stores hold it.

`on_ground` says whether steps have their lengths on the ground. Where it is missing, as in what
release 0.1.0 wrote, they do unless the stored spacing is one that a user chose.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from mazeway.model import MAX_COST, H, MazeSpec, World, rules_of, with_source
from mazeway.model.geo import geodesy
from mazeway.model.geo.metric import scale_of

DAMAGE = ArithmeticError, AttributeError, LookupError, TypeError, ValueError
"""What reading stored values raises where they are not as mazeway wrote them."""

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
    """Read a stored transform. One that is vast or has no inverse is an `ArithmeticError`."""
    a, b, c, d, e, f = map(float, transform)
    if not (np.abs([a, b, c, d, e, f]) <= MAX_COST).all() or math.isinf(1 / (a * e - b * d)):
        raise ArithmeticError
    return World((a, b, c, d, e, f), crs)


def ground_facts(maze: MazeSpec) -> dict[str, Any]:
    """Return the keys that say how a maze with a coordinate system is measured."""
    world, metric = maze.source.world, maze.source.metric
    if not (world and world.crs):
        return {}
    return {"on_ground": bool(metric and metric.spacing == maze.spacing), "wrap": maze.wrap}


def on_ground(maze: H, stored: dict[str, Any]) -> H:
    """Measure a maze that has its stored world and spacing, as its other stored keys say."""
    world, is_old = maze.source.world, "on_ground" not in stored
    if not (world and world.crs and len(maze.shape) == 2):
        return maze
    if (is_old or stored["on_ground"]) and geodesy.is_on_globe(world.crs):
        scale = scale_of(world, maze.shape)
        is_own = np.allclose(maze.spacing, _spacing_in_0_1(world, maze), rtol=1e-6, atol=0)
        if scale.metric and (not is_old or (is_own and maze.diagonal is None)):
            maze = with_source(maze, replace(maze.source, metric=scale.metric))
            maze = maze.replace(spacing=scale.spacing)
        if is_old and scale.wraps and not maze.wrap:
            maze = maze.replace(wrap=(False, True))
    return maze


def _spacing_in_0_1(world: World, maze: MazeSpec) -> tuple[float, float]:
    """Return the spacing that release 0.1.0 gave a raster."""
    assert world.crs
    a, b, _, d, e, f = world.transform
    x = y = geodesy.unit_size(world.crs)
    if geodesy.is_geographic(world.crs):
        latitude = math.radians(y * (d * maze.shape[1] / 2 + e * maze.shape[0] / 2 + f))
        y = MEAN_RADIUS * math.radians(y)
        x = y * math.cos(latitude)
    return math.hypot(b * x, e * y), math.hypot(a * x, d * y)
