"""Routes as straight lines at any angle."""

from __future__ import annotations

from itertools import pairwise
from typing import cast

import numpy as np

from mazeway.errors import MazeError
from mazeway.kernels.planar.smoothing import Smoother
from mazeway.model import (
    Cells,
    Indices,
    Lattice,
    Maze,
    Route,
    as_cells,
    as_maze,
    cells_in,
    check_plain,
)
from mazeway.model.geo.metric import MAX_ERROR, Metric
from mazeway.model.plain import ON_THE_GLOBE
from mazeway.search.queries.avoiding import with_closed
from mazeway.search.queries.obstacles import obstacles_of, without
from mazeway.typing import Avoid, CellsLike, MazeLike

SUPPORTED = "16 moves", "walls_between", ON_THE_GLOBE


def smooth(maze: MazeLike, route: Route | CellsLike, *, avoid: Avoid | None = None) -> Cells:
    """Return the corners, shaped `(n, 2)`, of a polyline that follows a route at any angle.

    It is never longer than the route, and never costs more if each cell is paid for by the
    distance travelled inside it. It crosses no wall, and no corner that `cut_corners` forbids.
    After `inflate` or `fit`, the whole body stays clear of walls along it.

    Args:
        maze: a `Maze`, or an array of walls.
        route: a `Route`, or any part of one, such as `route.cells[5:]`. The line for a `Route`
            passes through its waypoints, and keeps off the cells that it avoided.
        avoid: as for `solve`. Bare cells do not remember what their route avoided, so give it here.

    >>> from mazeway import solve
    >>> ground = [[0, 0, 0, 0], [0, 0, 0, 0]]
    >>> smooth(ground, solve(ground, (0, 0), (1, 3))).tolist()
    [[0, 0], [1, 3]]
    """
    maze = as_maze(maze)
    whole = route if isinstance(route, Route) else None
    if maze._lattice.is_any_angle:
        if whole is None:
            raise MazeError("with any-angle moves a route is smooth already: take its corners.")
        return cast(Cells, whole.corners)
    cells = _checked_cells(maze, route.cells if isinstance(route, Route) else route)
    if not len(cells):
        return cells
    if not maze._is_plain:
        maze = _as_smoothable(maze, cells)
    keep_clear = maze._body is not None or bool(whole and whole._has_margin)
    if whole and whole._avoided:
        avoided = as_cells("avoid", Lattice.unflatten(*whole._avoided), maze.shape)
        maze = with_closed(maze, without(*map(maze._lattice.flatten, (avoided, cells))))
    if avoid is not None:
        obstacles, ends = obstacles_of(maze, avoid), maze._lattice.flatten(cells[[0, -1]])
        maze = with_closed(maze, obstacles.closed_for(maze, ends))
        keep_clear |= obstacles.body is not None
    thin_walls = maze._step_rules.get("walls_between")
    smoother = Smoother(maze._lattice, maze._ground, thin_walls and thin_walls.allowed, keep_clear)
    waypoints, metric = whole._waypoints if whole else (), maze._lattice.metric
    if not (waypoints or metric):
        return cells.take(_corners(smoother, cells), axis=0)
    stops = sorted({0, *waypoints, len(cells) - 1})
    return cells[_corners_between(smoother, cells, stops, metric)]


def _checked_cells(maze: Maze, given: CellsLike) -> Cells:
    if isinstance(given, np.ndarray) and maze._lattice.layout.flatten_all(given) is not None:
        return np.ascontiguousarray(given, np.int32)
    if isinstance(given, set | frozenset | str) or getattr(given, "dtype", None) == np.bool_:
        raise MazeError("must be a Route, or its cells in their order.", subject="route")
    return np.ascontiguousarray(cells_in(maze, "the route's cell", given))


def _as_smoothable(maze: Maze, cells: Cells) -> Maze:
    """Return the maze in which to draw lines, or raise `MazeError` if they would mean nothing."""
    if (land := maze._land) and not land._wall_bits.at(cells).any():
        maze = land
    check_plain(maze, "smooth draws straight lines, so it", SUPPORTED)
    if maze.wrap and (np.abs(np.diff(cells, axis=0)) > 2).any():
        raise MazeError("smooth draws straight lines on the map, but this route crosses its edge.")
    return maze


def _corners(smoother: Smoother, cells: Cells) -> Indices:
    if (corners := smoother.corners(cells)) is None:
        raise MazeError("this route crosses a wall of this maze: it was found in another maze.")
    return corners


def _corners_between(
    smoother: Smoother, cells: Cells, stops: list[int], metric: Metric | None
) -> list[int]:
    """Smooth from each stop to the next, and return the indices of the cells that are kept.

    On the globe, a straight line on the map may be longer than the route. Such a line is halved.
    """
    along = np.append(0, metric.lines(cells, parts=1).cumsum() if metric else ())
    corners, pieces = set(stops), list(pairwise(stops))
    while pieces:
        first, last = pieces.pop()
        found = first + _corners(smoother, cells[first : last + 1])
        corners.update(found.tolist())
        if metric is None:
            continue
        is_longer = metric.lines(cells[found]) > np.diff(along[found]) * (1 + MAX_ERROR)
        for a, b in np.column_stack([found[:-1], found[1:]])[is_longer].tolist():
            pieces += [(a, (a + b) // 2), ((a + b) // 2, b)] * (b - a > 1)
    return sorted(corners)
