"""Files of sites that the command does not read."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("name", ["sites.gpkg", "SITES.SHP"])
@pytest.mark.parametrize(
    "command",
    [
        "solve hills.asc --start 0,0 --goal {}",
        "solve hills.asc --start 0,0 --goal 1,1 --avoid {}",
        "batch hills.asc {} --matrix",
    ],
)
def test_other_gis_files_are_refused_with_a_way_to_convert_them(run, command, name):
    Path(name).write_bytes(b"SQLite format 3\0\xff")
    status, _, err = run(command.format(name))
    assert status == 2
    assert f"{name}: sites are read only from GeoJSON and CSV. Convert" in err


def test_a_waypoint_may_be_a_file_of_one_site(run):
    Path("room.txt").write_text("S..G\n....\n....\n")
    Path("one.csv").write_text("row,col\n2,1\n")
    assert "steps: 7" in run("solve room.txt --via one.csv").out
    Path("two.csv").write_text("row,col\n2,1\n2,2\n")
    assert "marks 2 cells" in run("solve room.txt --via two.csv").err
    Path("sites.gpkg").write_bytes(b"SQLite format 3\0")
    assert "only from GeoJSON and CSV" in run("solve room.txt --via sites.gpkg").err
    run("solve room.txt --via one.csv -o one.csv")
    assert Path("one.csv").read_text() == "row,col\n2,1\n"


@pytest.mark.parametrize(
    "line",
    [
        "convert maze.txt one.csv --goal one.csv",
        "solve maze.txt --avoid one.csv -o one.csv",
        "distances maze.txt --start one.csv --sources one.csv",
        "batch maze.txt one.csv --matrix -o one.csv",
        "solve half-explored.yaml --avoid office.yaml -o office.png",
        "solve half-explored.yaml --avoid office.yaml --understood office.png",
    ],
)
def test_no_file_that_a_command_reads_is_replaced(run, line):
    Path("one.csv").write_text("row,col\n1,3\n")
    assert "this is an input" in run(line).err
