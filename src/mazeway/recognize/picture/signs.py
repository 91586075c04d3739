"""The places that the looks show: gaps in the outer wall, marks, and a wide room at the centre."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from mazeway.model import Cell, Cells, Mask, Maze
from mazeway.recognize.picture import network, places
from mazeway.recognize.picture.colours import VIVID, hue_of, tint, usual_colour
from mazeway.recognize.picture.floor import Floor
from mazeway.recognize.picture.looks import Sight
from mazeway.recognize.picture.masks import Floats, around, cell_at, clusters, corner_of, grown
from mazeway.recognize.picture.places import Place
from mazeway.search.api import solve

Peak: TypeAlias = tuple[Cell, float]  # a cell of the sight's grid, and the belief in it

FAINT, SURE = 0.12, 0.8  # the probabilities of a place that count for nothing, and for certain
MOST_PEAKS = 12  # of each kind
SHARP_GAP, VAGUE_GAP = 0.5, 0.25  # the belief in a gap that only the labels show
WIDEST_GAP = 4  # pitches
# In pitches along the floor: two signs that are this near to each other are of one end.
ONE_END, ONE_MARK = 2, 0.9
MINOR_ROOM = 0.1  # of the largest: a weak sign in a smaller piece of floor is ignored
PATTERN = 0.15  # the belief that is left in a mark which has two others like it
SIGN_REACH = 0.08  # of the longer side
DAB = 0.12  # corridors: the side of the smallest patch whose colour counts


def find_places(floor: Floor) -> list[Place]:
    """Return the places in the picture's pixels, the heaviest first."""
    sight, grid = floor.sight, Maze(~floor.is_open)
    ways: dict[Place, Cells] = {}
    for sign in places.heaviest_first(list(_signs(floor))):
        if not len(way := floor.way_from(sign.cell)):
            continue
        is_minor = floor.areas[floor.rooms[*way[-1]]] < MINOR_ROOM * floor.areas.max()
        if is_minor and sign.weight < places.PLAIN_MARK:
            continue
        for other in ways:
            reach = sight.pitch * (ONE_MARK if sign.kind == other.kind == "mark" else ONE_END)
            reach = min(reach, max(grid.shape) / 5)
            is_one_colour = sign.hue and sign.hue == other.hue and "gap" in (sign.kind, other.kind)
            near = _beside(sight) if is_one_colour else sight.pitch / 3
            if math.dist(sign.cell, other.cell) < near or (
                math.dist(way[-1], ways[other][-1]) < reach
                and solve(grid, way[-1], ways[other][-1], limit=1.5 * reach)
            ):
                ways[_merged(other, sign)] = ways.pop(other)
                break
        else:
            ways[sign] = way
    found = []
    for place, way in ways.items():
        cell = way[0] if floor.is_outside[*way[0]] and place.kind == "mark" else way[-1]
        found.append(replace(place, cell=sight.pixel_at(cell)))
    return places.heaviest_first(found)


def _beside(sight: Sight) -> float:
    """Return how far from its gap a coloured sign may be."""
    return float(max(2 * sight.pitch, SIGN_REACH * max(sight.floor.shape)))


def _merged(place: Place, lighter: Place) -> Place:
    """A mark adds weight to a gap or the centre, but a second sign of one kind adds none."""
    kinds = {place.kind, lighter.kind}
    most = 0 if len(kinds) == 1 else places.MARKED_GAP if "gap" in kinds else places.GAP
    weight = max(place.weight, min(most, place.weight + lighter.weight))
    return replace(place, weight=weight, hue=place.hue or lighter.hue)


