"""The steps between open neighbours that `allow` or `step_cost` forbids, as strokes to draw."""

import numpy as np

from mazeway.model import Mask, Maze
from mazeway.show.layout import Points, layout_of

THICKNESS, ARROW = 0.08, 0.14
"""Of a cell: a stroke's width, and half the size of an arrowhead."""

MOST_BARRIERS = 200_000
"""More would fill the picture, and take seconds to draw."""


def barriers_of(maze: Maze) -> Points:
    """Return strokes of three points each, on the sides through which a cell cannot be left.

    Where it can still be entered, the stroke is an arrowhead. Elsewhere it runs along the side.
    """
    layout, lattice, strokes = layout_of(maze), maze._lattice, [np.empty((0, 3, 2))]
    if not maze._step_rules or layout.is_projected:
        return strokes[0]
    is_open, steps = ~maze.walls, lattice.moves.vectors
    half_side = np.linalg.norm(layout.outline[0] - layout.outline[1]) / 2

    def is_allowed(step: Points) -> Mask:
        moves = np.flatnonzero((steps == step).all(axis=1)).tolist()
        masks = [rule.of_move(move) for move in moves for rule in maze._step_rules.values()]
        return np.asarray(np.logical_and.reduce(masks or [np.zeros(maze.shape, bool)]))

    for move, step in enumerate(steps):
        ahead = step[-2:] * layout.pitch
        if step[:-2].any() or not np.isclose(ahead @ ahead, 1):
            continue
        tails = np.argwhere(is_open & ~is_allowed(step)).astype(np.int32)
        heads, inside = lattice.wrapped(lattice.step(tails, move))
        is_shown = inside & is_open[*heads.T]
        if sum(map(len, strokes)) + np.count_nonzero(is_shown) > MOST_BARRIERS:
            return strokes[0]
        aside = np.outer([-1, 0, 1], ahead[::-1] * [-1, 1])
        arrow = ARROW * (aside + np.outer([0.5, -0.5, 0.5], ahead))
        is_one_way = is_allowed(-step)[*heads[is_shown].T]
        middles = layout.centres(tails[is_shown])[0] + ahead / 2
        shapes = np.where(is_one_way[:, None, None], arrow, half_side * aside)
        strokes.append(middles[:, None] + shapes)
    return np.concatenate(strokes)
