"""Writing a field's distances, or the index of each cell's source, a window at a time."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

from mazeway.model import Cell

Kind: TypeAlias = Literal["distance", "source"]
"""Distances are floats, and inf where nothing reaches. Sources are integers, and -1 there."""

WriteWindow: TypeAlias = Callable[[Cell, NDArray[Any]], None]
"""Takes a window's first cell, and its values."""

FIELD_FILES = (".tif", ".tiff", ".zarr")
"""The outputs that a field can be written to a tile at a time."""

STRIP_ROWS = 512
"""Whole blocks of a GeoTIFF, and whole chunks of a Zarr array."""


def write_in_strips(writer: AbstractContextManager[WriteWindow], values: NDArray[Any]) -> None:
    """Write a whole array through a format's `field_writer`."""
    with writer as write:
        for top in range(0, len(values), STRIP_ROWS):
            write((top, *[0] * (values.ndim - 1)), values[top : top + STRIP_ROWS])
