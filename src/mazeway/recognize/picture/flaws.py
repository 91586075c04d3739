"""Flaws in what the network sees: specks, captions, shadows and breaks in walls."""

import numpy as np

from mazeway.model import Mask, Maze
from mazeway.model.bodies.distance import wall_distances
from mazeway.recognize.picture.layout import SOLID
from mazeway.recognize.picture.masks import Floats, grown
from mazeway.recognize.symbols import bounds
from mazeway.search.api import distances

# Floor has a lower probability of wall than the first number, and a higher one of inside than the
# second.
USUAL, STRICT, LOOSE, LOOSEST = (0.5, 0.45), (0.35, 0.5), (0.65, 0.35), (0.95, 0.02)
MAIN_WALL = 0.2  # of the largest piece of wall
SPECK = 6  # square pitches: a smaller piece of outside that is enclosed is floor
# In corridors. Unless it is the only way, a narrower passage is a break in a wall, and one that is
# nearer to the outside leads round the tip of a wall from one gap into the next.
BREAK, MOUTH = 0.14, 0.5
# A shadow has less than the first probability of wall, and lies beside more than the second.
SHADE, SURE_WALL = 0.9, 0.95
SHADOW = 0.25  # corridors: the widest that it is


def specks(is_wall: Mask, inside: Floats, pitch: float) -> Mask:
    """Return small, enclosed pieces of outside. They appear by walls, where it is not taught."""
    pieces = Maze(is_wall | (inside > STRICT[1])).regions()
    is_speck = np.bincount(pieces.ravel()) < SPECK * pitch**2
    is_speck[np.r_[0, pieces[0], pieces[-1], pieces.T[0], pieces.T[-1]]] = False
    return np.asarray(is_speck[pieces])


def beyond_box(is_wall: Mask) -> Mask:
    """If the main walls form an upright box, return all beyond it: a caption there is no wall."""
    beyond, pieces = np.zeros_like(is_wall), Maze(~is_wall, moves=8, cut_corners="always").regions()
    if is_wall.any():
        areas = np.bincount(pieces[is_wall])
        box = bounds((areas >= MAIN_WALL * areas.max())[pieces] & is_wall)
        inner = is_wall[box]
        sides = inner, inner[::-1], inner.T, inner.T[::-1]
        if all(side[:2].any(axis=0).mean() > SOLID for side in sides):
            beyond[:], beyond[box] = True, False
    return beyond


def shadows(is_open: Mask, wall: Floats, corridor: float) -> Mask:
    """Return the doubtful fringes of thick walls, such as shadows, unless they open a way."""
    reach = round(SHADOW * corridor)
    is_sure, is_doubtful = ~grown(wall < SURE_WALL, 2), (wall >= USUAL[0]) & (wall < SHADE)
    # A doubtful wall of its own goes on beyond the fringe, and must stay joined to the sure one.
    is_far = (wall >= USUAL[0]) & ~grown(is_sure, reach)
    is_fringe = is_doubtful & ~grown(is_far, reach + 1) & grown(is_open, reach)
    if not is_fringe.any():
        return is_fringe
    return is_fringe & ~breaks(is_open | is_fringe, ~is_open, np.zeros_like(is_open), corridor)


def breaks(is_open: Mask, is_wall: Mask, is_outside: Mask, corridor: float) -> Mask:
    """Return the cells that shut each narrow passage for which there is a wide way round.

    The core is the floor that is well clear of the walls, and further from the outside. Each cell
    is given the distance along the core of its nearest core cell. Only at a narrow short cut do
    neighbours' distances differ much.
    """
    core = is_open.copy()
    for mask, reach in (is_wall, BREAK * corridor / 2), (is_outside, MOUTH * corridor):
        core &= wall_distances(mask, [1, 1], reach + 1) > reach
    rim, cuts = core & grown(~core), np.zeros_like(core)
    if not rim.any():
        return cuts
    pieces = (maze := Maze(~core)).regions()
    _, firsts = np.unique(pieces[rim], return_index=True)
    sources = np.argwhere(rim)
    along = distances(maze, sources[firsts]).distance
    nearest = distances(~is_open | (core & ~rim), sources).source
    is_near = is_open & ~core & (nearest >= 0)
    for plane in along, pieces:
        plane.flags.writeable = True
        plane[is_near] = plane[rim][nearest[is_near]]
    for cut, piece, far in (cuts, pieces, along), (cuts.T, pieces.T, along.T):
        is_one = (piece[1:] == piece[:-1]) & (piece[1:] > 0)
        with np.errstate(invalid="ignore"):
            cut[1:] |= is_one & (abs(far[1:] - far[:-1]) > 2 * corridor + 8)
    return grown(cuts) & ~core
