"""Writing a field's distances, or the index of each cell's source, a window at a time."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

from mazeway.model import Cell

Kind: TypeAlias = Literal["distance", "source"]
"""Distances are floats and sources are integers. An unreached cell is inf or -1."""

WriteWindow: TypeAlias = Callable[[Cell, NDArray[Any]], None]
"""A function that writes a window, given its first cell and its values."""

FIELD_FILES = (".tif", ".tiff", ".zarr")
"""The suffixes of the formats in which a field can be written one tile at a time."""

STRIP_ROWS = 512
"""A multiple of both the GeoTIFF block size and the Zarr chunk size."""


def write_in_strips(writer: AbstractContextManager[WriteWindow], values: NDArray[Any]) -> None:
    """Write a whole array through a format's `field_writer`."""
    with writer as write:
        for top in range(0, len(values), STRIP_ROWS):
            write((top, *[0] * (values.ndim - 1)), values[top : top + STRIP_ROWS])
