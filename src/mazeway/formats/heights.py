"""Heights that come apart from their maze."""

from dataclasses import replace

import numpy as np

from mazeway.errors import MazeError
from mazeway.formats.raster.detection import UNPLACED
from mazeway.model import H, Header, with_source
from mazeway.model.geodesy import system

ALIGNED_WITHIN = 0.01
"""Of a cell, at the corners of the map."""


def on_grid_of(maze: H, heights: Header) -> H:
    """Check that heights lie on a maze's own grid. A maze with no place takes theirs."""
    own, other = maze.source.world, heights.source.world
    advice = "Resample one to the other's grid, with gdalwarp or rioxarray's reproject_match."
    if maze.shape != heights.shape:
        problem = f"has the shape {heights.shape}, not {maze.shape}."
        raise MazeError(problem, advice, subject="heights")
    if other and other.transform != UNPLACED:
        corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * maze.shape
        if own is None or own.transform == UNPLACED:
            maze = maze.replace(transform=other.transform, crs=other.crs)
        elif not np.allclose(own.places(other.to_world(corners - 0.5)), corners, 0, ALIGNED_WITHIN):
            raise MazeError("lies on another grid than the maze.", advice, subject="heights")
        elif own.crs and other.crs and not _is_same_system(own.crs, other.crs):
            raise MazeError("is in another coordinate system.", advice, subject="heights")
        elif other.crs and not own.crs:
            maze = maze.replace(crs=other.crs)
    files = (*maze.source.files, *heights.source.files)
    return with_source(maze, replace(maze.source, files=files))


def _is_same_system(one: str, other: str) -> bool:
    """Heights often name a vertical datum too, and one system has many spellings."""
    first, second = (system(each).to_2d() for each in (one, other))
    codes = first.to_epsg(), second.to_epsg()
    return bool(first.equals(second, ignore_axis_order=True) or (codes[0] and len({*codes}) == 1))
