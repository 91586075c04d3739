"""The colours of a picture: whether they are few and flat, and what they are called."""

import functools
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageChops, ImageOps

from mazeway.model import Mask
from mazeway.recognize.picture.masks import Floats
from mazeway.show.palette import Colour

Areas: TypeAlias = dict[Colour, int]

SHADES = "dark", "light", "coloured"
"""What walls can be, compared with the floor."""

HUES = {
    "green": 225,
    "cyan": 283,
    "blue": 345,
    "magenta": 50,
    "yellow": 170,
    "orange": 143,
    "red": 108,
}
"""Angles in JPEG's Cb, Cr plane. The likeliest colour of a start is first, and of a goal last."""

FEW_COLOURS = 12  # a picture with no more was drawn by a program, with hard edges
SAME_COLOUR = 6  # levels: editing and palettes leave such differences, which no eye sees
VIVID = 30  # a colour's least distance from grey in that plane. Pure red is at 135
SAMPLE = 10_000  # pixels that are enough for a median
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
CHROMA = np.array([[-0.169, 0.5], [-0.331, -0.419], [0.5, -0.081]], np.float32)


def flat_colours(image: Image.Image) -> Areas:
    """Return the area of each colour, the greatest first, or {} if there are more than a few."""
    areas: Areas = {}
    found: list[tuple[int, Any]] = list(image.getcolors(FEW_COLOURS) or [])
    for count, value in sorted(found, reverse=True):
        colour = tuple(value if image.mode == "RGB" else _palette(image)[value].tolist())
        same = [each for each in areas if abs(np.subtract(each, colour)).max() <= SAME_COLOUR]
        colour = same[0] if same else colour
        areas[colour] = areas.get(colour, 0) + count
    return areas


def where(image: Image.Image, colour: Colour) -> Mask:
    """Return the pixels that have this colour."""
    if image.mode == "RGB":
        bands = map(where, image.split(), [(level,) * 3 for level in colour])
        return functools.reduce(np.logical_and, bands)
    matches = abs(_palette(image) - colour).max(axis=1) <= SAME_COLOUR
    return np.array(image.point(matches.tolist())).view(np.uint8) > 0


def usual_colour(colours: NDArray[np.uint8], mask: Mask) -> Floats:
    """Return the median of the colours within a mask, or black if it is empty."""
    chosen = colours[::2, ::2][mask[::2, ::2]]
    return np.median(chosen[:: 1 + len(chosen) // SAMPLE], axis=0) if len(chosen) else np.zeros(3)


def chroma(colours: ArrayLike) -> Floats:
    """Return the Cb and Cr of RGB colours."""
    return np.asarray(colours, np.float32) @ CHROMA


def tint(colours: ArrayLike, ground: ArrayLike = (0, 0, 0)) -> Floats:
    """Return how far colours are from another, by default grey, whatever their brightness."""
    return np.asarray(np.linalg.norm(chroma(colours) - chroma(ground), axis=-1))


def hue_of(colour: ArrayLike) -> str:
    blue, red = chroma(colour)
    angle = np.degrees(np.arctan2(red, blue))
    return min(HUES, key=lambda name: abs((angle - HUES[name] + 180) % 360 - 180))


def shades_of(wall: ArrayLike, floor: ArrayLike) -> list[str]:
    """Return the `SHADES` that describe the colour of a wall, the most telling first."""
    darker, brighter = np.subtract(floor, wall) @ LUMA, tint(wall) - tint(floor)
    leads = {"dark": darker, "light": -darker, "coloured": brighter - VIVID}
    return sorted((name for name in SHADES if leads[name] >= 0), key=lambda name: -leads[name])


def with_dark_walls(image: Image.Image, shade: str) -> Image.Image:
    """Return a grey picture in which walls of this shade are dark."""
    if shade == "coloured":
        grey = ImageChops.multiply(*image.convert("RGB").convert("HSV").split()[1:])
    else:
        grey = image.convert("L")
    return ImageOps.autocontrast(grey if shade == "dark" else ImageOps.invert(grey))


def _palette(image: Image.Image) -> NDArray[np.int_]:
    """Return the colour of each value of a picture that has one band."""
    levels = image.getpalette() or np.arange(256).repeat(3)
    return np.resize(levels, (256, 3))
