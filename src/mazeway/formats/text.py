"""Typed mazes, line art and number grids."""

from pathlib import Path

from mazeway.errors import MazeError
from mazeway.files import File, Options, create_text
from mazeway.model import Cells, Maze, Route
from mazeway.recognize.asking import asks_once
from mazeway.recognize.text import read_text
from mazeway.show.text import draw, draw_plain


@asks_once
def read(file: File, options: Options) -> Maze:
    """Read a maze from text of any style."""
    return read_text(file.text(), options)


def write(path: Path, maze: Maze, route: Route | None, corners: Cells | None) -> None:
    """Write a route into the maze's own drawing, or a maze alone as `#` walls with `S` and `G`."""
    if route is None and maze.costs is not None:
        raise MazeError("a typed maze holds no costs. Use .npy, .csv or .json.")
    text = draw_plain(maze) if route is None else draw(maze, route)
    with create_text(path) as out:
        print(text, file=out)
