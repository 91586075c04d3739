"""Lines and polygons as cells, held to Shapely and pyproj on the cells' squares."""

import json

import geopandas
import numpy as np
import pyproj
import pytest
import shapely

import mazeway
from mazeway import Maze, MazeError
from mazeway.model.spec import barrier_cells

UTM = (30, 0, 500_000, 0, -30, 5_000_000)

MAPS = {
    "utm": (32633, (2000, 0, 450_000, 0, -2000, 5_300_000)),
    "rotated": (27700, (900, 400, 300_000, 400, -900, 400_000)),
    "arctic": (3413, (100_000, 0, -2_030_000, 0, -100_000, 1_510_000)),
    "antarctic": (3031, (150_000, 0, -3_010_000, 0, -150_000, 2_020_000)),
    "pacific": (3832, (200_000, 0, -1_000_000, 0, -200_000, 3_000_000)),
    "across 180": (4326, (0.5, 0, 170, 0, -0.5, 60)),
    "conic": (5070, (100_000, 0, -2_000_000, 0, -100_000, 3_200_000)),
    "krovak": (5514, (10_000, 0, -900_000, 0, -10_000, -930_000)),
}
SHAPE = 30, 40


def placed(crs, transform, shape=SHAPE, **rules):
    return Maze(np.zeros(shape), transform=transform, crs=crs, **rules)


def closed(maze, shapes):
    mask = np.zeros(maze.shape, bool)
    mask[*barrier_cells(maze, shapes)[1].T] = True
    return mask


def positions(maze, rows, cols, crs=None):
    a, b, c, d, e, f = maze.transform
    x, y = a * cols + b * rows + c, d * cols + e * rows + f
    if crs is None:
        return x, y
    return pyproj.Transformer.from_crs(maze.crs, crs, always_xy=True).transform(x, y)


def centres(maze, crs=None):
    return positions(maze, *np.indices(maze.shape) + 0.5, crs)


def squares(maze, crs=None, grown=0.0, points=1):
    """Return the cells' squares in a system, and which of them no seam or pole breaks there."""
    side = np.linspace(-grown, 1 + grown, points + 1)
    low, high = np.full_like(side, side[0]), np.full_like(side, side[-1])
    down, across = np.hstack([(low, side), (side, high), (high, side[::-1]), (side[::-1], low)])
    rows, cols = np.indices(maze.shape)[..., None]
    x, y = positions(maze, rows + down, cols + across, crs)
    is_whole = np.ptp(x, axis=-1) < (45 if crs == 4326 else np.inf)
    return shapely.polygons(np.stack([x, y], axis=-1)), is_whole


def random_shapes(random, points):
    """Yield a line, a triangle, a sliver, a polygon with a hole, and several polygons."""
    a, b, c, d, e = random.permutation(points)[:5]
    size = np.linalg.norm(a - b)
    yield shapely.LineString([a, b, c, d])
    yield shapely.Polygon([a, c, e])
    yield shapely.LineString([b, d, e]).buffer(size / 1e4)
    hull = shapely.MultiPoint([a, b, c, d, e]).convex_hull
    yield hull - shapely.affinity.scale(hull, 0.6, 0.6, origin="centroid")
    yield hull - shapely.LineString([a, hull.centroid.coords[0], d]).buffer(size / 20)


@pytest.mark.parametrize("seed", range(12))
def test_shapes_with_vertices_on_corners_sides_and_centres(seed):
    random, maze = np.random.default_rng(seed), placed(None, (2, 0, 0, 0, -2, 16), (8, 10))
    cells, _ = squares(maze)
    a, b, c, d = random.permutation(np.argwhere(np.ones((28, 24))) - 4.0)[:4]
    for line in shapely.LineString([a, b, c, d]), shapely.box(*a, *b).boundary:
        assert np.array_equal(closed(maze, line), shapely.intersects(line, cells))
        assert np.array_equal(maze.mask(line), shapely.intersects(line, cells))
    for polygon in shapely.Polygon([a, b, c]), shapely.box(*a, *d):
        is_touched = shapely.intersects(polygon.convex_hull, cells)
        is_grazed = shapely.touches(polygon, cells) if polygon.area else False
        assert np.array_equal(closed(maze, polygon), is_touched & ~np.array(is_grazed))


