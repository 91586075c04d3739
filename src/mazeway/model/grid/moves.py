"""The table of a maze's moves, and the properties of it that searches use."""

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
        step: the change along each of the last axes. Hexagons use doubled coordinates.
        beside: the corner rule, as sets of other steps. If there are any, then in at least one set
            every step must lead to an open cell.
        crosses: True if the move passes through those cells, and so pays their costs too.
    """

    step: Step
    length: float
    beside: tuple[frozenset[Step], ...] = ()
    crosses: bool = False


class Hexagons(NamedTuple):
    """The layout of a hexagonal grid. Its lines are rows if `axis` is -2, and columns if -1.

    Each odd line is shifted by half a cell: forward if `shift` is 1, and back if it is -1. If
    `shift` is 0, every line is shifted half a cell further than the last, as in axial coordinates.
    """

    axis: int
    shift: int

    def doubled(self, cells: NDArray[np.int64]) -> NDArray[np.int64]:
        """Convert to doubled coordinates, which count half cells along each line.

        In these, a move is the same vector on odd and even lines.
        """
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
    """The moves of a maze. A set of moves is a bit mask of their indices in `rows`.

    Multiplying a step by `scale` gives its distance along each axis.
    """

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
        """The vectors as int32 for kernels, followed by a zero vector."""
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
    def back_steps(self) -> NDArray[np.int64]:
        """Like `cell_steps`, but what undoes each move, from the cell that it led to."""
        return self.cell_steps[:, self.opposites] if self.hexagons else -self.cell_steps

    @cached_property
    def lengths(self) -> tuple[float, ...]:
        return tuple(move.length for move in self.rows)

    @cached_property
    def is_even(self) -> bool:
        """True if all moves have the same length."""
        return len(set(self.lengths)) <= 1

    @cached_property
    def opposites(self) -> list[int] | None:
        """For each move, the opposite move of the same length. None if any move lacks one."""
        moves = {row: move for move, row in enumerate(zip(self.steps, self.lengths, strict=True))}
        found = [moves.get((tuple(-part for part in step), length), -1) for step, length in moves]
        return None if -1 in found else found

    @cached_property
    def beside(self) -> tuple[tuple[int, ...], ...]:
        """`Move.beside` for each move, with each set as a bit mask."""
        steps = [move.step for move in self.rows]
        return tuple(
            tuple(sum(1 << steps.index(step) for step in cells) for cells in move.beside)
            for move in self.rows
        )

    @cached_property
    def most_sets(self) -> int:
        """The maximum number of sets that a move has in `beside`."""
        return max(map(len, self.beside), default=0)

    @cached_property
    def first_crossing(self) -> int:
        """The index of the first move that crosses other cells. Such moves come last."""
        return sum(not move.crosses for move in self.rows)

    @cached_property
    def corner_table(self) -> bytes:
        """The corner rule as a lookup table of bit masks.

        The index says which of the 4 straight moves hit a wall, and the value says which of the
        first 8 moves the rule then allows.
        """
        return bytes(
            sum(
                (not sets or any(not cells & walls for cells in sets)) << move
                for move, sets in enumerate(self.beside[:8])
            )
            for walls in range(16)
        )

    @cached_property
    def planes(self) -> NDArray[np.float64]:
        """The weights of the heuristic: see `heuristic_planes`."""
        if not self.rows:
            return np.zeros((2, len(self.scale)))
        return heuristic_planes(self.steps, self.lengths)

    @cached_property
    def ranks(self) -> NDArray[np.int32]:
        """Each move's rank in clockwise order from up, with the straight moves first."""

        def key(move: int) -> tuple[int, Step, float]:
            *layers, down, across = step = self.steps[move]
            return sum(map(abs, step)), tuple(layers), math.atan2(across, -down) % math.tau

        return np.argsort(sorted(range(len(self)), key=key)).astype(np.int32)

    @cached_property
    def angles(self) -> NDArray[np.float64]:
        """The angle between each pair of moves, in right angles.

        An extra row and column of zeros is for a route that has no heading yet.
        """
        scale = np.divide(self.scale, max(self.scale))
        directions: NDArray[np.float64] = self.vectors.astype(float) * scale
        directions /= np.abs(directions).max(axis=1, keepdims=True, initial=0)
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        apart, along = (
            np.linalg.norm(directions[:, None] + sign * directions, axis=2) for sign in (-1, 1)
        )
        return np.pad(np.degrees(2 * np.arctan2(apart, along)).round(12) / 90, (0, 1))
