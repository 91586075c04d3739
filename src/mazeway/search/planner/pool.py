"""Keeps searchers between queries, within a limit on memory, and lends each to one thread."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from mazeway.errors import MazeError
from mazeway.kernels.general.runner import Stage
from mazeway.kernels.support.board import UNLIMITED
from mazeway.model import Lattice
from mazeway.search.planner.plans import Plan


class Pool:
    """The idle searchers of one planner."""

    def __init__(self, memory: int) -> None:
        self.memory = memory
        self._idle: dict[tuple[Hashable, ...], list[Any]] = {}

    def stages(self, plans: Sequence[Plan], lattice: Lattice, kind: Hashable) -> list[Stage]:
        """Return a stage for each plan that fits. Mazes of one `kind` share searchers."""
        stages = []
        for group in self._groups(plans, lattice):
            key = None if self.memory == UNLIMITED else tuple((p.make, size) for p, size in group)
            for plan, memory in group:
                idle = self._idle.setdefault((key, kind, plan.make), [])
                stages.append(Stage(plan, idle, memory, key))
        return stages

    def make_room(self, stage: Stage) -> None:
        """Drop the searchers that must not be kept beside a new one for this stage."""
        for (group, *_), idle in list(self._idle.items()):
            if group != stage.group:
                idle.clear()

    def _groups(self, plans: Sequence[Plan], lattice: Lattice) -> list[list[tuple[Plan, int]]]:
        """Divide the memory. A plan that may give up gets half of what its fallback leaves."""
        if self.memory == UNLIMITED:
            return [[(plan, UNLIMITED) for plan in plans]]
        needed = min(plan.memory for plan in plans if not plan.method.is_sparse)
        if needed > self.memory:
            raise too_little(self.memory, needed)
        first, *_ = fitting = [plan for plan in plans if plan.memory <= self.memory]
        sure = [plan for plan in fitting if not plan.may_give_up]
        sure = sure or [plan.to_the_end(lattice) for plan in fitting]
        groups = [[(plan, self.memory)] for plan in sure]
        spare = (self.memory - sure[0].memory) // 2
        if first.may_give_up and first.method is not sure[0].method and first.memory <= spare:
            groups[0] = [(first, spare), (sure[0], self.memory - spare)]
        return groups


class Running:
    """Tracks the searchers that are running on other threads, so that Ctrl-C can halt them."""

    def __init__(self) -> None:
        self.busy: set[Any] = set()
        self.halted = False

    def halt(self) -> None:
        self.halted = True
        for searcher in list(self.busy):
            searcher.halt()

    @contextmanager
    def watch(self, searcher: Any) -> Iterator[None]:
        self.busy.add(searcher)
        if self.halted:
            searcher.halt()
        yield
        self.busy.remove(searcher)


def too_little(memory: int, needed: int | None = None) -> MazeError:
    """Say that a search does not fit the memory allowed, and how much it needs if that is known."""
    if memory == UNLIMITED:
        return MazeError("this machine has too little free memory for this search.")
    need = "outgrew that: allow more" if needed is None else f"needs {needed:,}"
    return MazeError(f"allows {memory:,} bytes, but this search {need}.", subject="memory")
