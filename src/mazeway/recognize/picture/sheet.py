"""The picture as the other steps see it: brightness and colour, at a size that is quick to read."""

import math
from functools import cached_property
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mazeway.model import Mask
from mazeway.recognize.picture.masks import Bytes, Regions, dilate

AMPLE_PIXELS = 1_200_000  # a picture is reduced to this, as far as its lines allow
MOST_PIXELS = 3_200_000  # and to this if it is noisy, or can keep half of the least pitch
LEAST_PITCH = 8  # pixels from one wall to the next
FEW_SHADES = 8  # a picture with no more greys than this was drawn by a program, with hard edges
LEAST_CONTRAST = 16  # lines that differ from their ground by fewer levels are stains or noise
BOLDEST = 0.997  # the quantile of the pixels that stands for the walls: the thinnest cover more
EDGE_GOES_ON, EDGE_STARTS = 1 / 8, 1 / 5  # Canny's thresholds, as shares of the boldest edge
SHORTEST_EDGE = 1 / 25  # of the picture's side: what is shorter is print or grain
STRIP = 6  # what is drawn on a longer strip than this is in proportion to its breadth
SAMPLING = 7  # pictures are measured on one row in so many: a prime, which few grids keep step with
NEUTRAL = np.full(3, 128, np.uint8)


class Sheet:
    """`colours` are the Y, Cb and Cr of JPEG. A pixel stands for `zoom` by `zoom` of the image's.

    In a `crisp` picture every pixel is meant, with no blur or noise. A sheet is `bulk` times
    the ample size, and gets so many times fewer proposals.
    """

    def __init__(self, image: Image.Image) -> None:
        grey, pixels = image.convert("L"), image.width * image.height
        values, crisp = np.asarray(grey), grey.getcolors(FEW_SHADES) is not None
        self.image, self.is_noisy = image, noise_of(values) > 0
        ample, most = (math.ceil(math.sqrt(pixels / each)) for each in (AMPLE_PIXELS, MOST_PIXELS))
        allowed = min(_pitch(values), _pitch(values.T)) / LEAST_PITCH
        finest = max(int(2 * allowed), 1 if crisp else 2)
        least = most if self.is_noisy and not crisp else min(most, finest)
        self.zoom = max(1, least, min(ample, int(allowed)))
        smooth = image if image.mode in ("L", "RGB") else image.convert("RGB")
        self.colours: Bytes = np.asarray(smooth.reduce(self.zoom).convert("YCbCr"))
        shorter, longer = sorted(self.colours.shape[:2])
        self.crisp, self.side = crisp and self.zoom == 1, min(longer, STRIP * shorter)
        self.bulk = max(1, pixels / self.zoom**2 / AMPLE_PIXELS)
        self.is_grey = all(np.ptp(plane) < LEAST_CONTRAST for plane in cv2.split(self.colours)[1:])

    @cached_property
    def edges(self) -> Mask:
        """The edges that a reading has to account for (Canny, 1986)."""
        if self.crisp:
            greys = self.colours[..., 0].copy()
            return np.asarray(dilate(greys, 1) != greys)
        smooth = cv2.GaussianBlur(self.colours, (3, 3), 0)
        rises = np.abs(cv2.Sobel(smooth, cv2.CV_16S, 1, 0)[::SAMPLING]).max(axis=2)
        bold = max(LEAST_CONTRAST, float(np.quantile(rises, BOLDEST)))
        found = cv2.Canny(smooth, bold * EDGE_GOES_ON, bold * EDGE_STARTS, L2gradient=True)
        edges = Regions(found > 0, diagonals=True)
        return edges.mask(edges.extents > SHORTEST_EDGE * self.side)


def tint_of(colours: Bytes, ground: NDArray[Any] = NEUTRAL) -> Bytes:
    """Return how far each pixel's chroma is from the ground's. Red is 135 from grey."""
    blue, red = (np.subtract(colours[..., at], ground[..., at], dtype=np.float32) for at in (1, 2))
    return cast(Bytes, cv2.convertScaleAbs(cv2.magnitude(blue, red)))


def noise_of(grey: Bytes) -> float:
    """Estimate the noise's deviation from the smaller differences, which cross no edge."""
    lines = grey[::SAMPLING].astype(np.int16)
    differences = np.abs(lines[:, 2:] - lines[:, :-2])
    # Three in ten differences of Gaussian noise are within 0.545 deviations.
    return float(np.quantile(differences, 0.3)) / 0.545 if differences.size else 0


def _pitch(grey: Bytes) -> float:
    """Return the usual distance along the rows from one dark line to the next."""
    lines = grey[:: SAMPLING**2].ravel()
    _, _, low, high, _, _ = np.linspace(lines.min(), lines.max(), 6)
    places = np.flatnonzero((lines < low) | (lines > high))  # and not the grain between those
    dark = lines[places] < low
    starts = places[1:][dark[1:] & ~dark[:-1]]
    return float(np.median(np.diff(starts))) if len(starts) > 1 else grey.size
