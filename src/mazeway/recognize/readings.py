"""Choosing among the possible readings of a typed maze or a picture.

A reader proposes a few readings, and `choose` scores each by how much it looks like a maze. If one
clearly wins, it is returned. Otherwise the user is asked, and is offered the options that select
each of the best readings.
"""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import TypeVar

from mazeway.errors import Choice, MazeError
from mazeway.model import Maze
from mazeway.search.api import solve


@dataclass(frozen=True)
class Signs:
    """Evidence that a reading is right.

    Each sign is from 0 to 1, and is 0 if it was not measured.
    """

    custom: float = 0
    """Its walls are drawn with what people conventionally use for walls."""
    frame: float = 0
    """It has an outer wall."""
    connected: float = 0
    """Its floor is connected."""
    ends: float = 0
    """It has a start and a goal."""

    @property
    def score(self) -> float:
        """Their weighted sum."""
        return float(sum(a * b for a, b in zip(astuple(WEIGHTS), astuple(self), strict=True)))


WEIGHTS = Signs(custom=2, frame=1, connected=1, ends=1)
"""Convention counts double: many grids have no outer wall, and walls are often connected too."""

CLEAR_LEAD = 0.75
"""The lead in score that wins without a question. Small differences in the signs stay below it."""

PLAUSIBLE = 2.0
"""A reading that is this far behind is ruled out, even if it is the only one with a route."""

MAX_OFFERED = 4
"""More readings than this make a question too long to read."""


@dataclass(frozen=True, eq=False)
class Reading:
    """One complete way to read a file: its maze, and the `options` that select it."""

    maze: Maze
    options: Choice
    signs: Signs

    @property
    def score(self) -> float:
        """The weighted sum of the signs."""
        return self.signs.score

    @cached_property
    def joins_ends(self) -> bool | None:
        """Whether a route leads from the start to the goal; None if one of them is unknown."""
        if self.maze.start is None or self.maze.goal is None:
            return None
        return solve(self.maze, shortest=False).found


R = TypeVar("R", bound=Reading)


def choose(readings: Sequence[R], problem: str) -> R:
    """Return the reading that clearly wins, or else raise a question that states `problem`."""
    found = leaders(readings)
    if len(found) > 1:
        raise MazeError(problem, "Say {}.", [each.options for each in found[:MAX_OFFERED]])
    return found[0]


def leaders(readings: Sequence[R]) -> list[R]:
    """Return the best reading, followed by each that it does not clearly beat.

    If the best reading has no route between its ends, it does not beat a plausible one that has.
    """
    best, *others = sorted(readings, key=lambda reading: -reading.score)
    rivals = [each for each in others if best.score - each.score < PLAUSIBLE]
    close = [each for each in rivals if best.score - each.score < CLEAR_LEAD]
    if rivals and best.joins_ends is False:
        close = [each for each in rivals if each in close or each.joins_ends]
    return [best, *close]
