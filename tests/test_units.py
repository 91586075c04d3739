"""Units of several cells, soft margins, marks, and what a route yields."""

import itertools
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazeway
from mazeway import Maze, MazeError
from tests.graph_oracle import HEXAGONS
from tests.search.test_any_grid import grid_from

SEEDS = st.integers(0, 2**32)


@given(SEEDS)
def test_a_unit_fits_where_all_its_cells_are_open(seed):
    grid = grid_from(seed)
    maze, walls = grid.maze, grid.given["walls"]
    size = grid.rng.integers(1, 4, maze._lattice.space)
    if isinstance(maze.moves, str) and maze.moves in HEXAGONS:
        with pytest.raises(MazeError, match="hexagons"):
            maze.fit(2)
        return
    expected = [
        any(size > walls.shape[-len(size) :])
        or walls[cell]
        or not all(grid.graph._open(cell, step) for step in np.ndindex(*size))
        for cell in np.ndindex(walls.shape)
    ]
    assert maze.fit(size).walls.ravel().tolist() == expected


def test_a_large_unit_keeps_all_its_cells_to_the_rule_for_steps():
    heights = np.array([[0, 0, 0, 0], [0, 0, 0, 5]])
    tank = Maze(np.zeros((2, 4)), allow=lambda a, b: heights[b] <= heights[a] + 1).fit(2)
    assert [mazeway.solve(tank, (0, 0), (0, col)).found for col in (1, 2)] == [True, False]


@pytest.mark.parametrize("size", [0, 1.5, (1, 2, 3), "2", None, True])
def test_a_bad_size_is_refused(size):
    with pytest.raises(MazeError, match=r"^size is"):
        Maze([[0, 0]]).fit(size)


@given(SEEDS, st.sampled_from([0, 0.37, 1.13]), st.sampled_from([0.9, 2.3]))
def test_a_soft_margin_falls_evenly_with_the_room_for_a_disc(seed, radius, soft):
    """A cell's room is bracketed by the radii at which plain inflating closes it."""
    given = {k: v for k, v in grid_from(seed).given.items() if k not in ("allow", "step_cost")}
    maze = Maze(**given)
    radius, soft = radius * maze.spacing[-1], soft * maze.spacing[-1]
    softened = maze.inflate(radius, soft=soft)
    assert np.array_equal(softened.walls, maze.inflate(radius).walls)
    if not maze.walls.any():
        return
    costs = np.ones(maze.shape) if maze.costs is None else maze.costs.astype(float)
    is_priced = ~softened.walls & (costs > 0)
    factors = softened.costs[is_priced] / costs[is_priced]
    assert (factors >= 1 - 1e-9).all()
    for share in 0.13, 0.51, 0.97:
        is_nearer = maze.inflate(radius + share * soft).walls[is_priced]
        is_dearer = factors > 10 - 9 * share
        if maze._lattice.moves.hexagons:  # where inflating also clears the middles of steps
            assert (is_dearer <= is_nearer).all()
            inner = max((radius + share * soft) ** 2 - maze.spacing[-1] ** 2 / 4, 0) ** 0.5
            assert (maze.inflate(inner * 0.999).walls[is_priced] <= is_dearer).all()
        else:
            assert np.array_equal(is_dearer, is_nearer)


def test_a_soft_margin_leads_down_the_middle():
    walls = np.pad(np.zeros((5, 20), int), ((1, 1), (0, 0)), constant_values=1)
    hall = Maze(walls).inflate(0.5, soft=2)
    assert hall.costs[1:6, 0].tolist() == [10, 5.5, 1, 5.5, 10]
    assert {row for row, col in mazeway.solve(hall, (1, 0), (1, 19)) if 0 < col < 19} == {3}


LEVEL = "#######\n#S.a.g#\n#.###.#\n#g.bAG#\n#######"


def test_find_gives_the_cells_of_just_that_character():
    level = pickle.loads(pickle.dumps(mazeway.parse(LEVEL, start="S", goal="G", wall="#")))
    for char in "gGaA#.?":
        cells = itertools.product(range(5), range(7))
        expected = [[row, col] for row, col in cells if LEVEL.split()[row][col] == char]
        assert level.find(char).tolist() == expected
    assert level.find("?").shape == (0, 2)
    with pytest.raises(MazeError, match="marks no cell"):
        Maze([[0]]).find("g")


def test_marks_serve_as_ends_and_waypoints():
    level = mazeway.parse(LEVEL, start="S", goal="G", wall="#")
    assert mazeway.solve(level, "a", "g").steps == 2
    assert mazeway.solve(level, via=["a", (1, 1), "b"]).steps == 10
    assert (1, 3) in mazeway.solve(level, via="a")
    assert mazeway.solve(level, avoid=["a", "b"]).outcome == "unreachable"
    assert mazeway.Solver(level).cost_many("g", "S").tolist() == [4, 2]
    with pytest.raises(MazeError, match="via is 'g', which marks 2 cells"):
        mazeway.solve(level, via="g")


def test_a_route_yields_its_cells_and_has_no_length():
    route = mazeway.solve([[0, 0], [1, 0]], (0, 0), (1, 1))
    assert repr(list(route)) == "[(0, 0), (0, 1), (1, 1)]"
    assert [cell in route for cell in ([0, 1], np.array([1, 1]), (1, 0), 0, "a")] == [1, 1, 0, 0, 0]
    with pytest.raises(TypeError):
        len(route)


def test_facing_takes_a_word():
    maze = Maze([[0, 0]], turn=5)
    costs = [
        mazeway.solve(maze, (0, 0), (0, 1), facing=way).cost for way in ("right", "Up", "left")
    ]
    assert costs == [1, 6, 11]
    with pytest.raises(MazeError, match="facing is 'north', but must be one of: up"):
        mazeway.solve(maze, (0, 0), (0, 1), facing="north")


def test_a_rule_written_with_or_is_told_what_to_write():
    with pytest.raises(MazeError, match=r"\(x\) \| \(y\) for or"):
        Maze(np.zeros((3, 3)), allow=lambda a, b: a[0] == b[0] or a[1] > 0)


def test_poses_lie_evenly_along_the_route_and_face_the_way_on():
    maze = Maze([[1, 1, 0], [0, 0, 0]], transform=(0.5, 0, 10, 0, -0.5, 21))
    route = mazeway.solve(maze, (1, 0), (0, 2))
    up = math.pi / 2
    expected = [(10.25, 20.25, 0), (10.75, 20.25, 0), (11.25, 20.25, up), (11.25, 20.75, up)]
    for spacing in 0.5, 0.7:
        assert mazeway.poses(maze, route, spacing) == pytest.approx(np.array(expected))
    line = mazeway.poses(maze, route, 9, corners=[(1, 0), (0, 2)])
    assert line[:, 2].tolist() == [pytest.approx(math.atan2(1, 2))] * 2
    assert mazeway.poses(maze, mazeway.solve(maze, (1, 0), (1, 0)), 1).tolist() == [
        [10.25, 20.25, 0]
    ]
    assert mazeway.poses(maze, mazeway.solve(maze, (1, 0), (0, 0)), 1).shape == (0, 3)
    with pytest.raises(MazeError, match="past the limit"):
        mazeway.poses(maze, route, 1e-8)
