"""Where a grid's ends may be: at its marks, at the gaps in its outer wall, or where numbers say."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from mazeway.errors import ANY_CELL, Choice, MazeError
from mazeway.files import Options
from mazeway.model import Cell, Cells, Mask, Maze
from mazeway.recognize.customs import END_MARKS, GOALS, STARTS, meaning
from mazeway.recognize.readings import MOST_OFFERED
from mazeway.recognize.symbols import MOST_LISTED, border, is_framed, listing

WIDEST_GAP, ROOMY_DOOR = 0.25, 3
"""An opening wider than this share of the longer side, and than so many cells, is no door."""

MOST_GAPS = 100
"""An outer wall with more openings is only a row of posts."""

START, EITHER, GOAL = -1, 0, 1
"""What custom takes a place for."""


@dataclass(frozen=True, eq=False)
class Spot:
    """The cells of one end, and their mark if they have one."""

    cells: Cells
    mark: str = ""

    @property
    def name(self) -> str | Cell:
        """What to give as `start` or `goal`."""
        return self.mark or tuple(self.cells[0].tolist())

    @property
    def end(self) -> Cells:
        """The cell, or the cells, as `Maze` takes them."""
        return self.cells[0] if len(self.cells) == 1 else self.cells

    @property
    def role(self) -> int:
        """START, EITHER or GOAL."""
        return (meaning(self.mark) in [*GOALS, "3"]) - (meaning(self.mark) in [*STARTS, "2"])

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

    def beyond(self, maze: Maze) -> Choice:
        """Name those of the two that a maze does not have yet."""
        spots = {"start": self.start, "goal": self.goal}.items()
        return {n: spot.name for n, spot in spots if not np.array_equal(getattr(maze, n), spot.end)}

    def agrees(self, other: "Ends") -> bool:
        """Say whether two pairs are the same places, in either order."""
        return any(self.start.meets(a) and self.goal.meets(b) for a, b in (other[:2], other[1::-1]))


@dataclass(frozen=True)
class Candidates:
    """The `pairs` that may be a grid's ends, the likeliest first: one alone is the answer.

    `spots` are what could be an end by itself: the marks that stand once, and the gaps.
    A `start` or a `goal` may be clear though the other is not.
    """

    pairs: list[Ends]
    spots: Sequence[Spot] = ()
    start: Spot | None = None
    goal: Spot | None = None

    @property
    def known(self) -> tuple[Spot | None, Spot | None]:
        """The start and the goal, as far as they are clear."""
        return self.pairs[0][:2] if len(self.pairs) == 1 else (self.start, self.goal)

    @property
    def is_assumed(self) -> bool:
        """Whether the two places are clear, but only the reading order tells which is the start."""
        return len(self.pairs) == 1 and self.pairs[0].is_assumed

    @property
    def marks(self) -> list[str]:
        """The marks of the likeliest ends."""
        return [spot.mark for spot in (self.pairs[0][:2] if self.pairs else self.known) if spot]

    def either_way(self) -> "Candidates":
        """Leave open which of the two ends is the start."""
        start, goal, _ = self.pairs[0]
        return Candidates([Ends(start, goal), Ends(goal, start)])

    def given(self, start: Spot | None, goal: Spot | None) -> "Candidates":
        """Take the user's ends. One alone may show which way round a pair is meant."""
        if start and goal:
            return Candidates([Ends(start, goal)])
        if not (given := start or goal):
            return self
        role = GOAL if start else START
        pairs = [each if start else Ends(each.goal, each.start, each[2]) for each in self.pairs]
        found = [other for own, other, _ in pairs if given.meets(own)]
        found += [own for own, other, free in pairs if given.meets(other) and (free or given.mark)]
        if len(pairs) == 1 and not (self.is_assumed and any(self.marks)):
            found = found or [pairs[0].goal]
        found = found or [s for s in self.spots if s.role != -role and not s.meets(given)]
        found = [spot for spot in found if spot.role == role] or found
        pairs = _distinct([Ends(start or spot, goal or spot) for spot in found])
        return Candidates(pairs, start=start, goal=goal)

    def put_in(self, maze: Maze) -> Maze:
        """Give a maze the ends that are clear."""
        ends = zip(("start", "goal"), self.known, strict=True)
        return maze.replace(**{name: spot.end for name, spot in ends if spot})

    def question(
        self, maze: Maze, marks: Collection[str], walls: Mask, options: Options
    ) -> MazeError | None:
        """Ask for the ends that a maze lacks. Where no mark tells, they are often its corners."""
        if len(self.pairs) == 1:
            return None
        pairs, (first, last), (start, goal) = self.pairs, _corners(walls), self.known
        if not pairs or not (marks or start or goal or len(pairs) == 2):
            pairs = _distinct([Ends(start or first, goal or last), *pairs])
        offers = [pair.beyond(maze) for pair in pairs]
        others = [
            mark for mark in marks if mark not in [spot.mark for spot in (start, goal) if spot]
        ]
        return ask_for_ends(maze.start, maze.goal, options, offers, others)


