"""Nothing that is asked for is dropped, and status 1 means only that there is no route."""

import errno
import json
import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from pathlib import Path

import click
import numpy as np
import pytest

import mazeway
from mazeway.cli.app import COMMANDS, _group
from mazeway.cli.loading import check_rules_used, describe_maze
from mazeway.files import Options
from mazeway.model import MazeSpec

COMMAND = [sys.executable, "-m", "mazeway"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell and signals")


@pytest.mark.parametrize(
    ("ends", "steps"),
    [
        ("--start 0,0 --goal 0,2 --goal 0,8", 2),
        ("--start 0,0 --goal 0,8 --goal 0,2", 2),
        ("--start 0,7 --start 0,0 --goal 0,8", 1),
        ("--start S --goal a --goal 0,8", 4),
        ("--start S --goal G --goal G", 6),
    ],
)
def test_repeated_ends_are_several_ends(run, ends, steps):
    status, out, _ = run(f"solve - --wall '#' --json {ends}", "S...a.G..\n#########")
    assert (status, json.loads(out)["steps"]) == (0, steps)


def test_repeated_ends_on_a_map_in_a_picture_and_in_tiles(run):
    near = "solve office.yaml --json --world --start 1.05,1.05 --goal 1.55,1.05 --goal 9.05,5.25"
    assert json.loads(run(near).out)["steps"] == 5
    picture = "solve maze.png --json --start 45,37 --goal 200,205"
    assert run(f"{picture} --goal 342,397").status == 0
    assert json.loads(run(f"{picture} --start 200,206").out)["steps"] == 1
    np.save("open.npy", np.zeros((900, 900), np.uint8))
    _, out, err = run("solve open.npy --json --memory 2MB --start 0,0 --goal 0,9 --goal 99,99")
    assert (json.loads(out)["steps"], "tile by tile" in err) == (9, True)


def test_an_end_that_is_skipped_is_named(run):
    assert (
        "goals skipped for being walls: 1, first (0, 0)"
        in run("solve maze.txt --goal 0,0 --goal 1,3").err
    )


def test_no_option_of_any_command_drops_a_value():
    options = [
        parameter
        for command in _group([]).commands.values()
        for parameter in command.params
        if isinstance(parameter, click.Option) and not parameter.is_flag
    ]
    assert len(options) > len(COMMANDS)
    assert [option.name for option in options if not option.multiple] == []


@pytest.mark.parametrize(
    "line",
    [
        "solve maze.txt --wall '#' --wall X",
        "solve maze.txt --limit 5 --limit 500",
        "solve maze.txt -a bfs -a dfs",
        "generate 9x9 -o a.txt -o b.txt",
        "batch maze.txt trips.csv -o a.csv -o b.csv",
    ],
)
def test_a_second_value_for_a_single_option_is_refused(run, line):
    status, _, err = run(line)
    assert (status, "is given 2 times" in err) == (2, True)


def test_two_outputs_cannot_share_a_name(run):
    assert run("solve maze.txt -o a.png --understood ./a.png").status == 2


@pytest.mark.parametrize("rule", ["--diagonal 1", "--cut-corners always"])
def test_a_rule_for_diagonals_needs_8_moves_in_tiles_too(run, rule):
    np.save("open.npy", np.zeros((900, 900), np.uint8))
    status, _, err = run(f"solve open.npy --memory 2MB --start 0,0 --goal 9,9 {rule}")
    assert (status, "add --moves 8" in err) == (2, True)


def test_another_kind_of_grid_is_not_taken_for_4_or_8_moves():
    header = MazeSpec((3, 3), moves="knight")
    assert "knight moves" in describe_maze(header)
    with pytest.raises(mazeway.MazeError, match="rules for diagonal steps"):
        check_rules_used(header, Options(cut_corners="one"))


@pytest.mark.parametrize("name", ["zarr.json", "c/0/0.csv", "route.json", "inner.zarr"])
def test_nothing_is_written_inside_a_store(run, name):
    run("convert maze.txt t.zarr")
    before = {path: path.read_bytes() for path in Path("t.zarr").rglob("*") if path.is_file()}
    status, _, err = run(f"convert t.zarr t.zarr/{name}")
    assert (status, "inside the store" in err) == (2, True)
    assert {p: p.read_bytes() for p in Path("t.zarr").rglob("*") if p.is_file()} == before


@pytest.mark.parametrize("error", [ZeroDivisionError("division by zero"), SystemExit(1)])
def test_an_unexpected_error_is_one_line_and_status_4(run, monkeypatch, error):
    def fail(*arguments, **options):
        raise error

    monkeypatch.setattr(mazeway.Solver, "solve", fail)
    status, _, err = run("solve maze.txt")
    assert (status, len(err.splitlines()), repr(error) in err) == (4, 2, True)
    monkeypatch.setenv("MAZEWAY_TRACEBACK", "1")
    assert "in fail" in run("solve maze.txt").err


def test_a_command_needs_no_second_thread(run, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "steps: 50" in run("solve maze.txt -a parallel").out


@posix
@pytest.mark.parametrize(
    ("ending", "status"),
    [(">&-", 0), ("2>&-", 0), (">&- 2>&-", 0), ("--goal 0,0 >&-", 1), ("--goal 99,99 2>&-", 2)],
)
def test_a_closed_stream_leaves_the_status_true(run, ending, status):
    done = subprocess.run(
        ["sh", "-c", f'"$@" solve maze.txt {ending}', "sh", *COMMAND],
        capture_output=True,
        check=False,
    )
    assert (done.returncode, b"Traceback" in done.stderr, b"cells" in done.stdout) == (
        status,
        False,
        False,
    )


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_for_the_answer_is_status_2(run):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*COMMAND, "solve", "maze.txt"], stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert (done.returncode, os.strerror(errno.ENOSPC) in done.stderr.decode()) == (2, True)


@posix
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_closed_pipe_is_status_141_while_watching_too(run, stream):
    reading, writing = os.pipe()
    os.close(reading)
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, stream: writing}
    done = subprocess.run([*COMMAND, "solve", "maze.txt", "--watch"], check=False, **streams)
    os.close(writing)
    assert done.returncode == 141


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
@pytest.mark.parametrize(
    "line", ["generate 40001x40001 -o out.zarr", "generate 3001x3001 -o out.csv"]
)
def test_a_signal_while_writing_leaves_nothing_behind(tmp_path, line, name):
    launch = f"import os, signal, sys; signal.signal(signal.{name}, signal.SIG_DFL); "
    launch += "os.execv(sys.argv[1], sys.argv[1:])"  # a shell's background job ignores signals
    command = [sys.executable, "-c", launch, *COMMAND, *line.split()]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        while not any(tmp_path.iterdir()) and process.poll() is None:
            time.sleep(0.001)
        process.send_signal(getattr(signal, name))
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == (130 if name == "SIGINT" else -getattr(signal, name))
    assert list(tmp_path.iterdir()) == []


def test_long_routes_after_short_ones_are_not_all_held(run):
    mazeway.save("long.npy", maze := mazeway.generate(201, 201, seed=1))
    route = mazeway.solve(maze)
    Path("trips.csv").write_text("1,1,1,1\n" * 4080 + "1,1,199,199\n" * 4000)
    tracemalloc.start()
    try:
        status = run("batch long.npy trips.csv -o answers.csv").status
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (status, peak < 4000 * route.cells.nbytes / 4) == (0, True)
    assert Path("answers.csv").read_text().count(f"found,{route.steps},") == 4000


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("solve maze.txt --goal 1, 3", "'3' was not expected. Type a cell with no space"),
        ("batch dem.tif hospitals.csv", "use --matrix"),
    ],
)
def test_a_common_slip_gets_advice(run, line, advice):
    status, _, err = run(line)
    assert (status, advice in err) == (2, True)
