"""Which turns a shortest route needs, on ground of one cost.

The moves of a shortest route can usually be made in several orders. A search needs only the order
with the diagonals first. So after each move it tries only those that continue in the same
direction, and the turns that a wall forces (Harabor and Grastien, 2011).

The tables here are indexed by the walls of the 3 x 3 cells around a cell: nine bits, row by row, as
`lines.walls_around` reads them.
"""

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from mazeway.kernels.support.board import Board
from mazeway.model.grid.moves import SQUARE

AT_START = 8
"""Stands for the move that reached a start."""

MIN_GAIN = 1e-3
"""A turn may be left out if a shortcut saves this share of a diagonal, far more than rounding."""

_AROUND = np.arange(512)


@cache
def onward_moves(corner_table: bytes) -> NDArray[np.uint8]:
    """Tabulate the set of moves to try, by the move that reached a cell and the walls around it."""
    table = np.zeros((AT_START + 1, 512), np.uint8)
    table[AT_START] = allowed = _allowed(corner_table)
    for last, move in product(range(8), repeat=2):
        needed = _continues(last, move) | _is_forced(last, move, _cuts_corners(corner_table))
        table[last] |= (allowed & needed << move).astype(np.uint8)
    return table


@cache
def turning_points(corner_table: bytes, moves: int) -> NDArray[np.uint8]:
    """Tabulate whether the walls around an open cell force any turn there."""
    allowed, cuts = _allowed(corner_table), moves == 8 and _cuts_corners(corner_table)
    table = np.zeros(512, np.intp)
    for last, move in product(range(moves), repeat=2):
        table |= allowed >> (last ^ 1) & allowed >> move & _is_forced(last, move, cuts)
    return table.astype(np.uint8)


def tie_broken(board: Board) -> tuple[float, ...]:
    """Return the moves' lengths relative to the first, so that no turn ties with its shortcut.

    A diagonal exactly as long as one step, or as two, is changed slightly. The changes along a
    whole route add up to less than one step.
    """
    lengths = [length / board.moves.lengths[0] for length in board.moves.lengths]
    if len(lengths) == 8 and is_tied(board.moves.lengths):
        nudge = 0.5 ** board.size.bit_length()
        lengths[4:] = [1 + nudge if lengths[4] == 1 else 2 - nudge] * 4
    return tuple(lengths)


def has_clear_gains(lengths: tuple[float, ...]) -> bool:
    """Say whether a diagonal is clearly longer than one straight move, and shorter than two."""
    down, across, diagonal = lengths[:6:2]
    return min(diagonal - max(down, across), down + across - diagonal) > MIN_GAIN * diagonal


def is_tied(lengths: tuple[float, ...]) -> bool:
    """Say whether a diagonal is exactly as long as one straight move, or as two."""
    down, across, diagonal = lengths[:6:2]
    return down == across and diagonal in (down, 2 * down)


def _wall(down: int, across: int) -> NDArray[np.intp]:
    return _AROUND >> 3 * (down + 1) + across + 1 & 1


def _allowed(corner_table: bytes) -> NDArray[np.intp]:
    walls = np.sum([_wall(*move) << bit for bit, move in enumerate(SQUARE)], axis=0)
    return np.asarray(np.frombuffer(corner_table, np.uint8)[walls & 15] & ~walls, np.intp)


def _cuts_corners(corner_table: bytes) -> bool:
    return corner_table[1] == corner_table[0]


def _continues(last: int, move: int) -> bool:
    """Say whether a move repeats the last, or one of a diagonal's two parts."""
    return all(part in (0, before) for before, part in zip(SQUARE[last], SQUARE[move], strict=True))


def _is_forced(last: int, move: int, cuts: bool) -> NDArray[np.intp]:
    """Say whether a wall blocks the shortcut past a turn, or the order with the diagonal first."""
    (down, across), (then_down, then_across) = SQUARE[last], SQUARE[move]
    inside = then_down - down, then_across - across
    heading = down * then_down + across * then_across
    if heading == 0 and last >= 4:
        return _wall(inside[0] // 2, inside[1] // 2)
    if heading == 0 and not cuts:
        return _wall(*inside)
    if heading > 0 and last < 4 <= move:
        return _wall(*inside) if cuts else _wall(inside[0] - down, inside[1] - across)
    return np.zeros(512, np.intp)
