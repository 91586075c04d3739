"""Every kind of source gives the route that the same cells would in memory."""

import csv
import subprocess
import sys

import numpy as np
import pytest

import mazeway
from mazeway import Maze, MazeError, tiled
from tests.oracle import assert_walkable, scipy_cost

ENDS = (0, 0), (36, 49)


@pytest.fixture(scope="module")
def costs():
    rng = np.random.default_rng(3)
    costs = rng.uniform(1, 9, (37, 50)).astype(np.float32)
    costs[2:-2][rng.random((33, 50)) < 0.2] = np.nan
    return costs


def saved(folder, array):
    np.save(folder / "costs.npy", array)
    return folder / "costs.npy"


def changed_in_memory(folder, costs):
    array = np.load(saved(folder, costs + 1), mmap_mode="c")
    array[:] = costs
    return array


SOURCES = {
    "array": lambda folder, costs: costs,
    "masked": lambda folder, costs: np.ma.MaskedArray(np.nan_to_num(costs), np.isnan(costs)),
    "npy": saved,
    "npy by columns": lambda folder, costs: str(saved(folder, np.asfortranarray(costs))),
    "npy big-endian": lambda folder, costs: saved(folder, costs.astype(">f8")),
    "map": lambda folder, costs: np.load(saved(folder, costs), mmap_mode="r"),
    "map turned": lambda folder, costs: np.load(saved(folder, costs.T.copy()), mmap_mode="r").T,
    "map cut": lambda folder, costs: np.load(saved(folder, np.pad(costs, 1)), "r")[1:-1, 1:-1],
    "map changed": changed_in_memory,
    "zarr": lambda folder, costs: pytest.importorskip("zarr").create_array(
        {}, data=costs, chunks=(5, 9)
    ),
    "zarr in a group, sharded": lambda folder, costs: pytest.importorskip("zarr").create_array(
        folder / "group.zarr", name="costs", data=costs, chunks=(5, 5), shards=(10, 20)
    ),
    "dask": lambda folder, costs: pytest.importorskip("dask.array").from_array(costs, 20),
}


@pytest.mark.parametrize("make", SOURCES.values(), ids=SOURCES)
def test_any_source_solves_and_converts(make, costs, tmp_path):
    maze, source = Maze(costs=costs, moves=8), make(tmp_path, costs)
    route = tiled.solve(source, *ENDS, costs=True, moves=8, tile=16)
    assert route.cost == pytest.approx(scipy_cost(maze, *ENDS))
    assert_walkable(maze, route, *ENDS)
    pytest.importorskip("zarr")
    tiled.convert(source, tmp_path / "copy.zarr", costs=True)
    copy = mazeway.read(tmp_path / "copy.zarr").costs
    assert np.array_equal(copy, np.where(np.isnan(costs), np.inf, costs))


def write_raster(path, values, **profile):
    rasterio = pytest.importorskip("rasterio")
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 500_000, 0, -20, 4_000_000)}
    blocks = {"tiled": True, "blockxsize": 16, "blockysize": 16, "compress": "deflate"}
    with rasterio.open(
        path, "w", "GTiff", *values.shape[::-1], 1, dtype=values.dtype, **place, **blocks, **profile
    ) as raster:
        raster.write(values, 1)
        raster.scales = [0.5]
    return path


def test_a_geotiff_keeps_its_nodata_scale_and_place(costs, tmp_path):
    values = np.nan_to_num(costs, nan=-9999).astype(np.int16)
    path = write_raster(tmp_path / "land.tif", values, nodata=-9999)
    walls = (values == -9999) | (values == 8)
    maze = Maze(walls, costs=values / 2, moves=8, charge="mean", spacing=(20, 30))
    points = (500_010, 3_999_990), (501_490, 3_999_270)
    route = tiled.solve(path, *points, world=True, wall=8, tile=20)
    assert route.cost == pytest.approx(scipy_cost(maze, *ENDS))
    assert_walkable(maze, route, *ENDS)
    pytest.importorskip("zarr")
    tiled.convert(path, tmp_path / "land.zarr", wall=8)
    assert tiled.solve(tmp_path / "land.zarr", *points, world=True).cost == pytest.approx(
        route.cost
    )


def test_a_file_that_is_cut_off_is_refused(costs, tmp_path):
    tags_last = write_raster(tmp_path / "tags.tif", costs)
    cells_last = tmp_path / "cells.tif"
    pytest.importorskip("rasterio.shutil").copy(tags_last, cells_last, driver="COG")
    for path in saved(tmp_path, costs), tags_last, cells_last:
        path.write_bytes(path.read_bytes()[:-300])
        with pytest.raises(MazeError, match=f"{path.name}: .*cut off"):
            tiled.solve(path, *ENDS, costs=True, tile=20)


