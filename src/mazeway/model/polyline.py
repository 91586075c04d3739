"""The line of a route at any angle."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeway.model.geo.geodesy import Points


class Polyline(NamedTuple):
    """A line as a kernel leaves it.

    Attributes:
        unwrapped: its corners, with three columns. Across a seam, they go on beyond the map's edge.
        periods: for each of the maze's axes, its length if it wraps, and otherwise 0.
        estimate: the distance that the search found, which may differ from the line's true cost.
    """

    unwrapped: Points
    periods: tuple[int, ...]
    estimate: float

    def corners(self) -> Points:
        """Return the corners on the map. A seam's crossing is two of them, one at each edge."""
        points = self.unwrapped[:, : len(self.periods)]
        if not any(self.periods):
            return points.copy()
        periods, wraps = np.maximum(self.periods, 1), np.greater(self.periods, 0)
        points = _with_crossings(points, self.periods)
        middles = (points[:-1] + points[1:]) / 2 if len(points) > 1 else points
        shifts = np.floor((middles + 0.5) / periods) * periods * wraps
        legs = np.stack([points[: len(shifts)], points[-len(shifts) :]], axis=1) - shifts[:, None]
        ends = legs.reshape(-1, len(periods))
        return np.asarray(ends[np.append(True, np.diff(ends, axis=0).any(axis=1))])


def joined(lines: Sequence[Polyline]) -> Polyline:
    """Join lines, each of which starts at the cell where the last one ends."""
    parts = [lines[0].unwrapped]
    for line in lines[1:]:
        if len(line.unwrapped) > 1:
            parts.append(line.unwrapped[1:] - line.unwrapped[0] + parts[-1][-1])
    return Polyline(np.concatenate(parts), lines[0].periods, sum(line.estimate for line in lines))


def seam_jumps(corners: NDArray[Any], periods: Sequence[int]) -> NDArray[np.bool_]:
    """Return True for each leg that only leads from one side of a seam to the other."""
    apart = np.abs(np.diff(corners, axis=0))
    return np.asarray(((apart == periods) | (apart == 0)).all(axis=1) & apart.any(axis=1))


def _with_crossings(points: Points, periods: Sequence[int]) -> Points:
    """Add a point wherever a leg crosses a seam."""
    for axis in np.flatnonzero(periods).tolist():
        laps, places, added = (points[:, axis] + 0.5) / periods[axis], [], []
        for leg in np.flatnonzero(np.floor(laps[:-1]) != np.floor(laps[1:])).tolist():
            (first, last), (start, end) = laps[leg : leg + 2], points[leg : leg + 2]
            crossed = np.arange(np.floor(min(first, last)) + 1, max(first, last))
            for lap in crossed if first < last else crossed[::-1]:
                point = (start + (lap - first) / (last - first) * (end - start)).round(12)
                point[axis] = lap * periods[axis] - 0.5
                places.append(leg + 1)
                added.append(point)
        points = np.insert(points, places, added, axis=0) if places else points
    return points
