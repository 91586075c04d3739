"""The floor that the looks show together, and whether they agree on a route across it."""

import math

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Cell, Cells, Mask, Maze
from mazeway.recognize.picture import flaws
from mazeway.recognize.picture.colours import usual_colour
from mazeway.recognize.picture.flaws import LOOSE, LOOSEST, STRICT, USUAL
from mazeway.recognize.picture.layout import AGREEMENT, REACH, way_to_floor
from mazeway.recognize.picture.looks import Sight
from mazeway.recognize.picture.masks import Floats, around, cell_at, grown, width_of
from mazeway.search.api import solve

LEAST_ROOM = 0.4  # square corridors: a smaller piece of floor is a speck, or the hole in a letter
INKY = 0.25  # of the way from the walls' colour to the floor's
INK_MARGIN = 0.24  # corridors: enough to close the spaces in a dotted wall


class Floor:
    """Masks on a sight's grid, as are the picture's `colours` and the width of a `corridor`."""

    def __init__(self, sight: Sight, colours: NDArray[np.uint8]) -> None:
        self.sight, self.colours = sight, colours
        self._wall, self._inside = sight.wall.mean(axis=0), sight.inside.mean(axis=0)
        self.is_wall = self._wall >= USUAL[0]
        self._inside[flaws.specks(self.is_wall, self._inside, sight.pitch)] = 1
        beyond = flaws.beyond_box(self.is_wall)
        self._inside[beyond] = self.is_wall[beyond] = 0
        is_open = _is_floor(self._wall, self._inside, USUAL)
        self.is_outside = ~self.is_wall & ~is_open
        self.corridor = min(max(1, width_of(is_open)), sight.pitch)
        self._breaks = flaws.breaks(is_open, self.is_wall, self.is_outside, self.corridor)
        is_open &= ~self._breaks
        is_open |= flaws.shadows(is_open, self._wall, self.corridor)
        self.rooms = Maze(~is_open).regions()
        self.areas = np.bincount(self.rooms.ravel()) * (np.arange(self.rooms.max() + 1) > 0)
        self.is_open = (self.areas >= LEAST_ROOM * self.corridor**2)[self.rooms]

    def boundary(self) -> Cells:
        """Return the cells where the floor meets the outside, or the edge of the picture."""
        is_out = np.pad(self.is_outside, 1, constant_values=True)
        meets = is_out[:-2, 1:-1] | is_out[2:, 1:-1] | is_out[1:-1, :-2] | is_out[1:-1, 2:]
        return np.argwhere(self.is_open & meets).astype(np.int32)

    def ends_sharply(self, cell: Cell) -> bool:
        """Return True if sure floor is near a cell, and so is the sure outside or the edge."""
        window = around(cell, self.sight.pitch)
        inside = self._inside[window][self._wall[window] < STRICT[0]]
        is_at_edge = self._inside[window].size < (2 * int(self.sight.pitch) + 1) ** 2
        return bool((inside > 0.9).any() and (is_at_edge or (inside < 0.1).any()))

    def way_from(self, cell: Cell) -> Cells:
        """Return the cells of a short way from a cell to the floor, or none."""
        return way_to_floor(cell, ~self.is_open, self.is_outside, self.corridor, self.sight.pitch)

    def confirms(self, route: Cells) -> bool:
        """Return True if a stricter floor, a looser one and most single looks give this route.

        The route is in the picture's pixels.
        """
        sight = self.sight
        cells = sight.to_grid(route).round().astype(int).clip(0, np.subtract(self.rooms.shape, 1))
        rooms = self.rooms[*cells.T]
        within = np.flatnonzero(rooms == np.bincount(rooms, rooms > 0).argmax())
        ends = cells[within[[0, -1]]]
        if not (usual := solve(~self.is_open, *ends)):
            return False
        middle = around(tuple(usual.cells[len(usual.cells) // 2]), self.corridor)
        if usual.cost < REACH * sight.pitch and self.is_outside[middle].any():
            return False  # it may slip from one gap into the next
        # A mark or a gap often makes the floor doubtful, but an end has to be left somehow.
        leeway = min(int(sight.pitch), len(usual.cells) // 4) + 1
        near_ends = np.r_[usual.cells[:leeway], usual.cells[-leeway:]]

        def is_alike(steps: float, slack: float) -> bool:
            return abs(steps - usual.cost) <= AGREEMENT * usual.cost + slack

        def agrees(wall: Floats, limits: tuple[float, float]) -> bool:
            is_floor = _is_floor(wall, self._inside, limits) & ~self._breaks
            is_floor[*near_ends.T] = True
            other = solve(~is_floor, *ends)
            return is_alike(other.cost, sight.pitch / 2)

        steps = np.array([np.ptp(within), len(route) - np.ptp(within)]) * sight.zoom.mean()
        return (
            is_alike(steps[0], sight.pitch)
            and steps[1] < 3 * REACH * sight.pitch
            and agrees(self._wall, STRICT)
            and agrees(self._wall, LOOSE)
            and agrees(np.maximum(self._wall, self._stray_ink(ends)), USUAL)
            and 2 * sum(agrees(wall, USUAL) for wall in sight.wall) > len(sight.wall)
        )

    def surely_parts(self, pixels: Cells) -> bool:
        """Return True if no route joins two pixels, even across whatever any look doubts."""
        wall, inside = self.sight.wall.min(axis=0), self.sight.inside.max(axis=0)
        return not solve(~_is_floor(wall, inside, LOOSEST), *self._entrances(pixels))

    def _stray_ink(self, ends: Cells) -> Mask:
        """Return whatever lies on the floor in the walls' own colour, with a margin.

        A route can go round a number or a dot, but not through a wall that the network missed.
        """
        ink, ground = (usual_colour(self.colours, mask) for mask in (self.is_wall, self.is_open))
        offsets = self.colours - ink.astype(np.float32)
        is_ink = np.einsum("ijk,ijk->ij", offsets, offsets) < (INKY * math.dist(ink, ground)) ** 2
        for end in ends:  # it may be a letter
            is_ink[around(tuple(end), self.sight.pitch)] = False
        return grown(is_ink & ~grown(self.is_wall, 2), round(INK_MARGIN * self.corridor))

    def _entrances(self, pixels: Cells) -> list[Cell]:
        cells = [cell_at(point, self.is_open.shape) for point in self.sight.to_grid(pixels)]
        return [tuple(way[-1]) if len(way := self.way_from(cell)) else cell for cell in cells]


def _is_floor(wall: Floats, inside: Floats, limits: tuple[float, float]) -> Mask:
    return (wall < limits[0]) & (inside > limits[1])
