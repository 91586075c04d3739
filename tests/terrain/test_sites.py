"""Shapes as ends, which source is nearest, starting values, and the matrix of costs."""

import pickle

import geopandas
import numpy as np
import pyproj
import pytest
import shapely

import mazeway
from mazeway import Maze, MazeError, Solver
from tests.terrain.oracle import PLACES, UTM, WORLD, fields, graph, ground, hills

SITES = [(2, 2), (27, 38), (2, 38), (3, 3)]
TO_DEGREES = pyproj.Transformer.from_crs(32633, 4326, always_xy=True).transform


def centres(cells):
    rows, cols = np.transpose(cells)
    return 500_015.0 + 30 * cols, 4_999_985.0 - 30 * rows


def sloped(place="utm", **rules):
    (transform, crs), costs, heights = PLACES[place], ground(7), hills(8, *PLACES[place])
    given = {"costs": costs, "heights": heights, "slope": "tobler", "moves": 8, "charge": "mean"}
    maze = Maze(**given, transform=transform, crs=crs, **rules)
    return maze, graph(costs, transform, crs, heights, "tobler")


FLAT = Maze(np.zeros((30, 41)), moves=8, transform=UTM, crs=32633)


def test_positions_in_another_system():
    degrees = np.transpose(TO_DEGREES(*centres(SITES)))
    assert FLAT.to_world(SITES, crs=4326) == pytest.approx(degrees)
    assert FLAT.to_cell(degrees, crs="EPSG:4326").tolist() == list(map(list, SITES))
    assert (FLAT.crs.to_epsg(), FLAT.transform, FLAT.unit) == (32633, UTM, "m")


def test_a_shapes_system_is_its_own_or_geojsons_or_the_mazes():
    own, degrees = shapely.Point(centres((4, 9))), shapely.Point(TO_DEGREES(*centres((4, 9))))
    named = {"crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32633"}}}
    for end in (
        own,
        [own],
        degrees.__geo_interface__,
        own.__geo_interface__ | named,
        {"type": "Feature", "geometry": degrees.__geo_interface__},
        geopandas.GeoSeries([own]),
        geopandas.GeoSeries([degrees], crs=4326).values,
        geopandas.GeoSeries([degrees], crs=4326).to_crs(3857),
        geopandas.GeoDataFrame(geometry=[degrees], crs=4326),
    ):
        assert mazeway.solve(FLAT, (0, 0), end).cells[-1].tolist() == [4, 9]
    assert FLAT.replace(start=own).start == (4, 9)
    assert np.argwhere(FLAT.mask(degrees, crs=4326)).tolist() == [[4, 9]]


def test_polygons_have_the_centres_inside_and_lines_every_cell_touched():
    x, y = centres(np.argwhere(np.ones(FLAT.shape)))
    disc = shapely.Point(500_100, 4_999_500).buffer(333)
    ring = disc - disc.buffer(-150)
    assert np.array_equal(FLAT.mask(ring).ravel(), shapely.contains_xy(ring, x, y))
    line = shapely.LineString([(499_000, 4_999_907), (500_700, 4_999_411), (500_801, 4_999_950)])
    touched = shapely.intersects(line, shapely.box(x - 15, y - 15, x + 15, y + 15))
    assert np.array_equal(FLAT.mask(line).ravel(), touched)
    speck = shapely.box(500_001, 4_999_991, 500_003, 4_999_993)
    assert np.argwhere(FLAT.mask(speck)).tolist() == [[0, 0]]
    assert not FLAT.mask(shapely.box(0, 0, 9e4, 9e4)).any()


def test_a_polygon_across_180_degrees():
    maze = Maze(np.zeros((180, 360)), transform=WORLD, crs=4326)
    assert np.flatnonzero(maze.mask(shapely.box(178, 0, 183, 1))[89]).tolist() == [
        0,
        1,
        2,
        358,
        359,
    ]
    assert maze.mask(shapely.box(170, 0, 180.3, 5)).sum() == 50