def test_boxes_whose_edges_pass_through_centres_share_no_cell():
    maze = placed(4326, (0.1, 0, -0.05, 0, -0.1, 3.05), (100, 100))
    edges = [(x / 10, y / 10) for x in range(0, 21, 7) for y in range(0, 21, 7)]
    masks = [maze.mask(shapely.box(x, y, x + 0.7, y + 0.7)) for x, y in edges]
    assert {mask.sum() for mask in masks} == {49}
    assert sum(masks).max() == 1


def test_a_box_on_the_cells_sides_closes_no_more_for_rounding():
    maze = placed(None, (0.05, 0, -12.35, 0, -0.05, 7.15), (2000, 3000))
    assert closed(maze, shapely.box(-12.15, 6.35, -11.45, 6.95)).sum() == 14 * 12


@pytest.mark.parametrize("system", ["degrees", "azimuthal"])
@pytest.mark.parametrize("name", MAPS)
def test_any_shape_in_another_system(name, system):
    random, maze = np.random.default_rng(len(name)), placed(*MAPS[name])
    lon, lat = positions(maze, 10, 50, 4326)
    crs = 4326 if system == "degrees" else f"+proj=laea +lon_0={lon} +lat_0={lat} +datum=WGS84"
    (small, is_whole), (large, _) = (squares(maze, crs, each, 12) for each in (-0.002, 0.002))
    points = np.transpose(positions(maze, *random.uniform(-10, 50, (2, 20)), crs))
    x, y = centres(maze, crs)
    if name == "across 180" and crs == 4326:
        points[:, 0] %= 360
    for shape in random_shapes(random, points):
        given = geopandas.GeoSeries([shape], crs=crs)
        shapely.prepare(shape)
        found = closed(maze, given)
        assert found[shapely.intersects(shape, small) & is_whole].all()
        assert not found[~shapely.intersects(shape, large) & is_whole].any()
        if shape.geom_type == "Polygon" and (held := shapely.contains_xy(shape, x, y)).any():
            assert np.array_equal(maze.mask(given), held)


@pytest.mark.parametrize(
    ("crs", "transform", "box"),
    [
        (3413, (25_000, 0, -2_500_000, 0, -25_000, 2_500_000), (-180, 80, 180, 90)),
        (3413, (25_000, 0, -2_500_000, 0, -25_000, 2_500_000), (-180, -90, 180, 75)),
        (3031, (25_000, 0, -2_500_000, 0, -25_000, 2_500_000), (150, -90, 230, -70)),
        (32633, (30, 0, 497_000, 0, -30, 5_208_000), (14, 47, 16, 48)),
        (32633, (30, 0, 497_000, 0, -30, 5_208_000), (-179, -89, 179, 47)),
        (3832, (200_000, 0, -20_000_000, 0, -50_000, 5_000_000), (-60, 0, -10, 30)),
        (3857, (200_000, 0, -20_000_000, 0, -200_000, 20_000_000), (-20, 60, 200, 90)),
        (4326, (1.8, 0, 0, 0, -0.9, 90), (-30, -20, 30, 20)),
        ("ESRI:54009", (181_000, 0, -18_100_000, 0, -91_000, 9_100_000), (100, -90, 250, 40)),
        ("+proj=igh", (200_000, 0, -20_000_000, 0, -88_000, 8_800_000), (-120, -70, 120, 70)),
        ("+proj=ortho +lat_0=40", (65_000, 0, -6_500_000, 0, -65_000, 6_500_000), (0, 0, 180, 90)),
    ],
)
def test_a_box_in_degrees_has_straight_edges_in_degrees(crs, transform, box):
    maze, (west, south, east, north) = placed(crs, transform, (200, 200)), box
    with np.errstate(invalid="ignore"):
        lon, lat = centres(maze, 4326)
        held = ((lon - west) % 360 <= east - west) & (lat > south) & (lat < north)
    given = shapely.box(*box).__geo_interface__
    is_placed = np.isfinite(lon)
    assert 0 < held.sum() < is_placed.sum()
    assert np.array_equal(maze.mask(given) & is_placed, held)
    near = np.lib.stride_tricks.sliding_window_view(np.pad(held | ~is_placed, 2, "edge"), (5, 5))
    found = closed(maze, given)
    assert found[held].all()
    assert not found[~near.any(axis=(2, 3))].any()


@pytest.mark.parametrize("lat", [89.9, 90])
def test_a_line_along_the_edge_of_a_projection_is_whole(lat):
    maze = placed(8857, (500_000, 0, -17_250_000, 0, -500_000, 8_750_000), (35, 69))
    line = shapely.LineString([(-170, lat), (170, lat)]).segmentize(1)
    x, y = pyproj.Transformer.from_crs(4326, 8857, always_xy=True).transform(*line.xy)
    crossed = shapely.intersects(shapely.LineString(zip(x, y, strict=True)), squares(maze)[0])
    assert np.array_equal(closed(maze, line.__geo_interface__), crossed)


