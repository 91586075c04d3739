"""A route over a raster as GeoJSON, in longitude and latitude as RFC 7946 requires."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.formats.report import totals
from mazeway.model import Cells, Header, Maze, Route, goes_round
from mazeway.model.geodesy import LONLAT
from mazeway.model.shapes import as_line
from mazeway.show.line import jumps_in


def write(path: Path, maze: Header, route: Route | None, corners: Cells | None) -> None:
    """Write one feature: the line through the cells, or through the corners if smoothed."""
    world = maze.source.world
    if route is None:
        raise MazeError("GeoJSON holds a route, not a maze: write it with mazeway solve -o.")
    if world is None or world.crs is None:
        problem = "GeoJSON needs longitude and latitude, and this maze has no coordinate system."
        raise MazeError(problem, "Use .csv or .json.")
    cells = route.cells if corners is None else corners
    jumps = np.zeros(len(cells[1:]), bool)
    if corners is None and isinstance(maze, Maze) and maze.arcs:
        jumps = jumps_in(maze, cells)
        if goes_round(maze):  # a step across that seam is a step like any other
            down, across = np.abs(np.diff(cells, axis=0)).T
            reach = 2 if maze.moves == 16 else 1
            jumps &= (down > reach) | (across < maze.shape[1] - reach)
    geometry = as_line(_in_degrees(maze, cells), jumps, (-180, 180)) if route else None
    feature = {"type": "Feature", "geometry": geometry, "properties": totals(maze, route)}
    path.write_text(json.dumps(feature) + "\n", encoding="utf-8", newline="\n")


def _in_degrees(maze: Header, cells: Cells) -> NDArray[np.float64]:
    failure = "this raster's coordinates do not convert to longitude and latitude."
    try:
        degrees = maze.to_world(cells, LONLAT)
    except MazeError as error:
        raise MazeError(failure) from error
    if not np.isfinite(degrees).all():
        raise MazeError(failure)
    degrees[:, 0] = (degrees[:, 0] + 180) % 360 - 180
    return degrees.round(9)
