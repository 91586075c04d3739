"""The areas of a field that lie within some costs."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mazeway.errors import MazeError, needs_extra, number
from mazeway.model.geo.geodesy import Points
from mazeway.model.plain import name_of_moves
from mazeway.model.spec import MazeSpec

MAX_LEVELS = 1000

MARGIN = 1e-3
"""In cells. An outline stays this far from every centre, so that no two parts of it touch."""


def isochrones(maze: MazeSpec, distance: Points, levels: ArrayLike) -> list[Any]:
    """Implement `Field.isochrones`."""
    world, features = maze._source.world, []
    for level in check_levels(maze, levels):
        polygons = [
            [world.to_world(ring) if world else ring[:, ::-1] for ring in rings]
            for rings in outlines(distance, level)
        ]
        features.append(as_feature(polygons, level))
    return features


def check_levels(maze: MazeSpec, levels: ArrayLike) -> list[float]:
    """Check one cost or several, and that the maze is a map on which areas can be drawn."""
    if len(maze.shape) > 2 or maze._lattice.moves.hexagons:
        kind = f"{len(maze.shape)} dimensions" if len(maze.shape) > 2 else name_of_moves(maze)
        raise MazeError(f"isochrones need rows and columns of squares, but this maze has {kind}.")
    given = np.ravel(np.asarray(levels, object)).tolist()
    if len(given) > MAX_LEVELS:
        raise MazeError(f"is past the limit of {MAX_LEVELS:,} costs.", subject="levels")
    return [number("levels", level, -1e300, 1e300) for level in given]


def outlines(distance: Points, level: float) -> list[list[Points]]:
    """Return the rings of each area within a cost, in cells. Its outer ring comes first."""
    with needs_extra("geo", "drawing isochrones"):
        from contourpy import contour_generator

    padded = np.pad(distance, 1, constant_values=np.inf)
    # Just above a half, so that cells which touch only at a corner stay apart.
    found: Any = contour_generator(z=padded <= level, fill_type="OuterOffset").filled(0.501, 2)
    return [
        np.split(_interpolated(padded, points[:, ::-1], level) - 1, offsets[1:-1])
        for points, offsets in zip(*found, strict=True)
    ]


def as_feature(polygons: list[list[Points]], level: float) -> dict[str, Any]:
    """Return polygons as GeoJSON. Outer rings run anticlockwise and holes do not, as it asks."""
    coordinates = []
    for rings in polygons:
        x, y = (rings[0] - rings[0][0]).T
        order = 1 if x[:-1] @ y[1:] > x[1:] @ y[:-1] else -1
        coordinates.append([ring[::order].tolist() for ring in rings])
    geometry = {"type": "MultiPolygon", "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": {"cost": level}}


def _interpolated(padded: Points, middles: Points, level: float) -> Any:
    """Slide each point between two cells to where the cost is `level`. Beside a wall, it stays."""
    first, second = np.floor(middles + 0.25).astype(int), np.ceil(middles - 0.25).astype(int)
    low, high = padded[*first.T], padded[*second.T]
    with np.errstate(invalid="ignore"):
        shares = np.where(np.isinf(low + high), 0.5, (level - low) / (high - low))
    return first + (second - first) * shares.clip(MARGIN, 1 - MARGIN)[:, None]
