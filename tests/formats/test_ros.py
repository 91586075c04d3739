"""ROS occupancy maps."""

import math
import re

import numpy as np
import pytest
from PIL import Image

import mazeway
from mazeway import MazeError
from tests.uploads import read_upload

SETTINGS = {
    "image": "map.png",
    "resolution": 0.5,
    "origin": [-1, 2, 0],
    "negate": 0,
    "occupied_thresh": 0.65,
    "free_thresh": 0.2,
}
GREYS = np.array([[255, 204, 203], [0, 51, 52]], np.uint8)


@pytest.fixture
def write(tmp_path):
    def write(image=None, /, **changes):
        (image or Image.fromarray(GREYS)).save(tmp_path / "map.png")
        settings = {key: value for key, value in (SETTINGS | changes).items() if value is not None}
        (tmp_path / "map.yaml").write_text("".join(f"{k}: {v}\n" for k, v in settings.items()))
        return tmp_path / "map.yaml"

    return write


@pytest.mark.parametrize(
    ("changes", "free"),
    [
        ({}, [[1, 1, 0], [0, 0, 0]]),
        ({"mode": "scale", "negate": "false", "free_thresh": "2e-1"}, [[1, 1, 0], [0, 0, 0]]),
        ({"negate": 1}, [[0, 0, 0], [1, 1, 0]]),
        ({"negate": "off"}, [[1, 1, 0], [0, 0, 0]]),
        ({"negate": "On"}, [[0, 0, 0], [1, 1, 0]]),
        ({"mode": "raw"}, [[0, 0, 0], [1, 0, 0]]),
    ],
)
@pytest.mark.parametrize("mode", ["L", "P", "RGB", "LA", "I;16"])
def test_only_free_cells_are_open(write, changes, free, mode):
    deep = mode == "I;16"
    image = (
        Image.fromarray(GREYS * np.uint16(257)) if deep else Image.fromarray(GREYS).convert(mode)
    )
    assert (~mazeway.read(write(image, **changes)).walls).astype(int).tolist() == free


@pytest.mark.parametrize("mode", ["trinary", "scale"])
@pytest.mark.parametrize("pixels", ["L", "P", "RGB", "RGBA"])
def test_unexplored_space_is_not_free_under_nav2s_threshold(write, mode, pixels):
    image = Image.fromarray(np.uint8([[254, 205, 254], [0, 0, 0]])).convert(pixels)
    maze = mazeway.read(write(image, free_thresh=0.25, mode=mode))
    assert mazeway.solve(maze, (0, 0), (0, 2)).outcome == "unreachable"


def test_colours_are_averaged_and_what_is_not_opaque_is_unknown(write):
    pixels = np.array([[[255, 110, 255, 255], [255, 255, 90, 255], [255, 255, 255, 254]]], np.uint8)
    assert mazeway.read(write(Image.fromarray(pixels))).walls.tolist() == [[False, True, True]]


def test_positions_and_lengths_are_in_metres(write):
    maze = mazeway.read(write(), start="-0.75,2.75", goal=(-0.1, 2.6), world=True)
    assert maze.to_world((0, 0)).tolist() == [-0.75, 2.75]
    assert (maze.start, maze.goal, maze.unit, maze.moves) == ((0, 0), (0, 1), "m", 8)
    assert mazeway.solve(maze).length == 0.5


