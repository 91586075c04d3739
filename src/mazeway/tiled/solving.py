"""`tiled.solve`: check the query, start the workers, search, and join the route."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from mazeway.errors import ANY_CELL, MazeError, naming, number, refusing
from mazeway.model import Cells, Mask, MazeSpec, Route, no_route
from mazeway.search.planner.answers import unsearched
from mazeway.search.queries.ends import End
from mazeway.tiled import jobs
from mazeway.tiled.executors import Monitor, OnJob, ThreadExecutor, TileExecutor, TileReader
from mazeway.tiled.joining import ALGORITHM, join
from mazeway.tiled.memory import MemoryPlan, Resources, plan_memory
from mazeway.tiled.sources import LargeMaze, open_maze
from mazeway.tiled.threads import explaining_shutdown
from mazeway.tiled.tiling import by_tile
from mazeway.tiled.wavefront import Ends, Wavefront
from mazeway.tiled.windows import CountChecker
from mazeway.typing import CellsLike, Readable, TiledOptions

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
        limit: the maximum cost of the route.
        tile: the side of a tile in cells; by default it is chosen to fit `memory`.
        progress: called with a `Tally` after each job.
        options: those of `mazeway.read` that keep the grid plain and work tile by tile, such
            as `costs=True`, `moves=8` or `spacing`.

    >>> solve(np.array([[0, 0, 0], [1, 1, 0]]), (0, 0), (1, 2)).steps
    3
    """
    maze = open_maze(source, start=start, goal=goal, **options)
    route = solve_maze(maze, Resources(memory, client, workers, tile), limit, progress)
    return replace(route, _world=maze.spec._source.world)


def solve_maze(
    maze: LargeMaze, resources: Resources, limit: float | None, progress: OnJob | None = None
) -> Route:
    """Like `solve`, for a maze that is already open and has its start and goal."""
    bound = math.inf if limit is None else number("limit", limit)
    plan = plan_memory(maze, resources)
    with naming(maze.name):
        given = {name: _cells_of(maze.spec, name) for name in ("start", "goal")}
    with executor_for(maze, plan, resources.client, progress) as executor, naming(maze.name):
        start, goal = (
            End(name, at, at[are_open(at, executor, plan)]) for name, at in given.items()
        )
        if not (len(start.open) and len(goal.open)):
            return unsearched(None, ALGORITHM, start, goal)
        with refusing("this search is past the limit of 2**29 border cells.", OverflowError):
            return _search(maze, executor, plan, (start.open, goal.open), bound)


def _cells_of(spec: MazeSpec, name: str) -> Cells:
    if (cells := getattr(spec, name)) is None:
        raise MazeError(f"where is the {name}?", "Say {}.", {name: ANY_CELL})
    return np.array(cells, np.int32).reshape(-1, 2)


@contextmanager
def executor_for(
    maze: LargeMaze, plan: MemoryPlan, client: Any, progress: OnJob | None, toward: bool = False
) -> Iterator[TileExecutor]:
    """Yield an executor for the maze's tiles: on local threads, or on the Dask `client`."""
    reader, monitor = TileReader.of(maze, plan, toward), Monitor(CountChecker(maze), progress)
    if client is None:
        with closing(ThreadExecutor(reader, plan.threads, monitor)) as threads:
            yield threads
        return
    from mazeway.tiled.cluster import DaskExecutor, connected

    with connected(client) as dask, closing(DaskExecutor(reader, dask, monitor)) as cluster:
        yield cluster


def are_open(cells: Cells, executor: TileExecutor, plan: MemoryPlan) -> Mask:
    """Return True for each cell that is not a wall. Only the tiles of these cells are read."""
    last = np.array(plan.tiling.counts) - 1
    groups = by_tile(np.minimum(cells // plan.tiling.side, last))
    is_open = np.zeros(len(cells), bool)
    for tile, found in executor.each(jobs.are_open, ((t, cells[at]) for t, at in groups.items())):
        is_open[groups[tile]] = found
    return is_open


def _search(
    maze: LargeMaze, executor: TileExecutor, plan: MemoryPlan, ends: Ends, limit: float
) -> Route:
    (starts, goals), forward = ends, Wavefront(maze, executor, plan, ends, limit)
    if math.prod(plan.tiling.counts) > MANY_TILES and not callable(maze.slope):
        backward = Wavefront(maze, executor, plan, (goals, starts), math.inf)
        while (
            not forward.run(8 * FORWARD_VISITS * executor.slots)
            and min(forward.best, backward.best) == math.inf
        ):
            if backward.run(8 * executor.slots) and backward.best == math.inf:
                return no_route("unreachable", ALGORITHM, forward.explored + backward.explored)
        del backward
    forward.run()
    if forward.best == math.inf:
        return no_route(
            "over-limit" if forward.clipped else "unreachable", ALGORITHM, forward.explored
        )
    nearest = goals[forward.network.distances(goals).argmin()]
    (stops, _, colours), explored = (
        forward.network.trail(nearest, plan.tiling.seam),
        forward.explored,
    )
    del forward
    route = join(stops, colours, executor, plan, explored)
    return (
        route
        if route.cost * jobs.IMPROVEMENT <= limit
        else no_route("over-limit", ALGORITHM, explored)
    )
