"""Weaker signs of an end than a gap or a coloured mark: a blot, a shut gap, a central room."""

import math

import numpy as np

from mazeway.model import Mask
from mazeway.recognize.picture import masks
from mazeway.recognize.picture.body import Body
from mazeway.recognize.picture.ends import BLOT, HINT, ODDITY, Place
from mazeway.recognize.picture.masks import Patch, Regions, around, depth_in, dilate, distance_to
from mazeway.recognize.picture.outline import Outline

HOLE = 1 / 4  # the largest hole in a letter, in square corridors
LEAST_BLOT, THICKER = 1 / 8, 1.15  # a blot's radius is above this in corridors, and this in walls
CORE = 0.7  # a blot is made of discs of this share of its radius
FATTEST = 6.5  # its greatest area, in square radii, where a disc has pi
ON_FLOOR = 0.4  # the share of its edge that has floor along it
EVEN_PEN = 0.95  # where the sign of one pen is worth less, a blot may be a mere lump in a wall
LUMP = 1.8  # and so may one on a wall, with a radius of fewer walls than this
THIN_SPOT = 1 / 3  # the width of a line that shuts a gap, in walls
PORCH = 2.5  # half the width of the widest porch, in rooms
SHOULDER = 1 / 8  # the least nook at each side of a porch, in square corridors
MANY_ROOMS = 30  # among fewer, any room may be the widest by chance
CENTRAL = 1 / 6  # how far from the middle the central room may be, as a share of the maze's size
WIDER = 1.25  # how much wider it is than any other
HUB = 0.45  # or its radius in corridors, if the maze is round
ROUND = 0.995  # no shape has more area for its spread than an ellipse: 1, to a hexagon's 0.992


def blots_of(walls: Mask, body: Body, outline: Outline) -> list[Patch]:
    """Find dots, letters and the like in the walls' own shade: what is round and far thicker."""
    corridor, holes = body.corridor, Regions(outline.floor & ~walls)
    solid = walls | holes.mask((holes.extents < corridor) & (holes.sizes < HOLE * corridor**2))
    bits = Regions(walls & body.letters, diagonals=True)
    for bit in bits.patches(bits.sizes > 0):
        solid[bit.window] |= masks.hull(bit.mask)
    depth, least = depth_in(solid), max(body.wall + 1, LEAST_BLOT * corridor)
    cores, blots = Regions(depth > least, diagonals=True), []
    for core in cores.patches(cores.extents < 2 * corridor, least + corridor):
        depths = depth[core.window] * core.mask
        radius = float(depths.max())
        blot = (distance_to(depths > CORE * radius) <= CORE * radius + 1) & solid[core.window]
        on_floor = masks.share(outline.floor[core.window], dilate(blot, 2) & ~blot) > ON_FLOOR
        if on_floor and radius > THICKER * least and blot.sum() < FATTEST * radius**2:
            whole = (distance_to(core.mask) <= least + 1) & solid[core.window]
            blots.append(Patch(core.window, whole))
    return blots


def weigh_blots(blots: list[Patch], body: Body, one_pen: float) -> list[Place]:
    """Two blots may well be the ends, but more are a pattern, such as the rooms' numbers."""
    is_free = not any(body.frame[blot.centre] for blot in blots)
    is_lump = not is_free and all(depth_in(blot.mask).max() < LUMP * body.wall for blot in blots)
    weight = {1: HINT, 2: BLOT if is_free else HINT}.get(len(blots), ODDITY)
    weight = weight if one_pen > EVEN_PEN and not is_lump else ODDITY
    return [Place(blot.centre, "a blot", weight) for blot in blots]


def shut_gaps(body: Body, outline: Outline) -> list[Place]:
    """Find the gaps that were shut afterwards: by a line far thinner than a wall, or by a porch."""
    corridor, pitch, built = body.corridor, body.corridor + body.wall, outline.floor | body.frame
    depth, radius = depth_in(built), PORCH * pitch
    thin = Regions(outline.main & (depth <= int(THIN_SPOT * body.wall)), diagonals=True)
    patches = thin.patches(thin.extents > corridor / 2)
    porches = Regions(built & (distance_to(depth > radius) > radius + body.wall), diagonals=True)
    nooks = Regions(~built & ~outline.outside)
    is_room = porches.count(outline.main) > corridor**2 / 2
    for porch in porches.patches(is_room & (porches.sizes < (2 * radius) ** 2), pitch):
        touched = np.unique(nooks.labels[porch.window][dilate(porch.mask, pitch / 2)])
        if np.count_nonzero(nooks.sizes[touched] > SHOULDER * corridor**2) >= 2:  # so no corner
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
