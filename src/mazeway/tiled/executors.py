"""Running jobs on tiles: on local threads, and the base class for a Dask cluster."""

import queue
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Maze, Source, rules_of, with_source
from mazeway.model.geo.metric import Metric
from mazeway.recognize.number_rules import Counts, NumberRules
from mazeway.tiled.budget import Budget
from mazeway.tiled.cache import TileCache
from mazeway.tiled.grids import Grid, Unrolled
from mazeway.tiled.jobs import LoadedTile
from mazeway.tiled.sources import LargeMaze
from mazeway.tiled.threads import thread_pool
from mazeway.tiled.tiling import Tile, Tiling
from mazeway.tiled.windows import CountChecker

Job: TypeAlias = Callable[..., Any]
Windows: TypeAlias = Sequence[NDArray[Any]]

TILE_BYTES = 2000
"""What a loaded tile takes beside its arrays."""


@dataclass
class Tally:
    """The work so far: the `tiles` worked on, the `jobs` run on them, the times that a tile was
    read (`reads`), and the bytes of the arrays that went to jobs and came back (`traffic`)."""

    tiles: set[Tile] = field(default_factory=set)
    jobs: int = 0
    reads: int = 0
    traffic: int = 0


OnJob: TypeAlias = Callable[[Tally], None]


class JobResult(NamedTuple):
    tile: Tile
    result: Any
    was_read: bool
    counts: Counts


class Monitor(NamedTuple):
    """What must see each finished job."""

    checker: CountChecker
    progress: OnJob | None


@dataclass(frozen=True, eq=False)
class TileReader:
    """All that a worker needs to read its own tiles. With no `grids`, each job brings its cells.

    A second grid, with its own `numbers`, holds the heights. `toward` turns every step round.
    """

    grids: tuple[Grid, ...]
    numbers: tuple[NumberRules, ...]
    rules: dict[str, Any]
    metric: Metric | None
    toward: bool
    tiling: Tiling
    cache: TileCache[LoadedTile]

    @classmethod
    def of(cls, maze: LargeMaze, budget: Budget, toward: bool) -> "TileReader":
        layers, tiling = [maze, maze.heights] if maze.heights else [maze], budget.tiling
        return cls(
            tuple(Unrolled(each.grid) if tiling.seam else each.grid for each in layers),
            tuple(each.numbers for each in layers),
            rules_of(maze.header) | {"slope": maze.slope},
            maze.header._lattice.metric,
            toward,
            tiling,
            TileCache(budget.tile_cache),
        )

    def run(self, job: Job, tile: Tile, cells: Windows, *arguments: Any) -> JobResult:
        cached = self.cache.take(tile)
        loaded = cached or self._read(tile, cells)
        result = job(loaded, *arguments)
        self.cache.put(tile, loaded, loaded.maze.nbytes + TILE_BYTES)
        return JobResult(tile, result, cached is None, loaded.counts)

    def _read(self, tile: Tile, windows: Windows) -> LoadedTile:
        rows, cols = self.tiling.window(tile)
        corner, given, counts = (rows.start, cols.start), dict(self.rules), Counts()
        windows = windows or [grid[rows, cols] for grid in self.grids]
        for window, numbers in zip(windows, self.numbers, strict=True):
            cells, found = numbers.read_window(window, corner)
            if numbers.are_heights:
                given["heights"] = cells
            elif numbers.has_costs:
                given |= {"walls": None if cells.all() else False, "costs": cells}
            else:
                given["walls"], counts = cells, found
        if not self.metric:
            maze = Maze(**given)
        else:  # a function for slopes is asked only once the steps have their lengths
            terrain = {name: given.pop(name, None) for name in ("heights", "slope")}
            given.setdefault("walls", np.zeros(cells.shape, bool))
            source = Source(metric=replace(self.metric, corner=corner))
            maze = with_source(Maze(**given), source)
            maze = maze.replace(**terrain) if terrain["slope"] else maze
        return LoadedTile(maze, np.array(corner, np.int32), counts, self.toward)


class TileExecutor:
    """Hands jobs to whatever runs them, one at a time for each tile, and takes back the results.

    `slots` is how many jobs keep it busy, and `batch` how many suit it if they are independent.
    """

    slots: int
    batch: int

    def __init__(self, reader: TileReader, monitor: Monitor) -> None:
        self.running: set[Tile] = set()
        self.tally = Tally()
        self._reader, self._monitor = reader, monitor
        self._done: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def submit(self, job: Job, tile: Tile, *arguments: Any) -> None:
        self._start(job, tile, arguments)
        self.running.add(tile)
        self.tally.traffic += _array_bytes(arguments)

    def take(self) -> tuple[Tile, Any]:
        """Wait for a job to finish, and return its tile and its result."""
        tile, result, was_read, counts = self._next()
        if tile not in self.tally.tiles:
            self._monitor.checker.add(counts)
        self.running.remove(tile)
        self.tally.tiles.add(tile)
        self.tally.jobs += 1
        self.tally.reads += was_read
        self.tally.traffic += _array_bytes(result if isinstance(result, tuple) else [result])
        if self._monitor.progress:
            self._monitor.progress(self.tally)
        return tile, result

    def each(self, job: Job, work: Iterable[tuple[Any, ...]]) -> Iterator[tuple[Tile, Any]]:
        """Run a job on each `(tile, *arguments)`, and yield as `take` does."""
        for arguments in work:
            self.submit(job, *arguments)
            while len(self.running) >= self.batch:
                yield self.take()
        while self.running:
            yield self.take()

    def close(self) -> None:
        """Drop the jobs that have not begun."""
        raise NotImplementedError

    def _start(self, job: Job, tile: Tile, arguments: tuple[Any, ...]) -> None:
        raise NotImplementedError

    def _next(self) -> JobResult:
        raise NotImplementedError

    def _finished(self) -> Any:
        """Return a future that is done, or None after a second: Windows needs that for Ctrl-C."""
        with suppress(queue.Empty):
            return self._done.get(timeout=1)
        return None


class ThreadExecutor(TileExecutor):
    def __init__(self, reader: TileReader, threads: int, monitor: Monitor) -> None:
        super().__init__(reader, monitor)
        self.slots, self.batch, self._pool = threads, threads + 1, thread_pool(threads)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _start(self, job: Job, tile: Tile, arguments: tuple[Any, ...]) -> None:
        future = self._pool.submit(self._reader.run, job, tile, (), *arguments)
        future.add_done_callback(self._done.put)

    def _next(self) -> JobResult:
        while not (future := self._finished()):
            pass
        return JobResult(*future.result())


def _array_bytes(items: Iterable[Any]) -> int:
    return sum(item.nbytes for item in items if isinstance(item, np.ndarray))
