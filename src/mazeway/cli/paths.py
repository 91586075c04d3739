"""The files that are named on the command line."""

import io
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import click

from mazeway.files import File, as_path, atomic_write, create_text


class _Path(click.Path):
    """A path type that expands a leading `~/`. Windows shells do not, nor does bash after `--out=`.

    Click can expand every argument on Windows, but would break `--wall ~` and `--goal *`.
    """

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return as_path(value)


PATH = _Path()


def open_input(name: str) -> File:
    """Return the file at a path, or standard input for `-`."""
    if name != "-":
        return File.at(name)
    return File.of_stream("standard input", sys.stdin.buffer if sys.stdin else io.BytesIO())


@contextmanager
def open_output(path: Path | None, inputs: Collection[Path]) -> Iterator[TextIO]:
    """Open a text file for atomic writing, or yield standard output if `path` is None."""
    if path is None:
        yield sys.stdout
        return
    with atomic_write(path, inputs) as scratch, create_text(scratch) as stream:
        yield stream
