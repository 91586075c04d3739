"""The heuristic: a lower bound on the length of a route, for any set of moves.

Give each axis a weight, so that no move's weighted distance exceeds its length. Then the weighted
distance to a goal never overestimates. The valid weights form a polytope, whose corners are the
best choices. Each corner is called a plane, and the heuristic is the maximum over the planes. For 4
moves that is the Manhattan distance, and for 8 the octile distance.
"""

import math
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

MAX_CORNERS = 20_000
"""Testing this many corners takes about 20 ms. With more, a few simple weights are used."""

MAX_PLANES = 8
"""The number of planes is limited, because a search evaluates each for every cell it queues."""

_ROUNDING = 1 + 2.0**-50


@lru_cache
def heuristic_planes(
    steps: tuple[tuple[int, ...], ...], lengths: tuple[float, ...]
) -> NDArray[np.float64]:
    """Return the planes: at least two rows of weights, with a column for each axis."""
    rows = _unique_rows(np.column_stack([np.abs(steps), lengths]))
    gains, bounds = rows[:, :-1], rows[:, -1]
    moved = gains.any(axis=0)
    corners = _unique_rows(_corners(gains[:, moved], bounds))
    best = corners[[(corners >= corner).all(axis=1).sum() == 1 for corner in corners]]
    best = best[np.argsort(-best.sum(axis=1), kind="stable")[:MAX_PLANES]]
    planes = np.zeros((max(2, len(best)), gains.shape[1]))
    planes[: len(best), moved] = best
    return planes


def _unique_rows(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the unique rows. Without `return_counts`, NumPy imports `np.ma`, which is slow."""
    return np.unique(rows, axis=0, return_counts=True)[0]


def _corners(gains: NDArray[np.float64], bounds: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the corners of the polytope `weights >= 0, gains @ weights <= bounds`."""
    axes = gains.shape[1]
    sides, limits = np.vstack([gains, np.eye(axes)]), np.append(bounds, np.zeros(axes))
    if math.comb(len(sides), axes) > MAX_CORNERS:
        simple = np.vstack([np.eye(axes), np.ones(axes)])
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(simple * np.nanmin(bounds / (simple @ gains.T), axis=1)[:, None])
    chosen = np.array(list(combinations(range(len(sides)), axes)))
    chosen = chosen[np.abs(np.linalg.det(sides[chosen])) > 0.5]  # the determinants are integers
    corners = np.linalg.solve(sides[chosen], limits[chosen, None])[..., 0].clip(0)
    return np.asarray(corners[(corners @ gains.T <= bounds * _ROUNDING).all(axis=1)])
