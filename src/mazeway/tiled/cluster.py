"""Run jobs on a Dask cluster. Dask schedules them, and reruns those of a worker that dies."""

import asyncio
import importlib.metadata
import pkgutil
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from mazeway.errors import MazeError, needs_extra
from mazeway.tiled.executors import Job, JobResult, Monitor, TileExecutor, TileReader
from mazeway.tiled.grids import DaskGrid, read_wrapped
from mazeway.tiled.tiling import Tile

with needs_extra("big", "a Dask cluster"):
    import distributed
    from distributed.client import ClosedClientError

JobCall: TypeAlias = tuple[Job, Tile, tuple[Any, ...]]

try:
    VERSION = importlib.metadata.version("mazeway")
except importlib.metadata.PackageNotFoundError:
    VERSION = "(not installed)"

JOBS_PER_TASK = 4
"""Independent jobs per Dask task. A task's overhead is about a fifth of one job's time."""

ANSWER_SECONDS = 10.0
"""How long to wait for a reply from the scheduler."""

WORKER_SECONDS = 60.0
"""How long to wait for a worker."""


@contextmanager
def connected(client: Any) -> Iterator[Any]:
    """Yield `client` if it is a Dask client. If it is an address, connect until the block ends."""
    if isinstance(client, distributed.Client):
        yield client
        return
    if not isinstance(client, str):
        problem = f"is {client!r:.60}, but must be a Dask client or an address."
        raise MazeError(problem, subject="client")
    connect: Any = distributed.Client
    try:
        # Use another thread: in a notebook, this one already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _check_answers(client)).result()
        new_client = connect(client, timeout=ANSWER_SECONDS, set_as_default=False)
    except (OSError, MemoryError, OverflowError) as error:  # Dask reads any reply as a size
        raise _no_answer(client) from error
    except (ValueError, TypeError) as error:
        raise MazeError(f"the scheduler is {client!r}, but must be tcp://HOST:PORT.") from error
    try:
        yield new_client
    finally:
        new_client.close(timeout=ANSWER_SECONDS)


