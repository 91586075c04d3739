"""Cells that one query may not enter.

A ready searcher closes them in its own copy of the walls, and opens them again afterward. Whatever
reads the whole maze anyway, such as a field, is given a maze in which they are closed.
"""

import math
from copy import copy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.kernels.general.listing import Listed, StepLister
from mazeway.kernels.general.marking import mark_parents
from mazeway.kernels.general.searcher import ROUNDING
from mazeway.model.cells import Cells, Shape
from mazeway.model.lattice import Indices, Mask, bits_at
from mazeway.model.maze import Maze
from mazeway.model.route import Route
from mazeway.model.steps import Arcs
from mazeway.search.boards import board_of
from mazeway.search.ends import indices_of
from mazeway.search.plans import Facing

if TYPE_CHECKING:
    from mazeway.search.field import Field, Tree

NO_CELLS: Indices = np.empty(0, np.int32)

NO_WAY_ROUND = "No route joins the start to the goal and keeps off the cells to avoid."


def avoided_of(maze: Maze, avoid: Any) -> Indices:
    """Check `avoid`, which is given as a goal is, or as a map whose walls are to be avoided."""
    if avoid is None:
        return NO_CELLS
    if isinstance(avoid, Maze):
        avoid = keep_out(maze, avoid)
    return indices_of(maze, "avoid", avoid, any_layer=True)


def keep_out(maze: Maze, zones: Maze) -> Mask:
    """Find the cells under another map's walls: by their places in the world, if both have one."""
    ours, theirs = maze.source.world, zones.source.world
    if ours is None and theirs is None and zones.shape == maze.shape:
        return zones.walls
    if ours is None or theirs is None or ours.crs != theirs.crs:
        raise MazeError(
            "is a map that cannot be laid over this one: both must have one shape, or places in "
            "one coordinate system.",
            subject="avoid",
        )
    own, other = (np.reshape([*each.transform, 0, 0, 1], (3, 3)) for each in (ours, theirs))

    def under(cells: NDArray[Any], onto: NDArray[Any], shape: Shape) -> tuple[Cells, Mask]:
        found = np.floor((cells[:, ::-1] + 0.5) @ onto[:2, :2].T + onto[:2, 2])[:, ::-1]
        is_inside = ((found >= 0) & (found < shape)).all(axis=1)
        return found[is_inside].astype(np.int32), is_inside

    # Either map may be the finer, so each one's centres are looked up in the other.
    closed, cells = np.zeros(maze.shape, bool), np.argwhere(~maze.walls)
    found, is_inside = under(cells, np.linalg.solve(other, own), zones.shape)
    closed[*cells[is_inside].T] = zones.walls[*found.T]
    closed[*under(np.argwhere(zones.walls), np.linalg.solve(own, other), maze.shape)[0].T] = True
    return closed


def without(cells: Indices, *ends: Indices) -> Indices:
    """Leave out a query's own ends."""
    return cells[~np.isin(cells, np.concatenate(ends))] if len(cells) else cells


def with_closed(maze: Maze, cells: Indices) -> Maze:
    """Return the maze for one query. It keeps the arcs of closed cells, to step off them by."""
    if not len(cells):
        return maze
    walls = maze.ground.blocked.copy()
    np.bitwise_or.at(walls, cells >> 3, (1 << (cells & 7)).astype(np.uint8))
    closed = copy(maze)
    closed._set(ground=replace(maze.ground, walls=walls, blocked=walls), arcs=maze.arcs)
    if maze.arcs and has_seam_corners(maze):
        closed._set(arcs=_past_corners(closed, maze.arcs))
    return closed


def has_seam_corners(maze: Maze) -> bool:
    """Say whether an avoided cell may block a step across a seam, which no searcher would see."""
    return bool(maze.lattice.moves.most_sets) and any(maze.lattice.rules.wrap)


def walls_with(maze: Maze, avoided: Cells, spared: Cells) -> Mask:
    """Return a maze's walls with the avoided cells closed too, unless they are spared."""
    walls = maze.walls.copy()
    walls[*avoided.T] = True
    walls[*spared.T] = maze.wall_bits.at(spared)
    return walls


