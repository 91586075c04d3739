"""solve, distances, batch, generate and convert, as a user runs them."""

import importlib
import io
import json
import os
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import mazeway
from mazeway.cli import terminal
from mazeway.cli.app import COMMANDS
from mazeway.cli.options import in_bytes
from tests.oracle import scipy_cost, scipy_distances

GRID = "0 0 0 0 1\n1 1 0 1 0\n0 0 0 0 0\n0 1 1 1 0\n0 0 0 0 0\n"


def test_solve_prints_the_maze_the_steps_and_the_cells(run):
    status, out, err = run("solve - --start 0,0 --goal 4,4", GRID)
    assert status == 0
    assert out.splitlines() == [
        *["S••.#", "##•#.", "..•••", ".###•", "....G"],
        "steps: 8",
        "(0, 0) (0, 1) (0, 2) (1, 2) (2, 2) (2, 3) (2, 4) (3, 4) (4, 4)",
    ]
    assert err == "standard input: 5 x 5 cells, numbers, walls 1, start (0, 0), goal (4, 4)\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve maze.txt --start 99,9", "maze.txt: --start (99, 9) is outside"),
        ("solve maze.txt --limit=-1", "mazeway: --limit is -1"),
        ("solve maze.txt -a quick", "mazeway: --algorithm is 'quick'"),
        ("generate 9x9 --loops 2", "mazeway: --loops is 2"),
        ("solve maze.txt --diagonal 1", "add --moves 8."),
        ("solve maze.txt --cut-corners one", "add --moves 8."),
        ("solve hills.asc --start 0,0", "hills.asc: where is the goal? Say --goal ROW,COL."),
        ("compare office.yaml", "Say --start ROW,COL --goal ROW,COL."),
        ("distances -", "standard input: measure from where?"),
    ],
)
def test_a_message_names_the_option_as_it_is_typed(run, line, message):
    status, _, err = run(line, GRID)
    assert status == 2
    assert message in err


def test_a_wide_maze_is_not_drawn_and_a_long_route_is_cut_short(run):
    assert run("solve -", "S" + "." * 99 + "G").out == (
        "steps: 100\n(0, 0) (0, 1) (0, 2) (0, 3) ... (0, 97) (0, 98) (0, 99) (0, 100)\n"
    )


def test_json_is_one_object_alone(run):
    facts = json.loads(run("solve - --json -a bfs", "S.G").out)
    assert facts.pop("explored") >= 1
    assert facts == {
        "found": True,
        "outcome": "found",
        "steps": 2,
        "cost": 2,
        "length": 2,
        "unit": None,
        "shortest": True,
        "algorithm": "bfs",
        "start": [0, 0],
        "goal": [0, 2],
        "cells": [[0, 0], [0, 1], [0, 2]],
    }


@pytest.mark.parametrize(
    ("options", "outcome", "steps"),
    [
        ("", "unreachable", None),
        ("--goal 0,2", "goal-blocked", None),
        ("--goal 0,1 --limit 0.5", "over-limit", None),
        ("--nearest", "nearest", 1),
    ],
)
def test_no_route_is_status_1(run, options, outcome, steps):
    status, out, _ = run(f"solve - --json {options}", "S.#G")
    assert (status, json.loads(out)["outcome"], json.loads(out)["steps"]) == (1, outcome, steps)
    assert "\nunreachable: " in run(f"solve - {options}", "S.#G").out


def test_cost_and_length_are_printed_where_they_differ(run):
    assert "steps: 2\ncost: 12\n(" in run("solve - --costs --start 0,0 --goal 0,2", "1 9 3").out
    assert "steps: 28\nlength: 14 rooms\n" in run("solve rooms.txt").out


def test_a_route_that_may_be_longer_says_so(run):
    assert "may not be the shortest" in run("solve - -a dfs", "S..\n...\nG..").out


def test_waypoints_by_mark_and_by_cell(run):
    assert "steps: 8" in run("solve - --via k --via 0,0", ".S.G\n#.k.").out


def test_smooth_lists_the_corners(run):
    out = run("solve - --smooth -o line.csv", "S....\n.....\n.....\n....G").out
    assert out.endswith("smoothed length: 5\ncorners: (0, 0) (3, 4)\n")
    assert Path("line.csv").read_text() == "row,col\n0,0\n3,4\n"


def test_a_robot_with_a_radius_in_metres(run):
    facts = json.loads(
        run("solve office.yaml --world --start 1.05,1.05 --goal 9.05,5.25 --radius 0.3 --json").out
    )
    maze = mazeway.read("office.yaml").inflate(0.3)
    assert facts["length"] == pytest.approx(scipy_cost(maze, (49, 10), (7, 90)))
    assert (facts["unit"], facts["points"][0]) == ("m", pytest.approx([1.05, 1.05]))


