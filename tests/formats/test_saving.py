"""What is written reads back, appears whole, and never replaces an input."""

import json
import re
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mazeway
from mazeway import Maze, MazeError
from mazeway.cli.wording import as_flags
from mazeway.formats.losses import how_to_read
from mazeway.formats.saving import writer
from mazeway.model.spec import RULES
from tests.strategies import cases


def options_in(advice):
    flags = re.findall(r"--([\w-]+)(?: (?!--)(\S+))?", (advice or "").removesuffix("."))
    kinds = {"moves": int, "diagonal": float, "costs": lambda value: True}
    return {name.replace("-", "_"): kinds.get(name, str)(value) for name, value in flags}


def cell_set(end):
    return set(map(tuple, np.reshape(end, (-1, 2)).tolist()))


@settings(max_examples=max(400, settings().max_examples))
@given(cases(costs=("none",) * 6 + ("whole", "float", "zeros", "wide"), ends=2), st.data())
def test_a_saved_maze_reads_back_with_the_options_that_are_advised(case, data):
    suffixes = [".npy", ".csv", ".json"] + [".txt", ".txt", ".map"] * (case.maze.costs is None)
    maze = case.maze.replace(start=case.start, goal=case.goal)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "maze").with_suffix(data.draw(st.sampled_from(suffixes)))
        mazeway.save(path, maze)
        advice = how_to_read(writer(path), maze, as_flags) or ""
        back = mazeway.read(path, **options_in(advice))
    assert back.walls.tolist() == maze.walls.tolist()
    if maze.costs is not None:
        assert back.costs[~maze.walls].tolist() == maze.costs[~maze.walls].tolist()
    for rule in RULES:
        same = getattr(back, rule) == getattr(maze, rule)
        assert same or (rule == "spacing" and "size" in advice)
    for end in "start", "goal":
        if f"the {end}s" not in advice:
            assert cell_set(getattr(back, end)) == cell_set(getattr(maze, end))


@pytest.mark.parametrize("suffix", [".txt", ".json"])
@pytest.mark.parametrize("kind", ["backtracker", "kruskal", "scattered"])
@pytest.mark.parametrize("size", [(5, 5), (6, 8), (21, 40)])
def test_a_generated_maze_reads_back_with_no_options(tmp_path, suffix, kind, size):
    maze = mazeway.generate(*size, kind=kind, seed=1)
    mazeway.save(tmp_path / f"a{suffix}", maze)
    back = mazeway.read(tmp_path / f"a{suffix}")
    assert (back.walls.tolist(), back.start, back.goal) == (
        maze.walls.tolist(),
        maze.start,
        maze.goal,
    )


def test_a_route_in_each_format(tmp_path):
    maze = mazeway.parse("S#G\n...")
    for suffix in ".TXT", ".csv", ".json", ".npy":
        mazeway.save(tmp_path / f"a{suffix}", maze, mazeway.solve(maze))
    assert (tmp_path / "a.TXT").read_text("utf-8") == "S#G\n•••\n"
    assert (tmp_path / "a.csv").read_text() == "row,col\n0,0\n1,0\n1,1\n1,2\n0,2\n"
    assert json.loads((tmp_path / "a.json").read_text())["steps"] == 4
    assert np.load(tmp_path / "a.npy").tolist() == [[2, 1, 2], [2, 2, 2]]
    assert mazeway.read(tmp_path / "a.npy").walls.tolist() == maze.walls.tolist()


def test_a_field_as_an_array_and_as_csv(tmp_path):
    field = mazeway.distances(Maze(costs=[[1, 1.5, np.inf]]), (0, 0))
    mazeway.save(tmp_path / "a.npy", field.maze, field)
    mazeway.save(tmp_path / "a.csv", field.maze, field)
    assert np.load(tmp_path / "a.npy").tolist() == [[0, 1.5, np.inf]]
    assert (tmp_path / "a.csv").read_text() == "0,1.5,inf\n"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.txt", "holds no costs"),
        ("a.map", "holds no costs"),
        ("a.geojson", "holds a route"),
        ("a.docx", "must be one of"),
        ("nowhere/a.npy", "no folder"),
    ],
)
def test_what_a_format_cannot_hold_is_refused_and_nothing_is_left(tmp_path, name, cause):
    with pytest.raises(MazeError, match=cause):
        mazeway.save(tmp_path / name, Maze(costs=[[1, 2]]))
    assert not list(tmp_path.iterdir())


def test_the_input_is_never_replaced_under_any_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("S.G")
    Path("b.txt").hardlink_to("a.txt")
    maze = mazeway.read("a.txt").replace(moves=8)
    monkeypatch.chdir(tmp_path.parent)
    for name in "a.txt", "b.txt":
        with pytest.raises(MazeError, match="never replaced"):
            mazeway.save(tmp_path / name, maze)
    assert (tmp_path / "a.txt").read_text() == "S.G"


@pytest.mark.parametrize("text", ["SS....", "S..\n.S.", "G.G\n..."])
def test_several_starts_or_goals_on_open_ground_are_no_walls(text):
    end = "goal" if "S" in text else "start"
    assert not mazeway.parse(text, **{end: (0, 0)}).walls.any()


@pytest.mark.parametrize("rules", [{"diagonal": 1}, {"turn": 2}, {"moves": 8, "diagonal": 2}])
def test_the_rules_of_a_maze_with_two_columns_are_not_taken_for_its_size(tmp_path, rules):
    maze = mazeway.Maze([[0, 0], [0, 1], [0, 0]], **rules)
    mazeway.save(tmp_path / "a.json", maze)
    assert mazeway.read(tmp_path / "a.json").walls.tolist() == maze.walls.tolist()
