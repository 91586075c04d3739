"""Drawings of hexagons, floors, volumes, links and seams, held to geometry worked out by hand."""

import io
import math
import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PIL import Image
from rich.console import Console
from scipy import ndimage

import mazeway
from mazeway import Maze
from mazeway.show import palette
from mazeway.show.heat import heat_map
from mazeway.show.picture import render
from mazeway.show.svg import svg
from mazeway.show.watch import play_search
from tests.graph_oracle import HEXAGONS

ROOT_3 = math.sqrt(3)


def where(image, colour):
    return (np.asarray(image.convert("RGB")) == colour).all(axis=2)


def blobs(image, colour):
    """Return the centre `(y, x)` of each patch of a colour, from the left."""
    labels, count = ndimage.label(mask := where(image, colour))
    centres = ndimage.center_of_mass(mask, labels, range(1, count + 1))
    return np.reshape(sorted(centres, key=lambda centre: centre[::-1]), (-1, 2))


def centre_of(kind, row, col):
    """Red Blob Games' hexagon to pixel, as `(y, x)`, for neighbours that are 1 apart."""
    line, place = (col, row) if kind.endswith("q") else (row, col)
    place += line / 2 if kind == "hex-axial" else line % 2 / (2 if "odd" in kind else -2)
    return np.array([line * ROOT_3 / 2, place])[:: -1 if kind.endswith("q") else 1]


def one_wall(shape, cell):
    walls = np.zeros(shape, bool)
    walls[cell] = True
    return walls


@pytest.mark.parametrize("kind", HEXAGONS)
def test_a_hexagon_is_drawn_in_its_place_with_its_own_area_and_corners(kind):
    def wall_at(cell):
        return np.argwhere(where(render(Maze(one_wall((4, 5), cell), moves=kind)), palette.WALL))

    first = wall_at((0, 0)).mean(axis=0)
    for cell in (1, 0), (0, 1), (2, 3), (3, 4):
        pixels = wall_at(cell)
        assert pixels.mean(axis=0) - first == pytest.approx(48 * centre_of(kind, *cell), abs=1)
        assert len(pixels) == pytest.approx(46**2 * ROOT_3 / 2, rel=0.03)  # inside its outline
        sides = np.ptp(pixels, axis=0)[:: -1 if kind.endswith("q") else 1]
        assert sides == pytest.approx([46 * 2 / ROOT_3, 46], abs=2.5)


@pytest.mark.parametrize("kind", HEXAGONS)
def test_an_svg_has_a_regular_hexagon_for_each_cell(kind):
    paths = ET.fromstring(svg(Maze(one_wall((3, 4), (1, 2)), moves=kind))).findall("{*}path")
    outlines = {
        path.get("fill"): [
            np.reshape(list(map(float, re.findall(r"[-.\d]+", part))), (6, 2)).cumsum(axis=0)
            for part in path.get("d").split("z")[:-1]
        ]
        for path in paths
    }
    [wall], floor = outlines[palette.css(palette.WALL)], outlines[palette.css(palette.FLOOR)]
    assert len(floor) == 11
    assert np.linalg.norm(wall - wall.mean(axis=0), axis=1) == pytest.approx(1 / ROOT_3, abs=0.005)
    apart = (wall - floor[0]).mean(axis=0)[::-1]
    firsts = [centre_of(kind, 1, 2) - centre_of(kind, *cell) for cell in [(0, 0), (0, 1)]]
    assert any(apart == pytest.approx(each, abs=0.005) for each in firsts)


def test_floors_lie_side_by_side():
    walls = np.zeros((3, 5, 5), bool)
    walls[0, 0, 0] = walls[1, 2, 0] = walls[2, 4, 0] = True
    image = render(Maze(walls, moves=4))
    floors, marks = blobs(image, palette.FLOOR), blobs(image, palette.WALL)
    cell = math.sqrt(where(image, palette.WALL).sum() / 3)
    assert len(floors) == 3
    assert np.diff(marks[:, 0]) == pytest.approx(2 * cell)
    assert np.diff(marks[:, 1]).min() > 5 * cell
    assert np.diff(marks[:, 1], 2) == pytest.approx(0)


def test_a_volume_is_seen_along_each_axis():
    def starts(cell):
        return blobs(render(Maze(np.zeros((4, 5, 6)), moves=6, start=cell)), palette.START)

    origin = starts((0, 0, 0))
    moved = starts((1, 2, 3)) - origin
    assert (moved / moved[0, 0] * 2).round(1).tolist() == [[2, 3], [1, 3], [2, 1]]


def test_a_line_of_sight_is_darker_the_more_walls_it_meets():
    walls = np.zeros((4, 1, 3), bool)
    walls[:1, 0, 1] = walls[:3, 0, 2] = True
    maze = Maze(walls, moves=6)
    [(y, x), *_] = blobs(render(maze.replace(start=(0, 0, 0))), palette.START).astype(int)
    greys = np.asarray(render(maze).convert("L"))[y, x : x + 3 * 48 : 48]
    assert greys[0] == 255 > greys[1] > greys[2]


WALL_BETWEEN = np.array([[0, 1, 1, 1, 0]] * 3)
JUMPS = {
    "link": Maze(WALL_BETWEEN, links=[((1, 0), (1, 4))]),
    "seam": Maze(WALL_BETWEEN, wrap=(False, True), allow=lambda a, b: (a[0] == 1) | (a[1] == b[1])),
    "leap": Maze(WALL_BETWEEN, moves=[(1, 0), (0, 4)]),
}


