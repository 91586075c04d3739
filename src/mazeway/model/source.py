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
    """A maze's file, as far as later steps need it.

    `summary` says in a few words how it was read. `files` are all that were read, which no output
    may replace. `marks` are the cells of each character that can name an end. `original` is the
    drawing or picture to draw a route on, in a type of the module that draws it. `question`
    asks for the ends where the file leaves them unclear, and is raised on solving without them.
    `metric` gives steps their lengths on the ground, for as long as the maze has its spacing.
    `symbols` are those of every cell of a typed maze. `value_unit` is the unit that the file
    states for its numbers, which counts if they are heights.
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
