"""`tiled.solve`: check the query, start the workers, search, and join the route."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from mazeway.errors import ANY_CELL, MazeError, naming, number, refusing
from mazeway.model import Cells, MazeSpec, Route, are_among, no_route
from mazeway.search.planner.answers import unsearched
from mazeway.search.queries.ends import End
from mazeway.search.queries.snapping import snap_distance
from mazeway.tiled import jobs
from mazeway.tiled.blocks import BlockWavefront, block_side
from mazeway.tiled.ends import Avoided, opened
from mazeway.tiled.executors import Monitor, OnJob, ThreadExecutor, TileExecutor, TileReader
from mazeway.tiled.joining import ALGORITHM, join
from mazeway.tiled.memory import MemoryPlan, Resources, plan_memory
from mazeway.tiled.sources import LargeMaze, open_maze
from mazeway.tiled.threads import explaining_shutdown
from mazeway.tiled.wavefront import Query, Wavefront
from mazeway.tiled.windows import CountChecker
from mazeway.typing import Avoid, CellsLike, Readable, TiledOptions

MANY_TILES = 4096
"""With more tiles than this, a second search from the goal detects an enclosed goal.

That search assumes that every step is legal in both directions, so it is not used with a `slope`
function.
"""

FORWARD_VISITS = 8
"""The search from the start makes this many visits for each visit of the search from the goal."""


@explaining_shutdown()
def solve(
    source: Readable | ArrayLike,
    start: CellsLike | None = None,
    goal: CellsLike | None = None,
    *,
    memory: int | None = None,
    client: Any = None,
    workers: int | None = None,
    limit: float | None = None,
    avoid: Avoid | None = None,
    snap: float | None = None,
    tile: int | None = None,
    progress: OnJob | None = None,
    **options: Unpack[TiledOptions],
) -> Route:
    """Find the shortest route through a maze that is read a tile at a time.

    Args:
        source: the path of a Zarr store, `.npy` file or GeoTIFF; or a Zarr, Dask, memory-mapped
            or plain array.
        start, goal: a cell or several; by default, a store's own.
        memory: the approximate limit in bytes for each process; by default 256 MB.
        client: a Dask client, or a scheduler's address, to run the work on.
        workers: without a client, the maximum number of threads.
        limit, avoid, snap: as for `mazeway.solve`. `avoid` is cells or shapes.
        tile: the side of a tile in cells; by default it is chosen to fit `memory`.
        progress: called with a `Tally` after each job.
        options: those of `mazeway.read` that keep the grid plain and work tile by tile, such
            as `costs=True`, `moves=8` or `spacing`.

    >>> solve(np.array([[0, 0, 0], [1, 1, 0]]), (0, 0), (1, 2)).steps
    3
    """
    maze = open_maze(source, start=start, goal=goal, **options)
    resources, avoided = Resources(memory, client, workers, tile), Avoided.of(maze.spec, avoid)
    route = solve_maze(maze, resources, limit, avoided, snap, progress)
    return replace(route, _world=maze.spec._source.world)


def solve_maze(
    maze: LargeMaze,
    resources: Resources,
    limit: float | None,
    avoided: Avoided,
    snap: float | None,
    progress: OnJob | None = None,
) -> Route:
    """Like `solve`, for a maze that is already open and has its start and goal."""
    bound, spec = math.inf if limit is None else number("limit", limit), maze.spec
    within, plan = snap_distance(snap), plan_memory(maze, resources)
    with naming(maze.name):
        given = {name: _cells_of(spec, name) for name in ("start", "goal")}
    closed = avoided.closed_for(np.concatenate([*given.values()]))
    with (
        executor_for(maze, plan, closed, resources.client, progress) as executor,
        naming(maze.name),
    ):
        start, goal = (_end(spec, *each, within, closed, executor) for each in given.items())
        if not (len(start.open) and len(goal.open)):
            return unsearched(None, ALGORITHM, start, goal)
        with refusing_many_borders(spec):
            route = _search(maze, executor, plan, (start.open, goal.open), bound)
    used = (route.cells[:1], route.cells[-1:]) if route else (start.open, goal.open)
    pairs = zip(used, given.values(), strict=True)
    return replace(route, snapped=not all(are_among(*pair).all() for pair in pairs))


def _cells_of(spec: MazeSpec, name: str) -> Cells:
    if (cells := getattr(spec, name)) is None:
        question = MazeError(f"where is the {name}?", "Say {}.", {name: ANY_CELL})
        question.axes = len(spec.shape)
        raise question
    return np.array(cells, np.int32).reshape(-1, len(spec.shape))


def _end(
    spec: MazeSpec, name: str, given: Cells, snap: float, closed: Cells, executor: TileExecutor
) -> End:
    cells, is_open = opened(spec, given, snap, executor)
    return End(name, cells, cells[is_open], bool(are_among(given, closed).any()))


def refusing_many_borders(spec: MazeSpec) -> AbstractContextManager[None]:
    limit = f"2**{31 - len(spec.shape)}"
    return refusing(f"this search is past the limit of {limit} border cells.", OverflowError)


@contextmanager
def executor_for(
    maze: LargeMaze,
    plan: MemoryPlan,
    closed: Cells,
    client: Any,
    progress: OnJob | None,
    toward: bool = False,
) -> Iterator[TileExecutor]:
    """Yield an executor for the maze's tiles: on local threads, or on the Dask `client`."""
    reader = TileReader.of(maze, plan, toward, closed)
    monitor = Monitor(CountChecker(maze), progress)
    if client is None:
        with closing(ThreadExecutor(reader, plan.threads, monitor)) as threads:
            yield threads
        return
    from mazeway.tiled.cluster import DaskExecutor, connected

    with connected(client) as dask, closing(DaskExecutor(reader, dask, monitor)) as cluster:
        yield cluster


def _search(
    maze: LargeMaze, executor: TileExecutor, plan: MemoryPlan, ends: tuple[Cells, ...], limit: float
) -> Route:
    def wavefront(starts: Cells, goals: Cells, bound: float) -> Wavefront:
        query = Query.between(maze, starts, goals)
        side = block_side(plan, query, executor.slots // 2) if executor.takes_blocks else 1
        search = (
            Wavefront(plan, query, bound) if side == 1 else BlockWavefront(plan, query, bound, side)
        )
        search.start_at(starts)
        return search

    starts, goals = ends
    forward = wavefront(starts, goals, limit)
    if math.prod(plan.tiling.counts) > MANY_TILES and not callable(maze.slope):
        backward = wavefront(goals, starts, math.inf)
        while (
            not forward.run(executor, 8 * FORWARD_VISITS * executor.slots)
            and min(forward.best, backward.best) == math.inf
        ):
            if backward.run(executor, 8 * executor.slots) and backward.best == math.inf:
                return no_route("unreachable", ALGORITHM, forward.explored + backward.explored)
        del backward
    forward.run(executor)
    tiling, explored = forward.tiling, forward.explored
    if forward.best == math.inf:
        return no_route("over-limit" if forward.clipped else "unreachable", ALGORITHM, explored)
    nearest = goals[forward.network.distances(goals).argmin()]
    stops, _, colours = forward.network.trail(nearest, tiling.seam)
    retrace = partial(executor.each, forward.retracer(executor))
    del forward
    route = join(stops, colours, retrace, tiling, plan.table, explored)
    is_within_limit = route.cost * jobs.IMPROVEMENT <= limit
    return route if is_within_limit else no_route("over-limit", ALGORITHM, explored)
