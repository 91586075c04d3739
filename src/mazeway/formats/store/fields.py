"""A field as a georeferenced Zarr array, written a window at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import axis_names
from mazeway.files import uninterrupted
from mazeway.files.output import FIELD_KEY
from mazeway.formats.fields import WriteWindow, write_in_strips
from mazeway.formats.store.writer import create_array
from mazeway.model import Cell, MazeSpec


def write_field(path: Path, maze: MazeSpec, values: NDArray[Any]) -> None:
    """Write a whole field."""
    write_in_strips(field_writer(path, maze, values.dtype), values)


@contextmanager
def field_writer(path: Path, maze: MazeSpec, dtype: np.dtype[Any]) -> Iterator[WriteWindow]:
    """Create an array of distances or sources. Cells not written or not reached are inf or -1."""
    attributes: dict[str, Any] = {FIELD_KEY: "distance" if dtype.kind == "f" else "source"}
    if world := maze._source.world:
        attributes["transform"] = list(world.transform)
        attributes |= {"crs": world.crs} if world.crs else {}
    array = create_array(
        path,
        maze.shape,
        "shuffle",
        dtype=dtype,
        fill_value=np.inf if dtype.kind == "f" else -1,
        attributes=attributes,
        dimension_names=["y", "x"] if world else axis_names(len(maze.shape)),
    )

    def write(corner: Cell, values: NDArray[Any]) -> None:
        with uninterrupted():
            array[tuple(map(slice, corner, np.add(corner, values.shape).tolist()))] = values

    yield write
