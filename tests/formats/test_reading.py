"""Picking a format, and files that are not mazes at all."""

import io
import os
import re
import struct
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import mazeway
from mazeway import MazeError
from mazeway.formats.table import FORMATS, Format, begins
from mazeway.recognize.numbers import read_numbers
from tests.uploads import read_upload

MAP = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def npy_header(text):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text


def test_content_is_trusted_over_the_suffix(tmp_path):
    (tmp_path / "maze.png").write_text("S#G")
    (tmp_path / "maze.txt").write_bytes(npy([[0, 1, 0]]))
    for name in "maze.png", "maze.txt":
        assert mazeway.read(tmp_path / name).walls.tolist() == [[False, True, False]]


@pytest.mark.parametrize("dtype", [bool, "u1", ">i4", "f2", "f8"])
def test_an_array_of_any_type_and_order(dtype):
    grid = np.asfortranarray([[0, 1, 0], [0, 0, 1]], dtype)
    assert read_upload(npy(grid), "a").walls.tolist() == grid.astype(bool).tolist()


def test_an_array_has_ends_and_costs_as_a_typed_grid_does():
    maze = read_upload(npy([[2, 0], [1, 3]]), "a")
    assert (maze.start, maze.goal) == ((0, 0), (1, 1))
    assert read_upload(npy([[2, 7], [1, 3]]), "a", costs=True).costs.tolist() == [[2, 7], [1, 3]]


@pytest.mark.parametrize("text", [MAP, "\ufeff" + MAP.replace("\n", " \r\n\r\n"), MAP.upper()])
def test_a_moving_ai_map(text):
    maze = mazeway.parse(text)
    assert maze.walls.astype(int).tolist() == [[0, 0, 0, 1], [1, 1, 0, 0]]
    assert (maze.moves, maze.cut_corners, maze.start) == (8, "never", None)


