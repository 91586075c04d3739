"""A metre is a metre on the ground: whole, in tiles, and in what was stored."""

import json
import pickle

import numpy as np
import pyproj
import pytest

import mazeway
from mazeway import Maze, MazeError
from mazeway.playground.mazes import from_page, to_page
from tests.terrain.oracle import PLACES, WORLD, fields, graph, ground, metres, write

START, GOAL = (2, 2), (27, 38)
WGS84 = pyproj.Geod(ellps="WGS84")


def tolerance(place):
    return 3e-5 if place in ("turned", "polar", "equal area") else 1e-9


def even(shape, transform, crs=4326, **rules):
    return Maze(np.zeros(shape), transform=transform, crs=crs, **{"moves": 8} | rules)


def trip(maze, start, goal):
    return mazeway.solve(maze, maze.to_cell(start), maze.to_cell(goal))


@pytest.mark.parametrize("moves", [4, 8, 16])
@pytest.mark.parametrize("place", PLACES)
def test_fields_and_routes_cost_what_pyproj_and_scipy_say(place, moves, tmp_path):
    costs = ground(1)
    maze = mazeway.read(write(tmp_path / "a.tif", costs, *PLACES[place]), moves=moves)
    right = fields(graph(costs, *PLACES[place], moves=moves), costs.shape, START)[0]
    for toward in False, True:
        found = mazeway.distances(maze, START, toward=toward).distance
        assert found == pytest.approx(right, rel=tolerance(place))
    for algorithm in "auto", "astar", "dijkstra":
        route = mazeway.solve(maze, START, GOAL, algorithm=algorithm)
        assert route.cost == pytest.approx(found[GOAL], rel=1e-12)
        legs = metres(*PLACES[place], route.cells[:-1].T, route.cells[1:].T)
        assert route.length == pytest.approx(legs.sum(), rel=tolerance(place))


@pytest.mark.parametrize("place", PLACES)
def test_the_estimate_never_overshoots_on_even_ground(place):
    maze = even((30, 41), *PLACES[place])
    right = fields(graph(np.ones(maze.shape), *PLACES[place]), maze.shape, (9, 1))[0]
    goals = np.random.default_rng(0).integers(0, maze.shape, (25, 2))
    for algorithm in "auto", "astar":
        found = [mazeway.solve(maze, (9, 1), goal, algorithm=algorithm).cost for goal in goals]
        assert found == pytest.approx(right[tuple(goals.T)], rel=tolerance(place))


@pytest.mark.parametrize("tile", [5, 8, 64])
@pytest.mark.parametrize("walls", [0, 0.25])
@pytest.mark.parametrize("place", PLACES)
def test_tiles_agree_with_the_whole(place, walls, tile, tmp_path):
    costs = np.where(np.random.default_rng(3).random((30, 41)) < walls, np.inf, ground(2))
    path = write(tmp_path / "a.tif", costs, *PLACES[place])
    maze = mazeway.read(path)
    for start, goal in np.random.default_rng(tile).choice(np.argwhere(~maze.walls), (4, 2)):
        whole, route = (
            mazeway.solve(maze, start, goal),
            mazeway.tiled.solve(path, start, goal, tile=tile),
        )
        assert route.cost == pytest.approx(whole.cost, rel=1e-11)
        if route:
            assert route.cells[[0, -1]].tolist() == [list(start), list(goal)]
            steps = mazeway.Solver(maze).cost_many(route.cells[:-1], route.cells[1:])
            assert steps.sum() == pytest.approx(route.cost) and steps.all()


@pytest.mark.parametrize(
    ("start", "goal"), [((5, 0), (5, 40)), ((9, 40), (3, 0)), ((9, 38), (12, 3))]
)
@pytest.mark.parametrize("tile", [1, 7, 20, 41, 64])
def test_tiles_cross_180_degrees(start, goal, tile, tmp_path):
    maze = even((30, 41), *PLACES["globe"])
    mazeway.save(tmp_path / "a.zarr", maze)
    route = mazeway.tiled.solve(tmp_path / "a.zarr", start, goal, tile=tile)
    right = fields(graph(np.ones(maze.shape), *PLACES["globe"]), maze.shape, start)[0][goal]
    assert route.cost == pytest.approx(right)
    assert metres(*PLACES["globe"], route.cells[:-1].T, route.cells[1:].T).sum() == pytest.approx(
        right
    )


