"""The solver: checks a query, has it planned, runs the kernel and writes the route."""

import math
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import MazeError, number
from mazeway.kernels.support.board import Board
from mazeway.model.lattice import Indices, Mask, bits_at
from mazeway.model.maze import Maze, as_maze
from mazeway.model.route import Route
from mazeway.model.shore import land_of
from mazeway.search import auto
from mazeway.search.algorithms import ALGORITHMS, algorithm_named
from mazeway.search.answers import as_trace, explaining_long_trace, searched, unsearched
from mazeway.search.avoiding import closes_steps, stepping_off, with_avoided, with_closed
from mazeway.search.batch import Batch, BatchOptions, Terms
from mazeway.search.boards import board_of
from mazeway.search.connectivity import chokepoints
from mazeway.search.ends import End, end_of, headings_of, waypoints_of
from mazeway.search.field import Avoided, Field, compute_field, small_field
from mazeway.search.legs import SolveLeg, failed_leg, through, waypoint_rows
from mazeway.search.matrix import Matrix
from mazeway.search.nearest import nearest_route
from mazeway.search.obstacles import obstacles_of, without
from mazeway.search.plans import ONE_PAIR, Facing, Finder, Plan, Query
from mazeway.search.pool import Pool
from mazeway.search.snapping import has_snapped, open_ends
from mazeway.search.sources import (
    grouped,
    limit_of,
    origins_at,
    query_end,
    sites_of,
    warn_of_skipped,
)
from mazeway.search.threads import thread_count
from mazeway.search.traits import traits_of
from mazeway.search.turns import repriced, turning_through

FAR_WITH_COSTS, FAR_WITHOUT = 1000, 3000
"""Rows plus columns between the ends from which a search takes some 5 ms, and repays a thread."""

MAX_DOUBLED_CELLS = 1 << 25
"""A second thread doubles the memory, so on a larger maze it waits to be asked for."""

_FAR_PAIR = ONE_PAIR._replace(far=True)


