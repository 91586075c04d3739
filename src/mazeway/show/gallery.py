"""The algorithms of a comparison side by side: what each explored, or their race as a GIF."""

import math
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from mazeway.search.compare import Comparison, Trial
from mazeway.show import palette
from mazeway.show.animation import check_size, steps_to_show, write_gif
from mazeway.show.frames import Frames
from mazeway.show.layout import Pair, layout_of
from mazeway.show.mosaic import size_of
from mazeway.show.picture import render
from mazeway.show.race import lanes_of
from mazeway.show.replay import is_too_long
from mazeway.show.table import failure

LONGEST, LONGEST_RACING = 480, 400
"""Pixels along a panel's longer side, at most."""

_NARROWEST, _GAP, _CAPTION = 280, 24, 50


class Panel(NamedTuple):
    title: str
    facts: str
    image: Image.Image


def gallery(comparison: Comparison, pixels: int | None = None) -> Image.Image:
    """Draw a captioned panel for each trial, `pixels` along its longer side if that is given."""
    size = size_of(layout_of(comparison.maze), LONGEST, pixels)
    panels = (_explored(comparison, trial, pixels) for trial in comparison.values())
    return _sheet(panels, len(comparison), size)


def animate_race(
    out: BinaryIO, comparison: Comparison, pixels: int | None = None, speed: float = 1
) -> None:
    """Write the race as a GIF. Each algorithm shows its route as soon as it has one."""
    maze, lanes = comparison.maze, lanes_of(comparison)
    size = size_of(layout_of(maze), LONGEST_RACING, pixels)
    check_size(_arrangement(len(lanes), size)[1])
    painters = [Frames(maze, lane.route, LONGEST_RACING, pixels=pixels) for lane in lanes]
    ends = [painter.solved() for painter in painters]

    def panels(step: int) -> Iterator[Panel]:
        for lane, painter, end in zip(lanes, painters, ends, strict=True):
            facts = f"{min(step, lane.steps):,} search steps"
            if step < lane.steps:
                yield Panel(lane.name, facts, painter.searching(step))
            else:
                facts += f", cost {lane.route.cost:,.8g}" if lane.route else ""
                yield Panel(f"{lane.name}: {lane.place}", facts, end)

    steps, time = steps_to_show(max(lane.steps for lane in lanes), speed)
    first, last = (_sheet(panels(step), len(lanes), size) for step in (0, steps[-1]))
    frames = ((_sheet(panels(step), len(lanes), size), time) for step in steps[:-1])
    write_gif(out, maze, frames, first, last)


def _arrangement(count: int, size: Pair) -> tuple[int, Pair]:
    """Return the columns of a sheet of panels, and its own size."""
    across, down = _pitch(size)
    rows = max(1, min(count, round(math.sqrt(count * across / down / 1.6))))
    columns = max(1, math.ceil(count / rows))
    return columns, (columns * across + _GAP, max(1, math.ceil(count / columns)) * down + _GAP)


def _pitch(size: Pair) -> Pair:
    return max(size[0], _NARROWEST) + _GAP, size[1] + _CAPTION + _GAP


def _sheet(panels: Iterable[Panel], count: int, size: Pair) -> Image.Image:
    (columns, whole), (across, down) = _arrangement(count, size), _pitch(size)
    sheet = Image.new("RGB", whole, palette.FLOOR)
    pen = ImageDraw.Draw(sheet)
    for index, (title, facts, image) in enumerate(panels):
        left, top = _GAP + index % columns * across, _GAP + index // columns * down
        pen.text((left, top), title, palette.WALL, ImageFont.load_default(21))
        pen.text((left, top + 27), facts, palette.CAPTION, ImageFont.load_default(14))
        top += _CAPTION
        pen.rectangle((left - 1, top - 1, left + size[0], top + size[1]), outline=palette.CLOSED)
        sheet.paste(image, (left, top))
    return sheet


def _explored(comparison: Comparison, trial: Trial, pixels: int | None) -> Panel:
    """Draw a trial, and count what is drawn: a traced search may differ from the timed one."""
    maze, route = comparison.maze, trial.route
    if is_too_long(route):
        image = render(maze, route, longest=LONGEST, pixels=pixels)
        facts = [f"{route.explored:,} explored (not drawn)"]
    else:
        route = comparison.traced(trial.name)
        image = Frames(maze, route, LONGEST, pixels=pixels).solved()
        facts = [f"{route.explored:,} explored"]
    facts.append(f"cost {route.cost:,.8g}" if route else failure(route))
    if comparison.excess(trial.name):
        facts.append("not the least")
    title = ": ".join(dict.fromkeys([trial.name, trial.route.algorithm]))
    return Panel(title, ", ".join(facts), image)
