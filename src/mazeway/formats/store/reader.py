"""Read a store a window at a time. A missing or damaged chunk is an error, never open cells."""

import json
import math
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, needs_extra, refusing
from mazeway.files import is_store
from mazeway.formats.arrays import check_array
from mazeway.formats.packing import packing_of
from mazeway.formats.store.manifest import KEY, chunk_counts, parse_manifest
from mazeway.formats.stored import DAMAGE
from mazeway.model import Cell, Shape

with needs_extra("big", "a Zarr store"):
    import zarr
    from zarr.storage import FsspecStore, LocalStore, MemoryStore

    from mazeway.formats.store.keys import first_missing, list_keys

NO_CELLS = "the metadata of this store is damaged: its chunks have no cells."

CHECKED_AT_ONCE = 100_000
"""On a local disk, up to this many chunks are checked on opening. Others are checked when read."""

TRIAL_BYTES = 16 << 20
"""The maximum size of the test chunk that `_can_decode` uses."""


class Store:
    """A Zarr array. `manifest` is None if it is not one of mazeway's."""

    def __init__(self, array: Any) -> None:
        check_array(array.shape, array.dtype)
        if 0 in (*array.chunks, *(array.shards or ())):
            raise MazeError(NO_CELLS)
        if not isinstance(array.metadata.attributes, dict):
            raise MazeError("the metadata of this store is damaged: its attributes have no names.")
        self.folder = folder_of(array)  # absolute, since a worker may have another working folder
        self.array = array = open_folder(self.folder) if self.folder else array
        # In Zarr 2, xarray keeps its _FillValue as the array's own.
        has_fill = "_ARRAY_DIMENSIONS" in array.attrs and array.metadata.zarr_format == 2
        self.attrs = dict(array.attrs) | ({"_FillValue": array.fill_value} if has_fill else {})
        self.packing = packing_of(self.attrs, array.dtype)
        self.shape: Shape = array.shape
        self.dtype: np.dtype[Any] = self.packing.unpack(np.zeros(0, array.dtype)).dtype
        self.chunk_shape: Shape = array.shards or array.chunks
        self.chunk_bytes: int = math.prod(array.chunks) * array.dtype.itemsize
        self.counts = chunk_counts(self.shape, self.chunk_shape)
        self.in_memory = isinstance(array.store, MemoryStore)
        self.manifest = None
        if KEY in array.attrs:
            self.manifest = parse_manifest(array.attrs[KEY], self.shape, self.chunk_shape)
            if self.folder and self.manifest.stored[:, 1].sum() <= CHECKED_AT_ONCE:
                self.check_complete()

    def __getitem__(self, window: tuple[slice, ...]) -> NDArray[Any]:
        if self.folder and not os.path.isdir(self.folder):
            raise MazeError(f"there is no store at {self.folder} on the machine that reads it.")
        spans = (
            np.arange(span.start // side, (span.stop - 1) // side + 1)
            for span, side in zip(window, self.chunk_shape, strict=True)
        )
        chunks = np.ravel_multi_index(np.ix_(*spans), self.counts).ravel()
        if self.manifest:
            self._check_present(chunks[self.manifest.must_exist(chunks)].tolist())
        try:
            stored = np.asarray(self.array[window])
        except Exception as error:  # each codec has its own
            if isinstance(error, MemoryError) or getattr(error, "errno", None):
                raise
            damaged = next(filter(self._is_damaged, chunks.tolist()), None)
            if damaged is None or not self._can_decode():
                raise _unreadable(error) from error
            raise _bad_chunk(self._key(damaged), "damaged") from error
        return self.packing.unpack(stored)

    def check_complete(self) -> None:
        """Raise if any chunk is missing."""
        runs = self.manifest.stored.tolist() if self.manifest else ()
        self._check_present(first + at for first, count in runs for at in range(count))

    def corners(self) -> list[Cell]:
        """Return the first cell of every chunk that exists. The rest hold the fill value."""
        self.check_complete()
        corners: list[Cell] = []
        for key in list_keys(self.array):
            parts = key.replace(".", "/").split("/")[-2:]
            if len(parts) == 2 and all(part.isdecimal() for part in parts):
                row, col = (int(n) * side for n, side in zip(parts, self.chunk_shape, strict=True))
                if row < self.shape[0] and col < self.shape[1]:
                    corners.append((row, col))
        return corners

    def _chunk_index(self, chunk: int) -> tuple[int, ...]:
        index = []
        for count in reversed(self.counts):  # NumPy's `unravel_index` takes ten times as long
            chunk, at = divmod(chunk, count)
            index.append(at)
        return tuple(reversed(index))

    def _key(self, chunk: int) -> str:
        return str(self.array.metadata.encode_chunk_key(self._chunk_index(chunk)))

    def _check_present(self, chunks: Iterable[int]) -> None:
        keys = map(self._key, chunks)
        if folder := self.folder:
            lost = next((key for key in keys if not os.path.isfile(f"{folder}/{key}")), None)
        else:
            lost = first_missing(self.array, keys)
        if lost:
            raise _bad_chunk(lost, "lost")

    def _is_damaged(self, chunk: int) -> bool:
        try:
            self.array.blocks[self._chunk_index(chunk)]
        except MemoryError:
            raise
        except Exception:  # noqa: BLE001
            return True
        return False

    def _can_decode(self) -> bool:
        """Return True if a good chunk decodes. Codecs raise the same error when out of memory."""
        with suppress(Exception):
            cells = np.ones(min(self.chunk_bytes, TRIAL_BYTES), np.uint8)
            zarr.create_array({}, data=cells, chunks=cells.shape)[:]
            return True
        return False


def folder_of(array: Any) -> str | None:
    """Return the folder of a Zarr array or group, if it is on this machine's disk."""
    store = array.store
    if isinstance(store, LocalStore):
        return str((store.root / array.path).resolve())
    if isinstance(store, FsspecStore) and "file" in store.fs.protocol:
        return str(Path(store.path, array.path).resolve())
    return None


def parent_of(array: Any) -> tuple[Any, str]:
    """Return the group that holds an array (or None), and the array's name in that group."""
    if folder := folder_of(array):
        path = Path(folder)
        return open_folder(path.parent) if is_store(path.parent) else None, path.name
    parent, _, name = array.path.rpartition("/")
    return zarr.open_group(array.store, path=parent, mode="r") if name else None, name


def open_folder(folder: Any) -> Any:
    """Open the array or the group in a folder, after checking its metadata and its members'."""
    try:
        with refusing("the metadata of this store is cut off or damaged.", *DAMAGE):
            store = LocalStore(folder, read_only=True)
            _check_metadata(Path(folder))
            if not _is_group(Path(folder)):
                return zarr.open_array(store, mode="r")
            for member in Path(folder).iterdir():
                _check_metadata(member)
            return zarr.open_group(store, mode="r", use_consolidated=False)
    except RuntimeError as error:
        raise _unreadable(error) from error


def _is_group(folder: Path) -> bool:
    if (folder / "zarr.json").is_file():
        return bool(json.loads((folder / "zarr.json").read_bytes())["node_type"] == "group")
    return (folder / ".zgroup").is_file()


def _check_metadata(folder: Path) -> None:
    for path in filter(Path.is_file, [folder / "zarr.json", folder / ".zarray"]):
        stored = json.loads(path.read_bytes())
        # Since 3.5, Zarr treats a chunk size of 0 as 1, and then finds no stored chunks.
        grid = stored.get("chunk_grid", {}).get("configuration", {})
        if 0 in grid.get("chunk_shape", stored.get("chunks", ())):
            raise MazeError(NO_CELLS)
        if "pickle" in str([stored.get(key) for key in ("compressor", "filters", "codecs")]):
            raise MazeError("its chunks are pickles, which can run any code, and are never read.")


def _bad_chunk(key: str, fault: str) -> MazeError:
    return MazeError(f"the chunk {key} of this store is {fault}. Copy or write the store again.")


def _unreadable(error: Exception) -> MazeError:
    return MazeError(f"Zarr cannot read now, as when it has no memory or no threads ({error}).")
