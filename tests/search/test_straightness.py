"""Among equally cheap routes over costs, `auto` takes one that looks straight."""

import numpy as np
import pytest

import mazeway
from mazeway import Maze
from tests.oracle import scipy_cost

RULES = [
    {"moves": 4},
    {"moves": 8, "diagonal": 1},
    {"moves": 8, "diagonal": 1, "cut_corners": "always", "charge": "mean", "spacing": (0.1, 0.1)},
]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("odd", [0, 0.3, 2, 1e6])
@pytest.mark.parametrize(
    ("shape", "start", "goal"),
    [((5, 9), (2, 0), (2, 8)), ((100, 100), (50, 10), (50, 90)), ((100, 100), (95, 40), (5, 40))],
)
def test_a_cost_in_a_far_corner_leaves_the_line_straight(shape, start, goal, odd, rules):
    costs = np.ones(shape)
    costs[0, -1] = odd
    maze = Maze(False, costs=costs, **rules)
    for route in mazeway.solve(maze, start, goal), mazeway.distances(maze, start).route(goal):
        assert not np.diff(route.cells, 2, axis=0).any()


@pytest.mark.parametrize("rules", RULES[1:])
@pytest.mark.parametrize("monster", [5, 10_000])
@pytest.mark.parametrize("seed", range(5))
def test_a_route_among_monsters_strays_only_to_pass_them(seed, monster, rules):
    costs = np.where(np.random.default_rng(seed).random((100, 100)) < 0.04, monster, 1)
    maze = Maze(costs=costs, **rules)
    route = mazeway.solve(maze, (50, 10), (50, 90))
    assert route.cost == pytest.approx(scipy_cost(maze, (50, 10), (50, 90)))
    assert np.abs(route.cells[:, 0] - 50).max() <= 6


@pytest.mark.parametrize("rules", RULES[1:])
@pytest.mark.parametrize("odd", [0.5, 5])
def test_a_short_route_on_a_large_maze_is_straight(odd, rules):
    costs = np.ones((600, 600))
    costs[0, -1] = odd
    maze = Maze(costs=costs, **rules)
    for goal in (300, 308), (291, 300), (307, 293):
        assert not np.diff(mazeway.solve(maze, (300, 300), goal).cells, 2, axis=0).any()
