"""Barriers: the strokes that show which steps `allow` or `step_cost` forbids."""

import numpy as np

from mazeway.model import Mask, Maze
from mazeway.show.placement import Points, placement_of

THICKNESS, ARROW = 0.08, 0.14
"""The width of a stroke and half the size of an arrowhead, in cells."""

MAX_BARRIERS = 200_000
"""With more barriers, none is drawn: they would fill the picture and take seconds."""


def barriers_of(maze: Maze, thin_walls: bool = False) -> Points:
    """Return a stroke of three points for each side through which a cell cannot be left.

    If the opposite step is allowed, the stroke is an arrowhead. Otherwise it lies along the side.
    Thin walls are left out unless `thin_walls` is set, because pictures draw them as lines.
    """
    placement, lattice, strokes = placement_of(maze), maze._lattice, [np.empty((0, 3, 2))]
    rules = [
        rule for name, rule in maze._step_rules.items() if thin_walls or name != "walls_between"
    ]
    if not rules or placement.is_projected:
        return strokes[0]
    is_open, steps = ~maze.walls, lattice.moves.vectors
    half_side = np.linalg.norm(placement.outline[0] - placement.outline[1]) / 2

    def is_allowed(step: Points) -> Mask:
        moves = np.flatnonzero((steps == step).all(axis=1)).tolist()
        masks = [rule.of_move(move) for move in moves for rule in rules]
        return np.asarray(np.logical_and.reduce(masks or [np.zeros(maze.shape, bool)]))

    for move, step in enumerate(steps):
        forward = step[-2:] * placement.pitch
        if step[:-2].any() or not np.isclose(forward @ forward, 1):
            continue
        tails = np.argwhere(is_open & ~is_allowed(step)).astype(np.int32)
        heads, inside = lattice.wrapped(lattice.step(tails, move))
        is_shown = inside & is_open[*heads.T]
        if sum(map(len, strokes)) + np.count_nonzero(is_shown) > MAX_BARRIERS:
            return strokes[0]
        sideways = np.outer([-1, 0, 1], forward[::-1] * [-1, 1])
        arrow = ARROW * (sideways + np.outer([0.5, -0.5, 0.5], forward))
        is_one_way = is_allowed(-step)[*heads[is_shown].T]
        middles = placement.centres(tails[is_shown])[0] + forward / 2
        shapes = np.where(is_one_way[:, None, None], arrow, half_side * sideways)
        strokes.append(middles[:, None] + shapes)
    return np.concatenate(strokes)
