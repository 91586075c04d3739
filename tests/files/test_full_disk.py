"""When the disk fills, every kind of output is refused and the old file stays."""

import errno
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from mazeway import MazeError, tiled
from mazeway.cli import main
from mazeway.formats.saving import suffixes

resource = pytest.importorskip("resource", reason="needs a limit on the size of files")

COMMANDS = {
    "maze": "solve small.txt -o",
    "field": "distances hills.asc --costs --start 1,1 -o",
    "poses": "solve office.yaml --start 20,20 --goal 25,25 --poses 0.1 -o",
    "schedule": "batch maze.txt two.csv --together --seconds 0 -o",
    "comparison": "compare small.txt --pixels 100 -o",
}
"""A command for each kind of output in the table of formats."""

NO_ROUTE = ".map", ".zarr"
LINES = [
    *(
        f"{command} out{suffix}"
        for output, command in COMMANDS.items()
        for suffix in suffixes(output)
        if (output, suffix) not in {("maze", ".geojson"), *(("maze", each) for each in NO_ROUTE)}
    ),
    *(f"convert small.txt out{suffix}" for suffix in suffixes() if suffix != ".geojson"),
    "solve hills.asc --costs --start 1,1 --goal 4,4 -o out.geojson",
    "solve maze.png --understood out.png",
    "batch maze.txt two.csv -o out.csv",
    "generate 41x41 --seed 1 -o out.npy",
    "convert dem.tif --costs out.npy",
    "convert dem.tif --costs out.zarr",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "examples", tmp_path, dirs_exist_ok=True)
    (tmp_path / "small.txt").write_text("#####\n#S  #\n### #\n#E  #\n#####\n")
    (tmp_path / "two.csv").write_text("1,1,1,3\n9,19,9,19\n")
    monkeypatch.chdir(tmp_path)


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize("line", LINES)
def test_an_output_that_does_not_fit_is_refused_and_the_old_one_stays(line, capsys):
    inputs = contents()
    assert main(line.split()) == 0, capsys.readouterr().err
    before = contents()
    size = max(len(before[path]) for path in before.keys() - inputs.keys() if path.is_file())
    for room in {0, size // 2, max(size - 1000, 0), size - 1}:
        capsys.readouterr()
        with files_limited_to(room):
            status = main(line.split())
        assert status == 2, f"with room for {room} of {size} bytes"
        assert capsys.readouterr().err.splitlines()[-1].startswith("mazeway: out.")
        assert contents() == before


@pytest.mark.parametrize("name", ["out.tif", "out.zarr"])
def test_so_is_a_field_that_is_written_in_tiles(name):
    tiled.distances("dem.tif", (1, 1), name, costs=True)
    before = contents()
    size = max(len(content or "") for path, content in before.items() if path.parts[0] == name)
    for room in 0, size // 2, size - 1000, size - 1:
        with pytest.raises((OSError, MazeError)), files_limited_to(room):
            tiled.distances("dem.tif", (1, 1), name, costs=True)
        assert contents() == before


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("line", ["generate 41x41 --seed 1", "batch maze.txt two.csv"])
def test_standard_output_that_does_not_fit_is_an_error(line, unbuffered, capsys):
    assert main(line.split()) == 0
    size = len(capsys.readouterr().out.encode())
    settings = os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-m", "mazeway", *line.split()]
    with open("out", "wb") as out, files_limited_to(size - 1):
        done = subprocess.run(
            command, stdout=out, stderr=subprocess.PIPE, env=settings, check=False
        )
    assert (done.returncode, os.strerror(errno.EFBIG) in done.stderr.decode()) == (2, True)
