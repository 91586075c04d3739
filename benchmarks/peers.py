"""The other Python path-finders, each set up at its best and held to mazeway's rules.

A peer takes a maze and builds its own structure before any clock starts. It returns a function
from `(start, goal)` to its answer, and another that turns the answer into `(row, col)` cells; or
None where it cannot follow the maze's rules.
"""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks.harness import timed
from mazeway import Maze


class Ready(NamedTuple):
    solve: Callable[[tuple[int, int], tuple[int, int]], Any]
    cells: Callable[[Any], Any] = np.asarray


def weights(maze: Maze, wall: float, dtype: type = np.float32) -> np.ndarray:
    return np.where(maze.walls, wall, 1 if maze.costs is None else maze.costs.astype(float)).astype(
        dtype
    )


def has_whole_costs(maze: Maze) -> bool:
    return maze.costs is None or maze.costs.dtype.kind in "iu"


def route_cost(maze: Maze, cells: np.ndarray) -> float:
    """Price a peer's route by the maze's rules."""
    cells = np.asarray(cells, int).reshape(-1, 2)
    if not len(cells):
        return np.inf
    costs = weights(maze, np.inf, float)[tuple(cells.T)]
    prices = costs[1:] if maze.charge == "enter" else (costs[1:] + costs[:-1]) / 2
    lengths = np.hypot(*np.diff(cells, axis=0).T)
    return float(prices @ np.where(lengths > 1, maze.diagonal or 2**0.5, 1))


def has_kings_moves(maze: Maze) -> bool:
    """Say whether it has 8 moves as most peers do: all as long, and past any corner."""
    return (maze.moves, maze.diagonal, maze.cut_corners) == (8, 1, "always")


def is_simple(maze: Maze) -> bool:
    return maze.charge == "enter" and (maze.moves == 4 or has_kings_moves(maze))


def pyastar2d(maze: Maze) -> Ready | None:
    from pyastar2d import astar_path

    grid, diagonals = weights(maze, np.inf), maze.moves == 8
    if not is_simple(maze) or grid.min() < 1:
        return None
    return Ready(
        lambda start, goal: astar_path(grid, start, goal, diagonals),
        lambda path: [] if path is None else path,
    )


def nano_astar(maze: Maze) -> Ready | None:
    from nano_astar import astar

    if maze.costs is not None or maze.diagonal or maze.cut_corners != "never":
        return None
    grid = maze.walls.astype(np.uint8, order="C")
    rules = {"heuristic": "octile" if maze.moves == 8 else "manhattan", "diagonal": maze.moves == 8}
    return Ready(
        lambda start, goal: astar(grid, start, goal, **rules),
        lambda answer: answer[0] if answer else [],
    )


def w9_grid(maze: Maze) -> Any:
    from w9_pathfinding.envs import DiagonalMovement, Grid

    rules = {"never": "only_when_no_obstacle", "one": "if_at_most_one_obstacle", "always": "always"}
    return Grid(
        weights(maze, -1, float).tolist(),
        diagonal_movement=DiagonalMovement[rules[maze.cut_corners] if maze.moves == 8 else "never"],
        diagonal_movement_cost_multiplier=maze.diagonal or 2**0.5,
    )


def w9(search: str) -> Callable[[Maze], Ready | None]:
    def ready(maze: Maze) -> Ready | None:
        from w9_pathfinding import pf

        is_even = maze.costs is None and (maze.moves == 4 or maze.diagonal == 1)
        if maze.charge == "mean" or ("BFS" in search and not is_even):
            return None
        finder = getattr(pf, search)(w9_grid(maze))
        return Ready(
            lambda start, goal: finder.find_path(start[::-1], goal[::-1]),
            lambda path: [cell[::-1] for cell in path],
        )

    return ready


def dijkstra3d_grid(maze: Maze) -> np.ndarray:
    """Its own order is Fortran's, and it takes an infinite cost as a wall."""
    has_walls = maze.costs is None or maze.walls.any()
    return np.asfortranarray(weights(maze, np.inf) if has_walls else maze.costs)


