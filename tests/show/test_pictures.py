"""Pictures, SVG, heat maps and their colours."""

import itertools
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import mazeway
from mazeway.show import palette
from mazeway.show.heat import heat_map
from mazeway.show.line import line_of
from mazeway.show.picture import render
from mazeway.show.svg import svg
from mazeway.show.understood import understood
from tests.recognize.picture.drawing import CORRIDOR, drawn, read, walls_of

MAZE = mazeway.parse("S..#\n##.#\nG...")
SVG = "{http://www.w3.org/2000/svg}"


def colour_at(image, maze, cell):
    scale = image.width / maze.shape[1]
    return image.getpixel((int((cell[1] + 0.5) * scale), int((cell[0] + 0.5) * scale)))


def test_a_small_maze_is_enlarged_and_each_cell_has_its_colour():
    image = render(MAZE, mazeway.solve(MAZE))
    assert image.size == (192, 144)
    names = {palette.START: "S", palette.GOAL: "G", palette.ROUTE: "*"}
    names |= {palette.WALL: "#", palette.FLOOR: "."}
    seen = "".join(names[colour_at(image, MAZE, cell)] for cell in np.ndindex(MAZE.shape))
    assert seen == "S**###*#G**."


def test_a_large_maze_is_reduced_only_on_request():
    maze = mazeway.generate(1001, 501, seed=1)
    route = mazeway.solve(maze)
    assert (
        np.asarray(render(maze, route))[tuple(route.cells[200:-200].T)] == palette.ROUTE
    ).mean() > 0.95
    assert render(maze, route, longest=200).size == (100, 200)


def test_corners_are_drawn_in_place_of_the_route():
    maze = mazeway.Maze(np.zeros((5, 5)))
    route = mazeway.solve(maze, (0, 0), (4, 4))
    image = render(maze, route, corners=[(0, 0), (4, 4)])
    assert all(colour_at(image, maze, (at, at)) == palette.ROUTE for at in (1, 2, 3))


def test_dearer_ground_is_darker():
    maze = mazeway.Maze(costs=[[1, 2, 50, 1e6, np.inf]])
    greys = [sum(colour_at(render(maze), maze, (0, col))) for col in range(5)]
    assert greys == sorted(greys, reverse=True)
    assert greys[0] > greys[3] > greys[4]


