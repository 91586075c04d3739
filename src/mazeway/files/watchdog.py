"""A script that kills a process when it takes too much memory, or when its parent is gone.

    python watchdog.py PID BYTES

The process cannot watch itself, because a renderer may hold the GIL. The parent cannot, because it
may be killed. The parent holds this script's standard input open, and the system closes that when
the parent ends in any way. The script prints only if the memory limit was passed.
"""

import os
import sys
import threading

import psutil

INTERVAL = 0.02
"""Seconds between checks, in which a process can fill some tens of megabytes."""


def watch(process: psutil.Process, limit: int) -> None:
    """Wait for a reason to kill the process, which may also be Ctrl-C, and then kill it."""
    parent = threading.Thread(target=os.read, args=(0, 1), daemon=True)
    parent.start()
    try:
        while parent.is_alive():
            # On Windows, a virtual environment's Python is a launcher that starts the real one.
            family = [process, *(process.children() if psutil.WINDOWS else [])]
            if sum(each.memory_info().rss for each in family) > limit:
                print("too much memory", flush=True)
                return
            parent.join(INTERVAL)
    finally:
        process.kill()


if __name__ == "__main__":
    watch(psutil.Process(int(sys.argv[1])), int(sys.argv[2]))
