import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mazeway
from mazeway import MazeError, Solver
from tests.oracle import assert_walkable, scipy_distances
from tests.strategies import cases


@settings(max_examples=settings().max_examples // 2)
@given(
    cases(rows=(1, 40), cols=(1, 70)),
    st.sampled_from(["auto", "auto", "dijkstra", "parallel"]),
    st.sampled_from([(3, 60), (60, 3), (1, 60), (60, 1), (9, 9)]),
)
def test_each_pair_costs_what_scipy_says(case, algorithm, distinct):
    maze, rng = case.maze, np.random.default_rng(0)
    starts, goals = (rng.choice(rng.integers(0, maze.shape, (count, 2)), 60) for count in distinct)
    solver = Solver(maze, algorithm, workers=2)
    solver.solve(starts[0], goals[0])
    routes, costs = solver.solve_many(starts, goals), solver.cost_many(starts, goals)
    for row in range(0, 60, 7):
        expected = scipy_distances(maze, starts[row])[tuple(goals[row])]
        assert costs[row] == pytest.approx(expected, rel=1e-12)
    for start, goal, route, cost in zip(starts, goals, routes, costs, strict=True):
        alone = solver.solve(start, goal)
        assert (route.outcome, route.reason) == (alone.outcome, alone.reason)
        assert route.cost == pytest.approx(alone.cost, rel=1e-12) == cost
        if route:
            assert_walkable(maze, route, start, goal)


@pytest.mark.parametrize("workers", [1, 2, 5])
@pytest.mark.parametrize("kind", ["kruskal", "terrain"])
def test_a_single_cell_serves_every_row_on_any_number_of_threads(kind, workers):
    maze = mazeway.generate(121, 131, kind, 1)
    cells = np.random.default_rng(0).integers(0, 121, (400, 2))
    solver = Solver(maze, workers=workers)
    away, back = (scipy_distances(maze, (1, 1), toward)[tuple(cells.T)] for toward in (False, True))
    np.testing.assert_allclose(solver.cost_many((1, 1), cells), away)
    np.testing.assert_allclose([route.cost for route in solver.solve_many(cells, (1, 1))], back)
    pairs = [solver.solve(*ends).cost for ends in zip(cells, cells[::-1], strict=True)]
    np.testing.assert_allclose(solver.cost_many(cells, cells[::-1]), pairs)


def test_queries_that_share_an_end_share_a_search():
    maze = mazeway.generate(101, 101, "kruskal", 1)
    routes = Solver(maze).solve_many(maze.start, np.argwhere(~maze.walls)[-200:])
    assert sum(route.explored for route in routes) < 4 * 101 * 101


def test_ends_pair_row_with_row():
    solver = Solver([[0, 0, 1]])
    assert solver.solve_many([], []) == []
    assert solver.cost_many((0, 0), []).shape == (0,)
    assert solver.cost_many((0, 0), [(0, 1), (0, 2)]).tolist() == [1, math.inf]
    with pytest.raises(MazeError, match="2 starts and 3 goals"):
        solver.solve_many([(0, 0)] * 2, [(0, 1)] * 3)
