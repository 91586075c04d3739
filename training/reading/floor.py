"""The floor on a sight's grid, the way to it from an end, and whether a route on it is sure."""

import numpy as np

import mazeway
from training.reading.looks import Sight

LEAST_ROOM = 3  # square pitches: a smaller piece of floor is a speck, or the inside of a letter
WALL_COST = 20  # of a pixel on the way from an end to the floor, where any other costs 1
AGREEMENT = 0.07  # the share by which two routes may differ in length and be the same route
# Floor has a lower probability of wall than the first number, and a higher one of inside than the
# second. That one is low because a corridor along the outer wall can look like the outside, but
# the outside seldom looks like a corridor all the way from one gap to another.
USUAL, STRICT, LOOSE = (0.5, 0.3), (0.3, 0.3), (0.7, 0.3)


class Floor:
    def __init__(self, sight: Sight) -> None:
        self._sight = sight
        self._wall, self._inside = sight.wall.mean(axis=0), sight.inside.mean(axis=0)
        self.is_wall = self._wall >= USUAL[0]
        self.is_open = _is_floor(self._wall, self._inside, USUAL)
        regions = mazeway.Maze(~self.is_open).regions()
        areas = np.bincount(regions.ravel(), minlength=2)
        least = min(LEAST_ROOM * sight.pitch**2, areas[1:].max() / 3)
        self.is_room = (areas >= least)[regions] & self.is_open

    def boundary(self) -> np.ndarray:
        """Return the cells where the floor meets the outside, or the edge of the picture."""
        is_out = np.pad(~self.is_wall & ~self.is_open, 1, constant_values=True)
        meets = is_out[:-2, 1:-1] | is_out[2:, 1:-1] | is_out[1:-1, :-2] | is_out[1:-1, 2:]
        return np.argwhere(self.is_room & meets)

    def way_from(self, point: np.ndarray) -> np.ndarray:
        """Return the cells of the easiest way from a point to the floor."""
        cell = point.round().astype(int).clip(0, np.subtract(self.is_room.shape, 1))
        if self.is_room[tuple(cell)]:
            return cell[None]
        costs = np.where(self.is_wall, np.uint8(WALL_COST), np.uint8(1))
        way = mazeway.solve(mazeway.Maze(False, costs=costs), cell, self.is_room).cells
        return way[self.is_wall[*way.T].argmin() :]  # an end on a wall moves off it

    def sure_route(self, start: np.ndarray, goal: np.ndarray) -> mazeway.Route | None:
        """Return the route, unless a stricter floor, a looser one or the single looks differ."""
        sight, route = self._sight, mazeway.solve(~self.is_open, start, goal)
        if not route:
            return None
        # A mark or a gap often makes the floor doubtful, but an end has to be left somehow.
        near_ends = np.r_[route.cells[: int(sight.pitch)], route.cells[-int(sight.pitch) :]]

        def agrees(wall: np.ndarray, inside: np.ndarray, limits: tuple[float, float]) -> bool:
            is_floor = _is_floor(wall, inside, limits)
            is_floor[*near_ends.T] = True
            other = mazeway.solve(~is_floor, start, goal)
            return bool(other) and is_alike(other.steps, route.steps, sight.pitch)

        if not all(agrees(self._wall, self._inside, limits) for limits in (STRICT, LOOSE)):
            return None
        votes = [agrees(wall, self._inside, USUAL) for wall in sight.wall]
        return route if np.mean(votes) > 0.5 else None


def is_alike(steps: float, expected: float, pitch: float) -> bool:
    return abs(steps - expected) <= AGREEMENT * expected + pitch / 2


def _is_floor(wall: np.ndarray, inside: np.ndarray, limits: tuple[float, float]) -> np.ndarray:
    return (wall < limits[0]) & (inside > limits[1])
