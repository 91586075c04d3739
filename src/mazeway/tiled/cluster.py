"""Run jobs on a Dask cluster. Dask schedules them, and reruns those of a worker that dies."""

import asyncio
import importlib.metadata
import pkgutil
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from mazeway.errors import MazeError, needs_extra
from mazeway.tiled.executors import Job, JobResult, Monitor, TileExecutor, TileReader
from mazeway.tiled.grids import DaskGrid, read_wrapped
from mazeway.tiled.tiling import Tile

with needs_extra("big", "a Dask cluster"):
    import distributed
    from distributed.client import ClosedClientError

try:
    VERSION = importlib.metadata.version("mazeway")
except importlib.metadata.PackageNotFoundError:
    VERSION = "(not installed)"

CHECK_SECONDS = 2.0
"""How often the scheduler is asked for its workers."""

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
        self._tasks: set[Any] = set()
        self._last_had_workers = time.monotonic()
        # Cells that only this process has are sent with each job, so a job is then one tile.
        self.takes_blocks = not any(grid.in_memory for grid in reader.grids)
        self._checked: set[str] = set()
        self._check_alive()
        sent = reader if self.takes_blocks else replace(reader, grids=())
        # As a task's result, the reader is sent once per worker, and rebuilt if they all die.
        self._shared = client.submit(_identity, sent, pure=False)

    def submit_block(self, job: Job, block: Tile, *arguments: Any, keeps: bool) -> Any:
        whole = self._submit(partial(_run, job), self._shared, block, *arguments)
        self._await(self._submit(_without_kept, whole, priority=1) if keeps else whole)
        self._count_start(block, arguments)
        return whole

    def close(self) -> None:
        for future in *self._tasks, self._shared:
            future.release()

    def _start(self, job: Job, tile: Tile, arguments: tuple[Any, ...]) -> None:
        window, cells = self.reader.tiling.window(tile), []
        for grid in () if self.takes_blocks else self.reader.grids:
            if isinstance(grid, DaskGrid) and window[-1].stop <= grid.shape[-1]:
                with self._translating_errors():
                    cells.append(self._client.compute(grid.array[window]))
            else:
                cells.append(read_wrapped(grid, window))
        run = partial(_run, partial(_on_tile, job, tile, arguments))
        self._await(self._submit(run, self._shared, *cells))

    def _submit(self, function: Job, *arguments: Any, priority: int = 0) -> Any:
        with self._translating_errors():
            return self._client.submit(function, *arguments, pure=False, priority=priority)

    def _await(self, task: Any) -> None:
        task.add_done_callback(self._done.put)
        self._tasks.add(task)

    def _next(self) -> JobResult:
        while True:
            if time.monotonic() > self._last_checked + CHECK_SECONDS:
                self._check_alive()
            if task := self._finished():
                break
        self._tasks.remove(task)
        with self._translating_errors():
            done = self._client.sync(_fetch, self._client, task, callback_timeout=WORKER_SECONDS)
        if isinstance(done, Exception):
            raise done
        return JobResult(*done)

    def _check_alive(self) -> None:
        """Raise if the cluster is gone or has no workers. Update `slots` and `batch`."""
        with self._translating_errors():
            if (scheduler := self._client.scheduler) is None:
                raise ConnectionError
            threads = self._client.sync(scheduler.ncores, callback_timeout=ANSWER_SECONDS)
        self._check_versions({self._address, *threads} - self._checked)
        # Queue two tasks per thread, so that no thread is idle while a result is in transit.
        self.slots = self.batch = 2 * max(1, sum(threads.values()))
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


def _run(job: Job, *arguments: Any) -> JobResult | Exception:
    """Run a job on a worker. Errors in the input are returned, so Dask does not log a failure."""
    try:
        return JobResult(*job(*arguments))
    except (MazeError, OSError) as error:
        return error


def _on_tile(
    job: Job, tile: Tile, arguments: tuple[Any, ...], reader: TileReader, *cells: Any
) -> JobResult:
    return reader.run(job, tile, cells, *arguments)


def _without_kept(done: JobResult | Exception) -> JobResult | Exception:
    return done if isinstance(done, Exception) else done._replace(kept=None)
