"""From a maze or a result to a file, in the format that its suffix names."""

from __future__ import annotations

import os
from typing import Any

from mazeway.errors import MazeError, naming
from mazeway.files import FilePath, atomic_write, check_output, suffix_of
from mazeway.formats.drawing_options import DrawingOptions
from mazeway.formats.losses import check_held
from mazeway.formats.table import FORMATS, Format, Output
from mazeway.model import (
    Cells,
    MazeSpec,
    Route,
    Schedule,
    as_cells,
    as_maze,
    check_route,
    points_in,
)
from mazeway.model.bodies.poses import poses as poses_along
from mazeway.search.compare import Comparison
from mazeway.search.fields.field import Field
from mazeway.show.own import as_route
from mazeway.typing import CellsLike, MazeLike

RESULTS: dict[type, Output] = {Field: "field", Schedule: "schedule", Comparison: "comparison"}
NO_OPTIONS = DrawingOptions()


def save(
    path: FilePath,
    maze: MazeLike,
    route: CellsLike | Field | Schedule | Comparison | None = None,
    *,
    corners: CellsLike | None = None,
    poses: float | None = None,
    pixels: int | None = None,
    speed: float | None = None,
    worksheet: bool = False,
) -> None:
    """Write a maze, with its route if given, in the format that the suffix of `path` names.

    The file appears whole or not at all, and never replaces one that the maze was read from.

    Args:
        path: the file to write.
        maze: a `Maze`, or an array of walls.
        route: a `Route`, your own cells to draw, a `Field`, a `Schedule` or a `Comparison`.
        corners: a line, as from `smooth`, which is drawn or listed if the format can hold it.
        poses: in a .csv or a .json, list the route's poses at this spacing.
        pixels: the length of a picture's longer side.
        speed: a factor for how fast a GIF plays.
        worksheet: whether an SVG is a page to print, as a PDF always is.
    """
    output = "poses" if poses is not None else RESULTS.get(type(route), "maze")
    drawing = DrawingOptions(pixels, speed, worksheet).checked([writer(path, output)])
    maze = as_maze(maze)
    line = None if corners is None else points_in(maze, "a corner", corners)
    if poses is not None:
        route = check_route(route, maze)
        table = poses_along(maze, route, poses, corners=line)
        write_as("poses", path, maze, route, line, table)
    elif not isinstance(route, Field | Schedule | Comparison):
        write(path, maze, None if route is None else as_route(route, maze), line, drawing)
    elif corners is not None:
        raise MazeError(f"go with a route, not with a {output}.", subject="corners")
    elif isinstance(route, Schedule):
        as_cells("the schedule's cell", route.cells.reshape(-1, route.cells.shape[2]), maze.shape)
        write_as(output, path, maze, route, drawing=drawing)
    elif route.maze.shape != maze.shape:
        raise MazeError(f"this {output} is for a maze of shape {route.maze.shape}, not this one.")
    else:
        check_output(path, maze._source.files)
        content = route.distance if isinstance(route, Field) else route
        write_as(output, path, route.maze, content, drawing=drawing)


def write(
    path: FilePath,
    maze: MazeSpec,
    route: Route | None,
    corners: Cells | None,
    drawing: DrawingOptions = NO_OPTIONS,
) -> None:
    """Like `save`, but with no checks. A route as CSV, JSON or GeoJSON needs only a `MazeSpec`."""
    if route is None:
        row = writer(path)
        with naming(os.fspath(path)):
            check_held(row, maze)
    write_as("maze", path, maze, route, corners, drawing=drawing)


def write_as(
    output: Output,
    path: FilePath,
    maze: MazeSpec,
    *content: Any,
    drawing: DrawingOptions = NO_OPTIONS,
) -> None:
    """Call a format's writer for this kind of output. `table.py` says what `content` it takes."""
    row = writer(path, output)
    with atomic_write(path, maze._source.files) as scratch, naming(os.fspath(path)):
        function = getattr(row.load(), "write" if output == "maze" else f"write_{output}")
        function(scratch, maze, *content, **drawing.taken_by(row))


def suffixes(output: Output = "maze") -> dict[str, Format]:
    """Return the format of each suffix under which this kind of output can be written."""
    return {suffix: row for row in FORMATS if output in row.writes for suffix in row.suffixes}


def writer(path: FilePath, output: Output = "maze") -> Format:
    """Return the format that writes this kind of output to a file of this name."""
    known = suffixes(output)
    if (suffix := suffix_of(path)) not in known:
        subject = "the suffix" if output == "maze" else f"for the {output}, the suffix"
        problem = f"{subject} picks the format, and must be one of: {', '.join(sorted(known))}."
        raise MazeError(problem, file=os.fspath(path))
    return known[suffix]
