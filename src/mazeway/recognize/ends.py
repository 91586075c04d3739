"""Where a grid's ends may be: at its marks, at the gaps in its outer wall, or where numbers say.

The result is a list of pairs, the likeliest first. An end is clear if all of them agree on it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mazeway.errors import ANY_CELL, Choice, MazeError
from mazeway.files import Options
from mazeway.model import Cell, Cells, Header, Mask
from mazeway.recognize.customs import EITHER, END_MARKS, GOAL, GOALS, START, meaning, role
from mazeway.recognize.readings import MOST_OFFERED
from mazeway.recognize.symbols import MOST_LISTED, border, is_framed, listing

NAMES = "start", "goal"

WIDEST_GAP, ROOMY_DOOR = 0.25, 3
"""An opening wider than this share of the longer side, and than so many cells, is no door."""

MOST_GAPS = 100
"""An outer wall with more openings is only a row of posts."""


@dataclass(frozen=True, eq=False)
class Spot:
    """The cells of one end, and their mark if they have one. A guess is only ever offered."""

    cells: Cells
    mark: str = ""
    is_guess: bool = False

    @property
    def name(self) -> str | Cell:
        """What to give as `start` or `goal`."""
        return self.mark or tuple(self.cells[0].tolist())

    def meets(self, other: "Spot") -> bool:
        """Say whether the two share a cell."""
        shape = np.vstack([self.cells, other.cells]).max(axis=0) + 1
        keys = (np.ravel_multi_index(tuple(spot.cells.T), shape) for spot in (self, other))
        return bool(np.isin(*keys).any())


class Ends(NamedTuple):
    """A start and a goal. `is_assumed` says that only the reading order tells which is which."""

    start: Spot
    goal: Spot
    is_assumed: bool = False

    def turned(self) -> "Ends":
        """Return the pair the other way round."""
        return Ends(self.goal, self.start, self.is_assumed)

    def agrees(self, other: "Ends") -> bool:
        """Say whether two pairs are the same places, in either order."""
        return any(
            self.start.meets(a) and self.goal.meets(b) for a, b, _ in (other, other.turned())
        )


def find_ends(
    marks: Mapping[str, Cells], usual: list[tuple[str, str]], walls: Mask, stated: Sequence[Cells]
) -> list[Ends]:
    """Propose ends from a grid's marks, the `usual` pairs of them, its gaps and its coordinates."""
    pairs = [Ends(Spot(marks[a], a), Spot(marks[b], b)) for a, b in usual if {a, b} <= marks.keys()]
    plain = [each for each in pairs if meaning(each.goal.mark) in [*GOALS, "."]]
    if sure := [each for each in plain if len(each.goal.cells) == 1 or len(pairs) == 1]:
        return sure
    spots = _spots(marks, walls)
    if len(pairs) == 1 and {spot.mark for spot in spots} <= {"", *(s.mark for s in pairs[0][:2])}:
        return pairs
    named = {s for s in spots if role(s.mark) == START} or {
        s for s in spots if role(s.mark) == GOAL
    }
    pairs += [_in_order(*two) for two in combinations(spots, 2) if not named or named & {*two}]
    pairs.sort(key=lambda each: role(each.start.mark) - role(each.goal.mark))
    told = _on_the_floor(stated, walls)
    if confirmed := [each for each in told if any(map(each.agrees, pairs))]:
        return confirmed[:1]
    pairs = _distinct(told + pairs)
    if pairs and (marks or len(pairs) <= 2):  # with more, and no marks, the outer wall is chance
        return pairs
    corners = guess_corners(walls)
    if pairs or not spots:
        return _distinct([corners, *pairs])
    is_goal = role(spots[0].mark) == GOAL or spots[0].meets(corners.goal)
    start, goal = (corners.start, spots[0]) if is_goal else (spots[0], corners.goal)
    return [Ends(start, goal, role(spots[0].mark) == EITHER)]


def with_given(pairs: list[Ends], start: Spot | None, goal: Spot | None) -> list[Ends]:
    """Take the user's ends."""
    if start and goal:
        return [Ends(start, goal)]
    if start:
        return _distinct([Ends(start, spot) for spot in _partners(start, pairs, GOAL)])
    if goal:
        turned = [each.turned() for each in pairs]
        return _distinct([Ends(spot, goal) for spot in _partners(goal, turned, START)])
    return pairs


def clear_ends(pairs: list[Ends]) -> dict[str, Spot]:
    """Return the start and the goal, as far as they are clear."""
    has_guess = any(spot.is_guess for spot in pairs[0][:2])
    if (pairs[1:] or has_guess) and any(each.is_assumed for each in pairs):
        return {}
    sides = zip(NAMES, zip(*pairs, strict=True), strict=False)
    return {
        name: first
        for name, (first, *others) in sides
        if not first.is_guess and all(spot.name == first.name for spot in others)
    }


