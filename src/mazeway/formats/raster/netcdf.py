"""NetCDF 4 files, which xarray reads. GDAL would lose the meaning of their axes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, needs_extra
from mazeway.files import File, decoding
from mazeway.formats.raster.detection import DAMAGED, require_path
from mazeway.formats.raster.raster import Band
from mazeway.formats.raster.xarray_band import band_of_array, layer_of, only_raster, spatial_axes

with needs_extra("geo", "a NetCDF file"):
    import h5netcdf  # noqa: F401  (xarray's engine)
    import h5py
    import xarray

_hdf5_lock = threading.Lock()
"""HDF5 serves one thread at a time anyway, and no thread may close a file that another reads."""


def band_of_netcdf(file: File, band: int | None, variable: str | None) -> Band:
    """Describe the file's one raster, or the one named. North is at the top, as GDAL shows it."""
    with _opened(path := require_path(file), variable) as array:
        described = band_of_array(array, band)
    return replace(described, read=partial(_read, path, variable, band), in_memory=False)


def with_grid_mapping(array: Any, file: File) -> Any:
    """Validate the file that xarray opened, and attach its grid mapping if the array lacks it."""
    with _opened_groups(require_path(file)) as groups:
        name = array.attrs.get("grid_mapping")
        if name in array.coords or name not in groups.variables:
            return array
        return array.assign_coords({name: ((), 0, groups.variables[name].attrs)})


def check_gdal_reading(array: Any, file: File) -> None:
    """Raise if an array from `open_rasterio` has lost metadata that is in its file."""
    with _opened(require_path(file), array.name) as original:
        is_transposed = spatial_axes(original) != original.dims[-2:]
    has_range = any(key.startswith("valid_") for key in array.attrs)
    has_fill = "_FillValue" in array.attrs or "_FillValue" in array.encoding
    if is_transposed or (has_range and not has_fill) or not array.rio.crs:
        problem = "open_rasterio loses the axes or the valid range of this NetCDF file."
        raise MazeError(problem, "Give its path, or open it with xarray.open_dataset.")


@contextmanager
def _opened(path: Path, variable: str | None) -> Iterator[Any]:
    """Yield a variable, not yet decoded, with north at the top."""
    with _opened_groups(path) as groups:
        array = only_raster(*(group.to_dataset() for group in groups.subtree), name=variable)
        y_axis = array[spatial_axes(array)[0]]
        is_from_south = y_axis.name in array.coords and y_axis[0] < y_axis[-1]
        yield array.isel({y_axis.name: np.s_[::-1]}) if is_from_south else array


@contextmanager
def _opened_groups(path: Path) -> Iterator[Any]:
    """Yield the file as a `DataTree`. It is not kept open, since HDF5 would lock out writers."""
    settings: Any = {"engine": "h5netcdf", "decode_cf": False, "phony_dims": "sort"}
    with _hdf5_lock, decoding(DAMAGED):
        _check_self_contained(path)
        with xarray.open_datatree(path, **settings) as groups:
            yield groups


def _read(
    path: Path, variable: str | None, band: int | None, window: tuple[slice, ...]
) -> NDArray[Any]:
    with _opened(path, variable) as array:
        return np.ascontiguousarray(layer_of(array, band)[0][window], array.dtype.newbyteorder("="))


def _check_self_contained(path: Path) -> None:
    """Reject external links, external storage and virtual datasets, without following them."""

    def external_name(name: str, link: Any) -> str | None:
        if isinstance(link, h5py.HardLink) and isinstance(item := hdf[name], h5py.Dataset):
            return name if item.external or item.is_virtual else None
        return None if isinstance(link, h5py.HardLink | h5py.SoftLink) else name

    with h5py.File(path, "r") as hdf:
        if name := hdf.visititems_links(external_name):
            raise MazeError(f"its {name!r:.60} names another file, which mazeway never opens.")
