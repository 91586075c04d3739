"""Mazes that list the walls of each room: as bit masks, or as a flag for each side.

N rooms a side become 2N + 1 cells, as in line art.
"""

from dataclasses import replace
from itertools import permutations

import numpy as np

from mazeway.errors import MazeError
from mazeway.model import Mask, describe
from mazeway.recognize.grid import Grid
from mazeway.recognize.symbols import MIN_FRAME_SHARE

MIN_ROOMS = 12
"""In a smaller grid, costs could pass for bit masks by chance: 1 in 1,000 grids of 3 x 3 do."""

_MASKS = {name: bits for bits in range(16) for name in (str(bits), f"{bits:x}", f"{bits:X}")}


def of_sides(sides: Mask, style: str) -> Grid:
    """Make a grid from each room's flags for north, east, south and west.

    The flags along the outer wall show whether a set flag means a wall or a door.
    """
    if (unequal := _disagreements(sides)).any():
        room = describe(np.argwhere(unequal)[0])
        raise MazeError(f"room {room} and its neighbour disagree on the wall between them.")
    north, east, south, west = sides if _outer_wall(sides) >= 1 / 2 else ~sides
    walls = np.ones(2 * np.array(north.shape) + 1, bool)
    walls[1::2, 1::2] = False
    walls[:-1:2, 1::2], walls[2::2, 1::2] = north, south
    walls[1::2, :-1:2], walls[1::2, 2::2] = west, east
    sheet = np.where(walls, np.uint8(ord("#")), np.uint8(ord(" ")))
    return replace(Grid.of_characters(sheet), rooms=style, drawing=None)


def of_bit_masks(grid: Grid) -> Grid | None:
    """Read numbers from 0 to 15 as the four sides of rooms, or return None if they are not.

    They are if, for some order of the bits, all neighbours agree on the wall between them.
    """
    is_fit = grid.cells.ndim == 2 and grid.cells.size >= MIN_ROOMS and min(grid.cells.shape) > 1
    if not is_fit or not grid.counts.keys() <= _MASKS.keys():
        return None
    values = [_MASKS[symbol] for symbol in grid.counts]
    if np.bitwise_or.reduce(values) != 0b1111 or np.bitwise_and.reduce(values):
        return None  # some bit never changes
    bits = [grid.where(s for s in grid.counts if _MASKS[s] >> bit & 1) for bit in range(4)]
    for order in permutations(bits):
        is_walled = max(share := _outer_wall(order), 1 - share) >= MIN_FRAME_SHARE
        if is_walled and not _disagreements(order).any():
            return of_sides(np.array(order), "bit masks")
    return None


def _outer_wall(sides: Mask | tuple[Mask, ...]) -> float:
    """Return the share of the flags along the outer wall that are set."""
    north, east, south, west = sides
    return float(np.concatenate([north[0], east[:, -1], south[-1], west[:, 0]]).mean())


def _disagreements(sides: Mask | tuple[Mask, ...]) -> Mask:
    """Return the rooms that disagree with their east or south neighbour about a wall."""
    north, east, south, west = sides
    found = np.zeros(north.shape, bool)
    found[:, :-1] = east[:, :-1] != west[:, 1:]
    found[:-1] |= south[:-1] != north[1:]
    return found