def test_options_change_the_rules_and_the_walls():
    maze = mazeway.parse(MAP, moves=4, wall="@", radius=1)
    assert maze.moves == 4
    assert maze.walls.astype(int).tolist() == [[0, 0, 1, 1], [0, 0, 1, 1]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (bytes(range(256)), "neither UTF-8 text nor"),
        ("S.G".encode("utf-16"), "UTF-8"),
        ("╔═╗".encode("cp437"), "Save it again as UTF-8"),
        (b"<!DOCTYPE html><html><svg></svg></html>", "as PDF or PNG"),
        (npy([[0, 1], [0, 0]])[:-3], "cut off"),
        (npy([[0, 1], [0, 0]])[:30], "header"),
        (npy(np.array([[None]])), "object"),
        (npy(np.zeros((2, 2, 3))), "3 dimensions"),
        (npy(np.zeros((0, 2))), "(0, 2)"),
        (npy_header(b"{'descr':'<f8','fortran_order':False,'shape':(46341,46341)}"), "cut off"),
        (
            b"type octile\nheight 46341\nwidth 46341\nmap\n..\n..\n..\n",
            "46341 x 46341, but it has 3",
        ),
        (b"type octile\nheight 2\nwidth 3\nmap\n...\n..", "line 6: this row has 2 cells"),
        (b"type octile\nheight 1\nwidth 3\nmap\n.\x1b.", r"line 5: '\x1b' is not a terrain"),
        (b"type octile\nheight 2\n", "its header must have"),
        (b"version 1\n0\ta.map\t2\t2\t0\t0\t1\t1\t1.4", "mazeway batch"),
        (b"height 1\nwidth 1\nmap\n?", "not a terrain"),
        (b'{"width": 2, "tilewidth": 8, "layers": [{"data": [0, 1]}]}', "as Tiled writes it"),
        (b'{"defs": {}, "flags": ["a"], "levels": [{"layerInstances": []}]}', "as LDtk writes it"),
        (b'{"a":' + b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(MazeError, match=f"^{re.escape(str(tmp_path))}.bad.*{re.escape(cause)}"):
        mazeway.read(tmp_path / "bad")


def test_a_folder_and_a_missing_file(tmp_path):
    with pytest.raises(MazeError, match="folder"):
        mazeway.read(tmp_path)
    with pytest.raises(FileNotFoundError):
        mazeway.read(tmp_path / "missing.txt")


def test_an_option_that_the_format_cannot_heed_is_refused():
    with pytest.raises(MazeError, match="text: costs does not apply to a Moving AI map"):
        mazeway.parse(MAP, costs=True)


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs pipes with names")
def test_a_pipe_is_read_once():
    out, into = os.pipe()
    os.write(into, b"S.G")
    os.close(into)
    assert mazeway.read(f"/dev/fd/{out}").goal == (0, 2)
    os.close(out)


@pytest.mark.parametrize(
    "wall",
    [0, 0.0, False, "0", b"0", [0], (0, 7), {0}, ["0"], range(1), np.array(0), np.zeros(1),
     np.uint8(0), np.float32(0), np.False_],
    ids=repr,
)  # fmt: skip
def test_each_way_to_name_a_number_as_the_wall(wall):
    assert mazeway.parse("1 0 1\n1 0 1", wall=wall).walls.tolist() == [[False, True, False]] * 2


@pytest.mark.parametrize("wall", ["#~", b"#~", ["#", "~"], {"#", "~"}, np.array(["#", "~"])])
def test_each_way_to_name_characters_as_the_walls(wall):
    assert mazeway.parse("S#~[']G,, ..", wall=wall).walls.nonzero()[1].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *(({"wall": wall}, "wall is") for wall in ("", {0: 1}, [[0]], [None], object(), 1j)),
        ({"wall": np.zeros((2, 2))}, "wall is"),
        ({"wall": "1X"}, "'X', but this grid holds only numbers"),
        ({"world": "no"}, "True or False"),
        ({"costs": [[1]]}, "True or False"),
        ({"moves": "8"}, "moves is"),
        ({"radius": "1"}, "radius is"),
        ({"start": b"S"}, "start is"),
        ({"goal": object()}, "goal is"),
    ],
)
def test_a_keyword_that_cannot_be_used_is_refused(options, cause):
    with pytest.raises(MazeError, match=re.escape(cause)):
        read_upload(npy([[0, 1], [0, 0]]), "a", **options)


def test_a_wall_that_a_moving_ai_map_lacks_is_refused():
    with pytest.raises(MazeError, match="drawn with"):
        mazeway.parse(MAP, wall="#")


@pytest.mark.parametrize("file", [None, 3, b"a", [[0]], np.zeros((2, 2)), io.StringIO(), "a\0"])
def test_read_takes_only_a_path(file):
    with pytest.raises(MazeError, match="read takes a path"):
        mazeway.read(file)


def test_a_format_is_one_module_and_one_row(tmp_path, monkeypatch):
    def read(file, options):
        return read_numbers(np.frombuffer(file.read()[3:], np.uint8)[None], options)

    def write(path, maze, route, corners):
        path.write_bytes(b"ROW" + maze.walls.tobytes())

    monkeypatch.setitem(sys.modules, "mazeway.formats.row", SimpleNamespace(read=read, write=write))
    table = Format("row", "row", begins(b"ROW"), suffixes=(".row",)), *FORMATS
    for user in "reading", "saving":
        monkeypatch.setattr(f"mazeway.formats.{user}.FORMATS", table)
    mazeway.save(path := tmp_path / "a.row", [[0, 1, 0]])
    maze = mazeway.read(path, moves=8, start=(0, 0))
    assert (maze.walls.tolist(), maze.moves, maze.start) == ([[False, True, False]], 8, (0, 0))
    with pytest.raises(MazeError, match=r"a\.row: where is the goal"):
        mazeway.solve(maze)
