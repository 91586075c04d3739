"""A `Band` from an xarray `DataArray`, by the CF conventions and rioxarray's."""

import math
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, needs_extra, one_line
from mazeway.files import decoding
from mazeway.formats.lazy import can_be_sent, computed
from mazeway.formats.packing import packing_of
from mazeway.formats.raster.detection import IDENTITY_TRANSFORM
from mazeway.formats.raster.raster import Band, check_band
from mazeway.model import World, check_grid
from mazeway.model.geo import geodesy
from mazeway.model.geo.metric import NO_RECTANGLES
from mazeway.model.geo.units import SAME_WITHIN, metres_in, stated_unit
from mazeway.model.grid.ground import PLACE_ATTRIBUTES

LONGITUDE = {"lon", "long", "longitude", "degrees_east", "degree_east", "degrees_e", "degree_e"}
LATITUDE = {"lat", "latitude", "degrees_north", "degree_north", "degrees_n", "degree_n"}
X_LABELS = LONGITUDE | {"x", "easting", "projection_x_coordinate", "grid_longitude"}
Y_LABELS = LATITUDE | {"y", "northing", "projection_y_coordinate", "grid_latitude"}
"""The names, standard names and units that identify an axis as x or y."""

PER_BAND_ATTRIBUTES = {
    "scales": "scale_factor",
    "offsets": "add_offset",
    "units": "units",
    "nodatavals": "nodata",
}
"""The attributes in which rioxarray lists a value for each band of a file, and their CF names."""

SPACING_TOLERANCE = 0.01
"""How far coordinates may be from even spacing, in cells, in addition to rounding error."""


def band_of_array(array: Any, band: int | None) -> Band:
    """Describe one layer of an array. Its cells are loaded or computed only where they are read."""
    layer, count = layer_of(array, band)
    dtype = np.dtype(np.uint8 if array.dtype == bool else array.dtype).newbyteorder("=")
    check_grid(layer.shape, dtype)
    attrs = _attributes_of_band(array, (band or 1) - 1, count)
    with decoding("its transform or its coordinate system cannot be read"):
        world, map_unit = _georeference(layer)
    if not np.isfinite(world.transform).all():
        raise MazeError(NO_RECTANGLES)
    has_axes = set(layer.dims) <= set(layer.coords)
    chunk = array.encoding.get("preferred_chunks", {})
    return Band(
        read=partial(_read, layer.variable, dtype),
        shape=layer.shape,
        dtype=dtype,
        packing=packing_of(attrs, dtype, array.encoding),
        unit=str(attrs.get("units") or "").strip(),
        world=world,
        map_unit=map_unit,
        count=count,
        files=tuple(filter(None, [source_of(array)])),
        axes=tuple((name, layer[name].values) for name in layer.dims if has_axes),
        in_memory=not can_be_sent(layer.variable),
        chunk_bytes=math.prod(int(np.max(side)) for side in chunk.values()) * dtype.itemsize,
    )


def layer_of(array: Any, band: int | None) -> tuple[Any, int]:
    """Return one band as rows and columns, and how many bands there are."""
    y_axis, x_axis = spatial_axes(array)
    others = [name for name in array.dims if name not in (y_axis, x_axis)]
    if len(stacked := [name for name in others if array.sizes[name] != 1]) > 1:
        raise MazeError(f"it has several rasters along {stacked}: pick one with xarray's .sel().")
    count = array.sizes[stacked[0]] if stacked else 1
    index = check_band(band, count) - 1
    layer = array.isel({name: index * (name in stacked) for name in others})
    return layer.transpose(y_axis, x_axis), count


def only_raster(*datasets: Any, name: str | None = None) -> Any:
    """Return the one variable of these datasets that has rows and columns, or the one named."""
    with needs_extra("geo", "a raster"):
        import xarray
    as_stored: Any = {"mask_and_scale": False, "decode_times": False, "decode_timedelta": False}
    with decoding("its variables cannot be read"):
        decoded = [xarray.decode_cf(each, decode_coords="all", **as_stored) for each in datasets]
    arrays = [array for each in decoded for array in each.data_vars.values() if array.ndim > 1]
    if len(found := [array for array in arrays if name in (None, array.name)]) != 1:
        names = one_line(", ".join(str(array.name) for array in arrays))
        advice = "Pick one: give it as a DataArray or, in a Zarr group, give its own path."
        problem = f"it holds {len(arrays)} rasters: {names:.200}."
        raise MazeError(problem, advice) if arrays else MazeError("it holds no raster.")
    return found[0]


