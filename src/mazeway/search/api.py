"""`solve` and `distances`, for one-off queries that need no `Solver` to be kept."""

from __future__ import annotations

from numpy.typing import ArrayLike

from mazeway.model.maze import Maze, as_maze
from mazeway.model.route import Route
from mazeway.search.fields.field import Field
from mazeway.search.planner.planner import Planner, shared_planner
from mazeway.search.queries.query import NO_VIA, solve_with
from mazeway.search.solver import Solver
from mazeway.typing import AlgorithmName, Avoid, CellsLike, Heading, MazeLike


def solve(
    maze: MazeLike,
    start: CellsLike | None = None,
    goal: CellsLike | None = None,
    *,
    algorithm: AlgorithmName = "auto",
    shortest: bool = True,
    limit: float | None = None,
    nearest: bool = False,
    via: CellsLike = NO_VIA,
    facing: Heading | None = None,
    avoid: Avoid | None = None,
    snap: float | None = None,
    trace: bool = False,
    memory: int | None = None,
    workers: int | None = None,
) -> Route:
    """Find a route through a maze.

    Args:
        maze: a `Maze`, or bare walls: 0 is open and 1 is a wall.
        start, goal: a `(row, col)`, several shaped `(n, 2)`, a boolean mask or a mark; by default
            the maze's own. Of several, blocked ones are skipped and the closest pair wins.
        algorithm: a name from `ALGORITHMS`.
        shortest: False lets `auto` settle for any route.
        limit: the most that the route may cost.
        nearest: where the goal cannot be reached, lead as close to it as one can get.
        via: cells to visit on the way, in order.
        facing: where turning costs, the heading at the start: one of the maze's moves, or "up",
            "down", "left" or "right".
        avoid: obstacles for this query alone, given as a goal is or as a keep-out map. Its own
            ends are exempt from cells and points, but not from lines, polygons and maps.
        snap: first move a blocked end to the nearest open cell within this distance.
        trace: record every step of the search in the route's `trace`.
        memory: the most bytes that the search may use, beside the maze and the route.
        workers: the most threads to use; None uses the cores where that pays.

    >>> solve([[0, 1, 0], [0, 0, 0]], (0, 0), (0, 2)).cells.tolist()
    [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]]
    """
    maze = maze if type(maze) is Maze else as_maze(maze)
    try:
        planner = shared_planner(algorithm, shortest, workers) if memory is None else None
    except TypeError:  # an argument is a list, say, which a new planner will refuse in words
        planner = None
    planner = planner or Planner(algorithm, shortest, memory, workers)
    if (limit is snap is None and facing is None and avoid is None) and (
        via is NO_VIA and not nearest and not trace
    ):
        route = planner.find_pair(maze, start, goal)
        if route is not None:
            return route
    return solve_with(planner, maze, start, goal, limit, nearest, via, facing, avoid, snap, trace)


def distances(
    maze: MazeLike,
    sources: CellsLike | None,
    *,
    limit: float | None = None,
    toward: bool = False,
    facing: Heading | None = None,
    avoid: Avoid | None = None,
    snap: float | None = None,
    initial: ArrayLike | None = None,
    memory: int | None = None,
) -> Field:
    """Find the least cost from the nearest source to every cell.

    Args:
        maze: a `Maze`, or bare walls.
        sources: a `(row, col)`, several, a boolean mask, or shapes. Blocked ones are skipped.
            None is the maze's start or, with `toward`, its goal.
        limit: the greatest cost to explore.
        toward: measure from each cell to its nearest source, which differs from the other way
            where a step costs the cell that it enters.
        facing: where turning costs, the heading at the start of every route.
        avoid: as for `solve`. With `toward`, a route may still start from a listed cell.
        snap: first move a blocked source to the nearest open cell within this distance.
        initial: a starting value for each source, which `distance` and `limit` include.
        memory: the most bytes that the search may use, including the distances.

    >>> distances([[0, 0, 1, 0]], (0, 0)).distance.tolist()
    [[0.0, 1.0, inf, inf]]
    """
    return Solver(maze, memory=memory).distances(
        sources, limit=limit, toward=toward, facing=facing, avoid=avoid, snap=snap, initial=initial
    )
