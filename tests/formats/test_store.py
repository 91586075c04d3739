"""The Zarr store: its format, and stores that are cut off or damaged."""

import errno
import json
import math
import shutil

import numpy as np
import pytest
from hypothesis import given, settings

import mazeway
from mazeway import Maze, MazeError, tiled
from mazeway.model.spec import RULES
from tests.strategies import cases

zarr = pytest.importorskip("zarr")
from_zarr = pytest.importorskip("dask.array").from_zarr

READERS = {
    "whole": lambda path: mazeway.solve(mazeway.read(path)),
    "tiled": lambda path: tiled.solve(path, tile=3),
    "array": lambda path: tiled.solve(zarr.open_array(path, mode="r"), tile=3),
}
SOLVERS = {
    "whole": lambda path, *ends, **how: mazeway.solve(mazeway.read(path, **how), *ends),
    "tiled": lambda path, *ends, **how: tiled.solve(path, *ends, tile=2, **how),
    "dask": lambda path, *ends, **how: tiled.solve(from_zarr(path), *ends, tile=2, **how),
    "converted": lambda path, *ends, **how: (
        tiled.convert(path, copy := path.parent / "copy.zarr", **how) or tiled.solve(copy, *ends)
    ),
}
every_solver = pytest.mark.parametrize("solve", SOLVERS.values(), ids=SOLVERS)
ACROSS = (0, 0), (0, 2)
every_reader = pytest.mark.parametrize("solve", READERS.values(), ids=READERS)


def version_1(path, costs=False, **changes):
    """Stores like these are in users' hands: every release must read them as this one does."""
    header = {
        "version": 1,
        "cells": "costs" if costs else "walls",
        "rules": {
            "moves": 8 if costs else 4,
            "diagonal": 2 if costs else None,
            "cut_corners": "never",
            "charge": "mean" if costs else "enter",
            "spacing": [10, 10] if costs else [1, 1],
        },
        "start": [0, 0],
        "goal": [[0, 4], [3, 5]] if costs else [0, 4],
        "unit": "m" if costs else None,
        "world": {"transform": [10, 0, 500, 0, -10, 900], "crs": None} if costs else None,
        "shape": [4, 6],
        "chunk_shape": [2, 2],
        "stored": [[1, 1], [4, 1]],
    }
    array = zarr.create_array(
        path,
        shape=(4, 6),
        chunks=(2, 2),
        dtype="float32" if costs else "uint8",
        fill_value=1 if costs else 0,
        compressors=[zarr.codecs.BloscCodec(cname="zstd"), zarr.codecs.Crc32cCodec()],
        attributes={"mazeway": header | changes},
    )
    array[:, 2] = [np.inf, np.nan, 0, 9] if costs else [1, 1, 1, 0]
    return path


@every_reader
def test_version_1_stays_readable(solve, tmp_path):
    assert solve(version_1(tmp_path / "walls.zarr")).steps == 10
    route = solve(version_1(tmp_path / "costs.zarr", costs=True))
    assert (route.cost, route.length) == (30 + 5 + 10 + 20, 80)  # into the 0, and out diagonally


def test_version_1_keeps_its_place_in_the_world(tmp_path):
    maze = mazeway.read(version_1(tmp_path / "costs.zarr", costs=True))
    assert maze.unit == "m"
    assert maze.to_world((0, 0)).tolist() == [505, 895]


def test_we_write_version_1_as_it_is_pinned(tmp_path):
    pinned = zarr.open_array(version_1(tmp_path / "pinned.zarr", costs=True))
    tiled.convert(pinned, tmp_path / "ours.zarr")
    ours = zarr.open_array(tmp_path / "ours.zarr")
    chunking = {"chunk_shape": [512, 512], "stored": [[0, 1]]}
    assert ours.attrs["mazeway"] == pinned.attrs["mazeway"] | chunking
    assert ours[:, 2].tolist() == [math.inf, math.inf, 0, 9]


@settings(max_examples=25)
@given(case=cases())
def test_a_saved_maze_reads_back_the_same(case, tmp_path_factory):
    maze = case.maze.replace(start=case.start, goal=case.goal)
    path = tmp_path_factory.mktemp("saved") / "maze.zarr"
    mazeway.save(path, maze)
    back = mazeway.read(path)
    for name in (*RULES, "start", "goal", "walls"):
        assert np.array_equal(getattr(back, name), getattr(maze, name))
    if maze.costs is not None:
        assert np.array_equal(back.costs[~maze.walls], maze.costs[~maze.walls])


def test_plain_ground_takes_no_space(tmp_path):
    walls = np.zeros((1100, 1600), bool)
    walls[600, 1599] = walls[1099, 0] = True
    for name, maze in ("walls", Maze(walls)), ("costs", Maze(costs=1 + walls)):
        mazeway.save(path := tmp_path / f"{name}.zarr", maze)
        files = {file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()}
        assert files == {"zarr.json", "c/1/3", "c/2/0"}
        assert zarr.open_array(path).attrs["mazeway"]["stored"] == [[7, 2]]


