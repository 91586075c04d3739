"""The routes of a field with any-angle moves."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mazeway.kernels.support.board import UNLIMITED
from mazeway.model import Indices, Maze, Route
from mazeway.search.planner.boards import board_of
from mazeway.search.planner.planner import as_ends, shared_planner
from mazeway.search.queries.avoiding import with_closed
from mazeway.search.queries.obstacles import NO_CELLS, without

if TYPE_CHECKING:
    from mazeway.search.fields.field import Field


class Lines(NamedTuple):
    """What a flood left behind, and the kernel that reads lines from it."""

    kernel: Any
    tables: Any
    shortest: bool

    def reader(self, maze: Maze) -> Any:
        return self.kernel(board_of(maze), UNLIMITED, self.tables)


def line_to(field: "Field", cell: int) -> Route:
    """Return the route of a cell that the field has reached."""
    tree = field._tree
    assert tree.lines
    if field._avoided and cell in field._avoided.positions:
        return _off_avoided(field, cell)[0]
    reader = tree.lines.reader(tree.maze)
    cells, cost, length, _, _ = reader.follow(cell, field.toward)
    facts = tree.lines.shortest, field.algorithm, field.explored, field.maze
    line = reader.line._replace(estimate=float(tree.distance[cell]))
    return Route(cells, cost, length, "found", *facts, _line=line)


def sources_of(field: "Field") -> Indices:
    """Return the source of each cell's line as a flat index, or 0 where it has none."""
    tree = field._tree
    assert tree.lines
    distance, avoided = tree.distance.copy(), field._avoided
    exits = avoided.positions[distance[avoided.positions] < math.inf] if avoided else NO_CELLS
    distance[exits] = math.inf
    sources: Indices = tree.lines.reader(tree.maze).sources(distance)
    for cell in exits.tolist():
        sources[cell] = tree.maze._lattice.flatten(_off_avoided(field, cell)[0].cells[-1:])[0]
    return sources


def add_exits(field: "Field", cells: Indices, limit: float) -> None:
    """Give avoided cells of a `toward` field the distance of a unit that stands on each."""
    lattice, distance = field.maze._lattice, field._tree.distance
    places, has_exit = lattice.unflatten(cells), np.zeros(len(cells), bool)
    for move in range(len(lattice.moves)):
        near, is_inside = lattice.neighbours(places, move)
        has_exit |= is_inside & (distance[lattice.flatten(near)] < math.inf)
    for cell in cells[has_exit].tolist():
        if (total := _off_avoided(field, cell)[1]) <= limit:
            distance[cell] = total


def _off_avoided(field: "Field", cell: int) -> tuple[Route, float]:
    """Search from an avoided cell, where only that one is open. Return its route and distance."""
    assert field._avoided
    start, (sources, initial) = np.array([cell], np.int32), field._seeds()
    maze, found = with_closed(field.maze, without(field._avoided.positions, start)), []
    for value in np.unique(initial).tolist():
        first, goals, features = as_ends(start, sources[initial == value])
        route = shared_planner("auto", True, 1).find(maze, first, goals, math.inf, features)
        found.append((route, value + route._distance))
    return min(found, key=lambda each: each[1])
