"""Finding a grid's ends: at its marks, at gaps in its outer wall, or at stated coordinates.

The result is a list of candidate pairs, the likeliest first. An end is *clear* if all the pairs
agree on it. Otherwise the user is asked.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mazeway.errors import ANY_CELL, Choice, MazeError
from mazeway.files import Options
from mazeway.model import Cell, Cells, Mask, MazeSpec, are_among
from mazeway.recognize.conventions import EITHER, END_MARKS, GOAL, GOALS, START, end_role, meaning
from mazeway.recognize.readings import MAX_OFFERED
from mazeway.recognize.symbols import MAX_LISTED, border, is_framed, listing

NAMES = "start", "goal"

MAX_GAP_SHARE, MAX_DOOR_WIDTH = 0.25, 3
"""A door is at most this share of the longer side, or this many cells if that is more."""

MAX_GAPS = 100
"""With more openings than this, the border is a row of posts and not an outer wall."""


@dataclass(frozen=True, eq=False)
class Place:
    """The cells of one end, and their mark if they have one.

    If `is_guess`, nothing in the file points to this place. It may be offered, but is never chosen.
    """

    cells: Cells
    mark: str = ""
    is_guess: bool = False

    @property
    def name(self) -> str | Cell:
        """The value to give as `start` or `goal` for this place."""
        return self.mark or tuple(self.cells[0].tolist())

    def overlaps(self, other: "Place") -> bool:
        """Return whether the two share a cell."""
        return bool(are_among(self.cells, other.cells).any())


class Ends(NamedTuple):
    """A start and a goal. `is_assumed` is true if only the reading order says which is which."""

    start: Place
    goal: Place
    is_assumed: bool = False

    def swapped(self) -> "Ends":
        """Return the pair with its start and goal exchanged."""
        return Ends(self.goal, self.start, self.is_assumed)

    def has_same_places(self, other: "Ends") -> bool:
        """Return whether two pairs are the same places, in either order."""
        return any(
            self.start.overlaps(a) and self.goal.overlaps(b) for a, b, _ in (other, other.swapped())
        )


def find_ends(
    marks: Mapping[str, Cells], usual: list[tuple[str, str]], walls: Mask, stated: Sequence[Cells]
) -> list[Ends]:
    """List the candidate pairs of ends, the likeliest first.

    `marks` has the cells of each mark, and `usual` the conventional pairs of marks. `stated` has
    each way to read the coordinates that the file gives, as a start and a goal.
    """
    pairs = [
        Ends(Place(marks[a], a), Place(marks[b], b)) for a, b in usual if {a, b} <= marks.keys()
    ]
    # A usual start with G, E or Pac-Man's dots settles it, whatever else the grid holds.
    plain = [each for each in pairs if meaning(each.goal.mark) in [*GOALS, "."]]
    if sure := [each for each in plain if len(each.goal.cells) == 1 or len(pairs) == 1]:
        return sure
    places = _candidate_places(marks, walls)
    lone_marks = {place.mark for place in places} - {""}
    if len(pairs) == 1 and lone_marks <= {pairs[0].start.mark, pairs[0].goal.mark}:
        return pairs
    # Otherwise pair up all the places. If one is a usual start or goal, each pair includes it.
    starts = {place for place in places if end_role(place.mark) == START}
    named = starts or {place for place in places if end_role(place.mark) == GOAL}
    pairs += [_ordered(*two) for two in combinations(places, 2) if not named or named & {*two}]
    pairs.sort(key=lambda each: end_role(each.start.mark) - end_role(each.goal.mark))
    # Stated coordinates are clear if marks or gaps confirm one reading of them.
    stated_pairs = _stated_pairs(stated, walls)
    if confirmed := [each for each in stated_pairs if any(map(each.has_same_places, pairs))]:
        return confirmed[:1]
    pairs = _distinct(stated_pairs + pairs)
    # With many gaps and no marks, the border is not a real outer wall, so corners come first.
    if pairs and (marks or len(pairs) <= 2):
        return pairs
    corners = guess_corners(walls)
    if pairs or not places:
        return _distinct([corners, *pairs])
    # There is only one place, so offer it with a corner.
    is_goal = end_role(places[0].mark) == GOAL or places[0].overlaps(corners.goal)
    start, goal = (corners.start, places[0]) if is_goal else (places[0], corners.goal)
    return [Ends(start, goal, end_role(places[0].mark) == EITHER)]


def with_given(pairs: list[Ends], start: Place | None, goal: Place | None) -> list[Ends]:
    """Put the ends that the user gave into the candidate pairs."""
    if start and goal:
        return [Ends(start, goal)]
    if start:
        return _distinct([Ends(start, place) for place in _other_ends(start, pairs, GOAL)])
    if goal:
        swapped = [each.swapped() for each in pairs]
        return _distinct([Ends(place, goal) for place in _other_ends(goal, swapped, START)])
    return pairs


def clear_ends(pairs: list[Ends]) -> dict[str, Place]:
    """Return the ends on which all the pairs agree, under the keys "start" and "goal"."""
    has_guess = any(place.is_guess for place in pairs[0][:2])
    if (pairs[1:] or has_guess) and any(each.is_assumed for each in pairs):
        return {}
    sides = zip(NAMES, zip(*pairs, strict=True), strict=False)
    return {
        name: first
        for name, (first, *others) in sides
        if not first.is_guess and all(place.name == first.name for place in others)
    }


def ask_for_ends(
    maze: MazeSpec, options: Options, offers: Sequence[Choice] = (), marks: Sequence[str] = ()
) -> MazeError:
    """Make the question for the ends that neither the file nor the options give."""
    missing = [n for n in NAMES if getattr(maze, n) is None and getattr(options, n) is None]
    anywhere = dict.fromkeys(missing or NAMES, ANY_CELL)
    problem = f"where {'are' if len(anywhere) > 1 else 'is'} the {' and the '.join(anywhere)}?"
    hint = f", or name a mark: it has {listing(marks)}" if marks else ""
    if offers:
        advice = "Say {}. For others, say {}{}."
        return MazeError(problem, advice, list(offers[:MAX_OFFERED]), anywhere, hint)
    if maze._source.world and not options.frame:
        return MazeError(problem, "Say {}. For positions x,y on the map, add {world}.", anywhere)
    return MazeError(problem, "Say {}.", anywhere)


def _other_ends(given: Place, pairs: list[Ends], wanted: int) -> list[Place]:
    """List the candidates for one end, when the user has given the other.

    Each pair has the given kind of end first, and `wanted` is the role of the missing one. The
    given end may also show that a pair is meant the other way round.
    """
    # First choice: the partner of the given end in any pair.
    found = [other for own, other, _ in pairs if given.overlaps(own)]
    reversible = [pair for pair in pairs if pair.is_assumed or given.mark]
    found += [own for own, other, _ in reversible if given.overlaps(other)]
    # Second: the other end of the only pair, unless that pair could be either way round.
    start, goal, is_assumed = pairs[0]
    if len(pairs) == 1 and not (is_assumed and (start.mark or goal.mark or goal.is_guess)):
        found = found or [goal]
    # Last: any place whose mark is not usually the given kind of end.
    places = [place for each in pairs for place in each[:2] if end_role(place.mark) != -wanted]
    found = found or [place for place in places if not place.is_guess] or [goal]
    return [place for place in found if end_role(place.mark) == wanted] or found


def _candidate_places(marks: Mapping[str, Cells], walls: Mask) -> list[Place]:
    """List the places that could be an end: marks that appear once, and gaps in the outer wall."""
    lone = [Place(at, mark) for mark, at in marks.items() if len(at) == 1 or mark in END_MARKS]
    lone = sorted(lone, key=lambda place: end_role(place.mark) == EITHER)[:MAX_LISTED]
    gaps = [gap for gap in map(Place, _gaps(walls)) if not any(map(gap.overlaps, lone))]
    # With many gaps, the border is not a real outer wall, so two marks are likelier ends.
    return lone if len(lone) >= 2 and len(gaps) > 2 else lone + gaps[:MAX_LISTED]


def _ordered(first: Place, second: Place) -> Ends:
    """Make a pair of two places: by the usual roles of their marks, or else in reading order."""
    if end_role(first.mark) == end_role(second.mark):
        is_later = first.mark and first.cells[0].tolist() > second.cells[0].tolist()
        return Ends(second, first, True) if is_later else Ends(first, second, True)
    is_in_order = end_role(first.mark) < end_role(second.mark)
    return Ends(first, second) if is_in_order else Ends(second, first)


def guess_corners(walls: Mask) -> Ends:
    """Guess the first open cell and the last, which are the ends of many unmarked mazes."""
    indices = [walls.argmin(), walls.size - 1 - walls.reshape(-1)[::-1].argmin()]
    cells = np.transpose(np.unravel_index(indices, walls.shape)).astype(np.int32)
    return Ends(Place(cells[:1], is_guess=True), Place(cells[1:], is_guess=True))


def _stated_pairs(stated: Sequence[Cells], walls: Mask) -> list[Ends]:
    """Return the readings of a file's coordinates that put both ends on the floor.

    The first reading, (row, col) from 0, is the default. An end may really be on a wall, so the
    default stays a candidate if another reading fits, and the user is then asked.
    """
    inside = [pair for pair in stated if ((pair >= 0) & (pair < walls.shape)).all()]
    fitting = [pair for pair in inside if not walls[tuple(pair.T)].any()]
    fitting += [pair for pair in inside[:1] if fitting and pair is stated[0]]
    return _distinct([Ends(Place(pair[:1]), Place(pair[1:])) for pair in fitting])


def _distinct(pairs: list[Ends]) -> list[Ends]:
    """Remove each pair that has the same places as an earlier one."""
    return [each for at, each in enumerate(pairs) if not any(map(each.has_same_places, pairs[:at]))]


def _gaps(walls: Mask) -> list[Cells]:
    """Find the openings in the outer wall, from the top left. A missing corner does not count."""
    if walls.ndim > 2 or not is_framed(walls):
        return []
    ring = np.stack(border(walls.shape), axis=1).astype(np.int32)
    ring = np.roll(ring, -walls[tuple(ring.T)].argmax(), axis=0)
    edges = np.flatnonzero(np.diff(~walls[tuple(ring.T)], append=False)) + 1
    gaps = [ring[first:last] for first, last in edges.reshape(-1, 2)]
    widest = max(MAX_DOOR_WIDTH, MAX_GAP_SHARE * max(walls.shape))
    if len(gaps) > MAX_GAPS or any(len(gap) > widest for gap in gaps):
        return []
    last = np.subtract(walls.shape, 1)
    gaps = [gap for gap in gaps if not ((gap == 0) | (gap == last)).all()]
    return sorted(gaps, key=lambda gap: int(gap.sum(axis=1).min()))
