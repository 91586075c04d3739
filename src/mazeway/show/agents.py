"""Animate a schedule as a GIF. Each agent is a disc, and its goal a square of the same colour."""

import colorsys
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw

from mazeway.model import Maze, Schedule
from mazeway.show import palette
from mazeway.show.animation import MAX_SIDE, at_speed, check_size, save_frames
from mazeway.show.picture import background, draw_rules, picture_size
from mazeway.show.placement import Points, placement_of

MAX_FRAMES, FRAMES_PER_TURN, FRAME_MS = 170, 4, 70

MAX_SLIDE = 2.5
"""In cells. A longer step (through a link or across a wrapped edge) is drawn as a jump."""

HUES = 48
"""The number of agent colours. A GIF has 256 colours, and the maze uses the rest."""

COLOURS = [
    tuple(round(255 * part) for part in colorsys.hsv_to_rgb(hue * 0.618034 % 1, 0.9, shade))
    for hue, shade in zip(range(HUES), [0.9, 0.65] * HUES, strict=False)
]
"""Hues spaced by the golden ratio, so that consecutive agents are easy to tell apart."""


def animate_agents(
    out: BinaryIO, maze: Maze, schedule: Schedule, pixels: int | None = None, speed: float = 1
) -> None:
    """Write a GIF of the schedule, or of the maze alone if the schedule is empty.

    Some turns of a long schedule are skipped.
    """
    placement = placement_of(maze)
    check_size(size := picture_size(maze, MAX_SIDE, pixels))
    image = draw_rules(background(maze, size), maze).quantize(255 - HUES, dither=Image.Dither.NONE)
    if not schedule:
        return image.save(out, "GIF")
    outline = len(colours := image.getpalette() or []) // 3  # the first index after the maze's
    image.putpalette(colours + [part for colour in (palette.WALL, *COLOURS) for part in colour])
    hues = np.arange(schedule.cells.shape[1]) % HUES
    agent_colours = np.tile(outline + 1 + hues, len(placement.views)).tolist()
    scale, last = placement.scale(size), len(schedule.cells) - 1
    radius = max(1.5, 0.42 * scale)

    def centres(turn: int) -> Points:
        return placement.pixels(placement.centres(schedule.cells[turn]).reshape(-1, 2), size) - 0.5

    def frame(moment: float) -> Image.Image:
        before, after = centres(int(moment)), centres(min(int(moment) + 1, last))
        slides = np.abs(after - before).max(axis=1, keepdims=True) < MAX_SLIDE * scale
        places = before + (after - before) * np.where(slides, moment % 1, round(moment % 1))
        pen = ImageDraw.Draw(drawn := image.copy())
        for centre, colour in zip(places.tolist(), agent_colours, strict=True):
            pen.circle(centre, radius * 0.9, colour, outline if radius > 4 else None)
        return drawn

    if radius > 2:
        pen = ImageDraw.Draw(image)
        for (x, y), colour in zip(centres(last).tolist(), agent_colours, strict=True):
            box = x - radius, y - radius, x + radius, y + radius
            pen.rectangle(box, None, colour, max(1, round(radius / 6)))
    count, time = at_speed(min(MAX_FRAMES, FRAMES_PER_TURN * last + 1), FRAME_MS, speed)
    frames = list(map(frame, np.linspace(0, last, max(2, count))))
    save_frames(out, frames, [time] * len(frames))
