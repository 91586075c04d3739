"""Reading a store a window at a time, with no lost or damaged chunk taken for open ground."""

import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.cells import Cell, Shape
from mazeway.errors import MazeError, needs_extra
from mazeway.formats.store.header import KEY, parse_header
from mazeway.hollow import check_grid

with needs_extra("big", "a Zarr store"):
    import zarr
    from zarr.core.sync import collect_aiterator, sync
    from zarr.storage import LocalStore, MemoryStore

CHECKED_AT_ONCE = 100_000
"""Up to this many chunks on a local disk are looked for on opening; others as they are read."""


class Store:
    """A Zarr array of two dimensions. `header` is None if it is not one of mazeway's."""

    def __init__(self, array: Any) -> None:
        check_grid(array.shape, array.dtype)
        self.folder: str | None = None
        if isinstance(array.store, LocalStore):
            # A worker may have another working folder.
            self.folder = str(array.store.root.resolve() / array.path)
            array = zarr.open_array(LocalStore(self.folder, read_only=True), mode="r")
        self.array = array
        self.shape: Shape = array.shape
        self.dtype: np.dtype[Any] = array.dtype
        self.chunk_shape: Shape = array.shards or array.chunks
        self.chunk_bytes: int = math.prod(array.chunks) * array.dtype.itemsize
        self.across = -(-self.shape[1] // self.chunk_shape[1])
        self.in_memory = isinstance(array.store, MemoryStore)
        self.header = None
        if KEY in array.attrs:
            self.header = parse_header(array.attrs[KEY], self.shape, self.chunk_shape)
            if self.folder and self.header.stored[:, 1].sum() <= CHECKED_AT_ONCE:
                self._check_present(self._listed())

    @classmethod
    def at(cls, path: Path) -> "Store":
        """Open the store in a folder."""
        try:
            array = zarr.open_array(LocalStore(path, read_only=True), mode="r")
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise MazeError(
                "this is not one Zarr array: it is a group, or its metadata is cut off or damaged."
            ) from error
        return cls(array)

    def __getitem__(self, window: tuple[slice, slice]) -> NDArray[Any]:
        if self.folder and not os.path.isdir(self.folder):
            raise MazeError(f"there is no store at {self.folder} on the machine that reads it.")
        rows, cols = (
            np.arange(span.start // side, (span.stop - 1) // side + 1)
            for span, side in zip(window, self.chunk_shape, strict=True)
        )
        chunks = (rows[:, None] * self.across + cols).ravel()
        if self.header:
            self._check_present(iter(chunks[self.header.lists(chunks)].tolist()))
        try:
            return np.asarray(self.array[window])
        except (ValueError, RuntimeError, EOFError) as error:
            damaged = (self._key(chunk) for chunk in chunks.tolist() if self._is_damaged(chunk))
            raise MazeError(
                f"the chunk {next(damaged, 'being read')} of this store is damaged. "
                "Copy or write the store again."
            ) from error

    def corners(self) -> list[Cell]:
        """Return the first cell of every chunk that exists. The rest hold the fill value."""
        self._check_present(self._listed())
        prefix = f"{self.array.path}/" if self.array.path else ""
        corners = []
        for key in collect_aiterator(self.array.store.list_prefix(prefix)):
            parts = key.removeprefix(prefix).replace(".", "/").split("/")[-2:]
            if len(parts) == 2 and all(part.isdecimal() for part in parts):
                row, col = (int(n) * side for n, side in zip(parts, self.chunk_shape, strict=True))
                if row < self.shape[0] and col < self.shape[1]:
                    corners.append((row, col))
        return corners

    def _listed(self) -> Iterator[int]:
        for first, count in self.header.stored.tolist() if self.header else ():
            yield from range(first, first + count)

    def _key(self, chunk: int) -> str:
        return str(self.array.metadata.encode_chunk_key(divmod(chunk, self.across)))

    def _check_present(self, chunks: Iterator[int]) -> None:
        for key in map(self._key, chunks):
            if not self._exists(key):
                raise MazeError(
                    f"the chunk {key} of this store is lost. Copy or write the store again."
                )

    def _exists(self, key: str) -> bool:
        if self.folder:
            return os.path.isfile(os.path.join(self.folder, key))
        return bool(sync((self.array.store_path / key).exists()))

    def _is_damaged(self, chunk: int) -> bool:
        (row, col), (high, wide) = divmod(chunk, self.across), self.chunk_shape
        try:
            self.array[row * high : (row + 1) * high, col * wide : (col + 1) * wide]
        except (ValueError, RuntimeError, EOFError):
            return True
        return False
