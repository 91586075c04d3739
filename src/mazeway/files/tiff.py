"""Detect the kind of a TIFF, and check that its tags are complete.

GDAL, Pillow and tifffile all skip truncated tags, which may hold a scale or a mask. So the tag
directories are read here, with Pillow's parser.
"""

import logging
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from PIL.TiffImagePlugin import IMAGEDESCRIPTION, SAMPLEFORMAT, ImageFileDirectory_v2

from mazeway.errors import MazeError, refusing
from mazeway.files import File, decoding, quietly

GEO_TAGS = {33550, 33922, 34264, 34735, 42113, 50844}
"""Pixel scale, tie points, transformation, GeoKey directory, nodata and RPC coefficients."""

SLICE_TAGS = {IMAGEDESCRIPTION, 32997, 33629}
"""Tags that let one page describe many slices: ImageJ's, ImageDepth and MetaMorph's."""

DAMAGED = "this TIFF is cut off or damaged."
UNSIGNED = 1
SUBFILE_TYPE, OVERVIEW_OR_MASK = 254, 0b101
OLD_SUBFILE_TYPE, OLD_OVERVIEW = 255, 2

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # keeps its log off the terminal


@contextmanager
def open_tiff(file: File) -> Iterator[Any]:
    """Open a file with tifffile. An OME-TIFF may name other files, which are never opened."""
    import tifffile

    with file.open() as stream, tifffile.TiffFile(stream, _multifile=False) as tiff:
        yield tiff


def has_raster_tags(file: File) -> bool:
    """Return True if a TIFF has geographic tags, or signed or fractional values."""
    with suppress(MazeError, StopIteration), quietly():
        tags, _ = next(_directories(file))
        return bool(GEO_TAGS & set(tags)) or tags.get(SAMPLEFORMAT, (UNSIGNED,))[0] != UNSIGNED
    return False


def is_stack(file: File) -> bool:
    """Return True if a TIFF has several pages, or one page that stands for several slices."""
    with suppress(MazeError):
        return count_pages(file) > 1 or _has_more_slices(file)
    return False


def check_one_whole_page(file: File) -> None:
    """Raise if a TIFF has several pages or slices, or if its tags are truncated."""
    if (pages := count_pages(file)) > 1:
        raise MazeError(f"this TIFF has {pages:,} pages, but a map has one. Save one page alone.")
    if is_stack(file):
        raise MazeError("this TIFF is a stack of slices, but a map has one. Save one slice alone.")


def count_pages(file: File) -> int:
    """Count the pages, without overviews and masks. Raise if any tags are truncated."""
    pages = 0
    with quietly():
        for tags, is_complete in _directories(file):
            if not is_complete:
                raise MazeError(DAMAGED)
            kind = tags.get(SUBFILE_TYPE)
            is_extra = isinstance(kind, int) and kind & OVERVIEW_OR_MASK
            pages += not pages or not (is_extra or tags.get(OLD_SUBFILE_TYPE) == OLD_OVERVIEW)
    return pages


def _has_more_slices(file: File) -> bool:
    """Return True if further slices follow a TIFF's only page, as in ImageJ's large stacks."""
    with decoding(DAMAGED):
        tags = set(next(_directories(file))[0])
        if tags & GEO_TAGS or not tags & SLICE_TAGS:
            return False
        with open_tiff(file) as tiff:
            page, metadata = tiff.pages.first, tiff.imagej_metadata or {}
            # If such a file is cut off, tifffile sees only the first slice.
            declares_more = metadata.get("images", 1) > page.samplesperpixel
            return bool(declares_more or page.imagedepth > 1 or tiff.series[0].size > page.size)


def _directories(file: File) -> Iterator[tuple[ImageFileDirectory_v2, bool]]:
    """Yield each directory of tags, and whether all of it was there."""
    byte_order, is_big = file.head[:2], b"+" in file.head[:4]
    # Pillow knows only the little-endian BigTIFF header, but takes the byte order separately.
    header = b"II+\0" + file.head[4:16] if is_big else file.head[:8]
    seen = set()
    failures = OSError, SyntaxError, ValueError, OverflowError, struct.error
    with refusing(DAMAGED, *failures), file.open() as stream:
        offset = ImageFileDirectory_v2(header, byte_order).next
        while offset and offset not in seen:
            seen.add(offset)
            tags = ImageFileDirectory_v2(header, byte_order)
            tags.next = -1  # the link to the next directory is the last thing that is read
            stream.seek(offset)
            tags.load(stream)
            yield tags, tags.next >= 0
            offset = max(tags.next, 0)
