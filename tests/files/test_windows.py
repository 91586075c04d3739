"""What Windows does differently, simulated where the tests run on another system."""

import builtins
import errno
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
import tifffile

import mazeway
from mazeway import Maze, tiled

WALLS = np.array([[0, 0, 0], [1, 1, 0], [0, 0, 0]], np.uint8)
MAZE = Maze(WALLS, start=(0, 0), goal=(2, 0), transform=(30, 0, 5e5, 0, -30, 5e6), crs=32633)
ROUTE, FIELD = mazeway.solve(MAZE, trace=True), mazeway.distances(MAZE, (0, 0))
OUTPUTS = [
    *(
        (suffix, None)
        for suffix in [".zarr", ".npy", ".png", ".pdf", ".svg", ".map", ".json", ".csv", ".txt"]
    ),
    *((suffix, ROUTE) for suffix in [".geojson", ".gif", ".jpg", ".json", ".csv"]),
    *((suffix, FIELD) for suffix in [".tif", ".zarr", ".npy", ".csv"]),
]


def held_in(folder):
    """List the files under a folder that this process has open or mapped."""
    process = psutil.Process()
    held = process.open_files() + getattr(process, "memory_maps", list)()
    return [each.path for each in held if Path(each.path).is_relative_to(folder.resolve())]


@pytest.fixture
def strict(tmp_path, monkeypatch):
    """Fail the test if anything is renamed over, or away, while this process holds it."""

    def checked(move):
        def checked_move(source, target):
            assert held_in(source) + held_in(Path(target)) == []
            return move(source, target)

        return checked_move

    monkeypatch.setattr(Path, "replace", checked(Path.replace))
    monkeypatch.setattr(Path, "rename", checked(Path.rename))
    return tmp_path


def test_the_simulation_sees_an_open_file(strict):
    (strict / "a.txt").touch()
    with (strict / "a.txt").open("rb"), pytest.raises(AssertionError):
        mazeway.save(strict / "a.txt", WALLS)


@pytest.mark.parametrize(("suffix", "result"), OUTPUTS, ids=lambda x: x if x == str(x) else "")
def test_nothing_is_open_when_an_output_takes_its_place(strict, suffix, result):
    for _ in range(2):
        mazeway.save(strict / f"a{suffix}", MAZE, result)
    assert [path.name for path in strict.iterdir()] == [f"a{suffix}"]


@pytest.mark.parametrize("suffix", [".zarr", ".npy", ".png", ".map", ".json", ".txt", ".tif"])
def test_a_maze_that_was_read_holds_no_file(tmp_path, suffix):
    mazeway.save(path := tmp_path / f"a{suffix}", MAZE, FIELD if suffix == ".tif" else None)
    maze = mazeway.read(path)
    assert (held_in(tmp_path), maze._source.files) == ([], (path.resolve(),))


def test_nor_does_a_stack_or_a_refusal(tmp_path):
    tifffile.imwrite(path := tmp_path / "a.tif", np.array([WALLS] * 2), photometric="minisblack")
    maze = mazeway.read(path, moves=6)
    with pytest.raises(mazeway.MazeError) as kept:
        mazeway.read(path)
    assert (held_in(tmp_path), maze.shape, kept.value.file) == ([], (2, 3, 3), str(path))


@pytest.mark.parametrize("output", ["b.tif", "b.zarr"])
@pytest.mark.parametrize("source", ["a.tif", "a.zarr"])
def test_nor_does_work_in_tiles(strict, source, output):
    mazeway.save(strict / source, MAZE, FIELD if source == "a.tif" else None)
    summary = tiled.distances(strict / source, (0, 0), strict / output)
    assert (held_in(strict), summary.reached) == ([], 7)


def test_nor_does_a_route_in_tiles_through_an_array(tmp_path):
    np.save(tmp_path / "a.npy", WALLS)
    route = tiled.solve(tmp_path / "a.npy", (0, 0), (2, 0))
    assert (held_in(tmp_path), route.steps) == ([], 6)


def test_an_output_that_another_program_holds_is_kept_and_named(tmp_path, monkeypatch):
    def refuse(source, target):
        raise PermissionError(errno.EACCES, "Access is denied")

    (path := tmp_path / "a.csv").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError, match=r"Close any program that has it open.*a\.csv"):
        mazeway.save(path, MAZE)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".json", ".geojson", ".svg"])
def test_text_is_the_same_under_windows_defaults(tmp_path, monkeypatch, suffix):
    def windows_open(file, mode="r", buffering=-1, encoding=None, errors=None, newline=None):
        if "b" not in mode:
            encoding = "cp1252" if encoding in (None, "locale") else encoding
            newline = "\r\n" if newline is None and "w" in mode else newline
        return builtins.open(file, mode, buffering, encoding, errors, newline)

    mazeway.save(tmp_path / f"here{suffix}", MAZE, ROUTE)
    monkeypatch.setattr(io, "open", windows_open)
    mazeway.save(tmp_path / f"there{suffix}", MAZE, ROUTE)
    (tmp_path / "check").write_text("\n", encoding="utf-8")
    assert (tmp_path / "check").read_bytes() == b"\r\n"
    there = (tmp_path / f"there{suffix}").read_bytes()
    assert there == (tmp_path / f"here{suffix}").read_bytes() and b"\r" not in there


def test_the_home_folder_is_expanded(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    mazeway.save("~/a.zarr", MAZE)
    mazeway.save(Path("~/heights.npy"), MAZE, mazeway.distances(Maze(WALLS * 0), (0, 0)))
    maze = mazeway.read("~/a.zarr", heights="~/heights.npy", slope="surface")
    tiled.distances("~/a.zarr", (0, 0), "~/b.zarr")
    assert maze.heights[2, 2] == 4
    assert {path.name for path in tmp_path.iterdir()} == {"a.zarr", "b.zarr", "heights.npy"}
    with pytest.raises(mazeway.MazeError, match="never replaced"):
        mazeway.save("~/a.zarr", mazeway.read(tmp_path / "a.zarr"))


@pytest.mark.skipif(os.name == "nt", reason="there these are drives, or cannot be names")
@pytest.mark.parametrize("folder", ["C:", "zip:", "a::b", "a!b#c?d", "~maps"])
@pytest.mark.parametrize("suffix", [".tif", ".zarr"])
def test_a_path_is_never_taken_for_an_address(tmp_path, monkeypatch, folder, suffix):
    monkeypatch.chdir(tmp_path)
    os.mkdir(folder)
    mazeway.save(path := f"{folder}/a{suffix}", MAZE, FIELD if suffix == ".tif" else None)
    assert mazeway.read(path).walls.tolist() == MAZE.walls.tolist()
    assert tiled.solve(path, (0, 0), (2, 0)).found


@pytest.mark.skipif(os.name == "nt", reason="needs a spare signal to play SIGBREAK")
def test_ctrl_break_leaves_no_scratch_file(tmp_path):
    program = """if True:
        import signal, sys
        del signal.SIGHUP
        signal.SIGBREAK = signal.SIGUSR1
        from mazeway.files import atomic_write
        with atomic_write(sys.argv[1]):
            signal.raise_signal(signal.SIGBREAK)
    """
    done = subprocess.run([sys.executable, "-c", program, tmp_path / "a.txt"], check=False)
    assert (done.returncode, list(tmp_path.iterdir())) == (-signal.SIGUSR1, [])
