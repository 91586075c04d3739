import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazeway
from tests.oracle import assert_walkable, scipy_distances
from tests.strategies import cases


@given(cases(), st.sampled_from([None, 3]), st.integers(1, 3), st.integers(0, 99))
def test_the_route_ends_at_the_cheapest_of_the_closest_cells(case, limit, count, seed):
    maze, start, _ = case
    goals = np.random.default_rng(seed).integers(0, maze.shape, (count, 2))
    route = mazeway.solve(maze, start, goals, nearest=True, limit=limit)
    distance = scipy_distances(maze, start)
    reached = np.argwhere(distance < (limit or math.inf) * (1 + 1e-12))
    if not len(reached):
        assert route.outcome == "start-blocked"
        return
    gaps = np.linalg.norm((reached[:, None] - goals) * maze.spacing, axis=-1).min(axis=1)
    closest = reached[np.isclose(gaps, gaps.min())]
    assert (route.outcome, route.found) == (("nearest", False) if gaps.min() else ("found", True))
    assert_walkable(maze, route, start, closest)
    assert route.cost == pytest.approx(distance[tuple(closest.T)].min(), rel=1e-12)


def test_only_the_last_leg_may_fall_short():
    row = [[0, 0, 0, 1, 0]]
    route = mazeway.solve(row, (0, 1), (0, 4), via=(0, 0), nearest=True)
    assert (route.outcome, route.cells[:, 1].tolist()) == ("nearest", [1, 0, 1, 2])
    assert not mazeway.solve(row, (0, 1), (0, 0), via=(0, 4), nearest=True)
