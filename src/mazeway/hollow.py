"""A maze without its cells, to stand for one that is too large to hold."""

from typing import Any

import numpy as np

from mazeway.cells import Shape
from mazeway.errors import MazeError
from mazeway.ground import Ground
from mazeway.layout import Layout
from mazeway.maze import Maze

MAX_SIDE = 2_000_000_000
"""Rows and columns are 32-bit."""


def check_grid(shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    """Refuse an array that is no grid of numbers, before any of it is read."""
    if dtype.kind not in "biuf":
        raise MazeError(f"this array holds {dtype.name} values, but a maze holds real numbers.")
    if len(shape) != 2 or not all(side >= 1 for side in shape):
        raise MazeError(f"this array has the shape {shape}, but a maze has rows and columns.")


def hollow(shape: Shape) -> Maze:
    """Return a maze that can take rules, ends and a source, but cannot be searched or drawn."""
    if max(shape) > MAX_SIDE:
        raise MazeError(f"a side of {max(shape):,} cells is past the limit of {MAX_SIDE:,}.")
    maze = Maze([[0]])
    maze._set(ground=Ground(Layout(*shape), None, np.empty(0, np.uint8)))
    return maze
