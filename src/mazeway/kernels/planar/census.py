"""Counts of small patterns in the walls, 64 cells at a time, which tell what kind of maze it is."""

from enum import IntFlag
from typing import Any, NamedTuple

import cython
from cython.cimports.mazeway.kernels.planar import squares
from cython.cimports.mazeway.kernels.support import arrays, bits

from mazeway.kernels.support.board import Board

OPEN_GROUND = cython.declare(cython.double, 0.1)
"""With fewer clear 2 x 2 squares than this for each open cell, a maze is corridors."""

MANY_CORNERS = cython.declare(cython.double, 0.15)
"""Walls are scattered if they stand alone, or have more corners than this for each open cell. On
512 x 512 cells jumping was then up to 7 times slower than stepping; elsewhere, up to 70 quicker."""

FLAT_WITHIN = 1.25
"""With a mean cost within this factor of the least, an estimate prunes most of a search."""

WALKED_ROUND = cython.declare(cython.double, 5)
"""A lone cell that is this many times as dear as the least is passed by, whatever it costs."""

SAMPLES = cython.declare(cython.int, 400)
"""Of the costs: enough for their mean within a few hundredths."""

_FLAT_WITHIN = cython.declare(cython.double, FLAT_WITHIN)


class Pattern(IntFlag):
    """All that `auto` wants to know of a maze's cells."""

    CORRIDORS = squares.CORRIDORS
    SCATTERED = squares.SCATTERED
    LONE_WALLS = squares.LONE_WALLS
    FEW_WALLS = squares.FEW_WALLS
    NO_DIAGONALS = squares.NO_DIAGONALS  # no diagonal step is legal anywhere
    ROOMS = squares.ROOMS  # as `rooms` needs
    COSTS = squares.COSTS
    NEARLY_FLAT = squares.NEARLY_FLAT
    MOSTLY_LEAST = squares.MOSTLY_LEAST  # most cells cost about the least
    SMALL_BYTES = squares.SMALL_BYTES  # as `dial` needs
    FREE = squares.FREE  # some cell costs nothing


class Census(NamedTuple):
    """How many cells are open, and how many squares of 2 x 2 have two walls that only touch."""

    open: int
    pinches: int


def take_census(board: Board) -> Census:
    found = squares.count(arrays.words(board.walls), board.lattice.strides[0], board.size)
    return Census(found.open, found.pinches)


def pattern_of(
    lattice: Any, walls: Any, costs: Any, least: cython.double, greatest: cython.double
) -> int:
    """Return the bits of a `Pattern`. Those on walls are only for a planar lattice."""
    words = arrays.words(walls)
    size: cython.Py_ssize_t = lattice.size
    pattern: cython.int = squares.FREE * (least == 0)
    if least < greatest:
        pattern |= squares.COSTS | _of_costs(words, size, costs, least, greatest)
    if not lattice.is_planar:
        return pattern
    width: cython.Py_ssize_t = lattice.strides[0]
    found = squares.count(words, width, size)
    closed = (size // width - 2) * (width - 2) - found.open
    is_lone: cython.bint = found.corners > 3 * closed
    pattern |= squares.LONE_WALLS * is_lone | squares.FEW_WALLS * (closed < 0.1 * found.open)
    pattern |= squares.SCATTERED * (is_lone or found.corners > MANY_CORNERS * found.open)
    pattern |= squares.CORRIDORS * (found.clear < OPEN_GROUND * found.open)
    if found.clear:
        return pattern
    table = lattice.moves.corner_table  # for a wall above, and then for one to the left too
    if not (found.corners and table[0b0001] & 16) and not (found.pinches and table[0b0101] & 16):
        pattern |= squares.NO_DIAGONALS
    return pattern | squares.ROOMS * (squares.find_pillars(words, width, size) >= 0)


@cython.cfunc
def _of_costs(
    walls: bits.Words,
    size: cython.Py_ssize_t,
    costs: Any,
    least: cython.double,
    greatest: cython.double,
) -> cython.int:
    """The samples are spread by the golden ratio, which no width of a row is in step with."""
    item_size: cython.int = costs.itemsize
    items, total, count, cheap = arrays.items(costs, item_size, b"Bfd"), 0.0, 0.0, 0.0
    for i in range(min(SAMPLES, size // 4)):
        cell = cython.cast(cython.int, (i * 40503 & 65535) * size >> 16)
        is_open = 1 - bits.bit_at(cython.cast(bits.Bytes, walls), cell)
        cost = min(WALKED_ROUND * least, arrays.number_at(items, item_size, cell))
        total, count = total + (cost if is_open else 0), count + is_open
        cheap += is_open if cost < _FLAT_WITHIN * least else 0
    is_small: cython.bint = item_size == 1 and greatest < 128
    return (
        squares.NEARLY_FLAT * (total < _FLAT_WITHIN * least * count)
        | squares.MOSTLY_LEAST * (2 * cheap > count)
        | squares.SMALL_BYTES * is_small
    )
