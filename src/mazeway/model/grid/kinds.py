"""The kinds of grid. Each is defined by a function from the rules to a list of moves."""

import math
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from itertools import permutations, product
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mazeway.model.grid.moves import SQUARE, Hexagons, Move, MoveTable, Step
from mazeway.typing import Corners

Jumps: TypeAlias = tuple[tuple[Step, float], ...]
"""Custom moves, each with its length."""


class Rules(NamedTuple):
    """The arguments of `Maze` that define movement. `spacing` and `wrap` have a value per axis.

    `moves` is a key of `KINDS`, or `Jumps`.
    """

    moves: Any = 4
    diagonal: float | None = None
    cut_corners: Corners = "never"
    spacing: tuple[float, ...] = (1.0, 1.0)
    wrap: tuple[bool, ...] = (False, False)

    @property
    def walls_beside(self) -> int:
        """How many walls a diagonal may pass at one corner."""
        return ("never", "one", "always").index(self.cut_corners)


class Kind(NamedTuple):
    """A kind of grid. Its last `axes` axes are spatial, and any others are floors or states."""

    moves: Callable[[Rules], list[Move]]
    axes: int = 2
    hexagons: Hexagons | None = None


def _neighbour_moves(steps: Iterable[Step], rules: Rules) -> list[Move]:
    """Return moves to neighbours that share a face, an edge or a corner with the cell."""

    def length(step: Step) -> float:
        if rules.diagonal is not None and np.count_nonzero(step) > 1:
            return rules.diagonal * rules.spacing[-1]
        return math.hypot(*np.multiply(step, rules.spacing[-len(step) :]))

    return [Move(step, length(step), _corner_rule(step, rules.cut_corners)) for step in steps]


def _corner_rule(step: Step, cut_corners: Corners) -> tuple[frozenset[Step], ...]:
    """Return `Move.beside` for a step.

    A diagonal step could be taken one axis at a time, in several orders. With "never", all of those
    detours must be open. With "one", at least one must be.
    """
    axes = np.flatnonzero(step).tolist()
    if len(axes) < 2 or cut_corners == "always":
        return ()
    detours = tuple(
        frozenset(
            tuple(part * (axis in order[:count]) for axis, part in enumerate(step))
            for count in range(1, len(axes))
        )
        for order in permutations(axes)
    )
    return detours if cut_corners == "one" else (frozenset().union(*detours),)


def _sixteen_moves(rules: Rules) -> list[Move]:
    """Return the 8 moves, plus 8 straight lines in a knight's directions that cross two cells."""

    def line(down: int, across: int) -> Move:
        first = int(down / 2), int(across / 2)
        crossed = frozenset({first, (down - first[0], across - first[1])})
        length = math.hypot(down * rules.spacing[-2], across * rules.spacing[-1])
        return Move((down, across), length, (crossed,), crosses=True)

    return _neighbour_moves(SQUARE, rules) + [line(*step) for step in _KNIGHT]


def _volume(count: int) -> Kind:
    steps = sorted(product((0, -1, 1), repeat=3), key=np.count_nonzero)[1 : count + 1]
    return Kind(lambda rules: _neighbour_moves(steps, rules), axes=3)


def _hexagonal(axis: int, shift: int) -> Kind:
    steps = [step[:: 1 if axis == -2 else -1] for step in ((0, -2), (0, 2), *SQUARE[4:])]
    return Kind(
        lambda rules: [Move(step, rules.spacing[-1]) for step in steps],
        hexagons=Hexagons(axis, shift),
    )


_KNIGHT = [
    (down, across) for down, across in product((-2, -1, 1, 2), repeat=2) if (down + across) % 2
]

ANY_ANGLE = "any-angle"
"""Its lattice has the straight moves, which join the same cells as its lines do."""

STRAIGHT_MOVES = 4, 8, 16, ANY_ANGLE
"""The moves that are straight lines over a map of squares, and so can be measured on the ground."""

KINDS: dict[Hashable, Kind] = {
    4: Kind(lambda rules: _neighbour_moves(SQUARE[:4], rules)),
    8: Kind(lambda rules: _neighbour_moves(SQUARE, rules)),
    16: Kind(_sixteen_moves),
    6: _volume(6),
    18: _volume(18),
    26: _volume(26),
    ANY_ANGLE: Kind(lambda rules: _neighbour_moves(SQUARE[:4], rules)),
    "knight": Kind(lambda rules: [Move(step, 1.0) for step in _KNIGHT]),
    "hex-odd-r": _hexagonal(-2, 1),
    "hex-even-r": _hexagonal(-2, -1),
    "hex-odd-q": _hexagonal(-1, 1),
    "hex-even-q": _hexagonal(-1, -1),
    "hex-axial": _hexagonal(-2, 0),
}
"""The values of `moves` that name a kind of grid."""

_CUSTOM = Kind(lambda rules: [Move(*jump) for jump in rules.moves])


def kind_of(moves: Any, axes: int) -> Kind:
    if moves == ANY_ANGLE and axes > 2:
        return KINDS[6]
    return _CUSTOM if isinstance(moves, tuple) else KINDS[moves]


@lru_cache
def move_table(rules: Rules) -> MoveTable:
    kind = kind_of(rules.moves, len(rules.spacing))
    scale = [1.0] * len(rules.spacing) if kind is _CUSTOM else list(rules.spacing)
    if kind.hexagons:
        scale[kind.hexagons.axis] *= math.sqrt(3) / 2
        scale[-3 - kind.hexagons.axis] /= 2
    return MoveTable(tuple(kind.moves(rules)), tuple(scale), kind.hexagons)
