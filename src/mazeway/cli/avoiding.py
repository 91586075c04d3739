"""Read the obstacles given with `--avoid`."""

from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from mazeway.cli.paths import open_input
from mazeway.cli.sites import GivenEnds, with_inputs, with_site_files
from mazeway.cli.terminal import note
from mazeway.errors import MazeError, naming
from mazeway.files import Frame, Options, locate
from mazeway.formats.reading import read_file
from mazeway.formats.table import is_ros_map
from mazeway.model import Maze
from mazeway.search.queries.obstacles import Obstacles, obstacles_of

if TYPE_CHECKING:
    from mazeway.tiled.ends import Avoided
    from mazeway.tiled.sources import LargeMaze


def cells_to_avoid(
    maze: Maze, given: tuple[str, ...], frame: Frame
) -> tuple[Maze, Obstacles | None]:
    """Return the maze and the obstacles. Any files that were read are added to its inputs."""
    maps = list(filter(_is_map, given))
    obstacles = []
    if others := [each for each in given if each not in maps]:
        ends = GivenEnds.of(others, frame)
        obstacles += [obstacles_of(maze, locate(maze, "avoid", end, frame)) for end in ends]
        maze = with_site_files(maze, ends)
    for name in maps:
        file = open_input(name)
        with naming(file.name):
            if not is_ros_map(file):
                raise MazeError("this is not a ROS map.")
            zones = read_file(file, Options(unknown="open"))
            obstacles.append(obstacles_of(maze, zones))
        walls = maze._uninflated or maze._wall_bits
        covered = np.count_nonzero(~walls.at(maze._lattice.unflatten(obstacles[-1].zones)))
        note(f"{file.name}: keep-out map over {covered:,} open cells")
        maze = with_inputs(maze, zones._source.files)
    return maze, reduce(Obstacles.joined, obstacles) if obstacles else None


def cells_to_avoid_in_tiles(
    maze: "LargeMaze", given: tuple[str, ...], frame: Frame
) -> tuple["LargeMaze", "Avoided"]:
    """Like `cells_to_avoid`, for a maze that is read tile by tile."""
    from mazeway.tiled.ends import Avoided

    ends = GivenEnds.of(given, frame) or ()
    obstacles = (locate(maze.spec, "avoid", end, frame) for end in ends)
    return replace(maze, spec=with_site_files(maze.spec, ends)), Avoided.of(maze.spec, *obstacles)


def avoid_needs_memory(given: tuple[str, ...], toward: bool = False) -> bool:
    """Return True if tiles may be unable to take these obstacles."""
    return any(toward or _is_map(each) for each in given)


def _is_map(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))
