"""The obstacles that `avoid` names, and the positions that they close.

A position is a cell on which the maze's body stands. Without a body, only the obstacles' own cells
are closed. With one, so are the positions at which it would overlap an obstacle.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mazeway.errors import MazeError
from mazeway.model import Body, Indices, Lattice, Maze, MazeSpec, Places, Source, World, is_shapes
from mazeway.model.geo.overlay import overlapped
from mazeway.model.spec import barrier_cells
from mazeway.search.queries.ends import indices_of

NO_CELLS: Indices = np.empty(0, np.int32)

MAX_BORDER = 1024
"""Obstacles count up to this many cells beyond a map's edge, or the map's width if that is more."""


class Obstacles(NamedTuple):
    """The obstacles of one query, as flat indices.

    Attributes:
        body: the maze's body, or a keep-out map's if that is larger.
        listed: the cells of lists, masks, marks and points. They never block a query's ends.
        zones: the cells of lines, polygons and keep-out maps, which can block its ends.
        closed_by_zones: the positions that zones close, including zones just off the map.
    """

    body: Body | None = None
    listed: Indices = NO_CELLS
    zones: Indices = NO_CELLS
    closed_by_zones: Indices = NO_CELLS

    def __bool__(self) -> bool:
        return len(self.listed) + len(self.closed_by_zones) > 0

    @property
    def can_block_ends(self) -> bool:
        """Whether an end may be closed. If not, a searcher can keep the ends open by itself."""
        return bool(self) and (self.body is not None or len(self.closed_by_zones) > 0)

    def listed_for(self, maze: Maze, *ends: Indices) -> Indices:
        """Return the listed cells, except those that the body covers at these ends."""
        if not (len(self.listed) and ends):
            return self.listed
        covered = (maze._body or Body()).footprints(maze._lattice, np.hstack(ends))
        return without(self.listed, covered)

    def closed_for(self, maze: Maze, *ends: Indices) -> Indices:
        """Return the positions that are closed to a query with these ends. Some may repeat."""
        closed = self.listed_for(maze, *ends)
        if maze._body:
            obstacles = maze._lattice.unflatten(closed).astype(np.int64)
            closed = maze._body.grown(maze._lattice, obstacles)
        return np.append(closed, self.closed_by_zones)

    def joined(self, other: "Obstacles") -> "Obstacles":
        """Combine two sets of obstacles on the same maze."""
        cells = (np.append(a, b) for a, b in zip(self[1:], other[1:], strict=True))
        return Obstacles(_larger(self.body, other.body), *cells)


def obstacles_of(maze: Maze, avoid: Any) -> Obstacles:
    """Check `avoid`, which is cells, shapes, or a map whose walls are the obstacles."""
    if avoid is None:
        return Obstacles(maze._body)
    if isinstance(avoid, Obstacles):
        return avoid
    if isinstance(avoid, Maze):
        body = _larger(maze._body, avoid._body)
        return _zones(maze._lattice, body, _keep_out(maze, body, avoid))
    if not is_shapes(avoid):
        return Obstacles(maze._body, indices_of(maze, "avoid", avoid, any_layer=True))
    border, wider = _with_border(maze, maze._body)
    points, barriers = (cells - border for cells in barrier_cells(wider, avoid))
    cells, is_inside = maze._lattice.wrapped(points)
    zones = _zones(maze._lattice, maze._body, np.vstack([barriers, points[~is_inside]]))
    return zones._replace(listed=maze._lattice.flatten(cells[is_inside]))


def without(cells: Indices, *others: Indices) -> Indices:
    """Leave out the cells that are among the others."""
    return cells[~np.isin(cells, np.concatenate(others))] if len(cells) else cells


def _zones(lattice: Lattice, body: Body | None, places: Places) -> Obstacles:
    cells, is_inside = lattice.wrapped(places)
    zones = lattice.flatten(cells[is_inside])
    return Obstacles(body, NO_CELLS, zones, body.grown(lattice, places) if body else zones)


def _larger(one: Body | None, other: Body | None) -> Body | None:
    """Return a body with the larger of two radii. They are not added, since it is one robot."""
    if one is None or other is None:
        return one or other
    return replace(one, radius=max(one.radius, other.radius), size=one.size or other.size)


def _with_border(maze: Maze, body: Body | None) -> tuple[Places, MazeSpec]:
    """Pad a map by the reach of a disc on its edge. Return the padding and the padded map."""
    if not (body and body.radius) or maze._lattice.metric:
        return np.zeros(len(maze.shape), np.int64), maze
    border = np.minimum(body.reach(maze._lattice), max(MAX_BORDER, *maze.shape))
    border[list(maze._lattice.rules.wrap)] = 0
    world = maze._world()
    a, b, _, d, e, _ = world.transform
    x, y = world.to_world(-border - 0.5).tolist()
    source = Source(world=World((a, b, x, d, e, y), world.crs))
    shape = tuple((maze.shape + 2 * border).tolist())
    return border, MazeSpec(shape, moves=maze.moves, source=source)


def _keep_out(maze: Maze, body: Body | None, zones: Maze) -> Places:
    """Return the cells under another map's walls, matched by world position if both have one."""
    ours, theirs = maze._source.world, zones._source.world
    walls = zones._true_walls.unpack()
    if ours is None and theirs is None and zones.shape == maze.shape:
        return np.argwhere(walls)
    if ours is None or theirs is None or ours.crs != theirs.crs:
        raise MazeError(
            "is a map that cannot be laid over this one: both must have the same shape, or world "
            "positions in the same coordinate system.",
            subject="avoid",
        )
    border, wider = _with_border(maze, body)
    return overlapped(walls, theirs, wider._world(), wider.shape) - border
