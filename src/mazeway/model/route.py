"""The answer to a search."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Any, Literal, TypeAlias

import numpy as np

from mazeway.errors import MazeError
from mazeway.model.geo.geodesy import Points
from mazeway.model.geo.shapes import as_line, line_through
from mazeway.model.geo.world import World
from mazeway.model.grid.cells import Cell, Cells, as_cells, describe
from mazeway.model.grid.lattice import Indices, Lattice
from mazeway.model.maze import Maze
from mazeway.model.polyline import Polyline, seam_jumps
from mazeway.model.spec import MazeSpec

Outcome: TypeAlias = Literal[
    "found", "unreachable", "start-blocked", "goal-blocked", "over-limit", "nearest", "gave-up"
]
Trace: TypeAlias = np.recarray[Any, Any]

TRACE = np.dtype([("row", np.int32), ("col", np.int32), ("event", np.uint8), ("side", np.uint8)])
"""The fields of a trace, except `cell`, whose size depends on the maze."""

REASONS: dict[Outcome, str] = {
    "found": "The route reaches the goal.",
    "unreachable": "No route joins the start to the goal.",
    "start-blocked": "The start is a wall.",
    "goal-blocked": "The goal is a wall.",
    "over-limit": "No route lies within the limit; one may lie beyond it.",
    "nearest": "The goal cannot be reached; the route ends as close to it as one can get.",
    "gave-up": "The wall led back to where it began; there may be a route all the same.",
}


class Event(IntEnum):
    """What happened to a cell, in the `event` column of a route's trace."""

    QUEUED = 0
    """It was reached, and waits to be expanded."""
    EXPANDED = 1
    """The search looked at its neighbours."""
    BACKED_OUT = 2
    """A depth-first search left it, having nowhere new to go."""
    RESTARTED = 3
    """iddfs began again, with a greater bound."""


