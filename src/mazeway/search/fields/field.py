"""Distances from some cells to all the others."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import MazeError, counted
from mazeway.kernels.general.follower import Follower
from mazeway.kernels.general.turning import follow_labels
from mazeway.kernels.support.features import Feature
from mazeway.model import (
    Cells,
    Indices,
    Mask,
    Maze,
    Route,
    Sites,
    is_one_cell,
    no_route,
    refuse_at_any_angle,
)
from mazeway.model.geo.isochrones import isochrones
from mazeway.model.geo.labelled import as_labelled
from mazeway.model.grid.cells import read_only
from mazeway.search.agents.crowd import advance_crowd
from mazeway.search.fields.flow import check_has_parents, check_has_steps, steps_to_parents
from mazeway.search.fields.lines import Lines, line_to, sources_of
from mazeway.search.fields.sources import Origins, nearest_sources, origins_at
from mazeway.search.fields.ties import cells_on_routes, count_routes
from mazeway.search.fields.windows import windows_around
from mazeway.search.planner.answers import unreachable, unsearched
from mazeway.search.planner.boards import board_of
from mazeway.search.planner.features import features_of
from mazeway.search.planner.planner import Facing
from mazeway.search.planner.plans import field_plan
from mazeway.search.planner.pool import too_little
from mazeway.search.queries.avoiding import record_avoided, with_closed
from mazeway.search.queries.corners import cutting_would_reach
from mazeway.search.queries.ends import End, end_at, indices_of, without_avoided
from mazeway.search.queries.obstacles import Obstacles
from mazeway.typing import CellsLike


class Tree(NamedTuple):
    """A shortest-path tree, as arrays over the flat indices of `maze`.

    Attributes:
        maze: the field's maze, or a window of it.
        corner: the window's first cell in the field's maze.
        marks: for each cell, the move that reached it.
        parents: for each cell, its parent or its cheapest label; None if the marks are enough.
        labels: with a turn cost, a record for each cell and heading that was reached.
        lines: with any-angle moves, these take the place of the marks, parents and labels.
    """

    maze: Maze
    corner: Cells
    toward: bool
    distance: NDArray[np.float64]
    marks: NDArray[np.uint8]
    parents: Indices | None
    labels: NDArray[Any] | None
    lines: Lines | None = None

    def flatten(self, cells: Cells) -> Indices:
        """Flatten cells of the field's maze. Those outside the window become 0, a border cell."""
        cells = cells - self.corner
        is_inside = ((cells >= 0) & (cells < self.maze.shape)).all(axis=1)
        return np.asarray(self.maze._lattice.flatten(cells) * is_inside)

    def unflatten(self, indices: Indices) -> Cells:
        """Convert the tree's flat indices to cells of the field's maze."""
        return self.maze._lattice.unflatten(indices) + self.corner

    def follower(self) -> Follower:
        """Return a searcher that reads routes from the tree."""
        return Follower(board_of(self.maze), self.marks, self.parents, self.toward)


class Avoided(NamedTuple):
    """A field's obstacles, the positions that they close, and the maze with those as walls."""

    obstacles: Obstacles
    positions: Indices
    maze: Maze


