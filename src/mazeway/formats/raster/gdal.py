"""Opening a file with GDAL, so that its content cannot send GDAL to another file or a server."""

import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from mazeway.errors import MazeError, needs_extra
from mazeway.files import File, decoding
from mazeway.files.signatures import TIFF
from mazeway.formats.raster.detection import is_esri_grid, is_gis_file, sidecars
from mazeway.formats.raster.esri import checked_grid

with needs_extra("geo", "a raster"):
    import rasterio
    from rasterio.enums import ColorInterp
    from rasterio.io import DatasetReader, MemoryFile

DRIVERS = ["GTiff", "AAIGrid", "PNG", "JPEG", "JP2OpenJPEG", "GIF", "BMP", "WEBP"]
"""The formats whose cells are all in the file. Others, such as VRT, may name any path or URL."""

DISK_DRIVERS = [*DRIVERS, "GPKG", "SRTMHGT", "netCDF"]
"""These need the file's name, or may open a file beside it, so they never read an upload."""

COLOURS = {ColorInterp[name] for name in ("red", "green", "blue", "cyan", "magenta", "yellow")}

DAMAGED = "this raster is cut off or damaged"


class Dataset:
    """A file that GDAL may open. Each use opens it anew, so threads and workers share nothing."""

    def __init__(self, file: File) -> None:
        self.path = file.path and file.path.absolute()
        self.sidecars = sidecars(self.path)
        _check_sidecars(self.sidecars)
        self.content: bytes | None = None
        self.options = {}
        if is_esri_grid(file):
            self.content, self.options = checked_grid(file.text()), {"datatype": "Float64"}
        elif self.path is None:
            if is_gis_file(file):
                advice = "Give its path, or make a GeoTIFF of it with gdal_translate."
                raise MazeError("this kind of raster is read only from its own folder.", advice)
            self.content = file.read()

    @contextmanager
    def opened(self, failure: str = DAMAGED, **settings: Any) -> Iterator[Any]:
        """Give rasterio's dataset, under these settings of GDAL."""
        with explaining(failure, **settings), ExitStack() as stack:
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
        """Say whether GDAL finds a place in the world or, in a TIFF, measurements."""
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
    def opened(self, failure: str = DAMAGED, **settings: Any) -> Iterator[Any]:
        """Give the dataset to one thread at a time."""
        with self._lock, explaining(failure, **settings):
            yield self._raster


def has_control_points(raster: Any) -> bool:
    """Say whether a raster is placed by single points, or by a sensor's model."""
    return bool(raster.gcps[0] or raster.tags(ns="RPC") or raster.tags(ns="GEOLOCATION"))


def is_coloured(raster: Any) -> bool:
    """Say whether a raster's bands are the channels of a picture."""
    return len(COLOURS & set(raster.colorinterp)) > 1


@contextmanager
def explaining(failure: str, **settings: Any) -> Iterator[None]:
    """Turn what rasterio raises inside the block into a message that opens with `failure`."""
    with decoding(failure, _cause), rasterio.Env(**settings):
        yield


def _cause(error: Exception) -> str:
    """Return GDAL's own words, without the names of files in its memory."""
    return re.sub(r"\S*/vsimem/\S*\s*", "", str(error.__cause__ or error))


def _check_overview(raster: Any) -> None:
    """GDAL would open that file, with any driver, as soon as it looks for a mask."""
    if raster.get_tag_item("OVERVIEW_FILE", "OVERVIEWS") is not None:
        raise MazeError("it names another file as its overview, which mazeway never opens.")


def _check_sidecars(paths: list[Path]) -> None:
    """GDAL opens masks and overviews with any driver, and then their own masks and overviews."""
    rasters = [path for path in paths if path.suffix.lower() in (".msk", ".ovr", ".aux")]
    for path in rasters:
        if not File.at(path).begins(TIFF + rb"|EHFA_HEADER_TAG\0"):
            raise MazeError(f"the file {path.name!r} beside it is not a TIFF.")
    for path in rasters:
        failure = f"the file {path.name!r} beside it is cut off or damaged"
        with explaining(failure), DatasetReader(path, driver=["GTiff", "HFA"]) as raster:
            _check_overview(raster)
