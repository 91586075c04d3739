"""Runs tasks on the calling thread and on as many more as can be started."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeAlias

from mazeway.errors import whole_number

Task: TypeAlias = Callable[[], object]

JOIN_SECONDS = 0.1
"""On Windows, Ctrl-C cannot end a wait that has no time-out."""


def thread_count(workers: int | None) -> int:
    """Return `workers` if it is valid; for None, the number of cores that this process may use."""
    if workers is not None:
        return whole_number("workers", workers, 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_tasks(tasks: Iterable[Task], threads: int, halt: Task = lambda: None) -> None:
    """Run tasks in order on up to this many threads. The calling thread takes the first.

    No thread can be started while Python shuts down, or when the system has none left. The tasks
    then run on fewer threads. If a task raises, `halt` is called to end the others, and the first
    error is raised.
    """
    waiting = deque(tasks)
    errors: list[BaseException] = []

    def fail(error: BaseException) -> None:
        errors.append(error)
        waiting.clear()
        halt()

    def take() -> Task | None:
        with suppress(IndexError):
            return waiting.popleft()
        return None

    def work(task: Task | None = None) -> None:
        try:
            while task := task or take():
                task()
                task = None
        except BaseException as error:  # noqa: BLE001 - raised below
            fail(error)

    first = take()
    others = [threading.Thread(target=work) for _ in range(min(threads - 1, len(waiting)))]
    try:
        with suppress(RuntimeError):
            for other in others:
                other.start()
        work(first)
        for other in others:
            while other.is_alive():
                other.join(JOIN_SECONDS)
    except BaseException as error:  # noqa: BLE001 - raised below
        fail(error)
    if errors:
        raise errors[0]
