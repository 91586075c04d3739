"""A search as an animated GIF, of much the same size and length whatever the maze."""

import math
from collections.abc import Iterable
from itertools import chain
from typing import BinaryIO

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from mazeway.errors import MazeError
from mazeway.model import Maze, MazeSpec, Route
from mazeway.show import palette
from mazeway.show.frames import TINTS, Frames
from mazeway.show.layout import Pair, layout_of
from mazeway.show.mosaic import size_of
from mazeway.show.original import picture_of
from mazeway.show.picture import render

LONGEST = 720
"""Pixels a side, unless a size is asked for."""

MOST_PIXELS = 4_000_000
"""Of a frame. All the frames are held at once, at a byte a pixel."""

SEARCH_FRAMES, ROUTE_FRAMES = 150, 20
SEARCH_MS, SLOWEST_MS, ROUTE_MS, HOLD_MS = 7500, 100, 40, 2500

QUICKEST_MS = 20
"""Browsers show a shorter frame for 100 ms."""

_GROUND = palette.WALL, palette.CLOSED, palette.BETWEEN
_OWN_COLOURS = (*TINTS, *_GROUND, palette.ROUTE, palette.JUMP, palette.START, palette.GOAL)
_OTHER_COLOURS, _PHOTOGRAPH_COLOURS = 52, 200
"""With our own, they fit a palette of 64 and one of 256."""


def animate(
    out: BinaryIO,
    maze: Maze,
    route: Route | None,
    corners: ArrayLike | None = None,
    *,
    longest: int = LONGEST,
    pixels: int | None = None,
    speed: float = 1,
) -> None:
    """Write the search, if the route has a trace, and then the route growing from its start."""
    check_size(size_of(layout_of(maze), longest, pixels))
    if route is None:
        render(maze, longest=longest, pixels=pixels).save(out, "GIF")
        return
    painter = Frames(maze, route, longest, corners, pixels)
    steps, time = steps_to_show(painter.replay.steps, speed)
    count, route_time = at_speed(min(ROUTE_FRAMES, len(route.cells)), ROUTE_MS, speed)
    frames = chain(
        ((painter.searching(step), time) for step in steps),
        ((painter.solved(part / count), route_time) for part in range(1, count)),
    )
    write_gif(out, maze, frames, painter.background, painter.solved())


def check_size(size: Pair) -> None:
    """Refuse frames that are too large to hold."""
    if size[0] * size[1] > MOST_PIXELS:
        raise MazeError(
            "a GIF of {:,} x {:,} pixels is past the limit of {:,}.".format(*size, MOST_PIXELS)
        )


def steps_to_show(steps: int, speed: float) -> tuple[list[int], int]:
    """Choose the steps of a search to show, up to its last, and the milliseconds for each."""
    count = min(SEARCH_FRAMES, steps + 1)
    count, time = at_speed(count, min(SLOWEST_MS, SEARCH_MS // count // 10 * 10), speed)
    return np.linspace(0, steps, max(count, min(2, steps + 1)), dtype=int).tolist(), time


def at_speed(count: int, time: int, speed: float) -> tuple[int, int]:
    """Return the count and time of frames at another speed. A GIF counts in hundredths."""
    hundredths = math.ceil(max(time / speed, QUICKEST_MS) / 10)
    return round(count * time / speed / (10 * hundredths)), 10 * hundredths


def write_gif(
    out: BinaryIO,
    maze: MazeSpec,
    frames: Iterable[tuple[Image.Image, int]],
    bare: Image.Image,
    last: Image.Image,
) -> None:
    """Write frames with their times, and hold the `last`. That and `bare` have all the colours."""
    colours, images, times = _colours(maze, bare, last), [], []
    for image, time in chain(frames, [(last, 0)]):
        images.append(image.quantize(palette=colours, dither=Image.Dither.NONE))
        times.append(time)
    save_frames(out, images, times)


def save_frames(out: BinaryIO, images: list[Image.Image], times: list[int]) -> None:
    """Write a GIF that repeats, after a pause on its last frame."""
    times = [*times[:-1], HOLD_MS]
    images[0].save(out, "GIF", save_all=True, append_images=images[1:], duration=times, loop=0)


def _colours(maze: MazeSpec, *images: Image.Image) -> Image.Image:
    """Choose one palette for all the frames, so that what does not change does not flicker."""
    pixels = np.vstack([np.asarray(image) for image in images])
    if picture_of(maze):
        seen = Image.fromarray(pixels).quantize(_PHOTOGRAPH_COLOURS, Image.Quantize.MEDIANCUT)
    else:
        seen = Image.fromarray(pixels).quantize(_OTHER_COLOURS, Image.Quantize.MAXCOVERAGE)
    others = np.reshape(seen.getpalette() or [], (-1, 3))
    # Pillow matches colours roughly, and would take a similar colour for one of ours.
    apart = np.abs(others[:, None] - _OWN_COLOURS).max(axis=2).min(axis=1) > 8
    colours = Image.new("P", (1, 1))
    colours.putpalette(np.vstack([_OWN_COLOURS, others[apart]]).astype(np.uint8).tobytes())
    return colours
