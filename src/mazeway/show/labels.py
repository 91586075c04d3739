"""A short text for each cell of any grid, set out as the cells lie."""

import math

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Maze, MazeSpec
from mazeway.show.layout import Layout

COLUMNS = 80
"""Layers are set side by side as far as they fit in this width."""


def text_layout(maze: MazeSpec, width: int = 1) -> Layout:
    """Characters cannot show depth, so a volume is set out slice by slice."""
    return Layout(maze._lattice, (math.inf, COLUMNS), width, project=False)


def draw_labels(maze: MazeSpec, labels: NDArray[np.str_]) -> str:
    """Set out the labels flush right, and a space apart."""
    length = int(np.char.str_len(labels).max())
    width = length // text_layout(maze).span[1] + 1
    return set_out(maze, np.char.rjust(labels, length).astype(f"U{length}"), width)


def set_out(maze: MazeSpec, labels: NDArray[np.str_], width: int) -> str:
    """Write each cell's label at its first spot, where a spot is `width` characters wide."""
    layout, length = text_layout(maze, width), labels.itemsize // 4
    chars = np.ascontiguousarray(labels).view(np.uint32).reshape(*labels.shape, length)
    sheet = np.full((layout.shape[0], layout.shape[1] * width + length), ord(" "), np.uint32)
    rows, cols = np.nonzero(layout.firsts)
    for at in range(length):
        sheet[rows, cols * width + at] = layout.arrange(chars[..., at], 0)[rows, cols]
    for text, (row, col), _ in layout.captions():
        sheet[row - 1, col * width :][: len(text)] = list(text.encode())
    lines = sheet.view(f"U{sheet.shape[1]}").ravel().tolist()
    return "\n".join(map(str.rstrip, lines)).rstrip()


def has_prices(maze: Maze) -> bool:
    """Say whether a route's cost may be another thing than its length, and so has no unit."""
    return (
        maze.costs is not None
        or bool(maze.turn or maze.links)
        or "step_cost" in maze._step_rules
        or maze.heights is not None
    )
