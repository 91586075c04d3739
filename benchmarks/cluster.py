"""Mazes on a Dask cluster: `python -m benchmarks.cluster FOLDER [PART ...]`.

The mazes are made in FOLDER and left there for the next run. `memory` makes one of 3 GB.
"""

import contextlib
import heapq
import math
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import partial
from unittest import mock

import dask.array
import numpy as np
import psutil
import xarray
from distributed import Client, LocalCluster

from benchmarks import stores
from benchmarks.harness import agree, in_new_process, peak_resident, print_table, timed
from mazeway import tiled
from mazeway.tiled import cluster, jobs

MIB = 2**20
MAZE_SIDE, RASTER_SIDE, TEN_TIMES = 40_001, 20_000, 126_501
SIMULATED_WORKERS = 10, 50, 100


@contextlib.contextmanager
def local_client(path, *ends):
    """Yield a client and two workers of one thread, started as the manual says.

    The scheduler runs in this process.
    """
    settings = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 0}
    with LocalCluster(**settings) as local, Client(local) as client:
        worker = [sys.executable, "-m", "dask", "worker", local.scheduler_address, "--no-dashboard"]
        options = ["--nworkers=2", "--nthreads=1", "--host=127.0.0.1"]
        with subprocess.Popen(worker + options, stderr=subprocess.DEVNULL) as nannies:
            try:
                client.wait_for_workers(2)
                client.run(tiled.solve, path, *ends, limit=9)  # every process does its imports
                tiled.solve(path, *ends, limit=9, client=client)
                yield client, [psutil.Process(pid) for pid in client.run(os.getpid).values()]
            finally:
                nannies.terminate()


@dataclass
class Job:
    """A job of a real run: its processor time, and the earlier jobs whose results it used."""

    block: tuple
    is_visit: bool
    needs: list
    seconds: float = 0.0
    is_done: bool = False


def timed_job(job, *arguments):
    began = time.thread_time()
    done = job(*arguments)
    return done._replace(result=(done.result, time.thread_time() - began))


@contextlib.contextmanager
def recording():
    """Yield a list that gets a `Job` for each job on a block."""
    recorded, running = [], {}
    submit, take = cluster.DaskExecutor.submit_block, cluster.DaskExecutor.take

    def submit_timed(executor, job, block, *arguments, keeps):
        visits = [each for each in recorded if each.is_done and each.is_visit]
        near = [each for each in visits if math.dist(each.block, block) < 2]
        running[block] = Job(block, keeps, near if keeps else visits)
        recorded.append(running[block])
        return submit(executor, partial(timed_job, job), block, *arguments, keeps=keeps)

    def take_timed(executor):
        block, result = take(executor)
        if job := running.pop(block, None):
            result, job.seconds = result
            job.is_done = True
            if isinstance(result, jobs.Reduced):  # it read the maze, and used no other result
                job.needs = []
        return block, result

    with mock.patch.multiple(cluster.DaskExecutor, submit_block=submit_timed, take=take_timed):
        yield recorded


def replay(recorded, workers, serial):
    """Return the seconds that the jobs would take. Each also takes `serial` of the caller."""
    free, finished, waiting, caller = [0.0] * workers, {}, list(recorded), 0.0
    while waiting:
        ready = [
            (max((finished[id(each)] for each in job.needs), default=0), at)
            for at, job in enumerate(waiting)
            if all(id(each) in finished for each in job.needs)
        ]
        earliest, at = min(ready)
        job, caller = waiting.pop(at), max(caller, earliest, free[0]) + serial
        finished[id(job)] = caller + job.seconds
        heapq.heapreplace(free, finished[id(job)])
    return max(finished.values())


def measure(path, *ends):
    """Solve on the cluster. Return the cost, some processor times, the memory, and the jobs."""
    with local_client(path, *ends) as (client, workers), recording() as recorded:

        def clocks():
            return np.array([time.process_time(), sum(sum(w.cpu_times()[:2]) for w in workers)])

        before, resident = clocks(), psutil.Process().memory_info().rss
        seconds, route = timed(lambda: tiled.solve(path, *ends, client=client))
        caller, on_workers = clocks() - before
        grown, before = (peak_resident() - resident) / MIB, clocks()
        time.sleep(5)
        idle = (clocks() - before)[0] / 5 * seconds
    return route.cost, (seconds, on_workers, caller, idle), grown, recorded


def report(title, measured):
    header = ["", "s", "workers, s", "caller and scheduler, s", "ratio", "of which idling, s"]
    rows = [
        [name, seconds, workers, caller, workers / caller, idle, grown, len(recorded)]
        for name, (_, (seconds, workers, caller, idle), grown, recorded) in measured.items()
    ]
    print_table(title, [*header, "caller's growth, MiB", "jobs"], rows)
    rows = []
    for name, (_, (_, _, caller, idle), _, recorded) in measured.items():
        work, serial = sum(job.seconds for job in recorded), (caller - idle) / len(recorded)
        rows.append([name, *(work / replay(recorded, n, serial) for n in SIMULATED_WORKERS)])
    print_table(
        "Simulated: workers kept busy, of so many", ["", *map(str, SIMULATED_WORKERS)], rows
    )


def load(folder):
    mazes = {
        "maze": [stores.streamed(folder, MAZE_SIDE)],
        "raster": [stores.geotiff(folder, RASTER_SIDE), (1, 1), (RASTER_SIDE - 2,) * 2],
    }
    measured, rows = {name: in_new_process(measure, *each) for name, each in mazes.items()}, []
    report("Processor time", measured)
    for name, (cost, (_, workers, *_), *_) in measured.items():
        began = time.process_time()
        agree(name, cost, tiled.solve(*mazes[name]).cost)
        rows.append([name, local := time.process_time() - began, workers / local, "1.5"])
    print_table("Beside local threads", ["", "threads, s", "workers over that", "target"], rows)


def memory(folder):
    measured = in_new_process(measure, stores.streamed(folder, TEN_TIMES))
    report("Ten times the cells", {"maze": measured})


def lazy(folder):
    costs = 1 + 9 * np.random.default_rng(1).random((3000, 3000), np.float32)
    place = {"y": -30.0 * np.arange(3000), "x": 30.0 * np.arange(3000)}

    def seconds(values):
        array = xarray.DataArray(values, place, ("y", "x"))
        return timed(lambda: tiled.distances(array, (0, 0), folder / "field.zarr"), 3)[0]

    times = seconds(costs), seconds(dask.array.from_array(costs, 500) * 1)
    header = ["in memory, s", "lazy, s", "ratio", "target"]
    print_table("A field of 3000 x 3000", header, [[*times, times[1] / times[0], "3"]])


if __name__ == "__main__":
    stores.run_parts(__doc__, load, memory, lazy)
