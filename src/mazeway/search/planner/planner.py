"""Chooses and runs the kernel for every query: of `solve`, a `Solver`, a batch or a tile."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import number
from mazeway.kernels.general.budget import Budget
from mazeway.kernels.general.runner import MAX_KEPT_BYTES, Runner, Stage
from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.kernels.support.features import Feature as F
from mazeway.kernels.support.features import Features
from mazeway.model import Indices, Maze
from mazeway.search.planner.algorithms import algorithm_named, check_algorithm
from mazeway.search.planner.answers import route_not_found, traced_search
from mazeway.search.planner.boards import board_of
from mazeway.search.planner.features import features_of
from mazeway.search.planner.plans import plans_for
from mazeway.search.planner.pool import Pool, too_little
from mazeway.search.planner.threads import thread_count

Facing: TypeAlias = tuple[int, int] | None
"""The heading at the start, if turns have a cost: for a start on an even line and on an odd one."""

FAR_WITH_COSTS, FAR_WITH_EQUAL_STEPS, FAR_IN_ROOMS = 1000, 3000, 6000
"""Ends this many rows plus columns apart take about 5 ms to join, which repays a second thread."""

MAX_DOUBLED_CELLS = 1 << 25
"""A second thread doubles the memory, so on a larger maze it is used only if `workers` is given."""

MAX_SHARED_BYTES = 4 * MAX_KEPT_BYTES
"""A shared planner drops all its searchers once their total size passes this."""


class Index(NamedTuple):
    """What `Solver.prepare` has built for a maze.

    Attributes:
        regions: a label for each cell, equal for cells that a route joins; or None.
        make: makes a searcher that uses the index; None if there are only the regions.
        memory: about how many bytes the index and one such searcher take.
        time: the nanoseconds that such a searcher takes for one expansion.
        why_none: why no index was built, if `make` is None.
    """

    maze: Maze
    regions: NDArray[Any] | None
    make: Callable[[Board, int], Any] | None = None
    memory: int = 0
    time: float = 0
    why_none: str | None = None


class Planner(Runner):
    """Plans each kind of query once, and runs its plans in turn until one answers.

    A solver's planner serves one maze. A shared planner, for one-off calls, serves any: it keeps
    small searchers for each lattice and set of features, and gives them each new maze's cells.
    """

    features_of = staticmethod(features_of)
    trace = staticmethod(traced_search)
    no_route = staticmethod(route_not_found)

    def __init__(
        self,
        algorithm: str = "auto",
        shortest: bool = True,
        memory: int | None = None,
        workers: int | None = None,
        *,
        features: Features = 0,
        index: Index | None = None,
    ) -> None:
        """Check the settings. `features` are added to those of every query."""
        self.algorithm, self.shortest = algorithm_named(algorithm), bool(shortest)
        self.memory = UNLIMITED if memory is None else check_memory(memory)
        self.workers = None if workers is None else thread_count(workers)
        self.features, self.index = features, index
        self.max_time: float | None = None  # nanoseconds until a query raises TimeoutError
        self.may_use_threads = self.workers != 1
        if not self.shortest and self.algorithm == "auto":
            self.features |= F.ANY_ROUTE
        if index and index.make:
            self.features |= F.PREPARED
        self._forget()

    def changed(self, memory: int | None = None, index: Index | None = None) -> "Planner":
        """Return a planner for one maze, with the same settings and no searchers yet."""
        features = self.features & F.TEXTBOOK
        memory = self.memory if memory is None else memory
        settings = self.algorithm, self.shortest, memory, self.workers
        return Planner(*settings, features=features, index=index)

    def stages(self, maze: Maze, features: Features) -> list[Stage]:
        own = features_of(maze)
        if stages := self.known.get(key := (maze._lattice, features | own)):
            return stages
        features |= own | self.features
        if features & F.LIMIT:
            features &= ~F.ANY_ROUTE
        if self.algorithm != "auto":
            check_algorithm(maze, self.algorithm, is_limited=bool(features & F.LIMIT))
            features |= F.TEXTBOOK * bool(features & F.TRACE)
        plans = list(plans_for(maze._lattice, features, self.algorithm))
        if (index := self.index) and index.make and plans[0].algorithm == "index":
            plans[0] = plans[0]._replace(make=index.make, memory=index.memory, time=index.time)
        if self.max_time is not None:
            most = self.max_time / plans[0].time
            plans = [plans[0]._replace(budget=Budget(maze._lattice, 0, max_explored=most))]
        if features & F.ONE_OFF:
            self._made += sum(min(plan.memory, MAX_KEPT_BYTES) for plan in plans[:2])
            if self._made > MAX_SHARED_BYTES:
                self._forget()
        stages = self.known[key] = self._pool.stages(plans, maze._lattice, (maze._lattice, own))
        return stages

    def report(self) -> tuple[int, str]:
        """Return the bytes that the searchers hold, and the reason for the last plan that ran."""
        stages = [stage for stages in self.known.values() for stage in stages]
        used = [stage for stage in stages if stage.idle] or stages[:1]
        held = {searcher for stage in used for searcher in stage.idle}
        last = next(stage for stage in used if stage.idle is used[-1].idle)
        return sum(searcher.memory for searcher in held), last.plan.reason

    def new_searcher(self, stage: Stage, maze: Maze) -> Any:
        self._pool.make_room(stage)
        searcher = stage.plan.make(board_of(maze), stage.memory)
        if self.index and self.index.maze is maze and self.index.regions is not None:
            searcher.use_regions(self.index.regions)
        return searcher

    def far_ends(self, maze: Maze, start: Any, goal: Any, features: Features) -> Features:
        if features & (F.SEVERAL_ENDS | F.TRACE):
            return 0
        lattice, width = maze._lattice, maze._lattice.strides[-2]
        apart = abs(start // width - goal // width) + abs(start % width - goal % width)
        far = FAR_WITH_EQUAL_STEPS if features & F.EQUAL_STEPS else FAR_WITH_COSTS
        if features & F.ROOMS and not features & F.COSTS:
            far = FAR_IN_ROOMS
        if apart < far:
            return 0
        may_double = self.workers is not None or lattice.size <= MAX_DOUBLED_CELLS
        return F.FAR_ENDS if may_double and thread_count(self.workers) > 1 else 0

    def exhausted(self) -> Exception:
        return too_little(self.memory) if self.max_time is None else TimeoutError()

    def _forget(self) -> None:
        self._pool, self._made = Pool(self.memory), 0
        self.known = {}


@lru_cache(8, typed=True)
def shared_planner(algorithm: str, shortest: bool, workers: int | None) -> Planner:
    """Return the planner of all one-off calls with these settings."""
    return Planner(algorithm, shortest, workers=workers, features=F.ONE_OFF)


def check_memory(memory: int) -> int:
    return int(min(number("memory", memory, 1), float(UNLIMITED)))


def as_ends(starts: Indices, goals: Indices) -> tuple[Any, Any, Features]:
    """Return ends in the form that `Planner.find` takes, and their features."""
    if len(starts) == len(goals) == 1:
        return starts.item(), goals.item(), 0
    return np.ascontiguousarray(starts), np.ascontiguousarray(goals), F.SEVERAL_ENDS
