"""Print a short label for each cell of any grid, arranged as the cells are."""

import math

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Maze, MazeSpec
from mazeway.show.placement import Placement

COLUMNS = 80
"""Layers are printed side by side while they fit in this many characters."""


def text_placement(maze: MazeSpec, width: int = 1) -> Placement:
    """Return the placement of a maze as text. A volume is printed slice by slice."""
    return Placement(maze._lattice, (math.inf, COLUMNS), width, project=False)


def draw_labels(maze: MazeSpec, labels: NDArray[np.str_]) -> str:
    """Return the labels as text, aligned to the right and separated by spaces."""
    length = int(np.char.str_len(labels).max())
    width = length // text_placement(maze).span[1] + 1
    return arrange_labels(maze, np.char.rjust(labels, length).astype(f"U{length}"), width)


def arrange_labels(maze: MazeSpec, labels: NDArray[np.str_], width: int) -> str:
    """Return text with each label at its cell's first slot. A slot is `width` characters wide."""
    placement, length = text_placement(maze, width), labels.itemsize // 4
    chars = np.ascontiguousarray(labels).view(np.uint32).reshape(*labels.shape, length)
    sheet = np.full((placement.shape[0], placement.shape[1] * width + length), ord(" "), np.uint32)
    rows, cols = np.nonzero(placement.first_slots)
    for at in range(length):
        sheet[rows, cols * width + at] = placement.arrange(chars[..., at], 0)[rows, cols]
    for text, (row, col), _ in placement.captions():
        sheet[row - 1, col * width :][: len(text)] = list(text.encode())
    lines = sheet.view(f"U{sheet.shape[1]}").ravel().tolist()
    return "\n".join(map(str.rstrip, lines)).rstrip()


def has_prices(maze: Maze) -> bool:
    """Return True if a route's cost can differ from its length, and so has no unit."""
    return (
        maze.costs is not None
        or bool(maze.turn or maze.links)
        or "step_cost" in maze._step_rules
        or maze.heights is not None
    )
