"""The ends of a query: from what a user gives to the flat indices of open cells."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mazeway.cells import as_cells, describe
from mazeway.errors import MazeError
from mazeway.kernels.searcher import Indices
from mazeway.layout import bits_at
from mazeway.maze import Maze


class End(NamedTuple):
    """One end of a query as flat indices: all the cells `given`, and the `open` ones once each."""

    name: str
    given: Indices
    open: Indices

    @property
    def is_blocked(self) -> bool:
        return len(self.given) > 0 and not len(self.open)


def end_of(maze: Maze, name: str, cells: ArrayLike | None) -> End:
    if cells is None:
        question = maze.source.question
        raise MazeError(question or f"this maze has no {name} of its own: give one as (row, col).")
    given = maze.ground.layout.flatten(as_cells(name, cells, maze.shape))
    usable = given[~bits_at(maze.ground.blocked, given)]
    if len(usable) > 1:
        usable = usable[np.sort(np.unique(usable, return_index=True)[1])]
    return End(name, given, usable)


def why_blocked(maze: Maze, name: str, given: Indices) -> str:
    """Say in a sentence why none of these cells can be used."""
    inflated = maze.uninflated is not None and not bits_at(maze.uninflated, given).all()
    if len(given) > 1:
        return f"Every {name} is a wall{' or too close to one' if inflated else ''}."
    cell = describe(maze.ground.layout.unflatten(given)[0])
    return f"The {name} {cell} is {'too close to ' if inflated else ''}a wall."
