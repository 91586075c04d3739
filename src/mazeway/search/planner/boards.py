"""From a maze to the board that kernels search."""

import math
from functools import reduce
from operator import and_

import numpy as np

from mazeway.kernels.support.board import Board
from mazeway.model import SLOPES, Maze

SYMMETRIC_RULES = {"clearance", "walls_between"}
"""These rules forbid a step only if they forbid the step back too."""


def board_of(maze: Maze) -> Board:
    """Describe a maze to the kernels, sharing its arrays."""
    lattice, ground = maze._lattice, maze._ground
    lengths, least, greatest = lattice.moves.lengths, ground.least, ground.greatest
    board = Board(
        lattice,
        ground.blocked,
        ground.costs if least < greatest else None,
        least,
        greatest,
        0.5 if maze.charge == "mean" else 1.0,
        least * min(lengths) if lengths else math.inf,
        greatest * max(lengths, default=0),
        least,
    )
    is_plain = lattice.is_square_2d and not maze._step_rules and not maze.turn
    return board if is_plain else _with_extras(board, maze)


def _with_extras(board: Board, maze: Maze) -> Board:
    least, greatest = maze._lattice.stretch
    if slope := maze._slope:
        least, greatest = least * SLOPES[slope].least, math.inf
        board = board._replace(heights=maze._ground.heights, slope=slope)
    cheapest, least_price = board.cheapest * least, board.least_price * least
    dearest = board.dearest and board.dearest * greatest
    if priced := maze._step_rules.get("step_cost") or maze._step_rules.get("slope"):
        cheapest, dearest, least_price = priced.cheapest, priced.dearest, priced.least_price
    if arcs := maze._arcs:
        cheapest, dearest = min(cheapest, arcs.costs.min()), max(dearest, arcs.costs.max())
        # A link must not gain more on the estimate than it costs.
        is_link, lattice = arcs.headings == len(board.moves), maze._lattice
        a, b = (lattice.places(lattice.unflatten(ends[is_link])) for ends in arcs[:2])
        gains = lattice.heuristic(a - b)
        prices = arcs.costs[is_link][gains > 0] / gains[gains > 0]
        least_price = prices.min(initial=least_price)
    allowed = [rule.allowed for rule in maze._step_rules.values()]
    return board._replace(
        cheapest=float(min(cheapest, dearest)),
        dearest=float(dearest),
        least_price=float(least_price) if least_price < np.inf else 0.0,
        allowed=reduce(and_, allowed) if allowed else None,
        is_symmetric=maze._step_rules.keys() <= SYMMETRIC_RULES,
        has_body=maze._body is not None,
        step_costs=priced.costs if priced else None,
        arcs=arcs,
        turn=maze.turn if len(board.moves) else 0.0,
    )


def is_two_way(maze: Maze) -> bool:
    """Say whether every step can surely be taken back, at whatever cost."""
    steps = set(maze._lattice.moves.steps)
    is_mirrored = steps == {tuple(-part for part in step) for step in steps}
    has_one_way_links = any(np.any(link.one_way) for link in maze.links)
    return is_mirrored and maze._step_rules.keys() <= SYMMETRIC_RULES and not has_one_way_links
