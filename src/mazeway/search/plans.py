"""A plan: which kernel answers a kind of query, on which board, and what it promises."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from mazeway.kernels.board import Board
from mazeway.kernels.searcher import Answer, Indices, Searcher


class Finder(Protocol):
    """What a solver asks of a `Searcher`, or of several that work as one."""

    @property
    def memory(self) -> int: ...
    def find(self, start: int, goal: int, limit: float) -> Answer: ...
    def find_among(self, starts: Indices, goals: Indices, limit: float) -> Answer: ...
    def trace(self, starts: Indices, goals: Indices, limit: float) -> tuple[Answer, Indices]: ...
    def find_each(self, starts: Indices, goals: Indices, keep: bool) -> tuple[Any, ...]: ...
    def halt(self) -> None: ...


class Query(NamedTuple):
    """As much of a query as the choice of a plan depends on."""

    pair: bool = True
    """One start and one goal."""
    limited: bool = False
    traced: bool = False
    far: bool = False
    """The ends are far enough apart to repay a second thread, and one may be used."""


@dataclass(frozen=True, eq=False)
class Plan:
    """`make` takes the bytes allowed, and `memory` is about how many it needs.

    `effort` is the time of one expansion, in cells of a distance field on the same board; 0 says
    that a field should never stand in for this plan's searches.
    """

    algorithm: str
    make: Callable[[int], Finder]
    memory: int
    shortest: bool
    reason: str
    effort: float = 0.0


def plan(
    algorithm: str,
    kernel: type[Searcher],
    board: Board,
    reason: str,
    shortest: bool = True,
    effort: float = 1.0,
) -> Plan:
    """Plan to run one kernel on a board."""
    memory = memory_for(kernel, board)
    return Plan(algorithm, lambda allowed: kernel(board, allowed), memory, shortest, reason, effort)


def memory_for(kernel: type[Searcher], board: Board) -> int:
    """Estimate a kernel's tables, its log, and a frontier a few times as long as the border."""
    frontier = (48 if board.equal_steps else 512) * (board.rows + board.cols + 64)
    return int((kernel.BYTES_PER_CELL + 1 / 64) * board.size) + frontier
