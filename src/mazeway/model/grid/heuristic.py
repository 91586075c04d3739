"""A lower bound on the length of a route, for any moves.

Give each axis a weight, so that no move gains more than its length: the weighted sum of the gaps
to a goal then never overshoots. The best such weights are the corners of a polytope, and the
estimate is the greatest of their sums. For 4 moves that is the Manhattan distance, and for 8 the
octile distance.
"""

import math
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

MAX_CORNERS = 20_000
"""Trying this many takes some 20 ms. Past it, the estimate keeps to a few simple weights."""

MAX_PLANES = 8
"""A search sums every plane for every cell that it queues."""

_ROUNDING = 1 + 2.0**-50


@lru_cache
def heuristic_planes(
    steps: tuple[tuple[int, ...], ...], lengths: tuple[float, ...]
) -> NDArray[np.float64]:
    """Return rows of weights, at least two, with a column for each axis."""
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
    """Asked for counts too, NumPy does not load `np.ma`, which would slow the command's start."""
    return np.unique(rows, axis=0, return_counts=True)[0]


def _corners(gains: NDArray[np.float64], bounds: NDArray[np.float64]) -> NDArray[np.float64]:
    """Find the corners of the weights from 0 up for which `gains @ weights <= bounds`."""
    axes = gains.shape[1]
    sides, limits = np.vstack([gains, np.eye(axes)]), np.append(bounds, np.zeros(axes))
    if math.comb(len(sides), axes) > MAX_CORNERS:
        simple = np.vstack([np.eye(axes), np.ones(axes)])
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(simple * np.nanmin(bounds / (simple @ gains.T), axis=1)[:, None])
    chosen = np.array(list(combinations(range(len(sides)), axes)))
    chosen = chosen[np.abs(np.linalg.det(sides[chosen])) > 0.5]  # of whole numbers
    corners = np.linalg.solve(sides[chosen], limits[chosen, None])[..., 0].clip(0)
    return np.asarray(corners[(corners @ gains.T <= bounds * _ROUNDING).all(axis=1)])
