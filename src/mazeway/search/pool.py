"""The searchers of one solver: planned once for each kind of query, lent to a thread at a time."""

import threading
from collections.abc import Callable, Iterable
from typing import Any

from mazeway.errors import MazeError
from mazeway.kernels.general.probing import GaveUp
from mazeway.kernels.support.board import UNLIMITED
from mazeway.search.plans import Finder, Plan, Query


class IdleSearchers:
    """A plan and its idle searchers, each within `memory` bytes.

    A list's `pop` and `append` are atomic: there is no lock.
    """

    def __init__(self, plan: Plan, memory: int) -> None:
        self.plan, self.memory = plan, memory
        self.searchers: list[Finder] = []

    def take(self) -> Any:
        """Take a searcher, or make one."""
        try:
            return self.searchers.pop()
        except IndexError:
            return self.plan.make(self.memory)


class Pool:
    def __init__(self, plans_for: Callable[[Query], Iterable[Plan]], memory: int | None) -> None:
        self.memory = UNLIMITED if memory is None else memory
        self._plans_for = plans_for
        self._idle: dict[Query, IdleSearchers] = {}
        self._outgrown: set[tuple[Query, str]] = set()
        self._lock = threading.Lock()

    def run(
        self, query: Query, method: str, *arguments: Any, avoid: tuple[Any, ...] | None = None
    ) -> tuple[Plan, Any]:
        """Call a method of a searcher for this kind of query. One that fails is not reused.

        `avoid` holds the arguments of the searcher's method of that name.
        """
        while True:
            idle = self._idle.get(query) or self.idle_for(query)
            try:
                finder = self.borrow(idle, query)
                if avoid:
                    finder.avoid(*avoid)
                result = getattr(finder, method)(*arguments)
            except GaveUp:
                del finder  # its memory is for the search that follows
                query = query._replace(may_give_up=False)
            except MemoryError:
                self.outgrow(query, idle)
            else:
                if avoid:
                    finder.reopen()
                idle.searchers.append(finder)
                return idle.plan, result

    def idle_for(self, query: Query) -> IdleSearchers:
        """Return the searchers of the first plan for this kind of query that fits the memory."""
        if idle := self._idle.get(query):
            return idle
        with self._lock:
            plan = self._first_that_fits(query)
            same = (s for s in self._idle.values() if s.plan.id == plan.id)
            return self._idle.setdefault(
                query, next(same, None) or IdleSearchers(plan, self.memory)
            )

    def borrow(self, idle: IdleSearchers, query: Query) -> Any:
        """Take a searcher. Under a limit on memory, a new one replaces those of other plans."""
        if self.memory != UNLIMITED and not idle.searchers:
            for other in list(self._idle.values()):
                other.searchers.clear()
        finder = idle.take()
        if query.facing:
            finder.face(query.facing)
        return finder

    def outgrow(self, query: Query, idle: IdleSearchers) -> None:
        """Give up a plan whose search ran out of the memory allowed, for the next that fits."""
        with self._lock:
            self._outgrown.add((query, idle.plan.id))
            self._idle.pop(query, None)
            try:
                self._first_that_fits(query)
            except MazeError:
                self._outgrown.clear()  # an easier query may still fit
                raise

    def _first_that_fits(self, query: Query) -> Plan:
        needs = []
        for plan in self._plans_for(query):
            if (query, plan.id) in self._outgrown:
                continue
            if plan.memory <= self.memory:
                return plan
            needs.append(plan.memory)
        raise too_little(self.memory, min(needs, default=None))


def too_little(memory: int, needed: int | None) -> MazeError:
    """Say that a search does not fit the memory allowed, and how much it needs if that is known."""
    if memory == UNLIMITED:
        return MazeError("this machine has too little free memory for this search.")
    need = "outgrew that: allow more" if needed is None else f"needs {needed:,}"
    return MazeError(f"allows {memory:,} bytes, but this search {need}.", subject="memory")
