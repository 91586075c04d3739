"""What an editor, a type checker and `help` see of the public names."""

import dataclasses
import doctest
import inspect
import pydoc
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

import mazeway
from mazeway import Maze, many, tiled, typing
from mazeway.files import Options
from mazeway.generators import KINDS
from mazeway.model import KINDS as GRIDS
from mazeway.model import SLOPES
from mazeway.search.queries.ends import DIRECTIONS

ROOT = Path(__file__).parent.parent
EVERYTHING = [
    getattr(package, name) for package in (mazeway, tiled, many) for name in package.__all__
]
PUBLIC = [thing for thing in EVERYTHING if callable(thing)]

CALLS = [  # each with a right word, and a wrong one to put in its place
    ("mazeway.read('maze.txt', {}=8)", "moves", "movs"),
    ("mazeway.read('map.yaml', unknown='{}')", "open", "free"),
    ("mazeway.parse('S.G', cut_corners='{}')", "always", "allways"),
    ("mazeway.Maze([[0]], moves={})", "8", "7"),
    ("mazeway.Maze([[0]], heights=[[0]], slope='{}')", "tobler", "toblr"),
    ("maze.replace({}=(0, 0))", "start", "strat"),
    ("maze.replace(moves='{}')", "hex-odd-r", "hex"),
    ("mazeway.solve(maze, algorithm='{}')", "dijkstra", "dijsktra"),
    ("mazeway.solve(maze, facing='{}')", "up", "north"),
    ("mazeway.solve(maze, avoid={})", "{(0, 1)}", "print"),
    ("mazeway.Solver(maze).cost_many((0, 0), (0, 1), {}=2)", "snap", "snapp"),
    ("mazeway.compare(maze, algorithms=['bfs', '{}'])", "dfs", "dsf"),
    ("mazeway.generate(9, 9, '{}')", "kruskal", "kruskl"),
    ("mazeway.save('maze.png', maze, {}=99)", "pixels", "pixel"),
    ("mazeway.tiled.solve('maze.zarr', {}=True)", "costs", "floors"),
]


def code_of(page):
    text = page.read_text("utf-8")
    for language, block in re.findall(
        r"^```(pycon|python)\n(.*?)^```", text, re.DOTALL | re.MULTILINE
    ):
        yield doctest.script_from_examples(block) if language == "pycon" else block


def mypy_errors(folder):
    """Return the wrong arguments in a folder's programs. To be quick, it skips most modules."""
    modules = {thing.__module__ for thing in PUBLIC} | {"mazeway", "mazeway.typing"}
    modules |= {"mazeway.generators", "mazeway.model.*", "mazeway.tiled.*", "mazeway.many.*"}
    modules |= {"mazeway.kernels.general.runner"}  # its decorator wraps `solve`
    (folder / "mypy.ini").write_text(
        f"[mypy]\nmypy_path = {ROOT / 'src'}\nfollow_imports = skip\n"
        f"[mypy-{','.join(modules)},numpy.*]\nfollow_imports = silent\nignore_errors = true\n"
        "[mypy-scipy.*,shapely.*,pandas.*,geopandas.*,xarray.*,yaml.*]\n"
        "follow_imports_for_stubs = true\n"
    )
    command = [sys.executable, "-m", "mypy", "--no-incremental", "."]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert result.returncode == 1, result.stdout + result.stderr
    return re.findall(r"(?m)^.* \[(?:arg-type|call-arg|list-item|dict-item)\]$", result.stdout)


def test_mypy_refuses_misspelt_keywords_and_values_but_accepts_the_manual(tmp_path):
    pytest.importorskip("mypy")
    head = ["import mazeway", "maze = mazeway.Maze([[0, 0]])"]
    for name, column in ("right", 1), ("wrong", 2):
        lines = [row[0].format(row[column]) for row in CALLS]
        (tmp_path / f"{name}.py").write_text("\n".join(head + lines))
    for page in ROOT / "README.md", *ROOT.glob("docs/*.md"):
        program = tmp_path / f"page_{page.stem.replace('-', '_')}.py"
        program.write_text("\n".join(code_of(page)), "utf-8")
    errors = mypy_errors(tmp_path)
    # mypy infers str for the variable of a loop over names, whatever they are.
    unexpected = [error for error in errors if 'incompatible type "str"' not in error]
    assert [error for error in unexpected if not error.startswith("wrong.py")] == []
    refused = {int(error.split(":")[1]) - len(head) - 1 for error in unexpected}
    assert [row for number, row in enumerate(CALLS) if number not in refused] == []


def test_the_types_list_what_is_accepted_at_run_time():
    assert set(typing.MazeOptions.__annotations__) == set(inspect.signature(Maze).parameters)
    assert set(typing.ReadOptions.__annotations__) == {x.name for x in dataclasses.fields(Options)}
    assert set(get_args(typing.AlgorithmName)) == set(mazeway.ALGORITHMS)
    assert set(get_args(typing.MazeKind)) == set(KINDS)
    assert set(get_args(typing.GridName)) == set(GRIDS)
    assert set(get_args(get_args(typing.Slope)[0])) == set(SLOPES)
    assert set(get_args(get_args(typing.Heading)[0])) == set(DIRECTIONS)


def test_help_has_no_endless_line():
    longest = {
        thing.__qualname__: max(map(len, pydoc.plaintext.document(thing).splitlines()))
        for thing in PUBLIC
    }
    assert {name: length for name, length in longest.items() if length > 750} == {}


def test_annotations_can_be_evaluated():
    for thing in filter(inspect.isfunction, PUBLIC):
        assert "return" in get_type_hints(thing)
