"""Rasters that are no file: an xarray `DataArray`, or an open dataset of rasterio's."""

import sys
from typing import TYPE_CHECKING, Any

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.files.options import check_taken

if TYPE_CHECKING:
    from mazeway.formats.raster.raster import Raster

TAKES = ("wall", "costs", "prices", "band")


def raster_of(value: Any, options: Options) -> "Raster | None":
    """Open such an object, or return None for any other."""
    if _is_a(value, "xarray", "Dataset"):
        raise MazeError(f"this Dataset holds {list(value.data_vars)}: give one of them.")
    if not is_raster(value):
        return None
    from mazeway.formats.raster.raster import Raster

    check_taken(options, TAKES, "a raster")
    if _is_a(value, "xarray", "DataArray"):
        from mazeway.formats.raster.data_array import ArrayBand

        return Raster(ArrayBand(value, options.band), options)
    from mazeway.formats.raster.band import GdalBand

    return Raster(GdalBand.of_dataset(value, options.band), options)


def is_raster(value: Any) -> bool:
    return _is_a(value, "xarray", "DataArray") or _is_a(value, "rasterio._base", "DatasetBase")


def _is_a(value: Any, module: str, kind: str) -> bool:
    """A library that has not been imported has made no object."""
    return isinstance(value, getattr(sys.modules.get(module), kind, ()))
