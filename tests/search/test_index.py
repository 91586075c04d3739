"""A prepared solver, against SciPy."""

import math
import pickle
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import ndimage

import mazeway
from mazeway import Maze, MazeError, Solver
from mazeway.search.index import hierarchy
from tests.oracle import assert_walkable, scipy_cost
from tests.search.grounds import assert_exact, walls
from tests.strategies import COSTS, cases, rules

pytestmark = pytest.mark.filterwarnings("ignore:prepare.. built no index")


def scattered(side, **rules):
    return Maze(np.random.default_rng(0).random((side, side)) < 0.2, **rules)


def spiral(side):
    rows, cols = np.indices((side, side))
    ring = np.minimum.reduce([rows, cols, side - 1 - rows, side - 1 - cols])
    return (ring % 2 == 1) ^ ((rows == cols + 1) & (cols < side // 2 - 1))


def staircases(side):
    """Every step of one sees every step of the other."""
    sums = np.indices((side, side)).sum(axis=0)
    return np.abs(sums - side) > side // 2


AWKWARD = {
    "open": np.zeros((90, 90), bool),
    "solid": np.ones((9, 9), bool),
    "one cell": np.zeros((1, 1), bool),
    "one row": np.zeros((1, 3000), bool),
    "one column": np.zeros((3000, 1), bool),
    "checkerboard": np.indices((60, 60)).sum(axis=0) % 2 == 1,
    "pillars": (np.indices((61, 61)) % 2).all(axis=0),
    "spiral": spiral(61),
    "staircases": staircases(120),
}


@given(walls(), rules())
def test_the_index_is_exact_under_every_rule(walls, rules):
    assert_exact(Solver(Maze(walls, **rules)).prepare())


@settings(max_examples=settings().max_examples // 2)
@given(walls(), rules(), st.sampled_from(list(COSTS)))
def test_the_index_is_exact_with_costs(walls, rules, costs):
    maze = Maze(walls, costs=COSTS[costs](np.random.default_rng(0), walls.shape), **rules)
    assert_exact(Solver(maze).prepare(), goals=3)


@given(cases())
def test_a_prepared_solver_still_takes_several_ends_and_traces(case):
    solver = Solver(case.maze).prepare()
    for trace in False, True:
        route = solver.solve(case.start, case.goal, trace=trace)
        assert route.cost == pytest.approx(scipy_cost(*case), rel=1e-12, abs=0)


@given(walls(), rules(), st.sampled_from([0, 0.5, 0.999, 1, 1.2]), st.booleans())
def test_a_route_within_the_limit_is_found_whenever_one_exists(walls, rules, share, prepared):
    assume(not walls.all())
    maze, (start, goal) = Maze(walls, **rules), np.argwhere(~walls)[[0, -1]]
    least = scipy_cost(maze, start, goal)
    assume(least < math.inf)
    solver = Solver(maze).prepare() if prepared else Solver(maze)
    route = solver.solve(start, goal, limit=least * share)
    assert route.outcome == ("found" if least * share >= least else "over-limit")


@pytest.mark.parametrize(
    "rules", [{}, {"moves": 8}, {"moves": 8, "cut_corners": "always"}], ids=str
)
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_mazes_are_exact(name, rules):
    assert_exact(Solver(Maze(AWKWARD[name], **rules)).prepare(), goals=3)


@pytest.mark.parametrize("moves", [4, 8])
def test_a_long_way_round_is_found_between_close_ends_on_a_plain(moves):
    walls = np.zeros((500, 500), bool)
    walls[20:480, 250] = True
    maze = Maze(walls, moves=moves)
    route = Solver(maze).prepare().solve((240, 248), (240, 252))
    assert route.cost == pytest.approx(scipy_cost(maze, (240, 248), (240, 252)))
    assert_walkable(maze, route)


@pytest.mark.parametrize("costs", ["none", "float"])
def test_unreachable_pairs_need_no_search(costs):
    walls = np.zeros((30, 30), bool)
    walls[:, 15] = True
    solver = Solver(Maze(walls, costs=COSTS[costs](np.random.default_rng(0), (30, 30)))).prepare()
    routes = [solver.solve((0, 0), (29, 29)), *solver.solve_many([(0, 0), (1, 1)], (29, 29))]
    assert {(route.outcome, route.explored) for route in routes} == {("unreachable", 0)}


@pytest.mark.parametrize("costs", ["none", "float"])
def test_a_perfect_maze_looks_only_at_its_route(costs):
    maze = mazeway.generate(101, 101, "kruskal", 1)
    maze = maze.replace(costs=COSTS[costs](np.random.default_rng(0), maze.shape))
    route = Solver(maze).prepare().solve()
    assert route.cost == pytest.approx(scipy_cost(maze, maze.start, maze.goal))
    assert (route.algorithm, route.explored) == ("index", len(route.cells))


@pytest.mark.parametrize(
    "limits",
    [
        {"MAX_SUBGOALS": 10},
        {"MAX_ARCS": 100},
        {"MAX_WORK": 1000},
        {"MAX_WORK": 0, "MAX_CORE": 1},
        {"MAX_WORK": 500_000, "MAX_CORE": 1},
        {"MAX_PAIRS": 0},
        {"MAX_HUBS": 0},
        {"MAX_HUBS": 1000},
        {"HUBS_PER_CELL": 1000},
        {"PAIRS_PER_NODE": 10**6, "PAIRS_PER_CELL": 10**6},
    ],
    ids=str,
)
def test_an_index_that_is_cut_short_stays_exact(monkeypatch, limits):
    for name, value in limits.items():
        monkeypatch.setattr(hierarchy, name, value)
    assert_exact(Solver(scattered(60, moves=8)).prepare())


@pytest.mark.parametrize("moves", [4, 8])
def test_shortcuts_too_long_to_store_are_followed_by_their_halves(moves):
    walls = mazeway.generate(151, 151, "backtracker", 1).walls.copy()
    walls[1:-1:30, 2:-1:30] = False
    assert_exact(Solver(Maze(walls, moves=moves)).prepare(), 5, 10)


@pytest.mark.parametrize("cut_corners", ["never", "one", "always"])
@pytest.mark.parametrize("diagonal", [1, 1.1, math.sqrt(2), 2])
def test_caves_with_many_corners_in_sight_are_exact(cut_corners, diagonal):
    height = ndimage.gaussian_filter(np.random.default_rng(0).random((90, 90)), 3)
    walls = height > np.quantile(height, 0.65)
    maze = Maze(walls, moves=8, cut_corners=cut_corners, diagonal=diagonal)
    assert_exact(Solver(maze).prepare(), 8, 30)


def test_the_index_does_what_fits_the_memory():
    maze = scattered(80, moves=8)
    start, goal = np.argwhere(~maze.walls)[[40, -40]]
    explored = []
    for memory in np.geomspace(200_000, 4_000_000, 8):
        solver = Solver(maze, memory=memory).prepare()
        assert_exact(solver, goals=3)
        assert solver._planner.index.memory <= memory
        explored.append(solver.solve(start, goal).explored)
    assert explored[-1] < explored[0] / 3
    with pytest.raises(MazeError, match="memory"):
        Solver(maze, memory=100).prepare().solve(start, goal)


def test_threads_and_pickles_get_the_answers_of_one_thread():
    maze = scattered(100, moves=8)
    starts, goals = np.random.default_rng(0).choice(np.argwhere(~maze.walls), (2, 300))
    solver = Solver(maze).prepare()

    def answers(solver):
        return [solver.solve(*ends).cells.tobytes() for ends in zip(starts, goals, strict=True)]

    alone = answers(solver)
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(answers, [solver] * 16)) == [alone] * 16
    assert answers(pickle.loads(pickle.dumps(solver))) == alone


@pytest.mark.skipif(sys.platform == "win32", reason="needs an interval timer")
def test_ctrl_c_stops_the_build_and_leaves_the_solver_usable():
    solver = Solver(scattered(400, moves=8))
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
        with pytest.raises(KeyboardInterrupt):
            solver.prepare()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert "prepared" not in repr(solver)
    assert_exact(solver, starts=1, goals=3)


@pytest.mark.parametrize(
    "rules", [{}, {"moves": 8}, {"moves": 8, "diagonal": 1}, {"charge": "mean"}]
)
@pytest.mark.parametrize("power", [1, 2.5])
def test_landmarks_lead_a_search_over_costs(rules, power):
    costs = mazeway.generate(90, 120, "terrain", 1).costs.astype(float) ** power
    walls = np.random.default_rng(0).random(costs.shape) < 0.1
    walls[:, 100] = True
    maze = Maze(walls, costs=costs, **rules)
    solver, ends = Solver(maze).prepare(), np.argwhere(~walls[:, :100])[[40, -40]]
    assert_exact(solver, 10, 20)
    route = solver.solve(*ends)
    assert route.algorithm == "index"
    assert 2 * route.explored < Solver(maze).solve(*ends).explored
    assert solver.solve(*ends, limit=route.cost).cost == route.cost
    assert solver.solve(*ends, limit=0.999 * route.cost).outcome == "over-limit"
