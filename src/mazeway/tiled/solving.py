"""`tiled.solve`: check the query, start the workers, search, and join the route."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mazeway.errors import ANY_CELL, MazeError, naming, number, refusing
from mazeway.model import Cells, Mask, MazeSpec, Route, no_route
from mazeway.search.planner.answers import unsearched
from mazeway.search.queries.ends import End
from mazeway.tiled import jobs
from mazeway.tiled.budget import Budget, Resources, plan_budget
from mazeway.tiled.executors import Monitor, OnJob, ThreadExecutor, TileExecutor, TileReader
from mazeway.tiled.joining import ALGORITHM, join
from mazeway.tiled.sources import LargeMaze, open_maze
from mazeway.tiled.threads import explaining_shutdown
from mazeway.tiled.tiling import by_tile
from mazeway.tiled.wavefront import Ends, Wavefront
from mazeway.tiled.windows import CountChecker

MANY_TILES = 4096
"""With more tiles than this, a second search from the goal looks for whether it is walled in."""

PROBE = 8
"""That search gets one visit for every so many of the search from the start. It takes each step for
legal both ways, which a function for slopes need not keep to."""


@explaining_shutdown()
def solve(
    source: Any,
    start: ArrayLike | str | None = None,
    goal: ArrayLike | str | None = None,
    *,
    memory: int | None = None,
    client: Any = None,
    workers: int | None = None,
    limit: float | None = None,
    tile: int | None = None,
    progress: OnJob | None = None,
    **options: Any,
) -> Route:
    """Find the shortest route through a maze that is read a tile at a time.

    Args:
        source: the path of a Zarr store, `.npy` file or GeoTIFF; or a Zarr, Dask, memory-mapped
            or plain array.
        start, goal: a cell or several; by default, a store's own.
        memory: about the most bytes to use in each process; by default 256 MB.
        client: a Dask client, or a scheduler's address, to run the work on.
        workers: without a client, the most threads to use.
        limit: the most that the route may cost.
        tile: the side of a tile in cells; by default it follows from `memory`.
        progress: called with a `Tally` after each job.
        options: those of `mazeway.read` that leave a plain grid and need no whole maze, such
            as `costs=True`, `moves=8` or `spacing`.

    >>> solve(np.array([[0, 0, 0], [1, 1, 0]]), (0, 0), (1, 2)).steps
    3
    """
    maze = open_maze(source, start=start, goal=goal, **options)
    route = solve_maze(maze, Resources(memory, client, workers, tile), limit, progress)
    return replace(route, _world=maze.header.source.world)


def solve_maze(
    maze: LargeMaze, resources: Resources, limit: float | None, progress: OnJob | None = None
) -> Route:
    """Solve a maze that is open, between its own ends."""
    bound = math.inf if limit is None else number("limit", limit)
    budget = plan_budget(maze, resources)
    with naming(maze.name):
        given = {name: _cells_of(maze.header, name) for name in ("start", "goal")}
    with executor_for(maze, budget, resources.client, progress) as executor, naming(maze.name):
        start, goal = (
            End(name, at, at[are_open(at, executor, budget)]) for name, at in given.items()
        )
        if not (len(start.open) and len(goal.open)):
            return unsearched(None, ALGORITHM, start, goal)
        with refusing("this search is past the limit of 2**29 border cells.", OverflowError):
            return _search(maze, executor, budget, (start.open, goal.open), bound)


def _cells_of(header: MazeSpec, name: str) -> Cells:
    if (cells := getattr(header, name)) is None:
        raise MazeError(f"where is the {name}?", "Say {}.", {name: ANY_CELL})
    return np.array(cells, np.int32).reshape(-1, 2)


@contextmanager
def executor_for(
    maze: LargeMaze, budget: Budget, client: Any, progress: OnJob | None, toward: bool = False
) -> Iterator[TileExecutor]:
    reader, monitor = TileReader.of(maze, budget, toward), Monitor(CountChecker(maze), progress)
    if client is None:
        with closing(ThreadExecutor(reader, budget.threads, monitor)) as threads:
            yield threads
        return
    from mazeway.tiled.cluster import DaskExecutor, connected

    with connected(client) as dask, closing(DaskExecutor(reader, dask, monitor)) as cluster:
        yield cluster


def are_open(cells: Cells, executor: TileExecutor, budget: Budget) -> Mask:
    last = np.array(budget.tiling.counts) - 1
    groups = by_tile(np.minimum(cells // budget.tiling.side, last))
    is_open = np.zeros(len(cells), bool)
    for tile, found in executor.each(jobs.are_open, ((t, cells[at]) for t, at in groups.items())):
        is_open[groups[tile]] = found
    return is_open


def _search(
    maze: LargeMaze, executor: TileExecutor, budget: Budget, ends: Ends, limit: float
) -> Route:
    (starts, goals), front = ends, Wavefront(maze, executor, budget, ends, limit)
    if math.prod(budget.tiling.counts) > MANY_TILES and not callable(maze.slope):
        back = Wavefront(maze, executor, budget, (goals, starts), math.inf)
        while not front.run(8 * PROBE * executor.slots) and min(front.best, back.best) == math.inf:
            if back.run(8 * executor.slots) and back.best == math.inf:
                return no_route("unreachable", ALGORITHM, front.explored + back.explored)
        del back
    front.run()
    if front.best == math.inf:
        return no_route("over-limit" if front.clipped else "unreachable", ALGORITHM, front.explored)
    nearest = goals[front.network.distances(goals).argmin()]
    (stops, _, colours), explored = front.network.trail(nearest, budget.tiling.seam), front.explored
    del front
    route = join(stops, colours, executor, budget, explored)
    return route if route.cost * jobs.GAIN <= limit else no_route("over-limit", ALGORITHM, explored)