@dataclass(frozen=True, eq=False, repr=False)
class Field:
    """The least cost between each cell and its nearest source, and the cheapest routes.

    Attributes:
        maze: the maze that it covers.
        toward: whether costs and routes run to the sources, and not from them.
        algorithm: the name of the algorithm that ran.
        explored: how many times it expanded a cell.
    """

    maze: Maze
    toward: bool
    algorithm: str
    explored: int
    _tree: Tree
    _clipped: bool  # whether the limit stopped the search
    _sources: End
    _facing: Facing = None
    _avoided: Avoided | None = None
    _sites: Sites | None = None  # if the sources were shapes, or stand for every layer
    _initial: Any = None

    @property
    def distance(self) -> NDArray[np.float64]:
        """A read-only float64 array in the maze's shape; inf where a cell was not reached."""
        return read_only(self._all_distances)

    @cached_property
    def _all_distances(self) -> NDArray[np.float64]:
        floor = 0 if self._initial is None else self._origins.floor
        distance = self._tree.distance
        return self._in_maze_shape(distance + floor if floor else distance, math.inf)

    @cached_property
    def source(self) -> Indices:
        """For each cell, the index of its nearest source as given; -1 where it was not reached."""
        if self._tree.lines:
            labels = np.full(len(self._tree.distance), -1, np.int32)
            labels[self._seeds()[0]] = self._origins.owners
            labels = labels[sources_of(self)]
        else:
            labels = nearest_sources(self._tree, self._seeds()[0], self._origins.owners)
        return read_only(self._in_maze_shape(labels, -1))

    @cached_property
    def step(self) -> NDArray[np.signedinteger]:
        """For each cell, the move to its parent, shaped `(*shape, axes)`: a flow field.

        It is zero at a source, and where a cell was not reached. A move across a seam is given as
        that move, so take `(cell + step) % shape` there.
        """
        check_has_steps(self.maze)
        tree = self._tree
        marks = tree.marks[: len(tree.distance)] * (tree.distance < math.inf)
        steps = steps_to_parents(tree.maze, marks, tree.parents, self.toward)
        return read_only(self._with_window(steps, 0))

    @property
    def skipped(self) -> NDArray[np.intp]:
        """The indices of the sources that were blocked, or off the map."""
        return read_only(self._origins.skipped)

    def isochrones(self, levels: ArrayLike) -> list[dict[str, Any]]:
        """Return the area within each of these costs, as a GeoJSON feature with that `cost`.

        Coordinates are the map's own, or else `(col, row)`. It needs the `[geo]` extra.
        """
        return isochrones(self.maze, self.distance, levels)

    def to_xarray(self) -> Any:
        """Return the distances as a `DataArray` with the maze's coordinates."""
        return as_labelled(self.maze, self.distance.copy(), "distance")

    @cached_property
    def _origins(self) -> Origins:
        return origins_at(self._searched, self._sources.given, self._sites, self._initial)

    @property
    def _searched(self) -> Maze:
        return self._avoided.maze if self._avoided else self.maze

    @cached_property
    def _hint(self) -> str:
        """A remark for `repr` if the corner rule keeps the field from some cells, or else ""."""
        if self._clipped or not cutting_would_reach(self._searched, self.distance < np.inf):
            return ""
        return 'cutting corners "always" would reach more cells'

    def _cells(self, cells: Any, any_layer: bool = False) -> Cells:
        return self.maze._lattice.unflatten(indices_of(self.maze, "cell", cells, any_layer))

    def _in_maze_shape(self, flat: NDArray[Any], outside: float) -> NDArray[Any]:
        return self._with_window(self._tree.maze._lattice.inside(flat), outside)

    def _with_window(self, part: NDArray[Any], outside: float) -> NDArray[Any]:
        """Put the values of the tree's cells into an array that covers the whole maze."""
        shape, corner = self._tree.maze.shape, self._tree.corner
        if shape == self.maze.shape:
            return part
        whole = np.full(self.maze.shape + part.shape[len(shape) :], outside, part.dtype)
        whole[*map(slice, corner, corner + shape)] = part
        return whole

    def parent(self, cells: CellsLike) -> Cells:
        """Return each cell's parent: its neighbour one move nearer to a source.

        A source and a cell that was not reached are their own parents, so an agent there stays.
        """
        check_has_parents(self.maze, "parent")
        tree, given = self._tree, self._cells(cells)
        indices = tree.flatten(given)
        before = tree.unflatten(tree.follower().parents_of(indices))
        parents = np.where(tree.distance[indices, None] < math.inf, before, given)
        return _as_given(cells, parents)

    def advance(self, cells: CellsLike) -> Cells:
        """Move a crowd one step toward the sources, and return its cells in the same order.

        No two end in one cell, swap cells or take diagonals that cross. Each takes its best step
        that leads nearer and is free, or else waits. Where two want one cell, the one that is
        listed first gets it. After `inflate` or `fit`, no two bodies overlap on the way either.
        A whole queue moves up in one turn. A maze with turn costs is refused.
        """
        check_has_parents(self.maze, "advance")
        after = advance_crowd(self, indices_of(self.maze, "cell", cells))
        return _as_given(cells, self.maze._lattice.unflatten(after))

    def count(self, cell: CellsLike) -> int:
        """Count the cheapest routes between the sources and a cell.

        Given several cells, it counts the routes to those that are cheapest to reach. Costs within
        a relative 1e-9 count as equal. A loop of cost 0 on such a route is an error.
        """
        refuse_at_any_angle(self.maze, "count")
        return count_routes(self, self._targets(cell))

    def on_routes(self, cell: CellsLike) -> Mask:
        """Return a mask of the cells on the routes that `count` counts."""
        refuse_at_any_angle(self.maze, "on_routes")
        return cells_on_routes(self, self._targets(cell))

    def _targets(self, cells: CellsLike) -> Indices:
        return self._tree.flatten(self._cells(cells, any_layer=True))

    def _seeds(self) -> tuple[Indices, NDArray[np.float64]]:
        """Return the sources in the tree, and the distance that each starts with."""
        origins = self._origins
        cells = self.maze._lattice.unflatten(self._sources.given[origins.rows])
        return self._tree.flatten(cells), origins.initial - origins.floor

    def route(self, cell: CellsLike) -> Route:
        """Return the route from the nearest source to a cell or, with `toward`, from it.

        Of several cells, it takes the one with the least distance.
        """
        route = self._route(cell)
        if self._avoided is None:
            return route
        obstacles, positions, _ = self._avoided
        return record_avoided(route, self.maze, positions, obstacles.body is not None)

    def _route(self, cell: CellsLike) -> Route:
        tree, given = self._tree, self._cells(cell)
        if not len(given):
            raise MazeError("a field's route needs a cell, but none was given.")
        given = given[[tree.distance[tree.flatten(given)].argmin()]]
        index = int(tree.flatten(given)[0])
        if tree.distance[index] == math.inf:
            name = "start" if self.toward else "goal"
            return self._no_route(end_at(self.maze, name, self.maze._lattice.flatten(given)))
        if tree.lines:
            return line_to(self, index)
        if tree.labels is None or tree.parents is None:
            cells, cost, length, _, _ = tree.follower().find(index, index, math.inf)
            assert cells is not None
            cells += tree.corner
        else:  # where turning costs, the parents are each cell's cheapest label
            last = tree.parents[index]
            cells = self.maze._lattice.unflatten(follow_labels(tree.labels, last))
            cells = cells[::-1].copy() if self.toward else cells
            cost, length = float(tree.distance[index]), float(tree.labels["length"][last])
        return Route(cells, cost, length, "found", True, self.algorithm, self.explored, self.maze)

    def _no_route(self, cell: End) -> Route:
        if self._avoided:
            closed = self._avoided.obstacles.closed_for(self.maze, cell.given, self._sources.given)
            cell = without_avoided(with_closed(self.maze, closed), cell)
        start, goal = (cell, self._sources) if self.toward else (self._sources, cell)
        if not len(start.open) or not len(goal.open):
            return unsearched(self.maze, self.algorithm, start, goal)
        if self._clipped:
            return no_route("over-limit", self.algorithm, self.explored, self.maze)
        return unreachable(self.maze, self.algorithm, self.explored, start.open, goal.open)

    def __repr__(self) -> str:
        reached = self.distance[self.distance < math.inf]
        return (
            f"<Field {' x '.join(map(str, self.maze.shape))}, "
            f"{counted(len(reached), 'cell')} reached, "
            f"the farthest at {reached.max() if len(reached) else 0:g}"
            f"{'; ' * bool(self._hint)}{self._hint}>"
        )

    def _repr_png_(self) -> bytes:
        from mazeway.show.notebook import field_png

        return field_png(self.maze, self.distance)


