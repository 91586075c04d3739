"""Inside and outside, and the gaps between them.

The outside is what a disc can sweep, coming in from beyond the picture, that is too wide for any
corridor. So it follows an outline of any shape. A gap is where it meets floor that leads somewhere.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from mazeway.model import Cell, Mask
from mazeway.recognize.picture.masks import (
    Regions,
    beside,
    bounds,
    distance_to,
    flood,
    hull,
    in_sight,
    rim_of,
)

DISC = 1.5  # the disc's radius, in corridors: it passes no junction, even near a camera
NOOK = 3  # the disc leaves nooks of up to this many square corridors
SMALL_MAZE = 1 / 4  # but what holds this share of all the floor is no nook
BAY = 1 / 16  # a bay of the outline has less than this share of the largest floor
MARGIN = 1 / 4  # and a margin along the outer wall less than this
SLIP = 1 / 4  # a narrower opening, in corridors, is a slip of the pen
SPLIT = 0.8  # closer openings, in corridors, are one gap with an arrow in it
WIDE, UNLIKE = 2, 1.6  # wider than so many corridors, and narrowest gaps, is a missing wall
MOST_GAPS, LEAST_WALLED = 6, 0.7  # with more gaps, or less of the outline, there is no outer wall
FILLS = 0.8  # a hull that fills this share of a box is that box, less a corner or two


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


def trace_outline(frame: Mask, core: Mask, corridor: float, scattered: bool) -> Outline:
    """Find the outside and the gaps. With no outer wall, a maze ends where its walls do.

    Where the `core` of the walls makes a better outline, the rest are figures beside the maze.
    """
    inside = np.ones_like(frame)
    if not scattered:
        outline = _outline(frame, _swept(frame, corridor), corridor)
        if (rim_of(~outline.outside) & frame & ~core).any():
            plainer = _outline(frame, _swept(core, corridor), corridor)
            outline = plainer if plainer.walled > outline.walled else outline
        if outline.walled >= LEAST_WALLED and len(outline.gaps) <= MOST_GAPS:
            return outline
        inside = hull(frame)
        for box in bounds(frame), np.s_[:, :]:
            inside[box] |= inside[box].mean() > FILLS
    return replace(_outline(frame, ~inside, 0), gaps=[], openings=[], walled=0)


def _outline(frame: Mask, outside: Mask, corridor: float) -> Outline:
    shore, rooms = rim_of(~outside), Regions(~outside & ~frame)
    deep = rooms.sizes > min(NOOK * corridor**2, SMALL_MAZE * rooms.sizes.sum())
    sizes = rooms.sizes * (deep | (rooms.count(shore) == 0))
    floor = rooms.mask(sizes > 0)
    mouths, widths = Regions(shore & floor, diagonals=True), dict[Cell, float]()
    for mouth in mouths.patches(mouths.sizes >= SLIP * corridor):
        is_new = all(math.dist(mouth.centre, other) > SPLIT * corridor for other in widths)
        if is_new and sizes[rooms.labels[mouth.centre]] > BAY * sizes.max():
            widths[mouth.centre] = math.hypot(*mouth.mask.shape)
    widest = max(WIDE * corridor, UNLIKE * min(widths.values(), default=0))
    gaps = [gap for gap, width in widths.items() if width <= widest or len(widths) > MOST_GAPS]
    main = floor & (rooms.labels == sizes.argmax())
    is_aside = all(sizes[rooms.labels[gap]] < MARGIN * sizes.max() for gap in gaps)
    if len(gaps) == 2 and (is_aside or in_sight(frame, *gaps)):
        gaps = []  # apart from the maze, or with no wall between them, they are a margin's ends
    openings = [at for at in widths if all(math.dist(at, gap) > widths[at] for gap in gaps)]
    walled = float(np.mean(~floor[shore]))
    return Outline(outside, floor, main, sorted(gaps, key=sum), openings, walled)


def _swept(walls: Mask, corridor: float) -> Mask:
    radius = DISC * corridor + 1
    box, border = bounds(walls), int(radius) + 2
    centres = flood(distance_to(np.pad(walls[box], border)) > radius, (0, 0))
    outside = np.ones_like(walls)
    outside[box] = (distance_to(centres) <= radius)[border:-border, border:-border]
    # The disc leaves slivers along a rough wall, which could join one gap to the next.
    for _ in range(min(2, int(SLIP * corridor))):
        outside = beside(outside & ~walls)
    return outside & ~walls
