"""The table of algorithms, which help, `compare`, the playground and the tests all read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from mazeway.errors import MazeError, one_of
from mazeway.kernels.support.board import Board
from mazeway.model.maze import Maze, beyond_plain
from mazeway.search.parallel import parallel_plan
from mazeway.search.plans import Plan, Query, plan
from mazeway.search.table import GENERAL, KERNELS, PARTS, Promise, first_for
from mazeway.search.traits import Trait, Traits

HEEDLESS = "greedy", "wall-follower"
"""A route that one of these finds past a limit says nothing of the others."""

ASKED = "it was asked for"
PLAIN_GRID = "a plain grid of rows and columns, with 4 or 8 moves"


@dataclass(frozen=True)
class Algorithm:
    """One row of `ALGORITHMS`.

    `finds` is what it promises. `kernels` are ids in the table of kernels; `auto` and `parallel`
    pick their own. `needs` says what a maze with traits beyond `handles` lacks.
    """

    name: str
    finds: Promise
    summary: str
    handles: Traits
    kernels: tuple[str, ...] = ()
    needs: str = PLAIN_GRID

    def refusal(self, maze: Maze, traits: Traits) -> str | None:
        """Say why it cannot search a maze, if it cannot."""
        if traits <= self.handles:
            return None
        if Trait.OTHER_MOVES in traits - self.handles:
            return f"needs {PLAIN_GRID}, and this maze has {beyond_plain(maze)}"
        return f"needs {self.needs}"

    def plan(self, board: Board, traits: Traits, query: Query) -> Plan:
        """Plan a query that asks for this algorithm by name."""
        if query.limited and self.name in HEEDLESS:
            raise MazeError(
                f"{self.name} never looks at what a route costs, so it cannot keep to a limit. "
                "Use auto, bfs, astar or dijkstra."
            )
        if query.limited and self.finds != "shortest" and not board.equal_steps:
            raise MazeError(
                f"{self.name} counts moves, so it cannot keep to a limit where steps differ in "
                "cost. Use auto, astar or dijkstra."
            )
        if not self.kernels:
            return parallel_plan(board, traits, ASKED)
        return plan(first_for(traits, self.kernels), board, ASKED)._replace(effort=0)


def _named(ids: str, summary: str, *needs: str, but: Traits = frozenset()) -> Algorithm:
    last = KERNELS[(kernels := tuple(ids.split()))[-1]]
    return Algorithm(last.algorithm, last.finds, summary, last.handles - but, kernels, *needs)


_ROWS = (
    Algorithm("auto", "shortest", "picks by the maze's size, pattern and costs", GENERAL),
    _named("bfs", "a queue: spreads evenly, one level at a time"),
    _named("bidirectional", "BFS from both ends"),
    Algorithm(
        "parallel", "shortest", "a search from each end, each on its own thread", PARTS["parallel"]
    ),
    _named("compact", "BFS on bitsets, for the least memory"),
    _named("iddfs", "DFS under a bound that doubles"),
    _named("dfs", "a stack: goes deep, and backs out of dead ends"),
    _named("guided_dfs", "DFS that tries the goal's direction first"),
    _named("wall_follower", "keeps its right hand on a wall; gives up round an island"),
    _named("greedy", "nearest the goal first, whatever it has cost"),
    _named("astar turning_astar", "cheapest first, counting an estimate of the rest"),
    _named("dijkstra turning_dijkstra", "cheapest first, for any costs from 0 up"),
    _named("zero_one", "a deque, for steps of 0 or 1", "every step to cost 0 or 1, and free turns"),
    _named(
        "jps",
        "A* that jumps from corner to corner",
        "8 moves, no costs, and the default diagonal, corner rule and square cells",
        but=frozenset({Trait.STRETCHED_DIAGONAL}),
    ),
)

ALGORITHMS: Mapping[str, Algorithm] = MappingProxyType({row.name: row for row in _ROWS})
"""Every algorithm by name, with what it `finds` and a `summary`."""

_SPELLINGS = {name.replace("-", ""): name for name in ALGORITHMS} | {
    "a*": "astar",
    "breadthfirst": "bfs",
    "depthfirst": "dfs",
    "bestfirst": "greedy",
    "greedybestfirst": "greedy",
    "dijkstras": "dijkstra",
    "uniformcost": "dijkstra",
    "01bfs": "zero-one",
    "jumppoint": "jps",
}


def algorithm_named(name: str) -> str:
    """Return an algorithm's name in `ALGORITHMS`, from one as people type it: `BFS`, `A*`."""
    letters = re.sub(r"[^a-z0-9*]|search$", "", name.lower()) if isinstance(name, str) else ""
    return _SPELLINGS.get(letters) or one_of("algorithm", name, ALGORITHMS)