@pytest.mark.parametrize(
    ("start", "goal", "km"),
    [((10.5, 60.5), (30.5, 60.5), 1095), ((175.5, 0.5), (-175.5, 0.5), 1002)],
)
def test_trips_round_the_world(start, goal, km):
    route = trip(even((180, 360), WORLD), start, goal)
    assert route.length == pytest.approx(1000 * km, rel=0.01)
    assert route.length >= WGS84.inv(*start, *goal)[2]


def test_the_nearer_of_two_is_nearer_on_the_ground():
    maze = even((400, 500), (0.1, 0, -10, 0, -0.1, 72))
    route = trip(maze, (20.05, 68.05), [(23.05, 68.05), (20.05, 66.55)])
    assert maze.to_world(route.cells[-1]) == pytest.approx((23.05, 68.05))


def test_a_longitude_is_the_same_give_or_take_360():
    maze = even((30, 100), (0.5, 0, 165, 0, -0.5, 65))
    assert maze.to_cell([(-169.75, 60.2), (190.25, 60.2), (550.25, 60.2)]).tolist() == [[9, 50]] * 3
    assert not maze.wrap
    with pytest.raises(MazeError, match="outside this map"):
        maze.to_cell((-100, 60))
    assert even((180, 360), WORLD).to_cell((180, 0.5)).tolist() == [89, 0]
    pacific = even((10, 60), (100_000, 0, 18e6, 0, -100_000, 0), 3857)
    assert pacific.to_world(pacific.to_cell((-170, -3), 4326), 4326) == pytest.approx(
        (-170, -3), abs=1
    )


def test_web_mercator_and_the_moon():
    maze = even((3, 11), (100, 0, 0, 0, -100, 8_399_738), 3857)
    assert mazeway.solve(maze, (1, 0), (1, 10)).length == pytest.approx(500, rel=0.01)
    moon = even((1, 2), (0.1, 0, 0, 0, -0.1, 0.05), "IAU_2015:30100")
    assert mazeway.solve(moon, (0, 0), (0, 1)).length == pytest.approx(3032, abs=0.5)


