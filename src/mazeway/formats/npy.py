"""NumPy's `.npy` arrays, never unpickled."""

from pathlib import Path

import numpy as np

from mazeway.cells import Cells
from mazeway.formats.file import File
from mazeway.formats.options import Options
from mazeway.maze import Maze
from mazeway.route import Route


def read(file: File, options: Options) -> Maze:
    """Read an array of walls or costs."""
    with file.open() as stream:
        grid = np.load(stream, allow_pickle=False)
    return Maze(costs=grid) if options.costs else Maze(grid)


def write(path: Path, maze: Maze, route: Route | None, corners: Cells | None) -> None:
    """Write the walls."""
    np.save(path, maze.walls)
