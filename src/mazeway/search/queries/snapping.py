"""Moving a blocked end to the nearest open cell.

The search looks in a box around the end, and doubles the box until it holds an open cell that is
nearer than anything outside could be.
A body that stands too close to an obstacle moves only to a cell that it can see from there.
"""

import math
from collections.abc import Sequence

import numpy as np

from mazeway.errors import number
from mazeway.model import Bitmap, Cells, Indices, Lattice, Maze, MazeSpec, Places, Route, bits_at
from mazeway.model.geo.segments import meets_box
from mazeway.model.grid.proximity import TIE, closest
from mazeway.search.queries.avoiding import with_bits_set, with_closed
from mazeway.search.queries.ends import End, end_at, end_of, without_avoided
from mazeway.search.queries.obstacles import Obstacles, obstacles_of
from mazeway.typing import Avoid

FIRST_REACH = 8
"""The first box reaches this many cells from the end. A robot's margin is seldom wider."""

SLANT_FACTOR = 0.8
"""A safety factor: among hexagons and on the globe, a box's nearest side is not along an axis."""

ENCLOSED_FROM = 64
"""From this reach in cells, the search stops if walls hide the box's whole rim from a body."""

ONE_BY_ONE = 256
"""Up to this many ends are snapped one by one. More share a k-d tree, which is slow to set up."""


def snap_distance(snap: float | None) -> float:
    """Check the argument `snap`. None means that nothing moves."""
    return 0 if snap is None else number("snap", snap)


def snapped(
    maze: Maze,
    closed: Maze,
    given: Indices,
    within: float,
    obstacles: Obstacles,
    own: Sequence[Indices] = (),
) -> Indices:
    """Move each blocked cell to the nearest open one `within` this distance that is not avoided.

    `own` are the query's ends, and `closed` is the maze with the obstacles applied for those ends.
    """
    if not within or not (is_wall := bits_at(closed._ground.blocked, given)).any():
        return given
    blocked, rows = np.unique(given[is_wall], return_inverse=True)
    lattice, targets = maze._lattice, with_closed(closed, obstacles.listed)
    cells = lattice.unflatten(blocked)
    solid = _solid(maze, obstacles, own) if obstacles.body else None
    layers = np.diff(cells[:, : -lattice.space], axis=0).any(axis=1)
    cuts = np.flatnonzero(layers | (len(cells) <= ONE_BY_ONE or solid is not None)) + 1
    found = [nearest_open(targets, group, within, solid) for group in np.split(cells, cuts)]
    moved = given.copy()
    moved[is_wall] = lattice.flatten(np.concatenate(found))[rows]
    return moved


def open_ends(
    maze: Maze, closed: Maze, ends: list[End], within: float, obstacles: Obstacles
) -> list[End]:
    """Return a query's ends in its `closed` maze, with those that are blocked there snapped."""
    own, found = [end.given for end in ends], []
    for end in ends:
        kept = without_avoided(closed, end) if obstacles.can_block_ends else end
        if (moved := snapped(maze, closed, end.given, within, obstacles, own)) is not end.given:
            kept = end_at(closed, end.name, moved)._replace(is_avoided=kept.is_avoided)
        found.append(kept)
    return found


def with_avoid_and_snap(maze: Maze, avoid: Avoid | None, snap: float | None) -> Maze:
    """Return a maze with the cells to avoid closed, and its own start and goal snapped."""
    within, obstacles = snap_distance(snap), obstacles_of(maze, avoid)
    given = [end_of(maze, "start", maze.start), end_of(maze, "goal", maze.goal)]
    closed = obstacles.closed_for(maze, *(end.given for end in given))
    if within:
        moved = open_ends(maze, with_closed(maze, closed), given, within, obstacles)
        start, goal = (maze._lattice.unflatten(end.given) for end in moved)
        start, goal = (cells[0] if len(cells) == 1 else cells for cells in (start, goal))
        maze = maze.replace(start=start, goal=goal)
    return with_closed(maze, closed)


def has_snapped(maze: Maze, route: Route, given: list[End], moved: list[End]) -> bool:
    """Return whether an end was moved. Of several starts or goals, only the one in use counts."""
    pairs = zip(given, moved, strict=True)
    new = [np.setdiff1d(after.open, before.given) for before, after in pairs]
    if route:
        first, last = maze._lattice.flatten(route.cells[[0, -1]])
        new[0] = new[0][new[0] == first]
        new[-1] = new[-1][(new[-1] == last) | (not route.found)]
    return any(map(len, new))


def closest_open(maze: Maze, goal: Indices) -> Indices:
    """Return all the open cells that tie for being nearest to one cell, in a straight line."""
    lattice, cell = maze._lattice, maze._lattice.unflatten(goal)
    reach = np.full(len(maze.shape), FIRST_REACH)
    while (reach < maze.shape).any():
        first, stop, inner = box_around(maze, cell, np.minimum(reach, maze.shape))
        box = np.argwhere(~maze._wall_bits.window(first, stop)) + first
        distances = np.linalg.norm(lattice.centres(box) - lattice.centres(cell), axis=1)
        if len(box) and (least := distances.min()) <= inner:
            return np.unique(lattice.flatten(lattice.wrapped(box[distances <= least * TIE])[0]))
        reach *= 2
    return goal[:0]


