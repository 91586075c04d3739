"""The picture as the other steps see it: brightness, colour and the widths of its strokes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mazeway.errors import MazeError
from mazeway.formats.picture.masks import Bytes, Window
from mazeway.formats.picture.survey import Strokes, survey

FEW_SHADES = 8
"""A picture with no more greys than this was drawn by a program, with hard edges."""

AMPLE_PIXELS = 1_000_000
AMPLE_STROKE = 4
"""A photograph is reduced, which also calms its noise, while it keeps both of these."""


@dataclass(frozen=True)
class Sheet:
    """One pixel stands for `zoom` by `zoom` of the picture's.

    `chroma` is the Cb and Cr of JPEG, or None where no colour could be a mark.
    `shades` counts the pixels of each grey.
    """

    grey: Bytes
    chroma: tuple[Bytes, Bytes] | None
    shades: NDArray[np.intp]
    dark: Strokes
    light: Strokes
    zoom: int

    @property
    def crisp(self) -> bool:
        """Whether every pixel is meant, with no blur or noise."""
        return int(np.count_nonzero(self.shades)) <= FEW_SHADES

    def walls_and_floor(self, dark_walls: bool) -> tuple[Strokes, Strokes]:
        """Name the dark and the light strokes."""
        return (self.dark, self.light) if dark_walls else (self.light, self.dark)

    def colour_of(self, strokes: Strokes) -> NDArray[np.float64]:
        """Return the usual Y, Cb and Cr of strokes."""
        return np.array([strokes.level(plane) for plane in (self.grey, *(self.chroma or ()))])

    def colours_in(self, window: Window) -> NDArray[np.float64]:
        """Return the Y, Cb and Cr of each pixel in a window."""
        planes = (self.grey, *(self.chroma or ()))
        return np.dstack([plane[window] for plane in planes]).astype(float)


def sheet_of(image: Image.Image, zoom: int = 1) -> Sheet:
    """Take in an upright, opaque picture."""
    luminance = image if image.mode == "L" else image.convert("L")
    grey, shades = np.asarray(luminance), np.array(luminance.histogram())
    del luminance
    if not (strokes := survey(grey)):
        raise MazeError("there is no maze in this picture: it has no lines.")
    count = np.count_nonzero(shades)
    spare = min(*(each.width / AMPLE_STROKE for each in strokes), (grey.size / AMPLE_PIXELS) ** 0.5)
    if spare >= 2 and count > FEW_SHADES and zoom == 1:
        smooth = image if image.mode in ("L", "RGB") else image.convert("RGB")
        return sheet_of(smooth.reduce(int(spare)), int(spare))
    coloured = count > 2 and image.mode != "L"
    return Sheet(grey, _chroma(image) if coloured else None, shades, *strokes, zoom)


def _chroma(image: Image.Image) -> tuple[Bytes, Bytes] | None:
    _, blue, red = map(np.asarray, image.convert("YCbCr").split())
    return (blue, red) if max(np.ptp(blue), np.ptp(red)) > 8 else None
