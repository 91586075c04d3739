"""A maze to print and solve with a pencil: thin walls, a way in and a way out.

Lines join the centres of neighbouring walls. That keeps every way open and every other shut, and
leaves the corridors nearly two cells wide.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont

from mazeway.errors import MazeError
from mazeway.model import Cells, Mask, Maze, unsupported_features
from mazeway.show import palette
from mazeway.show.line import Line, ends_of
from mazeway.show.mosaic import runs_of

DPI = 300

PAPER, MARGINS = np.array([3508, 2480]), np.array([330, 200])
"""Down and across A4, in pixels. The margins hold the arrows, also on US Letter's shorter page."""

LONGEST = 201
"""Cells a side. A corridor is then 1.4 mm wide, which a sharp pencil can just follow."""

WIDEST_CELL = 100
"""Pixels, so that a small maze does not fill the page with corridors an inch wide."""

WALL, THICKEST_WALL = 0.25, 14
"""A wall's width in cells, and in pixels at most."""

ARROW = np.array([(-5, 0), (0, 3), (0, 1), (5, 1), (5, -1), (0, -1), (0, -3)]) * 9
"""The corners of an arrow into a gap, in pixels: away from the gap, and aside."""

ARROW_GAP = 75
"""Pixels from a gap to the middle of its arrow."""

BLACK, ROCK = (0, 0, 0), (228, 228, 228)
UP, DOWN, LEFT, RIGHT = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])

Pixels = NDArray[Any]
"""Positions on the page, as `(x, y)`."""


class Door(NamedTuple):
    """An end, the gap in the outer wall that leads to it, and the step from there to outside."""

    end: Cells
    gap: Cells
    out: Cells


class Worksheet:
    """Sets a maze out on a page, upright or on its side, whichever shows it larger.

    Attributes:
        size: the page's width and height, in pixels.
        shapes: the polygons of each colour. Solid rock is grey, which saves ink.
    """

    def __init__(self, maze: Maze) -> None:
        if why := refusal(maze):
            raise MazeError(f"{why}. Use .png.")
        ends = np.vstack(ends_of(maze, None))
        walls, self._corner = _framed(maze.walls, ends)
        start, goal = ends - self._corner
        self._doors = [
            _dig(walls, start, (UP, LEFT, RIGHT, DOWN)),
            _dig(walls, goal, (DOWN, RIGHT, LEFT, UP)),
        ]
        span, room = np.subtract(walls.shape, 1), PAPER - 2 * MARGINS
        upright, lying = (int(min(*each // span, WIDEST_CELL)) for each in (room, room[::-1]))
        paper, self._cell = PAPER if upright >= lying else PAPER[::-1], max(upright, lying)
        self._origin = (paper - span * self._cell) // 2
        self._pen = max(1, round(min(WALL * self._cell, THICKEST_WALL) / 2))
        self.size = int(paper[1]), int(paper[0])
        rock = walls[:-1, :-1] & walls[1:, :-1] & walls[:-1, 1:] & walls[1:, 1:]
        self.shapes = {ROCK: list(self._boxes(runs_of(rock), (1, 1)))} if rock.any() else {}
        self.shapes[BLACK] = list(self._walls(walls, np.pad(rock, 1)))
        for colour, mark in self._marks():
            self.shapes.setdefault(colour, []).append(mark)

    def puzzle(self) -> Image.Image:
        """Draw the page, with one bit a pixel if it is all black and white."""
        page = Image.new("RGB" if len(self.shapes) > 1 else "1", self.size, "white")
        pen = ImageDraw.Draw(page)
        for colour, shapes in self.shapes.items():
            for shape in shapes:
                pen.polygon(shape.ravel().tolist(), palette.css(colour))
        return page

    def answer(self, line: Line) -> Image.Image:
        """Draw the page with a line through the maze. Where it meets an end, it leads outside."""
        page = self.puzzle().convert("RGB")
        pen, width = ImageDraw.Draw(page), round(min(0.7 * self._cell, 2 * THICKEST_WALL))
        runs = [run - 0.5 - self._corner for run in line.runs()]
        tips = {tuple(run[at]) for run in runs for at in (0, -1)}
        runs += [np.array(door[:2]) for door in self._doors if tuple(door.end) in tips]
        for run in map(self._pixels, runs):
            pen.line(run.ravel().tolist(), palette.ROUTE, width)
            for point in run.tolist():
                pen.circle(point, (width - 1) / 2, palette.ROUTE)
        title = self.size[0] / 2, max(2 * ARROW_GAP, self._origin[0] - 2 * ARROW_GAP)
        words = "Answer" if line.points.size else "There is no way through"
        pen.text(title, words, palette.ROUTE, ImageFont.load_default(64), "md")
        return page

    def svg(self) -> str:
        """Write the puzzle as SVG, of the page's own size."""
        width, height = self.size
        paths = (
            f'<path fill="{palette.css(colour)}" d="{"".join(map(_outline, shapes))}"/>'
            for colour, shapes in self.shapes.items()
        )
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width / DPI * 25.4:.0f}mm" '
            f'height="{height / DPI * 25.4:.0f}mm" viewBox="0 0 {width} {height}" role="img" '
            'aria-label="A maze to solve">'
        )
        paper = f'<rect width="{width}" height="{height}" fill="{palette.css(palette.FLOOR)}"/>'
        return "\n".join([opening, paper, *paths, "</svg>\n"])

    def _pixels(self, cells: ArrayLike) -> Pixels:
        return np.asarray(np.multiply(cells, self._cell) + self._origin)[..., ::-1]

    def _boxes(self, runs: Cells, reach: tuple[int, int]) -> Iterator[Pixels]:
        """Cover each run of cells, and `reach` beyond its last, with the pen's width to spare."""
        corners = self._pixels(runs + np.array([(0, 0), reach])) + np.array([[-1], [1]]) * self._pen
        for (left, top), (right, bottom) in corners:
            yield np.array([(left, top), (right, top), (right, bottom), (left, bottom)])

    def _walls(self, walls: Mask, rock: Mask) -> Iterator[Pixels]:
        """Every polygon runs clockwise, so that those that overlap leave no hole in one path."""
        across = walls[:, :-1] & walls[:, 1:] & ~(rock[:-1, 1:-1] & rock[1:, 1:-1])
        down = walls[:-1] & walls[1:] & ~(rock[1:-1, :-1] & rock[1:-1, 1:])
        around = np.pad(walls, 1)
        posts = walls & ~(
            around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:]
        )
        yield from self._boxes(runs_of(across), (0, 1))
        yield from self._boxes(runs_of(down.T)[..., ::-1], (1, 0))
        yield from self._boxes(runs_of(posts), (0, 0))
        pen = self._pen
        # Walls that touch only at a corner shut the way too.
        falling = walls[:-1, :-1] & walls[1:, 1:] & ~walls[1:, :-1] & ~walls[:-1, 1:]
        rising = walls[1:, :-1] & walls[:-1, 1:] & ~walls[:-1, :-1] & ~walls[1:, 1:]
        for pairs, steps, aside in (
            (falling, [(0, 0), (1, 1)], np.array([pen, -pen])),
            (rising, [(1, 0), (0, 1)], np.array([-pen, -pen])),
        ):
            for one, other in self._pixels(np.argwhere(pairs)[:, None] + steps):
                yield np.array([one + aside, other + aside, other - aside, one - aside])

    def _marks(self) -> Iterator[tuple[palette.Colour, Pixels]]:
        """Point into the start's gap and out of the goal's. With no gap, draw a disc, a square."""
        looks = (1, 24, palette.START), (-1, 4, palette.GOAL)
        for (end, gap, out), (way, corners, colour) in zip(self._doors, looks, strict=True):
            if out.any():
                arrow = ARROW * (way, 1) + (ARROW_GAP, 0)
                yield BLACK, self._pixels(gap) + arrow @ [out[::-1], out]
            else:
                angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners
                ring = np.column_stack([np.cos(angles), np.sin(angles)])
                yield colour, (self._pixels(end) + 0.6 * self._cell * ring).round()


