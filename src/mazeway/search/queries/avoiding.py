"""Closing the positions that one query may not enter.

A searcher closes them in its own copy of the walls, and reopens them afterward. Work that reads
the whole maze anyway, such as a distance field, gets a copy of the maze in which they are walls.
"""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mazeway.kernels.general.listing import Listed, StepLister
from mazeway.kernels.general.marking import mark_parents
from mazeway.kernels.general.searcher import ROUNDING
from mazeway.model import Body, Cells, Indices, Mask, Maze, Route, Setting
from mazeway.model.bodies.body import clearance_rule
from mazeway.model.geo.segments import ranges
from mazeway.model.grid.lattice import Bits
from mazeway.model.grid.steps import Arcs
from mazeway.model.maze import with_body
from mazeway.search.planner.boards import board_of

if TYPE_CHECKING:
    from mazeway.search.fields.field import Field, Tree
    from mazeway.search.planner.planner import Facing

CUT_OFF_BY_AVOID = "No route joins the start to the goal and keeps off the cells to avoid."


def with_closed(maze: Maze, cells: Indices) -> Maze:
    """Return a copy of a maze in which these cells are walls.

    Links and steps across seams are kept, so that a unit can still leave a closed cell by one.
    """
    if not len(cells):
        return maze
    walls = with_bits_set(maze._ground.blocked, cells)
    ground = maze._ground.with_blocked(walls, walls, maze._ground.heights)
    closed = maze._copy_with(_ground=ground, _arcs=maze._arcs)
    if rule := clearance_rule(maze._body, Setting(maze._lattice, ground, maze.charge)):
        closed._set(_step_rules=maze._step_rules | rule)
    if maze._arcs and needs_closed_maze(maze):
        closed._set(_arcs=_without_closed_corners(closed, maze._arcs))
    return closed


def keeping_clear(maze: Maze, body: Body | None) -> Maze:
    """Return the maze in which to search round obstacles that were grown by a body.

    A line at any angle would graze the grown cells, unless the maze knows that it has a body.
    """
    if body is None or maze._body or not maze._lattice.is_any_angle:
        return maze
    return with_body(maze, Body(), None)


def with_bits_set(bits: Bits, cells: Indices) -> Bits:
    """Return a copy of packed bits, with these flat indices set."""
    bits = bits.copy()
    np.bitwise_or.at(bits, cells >> 3, (1 << (cells & 7)).astype(np.uint8))
    return bits


def needs_closed_maze(maze: Maze) -> bool:
    """Return whether `avoid` needs a copy of the maze, because a searcher cannot apply it.

    A searcher does not check the corners of a diagonal across a seam, or the cells that a body
    sweeps over in a long step.
    """
    has_seam_corners = maze._lattice.moves.most_sets and any(maze._lattice.rules.wrap)
    return bool(has_seam_corners) or "clearance" in maze._step_rules


def walls_with(maze: Maze, avoided: Cells, spared: Cells) -> Mask:
    """Return a maze's walls plus the avoided cells, except for those that are `spared`."""
    walls = maze.walls.copy()
    walls[*avoided.T] = True
    walls[*spared.T] = maze._wall_bits.at(spared)
    return walls


def record_avoided(route: Route, maze: Maze, cells: Indices, has_margin: bool = False) -> Route:
    """Record the closed positions in a route. If it found no way, mention them in its reason."""
    route._maze, route._avoided, route._has_margin = maze, (maze._lattice, cells), has_margin
    if route.outcome == "unreachable" and callable(route._reason):
        route._reason = CUT_OFF_BY_AVOID
    return route


def with_exits_from(field: "Field", cells: Indices, limit: float) -> "Field":
    """Give avoided cells of a `toward` field a distance and a parent, by their cheapest step."""
    tree = field._tree
    cells = tree.flatten(field.maze._lattice.unflatten(cells))
    cells = np.unique(cells[cells > 0])
    steps = StepLister(board_of(tree.maze), tree.marks).steps_from(cells)
    if tree.labels is None:
        taken, parents = np.arange(len(steps.rows)), steps.heads
        totals = steps.costs + tree.distance[steps.heads]
    else:
        taken, parents, totals = _steps_to_labels(tree, cells, steps, field._facing)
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


def _steps_to_labels(
    tree: "Tree", cells: Indices, steps: Listed, facing: "Facing"
) -> tuple[NDArray[np.intp], NDArray[Any], NDArray[np.float64]]:
    """Pair each step with each label (a cell and a heading) of the cell that it enters.

    Return the index of the step, the index of the label and the total cost, for each pair.
    """
    assert tree.labels is not None
    assert facing is not None
    labels, lattice = tree.labels[1:], tree.maze._lattice
    near = np.flatnonzero(np.isin(labels["cell"], steps.heads))
    near = near[np.argsort(labels["cell"][near])]
    firsts, stops = (labels["cell"][near].searchsorted(steps.heads, s) for s in ("left", "right"))
    taken, at = ranges(firsts, stops)
    near = near[at]
    turns, heading = tree.maze.turn * lattice.moves.angles, steps.headings[taken]
    before = np.take(facing, lattice.parities(cells))[steps.rows[taken]]
    totals = turns[before, heading] + steps.costs[taken] + turns[heading, labels["heading"][near]]
    return taken, near + 1, totals + labels["cost"][near]


def _without_closed_corners(maze: Maze, arcs: Arcs) -> Arcs | None:
    """Drop the steps across seams whose corners are closed."""
    lattice, is_kept = maze._lattice, np.ones(len(arcs.tails), bool)
    for move in np.flatnonzero(list(map(len, lattice.moves.beside))).tolist():
        tails = lattice.unflatten(arcs.tails[is_move := arcs.headings == move])
        is_kept[is_move] = Setting(lattice, maze._ground, maze.charge).can_make(tails, move)
        if rule := maze._step_rules.get("clearance"):
            is_kept[is_move] &= rule.allows(arcs.tails[is_move], move)
    return Arcs._make(column[is_kept] for column in arcs) if is_kept.any() else None
