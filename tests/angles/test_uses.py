"""Any-angle moves in the rest of the library: files, drawings, the command, and refusals."""

import json
import pickle

import numpy as np
import pytest
import shapely
from pyproj import Geod

import mazeway
from mazeway import Link, Maze, MazeError, Solver
from tests.angles.oracle import assert_true_line

WALLS = np.array([[0, 1, 0], [0, 1, 0], [0, 0, 0]])
LINE = [[0, 0], [1.5, 0.5], [1.5, 1.5], [0, 2]]
MAZE = Maze(WALLS, moves="any-angle", start=(0, 0), goal=(0, 2))
MAPPED = MAZE.replace(transform=(10, 0, 500_000, 0, -10, 5_000_000), crs=32633)
GLOBE = Maze(np.zeros((90, 180)), moves="any-angle", transform=(2, 0, -180, 0, -2, 90), crs=4326)


def test_a_route_turns_at_the_corners_of_walls():
    route = mazeway.solve(MAZE)
    assert route.corners.tolist() == pickle.loads(pickle.dumps(route)).corners.tolist() == LINE
    assert route.length == pytest.approx(1 + 2 * np.hypot(1.5, 0.5))
    assert route.steps == 6
    assert mazeway.smooth(MAZE, route).tolist() == LINE
    on_grid = mazeway.solve(MAZE.replace(moves=4))
    assert on_grid.corners.tolist() == [[0, 0], [2, 0], [2, 2], [0, 2]]


@pytest.mark.parametrize("costs", [None, 1 + np.eye(3)])
def test_waypoints_snap_nearest_and_a_trace(costs):
    solver = Solver(maze := MAZE.replace(costs=costs, wrap=(True, False)))
    route = solver.solve(via=[(2, 0), (2, 0), (1, 2)], trace=True)
    assert_true_line(maze, route, (0, 0), (0, 2))
    assert [1, 2] in route.corners.tolist()
    assert not WALLS[*route.trace.cell.T].any()
    assert solver.solve(goal=(1, 1), nearest=True).cells[-1].tolist() == [1, 0]
    assert solver.solve(goal=(1, 1), snap=1).snapped
    assert solver.solve(avoid=[(2, 1)]).outcome == "unreachable"


def test_json_geojson_poses_and_drawings_follow_the_line(tmp_path):
    route = mazeway.solve(MAPPED, trace=True)
    points = np.array(LINE)[:, ::-1] * (10, -10) + (500_005, 4_999_995)
    assert np.allclose(MAPPED.to_world(route.corners), points)
    assert np.allclose(shapely.geometry.shape(route).coords, points)
    assert np.allclose(mazeway.poses(MAPPED, route, 100)[:, :2], points)
    for suffix in "json", "geojson", "svg", "png", "gif", "csv":
        mazeway.save(tmp_path / f"route.{suffix}", MAPPED, route)
    assert json.loads((tmp_path / "route.json").read_text())["corners"] == LINE
    geometry = json.loads((tmp_path / "route.geojson").read_text())["geometry"]
    assert np.allclose(geometry["coordinates"], MAPPED.to_world(LINE, 4326), atol=1e-8)
    assert "0.5,0.5 1.0,2.0 2.0,2.0 2.5,0.5" in (tmp_path / "route.svg").read_text()
    assert len((tmp_path / "route.csv").read_text().splitlines()) == 1 + len(route.cells)
    with pytest.raises(MazeError, match="to_cell"):
        MAPPED.to_world((500_005.0, 4_999_995.0))


def test_a_ship_follows_the_great_circle_across_the_180th_meridian(tmp_path):
    route = mazeway.solve(GLOBE, *GLOBE.to_cell([(139, 35), (-123, 37)]))
    assert route.cost == pytest.approx(Geod(ellps="WGS84").inv(139, 35, -123, 37)[2], rel=0.01)
    mazeway.save(tmp_path / "ship.geojson", GLOBE, route)
    written = json.loads((tmp_path / "ship.geojson").read_text())["geometry"]
    for line in map(shapely.geometry.shape, (route, written)):
        assert len(line.geoms) == 2
        assert line.length < 110
        assert line.bounds[3] == pytest.approx(48, abs=1.5)