@every_reader
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 3, "rules": None}, "format version 3.*Upgrade"),
        ({"stored": None}, "cut off while it was written"),
        ({"chunk_shape": [4, 4]}, "rechunked"),
        ({"stored": [[4, 1], [1, 1]]}, "damaged"),
        ({"stored": [[1, 10**12]]}, "damaged"),
        ({"rules": {"moves": 4}}, "damaged"),
        ({"unit": "\x1b[2J"}, "damaged"),
        ({"cells": "heights"}, "cells is 'heights'"),
        ({"goal": [9, 9]}, "outside"),
    ],
)
def test_a_header_that_cannot_be_trusted_is_refused(solve, changes, message, tmp_path):
    with pytest.raises(MazeError, match=message):
        solve(version_1(tmp_path / "maze.zarr", **changes))


@every_reader
@pytest.mark.parametrize("checked_at_once", [0, 100])
def test_a_lost_chunk_is_not_open_ground(solve, checked_at_once, tmp_path, monkeypatch):
    monkeypatch.setattr("mazeway.formats.store.reader.CHECKED_AT_ONCE", checked_at_once)
    path = version_1(tmp_path / "maze.zarr")
    (path / "c/0/1").unlink()
    with pytest.raises(MazeError, match="chunk c/0/1 of this store is lost"):
        solve(path)


@every_reader
@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-3], lambda data: data[:17] + b"\xee" + data[18:]],
    ids=["emptied", "cut", "flipped"],
)
def test_a_damaged_chunk_is_named_and_left_alone(solve, damage, tmp_path):
    chunk = version_1(tmp_path / "maze.zarr") / "c/1/1"
    chunk.write_bytes(damaged := damage(chunk.read_bytes()))
    with pytest.raises(MazeError, match="chunk c/1/1 of this store is damaged"):
        solve(tmp_path / "maze.zarr")
    assert chunk.read_bytes() == damaged


@pytest.mark.parametrize("solve", [READERS["whole"], READERS["tiled"]])
def test_lost_or_cut_metadata_is_refused(solve, tmp_path):
    metadata = version_1(tmp_path / "maze.zarr") / "zarr.json"
    for text in metadata.read_text()[:200], "", "[]", json.dumps({"zarr_format": 3}):
        metadata.write_text(text)
        with pytest.raises(MazeError, match="cut off or damaged"):
            solve(tmp_path / "maze.zarr")
    metadata.unlink()
    with pytest.raises(MazeError, match=r"no zarr\.json"):
        solve(tmp_path / "maze.zarr")


@every_reader
def test_walls_added_with_plain_zarr_count(solve, tmp_path):
    path = version_1(tmp_path / "maze.zarr")
    zarr.open_array(path)[1, :2] = 1
    assert solve(path).outcome == "unreachable"


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_write_that_fails_leaves_the_old_store_and_nothing_else(failure, tmp_path, monkeypatch):
    path, put = version_1(tmp_path / "maze.zarr"), zarr.Array.__setitem__

    def fail_late(array, window, cells):
        if window[0].start:
            [scratch] = tmp_path.glob(".*/new.zarr")
            shutil.copytree(scratch, tmp_path / "killed.zarr", ignore=shutil.ignore_patterns("c"))
            raise failure
        put(array, window, cells)

    monkeypatch.setattr(zarr.Array, "__setitem__", fail_late)
    with pytest.raises(type(failure)):
        tiled.convert(np.eye(600, dtype=bool), path)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["killed.zarr", "maze.zarr"]
    assert tiled.solve(path).steps == 10
    with pytest.raises(MazeError, match="cut off while it was written"):
        mazeway.read(tmp_path / "killed.zarr")


def test_only_a_store_of_ours_is_replaced_and_never_the_input(tmp_path):
    path = version_1(tmp_path / "maze.zarr")
    with pytest.raises(MazeError, match="is an input"):
        mazeway.save(path, mazeway.read(path))
    with pytest.raises(MazeError, match="is an input"):
        tiled.convert(path, path)
    mazeway.save(path, [[0, 1]])
    assert mazeway.read(path).shape == (1, 2)
    (path / "notes.txt").write_text("mine")
    zarr.create_array(tmp_path / "theirs.zarr", data=np.ones((2, 2)))
    for taken in path, tmp_path / "theirs.zarr":
        with pytest.raises(MazeError, match="something other than a maze"):
            mazeway.save(taken, [[0]])


@pytest.mark.parametrize("zarr_format", [2, 3])
def test_another_programs_array_is_a_number_grid(zarr_format, tmp_path):
    path = tmp_path / "grid.zarr"
    zarr.create_array(path, data=np.array([[1, 9, 1], [1, 1, 1]]), zarr_format=zarr_format)
    assert mazeway.solve(mazeway.read(path, costs=True), (0, 0), (0, 2)).cost == 4
    assert tiled.solve(path, (0, 0), (0, 2), costs=True).cost == 4


