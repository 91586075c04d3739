"""An xarray `DataArray` as a raster's band, by the CF conventions and rioxarray's."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, refusing
from mazeway.formats.packing import packing_of
from mazeway.formats.raster.detection import UNPLACED
from mazeway.formats.raster.raster import check_band
from mazeway.model import Mask, Shape, World, check_grid
from mazeway.model.geodesy import LONLAT, as_wkt
from mazeway.model.source import Axes
from mazeway.recognize.symbols import equal_to

ACROSS = ("x", "lon", "long", "longitude", "easting", "projection_x_coordinate", "degrees_east")
DOWN = ("y", "lat", "latitude", "northing", "projection_y_coordinate", "degrees_north")
DEGREES = ("lon", "long", "longitude", "degrees_east")

EACH_BAND = {
    "scale_factor": "scales",
    "add_offset": "offsets",
    "units": "units",
    "_FillValue": "nodatavals",
}

EVEN_WITHIN = 0.01
"""Of a cell, beside the rounding of the coordinates' own type."""


class ArrayBand:
    """A `Band` of an array, which is loaded or computed only where it is read."""

    in_memory, chunk_bytes = True, 0

    def __init__(self, array: Any, band: int | None) -> None:
        down, across = _spatial_axes(array)
        others = [name for name in array.dims if name not in (down, across)]
        if len(stacked := [name for name in others if array.sizes[name] > 1]) > 1:
            raise MazeError(f"it has several rasters along {stacked}: pick one with .sel().")
        self.count = array.sizes[stacked[0]] if stacked else 1
        at = check_band(band, self.count) - 1
        self.array = array.isel({name: at * (name in stacked) for name in others})
        self.array = self.array.transpose(down, across)
        self.shape: Shape = self.array.shape
        self.dtype = np.dtype(np.uint8 if array.dtype == bool else array.dtype)
        check_grid(self.shape, self.dtype)
        # rioxarray and xarray's former open_rasterio list a value for each band.
        attrs = dict(array.attrs)
        for name, plural in EACH_BAND.items():
            listed = np.array(attrs.get(plural), object)
            if listed.shape == (self.count,):
                attrs[name] = listed[at]
        self.packing = packing_of(attrs, attrs.get("nodata"))
        self.unit = str(attrs.get("units", ""))
        problem = "its transform or its coordinate system is not as rioxarray writes it."
        with refusing(problem, OverflowError, TypeError, ValueError):
            self.world = _world(self.array)
        source = Path(str(array.encoding.get("source", "")))
        self.files = (source.resolve(),) * (source.name != "" and source.exists())
        has_coordinates = down in array.coords and across in array.coords
        self.axes: Axes = tuple((n, array[n].values) for n in (down, across) if has_coordinates)

    def read(self, window: tuple[slice, slice] | None) -> tuple[NDArray[Any], Mask]:
        values = np.asarray(self.array[window] if window else self.array, self.dtype)
        return values, equal_to(values, self.packing.missing)


def _labels(array: Any, name: Any) -> set[str]:
    """Return all that says which way an axis runs."""
    attrs = array[name].attrs
    return {
        str(each).lower() for each in (name, *map(attrs.get, ("axis", "standard_name", "units")))
    }


def _spatial_axes(array: Any) -> tuple[Any, Any]:
    if array.ndim < 2:
        raise MazeError(f"this array has {array.ndim} dimension, but a raster has two.")
    down, across = (
        [name for name in array.dims if not _labels(array, name).isdisjoint(known)]
        for known in (DOWN, ACROSS)
    )
    return (down[0], across[0]) if down and across else array.dims[-2:]


def _world(array: Any) -> World:
    mappings = [each.attrs for each in array.coords.values() if not each.ndim] + [array.attrs]
    stated = next((each["GeoTransform"] for each in mappings if "GeoTransform" in each), None)
    if stated is not None:
        c, a, b, f, d, e = map(float, stated.split() if isinstance(stated, str) else stated)
    else:
        a, b, c, d, e, f = map(float, array.attrs.get("transform", UNPLACED)[:6])
    down, across = array.dims
    if down in array.coords and across in array.coords:
        # A slice keeps the transform of the whole, so the coordinates decide.
        (a, c), (e, f), b, d = _edge(array[across], a, c), _edge(array[down], e, f), 0, 0
    elif (b or d) and {"xc", "yc"} <= array.coords.keys() and min(array.shape) > 1:
        xs, ys = (array[name].transpose(down, across).values[:2, :2] for name in ("xc", "yc"))
        (a, b), (d, e) = ((at[0, 1] - at[0, 0], at[1, 0] - at[0, 0]) for at in (xs, ys))
        c, f = xs[0, 0] - (a + b) / 2, ys[0, 0] - (d + e) / 2
    elif any(each.ndim == 2 for each in array.coords.values()) and stated is None:
        raise MazeError("its coordinates are not a regular grid. Reproject it to one first.")
    is_placed = (a, b, c, d, e, f) != UNPLACED
    return World((a, b, c, d, e, f), _crs(array, mappings) if is_placed else None)


def _edge(axis: Any, size: float, edge: float) -> tuple[float, float]:
    """Return the size of a cell along an axis and the first edge: as stated, if that fits."""
    if axis.dtype.kind not in "iuf":
        raise MazeError(f"its axis {axis.name!r} holds {axis.dtype} values, not positions.")
    centres, counts = axis.values.astype(float), np.arange(axis.size) + 0.5
    step = (centres[-1] - centres[0]) / (axis.size - 1) if axis.size > 1 else size
    rounding = 2 * np.spacing(np.abs(axis.values).max())
    if np.allclose(edge + size * counts, centres, 0, 1e-6 * abs(size) + rounding):
        return size, edge
    edge = centres[0] - step / 2
    if not step or not np.allclose(
        edge + step * counts, centres, 0, EVEN_WITHIN * abs(step) + rounding
    ):
        raise MazeError(f"its axis {axis.name!r} is not evenly spaced. Sort it, or resample it.")
    return float(step), float(edge)


def _crs(array: Any, mappings: list[Any]) -> str | None:
    for attrs in mappings:
        for key in "spatial_ref", "crs_wkt", "crs":
            if attrs.get(key):
                return as_wkt(attrs[key])
        if "grid_mapping_name" in attrs:
            return as_wkt(dict(attrs))
    if "grid_mapping" in array.attrs and _labels(array, array.dims[1]).isdisjoint(DEGREES):
        raise MazeError("its coordinate system was left behind: open it with decode_coords='all'.")
    return None if _labels(array, array.dims[1]).isdisjoint(DEGREES) else as_wkt(LONLAT)
