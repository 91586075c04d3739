import math
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageDraw, ImageFont
from scipy import ndimage

import mazeway
from mazeway import MazeError
from tests.recognize.picture.drawing import (
    PITCH,
    assert_solves,
    drawn,
    read,
    read_as_advised,
    room,
    steps_through,
    walls_of,
)

OPEN, CLOSED = walls_of(), walls_of(gaps=[])


def marked(walls, *marks, rim=None):
    image = drawn(walls)
    for cell, colour in marks:
        ImageDraw.Draw(image).circle(cell[::-1], 6, colour, rim)
    return image


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
@pytest.mark.parametrize("rim", [None, "black"])
def test_two_marks_come_before_two_gaps_and_green_is_the_start(kind, rim):
    maze = read(marked(OPEN, (room(2, 2), "red"), (room(7, 8), "green"), rim=rim), kind)
    assert math.dist(maze.start, room(7, 8)) < 3
    assert math.dist(maze.goal, room(2, 2)) < 3
    assert_solves(maze, OPEN, room(7, 8), room(2, 2))


def test_one_gap_and_one_mark_are_the_ends():
    walls = walls_of(gaps=[(0, 3)])
    assert_solves(read(marked(walls, (room(7, 8), "red"))), walls, None, room(7, 8))


def test_one_gap_leads_to_the_centre_room():
    walls = walls_of(11, gaps=[(0, 3)])
    walls[4 * PITCH + 3 : 7 * PITCH, 4 * PITCH + 3 : 7 * PITCH] = False
    maze = read(drawn(walls, margin=15))
    assert math.dist(maze.goal, room(5, 5, margin=15)) < PITCH


def test_coloured_words_say_which_gap_is_the_start():
    image = drawn(OPEN, margin=50)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(20)
    pen.text((83, 45), "END", "red", font, "mb")
    pen.text((230, 268), "START", "green", font, "mt")
    maze = read(image)
    assert maze.start[0] > maze.goal[0]
    assert_solves(maze, OPEN)


@pytest.mark.parametrize(
    "image, question",
    [
        (drawn(CLOSED), "no gaps in its outer wall and no marks. Say start="),
        (drawn(walls_of(gaps=[(0, 3)])), r"There is a gap at \d,3\d. Say start="),
        (drawn(walls_of(gaps=[(0, 3), (5, 0), (-1, 9)])), r"(a gap at \d+,\d+[;.] ){3}Say"),
        (marked(CLOSED, (room(1, 1), "orange")), "There is an orange mark at 33,33"),
        (
            drawn(np.hstack([np.pad(OPEN, 40), np.pad(walls_of(seed=2), 40)])),
            r"(a gap at \d+,\d+[;.] ){4}Say",
        ),
    ],
)
def test_unclear_ends_are_asked_for(image, question):
    maze = read(image)
    assert maze.start is None and maze.goal is None
    with pytest.raises(MazeError, match=question):
        mazeway.solve(maze)


def test_each_of_two_mazes_is_offered_with_options_that_solve_it():
    other = walls_of(seed=2)
    image = drawn(np.hstack([np.pad(OPEN, 40), np.pad(other, 40)]))
    choices = sorted(read(image).source.question.choices, key=lambda choice: choice["start"][1])
    for choice, walls in zip(choices, [OPEN, other], strict=True):
        assert_solves(read(image, **choice), walls)


@pytest.mark.parametrize("margin", [1, 2, 5])
def test_three_gaps_in_a_crisp_box_are_asked_about(margin):
    walls = mazeway.generate(15, 21, seed=2).walls.copy()
    walls[[0, 14, 0], [1, 19, 19]] = False
    image = Image.fromarray(~np.pad(walls, margin).repeat(16, 0).repeat(16, 1))
    assert len(read(image).source.question.choices) == 3


