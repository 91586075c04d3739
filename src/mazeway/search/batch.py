"""Many queries at once: in runs that kernels answer without the GIL, on a pool of threads."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.cells import as_cells
from mazeway.errors import MazeError
from mazeway.kernels.searcher import UNLIMITED, Indices
from mazeway.layout import bits_at
from mazeway.maze import Maze
from mazeway.route import Outcome, Route, no_route
from mazeway.search.answers import unsearched
from mazeway.search.ends import end_at
from mazeway.search.field import follower, spread
from mazeway.search.plans import Finder, Query
from mazeway.search.pool import Pool, too_little

Rows: TypeAlias = NDArray[np.intp]

RUNS_PER_THREAD = 32
"""Enough that the threads finish together, although queries differ in length."""
MAX_RUN = 512
"""The routes of one run share an array, so keeping one of them keeps no more than this many."""
THREADS_FROM = 1 << 20
"""Queries times cells below which a batch is over before threads would have started."""
MIN_SHARED = 8
"""This many queries with one end in common may be answered from one distance field."""
PROBES = 3


class Batch:
    """One call of `solve_many` or `cost_many`."""

    def __init__(
        self, maze: Maze, pool: Pool, threads: int, starts: ArrayLike, goals: ArrayLike
    ) -> None:
        self.maze, self.pool = maze, pool
        self.starts, self.goals = _paired(maze, starts, goals)
        self.stock = pool.stock(Query())
        if len(self.starts) * math.prod(maze.shape) < THREADS_FROM:
            threads = 1
        self.threads = max(1, min(threads, pool.memory // self.stock.plan.memory))
        self.cost = np.full(len(self.starts), math.inf)
        self.found: list[Any] | None = None
        self.busy: set[Finder] = set()
        self.halted = False

    def costs(self) -> NDArray[np.float64]:
        self._answer_all()
        return self.cost

    def routes(self) -> list[Route]:
        self.found = found = [None] * len(self.starts)
        self._answer_all()
        return [self._blocked(row) if route is None else route for row, route in enumerate(found)]

    def _answer_all(self) -> None:
        tasks = list(self._tasks())
        try:
            if self.threads > 1 and len(tasks) > 1:
                self._on_threads(tasks)
            else:
                for task in tasks:
                    task()
        except MemoryError:
            raise too_little(self.pool.memory, None) from None

    def _on_threads(self, tasks: list[Callable[[], object]]) -> None:
        executor = ThreadPoolExecutor(self.threads)
        try:
            pending = {executor.submit(task) for task in tasks}
            while pending:  # on Windows, Ctrl-C cannot end a wait that has no time-out
                done, pending = wait(pending, 0.1, FIRST_EXCEPTION)
                for future in done:
                    future.result()
        finally:
            self.halted = True
            for finder in list(self.busy):
                finder.halt()
            executor.shutdown(cancel_futures=True)

    def _tasks(self) -> Iterator[Callable[[], object]]:
        blocked = self.maze.ground.blocked
        rows = np.flatnonzero(~bits_at(blocked, self.starts) & ~bits_at(blocked, self.goals))
        size = min(MAX_RUN, len(rows) // (RUNS_PER_THREAD * self.threads) + 1)
        if self.threads == 1:
            size = MAX_RUN
        if self.stock.plan.effort and self.pool.memory == UNLIMITED:
            for toward, ends in (False, self.starts), (True, self.goals):
                groups, rows = _sharing(ends, rows)
                for group in groups:
                    if self._repays_field(group):
                        yield partial(self._from_field, group[PROBES:], toward)
                    else:
                        rows = np.concatenate([rows, group[PROBES:]])
        for first in range(0, len(rows), size):
            yield partial(self._search, rows[first : first + size])

    def _repays_field(self, group: Rows) -> bool:
        """Answer a group's first few queries, to see whether a field is cheaper for the rest."""
        explored = self._search(group[:PROBES])
        effort = self.stock.plan.effort * explored / PROBES * (len(group) - PROBES)
        return effort > math.prod(self.maze.shape)

    def _search(self, rows: Rows) -> int:
        finder = self.pool.borrow(self.stock, self.threads)
        plan = self.stock.plan
        explored = self._ask(finder, rows, plan.algorithm, plan.shortest)
        if not self.halted:
            self.stock.idle.append(finder)
        return explored

    def _from_field(self, rows: Rows, toward: bool) -> None:
        shared, others = (self.goals, self.starts) if toward else (self.starts, self.goals)
        field = spread(self.maze, shared[rows[:1]], math.inf, toward, UNLIMITED, self._watch)
        self.cost[rows] = field._distance[others[rows]]
        if self.found is None:
            return
        reached = self.cost[rows] < math.inf
        for row in rows[~reached]:
            self.found[row] = no_route("unreachable", field.algorithm, 0, self.maze)
        reader, rows = follower(field), rows[reached]
        for first in range(0, len(rows), MAX_RUN):
            self._ask(reader, rows[first : first + MAX_RUN], field.algorithm, True)

    def _ask(self, finder: Finder, rows: Rows, algorithm: str, shortest: bool) -> int:
        """Have a searcher answer these rows, and return how many cells it expanded."""
        with self._watch(finder):
            figures, cells = finder.find_each(
                self.starts[rows], self.goals[rows], self.found is not None
            )
        self.cost[rows] = figures[:, 0]
        if self.found is not None:
            maze, stop = self.maze, 0
            for row, (cost, length, explored, count) in zip(
                rows.tolist(), figures.tolist(), strict=True
            ):
                first, stop = stop, stop + int(count)
                outcome: Outcome = "found" if count else "unreachable"
                self.found[row] = Route(
                    cells[first:stop], cost, length, outcome,
                    shortest and count > 0, algorithm, int(explored), maze,
                )  # fmt: skip
        return int(figures[:, 2].sum())

    @contextmanager
    def _watch(self, finder: Finder) -> Iterator[None]:
        """Keep a running searcher where Ctrl-C can halt it."""
        self.busy.add(finder)
        if self.halted:
            finder.halt()
        yield
        self.busy.remove(finder)

    def _blocked(self, row: int) -> Route:
        start = end_at(self.maze, "start", self.starts[row : row + 1])
        goal = end_at(self.maze, "goal", self.goals[row : row + 1])
        return unsearched(self.maze, self.stock.plan, start, goal)


def _paired(maze: Maze, starts: ArrayLike, goals: ArrayLike) -> tuple[Indices, Indices]:
    firsts = maze.ground.layout.flatten(as_cells("start", starts, maze.shape))
    lasts = maze.ground.layout.flatten(as_cells("goal", goals, maze.shape))
    if len(firsts) != len(lasts) and 1 not in (len(firsts), len(lasts)):
        raise MazeError(
            f"there are {len(firsts)} starts and {len(lasts)} goals, but they pair row with row: "
            "give as many of each, or a single cell for one of them."
        )
    firsts, lasts = np.broadcast_arrays(firsts, lasts)
    return firsts, lasts


def _sharing(ends: Indices, rows: Rows) -> tuple[list[Rows], Rows]:
    """Split rows into the groups that share an end, and the rest."""
    order = rows[np.argsort(ends[rows], kind="stable")]
    _, firsts, counts = np.unique(ends[order], return_index=True, return_counts=True)
    large = counts >= MIN_SHARED
    groups = [
        order[first : first + count]
        for first, count in zip(firsts[large], counts[large], strict=True)
    ]
    return groups, np.sort(order[~np.repeat(large, counts)])
