"""Every algorithm, under every rule, against SciPy."""

import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import mazeway
from mazeway import ALGORITHMS, MazeError, Solver
from mazeway.search.planner.algorithms import IGNORES_COST
from tests.oracle import assert_walkable, edges, scipy_cost
from tests.strategies import COSTS, cases, rules

DEFAULT_DIAGONALS = st.just({"moves": 8})
UNIT_STEPS = rules().map(
    lambda rules: rules | {"spacing": (1, 1), "diagonal": 1, "charge": "enter"}
)


def cases_for(algorithm, **options):
    if algorithm == "zero-one":
        return cases(("none", "zero-one"), rules=UNIT_STEPS, **options)
    if algorithm == "jps":
        return cases(("none",), rules=DEFAULT_DIAGONALS, **options)
    return cases(**options)


def check(maze, start, goal, route, finds):
    least = scipy_cost(maze, start, goal)
    if route.outcome == "gave-up":
        assert finds == "a route, or gives up"
        least = math.inf
    assert route.found == bool(route) == (least < math.inf)
    if not route:
        assert (route.steps, route.cost, route.cells.shape) == (None, math.inf, (0, 2))
        return
    assert_walkable(maze, route, start, goal)
    assert route.shortest or finds != "shortest"
    if route.shortest:
        assert route.cost == pytest.approx(least, rel=1e-12, abs=0)
    if finds == "fewest moves":
        assert route.steps == scipy_cost(maze, start, goal, count_moves=True)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@given(st.data())
def test_an_algorithm_finds_what_it_promises(algorithm, data):
    maze, start, goal = data.draw(cases_for(algorithm))
    route = mazeway.solve(maze, start, goal, algorithm=algorithm)
    check(maze, start, goal, route, ALGORITHMS[algorithm].finds)


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("algorithm", ["auto", "parallel"])
@settings(max_examples=settings().max_examples // 4)
@given(st.data())
def test_each_kind_of_costs_is_exact_on_larger_mazes(algorithm, costs, data):
    maze, start, goal = data.draw(cases((costs,), rows=(20, 70), cols=(60, 135)))
    check(maze, start, goal, mazeway.solve(maze, start, goal, algorithm=algorithm), "shortest")


@given(st.integers(0, 2**32), st.sampled_from([2, 10, 128, 256]), st.sampled_from([1, 0.3]))
def test_whole_costs_give_one_route_whatever_their_type(seed, above, spacing):
    rng = np.random.default_rng(seed)
    costs, walls = rng.integers(1, above, (40, 45)), rng.random((40, 45)) < 0.2
    maze = mazeway.Maze(walls, costs=costs, spacing=(spacing, spacing))
    solver, floats = Solver(maze), Solver(maze.replace(costs=costs.astype(float)))
    for start, step in rng.integers(0, [[[40]], [[3]], [[3]], [[40]], [[40]]], (5, 2, 2)):
        route = solver.solve(start, (start + step) % 40)
        check(maze, start, (start + step) % 40, route, "shortest")
        same = floats.solve(start, (start + step) % 40)
        assert route.cost == pytest.approx(same.cost, rel=1e-12)
        assert spacing != 1 or np.array_equal(route.cells, same.cells)


@given(cases())
def test_any_route_will_do_when_the_shortest_is_not_needed(case):
    check(*case, mazeway.solve(*case, shortest=False), "any route")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@settings(max_examples=settings().max_examples // 5)
@given(st.data())
def test_a_search_leaves_nothing_behind_for_the_next(algorithm, data):
    maze, *_ = data.draw(cases_for(algorithm, rows=(5, 25), cols=(5, 25)))
    solver, rng = Solver(maze, algorithm), np.random.default_rng(0)
    for reach in 1, 30, 2, 1, 3, 30, 1:
        start = rng.integers(0, maze.shape)
        goal = np.clip(start + rng.integers(-reach, reach + 1, 2), 0, np.array(maze.shape) - 1)
        check(maze, start, goal, solver.solve(start, goal), ALGORITHMS[algorithm].finds)


@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name not in IGNORES_COST])
@given(st.data(), st.sampled_from([0, 0.5, 0.999, 1, 1, 1.2, 3]), st.booleans())
def test_a_route_within_the_limit_is_found_whenever_one_exists(algorithm, data, share, shortest):
    maze, start, goal = data.draw(cases_for(algorithm))
    least = scipy_cost(maze, start, goal)
    assume(least < math.inf)
    options = {"algorithm": algorithm, "limit": least * share, "shortest": shortest}
    try:
        route = mazeway.solve(maze, start, goal, **options)
    except MazeError as error:
        assert "counts moves" in str(error)
        assert ALGORITHMS[algorithm].finds != "shortest"
        assert maze.costs is not None or maze.moves == 8 or maze.spacing[0] != maze.spacing[1]
        return
    assert route.outcome == ("found" if least * share >= least else "over-limit")
    if route:
        assert_walkable(maze, route, start, goal)
        assert route.cost <= least * share * (1 + 1e-12)


@given(cases(("zero-one", "none", "zeros")))
def test_zero_one_refuses_other_step_costs(case):
    steps = np.concatenate([costs for *_, costs in edges(case.maze)])
    assume(not np.isin(steps, (0, 1)).all())
    with pytest.raises(MazeError, match="cost 0 or 1"):
        mazeway.solve(*case, algorithm="zero-one")