def test_a_third_gap_that_is_cut_off_is_asked_about_and_not_offered():
    walls = mazeway.generate(15, 21, seed=2).walls.copy()
    walls[[0, 14, 0], [1, 19, 9]] = False
    walls[1:3, 8:11], walls[1, 9] = True, False
    walls[3, 7:12] = walls[1:4, [7, 11]] = False  # a way round the room that was shut
    image = Image.fromarray(~np.pad(walls, 1).repeat(16, 0).repeat(16, 1))
    (choice,) = read(image).source.question.choices
    assert [col // 16 - 1 for _, col in choice.values()] == [1, 19]


def test_a_question_about_the_ends_carries_the_candidates():
    cells = [room(1, 1), room(4, 7), room(8, 2)]
    image = marked(CLOSED, *zip(cells, ["red", "green", "blue"], strict=True))
    choices = read(image).source.question.choices
    assert {frozenset(each.values()) for each in choices} == {
        *map(frozenset, combinations(cells, 2))
    }
    assert_solves(read(image, **choices[0]), CLOSED, *choices[0].values())
    assert read(marked(CLOSED, (cells[0], "red"))).source.question.choices == [{"start": cells[0]}]


@pytest.mark.parametrize(
    "floor, colours",
    [
        ("white", ["black", "black"]),
        ("white", ["grey", "black"]),
        ("silver", [(20, 50, 35), (110, 30, 25)]),
        ("#967850", ["white", "black"]),
    ],
)
def test_dark_dull_and_white_dots_are_ends_or_the_first_choice(floor, colours):
    walls = walls_of(6, 39, 3, gaps=[])
    ends, image = [(22, 22), (232, 190)], drawn(walls, floor=ImageColor.getrgb(floor))
    for cell, colour in zip(ends, colours, strict=True):
        ImageDraw.Draw(image).circle(cell[::-1], 11, colour)
    assert_solves(read_as_advised(image, "JPEG"), walls, *ends)


def test_black_words_at_the_gaps_are_not_walls():
    image = drawn(OPEN, margin=50)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(16)
    pen.text((83, 48), "START", "black", font, "mb")
    pen.text((230, 265), "FINISH", "black", font, "mt")
    assert_solves(read(image, "JPEG"), OPEN)


def test_an_end_on_a_blot_that_touches_a_wall_joins_its_own_room():
    walls = walls_of(6, 39, 3, gaps=[])
    ends = (22, 22), (232, 190)
    for row, col in np.argwhere(walls[21::42, 42:-3:42])[:8] * 42 + (22, 31):
        image = drawn(walls)
        ImageDraw.Draw(image).circle((col, row), 12, "black")
        start = max(ends, key=lambda end: steps_through(walls, end, (row, col)))
        steps = mazeway.solve(read(image, "JPEG", start=start, goal=(row, col + 6))).steps
        assert steps == pytest.approx(steps_through(walls, start, (row, col + 6)), abs=30)


def test_given_ends_pick_one_of_two_mazes():
    image = drawn(np.hstack([np.pad(walls_of(seed=2), 40), np.pad(OPEN, 40)]))
    ends = room(0, 0), room(9, 9)
    start, goal = ((row + 40, col + len(OPEN) + 120) for row, col in ends)
    assert_solves(read(image, start=start, goal=goal), OPEN, *ends)


def test_given_ends_may_lie_just_outside_the_gaps():
    maze = read(drawn(OPEN, margin=40), start="25,60", goal=(265, 225))
    route = mazeway.solve(maze)
    assert route.cells[[0, -1]].tolist() == [[25, 60], [265, 225]]
    assert route.steps > mazeway.solve(read(drawn(OPEN))).steps


def test_given_ends_may_lie_on_black_blots():
    image = marked(CLOSED, (room(0, 0), "black"), (room(9, 9), "black"))
    assert_solves(read(image, start=room(0, 0), goal=room(9, 9)), CLOSED, room(0, 0), room(9, 9))


@pytest.mark.parametrize("start", [(41, 150), (2, 290)], ids=["on a wall", "far outside"])
def test_other_given_ends_stay_blocked(start):
    route = mazeway.solve(read(drawn(OPEN, margin=40), start=start))
    assert route.outcome == "start-blocked"


@pytest.mark.parametrize("given", [False, True])
def test_a_walled_in_end_is_not_let_out(given):
    walls = CLOSED.copy()
    walls[PITCH : 2 * PITCH + 3, PITCH : 2 * PITCH + 3] = True
    walls[PITCH + 3 : 2 * PITCH, PITCH + 3 : 2 * PITCH] = False
    image = marked(walls, (room(1, 1), "green"), (room(8, 8), "red"))
    maze = read(image, start=room(1, 1)) if given else read(image)
    assert mazeway.solve(maze).outcome == "unreachable"


def test_ends_that_are_apart_in_a_noisy_picture_are_a_question():
    walls = CLOSED.copy()
    walls[5 * PITCH : 5 * PITCH + 3] = True
    image = marked(walls, (room(1, 1), "green"), (room(8, 8), "red"))
    noise = np.random.default_rng(1).normal(0, 6, (*walls.shape, 1))
    image = Image.fromarray(np.uint8(0.8 * np.asarray(image) + 25 + noise))
    with pytest.raises(MazeError, match="no way was found between the ends"):
        mazeway.solve(read(image))
    as_read = read(image, start=room(1, 1), goal=room(8, 8), wall="dark")
    assert mazeway.solve(as_read).outcome == "unreachable"


def test_a_large_texture_is_refused():
    grain = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=(300, 300)), 2)
    image = Image.fromarray(np.tile(np.uint8((128 + 250 * grain).clip(0, 255)), (5, 5)))
    with pytest.raises(MazeError, match="seems to be no maze"):
        mazeway.solve(read(image, "BMP"))


