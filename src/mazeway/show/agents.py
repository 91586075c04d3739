"""A schedule as an animated GIF: each agent is a disc, and its goal a square of its colour."""

import colorsys
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw

from mazeway.model import Maze, Schedule
from mazeway.show import palette
from mazeway.show.animation import LONGEST, at_speed, check_size, save_frames
from mazeway.show.layout import Points, layout_of
from mazeway.show.mosaic import size_of
from mazeway.show.picture import background, draw_rules

MOST_FRAMES, FRAMES_A_TURN, FRAME_MS = 170, 4, 70

LONGEST_SLIDE = 2.5
"""Cells. A longer step, by a link or across a seam, does not pass over the ground between."""

HUES = 48
"""A GIF has 256 colours, and the maze keeps the rest."""

COLOURS = [
    tuple(round(255 * part) for part in colorsys.hsv_to_rgb(hue * 0.618034 % 1, 0.9, shade))
    for hue, shade in zip(range(HUES), [0.9, 0.65] * HUES, strict=False)
]
"""The golden ratio keeps the first few, and any two in a row, far apart."""


def animate_agents(
    out: BinaryIO, maze: Maze, schedule: Schedule, pixels: int | None = None, speed: float = 1
) -> None:
    """Write the turns, or just the maze if there are none. A long schedule skips some."""
    layout = layout_of(maze)
    check_size(size := size_of(layout, LONGEST, pixels))
    ground = draw_rules(background(maze, longest=LONGEST, pixels=pixels), maze)
    image = ground.quantize(255 - HUES, dither=Image.Dither.NONE)
    if not schedule:
        return image.save(out, "GIF")
    outline = len(colours := image.getpalette() or []) // 3  # the first index after the maze's
    image.putpalette(colours + [part for colour in (palette.WALL, *COLOURS) for part in colour])
    inks = (outline + 1 + np.arange(schedule.cells.shape[1]) % HUES).tolist() * len(layout.views)
    scale, last = layout.scale(size), len(schedule.cells) - 1
    radius = max(1.5, 0.42 * scale)

    def centres(turn: int) -> Points:
        return layout.pixels(layout.centres(schedule.cells[turn]).reshape(-1, 2), size) - 0.5

    def frame(moment: float) -> Image.Image:
        before, after = centres(int(moment)), centres(min(int(moment) + 1, last))
        slides = np.abs(after - before).max(axis=1, keepdims=True) < LONGEST_SLIDE * scale
        places = before + (after - before) * np.where(slides, moment % 1, round(moment % 1))
        pen = ImageDraw.Draw(drawn := image.copy())
        for centre, ink in zip(places.tolist(), inks, strict=True):
            pen.circle(centre, radius * 0.9, ink, outline if radius > 4 else None)
        return drawn

    pen = ImageDraw.Draw(image)
    for (x, y), ink in zip(centres(last).tolist() if radius > 2 else (), inks, strict=False):
        box = x - radius, y - radius, x + radius, y + radius
        pen.rectangle(box, None, ink, max(1, round(radius / 6)))
    count, time = at_speed(min(MOST_FRAMES, FRAMES_A_TURN * last + 1), FRAME_MS, speed)
    frames = list(map(frame, np.linspace(0, last, max(2, count))))
    save_frames(out, frames, [time] * len(frames))
