import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazeway
from mazeway import Maze, MazeError
from mazeway.model.geo.world import World
from mazeway.model.source import Source
from mazeway.model.spec import RULES, with_source
from tests.strategies import cases

OPEN = np.zeros((2, 3))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "needs walls or costs"),
        ({"walls": []}, "empty"),
        ({"walls": [[]]}, "empty"),
        ({"walls": [[0, 1], [0]]}, "ragged"),
        ({"walls": [0, 1]}, "2 dimensions"),
        ({"walls": np.zeros((2, 2, 3))}, "3 dimensions, and may be"),
        ({"walls": False}, "2 dimensions"),
        ({"walls": ["#.", ".."]}, "mazeway.parse"),
        ({"walls": "maze.txt"}, "mazeway.read"),
        ({"walls": [[0, None]]}, "real numbers"),
        ({"walls": [[0, 1j]]}, "real numbers"),
        ({"walls": [[0, 2]]}, r"2 at \(0, 1\).*costs="),
        ({"walls": np.array([[0, 255]], np.uint8)}, r"255 at \(0, 1\).*costs="),
        ({"walls": [[0, -1]]}, "costs="),
        ({"walls": [[0.5, 0]]}, "costs="),
        ({"walls": [[np.nan, 0]]}, "costs="),
        ({"walls": np.broadcast_to(False, (46341, 46341))}, "too large to index"),
        ({"costs": np.broadcast_to(1.0, (10**6, 10**6))}, "too large to index"),
        ({"costs": [[1, 2], [3, -4]]}, r"-4 at \(1, 1\).*negative"),
        ({"costs": [[np.nan, -np.inf]]}, r"-inf at \(0, 1\).*negative"),
        ({"costs": [[1, 1e308]]}, "limit"),
        ({"costs": [[1, 10**400]]}, "real numbers"),
        ({"walls": OPEN, "costs": [[1]]}, "shape"),
        ({"walls": OPEN, "moves": 5}, "4, 8"),
        ({"walls": OPEN, "cut_corners": True}, "never, one, always"),
        ({"walls": OPEN, "charge": ["mean"]}, "enter, mean"),
        ({"walls": OPEN, "diagonal": 0.9}, "from 1 to 2"),
        ({"walls": OPEN, "diagonal": 1, "spacing": (1, 2)}, "equal spacing"),
        ({"walls": OPEN, "spacing": (1, 2, 3)}, "one for each axis"),
        ({"walls": OPEN, "spacing": (1, 0)}, "spacing"),
        ({"walls": OPEN, "spacing": (1, np.nan)}, "spacing"),
        ({"walls": OPEN, "start": (2, 0)}, "outside"),
    ],
)
def test_a_bad_maze_is_refused_with_its_cause(arguments, message):
    with pytest.raises(MazeError, match=message):
        Maze(**arguments)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ((0, 3), r"\(0, 3\) is outside this maze of 2 rows and 3 columns\.$"),
        ((-1, 0), "outside"),
        ((0, 2**70), "outside"),
        ((0, 2**32), "outside"),
        ([(0, 0), (2, 1)], r"did you mean \(1, 2\)"),
        ((0.0, 1.5), "floats"),
        (np.array([0.5, 1.0]), "floats"),
        (np.where(OPEN == 0), "np.argwhere"),
        (np.where(np.eye(2)), "np.argwhere"),
        ((np.array([0]), np.array([1])), "np.argwhere"),
        ((True, False), "mask"),
        (np.ones((3, 2), bool), "mask of shape"),
        ((0, 1, 2), "two integers"),
        ([(0, 0), (1,)], "two integers"),
        ("S", "marks no cell"),
        (3, "two integers"),
        ({0, 1}, "two integers"),
        ((None, 1), "two integers"),
    ],
)
def test_a_bad_end_is_refused_with_its_cause(cell, message):
    with pytest.raises(MazeError, match=message):
        mazeway.solve(OPEN, (0, 0), cell)


@pytest.mark.parametrize(
    "goal",
    [
        (1, 2),
        [1, 2],
        np.array([1, 2], np.uint8),
        (np.int8(1), np.int64(2)),
        [(1, 2)],
        {(1, 2)},
        [np.array([1, 2])] * 2,
        np.arange(6).reshape(2, 3) == 5,
    ],
)
def test_cells_come_in_many_forms(goal):
    assert mazeway.solve(OPEN, (0, 0), goal).cells[-1].tolist() == [1, 2]
    assert mazeway.solve(Maze(OPEN, start=(0, 0), goal=goal)).steps == 3


