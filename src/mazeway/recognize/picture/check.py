"""Check a finished reading against the picture: for walls that it crosses, and for bridges."""

import cv2
import numpy as np
from PIL import Image

from mazeway.model import Cells
from mazeway.recognize.picture import masks
from mazeway.recognize.picture.ends import REACH
from mazeway.recognize.picture.layout import FINEST, Layout
from mazeway.recognize.picture.marks import RIM
from mazeway.recognize.picture.masks import Regions, around, dilate, morph, share, width_of
from mazeway.recognize.picture.outline import NOOK
from mazeway.recognize.picture.scene import Scene

LIKE_A_WALL = 0.6  # what is this share as deep as the usual wall looks like one
DARK_PART = 1 / 4  # the quantile of a mark's greys that stands for it
BEYOND_A_MARK = 0.8  # what has less than this share of that grey is a wall that the mark touches
STRIP = 1 / 4  # the strip reaches this share of a corridor from the route
MOST_PIECES = 4  # a maze that merely has no way through is in no more pieces than this
STRAIGHT = np.ones((1, 7), np.uint8)
UPRIGHT = 0.85  # in a maze of upright tubes, this share of the floor's rim is as straight as that
SLIVER = 1 / 3  # half the widest space between two tubes, in corridors
RAIL = 1 / 4  # half the widest side of a bridge, in walls
RARE = 1 / 4  # the largest share of the walls that such sides make
MOST_RAILS = 500


def crosses_a_wall(scene: Scene, layout: Layout, route: Cells) -> bool:
    """Say whether what looks like wall cuts the strip of the original that the route runs along."""
    shade, body = scene.shade, scene.body
    image, zoom = shade.sheet.image, shade.sheet.zoom
    excused = layout.outside | dilate(body.pieces.ink & ~layout.blocked, RIM)  # as letters are
    for end in route[0], route[-1]:
        excused[around(end, STRIP * body.corridor)] = True
    ground, depth = shade.ground_and_depth(max(2 * body.wall, body.corridor / 2))
    usual = np.median(dilate(depth, 1)[body.frame]) / 255
    darkest = np.where(excused, 0, ground * np.float32(1 - LIKE_A_WALL * usual))
    for mark in scene.marks:
        off = np.hypot(*(route[[0, -1]] - mark.patch.centre).T).min()
        if mark.is_dot or mark.is_trail or off < REACH * body.corridor:  # else it may be a wall
            here, near = darkest[mark.patch.window], dilate(mark.patch.mask, RIM + 1)
            own = np.quantile(shade.grey[mark.patch.window][mark.patch.mask], DARK_PART)
            here[near] = here[near].clip(max=BEYOND_A_MARK * own)

    strip = np.zeros_like(excused)
    strip[tuple(route.T)] = True
    clear = masks.enlarge(dilate(strip, STRIP * body.corridor + 1), zoom, image.size[::-1]).copy()
    rows, cols = np.nonzero(clear)
    colours = Image.fromarray(np.asarray(image.convert("RGB"))[rows, cols][None]).convert("YCbCr")
    greys = shade.walls_dark(np.asarray(colours))[0]
    clear[rows, cols] = greys >= darkest[rows // zoom, cols // zoom]
    return not masks.flood(clear, route[0] * zoom)[tuple(route[-1] * zoom)]


def is_cut_up(layout: Layout) -> bool:
    """Say whether the floor is in many pieces, as it is where bridges are read as walls."""
    if layout.corridor <= FINEST:
        return False
    return bool((Regions(~layout.blocked).sizes > NOOK * layout.corridor**2).sum() > MOST_PIECES)


def has_bridges(layout: Layout) -> bool:
    """Say whether corridors pass over one another, as in a weave maze.

    Such corridors are drawn as tubes, well apart. Only at a bridge do they touch: there, two thin
    lines of a corridor's length face each other across it.
    """
    if layout.corridor <= FINEST:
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
    corners, along = lines.corners[rails[:MOST_RAILS]], lines.shapes[rails[:MOST_RAILS]].argmax(1)
    apart = abs(corners[:, None] - corners)
    facing = (along[:, None] == along) & (apart.argmin(axis=2) == along)
    facing &= (apart.min(axis=2) <= RIM) & (abs(apart.max(axis=2) - corridor) < SLIVER * corridor)
    return bool(facing.any()) and share(thin, solid & ~layout.outside) < RARE
