"""A field as a tiled GeoTIFF in its maze's coordinates, written a window at a time."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, needs_extra
from mazeway.formats.fields import WriteWindow, write_in_strips
from mazeway.formats.raster.gdal import explaining
from mazeway.model import Cell, Header

with needs_extra("geo", "a GeoTIFF"):
    import rasterio

BLOCK = 256

CACHE_BYTES = 64 << 20
"""A window that is not whole blocks waits here for the rest of them."""


def write_field(path: Path, maze: Header, values: NDArray[Any]) -> None:
    """Write a whole field."""
    write_in_strips(field_writer(path, maze, values.dtype), values)


@contextmanager
def field_writer(path: Path, maze: Header, dtype: np.dtype[Any]) -> Iterator[WriteWindow]:
    """Open a file for distances or sources. What is left out, or was not reached, is nodata."""
    if (world := maze.source.world) is None:
        raise MazeError("a GeoTIFF needs a raster's or a map's coordinates. Use .zarr or .npy.")
    rows, cols = maze.shape
    nodata = np.nan if dtype.kind == "f" else -1
    profile = {"count": 1, "dtype": dtype, "nodata": nodata}
    profile |= {"crs": world.crs, "transform": rasterio.Affine(*world.transform)}
    profile |= {"tiled": True, "blockxsize": BLOCK, "blockysize": BLOCK, "bigtiff": "if_safer"}
    profile |= {"compress": "deflate", "zlevel": 1, "predictor": 3 if dtype.kind == "f" else 2}
    failure, settings = "it cannot be written", {"GDAL_CACHEMAX": CACHE_BYTES}
    with explaining(failure, **settings):
        raster = rasterio.open(path, "w", "GTiff", cols, rows, **profile)

    def write(corner: Cell, values: NDArray[Any]) -> None:
        window = tuple((at, at + side) for at, side in zip(corner, values.shape, strict=True))
        with explaining(failure, **settings):
            raster.write(np.where(np.isinf(values), nodata, values), 1, window=window)

    try:
        yield write
    finally:
        with explaining(failure, **settings):
            raster.close()
    _check_whole(path, world.crs)


def _check_whole(path: Path, crs: str | None) -> None:
    """GDAL does not say when the disk fills as it closes a file, nor when it needs a sidecar."""
    with (
        explaining("it was not written whole; the disk may be full"),
        rasterio.open(path) as raster,
    ):
        size, has_sidecar = path.stat().st_size, len(raster.files) > 1
        for (row, col), _ in raster.block_windows(1):
            first, count = (
                int(raster.get_tag_item(f"BLOCK_{tag}_{col}_{row}", "TIFF", bidx=1) or 0)
                for tag in ("OFFSET", "SIZE")
            )
            if not count or first + count > size:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if has_sidecar and crs:
        raise MazeError("a GeoTIFF cannot hold this coordinate system. Use .zarr.")
