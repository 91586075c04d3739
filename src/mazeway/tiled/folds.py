"""Folding a tile of corridors to a small graph between its ports."""

from functools import cache
from itertools import combinations

import numpy as np

from mazeway.kernels.board import MOVES, Board
from mazeway.kernels.folding import Folder, Table
from mazeway.kernels.network import Distances
from mazeway.kernels.searcher import Indices
from mazeway.search.boards import WALLS_BESIDE


def fold(
    board: Board, cut_corners: str, ports: Indices, most: int
) -> tuple[Indices, Distances] | None:
    """Return the arcs `(from, to)` and their costs, or None if there are more than `most`."""
    beside = WALLS_BESIDE[cut_corners] if len(board.lengths) == 8 else 0
    spare = _spare(board.lengths, beside, board.costs is None)
    return Folder(board, _links(board, beside), spare).fold(ports, most)


def _links(board: Board, beside: int) -> Table:
    """Return each cell's set of moves, among the diagonals those with at most `beside` walls."""
    width = board.cols + 2
    is_open = np.unpackbits(~board.walls, count=board.size, bitorder="little")
    first, stop = width + 1, board.size - width - 1

    def toward(down: int, across: int) -> Table:
        return is_open[first + down * width + across : stop + down * width + across]

    links = np.zeros(board.size, np.uint8)
    inner, legal = links[first:stop], np.empty(stop - first, np.uint8)
    for down, across in reversed(MOVES):
        inner += inner
        if down and across and beside < 2:
            (np.bitwise_or if beside else np.bitwise_and)(toward(down, 0), toward(0, across), legal)
            inner += np.bitwise_and(legal, toward(down, across), legal)
        else:
            inner += toward(down, across)
    links *= is_open
    return links


@cache
def _spare(lengths: tuple[float, ...], beside: int, even_ground: bool) -> Table:
    """Say for each note and set of links whether every way through the cell has a way round it,
    among its neighbours, that is no longer. Where costs differ, only a dead end is sure to."""
    sets = np.arange(16 * 256)
    linked, clear = np.split((sets >> np.arange(12)[:, None] & 1).astype(bool), [8])
    round_it = np.full((8, 8, len(sets)), np.inf)
    for one, other in combinations(range(8), 2):
        step = MOVES[other][0] - MOVES[one][0], MOVES[other][1] - MOVES[one][1]
        if not even_ground or step not in MOVES[: len(lengths)]:
            continue
        legal = linked[one] & linked[other]
        if all(step) and not beside:
            corner = MOVES[one][0] + MOVES[other][0], MOVES[one][1] + MOVES[other][1]
            legal = legal & clear[MOVES.index(corner) - 4]
        round_it[one, other, legal] = round_it[other, one, legal] = lengths[MOVES.index(step)]
    for middle in range(8):
        round_it = np.minimum(round_it, round_it[:, middle, None] + round_it[None, middle])
    spare = linked.any(axis=0)
    for one, other in combinations(range(len(lengths)), 2):
        is_needed = round_it[one, other] > lengths[one] + lengths[other]
        spare &= ~(linked[one] & linked[other] & is_needed)
    return np.append(spare, np.zeros_like(spare)).astype(np.uint8)  # a node always stays
