"""`solve` and `distances`: one-off queries, without a `Solver`."""

from __future__ import annotations

from numpy.typing import ArrayLike

from mazeway.kernels.general.runner import with_shortcut
from mazeway.model import Maze, Route, as_maze
from mazeway.search.fields.field import Field
from mazeway.search.planner.planner import Planner, shared_planner
from mazeway.search.queries.query import NO_VIA, solve_with
from mazeway.search.solver import Solver
from mazeway.typing import AlgorithmName, Avoid, CellsLike, Heading, MazeLike


@with_shortcut(shared_planner)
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
        maze: a `Maze`, or an array in which 0 is open and 1 is a wall.
        start, goal: a `(row, col)`, several of them, a boolean mask, a mark or shapes; by default
            the maze's own. If there are several, the route joins the closest open pair.
        algorithm: a name from `ALGORITHMS`.
        shortest: False lets `auto` return any route, which can be quicker.
        limit: the most that the route may cost. An algorithm that only counts moves refuses it
            where steps differ in cost.
        nearest: if the goal cannot be reached, go to the reachable cell that is closest to it.
            On a tie, the cheapest to reach wins.
        via: cells to visit on the way, in order. `limit` bounds the whole route, and `nearest`
            applies to the last leg.
        facing: the heading at the start, in a maze with a `turn` cost: "up", "down", "left",
            "right", or one of the maze's moves.
        avoid: obstacles for this query only: cells, shapes, or a keep-out map. Cells and points
            never block the query's own ends, but lines, polygons and maps do. Like walls, they
            block diagonal steps past their corners.
        snap: move a blocked start, goal or waypoint to the nearest open cell within this distance.
        trace: record every step of the search in the route's `trace`.
        memory: the most bytes that the search may use, not counting the maze and the route.
        workers: the most threads to use; by default, several where that is quicker.

    >>> solve([[0, 1, 0], [0, 0, 0]], (0, 0), (0, 2)).cells.tolist()
    [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]]
    """
    maze = maze if type(maze) is Maze else as_maze(maze)
    try:
        planner = shared_planner(algorithm, shortest, workers) if memory is None else None
    except TypeError:  # an argument is unhashable; `Planner` raises a clearer error below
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
        maze: a `Maze`, or an array of walls.
        sources: cells, given in any way that `solve` accepts. Blocked ones are skipped.
            None means the maze's start or, with `toward`, its goal.
        limit: the greatest cost to explore.
        toward: measure from each cell to its nearest source. The two directions differ where
            a step pays for the cell that it enters, on slopes, and over one-way steps.
        facing: the heading at the start of every route, in a maze with a `turn` cost.
        avoid: as for `solve`. With `toward`, a route may still start from a listed cell.
        snap: move a blocked source to the nearest open cell within this distance.
        initial: a starting distance for each source. It counts toward `limit`. It may be
            negative, and is not part of a route's `cost`. It cannot be used with `turn`.
        memory: the most bytes that the search may use, including the distances.

    >>> distances([[0, 0, 1, 0]], (0, 0)).distance.tolist()
    [[0.0, 1.0, inf, inf]]
    """
    return Solver(maze, memory=memory).distances(
        sources, limit=limit, toward=toward, facing=facing, avoid=avoid, snap=snap, initial=initial
    )
