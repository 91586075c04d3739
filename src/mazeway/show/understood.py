"""A drawing of how a picture was read, to check a surprising result."""

import numpy as np
from PIL import Image

from mazeway.model import Maze
from mazeway.show import palette
from mazeway.show.layout import layout_of
from mazeway.show.mosaic import paint, resized, size_of
from mazeway.show.original import outside_of, picture_of
from mazeway.show.picture import background, draw_ends, draw_rules

SHOW_THROUGH = 0.15
"""How much of the original is seen, so that a wall that was missed can be told from a gap."""


def understood(maze: Maze, *, longest: int | None = None) -> Image.Image:
    """Draw the walls dark, the floor white, the outside grey, and any ends that were found."""
    size = size_of(layout_of(maze), longest)
    if picture := picture_of(maze):
        indices = maze.walls.astype(np.uint8) + outside_of(maze)
        reading = resized(paint(indices, [palette.FLOOR, palette.WALL, palette.CLOSED]), size)
        image = Image.blend(reading, resized(picture.image, size), SHOW_THROUGH)
    else:
        image = background(maze, longest=longest)
    draw_ends(draw_rules(image, maze), maze, bold=True)
    return image
