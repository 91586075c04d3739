"""The quickest exact kernel that spreads evenly from its sources, for fields and for `auto`."""

from typing import NamedTuple

import numpy as np

from mazeway.kernels.astar import Dijkstra
from mazeway.kernels.bfs import Bfs
from mazeway.kernels.board import Board
from mazeway.kernels.buckets import Buckets
from mazeway.kernels.first_touch import FirstTouch
from mazeway.kernels.marking import MarkingSearcher
from mazeway.kernels.zero_one import DirectZeroOne

MAX_BUCKETS = 1500
"""The ratio of dearest to cheapest step past which a heap can be quicker: at 4,000, with random
costs and 8 moves on 1001 x 1001 cells, buckets took 235 ms and the heap 142."""

BANDS_FROM = 3_000_000
"""From this many cells, filling a table of distances band by band beats the first touch: 43
against 50 to 70 ns a cell at 2001 x 2001, but 43 against 31 at 1001 x 1001."""


class Flood(NamedTuple):
    algorithm: str
    kernel: type[MarkingSearcher]
    reason: str


def flood_for(board: Board, field: bool = False) -> Flood:
    """Choose the kernel for a query or, with `field`, for the distances of all cells."""
    if board.equal_steps:
        return Flood("bfs", Bfs, "every step costs the same")
    if is_zero_one(board):
        return Flood("zero-one", DirectZeroOne, "every step costs 0 or 1")
    if not fits_buckets(board):
        return Flood("dijkstra", Dijkstra, "the costs range too widely for buckets")
    one_way_in = len(board.lengths) == 4 and len(set(board.lengths)) == 1 and board.enter != 0.5
    if one_way_in and not (field and board.size > BANDS_FROM):
        return Flood("dijkstra", FirstTouch, "every way into a cell costs the same")
    return Flood("dijkstra", Buckets, "the steps' costs fit a ring of buckets")


def fits_buckets(board: Board) -> bool:
    cheapest, dearest = board.least * min(board.lengths), board.greatest * max(board.lengths)
    return cheapest > 1e-200 and dearest <= MAX_BUCKETS * cheapest


def is_zero_one(board: Board) -> bool:
    """Say whether every step costs 0 or 1."""
    if board.costs is None:
        return {board.least * length for length in board.lengths} <= {0, 1}
    if board.least or board.enter == 0.5 or {board.greatest * x for x in board.lengths} != {1}:
        return False
    is_open = np.unpackbits(board.walls, count=board.size, bitorder="little") == 0
    return not (is_open & (board.costs > 0) & (board.costs < board.greatest)).any()
