"""Maps with land and water, where a route must stay on the one that it starts on."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mazeway.model.grid.lattice import Bitmap, Lattice, Mask

if TYPE_CHECKING:
    from mazeway.model.maze import Maze


@dataclass(frozen=True, eq=False)
class Shore:
    """An `allow` function that keeps a route on land, or on water.

    The maze fills in `walls` and `cut_corners`. The latter is None for moves that do not pass
    beside other cells.
    """

    water: Mask
    walls: Bitmap | None = None
    cut_corners: str | None = None

    def among(self, walls: Bitmap, lattice: Lattice) -> "Shore | None":
        """Return this rule for a maze with these walls and moves, or None if its shape differs."""
        if lattice.shape != self.water.shape:
            return None
        corners = lattice.rules.cut_corners if lattice.rules.moves in (4, 8, 16) else None
        is_same = self.walls and self.walls.equals(walls) and corners == self.cut_corners
        return self if is_same else Shore(self.water, walls, corners)

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        """0 for land, 1 for water and -1 for a wall."""
        return np.where(self.walls.unpack() if self.walls else False, np.int8(-1), self.water)

    def __call__(self, a: Any, b: Any) -> Mask:
        kinds, kind = self.kinds, self.kinds[a]
        if self.cut_corners is None:
            return np.asarray(kind == kinds[b])
        sides = np.reshape(kinds.shape, (2, 1))
        step = np.subtract(b, a)
        step -= np.sign(step) * sides * (np.abs(step) > 2)  # across a seam
        is_knight = (np.abs(step) == 2).any(axis=0)
        half = np.where(is_knight, np.trunc(step / 2).astype(int), step * [[1], [0]])
        first, second = (kinds[*(cells % sides)] == kind for cells in (a + half, b - half))
        corners = {"always": True, "one": first | second}.get(self.cut_corners, False)
        return np.asarray((kind == kinds[b]) & (first & second | corners & ~is_knight))


def land_of(maze: "Maze") -> "Maze | None":
    """Return the land as a plain grid, or None if the maze has other rules than its shore."""
    shore = maze.allow
    if not isinstance(shore, Shore) or not maze._lattice.is_square_2d:
        return None
    if len(maze._step_rules) > 1 or maze._body:
        return None
    return maze.replace(walls=maze.walls | shore.water, allow=None)