@pytest.mark.parametrize("shape", [(1, 1), (7, 1), (1, 63), (3, 6), (700, 1001), (3, 300_001)])
def test_walls_come_back_as_they_were_given(shape):
    walls = np.random.default_rng(0).random(shape) < 0.5
    assert np.array_equal(Maze(walls).walls, walls)


def test_inf_nan_and_masked_cells_block():
    prices = np.ma.array([[1, np.inf, np.nan, -5, 2]], mask=[[0, 0, 0, 1, 0]])
    assert Maze(costs=prices).walls.tolist() == [[False, True, True, True, False]]
    assert Maze(costs=np.ma.masked_equal([[1, 0]], 0)).walls.tolist() == [[False, True]]
    assert Maze(np.ma.masked_equal([[0, 7]], 7)).walls.tolist() == [[False, True]]


def test_a_cost_under_a_wall_does_not_count():
    prices = np.array([[2, -9999, 3], [1, 1, 1]])
    assert mazeway.solve(Maze(prices < 0, costs=prices), (0, 0), (0, 2)).cost == 6


def test_a_maze_is_immutable_and_owns_its_data():
    walls, prices, goals = np.zeros((2, 2), bool), np.array([[1, 2], [3, 4]]), np.array([[1, 1]])
    maze = Maze(walls, costs=prices, start=(0, 0), goal=goals)
    walls[:], prices[:], goals[:] = True, 9, 0
    for copy in maze, pickle.loads(pickle.dumps(maze)):
        assert mazeway.solve(copy).cost == 6
        assert copy.costs.dtype == prices.dtype
        for array in copy.walls, copy.costs, copy.goal:
            with pytest.raises(ValueError, match="read-only"):
                array[0, 0] = 1
        with pytest.raises(AttributeError):
            copy.moves = 8


@given(cases(rows=(4, 4), cols=(5, 5)), cases(rows=(4, 4), cols=(5, 5)), st.data())
def test_replace_equals_constructing_again(one, other, data):
    def arguments(case):
        names = ("walls", "costs", *RULES)
        return {name: getattr(case.maze, name) for name in names} | {"goal": case.goal}

    names = data.draw(st.sets(st.sampled_from(["walls", "costs", "moves", "charge", "goal"])))
    changes = {name: arguments(other)[name] for name in names}
    replaced, made = Maze(**arguments(one)).replace(**changes), Maze(**arguments(one) | changes)
    for name in arguments(one):
        assert np.array_equal(getattr(replaced, name), getattr(made, name))
    assert mazeway.solve(replaced, one.start).cost == mazeway.solve(made, one.start).cost


def test_new_costs_open_what_the_old_ones_blocked():
    assert not Maze(costs=[[1, np.inf]]).replace(costs=[[1, 2]]).walls.any()


def test_an_end_that_inflating_blocks_is_too_close_to_a_wall():
    maze = Maze([[1, 0, 0, 0]]).inflate(1)
    assert mazeway.solve(maze, (0, 1), (0, 3)).reason == "The start (0, 1) is too close to a wall."
    assert mazeway.solve(maze, (0, 3), (0, 0)).reason == "The goal (0, 0) is a wall."


def test_world_positions_survive_replace_inflate_and_pickling():
    source = Source(unit="m", world=World((0.5, 0, -1, 0, -0.5, 3)))
    maze = with_source(Maze([[0, 0, 0], [0, 0, 1]]), source).replace(moves=8).inflate(0)
    maze = pickle.loads(pickle.dumps(maze))
    assert maze.unit == "m"
    assert maze.to_world((0, 0)).tolist() == [-0.75, 2.75]
    assert maze.to_cell([(-0.75, 2.75), (0.4, 2.1)]).tolist() == [[0, 0], [1, 2]]
    with pytest.raises(MazeError, match=r"x runs from -1 to 0\.5 and y from 2 to 3"):
        maze.to_cell((-1.1, 2.5))
    with pytest.raises(MazeError, match="no world positions"):
        Maze(OPEN).to_world((0, 0))
