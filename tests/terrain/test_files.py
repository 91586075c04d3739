"""Terrain in and out: xarray, open datasets, prices, fields in tiles, and the command."""

import numpy as np
import pytest
import rasterio
import rioxarray
import xarray
import zarr
from rasterio.vrt import WarpedVRT

import mazeway
from mazeway import Maze, MazeError, tiled
from tests.cli.conftest import *
from tests.terrain.oracle import PLACES, UTM, fields, graph, ground, hills, write
from tests.terrain.test_sites import SITES

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")


def facts(maze):
    costs = np.where(maze.walls, -1, maze.costs).round(5).tolist()
    return costs, np.round([*maze.transform, *maze.spacing], 5).tolist(), maze.crs, maze.wrap


@pytest.mark.parametrize("place", ["utm", "globe", "turned", "south up"])
@pytest.mark.parametrize("band", [None, 2])
def test_arrays_and_datasets_are_read_as_their_file(place, band, tmp_path):
    values = np.random.default_rng(0).integers(1, 9, (2, 30, 41), dtype="u1")
    path = write(tmp_path / "a.tif", values, *PLACES[place], nodata=8)
    with rasterio.open(path, "r+") as raster:
        raster.scales = 0.5, 0.25
    maze = mazeway.read(path, band=band)
    right = np.where(values == 8, -1, values * [[[0.5]], [[0.25]]])[(band or 1) - 1]
    assert facts(maze)[0] == right.tolist()
    with rasterio.open(path) as raster, rasterio.MemoryFile(path.read_bytes()) as memory:
        array, scaled = (rioxarray.open_rasterio(path, mask_and_scale=x) for x in (False, True))
        for each in raster, memory.open(), array, array.chunk(9), array.transpose("x", "band", "y"):
            assert facts(mazeway.read(each, band=band)) == facts(maze)
            ends = np.argwhere(~maze.walls)[[0, -1]]
            cost = tiled.solve(each, *ends, band=band, tile=16).cost
            assert cost == pytest.approx(mazeway.solve(maze, *ends).cost)
    part = mazeway.read(array[:, 4:, 6::2] if place != "turned" else array[:, 4:, 6:])
    assert part.to_world((0, 0)) == pytest.approx(maze.to_world((4, 6)))
    with pytest.raises(MazeError, match="has only 2"):
        mazeway.read(array, band=3)
    assert np.array_equal(mazeway.read(scaled).walls, values[0] == 8)


def test_a_warped_dataset_and_a_bare_cf_array(tmp_path):
    with rasterio.open(write(tmp_path / "a.tif", np.ones((30, 41), "f4"), UTM, 32633)) as raster:
        maze = mazeway.read(WarpedVRT(raster, crs="EPSG:3035", add_alpha=True))
    assert maze.crs.to_epsg() == 3035 and 0 < maze.walls.mean() < 0.3
    lat, lon = np.arange(-89.5, 90, dtype="f4"), np.arange(0.5, 360, dtype="f4")
    array = xarray.DataArray(np.ones((180, 360)), {"lat": lat, "lon": lon})
    maze = mazeway.read(array, start=(-5.5, 0.5), goal=(3.5, 0.5), lonlat=True)
    assert mazeway.solve(maze).length == pytest.approx(1_002_000, rel=1e-3)
    assert (mazeway.distances(maze, None).to_xarray() * array).shape == array.shape
    with pytest.raises(MazeError, match="not evenly spaced"):
        mazeway.read(array.isel(lat=[0, 1, 5]))


@pytest.mark.parametrize("place", ["utm", "degrees", "turned"])
def test_a_saved_field_opens_in_its_place(place, tmp_path):
    maze = Maze(costs=ground(1), transform=PLACES[place][0], crs=PLACES[place][1])
    field = mazeway.distances(maze, (2, 2))
    mazeway.save(tmp_path / "a.tif", maze, field)
    field.to_xarray().rio.to_raster(tmp_path / "b.tif")
    for name in "a.tif", "b.tif":
        with rasterio.open(tmp_path / name) as raster:
            assert raster.crs.to_epsg() == PLACES[place][1]
            assert raster.transform[:6] == pytest.approx(PLACES[place][0])
            assert np.array_equal(raster.read(1, masked=True).filled(np.inf), field.distance)


def test_prices_by_class(tmp_path):
    classes = np.random.default_rng(0).choice([0, 11, 42, 255], (30, 41), p=[0.4, 0.1, 0.45, 0.05])
    classes[2, 2] = classes[27, 38] = 0
    path = write(tmp_path / "a.tif", classes.astype("u1"), UTM, 32633, nodata=255)
    prices = {0: 0.1, 11: np.inf, 42: 5, 99: 1}
    costs = np.select([classes == 0, classes == 42], [0.1, 5], np.inf)
    right = pytest.approx(fields(graph(costs, UTM, 32633), costs.shape, (2, 2))[0, 27, 38], 1e-12)
    np.save(tmp_path / "a.npy", classes)
    np.savetxt(tmp_path / "a.csv", classes, "%d", ",")
    bare = {"prices": prices, "wall": 255, "moves": 8, "charge": "mean", "spacing": 30}
    tiled.convert(path, tmp_path / "a.zarr", prices=prices)
    for name, options in ("tif", {"prices": prices}), ("npy", bare), ("csv", bare), ("zarr", {}):
        assert (
            mazeway.solve(mazeway.read(tmp_path / f"a.{name}", **options), *SITES[:2]).cost == right
        )
        if name != "csv":
            assert tiled.solve(tmp_path / f"a.{name}", *SITES[:2], tile=9, **options).cost == right
    with pytest.raises(MazeError, match="no price is given for the classes 11, 42"):
        mazeway.read(path, prices={0: 1})


