"""Portals and stairs."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mazeway.errors import MazeError
from mazeway.model.grid.cells import Shape, as_cells, is_single, read_only

MAX_COST = 1e100
"""The limit on a cost, so that the total of the longest route cannot overflow."""


class Link(NamedTuple):
    """One step between two cells at its own cost, such as a portal or a flight of stairs.

    Attributes:
        a, b: two cells, or two arrays of cells that are paired row by row.
        cost: the step's cost, which is 0 or more; or an array with a cost for each pair.
        one_way: whether it leads only from `a` to `b`.
        length: what it adds to a route's `length`.

    >>> from mazeway import Maze, solve
    >>> solve(Maze([[0, 1, 0]], links=[Link((0, 0), (0, 2), cost=5)]), (0, 0), (0, 2)).cost
    5.0
    """

    a: ArrayLike
    b: ArrayLike
    cost: ArrayLike = 1
    one_way: ArrayLike = False
    length: ArrayLike = 0


def check_link(given: Any, shape: Shape) -> Link:
    """Return a checked copy of a link. One with many pairs gets an array in every field."""
    try:
        link = Link(*given)
    except TypeError:
        raise not_a_link(given) from None
    if np.isscalar(link.a):
        raise not_a_link(given)
    a, b = (as_cells("a link's end", end, shape) for end in link[:2])
    try:
        count = np.broadcast_shapes((len(a),), (len(b),))
        values = [np.broadcast_to(np.array(value, float), count) for value in link[2:]]
    except (TypeError, ValueError, OverflowError):
        raise MazeError(
            f"a link pairs {len(a)} cells with {len(b)}. Give the same number of each, and either "
            "one cost for all pairs or a cost for each pair."
        ) from None
    for name, value in zip(Link._fields[2:], values, strict=True):
        if not (is_valid := (value >= 0) & (value <= MAX_COST)).all():
            raise MazeError(
                f"a link's {name} is {value[~is_valid][0]:g}, but must be from 0 to 1e100."
            )
    parts = *np.broadcast_arrays(a, b), values[0], values[1] > 0, values[2]
    if is_single(link.a) and is_single(link.b):
        return Link(*(tuple(part[0].tolist()) if part.ndim > 1 else part.item() for part in parts))
    return Link(*map(read_only, parts))


def not_a_link(value: object) -> MazeError:
    return MazeError(
        f"links holds {value!r:.60}, but must be a list of "
        "Link(a, b, cost=1, one_way=False, length=0), or of tuples in that order."
    )
