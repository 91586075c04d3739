"""A maze to print and solve with a pencil: thin walls, an entrance and an exit.

Walls are drawn as lines between the centres of neighbouring wall cells. That opens and closes no
passage, and makes the corridors nearly two cells wide.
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
from mazeway.show.svg import document
from mazeway.show.thick_walls import with_thick_walls

DPI = 300

PAPER, MARGINS = np.array([3508, 2480]), np.array([330, 200])
"""The height and width of A4 and its margins, in pixels. The arrows also fit on US Letter."""

MAX_SIDE = 201
"""The limit on cells per side. A corridor is then 1.4 mm wide: just enough for a sharp pencil."""

MAX_CELL_PIXELS = 100
"""In pixels. Without a limit, a small maze would have corridors an inch wide."""

WALL, MAX_WALL_PIXELS = 0.25, 14
"""A wall's width in cells, and its greatest width in pixels."""

ARROW = np.array([(-5, 0), (0, 3), (0, 1), (5, 1), (5, -1), (0, -1), (0, -3)]) * 9
"""The corners of an arrow that points into a gap, in pixels along and across its direction."""

ARROW_GAP = 75
"""Pixels from a gap to the middle of its arrow."""

BLACK, ROCK = (0, 0, 0), (228, 228, 228)
UP, DOWN, LEFT, RIGHT = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])

Pixels = NDArray[Any]
"""Positions on the page, as `(x, y)`."""


class Door(NamedTuple):
    """A start or goal, the gap in the outer wall that leads to it, and the outward direction."""

    end: Cells
    gap: Cells
    outward: Cells


