"""Telling a GeoTIFF from a picture in TIFF, without rasterio, which may not be installed."""

import struct
import warnings

from PIL.TiffImagePlugin import SAMPLEFORMAT, ImageFileDirectory_v2

from mazeway.errors import MazeError
from mazeway.formats.file import File

GEO_TAGS = {33550, 33922, 34264, 34735, 42113}
"""Pixel scale, tie points, transformation, the directory of keys, and GDAL's nodata."""

WORLD_FILES = (".tfw", ".tifw", ".wld")
UNSIGNED = 1


def is_raster(file: File) -> bool:
    """Say whether a TIFF has geographic tags, a world file, or signed or fractional values."""
    if file.path and any(file.path.with_suffix(suffix).is_file() for suffix in WORLD_FILES):
        return True
    try:
        tags, _ = _tags(file)
        with warnings.catch_warnings(action="ignore"):
            return bool(GEO_TAGS & set(tags)) or tags.get(SAMPLEFORMAT, (UNSIGNED,))[0] != UNSIGNED
    except (OSError, SyntaxError, ValueError, OverflowError, struct.error):
        return False


def check_tags(file: File) -> None:
    """GDAL skips a tag that is cut off, and so would lose the scale or the nodata unseen."""
    is_readable = not file.head.startswith(b"MM\0+")  # Pillow does not read a big-endian BigTIFF
    if is_readable and not _tags(file)[1]:
        raise MazeError("this raster is cut off or damaged.")


def _tags(file: File) -> tuple[ImageFileDirectory_v2, bool]:
    """Return the first directory of tags, and whether all of it was there."""
    with file.open() as stream, warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        tags = ImageFileDirectory_v2(stream.read(16 if b"+" in file.head[:4] else 8))
        stream.seek(tags.next)
        tags.load(stream)
    return tags, not any(complaint.category is UserWarning for complaint in complaints)
