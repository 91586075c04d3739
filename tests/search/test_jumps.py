"""Jump point search, and the A* that stands in for it, against SciPy."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import mazeway
from mazeway import Maze, MazeError, Solver
from mazeway.model.route import Event
from tests.oracle import assert_walkable, scipy_cost
from tests.search.grounds import assert_exact, headings, walls
from tests.strategies import rules

EIGHT_MOVES = rules().map(lambda rules: rules | {"moves": 8})
HALF = settings(max_examples=settings().max_examples // 2)


@HALF
@given(walls())
def test_jps_is_exact_across_the_ends_of_words(walls):
    assert_exact(Solver(Maze(walls, moves=8), "jps"))


@given(walls(), EIGHT_MOVES)
def test_auto_is_exact_under_every_rule_for_diagonals(walls, rules):
    assert_exact(Solver(Maze(walls, **rules)), goals=5)


@HALF
@given(walls(), st.integers(0, 99))
def test_jps_finds_the_closest_of_many_ends_time_after_time(walls, seed):
    assume(not walls.all())
    maze, rng = Maze(walls, moves=8), np.random.default_rng(seed)
    solver = Solver(maze, "jps")
    for count in 20, 2, 1:
        starts, goals = rng.choice(np.argwhere(~walls), (2, count))
        route = solver.solve(starts, goals)
        assert route.cost == pytest.approx(scipy_cost(maze, starts, goals), rel=1e-12)
        if route:
            assert_walkable(maze, route, starts, goals)


@pytest.mark.parametrize(
    "change",
    [
        {"moves": 4},
        {"diagonal": 1},
        {"cut_corners": "one"},
        {"cut_corners": "always"},
        {"costs": [[1, 2], [3, 4]]},
    ],
    ids=str,
)
def test_jps_refuses_other_rules(change):
    with pytest.raises(MazeError, match="jps needs 8 moves"):
        Solver(Maze(np.zeros((2, 2)), moves=8).replace(**change), "jps")


def test_the_trace_of_jps_holds_the_corners_and_not_the_cells_between():
    walls = np.zeros((9, 21), bool)
    walls[:7, 10] = True
    route = mazeway.solve(Maze(walls, moves=8), (0, 0), (0, 20), algorithm="jps", trace=True)
    expanded, queued = (
        route.trace[route.trace.event == event][["row", "col"]].tolist()
        for event in (Event.EXPANDED, Event.QUEUED)
    )
    assert expanded == [(0, 0), (7, 11)]
    assert queued == [*expanded, (0, 20)]
    assert route.explored == 2


@pytest.mark.parametrize("prepared", [False, True])
@given(EIGHT_MOVES, st.tuples(*[st.integers(0, 149)] * 4))
def test_open_ground_is_crossed_diagonally_and_then_straight(prepared, rules, ends):
    solver = Solver(Maze(np.zeros((150, 150), bool), **rules))
    moves = headings((solver.prepare() if prepared else solver).solve(ends[:2], ends[2:]))
    assert [all(move) for move in moves] in ([], [True], [False], [True, False])


@pytest.mark.parametrize("algorithm", ["jps", "auto"])
def test_a_short_query_on_a_vast_plain_looks_at_little(algorithm):
    walls = np.zeros((3000, 3000), bool)
    walls[1498:1503, 1500] = True
    route = mazeway.solve(
        Maze(walls, moves=8), (1500, 1499), (1500, 1501), algorithm=algorithm, trace=True
    )
    assert route.cost == 8
    assert np.abs([route.trace.row - 1500, route.trace.col - 1500]).max() < 200


@pytest.mark.parametrize(("block", "algorithm"), [(1, "astar"), (8, "jps")])
def test_auto_jumps_unless_the_walls_are_scattered(block, algorithm):
    walls = np.random.default_rng(0).random((160 // block, 160 // block)) < 0.2
    walls = walls.repeat(block, 0).repeat(block, 1)
    start, *_, goal = np.argwhere(~walls)
    assert mazeway.solve(Maze(walls, moves=8), start, goal).algorithm == algorithm


@pytest.mark.filterwarnings("ignore:prepare")
@pytest.mark.parametrize("prepared", [False, True])
@pytest.mark.parametrize(
    "rules",
    [
        {"diagonal": 1 + 1e-13},
        {"diagonal": 1.002},
        {"diagonal": 1.997},
        {"diagonal": 2 - 1e-13},
        {"spacing": (1, 20)},
        {"spacing": (1, 5e11)},
        {"spacing": (5e11, 1)},
        {"spacing": (1e-9, 1e9)},
        {"spacing": (1e-100, 1e100)},
        {"costs": np.zeros((40, 40))},
    ],
    ids=lambda rules: str(rules)[:30],
)
def test_lengths_that_nearly_tie_are_exact(prepared, rules):
    for density in 0.02, 0.2:
        walls = np.random.default_rng(0).random((40, 40)) < density
        solver = Solver(Maze(walls, moves=8, **rules))
        assert_exact(solver.prepare() if prepared else solver)