def ask_for_ends(
    maze: Header, options: Options, offers: Sequence[Choice] = (), marks: Sequence[str] = ()
) -> MazeError:
    """Make the question for the ends that neither the file nor the options give."""
    missing = [n for n in NAMES if getattr(maze, n) is None and getattr(options, n) is None]
    anywhere = dict.fromkeys(missing or NAMES, ANY_CELL)
    problem = f"where {'are' if len(anywhere) > 1 else 'is'} the {' and the '.join(anywhere)}?"
    hint = f", or name a mark: it has {listing(marks)}" if marks else ""
    if offers:
        advice = "Say {}. For others, say {}{}."
        return MazeError(problem, advice, list(offers[:MOST_OFFERED]), anywhere, hint)
    if maze.source.world and not options.frame:
        return MazeError(problem, "Say {}. For positions x,y on the map, add {world}.", anywhere)
    return MazeError(problem, "Say {}.", anywhere)


def _partners(given: Spot, pairs: list[Ends], wanted: int) -> list[Spot]:
    """List the other ends for a start, which may also show that a pair is meant the other way."""
    found = [other for own, other, _ in pairs if given.meets(own)]
    found += [own for own, other, turns in pairs if given.meets(other) and (turns or given.mark)]
    start, goal, is_assumed = pairs[0]
    if len(pairs) == 1 and not (is_assumed and (start.mark or goal.mark or goal.is_guess)):
        found = found or [goal]
    spots = [spot for each in pairs for spot in each[:2] if role(spot.mark) != -wanted]
    found = found or [spot for spot in spots if not spot.is_guess] or [goal]
    return [spot for spot in found if role(spot.mark) == wanted] or found


def _spots(marks: Mapping[str, Cells], walls: Mask) -> list[Spot]:
    """List what could be an end by itself: the marks that stand once, and the gaps."""
    lone = [Spot(at, mark) for mark, at in marks.items() if len(at) == 1 or mark in END_MARKS]
    lone = sorted(lone, key=lambda spot: role(spot.mark) == EITHER)[:MOST_LISTED]
    gaps = [gap for gap in map(Spot, _gaps(walls)) if not any(map(gap.meets, lone))]
    # Beside two marks, many gaps are no doors: the outer wall is chance.
    return lone if len(lone) >= 2 and len(gaps) > 2 else lone + gaps[:MOST_LISTED]


def _in_order(first: Spot, second: Spot) -> Ends:
    if role(first.mark) == role(second.mark):
        is_later = first.mark and first.cells[0].tolist() > second.cells[0].tolist()
        return Ends(second, first, True) if is_later else Ends(first, second, True)
    return Ends(first, second) if role(first.mark) < role(second.mark) else Ends(second, first)


def guess_corners(walls: Mask) -> Ends:
    """Guess the first open cell and the last, between which many unmarked mazes are meant."""
    places = [walls.argmin(), walls.size - 1 - walls.reshape(-1)[::-1].argmin()]
    cells = np.transpose(np.unravel_index(places, walls.shape)).astype(np.int32)
    return Ends(Spot(cells[:1], is_guess=True), Spot(cells[1:], is_guess=True))


def _on_the_floor(stated: Sequence[Cells], walls: Mask) -> list[Ends]:
    """Keep the ways to read a file's coordinates that put both ends on the floor.

    An end on a wall is an answer too, so the walls may confirm the first way, but no other.
    """
    inside = [pair for pair in stated if ((pair >= 0) & (pair < walls.shape)).all()]
    fitting = [pair for pair in inside if not walls[tuple(pair.T)].any()]
    fitting += [pair for pair in inside[:1] if fitting and pair is stated[0]]
    return _distinct([Ends(Spot(pair[:1]), Spot(pair[1:])) for pair in fitting])


def _distinct(pairs: list[Ends]) -> list[Ends]:
    """Drop each pair that an earlier one agrees with."""
    return [each for at, each in enumerate(pairs) if not any(map(each.agrees, pairs[:at]))]


def _gaps(walls: Mask) -> list[Cells]:
    """Find the openings in an outer wall, from the top left on. A bare corner is none."""
    if walls.ndim > 2 or not is_framed(walls):
        return []
    ring = np.stack(border(walls.shape), axis=1).astype(np.int32)
    ring = np.roll(ring, -walls[tuple(ring.T)].argmax(), axis=0)
    edges = np.flatnonzero(np.diff(~walls[tuple(ring.T)], append=False)) + 1
    gaps = [ring[first:last] for first, last in edges.reshape(-1, 2)]
    widest = max(ROOMY_DOOR, WIDEST_GAP * max(walls.shape))
    if len(gaps) > MOST_GAPS or any(len(gap) > widest for gap in gaps):
        return []
    last = np.subtract(walls.shape, 1)
    gaps = [gap for gap in gaps if not ((gap == 0) | (gap == last)).all()]
    return sorted(gaps, key=lambda gap: int(gap.sum(axis=1).min()))