@dataclass(slots=True, eq=False, repr=False)
class Route:
    """A way through a maze, or the reason that there is none. It is true if it has cells.

    `for cell in route` gives its cells as tuples. It has no `len`, which would confuse steps with
    cells.

    Attributes:
        cells: an array with a `(row, col)` for each cell, including the start and the goal;
            empty with no route.
        cost: the sum of the steps' costs, or the cost along an any-angle line; inf with no route.
        length: likewise its length, in the maze's units.
        outcome: "found", "unreachable", "start-blocked", "goal-blocked", "over-limit", "nearest"
            or, from the wall follower, "gave-up".
        shortest: whether no cheaper route can exist.
        algorithm: the name of the algorithm that ran.
        explored: how many times it expanded a cell.
        trace: if asked for, a record array of `row`, `col`, `event` (an `Event`), `side`
            (0 from the start, 1 from the goal) and `cell`, which has every axis.
        snapped: whether `snap` moved one of its ends.
    """

    cells: Cells
    cost: float
    length: float
    outcome: Outcome
    shortest: bool
    algorithm: str
    explored: int
    _maze: Maze | None = None
    trace: Trace | None = None
    _line: Polyline | None = None  # only with any-angle moves
    _reason: str | Callable[[], str] | None = None
    snapped: bool = False
    _avoided: tuple[Lattice, Indices] | None = None  # the positions that `avoid` closed
    _world: World | None = None  # set if `_maze` was dropped, as in pickling
    _has_margin: bool = False  # whether those positions include room for a body
    _waypoints: tuple[int, ...] = ()  # the rows of `cells` that `via` asked for

    @property
    def found(self) -> bool:
        """Whether the route reaches the goal."""
        return self.outcome == "found"

    @property
    def steps(self) -> int | None:
        """The number of moves, one fewer than the cells; None with no route."""
        return len(self.cells) - 1 if self else None

    @property
    def corners(self) -> Cells | Points:
        """The route as a line: its ends, its waypoints, and the cells at which it turns.

        With `moves="any-angle"` they are floats, in which the centres of cells are whole numbers.
        The line then has a point on each side of any seam that it crosses.
        """
        if self._line:
            return self._line.corners()
        places = self._maze._lattice.places(self.cells) if self._maze else self.cells
        is_kept = np.ones(len(places), bool)
        is_kept[1:-1] = np.diff(places, 2, axis=0).any(axis=1)
        is_kept[list(self._waypoints)] = True
        return self.cells[is_kept]

    @property
    def reason(self) -> str:
        """The outcome as a sentence."""
        if callable(self._reason):
            self._reason = self._reason()
        return self._reason or REASONS[self.outcome]

    @property
    def points(self) -> Points:
        """The world position `(x, y)` of each cell's centre."""
        if (world := self._place) is None:
            raise MazeError("this route has no world positions: its maze has none.")
        return world.to_world(self.cells)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The route as a GeoJSON line in its maze's own coordinates, for Shapely and GeoPandas."""
        if (world := self._place) is None:
            raise AttributeError("this route has no __geo_interface__: its maze is not a map.")
        if not self._line:
            return line_through(world, self.cells)
        corners = self._line.corners()
        return as_line(world.to_world(corners), seam_jumps(corners, self._line.periods), None)

    @property
    def _distance(self) -> float:
        """The cost as a field would give it, which for fast marching is an estimate."""
        return self._line.estimate if self._line else self.cost

    @property
    def _place(self) -> World | None:
        return self._maze._source.world if self._maze else self._world

    def __bool__(self) -> bool:
        return len(self.cells) > 0

    def __iter__(self) -> Iterator[Cell]:
        return map(tuple, self.cells.tolist())

    def __contains__(self, cell: object) -> bool:
        parts = np.asarray(cell, object)
        return parts.shape == self.cells.shape[1:] and bool((self.cells == parts).all(axis=1).any())

    def __repr__(self) -> str:
        if not self:
            return f"<Route {self.outcome}, by {self.algorithm}>"
        ends = f"{describe(self.cells[0])} to {describe(self.cells[-1])}"
        return (
            f"<Route {self.outcome}: {ends}, {self.steps} steps, cost {self.cost:g}, "
            f"by {self.algorithm}>"
        )

    def _repr_png_(self) -> bytes | None:
        from mazeway.show.notebook import maze_png

        return None if self._maze is None else maze_png(self._maze, self)

    def __reduce__(self) -> tuple[Any, ...]:
        # The maze is here only to be drawn in notebooks, and may be far larger than the route.
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        values |= {"_maze": None, "_reason": self.reason, "_world": self._place}
        return Route, tuple(values.values())


def no_route(
    outcome: Outcome,
    algorithm: str,
    explored: int = 0,
    maze: Maze | None = None,
    reason: str | Callable[[], str] | None = None,
) -> Route:
    """Return a route with no cells."""
    cells = np.empty((0, 2 if maze is None else len(maze.shape)), np.int32)
    return Route(
        cells, math.inf, math.inf, outcome, False, algorithm, explored, maze, _reason=reason
    )


def corners_to_show(route: Route | None, corners: Any) -> Any:
    """Return the corners that were given, or else those of an any-angle route; or None."""
    return route.corners if corners is None and route is not None and route._line else corners


def check_route(route: object, maze: MazeSpec) -> Route:
    """Return `route` if it is a route whose cells lie in the maze."""
    if not isinstance(route, Route):
        raise MazeError(
            f"route is a {type(route).__name__}, but must be a Route, as solve() returns."
        )
    as_cells("the route's cell", route.cells, maze.shape)
    return route


def blocked_reason(name: str, cells: Cells, what: str = "a wall") -> str:
    """Return a sentence such as `The goal (1, 2) is a wall.`"""
    subject = f"Every {name}" if len(cells) > 1 else f"The {name} {describe(cells[0])}"
    return f"{subject} is {what}."
