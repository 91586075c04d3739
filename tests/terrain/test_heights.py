"""The unit of heights, and heights on another grid."""

import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
from scipy.interpolate import RegularGridInterpolator

import mazeway
from mazeway import Maze, MazeError, tiled
from mazeway.cli import main
from tests.terrain.oracle import PLACES, SLOPES, UTM, fields, graph, ground, write

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")

US_FOOT = 1200 / 3937
IN_FEET = (100, 0, 1e6, 0, -100, 2e5)
RAMP = np.float32([[0, 10, 20]] * 2)
UP = (0, 0), (0, 2)


def seconds(run, rise):
    """Two steps of this run and this rise, in metres."""
    return pytest.approx(2 * run * SLOPES["tobler"](rise / run), 1e-5)


def dem(folder, crs, unit=None):
    path = write(folder / "dem.tif", RAMP, UTM if crs == 32633 else IN_FEET, crs)
    if unit:
        with rasterio.open(path, "r+") as raster:
            raster.units = [unit]
    return path


def each_cost(path, **options):
    """Yield the time up the ramp, with the file as the maze and as the heights of another."""
    with rasterio.open(path) as raster:
        flat = write(path.with_name("flat.tif"), np.ones_like(RAMP), raster.transform[:6], None)
    for source in path, rioxarray.open_rasterio(path):
        for maze, given in (source, options), (flat, options | {"heights": source}):
            yield mazeway.solve(mazeway.read(maze, slope="tobler", **given), *UP).cost
            yield tiled.solve(maze, *UP, slope="tobler", tile=2, **given).cost


@pytest.mark.parametrize(
    ("unit", "metres"),
    [("US survey feet", US_FOOT), ("Foot_US", US_FOOT), ("cm", 0.01), ("dm", 0.1), ("Meters", 1)],
)
def test_a_stated_unit_is_heeded(unit, metres, tmp_path):
    path = dem(tmp_path, 32633, unit)
    assert list(each_cost(path)) == [seconds(30, 10 * metres)] * 8
    tiled.convert(path, tmp_path / "a.zarr")
    assert tiled.solve(tmp_path / "a.zarr", *UP, slope="tobler").cost == seconds(30, 10 * metres)


def test_a_compound_system_states_the_unit(tmp_path):
    right, crs = seconds(100 * US_FOOT, 10 * US_FOOT), "EPSG:2263+6360"
    assert list(each_cost(dem(tmp_path, crs))) == [right] * 8
    path = write(tmp_path / "a.tif", RAMP, IN_FEET, None)
    (tmp_path / "a.prj").write_text(pyproj.CRS(crs).to_wkt("WKT1_ESRI"))
    maze = mazeway.read(path, slope="tobler")
    mazeway.save(tmp_path / "a.json", maze)
    given = Maze(heights=RAMP, slope="tobler", transform=IN_FEET, crs=crs)
    for each in maze, given, given.replace(moves=8), mazeway.read(tmp_path / "a.json"):
        assert mazeway.solve(each, *UP).cost == right


def test_depths_run_downward(tmp_path):
    right = seconds(100 * US_FOOT, -10)
    assert list(each_cost(dem(tmp_path, "EPSG:2263+5715"))) == [right] * 8


def test_depths_run_downward_in_any_unit(tmp_path):
    place = {"transform": IN_FEET, "crs": "EPSG:2263+5715", "slope": "tobler"}
    maze = Maze(heights=RAMP, height_unit="ft", **place)
    mazeway.save(tmp_path / "a.json", maze)
    for each in maze, maze.replace(moves=8), mazeway.read(tmp_path / "a.json"):
        assert mazeway.solve(each, *UP).cost == seconds(100 * US_FOOT, -3.048)


@pytest.mark.parametrize(
    ("crs", "unit", "question"),
    [
        (2263, None, "state no unit.*US survey foot"),
        (2263, "cubits", "'cubits', which is no known"),
    ],
)
def test_an_unclear_unit_is_a_question(crs, unit, question, tmp_path):
    path = dem(tmp_path, crs, unit)
    for use in mazeway.read, lambda source, **given: tiled.solve(source, *UP, **given):
        with pytest.raises(MazeError, match=question) as caught:
            use(path, slope="tobler")
    for choice, metres in zip(caught.value.choices, (1, 0.3048), strict=True):
        assert list(each_cost(path, **choice)) == [seconds(100 * US_FOOT, 10 * metres)] * 8