def test_shapes_to_avoid():
    fence = shapely.LineString([(500_400, 5_000_100), (500_700, 4_999_300)])
    route = mazeway.solve(FLAT, (2, 2), (2, 38), avoid=fence)
    right = fields(graph(np.where(FLAT.mask(fence), np.inf, 1), UTM, 32633), FLAT.shape, (2, 2))
    assert route.cost == pytest.approx(right[0, 2, 38])
    assert not shapely.geometry.shape(route).intersects(fence)


def test_mistaken_coordinates_get_a_hint():
    lon, lat = TO_DEGREES(*centres((4, 9)))
    with pytest.raises(MazeError, match="longitude and a latitude, say crs=4326"):
        FLAT.to_cell((lon, lat))
    with pytest.raises(
        MazeError, match=r"longitude runs from 15 to 15\.01.* did you mean \(15\.00"
    ):
        FLAT.to_cell((lat, lon), crs=4326)
    with pytest.raises(MazeError, match=r"goal misses the map.*longitude and a latitude"):
        mazeway.solve(FLAT, (0, 0), shapely.Point(lon, lat))
    with pytest.raises(MazeError, match="did you mean"):
        FLAT.mask({"type": "Point", "coordinates": (lat, lon)})
    for wrong in {"type": "Point"}, {"type": "Circle", "coordinates": [1, 2]}, {"a": 1}:
        with pytest.raises(MazeError, match="must be points, lines or polygons"):
            mazeway.solve(FLAT, (0, 0), wrong)


def test_a_route_is_a_line_in_the_world():
    route = pickle.loads(pickle.dumps(mazeway.solve(FLAT, (2, 2), (20, 9))))
    assert route.points == pytest.approx(np.transpose(centres(route.cells)))
    assert shapely.geometry.shape(route).length == pytest.approx(route.length)
    across = mazeway.solve(
        Maze(np.zeros((180, 360)), transform=WORLD, crs=4326), (90, 358), (90, 1)
    )
    assert shapely.geometry.shape(across).length == 3
    assert not hasattr(mazeway.solve([[0]], (0, 0), (0, 0)), "__geo_interface__")


@pytest.mark.parametrize("toward", [False, True])
@pytest.mark.parametrize("initial", [None, [0, 900, -400, 5000], -7.5])
@pytest.mark.parametrize("place", ["utm", "globe"])
def test_the_nearest_source_with_starting_values(place, initial, toward):
    maze, steps = sloped(place)
    each = fields(steps, maze.shape, SITES, toward)
    totals = each + np.reshape(0 if initial is None else initial, (-1, 1, 1))
    limit = np.median(totals.min(axis=0))
    for most in None, limit + 1e-3:
        field = mazeway.distances(maze, SITES, toward=toward, initial=initial, limit=most)
        right = np.where(totals.min(axis=0) <= (most or np.inf), totals.min(axis=0), np.inf)
        assert field.distance == pytest.approx(right)
        assert np.array_equal(field.source, np.where(right < np.inf, totals.argmin(axis=0), -1))
    cell = tuple(np.argwhere(right < np.inf)[99])
    assert field.route(cell).cost == pytest.approx(each[field.source[cell]][cell])


@pytest.mark.parametrize("rules", [{}, {"moves": 8}, {"moves": 16}, {"turn": 2}, {"wrap": True}])
@pytest.mark.parametrize("limit", [None, 6])
def test_each_cells_source_is_one_that_is_that_near(rules, limit):
    maze = Maze(np.pad(np.isinf(ground(9)), ((0, 600), (0, 600)), constant_values=1), **rules)
    field = mazeway.distances(maze, SITES, limit=limit)
    assert np.array_equal(field.source >= 0, np.isfinite(field.distance))
    for index, site in enumerate(SITES):
        own = field.source == index
        assert mazeway.distances(maze, site).distance[own] == pytest.approx(field.distance[own])


