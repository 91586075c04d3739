"""The planner's choices, judged by how many cells they expand and never by the clock."""

import math
import signal
import sys
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazeway
from mazeway import Link, Maze, Solver
from mazeway.search.planner import plans, table
from mazeway.search.planner.planner import shared_planner
from tests.graph_oracle import Graph
from tests.oracle import scipy_cost
from tests.search.test_any_grid import grid_from

GRIDS = {
    "8 moves": {"moves": 8},
    "16 moves": {"moves": 16},
    "knight": {"moves": "knight"},
    "hexagons": {"moves": "hex-odd-r"},
    "a link": {"moves": 8, "links": [Link((5, 290), (290, 5), 1000)]},
    "a seam": {"moves": 8, "wrap": (False, True)},
    "allow": {"moves": 8, "allow": lambda a, b: a[0] != 299},
}


def patches(shape):
    return np.where(np.random.default_rng(0).random(shape) < 0.03, 5, 1)


@pytest.mark.parametrize("name", GRIDS)
@pytest.mark.parametrize("goal", [(200, 120), [(200, 120), (203, 124)]], ids=["one", "two"])
def test_a_heuristic_that_leads_the_way_is_followed_on_any_grid(name, goal):
    maze = Maze(costs=patches((300, 300)), **GRIDS[name])
    route, flood = (Solver(maze, each).solve((20, 20), goal) for each in ("auto", "dijkstra"))
    assert route.algorithm == "astar"
    assert route.cost == pytest.approx(flood.cost)
    assert route.explored < flood.explored / 3


def test_an_empty_volume_with_two_goals_is_crossed_in_a_straight_line():
    route = mazeway.solve(Maze(np.zeros((60,) * 3), moves=26), (0, 0, 0), [(50, 50, 50), (59,) * 3])
    assert route.cost == pytest.approx(50 * math.sqrt(3))
    assert route.explored < 100


@pytest.mark.parametrize("name", GRIDS)
def test_a_heuristic_that_does_not_help_is_soon_given_up(name):
    costs = np.random.default_rng(0).uniform(1, 50, (300, 300))
    maze = Maze(costs=costs, start=(20, 20), goal=(280, 150), **GRIDS[name])
    route, flood = (Solver(maze, each).solve() for each in ("auto", "dijkstra"))
    assert route.algorithm == "dijkstra"
    assert flood.explored < route.explored < 1.1 * flood.explored


@pytest.mark.parametrize("name", GRIDS)
def test_goals_that_are_walled_in_are_noticed_on_any_grid(name):
    walls = np.zeros((300, 300), bool)
    walls[245:256, 245:256] = True
    walls[249:252, 249:252] = False
    maze = Maze(walls, costs=patches(walls.shape), **GRIDS[name])
    route = Solver(maze).solve((0, 0), [(250, 250), (251, 251)])
    assert route.outcome == "unreachable"
    assert route.explored < 2000


@given(st.integers(0, 2**32))
def test_one_off_calls_on_mazes_of_one_kind_do_not_disturb_each_other(seed):
    grid = grid_from(seed, extras=0.05, turns=0)
    for share in 0, 0.3, 0.1:
        given = grid.given | {"walls": grid.rng.random(grid.maze.shape) < share}
        starts, goals, avoid = grid.cells(), grid.cells(), grid.cells(3) if share else None
        route = mazeway.solve(Maze(**given), starts[0], goals[0], avoid=avoid)
        for cell in set(avoid or ()) - {*starts, *goals}:
            given["walls"][cell] = True
        assert route.cost == pytest.approx(Graph(**given).cost(starts, goals))


def test_a_row_that_is_added_to_auto_is_not_kept_for_a_maze_that_it_cannot_take(monkeypatch):
    row = table.METHOD_NAMED["zero_one"]
    first = table.replace(row, needs=table.F.ZERO_ONE)
    monkeypatch.setattr(plans, "METHODS", (first, *table.METHODS))
    try:
        for clear in plans._plans_for.cache_clear, shared_planner.cache_clear:
            clear()
        for most, algorithm in (1, "zero-one"), (9, "dijkstra"), (1, "zero-one"):
            maze = Maze(False, costs=np.random.default_rng(0).integers(0, most + 1, (20, 20)))
            route = mazeway.solve(maze, (0, 0), (19, 19))
            assert (route.algorithm, route.cost) == (algorithm, scipy_cost(maze, (0, 0), (19, 19)))
    finally:
        for clear in plans._plans_for.cache_clear, shared_planner.cache_clear:
            clear()


def test_a_trace_and_a_comparison_keep_the_order_of_the_textbook():
    maze = Maze(costs=np.random.default_rng(0).uniform(1, 9, (40, 40)), start=(0, 0), goal=(39, 39))
    distance = mazeway.distances(maze, maze.start).distance
    traced = mazeway.solve(maze, algorithm="dijkstra", trace=True)
    expanded = traced.trace[traced.trace.event == mazeway.Event.EXPANDED]
    assert (np.diff(distance[expanded.row, expanded.col]) >= -1e-12).all()
    assert mazeway.compare(maze, algorithms="dijkstra")["dijkstra"].route.explored == len(expanded)


def test_prepare_says_when_it_has_built_no_index():
    solver = Solver(Maze(np.zeros((9, 9)), moves="hex-odd-r"))
    with pytest.warns(UserWarning, match="built no index.*hex-odd-r"):
        solver.prepare()
    assert "with no index" in repr(solver)
    with warnings.catch_warnings(action="error"):
        assert "prepared" in repr(Solver(np.zeros((9, 9))).prepare())


@pytest.mark.skipif(sys.platform == "win32", reason="needs an interval timer")
def test_ctrl_c_always_stops_a_loop_of_small_queries():
    maze = mazeway.generate(101, 101, "kruskal", 1, loops=0.1)
    maze = maze.replace(costs=np.random.default_rng(0).uniform(1, 9, maze.shape))
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for _ in range(100):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.001)
                for _ in range(5000):
                    mazeway.solve(maze)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


@pytest.mark.parametrize("name", GRIDS)
def test_goals_on_both_sides_of_the_start_do_not_blind_the_heuristic(name):
    maze = Maze(costs=patches((300, 300)), **GRIDS[name])
    goals = [(20, 290), (280, 20), (290, 280), (60, 70)]
    route, flood = (Solver(maze, each).solve((150, 150), goals) for each in ("auto", "dijkstra"))
    assert route.algorithm == "astar"
    assert route.cost == pytest.approx(flood.cost)
    assert route.explored < flood.explored / 3