class Solver:
    """Answers queries on one maze, doing once what they share. Threads may share a solver.

    Args:
        maze: a `Maze`, or bare walls.
        algorithm: a name from `ALGORITHMS`.
        shortest: False lets `auto` settle for any route.
        memory: the most bytes that a search may use, beside the maze and the route.
        workers: the most threads to use; None uses the cores where that pays.

    >>> solver = Solver([[0, 0, 0], [1, 1, 0]])
    >>> solver.solve((0, 0), (1, 2)).steps
    3
    """

    maze: Maze
    algorithm: str
    shortest: bool
    memory: int | None
    workers: int | None

    def __init__(
        self,
        maze: Maze | ArrayLike,
        algorithm: str = "auto",
        *,
        shortest: bool = True,
        memory: int | None = None,
        workers: int | None = None,
    ) -> None:
        maze, algorithm = as_maze(maze), algorithm_named(algorithm)
        self._threads = thread_count(workers)
        self.__dict__.update(
            maze=maze,
            algorithm=algorithm,
            shortest=bool(shortest),
            memory=None if memory is None else check_memory(memory),
            workers=None if workers is None else self._threads,
        )
        self._board = board = board_of(maze)
        refusal = algorithm != "auto" and ALGORITHMS[algorithm].refusal(maze, traits_of(board))
        if refusal:
            raise MazeError(f"{algorithm} {refusal}. Use auto, which suits every maze.")
        self._index: Plan | None = None
        self._prepared = False
        self._avoided: tuple[Indices] | None = None
        self._closes_steps = closes_steps(maze)
        land = land_of(maze) if maze.step_rules else None
        self._land = land and Solver(**self._settings(maze=land))
        self._pool = self._new_pool()
        self._open_pair = partial(maze.lattice.layout.open_pair, board.walls)
        may_double = workers is not None or board.size <= MAX_DOUBLED_CELLS
        far = FAR_WITHOUT if board.equal_steps else FAR_WITH_COSTS
        self._far = far if self._threads > 1 and may_double else math.inf

    def solve(
        self,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
        *,
        limit: float | None = None,
        nearest: bool = False,
        via: ArrayLike = (),
        facing: ArrayLike | None = None,
        avoid: Any = None,
        snap: float | None = None,
        trace: bool = False,
    ) -> Route:
        """Find a route. The arguments are those of `mazeway.solve`."""
        maze = self.maze
        start = maze.start if start is None else start
        goal = maze.goal if goal is None else goal
        bound = math.inf if limit is None else number("limit", limit)
        within = 0 if snap is None else number("snap", snap)
        direct = isinstance(via, tuple) and not via
        is_plain = direct and facing is None and not (nearest or trace or self._board.turn)
        if is_plain and self._land and self._land._open_pair(start, goal):
            route = self._land.solve(start, goal, limit=limit, avoid=avoid, snap=snap)
            return replace(route, _maze=maze)
        if is_plain and (ends := self._open_pair(start, goal)):
            if avoid is None:
                return self._between(*ends, bound)
            if not self._closes_steps:
                if not maze.body and (cells := maze.lattice.layout.flatten_all(avoid)) is not None:
                    return self._between(*ends, bound, cells)
                avoid = obstacles_of(maze, avoid)
                cells = avoid.closed_for(maze, np.array(ends, np.int32))
                if ends[0] not in cells and ends[1] not in cells:
                    return self._between(*ends, bound, cells, avoid.body is not None)
        first, last = query_end(maze, "start", start), query_end(maze, "goal", goal, any_layer=True)
        headings, obstacles = headings_of(maze, facing), obstacles_of(maze, avoid)
        given = [first, *(() if direct else waypoints_of(maze, via)), last]
        closed = obstacles.closed_for(maze, *(stop.given for stop in given))
        solver = self._avoiding(closed, len(given))
        stops = open_ends(maze, solver.maze, given, within, obstacles)
        route = solver._along(stops, bound, nearest, trace, headings)
        route.snapped = bool(within) and has_snapped(maze, route, given, stops)
        if route and not direct:
            route._waypoints = waypoint_rows(maze, route, stops[1:-1])
        return with_avoided(route, maze, closed, obstacles.body is not None) if obstacles else route

    def distances(
        self,
        sources: Any,
        *,
        limit: float | None = None,
        toward: bool = False,
        facing: ArrayLike | None = None,
        avoid: Any = None,
        snap: float | None = None,
        initial: ArrayLike | None = None,
    ) -> Field:
        """Find every cell's distance. The arguments are those of `mazeway.distances`."""
        maze, bound = self.maze, limit_of(limit, initial)
        within = 0 if snap is None else number("snap", snap)
        if sources is None:
            sources = maze.goal if toward else maze.start
        sites = grouped(maze, sources, toward)
        given = end_of(maze, "source", sites.cells if sites else sources, any_layer=toward)
        headings, obstacles = headings_of(maze, facing), obstacles_of(maze, avoid)
        avoided = obstacles.closed_for(maze, given.given)
        avoided = avoided[~bits_at(self._board.walls, avoided)]
        closed = with_closed(maze, avoided)
        (cells,) = open_ends(maze, closed, [given], within, obstacles)
        warn_of_skipped(closed, "source", sources, sites, cells.given)
        keys = None
        if initial is not None:
            origins = origins_at(closed, cells.given, sites, initial := copy(initial))
            cells = cells._replace(open=cells.given[origins.rows])
            keys, bound = origins.initial - origins.floor, bound - origins.floor
        asked = closed, cells, bound, bool(toward), self._pool.memory
        is_near = bound < math.inf and keys is None
        field = (is_near and small_field(*asked)) or compute_field(*asked, headings, initial=keys)
        if sites or keys is not None:
            field = replace(field, _sites=sites, _initial=initial)
        if not len(avoided):
            return field
        # A disc that is wider than its cell may stand in the margin of another obstacle.
        if toward and not (maze.body and maze.body.leaves_cell(maze.lattice)):
            own = np.intersect1d(obstacles.listed, avoided)
            field = stepping_off(field, without(own, obstacles.closed_by_zones), bound)
        return replace(field, maze=maze, _avoided=Avoided(obstacles, avoided, closed))

    def chokepoints(self, start: ArrayLike | None = None, goal: ArrayLike | None = None) -> Mask:
        """Find the cells, other than the ends, whose closing would cut a start off from every goal.

        It is an error if a start is cut off already.

        >>> Solver([[0, 0, 1], [0, 0, 0], [1, 1, 0]]).chokepoints((0, 0), (2, 2)).nonzero()
        (array([1, 1]), array([1, 2]))
        """
        maze = self.maze
        starts = end_of(maze, "start", maze.start if start is None else start)
        goals = end_of(maze, "goal", maze.goal if goal is None else goal, any_layer=True)
        return chokepoints(maze, starts, goals, self._pool.memory)

    def prepare(self) -> Self:
        """Build an index that makes `auto` answer many queries faster, and return the solver."""
        from mazeway.search.index import index_plan

        if self._land:
            self._land.prepare()
        if self.algorithm == "auto" and not self._prepared:
            self._index = index_plan(self._board, traits_of(self._board), self._pool.memory)
            self._pool, self._prepared = self._new_pool(), True
        return self

    def solve_many(
        self, starts: ArrayLike, goals: ArrayLike, **asked: Unpack[BatchOptions]
    ) -> list[Route]:
        """Find a route for each row of `starts` and `goals`; a single cell serves every row.

        The keywords are `limit`, `nearest`, `facing`, `avoid` and `snap`, as for `solve`.
        """
        return batch_for(self, starts, goals, **asked).routes()

    def cost_many(
        self, starts: ArrayLike, goals: ArrayLike, **asked: Unpack[BatchOptions]
    ) -> NDArray[np.float64]:
        """Return the costs that `solve_many` would find; inf where there is no route."""
        return batch_for(self, starts, goals, **asked).costs()

    def cost_matrix(
        self,
        starts: Any,
        goals: Any = None,
        *,
        limit: float | None = None,
        facing: ArrayLike | None = None,
    ) -> NDArray[np.float64]:
        """Return the least cost from every start to every goal; by default, to every start.

        Each is cells, a mask or shapes. A site that is blocked or off the map costs inf, with
        a warning.

        >>> Solver([[0, 0, 0]]).cost_matrix([(0, 0), (0, 2)]).tolist()
        [[0.0, 2.0], [2.0, 0.0]]
        """
        maze, bound = self.maze, limit_of(limit, None)
        firsts = sites_of(maze, "start", starts)
        lasts = firsts if goals is None else sites_of(maze, "goal", goals, any_layer=True)
        for name, given, sites in ("start", starts, firsts), ("goal", goals, lasts):
            if given is not None:
                cells = maze.lattice.flatten(sites.cells)
                warn_of_skipped(maze, name, given, sites, cells, in_matrix=True)
        matrix = Matrix(maze, firsts, lasts, headings_of(maze, facing), self._pool.memory)
        return matrix.costs(self._threads, bound)

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"a solver's {name} cannot be set: make a new Solver.")
        self.__dict__[name] = value

    def __repr__(self) -> str:
        return f"<Solver {self.algorithm}{', prepared' if self._prepared else ''}, for {self.maze}>"

    def __getstate__(self) -> dict[str, Any]:
        return self._settings(prepared=self._prepared)

    def __setstate__(self, state: dict[str, Any]) -> None:
        prepared = state.pop("prepared")
        Solver.__init__(self, **state)
        if prepared:
            self.prepare()

    def _new_pool(self) -> Pool:
        # No reference back to the solver: a cycle would keep its tables until the next collection.
        plans = partial(_plans, self._board, self.algorithm, self.shortest, self._index)
        return Pool(plans, self.memory)

    def _ready(self, start: End, goal: End) -> tuple[Finder, str]:
        """Make the searcher that will solve between these ends, and say why it was chosen."""
        query = self._query(start, goal, math.inf, False, headings_of(self.maze, None))
        idle = self._pool.idle_for(query)
        idle.searchers.append(finder := self._pool.borrow(idle, query))
        return finder, idle.plan.reason

    def _query(self, start: End, goal: End, limit: float, traced: bool, facing: Facing) -> Query:
        pair = len(start.open) == len(goal.open) == 1
        far = pair and not traced and self._is_far(int(start.open[0]), int(goal.open[0]))
        avoiding = self._avoided is not None
        return Query(pair, limit < math.inf, bool(traced), far, not traced, facing, avoiding)

    def _is_far(self, start: int, goal: int) -> bool:
        width = self._board.lattice.strides[-2]
        return abs(start // width - goal // width) + abs(start % width - goal % width) >= self._far

    def _avoiding(self, cells: Indices, stops: int) -> "Solver":
        """Return a solver for one query with these cells closed; if it can, on our searchers."""
        if not len(cells):
            return self
        maze = with_closed(self.maze, cells)
        if self._closes_steps or (maze.turn and stops > 2):
            other = Solver(**self._settings(maze=maze))
        else:
            other = object.__new__(Solver)
            other.__dict__.update(self.__dict__, maze=maze)
        other._avoided = (cells,)
        return other

    def _settings(self, **changes: Any) -> dict[str, Any]:
        names = "maze", "algorithm", "shortest", "memory", "workers"
        return {name: getattr(self, name) for name in names} | changes

    def _along(
        self, stops: list[End], limit: float, nearest: bool, traced: bool, facing: Facing
    ) -> Route:
        def solve_leg(start: End, goal: End, limit: float) -> Route:
            route = self._among(start, goal, limit, traced, facing)
            if route or route.outcome == "gave-up" or not nearest or goal is not stops[-1]:
                return route
            if not (len(start.open) and len(goal.given)):
                return route
            return self._nearest(start, goal, limit, route, facing)

        if len(stops) == 2:
            return solve_leg(stops[0], stops[1], limit)
        if self._board.turn:
            return self._turning_through(stops, limit, nearest, traced, facing, solve_leg)
        return through(self.maze, stops, limit, solve_leg, self._least_costs(stops, limit))

    def _between(
        self,
        start: int,
        goal: int,
        limit: float,
        avoided: Indices | None = None,
        has_margin: bool = False,
    ) -> Route:
        query = _FAR_PAIR if self._is_far(start, goal) else ONE_PAIR
        if limit < math.inf:
            query = query._replace(limited=True)
        if avoided is None:
            plan, answer = self._pool.run(query, "find", start, goal, limit)
            return searched(self.maze, start, goal, plan, answer)
        query, avoid = _avoiding(query), (avoided, start, goal)
        plan, answer = self._pool.run(query, "find", start, goal, limit, avoid=avoid)
        route = searched(self.maze, start, goal, plan, answer)
        return with_avoided(route, self.maze, avoided, has_margin)

    def _among(
        self, start: End, goal: End, limit: float, traced: bool, facing: Facing = None
    ) -> Route:
        starts, goals = start.open, goal.open
        query = self._query(start, goal, limit, traced, facing)
        events, run = (
            np.empty((0, 2), np.int32),
            partial(self._pool.run, query, avoid=self._avoided),
        )
        if not len(starts) or not len(goals):
            route = unsearched(self.maze, self._pool.idle_for(query).plan.algorithm, start, goal)
        elif not traced:
            plan, answer = run("find_among", starts, goals, limit)
            route = searched(self.maze, starts, goals, plan, answer)
        else:
            with explaining_long_trace():
                plan, (answer, events) = run("trace", starts, goals, limit)
            route = searched(self.maze, starts, goals, plan, answer)
        route.trace = as_trace(self.maze, events) if traced else None
        return with_avoided(route, self.maze, *self._avoided) if self._avoided else route

    def _turning_through(
        self,
        stops: list[End],
        limit: float,
        nearest: bool,
        traced: bool,
        facing: Facing,
        solve_leg: SolveLeg,
    ) -> Route:
        """The heading carries from leg to leg, so they cannot be solved or priced apart."""
        plan = self._pool.idle_for(self._query(stops[0], stops[-1], limit, traced, facing)).plan
        if not plan.shortest:
            route = through(self.maze, stops, limit, solve_leg, [0.0] * (len(stops) - 1))
            return repriced(self.maze, route, facing)
        route, legs_done = turning_through(
            self.maze, plan, self._pool.memory, stops, limit, traced, facing
        )
        if not route and nearest and legs_done == len(stops) - 2 and len(stops[-1].given):
            via = np.concatenate([stop.open for stop in stops[1:-1]])
            return self._nearest(stops[0], stops[-1], limit, route, facing, via)
        return route or failed_leg(self.maze, stops, legs_done, route)

    def _nearest(
        self,
        start: End,
        goal: End,
        limit: float,
        failed: Route,
        facing: Facing,
        via: Indices | None = None,
    ) -> Route:
        memory = self._pool.memory
        field = small_field(self.maze, start, limit, False, memory) or compute_field(
            self.maze, start, limit, False, memory, facing, via
        )
        return nearest_route(field, self.maze.lattice.unflatten(goal.given), failed)

    def _least_costs(self, stops: list[End], limit: float) -> list[float]:
        """Each leg's least cost, where a search for any route could waste a later leg's share."""
        if limit == math.inf or ALGORITHMS[self.algorithm].finds != "any route":
            return [0.0] * (len(stops) - 1)
        exact = Solver(self.maze, memory=self.memory, workers=self.workers)
        legs = (exact._among(*ends, limit, False) for ends in pairwise(stops))
        return [leg.cost if leg else 0.0 for leg in legs]


def batch_for(
    solver: Solver,
    starts: ArrayLike,
    goals: ArrayLike,
    *,
    limit: float | None = None,
    nearest: bool = False,
    facing: ArrayLike | None = None,
    avoid: Any = None,
    snap: float | None = None,
) -> Batch:
    """Pair queries for a solver to answer."""
    maze, obstacles = solver.maze, obstacles_of(solver.maze, avoid)
    bound = math.inf if limit is None else number("limit", limit)
    within = 0 if snap is None else number("snap", snap)
    query = Query(limited=bound < math.inf, facing=headings_of(maze, facing))
    avoid = obstacles or None
    alone = partial(
        solver.solve, limit=limit, nearest=nearest, facing=facing, avoid=avoid, snap=snap
    )
    terms = Terms(query._replace(avoiding=bool(avoid)), bound, nearest, obstacles, within, alone)
    batch, land = Batch(maze, solver._pool, terms, solver._threads, starts, goals), solver._land
    if land and not bits_at(land._board.walls, np.append(batch.starts, batch.goals)).any():
        batch.pool = land._pool
    return batch


@cache
def _avoiding(query: Query) -> Query:
    return query._replace(avoiding=True)


def _plans(
    board: Board, algorithm: str, shortest: bool, index: Plan | None, query: Query
) -> Iterator[Plan]:
    traits = traits_of(board)
    if algorithm != "auto":
        yield ALGORITHMS[algorithm].plan(board, traits, query)
        return
    if index and query.pair and not query.traced and not query.avoiding:
        yield index
    yield from auto.choose(board, traits, query, shortest)


def check_memory(memory: int) -> int:
    return int(min(number("memory", memory, 1), 2.0**62))
