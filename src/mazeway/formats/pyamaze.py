"""The CSV that pyamaze saves: a line for each room, with 1 for each side that is open."""

import math
import re

import numpy as np

from mazeway.errors import MazeError, refusing
from mazeway.files import File, Options
from mazeway.model import Maze
from mazeway.recognize.judging import read_grid
from mazeway.recognize.rooms import of_sides
from mazeway.recognize.text.body import with_skipped


def read(file: File, options: Options) -> Maze:
    """Read the rooms, which pyamaze counts from (1, 1). The file holds no ends."""
    problem = "each line must give a room and four flags."
    with refusing(problem, ValueError, IndexError, OverflowError):
        above, text = re.split(r"(?i)cell\W+E\W+W\W+N\W+S", file.text(), maxsplit=1)
        lines = re.sub(r'[(),;"`]', " ", text).split("\n")
        table = np.array([line.replace(".0", "").split() for line in lines if line.strip()], int)
        rooms, (east, west, north, south) = table[:, :2] - 1, table[:, 2:].T
    if not np.isin(table[:, 2:], (0, 1)).all():
        raise MazeError("each flag must be 0 or 1.")
    shape = (rooms.max(axis=0) + 1).tolist()
    if rooms.min() < 0 or not len(rooms) == len(np.unique(rooms, axis=0)) == math.prod(shape):
        raise MazeError("it must list each room once. Is the file cut off?")
    sides = np.zeros((4, *shape), bool)
    sides[:, *rooms.T] = np.array([north, east, south, west]) == 0
    maze = read_grid(of_sides(sides, "pyamaze's table"), options)
    return with_skipped(maze, ["the lines above"] if re.search(r"\w", above) else [])
