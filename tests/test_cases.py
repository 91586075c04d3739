"""Small inputs for faults that users of other path-finders reported."""

import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import mazeway
from mazeway import ALGORITHMS, Maze, MazeError, Solver
from tests.oracle import scipy_cost

WALKERS = [name for name in ALGORITHMS if name != "jps"]
"""Those that take four moves."""
WEIGHERS = ["auto", "astar", "dijkstra", "parallel"]
"""Those that are exact under any costs."""


def typed(text, **rules):
    cells = np.array([list(row) for row in text.split("/")])
    start, goal = (np.argwhere(cells == mark) for mark in "SG")
    return Maze(cells == "#", start=start, goal=goal, **rules)


def costs(text, dtype=float):
    return np.array([row.split() for row in text.split("/")], float).astype(dtype)


def test_the_grid_of_the_manual_takes_eight_steps():
    grid = [[0, 0, 0, 0, 1], [1, 1, 0, 1, 0], [0, 0, 0, 0, 0], [0, 1, 1, 1, 0], [0, 0, 0, 0, 0]]
    route = mazeway.solve(grid, (0, 0), (4, 4))
    assert (route.steps, len(route.cells)) == (8, 9)


def test_swapped_x_and_y_are_pointed_out():
    with pytest.raises(MazeError, match=r"goal \(4, 1\) is outside .* did you mean \(1, 4\)\?"):
        mazeway.solve(typed("S..../....."), goal=(4, 1))


@pytest.mark.parametrize("algorithm", WEIGHERS)
@pytest.mark.parametrize(
    ("text", "goal", "rules", "cost"),
    [
        pytest.param("1 1 1 1 1/.1 .1 .1 .1 .1", (0, 4), {}, 1.5, id="estimate overshoots"),
        pytest.param("1 9 9 1/1 2 2 9", (0, 3), {}, 15, id="first meeting trusted"),
        pytest.param("1 9 3", (0, 2), {"charge": "mean"}, 11, id="mean one way"),
        pytest.param("3 9 1", (0, 2), {"charge": "mean"}, 11, id="mean the other way"),
    ],
)
def test_costs_are_exact(algorithm, text, goal, rules, cost):
    route = mazeway.solve(Maze(costs=costs(text), **rules), (0, 0), goal, algorithm=algorithm)
    assert route.cost == pytest.approx(cost)


@pytest.mark.parametrize("diagonal", [None, 1, 1.5, 2])
@pytest.mark.parametrize("cut_corners", ["never", "always"])
def test_a_route_across_open_ground_does_not_wander(diagonal, cut_corners):
    maze = Maze(np.zeros((3, 5)), moves=8, diagonal=diagonal, cut_corners=cut_corners)
    assert mazeway.solve(maze, (1, 0), (1, 4)).cells.tolist() == [[1, col] for col in range(5)]


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"spacing": (1, 3)},
        {"moves": 8},
        {"moves": 8, "diagonal": 1},
        {"moves": 8, "cut_corners": "one"},
        {"moves": 8, "spacing": (0.3, 0.7)},
    ],
)
def test_a_route_across_open_ground_turns_at_most_once(rules):
    solver = Solver(Maze(np.zeros((150, 170)), **rules))
    for start, goal in np.random.default_rng(0).integers(0, 150, (40, 2, 2)):
        near = np.clip(start + goal % 21 - 10, 0, 149)
        for route in solver.solve(start, goal), mazeway.solve(solver.maze, start, near):
            assert np.diff(route.cells, 2, axis=0).any(axis=1).sum() <= 1


@pytest.mark.parametrize("algorithm", WEIGHERS)
@pytest.mark.parametrize("spacing", [(1e9, 1), (1, 1e9), (1e100, 1e-100)])
def test_very_unequal_spacing_hides_no_route(algorithm, spacing):
    maze = typed("S.../##../..../G...", moves=8, spacing=spacing, cut_corners="one")
    assert mazeway.solve(maze, algorithm=algorithm).cost == pytest.approx(
        scipy_cost(maze, maze.start, maze.goal), rel=1e-12
    )


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("edge", [0, 1, 2.5])
def test_a_route_does_not_snake_across_free_ground(moves, edge):
    prices = np.zeros((30, 30))
    prices[0, :2] = edge, min(edge, 1)
    maze = Maze(False, costs=prices, moves=moves)
    for goal in (2, 25), (28, 3), (15, 15):
        fewest = scipy_cost(maze, (9, 9), goal, count_moves=True)
        assert mazeway.solve(maze, (9, 9), goal).steps == fewest
        assert mazeway.distances(maze, (9, 9)).route(goal).steps == fewest


def test_a_field_toward_its_sources_points_the_cheap_way():
    field = mazeway.distances(Maze(costs=costs("9 1 1 1 1")), [(0, 0), (0, 4)], toward=True)
    assert field.distance[0, 1] == 3
    assert field.parent((0, 1)).tolist() == [0, 2]