def test_watching_and_animating_use_the_trace(run):
    from PIL import Image

    status, out, _ = run("solve maze.txt -a bfs --watch --delay 0 -o search.gif")
    assert status == 0 and "steps: " in out
    with Image.open("search.gif") as gif:
        assert gif.n_frames > 10


def test_what_was_understood_is_drawn_even_without_ends(run):
    status, _, err = run("solve - --understood seen.png", GRID)
    assert (status, Path("seen.png").read_bytes()[1:4]) == (2, b"PNG")
    assert "where are the start and the goal?" in err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve gone.txt", "gone.txt: No such file"),
        ("solve .", "folder"),
        ("solve 'a\x1b[2J\nb'", r"a\x1b[2J\nb: "),
        ("solve maze.txt -o maze.txt", "never replaced"),
        ("solve maze.txt -o a.docx", "must be one of"),
        ("solve maze.txt -a best", "bfs"),
        ("solve maze.txt --moves 5", "--moves"),
        ("solve maze.txt --memory lots", "256MB"),
        ("solve maze.txt --memory 1", "memory"),
        ("solve maze.txt --limit -1", "limit"),
        ("solve maze.txt --start 99,0", "outside"),
        ("solve office.yaml --start 1.5,1.5", "add --world"),
        ("solve", "FILE"),
        ("sovle", "sovle"),
        ("distances office.yaml", "Say --start"),
        ("distances maze.txt --goal 1,1", "--toward"),
        ("batch maze.txt trips.csv -o trips.csv", "never replaced"),
        ("batch rooms.txt trips.csv", "trips.csv, line 2: goal (9, 19) is outside"),
        ("generate big", "ROWSxCOLS"),
        ("generate 99999x99999", "too large"),
        ("generate 9x9 --kind terrain", "has costs"),
        ("convert office.yaml office.png", "never replaced"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, line, cause):
    status, out, err = run(line)
    [message] = [line for line in err.splitlines() if " cells, " not in line]
    assert (status, out) == (2, "")
    assert message.startswith("mazeway: ") and cause in message and message.isprintable()


