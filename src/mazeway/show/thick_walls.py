"""Redraw a maze's thin walls as cells of their own, for text and worksheets."""

from dataclasses import replace
from typing import Any

import numpy as np

from mazeway.model import Cells, Mask, Maze, Route
from mazeway.model.grid.thin_walls import shifted


def with_thick_walls(maze: Maze) -> Maze:
    """Return the same maze at twice the size, with a cell for each thin wall. It is for drawing."""
    space = maze._lattice.space
    walls = np.ones((*maze.shape[:-space], *np.multiply(maze.shape[-space:], 2) + 1), bool)
    rooms: list[Any] = [slice(1, None, 2)] * space
    walls[..., *rooms] = maze.walls
    for axis in range(-space, 0):
        after = walls_after(maze, axis) | maze.walls | shifted(maze.walls, axis, 1)
        sides = rooms.copy()
        sides[axis] = slice(None, None, 2)
        walls[..., *sides] = np.concatenate([after.take([-1], axis), after], axis)
    floors = walls[..., 1::2, :, :] if space == 3 else walls
    posts = floors[..., 1:-2:2, 2:-1:2] | floors[..., 3::2, 2:-1:2]
    floors[..., 2:-1:2, 2:-1:2] = posts | floors[..., 2:-1:2, 1:-2:2] | floors[..., 2:-1:2, 3::2]
    start, goal = (None if end is None else _doubled(maze, end) for end in (maze.start, maze.goal))
    return Maze(walls, moves=maze.moves, start=start, goal=goal)


def on_thick_walls(maze: Maze, route: Route) -> Route:
    """Return a route, and its trace, as they lie in `with_thick_walls(maze)`."""
    cells = _doubled(maze, route.cells)
    if getattr(route, "is_ordered", True):
        apart = np.abs(np.diff(cells, axis=0))
        at = np.flatnonzero((apart.max(axis=1, initial=0) == 2) & ~(apart % 2).any(axis=1))
        cells = np.insert(cells, at + 1, (cells[at] + cells[at + 1]) // 2, axis=0)
    trace = None if route.trace is None else route.trace.copy()
    if trace is not None:
        trace["cell"] = _doubled(maze, trace["cell"])
    return replace(route, cells=cells, trace=trace, _avoided=None)


def _doubled(maze: Maze, cells: object) -> Cells:
    doubled, space = np.array(cells, np.int32), maze._lattice.space
    doubled[..., -space:] = 2 * doubled[..., -space:] + 1
    return doubled


def walls_after(maze: Maze, axis: int) -> Mask:
    """Return the walls after each cell along an axis, with the maze's edge unless that wraps."""
    assert maze.walls_between
    walls = maze.walls_between[axis].copy()
    np.moveaxis(walls, axis, 0)[-1] |= not maze._lattice.rules.wrap[axis]
    return walls
