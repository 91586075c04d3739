"""Scenarios and tables of queries."""

import re

import numpy as np
import pytest

import mazeway
from mazeway import Maze, MazeError
from mazeway.files import File
from mazeway.formats.queries import read_queries

MAZE = Maze(np.zeros((3, 5)))


def queries(text, maze=MAZE):
    return read_queries(File("q", text.encode()), maze)


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2,4",
        "0 1  2 4\n\n",
        "\ufeffMy trips;;;\r\n0;1;2;4\r\n;;;\r\n",
        '"0"\t"1"\t2.0\t4',
        "# row, col, row, col\n0, 1, 2, 4,",
        "id,Goal Row,Goal Col,start_row,start_col,note\n7,2,4,0,1,first",
        "sx,sy,gx,gy\n1,0,4,2",
        "# x1,y1,x2,y2\n1,0,4,2",
        "x1,y1,x2,y2\n1,0,4,2",
        "Easting (from),Northing (from),Easting (to),Northing (to)\n1,0,4,2",
        "0,000\t1,000\t2,000\t4,000",
        "0.000e+00 1.000e+00 2.000e+00 4.000e+00",
        "# sx,sy,gx,gy\n1.000e+00 0.000e+00 4.000e+00 2.000e+00",
        "# Trips\n# x, y, x, y\n1,0,4,2",
        "Exported 2024-03-01 10:30\nVersion 2 of 3 trips here\n0,1,2,4",
        "sr,sc,gr,gc,note\n0,1,2,4,left; up; right; down",
        "note;sr;sc;gr;gc\nleft, up, right, down;0;1,0;2;4",
        "version 0\n0 a.map 1 0 4 2 3.83",
        "version 0\n0 a.map 5 3 1 0 4 2 3.83",
        "0 a.map 1 0 4 2 3.83",
        "version 1\n0\tmy maps/a.map\t5\t3\t1\t0\t4\t2\t3.83",
        "version 1.0\n0 a.map 5 3 1 0 4 2 3.83\n",
    ],
)
def test_one_query_in_each_way_of_writing_it(text):
    found = queries(text)
    assert (found.starts.tolist(), found.goals.tolist()) == ([[0, 1]], [[2, 4]])


def test_a_scenario_for_several_maps_gives_this_maps_problems(tmp_path):
    mazeway.save(tmp_path / "b.map", MAZE)
    text = "version 1\n0 x/a.map 9 9 8 8 0 0 1\n0 x/b.map 5 3 1 0 4 2 3.83"
    found = queries(text, mazeway.read(tmp_path / "b.map"))
    assert (found.lines, found.published.tolist()) == ([3], [3.83])
    assert found.summary == "1 problem for other maps skipped"


def test_lines_may_differ_in_their_separators():
    found = queries("0 0 2 4\n2 0 0 4\n1,1,1,3")
    assert (found.goals.tolist(), found.summary) == ([[2, 4], [0, 4], [1, 3]], "")


def test_what_is_not_used_is_named():
    found = queries("My trips\nid,sr,sc,gr,gc\n# 1,0,0,1,1\n2,0,1,2,4")
    assert found.summary == "2 lines of titles or comments skipped, the column 'id' skipped"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "q: it holds no queries"),
        ("0,0,1,1\n\n0,0,4,2", "line 3: goal (4, 2) is outside"),
        ("0,0,1,1\n0,0,1", "line 2: it has 3 fields"),
        ("(0,0) to (1,1)\n0,0,1,1", "line 1: it has 3 fields"),
        ("0|0|1|1\n0,0,1,1", "line 1: it has 1 field"),
        ("from 0 0 to 1 1\n0,0,1,1", "line 1: it has 6 fields"),
        ("sr,sc,gr,gc\na,b,c,1\n0,0,1,1", "line 2: 'a' is not a number"),
        ("7,0,0,1,1", "line 1: it has 5 fields"),
        ("0,0,1,1\n0,0,one,1", "line 2: 'one' is not a number"),
        ("0,0,1,1\n#REF!,0,1,1", "line 2: '#REF!' is not a number"),
        ("version 1\n\x0b", "no queries"),
        ("0,0.5,1,1", "line 1: a cell is two integers"),
        ("0,0,inf,1", "line 1: every number must be finite"),
        ("0\t1,000\t1\t1", "line 1: '1,000' may be thousands"),
        ("0;1.000;1;1", "line 1: '1.000' may be thousands"),
        ("a,b,c,d\n0,0,1,1", "line 1: the heading must name"),
        ("version 1\n0 a.map 5 3 1 0 4", "line 2: a problem has 9 fields"),
        ("version 1\n0 a.map 3 5 1 0 2 2 1", "line 2: this problem is for a map of 5 x 3"),
    ],
)
def test_a_bad_row_is_named_by_its_line(text, cause):
    with pytest.raises(MazeError, match=re.escape(cause)):
        queries(text)
