"""Draw a distance field as a heat map, with a colour bar below it."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from mazeway.model import Maze
from mazeway.show import palette
from mazeway.show.labels import has_prices
from mazeway.show.mosaic import captioned, paint, resized, with_gaps
from mazeway.show.original import outside_of
from mazeway.show.picture import CLOSED, SHADES, WALL, colour_table, draw_rules, picture_size
from mazeway.show.placement import placement_of

MIN_WIDTH = 360
"""The width that the colour bar and its labels need, in pixels."""

_COLOURS = colour_table(*palette.HEAT)


def heat_map(
    maze: Maze,
    distance: NDArray[np.float64],
    *,
    longest: int | None = None,
    pixels: int | None = None,
) -> Image.Image:
    """Colour each cell by its distance; cells that were not reached are grey.

    A volume shows the least distance along each line of sight.
    """
    reached = np.isfinite(distance)
    farthest = float(distance.max(initial=0, where=reached))
    least = float(distance.min(initial=0, where=reached))  # a source may start below 0
    indices = np.full(maze.shape, CLOSED, np.uint8)
    np.copyto(indices, WALL, where=maze.walls & ~outside_of(maze))
    indices[reached] = (distance[reached] - least) / (farthest - least or 1) * (SHADES - 1)
    placement = placement_of(maze)
    mosaic = with_gaps(paint(placement.arrange(indices, 0, np.min), _COLOURS), placement)
    field = draw_rules(captioned(mosaic, placement, picture_size(maze, longest, pixels)), maze)
    legend = _legend(max(field.width, MIN_WIDTH), least, farthest, _caption(maze))
    image = Image.new("RGB", (legend.width, field.height + legend.height), palette.FLOOR)
    image.paste(field, ((legend.width - field.width) // 2, 0))
    image.paste(legend, (0, field.height))
    return image


def _caption(maze: Maze) -> str:
    if has_prices(maze):
        return "cost"
    return f"distance ({maze.unit})" if maze.unit else "distance"


def _legend(width: int, least: float, farthest: float, caption: str) -> Image.Image:
    font_size = max(13, width // 55)
    image = Image.new("RGB", (width, 5 * font_size), palette.FLOOR)
    left, length = 3 * font_size, width - 6 * font_size
    bar = paint(np.arange(SHADES, dtype=np.uint8)[None], _COLOURS)
    image.paste(resized(bar, (length, font_size)), (left, font_size))
    pen = ImageDraw.Draw(image)
    font = ImageFont.load_default(font_size)
    for tick in _ticks(least, farthest):
        x = left + (tick - least) / (farthest - least or 1) * (length - 1)
        pen.line((x, 2 * font_size, x, 2.3 * font_size), palette.WALL, max(1, font_size // 12))
        pen.text((x, 2.4 * font_size), f"{tick:,.8g}", palette.WALL, font, "ma")
    caption += f", up to {farthest:,.8g}"
    pen.text((width / 2, 3.6 * font_size), caption, palette.WALL, font, "ma")
    return image


def _ticks(least: float, farthest: float) -> list[float]:
    """Return up to six round numbers, including 0, to label the colour bar."""
    if not (span := farthest - least):
        return [0]
    power = 10.0 ** np.floor(np.log10(span / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) < 6)
    first, last = (int(end / step * (1 + 1e-9)) for end in (least, farthest))
    return [index * step for index in range(first, last + 1)]