def is_placed(array: Any) -> bool:
    """Return True if an array has a CRS, a transform, or coordinates other than 0, 1, 2, ..."""
    labels = [array.attrs, *(each.attrs for each in array.coords.values())]
    axes = [array[name] for name in array.dims if array[name].dtype.kind in "iuf"]
    return any(key in each for each in labels for key in PLACE_ATTRIBUTES) or any(
        stated_unit(axis) or not np.array_equal(axis, np.arange(axis.size)) for axis in axes
    )


def source_of(array: Any) -> Path | None:
    """Return the file or the folder that an array was opened from, if it is on this machine."""
    path = Path(str(array.encoding.get("source", "")))
    return path.resolve() if path.name and path.exists() else None


def spatial_axes(array: Any) -> tuple[Any, Any]:
    """Return the names of the y and x dimensions. By default they are the last two."""
    if array.ndim < 2:
        raise MazeError(f"this array has {array.ndim} dimension, but a raster has two.")
    y_axis, x_axis = (
        [n for n in array.dims if _labels(array[n]) & each] for each in (Y_LABELS, X_LABELS)
    )
    return (y_axis[0], x_axis[0]) if y_axis and x_axis and y_axis != x_axis else array.dims[-2:]


def _labels(axis: Any) -> set[str]:
    labels = axis.name, *map(axis.attrs.get, ("axis", "standard_name", "units"))
    return {str(each).lower() for each in labels}


def _read(variable: Any, dtype: np.dtype[Any], window: tuple[slice, ...]) -> NDArray[Any]:
    with decoding("its cells cannot be read, and may be cut off or damaged"):
        return np.asarray(computed(variable[window]), dtype)


def _attributes_of_band(array: Any, index: int, count: int) -> dict[str, Any]:
    """Return the attributes of one band.

    After bands are selected, the per-band lists still have an item for every band of the file.
    """
    attrs, numbers = dict(array.attrs), np.ravel(array.coords.get("band", ())).tolist()
    for plural, name in PER_BAND_ATTRIBUTES.items():
        if not isinstance(listed := attrs.get(plural), tuple | list | np.ndarray):
            continue
        if len(numbers) == count and set(numbers) <= set(range(1, len(listed) + 1)):
            attrs[name] = listed[int(numbers[index]) - 1]
        elif len(listed) == count or len(set(map(str, listed))) == 1:
            attrs[name] = listed[index % len(listed)]
        else:
            problem = f"its {plural} are for {len(listed)} bands, and its own band has no number."
            raise MazeError(problem, "Give the whole array, with {band}.")
    if "rasterio_dtype" in array.encoding and not array.name:  # GDAL ignores a valid range
        attrs = {key: value for key, value in attrs.items() if not key.startswith("valid_")}
    return attrs


def _georeference(layer: Any) -> tuple[World, str]:
    """Return a layer's georeferencing and, if it has no CRS, the unit of its axes."""
    crs, stated = _crs_and_transform(layer)
    y_axis, x_axis = (layer[name] for name in layer.dims)
    is_curvilinear = any(each.ndim == 2 for each in layer.coords.values())
    has_axes = set(layer.dims) <= set(layer.coords)
    is_regular = stated != IDENTITY_TRANSFORM or (has_axes and (crs or _unit_of(y_axis)))
    if is_curvilinear and not is_regular:
        raise MazeError("its coordinates are not a regular grid. Reproject it to one first.")
    if not has_axes:
        transform = _transform_without_axes(layer, stated)
        return World(transform, crs if transform != IDENTITY_TRANSFORM else None), ""
    ys, xs = _centres(y_axis), _centres(x_axis)
    units = {_unit_of(y_axis), _unit_of(x_axis)} - {""}
    if len(units) > 1:
        raise MazeError(f"its axes are in different units: {sorted(units)}.")
    unit = "".join(units)
    if not crs and unit == "degrees":
        # GDAL labels the axes as degrees whenever it writes a NetCDF file with no CRS.
        crs, unit = geodesy.as_wkt(geodesy.LONLAT) if np.abs(ys).min() <= 90 else None, ""
    elif not crs and "grid_mapping" in layer.attrs:
        raise MazeError("its coordinate system was not loaded: open it with decode_coords='all'.")
    factor = _to_crs_units(unit, crs) if crs and unit else 1
    a, c = _size_and_edge(x_axis.name, xs, factor, stated[0], stated[2])
    e, f = _size_and_edge(y_axis.name, ys, factor, stated[4], stated[5])
    return World((a, 0, c, 0, e, f), crs), "" if crs else unit


