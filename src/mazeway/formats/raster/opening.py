"""Opening any source as a raster. A library is imported only when a source needs it."""

import sys
from typing import TYPE_CHECKING, Any

from mazeway.errors import MazeError
from mazeway.files import File, Options, is_store
from mazeway.files.options import NUMBERS, check_taken
from mazeway.files.signatures import TIFF
from mazeway.formats.raster.detection import is_netcdf, is_raster_file
from mazeway.model import Maze

if TYPE_CHECKING:
    from mazeway.formats.raster.raster import Band, Raster

TAKES = (*NUMBERS, "band")

VOLUME_MOVES = (6, 18, 26)
"""With these moves, a Zarr array's third axis is depth. Otherwise it holds a raster's bands."""


def read(file: File, options: Options) -> Maze:
    """Read a band as costs, classes or heights."""
    from mazeway.formats.raster.raster import Raster

    return Raster(_band_of_file(file, options.band), options).whole()


def open_raster(source: Any, options: Options) -> "Raster | None":
    """Open a raster without reading its cells. Return None if the source is not a raster.

    The source is a `File`, or an xarray, rasterio or Zarr object.
    """
    if (band := _band_of(source, options)) is None:
        return None
    from mazeway.formats.raster.raster import Raster

    check_taken(options, TAKES, "a raster")
    return Raster(band, options)


def is_a(value: Any, module: str, *kinds: str) -> bool:
    """Like `isinstance`, but imports nothing: a module that is not loaded has no instances."""
    return isinstance(value, tuple(getattr(sys.modules.get(module), kind, ()) for kind in kinds))


def _band_of(source: Any, options: Options) -> "Band | None":
    if isinstance(source, File) and not is_store(source.path):
        return _band_of_file(source, options.band) if is_raster_file(source) else None
    if isinstance(source, File) or is_a(source, "zarr", "Array", "Group"):
        from mazeway.formats.store.groups import band_of_store

        return None if options.moves in VOLUME_MOVES else band_of_store(source, options.band)
    if is_a(source, "xarray", "DataArray", "Dataset"):
        from mazeway.formats.raster.xarray_band import band_of_array, only_raster

        array = only_raster(source) if is_a(source, "xarray", "Dataset") else source
        return band_of_array(_checked_against_file(array), options.band)
    if is_a(source, "rasterio._base", "DatasetBase"):
        from mazeway.formats.raster.gdal import OpenDataset, file_of
        from mazeway.formats.raster.gdal_band import band_of_dataset

        if source.closed or not hasattr(source, "read"):
            raise MazeError("this dataset is closed, or open only for writing.")
        if file := file_of(source):  # so that every check of a file applies
            return _band_of_file(file, options.band, source.tags(1).get("NETCDF_VARNAME"))
        return band_of_dataset(OpenDataset(source), options.band)
    return None


def _band_of_file(file: File, band: int | None, variable: str | None = None) -> "Band":
    if is_netcdf(file):
        from mazeway.formats.raster.netcdf import band_of_netcdf

        return band_of_netcdf(file, band, variable)
    from mazeway.formats.raster.gdal import Dataset
    from mazeway.formats.raster.gdal_band import band_of_dataset

    dataset = Dataset(file)
    if file.begins(TIFF):
        from mazeway.files.tiff import check_one_whole_page

        check_one_whole_page(file)
    return band_of_dataset(dataset, band)


def _checked_against_file(array: Any) -> Any:
    """Restore the metadata that an xarray array lost from its file, or raise if that fails."""
    from mazeway.formats.raster.xarray_band import source_of

    if not (path := source_of(array)) or not path.is_file():
        return array
    file, opened_by_gdal = File.at(path), "rasterio_dtype" in array.encoding
    if is_netcdf(file):
        from mazeway.formats.raster.netcdf import check_gdal_reading, with_grid_mapping

        if not opened_by_gdal:
            return with_grid_mapping(array, file)
        check_gdal_reading(array, file)
    elif opened_by_gdal and "dtype" not in array.encoding:  # which masked=True would have set
        from mazeway.formats.raster.gdal import has_mask

        if is_raster_file(file) and has_mask(file):
            raise MazeError("its file has a mask, which it has lost. Open it with masked=True.")
    return array
