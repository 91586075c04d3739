"""`mazeway generate`."""

import re
import secrets
from pathlib import Path

import click

import mazeway
from mazeway.cli.convert import MAZE_SUFFIXES, save_maze
from mazeway.cli.options import option, output_option
from mazeway.cli.shared_options import SHARED
from mazeway.cli.terminal import note, progress
from mazeway.errors import MazeError
from mazeway.files import check_output, names_store
from mazeway.formats.drawing_options import DrawingOptions
from mazeway.formats.saving import writer
from mazeway.generators import KINDS, kind_named
from mazeway.model import Maze
from mazeway.show.text import draw

PARAMETERS = [
    click.Argument(["size"], metavar="ROWSxCOLS"),
    option("--kind", "KIND", f"One of: {', '.join(KINDS)}.", default="backtracker"),
    option("--seed", "N", "The same seed gives the same maze.", int),
    option("--loops", "FRACTION", "The fraction of dead ends to open, from 0 to 1.", float, 0.0),
    output_option(f"Write the maze: {MAZE_SUFFIXES}. A .pdf or an .svg is a worksheet to print."),
    SHARED["pixels"],
]


@click.command(params=PARAMETERS)
def command(
    size: str, kind: str, seed: int | None, loops: float, out: Path | None, pixels: int | None
) -> None:
    """Make a maze, and print it or write it to a file.

    The size counts cells, walls included, such as 21x41.
    """
    if not (sides := re.fullmatch(r"([0-9]{1,12})(?:\s*[xX\xd7]\s*([0-9]{1,12}))?", size)):
        raise MazeError(f"the size is {size!r}, but must be ROWSxCOLS, such as 21x41.")
    drawing, kind = DrawingOptions(pixels).checked([writer(out)] if out else []), kind_named(kind)
    if out:
        check_output(out)
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    rows, cols = int(sides[1]), int(sides[2] or sides[1])
    description = f"{kind}, {rows} x {cols} cells, seed {seed}"
    if out and names_store(out):
        with progress(f"Writing {out}", 1) as report:
            mazeway.tiled.generate(out, rows, cols, kind, seed, loops=loops, progress=report)
        note(description)
        return
    with progress("Generating"):
        maze = mazeway.generate(rows, cols, kind=kind, seed=seed, loops=loops)
    if out is None and maze.costs is not None:
        advice = "add -o with .npy, .csv or .json."
        raise MazeError(f"{kind} has costs, which text cannot show:", advice)
    note(description)
    if out:
        is_worksheet = out.suffix.lower() == ".svg" and not pixels and _can_print(out, maze)
        save_maze(out, maze, drawing._replace(worksheet=is_worksheet))
    else:
        print(draw(maze))


def _can_print(out: Path, maze: Maze) -> bool:
    from mazeway.show.worksheet import refusal

    if reason := refusal(maze):
        note(f"{out} is a plain drawing, since {reason}.")
    return not reason
