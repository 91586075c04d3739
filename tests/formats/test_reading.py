"""Picking a format, and files that are not mazes at all."""

import io
import os
import re
import struct

import numpy as np
import pytest

import mazeway
from mazeway import MazeError
from mazeway.formats.reading import read_upload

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
    assert maze.walls.astype(int).tolist() == [[0, 0, 0, 1], [1, 1, 1, 0]]
    assert (maze.moves, maze.cut_corners, maze.start) == (8, "never", None)


def test_options_change_the_rules_and_the_walls():
    maze = mazeway.parse(MAP, moves=4, wall="@", radius=1)
    assert maze.moves == 4
    assert maze.walls.astype(int).tolist() == [[0, 0, 1, 1], [0, 0, 0, 1]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (bytes(range(256)), "neither UTF-8 text nor"),
        ("S.G".encode("utf-16"), "UTF-8"),
        ("╔═╗".encode("cp437"), "Save it again as UTF-8"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0"/></svg>', "as PNG"),
        (npy([[0, 1], [0, 0]])[:-3], "cut off"),
        (npy([[0, 1], [0, 0]])[:30], "header"),
        (npy(np.array([[None]])), "object"),
        (npy(np.zeros((2, 2, 3))), "(2, 2, 3)"),
        (npy(np.zeros((0, 2))), "(0, 2)"),
        (npy_header(b"{'descr':'<f8','fortran_order':False,'shape':(46341,46341)}"), "cut off"),
        (
            b"type octile\nheight 46341\nwidth 46341\nmap\n..\n..\n..\n",
            "46341 x 46341, but it has 3",
        ),
        (b"type octile\nheight 2\nwidth 3\nmap\n...\n..", "line 6: this row has 2 cells"),
        (b"type octile\nheight 1\nwidth 3\nmap\n.\x1b.", r"line 5: '\x1b' is no terrain"),
        (b"type octile\nheight 2\n", "its header must have"),
        (b"version 1\n0\ta.map\t2\t2\t0\t0\t1\t1\t1.4", "mazeway batch"),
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
    with pytest.raises(MazeError, match="--costs does not apply to a Moving AI map"):
        mazeway.parse(MAP, costs=True)


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs pipes with names")
def test_a_pipe_is_read_once():
    out, into = os.pipe()
    os.write(into, b"S.G")
    os.close(into)
    assert mazeway.read(f"/dev/fd/{out}").goal == (0, 2)
    os.close(out)
