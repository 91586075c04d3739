"""One call, which reuses searchers and looks at windows, answers as a solver on the whole does."""

import math
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazeway
from mazeway import Maze, Solver
from mazeway.search.fields import windows
from tests.oracle import scipy_cost, scipy_distances
from tests.search.test_algorithms import check
from tests.strategies import COSTS, cases, rules


@given(st.integers(0, 2**32), rules(), st.sampled_from(list(COSTS)), st.booleans())
def test_a_reused_searcher_forgets_the_mazes_before(seed, rules, costs, shortest):
    rng = np.random.default_rng(seed)
    for share in rng.choice([0, 0.05, 0.3], 6):
        walls = rng.random((13, 66)) < share
        walls[::2, ::2] |= rng.random() < 0.3
        start, goal = map(tuple, rng.choice(np.argwhere(~walls), 2).tolist())
        prices = COSTS[costs](rng, walls.shape)
        maze = Maze(walls, costs=None if prices is None else prices * rng.integers(1, 4), **rules)
        route = mazeway.solve(maze, start, goal, shortest=shortest)
        check(maze, start, goal, route, "shortest" if shortest else "any route")
        same = Solver(maze, shortest=shortest).solve(start, goal)
        assert (route.cells.tolist(), route.algorithm) == (same.cells.tolist(), same.algorithm)


@pytest.fixture(scope="module")
def tiny_windows():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(windows, "FIRST_SIDE", 4)
        patch.setattr(windows, "GROWTH", 2)
        patch.setattr(windows, "MAX_SHARE", 0.9)
        yield


LARGER = cases(rows=(1, 40), cols=(20, 40), ends=1)


@given(LARGER, st.integers(-3, 3), st.integers(-3, 3), st.sampled_from([None, 2, 9]))
def test_a_short_route_on_a_large_maze_is_the_shortest(case, down, across, limit):
    maze, start, _ = case
    goal = tuple(np.clip(np.add(start, (down, across)), 0, np.subtract(maze.shape, 1)).tolist())
    margin = (0, 200), (0, 200)
    costs = None if maze.costs is None else np.pad(maze.costs, margin)
    large = maze.replace(walls=np.pad(maze.walls, margin, constant_values=True), costs=costs)
    route = mazeway.solve(large, start, goal, limit=limit)
    if limit is None or scipy_cost(maze, start, goal) <= limit * (1 + 1e-12):
        check(maze, start, goal, route, "shortest")
    else:
        assert not route


def test_a_short_query_explores_little_and_does_not_keep_the_maze():
    maze = Maze(np.zeros((500, 500), bool), moves=8, diagonal=1)
    route = mazeway.solve(maze, (250, 250), (250, 260))
    assert route.cells.tolist() == [[250, col] for col in range(250, 261)]
    assert route.explored <= 20
    walls = weakref.ref(maze._ground.blocked)
    del maze, route
    assert walls() is None


@given(LARGER, st.booleans(), st.sampled_from([0, 1, 3, 12]))
def test_a_field_in_a_window_is_that_of_the_whole(tiny_windows, case, toward, limit):
    maze, source, cell = case
    field = mazeway.distances(maze, source, limit=limit, toward=toward)
    expected = scipy_distances(maze, source, toward)
    expected[expected > limit * (1 + 1e-12)] = math.inf
    np.testing.assert_allclose(field.distance, expected, rtol=1e-12)
    for each in [cell, *map(tuple, np.argwhere(expected < math.inf)[-3:].tolist())]:
        route = field.route(each)
        assert route.cost == pytest.approx(expected[each], rel=1e-12)
        before = route.cells[1 if toward else -2] if route.steps else each
        assert tuple(field.parent(each)) == tuple(before)
        if route:
            check(maze, *((each, source) if toward else (source, each)), route, "shortest")


def test_what_is_near_takes_no_table_of_the_whole_maze():
    walls = np.zeros((2000, 2000), bool)
    walls[990:1011, 990:1011] = True
    walls[991:1010, 991:1010] = False
    solver = Solver(Maze(walls), memory=5_000_000)
    assert solver.solve((1000, 1000), (0, 1000), nearest=True).cells[-1].tolist() == [991, 1000]
    assert solver.distances((5, 5), limit=2).route((7, 5)).steps == 2


@pytest.mark.parametrize("rules", [{}, {"moves": 8, "diagonal": 1}, {"spacing": (1, 1.37)}])
@pytest.mark.parametrize("costs", ["none", "whole", "float"])
def test_a_goal_that_is_walled_in_is_soon_given_up(rules, costs):
    walls = np.zeros((400, 400), bool)
    walls[390, 390:] = walls[390:, 390] = True
    maze = Maze(walls, costs=COSTS[costs](np.random.default_rng(0), walls.shape), **rules)
    solver = Solver(maze)
    routes = solver.solve_many([(0, 0), (399, 391), (0, 1)], [(399, 399), (391, 399), (391, 391)])
    for route in solver.solve((0, 0), (399, 399)), routes[0], routes[2]:
        assert route.outcome == "unreachable"
        assert route.explored < walls.size / 3
    check(maze, (399, 391), (391, 399), routes[1], "shortest")
    check(maze, (0, 0), (389, 399), solver.solve((0, 0), (389, 399)), "shortest")
