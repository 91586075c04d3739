"""Reduce a tile of corridors to a small graph between its ports (its border cells and ends)."""

import math
from functools import cache
from itertools import combinations

import numpy as np

from mazeway.kernels.support.board import Board
from mazeway.kernels.tiles.network import Distances
from mazeway.kernels.tiles.reducing import Table, TileReducer
from mazeway.model import SLOPES, SQUARE, Indices, Mask

BARRIER_RATIO = 1000
"""A cell that costs this many times the cheapest is probably a wall that was given a high cost."""


def without_barriers(board: Board, ends: Indices) -> tuple[Mask, float]:
    """Return the open cells without the very costly ones, and the least cost to cross one of those.

    Corridors between very costly cells can then be reduced like corridors between walls. Starts and
    goals are always kept, because a route may not have to pay for them.
    """
    is_open = board.lattice.open_among(board.walls)
    if board.costs is None or board.greatest < BARRIER_RATIO * board.least:
        return is_open, math.inf
    is_costly = is_open & (board.costs[: board.size] >= board.greatest / math.sqrt(BARRIER_RATIO))
    is_costly[ends] = False
    least_cost = float(board.costs[: board.size].min(initial=board.greatest, where=is_costly))
    length = board.lattice.least_lengths.min() * (SLOPES[board.slope].least if board.slope else 1)
    return is_open & ~is_costly, least_cost * length


def reduce_tile(
    board: Board, is_kept: Mask, ports: Indices, max_arcs: int
) -> tuple[Indices, Distances] | None:
    """Return the arcs `(from, to)` and their costs, or None if there are over `max_arcs`."""
    # With 4 moves, a diagonal that cuts no corner shows that two neighbours have a detour.
    rule = board.lattice.rules.cut_corners if board.lattice.has_diagonals else "never"
    costs = None if board.costs is None else board.costs[: board.size]
    has_equal_costs = not board.on_terrain and (
        costs is None or not (is_kept & (costs > board.least)).any()
    )
    if costs is not None and len(board.moves) == 8 and not board.lattice.unpack(board.walls).any():
        rule = "always"  # barriers block no diagonal
    removable = _removable(board.moves.lengths, rule != "never", has_equal_costs)
    with_diagonals = board._replace(lattice=board.lattice.with_rules(moves=8, cut_corners=rule))
    return TileReducer(board, _exits(with_diagonals, is_kept), removable).reduce(ports, max_arcs)


def _exits(board: Board, is_kept: Mask) -> Table:
    """Return, for each kept cell, a bit mask of its legal moves to other kept cells."""
    is_open = is_kept if board.costs is None else board.lattice.open_among(board.walls)
    first, stop = board.lattice.origin, board.size - board.lattice.origin

    def neighbours(move: int, cells: Mask = is_open) -> Mask:
        offset = board.lattice.offsets[move]
        return cells[first + offset : stop + offset]

    exits = np.zeros(board.size, np.uint8)
    inner = exits[first:stop]
    for move in reversed(range(len(board.moves))):
        is_legal = board.lattice.can_make(move, neighbours)
        inner += inner
        inner += (is_legal if is_open is is_kept else is_legal & neighbours(move, is_kept)).view(
            "u1"
        )
    exits *= is_kept.view(np.uint8)
    return exits


@cache
def _removable(lengths: tuple[float, ...], cuts_corners: bool, has_equal_costs: bool) -> Table:
    """Return a lookup table that is 1 where a cell can be removed without lengthening any route.

    The low 8 bits of the index are the cell's exits, and the next 4 are the diagonal exits that it
    had before any cell was removed. A cell can be removed if every path through it has a detour
    among its neighbours that is no longer. If costs differ, only a dead end can be removed.
    """
    sets = np.arange(16 * 256)
    joined, clear = np.split((sets >> np.arange(12)[:, None] & 1).astype(bool), [8])
    detour = np.full((8, 8, len(sets)), np.inf)
    for one, other in combinations(range(8), 2):
        step = SQUARE[other][0] - SQUARE[one][0], SQUARE[other][1] - SQUARE[one][1]
        if not has_equal_costs or step not in SQUARE[: len(lengths)]:
            continue
        legal = joined[one] & joined[other]
        if all(step) and not cuts_corners:
            corner = SQUARE[one][0] + SQUARE[other][0], SQUARE[one][1] + SQUARE[other][1]
            legal = legal & clear[SQUARE.index(corner) - 4]
        detour[one, other, legal] = detour[other, one, legal] = lengths[SQUARE.index(step)]
    for middle in range(8):
        detour = np.minimum(detour, detour[:, middle, None] + detour[None, middle])
    removable = joined.any(axis=0)
    for one, other in combinations(range(len(lengths)), 2):
        is_needed = detour[one, other] > lengths[one] + lengths[other]
        removable &= ~(joined[one] & joined[other] & is_needed)
    return np.append(removable, np.zeros_like(removable)).astype(np.uint8)  # never remove a node
