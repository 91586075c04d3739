"""Run a third-party renderer or decoder in a child process, with limits.

A small file can make such code crash, fill the memory, or run for hours and ignore Ctrl-C. In a
child process, each of these becomes an error. `multiprocessing` is not used, because it runs the
user's script again, or else forks a process that may have threads.
"""

import importlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any, TypeVar

from mazeway.errors import MazeError
from mazeway.files.file import File

T = TypeVar("T")

SECONDS, SECONDS_PER_MB = 10, 3
"""The CPU time limit grows with the file. A drawing takes about 0.6 s, plus 1 s per MB."""

MEMORY, MEMORY_PER_BYTE = 2_000_000_000, 100
"""The memory limit, in bytes, also grows with the file. A drawing takes about 150 MB."""

_WATCHDOG = Path(__file__).with_name("watchdog.py")


def run_in_child(what: str, function: Callable[..., T], file: File, *args: Any) -> T:
    """Call `function(file, *args)` in a child process. Return its result or raise its exception.

    The arguments and the result must be picklable. The child gets the file's content, but not its
    path. `what` names the file in messages, as in "this PDF". Raises `ModuleNotFoundError` if
    psutil, or a library that `function` imports, is missing.
    """
    importlib.import_module("psutil")  # without it, the watchdog would fail silently
    if getattr(sys, "frozen", False):  # `sys.executable` would start the application again
        raise MazeError(f"{what} cannot be read in a frozen application. Save it as PNG.")
    request = pickle.dumps((function, File(file.name, file.read()), args))
    seconds = SECONDS + SECONDS_PER_MB * file.size / 1e6
    memory = MEMORY + MEMORY_PER_BYTE * file.size
    problems = {
        b"time": f"is past the limit of {seconds:,.0f} seconds to draw",
        b"memory": f"is past the limit of {memory / 1e9:,.1f} GB of memory to draw",
    }
    with (
        _start_python("-c", f"from {__name__} import serve; serve()") as child,
        _start_python(str(_WATCHDOG), str(child.pid), str(seconds), str(memory)) as watchdog,
    ):
        reply, _ = child.communicate(request)
        # If the program ignores SIGCHLD, the exit status is lost and reads as 0.
        if child.returncode or not reply:
            exceeded, _ = watchdog.communicate()
            problem = problems.get(exceeded.strip(), "crashed the library that draws it")
            raise MazeError(f"{what} {problem}.", "Save it as PNG.")
    result: T | Exception = pickle.loads(reply)
    if isinstance(result, Exception):
        raise result
    return result


@contextmanager
def _start_python(*args: str) -> Iterator[Popen[bytes]]:
    """Start Python with this process's `sys.path`, and kill it when the block ends."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    command = [sys.executable, "-P", *args]
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment) as process:
        try:
            yield process
        finally:
            process.kill()
            process.wait()


def serve() -> None:
    """Answer one request. This is the child's main function."""
    with open(os.dup(1), "wb") as reply:
        os.dup2(2, 1)  # what a library prints must not mix with the reply
        function, file, args = pickle.load(sys.stdin.buffer)
        try:
            result = function(file, *args)
        except Exception as error:  # noqa: BLE001 - the parent raises it
            result = error
        pickle.dump(result, reply)
    os._exit(0)  # nothing is left to clean up, and the parent is waiting
