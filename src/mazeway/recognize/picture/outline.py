"""Find a maze's inside and outside, and the gaps in its outer wall.

The outside is the area that a large disc, too wide for any corridor, can sweep from beyond the
picture. So the outline may have any shape. A gap is where the outside meets floor that leads in.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from mazeway.model import Cell, Mask
from mazeway.recognize.picture.masks import (
    Regions,
    bounds,
    dilate_cross,
    distance_to,
    flood,
    has_line_of_sight,
    hull,
    rim_of,
)

DISC = 1.5  # the disc's radius in corridors: too wide for any junction, even near the camera
NOOK = 3  # the disc misses recesses of up to this area, in square corridors
SMALL_MAZE = 1 / 4  # an area with this fraction of all the floor is never such a recess
BAY = 1 / 16  # a bay in the outline has less than this fraction of the largest floor's area
MARGIN = 1 / 4  # a margin along the outer wall has less than this fraction of that area
SLIP = 1 / 4  # a narrower opening, in corridors, is a slip of the pen
SPLIT = 0.8  # closer openings, in corridors, are one gap with an arrow in it
# An opening is a missing wall if it is wider than both `WIDE` corridors and `UNLIKE` times the
# narrowest gap.
WIDE, UNLIKE = 2, 1.6
# With more gaps, or a lower fraction of wall in the outline, there is no outer wall.
MAX_GAPS, MIN_WALLED = 6, 0.7
FILLS = 0.8  # a hull that fills this fraction of a box is taken to be the whole box


@dataclass(frozen=True, eq=False)
class Outline:
    """`floor` is the inside without the walls and the nooks, and `main` its largest piece.

    `openings` are too wide to be gaps, or lead nowhere. `walled` is the share of the outline that
    is wall, or 0 if there is no outer wall.
    """

    outside: Mask
    floor: Mask
    main: Mask
    gaps: list[Cell]
    openings: list[Cell]
    walled: float


def trace_outline(frame: Mask, core: Mask, corridor: float, is_scattered: bool) -> Outline:
    """Find the outside and the gaps. Without an outer wall, the maze is the hull of its walls.

    If the `core` (the largest pieces) alone gives a better outline, the other pieces are taken to
    be drawings beside the maze.
    """
    inside = np.ones_like(frame)
    if not is_scattered:
        outline = _outline(frame, _swept(frame, corridor), corridor)
        if (rim_of(~outline.outside) & frame & ~core).any():
            plainer = _outline(frame, _swept(core, corridor), corridor)
            outline = plainer if plainer.walled > outline.walled else outline
        if outline.walled >= MIN_WALLED and len(outline.gaps) <= MAX_GAPS:
            return outline
        inside = hull(frame)
        for box in bounds(frame), np.s_[:, :]:
            inside[box] |= inside[box].mean() > FILLS
    return replace(_outline(frame, ~inside, 0), gaps=[], openings=[], walled=0)


def _outline(frame: Mask, outside: Mask, corridor: float) -> Outline:
    border, rooms = rim_of(~outside), Regions(~outside & ~frame)
    deep = rooms.sizes > min(NOOK * corridor**2, SMALL_MAZE * rooms.sizes.sum())
    sizes = rooms.sizes * (deep | (rooms.count(border) == 0))
    floor = rooms.mask(sizes > 0)
    mouths, widths = Regions(border & floor, diagonals=True), dict[Cell, float]()
    for mouth in mouths.patches(mouths.sizes >= SLIP * corridor):
        is_new = all(math.dist(mouth.centre, other) > SPLIT * corridor for other in widths)
        if is_new and sizes[rooms.labels[mouth.centre]] > BAY * sizes.max():
            widths[mouth.centre] = math.hypot(*mouth.mask.shape)
    widest = max(WIDE * corridor, UNLIKE * min(widths.values(), default=0))
    gaps = [gap for gap, width in widths.items() if width <= widest or len(widths) > MAX_GAPS]
    main = floor & (rooms.labels == sizes.argmax())
    is_aside = all(sizes[rooms.labels[gap]] < MARGIN * sizes.max() for gap in gaps)
    if len(gaps) == 2 and (is_aside or has_line_of_sight(frame, *gaps)):
        gaps = []  # these are the ends of a margin, and not of the maze
    openings = [at for at in widths if all(math.dist(at, gap) > widths[at] for gap in gaps)]
    walled = float(np.mean(~floor[border]))
    return Outline(outside, floor, main, sorted(gaps, key=sum), openings, walled)


def _swept(walls: Mask, corridor: float) -> Mask:
    """Return the outside: the area that the disc can sweep without touching a wall."""
    radius = DISC * corridor + 1
    box, border = bounds(walls), int(radius) + 2
    centres = flood(distance_to(np.pad(walls[box], border)) > radius, (0, 0))
    outside = np.ones_like(walls)
    outside[box] = (distance_to(centres) <= radius)[border:-border, border:-border]
    # The disc leaves slivers along a rough wall, which could join one gap to the next.
    for _ in range(min(2, int(SLIP * corridor))):
        outside = dilate_cross(outside & ~walls)
    return outside & ~walls
