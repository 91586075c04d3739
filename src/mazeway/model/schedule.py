"""The result of `solve_agents`: where each agent is in every turn."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.model.grid.cells import Cells
from mazeway.model.route import Outcome, Route, no_route

Status: TypeAlias = Literal["found", "unreachable", "timeout"]


@dataclass(frozen=True, eq=False, repr=False)
class Schedule:
    """Moves that take every agent to its goal with no collision, or why there are none.

    Attributes:
        cells: shaped `(turns, agents, axes)`, from the starts at turn 0; no turns if not found.
        outcome: "found", "unreachable" or "timeout".
        reason: the outcome as a sentence.
        lower_bound: the `cost` if no agent were in another's way. It is inf if some agent has
            no route at all, and 0 if time ran out before it was known.
    """

    cells: Cells
    outcome: Status
    reason: str
    lower_bound: float
    _lengths: NDArray[np.float64] | None = None

    @property
    def found(self) -> bool:
        """Whether there is a schedule."""
        return self.outcome == "found"

    @property
    def cost(self) -> float:
        """The total turns that the agents take until they stay at their goals; inf if not found."""
        return int(self._arrivals.sum()) if self.found else np.inf

    @property
    def makespan(self) -> int | None:
        """The turn at which the last agent arrives; None if not found."""
        return len(self.cells) - 1 if self.found else None

    @cached_property
    def routes(self) -> list[Route]:
        """A `Route` for each agent: its cell at every turn until it stays at its goal.

        The route's `cost` is the number of those turns.
        """
        if self._lengths is None:
            outcome: Outcome = "gave-up" if self.outcome == "timeout" else "unreachable"
            route = no_route(outcome, "lacam", reason=self.reason)
            route.cells = self.cells.reshape(0, self.cells.shape[2])
            return [route] * self.cells.shape[1]
        totals = enumerate(zip(self._arrivals.tolist(), self._lengths.tolist(), strict=True))
        return [
            Route(self.cells[: turn + 1, agent], float(turn), length, "found", False, "lacam", 0)
            for agent, (turn, length) in totals
        ]

    @cached_property
    def _arrivals(self) -> NDArray[np.int64]:
        is_away = (self.cells != self.cells[-1]).any(axis=2)
        return np.asarray((len(is_away) - is_away[::-1].argmax(axis=0)) * is_away.any(axis=0))

    def __bool__(self) -> bool:
        return self.found

    def __repr__(self) -> str:
        totals = f", {self.makespan} turns, cost {self.cost} of at least {self.lower_bound}"
        return f"<Schedule {self.outcome}: {self.cells.shape[1]} agents{totals * self.found}>"
