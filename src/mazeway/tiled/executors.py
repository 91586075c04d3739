"""Run jobs on tiles: the base class of executors, and those that run jobs in this process."""

import queue
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Cells, Maze, Source, rules_of, with_source
from mazeway.model.geo.metric import Metric
from mazeway.recognize.number_rules import Counts, NumberRules
from mazeway.tiled.cache import TileCache
from mazeway.tiled.grids import Grid, read_wrapped
from mazeway.tiled.jobs import LoadedTile
from mazeway.tiled.memory import MemoryPlan
from mazeway.tiled.sources import LargeMaze
from mazeway.tiled.threads import thread_pool
from mazeway.tiled.tiling import Tile, Tiling, Window, corner_of, shape_of
from mazeway.tiled.windows import CountChecker

Job: TypeAlias = Callable[..., Any]
Windows: TypeAlias = Sequence[NDArray[Any]]

TILE_BYTES = 2000
"""The bytes that a loaded tile takes in addition to its arrays."""


@dataclass
class Tally:
    """The work done so far.

    Attributes:
        tiles: the tiles that were worked on.
        jobs: the number of jobs that were run.
        reads: how many times a tile was read.
        traffic: the bytes of the arrays that were sent to jobs and returned by them.
    """

    tiles: set[Tile] = field(default_factory=set)
    jobs: int = 0
    reads: int = 0
    traffic: int = 0


OnJob: TypeAlias = Callable[[Tally], None]


class Work(NamedTuple):
    """One use of a tile: whether it had to be read, and the counts of its values."""

    tile: Tile
    was_read: bool
    counts: Counts


class JobResult(NamedTuple):
    """What a job on a tile, or on a block of tiles, returns. `kept` stays on a cluster's worker."""

    tile: Tile
    result: Any
    work: list[Work]
    kept: Any = None


class Monitor(NamedTuple):
    """The observers of finished jobs."""

    checker: CountChecker
    progress: OnJob | None