def _signs(floor: Floor) -> Iterator[Place]:
    """Yield every sign on the sight's grid, with the hue of any colour that marks it."""
    sight, colours, is_clear = floor.sight, floor.colours, ~grown(floor.is_wall)
    grounds = [usual_colour(colours, mask) for mask in (floor.is_open, floor.is_outside)]
    is_margin, dab = is_clear & floor.is_outside, math.ceil((DAB * floor.corridor) ** 2)
    beside = _beside(sight)

    def colour_near(cell: Cell, reach: float, within: Mask) -> tuple[str | None, Cells]:
        """Return the hue and the cells of any colour that is not the ground's."""
        cells = np.argwhere(within[window := around(cell, reach)]) + corner_of(window)
        near = colours[*cells.T]
        tints = np.min([tint(near), *(tint(near, ground) for ground in grounds)], axis=0)
        cells = cells[tints > VIVID]
        if len(cells) < dab:
            return None, cells
        return hue_of(near[tints.argsort()[-dab:]].mean(axis=0)), cells

    gaps = list(_gaps(floor))
    for cell, belief in gaps:
        if not floor.is_wall[cell]:  # it may be a faint wall
            belief *= 1 - sight.wall[:, cell[0], cell[1]].max()
        hue, cells = colour_near(cell, beside, is_margin)
        if hue and _is_dot(cells, sight.pitch):
            dot = cell_at(cells.mean(axis=0), colours.shape)
            yield Place(dot, "mark", places.MARKED_GAP * belief, hue)
        yield Place(cell, "gap", places.GAP * belief, hue)
    for cell, belief in _peaks(sight, network.HUB):
        # A coloured sign at the outer wall, away from any gap, may point at the true end.
        at_wall = is_margin & grown(floor.is_open, round(1.5 * sight.pitch))
        for gap, _ in gaps:
            at_wall[around(gap, 2 * beside)] = False
        if not colour_near(cell, max(colours.shape), at_wall)[0]:
            yield Place(cell, "centre", places.CENTRE * belief)
    marks = _peaks(sight, network.MARK)
    hues = [colour_near(cell, floor.corridor / 2 + 2, is_clear)[0] for cell, _ in marks]
    for (cell, belief), hue in zip(marks, hues, strict=True):
        alike = [each for each, other in zip(marks, hues, strict=True) if other == hue]
        if sum(each[1] > belief / 4 for each in alike) > 2:
            belief *= PATTERN
        if hue:
            yield Place(cell, "mark", places.COLOURED_MARK * belief, hue)
        else:
            is_at_wall = floor.is_outside[around(cell, sight.pitch)].any()
            hue = colour_near(cell, beside, is_margin)[0] if is_at_wall else None
            yield Place(cell, "mark", (places.GAP if hue else places.PLAIN_MARK) * belief, hue)


def _is_dot(cells: Cells, pitch: float) -> bool:
    """Return True for a small disc or square, which is itself an end, and False for an arrow."""
    sides = np.ptp(cells, axis=0) + 1
    return bool(sides.max() < 1.5 * pitch and len(cells) > 0.65 * sides.max() ** 2)


def _gaps(floor: Floor) -> Iterator[Peak]:
    """Yield each stretch where the floor meets the outside, and each gap that is pointed out."""
    sight, peaks = floor.sight, _peaks(floor.sight, network.GAP)
    yield from ((cell, belief**2) for cell, belief in peaks)
    for stretch in clusters(floor.boundary(), max(2, sight.pitch / 6))[: 4 * MOST_PEAKS]:
        middle = cell_at(stretch.mean(axis=0), floor.is_open.shape)
        near = [peak for peak in peaks if np.hypot(*(stretch - peak[0]).T).min() < sight.pitch]
        width = np.hypot(*np.ptp(stretch, axis=0))
        bare = SHARP_GAP if floor.ends_sharply(middle) else VAGUE_GAP
        if near:
            cell, belief = near[0]
            yield cell if width > sight.pitch else middle, bare + belief * (1 - bare)
        elif floor.corridor / 3 < width < WIDEST_GAP * sight.pitch:
            yield middle, bare


def _peaks(sight: Sight, kind: int) -> list[Peak]:
    """Return the highest discs in the map of one kind of place."""
    heat: Floats = sight.places[..., kind].mean(axis=0)
    points, heights = np.argwhere(heat > FAINT) * 4 + 1.5, heat[heat > FAINT]
    peaks: list[Peak] = []
    while len(points) and len(peaks) < MOST_PEAKS:
        is_near = np.hypot(*(points - points[heights.argmax()]).T) < max(12, 0.8 * sight.pitch)
        centre = np.average(points[is_near], axis=0, weights=heights[is_near] ** 4)
        peaks.append((cell_at(centre, sight.floor.shape), min(1.0, float(heights.max()) / SURE)))
        points, heights = points[~is_near], heights[~is_near]
    return peaks