def test_height_unit_serves_any_grid_and_contradicts_no_file(tmp_path, capsys):
    np.save(path := tmp_path / "a.npy", RAMP)
    line = f"solve {path} --start 0,0 --goal 0,2 --spacing 30 --slope tobler --height-unit ft"
    assert main(line.split()) == 0
    assert float(capsys.readouterr().out.split("cost: ")[1].split()[0]) == seconds(30, 3.048)
    with pytest.raises(MazeError, match="stated to be in 'cm'"):
        mazeway.read(dem(tmp_path, 32633, "cm"), slope="tobler", height_unit="m")
    with pytest.raises(MazeError, match="cells' size has no known unit"):
        mazeway.read(dem(tmp_path, None, "ft"), slope="tobler")
    with pytest.raises(MazeError, match="height_unit is the unit of the heights"):
        mazeway.read(path, height_unit="ft")


@pytest.mark.parametrize(
    ("place", "transform", "crs", "shape"),
    [
        ("utm", (70, 0, 499_900, 0, -90, 5_000_100), 32633, (14, 22)),
        ("utm", (7, 0, 499_980, 0, -7, 5_000_020), 32633, (140, 190)),
        ("utm", (0.001, 0, 14.998, 0, -0.001, 45.156), 4326, (14, 22)),
        ("south up", (2, 0, -180, 0, -2, 90), 4326, (90, 180)),
    ],
)
def test_heights_on_another_grid_are_bilinear(place, transform, crs, shape, tmp_path, monkeypatch):
    monkeypatch.setattr("mazeway.formats.heights.AT_ONCE", 300)
    monkeypatch.setattr("mazeway.formats.heights.READ_AT_ONCE", 2000)
    (own, own_crs), costs = PLACES[place], ground(0)
    given = np.random.default_rng(0).uniform(0, 9, shape)
    rows, cols = np.indices(costs.shape) + 0.5
    to_theirs = pyproj.Transformer.from_crs(own_crs, crs, always_xy=True).transform
    cols, rows = ~rasterio.Affine(*transform) * to_theirs(*rasterio.Affine(*own) * (cols, rows))
    twice = np.tile(given, 2)  # for the map that crosses 180 degrees
    heights = RegularGridInterpolator(list(map(np.arange, twice.shape)), twice)(
        (rows - 0.5, cols - 0.5)
    )
    right = fields(graph(costs, own, own_crs, heights, "tobler"), costs.shape, (2, 2))[0, 27, 38]
    path = write(tmp_path / "a.tif", costs, own, own_crs)
    options = {"heights": write(tmp_path / "dem.tif", given, transform, crs), "slope": "tobler"}
    maze = mazeway.read(path, **options)
    assert "heights resampled bilinearly" in maze.source.summary
    assert maze.heights == pytest.approx(heights, abs=1e-6)
    assert mazeway.solve(maze, (2, 2), (27, 38)).cost == pytest.approx(right)
    assert tiled.solve(path, (2, 2), (27, 38), tile=16, **options).cost == pytest.approx(right)


def test_cells_with_no_height_block(tmp_path):
    path = write(tmp_path / "a.tif", np.ones((2, 7), "f4"), UTM, 32633)
    coarse = (60, 0, UTM[2], 0, -60, UTM[5])
    heights = write(tmp_path / "dem.tif", np.int16([[5, -1, 7]]), coarse, 32633, nodata=-1)
    maze = mazeway.read(path, heights=heights, slope="tobler")
    assert np.where(maze.walls, 0, maze.heights)[0].tolist() == [5, 5, 0, 0, 7, 7, 0]
    with pytest.raises(MazeError, match="covers no part"):
        mazeway.read(path, heights=write(heights, RAMP, UTM, 32634), slope="tobler")
