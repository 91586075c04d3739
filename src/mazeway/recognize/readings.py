"""Choosing among whole readings of a file, be it typed or a picture.

A reader proposes a few readings, and `choose` scores each by the same signs of a maze. It answers
only if one clearly wins. Otherwise it asks once, and offers the leaders as options to paste.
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
    """How much a reading looks like a maze, each from 0 to 1. Leave out what is not measured."""

    custom: float = 0
    """Its walls are what people usually draw walls with."""
    frame: float = 0
    """It has an outer wall."""
    connected: float = 0
    """Its floor is in one piece."""
    ends: float = 0
    """It has a start and a goal."""

    @property
    def score(self) -> float:
        """Their weighted sum."""
        return float(sum(a * b for a, b in zip(astuple(WEIGHTS), astuple(self), strict=True)))


WEIGHTS = Signs(custom=2, frame=1, connected=1, ends=1)
"""Custom counts double: many grids have no frame, and a maze's walls are in one piece too."""

CLEAR_LEAD = 0.75
"""The lead that wins: most of one whole sign, so that small differences never add up to it."""

PLAUSIBLE = 2.0
"""A rival this far behind is out of the running, even if only it joins the ends."""

MOST_OFFERED = 4
"""More readings than this make a question too long to read."""


@dataclass(frozen=True, eq=False)
class Reading:
    """One whole way to read a file: its maze, and the `options` that would ask for just that."""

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
    """Return the clear winner, or raise the question, which opens with `problem`."""
    found = leaders(readings)
    if len(found) > 1:
        raise MazeError(problem, "Say {}.", [each.options for each in found[:MOST_OFFERED]])
    return found[0]


def leaders(readings: Sequence[R]) -> list[R]:
    """Return the best reading, and then each that it does not clearly beat.

    "Unreachable" is an answer only if no plausible rival joins the ends.
    """
    best, *others = sorted(readings, key=lambda reading: -reading.score)
    rivals = [each for each in others if best.score - each.score < PLAUSIBLE]
    close = [each for each in rivals if best.score - each.score < CLEAR_LEAD]
    if rivals and best.joins_ends is False:
        close = [each for each in rivals if each in close or each.joins_ends]
    return [best, *close]
