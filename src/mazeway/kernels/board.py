"""A maze as kernels take it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

MOVES = ((-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (-1, 1), (1, -1))
"""Up, down, left, right, then the diagonals. The opposite of move `m` is `m ^ 1`."""


@dataclass(frozen=True, eq=False)
class Board:
    """A flat grid inside a border of walls, and its table of moves.

    Attributes:
        walls: one bit a cell, lowest first, in whole 64-bit words.
        costs: uint8, float32 or float64; None where every open cell costs `least`.
        leave, enter: the shares of a step's price that its two cells set.
        lengths: the length of each of the first 4 or 8 of `MOVES`.
        legal: for each set of straight moves that hit a wall, the set of moves that the corner
            rule leaves. A set is a bit mask.
    """

    rows: int
    cols: int
    walls: NDArray[np.uint8]
    costs: NDArray[Any] | None
    least: float
    greatest: float
    leave: float
    enter: float
    lengths: tuple[float, ...]
    legal: bytes

    @property
    def size(self) -> int:
        """The number of cells, border included."""
        return (self.rows + 2) * (self.cols + 2)

    @property
    def equal_steps(self) -> bool:
        """Whether every step costs the same, so that the fewest moves are the shortest."""
        return self.costs is None and (len(set(self.lengths)) == 1 or self.least == 0)
