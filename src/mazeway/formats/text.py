"""Mazes typed as text."""

from mazeway.errors import MazeError
from mazeway.formats.file import File
from mazeway.formats.options import Options
from mazeway.maze import Maze


def read(file: File, options: Options) -> Maze:
    """Read `#` walls, with `S` and `G` as the ends."""
    lines = file.text().strip("\n").split("\n")
    if len({len(line) for line in lines}) != 1:
        raise MazeError("the rows differ in length.")
    start, goal = (
        next(((row, line.index(mark)) for row, line in enumerate(lines) if mark in line), None)
        for mark in "SG"
    )
    return Maze([[char == "#" for char in line] for line in lines], start=start, goal=goal)
