"""Timing, peak memory and tables, for every benchmark."""

import gc
import math
import os
import pickle
import platform
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """Return the least time in seconds of some runs, and the last result."""
    best = math.inf
    gc.collect()
    for _ in range(repeats):
        result = None  # so that freeing the last result is not timed
        began = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - began)
    return best, result


def best_time(work: Callable[[], object], seconds: float = 0.02) -> float:
    """Return the least seconds of a call, in three rounds of this long or of one call."""
    count = max(1, int(seconds / timeit.timeit(work, number=1)))
    return min(timeit.repeat(work, number=count, repeat=3)) / count


def peak_growth(work: Callable[[], T]) -> tuple[int, T]:
    """Return how far `work` raises the resident memory at its peak, in bytes. Linux only.

    Call it in a fresh process (`in_new_process`), where no freed memory waits to be reused.
    """
    Path("/proc/self/clear_refs").write_text("5")
    before = _status("VmRSS")
    result = work()
    return peak_resident() - before, result


def peak_resident() -> int:
    """Return the most bytes that this process has had resident. Linux only."""
    return _status("VmHWM")


def in_new_process(function: Callable[..., T], *arguments: Any) -> T:
    """Call a module-level function of a benchmark in a new interpreter."""
    module = sys.modules[function.__module__].__spec__.name
    program = (
        f"import pickle, sys, {module} as module; "
        f"result = module.{function.__name__}(*pickle.load(sys.stdin.buffer)); "
        "pickle.dump(result, sys.stdout.buffer)"
    )
    command = [sys.executable, "-c", program]
    child = subprocess.run(
        command, input=pickle.dumps(arguments), stdout=subprocess.PIPE, check=True
    )
    return pickle.loads(child.stdout)


def samples() -> Path:
    """Return the folder of other people's files that MAZEWAY_SAMPLES names."""
    if "MAZEWAY_SAMPLES" not in os.environ:
        sys.exit("set MAZEWAY_SAMPLES to the folder of sample files: see docs/benchmarks.md")
    return Path(os.environ["MAZEWAY_SAMPLES"])


def agree(name: str, cost: float, expected: float, tolerance: float = 1e-9) -> None:
    """Stop the benchmark if an answer is wrong."""
    if not math.isclose(cost, expected, rel_tol=tolerance):
        sys.exit(f"{name} found a cost of {cost}, not {expected}")


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"\n{title} ({platform.machine()}, Python {platform.python_version()})\n")
    print("|", " | ".join(header), "|")
    print("|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(map(_cell, row)), "|", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)


def _status(name: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return 1024 * next(int(line.split()[1]) for line in lines if line.startswith(name))