def test_prices_of_a_typed_maze():
    text = "#######\n#S~~~G#\n#..^..#\n#######"
    assert mazeway.solve(mazeway.parse(text, prices={"~": 1.5})).cost == 5.5
    assert mazeway.solve(mazeway.parse(text, prices={"~": np.inf, "^": 7, ".": 2})).cost == 16
    assert mazeway.solve(mazeway.parse("S#G", prices={"#": 9})).cost == 10
    with pytest.raises(MazeError, match="the class '~'"):
        mazeway.parse(text, prices={"^": 2})


def opened(path):
    if path.suffix == ".zarr":
        (array,) = (each for each in zarr.open_group(path).array_values() if each.ndim == 2)
        return array[:]
    with rasterio.open(path) as raster:
        assert raster.profile["tiled"]
        return raster.read(1, masked=True).filled(np.inf if "float" in raster.dtypes[0] else -1)


@pytest.mark.parametrize(("suffix", "tile"), [(".tif", 7), (".zarr", 20), (".tif", 41)])
@pytest.mark.parametrize("toward", [False, True])
@pytest.mark.parametrize("kind", ["utm", "globe", "sloped", "barriers"])
def test_a_field_in_tiles_is_scipys(kind, toward, suffix, tile, tmp_path):
    place, costs, options = PLACES.get(kind, PLACES["utm"]), ground(3), {}
    if kind == "barriers":
        costs = np.where(mazeway.generate(31, 41, seed=1).walls[:30], 3000, 1).astype("f4")
    heights = hills(1, *place)
    if kind == "sloped":
        options = {"heights": write(tmp_path / "dem.tif", heights, *place), "slope": "tobler"}
    steps = graph(costs, *place, heights, options.get("slope"))
    initial = np.array([0, 90.5, -400.3, 500.7])
    totals = fields(steps, costs.shape, SITES, toward) + initial[:, None, None]
    path, outputs = (
        write(tmp_path / "in.tif", costs, *place),
        [tmp_path / f"{x}{suffix}" for x in "ab"],
    )
    for limit in None, np.median(totals.min(axis=0)) + 1e-3:
        summary = tiled.distances(
            path, SITES, outputs[0], source_path=outputs[1], toward=toward, initial=initial,
            limit=limit, tile=tile, **options,
        )  # fmt: skip
        right = np.where(totals.min(axis=0) <= (limit or np.inf), totals.min(axis=0), np.inf)
        assert opened(outputs[0]) == pytest.approx(right)
        assert np.array_equal(opened(outputs[1]), np.where(right < np.inf, totals.argmin(0), -1))
        assert summary.reached == np.isfinite(right).sum()
        assert summary.farthest == pytest.approx(right[summary.at])


@pytest.mark.parametrize("toward", [False, True])
def test_a_limited_field_ends_on_dear_cells(toward, tmp_path):
    costs = np.where(mazeway.generate(41, 41, seed=3).walls, 1e6, 1)
    asked = {"limit": 150, "toward": toward}
    tiled.distances(costs, (1, 1), tmp_path / "a.zarr", costs=True, tile=8, **asked)
    right = mazeway.distances(Maze(costs=costs), (1, 1), **asked).distance
    assert np.array_equal(opened(tmp_path / "a.zarr"), right)


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("price", [1000, 1e6])
def test_walls_that_are_only_dear_are_crossed_where_that_pays(moves, price):
    costs = np.where(mazeway.generate(161, 161, seed=2).walls, price, 1).astype("f4")
    for ends in np.random.default_rng(0).integers(0, 161, (6, 2, 2)):
        right = mazeway.solve(Maze(costs=costs, moves=moves), *ends, algorithm="dijkstra").cost
        assert tiled.solve(costs, *ends, costs=True, moves=moves, tile=32).cost == pytest.approx(
            right
        )


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("rules", [{}, *({"moves": 8, "cut_corners": x} for x in ("never", "one"))])
def test_dear_walls_among_true_ones(rules, seed):
    random = np.random.default_rng(seed)
    shares = [0.65, 0.35, 0] if seed % 2 else [0.65, 0.25, 0.1]
    costs = random.choice([1, 5000, np.inf], (40, 40), p=shares)
    maze = Maze(costs=costs, charge="mean" if seed > 2 else "enter", **rules)
    for ends in random.integers(0, 40, (8, 2, 2)):
        route = tiled.solve(costs, *ends, costs=True, charge=maze.charge, tile=10, **rules)
        assert route.cost == pytest.approx(mazeway.solve(maze, *ends, algorithm="dijkstra").cost)


def test_a_field_on_a_cluster(tmp_path):
    from distributed import Client

    path = write(tmp_path / "in.tif", ground(3), *PLACES["globe"])
    with Client(processes=False, dashboard_address=None, n_workers=2) as client:
        tiled.distances(path, SITES, tmp_path / "a.tif", client=client, tile=12)
    right = fields(graph(ground(3), *PLACES["globe"]), (30, 41), SITES).min(axis=0)
    assert opened(tmp_path / "a.tif") == pytest.approx(right)
