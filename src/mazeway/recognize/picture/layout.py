"""What was read from a picture, pixel by pixel: where a route may go, and where it may end."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mazeway.model import Cell, Cells, Mask, Maze, Route
from mazeway.recognize.picture.masks import around, corner_of
from mazeway.recognize.picture.places import Place
from mazeway.search.api import distances, solve

if TYPE_CHECKING:
    from mazeway.recognize.picture.floor import Floor

NARROW = 4  # pixels: a corridor that is too narrow to hold a letter or a bridge
REACH = 3  # corridors: how far outside its gap an end may be
SOLID = 0.6  # the least share of wall in a line along an outer wall
AGREEMENT = 0.07  # the share by which two routes may differ in length and be the same route
YARD = 0.1  # of the floor: a larger piece of outside may be the margin within a frame


@dataclass(eq=False)
class Layout:
    """A reading of a picture.

    Attributes:
        shade: what the walls are, of `SHADES`.
        blocked: the walls and the outside.
        outside: what is not the maze at all.
        corridor: the typical width of one, in pixels.
        places: the candidates for the ends, the heaviest first.
        is_exact: whether the walls are all the pixels of some colours.
        has_bridges: whether corridors pass under one another.
        floor: what the network saw, if it saw a maze.
        doubtful: if a threshold made those colours, the pixels that were near it.
    """

    shade: str
    blocked: Mask
    outside: Mask
    corridor: float
    places: list[Place]
    is_exact: bool = True
    has_bridges: bool = False
    floor: "Floor | None" = None
    doubtful: Mask | None = None

    def confirms(self, route: Route) -> bool:
        """Return True if whatever is doubtful makes no difference to a route."""
        if self.doubtful is None:
            return self.is_exact or bool(self.floor and self.floor.confirms(route.cells))
        ends = route.cells[[0, -1]]
        doubtful = self.doubtful & ~self.outside
        doubtful[*ends.T] = False
        return all(
            abs(solve(walls, *ends).cost - route.cost) <= AGREEMENT * route.cost
            for walls in (self.blocked | doubtful, self.blocked & ~doubtful)
        )

    def join(self, end: Cell) -> None:
        """Open a way to the floor from an end that is just outside a gap, or just in a wall."""
        if not self.blocked[end]:
            return
        depth = 0 if self.is_exact else self.corridor / 2
        way = way_to_floor(end, self.blocked, self.outside, self.corridor, depth)
        self.blocked[*way.T] = False

    def widen(self, end: Cell) -> None:
        """Open the outside near an end, which may stand before several corridors or in a yard."""
        if self.outside[end]:
            yard = np.isfinite(distances(~self.outside, end).distance)
            is_enclosed = not (yard[[0, -1]].any() or yard[:, [0, -1]].any())
            if is_enclosed and yard.sum() < YARD * np.count_nonzero(~self.blocked):
                self.blocked &= ~yard
        window = around(end, reach := REACH * self.corridor)
        walls = Maze(self.blocked[window] & ~self.outside[window])
        if not self.blocked[end]:
            near = distances(walls, end - corner_of(window), limit=reach).distance
            self.blocked[window] &= np.isinf(near)


def way_to_floor(start: Cell, blocked: Mask, outside: Mask, corridor: float, depth: float) -> Cells:
    """Return the cells of a short way to the floor, or none.

    It may run over the outside, or through `depth` of wall from a start that is in one.
    """
    reach = REACH * max(corridor, NARROW) if outside[start] else depth
    window = around(start, reach + 1)
    is_floor, corner = ~blocked[window], corner_of(window)
    closed = blocked[window] & ~outside[window] if outside[start] else np.zeros_like(is_floor)
    if not is_floor.any():
        return np.empty((0, 2), int)
    return solve(Maze(closed), start - corner, is_floor, limit=reach).cells + corner
