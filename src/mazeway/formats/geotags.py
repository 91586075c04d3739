"""Telling a GeoTIFF from a picture in TIFF, without rasterio, which may not be installed."""

import struct
import warnings

from PIL.TiffImagePlugin import SAMPLEFORMAT, ImageFileDirectory_v2

from mazeway.formats.file import File

GEO_TAGS = {33550, 33922, 34264, 34735, 42113}
"""Pixel scale, tie points, transformation, the directory of keys, and GDAL's nodata."""

WORLD_FILES = (".tfw", ".tifw", ".wld")
UNSIGNED = 1


def is_raster(file: File) -> bool:
    """Say whether a TIFF has geographic tags, a world file, or signed or fractional values."""
    if file.path and any(file.path.with_suffix(suffix).is_file() for suffix in WORLD_FILES):
        return True
    is_big = b"+" in file.head[:4]
    with file.open() as stream, warnings.catch_warnings(action="ignore"):
        try:
            tags = ImageFileDirectory_v2(stream.read(16 if is_big else 8))
            stream.seek(tags.next)
            tags.load(stream)
            return bool(GEO_TAGS & set(tags)) or tags.get(SAMPLEFORMAT, (UNSIGNED,))[0] != UNSIGNED
        except (OSError, SyntaxError, ValueError, OverflowError, struct.error):
            return False
