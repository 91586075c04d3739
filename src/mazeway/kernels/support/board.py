"""A maze in the form that kernels read."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeway.model.grid.lattice import Bits, Lattice
from mazeway.model.grid.moves import MoveTable
from mazeway.model.grid.steps import Arcs

UNLIMITED = 2**62
"""Bytes of memory."""


class Board(NamedTuple):
    """Flat arrays on a lattice.

    Attributes:
        walls: one bit a cell, lowest first, in whole 64-bit words.
        costs: uint8, float32 or float64; None where every open cell costs `least`.
        enter: the share of a step's price that the cell entered sets; the cell left sets the rest.
        cheapest, dearest: the extremes of a step's cost.
        least_price: times the lattice's heuristic, this never exceeds the cost of a route.
        allowed, step_costs: as in a `StepRule`.
        heights, slope: flat heights, and the name in `SLOPES` of what a grade costs.
        is_symmetric: whether `allowed` treats each step and its opposite alike.
        has_body: whether a line must keep between open centres, as after `inflate` or `fit`.
        backward: whether every step is taken from its head to its tail.
    """

    lattice: Lattice
    walls: Bits
    costs: NDArray[Any] | None
    least: float
    greatest: float
    enter: float
    cheapest: float
    dearest: float
    least_price: float
    allowed: NDArray[np.uint8] | None = None
    step_costs: NDArray[np.float64] | None = None
    arcs: Arcs | None = None
    turn: float = 0.0
    backward: bool = False
    heights: NDArray[Any] | None = None
    slope: str | None = None
    is_symmetric: bool = True
    has_body: bool = False

    @property
    def size(self) -> int:
        return self.lattice.size

    @property
    def moves(self) -> MoveTable:
        return self.lattice.moves

    @property
    def is_square_2d(self) -> bool:
        return self.lattice.is_square_2d and self.allowed is None and not self.turn

    @property
    def on_terrain(self) -> bool:
        """Whether steps have their lengths on the ground, or pay for their slopes."""
        return bool(self.lattice.metric or self.slope)

    @property
    def is_reversible(self) -> bool:
        """Whether each step has an opposite, so that one table of moves serves both ways."""
        is_plain = self.is_symmetric and self.arcs is None and not self.turn
        return is_plain and self.heights is None and self.moves.opposites is not None

    @property
    def equal_steps(self) -> bool:
        """Whether every step costs the same, so that the fewest moves are the shortest."""
        return self.cheapest == self.dearest and not self.turn

    def reverse(self) -> "Board":
        """Return the board for a search that follows routes from their last cell."""
        backward = not self.backward and not self.is_reversible
        return self._replace(enter=1 - self.enter, backward=backward)
