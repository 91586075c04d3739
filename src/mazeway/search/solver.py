"""The solver: one maze, and a planner that keeps its searchers from query to query."""

from __future__ import annotations

import math
import warnings
from copy import copy
from dataclasses import replace
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.model import Mask, Maze, Route, as_maze, bits_at
from mazeway.search.batch import Batch
from mazeway.search.connectivity import chokepoints
from mazeway.search.fields.field import Avoided, Field, compute_field, field_in_window
from mazeway.search.fields.lines import add_exits
from mazeway.search.fields.matrix import cost_matrix
from mazeway.search.fields.sources import grouped_sources, limit_of, origins_at, warn_of_skipped
from mazeway.search.planner.algorithms import check_algorithm
from mazeway.search.planner.planner import Planner
from mazeway.search.queries.avoiding import keeping_clear, with_closed, with_exits_from
from mazeway.search.queries.ends import end_of, headings_of, with_ends
from mazeway.search.queries.obstacles import obstacles_of, without
from mazeway.search.queries.query import NO_VIA, solve_with
from mazeway.search.queries.snapping import open_ends, snap_distance, with_avoid_and_snap
from mazeway.typing import AlgorithmName, Avoid, BatchOptions, CellsLike, Heading, MazeLike


class Solver:
    """Answers many queries on one maze, and does their set-up only once. It is thread-safe.

    Args:
        maze: a `Maze`, or an array of walls.
        algorithm, shortest, memory, workers: as for `mazeway.solve`.

    >>> solver = Solver([[0, 0, 0], [1, 1, 0]])
    >>> solver.solve((0, 0), (1, 2)).steps
    3
    """

    maze: Maze
    algorithm: AlgorithmName
    shortest: bool
    memory: int | None
    workers: int | None

    def __init__(
        self,
        maze: MazeLike,
        algorithm: AlgorithmName = "auto",
        *,
        shortest: bool = True,
        memory: int | None = None,
        workers: int | None = None,
    ) -> None:
        maze = as_maze(maze)
        self._planner = planner = Planner(algorithm, shortest, memory, workers)
        if planner.algorithm != "auto":
            check_algorithm(maze, planner.algorithm)
        self.__dict__.update(
            maze=maze,
            algorithm=planner.algorithm,
            shortest=planner.shortest,
            memory=None if memory is None else planner.memory,
            workers=planner.workers,
        )

    def solve(
        self,
        start: CellsLike | None = None,
        goal: CellsLike | None = None,
        *,
        limit: float | None = None,
        nearest: bool = False,
        via: CellsLike = NO_VIA,
        facing: Heading | None = None,
        avoid: Avoid | None = None,
        snap: float | None = None,
        trace: bool = False,
    ) -> Route:
        """Find a route. The arguments are those of `mazeway.solve`."""
        if (limit is snap is None and facing is None and avoid is None) and (
            via is NO_VIA and not nearest and not trace
        ):
            route = self._planner.find_pair(self.maze, start, goal)
            if route is not None:
                return route
        return solve_with(
            self._planner, self.maze, start, goal, limit, nearest, via, facing, avoid, snap, trace
        )

    def distances(
        self,
        sources: CellsLike | None,
        *,
        limit: float | None = None,
        toward: bool = False,
        facing: Heading | None = None,
        avoid: Avoid | None = None,
        snap: float | None = None,
        initial: ArrayLike | None = None,
    ) -> Field:
        """Find every cell's distance. The arguments are those of `mazeway.distances`."""
        maze, bound = self.maze, limit_of(limit, initial)
        within = snap_distance(snap)
        if sources is None:
            sources = maze.goal if toward else maze.start
        sites = grouped_sources(maze, sources, toward)
        given = end_of(maze, "source", sites.cells if sites else sources, any_layer=toward)
        headings, obstacles = headings_of(maze, facing), obstacles_of(maze, avoid)
        avoided = obstacles.closed_for(maze, given.given)
        avoided = avoided[~bits_at(maze._ground.blocked, avoided)]
        closed = with_closed(keeping_clear(maze, obstacles.body), avoided)
        (cells,) = open_ends(maze, closed, [given], within, obstacles)
        warn_of_skipped(closed, "source", sources, sites, cells.given)
        seeds = None  # the initial values, shifted so that none is negative
        if initial is not None:
            origins = origins_at(closed, cells.given, sites, initial := copy(initial))
            cells = cells._replace(open=cells.given[origins.rows])
            seeds, bound = origins.initial - origins.floor, bound - origins.floor
        flood = closed, cells, bound, bool(toward), self._planner.memory
        field = field_in_window(*flood) if bound < math.inf and seeds is None else None
        field = field or compute_field(*flood, headings, initial=seeds)
        if sites or seeds is not None:
            field = replace(field, _sites=sites, _initial=initial)
        if not len(avoided):
            return field
        field = replace(field, maze=maze, _avoided=Avoided(obstacles, avoided, closed))
        # A unit may step off its own listed cell. A disc that is wider than a cell may not,
        # since it could be overlapping another obstacle there.
        if toward and not (maze._body and maze._body.leaves_cell(maze._lattice)):
            listed = without(np.intersect1d(obstacles.listed, avoided), obstacles.closed_by_zones)
            if not maze._lattice.is_any_angle:
                return with_exits_from(field, listed, bound)
            add_exits(field, listed, bound)
        return field

    def chokepoints(
        self,
        start: CellsLike | None = None,
        goal: CellsLike | None = None,
        *,
        avoid: Avoid | None = None,
        snap: float | None = None,
    ) -> Mask:
        """Find the cells, other than the ends, whose closing would cut a start off from every goal.

        It is an error if a start is cut off already. `avoid` and `snap` are as for `solve`.

        >>> Solver([[0, 0, 1], [0, 0, 0], [1, 1, 0]]).chokepoints((0, 0), (2, 2)).nonzero()
        (array([1, 1]), array([1, 2]))
        """
        maze = self.maze
        if avoid is not None or snap is not None:
            maze = with_avoid_and_snap(with_ends(maze, start, goal), avoid, snap)
            start = goal = None
        starts = end_of(maze, "start", maze.start if start is None else start)
        goals = end_of(maze, "goal", maze.goal if goal is None else goal, any_layer=True)
        return chokepoints(maze, starts, goals, self._planner.memory)

    def prepare(self) -> Self:
        """Build an index that makes `auto` answer many queries faster, and return the solver.

        It warns if no index can be built for this maze.
        """
        if why_not := self._prepare():
            warnings.warn(f"prepare() built no index, as {why_not}.", stacklevel=2)
        return self

    def solve_many(
        self, starts: CellsLike, goals: CellsLike, **options: Unpack[BatchOptions]
    ) -> list[Route]:
        """Find a route from each start to the goal in the same row.

        If `starts` or `goals` is a single cell, it is used for every row.
        The keywords are `limit`, `nearest`, `facing`, `avoid` and `snap`, as for `solve`.
        """
        return Batch(self._planner, self.maze, starts, goals, **options).routes()

    def cost_many(
        self, starts: CellsLike, goals: CellsLike, **options: Unpack[BatchOptions]
    ) -> NDArray[np.float64]:
        """Return the costs that `solve_many` would find; inf where there is no route."""
        return Batch(self._planner, self.maze, starts, goals, **options).costs()

    def cost_matrix(
        self,
        starts: CellsLike,
        goals: CellsLike | None = None,
        *,
        limit: float | None = None,
        facing: Heading | None = None,
        avoid: Avoid | None = None,
        snap: float | None = None,
    ) -> NDArray[np.float64]:
        """Return the least cost from every start to every goal. The goals default to the starts.

        Each entry is the cost that `solve` finds with the same keywords. A start or a goal that is
        blocked or off the map costs inf, with a warning.

        >>> Solver([[0, 0, 0]]).cost_matrix([(0, 0), (0, 2)]).tolist()
        [[0.0, 2.0], [2.0, 0.0]]
        """
        return cost_matrix(self._planner, self.maze, starts, goals, limit, facing, avoid, snap)

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"a solver's {name} cannot be set: make a new Solver.")
        self.__dict__[name] = value

    def __repr__(self) -> str:
        index = self._planner.index
        state = "" if index is None else ", prepared" if index.make else ", with no index"
        return f"<Solver {self.algorithm}{state}, for {self.maze}>"

    def __getstate__(self) -> dict[str, Any]:
        names = "maze", "algorithm", "shortest", "memory", "workers"
        return {name: getattr(self, name) for name in names} | {"index": bool(self._planner.index)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        had_index = state.pop("index")
        Solver.__init__(self, **state)
        if had_index:
            self._prepare()

    def _prepare(self) -> str | None:
        """Build the index unless there is one. If that is impossible, return the reason."""
        from mazeway.search.index import build_index

        if self.algorithm != "auto":
            return f"only auto uses one, and this solver runs {self.algorithm}"
        if not (index := self._planner.index):
            index = build_index(self.maze._land or self.maze, self._planner.memory)
            self._planner = self._planner.changed(index=index)
        return index.why_none
