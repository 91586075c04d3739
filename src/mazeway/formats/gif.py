"""Animated GIFs of a search, a schedule or a race. The picture format reads GIFs."""

from pathlib import Path

from mazeway.model import Maze, Schedule
from mazeway.search.compare import Comparison
from mazeway.show.agents import animate_agents
from mazeway.show.animation import animate as write
from mazeway.show.gallery import animate_race

__all__ = ["write", "write_comparison", "write_schedule"]


def write_schedule(
    path: Path, maze: Maze, schedule: Schedule, pixels: int | None = None, speed: float = 1
) -> None:
    """Draw the agents' turns."""
    animate_agents(path, maze, schedule, pixels, speed)


def write_comparison(
    path: Path, maze: Maze, comparison: Comparison, pixels: int | None = None, speed: float = 1
) -> None:
    """Draw the algorithms' race."""
    animate_race(path, comparison, pixels, speed)
