"""Cells that a user supplies in place of a `Route`, such as a student's solution."""

import math
from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from typing import Any, TypeAlias

import numpy as np

from mazeway.model import MazeSpec, Route, cells_in, check_route

Shown: TypeAlias = Route | Iterable[Any]
"""A route, ordered cells (a list or an array), or unordered cells (a set, a dict or a mask)."""


class OwnCells(Route):
    """Cells to draw like a route. They may lie on walls, skip cells, or miss the ends."""

    is_ordered: bool


def as_route(shown: Shown, maze: MazeSpec) -> Route:
    """Return a route or cells as a `Route`. Raises `MazeError` if they do not fit the maze."""
    if isinstance(shown, Route | str) or not isinstance(shown, Iterable):
        return check_route(shown, maze)
    given: Any = set(shown) if isinstance(shown, Mapping) else shown
    given = list(given) if isinstance(given, Iterator) else given
    cells = cells_in(maze, "route", given)
    own = OwnCells(cells, math.nan, math.nan, "found", False, "", 0)
    own.is_ordered = not isinstance(given, AbstractSet) and np.asarray(given).dtype != bool
    return own