@pytest.mark.parametrize("suffix", [".json", ".zarr"])
@pytest.mark.parametrize(
    "maze", [MAZE, GLOBE, Maze(np.zeros((2, 3, 3)), moves="any-angle")], ids=repr
)
def test_a_saved_maze_keeps_its_moves(tmp_path, maze, suffix):
    mazeway.save(path := tmp_path / f"maze{suffix}", maze)
    back, source = mazeway.read(path), (0,) * len(maze.shape)
    assert back.moves == "any-angle"
    assert np.array_equal(*(mazeway.distances(each, source).distance for each in (back, maze)))


def test_rules_for_steps_are_dropped_when_handed_on():
    grid = Maze(WALLS, moves=8, diagonal=1, cut_corners="always", charge="mean")
    assert mazeway.solve(grid.replace(moves="any-angle"), (0, 0), (0, 2)).corners.tolist() == LINE


def test_a_keep_out_map_with_a_radius_keeps_its_clearance():
    zone = np.zeros((15, 15), bool)
    zone[7, 7] = True
    maze = Maze(np.zeros_like(zone), moves="any-angle")
    route = mazeway.solve(maze, (7, 0), (8, 14), avoid=Maze(zone).inflate(2.4))
    assert shapely.LineString(route.corners).distance(shapely.box(6.5, 6.5, 7.5, 7.5)) >= 2.4


FIELD = mazeway.distances(MAZE, (0, 0))


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: MAZE.replace(cut_corners="always"), "cut_corners"),
        (lambda: Maze(WALLS, moves="any-angle", charge="mean"), "charge"),
        (lambda: MAZE.replace(diagonal=1), "diagonal"),
        (lambda: MAZE.replace(turn=1), "turn"),
        (lambda: MAZE.replace(links=[Link((0, 0), (0, 2))]), "links"),
        (lambda: MAZE.replace(allow=lambda a, b: True), "allow"),
        (lambda: MAZE.replace(step_cost=lambda a, b, cost: cost), "step_cost"),
        (lambda: MAZE.replace(walls_between=np.zeros((2, 3, 3))), "walls_between"),
        (lambda: MAZE.replace(heights=WALLS, slope=abs), "slope"),
        (lambda: Maze(np.zeros((2,) * 4), moves="any-angle"), "dimensions"),
        (lambda: mazeway.solve(MAZE, algorithm="astar"), "astar"),
        (lambda: mazeway.solve_agents(MAZE, [(0, 0)], [(0, 2)]), "solve_agents"),
        (lambda: mazeway.tiled.solve(WALLS, (0, 0), (0, 2), moves="any-angle"), "tiles"),
        (lambda: FIELD.step, "step"),
        *[
            (lambda name=name: getattr(FIELD, name)((0, 2)), name)
            for name in ("parent", "advance", "count", "on_routes")
        ],
    ],
)
def test_what_needs_steps_is_refused_by_name(call, name):
    with pytest.raises(MazeError) as refused:
        call()
    assert name in str(refused.value)
    assert "any-angle" in str(refused.value)


def test_isochrones_are_discs_with_holes_for_walls():
    walls = np.zeros((61, 61), bool)
    walls[30, 38] = True
    field = mazeway.distances(Maze(walls, moves="any-angle"), (30, 30))
    none, inner, outer = (
        shapely.geometry.shape(f["geometry"]) for f in field.isochrones([-1, 6, 25])
    )
    assert none.is_empty
    assert inner.area == pytest.approx(np.pi * 36, rel=0.01)
    assert outer.area == pytest.approx(np.pi * 625, rel=0.01)
    assert outer.is_valid and outer.geoms[0].exterior.is_ccw
    assert not outer.contains(shapely.Point(38, 30))


@pytest.mark.parametrize("seed", range(5))
def test_an_isochrone_holds_just_the_cells_within_its_cost(seed):
    rng = np.random.default_rng(seed)
    maze = Maze(
        rng.random((25, 30)) < 0.3, moves=8, cut_corners="always", transform=(2, 0, 9, 0, -3, 5)
    )
    field = mazeway.distances(maze, ~maze.walls & (rng.random(maze.shape) < 0.02))
    area = shapely.geometry.shape(field.isochrones(12)[0]["geometry"])
    centres = maze.to_world(np.argwhere(np.ones(maze.shape)))
    assert area.is_valid
    assert np.array_equal(shapely.contains_xy(area, *centres.T), field.distance.ravel() <= 12)
