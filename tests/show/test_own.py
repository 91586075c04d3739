"""A student's own cells, a picture's size and a GIF's speed."""

import numpy as np
import pytest
from PIL import Image, ImageSequence

import mazeway
from mazeway.show import palette

MAZE = mazeway.parse("S....\n.##..\n....G")
LONG = mazeway.generate(21, 31, seed=1)


def is_red(path, *points):
    pixels = np.asarray(Image.open(path))
    return [tuple(pixels[int(100 * y + 50), int(100 * x + 50)]) == palette.ROUTE for y, x in points]


@pytest.mark.parametrize("kind", [list, set, iter, dict.fromkeys, np.array])
def test_cells_of_any_collection_are_drawn_and_one_on_a_wall_shows(kind):
    assert mazeway.draw(MAZE, kind([(0, 1), (1, 1), (2, 1)])) == "S•...\n.X#..\n.•..G"


def test_cells_leave_the_maze_s_own_ends_and_characters():
    maze = mazeway.parse("S..\n.*.\n..G", wall="*")
    assert mazeway.draw(maze, np.eye(3, k=1, dtype=bool)) == "S•.\n.*•\n..G"
    assert mazeway.draw(maze, []) == mazeway.draw(maze)


def test_a_mark_or_a_shape_stands_for_its_cells():
    typed = mazeway.parse("#####\n#S.a#\n#a.G#\n#####")
    assert np.argwhere(mazeway.mark(typed, "a") == 2).tolist() == [[1, 3], [2, 1]]
    placed = mazeway.Maze(np.zeros((3, 4)), transform=(1, 0, 0, 0, -1, 3), crs="EPSG:4326")
    point = {"type": "Point", "coordinates": (2.5, 2.5)}
    assert np.argwhere(mazeway.mark(placed, point) == 2).tolist() == [[0, 2]]


def test_only_neighbours_that_follow_each_other_are_joined(tmp_path):
    cells, points = [(0, 1), (0, 2), (0, 4)], [(0, 1), (0, 1.5), (0, 3), (0, 4)]
    mazeway.save(path := tmp_path / "a.png", MAZE, cells, pixels=500)
    assert is_red(path, *points) == [True, True, False, True]
    mazeway.save(path, MAZE, set(cells), pixels=500)
    assert is_red(path, *points) == [True, False, False, True]


def test_cells_outside_the_maze_and_a_report_on_cells_are_refused(tmp_path):
    with pytest.raises(mazeway.MazeError, match=r"did you mean \(0, 4\)"):
        mazeway.draw(MAZE, [(4, 0)])
    with pytest.raises(mazeway.MazeError, match="no cost to report"):
        mazeway.save(tmp_path / "a.json", MAZE, [(0, 1)])


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".gif"])
@pytest.mark.parametrize("pixels", [20, 333])
def test_a_picture_has_the_size_asked_for(tmp_path, suffix, pixels):
    mazeway.save(path := tmp_path / f"a{suffix}", LONG, mazeway.solve(LONG), pixels=pixels)
    with Image.open(path) as image:
        assert image.size == (pixels, round(pixels * 21 / 31))


@pytest.mark.parametrize("speed", [0.2, 1.5, 8])
def test_a_gif_plays_at_the_speed_asked_for(tmp_path, speed):
    def times(**look):
        mazeway.save(tmp_path / "a.gif", LONG, mazeway.solve(LONG, trace=True), pixels=310, **look)
        with Image.open(tmp_path / "a.gif") as gif:
            return [frame.info["duration"] for frame in ImageSequence.Iterator(gif)][:-1]

    played = times(speed=speed)
    assert sum(played) == pytest.approx(sum(times()) / speed, rel=0.05)
    assert min(played) >= 20


@pytest.mark.parametrize(
    ("name", "look", "why"),
    [
        ("a.txt", {"pixels": 100}, "pixels applies only"),
        ("a.png", {"speed": 2}, "speed applies only"),
        ("a.png", {"pixels": 0}, "from 16 up"),
        ("a.gif", {"speed": 0}, "from 0.01"),
        ("a.gif", {"pixels": 9000}, "past the limit"),
        ("a.svg", {"pixels": 100, "worksheet": True}, "A4"),
    ],
)
def test_a_look_that_cannot_be_had_is_refused(tmp_path, name, look, why):
    with pytest.raises(mazeway.MazeError, match=why):
        mazeway.save(tmp_path / name, MAZE, **look)