@every_solver
@pytest.mark.parametrize("missing", [{"_FillValue": 255}, {"missing_value": [254, 255]}])
def test_missing_data_blocks_and_values_are_scaled(solve, missing, tmp_path):
    path, attributes = tmp_path / "a.zarr", {"scale_factor": 0.5, "add_offset": 100} | missing
    zarr.create_array(path, data=np.uint8([[2, 255, 2], [2, 2, 2]]), attributes=attributes)
    assert solve(path, *ACROSS, costs=True).cost == 4 * 101
    with pytest.raises(MazeError, match=r"mazeway\.read"):
        Maze(costs=zarr.open_array(path))


@every_solver
@pytest.mark.parametrize("wall", [None, "none", 7])
def test_missing_data_is_a_wall_among_walls(solve, wall, tmp_path):
    path, cells = tmp_path / "a.zarr", np.uint8([[0, 255, 0], [0, 0, 0]])
    zarr.create_array(path, data=cells, attributes={"_FillValue": 255})
    assert solve(path, *ACROSS, wall=wall).steps == 4


@every_solver
@pytest.mark.parametrize("zarr_format", [2, 3])
@pytest.mark.parametrize("dtype", ["int16", "float32"])
def test_an_array_that_xarray_packed(solve, zarr_format, dtype, tmp_path):
    costs = pytest.importorskip("xarray").DataArray([[1.5, np.nan, 1.5], [1.5] * 3], name="costs")
    costs.encoding = {"dtype": dtype, "scale_factor": 0.5, "_FillValue": 1}
    costs.to_zarr(tmp_path / "all.zarr", zarr_format=zarr_format, consolidated=False)
    path = (tmp_path / "all.zarr/costs").rename(tmp_path / "costs.zarr")
    assert solve(path, *ACROSS, costs=True).cost == 6


@pytest.mark.parametrize(
    "through",
    [
        from_zarr,
        lambda path: from_zarr(path, inline_array=True, name="mine"),
        lambda path: (from_zarr(path) > 0).rechunk(3),
        lambda path: from_zarr(f"file://{path}"),
    ],
)
def test_dask_hides_neither_a_lost_chunk_nor_the_input(through, tmp_path):
    path = version_1(tmp_path / "maze.zarr")
    assert tiled.solve(through(path), (0, 0), (0, 4)).steps == 10
    for opened in through(path), zarr.open_array(path):
        with pytest.raises(MazeError, match="is an input"):
            tiled.convert(opened, path)
    (path / "c/0/1").unlink()
    with pytest.raises(MazeError, match="chunk c/0/1 of this store is lost"):
        tiled.solve(through(path), (0, 0), (0, 4))


def test_a_chunk_lost_from_a_store_off_the_disk_is_seen():
    array = zarr.open_array(version_1(chunks := {}))
    assert tiled.solve(array).steps == 10
    del chunks["c/0/1"]
    with pytest.raises(MazeError, match="chunk c/0/1 of this store is lost"):
        tiled.solve(array)


@every_solver
@pytest.mark.parametrize("codec", ["zlib", "gzip", "bz2", "lzma", "zstd", "blosc", None])
def test_a_cut_chunk_of_zarr_2_is_named(solve, codec, tmp_path):
    path, how = tmp_path / "a.zarr", {"compressors": codec and {"id": codec}, "zarr_format": 2}
    zarr.create_array(path, data=np.eye(40), **how)
    (path / "0.0").write_bytes((path / "0.0").read_bytes()[:-20])
    with pytest.raises(MazeError, match=r"chunk 0\.0 of this store is damaged"):
        solve(path, *ACROSS)


@every_reader
@pytest.mark.parametrize(
    ("failure", "told"), [(MemoryError(), MemoryError), (RuntimeError("no thread"), MazeError)]
)
def test_a_sound_store_is_not_blamed_for_the_machine(solve, failure, told, tmp_path, monkeypatch):
    def fail(array, window):
        raise failure

    path = version_1(tmp_path / "maze.zarr")
    monkeypatch.setattr(zarr.Array, "__getitem__", fail)
    with pytest.raises(told) as caught:
        solve(path)
    assert "damaged" not in str(caught.value) and str(failure) in str(caught.value)


@pytest.mark.parametrize("solve", [READERS["whole"], READERS["tiled"]])
def test_chunks_of_no_cells_are_refused(solve, tmp_path):
    file = version_1(tmp_path / "maze.zarr") / "zarr.json"
    metadata = json.loads(file.read_text())
    metadata["chunk_grid"]["configuration"]["chunk_shape"] = [0, 0]
    file.write_text(json.dumps(metadata))
    with pytest.raises(MazeError, match=r"metadata.* damaged"):
        solve(file.parent)
