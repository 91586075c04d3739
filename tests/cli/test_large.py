"""The commands on stores, and their switch to tiles."""

import json

import numpy as np
import pytest

import mazeway
from mazeway.cli import large, main
from tests.oracle import scipy_cost

pytest.importorskip("zarr")

MAZE = mazeway.generate(301, 301, seed=1)
ENDS = "--start 1,1 --goal 299,299"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(large, "SMALL", 1000)
    mazeway.save("maze.zarr", MAZE)
    mazeway.save("maze.npy", MAZE)
    return lambda line: (main(line.split()), *capsys.readouterr())


@pytest.mark.parametrize(
    ("line", "machine", "is_tiled"),
    [
        ("maze.zarr", 10**9, False),
        ("maze.zarr --memory 1GB", 10**9, False),
        ("maze.zarr --memory 300kB", 10**9, True),
        ("maze.zarr/ --any --workers 1 --memory 300kB", 10**9, True),
        (f"maze.npy {ENDS}", 10**9, False),
        (f"maze.npy {ENDS} --memory 300kB", 10**9, True),
        (f"maze.npy {ENDS}", 10**6, True),
    ],
)
def test_what_does_not_fit_is_solved_in_tiles(line, machine, is_tiled, run, monkeypatch):
    monkeypatch.setattr(large, "_machine_memory", lambda: machine)
    status, out, err = run(f"solve {line}")
    assert status == 0
    assert f"steps: {scipy_cost(MAZE, MAZE.start, MAZE.goal):g}\n" in out
    assert ("tile by tile" in err) == is_tiled


def test_tiles_write_what_a_whole_maze_would(run, tmp_path, monkeypatch):
    monkeypatch.setattr("mazeway.formats.report.BLOCK", 1000)
    whole = json.loads(run("solve maze.zarr --json -o whole.csv")[1])
    tiles = json.loads(run("solve maze.zarr --json -o tiles.csv -o tiles.json --memory 300kB")[1])
    assert tiles == whole | {"algorithm": "tiled", "explored": tiles["explored"]}
    assert json.loads((tmp_path / "tiles.json").read_text()) == tiles
    assert np.loadtxt("tiles.csv", int, delimiter=",", skiprows=1).tolist() == whole["cells"]


@pytest.mark.parametrize("option", ["--limit 9", "--goal 0,0", "--goal 0,0 --json"])
def test_no_route_in_tiles_exits_with_1(option, run):
    assert run(f"solve maze.zarr --memory 300kB {option}")[0] == 1


@pytest.mark.parametrize(
    "option",
    ["--algorithm bfs", "--via 3,3", "--nearest", "--smooth", "--watch", "--radius 1", "-o x.png"],
)
def test_an_option_that_needs_the_whole_maze_is_refused(option, run):
    status, out, err = run(f"solve maze.zarr --memory 300kB {option}")
    assert (status, out) == (2, "")
    assert option.split()[0] in err and "needs the whole maze in memory" in err


def test_generate_and_convert_write_stores(run, monkeypatch):
    monkeypatch.setattr("mazeway.tiled.converting.SIDE", 512)
    assert run("generate 601x701 --seed 2 -o made.zarr")[0] == 0
    assert run("convert made.zarr made.npy")[0] == 0
    assert run("convert made.npy again.zarr --moves 8 --start 1,1")[0] == 0
    walls, again = mazeway.generate(601, 701, seed=2).walls, mazeway.read("again.zarr")
    assert np.array_equal(np.load("made.npy"), walls)
    assert np.array_equal(again.walls, walls)
    assert (again.moves, again.start, again.goal) == (8, (1, 1), None)
    assert "is an input" in run("convert made.zarr made.zarr")[2]
    assert "not a route" in run("solve made.zarr -o route.zarr")[2]


def test_a_volume_past_the_memory_is_refused_before_it_is_read(run, monkeypatch):
    import zarr

    zarr.create_array("volume.zarr", shape=(1000,) * 3, chunks=(100,) * 3, dtype="uint8")
    monkeypatch.delattr(zarr.Array, "__getitem__")
    for command in "solve --goal 9,9,9 --smooth", "distances -o far.npy":
        status, _, err = run(f"{command} volume.zarr --moves 6 --start 0,0,0 --memory 500MB")
        assert (status, "needs the whole maze" in err) == (2, True)


def test_a_volume_past_the_memory_is_solved_in_tiles_with_avoid_and_snap(run):
    import zarr

    rock = zarr.create_array("rock.zarr", shape=(2000,) * 3, chunks=(64,) * 3, dtype="uint8")
    rock[0, 0, :2] = rock[1, 0, 0] = 1
    line = "solve rock.zarr --moves 6 --start 0,0,0 --goal 0,1,200 --memory 50MB"
    status, out, err = run(f"{line} --snap 1 --avoid 0,1,100")
    assert (status, "tile by tile" in err, "was moved" in err) == (0, True, True)
    assert "steps: 202\n" in out


def test_a_text_past_the_memory_is_refused(run, monkeypatch):
    monkeypatch.setattr("mazeway.cli.loading.SMALL", 1000)
    mazeway.save("maze.txt", MAZE)
    assert "--memory is too little" in run("solve maze.txt --memory 100kB")[2]


def test_obstacles_that_tiles_cannot_take_make_the_command_read_the_maze_whole(run, monkeypatch):
    monkeypatch.setattr("mazeway.tiled.memory.DEFAULT_MEMORY", 500_000)
    line = "distances maze.zarr --toward --goal 1,1 -o far.zarr"
    assert "tile by tile" in run(line)[2]
    status, _, err = run(f"{line} --avoid 3,3")
    assert (status, "tile by tile" in err) == (0, False)