def with_avoided(route: Route, maze: Maze, cells: Indices) -> Route:
    """Have a route remember the cells or, if it was cut off, give it the reason that fits."""
    route._maze, route._avoided = maze, (maze.lattice, cells)
    if route.outcome == "unreachable" and callable(route._reason):
        route._reason = NO_WAY_ROUND
    return route


def stepping_off(field: "Field", cells: Indices, limit: float) -> "Field":
    """Give each avoided cell of a `toward` field the cheapest step from it onto the field."""
    tree = field._tree
    cells = tree.flatten(field.maze.lattice.unflatten(cells))
    cells = np.unique(cells[cells > 0])
    steps = StepLister(board_of(tree.maze), tree.marks).steps_from(cells)
    if tree.labels is None:
        taken, parents = np.arange(len(steps.rows)), steps.heads
        totals = steps.costs + tree.distance[steps.heads]
    else:
        taken, parents, totals = _onto_labels(tree, cells, steps, field._facing)
    rows = steps.rows[taken]
    order = np.lexsort((totals, rows))
    best = order[np.diff(rows[order], prepend=-1) > 0]
    is_reached = totals[best] < math.inf
    is_within = is_reached & (totals[best] <= limit * ROUNDING)
    best = best[is_within]
    cells, parents = cells[rows[best]], parents[best]
    tree.distance[cells] = totals[best]
    if tree.parents is None:
        tree = tree._replace(parents=np.zeros(len(tree.distance), np.int32))
    assert tree.parents is not None
    if tree.labels is None:
        mark_parents(tree.marks, tree.parents, cells, parents)
    else:
        added = np.zeros(len(cells), tree.labels.dtype)
        added["cell"], added["parent"], added["cost"] = cells, parents, math.inf
        added["length"] = tree.labels["length"][parents] + steps.lengths[taken[best]]
        tree.parents[cells] = len(tree.labels) + np.arange(len(cells))
        tree = tree._replace(labels=np.append(tree.labels, added))
    return replace(field, _tree=tree, _clipped=field._clipped or (is_reached != is_within).any())


def _onto_labels(
    tree: "Tree", cells: Indices, steps: Listed, facing: Facing
) -> tuple[NDArray[np.intp], NDArray[Any], NDArray[np.float64]]:
    """Pair each step with each label at its head. Return the steps, the labels and the totals."""
    assert tree.labels is not None
    assert facing is not None
    labels, lattice = tree.labels[1:], tree.maze.lattice
    near = np.flatnonzero(np.isin(labels["cell"], steps.heads))
    near = near[np.argsort(labels["cell"][near])]
    firsts, stops = (labels["cell"][near].searchsorted(steps.heads, s) for s in ("left", "right"))
    taken = np.repeat(np.arange(len(firsts)), stops - firsts)
    near = near[firsts[taken] + np.arange(len(taken)) - taken.searchsorted(taken)]
    turns, heading = tree.maze.turn * lattice.moves.angles, steps.headings[taken]
    before = np.take(facing, lattice.parities(cells))[steps.rows[taken]]
    totals = turns[before, heading] + steps.costs[taken] + turns[heading, labels["heading"][near]]
    return taken, near + 1, totals + labels["cost"][near]


def _past_corners(maze: Maze, arcs: Arcs) -> Arcs | None:
    """Drop the steps across seams whose corners are closed."""
    lattice, is_kept = maze.lattice, np.ones(len(arcs.tails), bool)

    def is_open(tails: Cells, move: int) -> Mask:
        heads, inside = lattice.wrapped(lattice.step(tails, move))
        return inside & ~bits_at(maze.ground.blocked, lattice.flatten(heads))

    for move in np.flatnonzero(list(map(len, lattice.moves.beside))).tolist():
        tails = lattice.unflatten(arcs.tails[is_move := arcs.headings == move])
        is_kept[is_move] = lattice.can_make(move, partial(is_open, tails))
    return Arcs._make(column[is_kept] for column in arcs) if is_kept.any() else None
