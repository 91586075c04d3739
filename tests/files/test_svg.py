"""An SVG is drawn as a browser draws it, or is refused. It never loads another file.

These tests call the renderer directly, with no child process.
"""

import base64
import socket

import numpy as np
import pytest
from PIL import Image

from mazeway import MazeError
from mazeway.files.svg import render
from tests.recognize.picture.drawing import encoded

WALL = np.zeros((20, 20), bool)
WALL[8:12] = True


def svg(body, before=""):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'{before}<svg {names} viewBox="0 0 20 20">{body}</svg>'.encode()


def line(attributes=""):
    return f'<path id="w" class="w" d="M0 10H20" stroke-width="4" {attributes}/>'


def styled(css):
    return f"<style>{css}</style><g>{line()}</g>"


def embedded(kind, content):
    link = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return f'<image width="20" height="20" href="{link}"/>'


def dark_pixels(file):
    grey, alpha = np.moveaxis(np.asarray(render(file, 20).convert("LA")), 2, 0)
    return (grey < 128) & (alpha > 128)


PICTURE = Image.fromarray(~WALL).convert("RGB")
TURNED = Image.Exif()
TURNED[0x0112] = 6
HTML = '<div xmlns="http://www.w3.org/1999/xhtml" style="background: black; height: 4px"/>'
DRAWN = [
    styled(":root { --c: black } .w { stroke: var(--c) }"),
    styled("svg { --r: 0; --c: rgb(var(--r), 0, 0) } .w { stroke: var(--c, white) }"),
    styled(".w { stroke: light-dark(black, white) }"),
    styled("@media screen { .w { stroke: black } } @media print { .w { stroke: none } }"),
    styled("path:not(.other):nth-child(1) { stroke: black }"),
    styled("[class^=w] { STROKE: CurrentColor }"),
    styled(".w { stroke: black !important } #w { stroke: none } .w:hover { animation: a 1s }"),
    styled("@font-face { font-family: a } .w { stroke: black; cursor: pointer; transform: none }"),
    styled(".w { stroke: black; stroke: } #w { stroke: null }"),
    line('stroke="black" style="stroke: undefined"'),
    '<style type="text/less">.w { stroke: none }</style>' + line('stroke="black"'),
    line('stroke="var(--c, black)" clip-path="url(#missing)"'),
    line('stroke="black" requiredFeatures="any" systemLanguage="en-US" stroke-opacity="null"'),
    line('stroke="black"') + '<script/><rect width="0"/><text font-size="1rem">.</text>',
    '<foreignObject requiredExtensions="editor"><data/></foreignObject>' + line('stroke="black"'),
    embedded("bmp", encoded(PICTURE, "BMP")),
    embedded("jpeg", encoded(PICTURE.rotate(90), "JPEG", exif=TURNED)),
    embedded("svg+xml", svg(styled(":root { --c: black } .w { stroke: var(--c) }"))),
]
REFUSED = {
    "var": styled("g { --c: black } .w { stroke: var(--c, white) }"),
    "@import": styled('@import "data:text/css,.w{stroke:black}";'),
    "@layer": styled("@layer base { .w { stroke: black } }"),
    "@media": styled("@media (min-width: 1px) { .w { stroke: black } }"),
    "stroke: black": styled("g { .w { stroke: black } }"),
    "oklch": styled(".w { stroke: oklch(0 0 0) }"),
    "animation": styled("@keyframes a { to { stroke: black } } .w { animation: a 0s forwards }"),
    "width": "<style>rect { width: 20px; height: 4px }</style><rect/>",
    "calc": '<rect width="calc(20px)" height="4"/>',
    "rem": line('stroke="black" stroke-dasharray="9rem 1rem"'),
    "pathLength": line('stroke="black" stroke-dasharray="1" pathLength="1"'),
    "vector-effect": line('stroke="black" vector-effect="non-scaling-stroke"'),
    "#missing": line('stroke="black" filter="url(#missing)"'),
    "script": line() + '<script>w.style.stroke = "black"</script>',
    "set": f'<g><set attributeName="stroke" to="black"/>{line()}</g>',
    "foreignObject": f'<foreignObject width="20" height="4">{HTML}</foreignObject>',
    "symbol": '<symbol id="s" y="8"><rect width="20" height="4"/></symbol><use href="#s"/>',
    "2rem": '<text y="20" font-size="2rem">████</text>',
}


@pytest.mark.parametrize("body", DRAWN, ids=range(len(DRAWN)))
def test_a_wall_that_resvg_alone_would_leave_out_is_drawn(body):
    assert np.array_equal(dark_pixels(svg(body)), WALL)


@pytest.mark.parametrize("cause", REFUSED)
def test_a_wall_that_cannot_be_drawn_is_refused_by_name(cause):
    with pytest.raises(MazeError, match=cause):
        render(svg(REFUSED[cause]), 20)


def test_light_walls_keep_their_dark_background():
    file = svg(styled("svg { background: black } .w { stroke: white }"))
    assert np.array_equal(dark_pixels(file), ~WALL)


@pytest.fixture(params=["path", "relative", "file", "http"])
def outside(request, tmp_path, monkeypatch):
    """The name of a picture outside the SVG. Nothing may have called on the server."""
    PICTURE.save(path := tmp_path / "secret.png")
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
        ("", '<style>@import "{}";</style>'),
        ("", '<g style="filter: url({})"/>'),
        ('<?xml-stylesheet href="{}"?>', ""),
        ('<!DOCTYPE svg [<!ENTITY e "{}">]>', '<image href="&e;"/>'),
        ('<!DOCTYPE svg [<!ENTITY e SYSTEM "{}">]>', "<text>&e;</text>"),
    ],
)
def test_an_svg_that_draws_another_file_is_refused(before, body, outside):
    file = svg(body.format(outside), before.format(outside))
    for each in file, svg(embedded("svg+xml", file)):
        with pytest.raises(MazeError, match=r"never loaded|cannot be drawn|damaged"):
            render(each, 20)


def test_a_doctype_is_not_loaded(outside):
    file = svg(line('stroke="black"'), f'<!DOCTYPE svg SYSTEM "{outside}">')
    assert np.array_equal(dark_pixels(file), WALL)
