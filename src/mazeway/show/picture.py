"""Any maze as a picture, with or without a route.

`render` makes the whole picture. An animation builds its frames from the parts: `background`, then
its own cells, then `draw_rules`, `draw_line` and `draw_ends`, which scale to the image.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

from mazeway.model import Lattice, Maze, MazeSpec, Route
from mazeway.search.queries.avoiding import walls_with
from mazeway.show import palette
from mazeway.show.barriers import THICKNESS, barriers_of
from mazeway.show.layout import Layout, Points, layout_of
from mazeway.show.line import Line, ends_of, line_of, line_width, link_ends, mark_radius
from mazeway.show.mosaic import captioned, paint, size_of, with_gaps
from mazeway.show.original import corridor_of, picture_of

SMOOTH_ZOOM, SMOOTH_PIXELS = 3, 40_000_000
"""Pillow draws hard edges, so lines are drawn this much larger, on at most this many pixels."""

SHADES, CLOSED, WALL = 254, 254, 255
"""The indices of a palette: so many shades from 0, and then two colours."""

DEPTH = 0.8
"""How dark a line of sight through nothing but walls is, so that a route shows on it."""

DOT_SPACING = 2.5
"""Between the dots of a jump, in their own widths."""


def render(
    maze: Maze,
    route: Route | None = None,
    *,
    corners: ArrayLike | None = None,
    longest: int | None = None,
    pixels: int | None = None,
) -> Image.Image:
    """Draw the maze, its ends and the route, or the line through `corners` in the route's place.

    `longest` bounds the longer side and `pixels` sets it; without them, no cell is under a pixel.
    """
    maze = as_searched(maze, route)
    image = draw_rules(background(maze, longest=longest, pixels=pixels), maze)
    draw_line(image, maze, line_of(maze, route, corners))
    draw_ends(image, maze, route)
    return image


def as_searched(maze: Maze, route: Route | None) -> Maze:
    """Close the cells that a route was to avoid. They are drawn grey, as those of `inflate` are."""
    if route is None or route._avoided is None or route._avoided[0].shape != maze.shape:
        return maze
    walls = walls_with(maze, Lattice.unflatten(*route._avoided), spared=route.cells)
    return maze._narrowed({"walls": walls})


def background(maze: Maze, *, longest: int | None = None, pixels: int | None = None) -> Image.Image:
    """Return a new RGB image of the maze alone: its original picture, or its walls and costs."""
    layout = layout_of(maze)
    return captioned(ground_image(maze), layout, size_of(layout, longest, pixels))


def ground_image(maze: Maze) -> Image.Image:
    """Draw the maze at one pixel a spot, keeping its picture wherever nothing has changed."""
    if not (picture := picture_of(maze)):
        return grid_image(maze)
    if picture.blocked.bits is maze._wall_bits.bits and not maze.cost_range:
        return picture.image
    changed = picture.blocked.unpack() != maze.walls
    if maze.cost_range:
        changed |= (np.asarray(maze.costs) > maze.cost_range[0]) & ~maze.walls
    layers = grid_image(maze).convert("RGB"), picture.image.convert("RGB")
    return Image.composite(*layers, Image.fromarray(changed))


def grid_image(maze: Maze, layout: Layout | None = None) -> Image.Image:
    """Draw the walls and costs at one pixel a spot. A volume is seen as by X-rays."""
    layout, walls, indices = layout or layout_of(maze), maze.walls, _shades(maze)
    ramp = np.linspace(palette.FLOOR, palette.COSTLY, SHADES).round()
    colours = [*ramp, palette.CLOSED, palette.WALL]
    if layout.is_projected:
        np.copyto(indices, 0, where=walls)
        image = paint(layout.arrange(indices, 0, np.mean), colours).convert("RGB")
        depth = layout.arrange(walls.view(np.uint8) * np.uint8(255 * DEPTH), 0, np.mean)
        image.paste(palette.WALL, mask=Image.fromarray(depth))
        return with_gaps(image, layout)
    np.copyto(indices, WALL, where=walls)
    if maze._uninflated is not None:
        np.copyto(indices, CLOSED, where=walls & ~maze._uninflated.unpack())
    return with_gaps(paint(layout.arrange(indices, 0), colours), layout)


def draw_rules(image: Image.Image, maze: Maze) -> Image.Image:
    """Draw the barriers between cells and a ring at each link, on an image of the whole maze."""
    pen, layout = ImageDraw.Draw(image), layout_of(maze)
    scale, strokes = layout.scale(image.size), layout.pixels(barriers_of(maze), image.size)
    for stroke in (strokes - 0.5).round().reshape(-1, 6).tolist():
        pen.line(stroke, palette.WALL, max(1, round(THICKNESS * scale)))
    radius = max(2, mark_radius(maze, bold=False) * scale)
    for centre in (layout.pixels(link_ends(maze), image.size) - 0.5).tolist():
        pen.circle(centre, radius, None, palette.JUMP, max(1, round(radius / 4)))
    return image


def draw_line(image: Image.Image, maze: MazeSpec, line: Line) -> None:
    """Draw a line, and its jumps as dotted arcs, on an image of the whole maze."""
    if not len(line.jumps):
        return
    scale = (layout := layout_of(maze)).scale(image.size)
    corridor, area = scale * corridor_of(maze), image.width * image.height
    zoom = SMOOTH_ZOOM if corridor > 4 and area * SMOOTH_ZOOM**2 <= SMOOTH_PIXELS else 1
    least = min(3, corridor)
    if scale < 1 or maze._lattice.has_diagonals:  # reduced, or a map with room for the line
        least = max(least, max(image.size) / 500)
    width = round(max(least, scale * line_width(maze)) * zoom)
    stencil = Image.new("L", (image.width * zoom, image.height * zoom))
    pen = ImageDraw.Draw(stencil)
    if len(arcs := layout.pixels(line.arcs(layout.size), stencil.size)):
        _draw_dots(pen, arcs, max(2 * zoom, width / 3))
        image.paste(palette.JUMP, mask=stencil.reduce(zoom))
        stencil.paste(0, (0, 0, *stencil.size))
    for run in line.runs():
        pen.line(np.floor(layout.pixels(run, stencil.size)).ravel().tolist(), 255, width)
    if width > 2 or line.jumps.any():
        for x, y in np.floor(layout.pixels(line.points, stencil.size)).reshape(-1, 2).tolist():
            pen.circle((x, y), (width - 1) / 2, 255)
    image.paste(palette.ROUTE, mask=stencil.reduce(zoom))


def draw_ends(
    image: Image.Image, maze: MazeSpec, route: Route | None = None, *, bold: bool = False
) -> None:
    """Mark the start with a disc and the goal with a square, on an image of the whole maze.

    With a route, or if `bold`, the marks are easy to find even where that hides some walls.
    """
    scale = (layout := layout_of(maze)).scale(image.size)
    radius = mark_radius(maze, bold=bold or route is not None or scale < 1) * scale
    rim = round(radius / 6) if route else 0
    pen = ImageDraw.Draw(image)
    starts, goals = ends_of(maze, route)
    for cells, shape, colour in (
        (starts, pen.ellipse if radius > 2 else pen.rectangle, palette.START),
        (goals, pen.rectangle, palette.GOAL),
    ):
        # A mark at the edge is moved in, where it would be cut to a half or a quarter.
        centres = layout.pixels(layout.centres(cells).reshape(-1, 2), image.size)
        for x, y in centres.clip(radius, np.subtract(image.size, radius)).tolist():
            left, top = round(x - radius), round(y - radius)
            box = left, top, max(left, round(x + radius) - 1), max(top, round(y + radius) - 1)
            shape(box, colour, palette.WALL if rim else None, rim)


def _draw_dots(pen: ImageDraw.ImageDraw, arcs: Points, width: float) -> None:
    for tail, bend, head in arcs:
        count = int(np.linalg.norm(head - tail) / (DOT_SPACING * width))
        share = np.linspace(0, 1, count + 2)[:, None]
        dots = (1 - share) ** 2 * tail + 2 * share * (1 - share) * bend + share**2 * head
        for dot in dots.tolist():
            pen.circle(dot, width / 2, 255)


def _shades(maze: Maze) -> NDArray[np.uint8]:
    """Shade by the cost's logarithm, so that a few costly cells do not make all the others pale.

    Where all cost the same, shade by any heights.
    """
    costs, (least, greatest) = maze.costs, maze.cost_range or (1, 1)
    if least == greatest and (heights := maze.heights) is not None and not maze.walls.all():
        known = heights[~maze.walls].astype(float)
        levels = np.nan_to_num((heights - known.min()) / (np.ptp(known) or 1)).clip(0, 1)
        return np.asarray(levels * (SHADES - 1), np.uint8)
    if costs is None or least == greatest:
        return np.zeros(maze.shape, np.uint8)
    excess = np.nan_to_num((costs.astype(float) - least) / (greatest - least)).clip(0, 1)
    ratio = min(greatest / least - 1, 1000) if least else 10
    shades: NDArray[np.float64] = np.log1p(excess * ratio) / np.log1p(ratio)
    return (shades * (SHADES - 1)).astype(np.uint8)
