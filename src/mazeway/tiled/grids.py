"""Arrays that are read a window at a time."""

import io
import mmap
import os
import pickle
from contextlib import suppress
from dataclasses import dataclass
from types import FunctionType
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.model import Shape
from mazeway.tiled.tiling import Window


class Grid(Protocol):
    """A 2-D array that is read one window at a time.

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

    def __getitem__(self, window: Window) -> NDArray[Any]:
        cells: NDArray[Any] = self.array[window].compute()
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
        lines, span = window[::-1] if self.by_columns else window
        length = self.shape[0 if self.by_columns else 1]
        cells = np.empty((lines.stop - lines.start, span.stop - span.start), self.dtype)
        with open(self.path, "rb", buffering=0) as file:
            for number, line in enumerate(cells.view(np.uint8), lines.start):
                file.seek(self.offset + (number * length + span.start) * self.dtype.itemsize)
                if file.readinto(line.data) != len(line):
                    raise MazeError("this array is cut off.")
        cells = cells.astype(self.dtype.newbyteorder("="), copy=False)
        return np.ascontiguousarray(cells.T) if self.by_columns else cells


class WrappedGrid:
    """A grid that wraps around the globe, with its first column repeated after its last."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.shape: Shape = grid.shape[0], grid.shape[1] + 1
        self.dtype, self.in_memory, self.chunk_bytes = grid.dtype, grid.in_memory, grid.chunk_bytes

    def __getitem__(self, window: Window) -> NDArray[Any]:
        rows, cols = window
        if cols.stop < self.shape[1]:
            return self.grid[window]
        return np.ma.hstack([self.grid[rows, cols.start : cols.stop - 1], self.grid[rows, 0:1]])


def is_dask(array: Any) -> bool:
    """Return True if Dask computes the array. Every xarray has the method, so it must be called."""
    return hasattr(array, "__dask_graph__") and array.__dask_graph__() is not None


def source_arrays(array: Any, kinds: tuple[type, ...]) -> list[Any]:
    """Return the arrays of these types that a Dask array reads, at any depth of its task graph."""
    found = {}

    class Finder(pickle.Pickler):
        def persistent_id(self, item: Any) -> int | None:
            if isinstance(item, kinds):
                found[id(item)] = item
            is_leaf = isinstance(item, (*kinds, np.ndarray, bytes, FunctionType, type))
            return 0 if is_leaf else None

    for layer in array.__dask_graph__().layers.values():
        with suppress(Exception):  # a task may hold an unpicklable object, such as an open file
            Finder(io.BytesIO()).dump(layer)
    return list(found.values())


def grid_of(array: Any) -> Grid:
    """Return a `Grid` for an array. A memory map of a whole file is read from that file."""
    if is_dask(array):
        return DaskGrid(array)
    if isinstance(array, np.memmap) and isinstance(array.base, mmap.mmap) and array.mode != "c":
        path = os.fspath(array.filename or "")
        if os.path.isfile(path):
            return FileGrid(path, array.offset, array.shape, array.dtype, array.flags.fnc)
    return ArrayGrid(array)
