"""A `Band` that GDAL reads: from a file, or from a dataset that the caller has opened."""

import math
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, needs_extra
from mazeway.files import File
from mazeway.formats.packing import Packing
from mazeway.formats.raster.detection import DAMAGED
from mazeway.formats.raster.gdal import (
    Dataset,
    OpenDataset,
    check_tiles,
    gdal_errors,
    has_control_points,
    is_coloured,
)
from mazeway.formats.raster.raster import Band, check_band
from mazeway.model import World
from mazeway.model.geo.metric import NO_RECTANGLES
from mazeway.recognize.symbols import equal_to

with needs_extra("geo", "a raster"):
    import rasterio
    from rasterio.enums import ColorInterp

CACHE_BYTES = 16 << 20
"""The size of GDAL's block cache when reading a window. Its default is 5% of all memory."""


def band_of_dataset(dataset: Dataset | OpenDataset, band: int | None) -> Band:
    """Describe one band of a dataset."""
    with dataset.opened() as raster:
        _check_holds_costs(raster, band)
        index = check_band(band, raster.count) - 1
        kinds = zip(raster.indexes[1:], raster.colorinterp[1:], strict=True)
        alphas = [each for each, kind in kinds if kind == ColorInterp.alpha]
        a, b, c, d, e, f = map(float, raster.transform[:6])
        if not (a * e - b * d and math.isfinite(a * e - b * d + c + f)):
            raise MazeError(NO_RECTANGLES)
        crs, dtype = _crs(raster, dataset.sidecars), np.dtype(raster.dtypes[index])
        # rioxarray writes an array's units as a tag.
        unit = raster.units[index] or (raster.tags() | raster.tags(index + 1)).get("units", "")
        return Band(
            read=partial(_read, dataset, index + 1, alphas),
            shape=raster.shape,
            dtype=dtype,
            packing=Packing(raster.scales[index], raster.offsets[index]),
            unit=unit.strip(),
            world=World((a, b, c, d, e, f), crs.to_wkt() if crs else None),
            count=raster.count - len(alphas),
            files=tuple(path.resolve() for path in (dataset.path, *dataset.sidecars) if path),
            in_memory=isinstance(dataset, OpenDataset),
            chunk_bytes=math.prod(raster.block_shapes[index]) * dtype.itemsize,
        )


def _read(
    dataset: Dataset | OpenDataset, band: int, alphas: list[int], window: tuple[slice, ...]
) -> NDArray[Any]:
    rows, cols = spans = tuple((span.start, span.stop) for span in window)
    failure = f"{DAMAGED} near ({rows[0]}, {cols[0]})" if rows[0] or cols[0] else DAMAGED
    with dataset.opened(failure) as raster:
        # A whole raster keeps the default cache, since its blocks are read again for the mask.
        is_whole = (rows[1] - rows[0], cols[1] - cols[0]) == raster.shape
        with gdal_errors(failure, **({} if is_whole else {"GDAL_CACHEMAX": CACHE_BYTES})):
            check_tiles(raster, dataset.path, spans)
            values, nodata = raster.read(band, window=spans), raster.nodatavals[band - 1]
            missing = raster.read_masks(band, window=spans) == 0
            # GDAL's mask uses only one of the mask band, nodata and alpha, and ignores a signed
            # alpha. So nodata and alpha are applied here too.
            missing |= equal_to(values, [] if nodata is None else [nodata])
            if nodata and abs(nodata) > 1e38:  # the limit of float32, which files round differently
                missing |= np.isclose(values, nodata, atol=0)
            for alpha in alphas:
                missing |= ~(raster.read(alpha, window=spans) > 0)
    return np.ma.MaskedArray(values, missing)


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
    if raster.transform.is_identity:  # rasterio's value for "not georeferenced"
        return None
    for path in sidecars:
        if not raster.crs and path.suffix.lower() == ".prj":
            with gdal_errors(f"the file {path.name!r} beside it holds no coordinate system"):
                return rasterio.CRS.from_wkt(File.at(path).text().strip())
    return raster.crs
