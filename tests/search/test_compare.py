import json
import pickle

import numpy as np
import pytest
from PIL import Image

import mazeway
from mazeway.cli import main
from mazeway.search import compare as comparing
from mazeway.show import palette
from tests.oracle import assert_walkable, scipy_cost

HILLS = mazeway.generate(30, 40, "terrain", seed=4)
OPEN = mazeway.Maze(np.zeros((600, 600)), start=(0, 0), goal=(599, 599))


@pytest.mark.parametrize(
    "maze", [HILLS, mazeway.generate(31, 31, seed=1, loops=0.5).replace(moves=8)]
)
def test_every_algorithm_is_tried_or_skipped_and_judged_against_scipy(maze):
    comparison, least = mazeway.compare(maze), scipy_cost(maze, maze.start, maze.goal)
    assert sorted([*comparison, *comparison.skipped]) == sorted(mazeway.ALGORITHMS)
    assert "cost 0 or 1" in comparison.skipped["zero-one"]
    for name, trial in comparison.items():
        if trial.route.outcome == "gave-up":
            continue
        assert_walkable(maze, trial.route, maze.start, maze.goal)
        assert comparison.excess(name) == pytest.approx(trial.route.cost - least, abs=1e-6)
        assert min(trial.seconds, trial.memory) > 0
    assert comparison.excess("dfs") > 0
    assert repr(pickle.loads(pickle.dumps(comparison))) == repr(comparison)


def test_memory_is_what_the_search_held_and_not_an_estimate():
    far = mazeway.compare(OPEN, algorithms=["bfs", "compact", "dfs"])
    near = mazeway.compare(OPEN, goal=(0, 1), algorithms="dfs")
    assert 0.3 * 600**2 < far["compact"].memory < 600**2 < far["bfs"].memory
    far = mazeway.compare(OPEN, goal=(599, 0), algorithms="dfs")
    assert far["dfs"].memory - near["dfs"].memory > 3 * far["dfs"].route.steps


def test_iddfs_is_stopped_on_open_ground_with_the_reason(monkeypatch):
    monkeypatch.setattr(comparing, "PATIENCE", 0.05)
    comparison = mazeway.compare(OPEN, goal=(599, 0), algorithms=["iddfs", "bfs"])
    assert list(comparison) == ["bfs"]
    assert "cells times depth" in comparison.skipped["iddfs"]
    assert "iddfs was stopped" in repr(comparison)


def test_the_table_tells_a_promise_from_luck():
    rows = repr(mazeway.compare(mazeway.parse("S..\nG.."))).splitlines()
    cells = {row.split()[0]: " ".join(row.split()[1:]) for row in rows[: rows.index("")]}
    assert cells["bfs"].startswith("1 1 yes ")
    assert cells["guided-dfs"].startswith("1 1 by luck ")
    assert cells["dfs"].startswith("5 5 no, +400% ")
    assert rows[rows.index("") + 1].startswith("auto chose bidirectional: every step costs")


def test_bad_questions_get_a_message():
    with pytest.raises(mazeway.MazeError, match="no start"):
        mazeway.compare([[0, 0]])
    with pytest.raises(mazeway.MazeError, match="must be one of: auto"):
        mazeway.compare(HILLS, algorithms=["b*"])


@pytest.mark.parametrize(("text", "status", "steps"), [("S..\n.#.\n..G", 0, 4), ("S.#.G", 1, None)])
def test_the_command_prints_json_and_draws_each_search(tmp_path, capsys, text, status, steps):
    (maze := tmp_path / "maze.txt").write_text(text)
    picture = tmp_path / "all.png"
    assert main(["compare", str(maze), "--json", "-o", str(picture)]) == status
    answer = json.loads(capsys.readouterr().out)
    assert {trial["steps"] for trial in answer["algorithms"].values()} == {steps}
    assert answer["algorithms"]["auto"]["reason"]
    with Image.open(picture) as image:
        assert palette.EXPLORED[0] in {colour for _, colour in image.getcolors(1 << 20)}


def test_the_command_takes_a_blocked_end_and_refuses_an_unknown_suffix(tmp_path, capsys):
    (maze := tmp_path / "maze.txt").write_text("S.#.G")
    assert main(["compare", str(maze), "--goal", "0,2", "-o", str(tmp_path / "a.jpg")]) == 1
    assert "The goal (0, 2) is a wall." in capsys.readouterr().out
    assert main(["compare", str(maze), "-o", str(tmp_path / "a.txt")]) == 2
    assert not (tmp_path / "a.txt").exists()