def dijkstra3d(maze: Maze, both_ends: bool = False) -> Ready | None:
    from dijkstra3d import dijkstra

    if not is_simple(maze):
        return None
    grid = dijkstra3d_grid(maze)
    return Ready(partial(dijkstra, grid, connectivity=maze.moves, bidirectional=both_ends))


def tcod(maze: Maze) -> Ready | None:
    from tcod.path import Pathfinder, SimpleGraph

    if not (has_whole_costs(maze) and is_simple(maze)):
        return None
    costs = weights(maze, 0, np.uint8)
    finder = Pathfinder(SimpleGraph(cost=costs, cardinal=1, diagonal=int(maze.moves == 8)))

    def solve(start: tuple[int, int], goal: tuple[int, int]) -> np.ndarray:
        finder.clear()
        finder.add_root(start)
        cells = finder.path_to(goal)  # with no route, this is the goal alone
        return cells if len(cells) > 1 or start == goal else cells[:0]

    return Ready(solve)


def tcod_astar(maze: Maze) -> Ready | None:
    """Its older search, which has less Python around it. Its routes leave out the start."""
    from tcod.path import AStar

    if not is_simple(maze) or (maze.cost_range or [1])[0] < 1:
        return None
    finder = AStar(weights(maze, 0), diagonal=int(maze.moves == 8))
    return Ready(
        lambda start, goal: (start, finder.get_path(*start, *goal)),
        lambda answer: answer[1] and [answer[0], *answer[1]],
    )


def scikit_image(maze: Maze) -> Ready | None:
    from skimage.graph import MCP, MCP_Geometric

    cuts = maze.moves == 4 or maze.cut_corners == "always" or not maze.walls.any()
    if not (is_simple(maze) or (cuts and maze.charge == "mean" and not maze.diagonal)):
        return None
    kind = MCP_Geometric if maze.charge == "mean" else MCP
    finder = kind(weights(maze, np.inf, float), fully_connected=maze.moves == 8)

    def solve(start: tuple[int, int], goal: tuple[int, int]) -> list[tuple[int, int]]:
        distance, _ = finder.find_costs([start], [goal])
        return finder.traceback(goal) if distance[goal] < np.inf else []

    return Ready(solve)


def pathfinding(maze: Maze) -> Ready | None:
    from pathfinding.core.grid import Grid
    from pathfinding.finder.a_star import AStarFinder

    if maze.moves == 8:
        return None
    grid = Grid(matrix=weights(maze, 0, float).tolist())

    def solve(start: tuple[int, int], goal: tuple[int, int]) -> list[Any]:
        return AStarFinder().find_path(grid.node(*start[::-1]), grid.node(*goal[::-1]), grid)[0]

    return Ready(solve, lambda path: np.array([(node.y, node.x) for node in path]))


PEERS: dict[str, Callable[[Maze], Ready | None]] = {
    "pyastar2d": pyastar2d,
    "nano-astar": nano_astar,
    "w9 A*": w9("AStar"),
    "w9 BFS": w9("BFS"),
    "w9 BiBFS": w9("BiBFS"),
    "w9 BiDijkstra": w9("BiDijkstra"),
    "dijkstra3d": dijkstra3d,
    "dijkstra3d, both ends": partial(dijkstra3d, both_ends=True),
    "tcod": tcod,
    "tcod A*": tcod_astar,
    "scikit-image": scikit_image,
    "pathfinding": pathfinding,
}


def fastest_peer(
    maze: Maze, cost: float, names: Iterable[str], clock: Callable[[Callable[[], Any]], float]
) -> tuple[float, str]:
    """Time the peers between a maze's own ends. Return the least seconds, and whose they are.

    A peer whose route is over a hundredth too dear is out. Less is put down to sums in float32.
    """
    times = [(np.inf, "none")]
    for name in names:
        if peer := PEERS[name](maze):
            solve = partial(peer.solve, maze.start, maze.goal)
            seconds, answer = timed(solve)
            theirs = route_cost(maze, peer.cells(answer))
            if theirs < cost * (1 - 1e-9):
                sys.exit(f"{name} found a cost of {theirs}, and mazeway {cost}")
            if theirs <= cost * 1.01 and seconds < 2 * min(times)[0] + 1e-3:
                times.append((min(seconds, clock(solve)), name))
    return min(times)
