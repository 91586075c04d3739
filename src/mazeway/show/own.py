"""Cells that a user supplies in place of a `Route`, such as a student's solution."""

import math
from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from typing import Any

import numpy as np

from mazeway.model import MazeSpec, Route, cells_in, check_route, is_shapes
from mazeway.typing import CellsLike


@dataclass(eq=False, repr=False)
class OwnCells(Route):
    """Cells to draw like a route. They may lie on walls, skip cells, or miss the ends."""

    is_ordered: bool = True


def as_route(shown: CellsLike, maze: MazeSpec) -> Route:
    """Return a route or cells as a `Route`. Raises `MazeError` if they do not fit the maze.

    Cells in a list or an array are ordered. Those of a set, a mask, a mark or a shape are not.
    """
    can_be_cells = isinstance(shown, Iterable) or is_shapes(shown)
    if isinstance(shown, str):
        can_be_cells = bool(maze._source.marks)
    if isinstance(shown, Route) or not can_be_cells:
        return check_route(shown, maze)
    given: Any = list(shown) if isinstance(shown, Iterator) else shown
    if isinstance(given, Mapping) and "type" not in given:  # a dict of cells, not GeoJSON
        given = set(given)
    own = OwnCells(cells_in(maze, "route", given), math.nan, math.nan, "found", False, "", 0)
    is_unordered = isinstance(given, AbstractSet | str) or is_shapes(given)
    own.is_ordered = not is_unordered and np.asarray(given).dtype != bool
    return own
