"""From what the network saw to a maze whose cells are the picture's pixels."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

import mazeway
from training.reading.ends import clear_ends, find_places
from training.reading.floor import Floor, is_alike
from training.reading.looks import Sight, resized

RIDGE = 0.12  # a pixel with this much less floor than one side, and no more than the other, is wall


class Unsure(Exception):
    """The picture has to be asked about. The message says why."""


def maze_of(
    sight: Sight | None, shape: tuple[int, int], ends: Sequence[np.ndarray] | None = None
) -> mazeway.Maze:
    """Return a maze of the picture's shape, with the given ends or those that it shows.

    It always has a route: where the network sees none, one doubtful wall may be the reason.
    """
    if sight is None or (floor := Floor(sight)).is_empty:
        raise Unsure("no legible maze")
    if ends is not None:
        points = [sight.to_grid(end) for end in ends]
    elif places := clear_ends(find_places(sight)):
        points = [place.point for place in places]
    else:
        raise Unsure("unclear ends")
    start, goal = map(floor.join, points)
    if (route := floor.sure_route(start, goal)) is None:
        raise Unsure("doubtful route")

    walls = _walls(sight, floor.probability, shape)
    pixels = sight.to_picture(route.cells).round().astype(int).clip(0, np.subtract(shape, 1))
    if sight.zoom.min() > 1:  # a corridor may be too narrow for the picture's pixels
        is_open = ~walls[*pixels.T]
        walls[*pixels[: is_open.argmax()].T] = False
        walls[*pixels[len(pixels) - is_open[::-1].argmax() :].T] = False
    walls[*pixels[[0, -1]].T] = False
    maze = mazeway.Maze(walls, start=pixels[0], goal=pixels[-1])
    zoom, final = sight.zoom.mean(), mazeway.solve(maze)
    if not final or not is_alike(final.steps * zoom, route.steps, sight.pitch):
        raise Unsure("the route differs at the picture's size")
    return maze


def _walls(sight: Sight, floor: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Bring the floor to the picture's size, where a wall may be thinner than a pixel."""
    left, top, right, bottom = sight.box
    walls = np.ones(shape, bool)
    part = walls[top:bottom, left:right]
    if sight.zoom.min() <= 1:
        part[:] = resized((floor * 255).astype(np.uint8), part.shape) < 128
        return walls
    share = np.asarray(Image.fromarray(floor).resize(part.shape[::-1], Image.Resampling.BOX))
    part[:] = share < 0.5
    for blocked, lines in (part, share), (part.T, share.T):
        before, here, after = lines[:-2], lines[1:-1], lines[2:]
        is_least = (here <= before) & (here < after)
        blocked[1:-1] |= is_least & (here < np.maximum(before, after) - RIDGE) & (here < 0.8)
    return walls
