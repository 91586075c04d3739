"""Marks: characters in a text maze that name cells, such as `S` for the start."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, axis_names
from mazeway.model.grid.cells import Cells


class Symbols(NamedTuple):
    """The symbols of a text maze: a numeric code for each cell, and the code of each symbol."""

    cells: NDArray[Any]
    codes: Mapping[str, Any]

    def find(self, symbol: str) -> Cells:
        """Return the cells that have this symbol."""
        is_there = self.cells == self.codes[symbol] if symbol in self.codes else self.cells[:0]
        return np.argwhere(is_there).astype(np.int32)


def marked(marks: Mapping[str, Cells], name: str, mark: str, axes: int) -> Cells:
    """Return the cells of a mark, or raise `MazeError` if the maze has no such mark."""
    if mark in marks:
        return marks[mark]
    known = f" or one of its marks: {', '.join(map(repr, list(marks)[:12]))}" if marks else ""
    cell = ",".join(axis_names(axes))
    problem = f"is {mark!r:.60}, which marks no cell of this maze. Give {cell}{known}."
    raise MazeError(problem, subject=name)
