"""Windows on a GeoTIFF, which mean what the whole raster would."""

import math
import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, needs_extra
from mazeway.formats.file import File
from mazeway.formats.numbers import equal_to, wall_values
from mazeway.formats.raster import check_opened, explaining, geometry, sidecars_of
from mazeway.hollow import hollow
from mazeway.maze import with_source
from mazeway.tiled.tiling import Window

with needs_extra("geo", "a raster"):
    import rasterio
    from rasterio.errors import RasterioError

CACHE_BYTES = 16 << 20
"""For GDAL's blocks, which by default may take a twentieth of the machine's memory."""

FAILURE = "this raster is cut off or damaged"

_opening = threading.Lock()  # silencing a warning is not safe in several threads at once


class RasterGrid:
    """Band 1 as costs, masked where there is no data or a wall. Each window opens the file anew,
    so that threads and workers share nothing."""

    in_memory = False

    def __init__(self, path: Path, wall: str | None) -> None:
        self.path, self.walls = path, wall_values(wall)[0]
        files = tuple(each.resolve() for each in sidecars_of(path, "raster.tif").values())
        _check_overviews(path)
        with explaining(FAILURE), self._opened() as raster:
            check_opened(raster, File.at(path))
            self.shape = raster.height, raster.width
            block = math.prod(raster.block_shapes[0])
            self.chunk_bytes = block * np.dtype(raster.dtypes[0]).itemsize
            self.scale, self.offset = raster.scales[0], raster.offsets[0]
            self.dtype = self._scaled(np.zeros(0, raster.dtypes[0])).dtype
            spacing, source = geometry(raster)
            band = f"band 1 of {raster.count}" if raster.count > 1 else "raster"
        maze = hollow(self.shape).replace(moves=8, charge="mean", spacing=spacing)
        source = replace(source, summary=f"{band}, {source.summary}", files=files)
        self.hollow = with_source(maze, source)

    def __getitem__(self, window: Window) -> NDArray[Any]:
        spans = tuple((span.start, span.stop) for span in window)
        with self._opened() as raster:
            try:
                costs, nodata = (
                    raster.read(1, window=spans),
                    raster.read_masks(1, window=spans) == 0,
                )
            except RasterioError as error:
                raise MazeError(f"{FAILURE} near ({spans[0][0]}, {spans[1][0]}).") from error
        return np.ma.MaskedArray(self._scaled(costs), nodata | equal_to(costs, self.walls))

    def _scaled(self, costs: NDArray[Any]) -> NDArray[Any]:
        return costs if (self.scale, self.offset) == (1, 0) else costs * self.scale + self.offset

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        with rasterio.Env(GDAL_CACHEMAX=CACHE_BYTES), ExitStack() as stack:
            with _opening, explaining(FAILURE):
                raster = rasterio.open(self.path, driver="GTiff")
            stack.callback(raster.close)
            yield raster


def _check_overviews(path: Path) -> None:
    """GDAL opens a mask or an overview with any driver, and some drivers open further files."""
    wanted = {f"{path.name}{tail}".lower() for tail in (".ovr", ".msk", ".msk.ovr")}
    for other in path.parent.iterdir():
        if other.name.lower() in wanted and not re.match(rb"II[*+]\0|MM\0", File.at(other).head):
            raise MazeError(f"the file {other.name!r} beside it is not a TIFF.")
