"""Draw one step of a search as a picture, for animations, comparisons and notebooks."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from mazeway.model import Maze, Route
from mazeway.show import palette
from mazeway.show.line import line_of
from mazeway.show.mosaic import enlarge, paint
from mazeway.show.original import picture_of
from mazeway.show.picture import background, draw_ends, draw_line, draw_rules, with_avoided_cells
from mazeway.show.placement import Pair, placement_of
from mazeway.show.replay import Replay

TINTS = (palette.FLOOR, *palette.FRONTIER, *palette.EXPLORED)
"""The colour of each `CellState`."""

TINT_OPACITY = 0.72
"""The opacity of a tint over costs or a picture, which should remain visible."""

MIN_RING_PIXELS = 5
"""With fewer pixels per cell, the current cell gets no ring."""


class Frames:
    """Draws the steps of one search, as images of this `(width, height)`.

    If `corners` is given, the line through those cells is drawn in place of the route.
    """

    def __init__(
        self, maze: Maze, route: Route, size: Pair, corners: ArrayLike | None = None
    ) -> None:
        maze = with_avoided_cells(maze, route)
        self.maze, self.route, self.line = maze, route, line_of(maze, route, corners)
        self.background = background(maze, size)
        self.placement = placement = placement_of(maze)
        (width, height), (rows, cols) = size, placement.shape
        self.replay = Replay(maze, route, (min(height, rows), min(width, cols)))
        has_plain_floor = maze.costs is None and not picture_of(maze) and not placement.is_projected
        opacity = 1 if has_plain_floor else TINT_OPACITY
        floor = Image.fromarray(placement.arrange(~maze.walls, False)).convert("L")
        floor = floor.resize(list(self.replay.grid.shape[::-1]), Image.Resampling.BOX)
        # The square root keeps the tint visible in pixels that are partly wall.
        self._alpha = (np.sqrt(np.asarray(floor) / 255) * 255 * opacity).astype(np.uint8)
        self._rules = None
        if maze.links or maze._step_rules:
            self._rules = draw_rules(Image.new("RGBA", size), maze)

    def tinted(self, step: int) -> Image.Image:
        """Draw the maze with the frontier and the visited cells of a step."""
        states, size = self.replay.seek(step), self.background.size
        alpha = enlarge(Image.fromarray(self._alpha * (states > 0)), self.placement, size, "L")
        tints = enlarge(paint(states.copy(), TINTS), self.placement, size)
        image = Image.composite(tints, self.background, alpha)
        if self._rules:
            image.paste(self._rules, mask=self._rules)
        return image

    def searching(self, step: int) -> Image.Image:
        """Draw a step, with the start, the goal and a ring around the current cell."""
        image = self.tinted(step)
        draw_ends(image, self.maze, self.route)
        pen, scale = ImageDraw.Draw(image), self.placement.scale(image.size)
        for slot in self.replay.head_slots(step) if scale >= MIN_RING_PIXELS else ():
            centre = self.placement.pixels(self.placement.centres_at(slot), image.size) - 0.5
            rim = max(1, round(scale / 7))
            pen.circle(centre.tolist(), 0.36 * scale, palette.FLOOR, palette.ROUTE, rim)
        return image

    def solved(self, fraction: float = 1) -> Image.Image:
        """Draw the last step, and the given fraction of the route."""
        image = self.tinted(self.replay.steps)
        draw_line(image, self.maze, self.line if fraction == 1 else self.line.first_part(fraction))
        draw_ends(image, self.maze, self.route)
        return image
