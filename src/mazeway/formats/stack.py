"""A TIFF of several pages, as scanners and microscopes write a volume."""

import logging
from dataclasses import replace
from typing import Any

import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL.TiffImagePlugin import TiffImageFile

from mazeway.errors import MazeError
from mazeway.files import File, Options, decoding
from mazeway.files.tiff import DAMAGED, GEO_TAGS, count_pages
from mazeway.formats.arrays import check_array, check_readable
from mazeway.model import Maze, Shape, with_source
from mazeway.recognize.numbers import read_numbers

tifffile.logger().addHandler(logging.NullHandler())  # keeps its log off the terminal


def read(file: File, options: Options) -> Maze:
    """Read the pages as layers of numbers. A hyperstack keeps its further axes."""
    count = count_pages(file)
    # An OME-TIFF may name other files, which are never opened.
    with (
        decoding("this TIFF stack cannot be read"),
        file.open() as stream,
        tifffile.TiffFile(stream, _multifile=False) as tiff,
    ):
        _check_no_loop(tiff)
        shape, pages = _shape_and_pages(tiff, count)
        check_array(shape, tiff.series[0].dtype)
        if options.moves is None:
            problem = f"this TIFF has {len(pages):,} pages."
            advice = "For a volume say {}, for floors {}; for a picture, save one page alone."
            raise MazeError(problem, advice, [{"moves": n} for n in (6, 18, 26)], {"moves": 4})
        check_readable(shape, tiff.series[0].dtype, options.moves)
        grid = np.empty(shape, tiff.series[0].dtype)
        _decode(file, pages, grid.reshape(len(pages), *pages[0].shape))
        imagej, ome = tiff.imagej_metadata or {}, tiff.ome_metadata or ""
    has_scale = "unit" in imagej or "PhysicalSize" in ome
    maze = read_numbers(grid, options)
    summary = f"TIFF stack, {maze.source.summary}"
    summary += ", its size of a voxel skipped" * (has_scale and options.spacing is None)
    return with_source(maze, replace(maze.source, summary=summary))


def _check_no_loop(tiff: Any) -> None:
    """tifffile would follow for ever a page that names an earlier one as the next."""
    seen = set()
    for page in tiff.pages:
        if page.offset in seen:
            raise MazeError(DAMAGED)
        seen.add(page.offset)


def _shape_and_pages(tiff: Any, count: int) -> tuple[Shape, list[Any]]:
    """A stack is one series of pages, or as many series of one page."""
    first, pages = tiff.series[0], [page for series in tiff.series for page in series.pages]
    if GEO_TAGS & set(first.keyframe.tags.keys()):
        raise MazeError(f"this GeoTIFF has {count:,} pages, but a map has one. Save one alone.")
    if first.keyframe.samplesperpixel > 1 or ("C" in first.axes and first.ndim > 3):
        raise MazeError(
            f"this TIFF has {count:,} pages in colours or channels, but a stack has one number for "
            "each cell. Save it in grey, or save one page alone."
        )
    if len({(series.shape, series.dtype) for series in tiff.series}) > 1:
        raise MazeError(
            f"this TIFF's {count:,} pages differ in size or type, so they are no stack."
        )
    if len(pages) != count or any(page is None for page in pages):
        raise MazeError(DAMAGED)
    return (len(tiff.series),) * (len(tiff.series) > 1) + first.shape, pages


def _decode(file: File, pages: list[Any], layers: NDArray[Any]) -> None:
    """tifffile reads every type of number, and Pillow has the codecs that it lacks, such as LZW."""
    with file.open() as stream:
        picture = None
        for layer, page in zip(layers, pages, strict=True):
            if max(np.add(page.dataoffsets, page.databytecounts)) > file.size:
                raise MazeError(DAMAGED)
            if page.keyframe.compression in tifffile.TIFF.DECOMPRESSORS:
                layer[:] = page.asarray()
                continue
            picture = picture or TiffImageFile(stream)
            picture.seek(page.index)
            pixels = np.asarray(picture)
            is_inverted = page.keyframe.photometric == 0 and picture.mode in ("1", "L")
            layer[:] = ~pixels if is_inverted else pixels  # the numbers as they are stored