def _solid(maze: Maze, obstacles: Obstacles, own: Sequence[Indices]) -> Bitmap:
    """Return the true walls and obstacles, without their margins."""
    lattice, bits = maze._true_walls
    cells = maze._lattice.unflatten(np.append(obstacles.zones, obstacles.listed_for(maze, *own)))
    return Bitmap(lattice, with_bits_set(bits, lattice.flatten(cells)))


def nearest_open(maze: Maze, cells: Cells, within: float, solid: Bitmap | None) -> Cells:
    """Snap cells that lie in one layer.

    With `solid` there is only one cell. It never moves through a solid cell, unless it is in one.
    """
    solid = None if solid is None or solid.at(cells)[0] else solid
    lattice, reach = maze._lattice, FIRST_REACH
    is_space = np.arange(len(maze.shape)) >= len(maze.shape) - lattice.space
    most = widest_margin(maze)
    found, remaining = cells.copy(), np.arange(len(cells))
    while len(remaining):
        margin = np.minimum(reach, most) * is_space
        first, stop, inner = box_around(maze, cells[remaining], margin)
        box = np.argwhere(~maze._wall_bits.window(first, stop)) + first
        is_last = reach >= most[is_space].max()
        radius = within if is_last else min(within, inner)
        if solid:
            walls = np.argwhere(solid.window(first, stop)) + first
            box = _nearest_in_sight(lattice, cells[0], box, walls, radius)
            is_far = reach >= ENCLOSED_FROM and not len(box)
            if is_far and _is_enclosed(lattice, cells[0], walls, first, stop):
                break
        if len(box):
            distances, best = closest(lattice.centres(box), lattice.centres(cells[remaining]))
            is_found = distances <= radius * TIE
            found[remaining[is_found]] = lattice.wrapped(box[best[is_found]])[0]
            remaining = remaining[~is_found]
        if radius >= within:
            break
        reach *= 2
    return found


def widest_margin(maze: MazeSpec) -> Places:
    """Return the margin along each axis at which a box round any cell holds the whole maze."""
    most = np.where(maze._lattice.rules.wrap, np.add(maze.shape, 1) // 2, maze.shape)
    if maze.moves == "hex-axial":  # sheared: the nearest copy of a cell may be several wraps away
        most[:] = 2 * max(maze.shape[-2:])
    return most


def box_around(maze: MazeSpec, cells: Cells, margin: Places) -> tuple[Places, Places, float]:
    """Return a box's bounds before wrapping, and a lower bound on the distance to cells outside."""
    lattice, wrap = maze._lattice, maze._lattice.rules.wrap
    first, stop = cells.min(axis=0) - margin, cells.max(axis=0) + margin + 1
    is_cut = (margin > 0) & (wrap | (first > 0) | (stop < maze.shape))
    first, stop = np.where(wrap, (first, stop), np.clip((first, stop), 0, maze.shape))
    steps, centres = np.diag(margin)[is_cut], lattice.centres(cells)
    distances = [lattice.centres(cells + step) - centres for step in (*steps, *-steps)]
    inner = min((np.linalg.norm(each, axis=1).min() for each in distances), default=math.inf)
    return first, stop, SLANT_FACTOR * float(inner)


def _nearest_in_sight(
    lattice: Lattice, cell: Cells, others: Places, walls: Places, within: float
) -> Places:
    """Return the nearest of the others, if any, to which the line from a cell touches no wall.

    A wall that hides the nearest rules out all that lies in its shadow.
    """
    distances = np.linalg.norm(lattice.centres(others) - lattice.centres(cell[None]), axis=1)
    others = others[distances.argsort(stable=True)[: np.count_nonzero(distances <= within * TIE)]]
    lines, walls = (lattice.places(each) - lattice.places(cell) for each in (others, walls))
    if lattice.moves.hexagons:  # a hexagon is a box along the directions of its three moves
        scale = np.divide(lattice.moves.scale, lattice.rules.spacing[-1])
        across = (lattice.moves.vectors * scale**2).T
        lines, walls = lines @ across, walls @ across
    while len(others) and len(hiding := walls[meets_box(-walls, lines[0], TIE / 2)]):
        is_hidden = meets_box(-hiding[np.abs(hiding).sum(axis=1).argmin()], lines, TIE / 2)
        others, lines = others[~is_hidden], lines[~is_hidden]
    return np.asarray(others[:1])


def _is_enclosed(lattice: Lattice, cell: Cells, walls: Places, first: Places, stop: Places) -> bool:
    """Return whether walls hide the whole rim of a box from a cell."""
    is_rim = np.ones(stop - first, bool)
    is_rim[(slice(None),) * (len(first) - lattice.space) + (slice(1, -1),) * lattice.space] = False
    return not len(_nearest_in_sight(lattice, cell, np.argwhere(is_rim) + first, walls, math.inf))