class Worksheet:
    """A maze on a page, in portrait or landscape, whichever shows it larger.

    Attributes:
        size: the page's width and height, in pixels.
        shapes: the polygons of each colour. Solid areas of wall are grey, to save ink.
    """

    def __init__(self, maze: Maze) -> None:
        if reason := refusal(maze):
            raise MazeError(f"{reason}. Use .png.")
        self._is_doubled = bool(maze.walls_between)
        maze = with_thick_walls(maze) if self._is_doubled else maze
        ends = np.vstack(ends_of(maze, None))
        walls, self._corner = _with_outer_wall(maze.walls, ends)
        start, goal = ends - self._corner
        self._doors = [
            _open_door(walls, start, (UP, LEFT, RIGHT, DOWN)),
            _open_door(walls, goal, (DOWN, RIGHT, LEFT, UP)),
        ]
        span, room = np.subtract(walls.shape, 1), PAPER - 2 * MARGINS
        portrait = int(min(*room // span, MAX_CELL_PIXELS))
        landscape = int(min(*room[::-1] // span, MAX_CELL_PIXELS))
        paper = PAPER if portrait >= landscape else PAPER[::-1]
        self._cell_pixels = max(portrait, landscape)
        self._origin = (paper - span * self._cell_pixels) // 2
        self._half_width = max(1, round(min(WALL * self._cell_pixels, MAX_WALL_PIXELS) / 2))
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
        """Draw the page with a line through the maze, extended from each end to its gap."""
        page = self.puzzle().convert("RGB")
        pen, width = ImageDraw.Draw(page), round(min(0.7 * self._cell_pixels, 2 * MAX_WALL_PIXELS))
        runs = [(2 * run if self._is_doubled else run - 0.5) - self._corner for run in line.runs()]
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
        """Return the puzzle as SVG, with the page's size in millimetres."""
        width, height = self.size
        paths = (
            f'<path fill="{palette.css(colour)}" d="{"".join(map(_outline, shapes))}"/>'
            for colour, shapes in self.shapes.items()
        )
        paper = f'<rect width="{width}" height="{height}" fill="{palette.css(palette.FLOOR)}"/>'
        size = [f"{side / DPI * 25.4:.0f}mm" for side in self.size]
        return document([paper, *paths], size, self.size, "A maze to solve")

    def _pixels(self, cells: ArrayLike) -> Pixels:
        return np.asarray(np.multiply(cells, self._cell_pixels) + self._origin)[..., ::-1]

    def _boxes(self, runs: Cells, reach: tuple[int, int]) -> Iterator[Pixels]:
        """Yield a rectangle for each run of cells, extended by `reach` and the line's width."""
        border = np.array([[-1], [1]]) * self._half_width
        corners = self._pixels(runs + np.array([(0, 0), reach])) + border
        for (left, top), (right, bottom) in corners:
            yield np.array([(left, top), (right, top), (right, bottom), (left, bottom)])

    def _walls(self, walls: Mask, rock: Mask) -> Iterator[Pixels]:
        """Yield the walls as polygons. All are clockwise, so overlaps leave no hole in SVG."""
        across = walls[:, :-1] & walls[:, 1:] & ~(rock[:-1, 1:-1] & rock[1:, 1:-1])
        down = walls[:-1] & walls[1:] & ~(rock[1:-1, :-1] & rock[1:-1, 1:])
        around = np.pad(walls, 1)
        is_joined = around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:]
        yield from self._boxes(runs_of(across), (0, 1))
        yield from self._boxes(runs_of(down.T)[..., ::-1], (1, 0))
        yield from self._boxes(runs_of(walls & ~is_joined), (0, 0))
        half = self._half_width
        # Walls that touch only at a corner also block the way.
        falling = walls[:-1, :-1] & walls[1:, 1:] & ~walls[1:, :-1] & ~walls[:-1, 1:]
        rising = walls[1:, :-1] & walls[:-1, 1:] & ~walls[:-1, :-1] & ~walls[1:, 1:]
        for pairs, steps, sideways in (
            (falling, [(0, 0), (1, 1)], np.array([half, -half])),
            (rising, [(1, 0), (0, 1)], np.array([-half, -half])),
        ):
            for one, other in self._pixels(np.argwhere(pairs)[:, None] + steps):
                yield np.array([one + sideways, other + sideways, other - sideways, one - sideways])

    def _marks(self) -> Iterator[tuple[palette.Colour, Pixels]]:
        """Yield an arrow into the start's gap and one out of the goal's.

        An end with no gap gets a disc (the start) or a square (the goal). The start's arrow is
        coloured too, unless it is where a reader looks first: above and left of the goal.
        """
        is_start_first = (self._doors[0].gap <= self._doors[1].gap).all()
        styles = (1, 24, palette.START), (-1, 4, palette.GOAL)
        for (end, gap, outward), (sign, corners, colour) in zip(self._doors, styles, strict=True):
            if outward.any():
                arrow = ARROW * (sign, 1) + (ARROW_GAP, 0)
                ink = BLACK if is_start_first or sign < 0 else colour
                yield ink, self._pixels(gap) + arrow @ [outward[::-1], outward]
            else:
                angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners
                ring = np.column_stack([np.cos(angles), np.sin(angles)])
                yield colour, (self._pixels(end) + 0.6 * self._cell_pixels * ring).round()


def refusal(maze: Maze) -> str | None:
    """Return the reason why a maze cannot be a worksheet, or None if it can."""
    least, greatest = maze.cost_range or (1, 1)
    if features := unsupported_features(maze, ["walls_between", "any-angle moves"]):
        return f"a worksheet cannot show a maze with {features}"
    if least < greatest:
        return "a worksheet cannot show costs"
    if maze.moves == 8 and maze.cut_corners != "never":
        return "a worksheet cannot show diagonal moves that cut corners"
    if max(maze.shape) > (most := MAX_SIDE // 2 if maze.walls_between else MAX_SIDE):
        return "a worksheet has room for {} cells a side, not {:,} x {:,}".format(most, *maze.shape)
    if any(len(cells) != 1 or maze._wall_bits.at(cells).any() for cells in ends_of(maze, None)):
        return "a worksheet needs one start and one goal, and neither on a wall"
    return None


def _with_outer_wall(walls: Mask, ends: Cells) -> tuple[Mask, Cells]:
    """Crop or pad the maze to an outer wall one cell thick, which may contain the ends.

    Returns the new walls, and the position of their top left cell in the maze.
    """
    floor = ~walls
    floor[tuple(ends.T)] = False
    inner = np.argwhere(floor) if floor.any() else ends
    cells = np.vstack([inner.min(axis=0) - 1, inner.max(axis=0) + 1, ends])
    (top, left), (bottom, right) = cells.min(axis=0), cells.max(axis=0)
    padded = np.pad(walls, 1, constant_values=True)
    return padded[top + 1 : bottom + 2, left + 1 : right + 2], cells.min(axis=0)


def _open_door(walls: Mask, end: Cells, directions: tuple[Cells, ...]) -> Door:
    """Open the shortest straight tunnel from an end to the outside that touches no other floor."""
    padded, tunnels = np.pad(walls, 1, constant_values=True), []
    for outward in directions:
        to_edges = np.where(outward > 0, np.subtract(walls.shape, 1) - end, end)
        length = int(to_edges @ np.abs(outward))
        cells = end + np.arange(1, length + 1)[:, None] * outward
        around = cells[:, None] + 1 + [0 * outward, outward[::-1], -outward[::-1]]
        if padded[tuple(around.T)].all():
            tunnels.append((cells, outward))
    if not tunnels:
        return Door(end, end, 0 * end)
    cells, outward = min(tunnels, key=lambda tunnel: len(tunnel[0]))
    walls[tuple(cells.T)] = False
    return Door(end, end + len(cells) * outward, outward)


def _outline(polygon: Pixels) -> str:
    return f"M{' '.join(f'{x:g},{y:g}' for x, y in polygon.tolist())}z"
