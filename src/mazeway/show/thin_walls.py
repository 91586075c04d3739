"""Draw thin walls as lines."""

import numpy as np
from PIL import Image

from mazeway.model import Mask, Maze
from mazeway.model.grid.thin_walls import shifted
from mazeway.show.mosaic import resized, runs_of
from mazeway.show.placement import Pair, Placement, Points
from mazeway.show.thick_walls import walls_after

THICKNESS = 0.12
"""In cells."""

MIN_PIXELS = 3
"""With fewer pixels a cell, lines would hide the floor, so the walls are drawn as a shade."""


def wall_lines(maze: Maze, placement: Placement) -> Mask:
    """Return a mosaic of twice the size: cells at odd places, and their sides and corners between.

    It is True where a thin wall stands, and round the edge where that does not wrap.
    """
    lines = np.zeros(np.multiply(placement.shape, 2) + 1, bool)
    for axis, view in (-2, lines), (-1, lines.T):
        after = walls_after(maze, axis)
        before = shifted(after, axis, -1)
        for walls, sides in (after, view[2::2, 1::2]), (before, view[:-1:2, 1::2]):
            sides |= np.moveaxis(placement.arrange(walls, False), axis, 0)
        view[::2, :-1:2] |= view[::2, 1::2]
        view[::2, 2::2] |= view[::2, 1::2]
    return lines


def wall_mask(maze: Maze, placement: Placement, size: Pair) -> Image.Image:
    """Return the thin walls as a mask for a picture of this `(width, height)`."""
    lines, scale = wall_lines(maze, placement), placement.scale(size)
    if scale < MIN_PIXELS:
        return resized(Image.fromarray(lines), size, "L")
    indices = []
    for pixels, slots in zip(size[::-1], placement.shape, strict=True):
        index = 2 * (np.arange(pixels) * slots // pixels) + 1
        width = max(1, round(THICKNESS * scale))
        firsts = (np.arange(slots + 1) * pixels // slots - width // 2).clip(0, pixels - width)
        index[np.add.outer(firsts, np.arange(width))] = 2 * np.arange(slots + 1)[:, None]
        indices.append(index)
    return Image.fromarray(lines[np.ix_(*indices)])


def wall_strokes(maze: Maze, placement: Placement) -> Points:
    """Return the two ends of each straight stretch of thin wall, shaped `(n, 2, 2)`."""
    lines = wall_lines(maze, placement)
    across, down = (runs_of(each[::2, 1::2]) + np.diag([0, 1]) for each in (lines, lines.T))
    return np.concatenate([across, down[..., ::-1]]).astype(float)