def test_a_box_on_the_far_side_of_the_globe_has_no_cells():
    pacific, atlantic = placed(*MAPS["pacific"]), shapely.box(-60, 0, -10, 30).__geo_interface__
    assert not pacific.mask(atlantic).any()
    assert mazeway.solve(pacific, (0, 0), (0, 39), avoid=atlantic).steps == 39


def test_a_barrier_in_the_wrong_system_is_refused_though_no_vertex_is_on_the_map():
    maze = placed(32633, UTM)
    river = geopandas.GeoSeries(
        [shapely.LineString([(500_600, 4.9e6), (500_600, 5.1e6)])], crs=32633
    )
    for mistaken in river[0].__geo_interface__, river.to_crs(4326)[0]:
        with pytest.raises(MazeError, match="avoid misses the map"):
            mazeway.solve(maze, (0, 0), (0, 39), avoid=mistaken)


def test_a_polar_polygon_on_a_map_in_degrees():
    maze = placed(4326, (2, 0, -181, 0, -1, 90.5), (60, 180))
    square = shapely.box(-1e6, -1e6, 2e6, 2e6)
    assert np.array_equal(
        maze.mask(square, crs=3413), shapely.contains_xy(square, *centres(maze, 3413))
    )


@pytest.mark.parametrize("crs", [5514, 2056, 3068, 32633, "+proj=poly +lon_0=10"])
def test_a_projection_that_folds_leaves_the_far_side_alone(crs):
    home = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(13, 50)
    world = placed(4326, (3, 0, -180, 0, -3, 90), (60, 120))
    found = closed(world, geopandas.GeoSeries([shapely.Point(home).buffer(1.2e6)], crs=crs))
    lon, lat = centres(world)
    assert found[13, 64]
    assert (np.abs(lon[found] - 13) < 25).all() and (np.abs(lat[found] - 50) < 15).all()
    local = placed(crs, (60_000, 0, home[0] - 1.2e6, 0, -60_000, home[1] + 0.9e6))
    far = [[(lon, -89), (lon, 89)] for lon in (*range(-180, -30, 5), *range(60, 180, 5))]
    assert not closed(local, {"type": "MultiLineString", "coordinates": far}).any()


RULES = [{"moves": 4}, {"moves": "hex-odd-r"}, {"moves": "hex-axial"}, {"moves": [(1, 1), (0, 1)]}]
RULES += [{"moves": n, "cut_corners": rule} for n in (8, 16) for rule in ("never", "one", "always")]


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_no_move_crosses_a_barrier(rules):
    maze = placed(32633, UTM, (12, 12), **rules)
    for cols in (12, 0), (9, 3), (6, 6), (6.5, 6.5), (11.3, 1.9):
        river = shapely.LineString(np.transpose(positions(maze, np.array([0, 12]), np.array(cols))))
        in_degrees = geopandas.GeoSeries([river], crs=32633).scale(1.1, 1.1).to_crs(4326)
        flat = shapely.Polygon([*river.coords, river.coords[0]])
        for barrier in river, river.buffer(10), river.buffer(1e-5), flat, in_degrees:
            assert not mazeway.solve(maze, (0, 0), (10, 11), avoid=barrier)
    assert mazeway.solve(maze, (0, 0), (10, 11))


@pytest.mark.parametrize("moves", ["knight", [(0, 2)]], ids=str)
def test_a_barrier_that_could_be_jumped_is_refused(moves):
    maze = placed(32633, UTM, moves=moves)
    fence = shapely.LineString([(500_100, 4_999_000), (500_100, 5_000_000)])
    with pytest.raises(MazeError, match=r"could jump over.*maze\.mask"):
        mazeway.solve(maze, (0, 0), (0, 8), avoid=fence)
    assert mazeway.solve(maze, (0, 0), (0, 8), avoid=maze.mask(fence))


@pytest.mark.parametrize("west", [-180, 0])
@pytest.mark.parametrize("meridian", [180, -180, 0, 179.99])
def test_a_meridian_is_a_barrier_at_a_seam_too(meridian, west):
    maze = placed(4326, (10, 0, west, 0, -10, 90), (18, 36), moves=16, cut_corners="always")
    fences = shapely.MultiLineString([[(lon, -90), (lon, 90)] for lon in (meridian, 90)])
    assert not mazeway.solve(maze, *maze.to_cell([(65, 5), (115, 5)]), avoid=fences)


