"""Check a finished reading against the picture, for crossed walls and for bridges."""

import cv2
import numpy as np
from PIL import Image

from mazeway.model import Cells
from mazeway.recognize.picture import masks
from mazeway.recognize.picture.ends import REACH
from mazeway.recognize.picture.layout import NARROW_CORRIDOR, Layout
from mazeway.recognize.picture.marks import RIM
from mazeway.recognize.picture.masks import Regions, around, dilate, morph, share, width_of
from mazeway.recognize.picture.outline import NOOK
from mazeway.recognize.picture.scene import Scene

LIKE_A_WALL = 0.6  # a pixel looks like wall if it has this fraction of a typical wall's contrast
DARK_PART = 1 / 4  # the quantile of a mark's grey levels that represents it
BEYOND_A_MARK = 0.8  # a pixel darker than this fraction of that level is a wall touching the mark
STRIP = 1 / 4  # how far from the route the picture is checked, in corridors
MAX_PIECES = 4  # an ordinary maze without a solution has at most this many pieces of floor
STRAIGHT = np.ones((1, 7), np.uint8)
UPRIGHT = 0.85  # in a maze of axis-aligned tubes, this fraction of the floor's edge is `STRAIGHT`
SLIVER = 1 / 3  # half the widest space between two tubes, in corridors
RAIL = 1 / 4  # half the maximum width of a bridge's side (a rail), in walls
RARE = 1 / 4  # the maximum fraction of the walls that is rails
MAX_RAILS = 500


def crosses_a_wall(scene: Scene, layout: Layout, route: Cells) -> bool:
    """Return True if something like a wall cuts the route's strip in the full-size picture."""
    shade, body = scene.shade, scene.body
    image, zoom = shade.sheet.image, shade.sheet.zoom
    # A route may cross letters.
    ignored = layout.outside | dilate(body.pieces.ink & ~layout.blocked, RIM)
    for end in route[0], route[-1]:
        ignored[around(end, STRIP * body.corridor)] = True
    ground, depth = shade.background_and_depth(max(2 * body.wall, body.corridor / 2))
    usual = np.median(dilate(depth, 1)[body.frame]) / 255
    darkest = np.where(ignored, 0, ground * np.float32(1 - LIKE_A_WALL * usual))
    for mark in scene.marks:
        off = np.hypot(*(route[[0, -1]] - mark.patch.centre).T).min()
        if mark.is_dot or mark.is_trail or off < REACH * body.corridor:  # else it may be a wall
            here, near = darkest[mark.patch.window], dilate(mark.patch.mask, RIM + 1)
            own = np.quantile(shade.grey[mark.patch.window][mark.patch.mask], DARK_PART)
            here[near] = here[near].clip(max=BEYOND_A_MARK * own)

    strip = np.zeros_like(ignored)
    strip[tuple(route.T)] = True
    clear = masks.enlarge(dilate(strip, STRIP * body.corridor + 1), zoom, image.size[::-1]).copy()
    rows, cols = np.nonzero(clear)
    colours = Image.fromarray(np.asarray(image.convert("RGB"))[rows, cols][None]).convert("YCbCr")
    greys = shade.walls_dark(np.asarray(colours))[0]
    clear[rows, cols] = greys >= darkest[rows // zoom, cols // zoom]
    return not masks.flood(clear, route[0] * zoom)[tuple(route[-1] * zoom)]


def is_fragmented(layout: Layout) -> bool:
    """Return True if the floor is in many pieces, as when bridges are read as walls."""
    if layout.corridor <= NARROW_CORRIDOR:
        return False
    return bool((Regions(~layout.blocked).sizes > NOOK * layout.corridor**2).sum() > MAX_PIECES)


def has_bridges(layout: Layout) -> bool:
    """Return True if corridors pass over one another, as in a weave maze.

    Such corridors are drawn as tubes, well apart. Only at a bridge do they touch: there, two thin
    lines of a corridor's length face each other across it.
    """
    if layout.corridor <= NARROW_CORRIDOR:
        return False
    rim = masks.rim_of(floor := ~layout.blocked)
    upright = morph(rim, cv2.MORPH_OPEN, STRAIGHT) | morph(rim, cv2.MORPH_OPEN, STRAIGHT.T)
    if share(upright, rim) < UPRIGHT:
        return False
    corridor = width_of(floor, morph(floor, cv2.MORPH_OPEN, layout.corridor / 2 - 1))
    solid = ~morph(floor, cv2.MORPH_OPEN, SLIVER * corridor)
    wall = width_of(solid, ~layout.outside)
    thin = solid & ~morph(solid, cv2.MORPH_OPEN, RAIL * wall)
    lines = Regions(thin, diagonals=True)
    straight = (2 * lines.sizes > lines.shapes.prod(axis=1)) & (2 * lines.shapes.min(axis=1) < wall)
    rails = np.flatnonzero(straight & (abs(lines.extents - corridor) < SLIVER * corridor))
    corners, along = lines.corners[rails[:MAX_RAILS]], lines.shapes[rails[:MAX_RAILS]].argmax(1)
    apart = abs(corners[:, None] - corners)
    facing = (along[:, None] == along) & (apart.argmin(axis=2) == along)
    facing &= (apart.min(axis=2) <= RIM) & (abs(apart.max(axis=2) - corridor) < SLIVER * corridor)
    return bool(facing.any()) and share(thin, solid & ~layout.outside) < RARE
