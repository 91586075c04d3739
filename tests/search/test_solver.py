import _thread
import gc
import math
import pickle
import re
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import mazeway
from mazeway import ALGORITHMS, Maze, MazeError, Solver
from tests.oracle import assert_walkable, scipy_cost, scipy_distances

ROW = [[0, 0, 1, 0]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "b*"}, "'b\\*'.*auto, bfs.*astar"),
        ({"limit": -1}, "limit"),
        ({"limit": math.nan}, "limit"),
        ({"limit": 10**400}, "limit"),
        ({"limit": "3"}, "limit"),
        ({"memory": 0}, "memory"),
        ({"memory": "1GB"}, "memory"),
        ({"workers": 0}, "workers"),
        ({"workers": 1.5}, "workers"),
        ({"goal": None}, "no goal"),
        ({"via": [(0, 9)]}, "via .* outside"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(options, message):
    with pytest.raises(MazeError, match=message):
        mazeway.solve(ROW, **{"start": (0, 0), "goal": (0, 1)} | options)


@pytest.mark.parametrize(
    ("start", "goal", "outcome", "reason"),
    [
        ((0, 2), (0, 0), "start-blocked", "The start (0, 2) is a wall."),
        ((0, 0), (0, 2), "goal-blocked", "The goal (0, 2) is a wall."),
        ((0, 0), [(0, 2), (0, 2)], "goal-blocked", "Every goal is a wall."),
        ((0, 0), [], "unreachable", "No goal was given."),
        (np.zeros((1, 4), bool), (0, 0), "unreachable", "No start was given."),
    ],
)
def test_an_unusable_end_returns_without_a_search(start, goal, outcome, reason):
    route = mazeway.solve(Maze(ROW, start=(0, 0), goal=(0, 1)), start, goal, trace=True)
    assert (route.outcome, route.reason, route.explored) == (outcome, reason, 0)
    assert (bool(route), route.length, len(route.trace)) == (False, math.inf, 0)


def test_a_route_pickles_without_its_maze():
    route = mazeway.solve(np.zeros((900, 900)), (0, 0), (0, 1), trace=True)
    stored = pickle.dumps(route)
    assert len(stored) < 2000
    assert pickle.loads(stored).cells.tolist() == [[0, 0], [0, 1]]
    assert len(pickle.loads(stored).trace) == len(route.trace)


def test_a_limit_on_a_sum_that_rounds_up_is_met():
    assert mazeway.solve(Maze(costs=[[1, 0.1, 0.2]]), (0, 0), (0, 2), limit=0.3).found


@pytest.mark.parametrize("kind", ["backtracker", "scattered", "terrain"])
def test_too_little_memory_is_answered_with_an_amount_that_is_enough(kind):
    maze = mazeway.generate(301, 301, kind, 1)
    with pytest.raises(MazeError, match="needs") as refusal:
        mazeway.solve(maze, memory=1000)
    needed = int(re.search(r"needs ([\d,]+)", str(refusal.value))[1].replace(",", ""))
    route = mazeway.solve(maze, memory=needed)
    assert route.cost == pytest.approx(scipy_cost(maze, maze.start, maze.goal))
    assert route.algorithm == {"terrain": "dijkstra", "scattered": "compact"}.get(
        kind, "bidirectional"
    )


def test_a_search_that_outgrows_the_memory_stops_and_the_solver_lives_on():
    solver = Solver(np.zeros((300, 300)), "dfs", memory=150_000)
    with pytest.raises(MazeError, match="outgrew"):
        solver.solve((0, 0), (299, 0))
    assert solver.solve((0, 0), (0, 5)).steps == 5


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("charge", ["enter", "mean"])
@pytest.mark.parametrize("kind", ["terrain", "clustered", "kruskal"])
def test_large_mazes_cost_what_scipy_says_on_one_thread_and_on_two(kind, charge, moves):
    """Large enough for several bands, long buckets and a meeting in mid-search."""
    rng = np.random.default_rng(1)
    if kind == "clustered":
        maze = Maze(costs=1 + rng.integers(0, 2, (801, 401)) / 2 + rng.random((801, 401)) / 1e9)
    else:
        maze = mazeway.generate(801, 401, kind, 1, loops=0.1)
    maze = maze.replace(moves=moves, charge=charge, cut_corners="one")
    start = (799, 1)
    expected = scipy_distances(maze, start)
    np.testing.assert_allclose(mazeway.distances(maze, start).distance, expected, rtol=1e-13)
    for solver in Solver(maze, workers=1), Solver(maze, "parallel"):
        for goal in (1, 399), (651, 201), (797, 3):
            route = solver.solve(start, goal)
            assert_walkable(maze, route, start, goal)
            assert route.cost == pytest.approx(expected[goal], rel=1e-13)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_a_long_search_on_a_broad_maze_costs_what_scipy_says(dtype):
    """Broad enough for the costs to be copied into patches in mid-search."""
    maze = Maze(costs=np.random.default_rng(1).uniform(1, 250, (1510, 1521)).astype(dtype))
    solver, expected = Solver(maze, workers=1), scipy_distances(maze, (3, 3))
    for goal in (1509, 1520), (0, 1520), (1509, 0):
        assert solver.solve((3, 3), goal).cost == pytest.approx(expected[goal], rel=1e-13)


@pytest.mark.parametrize("algorithm", ["auto", "parallel", "astar", "compact"])
def test_eight_threads_that_share_a_solver_get_the_answers_of_one(algorithm):
    maze = mazeway.generate(61, 61, "kruskal", 1, loops=0.5)
    ends = np.random.default_rng(0).choice(np.argwhere(~maze.walls), 40)
    expected = scipy_distances(maze, maze.start)[tuple(ends.T)].tolist()
    solver = Solver(maze, algorithm)
    with ThreadPoolExecutor(8) as threads:
        rounds = threads.map(lambda _: [solver.solve(goal=end).cost for end in ends], range(16))
        assert all(costs == expected for costs in rounds)


def test_ctrl_c_stops_a_search_that_would_take_hours_and_the_solver_lives_on():
    solver = Solver(np.zeros((5000, 5000), bool), "iddfs")
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        solver.solve((0, 0), (4999, 4999))
    assert solver.solve((0, 0), (2, 2)).steps == 4


def test_ctrl_c_stops_every_thread_of_a_batch():
    solver = Solver(np.zeros((3000, 3000), bool), "iddfs", workers=2)
    before = threading.active_count()
    timer = threading.Timer(0.2, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        solver.solve_many((0, 0), [(2999, 2999)] * 4)
    timer.join()
    assert threading.active_count() == before


@pytest.mark.parametrize("prepared", [False, True])
def test_a_dropped_solver_frees_its_tables_without_waiting_for_the_collector(prepared):
    solver = Solver(ROW).prepare() if prepared else Solver(ROW)
    solver.solve((0, 0), (0, 1))
    solver.cost_many((0, 0), (0, 1))
    pool = weakref.ref(solver._planner)
    gc.disable()
    try:
        del solver
        assert pool() is None
    finally:
        gc.enable()


def test_the_table_describes_every_algorithm():
    assert all(name == row.name and row.summary for name, row in ALGORITHMS.items())
    assert {"auto", "bfs", "dfs", "astar", "dijkstra"} < set(ALGORITHMS)
