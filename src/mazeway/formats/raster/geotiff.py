"""A field as a tiled GeoTIFF in its maze's coordinates, written a window at a time."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, needs_extra
from mazeway.files import uninterrupted
from mazeway.formats.fields import WriteWindow, write_in_strips
from mazeway.formats.raster.gdal import gdal_errors
from mazeway.model import Cell, MazeSpec

with needs_extra("geo", "a GeoTIFF"):
    import rasterio

BLOCK = 256

CACHE_BYTES = 64 << 20
"""The size of GDAL's block cache, which holds partly written blocks until they are complete."""


def write_field(path: Path, maze: MazeSpec, values: NDArray[Any]) -> None:
    """Write a whole field."""
    write_in_strips(field_writer(path, maze, values.dtype), values)


@contextmanager
def field_writer(path: Path, maze: MazeSpec, dtype: np.dtype[Any]) -> Iterator[WriteWindow]:
    """Open a file for distances or sources. Cells not written or not reached are nodata."""
    if (world := maze._source.world) is None:
        raise MazeError("a GeoTIFF needs a raster's or a map's coordinates. Use .zarr or .npy.")
    rows, cols = maze.shape
    nodata = np.nan if dtype.kind == "f" else -1
    profile = {"count": 1, "dtype": dtype, "nodata": nodata}
    profile |= {"crs": world.crs, "transform": rasterio.Affine(*world.transform)}
    profile |= {"tiled": True, "blockxsize": BLOCK, "blockysize": BLOCK, "bigtiff": "if_safer"}
    profile |= {"compress": "deflate", "zlevel": 1, "predictor": 3 if dtype.kind == "f" else 2}
    output = _Output(path)
    raster: Any = None

    def write(corner: Cell, values: NDArray[Any]) -> None:
        window = tuple((at, at + side) for at, side in zip(corner, values.shape, strict=True))
        with output.checking():
            raster.write(np.where(np.isinf(values), nodata, values), 1, window=window)

    try:
        with output.checking():
            raster = rasterio.open("field.tif", "w", "GTiff", cols, rows, opener=output, **profile)
        yield write
    finally:
        with output, output.checking():
            if raster is not None:
                raster.close()


class _Output(io.FileIO):
    """A file for GDAL to write to. It records the first error, to be raised after GDAL returns.

    With its own file, GDAL prints a full-disk error on the terminal, or ignores it when closing.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path, "w+")
        self.error: Exception | None = None
        self._end = 0  # the size that the file would have had, with no error

    def __call__(self, name: str, mode: str = "rb") -> Any:
        """Open a file for GDAL. It asks for a second file only if a GeoTIFF cannot hold the CRS."""
        if "w" in mode and name.endswith(".tif"):
            return self
        if "w" in mode:
            self.error = MazeError("a GeoTIFF cannot hold this coordinate system. Use .zarr.")
        raise FileNotFoundError(name)

    def write(self, data: Any) -> int:
        rest = memoryview(data).cast("B")
        size, end = len(rest), self.tell() + len(rest)
        try:
            while rest:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.error = self.error or error
        self._end = max(self._end, self.seek(end))
        return size

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            return super().seek(self._end + offset)
        return super().seek(offset, whence)

    @contextmanager
    def checking(self) -> Iterator[None]:
        """Wrap a call to GDAL, and delay signals: one raised in a callback would be lost."""
        try:
            with uninterrupted(), gdal_errors("it cannot be written", GDAL_CACHEMAX=CACHE_BYTES):
                yield
        finally:
            if self.error:
                raise self.error
