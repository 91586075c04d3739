"""What a maze remembers of the file that it was read from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from mazeway.errors import MazeError
from mazeway.model.geo.metric import Metric
from mazeway.model.geo.world import World
from mazeway.model.grid.cells import Cells
from mazeway.model.marks import Symbols

Axes: TypeAlias = tuple[tuple[str, Any], ...]
"""The name and the coordinates of each axis, where a maze was read from a labelled array."""


@dataclass(frozen=True, eq=False)
class Source:
    """Information about a maze's file that is needed after reading it.

    Only `summary` and `question` are public. The other attributes may change in any release.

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
    files: tuple[Path, ...] = field(default=(), repr=False)
    unit: str | None = field(default=None, repr=False)
    world: World | None = field(default=None, repr=False)
    marks: Mapping[str, Cells] = field(default_factory=dict, repr=False)
    original: object = field(default=None, repr=False)
    question: MazeError | None = None
    metric: Metric | None = field(default=None, repr=False)
    axes: Axes = field(default=(), repr=False)
    symbols: Symbols | None = field(default=None, repr=False)
    value_unit: str = field(default="", repr=False)
