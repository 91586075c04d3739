import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazeway
from mazeway import Maze, MazeError
from tests.oracle import WALLS_BESIDE
from tests.strategies import cases


def follow(maze, corners):
    """Total a polyline's length and cost in exact fractions, checking every cell and corner."""
    walls, costs = maze.walls, np.ones(maze.shape) if maze.costs is None else maze.costs
    length = cost = 0
    for first, last in pairwise(np.array(corners.tolist(), object)):
        delta = last - first
        borders = {Fraction(2 * k + 1, 2 * abs(span)) for span in delta for k in range(abs(span))}
        pieces = list(pairwise([0, *sorted(borders), 1]))
        cells = [tuple(map(round, first + delta * Fraction(a + b, 2))) for a, b in pieces]
        assert not any(walls[cell] for cell in cells)
        for (r0, c0), (r1, c1) in pairwise(cells):
            assert int(walls[r0, c1]) + int(walls[r1, c0]) <= WALLS_BESIDE[maze.cut_corners]
        whole = math.hypot(*(delta * maze.spacing))
        length += whole
        for (begin, end), cell in zip(pieces, cells, strict=True):
            cost += whole * float(end - begin) * float(costs[cell])
    return length, cost


@given(cases(rows=(3, 20), cols=(3, 20)), st.sampled_from(["auto", "dfs"]))
def test_a_smoothed_route_is_legal_and_no_longer_or_dearer(case, algorithm):
    route = mazeway.solve(*case, algorithm=algorithm)
    corners = mazeway.smooth(case.maze, route)
    assert corners[:1].tolist() == route.cells[:1].tolist()
    assert corners[-1:].tolist() == route.cells[-1:].tolist()
    smoothed, stepped = follow(case.maze, corners), follow(case.maze, route.cells)
    assert np.all(np.array(smoothed) <= np.array(stepped) * (1 + 1e-9))


def test_open_ground_is_crossed_in_one_line():
    ground = np.zeros((300, 500))
    route = mazeway.solve(ground, (3, 7), (290, 411), algorithm="dfs")
    assert mazeway.smooth(ground, route).tolist() == [[3, 7], [290, 411]]


def test_a_line_does_not_cut_across_dear_ground():
    maze = Maze(costs=[[1, 1, 1], [9, 9, 1], [9, 9, 1]])
    corners = mazeway.smooth(maze, mazeway.solve(maze, (0, 0), (2, 2)))
    assert follow(maze, corners)[1] <= 4


def test_a_route_from_another_maze_is_refused():
    route = mazeway.solve([[0, 0, 0]], (0, 0), (0, 2))
    for walls in [[0, 1, 0]], [[0, 0]]:
        with pytest.raises(MazeError):
            mazeway.smooth(walls, route)
