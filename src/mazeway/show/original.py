"""What a maze remembers of the picture that it was read from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mazeway.model import Bitmap, Mask, Maze, MazeSpec

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True, eq=False)
class Picture:
    """An upright, opaque picture with one pixel for each cell of its maze.

    `blocked` are the walls that were read in it, and `outside` those of them that are closed for
    lying outside the maze. `corridor` is the usual width of a corridor, in pixels.
    """

    image: "Image"
    blocked: Bitmap
    corridor: float = 1.0
    outside: Bitmap | None = None


def picture_of(maze: MazeSpec) -> Picture | None:
    """Return the picture that the maze was read from, if it was and its cells are still squares."""
    original = maze.source.original
    return original if isinstance(original, Picture) and not maze._lattice.moves.hexagons else None


def outside_of(maze: Maze) -> Mask:
    """Find the walls that are closed only for lying outside the maze in its picture."""
    picture = picture_of(maze)
    if picture and picture.outside is not None:
        return picture.outside.unpack() & maze.walls
    return np.broadcast_to(False, maze.shape)


def corridor_of(maze: MazeSpec) -> float:
    """Return the width of the maze's corridors, in cells."""
    picture = picture_of(maze)
    return picture.corridor if picture else 1.0
