"""The thread pool for tiles. Python cannot start threads after its main thread has ended."""

import concurrent.futures
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from mazeway.errors import MazeError


def thread_pool(threads: int) -> concurrent.futures.Executor:
    """Return a new pool. The class is looked up here, because its import fails at shutdown."""
    return concurrent.futures.ThreadPoolExecutor(threads, "mazeway-tile")


@contextmanager
def explaining_shutdown() -> Iterator[None]:
    """Raise a clear `MazeError` if a thread pool refuses work because Python is shutting down."""
    try:
        yield
    except (RuntimeError, MazeError) as error:
        cause = error.__cause__ if isinstance(error, MazeError) else error
        if threading.main_thread().is_alive() or not isinstance(cause, RuntimeError):
            raise
        raise MazeError(
            "working in tiles needs threads, but Python is shutting down. "
            "Finish this call before the main thread ends."
        ) from error