def refusal(maze: Maze) -> str | None:
    """Say why a maze cannot be a worksheet, if it cannot."""
    least, greatest = maze.cost_range or (1, 1)
    if beyond := unsupported_features(maze):
        return f"a worksheet cannot show a maze with {beyond}"
    if least < greatest:
        return "a worksheet cannot show costs"
    if maze.moves == 8 and maze.cut_corners != "never":
        return "a worksheet has no way past a corner"
    if max(maze.shape) > LONGEST:
        return "a worksheet has room for {} cells a side, not {:,} x {:,}".format(
            LONGEST, *maze.shape
        )
    if any(len(cells) != 1 or maze._wall_bits.at(cells).any() for cells in ends_of(maze, None)):
        return "a worksheet needs one start and one goal, and neither on a wall"
    return None


def _framed(walls: Mask, ends: Cells) -> tuple[Mask, Cells]:
    """Give the floor an outer wall of one cell, and say where that begins. An end may be in it."""
    floor = ~walls
    floor[tuple(ends.T)] = False
    inner = np.argwhere(floor) if floor.any() else ends
    cells = np.vstack([inner.min(axis=0) - 1, inner.max(axis=0) + 1, ends])
    (top, left), (bottom, right) = cells.min(axis=0), cells.max(axis=0)
    padded = np.pad(walls, 1, constant_values=True)
    return padded[top + 1 : bottom + 2, left + 1 : right + 2], cells.min(axis=0)


def _dig(walls: Mask, end: Cells, ways: tuple[Cells, ...]) -> Door:
    """Open the shortest straight way from an end to the outside that touches no other floor."""
    padded, tunnels = np.pad(walls, 1, constant_values=True), []
    for out in ways:
        length = int(np.where(out > 0, np.subtract(walls.shape, 1) - end, end) @ np.abs(out))
        cells = end + np.arange(1, length + 1)[:, None] * out
        around = cells[:, None] + 1 + [0 * out, out[::-1], -out[::-1]]
        if padded[tuple(around.T)].all():
            tunnels.append((cells, out))
    if not tunnels:
        return Door(end, end, 0 * end)
    cells, out = min(tunnels, key=lambda tunnel: len(tunnel[0]))
    walls[tuple(cells.T)] = False
    return Door(end, end + len(cells) * out, out)


def _outline(polygon: Pixels) -> str:
    return f"M{' '.join(f'{x:g},{y:g}' for x, y in polygon.tolist())}z"