def _crs_and_transform(layer: Any) -> tuple[str | None, Any]:
    """Return the CRS and the transform from the attributes, as rioxarray reads them."""
    keys = {*PLACE_ATTRIBUTES, "grid_mapping_name"} - {"grid_mapping"}
    # Arithmetic makes an array forget which of its coordinates is the grid mapping.
    mappings = {name: each for name, each in layer.coords.items() if keys & each.attrs.keys()}
    named = layer.encoding.get("grid_mapping", layer.attrs.get("grid_mapping"))
    mapping = mappings.get(named, next(iter(mappings.values()), layer))
    if not keys & (attrs := layer.attrs | mapping.attrs).keys():
        return None, IDENTITY_TRANSFORM
    with needs_extra("geo", "a raster"):
        import rioxarray  # noqa: F401  (adds .rio)
    attrs.pop("grid_mapping", None)
    if not isinstance(attrs.get("GeoTransform", ""), str):
        attrs["GeoTransform"] = " ".join(map(str, attrs["GeoTransform"]))
    rio = type(layer)(0, {"spatial_ref": ((), 0, attrs)}, attrs=attrs).rio
    if not rio.crs and "grid_mapping_name" in attrs:
        raise MazeError("its grid mapping is not a known coordinate system.")
    return rio.crs.to_wkt() if rio.crs else None, tuple(map(float, rio.transform()[:6]))


def _transform_without_axes(layer: Any, stated: Any) -> Any:
    """Return the stated transform or, for a slice of a rotated raster, the slice's own."""
    if (stated[1] or stated[3]) and {"xc", "yc"} <= set(layer.coords) and min(layer.shape) > 1:
        xs, ys = (layer[name].transpose(*layer.dims).values[:2, :2] for name in ("xc", "yc"))
        a, b = xs[0, 1] - xs[0, 0], xs[1, 0] - xs[0, 0]
        d, e = ys[0, 1] - ys[0, 0], ys[1, 0] - ys[0, 0]
        return a, b, xs[0, 0] - (a + b) / 2, d, e, ys[0, 0] - (d + e) / 2
    return stated


def _centres(axis: Any) -> NDArray[Any]:
    if axis.dtype.kind not in "iuf":
        raise MazeError(f"its axis {axis.name!r} holds {axis.dtype} values, not positions.")
    return np.asarray(packing_of(axis.attrs, axis.dtype).unpack(axis.values))


def _unit_of(axis: Any) -> str:
    unit = one_line(stated_unit(axis))
    if unit.lower().startswith("degree") or (not unit and _labels(axis) & (LONGITUDE | LATITUDE)):
        return "degrees"
    return "" if unit in ("1", "unknown") else unit


def _to_crs_units(unit: str, crs: str) -> float:
    """Return the factor that converts the `unit` of the axes to the unit of the CRS."""
    if geodesy.is_geographic(crs) and unit == "degrees":
        return 1  # rioxarray and GDAL write this for any angle
    if geodesy.is_geographic(crs) or not (size := metres_in(unit)):
        raise MazeError(f"its axes are in {unit!r:.60}, which does not fit its coordinate system.")
    factor = size / geodesy.unit_size(crs)
    return 1 if math.isclose(factor, 1, rel_tol=SAME_WITHIN) else factor


def _size_and_edge(
    name: Any, given: NDArray[Any], factor: float, size: float, edge: float
) -> tuple[float, float]:
    """Return the size of a cell along an axis, and the position of the first cell's outer edge.

    `size` and `edge` come from the transform, which is more exact than the coordinates. They are
    used only if they fit, because a sliced array keeps the transform of the whole array.
    """
    centres, counts = given.astype(float) * factor, np.arange(len(given)) + 0.5
    rounding = 2 * factor * float(np.spacing(np.abs(given).max()))
    if np.allclose(edge + size * counts, centres, 0, 1e-6 * abs(size) + rounding):
        return size, edge
    size = (centres[-1] - centres[0]) / (len(given) - 1) if len(given) > 1 else size
    edge, tolerance = centres[0] - size / 2, SPACING_TOLERANCE * abs(size) + rounding
    if not size or not np.allclose(edge + size * counts, centres, 0, tolerance):
        raise MazeError(f"its axis {name!r} is not evenly spaced. Sort it, or resample it.")
    return float(size), float(edge)
