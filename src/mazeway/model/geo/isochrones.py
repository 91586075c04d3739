"""The areas of a field that lie within some costs."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import MazeError, needs_extra, number
from mazeway.model.plain import name_of_moves
from mazeway.model.spec import MazeSpec

MAX_LEVELS = 1000

MARGIN = 1e-3
"""In cells. An outline stays this far from every centre, so that no two parts of it touch."""


def isochrones(maze: MazeSpec, distance: NDArray[np.float64], levels: ArrayLike) -> list[Any]:
    """Implement `Field.isochrones`."""
    if len(maze.shape) > 2 or maze._lattice.moves.hexagons:
        kind = f"{len(maze.shape)} dimensions" if len(maze.shape) > 2 else name_of_moves(maze)
        raise MazeError(f"isochrones need rows and columns of squares, but this maze has {kind}.")
    padded = np.pad(distance, 1, constant_values=np.inf)
    return [
        {
            "type": "Feature",
            "geometry": {"type": "MultiPolygon", "coordinates": _polygons(maze, padded, level)},
            "properties": {"cost": level},
        }
        for level in check_levels(levels)
    ]


def check_levels(levels: ArrayLike) -> list[float]:
    """Check one cost or several."""
    given = np.ravel(np.asarray(levels, object)).tolist()
    if len(given) > MAX_LEVELS:
        raise MazeError(f"is past the limit of {MAX_LEVELS:,} costs.", subject="levels")
    return [number("levels", level, -1e300, 1e300) for level in given]


def _polygons(maze: MazeSpec, padded: NDArray[np.float64], level: float) -> list[Any]:
    """Outline the cells within a cost. Outer rings run anticlockwise, as RFC 7946 asks."""
    with needs_extra("geo", "isochrones"):
        from contourpy import contour_generator

    # Just above a half, so that cells which touch only at a corner stay apart.
    outlines: Any = contour_generator(z=padded <= level, fill_type="OuterOffset").filled(0.501, 2)
    world, polygons = maze._source.world, []
    is_mirrored = world is not None and np.linalg.det(np.reshape(world.transform, (2, 3))[:, :2]) < 0
    for points, offsets in zip(*outlines, strict=True):
        places = _interpolated(padded, points[:, ::-1], level) - 1
        rings = np.split(world.to_world(places) if world else places[:, ::-1], offsets[1:-1])
        polygons.append([(ring[::-1] if is_mirrored else ring).tolist() for ring in rings])
    return polygons


def _interpolated(padded: NDArray[np.float64], middles: NDArray[np.float64], level: float) -> Any:
    """Slide each point between two cells to where the cost is `level`. Beside a wall, it stays."""
    first, second = np.floor(middles + 0.25).astype(int), np.ceil(middles - 0.25).astype(int)
    low, high = padded[*first.T], padded[*second.T]
    with np.errstate(invalid="ignore"):
        shares = np.where(np.isinf(low + high), 0.5, (level - low) / (high - low))
    return first + (second - first) * shares.clip(MARGIN, 1 - MARGIN)[:, None]
