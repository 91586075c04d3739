"""How `mazeway solve` prints and saves its answer."""

import math
import os
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

from mazeway.cli.sites import NamedSites
from mazeway.cli.terminal import fits, progress
from mazeway.formats.csv import write_pose_table
from mazeway.formats.drawing_options import DrawingOptions
from mazeway.formats.report import write_report
from mazeway.formats.saving import suffixes, write, write_as
from mazeway.model import Cells, Maze, MazeSpec, Route, describe
from mazeway.model.geo.geodesy import LONLAT
from mazeway.show.text import ROUTE, draw, drawn_size

MAX_LISTED_CELLS = 40
"""A longer list of cells is printed as its first and last few."""


def print_maze(maze: Maze, route: Route) -> None:
    """Draw the maze with its route, if it fits the terminal."""
    if fits(*drawn_size(maze)):
        text = draw(maze, route)
        if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
            text = text.replace(ROUTE, click.style(ROUTE, fg="red", bold=True))
        print(text)


def can_hold_poses(path: Path) -> bool:
    """Return True if the format of this output file can store poses."""
    return path.suffix.lower() in suffixes("poses")


class Answer(NamedTuple):
    """A route, with its smoothed `corners` and its `poses` if they were asked for."""

    maze: MazeSpec
    route: Route
    corners: Cells | None
    poses: NDArray[np.float64] | None
    ends: list[NamedSites]

    def save(self, path: Path, drawing: DrawingOptions) -> None:
        with progress(f"Writing {path}"):
            if self.poses is not None and can_hold_poses(path):
                write_as("poses", path, self.maze, self.route, self.corners, self.poses)
            else:
                write(path, self.maze, self.route, self.corners, drawing)

    def print_json(self) -> None:
        extra = {}
        if any(end.crs == LONLAT for end in self.ends):
            extra["lonlat"] = self.maze.to_world(self.route.cells, LONLAT).tolist()
        if self.poses is not None:
            extra["poses"] = self.poses.tolist()
        write_report(sys.stdout, self.maze, self.route, self.corners, **extra)

    def print_text(self, with_poses: bool) -> None:
        route = self.route
        if not route.found:
            print(f"{'gave up' if route.outcome == 'gave-up' else 'unreachable'}: {route.reason}")
        if not route:
            return
        _print_route(self.maze, route, self.corners)
        for end in self.ends:
            if end.in_world:
                word, at = ("from", 0) if end.role == "start" else ("to", -1)
                print(f"{word}: {end.name_and_position(route.cells[at])}")
        if with_poses and self.poses is not None:
            write_pose_table(sys.stdout, self.poses)


def _print_route(maze: MazeSpec, route: Route, corners: Cells | None) -> None:
    """Print the steps, the cost and length where they differ, and the cells."""
    unit = f" {maze.unit}" if maze.unit else ""
    print(f"steps: {route.steps}")
    if not math.isclose(route.cost, route.length):
        print(f"cost: {route.cost:.10g}")
    if getattr(maze, "slope", None) == "tobler" and maze.unit == "m":
        print(f"time: {timedelta(seconds=round(route.cost)) if route.cost < 1e9 else 'decades'}")
    if unit or not math.isclose(route.length, len(route.cells) - 1):
        print(f"length: {route.length:.10g}{unit}")
    print(_format_cells(route.cells))
    if route._line:
        print(f"corners: {_format_cells(route.corners.round(3))}")
    elif route.found and not route.shortest:
        print(f"This may not be the shortest route: {route.algorithm} does not ensure that here.")
    if corners is not None and not route._line:
        metric, gaps = maze._lattice.metric, np.diff(corners, axis=0) * maze.spacing
        legs = metric.lines(corners) if metric else np.hypot(*gaps.T)
        print(f"smoothed length: {legs.sum():.10g}{unit}")
        print(f"corners: {_format_cells(corners)}")


def _format_cells(cells: NDArray[Any]) -> str:
    if len(cells) <= MAX_LISTED_CELLS:
        return " ".join(map(describe, cells))
    return f"{_format_cells(cells[:4])} ... {_format_cells(cells[-4:])}"
