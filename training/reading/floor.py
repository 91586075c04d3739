"""The floor on a sight's grid, the way to it from an end, and whether a route on it is sure."""

import numpy as np

import mazeway
from training.reading.looks import Sight

LEAST_ROOM = 3  # square pitches: a smaller piece of floor is a speck, or the inside of a letter
OUTSIDE_COST, WALL_COST = 2, 40  # of a pixel on the way from an end to the floor
SURE = 0.75  # the probability of floor that a route must be able to keep to
POSSIBLE = 0.25  # and the probability at which no shorter one may appear
AGREEMENT = 0.07  # the share by which two routes may differ in length and be the same route


class Floor:
    def __init__(self, sight: Sight) -> None:
        self._pitch = sight.pitch
        self._looks = sight.inside * (1 - sight.wall)
        self._is_wall = sight.wall.mean(axis=0) > 0.5
        self.probability = self._looks.mean(axis=0)
        regions = mazeway.Maze(self.probability < 0.5).regions()
        areas = np.bincount(regions.ravel(), minlength=2)
        least = min(LEAST_ROOM * sight.pitch**2, areas[1:].max() / 3)
        self._is_room = (areas >= least)[regions] & (regions > 0)

    @property
    def is_empty(self) -> bool:
        return not self._is_room.any()

    def join(self, point: np.ndarray) -> np.ndarray:
        """Open the easiest way from a point to the floor, and return the point's cell."""
        cell = point.round().astype(int).clip(0, np.subtract(self._is_room.shape, 1))
        way = cell[None]
        if not self._is_room[tuple(cell)]:
            costs = np.where(self._is_wall, np.uint8(WALL_COST), np.uint8(OUTSIDE_COST))
            way = mazeway.solve(mazeway.Maze(False, costs=costs), cell, self._is_room).cells
            way = way[self._is_wall[tuple(way.T)].argmin() :]  # an end on a wall moves off it
        self._looks[:, *way.T] = self.probability[*way.T] = 1
        return way[0]

    def sure_route(self, start: np.ndarray, goal: np.ndarray) -> mazeway.Route | None:
        """Return the route, unless a stricter floor, a looser one or the single looks differ."""
        route = mazeway.solve(self.probability < 0.5, start, goal)
        if not route:
            return None
        # A mark or a gap often makes the floor doubtful, but an end has to be left somehow.
        is_near_end = np.zeros(self.probability.shape, bool)
        is_near_end[*route.cells[: int(self._pitch)].T] = True
        is_near_end[*route.cells[-int(self._pitch) :].T] = True

        def agrees(is_floor: np.ndarray) -> bool:
            other = mazeway.solve(~(is_floor | is_near_end), start, goal)
            return bool(other) and is_alike(other.steps, route.steps, self._pitch)

        if not agrees(self.probability > SURE) or not agrees(self.probability > POSSIBLE):
            return None
        return (
            route
            if sum(agrees(look > 0.5) for look in self._looks) > len(self._looks) / 2
            else None
        )


def is_alike(steps: float, expected: float, pitch: float) -> bool:
    return abs(steps - expected) <= AGREEMENT * expected + pitch / 2
