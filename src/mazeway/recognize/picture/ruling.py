"""Remove the grid lines that games and demonstrations draw between their square cells.

A maze's walls never divide it into many equal squares, so such lines are not walls. They are
painted over with the cells on either side, which leaves plain blocks.
"""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mazeway.recognize.picture.masks import Regions, morph
from mazeway.recognize.picture.sheet import noise_of

MIN_CELLS, MIN_BLOCKS = 16, 4  # the minimum numbers of cells and of wall cells on a board
MIN_SIDE, SLACK = 3, 2  # in pixels: the smallest cell, and how much cell sizes may differ
FLAT = 30  # within a cell, neighbours differ by fewer levels than this
SQUARE = 0.85  # a cell fills at least this fraction of its bounding box
SHOWN = 0.15  # this fraction of a board is separate cells. Those in the lines' colour merge
CROSSED = 0.04  # if more of the cells' area is not flat, this is a drawing on squared paper
LARGEST_SCREEN = 3840 * 2400


def unruled(image: Image.Image) -> Image.Image:
    """Return the picture without the lines between its cells, or itself if it has none."""
    is_screen = image.width * image.height <= LARGEST_SCREEN and image.mode != "1"
    if not is_screen or noise_of(np.asarray(image.convert("L"))):
        return image
    pixels = np.asarray(image.convert("RGB"))
    flat = np.maximum.reduce(cv2.split(morph(pixels, cv2.MORPH_GRADIENT, 1))) < FLAT
    cells = Regions(flat)
    squares = (np.ptp(cells.shapes, axis=1) <= SLACK) & (cells.extents >= MIN_SIDE)
    side = np.median(cells.extents[squares]) if squares.any() else 0
    squares &= (abs(cells.extents - side) <= SLACK) & (cells.sizes > SQUARE * cells.shapes.prod(1))
    if squares.sum() < MIN_CELLS:
        return image
    rows, cols = (np.flatnonzero(cells.mask(squares).any(axis=axis)) for axis in (1, 0))
    inner, flat = pixels[np.ix_(rows, cols)], flat[np.ix_(rows, cols)]
    blocks = flat & (abs(inner - np.median(inner, axis=(0, 1))).max(axis=2) > FLAT)
    is_board = squares.sum() * side**2 > SHOWN * flat.size and flat.mean() > 1 - CROSSED
    if not is_board or blocks.sum() < MIN_BLOCKS * side**2:
        return image
    sources = np.ix_(_sources(rows, image.height), _sources(cols, image.width))
    return Image.fromarray(pixels[sources])


def _sources(clear: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    """Return the row to copy for each row: itself or, within a grid line, the nearest cell row."""
    places, steps = np.arange(count), np.diff(clear)
    reach = np.median(steps[steps > 1]) // 2 if (steps > 1).any() else 0
    nearest = clear[np.searchsorted((clear[:-1] + clear[1:]) / 2, places)]
    return np.where(abs(nearest - places) <= reach, nearest, places)