def test_the_origin_may_be_turned(write):
    maze = mazeway.read(write(origin=[-1, 2, math.pi / 2]))
    assert maze.to_world((0, 0)) == pytest.approx([-1.75, 2.25])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"image": "gone.pgm"}, "gone.pgm' is missing"),
        ({"image": "/elsewhere/map.yaml"}, "beside this file, write image: map.yaml"),
        ({"image": "map.yaml"}, "its picture 'map.yaml'"),
        ({"image": "[a]"}, "image must be one plain value"),
        ({"image": "~nobody-by-this-name/a.png"}, "is missing"),
        ({"resolution": None}, "must also give: resolution"),
        ({"resolution": "0,05"}, "resolution is '0,05'"),
        ({"resolution": "nan"}, "resolution is nan"),
        ({"origin": "[1, 2"}, "not YAML"),
        ({"origin": "[-1,5, 2,5, 0]"}, "origin must be"),
        ({"free_thresh": 20}, "from 0 to 1"),
        ({"mode": "binary"}, "trinary, scale, raw"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(write, changes, cause):
    with pytest.raises(MazeError, match=f"map.yaml.*{re.escape(cause)}"):
        mazeway.read(write(**changes))


def test_an_upload_cannot_name_a_picture(write, tmp_path):
    path = write(image=tmp_path / "map.png")
    with pytest.raises(MazeError, match="its own folder"):
        read_upload(path.read_bytes(), str(path))


def test_the_picture_is_an_input_too(write, tmp_path):
    with pytest.raises(MazeError, match="never replaced"):
        mazeway.save(tmp_path / "map.png", mazeway.read(write()))


def row(*greys):
    return Image.fromarray(np.array([greys], np.uint8))


def prices(maze):
    return np.where(maze.walls, np.inf, 1 if maze.costs is None else maze.costs)[0].tolist()


@pytest.mark.parametrize(
    ("unknown", "cost"), [(None, math.inf), ("Wall", math.inf), ("open", 1), (3, 3), ("2.5", 2.5)]
)
def test_unknown_cells_are_what_the_user_says(write, unknown, cost):
    maze = mazeway.read(write(row(254, 205, 150, 0)), unknown=unknown)
    assert prices(maze) == [1, cost, cost, math.inf]


@pytest.mark.parametrize("unknown", ["free", -1, math.nan, True, [1]])
def test_a_bad_unknown_is_refused(write, unknown):
    with pytest.raises(MazeError, match=r"unknown is .* wall, open, or a cost"):
        mazeway.read(write(), unknown=unknown)


def test_graded_maps_have_costs_from_one_to_ten(write):
    scale = {"mode": "scale", "free_thresh": 0, "occupied_thresh": 0.8}
    graded = write(row(255, 153, 205, 51, 0), **scale)
    expected = [1, 5.5, 1 + 9 * round(50 / 204, 2), math.inf, math.inf]
    assert prices(mazeway.read(graded, costs=True)) == pytest.approx(expected)
    assert prices(mazeway.read(graded, unknown="open")) == [1] + [math.inf] * 4
    assert prices(mazeway.read(write(row(255, 205, 0), **scale), costs=True)) == [1, *expected[3:]]
    raw = write(row(0, 50, 100, 255), mode="raw")
    assert prices(mazeway.read(raw, costs=True, unknown=7)) == [1, 5.5, math.inf, 7]
    with pytest.raises(MazeError, match="trinary"):
        mazeway.read(write(), costs=True)


def test_a_scale_is_rounded_to_whole_percent_as_in_nav2(write):
    path = write(row(254, 253, 2, 1), mode="scale", free_thresh=0, occupied_thresh=1)
    assert prices(mazeway.read(path, costs=True)) == pytest.approx([1, 1.09, 9.91, math.inf])
    assert mazeway.read(path).walls.tolist() == [[False, True, True, True]]


def test_a_robot_may_come_up_to_unexplored_cells(write):
    path = write(row(0, *[255] * 8, 205), resolution=1)
    floor = mazeway.read(path)

    def closed(maze):
        return np.flatnonzero(maze.walls).tolist()

    assert closed(floor.inflate(2)) == [0, 1, 2, 7, 8, 9]
    explorer = floor.inflate(2, soft=1, unknown=False)
    assert (closed(explorer), explorer.costs[0, 8]) == ([0, 1, 2, 9], 1)
    assert closed(explorer.inflate(1)) == [0, 1, 2, 3, 8, 9]
    boxed = mazeway.read(path, unknown="open").replace(walls=floor.walls)
    assert closed(boxed.inflate(2, unknown=False)) == [0, 1, 2, 7, 8, 9]


@pytest.mark.parametrize(
    ("resolution", "greys"), [(1, [255, 0]), (0.1, [255] * 10 + [0] + [205] * 8 + [0])]
)
def test_a_keep_out_map_is_laid_over_by_its_place(write, resolution, greys):
    floor = mazeway.read(write(row(*[255] * 8)))
    zones = write(row(*greys), resolution=resolution, origin=[0, 2, 0])
    field = mazeway.distances(floor, [(0, 0), (0, 7)], avoid=mazeway.read(zones, unknown="open"))
    assert np.flatnonzero(np.isinf(field.distance)).tolist() == [4, 5]


@pytest.mark.parametrize("image", [r".\map.png", r"'.\map.png'", r"..\{}\map.png"])
def test_a_picture_may_be_named_with_backslashes(write, tmp_path, image):
    assert mazeway.read(write(image=image.format(tmp_path.name))).shape == GREYS.shape


def test_a_picture_on_a_windows_drive_is_looked_for_beside_the_map(write):
    with pytest.raises(MazeError, match=r"write image: map\.png"):
        mazeway.read(write(image=r"Q:\maps\map.png"))
