"""What a climb costs, which depends on the direction of travel."""

import pickle

import numpy as np
import pytest

import mazeway
from mazeway import Maze, MazeError
from tests.terrain.oracle import PLACES, fields, graph, ground, hills, write

START, GOAL = (2, 2), (27, 38)


def by_cart(grade):
    return np.where(grade > 0.15, np.inf, 1 + 10 * grade.clip(0))


def terrain(place, slope, moves=8):
    costs, heights = ground(5), hills(6, *PLACES[place])
    heights[10, 5:30] = np.nan
    where = dict(zip(("transform", "crs"), PLACES[place], strict=True))
    maze = Maze(costs=costs, heights=heights, slope=slope, moves=moves, charge="mean", **where)
    open_costs = np.where(np.isnan(heights), np.inf, costs)
    return maze, graph(open_costs, *PLACES[place], heights, slope, moves)


@pytest.mark.parametrize("slope", ["tobler", "surface", by_cart])
@pytest.mark.parametrize("moves", [4, 8, 16])
@pytest.mark.parametrize("place", ["utm", "degrees", "globe"])
def test_fields_and_routes_cost_what_scipy_says_both_ways(place, moves, slope):
    maze, steps = terrain(place, slope, moves)
    for toward in False, True:
        right = fields(steps, maze.shape, START, toward)[0]
        field = mazeway.distances(maze, START, toward=toward)
        assert field.distance == pytest.approx(right)
        assert field.route(GOAL).cost == pytest.approx(right[GOAL])
        ends = (GOAL, START) if toward else (START, GOAL)
        for algorithm in "auto", "astar":
            assert mazeway.solve(maze, *ends, algorithm=algorithm).cost == pytest.approx(
                right[GOAL]
            )


def test_a_ramp_takes_toblers_time_and_has_its_level_length():
    maze = Maze(heights=[np.arange(11) * 10 - 50], slope="tobler", spacing=100)
    up, down = mazeway.solve(maze, (0, 0), (0, 10)), mazeway.solve(maze, (0, 10), (0, 0))
    assert (up.length, down.length) == (1000, 1000)
    assert [3600 / up.cost, 3600 / down.cost] == pytest.approx([3.549, 5.037], abs=1e-3)  # km/h


def test_a_cliff_is_dear_but_finite():
    maze = Maze(heights=[[0, 1e6, 0]], slope="tobler")
    assert 1e50 < mazeway.solve(maze, (0, 0), (0, 2)).cost < np.inf


@pytest.mark.parametrize("slope", ["tobler", by_cart])
@pytest.mark.parametrize("place", ["utm", "globe"])
@pytest.mark.parametrize("apart", [False, True])
def test_files_whole_and_in_tiles(place, slope, apart, tmp_path):
    costs, heights = ground(5) if apart else np.ones((30, 41)), hills(6, *PLACES[place])
    heights[10, 5:30] = -32768
    dem = write(tmp_path / "dem.tif", heights, *PLACES[place], nodata=-32768)
    path = write(tmp_path / "costs.tif", costs, *PLACES[place]) if apart else dem
    options = {"slope": slope} | ({"heights": str(dem)} if apart else {})
    steps = graph(np.where(heights == -32768, np.inf, costs), *PLACES[place], heights, slope)
    right = pytest.approx(fields(steps, costs.shape, START)[0][GOAL])
    maze = mazeway.read(path, **options)
    assert mazeway.solve(maze, START, GOAL).cost == right != np.inf
    assert mazeway.tiled.solve(path, START, GOAL, tile=9, **options).cost == right
    with pytest.raises(MazeError, match="this is an input"):
        mazeway.save(dem, maze, mazeway.distances(maze, START))


@pytest.mark.parametrize("suffix", [".npy", ".csv"])
def test_a_bare_grid_of_heights(suffix, tmp_path):
    heights, path = np.array([[-3.0, 1, 0], [2, np.nan, 3]]), tmp_path / f"a{suffix}"
    np.save(path, heights) if suffix == ".npy" else np.savetxt(path, heights, delimiter=",")
    maze = mazeway.read(path, slope="surface", spacing=3)
    assert mazeway.solve(maze, (0, 0), (0, 1)).cost == 5 and maze.walls.sum() == 1


@pytest.mark.parametrize("slope", ["tobler", by_cart])
def test_slopes_outlast_changes_pickling_and_json(slope, tmp_path):
    maze, steps = terrain("degrees", slope)
    right = fields(steps, maze.shape, START)[0]
    mazeway.save(tmp_path / "a.json", maze)
    for each in (
        mazeway.read(tmp_path / "a.json"),
        pickle.loads(pickle.dumps(maze)).replace(start=START),
        maze.replace(moves=16).replace(moves=8, walls=False),
        maze.replace(step_cost=lambda a, b, cost: cost),
    ):
        assert mazeway.distances(each, START).distance == pytest.approx(right)
    with pytest.raises(MazeError, match="cannot hold a maze with slope"):
        mazeway.save(tmp_path / "a.zarr", maze)
    with pytest.raises(MazeError, match=r"smooth .* slope"):
        mazeway.smooth(maze, mazeway.solve(maze, START, (3, 3)))


def test_sixteen_moves_cut_the_bias_from_8_to_3_percent():
    for moves, bias in (8, 0.082), (16, 0.027):
        found = mazeway.distances(Maze(np.zeros((200, 200)), moves=moves), (0, 0)).distance[-1]
        assert (found / np.hypot(199, np.arange(200))).max() - 1 == pytest.approx(bias, abs=1e-3)


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({"heights": [[0, 1]]}, 'Say slope="tobler" or slope="surface"'),
        ({"walls": [[0, 0]], "slope": "tobler"}, "needs the height"),
        ({"heights": [[0, 1]], "slope": "steep"}, "unknown"),
        ({"heights": [[0, 1]], "slope": 3}, "a name or a function"),
        ({"heights": [[0, 1]], "slope": lambda grade: grade}, "slope returned -1"),
        ({"heights": [[0, 1]], "walls": [[0]], "slope": "tobler"}, "has the shape"),
        (
            {"heights": [[0, 1]], "slope": "tobler", "moves": "knight"},
            "needs rows and columns",
        ),
    ],
)
def test_what_is_refused(given, problem):
    with pytest.raises(MazeError, match=problem):
        Maze(**given)


@pytest.mark.parametrize("slope", [None, "tobler"])
@pytest.mark.parametrize("place", ["utm", "polar", "globe"])
def test_batches_the_index_and_limits_are_exact_on_terrain(place, slope):
    maze, steps = terrain(place, "tobler")
    if not slope:
        maze, steps = maze.replace(heights=None, slope=None), graph(ground(5), *PLACES[place])
    starts, goals = np.random.default_rng(0).choice(np.argwhere(~maze.walls), (2, 30))
    right = fields(steps, maze.shape, starts)[np.arange(30), *goals.T]
    for solver in mazeway.Solver(maze), mazeway.Solver(maze).prepare():
        assert solver.cost_many(starts, goals) == pytest.approx(right, rel=3e-5)
        for start, goal, cost in zip(starts, goals, right, strict=True):
            assert solver.solve(start, goal, limit=cost * 1.001).found == (cost < np.inf)
    field = mazeway.distances(maze, starts[0], toward=True)
    assert field.on_routes(GOAL)[*field.route(GOAL).cells.T].all()