def test_with_one_end_given_the_other_is_the_further_gap():
    assert read(drawn(OPEN), start=room(9, 8)).goal == (0, 33)


def clouds():
    noise = np.random.default_rng(1).normal(size=(200, 300, 3))
    return Image.fromarray(
        np.uint8((128 + 900 * ndimage.gaussian_filter(noise, (5, 5, 0))).clip(0, 255))
    )


@pytest.mark.parametrize(
    "image",
    [
        Image.new("L", (1, 1)),
        Image.new("RGB", (300, 200), "white"),
        Image.linear_gradient("L"),
        Image.fromarray(np.random.default_rng(1).integers(0, 255, (200, 200, 3), np.uint8)),
        clouds(),
    ],
)
def test_a_picture_of_something_else_is_an_error(image):
    with pytest.raises(MazeError, match="no maze in this picture"):
        mazeway.solve(read(image))


def test_a_coloured_mark_at_a_closed_wall_casts_doubt_on_the_centre():
    walls = walls_of(11, gaps=[(0, 3)])
    walls[4 * PITCH + 3 : 7 * PITCH, 4 * PITCH + 3 : 7 * PITCH] = False
    image = drawn(walls, margin=40)
    ImageDraw.Draw(image).regular_polygon((220, 290, 12), 3, fill="red")
    with pytest.raises(MazeError, match="the ends are not clear"):
        mazeway.solve(read(image, "JPEG"))


def test_two_marks_side_by_side_are_not_the_ends():
    walls = CLOSED.copy()
    walls[3:PITCH, 3:-3] = False
    with pytest.raises(MazeError, match="the ends are not clear"):
        mazeway.solve(read(marked(walls, (room(0, 3), "red"), (room(0, 5), "red")), "JPEG"))


def test_a_route_between_ends_far_outside_does_not_go_round_the_maze():
    maze = read(drawn(OPEN, margin=90), "JPEG", start=(5, 123), goal=(388, 270))
    assert mazeway.solve(maze).outcome == "start-blocked"


def test_the_dark_rim_of_a_mark_is_no_wall():
    walls, ends = walls_of(4, 60, 9, gaps=[]), [(38, 38), (245, 245)]
    image = drawn(walls)
    pen = ImageDraw.Draw(image)
    for (row, col), colour in zip(ends, ["green", "red"], strict=True):
        pen.circle((col, row), 20, colour)
        pen.arc((col - 21, row - 21, col + 21, row + 21), 0, 330, (50, 30, 30), 2)
    maze = read(image, start=ends[0], goal=ends[1])
    assert not any(maze.walls[row - 22 : row + 22, col - 22 : col + 22].any() for row, col in ends)


def test_faint_stretches_of_the_outer_wall_are_no_gaps():
    pixels = np.array(drawn(CLOSED, margin=20))
    pixels[20:23, 44:62] = pixels[-23:-20, 191:209] = 185
    with pytest.raises(MazeError, match="Say start="):
        mazeway.solve(read(Image.fromarray(pixels), "JPEG"))
