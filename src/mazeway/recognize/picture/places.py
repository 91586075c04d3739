"""The places that may be a maze's ends. Each has a weight, and two must clearly be heaviest."""

import math
from dataclasses import dataclass

from mazeway.model import Cell
from mazeway.recognize.picture.colours import HUES

# The weights of signs that are seen for certain.
COLOURED_MARK, MARKED_GAP, GAP, PLAIN_MARK, CENTRE = 4, 3, 2, 1.4, 1.25
LEAST_WEIGHT = 0.7  # of an end
LEAD = 1.35  # the second weight must be this many times the third


@dataclass(frozen=True)
class Place:
    """A candidate for an end. `hue` is that of its mark, if the mark is coloured."""

    cell: Cell
    kind: str = "gap"
    weight: float = GAP
    hue: str | None = None

    @property
    def what(self) -> str:
        """Its name in a message."""
        mark = f"{'an' if self.hue == 'orange' else 'a'} {self.hue + ' ' if self.hue else ''}mark"
        gap = f"a gap with {mark}" if self.hue else "a gap"
        return {"mark": mark, "gap": gap, "centre": "the centre"}[self.kind]


def heaviest_first(places: list[Place]) -> list[Place]:
    return sorted(places, key=lambda place: -place.weight)


def choose_ends(places: list[Place], start: Cell | None, goal: Cell | None) -> list[Place]:
    """Return the start and the goal, or [] if they are unclear.

    If only one is given, the other is whichever of the two clear places is further from it.
    """
    _, second, third, *_ = [place.weight for place in places] + [0] * 3
    found = in_order(places[:2]) if second >= max(LEAST_WEIGHT, LEAD * third) else []
    if not (cell := start or goal):
        return found
    further = sorted(found, key=lambda place: math.dist(place.cell, cell))[1:]
    ends = [end for given in (start, goal) for end in ([Place(given)] if given else further)]
    return ends if len(ends) == 2 else []


def in_order(pair: list[Place]) -> list[Place]:
    """Put the start first: cool colours before none and warm ones after, and then from top left."""
    hues = list(HUES)

    def rank(place: Place) -> tuple[float, int]:
        return hues.index(place.hue) if place.hue else hues.index("blue") + 0.5, sum(place.cell)

    return sorted(pair, key=rank)
