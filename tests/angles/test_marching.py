"""Fast marching, against analytic answers and geodesics."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import ndimage

import mazeway
from benchmarks.true_distances import CASES, errors_of
from mazeway import Maze, Solver
from tests.angles.oracle import Sight, assert_true_line

SEEDS = st.integers(0, 2**32)
COSTS = {
    "mild": lambda rng, shape: rng.uniform(1, 1.15, shape),
    "noise": lambda rng, shape: rng.uniform(1, 9, shape),
    "zeros": lambda rng, shape: rng.integers(0, 3, shape),
    "free": lambda rng, shape: np.zeros(shape),
    "wide": lambda rng, shape: 10 ** rng.uniform(-30, 30, shape),
}


@pytest.mark.parametrize("name", CASES)
def test_distances_and_routes_are_nearly_true(name):
    case = CASES[name](small=True)
    field_error, route_error = errors_of(case, "any-angle")
    assert field_error <= case.field_target
    assert route_error <= case.route_target


@pytest.mark.parametrize("costs", COSTS)
@given(SEEDS)
def test_a_line_crosses_no_wall_and_costs_what_it_says(costs, seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 8, 3) if rng.random() < 0.3 else rng.integers(1, 20, 2)
    walls = rng.random(shape) < rng.choice([0, 0.1, 0.35])
    assume(not walls.all())
    wrap, spacing = rng.random(len(shape)) < 0.2, rng.choice([1, 1, 0.4, 5], len(shape))
    maze = Maze(
        walls, costs=COSTS[costs](rng, shape), moves="any-angle", wrap=wrap, spacing=spacing
    )
    maze = maze.inflate(0.1) if (has_body := rng.random() < 0.3) else maze
    solver, regions = Solver(maze), maze.replace(moves=2 * len(shape)).regions()
    start, *goals = rng.choice(np.argwhere(~walls), 4)
    field = solver.distances(start, toward=(toward := rng.random() < 0.5))
    assert np.array_equal(field.distance < np.inf, regions == regions[*start])
    assert (field.distance >= 0).all()
    assert np.array_equal(field.source == 0, field.distance < np.inf)
    sight = Sight(walls, has_body) if len(shape) == 2 and not wrap.any() else None
    for goal in goals:
        ends = (goal, start) if toward else (start, goal)
        for route in solver.solve(*ends), field.route(goal):
            assert route.found == (regions[*goal] == regions[*start])
            if route:
                assert_true_line(maze, route, *ends)
                assert not sight or sight.is_free(route.corners[:-1], route.corners[1:]).all()


@pytest.mark.parametrize("ground", ["noise", "patches", "barrier", "corridors"])
def test_rough_ground_errs_no_more_than_8_moves_do(ground):
    """The truth is 16 moves on cells a ninth of the size, which is itself up to 3% long."""
    rng, walls = np.random.default_rng(1), np.zeros((61, 61), bool)
    costs = rng.uniform(1, 9, walls.shape)
    if ground == "patches":
        costs = np.digitize(ndimage.gaussian_filter(costs, 3), [4.9, 5.1]) ** 2 * 2 + 1.0
    elif ground == "barrier":
        costs = np.where(np.indices(walls.shape).sum(axis=0) // 2 == 30, 1000, 1.0)
    elif ground == "corridors":
        walls, costs = mazeway.generate(61, 61, "kruskal", 1).walls, 1 + costs / 1000
    fine = (each.repeat(9, 0).repeat(9, 1) for each in (walls, costs))
    truth = Maze(next(fine), costs=next(fine), moves=16, charge="mean", spacing=1 / 9)
    true = mazeway.distances(truth, (49, 49)).distance[4::9, 4::9]
    is_far = (np.hypot(*np.indices(walls.shape) - 5) >= 20) & ~walls
    grid = Maze(walls, costs=costs, moves=8, charge="mean")
    ours, theirs = (
        np.abs(mazeway.distances(maze, (5, 5)).distance[is_far] / true[is_far] - 1).max()
        for maze in (grid.replace(moves="any-angle"), grid)
    )
    assert ours <= theirs


def test_each_cell_gets_its_nearest_source():
    rng = np.random.default_rng(0)
    sources, costs = rng.integers(0, 200, (7, 2)), np.ones((200, 200))
    costs[0, 0] = 1.001
    field = mazeway.distances(Maze(costs=costs, moves="any-angle"), sources)
    true = np.linalg.norm(np.indices(costs.shape) - sources[..., None, None], axis=1)
    assert np.abs(field.distance - true.min(axis=0)).max() < 0.3
    assert (np.take_along_axis(true, field.source[None], 0) - true.min(axis=0)).max() < 1


def test_limits_batches_and_matrices_use_the_estimate():
    maze = mazeway.generate(40, 40, "terrain", 1).replace(moves="any-angle")
    solver, cells = Solver(maze), np.random.default_rng(0).integers(0, 40, (9, 2))
    distance = solver.distances(cells[0]).distance
    assert solver.cost_matrix(cells)[0] == pytest.approx(distance[*cells.T])
    assert solver.cost_many(cells[0], cells) == pytest.approx(distance[*cells.T])
    routes = solver.solve_many(cells[0], cells)
    assert [route.cost for route in routes] == pytest.approx(distance[*cells.T], rel=0.03)
    assert not any(route.shortest for route in routes)
    limit = distance[*cells[1]]
    assert solver.solve(*cells[:2], limit=limit)
    assert solver.solve(*cells[:2], limit=0.99 * limit).outcome == "over-limit"
    within = solver.distances(cells[0], limit=limit).distance
    assert within[distance < 0.99 * limit] == pytest.approx(distance[distance < 0.99 * limit], 1e-3)
    assert within[within < np.inf].max() <= limit * (1 + 1e-9)
