"""A route through each of many mazes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.many.stack import Stack, in_layers
from mazeway.model import Mask, Maze, Route
from mazeway.search.batch import Batch
from mazeway.search.planner.planner import Planner
from mazeway.typing import CellsLike, ManyOptions


class Routes(Sequence[Route]):
    """The `Route` of each of `n` mazes.

    Attributes:
        cost: float64, shaped `(n,)`; inf where there is no route.
    """

    def __init__(self, routes: list[Route], shape: Sequence[int]) -> None:
        self._routes, self._shape = routes, shape
        self.cost: NDArray[np.float64] = np.array([route.cost for route in routes], float)

    @cached_property
    def mask(self) -> Mask:
        """True at the cells of each route, shaped `(n, rows, cols)`."""
        mask = np.zeros((len(self), *self._shape), bool)
        for layer, route in zip(mask, self._routes, strict=True):
            layer[route.cells[:, 0], route.cells[:, 1]] = True
        return mask

    def __len__(self) -> int:
        return len(self._routes)

    @overload
    def __getitem__(self, index: int) -> Route: ...

    @overload
    def __getitem__(self, index: slice) -> Routes: ...

    def __getitem__(self, index: int | slice) -> Route | Routes:
        found = self._routes[index]
        return Routes(found, self._shape) if isinstance(found, list) else found

    def __repr__(self) -> str:
        return f"<Routes of {len(self):,} mazes, {np.isfinite(self.cost).sum():,} found>"


def solve(
    walls: ArrayLike | None, starts: CellsLike, goals: CellsLike, **options: Unpack[ManyOptions]
) -> Routes:
    """Find the shortest route through each maze, from its own start to its own goal.

    Args:
        walls: an array or a CPU tensor shaped `(n, rows, cols)`, in which 1 is a wall.
        starts, goals: a `(row, col)` for each maze, shaped `(n, 2)`; or one for all.
        **options: as for `mazeway.many.distances`.

    >>> solve([[[0, 0, 0]], [[0, 1, 0]]], (0, 0), [(0, 2), (0, 2)]).cost.tolist()
    [2.0, inf]
    """
    stack = Stack(walls, options)
    ends = stack.cells("starts", starts), stack.cells("goals", goals)
    chunks: dict[int, list[Route]] = {}

    def search(part: slice, maze: Maze) -> None:
        batch = Batch(Planner(workers=1), maze, *(in_layers(each[part]) for each in ends))
        chunks[part.start] = routes = batch.routes()
        for route in routes:  # nothing may refer to the layers, or keep their maze alive
            route.cells, route._maze, route._reason = route.cells[:, 1:], None, None

    stack.for_each_chunk(search)
    return Routes([route for first in sorted(chunks) for route in chunks[first]], stack.shape)
