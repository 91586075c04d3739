"""A script that kills a process when it exceeds a limit, or when its parent exits.

    python watchdog.py PID SECONDS BYTES

The process cannot watch itself, because a renderer may hold the GIL. The parent cannot, because it
may be killed. The parent holds this script's standard input open, and the system closes that when
the parent ends in any way. The script prints the limit that was exceeded: "time" or "memory".
"""

import os
import sys
import threading
import time

import psutil

INTERVAL = 0.02
"""Seconds between checks. In this time a process can allocate a few tens of megabytes."""

CLOCK_FACTOR = 10
"""The limit is on CPU time, so that a busy machine does not reject a good file. A process that
is idle is killed after this multiple of the limit, in wall-clock time."""


def watch(process: psutil.Process, seconds: float, memory: int) -> str:
    """Wait until a limit is exceeded and return its name, or return "" if the parent exits."""
    parent = threading.Thread(target=os.read, args=(0, 1), daemon=True)
    parent.start()
    deadline = time.monotonic() + CLOCK_FACTOR * seconds
    while parent.is_alive():
        # On Windows, a virtual environment's Python is a launcher that starts the real one.
        processes = [process, *(process.children() if psutil.WINDOWS else [])]
        used = sum(sum(each.cpu_times()[:2]) for each in processes)
        if used > seconds or time.monotonic() > deadline:
            return "time"
        if sum(each.memory_info().rss for each in processes) > memory:
            return "memory"
        parent.join(INTERVAL)
    return ""


if __name__ == "__main__":
    renderer = psutil.Process(int(sys.argv[1]))
    try:
        print(watch(renderer, float(sys.argv[2]), int(sys.argv[3])), flush=True)
    finally:  # on Ctrl-C too
        renderer.kill()