def test_a_meridian_is_a_barrier_in_the_gap_that_a_rounded_cell_size_leaves():
    maze = placed(4326, (0.083333, 0, -180, 0, -1, 5), (10, 4320))
    fences = shapely.MultiLineString([[(lon, -90), (lon, 90)] for lon in (179.9995, 90)])
    assert not mazeway.solve(maze, *maze.to_cell([(65, 1), (115, 1)]), avoid=fences)
    assert not closed(maze, shapely.box(-180, 0, -170, 3))[:, -1].any()


def test_a_shape_far_larger_than_a_huge_map_takes_only_the_cells_on_it():
    maze = mazeway.model.MazeSpec((10**6, 10**6)).replace(
        transform=(0.01, *UTM[1:4], -0.01, UTM[5]), crs=32633
    )
    corner = pyproj.Transformer.from_crs(32633, 4326, always_xy=True).transform(500_001, 4_999_999)
    box = shapely.box(-170, corner[1], corner[0], 89).__geo_interface__
    assert len(barrier_cells(maze, box)[1]) in range(100**2, 101**2 + 1)


def written(path, maze, route, corners=None):
    mazeway.save(path, maze, route, corners=corners)
    return shapely.geometry.shape(json.loads(path.read_text())["geometry"])


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        (32633, (100, 0, 450_000, 0, -100, 6_700_000)),
        (32633, (1000, 0, 0, 0, -1000, 5500)),
        (27700, (100, 0, 300_000, 0, -100, 500_000)),
        (3413, (1000, 0, -400_000, 0, -1000, 5500)),
        (3413, (1000, 0, -400_000, 0, -1000, 200_000)),
        (3832, (10_000, 0, 0, 0, -100_000, 8_000_000)),
        (4326, (0.3, 0, -150, 0, -1, 5)),
        (4326, (0.3, 0, 10, 0, -1, 5)),
    ],
)
@pytest.mark.parametrize("ends", [[(5, 0), (5, 999)], [(0, 999), (10, 0)]], ids=str)
def test_geojson_follows_a_long_straight_line_on_the_map(tmp_path, crs, transform, ends):
    maze = placed(crs, transform, (11, 1000), moves=8)
    line = written(tmp_path / "a.geojson", maze, mazeway.solve(maze, *ends), ends)
    assert shapely.get_num_coordinates(line) < 5000
    lon, lat = shapely.get_coordinates(line.segmentize(0.02)).T
    x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)
    a, _, west, _, e, north = transform
    cols = ((x - west) % 360 if crs == 4326 else x - west) / a
    found = shapely.points((y - north) / e - 0.5, cols - 0.5)
    assert shapely.distance(found, shapely.LineString(ends)).max() < 0.005


def test_geojson_has_one_point_a_cell_where_that_is_enough(tmp_path):
    maze = placed(32633, UTM, moves=8)
    route = mazeway.solve(maze, (0, 0), (20, 39))
    assert len(written(tmp_path / "a.geojson", maze, route).coords) == 40


def test_a_route_on_another_map_is_the_cells_that_it_passes_over():
    coarse, fine = placed(32633, UTM), placed(32633, (10, 0, 500_000, 0, -10, 5_000_000))
    route = mazeway.solve(coarse, (1, 0), (1, 3))
    sources = np.argwhere(mazeway.distances(fine, route).distance == 0)
    assert sources.tolist() == [[4, col] for col in range(1, 11)]


@pytest.mark.parametrize("gap", [[], [None]])
def test_geojson_is_in_degrees_even_after_a_missing_shape(gap):
    # In Web Mercator, these degrees would also be on the map if they were taken for metres.
    maze = placed(3857, (100_000, 0, 0, 0, -100_000, 3_000_000))
    x, y = pyproj.Transformer.from_crs(4326, 3857, always_xy=True).transform(10, 20)
    points, _ = barrier_cells(maze, [*gap, {"type": "Point", "coordinates": (10, 20)}])
    assert points.tolist() == [[(3_000_000 - y) // 100_000, x // 100_000]]


@pytest.mark.parametrize("west", [-180, 0])
def test_a_transform_in_gdals_order_is_refused(west):
    with pytest.raises(MazeError, match="rasterio's order"):
        placed(None, (west, 0.5, 0, 60, 0, -0.5))
