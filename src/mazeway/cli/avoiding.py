"""The cells that `--avoid` names."""

import numpy as np

from mazeway.cli.paths import open_input
from mazeway.cli.sites import GivenEnds, NamedSites, with_inputs, with_site_files
from mazeway.cli.terminal import note
from mazeway.errors import MazeError, naming
from mazeway.files import Frame, Options
from mazeway.formats.reading import read_file
from mazeway.formats.table import is_ros_map
from mazeway.model import Cells, Maze
from mazeway.search.avoiding import keep_out


def cells_to_avoid(maze: Maze, given: tuple[str, ...], frame: Frame) -> tuple[Maze, Cells | None]:
    """Read `--avoid`. The maze that is returned knows its files, which no output may replace."""
    maps = [each for each in given if each.lower().endswith((".yaml", ".yml"))]
    found = []
    if others := [each for each in given if each not in maps]:
        ends = GivenEnds.of(others, frame)
        found.append(NamedSites.of(maze, "avoid", ends, frame).sites.cells)
        maze = with_site_files(maze, ends)
    for name in maps:
        file = open_input(name)
        with naming(file.name):
            if not is_ros_map(file):
                raise MazeError("this is no ROS map.")
            zones = read_file(file, Options(unknown="open"))
            found.append(np.argwhere(keep_out(maze, zones) & ~maze.walls).astype(np.int32))
        note(f"{file.name}: keep-out map over {len(found[-1]):,} open cells")
        maze = with_inputs(maze, zones.source.files)
    return maze, np.concatenate(found) if found else None
