"""A new user's install. These take minutes, so only `make install-test` runs them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = [
    pytest.mark.skipif("MAZEWAY_INSTALL_TESTS" not in os.environ, reason="run make install-test"),
    pytest.mark.timeout(1200),
]

GAME = """
import sys
import mazeway

maze = mazeway.parse("S..\\n##.\\nG..")
field = mazeway.distances(maze, maze.start)
print(mazeway.solve(maze).steps, mazeway.Solver(maze).solve().steps, int(field.distance[2, 0]))
print(mazeway.solve(maze.replace(moves="any-angle")).found, mazeway.generate(9, 9).shape)
print(mazeway.solve(mazeway.read(sys.argv[1])).found)
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """A new environment, into which a clean copy was installed with no compiler on PATH."""
    folder = tmp_path_factory.mktemp("install")
    for name in run("git", "ls-files").splitlines():
        (folder / "copy" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(name, folder / "copy" / name)
    run(sys.executable, "-m", "venv", folder / "venv")
    (python,) = (folder / "venv").glob("*/python.exe" if os.name == "nt" else "bin/python")
    bare = {name: value for name, value in os.environ.items() if name not in ("CC", "PYTHONPATH")}
    run(python, "-m", "pip", "install", folder / "copy", env=bare | {"PATH": str(python.parent)})
    return python


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    from PIL import Image

    with Image.open("examples/maze.png") as image:
        image.convert("RGB").save(path := tmp_path_factory.mktemp("photo") / "maze.jpg")
    return path


def test_a_plain_install_is_small_and_solves_a_photograph(python, photo, tmp_path):
    files = [each for each in python.parent.parent.rglob("*") if each.is_file()]
    assert sum(each.lstat().st_size for each in files) < 160e6
    assert not {"scipy", "cv2", "ziglang"} & {part for each in files for part in each.parts}
    assert "steps: " in run(python, "-m", "mazeway", "solve", photo, "-o", tmp_path / "solved.png")


def test_a_missing_extra_is_named_in_one_line(python):
    command = [python, "-m", "mazeway", "solve", "examples/dem.tif"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    (line,) = done.stderr.splitlines()
    assert "[geo]" in line


def test_a_frozen_game_runs(python, photo, tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    run(python, "-m", "pip", "install", "pyinstaller")
    run(python, "-m", "PyInstaller", "game.py", cwd=tmp_path)
    printed = run(Path(tmp_path, "dist", "game", "game"), photo)
    assert printed.splitlines() == ["6 6 6", "True (9, 9)", "True"]
