"""Cells of a user's own, such as a student's route, to be drawn where a `Route` would be."""

import math
from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from typing import Any, TypeAlias

import numpy as np

from mazeway.model import MazeSpec, Route, cells_in, check_route

Shown: TypeAlias = Route | Iterable[Any]
"""A route; or cells, in order as a list or an array, or in none as a set, a dict or a mask."""


class OwnCells(Route):
    """They need not be a route: they may lie on walls, skip cells, or miss the ends."""

    is_ordered: bool


def as_route(shown: Shown, maze: MazeSpec) -> Route:
    """Check a route, or cells, against the maze that it is to be drawn on."""
    if isinstance(shown, Route | str) or not isinstance(shown, Iterable):
        return check_route(shown, maze)
    given: Any = set(shown) if isinstance(shown, Mapping) else shown
    given = list(given) if isinstance(given, Iterator) else given
    cells = cells_in(maze, "route", given)
    own = OwnCells(cells, math.nan, math.nan, "found", False, "", 0)
    own.is_ordered = not isinstance(given, AbstractSet) and np.asarray(given).dtype != bool
    return own
