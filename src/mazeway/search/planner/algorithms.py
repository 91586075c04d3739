"""The algorithms that users can name, and the mazes that each can search."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from mazeway.errors import MazeError, one_of
from mazeway.kernels.support.features import Feature as F
from mazeway.model import Maze, unsupported_features
from mazeway.search.planner.features import features_of
from mazeway.search.planner.plans import methods_for
from mazeway.search.planner.table import METHODS, Promise
from mazeway.typing import AlgorithmName

IGNORES_COST = "greedy", "wall-follower"
"""These cannot keep to a limit: if their route costs too much, a cheaper one may still exist."""

PLAIN_GRID = "a plain grid of rows and columns, with 4 or 8 moves"

_SUMMARIES: dict[AlgorithmName, str] = {
    "auto": "picks by the maze's size, pattern and costs",
    "bfs": "a queue: spreads evenly, one level at a time",
    "bidirectional": "BFS from both ends",
    "parallel": "a search from each end, each on its own thread",
    "compact": "BFS on bitsets, for the least memory",
    "iddfs": "DFS under a bound that doubles",
    "dfs": "a stack: goes deep, and backs out of dead ends",
    "guided-dfs": "DFS that tries the goal's direction first",
    "wall-follower": "keeps its right hand on a wall; gives up round an island",
    "greedy": "nearest the goal first, whatever it has cost",
    "astar": "cheapest first, counting an estimate of the rest",
    "dijkstra": "cheapest first, for any costs from 0 up",
    "zero-one": "a deque, for steps of 0 or 1",
    "jps": "A* that jumps from corner to corner",
}

_NEEDS = {
    "zero-one": "every step to cost 0 or 1, and free turns",
    "jps": "8 moves, no costs, the default corner rule, and a diagonal of between 1 and 2 steps",
}


@dataclass(frozen=True)
class Algorithm:
    """One entry of `ALGORITHMS`: its name, the kind of route that it `finds`, and a summary."""

    name: AlgorithmName
    finds: Promise
    summary: str


def _promise_of(name: str) -> Promise:
    """Return what an algorithm guarantees. Its last row in `METHODS` has the weakest promise."""
    return next((row.finds for row in reversed(METHODS) if row.algorithm == name), "shortest")


ALGORITHMS: Mapping[AlgorithmName, Algorithm] = MappingProxyType(
    {name: Algorithm(name, _promise_of(name), summary) for name, summary in _SUMMARIES.items()}
)
"""Every algorithm by name, with what it `finds` and a `summary`."""

_SPELLINGS: dict[str, AlgorithmName] = {name.replace("-", ""): name for name in ALGORITHMS}
_SPELLINGS |= {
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


def algorithm_named(name: Any) -> AlgorithmName:
    """Return an algorithm's name in `ALGORITHMS`, from one as people type it: `BFS`, `A*`."""
    letters = re.sub(r"[^a-z0-9*]|search$", "", name.lower()) if isinstance(name, str) else ""
    return _SPELLINGS.get(letters) or ALGORITHMS[one_of("algorithm", name, ALGORITHMS)].name


def refusal(maze: Maze, name: AlgorithmName, is_limited: bool = False) -> str | None:
    """Return why an algorithm cannot search a maze or keep to a limit there; None if it can."""
    features = features_of(maze)
    if features & F.ANY_ANGLE and name != "auto":
        return "steps from cell to cell, so it cannot take any-angle moves"
    if not methods_for(features, name):
        rows = [row for row in METHODS if row.algorithm == name]
        general = (row for row in rows if not row.needs & F.THIN_WALLS)
        if features & F.OTHER_MOVES and not any(row.handles & F.OTHER_MOVES for row in general):
            return f"needs {PLAIN_GRID}, and this maze has {unsupported_features(maze)}"
        return f"needs {_NEEDS[name]}"
    if is_limited and name in IGNORES_COST:
        return "never looks at what a route costs, so it cannot keep to a limit"
    if is_limited and ALGORITHMS[name].finds != "shortest" and not features & F.EQUAL_STEPS:
        return "counts moves, so it cannot keep to a limit where steps differ in cost"
    return None


def check_algorithm(maze: Maze, name: AlgorithmName, is_limited: bool = False) -> None:
    """Raise a `MazeError` if `refusal` gives a reason."""
    if reason := refusal(maze, name, is_limited):
        raise MazeError(f"{name} {reason}. Use auto, which suits every maze.")