@pytest.mark.parametrize("maze", JUMPS.values(), ids=JUMPS)
def test_a_jump_is_no_line_across_the_walls(maze):
    route = mazeway.solve(maze, (0, 0), (2, 4))
    image = render(maze, route)
    assert not where(image, palette.ROUTE)[:, 48:-48].any()
    assert where(image, palette.ROUTE).any()
    assert len(blobs(image.crop((48, 0, 192, 144)), palette.JUMP)) > 5
    drawing = ET.fromstring(svg(maze, route))
    for line in drawing.findall("{*}polyline"):
        assert len({point.split(",")[0] for point in line.get("points").split()}) == 1
    assert any("Q" in path.get("d") for path in drawing.findall("{*}path"))


def test_a_forbidden_step_is_a_wall_between_cells_or_an_arrowhead():
    closed = where(render(Maze([[0, 0]], allow=lambda a, b: False)), palette.WALL)
    assert closed[2:-2, 48].all()
    assert not closed[:, :44].any()
    arrow = where(render(Maze([[0, 0]], allow=lambda a, b: b[1] > a[1])), palette.WALL)
    rows, cols = np.nonzero(arrow)
    assert 8 < np.ptp(rows) < 24
    assert cols[rows == 24].mean() > cols.mean() + 1  # its tip is to the right


def test_a_heat_map_of_a_volume_shows_the_source_in_each_view():
    maze = Maze(np.zeros((4, 5, 6)), moves=6)
    image = heat_map(maze, mazeway.distances(maze, (1, 2, 3)).distance)
    assert len(blobs(image, palette.HEAT[0])) == 3 + 1  # and on the scale


def test_text_staggers_hexagons_and_names_layers():
    walls = [[0, 1, 0], [0, 0, 0]]
    assert mazeway.draw(Maze(walls, moves="hex-odd-r")) == ". # .\n . . ."
    assert mazeway.draw(Maze(walls, moves="hex-even-r")) == " . # .\n. . ."
    assert mazeway.draw(Maze(walls, moves="hex-odd-q")).split("\n")[:2] == [".   .", "  #"]
    maze = Maze([walls, walls], moves=6, start=(0, 0, 0), goal=(1, 1, 1))
    assert mazeway.draw(maze).split("\n") == [
        "layer 0    layer 1",
        "S#.        .#.",
        "...        .G.",
    ]


def test_a_maze_that_was_typed_is_drawn_as_the_hexagons_that_it_now_is():
    assert mazeway.draw(mazeway.parse("S#.\n..G").replace(moves="hex-odd-r")) == "S # .\n . . G"


GRIDS = {
    **{kind: ((5, 6), {"moves": kind}) for kind in HEXAGONS},
    "one hexagon": ((1, 1), {"moves": "hex-even-q"}),
    "many hexagons": ((250, 230), {"moves": "hex-odd-r"}),
    "floors": ((3, 4, 5), {"moves": 8, "links": [((0, 1, 1), (2, 1, 1))]}),
    "hexagon floors": ((2, 3, 3), {"moves": "hex-axial", "links": [((0, 1, 1), (1, 0, 0))]}),
    "time": ((40, 6, 9), {"moves": [(1, 0, 0), (1, 1, 0), (1, 0, 1)]}),
    "volume": ((4, 5, 6), {"moves": 26, "wrap": True}),
    "volumes": ((2, 2, 3, 3, 3), {"moves": 6, "links": [((0,) * 5, (1, 1, 0, 0, 0))]}),
    "knight": ((8, 8), {"moves": "knight"}),
    "turns": ((5, 5), {"moves": 16, "turn": 2, "step_cost": lambda a, b, cost: cost + 1}),
}


@pytest.fixture(params=GRIDS)
def solved(request):
    shape, rules = GRIDS[request.param]
    costs = np.random.default_rng(0).integers(1, 4, shape)
    maze = Maze(costs=costs, start=(0,) * len(shape), goal=np.subtract(shape, 1), **rules)
    return maze, mazeway.solve(maze, trace=True)


def test_every_picture_of_every_grid_shows_the_goal(solved, tmp_path):
    maze, route = solved
    assert route.found
    mazeway.save(tmp_path / "search.gif", maze, route)
    with Image.open(tmp_path / "search.gif") as gif:
        gif.seek(gif.n_frames - 1)
        pictures = [gif.convert("RGB"), render(maze, route)]
    pictures += [Image.open(io.BytesIO(each._repr_png_())) for each in (maze, route)]
    assert all(where(picture, palette.GOAL).any() for picture in pictures)
    assert palette.css(palette.GOAL) in svg(maze, route)
    field = Image.open(io.BytesIO(mazeway.distances(maze, None)._repr_png_()))
    assert where(field, palette.HEAT[-1]).any()
    assert mazeway.draw(maze, route).count("•") == max(0, len(route.cells) - 2)


@pytest.mark.parametrize("size", [(80, 24), (30, 10), (200, 60)])
def test_every_grid_is_watched_within_the_terminal(solved, size):
    out = io.StringIO()
    console = Console(
        file=out,
        width=size[0],
        height=size[1],
        force_terminal=True,
        no_color=True,
        legacy_windows=False,
    )
    play_search(*solved, 0, console)
    lines = re.sub(r"\x1b\[[\d;]*m", "", out.getvalue()).splitlines()
    assert len(lines) < size[1]
    assert max(map(len, lines)) <= size[0]
    assert "G" in "".join(lines[:-1])
