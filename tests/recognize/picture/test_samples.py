"""Other people's pictures, against the answers in their indexes."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import mazeway
from benchmarks.pictures import is_right, labelled
from mazeway import MazeError
from mazeway.show.middle import down_the_middle

UNREADABLE = "photo_tilt_board_red_walls.jpg"
"""Red blocks on a black board full of holes, in which the network sees no maze."""


def solve_as_advised(row):
    """Return the maze, its route, and whether it was asked about. All advice must lead there."""
    try:
        maze = mazeway.read(row["path"])
        return maze, mazeway.solve(maze), False
    except MazeError as error:
        assert set(error.options) >= {"start", "goal"}, error
    ends = {"start": row["start"], "goal": row["goal"]}
    try:
        maze = mazeway.read(row["path"], **ends)
    except MazeError as error:
        maze = mazeway.read(row["path"], **ends, wall=error.choices[0]["wall"])
    return maze, mazeway.solve(maze), True


def test_varied_pictures_are_mostly_solved_and_the_advice_solves_the_rest(samples):
    rows, needless = labelled(samples / "pictures-varied"), []
    for row in rows:
        if row["file"] == UNREADABLE:
            with pytest.raises(MazeError):
                mazeway.read(row["path"], start=row["start"], goal=row["goal"])
            continue
        maze, route, asked = solve_as_advised(row)
        assert is_right(maze, route, row), row["file"]
        needless += [row["file"]] if asked and row["may_ask"] == "no" else []
    assert len(rows) - len(needless) >= 50, needless


def test_plain_pictures_are_all_solved_within_their_masks(samples):
    for row in labelled(samples / "pictures"):
        maze, route, asked = solve_as_advised(row)
        assert is_right(maze, route, row) and (row["may_ask"] == "yes" or not asked), row["file"]
        mask = samples / "pictures/masks" / f"{row['path'].stem}.png"
        if route and mask.exists():
            with Image.open(mask) as image:
                allowed = ndimage.maximum_filter(np.asarray(image), 3 + max(maze.shape) // 1000 * 2)
            from_ends = abs(route.cells[:, None] - route.cells[[0, -1]]).max(axis=2).min(axis=1)
            clear = from_ends > max(maze.shape) / 40  # of the blots, which the masks count as wall
            assert allowed[tuple(route.cells[clear].T)].all(), row["file"]


@pytest.mark.parametrize("goal", [(1375, 2205), (1320, 2190), (1440, 2190), (1380, 2260)])
def test_an_end_anywhere_on_a_letter_joins_its_own_room(samples, goal):
    maze = mazeway.read(samples / "pictures/photo_hand_drawn.jpg", start=(408, 1765), goal=goal)
    assert mazeway.solve(maze).steps == pytest.approx(8470, rel=0.02)


@pytest.mark.parametrize(
    "name, shape, first, last, moves",
    [
        ("pdf_generator_page_4x4.pdf", (4, 4), (0, 1), (3, 2), 8),
        ("pdf_hairline_42x32.pdf", (32, 42), (0, 0), (31, 41), 484),
        ("svg_paths_42x32.svg", (32, 42), (0, 0), (31, 41), 484),
        ("svg_lines_57x58.svg", (58, 57), (0, 28), (57, 28), 289),
        ("svg_green_route_drawn_30x30.svg", (30, 30), (0, 14), (29, 15), 72),
    ],
)
def test_worksheets_are_solved_from_room_to_room(samples, name, shape, first, last, moves):
    """The index has one more for all but the first: by their parity, it counts rooms there."""
    maze = mazeway.read(samples / "pictures-varied" / name)
    inside = np.argwhere(~maze._source.original.outside.unpack())
    low, size = inside.min(axis=0), np.ptp(inside, axis=0) + 1
    line = down_the_middle(maze, mazeway.solve(maze).cells, size[0] / shape[0])
    rooms = (line - low) * shape // size
    assert (*map(tuple, rooms[[0, -1]]), abs(np.diff(rooms, axis=0)).sum()) == (first, last, moves)
