"""Chooses the rows of the table for a query, and gives each its budget."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from mazeway.kernels.general.budget import Budget
from mazeway.kernels.general.marking import MOVES_IN_MARK
from mazeway.kernels.general.runner import MAX_KEPT_BYTES
from mazeway.kernels.support.board import Board
from mazeway.kernels.support.features import EXTRAS, Features
from mazeway.kernels.support.features import Feature as F
from mazeway.model import Lattice, lattice_of
from mazeway.search.planner.features import without_diagonals
from mazeway.search.planner.table import ASKED, MAY_MISS, METHODS, Method

CALL_TIME, CONSTRUCTION_TIME, BYTE_TIME = 1500, 30_000, 0.1
"""Nanoseconds: to call one more kernel, to make its searcher, and to fill a byte of its tables."""

MIN_FLOOD_TIME = 8 * CALL_TIME
"""If a flood of every cell takes less than this, trying A* first cannot save much."""

BYTES_PER_EXPANSION, MIN_EXPANSIONS = 48, 1 << 19
"""`sparse_astar` takes about these bytes for an expansion. It gives up when they pass the size of
the fallback's tables, but never before this many expansions."""

_FLOODS = "bidirectional", "dijkstra", "parallel"
_TUNED = "auto", "astar", "dijkstra", "bidirectional"
"""These have several kernels. Every other algorithm has only the textbook's."""


class Plan(NamedTuple):
    """A row of the table, made ready for one lattice and one set of features.

    Attributes:
        make: makes a searcher from the maze's board and the bytes that it may use.
        memory: about how many bytes that searcher needs.
        time: the nanoseconds of one expansion.
        shortest: whether its routes are the shortest.
        budget: says when its search stops early; None if it never does.
        may_give_up: whether the budget may stop it although there is a route.
    """

    method: Method
    algorithm: str
    reason: str
    make: Callable[[Board, int], Any]
    memory: int
    time: float
    shortest: bool
    budget: Budget | None = None
    may_give_up: bool = False

    @property
    def may_miss(self) -> bool:
        """Whether the algorithm itself can fail to find a route that exists."""
        return self.method.finds == MAY_MISS

    def to_the_end(self, lattice: Lattice) -> "Plan":
        """Return this plan with a budget that stops it only where the goal is walled in."""
        budget = None if self.method.both_ends else Budget(lattice, self.time)
        return self._replace(budget=budget, may_give_up=False)


@dataclass(frozen=True)
class OnFourMoves:
    """Makes searchers that leave out the diagonals of a maze where none is legal."""

    make: Callable[[Board, int], Any]

    def __call__(self, board: Board, memory: int) -> Any:
        lattice = board.lattice.with_rules(moves=4)
        dearest = board.greatest * max(lattice.moves.lengths)
        return self.make(board._replace(lattice=lattice, dearest=dearest), memory)


def plans_for(lattice: Lattice, features: Features, algorithm: str = "auto") -> tuple[Plan, ...]:
    """Return a query's plans. Each takes over if the one before runs out of time or memory."""
    return _plans_for(lattice_of(lattice.shape, lattice.rules), features, algorithm)


def field_plan(lattice: Lattice, features: Features) -> Plan:
    """Return the plan that finds the distance of every cell. Its memory includes their table."""
    plan = plans_for(lattice, features | F.FIELD)[0]
    has_table = plan.method.bytes_per_cell > 8
    return plan if has_table else plan._replace(memory=plan.memory + 8 * lattice.size)


def methods_for(features: Features, algorithm: str = "auto") -> list[Method]:
    """Return the rows that can answer a query and that suit it; or, if none suits, all that can."""
    if algorithm == "auto":
        need_not_be_exact = features & (F.ANY_ROUTE | F.ANY_ANGLE)
        rows = [row for row in METHODS if need_not_be_exact or row.is_shortest(features)]
    else:
        rows = [row for row in METHODS if row.algorithm == algorithm]
        features |= F.BY_NAME
    rows = [row for row in rows if row.takes(features)]
    return [row for row in rows if not row.suits & ~features] or rows


def plan_of(method: Method, lattice: Lattice, features: Features) -> Plan:
    """Plan to run one row, with no budget."""
    base, per_move = method.time
    return Plan(
        method,
        method.algorithm,
        method.reason,
        method.kernel,
        _memory(method, lattice, features),
        base + per_move * len(lattice.moves),
        method.is_shortest(features),
    )


@lru_cache(1024)
def _plans_for(lattice: Lattice, features: Features, algorithm: str) -> tuple[Plan, ...]:
    is_tuned = algorithm in _TUNED and not features & (F.TEXTBOOK | F.FIELD)
    if is_tuned and features & F.UNUSABLE_DIAGONALS:
        simpler = _plans_for(*without_diagonals(lattice, features), algorithm)
        return tuple(plan._replace(make=OnFourMoves(plan.make)) for plan in simpler)
    plans = [plan_of(method, lattice, features) for method in methods_for(features, algorithm)]
    if algorithm != "auto":
        plans = [plan._replace(reason=ASKED) for plan in plans]
    if not (plans and (is_tuned or (algorithm == "jps" and not features & F.TEXTBOOK))):
        return tuple(plans)
    # Where one A* gives up, a slower one would too.
    plans[1:] = [
        plan
        for before, plan in pairwise(plans)
        if not (before.method.reports_progress and plan.method.reports_progress)
        or plan.time < before.time
    ]
    budgeted = (_with_budget(*pair, lattice, features) for pair in pairwise(plans))
    return *(plan for plan in budgeted if plan), plans[-1].to_the_end(lattice)


def _with_budget(plan: Plan, fallback: Plan, lattice: Lattice, features: Features) -> Plan | None:
    """Give a plan the budget that its fallback sets. Return None if it is not worth trying."""
    is_flood = fallback.algorithm in _FLOODS and fallback.time < plan.time
    is_first_try = plan.method.suits & F.ONE_OFF and not fallback.method.needs & F.BY_NAME
    if not (plan.method.reports_progress and (is_flood or is_first_try)) or features & F.TRACE:
        return plan.to_the_end(lattice)
    if is_flood and fallback.time * lattice.size < MIN_FLOOD_TIME:
        return None
    tables = fallback.method.bytes_per_cell * lattice.size
    setup: float = CALL_TIME
    if features & F.ONE_OFF:
        is_kept = fallback.memory <= MAX_KEPT_BYTES and not features & EXTRAS
        setup += BYTE_TIME * tables + (0 if is_kept else CONSTRUCTION_TIME)
    most = max(MIN_EXPANSIONS, tables / BYTES_PER_EXPANSION)
    budget = Budget(
        lattice,
        expansion=plan.time,
        setup=setup,
        flooding=fallback.time if is_flood else 0,
        both_ends=fallback.method.both_ends,
        max_explored=most if plan.method.is_sparse else math.inf,
    )
    return plan._replace(budget=budget, may_give_up=True)


def _memory(method: Method, lattice: Lattice, features: Features) -> int:
    """Estimate the tables, the log, and a frontier that is a few times as large as the border."""
    border = sum(lattice.size // side for side in lattice.padded) + 32 * len(lattice.shape)
    has_marks = method.bytes_per_cell >= 1
    has_parents = has_marks and (len(lattice.moves) > MOVES_IN_MARK or features & F.ARCS)
    tables = method.bytes_per_cell + 1 / 64 + (4 if has_parents else 0)
    return int(tables * lattice.size) + (48 if features & F.EQUAL_STEPS else 512) * border
