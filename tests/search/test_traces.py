"""A named algorithm explores in the order that its row describes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazeway
from mazeway import ALGORITHMS, Event
from tests.oracle import scipy_distances
from tests.search.test_algorithms import cases_for
from tests.strategies import cases


def cells(route, event, side=0):
    trace = route.trace[(route.trace.event == event) & (route.trace.side == side)]
    return list(zip(trace.row.tolist(), trace.col.tolist(), strict=True))


def traced(walls, start, goal, algorithm):
    return mazeway.solve(walls, start, goal, algorithm=algorithm, trace=True)


@pytest.mark.parametrize("algorithm", ["bfs", "compact"])
def test_bfs_tries_up_down_left_right(algorithm):
    route = traced(np.zeros((5, 5)), (2, 2), (4, 4), algorithm)
    assert cells(route, Event.QUEUED)[:6] == [(2, 2), (1, 2), (3, 2), (2, 1), (2, 3), (0, 2)]


def test_dfs_tries_up_right_down_left_and_backs_out_of_dead_ends():
    route = traced([[1, 0, 1], [0, 0, 0], [1, 0, 1]], (1, 1), (1, 0), "dfs")
    assert cells(route, Event.EXPANDED) == [(1, 1), (0, 1), (1, 2), (2, 1), (1, 0)]
    assert cells(route, Event.BACKED_OUT) == [(0, 1), (1, 2), (2, 1)]


def test_guided_dfs_heads_for_the_goal():
    assert traced(np.zeros((9, 9)), (4, 4), (8, 0), "guided-dfs").explored == 9


def test_iddfs_restarts_with_twice_the_bound():
    route = traced(np.zeros((1, 8)), (0, 0), (0, 7), "iddfs")
    rounds = np.split(route.trace.col, np.flatnonzero(route.trace.event == Event.RESTARTED))
    assert [cols.max() for cols in rounds] == [1, 2, 4, 7]


@pytest.mark.parametrize("algorithm", ["bidirectional", "parallel"])
def test_a_search_from_both_ends_shows_both_sides(algorithm):
    route = traced(np.zeros((21, 21)), (10, 2), (10, 18), algorithm)
    ahead, back = (cells(route, Event.EXPANDED, side) for side in (0, 1))
    assert (ahead[0], back[0]) == ((10, 2), (10, 18))
    assert max(col for _, col in ahead) <= 11
    assert min(col for _, col in back) >= 9


@pytest.mark.parametrize("algorithm", ["bfs", "compact", "dijkstra", "zero-one"])
@given(st.data())
def test_cells_are_expanded_once_and_nearest_first(algorithm, data):
    maze, start, goal = data.draw(cases_for(algorithm))
    expanded = cells(traced(maze, start, goal, algorithm), Event.EXPANDED)
    distance = scipy_distances(maze, start, count_moves=algorithm in ("bfs", "compact"))
    order = np.array([distance[cell] for cell in expanded])
    assert len(set(expanded)) == len(expanded)
    assert (order[1:] >= order[:-1] * (1 - 1e-9)).all()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@given(st.data())
def test_a_trace_holds_each_expansion_and_changes_no_answer(algorithm, data):
    maze, start, goal = data.draw(cases_for(algorithm))
    route = traced(maze, start, goal, algorithm)
    assert route.cost == pytest.approx(mazeway.solve(maze, start, goal, algorithm=algorithm).cost)
    assert np.count_nonzero(route.trace.event == Event.EXPANDED) == route.explored
    assert not maze.walls[route.trace.row, route.trace.col].any()


@given(cases())
def test_there_is_no_trace_unless_asked(case):
    assert mazeway.solve(*case).trace is None
