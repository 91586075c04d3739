"""Routes and isochrones as GeoJSON, in longitude and latitude as RFC 7946 requires."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.files import create_text
from mazeway.formats.report import totals
from mazeway.model import (
    Cells,
    Mask,
    Maze,
    MazeSpec,
    Route,
    World,
    corners_to_show,
    goes_round,
    seam_jumps,
)
from mazeway.model.geo.geodesy import LONLAT, Points, lap
from mazeway.model.geo.isochrones import as_feature, outlines
from mazeway.model.geo.shapes import as_line
from mazeway.search.fields.field import Field
from mazeway.show.line import jumps_in

TOLERANCE = 1e-3
"""The largest distance, in cells, between the written line and the true route."""

NO_DEGREES = "this raster's coordinates do not convert to longitude and latitude."


def write(path: Path, maze: MazeSpec, route: Route | None, corners: Cells | None) -> None:
    """Write one feature: the line through the cells, or through the corners if smoothed."""
    if route is None:
        raise MazeError("GeoJSON holds a route, not a maze: write it with mazeway solve -o.")
    world = _world_of(maze)
    corners = corners_to_show(route, corners)
    cells = route.cells if corners is None else corners
    jumps, seams = np.zeros((2, len(cells[1:])), bool)
    if corners is not None:
        (seams if goes_round(maze) else jumps)[:] = seam_jumps(corners, maze._lattice.laps)
    elif goes_round(maze):
        down, across = np.abs(np.diff(cells, axis=0)).T
        reach = 2 if maze.moves == 16 else 1
        seams = (down <= reach) & (across >= maze.shape[1] - reach)
    if corners is None and isinstance(maze, Maze) and maze._arcs:
        jumps = jumps_in(maze, cells) & ~seams  # a step across the map's seam is not a jump
    geometry = None
    if route:
        places, steps = _densify(world, cells.astype(float), ~(jumps | seams))
        degrees = _check_on_globe(_in_degrees(world, places))
        geometry = as_line(degrees.round(9), jumps[steps], (-180, 180))
    _write_json(path, {"type": "Feature", "geometry": geometry, "properties": totals(maze, route)})


def write_areas(path: Path, maze: MazeSpec, field: Field, levels: list[float]) -> None:
    """Write a field's isochrones. An area that spans the 180th meridian is cut there, and at 0."""
    world = _world_of(maze)
    features, sides = [], _sides_of_meridian(world, maze)
    for level in levels:
        polygons = [
            [_ring_in_degrees(world, ring, middle) for ring in rings]
            for is_part, middle in sides
            for rings in outlines(np.where(is_part, field.distance, np.inf), level)
        ]
        features.append(as_feature(polygons, level))
    _write_json(path, {"type": "FeatureCollection", "features": features})


def _write_json(path: Path, value: dict[str, Any]) -> None:
    with create_text(path) as out:
        print(json.dumps(value), file=out)


def _sides_of_meridian(world: World, maze: MazeSpec) -> list[tuple[Any, float]]:
    """Return masks of the parts into which the 180th meridian cuts a map, with their middles."""
    rows, cols = (np.linspace(-0.5, side - 0.5, 33) for side in maze.shape)
    samples = _in_degrees(world, np.stack(np.meshgrid(rows, cols, indexing="ij"), axis=-1))[..., 0]
    if not any((np.abs(np.diff(samples, axis=axis)) > 180).any() for axis in (0, 1)):
        return [(True, 0)]
    is_west = _in_degrees(world, np.moveaxis(np.indices(maze.shape, float), 0, -1))[..., 0] < 0
    return [(is_west, -90), (~is_west, 90)]


def _ring_in_degrees(world: World, ring: Points, middle: float) -> Points:
    """Convert a ring of cells, keeping its longitudes on the same side of 180 as `middle`."""
    degrees = _check_on_globe(_in_degrees(world, ring))
    degrees[:, 0] = (_wrapped(degrees[:, 0] - middle) + middle).clip(-180, 180)
    return degrees.round(9)


def _world_of(maze: MazeSpec) -> World:
    world = maze._source.world
    if world is None or world.crs is None:
        problem = "GeoJSON needs longitude and latitude, and this maze has no coordinate system."
        raise MazeError(problem, "Use .csv or .json.")
    return world


def _densify(world: World, cells: Points, is_straight: Mask) -> tuple[Points, NDArray[np.intp]]:
    """Split steps in half until each is also nearly straight in longitude and latitude.

    Returns the fractional cells and, for each new step, the index of the step that it came from.
    """
    steps, untested = np.arange(len(is_straight)), np.flatnonzero(is_straight)
    while len(untested):
        starts, ends = cells[untested], cells[untested + 1]
        is_long = np.abs(ends - starts).max(axis=1) > TOLERANCE
        is_split = is_long & (_deviation(world, starts, ends) > TOLERANCE)
        at = untested[is_split]
        cells = np.insert(cells, at + 1, (starts + ends)[is_split] / 2, axis=0)
        steps = np.insert(steps, at, steps[at])
        untested = np.add.outer(at + np.arange(len(at)), (0, 1)).ravel()
    return cells, steps


def _deviation(world: World, starts: Points, ends: Points) -> Points:
    """Return the distance, in cells, between each step on the map and its straight line in degrees.

    It is measured at two points, since a line across the equator deviates to both sides.
    """
    fractions = np.array([0, 0.25, 0.75, 1])[:, None, None]
    exact = _in_degrees(world, starts + fractions * (ends - starts))
    step = exact[-1] - exact[0]
    step[:, 0] = _wrapped(step[:, 0])
    # Both are converted back, so that the round-trip error of a datum change cancels.
    with np.errstate(invalid="ignore"):
        gaps = world.own(exact[0] + fractions[1:-1] * step, LONLAT) - world.own(exact[1:-1], LONLAT)
        if width := lap(world.crs):
            gaps[..., 0] = _wrapped(gaps[..., 0], width)
    return np.asarray(np.abs(world.in_cells(gaps)).max(axis=(0, 2)))


def _in_degrees(world: World, cells: Points) -> Points:
    """Return longitudes from -180 to 180, and latitudes; NaN off the globe."""
    try:
        degrees = world.to_world(cells, LONLAT)
    except MazeError as error:
        raise MazeError(NO_DEGREES) from error
    degrees[~np.isfinite(degrees)] = np.nan
    degrees[..., 0] = _wrapped(degrees[..., 0])
    return degrees


def _check_on_globe(degrees: Points) -> Points:
    if np.isnan(degrees).any():
        raise MazeError(NO_DEGREES)
    return degrees


def _wrapped(longitudes: Points, period: float = 360) -> Points:
    """Return the same angles, within half a period of 0."""
    return (longitudes + period / 2) % period - period / 2
