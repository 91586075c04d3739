# cython: binding=True
"""Runs a query's plans in turn until one answers.

It is compiled because on a small maze this loop would otherwise take longer than the search. All
that is done only once, or only when there is no route, is left to its subclass, the planner.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import state
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.model.grid.layout import Ground, Layout

from mazeway.kernels.support.features import EXTRAS, Feature
from mazeway.model.grid.lattice import Indices
from mazeway.model.maze import Maze, as_maze
from mazeway.model.route import Route

MAX_KEPT_BYTES = 5_000_000
"""One-off calls keep a searcher up to this size, which is `sparse_astar` on 4096 x 4096 cells."""

F = TypeVar("F", bound=Callable[..., Any])

_WORKERS = int, type(None)
_NO_BOARD: Any = None
_MAX_KEPT_BYTES = cython.declare(cython.longlong, MAX_KEPT_BYTES)
_ANY_ANGLE = cython.declare(cython.longlong, Feature.ANY_ANGLE)
_AVOID = cython.declare(cython.longlong, Feature.AVOID)
_EXTRAS = cython.declare(cython.longlong, EXTRAS)
_LARGE = cython.declare(cython.longlong, Feature.LARGE)
_LIMIT = cython.declare(cython.longlong, Feature.LIMIT)
_ONE_OFF = cython.declare(cython.longlong, Feature.ONE_OFF)
_TRACE = cython.declare(cython.longlong, Feature.TRACE)
_TURNS = cython.declare(cython.longlong, Feature.TURNS)
_FORBIDDEN_STEPS = cython.declare(cython.longlong, Feature.FORBIDDEN_STEPS)


@cython.final
@cython.cclass
class Stage:
    """A plan with its idle searchers. A list's `pop` and `append` are atomic, so there is no lock.

    Attributes:
        memory: the bytes that each searcher may use.
        group: under a limit on memory, only the searchers of one group are kept at a time.
    """

    plan: Any = cython.declare(object, visibility="readonly")
    idle: list[Any] = cython.declare(list, visibility="readonly")
    memory = cython.declare(cython.longlong, visibility="readonly")
    group = cython.declare(object, visibility="readonly")
    budget: Any
    algorithm: Any
    shortest: Any

    def __init__(self, plan: Any, idle: list[Any], memory: int, group: Hashable) -> None:
        self.plan, self.idle, self.memory, self.group = plan, idle, memory, group
        self.budget, self.algorithm, self.shortest = plan.budget, plan.algorithm, plan.shortest


@cython.cclass
class Runner:
    """The loop of a planner, which supplies the methods that are abstract here.

    Attributes:
        features: those that every query has.
        known: the stages planned so far, by the lattice and the features of maze and query.
    """

    features = cython.declare(cython.longlong, visibility="public")
    known: dict[Any, list[Stage]] = cython.declare(dict, visibility="public")
    may_use_threads = cython.declare(cython.bint, visibility="public")

    def find_pair(self, maze: Maze, start: Any, goal: Any) -> Route | None:
        """Find a route between two cells as a user gives them, with no further options.

        Return None unless each is plainly one open cell, and the maze needs no other preparation.
        """
        route: Route | None = self.between(maze, start, goal)
        return route

    @cython.cfunc
    @cython.final
    def between(self, maze: Any, start: Any, goal: Any) -> Any:
        lattice = maze._lattice
        layout: Layout = lattice.layout
        ground: Ground = maze._ground
        first, last = layout.open_index(ground, start), layout.open_index(ground, goal)
        features: cython.longlong = maze._features or self.features_of(maze)
        if not first or not last or features & (_TURNS | _FORBIDDEN_STEPS):
            return None
        route: Route = self.run(maze, lattice, ground, first, last, INFINITY, features, None, None)
        return route

    def find(
        self,
        maze: Maze,
        starts: int | Indices,
        goals: int | Indices,
        limit: cython.double,
        features: cython.longlong = 0,
        closed: Indices | None = None,
        facing: tuple[int, int] | None = None,
    ) -> Route:
        """Find a route between open cells, given as flat indices.

        Args:
            starts, goals: two integers; or arrays, with `SEVERAL_ENDS` among the features.
            features: those of the query that the other arguments do not show.
            closed: cells to avoid. A single start or goal among them stays open.
        """
        features |= maze._features or self.features_of(maze)
        features |= _LIMIT * (limit < INFINITY) | _AVOID * (closed is not None)
        lattice, ground = maze._lattice, maze._ground
        route: Route = self.run(
            maze, lattice, ground, starts, goals, limit, features, closed, facing
        )
        return route

    def borrow(self, stage: Stage, maze: Maze, facing: tuple[int, int] | None = None) -> Any:
        """Take an idle searcher, or make one. Append it to `stage.idle` if its search succeeds."""
        return self.take(stage, maze, maze._ground, facing)

    def features_of(self, maze: Maze) -> int:
        """Work out a maze's features, and store them in the maze."""
        raise NotImplementedError

    def far_ends(self, maze: Maze, start: Any, goal: Any, features: int) -> int:
        """Return `FAR_ENDS` if this search would repay a second thread, and may have one."""
        raise NotImplementedError

    def stages(self, maze: Maze, features: int) -> list[Stage]:
        """Plan a query, and store its stages in `known`. Raise an error if there are none."""
        raise NotImplementedError

    def new_searcher(self, stage: Stage, maze: Maze) -> Any:
        raise NotImplementedError

    def trace(self, searcher: Any, maze: Maze, starts: Any, goals: Any, limit: float) -> Any:
        """Search, and return the answer and its trace."""
        raise NotImplementedError

    def no_route(
        self, maze: Maze, starts: Any, goals: Any, plan: Any, status: int, explored: int, trace: Any
    ) -> Route:
        raise NotImplementedError

    def exhausted(self) -> Exception:
        """Return the error for a query that no stage could answer."""
        raise NotImplementedError

    @cython.cfunc
    @cython.final
    def run(
        self,
        maze: Any,
        lattice: Any,
        ground: Ground,
        starts: Any,
        goals: Any,
        limit: cython.double,
        features: cython.longlong,
        closed: Any,
        facing: Any,
    ) -> Any:
        if features & _LARGE and self.may_use_threads:
            features |= self.far_ends(maze, starts, goals, features)
        explored, trace = 0, None
        stage: Stage
        for stage in self.known.get((lattice, features)) or self.stages(maze, features):
            try:
                searcher = self.take(stage, maze, ground, facing)
                if closed is not None:
                    searcher.avoid(closed, starts, goals)
                if features & _TRACE:
                    answer, trace = self.trace(searcher, maze, starts, goals, limit)
                elif isinstance(searcher, Searcher):
                    answer = cython.cast(Searcher, searcher).search_between(starts, goals, limit)
                else:
                    answer = searcher.find(starts, goals, limit)
            except MemoryError:
                searcher = None  # its memory is for the next stage
                continue
            line = searcher.line if features & _ANY_ANGLE else None
            if closed is not None:
                searcher.reopen()
            if not self.features & _ONE_OFF or _release(searcher, features):
                stage.idle.append(searcher)
            cells, cost, length, more, status = answer
            explored, searcher = explored + more, None
            if cells is not None:
                shortest, algorithm = stage.shortest, stage.algorithm
                return Route(
                    cells, cost, length, "found", shortest, algorithm, explored, maze, trace, line
                )
            if status != state.OVER_BUDGET:
                return self.no_route(maze, starts, goals, stage.plan, status, explored, trace)
        raise self.exhausted()

    @cython.cfunc
    @cython.final
    def take(self, stage: Stage, maze: Any, ground: Ground, facing: Any) -> Any:
        try:
            searcher = stage.idle.pop() if stage.idle else None
        except IndexError:  # another thread came first
            searcher = None
        if searcher is None:
            searcher = self.new_searcher(stage, maze)
        elif self.features & _ONE_OFF:
            cython.cast(Searcher, searcher).use_cells(ground)
        if isinstance(searcher, Searcher):
            cython.cast(Searcher, searcher).budget = stage.budget
        if facing is not None:
            searcher.face(facing)
        return searcher


