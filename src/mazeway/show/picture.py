"""Draw any maze as a picture, with or without a route.

`render` draws the whole picture. An animation builds each frame from the parts: `background`, then
the search's cells, then `draw_rules`, `draw_line` and `draw_ends`, which scale to the image.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFilter

from mazeway.model import Lattice, Maze, MazeSpec, Route
from mazeway.search.queries.avoiding import walls_with
from mazeway.show import palette
from mazeway.show.barriers import THICKNESS, barriers_of
from mazeway.show.line import Line, ends_of, line_of, line_width, link_ends, mark_radius
from mazeway.show.mosaic import captioned, paint, size_of, with_gaps
from mazeway.show.original import corridor_width, picture_of
from mazeway.show.placement import Pair, Placement, Points, placement_of
from mazeway.show.thin_walls import MIN_PIXELS, wall_mask

SMOOTH_ZOOM, SMOOTH_PIXELS = 3, 40_000_000
"""Pillow has no antialiasing, so lines are drawn this much larger, up to this many pixels."""

SHADES, CLOSED, WALL = 254, 254, 255
"""Palette indices: 0 to `SHADES - 1` are shades of cost, followed by two fixed colours."""

SOLID_OPACITY = 0.8
"""The opacity of a line of sight that is all wall. It is below 1 so that a route stands out."""

DOT_SPACING = 2.5
"""The distance between the dots of a jump, in dot widths."""


def render(
    maze: Maze,
    route: Route | None = None,
    *,
    corners: ArrayLike | None = None,
    longest: int | None = None,
    pixels: int | None = None,
) -> Image.Image:
    """Draw the maze, its start and goal, and the route (or the line through `corners`).

    `longest` limits the longer side, and `pixels` sets it exactly. By default, each cell gets at
    least one pixel.
    """
    maze = with_avoided_cells(maze, route)
    image = draw_rules(background(maze, picture_size(maze, longest, pixels)), maze)
    draw_line(image, maze, line_of(maze, route, corners))
    draw_ends(image, maze, route)
    return image


def with_avoided_cells(maze: Maze, route: Route | None) -> Maze:
    """Return the maze with the route's `avoid` cells closed, so that they are drawn grey."""
    if route is None or route._avoided is None or route._avoided[0].shape != maze.shape:
        return maze
    walls = walls_with(maze, Lattice.unflatten(*route._avoided), spared=route.cells)
    return maze._narrowed({"walls": walls})


def background(maze: Maze, size: Pair) -> Image.Image:
    """Return a new RGB image of the maze alone: its original picture, or its walls and costs."""
    return captioned(background_mosaic(maze), placement_of(maze), size)


def picture_size(maze: Maze, longest: int | None = None, pixels: int | None = None) -> Pair:
    """Return a picture's `(width, height)`. By default, it has room to show any thin walls."""
    return size_of(placement_of(maze), longest, pixels, MIN_PIXELS if maze.walls_between else 1)


def background_mosaic(maze: Maze) -> Image.Image:
    """Draw the maze at one pixel per slot. Unchanged cells show the original picture, if any."""
    if not (picture := picture_of(maze)):
        return cell_mosaic(maze)
    if picture.blocked.bits is maze._wall_bits.bits and not maze.cost_range:
        return picture.image
    changed = picture.blocked.unpack() != maze.walls
    # The walls as read may be a pixel thicker than those in the picture.
    changed = np.array(Image.fromarray(changed).convert("L").filter(ImageFilter.MaxFilter(5)), bool)
    if maze.cost_range:
        changed |= (np.asarray(maze.costs) > maze.cost_range[0]) & ~maze.walls
    layers = cell_mosaic(maze).convert("RGB"), picture.image.convert("RGB")
    return Image.composite(*layers, Image.fromarray(changed))


def cell_mosaic(maze: Maze, placement: Placement | None = None) -> Image.Image:
    """Draw the walls and costs at one pixel per slot. A volume looks like an X-ray image."""
    placement, walls, indices = placement or placement_of(maze), maze.walls, _shades(maze)
    colours = colour_table(palette.FLOOR, palette.COSTLY)
    if placement.is_projected:
        np.copyto(indices, 0, where=walls)
        image = paint(placement.arrange(indices, 0, np.mean), colours).convert("RGB")
        depth = placement.arrange(walls.view(np.uint8) * np.uint8(255 * SOLID_OPACITY), 0, np.mean)
        image.paste(palette.WALL, mask=Image.fromarray(depth))
        return with_gaps(image, placement)
    np.copyto(indices, WALL, where=walls)
    if maze._uninflated is not None:
        np.copyto(indices, CLOSED, where=walls & ~maze._uninflated.unpack())
    return with_gaps(paint(placement.arrange(indices, 0), colours), placement)


