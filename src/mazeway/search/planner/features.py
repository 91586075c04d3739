"""Works out a maze's features, once."""

import math
from functools import lru_cache

import numpy as np

from mazeway.kernels.general.three_levels import MAX_AXES, MAX_MOVES
from mazeway.kernels.planar.census import Census
from mazeway.kernels.planar.pruning import has_clear_gains, is_tied
from mazeway.kernels.support.board import Board
from mazeway.kernels.support.features import Feature as F
from mazeway.kernels.support.features import Features
from mazeway.model import Lattice, Maze
from mazeway.search.planner.boards import board_of

CACHE_CELLS = 3_000_000
"""With more cells, a field is filled quicker band by band than by first touch: 43 against 50 to
70 ns a cell at 2001 x 2001, but 43 against 31 at 1001 x 1001."""

LARGE_CELLS = 1 << 15
"""With fewer cells, building a kernel's tables takes under three microseconds."""

_OF_MOVES = (
    (F.FOUR_MOVES | F.EIGHT_MOVES | F.UNEQUAL_LENGTHS | F.CUT_CORNERS)
    | (F.STRETCHED_DIAGONAL | F.TIED_DIAGONAL | F.NEARLY_TIED_DIAGONAL)
    | F.UNUSABLE_DIAGONALS
)
_OF_STEPS = F.FREE_STEPS | F.HEURISTIC | F.EQUAL_STEPS | F.ZERO_ONE
_COSTS = int(F.COSTS)


def features_of(maze: Maze) -> Features:
    """Return a maze's features. The maze keeps them, so only the first call reads its cells."""
    if features := maze._features:
        return features
    lattice = maze._lattice
    features = _census(lattice).features(maze._ground)
    if features & _COSTS and maze.charge == "mean":
        features = features & ~F.ZERO_ONE | F.BOTH_CELLS_CHARGED
    if not lattice.is_square_2d or maze._step_rules or maze.turn:
        features = _with_extras(features, board_of(maze))
    if lattice.is_square_2d and maze._step_rules.keys() == {"walls_between"}:
        features |= F.THIN_WALLS
    maze.__dict__["_features"] = features
    return features


def without_diagonals(lattice: Lattice, features: Features) -> tuple[Lattice, Features]:
    """Describe a maze with `UNUSABLE_DIAGONALS` as one with 4 moves, which has the same routes."""
    lattice = lattice.with_rules(moves=4)
    features = features & ~(_OF_MOVES | F.ZERO_ONE) | _of_lattice(lattice)
    is_equal = not features & (F.COSTS | F.UNEQUAL_LENGTHS)
    return lattice, features | F.EQUAL_STEPS if is_equal else features


@lru_cache(256)
def _census(lattice: Lattice) -> Census:
    return Census(lattice, _of_lattice(lattice))


def _of_lattice(lattice: Lattice) -> Features:
    lengths = lattice.moves.lengths
    features = F.FITS_CACHE if lattice.size <= CACHE_CELLS else 0
    if lattice.size >= LARGE_CELLS:
        features |= F.LARGE
    if not lattice.moves.is_even:
        features |= F.UNEQUAL_LENGTHS
    if not lattice.is_square_2d:
        has_few = len(lengths) <= MAX_MOVES and len(lattice.shape) <= MAX_AXES
        return features | F.FEW_MOVES * has_few
    if len(lengths) == 4:
        return features | F.FOUR_MOVES
    if lattice.rules.cut_corners != "never":
        features |= F.CUT_CORNERS
    if lengths[-1] != math.hypot(lengths[0], lengths[0]):
        features |= F.STRETCHED_DIAGONAL
    if not has_clear_gains(lengths):
        features |= F.TIED_DIAGONAL if is_tied(lengths) else F.NEARLY_TIED_DIAGONAL
    return features | F.EIGHT_MOVES


def _with_extras(features: Features, board: Board) -> Features:
    """Add what the census of the cells cannot see, and correct what it says of the steps."""
    has_crossings = board.moves.first_crossing < len(board.moves)
    extras = {
        F.OTHER_MOVES: not board.is_square_2d,
        F.OPEN_GROUND: not board.is_square_2d,
        F.ANY_ANGLE: board.lattice.is_any_angle,
        F.TWO_AXES: board.lattice.is_any_angle and board.lattice.space == 2,
        F.BODY: board.lattice.is_any_angle and board.has_body,
        F.ARCS: board.arcs is not None,
        F.FORBIDDEN_STEPS: board.allowed is not None,
        F.STEP_COSTS: board.step_costs is not None or board.on_terrain or has_crossings,
        F.TURNS: bool(board.turn),
        F.FREE_STEPS: not board.cheapest,
        F.HEURISTIC: board.least_price > 0 and len(board.moves) > 0,
        F.EQUAL_STEPS: board.equal_steps,
        F.ZERO_ONE: _is_zero_one(board, bool(features & F.ZERO_ONE)),
    }
    features &= ~(_OF_STEPS | F.UNUSABLE_DIAGONALS)
    return features | sum(feature for feature, is_there in extras.items() if is_there)


def _is_zero_one(board: Board, by_cells: bool) -> bool:
    if board.arcs and not np.isin(board.arcs.costs, (0, 1)).all():
        return False
    if board.step_costs is not None:
        return board.dearest <= 1 and bool(np.isin(board.step_costs, (0, 1, np.inf)).all())
    return by_cells and not board.on_terrain
