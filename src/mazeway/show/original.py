"""The picture that a maze was read from, kept so that routes can be drawn on it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mazeway.model import Bitmap, Mask, Maze, MazeSpec

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True, eq=False)
class Picture:
    """An upright, opaque picture with one pixel for each cell of its maze.

    Attributes:
        image: the picture.
        blocked: the walls that were found in it.
        corridor: the typical width of a corridor, in pixels.
        outside: the cells that count as walls only because they lie outside the maze.
    """

    image: "Image"
    blocked: Bitmap
    corridor: float = 1.0
    outside: Bitmap | None = None


def picture_of(maze: MazeSpec) -> Picture | None:
    """Return the picture that the maze was read from, or None. A hexagonal maze has none."""
    original = maze._source.original
    return original if isinstance(original, Picture) and not maze._lattice.moves.hexagons else None


def outside_of(maze: Maze) -> Mask:
    """Return True for the cells that are walls only because they lie outside a picture's maze."""
    picture = picture_of(maze)
    if picture and picture.outside is not None:
        return picture.outside.unpack() & maze.walls
    return np.broadcast_to(False, maze.shape)


def corridor_width(maze: MazeSpec) -> float:
    """Return the width of the maze's corridors, in cells."""
    picture = picture_of(maze)
    return picture.corridor if picture else 1.0
