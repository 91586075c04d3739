"""Detect GDAL's XYZ tables, which would otherwise be read as mazes of three columns."""

import re

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import File, Options
from mazeway.model import Maze

MANY_POINTS = 20
"""A maze with this many rows is very unlikely to be sorted by chance."""


def is_point_table(file: File) -> bool:
    """Return True if a text lists a grid's cells as x, y and value, sorted by row or column."""
    lines = file.head.strip().splitlines()[: None if file.size == len(file.head) else -1]
    rows = [re.split(rb"[\s,;]+", line.strip()) for line in lines if line.strip()]
    if len(rows) < 4 or any(len(row) != 3 for row in rows[1:]):
        return False
    has_header = not re.fullmatch(rb"[-+.,;\deE\s]+", lines[0])
    try:
        points = np.array([[float(x), float(y)] for x, y, _ in rows[has_header:]])
    except ValueError:
        return False
    if np.isin(points, range(4)).all() and not has_header:
        return False  # floor, wall, start and goal
    if len(np.unique(points, axis=0)) < len(points):
        return False
    across, down = (len(np.unique(axis)) for axis in points.T)
    is_sorted = (points[1:] >= points[:-1]).all(axis=0) | (points[1:] <= points[:-1]).all(axis=0)
    if len(points) >= MANY_POINTS:
        return bool(is_sorted.any()) and min(across, down) <= len(points) / 2
    return bool(is_sorted.any()) and min(across, down) > 1 and across * down == len(points)


def read(file: File, options: Options) -> Maze:
    """Reject the table, because it gives neither a coordinate system nor a nodata value."""
    raise MazeError(
        "this is a table of x, y and value, not a grid. Make a GeoTIFF of it with gdal_translate, "
        "or if it is a maze of three columns, save it as .npy."
    )
