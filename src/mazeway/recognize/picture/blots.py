"""Clear away the coloured marks that look like walls: blots that fill a room, and a drawn route."""

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Cells, Mask, Maze
from mazeway.recognize.picture.colours import VIVID, tint, usual_colour
from mazeway.recognize.picture.masks import Floats, around, cell_at, clusters, grown, width_of

SMALLEST, LARGEST = 0.5, 3  # corridors: the width of a blot, and its length
DOT = 0.27  # corridors: the radius that it is given
MAX_BLOTS = 6  # any more are part of the scenery
MAX_IN_WALLS = 0.15  # the share of the walls that has other colours, if walls have only one
SHORTEST_ROUTE = 10  # corridors
UNSURE = 0.75  # a line with a lower mean probability of wall may be a route


def tidied(colours: NDArray[np.uint8], wall: Floats, inside: Floats) -> NDArray[np.uint8] | None:
    """Return the picture without its route or with dots for blots, or None if it has neither."""
    is_wall, is_floor = wall > 0.5, (wall < 0.5) & (inside > 0.5)
    ink, ground = usual_colour(colours, is_wall), usual_colour(colours, is_floor)
    is_other = tint(colours) > VIVID
    others = colours[is_other]
    is_other[is_other] = np.minimum(tint(others, ink), tint(others, ground)) > VIVID
    if not is_other.any() or is_other[wall > 0.95].sum() > MAX_IN_WALLS * is_wall.sum():
        return None
    corridor, result = width_of(is_floor), colours.astype(np.float32)
    reach = max(1, int(SMALLEST * corridor / 2))

    def erase(mask: Mask) -> Floats:
        """Each pixel mixes the ground, the mark and the ink. Take out the mark's share."""
        colour, pixels = np.median(colours[mask], axis=0), grown(mask)
        parts = np.linalg.pinv(np.array([colour - ground, ink - ground]))
        result[pixels] += ((result[pixels] - ground) @ parts)[:, :1].clip(0, 1) * (ground - colour)
        return np.asarray(colour)

    if (route := _drawn_route(is_other, wall, inside, corridor)) is not None:
        erase(route & (tint(colours, np.median(colours[route], axis=0)) < 2 * VIVID))
        return result.clip(0, 255).astype(np.uint8)
    blots = _blots(is_other, is_floor, corridor, reach)
    for cells in blots:
        core = np.zeros_like(is_wall)
        core[*cells.T] = True
        colour = erase(blot := grown(core, 2 * reach) & is_other)
        pixels = np.argwhere(blot)
        result[*pixels[np.hypot(*(pixels - cells.mean(axis=0)).T) < DOT * corridor].T] = colour
    return result.clip(0, 255).astype(np.uint8) if blots else None


def _blots(is_other: Mask, is_floor: Mask, corridor: float, reach: int) -> list[Cells]:
    """Return the cells that are more than `reach` inside each blot on or beside the floor."""
    blots = [
        cells
        for cells in clusters(np.argwhere(~grown(~is_other, reach)).astype(np.int32), reach)
        if np.ptp(cells, axis=0).max() + 2 * reach < LARGEST * corridor
        and is_floor[around(cell_at(cells.mean(axis=0), is_floor.shape), 1.5 * corridor)].any()
    ]
    return blots if len(blots) <= MAX_BLOTS else []


def _drawn_route(is_other: Mask, wall: Floats, inside: Floats, corridor: float) -> Mask | None:
    """Return one long line within the maze that has most of the colour, and is no sure wall."""
    pieces = Maze(~is_other, moves=8, cut_corners="always").regions()
    line = pieces == np.bincount(pieces[is_other]).argmax()
    width, area = width_of(line), int(line.sum())
    is_line = width < corridor and area > max(SHORTEST_ROUTE * corridor * width, is_other.sum() / 2)
    return line if is_line and wall[line].mean() < UNSURE < inside[grown(line, 2)].mean() else None
