"""Read the obstacles given with `--avoid`."""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from mazeway.cli.paths import input_paths, open_input
from mazeway.cli.sites import GivenEnds
from mazeway.cli.terminal import note
from mazeway.errors import MazeError, naming
from mazeway.files import Frame, Options, locate
from mazeway.formats.reading import read_file
from mazeway.formats.table import is_ros_map
from mazeway.model import Maze, MazeSpec
from mazeway.search.queries.obstacles import Obstacles, obstacles_of

if TYPE_CHECKING:
    from mazeway.tiled.ends import Avoided


def obstacles_in_memory(maze: Maze, given: tuple[str, ...], frame: Frame) -> Obstacles | None:
    """Return the obstacles in a maze that is in memory, and print a note on each keep-out map."""
    others = [each for each in given if not is_map(each)]
    obstacles = [obstacles_of(maze, cells) for cells in _located(maze, others, frame)]
    for name in filter(is_map, given):
        file = open_input(name)
        with naming(file.name):
            if not is_ros_map(file):
                raise MazeError("this is not a ROS map.")
            zones = read_file(file, Options(unknown="open"))
            obstacles.append(obstacles_of(maze, zones))
        walls = maze._uninflated or maze._wall_bits
        covered = np.count_nonzero(~walls.at(maze._lattice.unflatten(obstacles[-1].zones)))
        note(f"{file.name}: keep-out map over {covered:,} open cells")
        input_paths().extend(zones._source.files)
    return reduce(Obstacles.joined, obstacles) if obstacles else None


def obstacles_in_tiles(maze: MazeSpec, given: tuple[str, ...], frame: Frame) -> "Avoided":
    """Return the obstacles in a maze that is read tile by tile."""
    from mazeway.tiled.ends import Avoided

    return Avoided.of(maze, *_located(maze, given, frame))


def is_map(name: str) -> bool:
    """Return True if a value of `--avoid` names a keep-out map, which tiles cannot take."""
    return name.lower().endswith((".yaml", ".yml"))


def _located(maze: MazeSpec, given: Iterable[str], frame: Frame) -> Iterator[ArrayLike]:
    return (locate(maze, "avoid", end, frame) for end in GivenEnds.of(given, frame))
