"""The arguments that every command which reads a maze shares.

@with_maze_options
def command(file: MazeFile, options: Options) -> None:
    maze = load(file, options)
"""

import functools
import inspect
import sys
from collections.abc import Callable, Collection
from typing import Annotated, Any, Literal

import numpy as np
import typer

from mazeway.cli.terminal import note, progress
from mazeway.formats.file import File
from mazeway.formats.options import Options
from mazeway.formats.reading import read_file
from mazeway.maze import Charge, Corners, Maze

MazeFile = Annotated[
    str,
    typer.Argument(metavar="FILE", help="A maze, map, picture or raster; - for standard input."),
]


def _option(kind: Any, flag: str, text: str, metavar: str | None = None) -> Any:
    return Annotated[kind, typer.Option(flag, help=text, metavar=metavar, rich_help_panel="Maze")]


_END = "row,col; a mark in the text; or x,y with --world."
_OPTIONS = {
    "start": _option(str | None, "--start", _END, "END"),
    "goal": _option(str | None, "--goal", _END, "END"),
    "world": _option(bool, "--world", "Ends are x,y on a robot map or raster."),
    "wall": _option(
        str | None, "--wall", "The characters or numbers that are walls, or none.", "WALLS"
    ),
    "costs": _option(bool, "--costs", "The numbers are the price of each cell."),
    "moves": _option(Literal[4, 8] | None, "--moves", "8 allows diagonal steps."),
    "diagonal": _option(
        float | None, "--diagonal", "A diagonal's length, from 1 to 2 steps.", "LENGTH"
    ),
    "cut_corners": _option(Corners | None, "--cut-corners", "Walls allowed beside a diagonal."),
    "charge": _option(Charge | None, "--charge", "Pay for the cell entered, or the mean of both."),
    "radius": _option(
        float | None, "--radius", "Keep further than this from every wall.", "DISTANCE"
    ),
}


Command = Callable[..., None]


def with_maze_options(command: Command, leave_out: Collection[str] = ()) -> Command:
    """Give a command the shared options, which it receives together as `options`."""
    names = [name for name in _OPTIONS if name not in leave_out]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        options = Options(**{name: given.pop(name) for name in names if name in given})
        command(options=options, **given)

    own = dict(inspect.signature(command).parameters)
    del own["options"]
    keyword = inspect.Parameter.KEYWORD_ONLY
    shared = [
        inspect.Parameter(name, keyword, default=getattr(Options, name), annotation=_OPTIONS[name])
        for name in names
    ]
    run.__signature__ = inspect.Signature([*own.values(), *shared])  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in (*own.values(), *shared)}
    return run


def without_ends(command: Command) -> Command:
    """Give a command the shared options but for `--start` and `--goal`."""
    return with_maze_options(command, ("start", "goal"))


def open_input(name: str) -> File:
    """Take a file by its path, or standard input for `-`."""
    return File.of_stream("standard input", sys.stdin.buffer) if name == "-" else File.at(name)


def load(file: str | File, options: Options) -> Maze:
    """Read a maze, and say on standard error how it was read."""
    file = open_input(file) if isinstance(file, str) else file
    with progress(f"Reading {file.name}"):
        maze = read_file(file, options)
    note(f"{file.name}: {describe_maze(maze)}")
    return maze


def describe_maze(maze: Maze) -> str:
    """Say in a line how a maze was read."""
    parts = ["{} x {} cells".format(*maze.shape), maze.source.summary]
    if maze.moves == 8:
        parts.append("8 moves")
    for name, end in ("start", maze.start), ("goal", maze.goal):
        if end is not None:
            parts.append(f"{len(end)} {name}s" if isinstance(end, np.ndarray) else f"{name} {end}")
    return ", ".join(filter(None, parts))
