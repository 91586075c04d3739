"""TIFF stacks: volumes with a page for each slice, as scanners and microscopes write them.

tifffile works out the axes from the metadata of ImageJ, OME and others, and decodes the pages.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import tifffile

from mazeway.errors import MazeError, needs_extra
from mazeway.files import File, Options, decoding
from mazeway.files.tiff import DAMAGED, GEO_TAGS, count_pages, open_tiff
from mazeway.formats.arrays import check_array, check_readable
from mazeway.formats.voxels import voxel_size
from mazeway.model import Maze, with_source
from mazeway.recognize.numbers import read_numbers


def read(file: File, options: Options) -> Maze:
    """Read the pages as layers of numbers. A hyperstack keeps its further axes, such as time."""
    page_count = count_pages(file)
    with decoding("this TIFF stack cannot be read"), open_tiff(file) as tiff:
        _check_no_loop(tiff)
        series = _series(tiff, page_count)
        first = series[0]
        shape, axes = first.shape, first.axes
        if len(series) > 1:
            shape, axes = (len(series), *shape), f"I{axes}"
        _check_complete(tiff, series, page_count)
        check_array(shape, first.dtype)
        if options.moves is None:
            problem = f"this TIFF has {math.prod(shape[:-2]):,} pages."
            advice = "For a volume say {}, for floors {}; for a picture, save one page alone."
            raise MazeError(problem, advice, [{"moves": n} for n in (6, 18, 26)], {"moves": 4})
        check_readable(shape, first.dtype, options.moves)
        spacing, unit = voxel_size(tiff, axes) if options.spacing is None else (None, None)
        _check_codecs(series)
        values = first.asarray() if len(series) == 1 else np.stack([s.asarray() for s in series])
    maze = read_numbers(values, options)
    summary = f"TIFF stack, {maze._source.summary}"
    if spacing:
        maze = maze.replace(spacing=spacing)
        summary += (
            f", voxels of {' x '.join(f'{side:g}' for side in spacing)} {unit or ''}".rstrip()
        )
    return with_source(maze, replace(maze._source, summary=summary, unit=unit))


def _check_no_loop(tiff: Any) -> None:
    """Raise if the chain of pages has a cycle, which tifffile would follow forever."""
    seen = set()
    for page in tiff.pages:
        if page.offset in seen:
            raise MazeError(DAMAGED)
        seen.add(page.offset)


def _series(tiff: Any, page_count: int) -> list[Any]:
    """Return tifffile's series, which are arrays of pages. There are several if each was appended.

    Raises an error unless they make one volume with one number in each cell.
    """
    first, *others = tiff.series
    series = [first, *(s for s in others if not (s.keyframe.is_reduced or s.keyframe.is_mask))]
    if GEO_TAGS & set(first.keyframe.tags.keys()):
        problem = f"this GeoTIFF has {page_count:,} pages, but a map has one."
        raise MazeError(problem, "Save one alone.")
    has_channels = any(
        axis == "C" and n > 1 for axis, n in zip(first.axes, first.shape, strict=True)
    )
    if has_channels or first.keyframe.samplesperpixel > 1:
        problem = "this TIFF has colours or channels, but a stack has one number for each cell."
        advice = "Save one channel alone, in grey, with its slices along Z."
        if not has_channels and page_count > 1:
            advice += f" If its {page_count:,} pages are pictures, save one page alone."
        raise MazeError(problem, advice)
    # With no metadata, tifffile groups the pages by how they are encoded, which loses their order.
    are_regrouped = len(series) > 1 and first.kind == "generic" and first.ndim > 2
    if are_regrouped or len({(each.shape, each.dtype) for each in series}) > 1:
        problem = (
            f"this TIFF's {page_count:,} pages differ in size or type, so they are not a stack."
        )
        raise MazeError(problem)
    return series


def _check_complete(tiff: Any, series: list[Any], page_count: int) -> None:
    """Raise if slices are missing. tifffile would leave them out or fill them with zeros."""
    slices = sum(each.size // each.keyframe.size for each in series)
    # ImageJ and some others describe only the first slice, and store the rest straight after it.
    if slices < (tiff.imagej_metadata or {}).get("images", 1) or page_count not in (1, slices):
        raise MazeError(DAMAGED)
    for each in series:
        if each.dataoffset is not None:
            ends = [each.dataoffset + each.nbytes]
        elif any(page is None for page in each):
            raise MazeError(DAMAGED)
        else:
            ends = [max(np.add(page.dataoffsets, page.databytecounts)) for page in each]
        if max(ends) > tiff.filehandle.size:
            raise MazeError(DAMAGED)


def _check_codecs(series: list[Any]) -> None:
    """Raise an error that names the extra to install, if tifffile lacks a codec for the pages."""
    if any(each.keyframe.compression not in tifffile.TIFF.DECOMPRESSORS for each in series):
        with needs_extra("volumes", "a TIFF stack with this compression"):
            import imagecodecs  # noqa: F401
