"""How `auto` chooses. docs/algorithms.md tells the same tree in words."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from mazeway.kernels.planar.census import FLAT_WITHIN, Pattern, pattern_of
from mazeway.kernels.support.board import Board
from mazeway.search.floods import FLOODS, flood_for
from mazeway.search.parallel import parallel_plan
from mazeway.search.plans import Plan, Query, plan
from mazeway.search.table import KERNELS, PARTS
from mazeway.search.traits import Trait, Traits, traits_of

OPEN_ONWARD = 1.35
"""With fewer open steps toward the goal than this from a cell, straight ways soon die out: directed
percolation sets in at 1.41 with two such steps, and at 1.31 with three."""

WORTH_A_TRY = 1 << 17
"""Cells. A flood over this many costs takes ten times as long as a probe that soon gives up."""

FROM_BOTH_ENDS = "rooms", "bidirectional", "bidirectional_touch"
"""These soon end by themselves where the goal is walled in."""


def choose(board: Board, traits: Traits, query: Query, shortest: bool) -> Iterator[Plan]:
    """Yield the plans that would do, quickest first. The first that fits the memory is used.

    On a plain grid they depend only on the lattice, the charge and the `Pattern`.
    """
    pattern = board_pattern(board)
    if Trait.EIGHT_MOVES in traits and Pattern.NO_DIAGONALS in pattern and board.is_planar:
        lattice = board.lattice.with_rules(moves=4)
        board = board._replace(lattice=lattice, dearest=board.greatest * max(lattice.moves.lengths))
        traits = traits_of(board)
    if not query.pair:
        traits |= {Trait.SEVERAL_ENDS}
    any_route = not shortest and not query.limited
    for kernel, reason in _wishes(board, pattern, query, any_route):
        if kernel == "parallel":
            if traits <= PARTS[kernel]:
                yield parallel_plan(board, traits, reason)
        elif kernel == "flood":
            flood = flood_for(board, traits)
            yield _minding_pockets(plan(flood, board, FLOODS[flood.id]), board)
        elif KERNELS[kernel].takes(traits):
            chosen = plan(KERNELS[kernel], board, reason)
            yield chosen if kernel in FROM_BOTH_ENDS else _minding_pockets(chosen, board)


def board_pattern(board: Board) -> Pattern:
    return Pattern(pattern_of(board.lattice, board.walls, board.costs, board.least, board.greatest))


def _minding_pockets(chosen: Plan, board: Board) -> Plan:
    def make(memory: int) -> Any:
        searcher: Any = chosen.make(memory)
        searcher.mind_pockets()
        return searcher

    return chosen._replace(make=make) if board.is_planar else chosen


def _wishes(
    board: Board, pattern: Pattern, query: Query, any_route: bool
) -> Iterator[tuple[str, str]]:
    """Name kernels in the order of their speed here, whether or not they can handle the maze."""
    corridors = board.is_planar and Pattern.CORRIDORS in pattern
    open_ground = board.is_planar and not corridors
    if not query.traced and not query.limited:
        yield "rooms", "routes turn only in rooms, on every other row and column"
    if any_route and not corridors:
        yield "guided_dfs", "any route will do on open ground"
    if any_route and not board.equal_steps:
        yield "bidirectional", "any route will do"
    yield "turning_astar", "a route's cost depends on its headings"
    if open_ground and Pattern.COSTS not in pattern:
        if Pattern.SCATTERED not in pattern:
            yield "jps", "there is room to jump from corner to corner"
        yield "astar_octile", "the estimate leads the way, with no jumps"
        yield "two_stacks", "on open ground the estimate leads the way"
    if corridors and not board.equal_steps:
        yield "astar_octile", "diagonals need no table of distances"
    if board.least_price * FLAT_WITHIN > board.least and len(board.moves):
        is_flat = Pattern.COSTS not in pattern or Pattern.NEARLY_FLAT in pattern
        if query.may_give_up and _may_go_straight(board, pattern, is_flat):
            yield "probing_astar", "the estimate may lead the way"
        if is_flat and board.is_planar and not board.moves.is_even:
            yield "astar", "the estimate leads the way"
    if query.far:
        yield "parallel", "the ends are far apart, and no estimate would help"
    yield "dial", "the costs are small whole numbers"
    if board.equal_steps:
        yield "bidirectional", "every step costs the same"
    else:
        yield "bidirectional_touch", FLOODS["first_touch"]
        yield "flood", ""
    if board.equal_steps or any_route:
        yield "compact", "nothing quicker fits the memory"


def _may_go_straight(board: Board, pattern: Pattern, is_flat: bool) -> bool:
    """A plain grid with no costs has quicker searches, unless it is nearly free of walls."""
    if board.is_planar:
        is_cheap = Pattern.MOSTLY_LEAST in pattern and Pattern.CORRIDORS not in pattern
        return (is_flat and Pattern.FEW_WALLS in pattern) or (is_cheap and board.size > WORTH_A_TRY)
    if not is_flat:
        return False
    share = np.bitwise_count(~board.walls.view(np.uint64)).sum() / math.prod(board.lattice.shape)
    onward = board.lattice.space if len(board.moves) <= 6 else len(board.moves) / 3
    return bool(share * onward > OPEN_ONWARD)
