"""Remove the grid lines that games and demonstrations draw between their square cells.

Every wall of a maze has a door somewhere, so evenly spaced lines that all run from side to side are
not walls. They are painted over with the cells beside them, which leaves plain blocks.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mazeway.recognize.picture.colours import where

MAX_PIXELS, MAX_COLOURS = 3840 * 2400, 4096  # of a screenshot; a photograph has more of both
MAIN_COLOURS = 4  # the lines have one of the commonest
MIN_LINES = 4  # along each axis
WHOLE = 0.97  # of the longest line: a shorter one has a door
THIN = 1 / 4  # the greatest width of a line, in cells


def unruled(image: Image.Image) -> Image.Image:
    """Return the picture without the lines between its cells, or itself if it has none."""
    if image.width * image.height > MAX_PIXELS:
        return image
    rgb = image.convert("RGB")
    found: list[tuple[int, Any]] = list(rgb.getcolors(MAX_COLOURS) or [])
    for _, colour in sorted(found, reverse=True)[:MAIN_COLOURS]:
        pixels = where(rgb, colour)
        rows = _sources(np.count_nonzero(pixels, axis=1))
        if rows is not None and (cols := _sources(np.count_nonzero(pixels, axis=0))) is not None:
            return Image.fromarray(np.asarray(rgb)[rows][:, cols])
    return image


def _sources(counts: NDArray[np.intp]) -> NDArray[np.intp] | None:
    """Return the row to copy for each row, given how much of each has a colour, if it is ruled."""
    is_line = counts >= WHOLE * counts.max()
    starts, stops = np.flatnonzero(np.diff(is_line, prepend=False, append=False)).reshape(-1, 2).T
    cells = starts[1:] - stops[:-1]
    if len(cells) < MIN_LINES or np.ptp(cells) > 1:
        return None
    is_thin = stops - starts <= THIN * cells.min()
    if is_thin.mean() <= 0.5:
        return None
    sources = np.arange(len(counts))
    for at in np.flatnonzero(is_thin):
        start, stop = starts[at], stops[at]
        middle = start if at == 0 else stop if at == len(cells) else (start + stop) // 2
        sources[start:middle], sources[middle:stop] = start - 1, stop
    return sources
