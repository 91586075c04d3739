"""PDF, SVG and HEIC, which come through the libraries of the [documents] extra."""

import base64
import socket
import sys
from pathlib import Path

import numpy as np
import pytest

import mazeway
from mazeway import MazeError
from mazeway.files import File
from mazeway.files.documents import LONGER_SIDE, draw_svg
from tests.recognize.picture.drawing import assert_solves, drawn, encoded, steps_through, walls_of
from tests.uploads import read_upload

WALLS = walls_of(6)
HEIC = (Path(__file__).parent / "made/lying.heic").read_bytes()
"""`WALLS`, stored on its side with the turn that sets it upright, as a phone does."""

RUNS = np.argwhere(np.diff(WALLS, axis=1, prepend=False, append=False)).reshape(-1, 4).tolist()
PATH = "".join(f"M{left} {row}H{right}v1H{left}z" for row, left, _, right in RUNS)
MAZE = f'<path transform="translate(30 30)" d="{PATH}"/>'


def svg(body=MAZE, before="", size='viewBox="0 0 200 300"'):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{before}<svg {names} {size}>{body}</svg>".encode()


def pdf(*pages):
    first, *others = (drawn(walls, margin=30).convert("1") for walls in pages)
    return encoded(first, "PDF", save_all=True, append_images=others)


def embedded(kind, content):
    link = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return f'<image width="200" height="200" href="{link}"/>'


def assert_solves_enlarged(maze, walls, longer_side):
    steps = mazeway.solve(maze).steps * longer_side / LONGER_SIDE
    assert steps == pytest.approx(steps_through(walls), rel=0.05)


def test_a_pdf_is_read_at_its_first_page_or_the_one_asked_for():
    other = walls_of(9, seed=2)
    first, second = (read_upload(pdf(WALLS, other), "a.pdf", page=page) for page in (None, 2))
    assert_solves_enlarged(first, WALLS, len(WALLS) + 60)
    assert_solves_enlarged(second, other, len(other) + 60)
    assert first.source.summary.startswith("page 1 of 2 of a PDF")


@pytest.mark.parametrize(
    "file, message", [(pdf(WALLS), "last page is 1"), (svg(), "page does not apply")], ids=["", ""]
)
def test_a_page_that_is_not_there_is_refused(file, message):
    with pytest.raises(MazeError, match=message):
        read_upload(file, "maze", page=2)


@pytest.mark.parametrize(
    "before, size",
    [
        ("", 'viewBox="0 0 200 300"'),
        ('\ufeff<?xml version="1.0"?>\r\n<!-- a > b -->', 'width="200" height="300"'),
        ('\n<!DOCTYPE svg [<!ENTITY w "2in">]>', 'width="&w;" height="3in" viewBox="0 0 200 300"'),
    ],
)
def test_an_svg_is_read_however_it_opens_and_states_its_size(before, size):
    assert_solves_enlarged(read_upload(svg(MAZE, before, size), "a"), WALLS, 300)


def test_an_svg_may_embed_a_picture_reuse_its_parts_and_link_to_a_page():
    body = embedded("png", encoded(drawn(WALLS, margin=30)))
    body = f'<defs><g id="m">{body}</g></defs><a href="about.html"><use xlink:href="#m"/></a>'
    assert_solves_enlarged(read_upload(svg(body), "a"), WALLS, 300 * (len(WALLS) + 60) / 200)


@pytest.fixture(params=["path", "relative", "file", "http"])
def outside(request, tmp_path, monkeypatch):
    """The name of a picture outside the SVG. Nothing may have called on the server."""
    drawn(WALLS).save(path := tmp_path / "secret.png")
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/secret.png"
        yield {"path": path, "relative": path.name, "file": path.as_uri(), "http": url}[
            request.param
        ]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "before, body",
    [
        ("", '<image width="200" height="200" href="{}"/>'),
        ("", '<image width="200" height="200" xlink:href="{}"/>'),
        ("", '<filter id="f"><feImage href="{}"/></filter>'),
        ("", '<use href="{}#maze"/>'),
        ('<!DOCTYPE svg [<!ENTITY e "{}">]>', '<image href="&e;"/>'),
        ('<!DOCTYPE svg [<!ENTITY e SYSTEM "{}">]>', "<text>&e;</text>"),
    ],
)
def test_an_svg_that_draws_another_file_is_refused(before, body, outside):
    with pytest.raises(MazeError, match=r"never loaded|damaged"):
        read_upload(svg(body.format(outside), before.format(outside)), "a.svg")


def test_no_inner_svg_style_or_doctype_loads_anything(outside):
    inner = svg(f'<image width="200" height="200" href="{outside}"/>')
    style = f'<style>@import "{outside}";</style><g filter="url({outside})"/>'
    file = svg(embedded("svg+xml", inner) + style, f'<!DOCTYPE svg SYSTEM "{outside}">')
    assert draw_svg(File("a.svg", file)).getbbox() is None


def test_a_heic_is_turned_as_its_camera_says():
    maze = read_upload(HEIC, "a.heic")
    assert np.mean(maze.walls == WALLS) > 0.98
    assert_solves(maze, WALLS)


FILES = pytest.mark.parametrize("file", [pdf(WALLS), svg(), HEIC], ids=["PDF", "SVG", "HEIC"])


@FILES
def test_a_file_that_is_cut_off_is_one_error(file, capfd):
    with pytest.raises(MazeError, match="cut off"):
        read_upload(file[: len(file) // 2], "half")
    assert not capfd.readouterr().err


@FILES
def test_without_the_extra_the_message_names_it(file, monkeypatch):
    for library in "pypdfium2", "resvg_py", "pi_heif":
        monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(MazeError, match=r"needs the \[documents\] extra"):
        read_upload(file, "maze")
