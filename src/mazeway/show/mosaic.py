"""Enlarge a mosaic, which has one pixel per slot, to a picture with cells of their true shape."""

import base64
import io
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont

from mazeway.model import Cells, Mask
from mazeway.show import palette
from mazeway.show.placement import Pair, Placement

TARGET_SIDE = 900
"""A small maze is enlarged, by a whole factor, to at most this many pixels."""

MAX_CELL_PIXELS = 48

MIN_HEXAGON_PIXELS = 5
"""In pixels. Smaller hexagons are drawn as rectangles, which look the same at that size."""

CAPTION_SIZES = range(8, 19)
"""Font sizes, in pixels. Captions that would have to be smaller are left out."""


def size_of(
    placement: Placement, longest: int | None = None, pixels: int | None = None, min_scale: int = 1
) -> Pair:
    """Return the `(width, height)` of a picture: by default, a whole number of pixels per cell.

    That number is at least `min_scale`, and enough for one pixel per slot. `longest` limits the
    longer side, and `pixels` sets it exactly.
    """
    rows, cols = placement.size
    side = max(rows, cols)
    max_side = min(TARGET_SIDE, longest or TARGET_SIDE)
    scale = max(min_scale, *placement.span, min(MAX_CELL_PIXELS, max_side // side))
    if not pixels and longest and side * scale > longest:
        pixels = longest
    if pixels:
        return max(1, round(cols * pixels / side)), max(1, round(rows * pixels / side))
    return round(cols * scale), round(rows * scale)


def paint(indices: NDArray[np.uint8], colours: ArrayLike) -> Image.Image:
    """Return a palette image in which each index selects one of `colours`."""
    image = Image.fromarray(indices)
    image.putpalette(np.asarray(colours, np.uint8).tobytes())
    return image


def resized(image: Image.Image, size: Pair, mode: str = "RGB") -> Image.Image:
    """Return a resized copy: with sharp pixels if it grows, and averaged if it shrinks."""
    if size[0] >= image.width and size[1] >= image.height:
        return image.convert(mode).resize(size, Image.Resampling.NEAREST)
    return image.convert(mode).resize(size, Image.Resampling.BOX)


def enlarge(
    mosaic: Image.Image, placement: Placement, size: Pair, mode: str = "RGB"
) -> Image.Image:
    """Like `resized`, but draw hexagons with outlines. In a mask (mode "L") the outlines are 0."""
    if not placement.hexagons or size[0] < MIN_HEXAGON_PIXELS * placement.size[1]:
        return resized(mosaic, size, mode)
    slots, edges = _hexagons(placement, size)
    edge, outside = (0, 0) if mode == "L" else (palette.EDGE, palette.BETWEEN)
    pixels = np.asarray(mosaic.convert(mode))
    pixels = np.concatenate([pixels.reshape(-1, *pixels.shape[2:]), np.array([outside], np.uint8)])
    image = Image.fromarray(pixels[slots])
    image.paste(edge, mask=edges)
    return image


def with_gaps(mosaic: Image.Image, placement: Placement) -> Image.Image:
    """Colour the slots that belong to no cell."""
    if placement.is_plain:
        return mosaic
    image = Image.new("RGB", mosaic.size, palette.BETWEEN)
    image.paste(mosaic, mask=Image.fromarray(placement.inside))
    return image


def captioned(mosaic: Image.Image, placement: Placement, size: Pair) -> Image.Image:
    """Like `enlarge`, but also write the name of each layer and view above it."""
    image, scale = enlarge(mosaic, placement, size), placement.scale(size)
    if font_size := caption_size(placement, scale):
        pen, font = ImageDraw.Draw(image), ImageFont.load_default(font_size)
        for text, slot, _ in placement.captions():
            down, across = slot * placement.pitch * scale
            pen.text((across, down - font_size / 4), text, palette.CAPTION, font, "ls")
    return image


def caption_size(placement: Placement, scale: float) -> int:
    """Return the largest font size at which all captions fit, or 0 if none does."""
    down, across = placement.pitch * scale
    size = min(CAPTION_SIZES[-1], 0.8 * placement.gap[0] * down)
    if size >= CAPTION_SIZES[0]:  # a letter is about half as wide as it is high
        for text, _, max_width in placement.captions():
            size = min(size, 1.8 * max_width * across / len(text))
    return int(size) if size >= CAPTION_SIZES[0] else 0


def runs_of(mask: Mask) -> Cells:
    """Return the first and the last cell of each run along a row, shaped `(n, 2, 2)`."""
    edges = np.argwhere(np.diff(mask, axis=1, prepend=False, append=False)).reshape(-1, 2, 2)
    return np.asarray(edges - np.array([(0, 0), (0, 1)]), np.int32)


def as_png(image: Image.Image) -> bytes:
    image.save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def data_uri(kind: str, content: bytes) -> str:
    """Return a `data:` URI for an image, to embed it in HTML or SVG."""
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


@lru_cache(1)
def _hexagons(placement: Placement, size: Pair) -> tuple[NDArray[np.intp], Image.Image]:
    """Return each pixel's flat slot index (-1 outside the cells), and a mask of the outlines."""
    scale = size[0] / placement.size[1]
    points = np.moveaxis(np.indices(size[::-1], np.float32) + 0.5, 0, -1) / scale
    near = (points - placement.centres_at([0, 0])) / placement.pitch
    along = placement.span.index(2)
    normals = (placement.outline + np.roll(placement.outline, 1, axis=0))[:3].T
    flat, nearest = np.full(size[::-1], -1), np.full(size[::-1], np.inf)
    for further in 0, 1:  # a point lies in the nearest hexagon of one of two adjacent lines
        slots = np.floor(near).astype(np.intp) + further
        odd = (slots[..., 1 - along] + placement.parity) % 2
        slots[..., along] = 2 * np.round((near[..., along] - odd) / 2) + odd
        at = np.ravel_multi_index((slots[..., 0], slots[..., 1]), placement.shape, "clip")
        is_inside = ((slots >= 0) & (slots < placement.shape)).all(axis=2)
        is_cell = is_inside & placement.first_slots.ravel()[at]
        overshoot = np.abs((points - placement.centres_at(slots)) @ normals).max(axis=2) - 0.5
        flat = np.where(is_cell & (overshoot <= 1e-6), at, flat)
        nearest = np.where(is_cell, np.minimum(nearest, overshoot), nearest)
    alpha = (1 - np.abs(nearest) * scale).clip(0) * min(1, scale / 20)
    return flat, Image.fromarray((255 * alpha).astype(np.uint8))
