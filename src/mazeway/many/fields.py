"""A distance field for each of many mazes."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import counted
from mazeway.kernels.general.layers import Layers
from mazeway.kernels.support.board import UNLIMITED
from mazeway.many.stack import Stack, in_layers
from mazeway.model import Indices, Maze, bits_at
from mazeway.model.grid.cells import as_numpy
from mazeway.search.fields.field import compute_field
from mazeway.search.fields.flow import check_has_steps, steps_to_parents
from mazeway.search.planner.boards import board_of
from mazeway.search.queries.ends import End, headings_of
from mazeway.typing import CellsLike, ManyOptions


class Fields:
    """The fields of `n` mazes.

    Attributes:
        distance: float64, shaped `(n, rows, cols)`; inf where a cell was not reached.
    """

    def __init__(self, distance: NDArray[np.float64]) -> None:
        self.distance = distance
        self._flows: list[tuple[slice, Callable[[], NDArray[Any]]]] = []

    @cached_property
    def step(self) -> NDArray[np.signedinteger]:
        """Each cell's move toward its source, shaped `(n, rows, cols, 2)`. See `Field.step`."""
        steps = np.zeros((*self.distance.shape, 2), np.int8)
        for part, flow in self._flows:
            chunk = flow()
            steps = steps.astype(chunk.dtype, copy=False)
            steps[part] = chunk[..., 1:]
        return steps

    def __len__(self) -> int:
        return len(self.distance)

    def __repr__(self) -> str:
        return "<Fields of {:,} mazes, {} x {}>".format(*self.distance.shape)


def distances(
    walls: ArrayLike | None,
    sources: CellsLike,
    toward: bool = False,
    **options: Unpack[ManyOptions],
) -> Fields:
    """Find the least cost from each maze's source to all of its cells.

    Args:
        walls: an array or a CPU tensor shaped `(n, rows, cols)`, in which 1 is a wall.
        sources: a `(row, col)` for each maze, shaped `(n, 2)`; or a mask shaped like the walls.
        toward: measure from each cell to the source, as for `mazeway.distances`.
        **options: the rules of `Maze`; `costs` and `walls_between`, shaped like the walls; and
            `workers`, the most threads to use.

    >>> distances([[[0, 0, 0]], [[0, 1, 0]]], [(0, 2), (0, 0)]).distance.tolist()
    [[[2.0, 1.0, 0.0]], [[0.0, inf, inf]]]
    """
    stack = Stack(walls, options)
    fields, given = Fields(np.empty((stack.count, *stack.shape))), as_numpy("sources", sources)
    is_mask = given.dtype == bool and given.shape == fields.distance.shape
    cells = given if is_mask else stack.cells("sources", given)
    blocked: list[int] = []

    def flood(part: slice, maze: Maze) -> None:
        own = np.argwhere(cells[part]) if is_mask else in_layers(cells[part])
        indices = maze._lattice.flatten(own.astype(np.int32))
        is_wall = bits_at(maze._ground.blocked, indices)
        blocked.extend(() if is_mask else part.start + np.flatnonzero(is_wall))
        found = _flood(maze, indices[~is_wall], bool(toward), fields.distance[part])
        fields._flows.append((part, partial(_flow, maze, *found, bool(toward))))

    stack.for_each_chunk(flood)
    if blocked:
        where = f"{counted(len(blocked), 'maze')}, first in {min(blocked)}"
        warnings.warn(
            f"the source is a wall in {where}, so all distances there are inf.", stacklevel=2
        )
    return fields


def _flood(maze: Maze, sources: Indices, toward: bool, out: NDArray[np.float64]) -> tuple[Any, Any]:
    """Fill `out` with the distances, and return the flood's marks and parents."""
    board = board_of(maze).reverse() if toward else board_of(maze)
    if board.equal_steps and board.arcs is None:
        (layers := Layers(board)).flood_each(sources, out)
        return layers.marks, layers.parents
    end, facing = End("source", sources, sources), headings_of(maze, None)
    tree = compute_field(maze, end, math.inf, toward, UNLIMITED, facing)._tree
    out[...] = maze._lattice.inside(tree.distance)
    return tree.marks, tree.parents


def _flow(maze: Maze, *flood: Any) -> NDArray[Any]:
    check_has_steps(maze)
    return steps_to_parents(maze, *flood)
