import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import mazeway
from tests.oracle import assert_walkable, scipy_cost
from tests.strategies import cases


def waypoints(maze, count):
    return np.random.default_rng(count).choice(np.argwhere(~maze.walls | maze.walls.all()), count)


def least_cost(maze, stops):
    return sum(scipy_cost(maze, *leg) for leg in pairwise(stops))


@given(cases(), st.integers(1, 4))
def test_a_route_visits_its_waypoints_in_order_at_the_least_cost(case, count):
    maze, start, goal = case
    via = waypoints(maze, count)
    route = mazeway.solve(maze, start, goal, via=via)
    assert route.cost == pytest.approx(least_cost(maze, [start, *via, goal]), rel=1e-12)
    if route:
        assert_walkable(maze, route, start, goal)
        cells, place = route.cells.tolist(), 0
        for cell in via.tolist():
            assert cell in cells[place:]
            place = cells.index(cell, place)


@given(cases(("none",), rules=st.just({})), st.sampled_from(["auto", "dfs"]), st.integers(-1, 3))
def test_the_limit_bounds_all_the_legs_together(case, algorithm, spare):
    maze, start, goal = case
    via = waypoints(maze, 2)
    limit = least_cost(maze, [start, *via, goal]) + spare
    assume(0 <= limit < math.inf)
    route = mazeway.solve(maze, start, goal, via=via, limit=limit, algorithm=algorithm)
    assert route.outcome == ("found" if spare >= 0 else "over-limit")
    assert not route or route.cost <= limit


@pytest.mark.parametrize(
    ("via", "why"), [((0, 4), "No route joins"), ((0, 3), "The waypoint (0, 3) is a wall.")]
)
def test_a_leg_with_no_route_is_named(via, why):
    route = mazeway.solve([[0, 0, 0, 1, 0]], (0, 0), (0, 2), via=[(0, 1), via])
    assert (route.outcome, bool(route)) == ("unreachable", False)
    assert route.reason.startswith(f"Leg 2 of 3, from (0, 1) to {via}, has no route. {why}")
