"""A field as a Zarr group that xarray opens, written a window at a time."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import needs_extra
from mazeway.files import uninterrupted
from mazeway.files.output import FIELD_KEY
from mazeway.formats.fields import WriteWindow, write_in_strips
from mazeway.formats.store.writer import create_array
from mazeway.model import Cell, MazeSpec
from mazeway.model.geo.labelled import as_labelled

with needs_extra("big", "a Zarr store"):
    import zarr


def write_field(path: Path, maze: MazeSpec, values: NDArray[Any]) -> None:
    """Write a whole field."""
    write_in_strips(field_writer(path, maze, values.dtype), values)


@contextmanager
def field_writer(path: Path, maze: MazeSpec, dtype: np.dtype[Any]) -> Iterator[WriteWindow]:
    """Create a group of distances or sources. Cells not written or not reached are inf or -1."""
    name = "distance" if dtype.kind == "f" else "source"
    labelled = as_labelled(maze, np.broadcast_to(0, maze.shape), name)
    group = labelled.coords.to_dataset().assign_attrs({FIELD_KEY: [name, *labelled.coords]})
    place = dict.fromkeys(["grid_mapping", "coordinates"], labelled.encoding.get("grid_mapping"))
    with uninterrupted(), warnings.catch_warnings():
        # xarray warns if metadata is not consolidated, and Zarr if it is.
        warnings.filterwarnings("ignore", "Consolidated metadata")
        group.to_zarr(path, mode="w", zarr_format=3, consolidated=False)
        array = create_array(
            path / name,
            maze.shape,
            "shuffle",
            dtype=dtype,
            fill_value=np.inf if dtype.kind == "f" else -1,
            attributes=place if maze._source.world else {},
            dimension_names=labelled.dims,
        )
        zarr.consolidate_metadata(path)

    def write(corner: Cell, values: NDArray[Any]) -> None:
        with uninterrupted():
            array[tuple(map(slice, corner, np.add(corner, values.shape).tolist()))] = values

    yield write