def with_shortcut(shared: Callable[..., Runner]) -> Callable[[F], F]:
    """Wrap `solve`, so that a call with two cells and at most `workers` never enters Python.

    `shared(algorithm, shortest, workers)` returns the planner for such calls.
    """
    planners: dict[int | None, Runner] = {}

    def wrap(function: F) -> F:
        @wraps(function)
        def solve(*given: Any, **keywords: Any) -> Any:
            workers = keywords.get("workers")
            is_plain = len(keywords) == (workers is not None) and type(workers) in _WORKERS
            if is_plain and len(given) == 3:
                maze = given[0] if type(given[0]) is Maze else as_maze(given[0])
                if workers not in planners:
                    planners[workers] = shared("auto", True, workers)
                planner: Runner = planners[workers]
                route = planner.between(maze, given[1], given[2])
                return function(maze, given[1], given[2], **keywords) if route is None else route
            return function(*given, **keywords)

        return cast(F, solve)

    return wrap


@cython.cfunc
def _release(searcher: Any, features: cython.longlong) -> cython.bint:
    """Have a one-off call's searcher let go of its maze. Return True if it may serve another."""
    if features & _EXTRAS or not isinstance(searcher, Searcher):
        return False
    kernel: Searcher = searcher
    kernel.board = _NO_BOARD
    return kernel.scratch.used <= _MAX_KEPT_BYTES
