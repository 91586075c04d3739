"""Writing a store a window at a time."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import axis_names, needs_extra
from mazeway.files import uninterrupted
from mazeway.formats.store.manifest import KEY, UNFINISHED, Manifest, runs_of
from mazeway.model import MazeSpec, Shape
from mazeway.recognize.numbers import float_type

with needs_extra("big", "a Zarr store"):
    import zarr
    from zarr.codecs import BloscCodec, Crc32cCodec

CHUNK = 512
"""The side of a chunk. A tile also reads the edges of neighbouring chunks, so small is faster."""


class Writer:
    """Writes walls, or costs of the given dtype, to an empty folder. Threads may share a writer.

    Zarr writes on its own thread, which would continue after Ctrl-C and recreate the deleted
    folder. So signals are delayed during each call to Zarr.
    """

    def __init__(self, folder: Path, shape: Shape, costs: np.dtype[Any] | None) -> None:
        self.has_costs = costs is not None
        dtype = np.dtype(np.uint8) if costs is None else float_type(costs)
        shuffle = "shuffle" if self.has_costs else "bitshuffle"
        self.array = create_array(
            folder,
            shape,
            shuffle,
            dtype=dtype,
            fill_value=int(self.has_costs),
            attributes={KEY: UNFINISHED},
            dimension_names=axis_names(len(shape)),
            config={"write_empty_chunks": True},
        )
        self.stored: list[int] = []

    def put(self, top: int, left: int, cells: NDArray[Any]) -> None:
        """Write whole chunks, except those with only the fill value. A wall is True or inf."""
        across = -(-self.array.shape[1] // CHUNK)
        for row in range(0, cells.shape[0], CHUNK):
            band = cells[row : row + CHUNK].astype(self.array.dtype)
            used = (band != self.array.fill_value).any(axis=0)
            chunks = np.flatnonzero(np.logical_or.reduceat(used, range(0, len(used), CHUNK)))
            for first, count in runs_of(chunks).tolist():
                part, col = band[:, first * CHUNK : (first + count) * CHUNK], left + first * CHUNK
                window = np.s_[top + row : top + row + len(part), col : col + part.shape[1]]
                with uninterrupted():
                    self.array[window] = part
            self.stored += (chunks + (top + row) // CHUNK * across + left // CHUNK).tolist()

    def put_all(self, cells: NDArray[Any]) -> None:
        """Write every chunk of a maze with more than two axes. The values are as for `put`."""
        height = self.array.chunks[0]
        for top in range(0, len(cells), height):
            with uninterrupted():
                self.array[top : top + height] = cells[top : top + height].astype(self.array.dtype)
        self.stored = list(range(self.array.nchunks))

    @uninterrupted()
    def finish(self, maze: MazeSpec) -> None:
        """Record the maze's rules and ends and the chunks written, which completes the store."""
        manifest = Manifest(maze, self.has_costs, runs_of(np.array(self.stored, np.int64)))
        self.array.attrs[KEY] = manifest.as_attribute(self.array.chunks)


@uninterrupted()
def create_array(folder: Path, shape: Shape, shuffle: Any, **settings: Any) -> Any:
    """Make an array of compressed chunks with checksums. The `settings` are Zarr's own."""
    compressors = [BloscCodec(cname="zstd", clevel=1, shuffle=shuffle), Crc32cCodec()]
    chunks = _chunk_shape(shape)
    return zarr.create_array(
        folder, shape=shape, chunks=chunks, compressors=compressors, zarr_format=3, **settings
    )


def _chunk_shape(shape: Shape) -> Shape:
    """Halve the longest side until a chunk has no more cells than a 2-D chunk."""
    sides = [CHUNK, CHUNK] if len(shape) == 2 else list(shape)
    while math.prod(sides) > CHUNK**2:
        sides[sides.index(max(sides))] -= max(sides) // 2
    return tuple(sides)
