"""The sheet: a picture's brightness and colour, scaled down to a size that is quick to read."""

import math
from functools import cached_property
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mazeway.model import Mask
from mazeway.recognize.picture.masks import Bytes, Regions, dilate

TARGET_PIXELS = 1_200_000  # a picture is scaled down to this, if its lines stay distinct
# A larger one is scaled down to this if it is noisy, or keeps half of `MIN_PITCH`.
MAX_PIXELS = 3_200_000
MIN_PITCH = 8  # pixels from one wall to the next
FEW_SHADES = 8  # a picture with no more greys than this was drawn by a program, with hard edges
MIN_CONTRAST = 16  # lines that differ from their ground by fewer levels are stains or noise
BOLDEST = 0.997  # the quantile of contrast that represents walls; even the thinnest cover more
CANNY_LOW, CANNY_HIGH = 1 / 8, 1 / 5  # Canny's thresholds, as fractions of the boldest edge
SHORTEST_EDGE = 1 / 25  # as a fraction of the picture's side: shorter edges are text or grain
STRIP = 6  # a picture's "side" is its longer side, but at most this many times its shorter
SAMPLING = 7  # measure one row in this many. It is prime, so few grids line up with it
NEUTRAL = np.full(3, 128, np.uint8)


class Sheet:
    """The scaled picture. `colours` are JPEG's Y, Cb and Cr, and `zoom` is the scale factor.

    A crisp picture has no blur or noise, so every pixel counts. `size_ratio` is the sheet's size
    over `TARGET_PIXELS`; a larger sheet gets proportionally fewer proposals.
    """

    def __init__(self, image: Image.Image) -> None:
        grey, pixels = image.convert("L"), image.width * image.height
        values, is_crisp = np.asarray(grey), grey.getcolors(FEW_SHADES) is not None
        self.image, self.is_noisy = image, noise_of(values) > 0
        ample, most = (math.ceil(math.sqrt(pixels / each)) for each in (TARGET_PIXELS, MAX_PIXELS))
        allowed = min(_pitch(values), _pitch(values.T)) / MIN_PITCH
        finest = max(int(2 * allowed), 1 if is_crisp else 2)
        least = most if self.is_noisy and not is_crisp else min(most, finest)
        self.zoom = max(1, least, min(ample, int(allowed)))
        smooth = image if image.mode in ("L", "RGB") else image.convert("RGB")
        self.colours: Bytes = np.asarray(smooth.reduce(self.zoom).convert("YCbCr"))
        shorter, longer = sorted(self.colours.shape[:2])
        self.is_crisp, self.side = is_crisp and self.zoom == 1, min(longer, STRIP * shorter)
        self.size_ratio = max(1, pixels / self.zoom**2 / TARGET_PIXELS)
        self.is_grey = all(np.ptp(plane) < MIN_CONTRAST for plane in cv2.split(self.colours)[1:])

    @cached_property
    def edges(self) -> Mask:
        """The edges that a good reading must explain (Canny, 1986)."""
        if self.is_crisp:
            greys = self.colours[..., 0].copy()
            return np.asarray(dilate(greys, 1) != greys)
        smooth = cv2.GaussianBlur(self.colours, (3, 3), 0)
        rises = np.abs(cv2.Sobel(smooth, cv2.CV_16S, 1, 0)[::SAMPLING]).max(axis=2)
        bold = max(MIN_CONTRAST, float(np.quantile(rises, BOLDEST)))
        found = cv2.Canny(smooth, bold * CANNY_LOW, bold * CANNY_HIGH, L2gradient=True)
        edges = Regions(found > 0, diagonals=True)
        return edges.mask(edges.extents > SHORTEST_EDGE * self.side)


def tint_of(colours: Bytes, ground: NDArray[Any] = NEUTRAL) -> Bytes:
    """Return how far each pixel's chroma is from the background's. Red is 135 from grey."""
    blue, red = (np.subtract(colours[..., at], ground[..., at], dtype=np.float32) for at in (1, 2))
    return cast(Bytes, cv2.convertScaleAbs(cv2.magnitude(blue, red)))


def noise_of(grey: Bytes) -> float:
    """Estimate the noise's standard deviation from small differences, which cross no edge."""
    lines = grey[::SAMPLING].astype(np.int16)
    differences = np.abs(lines[:, 2:] - lines[:, :-2])
    # Three in ten differences of Gaussian noise are within 0.545 deviations.
    return float(np.quantile(differences, 0.3)) / 0.545 if differences.size else 0


def _pitch(grey: Bytes) -> float:
    """Return the usual distance along the rows from one dark line to the next."""
    lines = grey[:: SAMPLING**2].ravel()
    _, _, low, high, _, _ = np.linspace(lines.min(), lines.max(), 6)
    places = np.flatnonzero((lines < low) | (lines > high))  # skip the grey levels in between
    dark = lines[places] < low
    starts = places[1:][dark[1:] & ~dark[:-1]]
    return float(np.median(np.diff(starts))) if len(starts) > 1 else grey.size