def test_ctrl_c_is_status_130(run, monkeypatch):
    def interrupt(*args, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(mazeway.Solver, "solve", interrupt)
    assert run("solve maze.txt").status == 130


@pytest.mark.parametrize(
    ("size", "count"), [("256MB", 256e6), ("1.5 kib", 1536), ("2g", 2e9), ("7", 7)]
)
def test_memory_sizes(size, count):
    assert in_bytes(size) == count


def test_a_long_route_is_written_in_blocks_as_the_same_json(run, monkeypatch):
    line = "solve office.yaml --json --smooth --world --start 1.05,1.05 --goal 9.05,5.25"
    whole = json.loads(run(line).out)
    monkeypatch.setattr("mazeway.formats.report.BLOCK", 7)
    assert json.loads(run(line).out) == whole
    assert len(whole["points"]) == len(whole["cells"]) > 7 and whole["corner_points"]


def test_distances(run):
    assert run("distances -", "S.#.\n..#G").out == (
        "0 1 # .\n1 2 # .\nreached: 4 of 6 open cells\nfarthest: 2 at (1, 1)\n"
    )
    assert run("distances maze.txt --toward -o d.npy -o d.png").status == 0
    assert np.load("d.npy").tolist() == scipy_distances(mazeway.read("maze.txt"), (9, 19)).tolist()


def test_batch_answers_in_csv_or_json_lines(run):
    status, out, err = run("batch maze.txt trips.csv")
    steps = int(scipy_cost(mazeway.read("maze.txt"), (1, 1), (9, 19)))
    assert (status, out.splitlines()[1]) == (1, f"1,1,9,19,found,{steps},{steps},{steps}")
    assert out.splitlines()[3] == "1,1,0,0,goal-blocked,,,"
    assert "2 of 3 routes found" in err
    run("batch maze.txt trips.csv -o out.jsonl")
    first, _, last = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert (len(first["cells"]), last["goal"]) == (steps + 1, [0, 0])


def test_batch_checks_a_scenarios_lengths(run):
    Path("a.map").write_text("type octile\nheight 2\nwidth 3\nmap\n...\n...\n")
    scenario = "version 1\n" + "0 a.map 3 2 0 0 2 1 2.41\n" * 500
    status, out, err = run("batch a.map -", scenario)
    assert (status, len(out.splitlines())) == (0, 501) and "All 500" in err
    status, _, err = run("batch a.map -", scenario + "0 a.map 3 2 0 0 2 1 3")
    assert status == 3 and "see line 502" in err
    status, _, err = run("batch a.map - --moves 4", scenario)
    assert status == 0 and "not checked" in err


def test_generate_prints_the_librarys_maze(run):
    maze = mazeway.generate(9, 15, kind="kruskal", seed=3)
    out = run("generate 9x15 --kind kruskal --seed 3").out
    assert mazeway.parse(out).walls.tolist() == maze.walls.tolist()


def test_convert_says_what_the_format_cannot_hold(run):
    assert "--start 1,1 --goal 9,19 --moves 4" in run("convert maze.txt a.map").err
    assert "does not hold the size of a cell" in run("convert rooms.txt a.txt").err
    assert len(run("convert office.yaml a.json").err.splitlines()) == 1
    assert mazeway.read("a.json").to_world((59, 0)).tolist() == pytest.approx([0.05, 0.05])


def test_progress_appears_on_a_terminal_once_the_work_is_slow(monkeypatch):
    screen = io.StringIO()
    screen.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setenv("TERM", "xterm")
    with terminal.progress("Quick"):
        pass
    monkeypatch.setattr(terminal, "PROGRESS_DELAY", 0)
    with terminal.progress("Slow [/work]", 4) as done:
        done(2)
        for _ in range(500):
            if "50%" not in screen.getvalue():
                time.sleep(0.01)
    assert "Slow [/work]" in screen.getvalue() and "Quick" not in screen.getvalue()


def test_solving_a_typed_maze_imports_nothing_heavy(run):
    program = "import sys, mazeway.cli as c; c.main(['solve', 'maze.txt']); print(*sys.modules)"
    child = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    loaded = set(child.stdout.decode().split())
    assert "steps:" in loaded
    assert not loaded & {"PIL", "scipy", "yaml", "rich", "rasterio", "zarr", "dask", "starlette"}
    assert not loaded & {"numpy.ma", "mazeway.generators", "mazeway.tiled"}


def in_a_process(line, **streams):
    command = [sys.executable, "-m", "mazeway", *shlex.split(line)]
    env = os.environ | {"PYTHONUNBUFFERED": ""}
    return subprocess.run(
        command, check=False, stderr=subprocess.PIPE, text=True, env=env, **streams
    )


def test_a_file_given_as_standard_input_is_never_replaced(run):
    before = Path("maze.txt").read_bytes()
    with open("maze.txt") as given:
        result = in_a_process("solve - -o maze.txt", stdin=given)
    assert (result.returncode, Path("maze.txt").read_bytes()) == (2, before)
    assert "this is an input" in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe as another error")
@pytest.mark.parametrize("line", ["solve maze.txt", "generate 201x201"])
def test_a_closed_pipe_is_quiet_and_is_not_told_as_no_route(run, line):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        result = in_a_process(line, stdout=pipe)
    assert (result.returncode, len(result.stderr.splitlines())) == (141, 1)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_shows_every_option_once(run, name):
    command = importlib.import_module(f"mazeway.cli.{name}").command
    flags = [each.opts[0] for each in command.params if each.opts[0].startswith("--")]
    shown = re.findall(r"^  (?:-\w, )?(--[\w-]+)", run(f"{name} --help").out, re.MULTILINE)
    assert sorted(shown) == sorted([*flags, "--help"])


def test_a_beginners_options_are_on_the_first_screen_of_help(run):
    screen = "\n".join(run("solve --help").out.splitlines()[:24])
    assert all(flag in screen for flag in ("--start", "--goal", "--out", "--algorithm"))


def test_compare_takes_avoid_snap_and_limit(run):
    def steps(options):
        result = run(f"compare - -a bfs --json {options}", "S.G\n...\n###")
        return json.loads(result.out)["algorithms"]["bfs"]["steps"]

    assert steps("--avoid 0,1") == 4
    assert steps("--goal 2,2 --snap 1") == 3
    assert steps("--limit 1") is None


def test_a_matrix_takes_avoid_and_snap(run):
    Path("sites.csv").write_text("row,col\n0,0\n0,2\n2,0\n")
    status, out, err = run("batch - sites.csv --matrix --avoid 0,1 --snap 1", "S.G\n...\n###")
    assert (status, out.split()[1:]) == (0, ["0,0,4,1", "1,4,0,3", "2,1,3,0"])
    assert "skipped" not in err