@pytest.mark.parametrize(
    ("value", "options", "message"),
    [
        (7, {}, r"the 7 at \(5, 6\) is not floor"),
        (np.nan, {}, r"the nan at \(5, 6\) is not floor"),
        (0, {"costs": True}, r"the 0 at \(5, 6\) may be a wall or free ground"),
        (-1, {"costs": True}, r"the cost at \(5, 6\) is negative"),
        (1e300, {"costs": True}, r"at \(5, 6\), past the limit"),
    ],
)
def test_a_bad_value_is_placed_in_the_whole_maze(value, options, message):
    grid = np.full((8, 8), float(bool(options)))
    grid[5, 6] = value
    with pytest.raises(MazeError, match=message):
        tiled.solve(grid, (0, 0), (7, 7), tile=4, **options)


def test_small_prices_are_not_taken_for_walls_and_ends():
    for top in 3, 4:
        with pytest.raises(MazeError, match="say costs=True"):
            tiled.solve(np.random.default_rng(0).integers(1, top, (9, 9)), (0, 0), (8, 8))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([[0]], "must be a path or an array"),
        (np.zeros(3), "rows and columns"),
        (np.zeros((0, 3)), "rows and columns"),
        (np.array([["a"]]), "real numbers"),
        (__file__, "only a Zarr store"),
    ],
)
def test_what_is_no_grid_is_refused(source, message):
    with pytest.raises(MazeError, match=message):
        tiled.solve(source, (0, 0), (0, 0))


def test_a_chunk_larger_than_the_memory_is_refused():
    array = pytest.importorskip("zarr").create_array(
        {}, shape=(30_000, 30_000), chunks=(30_000, 30_000), dtype="uint8"
    )
    with pytest.raises(MazeError, match="one chunk of this maze takes 900,000,000"):
        tiled.solve(array, (0, 0), (1, 1))


def test_real_geotiffs_cost_what_their_index_says(samples):
    pytest.importorskip("rasterio")
    with (samples / "rasters/index.tsv").open(encoding="utf-8") as index:
        rows = [row for row in csv.DictReader(index, delimiter="\t") if ".tif" in row["file"]]
    assert rows
    for row in rows:
        route = tiled.solve(samples / "rasters" / row["file"], row["start"], row["goal"], tile=256)
        assert route.cost == pytest.approx(float(row["cost"]), rel=float(row["tolerance"])), row


def test_converting_keeps_the_ends_that_a_grid_marks(tmp_path):
    pytest.importorskip("zarr")
    grid = np.zeros((3, 3000), np.uint8)
    grid[0, 5], grid[2, 2900] = 2, 3
    tiled.convert(grid, tmp_path / "marked.zarr")
    assert tiled.solve(tmp_path / "marked.zarr").steps == 2897


@pytest.fixture(scope="module")
def vast(tmp_path_factory):
    """A million cells a side, with one wall and one closed box."""
    folder = tmp_path_factory.mktemp("vast")
    world = pytest.importorskip("zarr").create_array(
        folder / "plain.zarr", shape=(10**6, 10**6), chunks=(1000, 1000), dtype="uint8"
    )
    world[499_900:500_101, 500_500] = 1
    world[7:12, 7:12] = np.pad(np.zeros((3, 3)), 1, constant_values=1)
    tiled.convert(world, folder / "vast.zarr")
    return folder / "vast.zarr"


def test_a_short_query_in_a_vast_world_reads_only_the_tiles_around_it(vast):
    tallies = []
    route = tiled.solve(
        vast, (500_000, 500_000), (500_000, 503_000), tile=512, workers=2, progress=tallies.append
    )
    assert route.steps == 3000 + 2 * 101
    assert len(tallies[-1].tiles) < 25


def test_a_goal_that_is_walled_in_ends_the_search_of_a_vast_world(vast):
    assert tiled.solve(vast, (300, 300), (9, 9), tile=64, workers=1).outcome == "unreachable"


def test_arrays_need_neither_zarr_nor_dask(costs, tmp_path):
    program = (
        "import sys; sys.modules.update(zarr=None, dask=None, distributed=None); import mazeway; "
        f"print(mazeway.tiled.solve(sys.argv[1], *{ENDS}, costs=True).found); "
        "mazeway.tiled.convert(sys.argv[1], 'copy.zarr', costs=True)"
    )
    command = [sys.executable, "-c", program, saved(tmp_path, costs)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=False)
    assert done.stdout == "True\n"
    assert "needs the [big] extra" in done.stderr


@pytest.mark.parametrize(
    ("marks", "are_ends"),
    [
        ({(0, 0): 2, (8, 7): 3, (8, 8): 3}, True),
        ({(0, 0): 2} | {(row, col): 3 for row in range(4, 9) for col in range(4, 9)}, True),
        ({(row, col): 2 for row in range(5) for col in range(5)}, True),
        ({(8, 7): 3, (8, 8): 3}, False),
        ({(0, 0): 2, (0, 8): 3, (8, 8): 3}, True),
        ({(0, 0): 2, (0, 8): 2, (8, 7): 3, (8, 8): 3}, False),
    ],
)
def test_marks_are_judged_by_the_whole_grid(marks, are_ends, tmp_path):
    grid = np.zeros((9, 9), np.uint8)
    grid[tuple(np.transpose(list(marks)))] = list(marks.values())
    path, ends = saved(tmp_path, grid), ((0, 0), (8, 8))
    for solve in (
        lambda: mazeway.solve(mazeway.read(path), *ends),
        lambda: tiled.solve(path, *ends, tile=4),
    ):
        if are_ends:
            assert solve().steps == 16
        else:
            with pytest.raises(MazeError, match="costs=True"):
                solve()


