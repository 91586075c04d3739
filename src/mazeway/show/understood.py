"""Draw how a picture was read, so that a user can check a surprising result."""

import numpy as np
from PIL import Image

from mazeway.model import Maze
from mazeway.show import palette
from mazeway.show.mosaic import paint, resized
from mazeway.show.original import outside_of, picture_of
from mazeway.show.picture import background, draw_ends, draw_rules, picture_size

ORIGINAL_OPACITY = 0.15
"""The opacity of the original picture, which reveals any wall that the reader missed."""


def understood(maze: Maze) -> Image.Image:
    """Draw the walls dark, the floor white, the outside grey, and any ends that were found."""
    size = picture_size(maze)
    if picture := picture_of(maze):
        indices = maze.walls.astype(np.uint8) + outside_of(maze)
        reading = resized(paint(indices, [palette.FLOOR, palette.WALL, palette.CLOSED]), size)
        image = Image.blend(reading, resized(picture.image, size), ORIGINAL_OPACITY)
    else:
        image = background(maze, size)
    draw_ends(draw_rules(image, maze), maze, bold=True)
    return image
