"""The files that are named on the command line."""

import io
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import click

from mazeway.files import File, atomic_write


def expand_home(name: str) -> str:
    """Expand a leading `~/`, which Windows' shells leave as it is, and bash does after `--out=`.

    Click can expand every argument on Windows, but would spoil `--wall ~` and `--goal *`.
    """
    return os.path.expanduser(name) if name.startswith(("~/", f"~{os.sep}")) else name


class _Path(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return Path(expand_home(value))


PATH = _Path()


def open_input(name: str) -> File:
    """Take a file by its path, or standard input for `-`."""
    if name != "-":
        return File.at(expand_home(name))
    return File.of_stream("standard input", sys.stdin.buffer if sys.stdin else io.BytesIO())


@contextmanager
def open_output(path: Path | None, inputs: Collection[Path]) -> Iterator[TextIO]:
    """Open a text file that will appear whole or not at all, or else give standard output."""
    if path is None:
        yield sys.stdout
        return
    with atomic_write(path, inputs) as scratch, scratch.open("w", encoding="utf-8") as stream:
        yield stream
