"""Finds the features that depend on a maze's cells. It reads the walls 64 cells at a time."""

from typing import Any, NamedTuple

import cython
from cython.cimports.mazeway.kernels.planar import squares
from cython.cimports.mazeway.kernels.support import arrays, bits
from cython.cimports.mazeway.model.grid.layout import Ground

from mazeway.kernels.support.board import Board
from mazeway.kernels.support.features import Feature, Features

MIN_CLEAR_SQUARES = cython.declare(cython.double, 0.1)
"""Open ground has at least this many clear 2 x 2 squares for each open cell."""

MAX_CORNERS = cython.declare(cython.double, 0.15)
"""Jump point search suits a map whose walls have at most this many corners for each open cell, and
are not mostly single cells. On 512 x 512 cells it was then up to 70 times as quick as plain A*, and
on other maps up to 7 times as slow."""

MAX_JUNCTIONS = cython.declare(cython.double, 0.08)
"""Corridors are long if at most this share of the open cells are junctions. Following them was 3
to 6 times as quick as a flood at 0.05 (a backtracker maze), and no quicker at 0.13 (Kruskal's)."""

MAX_COST_RATIO = cython.declare(cython.double, 60)
MAX_RING_CELLS = cython.declare(cython.int, 1 << 20)
"""`ring` has 64 buckets, each as wide as the cheapest step. It is twice as quick as `buckets` at
500 x 500 cells, and half as quick at 1400 x 1400, where its wavefront has left the cache."""

MAX_ROOMS_CELLS = cython.declare(cython.int, 1 << 29)
"""`rooms` and `corridors` pack a cell and one of four moves into 32 bits."""

_COSTS = cython.declare(cython.longlong, Feature.COSTS)
_FREE_STEPS = cython.declare(cython.longlong, Feature.FREE_STEPS)
_EQUAL_STEPS = cython.declare(cython.longlong, Feature.EQUAL_STEPS)
_HEURISTIC = cython.declare(cython.longlong, Feature.HEURISTIC)
_ZERO_ONE = cython.declare(cython.longlong, Feature.ZERO_ONE)
_SMALL_COSTS = cython.declare(cython.longlong, Feature.SMALL_COSTS)
_NARROW_COSTS = cython.declare(cython.longlong, Feature.NARROW_COSTS)
_ROOMS = cython.declare(cython.longlong, Feature.ROOMS)
_LONG_CORRIDORS = cython.declare(cython.longlong, Feature.LONG_CORRIDORS)
_OPEN_GROUND = cython.declare(cython.longlong, Feature.OPEN_GROUND)
_ROOM_TO_JUMP = cython.declare(cython.longlong, Feature.ROOM_TO_JUMP)
_UNUSABLE_DIAGONALS = cython.declare(cython.longlong, Feature.UNUSABLE_DIAGONALS)


class Counts(NamedTuple):
    """How many cells are open, and how many 2 x 2 squares have two walls that meet at a corner."""

    open: int
    pinches: int


def count_cells(board: Board) -> Counts:
    found = squares.count(arrays.words(board.walls), board.lattice.strides[0], board.size)
    return Counts(found.open, found.pinches)


@cython.final
@cython.cclass
class Census:
    """Finds the features of mazes on one lattice, whose own features are `fixed`."""

    fixed: cython.longlong
    size: cython.Py_ssize_t
    width: cython.Py_ssize_t  # 0 unless the lattice is planar
    shortest: cython.double
    longest: cython.double
    has_diagonals: cython.bint
    passes_corner: cython.bint  # whether a diagonal may pass one wall
    passes_pinch: cython.bint  # and whether it may pass between two

    def __init__(self, lattice: Any, fixed: Features) -> None:
        lengths = lattice.moves.lengths or [0]
        self.fixed, self.size = fixed, lattice.size
        self.shortest, self.longest = min(lengths), max(lengths)
        if lattice.is_square_2d:
            self.width, self.has_diagonals = lattice.strides[0], len(lengths) == 8
            # These entries are for a wall above, and for one to the left too. Bit 4 is the move.
            table = lattice.moves.corner_table
            self.passes_corner, self.passes_pinch = table[0b0001] & 16, table[0b0101] & 16

    def features(self, ground: Ground) -> int:
        """Return the features of a maze with these cells, where a step costs the cell it enters."""
        words = cython.cast(bits.Words, ground.blocked_bits)
        least, greatest = ground.least, ground.greatest
        cheapest, dearest = least * self.shortest, greatest * self.longest
        features = self.fixed | (_HEURISTIC if cheapest else _FREE_STEPS)
        features |= _EQUAL_STEPS * (cheapest == dearest)
        features |= self.of_walls(words, least < greatest) if self.width else _OPEN_GROUND
        is_zero_one: cython.bint = not dearest or greatest * self.shortest == dearest == 1
        if least < greatest:
            features |= _COSTS | _SMALL_COSTS * (ground.cost_size == 1 and greatest < 128)
            features |= _NARROW_COSTS * (
                dearest <= MAX_COST_RATIO * cheapest and self.size <= MAX_RING_CELLS
            )
            is_zero_one = is_zero_one and not least and self.has_two_costs(ground)
        return features | _ZERO_ONE * is_zero_one

    @cython.cfunc
    @cython.exceptval(check=False)
    def of_walls(self, walls: bits.Words, has_costs: cython.bint) -> cython.longlong:
        found = squares.count(walls, self.width, self.size)
        if not found.clear:
            has_way_past: cython.bint = (found.corners and self.passes_corner) or (
                found.pinches and self.passes_pinch
            )
            has_rooms: cython.bint = (
                self.size < MAX_ROOMS_CELLS
                and squares.find_pillars(walls, self.width, self.size) >= 0
            )
            unusable: cython.bint = self.has_diagonals and not has_way_past
            features = _UNUSABLE_DIAGONALS * unusable | _ROOMS * has_rooms
            if has_rooms and has_costs:
                junctions = squares.count_junctions(walls, self.width, self.size)
                features |= _LONG_CORRIDORS * (junctions <= MAX_JUNCTIONS * found.open)
            return features
        if found.clear < MIN_CLEAR_SQUARES * found.open:
            return 0
        closed = (self.size // self.width - 2) * (self.width - 2) - found.open
        few_corners: cython.bint = found.corners <= min(3 * closed, MAX_CORNERS * found.open)
        return _OPEN_GROUND | _ROOM_TO_JUMP * few_corners

    @cython.cfunc
    @cython.exceptval(check=False)
    def has_two_costs(self, ground: Ground) -> cython.bint:
        """Return True if every open cell costs 0 or the greatest cost."""
        for cell in range(self.size):
            cost = arrays.number_at(ground.cost_items, ground.cost_size, cell)
            if 0 < cost < ground.greatest and not bits.bit_at(ground.blocked_bits, cell):
                return False
        return True