def test_converting_keeps_ends_that_lie_in_different_windows(tmp_path):
    pytest.importorskip("zarr")
    grid = np.zeros((3, 3000), np.uint8)
    grid[0, 5], grid[2, 2900:2902] = 2, 3
    tiled.convert(grid, tmp_path / "marked.zarr")
    assert tiled.solve(tmp_path / "marked.zarr").steps == 2897


def test_a_mapped_array_is_not_converted_onto_itself(costs, tmp_path):
    pytest.importorskip("zarr")
    path = saved(tmp_path, costs).rename(tmp_path / "costs.zarr")
    with pytest.raises(MazeError, match="is an input"):
        tiled.convert(np.load(path, "r")[1:], path, costs=True)


@pytest.mark.parametrize("source", ["np.zeros((3, 3))", "sys.argv[1]"])
@pytest.mark.parametrize(
    "when",
    [
        "atexit.register(solve)",
        "solve(); atexit.register(solve)",
        "threading.Thread(target=lambda: (threading.main_thread().join(), solve())).start()",
    ],
)
def test_solving_while_python_shuts_down_is_one_clear_error(source, when, tmp_path):
    pytest.importorskip("zarr")
    mazeway.save(tmp_path / "a.zarr", np.eye(3, k=2))
    program = f"""import atexit, sys, threading, mazeway, numpy as np
def solve():
    try: print(mazeway.tiled.solve({source}, (0, 0), (2, 2)).steps)
    except mazeway.MazeError as error: print(error)
{when}"""
    command = [sys.executable, "-c", program, tmp_path / "a.zarr"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60)
    assert not done.stderr
    assert "Python is shutting down" in done.stdout


def test_a_wall_that_no_tile_holds_is_refused_as_when_whole():
    grid = np.eye(9, dtype=np.uint8)
    with pytest.raises(MazeError, match="no cell holds"):
        tiled.solve(grid, (0, 0), (2, 2), wall=7, tile=4)
    grid[0, 8] = 7
    assert tiled.solve(grid, (0, 0), (2, 2), wall=7, tile=4).steps == 4


def test_lone_3s_in_separate_tiles_are_refused_as_when_whole(tmp_path):
    grid = np.zeros((3, 3000), np.uint8)
    grid[0, 0] = grid[2, 2999] = 3
    path, ends = saved(tmp_path, grid), ((0, 0), (2, 2999))
    pytest.importorskip("zarr")
    for use in (
        lambda: mazeway.read(path),
        lambda: tiled.solve(path, *ends, tile=500),
        lambda: tiled.convert(path, tmp_path / "a.zarr"),
    ):
        with pytest.raises(MazeError, match="costs=True"):
            use()


def test_a_mark_on_the_border_of_tiles_counts_once(monkeypatch):
    monkeypatch.delattr("mazeway.tiled.windows.CountChecker._count_all")
    grid = np.zeros((9, 9), np.uint8)
    grid[4, 4], grid[8, 4] = 2, 3
    assert tiled.solve(grid, (0, 0), (8, 8), tile=4).steps == 16


def test_with_the_walls_named_any_other_number_is_floor():
    grid = np.full((9, 9), 255, np.uint8)
    grid[:8, 4] = 0
    assert tiled.solve(grid, (0, 0), (0, 8), wall=0, tile=4).steps == 24
    grid[:4, 5:] = 7
    assert tiled.solve(grid, (0, 0), (0, 8), wall=0, tile=4).steps == 24


def test_more_goals_than_a_store_can_list_are_refused(tmp_path, monkeypatch):
    pytest.importorskip("zarr")
    monkeypatch.setattr("mazeway.tiled.converting.MAX_MARKS", 2)
    grid = np.uint8([[2, 0, 0, 0], [0, 3, 3, 3]])
    with pytest.raises(MazeError, match="limit of 2 goals"):
        tiled.convert(grid, tmp_path / "a.zarr")
    tiled.convert(grid, tmp_path / "a.zarr", goal=(1, 1))
    assert tiled.solve(tmp_path / "a.zarr").steps == 2


def test_the_advice_for_negative_costs_names_every_wall():
    grid = np.array([[1, -1, -2, 0], [1, 1, 1, 1]])
    with pytest.raises(MazeError) as caught:
        tiled.solve(grid, (0, 0), (1, 3), costs=True, wall=0)
    assert tiled.solve(grid, (0, 0), (1, 3), costs=True, **caught.value.choices[0]).cost == 4
