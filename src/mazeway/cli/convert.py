"""`mazeway convert`."""

from pathlib import Path

import click

from mazeway.cli.large import convert_in_windows
from mazeway.cli.loading import load
from mazeway.cli.paths import PATH, input_paths, open_input
from mazeway.cli.shared_options import maze_command
from mazeway.cli.terminal import note, progress
from mazeway.cli.wording import as_flags
from mazeway.files import Options, check_output
from mazeway.formats.drawing_options import DrawingOptions
from mazeway.formats.losses import how_to_read
from mazeway.formats.saving import suffixes, write, writer
from mazeway.model import Maze

MAZE_SUFFIXES = ", ".join(suffix for suffix in suffixes() if suffix not in (".geojson", ".gif"))


@maze_command(click.Argument(["out"], type=PATH), epilog=f"OUT may end in {MAZE_SUFFIXES}.")
def command(file: str, out: Path, options: Options, pixels: int | None) -> None:
    """Write a maze in another format."""
    drawing = DrawingOptions(pixels).checked([writer(out)])
    check_output(out, input_paths())
    source = open_input(file)
    if not convert_in_windows(source, out, options):
        save_maze(out, load(source, options), drawing)


def save_maze(out: Path, maze: Maze, drawing: DrawingOptions) -> None:
    """Write a maze, and print a note on anything that the format cannot store."""
    with progress(f"Writing {out}"):
        write(out, maze, None, None, drawing)
    if advice := how_to_read(writer(out), maze, as_flags):
        note(f"{out} {advice}")