@pytest.mark.parametrize(
    ("shape", "transform", "crs"),
    [
        ((181, 360), (1, 0, -0.5, 0, -1, 90.5), 4326),  # its first and last rows are the poles
        ((100, 432), (0.83333, 0, -180, 0, -0.83333, 45), 4326),
        ((64, 64), (40_075_016.686 / 64, 0, -20_037_508.343, 0, -5e5, 16e6), 3857),
    ],
)
def test_what_spans_360_degrees_wraps(shape, transform, crs):
    maze = even(shape, transform, crs)
    assert maze.wrap == (False, True) and not even(shape, transform, crs, wrap=False).wrap
    assert mazeway.solve(maze, (shape[0] // 2, 1), (shape[0] // 2, shape[1] - 2)).steps == 3
    assert np.isfinite(mazeway.distances(maze, (0, 0)).distance).all()


def test_a_world_map_with_corners_off_the_globe():
    place = (100_000, 0, -18.1e6, 0, -100_000, 9.1e6), "ESRI:54009"
    route = mazeway.solve(even((182, 362), *place), (30, 200), (100, 300))
    legs = metres(*place, route.cells[:-1].T, route.cells[1:].T)
    assert route.length == pytest.approx(legs.sum(), rel=1e-3)


def test_a_spacing_of_ones_own_replaces_the_grounds(tmp_path):
    path = write(tmp_path / "a.tif", np.ones((30, 41), "f4"), *PLACES["mercator"])
    maze = mazeway.read(path, spacing=20_000)
    for name in "a.json", "a.zarr":
        mazeway.save(tmp_path / name, maze)
    for each in maze, *map(mazeway.read, tmp_path.glob("a.[jz]*")):
        assert mazeway.solve(each, (0, 0), (0, 10)).length == 200_000
    with pytest.raises(MazeError, match="transform sets the size of a cell"):
        even((2, 2), WORLD, spacing=2)


@pytest.mark.parametrize("place", ["degrees", "globe", "mercator", "polar"])
@pytest.mark.parametrize("way", [".json", ".zarr", "old.json", "old.zarr", "pickle", "page"])
def test_the_ground_outlasts_saving(place, way, tmp_path):
    (transform, crs), costs, path = PLACES[place], ground(4), tmp_path / f"a{way}"
    maze = Maze(costs=costs, moves=8, charge="mean", transform=transform, crs=crs)
    if way == "pickle":
        back = pickle.loads(pickle.dumps(maze))
    elif way == "page":
        back = from_page(to_page(maze, "a"))
    else:
        mazeway.save(path, maze)
        if "old" in way:
            make_old(path, transform, crs)
        back = mazeway.read(path)
    right = fields(graph(costs, transform, crs), costs.shape, START)[0][2, 38]
    assert mazeway.solve(back, START, (2, 38)).cost == pytest.approx(right, rel=tolerance(place))
    if "zarr" in way:
        route = mazeway.tiled.solve(path, START, (2, 38), tile=16)
        assert route.cost == pytest.approx(right, rel=tolerance(place))


def make_old(path, transform, crs):
    """Leave what release 0.1.0 wrote: map units, or metres on a sphere at the middle latitude."""
    file = path / "zarr.json" if path.is_dir() else path
    whole = json.loads(file.read_text())
    facts = whole["attributes"]["mazeway"] if path.is_dir() else whole
    del facts["on_ground"], facts["wrap"]
    down, across = -transform[4], transform[0]
    if crs == 4326:
        degree = np.radians(6_371_008.8)
        down, across = down * degree, across * degree * np.cos(np.radians(transform[5] - 15 * down))
    facts.get("rules", facts)["spacing"] = [down, across]
    file.write_text(json.dumps(whole))


def test_geojson_is_cut_at_180_with_no_step_lost(tmp_path):
    for transform in WORLD, (1, 0, 0, 0, -1, 90):
        maze = even((180, 360), transform)
        for start, goal in ((177.5, 0.5), (-177.5, 5.5)), ((2.5, 0.5), (-2.5, 5.5)):
            route = trip(maze, start, goal)
            mazeway.save(tmp_path / "a.geojson", maze, route)
            line = json.loads((tmp_path / "a.geojson").read_text())["geometry"]
            parts = line["coordinates"] if start[0] > 90 else [line["coordinates"]]
            assert start[0] < 90 or (parts[0][-1], parts[1][0]) == ([180, 3], [-180, 3])
            length = sum(WGS84.line_length(*np.transpose(part)) for part in parts)
            assert length == pytest.approx(route.length, rel=1e-5)


def test_nearest_is_nearest_on_the_ground():
    walls = np.zeros((180, 360), bool)
    walls[8:13, 175:186] = True  # two rows are further than five columns, this far north
    route = mazeway.solve(
        Maze(walls, moves=8, transform=WORLD, crs=4326), (40, 180), (10, 180), nearest=True
    )
    gaps = metres(WORLD, 4326, np.nonzero(~walls), np.full((2, (~walls).sum()), [[10], [180]]))
    assert metres(WORLD, 4326, route.cells[-1], (10, 180)) == pytest.approx(gaps.min())


def test_smoothing_never_lengthens_a_route_on_the_ground():
    maze = even((180, 360), WORLD)
    route = mazeway.solve(maze, (30, 100), (35, 220))
    corners = mazeway.smooth(maze, route)
    marks = np.linspace(corners[:-1], corners[1:], 200)
    length = metres(WORLD, 4326, marks[:-1].reshape(-1, 2).T, marks[1:].reshape(-1, 2).T).sum()
    assert len(corners) < len(route.cells) / 2 and length < route.length


def test_an_array_with_a_longitude_twice_is_refused_unless_it_does_not_wrap():
    place = {"transform": (10, 0, -5, 0, -10, 85), "crs": 4326}
    with pytest.raises(mazeway.MazeError, match="same longitude"):
        mazeway.Maze(np.zeros((17, 37)), **place)
    assert not mazeway.Maze(np.zeros((17, 37)), **place, wrap=False).wrap
