"""From what the network saw to a maze whose cells are the picture's pixels."""

from collections.abc import Sequence

import numpy as np

import mazeway
from training.reading.ends import clear_ends, find_places
from training.reading.floor import Floor, is_alike
from training.reading.looks import Sight, resized

RIDGE = 200  # of 255: a pixel with less floor than this, and than its neighbours, is a thin wall


class Unsure(Exception):
    """The picture has to be asked about. The message says why."""


def maze_of(
    sight: Sight | None, shape: tuple[int, int], ends: Sequence[np.ndarray] | None = None
) -> mazeway.Maze:
    """Return a maze of the picture's shape, with the given ends or those that it shows.

    It always has a route: where the network sees none, one doubtful wall may be the reason.
    """
    if sight is None or not (floor := Floor(sight)).is_room.any():
        raise Unsure("no legible maze")
    if ends is not None:
        points = [sight.to_grid(end) for end in ends]
    elif places := clear_ends(find_places(sight, floor)):
        points = [place.point for place in places]
    else:
        raise Unsure("unclear ends")
    ways = [floor.way_from(point) for point in points]
    if (route := floor.sure_route(ways[0][-1], ways[1][-1])) is None:
        raise Unsure("doubtful route")

    walls = _walls(sight, floor.is_open, shape)
    start, goal = (_open_way(sight, way, walls) for way in ways)
    maze = mazeway.Maze(walls, start=start, goal=goal)
    final, steps = mazeway.solve(maze), route.steps + sum(map(len, ways))
    if not final or not is_alike(final.steps * sight.zoom.mean(), steps, sight.pitch):
        raise Unsure("the route differs at the picture's size")
    return maze


def _open_way(sight: Sight, way: np.ndarray, walls: np.ndarray) -> np.ndarray:
    """Open the pixels along a way on the sight's grid, and return the first."""
    along = np.arange(0, len(way) - 0.99, 1 / np.ceil(1 / sight.zoom.min()))
    points = np.column_stack([np.interp(along, range(len(way)), axis) for axis in way.T])
    pixels = sight.to_picture(points).round().astype(int).clip(0, np.subtract(walls.shape, 1))
    walls[*pixels.T] = False
    return pixels[0]


def _walls(sight: Sight, is_floor: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Bring the floor to the picture's size, where a wall may be thinner than a pixel."""
    left, top, right, bottom = sight.box
    walls = np.ones(shape, bool)
    part = walls[top:bottom, left:right]
    share = resized(is_floor * np.uint8(255), part.shape)
    part[:] = share < 128
    if sight.zoom.max() > 1:
        for blocked, lines in (part, share), (part.T, share.T):
            before, here, after = lines[:-2], lines[1:-1], lines[2:]
            is_valley = (here <= before) & (here < after) & (here < RIDGE)
            blocked[1:-1] |= is_valley & (np.maximum(before, after) >= RIDGE)
    return walls
