"""The table of algorithms, which help, `compare`, the playground and the tests all read."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Literal

from mazeway.errors import MazeError
from mazeway.kernels.astar import AStar, Dijkstra
from mazeway.kernels.bfs import Bfs, Bidirectional
from mazeway.kernels.board import Board
from mazeway.kernels.compact import Compact
from mazeway.kernels.dfs import Dfs, GuidedDfs, Iddfs
from mazeway.kernels.jps import Jps
from mazeway.kernels.searcher import Searcher
from mazeway.kernels.turns import can_jump
from mazeway.kernels.zero_one import ZeroOne
from mazeway.search.floods import is_zero_one
from mazeway.search.parallel import parallel_plan
from mazeway.search.plans import Plan, Query, plan

ASKED = "it was asked for"


@dataclass(frozen=True)
class Algorithm:
    """One row of `ALGORITHMS`.

    `finds` is what it promises. `refusal` says why it cannot search a board, if it cannot.
    `kernel` runs it; `auto` has none, and `parallel` picks its own.
    """

    name: str
    finds: Literal["shortest", "fewest moves", "any route"]
    summary: str
    kernel: type[Searcher] | None = None
    refusal: Callable[[Board], str | None] = lambda board: None

    def plan(self, board: Board, query: Query) -> Plan:
        """Plan a query that asks for this algorithm by name."""
        if query.limited and self.finds != "shortest" and not board.equal_steps:
            raise MazeError(
                f"{self.name} counts moves, so it cannot keep to a limit where steps differ in "
                "cost. Use auto, astar or dijkstra."
            )
        if self.kernel is None:
            return replace(parallel_plan(board, ASKED), effort=0)
        shortest = self.finds == "shortest" or (self.finds == "fewest moves" and board.equal_steps)
        return plan(self.name, self.kernel, board, ASKED, shortest, effort=0)


def _unless_zero_one(board: Board) -> str | None:
    return None if is_zero_one(board) else "needs every step to cost 0 or 1"


def _unless_octile(board: Board) -> str | None:
    if can_jump(board) and board.lengths[4] == math.hypot(board.lengths[0], board.lengths[0]):
        return None
    return "needs 8 moves, no costs, and the default diagonal, corner rule and square cells"


_ROWS = (
    Algorithm("auto", "shortest", "picks by the maze's size, pattern and costs"),
    Algorithm("bfs", "fewest moves", "a queue: spreads evenly, one level at a time", Bfs),
    Algorithm("bidirectional", "fewest moves", "BFS from both ends", Bidirectional),
    Algorithm("parallel", "shortest", "a search from each end, each on its own thread"),
    Algorithm("compact", "fewest moves", "BFS on bitsets, for the least memory", Compact),
    Algorithm("iddfs", "fewest moves", "DFS under a bound that doubles", Iddfs),
    Algorithm("dfs", "any route", "a stack: goes deep, and backs out of dead ends", Dfs),
    Algorithm("guided-dfs", "any route", "DFS that tries the goal's direction first", GuidedDfs),
    Algorithm("astar", "shortest", "cheapest first, counting an estimate of the rest", AStar),
    Algorithm("dijkstra", "shortest", "cheapest first, for any costs from 0 up", Dijkstra),
    Algorithm("zero-one", "shortest", "a deque, for steps of 0 or 1", ZeroOne, _unless_zero_one),
    Algorithm("jps", "shortest", "A* that jumps from corner to corner", Jps, _unless_octile),
)

ALGORITHMS: Mapping[str, Algorithm] = MappingProxyType({row.name: row for row in _ROWS})
"""Every algorithm by name, with what it `finds` and a `summary`."""
