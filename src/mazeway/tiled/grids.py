"""Arrays that are read a window at a time."""

import mmap
import os
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.formats.lazy import can_be_sent, computed, is_dask
from mazeway.model import Shape
from mazeway.tiled.tiling import Window, shape_of


class Grid(Protocol):
    """An array that is read one window at a time.

    Attributes:
        in_memory: whether pickling it would copy all cells. If so, workers are sent only windows.
        chunk_bytes: the most bytes that must be decoded to read one cell.
    """

    shape: Shape
    dtype: np.dtype[Any]
    in_memory: bool
    chunk_bytes: int

    def __getitem__(self, window: Window) -> NDArray[Any]: ...


class ArrayGrid:
    """Any array that can be sliced."""

    in_memory, chunk_bytes = True, 0

    def __init__(self, array: Any) -> None:
        self.array, self.shape, self.dtype = array, array.shape, np.dtype(array.dtype)

    def __getitem__(self, window: Window) -> NDArray[Any]:
        cells: NDArray[Any] = np.asanyarray(self.array[window])
        return cells


class DaskGrid(ArrayGrid):
    """A Dask array. Each window is computed when it is read."""

    def __init__(self, array: Any) -> None:
        super().__init__(array)
        self.in_memory = not can_be_sent(array)

    def __getitem__(self, window: Window) -> NDArray[Any]:
        cells: NDArray[Any] = computed(self.array[window])
        return cells


@dataclass
class FileGrid:
    """Raw numbers in a file. The file is not memory-mapped, because its pages would stay in RAM."""

    path: str
    offset: int
    shape: Shape
    dtype: np.dtype[Any]
    by_columns: bool
    in_memory, chunk_bytes = False, 0

    def __getitem__(self, window: Window) -> NDArray[Any]:
        order = -1 if self.by_columns else 1
        shape, window = self.shape[::order], window[::order]
        cells = np.empty(shape_of(window), self.dtype)
        firsts = np.mgrid[*window[:-1], window[-1].start : window[-1].start + 1]
        places = self.offset + np.ravel_multi_index(firsts, shape).ravel() * self.dtype.itemsize
        lines = cells.view(np.uint8).reshape(len(places), -1)
        with open(self.path, "rb", buffering=0) as file:
            for place, line in zip(places.tolist(), lines, strict=True):
                file.seek(place)
                if file.readinto(line.data) != len(line):
                    raise MazeError("this array is cut off.")
        cells = cells.astype(self.dtype.newbyteorder("="), copy=False)
        return np.ascontiguousarray(cells.T) if self.by_columns else cells


def read_wrapped(grid: Grid, window: Window) -> NDArray[Any]:
    """Read a window whose columns may go on round the globe, past either edge."""
    *others, cols = window
    width = grid.shape[-1]
    parts = [
        grid[*others, max(cols.start - lap, 0) : min(cols.stop - lap, width)]
        for lap in range(cols.start // width * width, cols.stop, width)
    ]
    return parts[0] if len(parts) == 1 else np.ma.hstack(parts)


def grid_of(array: Any) -> Grid:
    """Return a `Grid` for an array. A memory map of a whole file is read from that file."""
    if is_dask(array):
        return DaskGrid(array)
    if isinstance(array, np.memmap) and isinstance(array.base, mmap.mmap) and array.mode != "c":
        path = os.fspath(array.filename or "")
        if os.path.isfile(path):
            return FileGrid(path, array.offset, array.shape, array.dtype, array.flags.fnc)
    return ArrayGrid(array)
