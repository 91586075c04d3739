"""From a mosaic, at one pixel a spot, to a picture of its cells at their own size and shape."""

import base64
import io
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont

from mazeway.model import Cells, Mask
from mazeway.show import palette
from mazeway.show.layout import Layout, Pair

TARGET_SIDE = 900
"""A small maze is enlarged, by a whole factor, to at most this many pixels."""

LARGEST_CELL = 48

SMALLEST_HEXAGON = 5
"""Pixels. A smaller hexagon cannot be told from the brick that it is in the mosaic."""

CAPTION_SIZES = range(8, 19)
"""In pixels. A caption that would have to be smaller is left out."""


def size_for(shape: ArrayLike, longest: int | None = None, least: int = 1) -> Pair:
    """Return a picture's `(width, height)`: whole pixels a cell, `least` or more unless reduced."""
    rows, cols = np.asarray(shape).tolist()
    side = max(rows, cols)
    if longest is not None and side * least > longest:
        return _scaled(rows, cols, longest)
    room = min(TARGET_SIDE, longest or TARGET_SIDE)
    scale = max(least, min(LARGEST_CELL, room // side))
    return round(cols * scale), round(rows * scale)


def size_of(layout: Layout, longest: int | None = None, pixels: int | None = None) -> Pair:
    """Return the `(width, height)` of a maze's picture. Unless reduced, it shows every spot.

    `longest` bounds the longer side. `pixels`, which a user asks for, is just that side.
    """
    if pixels:
        return _scaled(*layout.size, pixels)
    return size_for(layout.size, longest, max(layout.span))


def _scaled(rows: float, cols: float, pixels: int) -> Pair:
    side = max(rows, cols)
    return max(1, round(cols * pixels / side)), max(1, round(rows * pixels / side))


def paint(indices: NDArray[np.uint8], colours: ArrayLike) -> Image.Image:
    """Make an image of indices into a table of colours."""
    image = Image.fromarray(indices)
    image.putpalette(np.asarray(colours, np.uint8).tobytes())
    return image


def resized(image: Image.Image, size: Pair, mode: str = "RGB") -> Image.Image:
    """Return a copy of that size: crisp where it grows, averaged where it shrinks."""
    if size[0] >= image.width and size[1] >= image.height:
        return image.convert(mode).resize(size, Image.Resampling.NEAREST)
    return image.convert(mode).resize(size, Image.Resampling.BOX)


def enlarge(mosaic: Image.Image, layout: Layout, size: Pair, mode: str = "RGB") -> Image.Image:
    """Do as `resized`, but outline hexagons. In mode L, a stencil, the outlines are left clear."""
    if not layout.hexagons or size[0] < SMALLEST_HEXAGON * layout.size[1]:
        return resized(mosaic, size, mode)
    spots, edges = _hexagons(layout, size)
    edge, beyond = (0, 0) if mode == "L" else (palette.EDGE, palette.BETWEEN)
    pixels = np.asarray(mosaic.convert(mode))
    pixels = np.concatenate([pixels.reshape(-1, *pixels.shape[2:]), np.array([beyond], np.uint8)])
    image = Image.fromarray(pixels[spots])
    image.paste(edge, mask=edges)
    return image


def with_gaps(mosaic: Image.Image, layout: Layout) -> Image.Image:
    """Give the spots that no cell takes a colour of their own."""
    if layout.is_plain:
        return mosaic
    image = Image.new("RGB", mosaic.size, palette.BETWEEN)
    image.paste(mosaic, mask=Image.fromarray(layout.inside))
    return image


def captioned(mosaic: Image.Image, layout: Layout, size: Pair) -> Image.Image:
    """Do as `enlarge`, and write the name of each layer and view above it."""
    image, scale = enlarge(mosaic, layout, size), layout.scale(size)
    if em := caption_size(layout, scale):
        pen, font = ImageDraw.Draw(image), ImageFont.load_default(em)
        for text, spot, _ in layout.captions():
            down, across = spot * layout.pitch * scale
            pen.text((across, down - em / 4), text, palette.CAPTION, font, "ls")
    return image


def caption_size(layout: Layout, scale: float) -> int:
    """Return the largest size of type in which all the captions fit, or 0."""
    down, across = layout.pitch * scale
    size = min(CAPTION_SIZES[-1], 0.8 * layout.gap[0] * down)
    if size >= CAPTION_SIZES[0]:  # a letter is about half as wide as it is high
        size = min(size, *(1.8 * room * across / len(text) for text, _, room in layout.captions()))
    return int(size) if size >= CAPTION_SIZES[0] else 0


def runs_of(mask: Mask) -> Cells:
    """Return the first and the last cell of each run along a row, shaped `(n, 2, 2)`."""
    edges = np.argwhere(np.diff(mask, axis=1, prepend=False, append=False)).reshape(-1, 2, 2)
    return np.asarray(edges - np.array([(0, 0), (0, 1)]), np.int32)


def as_png(image: Image.Image) -> bytes:
    image.save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def data_uri(kind: str, content: bytes) -> str:
    """Return an address that holds a picture, for a page or an SVG."""
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


@lru_cache(1)
def _hexagons(layout: Layout, size: Pair) -> tuple[NDArray[np.intp], Image.Image]:
    """Find the spot that each pixel shows, or -1, and how much of an outline covers the pixel."""
    scale = size[0] / layout.size[1]
    points = np.moveaxis(np.indices(size[::-1], np.float32) + 0.5, 0, -1) / scale
    near = (points - layout.centres_at([0, 0])) / layout.pitch
    along = layout.span.index(2)
    normals = (layout.outline + np.roll(layout.outline, 1, axis=0))[:3].T
    flat, least = np.full(size[::-1], -1), np.full(size[::-1], np.inf)
    for further in 0, 1:  # a point lies in the nearest hexagon of the line before it, or after
        spots = np.floor(near).astype(np.intp) + further
        odd = (spots[..., 1 - along] + layout.parity) % 2
        spots[..., along] = 2 * np.round((near[..., along] - odd) / 2) + odd
        at = np.ravel_multi_index((spots[..., 0], spots[..., 1]), layout.shape, "clip")
        is_cell = ((spots >= 0) & (spots < layout.shape)).all(axis=2) & layout.firsts.ravel()[at]
        beyond = np.abs((points - layout.centres_at(spots)) @ normals).max(axis=2) - 0.5
        flat = np.where(is_cell & (beyond <= 1e-6), at, flat)
        least = np.where(is_cell, np.minimum(least, beyond), least)
    cover = (1 - np.abs(least) * scale).clip(0) * min(1, scale / 20)
    return flat, Image.fromarray((255 * cover).astype(np.uint8))