def find_ends(
    marks: Mapping[str, Cells], usual: list[tuple[str, str]], walls: Mask, stated: Sequence[Cells]
) -> Candidates:
    """Propose ends from a grid's marks, the `usual` pairs of them, its gaps and its coordinates."""
    lone = [Spot(at, mark) for mark, at in marks.items() if len(at) == 1 or mark in END_MARKS]
    if sum(len(marks.get(arrow, ())) for arrow in "<>^v") > 2:  # slopes or belts
        lone = [spot for spot in lone if spot.mark not in "<>^v"]
    lone = sorted(lone, key=lambda spot: spot.role == EITHER)[:MOST_LISTED]
    gaps = [gap for gap in map(Spot, _gaps(walls)) if not any(map(gap.meets, lone))]
    is_broken = len(lone) >= 2 and len(gaps) > 2
    spots = lone + ([] if is_broken else gaps[:MOST_LISTED])
    usual = [pair for pair in usual if {*pair} <= marks.keys()]
    pairs = [Ends(Spot(marks[start], start), Spot(marks[goal], goal)) for start, goal in usual]
    plain = [each for each in pairs if meaning(each.goal.mark) in [*GOALS, "."]]
    if sure := [each for each in plain if len(each.goal.cells) == 1 or pairs == [each]]:
        pairs = sure
    elif len(pairs) != 1 or any(spot.mark not in usual[0] for spot in lone):
        pairs = _by_structure(pairs, spots, _on_the_floor(stated, walls))
    starts, goals = ([spot for spot in spots if spot.role == role] for role in (START, GOAL))
    start, goal = (each[0] if len(each) == 1 else None for each in (starts, goals))
    return Candidates(pairs, spots, start, None if start and pairs else goal)


def _by_structure(usual: list[Ends], spots: list[Spot], stated: list[Ends]) -> list[Ends]:
    """Pair any two spots. Coordinates in the file settle it, if they agree with a pair."""
    starts = {spot for spot in spots if spot.role == START}
    twos = [two for two in combinations(spots, 2) if not starts or starts.intersection(two)]
    pairs = usual + [_in_order(*two) for two in twos]
    pairs.sort(key=lambda each: each.start.role - each.goal.role)
    if confirmed := [each for each in stated if any(map(each.agrees, pairs))]:
        return confirmed[:1]
    pairs += [Ends(each.start, spot) for each, spot in product(stated, spots) if spot.mark]
    return _distinct(stated + pairs)


def ask_for_ends(
    start: object,
    goal: object,
    options: Options,
    offers: Sequence[Choice] = (),
    marks: Sequence[str] = (),
) -> MazeError:
    """Make the question for the ends that neither the file nor the options give."""
    ends = ("start", start, options.start), ("goal", goal, options.goal)
    missing = [name for name, end, given in ends if end is None and given is None]
    missing = missing or ["start", "goal"]
    problem = f"where {'are' if missing[1:] else 'is'} the {' and the '.join(missing)}?"
    anywhere = dict.fromkeys(missing, ANY_CELL)
    hint = f", or name a mark: it has {listing(marks)}" if marks else ""
    if offers:
        advice = "Say {}. For others, say {}{}."
        return MazeError(problem, advice, list(offers[:MOST_OFFERED]), anywhere, hint)
    return MazeError(problem, "Say {}{}.", anywhere, hint)


def _in_order(first: Spot, second: Spot) -> Ends:
    if first.role == second.role:
        is_later = first.mark and first.cells[0].tolist() > second.cells[0].tolist()
        return Ends(second, first, True) if is_later else Ends(first, second, True)
    return Ends(first, second) if first.role < second.role else Ends(second, first)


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


def _corners(walls: Mask) -> tuple[Spot, Spot]:
    """Return the first open cell and the last, between which many unmarked mazes are meant."""
    flat = walls.reshape(-1)
    places = [flat.argmin(), flat.size - 1 - flat[::-1].argmin()]
    cells = np.transpose(np.unravel_index(places, walls.shape)).astype(np.int32)
    return Spot(cells[:1]), Spot(cells[1:])
