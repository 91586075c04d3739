"""Water beside land. To a walker the water is a wall, and so is the land to a boat."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.model.lattice import Mask
from mazeway.model.maze import Maze


@dataclass(frozen=True, eq=False)
class Shore:
    """An `allow` that keeps a route to one side. `kinds` has 0 for land, 1 for water, -1 for wall.

    `cut_corners` is None for moves that pass no other cells.
    """

    kinds: NDArray[np.int8]
    cut_corners: str | None

    def __call__(self, a: Any, b: Any) -> Mask:
        kinds, own = self.kinds, self.kinds[a]
        if self.cut_corners is None:
            return np.asarray(own == kinds[b])
        sides = np.reshape(kinds.shape, (2, 1))
        step = np.subtract(b, a)
        step -= np.sign(step) * sides * (np.abs(step) > 2)  # across a seam
        is_long = (np.abs(step) == 2).any(axis=0)
        half = np.where(is_long, np.trunc(step / 2).astype(int), step * [[1], [0]])
        first, second = (kinds[*(cells % sides)] == own for cells in (a + half, b - half))
        corners = {"always": True, "one": first | second}.get(self.cut_corners, False)
        return np.asarray((own == kinds[b]) & (first & second | corners & ~is_long))


def land_of(maze: Maze) -> Maze | None:
    """If a shore is all that keeps a maze from being a plain grid, return its land as one."""
    shore = maze.allow
    if not isinstance(shore, Shore) or shore.cut_corners != maze.cut_corners:
        return None
    if not maze.lattice.is_planar or len(maze.step_rules) > 1 or maze.uninflated:
        return None
    return maze.replace(walls=maze.walls | (shore.kinds != 0), allow=None)
