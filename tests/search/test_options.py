"""An option means the same in every query that takes it."""

import warnings

import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra

import mazeway
from mazeway import Maze, MazeError, Solver

SIDE = 9
CELLS = np.argwhere(np.ones((SIDE, SIDE)))
ROOM = np.zeros((3, 5))


def scipy_cost(walls, costs, start, goal):
    is_open = ~walls.ravel()
    is_step = (np.abs(CELLS[:, None] - CELLS).sum(axis=2) == 1) & is_open & is_open[:, None]
    found = dijkstra(is_step * costs.ravel(), indices=start @ (SIDE, 1))[goal @ (SIDE, 1)]
    return np.inf if walls[*start] else found


def random_query(seed):
    """Return walls, costs, sites and avoided cells. Three of the sites are avoided too."""
    rng = np.random.default_rng(seed)
    cells = rng.permutation(CELLS)
    return rng.random((SIDE, SIDE)) < 0.15, rng.uniform(1, 5, (SIDE, SIDE)), cells[:6], cells[3:14]


@pytest.mark.filterwarnings("ignore:skipped")
@pytest.mark.parametrize("seed", range(4))
def test_a_matrix_avoids_all_but_the_ends_of_each_entry(seed):
    walls, costs, sites, avoid = random_query(seed)
    matrix = Solver(Maze(walls, costs=costs)).cost_matrix(sites, avoid=avoid)
    for (row, col), cost in np.ndenumerate(matrix):
        closed, ends = walls.copy(), sites[[row, col]]
        closed[*avoid.T] = True
        closed[*ends.T] = walls[*ends.T]
        assert cost == pytest.approx(scipy_cost(closed, costs, *ends))


@pytest.mark.filterwarnings("ignore:.*blocked")
@pytest.mark.parametrize("rules", [{}, {"moves": 8, "wrap": True}, {"turn": 2}, "fit"], ids=str)
@pytest.mark.parametrize("as_map", [False, True], ids=["cells", "keep-out map"])
@pytest.mark.parametrize("snap", [None, 2])
def test_a_matrix_and_a_comparison_agree_with_solve(rules, as_map, snap):
    walls, costs, sites, avoid = random_query(7)
    maze = Maze(walls, costs=costs)
    maze = maze.fit((1, 2)) if rules == "fit" else maze.replace(**rules)
    if as_map:
        avoid = Maze(np.isin(CELLS @ (SIDE, 1), avoid @ (SIDE, 1)).reshape(SIDE, SIDE))
    options = {"avoid": avoid, "snap": snap, "limit": 30}
    solver = Solver(maze)
    expected = np.array([[solver.solve(a, b, **options).cost for b in sites[1:]] for a in sites])
    assert np.isfinite(expected).any()
    assert solver.cost_matrix(sites, sites[1:], **options) == pytest.approx(expected)
    for start, cost in zip(sites, expected[:, 2], strict=True):
        trials = mazeway.compare(maze, start, sites[3], algorithms="dijkstra", **options)
        assert trials["dijkstra"].route.cost == pytest.approx(cost)


def test_a_matrix_does_not_warn_of_a_site_that_it_snapped():
    with warnings.catch_warnings(action="error"):
        costs = Solver([[1, 0, 0, 0]]).cost_matrix([(0, 0), (0, 3)], snap=1)
    assert costs.tolist() == [[0, 2], [2, 0]]


def test_a_comparison_skips_what_cannot_keep_to_its_limit():
    trials = mazeway.compare(ROOM, (0, 0), (2, 4), limit=5)
    assert {trial.route.outcome for trial in trials.values()} == {"over-limit"}
    assert trials.traced("bfs").outcome == "over-limit"
    assert "limit" in trials.skipped["greedy"]
    assert mazeway.compare(ROOM, (0, 0), (2, 4), limit=6)["dfs"].route.cost == 6


def test_distances_keep_to_their_memory():
    walls = np.zeros((100, 100))
    assert mazeway.distances(walls, (0, 0), memory=10**7).distance[-1, -1] == 198
    with pytest.raises(MazeError, match="memory"):
        mazeway.distances(walls, (0, 0), memory=1000)


def test_avoided_cells_make_chokepoints():
    found = Solver(ROOM).chokepoints((0, 0), (0, 4), avoid=[(0, 0), (0, 2), (1, 2)])
    assert np.argwhere(found).tolist() == [[2, 1], [2, 2], [2, 3]]
    found = Solver([[1, 0, 0, 0]]).chokepoints((0, 0), (0, 3), snap=1)
    assert np.argwhere(found).tolist() == [[0, 2]]


def test_agents_keep_off_avoided_cells():
    schedule = mazeway.solve_agents(ROOM, [(0, 0)], [(0, 4)], avoid=[(0, 0), (0, 2), (1, 2)])
    assert schedule.cost == 8
    schedule = mazeway.solve_agents(ROOM, [(0, 0)], [(0, 4)], avoid=Maze(np.eye(3, 5)))
    assert "area to avoid" in schedule.reason


def test_the_trace_of_auto_is_that_of_the_algorithm_that_it_chose():
    trials = mazeway.compare(np.eye(7, 9, 2), (1, 1), (6, 4), limit=20)
    assert trials.traced("auto").algorithm == trials["auto"].route.algorithm
