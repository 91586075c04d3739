"""A raster's band through GDAL: from a file, or from a dataset that the caller has opened."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, needs_extra
from mazeway.files import File, Options
from mazeway.files.tiff import check_one_whole_page
from mazeway.formats.packing import Packing
from mazeway.formats.raster.gdal import (
    DAMAGED,
    DISK_DRIVERS,
    Dataset,
    OpenDataset,
    explaining,
    has_control_points,
    is_coloured,
)
from mazeway.formats.raster.raster import Raster, check_band
from mazeway.model import Mask, Maze, Shape, World
from mazeway.model.metric import NO_RECTANGLES
from mazeway.model.source import Axes
from mazeway.recognize.symbols import equal_to

with needs_extra("geo", "a raster"):
    import rasterio
    from rasterio.enums import ColorInterp

CACHE_BYTES = 16 << 20
"""For the blocks of a window. By default GDAL may take a twentieth of the machine's memory."""


def read(file: File, options: Options) -> Maze:
    """Read a band as costs, classes or heights."""
    return Raster(GdalBand.of_file(file, options.band), options).whole()


class GdalBand:
    """A `Band` that GDAL reads."""

    axes: Axes = ()

    def __init__(self, dataset: Dataset | OpenDataset, band: int | None) -> None:
        self.dataset, self.in_memory = dataset, isinstance(dataset, OpenDataset)
        with dataset.opened() as raster:
            _check_holds_costs(raster, band)
            self.index = check_band(band, raster.count)
            at = self.index - 1
            self.shape: Shape = raster.height, raster.width
            self.dtype = np.dtype(raster.dtypes[at])
            self.chunk_bytes = math.prod(raster.block_shapes[at]) * self.dtype.itemsize
            self.packing = Packing([], raster.scales[at], raster.offsets[at])
            self.unit = raster.units[at] or ""
            kinds = zip(raster.indexes[1:], raster.colorinterp[1:], strict=True)
            self.alphas = [each for each, kind in kinds if kind == ColorInterp.alpha]
            self.count = raster.count - len(self.alphas)
            a, b, c, d, e, f = map(float, raster.transform[:6])
            crs = _crs(raster, dataset.sidecars)
            if not (a * e - b * d and math.isfinite(a * e - b * d + c + f)):
                raise MazeError(NO_RECTANGLES)
            self.world = World((a, b, c, d, e, f), crs.to_wkt() if crs else None)
        paths = dataset.path, *dataset.sidecars
        self.files = tuple(path.resolve() for path in paths if path)

    @classmethod
    def of_file(cls, file: File, band: int | None) -> "GdalBand":
        dataset = Dataset(file)
        with dataset.opened() as raster:
            if raster.driver == "GTiff":
                check_one_whole_page(file)
        return cls(dataset, band)

    @classmethod
    def of_dataset(cls, raster: Any, band: int | None) -> "GdalBand":
        """Read the dataset's file if that is all that it is, so that every check applies."""
        if raster.closed or not hasattr(raster, "read"):
            raise MazeError("this dataset is closed, or open only for writing.")
        is_file = type(raster) is rasterio.DatasetReader and Path(raster.name).is_file()
        if is_file and not raster.options and raster.driver in DISK_DRIVERS:
            return cls.of_file(File.at(raster.name), band)
        return cls(OpenDataset(raster), band)

    def read(self, window: tuple[slice, slice] | None) -> tuple[NDArray[Any], Mask]:
        spans = window and tuple((span.start, span.stop) for span in window)
        failure = f"{DAMAGED} near ({spans[0][0]}, {spans[1][0]})" if spans else DAMAGED
        settings = {"GDAL_CACHEMAX": CACHE_BYTES} if spans else {}
        with self.dataset.opened(failure, **settings) as raster:
            values = raster.read(self.index, window=spans)
            nodata = raster.nodatavals[self.index - 1]
            missing = raster.read_masks(self.index, window=spans) == 0
            # GDAL's mask is just one of a mask band, nodata and alpha, and only an unsigned alpha.
            missing |= equal_to(values, [] if nodata is None else [nodata])
            for band in self.alphas:
                missing |= ~(raster.read(band, window=spans) > 0)
        return values, missing


def _check_holds_costs(raster: Any, band: int | None) -> None:
    if not raster.count:
        raise MazeError(
            f"it holds {len(raster.subdatasets)} rasters. List them with gdalinfo, and make a "
            "GeoTIFF of one with gdal_translate."
        )
    if "complex" in raster.dtypes[0]:
        raise MazeError("its values are complex numbers, not costs.")
    if is_coloured(raster) and band is None:
        raise MazeError(
            "its bands are colours, not costs.",
            "If one is the cost, name it with {band}. "
            "If this is a picture of a maze, save it as PNG by another name.",
        )
    if raster.transform.is_identity and has_control_points(raster):
        raise MazeError(
            "it is placed only by control points, so its cells have no one size. "
            "Warp it to a north-up grid first, with gdalwarp."
        )


def _crs(raster: Any, sidecars: list[Path]) -> Any:
    """Return the coordinate system. GDAL reads a `.prj` only for a few formats."""
    if raster.transform.is_identity:  # which is how rasterio says that the cells have no size
        return None
    for path in sidecars:
        if not raster.crs and path.suffix.lower() == ".prj":
            with explaining(f"the file {path.name!r} beside it holds no coordinate system"):
                return rasterio.CRS.from_wkt(File.at(path).text().strip())
    return raster.crs