def test_a_route_is_drawn_on_the_original_down_the_middle_of_the_corridors():
    walls = walls_of()
    maze = read(drawn(walls, (0, 0, 90), (250, 240, 200)))
    route = mazeway.solve(maze)
    line = line_of(maze, route).points[0].astype(int)
    clearance = ndimage.distance_transform_edt(~walls)
    assert (
        clearance[tuple(line.T)].min()
        > 0.35 * CORRIDOR
        > np.median(clearance[tuple(route.cells.T)])
    )
    image = render(maze, route)
    assert colour_at(image, maze, (100, 0)) == (0, 0, 90)
    assert colour_at(image, maze, line[len(line) // 2]) == palette.ROUTE


def test_the_line_down_the_middle_passes_each_waypoint():
    maze = read(drawn(walls_of(), (0, 0, 90), (250, 240, 200)))
    direct = mazeway.distances(maze, mazeway.solve(maze).cells).distance
    far = np.unravel_index(np.nan_to_num(direct, posinf=0).argmax(), maze.shape)
    assert direct[far] > 3 * CORRIDOR
    line = line_of(maze, mazeway.solve(maze, via=[far])).points[0]
    assert np.linalg.norm(line - far, axis=1).min() < CORRIDOR / 2
    assert np.linalg.norm(np.diff(line, axis=0), axis=1).max() < CORRIDOR / 2


@pytest.mark.parametrize("suffix", [".png", ".gif"])
def test_the_cells_that_a_route_avoids_are_grey(suffix, tmp_path):
    maze = mazeway.Maze(np.zeros((3, 4)))
    route = mazeway.solve(maze, (0, 0), (0, 3), avoid=[(0, 0), (0, 1), (2, 2)])
    mazeway.save(path := tmp_path / f"a{suffix}", maze, route)
    with Image.open(path) as image:
        colours = [colour_at(image.convert("RGB"), maze, at) for at in [(0, 1), (2, 2), (2, 0)]]
        assert image.convert("RGB").getpixel((1, 1)) == palette.FLOOR  # the start is exempt
    assert colours == [palette.CLOSED, palette.CLOSED, palette.FLOOR]


def test_what_was_understood_is_shown_even_without_ends():
    maze = read(drawn(walls_of(gaps=[]), margin=30))
    wall, outside, floor = (
        colour_at(understood(maze), maze, at)[0] for at in [(31, 99), (5, 5), (42, 42)]
    )
    assert wall < 60 < outside < 230 < floor


def test_svg_holds_every_wall_and_the_routes_turns():
    root = ElementTree.fromstring(svg(MAZE, mazeway.solve(MAZE)))
    walls = np.zeros(MAZE.shape, bool)
    for left, row, right in re.findall(r"M(\d+) (\d+)H(\d+)", root.find(f"{SVG}path").get("d")):
        walls[int(row), int(left) : int(right)] = True
    assert np.array_equal(walls, MAZE.walls)
    assert root.find(f"{SVG}polyline").get("points") == "0.5,0.5 2.5,0.5 2.5,2.5 0.5,2.5"


@pytest.mark.parametrize("maze", [mazeway.Maze(costs=[[1, 2]]), read(drawn(walls_of(4)))])
def test_svg_embeds_costs_and_originals(maze):
    image = ElementTree.fromstring(svg(maze)).find(f"{SVG}image")
    assert image.get("href").startswith("data:image/png;base64,")


def test_a_heat_map_runs_from_near_to_far_above_its_scale():
    maze = mazeway.Maze([[0, 0, 0, 0, 0, 0, 1, 0]])
    image = heat_map(maze, mazeway.distances(maze, (0, 0)).distance)
    colours = [colour_at(image, maze, (0, col)) for col in (0, 5, 6, 7)]
    assert colours == [palette.HEAT[0], palette.HEAT[-1], palette.WALL, palette.CLOSED]
    scale = set(map(tuple, np.asarray(image)[48:].reshape(-1, 3).tolist()))
    assert {palette.HEAT[0], palette.HEAT[-1]} <= scale


@pytest.mark.parametrize("suffix, kind", [(".png", "PNG"), (".JPG", "JPEG"), (".jpeg", "JPEG")])
def test_the_suffix_picks_the_kind_of_picture(suffix, kind, tmp_path):
    mazeway.save(tmp_path / f"out{suffix}", MAZE, mazeway.solve(MAZE, goal=(0, 3)))
    with Image.open(tmp_path / f"out{suffix}") as image:
        assert image.format == kind


@pytest.mark.parametrize("lacking", range(3), ids=["protan", "deutan", "tritan"])
def test_the_colours_differ_to_an_eye_that_lacks_one_kind_of_cone(lacking):
    # Linear sRGB to the long, medium and short cones, each 1 for white.
    cones = np.array([[0.314, 0.640, 0.046], [0.155, 0.758, 0.087], [0.018, 0.109, 0.873]])
    colours = [palette.WALL, palette.FLOOR, palette.ROUTE, palette.START, palette.GOAL]
    seen = np.delete(np.cbrt((np.array(colours) / 255) ** 2.2 @ cones.T), lacking, axis=1)
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(seen, 2)) > 0.12


@pytest.mark.parametrize("joined", [True, False])
def test_both_marks_show_whole_in_the_corners_of_a_large_maze(joined, tmp_path):
    walls = np.zeros((1300, 1300), bool)
    walls[600, joined:] = True
    maze = mazeway.Maze(walls, start=(0, 0), goal=(1299, 1299))
    mazeway.save(tmp_path / "large.png", maze, mazeway.solve(maze))
    with Image.open(tmp_path / "large.png") as image:
        assert image.getpixel((14, 10)) == palette.START
        assert image.getpixel((1285, 1285)) == palette.GOAL


@pytest.mark.parametrize("suffix", [".png", ".gif"])
def test_a_picture_maze_is_drawn_with_its_walls_as_they_now_are(tmp_path, suffix):
    maze = mazeway.read(Path(__file__).parents[2] / "examples" / "maze.png")
    walls = maze.walls.copy()
    walls[100:140, 100:140], walls[200:240, 200:240] = True, False
    mazeway.save(tmp_path / f"a{suffix}", maze.replace(walls=walls))
    image = Image.open(tmp_path / f"a{suffix}").convert("L").resize(maze.shape[::-1])
    grey = np.asarray(image)
    assert grey[103:137, 103:137].max() < 128 < grey[203:237, 203:237].min()


@pytest.mark.parametrize("route", [3, "a.png", np.zeros((1, 3), int)])
def test_only_a_route_or_cells_are_saved_as_one(tmp_path, route):
    with pytest.raises(mazeway.MazeError, match=r"route is .*, but must be"):
        mazeway.save(tmp_path / "a.png", [[0]], route)
    with pytest.raises(mazeway.MazeError, match="must be a string or a Path"):
        mazeway.save(mazeway.Maze([[0]]), tmp_path / "a.png")


def test_a_saved_picture_says_that_its_costs_are_not_read_back(tmp_path):
    for costs, is_said in ([[1, 5, 1]], True), (None, False):
        mazeway.save(tmp_path / "a.png", mazeway.Maze([[0, 0, 0]], costs=costs, start=(0, 0)))
        assert ("costs" in mazeway.read(tmp_path / "a.png").source.summary) == is_said
