"""Cells to avoid, snapping, poses and schedules, on the command."""

import json
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image
from shapely.affinity import rotate

LEVEL = "#######\n#S.m.G#\n#.###.#\n#.....#\n#######\n"
ROBOT = "solve office.yaml --world --goal 9.05,5.25 --radius 0.2"


@pytest.fixture(autouse=True)
def files(run):
    Path("level.txt").write_text(LEVEL)
    Path("swap.csv").write_text("1,1,1,5\n1,5,1,1\n")


@pytest.mark.parametrize("avoid", ["m", "1,3", "1,2 --avoid 1,1", "cells.csv"])
def test_solve_and_distances_keep_off_what_is_to_be_avoided(run, avoid):
    Path("cells.csv").write_text("row,col\n1,3\n")
    assert "steps: 8" in run(f"solve level.txt --wall '#' --avoid {avoid}").out
    assert run(f"distances level.txt --wall '#' --avoid {avoid} -o far.npy").status == 0
    assert np.load("far.npy")[1, 5] == 8


def test_a_batch_takes_what_solve_does(run):
    Path("trips.csv").write_text("1,1,1,5\n0,1,3,1\n1,3,1,5\n")
    batch = "batch level.txt trips.csv --wall '#' --avoid m --snap 1 --limit 4"

    def answers(line):
        return [row.split(",")[4:6] for row in run(line).out.split()[1:]]

    assert answers(batch) == [["over-limit", ""], ["found", "2"], ["found", "2"]]
    assert answers(f"{batch} --nearest")[0] == ["nearest", "4"]
    lines = map(json.loads, run(f"{batch} --json").out.splitlines())
    assert [line.get("snapped", False) for line in lines] == [False, True, False]


def test_a_robot_snaps_out_of_its_margin_and_gets_poses(run):
    assert run(f"{ROBOT} --start 0.45,1.05").status == 1
    result = run(f"{ROBOT} --start 0.45,1.05 --snap 0.3 --soft 0.3 --poses 0.5 -o a.csv -o a.json")
    assert "nearest open cell" in result.err
    poses = np.loadtxt("a.csv", delimiter=",", skiprows=1)
    assert poses == pytest.approx(np.array(json.loads(Path("a.json").read_text())["poses"]))
    assert poses[-1, :2].tolist() == [9.05, 5.25]
    assert 0.35 < np.hypot(*np.diff(poses[:, :2], axis=0).T).max() <= 0.5 + 1e-9
    assert "x,y,yaw" in run(f"{ROBOT} --start 1.05,1.05 --poses 2").out


def test_a_keep_out_map_is_heeded_and_never_replaced(run):
    Image.new("L", (1, 12)).save("zone.png")
    settings = "image: zone.png\nresolution: 0.5\norigin: [4, 0, 0]\nnegate: 0\nfree_thresh: 0.2"
    Path("zone.yaml").write_text(settings)
    result = run(f"{ROBOT} --start 1.05,1.05 --avoid zone.yaml")
    assert (result.status, "cells to avoid" in result.out) == (1, True)
    assert run(f"{ROBOT} --start 1.05,1.05 --avoid zone.yaml -o zone.png").status == 2


def test_agents_move_together_in_every_format(run):
    together = "batch level.txt swap.csv --wall '#' --together --seconds 0.05"
    result = run(f"{together} --json")
    report = json.loads(result.out)
    assert (result.status, report["lower_bound"], report["cells"][-1]) == (0, 8, [[1, 5], [1, 1]])
    assert run(f"{together} -o plan.csv").status == run(f"{together} -o plan.gif").status == 0
    table = np.loadtxt("plan.csv", int, delimiter=",", skiprows=1)
    assert table[:2].tolist() == [[0, 0, 1, 1], [0, 1, 1, 5]]
    with Image.open("plan.gif") as picture:
        assert picture.n_frames > 8
    stuck = run(f"{together} --avoid 3,3")
    assert (stuck.status, "cannot get past" in stuck.err) == (1, True)
    assert run(f"{together} --timeout 0").status == 5


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("batch level.txt swap.csv --seconds 2", "--seconds can be used only with --together"),
        ("batch level.txt swap.csv --together --limit 3", "--limit"),
        ("batch level.txt swap.csv --together --matrix", "--matrix"),
        ("batch level.txt swap.csv --together --agents 3", "--agents is 3"),
        ("batch level.txt swap.csv --together -o a.png", ".csv, .gif, .json"),
        ("batch level.txt swap.csv --together -o swap.csv", "swap.csv"),
        ("solve level.txt --poses 1", "world positions"),
        ("solve level.txt --unknown open", "--unknown does not apply"),
        ("solve level.txt --avoid q", "--avoid is 'q'"),
        ("solve level.txt --snap -1", "--snap is -1"),
    ],
)
def test_what_cannot_work_is_refused_by_name(run, line, message):
    result = run(f"{line} --wall '#'")
    assert (result.status, message in result.err) == (2, True), result.err


@pytest.mark.parametrize(
    ("ends", "advice", "added"),
    [
        ("--start 1,1 --goal 9,5", "--world", "--world"),
        ("--world --start 0.45,1.05 --goal 9,5 --radius 0.2", "--snap", "--snap 0.3"),
    ],
)
def test_the_advice_on_a_blocked_end_of_a_map_leads_to_a_route(run, ends, advice, added):
    status, _, err = run(f"solve office.yaml {ends}")
    assert (status, f"add {advice}" in err) == (1, True)
    assert run(f"solve office.yaml {ends} {added}").status == 0


def test_a_heat_map_takes_pixels(run):
    assert run("distances maze.txt -o heat.png --pixels 420").status == 0
    with Image.open("heat.png") as picture:
        assert picture.width == 420
    assert run("distances maze.txt -o heat.npy --pixels 420").status == 2


def test_the_whole_robot_keeps_off_a_keep_out_map_and_passes_its_waypoint(run):
    Image.new("L", (1, 1)).save("zone.png")
    settings = "image: zone.png\nresolution: 0.33\norigin: [5.61, 2.92, 0.5]\nnegate: 0"
    Path("zone.yaml").write_text(f"{settings}\nfree_thresh: 0.2")
    zone = rotate(shapely.box(5.61, 2.92, 5.94, 3.25), 0.5, (5.61, 2.92), use_radians=True)
    line = f"{ROBOT} --start 1.05,1.05 --via 2.55,4.25 --smooth --poses 5 --json"
    assert shapely.LineString(json.loads(run(line).out)["points"]).distance(zone) < 0.2
    report = json.loads(run(f"{line} --avoid zone.yaml").out)
    for points in report["points"], report["corner_points"], np.array(report["poses"])[:, :2]:
        assert shapely.LineString(points).distance(zone) >= 0.2
        assert np.isclose(points, (2.55, 4.25)).all(axis=1).any()
    inside = run(f"{ROBOT} --start 5.7,3.05 --avoid zone.yaml")
    assert (inside.status, "area to avoid" in inside.out) == (1, True)
