"""Redraw large coloured marks as dots. A mark that fills its room looks much like a wall."""

import numpy as np
from numpy.typing import NDArray

from mazeway.recognize.picture.colours import VIVID, tint, usual_colour
from mazeway.recognize.picture.masks import Floats, around, cell_at, clusters, grown, width_of

SMALLEST, LARGEST = 0.5, 3  # corridors: the width of a blot, and its length
DOT = 0.27  # corridors: the radius that it is given
MAX_BLOTS = 6  # any more are part of the scenery
MAX_IN_WALLS = 0.15  # the share of the walls that has other colours, if walls have only one


def with_dots(colours: NDArray[np.uint8], wall: Floats, inside: Floats) -> NDArray[np.uint8] | None:
    """Return a picture with its blots redrawn, given one look at it, or None if it has none."""
    is_wall, is_floor = wall > 0.5, (wall < 0.5) & (inside > 0.5)
    ink, ground = usual_colour(colours, is_wall), usual_colour(colours, is_floor)
    is_other = tint(colours) > VIVID
    if not is_other.any():
        return None
    others = colours[is_other]
    is_other[is_other] = np.minimum(tint(others, ink), tint(others, ground)) > VIVID
    corridor = width_of(is_floor)
    reach = max(1, int(SMALLEST * corridor / 2))
    blots = [
        cells
        for cells in clusters(np.argwhere(~grown(~is_other, reach)).astype(np.int32), reach)
        if np.ptp(cells, axis=0).max() + 2 * reach < LARGEST * corridor
        and is_floor[around(cell_at(cells.mean(axis=0), wall.shape), 1.5 * corridor)].any()
    ]
    if (
        not 0 < len(blots) <= MAX_BLOTS
        or is_other[wall > 0.95].sum() > MAX_IN_WALLS * is_wall.sum()
    ):
        return None
    result = colours.astype(np.float32)
    for cells in blots:
        core, colour = np.zeros_like(is_wall), np.median(colours[*cells.T], axis=0)
        core[*cells.T] = True
        pixels = np.argwhere(grown(grown(core, 2 * reach) & is_other))
        # Each pixel is a mixture of the ground, the blot and the ink. Take out the blot's share.
        parts = np.linalg.pinv(np.array([colour - ground, ink - ground]))
        share = ((colours[*pixels.T] - ground) @ parts)[:, :1].clip(0, 1)
        result[*pixels.T] += share * (ground - colour)
        is_dot = np.hypot(*(pixels - cells.mean(axis=0)).T) < DOT * corridor
        result[*pixels[is_dot].T] = colour
    return result.clip(0, 255).astype(np.uint8)
