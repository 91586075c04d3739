"""Find signs of an end that are weaker than a gap or a mark: blots, closed gaps, central rooms."""

import math

import numpy as np

from mazeway.model import Mask
from mazeway.recognize.picture import masks
from mazeway.recognize.picture.body import Body
from mazeway.recognize.picture.ends import BLOT, DECOY, HINT, Place
from mazeway.recognize.picture.masks import Patch, Regions, around, depth_in, dilate, distance_to
from mazeway.recognize.picture.outline import Outline

HOLE = 1 / 4  # the largest hole in a letter, in square corridors
MIN_BLOT = 1 / 8  # a blot's radius exceeds this many corridors
THICKER = 1.15  # a blot's radius exceeds this many walls
CORE = 0.7  # a blot is a union of discs with this fraction of its radius
MAX_BLOT_AREA = 6.5  # a blot's maximum area over its squared radius; for a disc that is pi
ON_FLOOR = 0.4  # the minimum fraction of a blot's edge that touches floor
MIN_EVEN_WIDTH = 0.95  # if the score "even_width" is lower, a blot may just be a lump in a wall
LUMP = 1.8  # in walls: a blot on a wall with a smaller radius may just be a lump
THIN_SPOT = 1 / 3  # the maximum width of a line that closes a gap, in walls
PORCH = 2.5  # half the maximum width of a porch (a room outside the outer wall), in rooms
SHOULDER = 1 / 8  # the minimum area of the recess on each side of a porch, in square corridors
MANY_ROOMS = 30  # with fewer rooms, any of them may be the widest by chance
CENTRAL = 1 / 6  # the central room's maximum distance from the middle, over the maze's size
WIDER = 1.25  # the central room is this many times as wide as any other
HUB = 0.45  # in a round maze, a central room of this radius in corridors is enough
# The minimum area for its spread of a round maze. An ellipse has 1, and a hexagon 0.992.
ROUND = 0.995


def blots_of(walls: Mask, body: Body, outline: Outline) -> list[Patch]:
    """Find dots and letters in the walls' own colour: round shapes much thicker than a wall."""
    corridor, holes = body.corridor, Regions(outline.floor & ~walls)
    solid = walls | holes.mask((holes.extents < corridor) & (holes.sizes < HOLE * corridor**2))
    bits = Regions(walls & body.letters, diagonals=True)
    for bit in bits.patches(bits.sizes > 0):
        solid[bit.window] |= masks.hull(bit.mask)
    depth, least = depth_in(solid), max(body.wall + 1, MIN_BLOT * corridor)
    cores, blots = Regions(depth > least, diagonals=True), []
    for core in cores.patches(cores.extents < 2 * corridor, least + corridor):
        depths = depth[core.window] * core.mask
        radius = float(depths.max())
        blot = (distance_to(depths > CORE * radius) <= CORE * radius + 1) & solid[core.window]
        on_floor = masks.share(outline.floor[core.window], dilate(blot, 2) & ~blot) > ON_FLOOR
        if on_floor and radius > THICKER * least and blot.sum() < MAX_BLOT_AREA * radius**2:
            whole = (distance_to(core.mask) <= least + 1) & solid[core.window]
            blots.append(Patch(core.window, whole))
    return blots


def weigh_blots(blots: list[Patch], body: Body, even_width: float) -> list[Place]:
    """Return blots as candidates. Two may be the ends, but more are a pattern, such as numbers."""
    is_free = not any(body.frame[blot.centre] for blot in blots)
    is_lump = not is_free and all(depth_in(blot.mask).max() < LUMP * body.wall for blot in blots)
    weight = {1: HINT, 2: BLOT if is_free else HINT}.get(len(blots), DECOY)
    weight = weight if even_width > MIN_EVEN_WIDTH and not is_lump else DECOY
    return [Place(blot.centre, "a blot", weight) for blot in blots]


def closed_gaps(body: Body, outline: Outline) -> list[Place]:
    """Find gaps that were closed afterwards, by a very thin line or by a porch."""
    corridor, pitch, built = body.corridor, body.corridor + body.wall, outline.floor | body.frame
    depth, radius = depth_in(built), PORCH * pitch
    thin = Regions(outline.main & (depth <= int(THIN_SPOT * body.wall)), diagonals=True)
    patches = thin.patches(thin.extents > corridor / 2)
    porches = Regions(built & (distance_to(depth > radius) > radius + body.wall), diagonals=True)
    nooks = Regions(~built & ~outline.outside)
    is_room = porches.count(outline.main) > corridor**2 / 2
    for porch in porches.patches(is_room & (porches.sizes < (2 * radius) ** 2), pitch):
        touched = np.unique(nooks.labels[porch.window][dilate(porch.mask, pitch / 2)])
        # A corner has none.
        if np.count_nonzero(nooks.sizes[touched] > SHOULDER * corridor**2) >= 2:
            patches.append(porch.within(outline.main))
    cells = [patch.centre for patch in patches]
    known = outline.gaps + outline.openings
    apart = [cell for cell in cells if all(math.dist(cell, gap) > 2 * radius for gap in known)]
    return [Place(cell, "a shut gap", HINT) for cell in apart]


def centre_room(body: Body, outline: Outline) -> list[Place]:
    """Find a room near the middle that is wider than any other, or is a round maze's hub."""
    if outline.main.sum() < MANY_ROOMS * body.corridor**2:
        return []
    points = np.argwhere(~outline.outside)
    size, middle = math.sqrt(len(points)), tuple(points.mean(axis=0).round().astype(int))
    # A star or a drawing that marks the room does not make it smaller.
    pieces = Regions(body.frame, diagonals=True)
    clearance = depth_in(~pieces.mask(pieces.extents > CENTRAL * size) & ~outline.outside)

    def widest(reach: float) -> tuple[float, Patch]:
        near = clearance[window := around(middle, reach)]
        return float(near.max()), Patch(window, near >= near.max() - 1)

    radius, room = widest(CENTRAL * size)
    others = clearance.copy()
    others[around(room.centre, 2 * WIDER * radius)] = 0
    if radius < WIDER * others.max() + 1:
        radius, room = widest(body.corridor / 2)
        spread = 4 * math.pi * math.sqrt(abs(np.linalg.det(np.cov(points.T))))
        if len(points) < ROUND * spread or radius < HUB * body.corridor:
            return []
    window = around(room.centre, radius)
    free = Patch(window, (outline.main & ~body.walls)[window])
    return [Place(free.nearest(room.centre), "the centre", HINT)] if free.mask.any() else []
