"""A script that kills a process when it passes a limit, or when its parent is gone.

    python watchdog.py PID SECONDS BYTES

The process cannot watch itself, because a renderer may hold the GIL. The parent cannot, because it
may be killed. The parent holds this script's standard input open, and the system closes that when
the parent ends in any way. The script prints the limit that was passed: "time" or "memory".
"""

import os
import sys
import threading
import time

import psutil

INTERVAL = 0.02
"""Seconds between checks, in which a process can fill some tens of megabytes."""

CLOCK_FACTOR = 10
"""The limit is on processor time, so that a busy machine refuses no good file. A process that only
waits is killed after this many times as long."""


def watch(process: psutil.Process, seconds: float, memory: int) -> str:
    """Wait until a limit is passed and return its name, or "" if the parent is gone."""
    parent = threading.Thread(target=os.read, args=(0, 1), daemon=True)
    parent.start()
    deadline = time.monotonic() + CLOCK_FACTOR * seconds
    while parent.is_alive():
        # On Windows, a virtual environment's Python is a launcher that starts the real one.
        family = [process, *(process.children() if psutil.WINDOWS else [])]
        used = sum(sum(each.cpu_times()[:2]) for each in family)
        if used > seconds or time.monotonic() > deadline:
            return "time"
        if sum(each.memory_info().rss for each in family) > memory:
            return "memory"
        parent.join(INTERVAL)
    return ""


if __name__ == "__main__":
    renderer = psutil.Process(int(sys.argv[1]))
    try:
        print(watch(renderer, float(sys.argv[2]), int(sys.argv[3])), flush=True)
    finally:  # on Ctrl-C too
        renderer.kill()
