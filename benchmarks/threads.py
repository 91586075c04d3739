"""Two threads against one: for one large query, and for a batch."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import mazeway
from benchmarks.harness import agree, print_table, timed
from benchmarks.workloads import WORKLOADS, corners

SEEDS = 1, 2, 3
ON_TWO_THREADS = {"parallel": {"algorithm": "parallel"}, "auto": {"workers": 2}}


def one_query(kind: str, side: int, loops: float = 0) -> Iterator[list[object]]:
    """Time two threads against `auto` on one, from corner to corner, summed over the seeds."""
    ready, new = np.zeros(3), np.zeros(3)
    for seed in SEEDS:
        maze, ends = mazeway.generate(side, side, kind, seed, loops=loops), corners(side)
        costs = []
        for column, options in enumerate([{"workers": 1}, *ON_TWO_THREADS.values()]):
            new[column] += timed(partial(mazeway.solve, maze, *ends, **options), 4)[0]
            seconds, route = timed(partial(mazeway.Solver(maze, **options).solve, *ends), 4)
            ready[column] += seconds
            costs.append(route.cost)
        for algorithm, cost in zip(ON_TWO_THREADS, costs[1:], strict=True):
            agree(algorithm, cost, costs[0])
    workload = f"{WORKLOADS[kind]}{' with loops' if loops else ''}, {side} x {side}"
    for solver, (one, *others) in ("ready", ready), ("new", new):
        for algorithm, two in zip(ON_TWO_THREADS, others, strict=True):
            name = f"{algorithm}, {workload}, a {solver} solver"
            yield [name, 1e3 * one, 1e3 * two, one / two, 1.5]


def batch(kind: str, moves: int, count: int) -> list[object]:
    maze = mazeway.generate(513, 513, kind, 1).replace(moves=moves)
    starts, goals = np.random.default_rng(1).choice(np.argwhere(~maze.walls), (2, count))
    (one, routes), (two, same) = (
        timed(partial(mazeway.Solver(maze, workers=workers).solve_many, starts, goals), 3)
        for workers in (1, 2)
    )
    agree("two threads", sum(route.cost for route in same), sum(route.cost for route in routes))
    name = f"solve_many, {count} queries, {kind} 513 x 513, {moves} moves"
    return [name, 1e3 * one, 1e3 * two, one / two, 1.7]


def rows() -> Iterator[list[object]]:
    yield from one_query("kruskal", 4001)
    yield from one_query("kruskal", 4001, loops=0.3)
    yield from one_query("backtracker", 4001)
    yield from one_query("terrain", 2001)
    yield batch("kruskal", 4, 2000)
    yield batch("rooms", 8, 2000)


if __name__ == "__main__":
    print_table("Threads, ms", ["job", "one thread", "two", "gain", "target"], rows())
