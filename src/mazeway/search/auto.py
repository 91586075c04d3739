"""How `auto` chooses. docs/algorithms.md tells the same tree in words."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mazeway.kernels.astar import AStar
from mazeway.kernels.bfs import Bfs, Bidirectional
from mazeway.kernels.board import Board
from mazeway.kernels.census import Census, take_census
from mazeway.kernels.compact import Compact
from mazeway.kernels.dfs import GuidedDfs
from mazeway.kernels.dial import Dial, suits_dial
from mazeway.kernels.jps import Jps
from mazeway.kernels.lanes import Lanes
from mazeway.kernels.turns import can_jump, can_prune
from mazeway.kernels.two_stacks import TwoStacks
from mazeway.layout import bits_at
from mazeway.search.boards import legal_moves
from mazeway.search.floods import flood_for
from mazeway.search.parallel import parallel_plan
from mazeway.search.plans import Plan, Query, plan

OPEN_GROUND = 0.1
"""With fewer clear 2 x 2 squares than this for each open cell, a maze is corridors."""

MANY_CORNERS = 0.15
"""Walls are scattered if they stand alone, or have more corners than this for each open cell. On
512 x 512 cells jumping was then up to 7 times slower than stepping; elsewhere, up to 70 quicker."""

NEARLY_FLAT = 1.25
"""With a mean cost within this factor of the least, an estimate prunes enough to pay for a heap."""


def choose(board: Board, query: Query, shortest: bool) -> Iterator[Plan]:
    """Yield the plans that would do, quickest first. The first that fits the memory is used."""
    census = take_census(board)
    if not _has_diagonals(board, census):
        board = replace(board, lengths=board.lengths[:4])
    corridors = census.clear < OPEN_GROUND * census.open
    any_route = not shortest and not query.limited
    exact = board.equal_steps

    if any_route and not corridors:
        yield plan("guided-dfs", GuidedDfs, board, "any route will do on open ground", False, 3)
    if any_route and not exact:
        yield plan("bidirectional", Bidirectional, board, "any route will do", False)
    if not corridors and board.costs is None:
        yield from _on_open_ground(board, census, query)
    if not corridors and board.costs is not None and _is_nearly_flat(board):
        yield plan("astar", AStar, board, "most cells cost about the least", effort=5)
    if corridors and can_prune(board) and query.pair and not exact:
        yield plan("astar", Lanes, board, "diagonals need no table of distances", effort=0.7)
    if query.far:
        yield parallel_plan(board, "the ends are far apart, and no estimate would help")
    if query.pair and suits_dial(board):
        yield plan("dijkstra", Dial, board, "the costs are small whole numbers", effort=0.5)
    if exact:
        yield plan("bidirectional", Bidirectional, board, "in corridors no estimate helps")
    else:
        flood = flood_for(board)
        yield plan(flood.algorithm, flood.kernel, board, flood.reason)
    if exact or any_route:
        yield plan("compact", Compact, board, "nothing quicker fits the memory", exact, 3)


def _on_open_ground(board: Board, census: Census, query: Query) -> Iterator[Plan]:
    scattered = census.has_lone_walls or census.corners > MANY_CORNERS * census.open
    if can_jump(board) and not scattered:
        yield plan("jps", Jps, board, "there is room to jump from corner to corner", effort=6)
    if can_prune(board) and query.pair:
        yield plan("astar", Lanes, board, "the estimate leads the way, with no jumps", effort=0.7)
    if len(board.lengths) == 8 or not board.equal_steps:
        yield plan("astar", AStar, board, "on open ground the estimate leads the way", effort=5)
    elif query.pair:
        yield plan("astar", TwoStacks, board, "on open ground the estimate leads the way")
    else:
        yield plan("bfs", Bfs, board, "one estimate cannot serve several ends")


def _has_diagonals(board: Board, census: Census) -> bool:
    """Say whether a diagonal step is legal anywhere."""
    if len(board.lengths) == 4:
        return False
    corners = census.corners if board.legal != legal_moves("never") else 0
    pinches = census.pinches if board.legal == legal_moves("always") else 0
    return census.clear + corners + pinches > 0


def _is_nearly_flat(board: Board) -> bool:
    assert board.costs is not None
    cells = np.linspace(0, board.size - 1, min(board.size, 1021)).astype(np.int32)
    sample = board.costs[cells[~bits_at(board.walls, cells)]]
    return bool(sample.sum(dtype=float) < NEARLY_FLAT * board.least * len(sample))