class DaskExecutor(TileExecutor):
    """Runs jobs on a Dask cluster."""

    def __init__(self, reader: TileReader, client: Any, monitor: Monitor) -> None:
        super().__init__(reader, monitor)
        if client.scheduler is None:
            raise MazeError("this Dask client is closed.")
        self._client, self._address = client, client.scheduler.address
        self._unsent: list[tuple[JobCall, Any]] = []
        self._last_worker: dict[Tile, str] = {}
        self._tasks: set[Any] = set()
        self._results: deque[JobResult] = deque()
        self._last_had_workers = time.monotonic()
        self._is_in_memory = any(grid.in_memory for grid in reader.grids)
        self._checked: set[str] = set()
        self._check_alive()
        sent = replace(reader, grids=()) if self._is_in_memory else reader
        # As a task's result, the reader is sent once per worker, and rebuilt if they all die.
        self._shared = client.submit(_identity, sent, pure=False)

    def each(self, job: Job, work: Iterable[tuple[Any, ...]]) -> Iterator[tuple[Tile, Any]]:
        """Send all jobs at once, preferring the worker that may still have each tile cached."""
        if not self._is_in_memory:
            for arguments in work:
                self.submit(job, *arguments)
            by_worker = defaultdict(list)
            for call, cells in self._unsent:
                by_worker[self._last_worker.get(call[1])].append((call, cells))
            self._unsent.clear()
            for worker, waiting in by_worker.items():
                size = min(JOBS_PER_TASK, -(-len(self.running) // self.slots))
                for first in range(0, len(waiting), size):
                    self._submit(waiting[first : first + size], worker)
            work = ()
        return super().each(job, work)

    def close(self) -> None:
        for future in *self._tasks, self._shared:
            future.release()

    def _start(self, job: Job, tile: Tile, arguments: tuple[Any, ...]) -> None:
        window, cells = self.reader.tiling.window(tile), []
        for grid in self.reader.grids if self._is_in_memory else ():
            if isinstance(grid, DaskGrid) and window[-1].stop <= grid.shape[-1]:
                with self._translating_errors():
                    cells.append(self._client.compute(grid.array[window]))
            else:
                cells.append(read_wrapped(grid, window))
        self._unsent.append(((job, tile, arguments), cells))

    def _next(self) -> JobResult:
        while not self._results:
            if time.monotonic() > self._last_checked + 1:
                self._check_alive()
            self._send()
            if task := self._finished():
                self._tasks.remove(task)
                with self._translating_errors():
                    worker, results = self._client.sync(
                        _fetch, self._client, task, callback_timeout=WORKER_SECONDS
                    )
                if isinstance(results, Exception):
                    raise results
                self._results.extend(results)
                self._last_worker.update((result.tile, worker) for result in results)
        return self._results.popleft()

    def _send(self) -> None:
        """Divide the unsent jobs among the free slots, with one task per slot."""
        count = min(len(self._unsent), max(1, self.slots - len(self._tasks)))
        for first in range(count):
            self._submit(self._unsent[first::count], None)
        self._unsent.clear()

    def _submit(self, bundle: Sequence[tuple[JobCall, Any]], worker: str | None) -> None:
        calls, cells = zip(*bundle, strict=True)
        preference = {"workers": worker, "allow_other_workers": True} if worker else {}
        with self._translating_errors():
            run = partial(_run, calls)
            task = self._client.submit(run, self._shared, *cells, pure=False, **preference)
        task.add_done_callback(self._done.put)
        self._tasks.add(task)

    def _check_alive(self) -> None:
        """Raise if the cluster is gone or has no workers. Update `slots` and `batch`."""
        with self._translating_errors():
            if (scheduler := self._client.scheduler) is None:
                raise ConnectionError
            threads = self._client.sync(scheduler.ncores, callback_timeout=ANSWER_SECONDS)
        self._check_versions({self._address, *threads} - self._checked)
        # Queue two tasks per thread, so that no thread is idle while a result is in transit.
        self.slots = 2 * max(1, sum(threads.values()))
        self.batch = self.slots * (1 if self._is_in_memory else JOBS_PER_TASK)
        self._last_checked = time.monotonic()
        if threads:
            self._last_had_workers = self._last_checked
        elif self._last_checked > self._last_had_workers + WORKER_SECONDS:
            raise MazeError(
                f"the scheduler at {self._address} has had no worker for {WORKER_SECONDS:g} "
                f"seconds. Start one with: dask worker {self._address}"
            )

    def _check_versions(self, addresses: set[str]) -> None:
        """Raise unless these machines have the same version of mazeway.

        A task that cannot be unpickled kills its worker, and another version may give other
        results.
        """
        if not addresses:
            return
        with self._translating_errors():
            versions = self._client.sync(
                _versions, self._client, addresses, callback_timeout=WORKER_SECONDS
            )
        for address, version in versions.items():
            # A worker that has just died gives an OSError, and Dask goes on without it.
            if not isinstance(version, OSError) and version != VERSION:
                machine = "scheduler" if address == self._address else "worker"
                has = "no mazeway" if isinstance(version, ImportError) else "another version"
                raise MazeError(
                    f"the {machine} at {address} has {has}. "
                    f"Install mazeway {VERSION} there, with the [big] extra."
                )
        self._checked |= addresses

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker as error:
            advice = "Give the workers more memory, or lower mazeway's memory limit."
            raise MazeError("one tile's job has killed several workers.", advice) from error
        except (OSError, CancelledError, ClosedClientError) as error:
            raise _no_answer(self._address) from error


def _no_answer(address: str) -> MazeError:
    advice = "Is dask scheduler running there?"
    return MazeError(f"the scheduler at {address} does not answer.", advice)


async def _check_answers(address: str) -> None:
    """Raise if the scheduler is silent. Dask's client would wait forever on such a port."""
    dask: Any = distributed
    security = dask.Security().get_connection_args("client")
    async with asyncio.timeout(ANSWER_SECONDS):
        await (await dask.comm.connect(address, ANSWER_SECONDS, **security)).close()


async def _versions(client: Any, addresses: set[str]) -> dict[str, Any]:
    """Return each machine's version of mazeway, using only a standard library function."""
    ask, scheduler = (pkgutil.resolve_name, f"{__name__}:VERSION"), client.scheduler.address
    versions = {}
    if scheduler in addresses:
        try:
            versions[scheduler] = await client.run_on_scheduler(*ask)
        except (ImportError, AttributeError) as error:
            versions[scheduler] = error
    if workers := sorted(addresses - {scheduler}):
        versions |= await client.run(*ask, workers=workers, on_error="return")
    return versions


async def _fetch(client: Any, future: Any) -> Any:
    return await client.gather(future, asynchronous=True)


def _identity(reader: TileReader) -> TileReader:
    return reader


def _run(
    calls: Sequence[JobCall], reader: TileReader, *windows: Any
) -> tuple[str, list[JobResult] | Exception]:
    """Run jobs on a worker. Errors in the input are returned, so Dask does not log a failure."""
    worker = distributed.get_worker().address
    try:
        return worker, [
            reader.run(job, tile, cells, *arguments)
            for (job, tile, arguments), cells in zip(calls, windows, strict=True)
        ]
    except (MazeError, OSError) as error:
        return worker, error
