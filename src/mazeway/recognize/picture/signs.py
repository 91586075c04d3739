"""The places that the looks show: gaps in the outer wall, marks, and a wide room at the centre."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Cell, Cells, Mask, Maze
from mazeway.recognize.picture import network, places
from mazeway.recognize.picture.colours import VIVID, hue_of, tint, usual_colour
from mazeway.recognize.picture.floor import Floor
from mazeway.recognize.picture.looks import Sight
from mazeway.recognize.picture.masks import Floats, around, cell_at, clusters, grown
from mazeway.recognize.picture.places import Place
from mazeway.search.api import solve

Peak: TypeAlias = tuple[Cell, float]  # a cell of the sight's grid, and the belief in it

FAINT, SURE = 0.12, 0.8  # the probabilities of a place that count for nothing, and for certain
MOST_PEAKS = 12  # of each kind
BARE_GAP = 0.4  # the belief in a gap that only the labels show
# In pitches along the floor: two signs that are this near to each other are of one end.
ONE_END, ONE_MARK = 2, 0.9
MINOR_ROOM = 0.1  # of the largest: only a coloured mark is an end in a smaller piece of floor
PATTERN = 0.25  # the belief that is left in a mark which has three others like it
SIGN_REACH = 0.08  # of the longer side: how far from its gap a coloured sign is looked for
DAB = 0.12  # corridors: the side of the smallest patch whose colour counts


def find_places(floor: Floor, colours: NDArray[np.uint8]) -> list[Place]:
    """Return the places in the picture's pixels, the heaviest first. `colours` are on the grid."""
    sight, grid = floor.sight, Maze(~floor.is_open)
    ways: dict[Place, Cells] = {}
    for sign in places.heaviest_first(list(_signs(floor, colours))):
        if not len(way := floor.way_from(sign.cell)):
            continue
        is_minor = floor.areas[floor.rooms[*way[-1]]] < MINOR_ROOM * floor.areas.max()
        if is_minor and not (sign.hue and sign.kind == "mark"):
            continue
        for other in ways:
            reach = sight.pitch * (ONE_MARK if sign.kind == other.kind == "mark" else ONE_END)
            reach = min(reach, max(grid.shape) / 5)
            if math.dist(sign.cell, other.cell) < sight.pitch / 3 or (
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


def _merged(place: Place, lighter: Place) -> Place:
    """A mark adds weight to a gap or the centre, but a second sign of one kind adds none."""
    kinds = {place.kind, lighter.kind}
    most = 0 if len(kinds) == 1 else places.MARKED_GAP if "gap" in kinds else places.GAP
    weight = max(place.weight, min(most, place.weight + lighter.weight))
    return replace(place, weight=weight, hue=place.hue or lighter.hue)


def _signs(floor: Floor, colours: NDArray[np.uint8]) -> Iterator[Place]:
    """Yield every sign on the sight's grid, with the hue of any colour that marks it."""
    sight, is_clear = floor.sight, ~grown(floor.is_wall)
    grounds = [usual_colour(colours, mask) for mask in (floor.is_open, floor.is_outside)]
    is_margin, dab = is_clear & floor.is_outside, math.ceil((DAB * floor.corridor) ** 2)

    def hue_near(cell: Cell, reach: float, within: Mask) -> str | None:
        near = colours[window := around(cell, reach)][within[window]]
        tints = np.min([tint(near), *(tint(near, ground) for ground in grounds)], axis=0)
        strongest = tints.argsort()[-dab:]
        is_vivid = len(near) and tints[strongest].min() > VIVID
        return hue_of(near[strongest].mean(axis=0)) if is_vivid else None

    beside = max(2 * sight.pitch, SIGN_REACH * max(colours.shape))
    for cell, belief in _gaps(floor):
        yield Place(cell, "gap", places.GAP * belief, hue_near(cell, beside, is_margin))
    for cell, belief in _peaks(sight, network.HUB):
        yield Place(cell, "centre", places.CENTRE * belief)
    marks = _peaks(sight, network.MARK)
    hues = [hue_near(cell, floor.corridor / 2 + 2, is_clear) for cell, _ in marks]
    for (cell, belief), hue in zip(marks, hues, strict=True):
        alike = [each for each, other in zip(marks, hues, strict=True) if other == hue]
        if sum(each[1] > belief / 4 for each in alike) > 3:
            belief *= PATTERN
        if hue:
            yield Place(cell, "mark", places.COLOURED_MARK * belief, hue)
        else:
            is_at_wall = floor.is_outside[around(cell, sight.pitch)].any()
            hue = hue_near(cell, beside, is_margin) if is_at_wall else None
            yield Place(cell, "mark", (places.GAP if hue else places.PLAIN_MARK) * belief, hue)


def _gaps(floor: Floor) -> Iterator[Peak]:
    """Yield each stretch where the floor meets the outside, and each gap that is pointed out."""
    pitch, peaks = floor.sight.pitch, _peaks(floor.sight, network.GAP)
    yield from ((cell, belief**2) for cell, belief in peaks)
    for stretch in clusters(floor.boundary(), max(2, pitch / 6))[: 4 * MOST_PEAKS]:
        middle = cell_at(stretch.mean(axis=0), floor.is_open.shape)
        near = [peak for peak in peaks if np.hypot(*(stretch - peak[0]).T).min() < pitch]
        width = np.hypot(*np.ptp(stretch, axis=0))
        if near:
            cell, belief = near[0]
            yield cell if width > pitch else middle, BARE_GAP + belief * (1 - BARE_GAP)
        elif floor.corridor / 3 < width < 3 * pitch:
            yield middle, BARE_GAP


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
