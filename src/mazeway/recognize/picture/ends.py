"""The ends: every place that may be one has a weight, and two that clearly lead are the ends."""

import math
from dataclasses import dataclass

from mazeway.model import Cell, Mask
from mazeway.recognize.picture.marks import HUES, RIM, Mark
from mazeway.recognize.picture.masks import Patch, around

MARK = 4  # the weight of a coloured mark
POINTED = 2.85  # of a gap with such a mark outside it
GAP = 2
BLOT = 1.5  # of a doubtful mark, or of each of two blots in the walls' shade
HINT = 1  # of any weaker sign
ODDITY = 0.9  # of what is never an end, but casts doubt on a hint
LEAD = 1.4  # the second place must outweigh the third so: a gap does a hint, but not a blot
REACH = 3  # how far outside its gap a mark may be, in corridors
CLOSE = 1.5  # how far apart two signs of one end may be
SPECK = 1 / 5  # a narrower mark may be a stray dot
STRAY = 1 / 100  # as is a lone one of less than this share of the picture's side
ON_FLOOR = 1 / 3  # a mark in a gap has at least this share of itself inside


@dataclass(frozen=True)
class Place:
    """A pixel that may be an end, and what is there. Of two, the lower `order` is the start."""

    cell: Cell
    what: str = "a gap"
    weight: float = GAP
    order: float = len(HUES) - 1.5  # after every colour but red
    gap: Cell | None = None
    is_dot: bool = False


def find_places(
    gaps: list[Place], hints: list[Place], marks: list[Mark], floor: Mask, corridor: float
) -> list[Place]:
    """Return the places, the weightiest first. Signs that stand close together are one place."""
    count = sum(mark.is_plain for mark in marks)
    marked = [place for mark in marks if (place := _place(mark, gaps, floor, corridor, count))]

    def is_sign_of(place: Place, other: Place) -> bool:
        # Two gaps are two, and so are two marks, unless they are among the letters of a word.
        is_word = len(marked) > 2 and place.order == other.order
        if (place in gaps and other in gaps) or (place.weight == MARK and not is_word):
            return False
        reach = (REACH if place.gap and place.order == other.order else CLOSE) * corridor
        return other.gap == (place.gap or place.cell) or math.dist(place.cell, other.cell) < reach

    places: list[Place] = []
    for place in sorted(marked + gaps + hints, key=lambda place: -place.weight):
        if not any(is_sign_of(place, other) for other in places):
            places.append(place)
    return places


def clear_ends(places: list[Place]) -> list[Place]:
    """Return the start and the goal if two places clearly lead, and else nothing."""
    _, second, third, *_ = [place.weight for place in places] + [0] * 3
    if second < max(HINT, LEAD * third):
        return []
    if [place.weight for place in places if place.what.endswith("mark")] == [MARK, ODDITY]:
        return []  # two marks were meant, but this reading has one of them off the floor
    return sorted(places[:2], key=lambda place: (place.order, sum(place.cell)))


def _place(mark: Mark, gaps: list[Place], floor: Mask, corridor: float, count: int) -> Place | None:
    """A mark on the floor is a place, and so is a dot outside a gap. A word stands for its gap.

    Beside a closed wall it is no end, but it casts doubt on weaker signs: a gap may be missed.
    """
    what = f"{'an' if mark.name == 'orange' else 'a'} {mark.name} mark"
    order, patch, free = list(HUES).index(mark.name), mark.patch, mark.patch.within(floor)
    away = {gap: patch.distance(gap.cell) for gap in gaps}
    gap = min(away, key=away.__getitem__, default=None)
    in_figure = count > 2 and not mark.is_dot and gap and away[gap] <= REACH * corridor
    if len(free.cells) > ON_FLOOR * len(patch.cells) and not mark.is_trail and not in_figure:
        is_sure = mark.is_plain and (count == 2 or mark.thickness > SPECK * corridor)
        gap_is_near = gap and away[gap] < CLOSE * corridor
        weight = MARK if is_sure else POINTED if gap_is_near else BLOT
        is_stray = count == 1 and mark.extent < STRAY * max(floor.shape) and corridor > RIM
        weight = ODDITY if is_stray and not gap_is_near else weight
        return Place(free.centre, what, weight, order, is_dot=mark.is_dot)
    if not mark.is_plain:
        return None
    if gap is None or away[gap] > REACH * corridor:
        window = around(patch.centre, mark.extent / 2 + REACH * corridor)
        near = Patch(window, floor[window])
        return Place(near.nearest(patch.centre), what, ODDITY, order) if near.mask.any() else None
    if gap.weight == GAP and mark.is_dot and math.dist(patch.centre, gap.cell) < REACH * corridor:
        return Place(patch.centre, what, POINTED, order, gap.cell)
    return Place(gap.cell, f"{gap.what} with {what}", POINTED, order, gap.cell)
