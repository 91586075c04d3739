"""`mazeway convert`."""

from pathlib import Path
from typing import Annotated

import typer

from mazeway.cli.options import MazeFile, load, with_maze_options
from mazeway.cli.terminal import progress
from mazeway.formats.options import Options
from mazeway.formats.saving import save, writer


@with_maze_options
def command(
    file: MazeFile,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="Its suffix picks the format.")],
    options: Options,
) -> None:
    """Write a maze in another format."""
    writer(out)
    maze = load(file, options)
    with progress(f"Writing {out}"):
        save(out, maze)
