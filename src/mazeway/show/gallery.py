"""Draw the algorithms of a comparison side by side: what each explored, or a race as a GIF."""

import math
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from mazeway.search.compare import Comparison, Trial
from mazeway.show import palette
from mazeway.show.animation import check_size, steps_to_show, write_gif
from mazeway.show.frames import Frames
from mazeway.show.picture import picture_size, render
from mazeway.show.placement import Pair
from mazeway.show.race import lanes_of
from mazeway.show.replay import is_too_long
from mazeway.show.table import failure_text

MAX_SIDE, MAX_RACE_SIDE = 480, 400
"""The limit on a panel's longer side, in pixels: in a still picture and in a race."""

_MIN_WIDTH, _GAP, _CAPTION_HEIGHT = 280, 24, 50


class Panel(NamedTuple):
    title: str
    details: str
    image: Image.Image


def gallery(comparison: Comparison, pixels: int | None = None) -> Image.Image:
    """Draw a captioned panel for each trial, `pixels` along its longer side if that is given."""
    size = picture_size(comparison.maze, MAX_SIDE, pixels)
    panels = (_trial_panel(comparison, trial, pixels) for trial in comparison.values())
    return _sheet(panels, len(comparison), size)


def animate_race(
    out: BinaryIO, comparison: Comparison, pixels: int | None = None, speed: float = 1
) -> None:
    """Write the race as a GIF. Each algorithm shows its route as soon as it has one."""
    maze, lanes = comparison.maze, lanes_of(comparison)
    size = picture_size(maze, MAX_RACE_SIDE, pixels)
    check_size(_arrangement(len(lanes), size)[1])
    painters = [Frames(maze, lane.route, size) for lane in lanes]
    final_images = [painter.solved() for painter in painters]

    def panels(step: int) -> Iterator[Panel]:
        for lane, painter, final_image in zip(lanes, painters, final_images, strict=True):
            details = f"{min(step, lane.steps):,} search steps"
            if step < lane.steps:
                yield Panel(lane.name, details, painter.searching(step))
            else:
                details += f", cost {lane.route.cost:,.8g}" if lane.route else ""
                yield Panel(f"{lane.name}: {lane.place}", details, final_image)

    steps, time = steps_to_show(max(lane.steps for lane in lanes), speed)
    first, last = (_sheet(panels(step), len(lanes), size) for step in (0, steps[-1]))
    frames = ((_sheet(panels(step), len(lanes), size), time) for step in steps[:-1])
    write_gif(out, maze, frames, first, last)


def _arrangement(count: int, size: Pair) -> tuple[int, Pair]:
    """Return the number of columns and the size in pixels of a sheet of `count` panels."""
    across, down = _pitch(size)
    rows = max(1, min(count, round(math.sqrt(count * across / down / 1.6))))
    columns = max(1, math.ceil(count / rows))
    return columns, (columns * across + _GAP, max(1, math.ceil(count / columns)) * down + _GAP)


def _pitch(size: Pair) -> Pair:
    """Return the horizontal and vertical distance from one panel to the next."""
    return max(size[0], _MIN_WIDTH) + _GAP, size[1] + _CAPTION_HEIGHT + _GAP


def _sheet(panels: Iterable[Panel], count: int, size: Pair) -> Image.Image:
    (columns, sheet_size), (across, down) = _arrangement(count, size), _pitch(size)
    sheet = Image.new("RGB", sheet_size, palette.FLOOR)
    pen = ImageDraw.Draw(sheet)
    for index, (title, details, image) in enumerate(panels):
        left, top = _GAP + index % columns * across, _GAP + index // columns * down
        pen.text((left, top), title, palette.WALL, ImageFont.load_default(21))
        pen.text((left, top + 27), details, palette.CAPTION, ImageFont.load_default(14))
        top += _CAPTION_HEIGHT
        pen.rectangle((left - 1, top - 1, left + size[0], top + size[1]), outline=palette.CLOSED)
        sheet.paste(image, (left, top))
    return sheet


def _trial_panel(comparison: Comparison, trial: Trial, pixels: int | None) -> Panel:
    """Draw one trial. The count is that of the traced search, which may differ from the timed."""
    maze, route = comparison.maze, trial.route
    if is_too_long(route):
        image = render(maze, route, longest=MAX_SIDE, pixels=pixels)
        details = [f"{route.explored:,} explored (not drawn)"]
    else:
        route = comparison.traced(trial.name)
        image = Frames(maze, route, picture_size(maze, MAX_SIDE, pixels)).solved()
        details = [f"{route.explored:,} explored"]
    details.append(f"cost {route.cost:,.8g}" if route else failure_text(route))
    if comparison.excess(trial.name):
        details.append("not the least")
    title = ": ".join(dict.fromkeys([trial.name, trial.route.algorithm]))
    return Panel(title, ", ".join(details), image)