def _as_given(given: Any, cells: Cells) -> Cells:
    """Return a single cell if a single cell was given, or else an array of cells."""
    return cells[0] if is_one_cell(given, len(cells)) else cells


def compute_field(
    maze: Maze,
    sources: End,
    limit: float,
    toward: bool,
    memory: int,
    facing: Facing = None,
    via: Indices | None = None,
    watch: Callable[[Any], AbstractContextManager[object]] = nullcontext,
    initial: NDArray[np.float64] | None = None,
) -> Field:
    """Compute the distance from the sources to every cell.

    With a turn cost, routes start with the heading `facing`, and first pass the cells `via`.
    `watch(searcher)` is a context in which the search runs, so that another thread can stop it.
    `initial` has a starting distance, from 0 up, for each open source.
    """
    board = board_of(maze).reverse() if toward else board_of(maze)
    starts, features = sources.open, features_of(maze)
    if initial is not None:
        if board.turn:
            raise MazeError("does not go with a cost for turning.", subject="initial")
        starts, features = starts[initial <= limit], features | Feature.INITIAL_VALUES
    plan, table = field_plan(maze._lattice, features), 8 * board.size
    if plan.memory > memory:
        raise too_little(memory, plan.memory)
    try:
        distance = np.full(board.size, math.inf)
        distance[starts] = 0 if initial is None else initial[initial <= limit]
        searcher = plan.make(board, memory - table)
        with watch(searcher):
            if board.turn:
                searcher.face(facing)
                searcher.pass_through(sources.open[:0] if via is None else via)
                labels, parents, explored, clipped = searcher.survey(
                    sources.open, distance, limit, toward
                )
            else:
                explored, clipped = searcher.flood(starts, distance, max(limit, 0))
                clipped |= len(starts) < len(sources.open)
                labels, parents = None, getattr(searcher, "parents", None)
    except MemoryError:
        raise too_little(memory) from None
    corner = np.zeros(len(maze.shape), np.int32)
    if maze._lattice.is_any_angle:
        lines = Lines(plan.method.kernel, searcher.tables, plan.shortest)
        tree = Tree(maze, corner, toward, distance, np.empty(0, np.uint8), None, None, lines)
    else:
        tree = Tree(maze, corner, toward, distance, searcher.marks, parents, labels)
    return Field(maze, toward, plan.algorithm, explored, tree, clipped, sources, facing)


def field_in_window(
    maze: Maze, sources: End, limit: float, toward: bool, memory: int
) -> Field | None:
    """Compute a field in a small window round the sources. Return None if it does not fit."""
    cells = maze._lattice.unflatten(sources.open)
    for window in windows_around(maze, cells):
        inside = window.maze._lattice.flatten(cells - window.corner)
        field = compute_field(window.maze, End("source", inside, inside), limit, toward, memory)
        if window.holds(field.distance < math.inf):
            tree = field._tree._replace(corner=window.corner)
            return replace(field, maze=maze, _tree=tree, _sources=sources)
    return None
