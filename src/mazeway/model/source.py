"""What a maze remembers of the file that it was read from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from mazeway.errors import MazeError
from mazeway.model.geo.metric import Metric
from mazeway.model.geo.world import World
from mazeway.model.grid.cells import Cells
from mazeway.model.marks import Symbols

Axes: TypeAlias = tuple[tuple[str, Any], ...]
"""The name and the coordinates of each axis, where a maze was read from a labelled array."""


class SourceInfo(NamedTuple):
    """The public part of a `Source`, as `maze.source` returns it."""

    summary: str
    question: MazeError | None


@dataclass(frozen=True, eq=False)
class Source:
    """Information about a maze's file that is needed after reading it.

    Attributes:
        summary: how the file was read, in a few words.
        files: every file that was read. No output may overwrite one.
        marks: the cells of each character that can name a start or a goal.
        original: the text or picture to draw a route on. `mazeway.show` defines its type.
        question: the error to raise on solving without ends, if the file left them unclear.
        metric: the lengths of steps on the globe. It is ignored if the spacing is changed.
        symbols: the symbol of every cell of a text maze.
        value_unit: the unit that the file states for its numbers, used if they are heights.
    """

    summary: str = ""
    files: tuple[Path, ...] = ()
    unit: str | None = None
    world: World | None = None
    marks: Mapping[str, Cells] = field(default_factory=dict)
    original: object = None
    question: MazeError | None = None
    metric: Metric | None = None
    axes: Axes = ()
    symbols: Symbols | None = None
    value_unit: str = ""
