"""Animated GIFs of a search, a schedule or a race. The picture format reads GIFs."""

from pathlib import Path

from mazeway.files import create_binary
from mazeway.model import Cells, Maze, Route, Schedule
from mazeway.search.compare import Comparison
from mazeway.show.agents import animate_agents
from mazeway.show.animation import animate
from mazeway.show.gallery import animate_race


def write(
    path: Path,
    maze: Maze,
    route: Route | None,
    corners: Cells | None,
    pixels: int | None = None,
    speed: float = 1,
) -> None:
    """Draw the search and its route."""
    with create_binary(path) as out:
        animate(out, maze, route, corners, pixels=pixels, speed=speed)


def write_schedule(
    path: Path, maze: Maze, schedule: Schedule, pixels: int | None = None, speed: float = 1
) -> None:
    """Draw the agents' turns."""
    with create_binary(path) as out:
        animate_agents(out, maze, schedule, pixels, speed)


def write_comparison(
    path: Path, maze: Maze, comparison: Comparison, pixels: int | None = None, speed: float = 1
) -> None:
    """Draw the algorithms' race."""
    with create_binary(path) as out:
        animate_race(out, comparison, pixels, speed)
