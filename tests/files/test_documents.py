"""PDF, SVG and HEIC, which come through the libraries of the [documents] and [heic] extras."""

import base64
from pathlib import Path

import numpy as np
import pytest

import mazeway
from mazeway import MazeError
from mazeway.files import child
from mazeway.files.documents import LONGER_SIDE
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


def pdf_of_nested_forms(levels):
    """Each form draws the next one ten times."""
    first = "/Resources<</XObject<</F 5 0 R>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R{first}>>",
    ]
    for level in range(levels + 1):
        content = "/F Do " * 10 if level < levels else "0 0 50 50 re f"
        inner = f"/Resources<</XObject<</F {level + 5} 0 R>>>>"
        facts = f"/Subtype/Form/BBox[0 0 99 99]{inner}/Length {len(content)}"
        objects.append(f"<<{facts}>>stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


SQUARE = '<rect width="200" height="300" {}/>'
MASKS = "".join(
    f'<mask id="m{each}">'
    + SQUARE.format(f'fill="white" mask="url(#m{(each + 1) % 3})"')
    + "</mask>"
    for each in range(3)
)
PATTERN = '<pattern id="p" width="9000" height="9000" patternUnits="userSpaceOnUse">{}</pattern>'
EXHAUSTING = {
    "groups": svg("<g>" * 900 + MAZE + "</g>" * 900),
    "masks": svg(MASKS + SQUARE.format('mask="url(#m0)"')),
    "pattern": svg(PATTERN.format('<circle r="20000"/>') + SQUARE.format('fill="url(#p)"')),
    "filter": svg(
        '<filter id="f"><feMorphology radius="50"/></filter>' + SQUARE.format('filter="url(#f)"')
    ),
    "forms": pdf_of_nested_forms(12),
}


@pytest.mark.parametrize("kind", EXHAUSTING)
def test_a_file_that_would_crash_or_exhaust_its_renderer_is_refused(kind, monkeypatch, capfd):
    monkeypatch.setattr(child, "SECONDS", 0.7)
    with pytest.raises(MazeError, match=r"past the limit|crashed|nested too deeply"):
        read_upload(EXHAUSTING[kind], "maze")
    assert capfd.readouterr() == ("", "")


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
def test_without_the_extra_the_message_names_it(file, monkeypatch, tmp_path):
    for library in "pypdfium2", "resvg_py", "pillow_heif":
        (tmp_path / f"{library}.py").write_text("raise ModuleNotFoundError")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(
        MazeError, match=rf"needs the \[{'heic' if file is HEIC else 'documents'}\]"
    ):
        read_upload(file, "maze")