@dataclass(frozen=True, eq=False)
class TileReader:
    """Everything that a worker needs to read tiles and run jobs on them.

    If `grids` is empty, each job comes with its own cells. A second grid, with its own entry in
    `numbers`, holds the heights. If `toward` is True, every step is reversed. `closed` has the
    cells to avoid, under the tile that owns each.
    """

    grids: tuple[Grid, ...]
    numbers: tuple[NumberRules, ...]
    rules: dict[str, Any]
    metric: Metric | None
    toward: bool
    closed: dict[Tile, Cells]
    tiling: Tiling
    cache: TileCache[LoadedTile]

    @classmethod
    def of(cls, maze: LargeMaze, plan: MemoryPlan, toward: bool, closed: Cells) -> "TileReader":
        layers, tiling = [maze, maze.heights] if maze.heights else [maze], plan.tiling
        return cls(
            tuple(each.grid for each in layers),
            tuple(each.numbers for each in layers),
            rules_of(maze.spec) | {"slope": maze.slope},
            maze.spec._lattice.metric,
            toward,
            {tile: closed[at] for tile, at in tiling.grouped(tiling.owning(closed)).items()},
            tiling,
            TileCache(plan.tile_cache),
        )

    def __getstate__(self) -> dict[str, Any]:
        """A worker that is sent the reader of another does not need its cached tiles."""
        return vars(self) | {"cache": TileCache(self.cache.capacity)}

    def run(self, job: Job, tile: Tile, cells: Windows, *arguments: Any) -> JobResult:
        """Run a job on a tile, which is read first unless it is cached."""
        cached = self.cache.take(tile)
        loaded = cached or self.read(self.tiling.window(tile), cells)
        result = job(loaded, *arguments)
        self.cache.put(tile, loaded, loaded.maze.nbytes + TILE_BYTES)
        return JobResult(tile, result, [Work(tile, cached is None, loaded.counts)])

    def read(self, window: Window, given: Windows = ()) -> LoadedTile:
        """Make a maze of a window, whose numbers are read unless they are `given`."""
        corner, keywords, counts = tuple(corner_of(window).tolist()), dict(self.rules), Counts()
        given = given or [read_wrapped(grid, window) for grid in self.grids]
        for values, numbers in zip(given, self.numbers, strict=True):
            cells, found = numbers.read_window(values, corner)
            if numbers.are_heights:
                keywords["heights"] = cells
            elif numbers.has_costs:
                keywords |= {"walls": None if cells.all() else False, "costs": cells}
            else:
                keywords["walls"], counts = cells, found
        if self.closed:
            walls = keywords.get("walls")
            keywords["walls"] = self._closed_in(window) | (False if walls is None else walls)
        if not self.metric:
            maze = Maze(**keywords)
        else:  # set `slope` last, because a `slope` function needs the true step lengths
            terrain = {name: keywords.pop(name, None) for name in ("heights", "slope")}
            keywords.setdefault("walls", np.zeros(cells.shape, bool))
            source = Source(metric=replace(self.metric, corner=corner))
            maze = with_source(Maze(**keywords), source)
            maze = maze.replace(**terrain) if terrain["slope"] else maze
        return LoadedTile(maze, corner_of(window), counts, self.toward)

    def _closed_in(self, window: Window) -> NDArray[np.bool_]:
        """Return True for each cell of a window that is to be avoided."""
        tiling, is_closed = self.tiling, np.zeros(shape_of(window), bool)
        spans = [np.arange(span.start, span.stop) for span in window]
        spans[-1] %= tiling.seam or tiling.shape[-1]
        indices = (
            np.unique(np.minimum(span // tiling.side, count - 1)).tolist()
            for span, count in zip(spans, tiling.counts, strict=True)
        )
        for tile in self.closed.keys() & product(*indices):
            for lap in {0, tiling.seam, -tiling.seam}:
                cells = self.closed[tile] - corner_of(window)
                cells[:, -1] += lap
                is_closed[*cells[((cells >= 0) & (cells < is_closed.shape)).all(axis=1)].T] = True
        return is_closed


class TileExecutor:
    """Runs jobs, at most one per tile at a time, and collects their results.

    Attributes:
        slots: how many running jobs keep all workers busy.
        batch: how many jobs to submit at once if they are independent.
        takes_blocks: whether `submit_block` works.
    """

    slots: int
    batch: int
    takes_blocks = False

    def __init__(self, reader: TileReader, monitor: Monitor) -> None:
        self.running: set[Tile] = set()
        self.tally = Tally()
        self.reader, self._monitor = reader, monitor
        self._done: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def submit(self, job: Job, tile: Tile, *arguments: Any) -> None:
        self._start(job, tile, arguments)
        self._count_start(tile, arguments)

    def submit_block(self, job: Job, block: Tile, *arguments: Any, keeps: bool) -> Any:
        """Run `job(reader, block, *arguments)`, and return a future of its whole `JobResult`.

        If the job `keeps` anything, that stays on the worker, and a later job may take the future.
        """
        raise NotImplementedError

    def take(self) -> tuple[Tile, Any]:
        """Wait for a job to finish, and return its tile and its result."""
        tile, result, work, _ = self._next()
        for used, was_read, counts in work:
            if used not in self.tally.tiles:
                self._monitor.checker.add(counts)
            self.tally.tiles.add(used)
            self.tally.reads += was_read
        self.running.remove(tile)
        self.tally.jobs += 1
        self.tally.traffic += _array_bytes(result if isinstance(result, tuple) else [result])
        if self._monitor.progress:
            self._monitor.progress(self.tally)
        return tile, result

    def each(
        self, submit: Callable[..., Any], work: Iterable[tuple[Any, ...]]
    ) -> Iterator[tuple[Tile, Any]]:
        """Call `submit(tile, *arguments)` for each, and yield `(tile, result)` as each finishes."""
        for arguments in work:
            submit(*arguments)
            while len(self.running) >= self.batch:
                yield self.take()
        while self.running:
            yield self.take()

    def close(self) -> None:
        """Cancel the jobs that have not started."""
        raise NotImplementedError

    def _start(self, job: Job, tile: Tile, arguments: tuple[Any, ...]) -> None:
        raise NotImplementedError

    def _next(self) -> JobResult:
        raise NotImplementedError

    def _count_start(self, tile: Tile, arguments: tuple[Any, ...]) -> None:
        self.running.add(tile)
        self.tally.traffic += _array_bytes(arguments)

    def _finished(self) -> Any:
        """Return a finished future, or None after a second: on Windows, waiting blocks Ctrl-C."""
        with suppress(queue.Empty):
            return self._done.get(timeout=1)
        return None


class ThreadExecutor(TileExecutor):
    """Runs jobs on local threads."""

    def __init__(self, reader: TileReader, threads: int, monitor: Monitor) -> None:
        super().__init__(reader, monitor)
        self.slots, self.batch, self._pool = threads, threads + 1, thread_pool(threads)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _start(self, job: Job, tile: Tile, arguments: tuple[Any, ...]) -> None:
        future = self._pool.submit(self.reader.run, job, tile, (), *arguments)
        future.add_done_callback(self._done.put)

    def _next(self) -> JobResult:
        while not (future := self._finished()):
            pass
        return JobResult(*future.result())


class InlineExecutor:
    """Runs one job at a time in the calling thread, and lists its `work`. A block's job uses it."""

    slots = batch = 1

    def __init__(self, reader: TileReader) -> None:
        self.reader, self.work = reader, list[Work]()
        self.running: dict[Tile, Any] = {}

    def submit(self, job: Job, tile: Tile, *arguments: Any) -> None:
        done = self.reader.run(job, tile, (), *arguments)
        self.running[tile] = done.result
        self.work += done.work

    def take(self) -> tuple[Tile, Any]:
        return self.running.popitem()


def _array_bytes(items: Iterable[Any]) -> int:
    return sum(item.nbytes for item in items if isinstance(item, np.ndarray))
