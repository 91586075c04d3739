"""Find the start and the goal. Each candidate has a weight, and two must clearly be heaviest."""

import math
from dataclasses import dataclass

from mazeway.model import Cell, Mask
from mazeway.recognize.picture.marks import HUES, RIM, Mark
from mazeway.recognize.picture.masks import Patch, around

MARK = 4  # the weight of a coloured mark
MARKED_GAP = 2.85  # the weight of a gap with a coloured mark outside it
GAP = 2  # the weight of a gap in the outer wall
BLOT = 1.5  # the weight of a doubtful mark, or of each of two blots in the walls' colour
HINT = 1  # the weight of any weaker sign
DECOY = 0.9  # the weight of something that is never an end, but makes a hint doubtful
# The second weight must be this many times the third. So a gap beats a hint, but not a blot.
LEAD = 1.4
REACH = 3  # how far outside its gap a mark may be, in corridors
CLOSE = 1.5  # the maximum distance between two signs of the same end, in corridors
SPECK = 1 / 5  # in corridors: a narrower mark may be a stray dot
STRAY = 1 / 100  # a single mark below this fraction of the picture's side may be a stray dot
ON_FLOOR = 1 / 3  # a mark is on the floor if more than this fraction of it is


@dataclass(frozen=True)
class Place:
    """A candidate for an end. `what` describes it, and the lower `order` is the start."""

    cell: Cell
    what: str = "a gap"
    weight: float = GAP
    order: float = list(HUES).index("blue") + 0.5  # after the cool colours, before the warm
    gap: Cell | None = None
    is_dot: bool = False


def find_places(
    gaps: list[Place], hints: list[Place], marks: list[Mark], floor: Mask, corridor: float
) -> list[Place]:
    """Return the candidates, heaviest first. Signs that are close together are merged."""
    count = sum(mark.is_certain for mark in marks)
    marked = [place for mark in marks if (place := _place(mark, gaps, floor, corridor, count))]

    def is_same_end(place: Place, other: Place) -> bool:
        # Never merge two gaps, or two marks unless they are letters of a word.
        is_word = len(marked) > 2 and place.order == other.order
        if (place in gaps and other in gaps) or (place.weight == MARK and not is_word):
            return False
        reach = (REACH if place.gap and place.order == other.order else CLOSE) * corridor
        return other.gap == (place.gap or place.cell) or math.dist(place.cell, other.cell) < reach

    places: list[Place] = []
    for place in sorted(marked + gaps + hints, key=lambda place: -place.weight):
        if not any(is_same_end(place, other) for other in places):
            places.append(place)
    return places


def obvious_ends(places: list[Place]) -> list[Place]:
    """Return the start and the goal if two places are clearly heaviest, or an empty list."""
    _, second, third, *_ = [place.weight for place in places] + [0] * 3
    if second < max(HINT, LEAD * third):
        return []
    if [place.weight for place in places if place.what.endswith("mark")] == [MARK, DECOY]:
        return []  # two marks were meant, but this reading has one of them off the floor
    return sorted(places[:2], key=lambda place: (place.order, sum(place.cell)))


def _place(mark: Mark, gaps: list[Place], floor: Mask, corridor: float, count: int) -> Place | None:
    """Return the candidate that a mark indicates, or None.

    A mark on the floor, or a dot outside a gap, is itself the candidate. For a word outside a gap,
    the gap is. A mark beside a closed wall is a decoy, because it suggests that a gap was missed.
    """
    what = f"{'an' if mark.name == 'orange' else 'a'} {mark.name} mark"
    order, patch, free = list(HUES).index(mark.name), mark.patch, mark.patch.within(floor)
    away = {gap: patch.distance(gap.cell) for gap in gaps}
    gap = min(away, key=away.__getitem__, default=None)
    in_figure = count > 2 and not mark.is_dot and gap and away[gap] <= REACH * corridor
    if len(free.cells) > ON_FLOOR * len(patch.cells) and not mark.is_trail and not in_figure:
        is_sure = mark.is_certain and (count == 2 or mark.thickness > SPECK * corridor)
        gap_is_near = gap and away[gap] < CLOSE * corridor
        weight = MARK if is_sure else MARKED_GAP if gap_is_near else BLOT
        is_stray = count == 1 and mark.extent < STRAY * max(floor.shape) and corridor > RIM
        weight = DECOY if is_stray and not gap_is_near else weight
        return Place(free.centre, what, weight, order, is_dot=mark.is_dot)
    if not mark.is_certain:
        return None
    if gap is None or away[gap] > REACH * corridor:
        window = around(patch.centre, mark.extent / 2 + REACH * corridor)
        near = Patch(window, floor[window])
        return Place(near.nearest(patch.centre), what, DECOY, order) if near.mask.any() else None
    if gap.weight == GAP and mark.is_dot and math.dist(patch.centre, gap.cell) < REACH * corridor:
        return Place(patch.centre, what, MARKED_GAP, order, gap.cell)
    return Place(gap.cell, f"{gap.what} with {what}", MARKED_GAP, order, gap.cell)
