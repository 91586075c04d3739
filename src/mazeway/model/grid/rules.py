"""Check the rules of movement that a user gives."""

from collections.abc import Iterable, Mapping
from numbers import Real
from operator import index
from typing import Any, get_args

import numpy as np

from mazeway.errors import MazeError, number, one_of
from mazeway.model.grid.cells import Shape
from mazeway.model.grid.kinds import ANY_ANGLE, KINDS, Jumps, Kind, Rules, kind_of
from mazeway.typing import Corners

MAX_MOVES = 1024
MAX_JUMP = 2**30

_CORNERS = get_args(Corners)


def check_rules(
    shape: Shape, moves: Any, diagonal: Any, cut_corners: Any, spacing: Any, wrap: Any
) -> Rules:
    """Return the checked rules for a maze of this shape, or raise `MazeError`."""
    moves = _moves(moves, len(shape))
    kind = kind_of(moves, len(shape))
    spacing = _spacing(spacing, len(shape), kind)
    is_square = len(set(spacing[-kind.axes :])) == 1
    if kind.hexagons and not is_square:
        problem = f"is {spacing}, but hexagons have only one spacing: give a single number."
        raise MazeError(problem, subject="spacing")
    if diagonal is not None:
        diagonal = number("diagonal", diagonal, 1, 2)
        if not is_square:
            raise MazeError(
                f"is measured in straight steps, so it needs equal spacing, not {spacing}.",
                subject="diagonal",
            )
        if moves == 16:
            problem = "cannot be used with 16 moves, which always have their true lengths."
            raise MazeError(problem, subject="diagonal")
    used = len(shape) if isinstance(moves, tuple) else kind.axes
    wrap = _wrap(wrap, len(shape), used)
    axis, shift = kind.hexagons or (0, 0)
    if shift and wrap[axis] and shape[axis] % 2:
        raise MazeError(
            f"{moves} cannot wrap its {shape[axis]} {'rows' if axis == -2 else 'columns'}: "
            "they are staggered, so only an even number of them can meet."
        )
    return Rules(moves, diagonal, one_of("cut_corners", cut_corners, _CORNERS), spacing, wrap)


def _moves(moves: Any, axes: int) -> Any:
    if moves is None:
        if axes > 2:
            raise MazeError(
                f"this array has {axes} dimensions, and may be a volume or a colour picture.",
                "For a volume say {}, for floors {}; a picture is read from its own file.",
                [{"moves": 6}, {"moves": 18}, {"moves": 26}],
                {"moves": 4},
            )
        return 4
    if isinstance(moves, Iterable) and not isinstance(moves, str):
        return _jumps(moves, axes)
    if KINDS[one_of("moves", moves, KINDS)].axes > axes:
        hint = ' For hexagons, give "hex-odd-r" or another "hex-" layout.' if moves == 6 else ""
        raise MazeError(f"{moves} moves are for a volume, but this maze has 2 dimensions.{hint}")
    if moves == ANY_ANGLE and axes > 3:
        raise MazeError(f"any-angle moves need 2 or 3 dimensions, but this maze has {axes}.")
    return moves if isinstance(moves, str) else int(moves)


def _jumps(moves: Iterable[Any], axes: int) -> Jumps:
    lengths: dict[tuple[int, ...], float] = {}
    pairs = moves.items() if isinstance(moves, Mapping) else ((step, 1) for step in moves)
    for given, length in pairs:
        try:
            step = tuple(map(index, given))
        except TypeError:
            step = ()
        if len(step) not in (2, axes) or max(map(abs, step)) > MAX_JUMP:
            raise MazeError(
                f"holds {given!r:.60}, but a jump is {axes} whole numbers, one for each "
                f"axis, of up to {MAX_JUMP:,}.",
                subject="moves",
            )
        step = (0,) * (axes - len(step)) + step
        if any(step):
            lengths[step] = number(f"the length of the jump {step}", length, 0, 1e100)
        if len(lengths) > MAX_MOVES:
            raise MazeError(f"is past the limit of {MAX_MOVES:,} jumps.", subject="moves")
    return tuple(lengths.items())


def _spacing(spacing: Any, axes: int, kind: Kind) -> tuple[float, ...]:
    try:
        given = [spacing] * axes if isinstance(spacing, Real) else list(spacing)
    except TypeError:
        given = []
    if len(given) not in (kind.axes, axes):
        problem = f"is {spacing!r}, but must be one number, or one for each axis."
        raise MazeError(problem, subject="spacing")
    lengths = tuple([number("spacing", length, 1e-100, 1e100) for length in given])
    return (min(lengths),) * (axes - len(lengths)) + lengths


def _wrap(wrap: Any, axes: int, used: int) -> tuple[bool, ...]:
    if isinstance(wrap, bool | np.bool_ | None):
        return (False,) * (axes - used) + (bool(wrap),) * used
    flags = list(wrap) if isinstance(wrap, Iterable) else []
    if len(flags) not in (used, axes) or not all(np.isscalar(f) and f in (0, 1) for f in flags):
        problem = f"is {wrap!r}, but must be True, False, or one of them for each axis."
        raise MazeError(problem, subject="wrap")
    return (False,) * (axes - len(flags)) + tuple(map(bool, flags))
