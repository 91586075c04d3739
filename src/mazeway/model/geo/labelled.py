"""Wrap a value for each cell in an xarray `DataArray`, georeferenced as rioxarray and CF do."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import axis_names, refusing
from mazeway.model.spec import MazeSpec


def as_labelled(maze: MazeSpec, values: NDArray[Any], name: str) -> Any:
    with refusing("a DataArray needs xarray: run pip install xarray.", ModuleNotFoundError):
        import xarray
    if (world := maze._source.world) is None:
        return xarray.DataArray(values, dims=axis_names(values.ndim), name=name)
    a, b, c, d, e, f = world.transform
    rows, cols = (np.arange(side) + 0.5 for side in maze.shape)
    (y, ys), (x, xs) = maze._source.axes or (("y", f + e * rows), ("x", c + a * cols))
    coords: dict[str, Any] = {y: (y, ys, {"axis": "Y"}), x: (x, xs, {"axis": "X"})}
    mapping = {"GeoTransform": " ".join(map(repr, (c, a, b, f, d, e)))}
    mapping |= dict.fromkeys(("crs_wkt", "spatial_ref"), world.crs) if world.crs else {}
    coords = ({} if b or d else coords) | {"spatial_ref": ((), 0, mapping)}
    array = xarray.DataArray(values, coords, (y, x), name)
    array.encoding["grid_mapping"] = "spatial_ref"
    return array
