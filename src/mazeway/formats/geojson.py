"""A route over a raster as GeoJSON, in longitude and latitude as RFC 7946 requires."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.files import create_text
from mazeway.formats.report import totals
from mazeway.model import Cells, Mask, Maze, MazeSpec, Route, World, goes_round
from mazeway.model.geo.geodesy import LONLAT, Points, lap
from mazeway.model.geo.shapes import as_line
from mazeway.show.line import jumps_in

TOLERANCE = 1e-3
"""The largest distance, in cells, between the written line and the true route."""

NO_DEGREES = "this raster's coordinates do not convert to longitude and latitude."


def write(path: Path, maze: MazeSpec, route: Route | None, corners: Cells | None) -> None:
    """Write one feature: the line through the cells, or through the corners if smoothed."""
    world = maze._source.world
    if route is None:
        raise MazeError("GeoJSON holds a route, not a maze: write it with mazeway solve -o.")
    if world is None or world.crs is None:
        problem = "GeoJSON needs longitude and latitude, and this maze has no coordinate system."
        raise MazeError(problem, "Use .csv or .json.")
    cells = route.cells if corners is None else corners
    jumps, seams = np.zeros((2, len(cells[1:])), bool)
    if corners is None and goes_round(maze):
        down, across = np.abs(np.diff(cells, axis=0)).T
        reach = 2 if maze.moves == 16 else 1
        seams = (down <= reach) & (across >= maze.shape[1] - reach)
    if corners is None and isinstance(maze, Maze) and maze._arcs:
        jumps = jumps_in(maze, cells) & ~seams  # a step across the map's seam is not a jump
    geometry = None
    if route:
        places, steps = _densify(world, cells.astype(float), ~(jumps | seams))
        degrees = _in_degrees(world, places)
        if np.isnan(degrees).any():
            raise MazeError(NO_DEGREES)
        geometry = as_line(degrees.round(9), jumps[steps], (-180, 180))
    feature = {"type": "Feature", "geometry": geometry, "properties": totals(maze, route)}
    with create_text(path) as out:
        out.write(json.dumps(feature) + "\n")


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
    step[:, 0] = (step[:, 0] + 180) % 360 - 180
    # Both are converted back, so that the round-trip error of a datum change cancels.
    with np.errstate(invalid="ignore"):
        gaps = world.own(exact[0] + fractions[1:-1] * step, LONLAT) - world.own(exact[1:-1], LONLAT)
        if width := lap(world.crs):
            gaps[..., 0] = (gaps[..., 0] + width / 2) % width - width / 2
    return np.asarray(np.abs(world.in_cells(gaps)).max(axis=(0, 2)))


def _in_degrees(world: World, cells: Points) -> Points:
    """Return longitudes from -180 to 180, and latitudes; NaN off the globe."""
    try:
        degrees = world.to_world(cells, LONLAT)
    except MazeError as error:
        raise MazeError(NO_DEGREES) from error
    degrees[~np.isfinite(degrees)] = np.nan
    degrees[..., 0] = (degrees[..., 0] + 180) % 360 - 180
    return degrees
