"""A table of moves, and what searches need to know of it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.model.grid.heuristic import heuristic_planes

Step: TypeAlias = tuple[int, ...]

SQUARE: tuple[Step, ...] = ((-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (-1, 1), (1, -1))
"""Up, down, left, right, then the diagonals. The opposite of move `m` is `m ^ 1`."""


class Move(NamedTuple):
    """One way to step from a cell.

    Attributes:
        step: how far it goes along each of the last axes; among hexagons, in doubled coordinates.
        beside: sets of other moves. The cells that one of the sets leads to must all be open.
        crosses: whether it pays for those cells too.
    """

    step: Step
    length: float
    beside: tuple[frozenset[Step], ...] = ()
    crosses: bool = False


class Hexagons(NamedTuple):
    """Hexagons lie in lines, and `axis` counts the lines: -2 for rows, -1 for columns.

    Each odd line is shifted by half a cell, forward if `shift` is 1 and back if it is -1. With 0,
    every line is shifted half a cell beyond the last, as in axial coordinates.
    """

    axis: int
    shift: int

    def doubled(self, cells: NDArray[np.int64]) -> NDArray[np.int64]:
        """Count places along the lines in half cells, so that a move is the same everywhere."""
        lines, places = cells[..., self.axis], cells.copy()
        places[..., -3 - self.axis] *= 2
        places[..., -3 - self.axis] += self.shift * (lines & 1) if self.shift else lines
        return places

    def halved(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        """Undo `doubled`."""
        lines, cells = places[..., self.axis], places.copy()
        cells[..., -3 - self.axis] -= self.shift * (lines & 1) if self.shift else lines
        cells[..., -3 - self.axis] //= 2
        return cells


@dataclass(frozen=True, eq=False)
class MoveTable:
    """A set of moves is a bit mask. `scale` turns a step into distances along each axis."""

    rows: tuple[Move, ...]
    scale: tuple[float, ...]
    hexagons: Hexagons | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The steps, with a number for every axis."""
        return tuple((0,) * (len(self.scale) - len(move.step)) + move.step for move in self.rows)

    @cached_property
    def vectors(self) -> NDArray[np.int64]:
        return np.array(self.steps, np.int64).reshape(len(self), len(self.scale))

    @cached_property
    def vectors_and_zero(self) -> NDArray[np.int32]:
        """The vectors as kernels read them, with one more that stays in place."""
        return np.pad(self.vectors, ((0, 1), (0, 0))).astype(np.int32)

    @cached_property
    def cell_steps(self) -> NDArray[np.int64]:
        """What each move adds to a cell's coordinates, from an even line and from an odd one."""
        if not self.hexagons:
            return np.stack([self.vectors] * 2)
        cells = np.zeros((2, 1, len(self.scale)), np.int64)
        cells[1, 0, self.hexagons.axis] = 1
        return self.hexagons.halved(self.hexagons.doubled(cells) + self.vectors) - cells

    @cached_property
    def lengths(self) -> tuple[float, ...]:
        return tuple(move.length for move in self.rows)

    @cached_property
    def is_even(self) -> bool:
        """Whether all moves have one length."""
        return len(set(self.lengths)) <= 1

    @cached_property
    def opposites(self) -> list[int] | None:
        """The move that undoes each, at the same length; None if some move has none."""
        moves = {row: move for move, row in enumerate(zip(self.steps, self.lengths, strict=True))}
        found = [moves.get((tuple(-part for part in step), length), -1) for step, length in moves]
        return None if -1 in found else found

    @cached_property
    def beside(self) -> tuple[tuple[int, ...], ...]:
        """For each move, the sets of moves of which one must lead only to open cells."""
        steps = [move.step for move in self.rows]
        return tuple(
            tuple(sum(1 << steps.index(step) for step in cells) for cells in move.beside)
            for move in self.rows
        )

    @cached_property
    def most_sets(self) -> int:
        """The most sets in any row of `beside`."""
        return max(map(len, self.beside), default=0)

    @cached_property
    def first_crossing(self) -> int:
        """The moves that cross other cells come last, from this one on."""
        return sum(not move.crosses for move in self.rows)

    @cached_property
    def corner_table(self) -> bytes:
        """For each set of the first four moves that hit a wall, which of the first eight remain."""
        return bytes(
            sum(
                (not sets or any(not cells & walls for cells in sets)) << move
                for move, sets in enumerate(self.beside[:8])
            )
            for walls in range(16)
        )

    @cached_property
    def planes(self) -> NDArray[np.float64]:
        """The estimate of the length still to go: see `heuristic_planes`."""
        if not self.rows:
            return np.zeros((2, len(self.scale)))
        return heuristic_planes(self.steps, self.lengths)

    @cached_property
    def ranks(self) -> NDArray[np.int32]:
        """Each move's place in clockwise order from up, with the straight moves first."""

        def key(move: int) -> tuple[int, Step, float]:
            *layers, down, across = step = self.steps[move]
            return sum(map(abs, step)), tuple(layers), math.atan2(across, -down) % math.tau

        return np.argsort(sorted(range(len(self)), key=key)).astype(np.int32)

    @cached_property
    def angles(self) -> NDArray[np.float64]:
        """The turn from each move to each, in right angles. One more heading stands for any."""
        ways: NDArray[np.float64] = self.vectors.astype(float) * np.divide(
            self.scale, max(self.scale)
        )
        ways /= np.abs(ways).max(axis=1, keepdims=True, initial=0)
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        apart, along = (np.linalg.norm(ways[:, None] + sign * ways, axis=2) for sign in (-1, 1))
        return np.pad(np.degrees(2 * np.arctan2(apart, along)).round(12) / 90, (0, 1))