def test_sources_are_counted_as_given_with_those_skipped():
    walls = FLAT.mask(shapely.Point(centres((9, 9))))
    shapes = [
        shapely.Point(0, 0),
        shapely.MultiPoint(np.transpose(centres([(0, 0), (29, 40)]))),
        shapely.Point(centres((9, 9))),
        None,
        shapely.box(*centres((29.4, -0.4)), *centres((26.6, 2.4))),
    ]
    field = mazeway.distances(FLAT.replace(walls=walls), geopandas.GeoSeries(shapes, crs=32633))
    assert field.skipped.tolist() == [0, 2, 3]
    assert field.source[[0, 28, 25, 9], [1, 40, 1, 9]].tolist() == [1, 1, 4, -1]
    by_mask = mazeway.distances([[0, 1, 0, 0]], np.array([[True, True, False, True]]))
    assert (by_mask.source.tolist(), by_mask.skipped.tolist()) == ([[0, -1, 2, 2]], [1])
    twice = mazeway.distances([[0, 0]], [(0, 0), (0, 0)], initial=[3, -2], limit=-1.5)
    assert (twice.source.tolist(), twice.distance.tolist()) == ([[1, -1]], [[-2, np.inf]])
    for wrong in [1, 2, 3], np.nan, "soon":
        with pytest.raises(MazeError, match="initial"):
            mazeway.distances([[0, 0]], [(0, 0), (0, 1)], initial=wrong)


@pytest.mark.parametrize(("starts", "goals"), [(12, None), (3, 14), (14, 9), (1, 1), (0, 3)])
@pytest.mark.parametrize("seed", range(4))
def test_the_matrix_is_scipys(starts, goals, seed):
    random = np.random.default_rng(seed)
    costs, heights = ground(seed), hills(seed, UTM, 32633)
    costs[:, 15] = np.inf if seed % 2 else 1
    maze = Maze(costs=costs, heights=heights, slope="tobler", moves=8, charge="mean", spacing=30)
    a, b = (None if n is None else random.integers(0, 25, (n, 2)) for n in (starts, goals))
    right = fields(graph(costs, UTM, 32633, heights, "tobler"), costs.shape, a)
    right[:, np.isinf(costs)] = np.inf
    ends = a if b is None else b
    assert Solver(maze, workers=2).cost_matrix(a, b) == pytest.approx(right[:, *ends.T])


def test_a_matrix_between_polygons():
    maze, steps = sloped()
    shapes = [shapely.Point(centres(site)).buffer(70) for site in SITES[:3]] + [shapely.Point(0, 0)]
    cells = [np.argwhere(maze.mask(each) & ~maze.walls) for each in shapes]
    right = [
        [fields(steps, maze.shape, a)[:, *b.T].min(initial=np.inf) for b in cells] for a in cells
    ]
    assert Solver(maze).cost_matrix(shapes) == pytest.approx(np.array(right))


def test_inflating_and_snapping_are_in_metres_on_the_ground():
    walls = np.zeros((180, 360), bool)
    walls[[10, 90], [1, 100]] = True
    maze = Maze(walls, moves=8, transform=WORLD, crs=4326)
    wide = maze.inflate(100_000)
    # A column is 20.4 km wide at 79.5 north, and 111 km on the equator.
    assert (wide.walls[10].sum(), wide.walls[90].sum(), wide.walls[10, -4]) == (11, 3, True)
    far = maze.replace(
        walls=maze.mask(shapely.box(-8, 79, 7, 81)) | maze.mask(shapely.box(-8, 75, 7, 85))
    )
    assert mazeway.solve(far, (10, 179), (50, 0), snap=200_000).cells[0, 1] in (171, 187)


@pytest.mark.parametrize("far", [1e55, 10**400])
def test_a_vertex_that_is_absurdly_far_off_is_refused(far):
    maze = Maze(np.zeros((2, 3)), transform=(0.1, 0, 15, 0, -0.1, 45), crs=4326)
    with pytest.raises(MazeError):
        maze.mask({"type": "Polygon", "coordinates": [[[16, far], [15, 44.8], [15, 45]]]})
