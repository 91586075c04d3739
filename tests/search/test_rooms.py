"""The classic maze of rooms and doors, wherever its pillars and its ends lie."""

import _thread
import math
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mazeway import Maze, Solver
from mazeway.kernels.general.searcher import HALTED
from mazeway.kernels.support.board import UNLIMITED
from mazeway.search.planner.boards import board_of
from mazeway.search.planner.parallel import ParallelRooms
from mazeway.search.planner.table import METHOD_NAMED
from tests.oracle import assert_walkable, scipy_distances
from tests.search.forcing import takes
from tests.search.grounds import assert_exact


def among_pillars(rng, shape, share):
    walls = rng.random(shape) < share
    walls[rng.integers(2) :: 2, rng.integers(2) :: 2] = True
    return Maze(walls)


@pytest.mark.parametrize("algorithm", ["auto", "parallel"])
@settings(max_examples=settings().max_examples // 2)
@given(st.integers(0, 2**32), st.sampled_from([0, 0.1, 0.3]), st.sampled_from([9, 70, 140]))
def test_routes_among_pillars_cost_what_scipy_says(algorithm, seed, share, most):
    rng = np.random.default_rng(seed)
    maze = among_pillars(rng, rng.permutation([rng.integers(1, 60), rng.integers(1, most)]), share)
    assert takes(METHOD_NAMED["rooms"], maze)
    assert_exact(Solver(maze, algorithm), 6, 6 if algorithm == "auto" else 2)


def test_a_row_of_thousands_of_rooms_is_read_whole():
    assert_exact(Solver(among_pillars(np.random.default_rng(1), (15, 9001), 0.02)))


@pytest.mark.parametrize("share", [0, 0.05, 0.2])
def test_two_searches_that_overlap_join_in_a_shortest_route(share):
    """Real threads seldom meet on a small maze, so here the two sides take turns. The backward
    side is halted beforehand, which stops it after one round."""
    rng = np.random.default_rng(2)
    maze = among_pillars(rng, (101, 120), share)
    cells = np.argwhere(~maze.walls)
    pair = ParallelRooms(board_of(maze), UNLIMITED)
    forward, backward = pair.forward, pair.backward
    joined = 0
    for goal in rng.choice(cells, 8):
        expected = scipy_distances(maze, tuple(goal))
        for start in rng.choice(cells, 40):
            ends = maze._lattice.flatten(np.array([start, goal])).tolist()
            forward.pair_with(backward)
            backward.halt()
            statuses = [side.find(*ends, math.inf)[4] for side in (backward, forward)]
            forward.unpair()
            backward.unpair()
            if statuses == [HALTED, HALTED]:
                route, cost, *_ = pair.join()
                assert cost == len(route) - 1 == expected[tuple(start)]
                assert (route[[0, -1]] == [start, goal]).all()
                assert (np.abs(np.diff(route, axis=0)).sum(axis=1) == 1).all()
                assert not maze.walls[tuple(route.T)].any()
                joined += 1
    assert joined > 20


@pytest.mark.parametrize("share", [0, 0.25])
def test_threads_that_share_a_parallel_solver_avoid_their_own_cells(share):
    rng = np.random.default_rng(3)
    maze = among_pillars(rng, (600, 701), share)
    solver, cells = Solver(maze, "parallel"), np.argwhere(~maze.walls)

    def check(chosen):
        start, goals, avoided = tuple(chosen[0]), chosen[1:9], chosen[9:]
        walls = maze.walls.copy()
        walls[tuple(avoided.T)] = True
        expected = scipy_distances(Maze(walls), start)[tuple(goals.T)].tolist()
        assert solver.cost_many(start, goals, avoid=avoided).tolist() == expected
        for goal, cost in zip(goals, expected, strict=True):
            route = solver.solve(start, goal, avoid=avoided)
            assert route.cost == cost
            if route:
                assert_walkable(Maze(walls), route, start, goal)

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(check, rng.choice(cells, (3, 3000), replace=False)))


def test_auto_takes_a_second_thread_only_for_far_ends_and_if_it_may():
    walls = np.zeros((8, 7001), bool)
    walls[1::2, 1::2] = True
    for workers, col, is_parallel in (2, 7000, True), (2, 4000, False), (1, 7000, False):
        route = Solver(walls, workers=workers).solve((0, 0), (6, col))
        assert (route.algorithm == "parallel", route.steps) == (is_parallel, 6 + col)


def test_parallel_works_where_no_thread_can_be_started(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert_exact(Solver(among_pillars(np.random.default_rng(4), (200, 201), 0.25), "parallel"))


def test_ctrl_c_stops_both_threads_and_the_solver_lives_on():
    walls = np.zeros((4001, 4001), bool)
    walls[1::2, 1::2] = True
    solver, before = Solver(walls, "parallel"), set(threading.enumerate())

    def solve_until_interrupted():
        timer.start()
        for _ in range(1000):
            solver.solve((0, 0), (4000, 4000))

    timer = threading.Timer(0.1, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        solve_until_interrupted()
    for thread in set(threading.enumerate()) - before:
        thread.join(5)
        assert not thread.is_alive()
    assert solver.solve((0, 0), (4000, 4000)).steps == 8000


def test_two_searches_with_costs_stop_when_they_meet():
    """Most steps cost the same here, so the queue's slices end in the middle of its buckets."""
    walls = np.random.default_rng(0).random((1000, 1000)) < 0.002
    maze = Maze(walls, moves=8, spacing=0.05).inflate(0.01, soft=0.3)
    ends = np.argwhere(~maze.walls)[[0, -1]]
    one, two = (Solver(maze, name).solve(*ends) for name in ("dijkstra", "parallel"))
    assert two.cost == pytest.approx(one.cost)
    assert two.explored < 1.6 * maze.walls.size
