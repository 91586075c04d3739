"""The other Python path-finders, each set up at its best and held to mazeway's rules.

A peer takes a maze and builds its own structure before any clock starts. It returns a function
from `(start, goal)` to its answer, and another that turns the answer into `(row, col)` cells; or
None where it cannot follow the maze's rules.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mazeway import Maze


class Ready(NamedTuple):
    solve: Callable[[tuple[int, int], tuple[int, int]], Any]
    cells: Callable[[Any], Any] = np.asarray


def weights(maze: Maze, wall: float, dtype: type = np.float32) -> np.ndarray:
    return np.where(maze.walls, wall, 1 if maze.costs is None else maze.costs).astype(dtype)


def has_whole_costs(maze: Maze) -> bool:
    return maze.costs is None or maze.costs.dtype.kind in "iu"


def route_cost(maze: Maze, cells: np.ndarray) -> float:
    """Price a peer's route by the maze's rules."""
    costs = weights(maze, np.inf, float)[tuple(cells.T)]
    prices = costs[1:] if maze.charge == "enter" else (costs[1:] + costs[:-1]) / 2
    return float(prices @ np.hypot(*np.diff(cells.astype(int), axis=0).T))


def pyastar2d(maze: Maze) -> Ready:
    from pyastar2d import astar_path

    grid = weights(maze, np.inf)
    return Ready(lambda start, goal: astar_path(grid, start, goal))


def nano_astar(maze: Maze) -> Ready | None:
    from nano_astar import astar

    if maze.costs is not None:
        return None
    grid = maze.walls.astype(np.uint8, order="C")
    rules = {"heuristic": "octile" if maze.moves == 8 else "manhattan", "diagonal": maze.moves == 8}
    return Ready(lambda start, goal: astar(grid, start, goal, **rules), lambda answer: answer[0])


def w9_grid(maze: Maze) -> Any:
    from w9_pathfinding.envs import DiagonalMovement, Grid

    diagonals = (
        DiagonalMovement.only_when_no_obstacle if maze.moves == 8 else DiagonalMovement.never
    )
    grid = weights(maze, -1, float).tolist()
    return Grid(grid, diagonal_movement=diagonals, diagonal_movement_cost_multiplier=2**0.5)


def w9(search: str) -> Callable[[Maze], Ready | None]:
    def ready(maze: Maze) -> Ready | None:
        from w9_pathfinding import pf

        if "BFS" in search and maze.costs is not None:
            return None
        finder = getattr(pf, search)(w9_grid(maze))
        return Ready(
            lambda start, goal: finder.find_path(start[::-1], goal[::-1]),
            lambda path: np.array(path)[:, ::-1],
        )

    return ready


def dijkstra3d_grid(maze: Maze) -> np.ndarray:
    """Its own order is Fortran's, and it takes an infinite cost as a wall."""
    return np.asfortranarray(weights(maze, np.inf) if maze.costs is None else maze.costs)


def dijkstra3d(maze: Maze) -> Ready:
    from dijkstra3d import dijkstra

    grid = dijkstra3d_grid(maze)
    return Ready(lambda start, goal: dijkstra(grid, start, goal, connectivity=4))


def tcod(maze: Maze) -> Ready | None:
    from tcod.path import Pathfinder, SimpleGraph

    if not has_whole_costs(maze):
        return None
    finder = Pathfinder(SimpleGraph(cost=weights(maze, 0, np.uint8), cardinal=1, diagonal=0))

    def solve(start: tuple[int, int], goal: tuple[int, int]) -> np.ndarray:
        finder.add_root(start)
        return finder.path_to(goal)

    return Ready(solve)


def scikit_image(maze: Maze) -> Ready:
    from skimage.graph import MCP, MCP_Geometric

    kind = MCP_Geometric if maze.charge == "mean" else MCP
    finder = kind(weights(maze, np.inf, float), fully_connected=maze.moves == 8)

    def solve(start: tuple[int, int], goal: tuple[int, int]) -> list[tuple[int, int]]:
        finder.find_costs([start], [goal])
        return finder.traceback(goal)

    return Ready(solve)


def pathfinding(maze: Maze) -> Ready:
    from pathfinding.core.grid import Grid
    from pathfinding.finder.a_star import AStarFinder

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
    "dijkstra3d": dijkstra3d,
    "tcod": tcod,
    "scikit-image": scikit_image,
    "pathfinding": pathfinding,
}
"""For 4 moves. With 8, only nano-astar and w9 A* keep to the corner rule."""
