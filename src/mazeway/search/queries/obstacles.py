"""What `avoid` names, and the positions that it closes to the maze's body."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mazeway.errors import MazeError
from mazeway.model.bodies.body import Body, Places
from mazeway.model.geo.overlay import overlapped
from mazeway.model.geo.shapes import is_shapes
from mazeway.model.geo.world import World
from mazeway.model.grid.lattice import Indices, Lattice
from mazeway.model.maze import Maze
from mazeway.model.source import Source
from mazeway.model.spec import MazeSpec, barrier_cells
from mazeway.search.queries.ends import indices_of

NO_CELLS: Indices = np.empty(0, np.int32)

MAX_BORDER = 1024
"""Cells. Obstacles are looked for this far beyond a map's edge, or as far as the map is wide."""


class Obstacles(NamedTuple):
    """What one query keeps off, as flat indices.

    Attributes:
        body: what they are grown by: the maze's, or a keep-out map's where that is larger.
        listed: the cells of lists, masks, marks and points. A query's own ends are exempt.
        zones: the cells of lines, polygons and keep-out maps, which exempt nothing.
        closed_by_zones: the positions that those close, with their parts beyond the map.
    """

    body: Body | None = None
    listed: Indices = NO_CELLS
    zones: Indices = NO_CELLS
    closed_by_zones: Indices = NO_CELLS

    def __bool__(self) -> bool:
        return len(self.listed) + len(self.closed_by_zones) > 0

    @property
    def can_block_ends(self) -> bool:
        """Whether an end may be closed. If not, a searcher can exempt the ends by itself."""
        return bool(self) and (self.body is not None or len(self.closed_by_zones) > 0)

    def listed_for(self, maze: Maze, *ends: Indices) -> Indices:
        """Return the listed cells, but for those that the body covers at these ends."""
        if not (len(self.listed) and ends):
            return self.listed
        return without(
            self.listed, (maze._body or Body()).footprints(maze._lattice, np.hstack(ends))
        )

    def closed_for(self, maze: Maze, *ends: Indices) -> Indices:
        """Return the positions that are closed to a query with these ends; some perhaps twice."""
        closed = self.listed_for(maze, *ends)
        if maze._body:
            closed = maze._body.grown(
                maze._lattice, maze._lattice.unflatten(closed).astype(np.int64)
            )
        return np.append(closed, self.closed_by_zones)

    def joined(self, other: "Obstacles") -> "Obstacles":
        """Return these obstacles and the others, of the same maze."""
        cells = (np.append(a, b) for a, b in zip(self[1:], other[1:], strict=True))
        return Obstacles(_larger(self.body, other.body), *cells)


def obstacles_of(maze: Maze, avoid: Any) -> Obstacles:
    """Check `avoid`, which is given as a goal is, or as a map whose walls are to be avoided."""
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
    """A keep-out map's own radius counts once, and only where it is the larger."""
    if one is None or other is None:
        return one or other
    return replace(one, radius=max(one.radius, other.radius), size=one.size or other.size)


def _with_border(maze: Maze, body: Body | None) -> tuple[Places, MazeSpec]:
    """Widen a map by as many cells as a disc on its edge can reach. Return those, and the map."""
    if not (body and body.radius) or maze._lattice.metric:
        return np.zeros(len(maze.shape), np.int64), maze
    border = np.minimum(body.reach(maze._lattice), max(MAX_BORDER, *maze.shape))
    border[list(maze._lattice.rules.wrap)] = 0
    world = maze._world()
    a, b, _, d, e, _ = world.transform
    x, y = world.to_world(-border - 0.5).tolist()
    source = Source(world=World((a, b, x, d, e, y), world.crs))
    return border, MazeSpec(
        tuple((maze.shape + 2 * border).tolist()), moves=maze.moves, source=source
    )


def _keep_out(maze: Maze, body: Body | None, zones: Maze) -> Places:
    """Find the cells under another map's true walls: by their places, if both maps have one."""
    ours, theirs = maze.source.world, zones.source.world
    walls = zones._true_walls.unpack()
    if ours is None and theirs is None and zones.shape == maze.shape:
        return np.argwhere(walls)
    if ours is None or theirs is None or ours.crs != theirs.crs:
        raise MazeError(
            "is a map that cannot be laid over this one: both must have one shape, or places in "
            "one coordinate system.",
            subject="avoid",
        )
    border, wider = _with_border(maze, body)
    return overlapped(walls, theirs, wider._world(), wider.shape) - border
