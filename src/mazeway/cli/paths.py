"""The files that are named on the command line."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import click

from mazeway.files import File, as_path, atomic_write, check_output, create_text
from mazeway.model import MazeSpec


class _Path(click.Path):
    """A path type that expands a leading `~/`. Windows shells do not, nor does bash after `--out=`.

    Click can expand every argument on Windows, but would break `--wall ~` and `--goal *`.
    """

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return as_path(value)


PATH = _Path()


def input_paths() -> list[Path]:
    """Return the running command's list of the files that it has opened for reading."""
    paths: list[Path] = click.get_current_context().meta.setdefault("mazeway.inputs", [])
    return paths


def open_input(name: str) -> File:
    """Return the file at a path, or standard input for `-`."""
    if name == "-":
        return File.of_stream("standard input", sys.stdin.buffer if sys.stdin else io.BytesIO())
    file = File.at(name)
    if file.path:
        input_paths().append(file.path)
    return file


def check_outputs(maze: MazeSpec, *paths: Path | None) -> None:
    """Raise if an output cannot be written, or is an input. Call this once all inputs are open."""
    for path in filter(None, paths):
        check_output(path, [*input_paths(), *maze._source.files])


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Open a text file for atomic writing, or yield standard output if `path` is None."""
    if path is None:
        yield sys.stdout
        return
    with atomic_write(path, input_paths()) as scratch, create_text(scratch) as stream:
        yield stream
