"""Drawing thin walls: as lines in a picture, and as cells of their own in text."""

from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from mazeway.model import Cells, Mask, Maze, Route
from mazeway.model.grid.thin_walls import shifted
from mazeway.show.mosaic import resized, runs_of
from mazeway.show.own import OwnCells
from mazeway.show.placement import Pair, Placement, Points

THICKNESS = 0.12
"""In cells."""

MIN_PIXELS = 3
"""With fewer pixels a cell, lines would hide the floor, so the walls are drawn as a shade."""


def wall_lines(maze: Maze, placement: Placement) -> Mask:
    """Return a mosaic of twice the size: cells at odd places, and their sides and corners between.

    It is True where a thin wall stands, and round the edge where that does not wrap.
    """
    lines = np.zeros(np.multiply(placement.shape, 2) + 1, bool)
    for axis, view in (-2, lines), (-1, lines.T):
        after = _walls_after(maze, axis)
        for walls, sides in (
            (after, view[2::2, 1::2]),
            (shifted(after, axis, -1), view[:-1:2, 1::2]),
        ):
            sides |= np.moveaxis(placement.arrange(walls, False), axis, 0)
        view[::2, :-1:2] |= view[::2, 1::2]
        view[::2, 2::2] |= view[::2, 1::2]
    return lines


def wall_mask(maze: Maze, placement: Placement, size: Pair) -> Image.Image:
    """Return the thin walls as a mask for a picture of this `(width, height)`."""
    lines, scale = wall_lines(maze, placement), placement.scale(size)
    if scale < MIN_PIXELS:
        return resized(Image.fromarray(lines), size, "L")
    indices = []
    for pixels, slots in zip(size[::-1], placement.shape, strict=True):
        index = 2 * (np.arange(pixels) * slots // pixels) + 1
        width = max(1, round(THICKNESS * scale))
        firsts = (np.arange(slots + 1) * pixels // slots - width // 2).clip(0, pixels - width)
        index[np.add.outer(firsts, np.arange(width))] = 2 * np.arange(slots + 1)[:, None]
        indices.append(index)
    return Image.fromarray(lines[np.ix_(*indices)])


def wall_strokes(maze: Maze, placement: Placement) -> Points:
    """Return the two ends of each straight stretch of thin wall, shaped `(n, 2, 2)`."""
    lines = wall_lines(maze, placement)
    across, down = (runs_of(each[::2, 1::2]) + np.diag([0, 1]) for each in (lines, lines.T))
    return np.concatenate([across, down[..., ::-1]]).astype(float)


def with_thick_walls(maze: Maze) -> Maze:
    """Return the same maze at twice the size, with a cell for each thin wall. It is for drawing."""
    space = maze._lattice.space
    walls = np.ones((*maze.shape[:-space], *np.multiply(maze.shape[-space:], 2) + 1), bool)
    rooms: list[Any] = [slice(1, None, 2)] * space
    layers: list[Any] = [...]
    walls[*layers, *rooms] = maze.walls
    for axis in range(-space, 0):
        after, sides = (
            _walls_after(maze, axis) | maze.walls | shifted(maze.walls, axis, 1),
            [*rooms],
        )
        sides[axis] = slice(None, None, 2)
        walls[*layers, *sides] = np.concatenate([after.take([-1], axis), after], axis)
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
    doubled = replace(route, cells=cells, trace=trace, _avoided=None)
    if isinstance(route, OwnCells) and isinstance(doubled, OwnCells):
        doubled.is_ordered = route.is_ordered
    return doubled


def _doubled(maze: Maze, cells: object) -> Cells:
    doubled, space = np.array(cells, np.int32), maze._lattice.space
    doubled[..., -space:] = 2 * doubled[..., -space:] + 1
    return doubled


def _walls_after(maze: Maze, axis: int) -> Mask:
    """Return the walls after each cell along an axis, with the maze's edge unless that wraps."""
    assert maze.walls_between
    walls = maze.walls_between[axis].copy()
    np.moveaxis(walls, axis, 0)[-1] |= not maze._lattice.rules.wrap[axis]
    return walls
