"""Routes as straight lines at any angle."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from mazeway.errors import MazeError
from mazeway.kernels.planar.smoothing import Smoother
from mazeway.model.geo.metric import MAX_ERROR, Metric
from mazeway.model.grid.cells import Cells, as_cells
from mazeway.model.grid.lattice import Indices, Lattice, Mask, bits_at
from mazeway.model.maze import Maze, as_maze, with_body
from mazeway.model.plain import ON_THE_GLOBE, check_plain
from mazeway.model.route import Route, check_route
from mazeway.model.source import Source
from mazeway.model.spec import with_source
from mazeway.search.planner.boards import board_of
from mazeway.search.queries.avoiding import with_closed
from mazeway.search.queries.obstacles import without
from mazeway.typing import MazeLike

SUPPORTED = "16 moves", ON_THE_GLOBE


def smooth(maze: MazeLike, route: Route) -> Cells:
    """Return the corners, shaped `(n, 2)`, of a polyline that follows a route at any angle.

    It is never longer than the route, and never costs more if each cell is paid for by the
    distance travelled inside it. It crosses no wall, and no corner that `cut_corners` forbids.
    It passes through the route's waypoints, and keeps off the cells that the route avoided.
    After `inflate` or `fit`, the whole body stays clear of walls along it.

    >>> from mazeway import solve
    >>> ground = [[0, 0, 0, 0], [0, 0, 0, 0]]
    >>> smooth(ground, solve(ground, (0, 0), (1, 3))).tolist()
    [[0, 0], [1, 3]]
    """
    maze = as_maze(maze)
    cells = as_cells("the route's cell", check_route(route, maze).cells, maze.shape)
    if not len(cells):
        return cells
    if (land := maze._land) and not land._wall_bits.at(cells).any():
        maze = land
    check_plain(maze, "smooth draws straight lines, so it", SUPPORTED)
    if (np.abs(np.diff(cells, axis=0)) > 2).any() and maze.wrap:
        raise MazeError("smooth draws straight lines on the map, but this route crosses its edge.")
    if not _is_walkable(maze, cells):
        raise MazeError("this route crosses a wall of this maze: it was found in another maze.")
    # A line may pass a corner even where the route could not, so use 8 moves.
    ground = with_source(with_body(maze, None, None), Source()).replace(moves=8, wrap=False)
    if route._avoided:
        avoided = as_cells("avoid", Lattice.unflatten(*route._avoided), maze.shape)
        ground = with_closed(ground, without(*map(ground._lattice.flatten, (avoided, cells))))
    smoother = Smoother(board_of(ground), keep_clear=maze._body is not None or route._has_margin)
    stops = sorted({0, *route._waypoints, len(cells) - 1})
    flat = ground._lattice.flatten(cells)
    return cells[_corners(smoother, flat, cells, stops, maze._lattice.metric)]


def _corners(
    smoother: Smoother, route: Indices, cells: Cells, stops: list[int], metric: Metric | None
) -> list[int]:
    """Smooth from each stop to the next, and return the indices of the cells that are kept.

    On the globe, a straight line on the map may be longer than the route. Such a line is halved.
    """
    along = np.append(0, metric.lines(cells, parts=1).cumsum() if metric else ())
    corners, pieces = set(stops), list(pairwise(stops))
    while pieces:
        first, last = pieces.pop()
        found = first + smoother.corners(route[first : last + 1])
        corners.update(found.tolist())
        if metric is None:
            continue
        is_longer = metric.lines(cells[found]) > np.diff(along[found]) * (1 + MAX_ERROR)
        for a, b in np.column_stack([found[:-1], found[1:]])[is_longer].tolist():
            pieces += [(a, (a + b) // 2), ((a + b) // 2, b)] * (b - a > 1)
    return sorted(corners)


def _is_walkable(maze: Maze, cells: Cells) -> bool:
    """Return whether a route's cells are open, and its diagonals keep to the corner rule."""
    lattice = maze._lattice.with_rules(moves=max(maze.moves, 8))
    route = lattice.flatten(cells)

    def is_open(move: int) -> Mask:
        return ~bits_at(maze._ground.blocked, route[:-1] + lattice.offsets[move])

    legal = (
        (np.diff(route) == offset) & lattice.can_make(move, is_open)
        for move, offset in enumerate(lattice.offsets)
    )
    return bool(not maze._wall_bits.at(cells[:1])[0] and sum(legal, np.zeros(len(cells) - 1)).all())
