"""The possible readings of a grid of symbols, each scored by how much it looks like a maze."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from mazeway.errors import Choice, MazeError
from mazeway.model import Maze
from mazeway.search.api import solve

CLEAR_LEAD = 0.75
"""The lead in score that wins without a question. Small differences in the signs stay below it."""

PLAUSIBLE = 2.0
"""A reading that is this far behind is ruled out, even if it is the only one with a route."""

MAX_OFFERED = 4
"""More readings than this make a question too long to read."""


class Signs(NamedTuple):
    """Evidence that some walls are right. Each sign is from 0 to 1, and 0 if it was not measured.

    Attributes:
        custom: they are drawn with what people conventionally use for walls.
        frame: they make an outer wall.
        connected: the floor between them is connected.
    """

    custom: float = 0
    frame: float = 0
    connected: float = 0

    @property
    def score(self) -> float:
        """Their sum. Convention counts double, as many grids have no outer wall."""
        return 2 * self.custom + self.frame + self.connected


@dataclass(frozen=True, eq=False)
class Reading:
    """One complete way to read a grid.

    Attributes:
        maze: the maze with the user's rules applied, on which routes are tried.
        answer: the same maze without those rules, which `read` applies later.
        options: the options that select this reading.
        walls, floor: the symbols that are taken for each.
        extra_symbols: the symbols that are neither of those, nor ends, links or arrows.
    """

    maze: Maze
    answer: Maze
    options: Choice
    walls: list[str]
    floor: list[str]
    extra_symbols: list[str]
    signs: Signs = field(default_factory=Signs)

    @property
    def question(self) -> MazeError | None:
        """The question that asks for the ends, or None if they are clear."""
        return self.answer._source.question

    @property
    def score(self) -> float:
        """The score of the signs, plus 1 if a route joins the ends."""
        return self.signs.score + bool(self.joins_ends)

    @cached_property
    def joins_ends(self) -> bool | None:
        """Whether a route leads from the start to the goal; None if one of them is unknown."""
        if self.maze.start is None or self.maze.goal is None:
            return None
        return solve(self.maze, shortest=False).found

    @cached_property
    def length(self) -> float | None:
        """The length of the best route: inf if there is none, None if the ends are unclear."""
        if self.question:
            return None
        route = solve(self.maze)
        return route.length if route else math.inf


def leaders(readings: Sequence[Reading]) -> list[Reading]:
    """Return the best reading, followed by each that it does not clearly beat.

    If the best reading has no route between its ends, it does not beat a plausible one that has.
    """
    best, *others = sorted(readings, key=lambda reading: -reading.score)
    rivals = [each for each in others if best.score - each.score < PLAUSIBLE]
    close = [each for each in rivals if best.score - each.score < CLEAR_LEAD]
    if rivals and best.joins_ends is False:
        close = [each for each in rivals if each in close or each.joins_ends]
    return [best, *close]
