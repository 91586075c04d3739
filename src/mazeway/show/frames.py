"""One moment of a search as a picture, for animations, comparisons and notebooks."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from mazeway.model import Cell, Maze, Route
from mazeway.show import palette
from mazeway.show.layout import layout_of
from mazeway.show.line import line_of
from mazeway.show.mosaic import enlarge, paint
from mazeway.show.original import picture_of
from mazeway.show.picture import as_searched, background, draw_ends, draw_line, draw_rules
from mazeway.show.replay import Replay

TINTS = (palette.FLOOR, *palette.FRONTIER, *palette.EXPLORED)
"""The colour of each `CellState`."""

TINT_OPACITY = 0.72
"""The strength of a tint over ground that has something to show: costs, or a picture."""


class Frames:
    """Draws the steps of one search, at most `longest` pixels a side, or else just `pixels`.

    A line through `corners`, if they are given, takes the route's place.
    """

    def __init__(
        self,
        maze: Maze,
        route: Route,
        longest: int,
        corners: ArrayLike | None = None,
        pixels: int | None = None,
    ) -> None:
        maze = as_searched(maze, route)
        self.maze, self.route, self.line = maze, route, line_of(maze, route, corners)
        self.background = background(maze, longest=longest, pixels=pixels)
        self.layout = layout = layout_of(maze)
        (width, height), (rows, cols) = self.background.size, layout.shape
        self.replay = Replay(maze, route, (min(height, rows), min(width, cols)))
        is_bare = maze.costs is None and not picture_of(maze) and not layout.is_projected
        strength = 1 if is_bare else TINT_OPACITY
        floor = Image.fromarray(layout.arrange(~maze.walls, False)).convert("L")
        floor = floor.resize(list(self.replay.grid.shape[::-1]), Image.Resampling.BOX)
        # Where a pixel is part wall, a tint in proportion would be lost in the grey.
        self._cover = (np.sqrt(np.asarray(floor) / 255) * 255 * strength).astype(np.uint8)
        self._rules = None
        if maze.links or maze._step_rules:
            self._rules = draw_rules(Image.new("RGBA", (width, height)), maze)

    def tinted(self, step: int) -> Image.Image:
        """Draw the maze with the frontier and the visited cells of a step."""
        states, size = self.replay.seek(step), self.background.size
        cover = enlarge(Image.fromarray(self._cover * (states > 0)), self.layout, size, "L")
        tints = enlarge(paint(states.copy(), TINTS), self.layout, size)
        image = Image.composite(tints, self.background, cover)
        if self._rules:
            image.paste(self._rules, mask=self._rules)
        return image

    def searching(self, step: int) -> Image.Image:
        """Draw a step, with the ends and a ring where the search stands."""
        image = self.tinted(step)
        draw_ends(image, self.maze, self.route, bold=True)
        for head in self.replay.head_spots(step):
            self._ring(image, head)
        return image

    def solved(self, share: float = 1) -> Image.Image:
        """Draw the last step and a `share` of the route."""
        image = self.tinted(self.replay.steps)
        draw_line(image, self.maze, self.line if share == 1 else self.line.first_part(share))
        draw_ends(image, self.maze, self.route, bold=True)
        return image

    def _ring(self, image: Image.Image, spot: Cell) -> None:
        scale = self.layout.scale(image.size)
        if scale >= 5:
            centre = (self.layout.pixels(self.layout.centres_at(spot), image.size) - 0.5).tolist()
            rim = max(1, round(scale / 7))
            ImageDraw.Draw(image).circle(centre, 0.36 * scale, palette.FLOOR, palette.ROUTE, rim)
