"""Animate a search as a GIF. Its size and duration are about the same for every maze."""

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
from mazeway.show.mosaic import paint
from mazeway.show.original import picture_of
from mazeway.show.picture import picture_size, render
from mazeway.show.placement import Pair

MAX_SIDE = 720
"""The default limit on a frame's longer side, in pixels."""

MAX_PIXELS = 4_000_000
"""The limit on the pixels of a frame. All frames are in memory at once, at one byte per pixel."""

SEARCH_FRAMES, ROUTE_FRAMES = 150, 20
SEARCH_MS, MAX_FRAME_MS, ROUTE_MS, HOLD_MS = 7500, 100, 40, 2500

MIN_FRAME_MS = 20
"""The shortest frame duration. Browsers show any shorter frame for 100 ms."""

_MAZE_COLOURS = palette.WALL, palette.CLOSED, palette.BETWEEN
_FIXED_COLOURS = (*TINTS, *_MAZE_COLOURS, palette.ROUTE, palette.JUMP, palette.START, palette.GOAL)
_OTHER_COLOURS, _PHOTOGRAPH_COLOURS = 52, 200
"""How many colours to take from the image. With the fixed ones, they fit a palette of 64 or 256."""


def animate(
    out: BinaryIO,
    maze: Maze,
    route: Route | None,
    corners: ArrayLike | None = None,
    *,
    pixels: int | None = None,
    speed: float = 1,
) -> None:
    """Write the search, if the route has a trace, and then the route growing from its start."""
    check_size(size := picture_size(maze, MAX_SIDE, pixels))
    if route is None:
        render(maze, longest=MAX_SIDE, pixels=pixels).save(out, "GIF")
        return
    painter = Frames(maze, route, size, corners)
    steps, duration = steps_to_show(painter.replay.steps, speed)
    count, route_duration = at_speed(min(ROUTE_FRAMES, len(route.cells)), ROUTE_MS, speed)
    frames = chain(
        ((painter.searching(step), duration) for step in steps),
        ((painter.solved(part / count), route_duration) for part in range(1, count)),
    )
    write_gif(out, maze, frames, painter.background, painter.solved())


def check_size(size: Pair) -> None:
    """Raise `MazeError` if frames of this size would take too much memory."""
    if size[0] * size[1] > MAX_PIXELS:
        raise MazeError(
            "a GIF of {:,} x {:,} pixels is past the limit of {:,}.".format(*size, MAX_PIXELS)
        )


def steps_to_show(steps: int, speed: float) -> tuple[list[int], int]:
    """Return the search steps to show, including the last, and the milliseconds per frame."""
    count = min(SEARCH_FRAMES, steps + 1)
    count, duration = at_speed(count, min(MAX_FRAME_MS, SEARCH_MS // count // 10 * 10), speed)
    return np.linspace(0, steps, max(count, min(2, steps + 1)), dtype=int).tolist(), duration


def at_speed(count: int, duration: int, speed: float) -> tuple[int, int]:
    """Return the frame count and the milliseconds per frame for playing `speed` times as fast.

    A GIF stores durations in hundredths of a second, so the duration is a multiple of 10.
    """
    hundredths = math.ceil(max(duration / speed, MIN_FRAME_MS) / 10)
    return round(count * duration / speed / (10 * hundredths)), 10 * hundredths


def write_gif(
    out: BinaryIO,
    maze: MazeSpec,
    frames: Iterable[tuple[Image.Image, int]],
    first: Image.Image,
    last: Image.Image,
) -> None:
    """Write `frames`, which are pairs of an image and its duration, and then `last`.

    The palette is chosen from `first` and `last`, so together they must contain every colour.
    """
    colours, images, durations = _shared_palette(maze, first, last), [], []
    for image, duration in chain(frames, [(last, 0)]):
        images.append(image.quantize(palette=colours, dither=Image.Dither.NONE))
        durations.append(duration)
    save_frames(out, images, durations)


def save_frames(out: BinaryIO, images: list[Image.Image], durations: list[int]) -> None:
    """Write a GIF that repeats, after a pause on its last frame."""
    durations = [*durations[:-1], HOLD_MS]
    images[0].save(out, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0)


def _shared_palette(maze: MazeSpec, *images: Image.Image) -> Image.Image:
    """Choose one palette for all frames, so that unchanged pixels do not flicker."""
    pixels = np.vstack([np.asarray(image) for image in images])
    if picture_of(maze):
        quantized = Image.fromarray(pixels).quantize(_PHOTOGRAPH_COLOURS, Image.Quantize.MEDIANCUT)
    else:
        quantized = Image.fromarray(pixels).quantize(_OTHER_COLOURS, Image.Quantize.MAXCOVERAGE)
    others = np.reshape(quantized.getpalette() or [], (-1, 3))
    # Pillow matches colours only roughly, so drop those that are close to a fixed colour.
    is_distinct = np.abs(others[:, None] - _FIXED_COLOURS).max(axis=2).min(axis=1) > 8
    return paint(np.zeros((1, 1), np.uint8), np.vstack([_FIXED_COLOURS, others[is_distinct]]))