def colour_table(*stops: palette.Colour) -> NDArray[np.float64]:
    """Return the colour of each palette index. The shades are a gradient through `stops`."""
    at = np.linspace(0, len(stops) - 1, SHADES)
    channels = [np.interp(at, range(len(stops)), channel) for channel in np.transpose(stops)]
    return np.vstack([np.transpose(channels).round(), palette.CLOSED, palette.WALL])


def draw_rules(image: Image.Image, maze: Maze) -> Image.Image:
    """Draw thin walls, barriers and a ring at each link, on an image of the whole maze."""
    pen, placement = ImageDraw.Draw(image), placement_of(maze)
    if maze.walls_between and not placement.is_projected:
        pen.bitmap((0, 0), wall_mask(maze, placement, image.size), palette.WALL)
    scale, strokes = placement.scale(image.size), placement.pixels(barriers_of(maze), image.size)
    for stroke in (strokes - 0.5).round().reshape(-1, 6).tolist():
        pen.line(stroke, palette.WALL, max(1, round(THICKNESS * scale)))
    radius = max(2, mark_radius(maze, bold=False) * scale)
    for centre in (placement.pixels(link_ends(maze), image.size) - 0.5).tolist():
        pen.circle(centre, radius, None, palette.JUMP, max(1, round(radius / 4)))
    return image


def draw_line(image: Image.Image, maze: MazeSpec, line: Line) -> None:
    """Draw a line, and its jumps as dotted arcs, on an image of the whole maze."""
    if not len(line.jumps):
        return
    scale = (placement := placement_of(maze)).scale(image.size)
    corridor, area = scale * corridor_width(maze), image.width * image.height
    zoom = SMOOTH_ZOOM if corridor > 4 and area * SMOOTH_ZOOM**2 <= SMOOTH_PIXELS else 1
    least = min(3, corridor)
    is_open_map = maze._lattice.has_diagonals or maze._lattice.is_any_angle
    if scale < 1 or is_open_map:
        least = max(least, max(image.size) / 500)
    width = round(max(least, scale * line_width(maze)) * zoom)
    mask = Image.new("L", (image.width * zoom, image.height * zoom))
    pen = ImageDraw.Draw(mask)
    if len(arcs := placement.pixels(line.arcs(placement.size), mask.size)):
        _draw_dots(pen, arcs, max(2 * zoom, width / 3))
        image.paste(palette.JUMP, mask=mask.reduce(zoom))
        mask.paste(0, (0, 0, *mask.size))
    for run in line.runs():
        pen.line(np.floor(placement.pixels(run, mask.size)).ravel().tolist(), 255, width)
    if width > 2 or line.jumps.any():
        for x, y in np.floor(placement.pixels(line.points, mask.size)).reshape(-1, 2).tolist():
            pen.circle((x, y), (width - 1) / 2, 255)
    image.paste(palette.ROUTE, mask=mask.reduce(zoom))


def draw_ends(
    image: Image.Image, maze: MazeSpec, route: Route | None = None, *, bold: bool = False
) -> None:
    """Mark the start with a disc and the goal with a square, on an image of the whole maze.

    With a route, or if `bold`, the marks are large enough to find, even if they cover some walls.
    """
    scale = (placement := placement_of(maze)).scale(image.size)
    radius = mark_radius(maze, bold=bold or route is not None or scale < 1) * scale
    rim = round(radius / 6) if route else 0
    pen = ImageDraw.Draw(image)
    starts, goals = ends_of(maze, route)
    for cells, shape, colour in (
        (starts, pen.ellipse if radius > 2 else pen.rectangle, palette.START),
        (goals, pen.rectangle, palette.GOAL),
    ):
        # Move a mark at the edge inward, so that it is not cut off.
        centres = placement.pixels(placement.centres(cells).reshape(-1, 2), image.size)
        for x, y in centres.clip(radius, np.subtract(image.size, radius)).tolist():
            left, top = round(x - radius), round(y - radius)
            box = left, top, max(left, round(x + radius) - 1), max(top, round(y + radius) - 1)
            shape(box, colour, palette.WALL if rim else None, rim)


def _draw_dots(pen: ImageDraw.ImageDraw, arcs: Points, width: float) -> None:
    """Draw dots along quadratic Bézier curves."""
    for tail, control, head in arcs:
        count = int(np.linalg.norm(head - tail) / (DOT_SPACING * width))
        t = np.linspace(0, 1, count + 2)[:, None]
        dots = (1 - t) ** 2 * tail + 2 * t * (1 - t) * control + t**2 * head
        for dot in dots.tolist():
            pen.circle(dot, width / 2, 255)


def _shades(maze: Maze) -> NDArray[np.uint8]:
    """Return each cell's shade, from the logarithm of its cost.

    On a linear scale, a few costly cells would make all the others pale. If all costs are equal and
    the maze has heights, the shade shows the height.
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
