"""Write output files atomically, and never overwrite an input."""

import io
import json
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from mazeway.errors import MazeError, naming
from mazeway.files.paths import FilePath, as_path, is_store, names_store, suffix_of
from mazeway.files.signals import cleanup_on_signal, uninterrupted

FIELD_KEY = "mazeway_field"
"""The attribute that marks a field that mazeway wrote. In a group, it lists the arrays."""

GEOTIFF_SIDECARS = ".aux.xml", ".msk", ".ovr"
"""Files that GIS programs add beside a GeoTIFF. Stale ones would override a new file."""


@contextmanager
def atomic_write(path: FilePath, inputs: Collection[Path] = ()) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, and move it to `path` if the block succeeds.

    For a Zarr store, the temporary path is an empty folder. `inputs` are the files that must not be
    overwritten: pass a maze's `source.files`.
    """
    check_output(path, inputs)
    target = as_path(path).resolve()
    scratch = target.with_name(f".mazeway-{os.urandom(6).hex()}")
    new, old = scratch / f"new{suffix_of(path)}", scratch / "old"
    with cleanup_on_signal():
        try:
            scratch.mkdir()
            (new.mkdir if names_store(path) else new.touch)()
            if target.exists():
                shutil.copymode(target, new)
            yield new
            _replace(target, new, old)
        except OSError as error:
            raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from error
        finally:
            with uninterrupted():
                if old.exists() and not target.exists():
                    old.rename(target)
                shutil.rmtree(scratch, ignore_errors=True)


def _replace(target: Path, new: Path, old: Path) -> None:
    if target.is_file():  # some file systems report a full disk only when they write to it
        with new.open("r+b") as file:
            os.fsync(file.fileno())
    try:
        if target.is_dir():  # only a file can be replaced in one step
            target.rename(old)
        new.replace(target)
    except PermissionError as error:  # as on Windows, while any program has it open
        problem = "it cannot be replaced. Close any program that has it open"
        raise PermissionError(error.errno, problem) from error
    for suffix in GEOTIFF_SIDECARS if new.suffix in (".tif", ".tiff") else ():
        Path(f"{target}{suffix}").unlink(missing_ok=True)


class _CheckedWriter(io.BufferedWriter):
    """A stream that hides its file descriptor, so that every byte goes through `write`.

    Given a descriptor, Pillow and NumPy write to it from C, and do not detect a partial write.
    """

    def fileno(self) -> int:
        raise io.UnsupportedOperation("fileno")


def create_binary(path: Path) -> BinaryIO:
    """Open a file for writing. The stream raises `OSError` unless every byte is written.

    Give a library this stream, and not the path, wherever it takes one.
    """
    return _CheckedWriter(io.FileIO(path, "w"))


def create_text(path: Path) -> TextIO:
    """Like `create_binary`, for UTF-8 text with the same line endings on every system."""
    return io.TextIOWrapper(create_binary(path), encoding="utf-8", newline="\n")


def check_output(path: FilePath, inputs: Collection[Path] = ()) -> None:
    """Raise if an output would overwrite an input or cannot be created. Call before long work."""
    path, kind = as_path(path), "store" if names_store(path) else "file"
    with naming(str(path)):
        if path.exists() and _is_input(path, inputs):
            raise MazeError("this is an input, and is never replaced. Give another name.")
        for folder in filter(is_store, path.resolve().parents):
            if names_store(folder) or any(folder == source.resolve() for source in inputs):
                raise MazeError(f"this lies inside the store {folder.name}. Give another name.")
        if not path.exists():
            if not path.parent.is_dir():
                raise MazeError(f"there is no folder {path.parent} to write it in.")
        elif kind == "store" and not _is_own_store(path):
            raise MazeError("this holds something other than a maze. Give another name.")
        elif kind == "file" and not path.is_file():
            raise MazeError("this is a folder or a device. Give the name of a file.")
        elif not os.access(path, os.W_OK):
            raise MazeError(f"this {kind} is read-only. Give another name.")


def check_store(path: FilePath) -> None:
    """Raise unless a path is a valid name for a Zarr store."""
    if not names_store(path):
        raise MazeError("the name of a store must end in .zarr.", file=os.fspath(path))


def _is_input(path: Path, inputs: Collection[Path]) -> bool:
    with suppress(OSError):  # standard input may be closed
        if path.is_file() and os.path.samestat(path.stat(), os.fstat(0)):
            return True
    return any(source.exists() and path.samefile(source) for source in inputs)


def _is_own_store(path: Path) -> bool:
    """Return True if a folder is empty, or holds only a store that mazeway wrote."""
    with suppress(OSError, LookupError, TypeError, ValueError):
        names = {entry.name for entry in path.iterdir()} - {".DS_Store"}
        if not names:
            return True
        attributes = json.loads((path / "zarr.json").read_bytes())["attributes"]
        arrays = attributes[FIELD_KEY] if isinstance(attributes.get(FIELD_KEY), list) else ["c"]
        return names <= {"zarr.json", *arrays} and not {"mazeway", FIELD_KEY}.isdisjoint(attributes)
    return False
