"""Helpers for the paths that a user gives."""

import os
from pathlib import Path
from typing import TypeAlias

from mazeway.errors import MazeError

FilePath: TypeAlias = str | os.PathLike[str]


def as_path(path: FilePath) -> Path:
    """Convert to a `Path`, expanding a leading `~/`. A name such as `~maze.txt` is unchanged."""
    if not isinstance(path, str | os.PathLike):
        raise MazeError(f"the path is a {type(path).__name__}, but must be a string or a Path.")
    path = Path(path)
    return Path(os.path.expanduser(path)) if path.parts[:1] == ("~",) else path


def suffix_of(path: FilePath) -> str:
    """Return an output's suffix, in lower case."""
    return as_path(path).suffix.lower()


def names_store(path: FilePath) -> bool:
    """Return True if a path has the suffix of a Zarr store, whether or not it exists."""
    return suffix_of(path) == ".zarr"


def is_store(path: Path | None) -> bool:
    """Return True if a path is a folder with Zarr's metadata."""
    names = "zarr.json", ".zarray", ".zgroup"
    return path is not None and any((path / name).is_file() for name in names)
