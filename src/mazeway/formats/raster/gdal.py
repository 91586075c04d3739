"""Open a file with GDAL, without letting its content make GDAL read other files or URLs."""

import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from mazeway.errors import MazeError, needs_extra, refusing
from mazeway.files import File, decoding
from mazeway.files.signatures import TIFF
from mazeway.formats.raster.detection import (
    DAMAGED,
    SQLITE,
    is_esri_grid,
    is_gis_file,
    is_netcdf,
    require_path,
    sidecars,
)
from mazeway.formats.raster.esri import checked_grid
from mazeway.formats.raster.geopackage import check_text, tiles_within

with needs_extra("geo", "a raster"):
    import rasterio
    from rasterio.enums import ColorInterp, MaskFlags
    from rasterio.io import DatasetReader, MemoryFile

DRIVERS = ["GTiff", "AAIGrid", "PNG", "JPEG", "JP2OpenJPEG", "GIF", "BMP", "WEBP"]
"""The formats whose cells are all in the file. Others, such as VRT, may name any path or URL."""

DISK_DRIVERS = [*DRIVERS, "GPKG", "SRTMHGT"]
"""The extra drivers need the file's name or may open a file beside it: not for uploads."""

COLOURS = {ColorInterp[name] for name in ("red", "green", "blue", "cyan", "magenta", "yellow")}

TILE_DRIVERS = ["PNG", "JPEG", "WEBP", "GTiff"]
"""The formats of a GeoPackage's tiles."""

STRICT_DECODING = {"GDAL_ERROR_ON_LIBJPEG_WARNING": True, "GDAL_PNG_WHOLE_IMAGE_OPTIM": False}
"""By default GDAL makes up the missing cells of a cut-off JPEG and, on x86-64, of a cut-off PNG."""


class Dataset:
    """A file that is safe for GDAL. Each use reopens it, so threads and workers share nothing."""

    def __init__(self, file: File) -> None:
        self.path = require_path(file) if file.path or is_gis_file(file) else None
        if self.path:
            _check_utf8(self.path)
        self.sidecars = sidecars(self.path)
        _check_sidecars(self.sidecars)
        self.content: bytes | None = None
        self.options = {}
        if is_esri_grid(file):
            self.content, self.options = checked_grid(file.text()), {"datatype": "Float64"}
        elif self.path is None:
            self.content = file.read()
        elif file.begins(SQLITE):
            with decoding(DAMAGED):
                check_text(self.path)

    @contextmanager
    def opened(self, failure: str = DAMAGED) -> Iterator[Any]:
        """Yield the open rasterio dataset."""
        with gdal_errors(failure), ExitStack() as stack:
            path, drivers = self.path, DISK_DRIVERS
            if self.content is not None:
                files = {each.name: File.at(each).read() for each in self.sidecars}
                files[path.name if path else "raster"] = self.content
                folder = uuid4().hex
                for name, content in files.items():
                    copy = stack.enter_context(MemoryFile(content, dirname=folder, filename=name))
                path, drivers = copy.name, DRIVERS
            raster = stack.enter_context(DatasetReader(path, driver=drivers, **self.options))
            _check_overview(raster)
            yield raster

    def is_raster(self) -> bool:
        """Return True if the file is georeferenced, or is a TIFF of measurements."""
        with self.opened() as raster:
            if not raster.transform.is_identity or raster.crs or has_control_points(raster):
                return True
            has_nodata = raster.nodata is not None and not is_coloured(raster)
            is_signed = np.dtype(raster.dtypes[0]).kind != "u"
            return raster.driver == "GTiff" and (has_nodata or is_signed)


class OpenDataset:
    """A dataset that the caller has opened and so trusts, such as a `WarpedVRT`."""

    def __init__(self, raster: Any) -> None:
        self._raster, self._lock = raster, threading.Lock()
        name = getattr(raster, "src_dataset", raster).name
        self.path = Path(name) if Path(name).is_file() else None
        self.sidecars: list[Path] = []

    @contextmanager
    def opened(self, failure: str = DAMAGED) -> Iterator[Any]:
        """Yield the dataset, to one thread at a time."""
        with self._lock, gdal_errors(failure):
            yield self._raster


def file_of(raster: Any) -> File | None:
    """Return the file behind an open dataset, or None unless it is a plain, unmodified file."""
    if type(raster) is not DatasetReader or raster.options or not raster.count:
        return None
    is_netcdf4 = raster.driver == "netCDF" and len(raster.files) and Path(raster.files[0]).is_file()
    if is_netcdf4 and is_netcdf(file := File.at(raster.files[0])):
        return file
    is_file = raster.driver in DISK_DRIVERS and Path(raster.name).is_file()
    return File.at(raster.name) if is_file else None


def _check_utf8(path: Path) -> None:
    """Raise if a path is not UTF-8, which GDAL requires."""
    with refusing("its path is not UTF-8, which GDAL needs. Rename it.", UnicodeEncodeError):
        str(path).encode()


def check_tiles(raster: Any, path: Path | None, window: Any) -> None:
    """Decode the tiles of a GeoPackage that lie under a window, so that damage is an error."""
    if raster.driver == "GPKG" and path:
        for content in tiles_within(path, raster.window_bounds(window)):
            with MemoryFile(content) as file, DatasetReader(file.name, driver=TILE_DRIVERS) as tile:
                if tile.shape != raster.block_shapes[0]:
                    raise ValueError("a tile has the wrong size")
                tile.read()


def has_mask(file: File) -> bool:
    """Return True if a raster has a mask or an alpha band."""
    with Dataset(file).opened() as raster:
        is_masked = MaskFlags.per_dataset in raster.mask_flag_enums[0]
        return is_masked or ColorInterp.alpha in raster.colorinterp[1:]


def has_control_points(raster: Any) -> bool:
    """Return True if a raster is georeferenced by control points, RPCs or geolocation arrays."""
    return bool(raster.gcps[0] or raster.tags(ns="RPC") or raster.tags(ns="GEOLOCATION"))


def is_coloured(raster: Any) -> bool:
    """Return True if a raster's bands are the channels of a picture."""
    return len(COLOURS & set(raster.colorinterp)) > 1


@contextmanager
def gdal_errors(failure: str, **settings: Any) -> Iterator[None]:
    """Raise any rasterio error in the block as a `MazeError` that starts with `failure`."""
    with decoding(failure, _cause), rasterio.Env(**STRICT_DECODING, **settings):
        yield


def _cause(error: Exception) -> str:
    """Return GDAL's message, without the names of its in-memory files."""
    return re.sub(r"\S*/vsimem/\S*\s*", "", str(error.__cause__ or error))


def _check_overview(raster: Any) -> None:
    """Reject an `OVERVIEW_FILE` tag. GDAL would open that file with any driver, to find a mask."""
    if raster.get_tag_item("OVERVIEW_FILE", "OVERVIEWS") is not None:
        raise MazeError("it names another file as its overview, which mazeway never opens.")


def _check_sidecars(paths: list[Path]) -> None:
    """Check masks and overviews, which GDAL opens recursively and with any driver."""
    rasters = [path for path in paths if path.suffix.lower() in (".msk", ".ovr", ".aux")]
    for path in rasters:
        if not File.at(path).begins(TIFF + rb"|EHFA_HEADER_TAG\0"):
            raise MazeError(f"the file {path.name!r} beside it is not a TIFF.")
    for path in rasters:
        failure = f"the file {path.name!r} beside it is cut off or damaged"
        with gdal_errors(failure), DatasetReader(path, driver=["GTiff", "HFA"]) as raster:
            _check_overview(raster)