def test_a_zero_cost_must_be_explained():
    prices = costs("1 0 1")
    with pytest.raises(MazeError, match=r"walls=costs == 0 .* walls=False"):
        Maze(costs=prices)
    assert not mazeway.solve(Maze(prices == 0, costs=prices), (0, 0), (0, 2))
    assert mazeway.solve(Maze(False, costs=prices), (0, 0), (0, 2)).cost == 1


@pytest.mark.parametrize("algorithm", WALKERS)
@pytest.mark.parametrize("cut_corners", ["never", "one", "always"])
def test_a_pinch_lets_a_route_through_only_where_corners_are_always_cut(algorithm, cut_corners):
    maze = typed("S#/#G", moves=8, diagonal=1, cut_corners=cut_corners)
    passes = cut_corners == "always" and algorithm != "wall-follower"  # which moves only straight
    assert mazeway.solve(maze, algorithm=algorithm).found == passes


def test_smoothing_cuts_no_corner():
    maze = typed("S./#G", moves=8)
    assert mazeway.smooth(maze, mazeway.solve(maze)).tolist() == [[0, 0], [0, 1], [1, 1]]


def test_a_field_keeps_to_its_limit_and_to_itself():
    solver = Solver(Maze(costs=costs("1 1 1 1")))
    field = solver.distances((0, 0), limit=2)
    solver.distances((0, 3))
    solver.solve((0, 3), (0, 0))
    assert field.distance.tolist() == [[0, 1, 2, math.inf]]


@pytest.mark.parametrize("algorithm", [name for name in WALKERS if name != "zero-one"])
@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32])
@pytest.mark.parametrize("text", ["200 200 200", "100 200 200"])
def test_small_integers_do_not_overflow(algorithm, dtype, text):
    maze = Maze(costs=costs(text, dtype))
    assert mazeway.solve(maze, (0, 0), (0, 2), algorithm=algorithm).cost == 400


@pytest.mark.parametrize("algorithm", WEIGHERS)
@pytest.mark.parametrize(
    "arrange",
    [
        np.ascontiguousarray,
        np.asfortranarray,
        lambda array: np.repeat(array, 2, axis=1)[:, ::2],
        lambda array: array[::-1].copy()[::-1],
        lambda array: np.broadcast_to(array, array.shape),
        lambda array: array.astype(">f4"),
        lambda array: array.astype(">i2"),
        lambda array: array.astype(np.float16),
        lambda array: array.astype(object),
        np.ndarray.tolist,
    ],
)
def test_the_order_and_type_of_an_array_do_not_matter(algorithm, arrange):
    prices = costs("1 9 1/1 1 1")
    for maze in Maze(costs=arrange(prices)), Maze(arrange(1.0 * (prices > 1))):
        assert mazeway.solve(maze, (0, 0), (0, 2), algorithm=algorithm).cost == 4


@pytest.mark.parametrize("algorithm", WALKERS)
def test_simple_rows(algorithm):
    solver = Solver(typed("S..G"), algorithm)
    assert [solver.solve().steps, solver.solve().steps] == [3, 3]
    assert solver.solve(goal=(0, 1)).cells.tolist() == [[0, 0], [0, 1]]
    same = solver.solve((0, 2), (0, 2))
    assert (same.cells.tolist(), same.steps, same.cost, same.found) == ([[0, 2]], 0, 0, True)
    failed = mazeway.solve(typed("S..#G"), algorithm=algorithm)
    outcome = "gave-up" if algorithm == "wall-follower" else "unreachable"
    assert (failed.outcome, failed.cells.size, failed.shortest) == (outcome, 0, False)


@pytest.mark.parametrize("algorithm", WALKERS)
@pytest.mark.parametrize("shape", [(1, 100_000), (100_000, 1)])
def test_a_long_corridor_needs_no_recursion(algorithm, shape):
    goal = (shape[0] - 1, shape[1] - 1)
    assert mazeway.solve(np.zeros(shape), (0, 0), goal, algorithm=algorithm).steps == 99_999


@pytest.mark.parametrize("algorithm", ["dfs", "guided-dfs", "iddfs"])
def test_seen_marks_hide_no_route_within_a_depth_limit(algorithm):
    assert mazeway.solve(np.zeros((3, 3)), (0, 0), (2, 0), algorithm=algorithm, limit=2).steps == 2


def test_a_solver_can_be_sent_to_another_process():
    solver = Solver(typed("S#./.#./..G"), "astar")
    solver.solve()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
        route = worker.submit(solver.solve).result()
    assert route.cells.tolist() == [[0, 0], [1, 0], [2, 0], [2, 1], [2, 2]]
    assert route.algorithm == "astar"
