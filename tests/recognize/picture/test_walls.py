import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

import mazeway
from mazeway import MazeError
from tests.recognize.picture.drawing import assert_solves, drawn, read, steps_through, walls_of
from tests.recognize.picture.weaves import tubes, weave

WALLS = walls_of()
PADDED = np.pad(WALLS, 40)
ROWS, COLS = np.indices(PADDED.shape)
KINDS = pytest.mark.parametrize("kind", ["PNG", "JPEG"])


def painted(*layers):
    pixels = np.full((*PADDED.shape, 3), 255, np.uint8)
    for mask, colour in layers:
        pixels[mask] = colour
    return Image.fromarray(pixels)


@KINDS
@pytest.mark.parametrize("grey", [140, 190])
def test_faint_walls_within_a_black_one_do_not_leak(kind, grey):
    inner = np.pad(WALLS[3:-3, 3:-3], 43)
    assert_solves(read(painted((PADDED, 0), (inner, grey)), kind), WALLS)


@KINDS
def test_thin_grey_walls_do_not_leak(kind):
    walls = walls_of(corridor=12, wall=1)
    assert_solves(read(drawn(walls, (140, 140, 140), margin=9), kind), walls)


@KINDS
@pytest.mark.parametrize(
    "pattern",
    [(ROWS % 11 == 5) | (COLS % 11 == 5), (ROWS // 8 + COLS // 8) % 2 == 0],
    ids=["ruled", "chequered"],
)
def test_a_pattern_on_the_paper_is_not_wall(kind, pattern):
    assert_solves(read(painted((pattern, (205, 215, 225)), (PADDED, 0)), kind), WALLS)


@KINDS
@pytest.mark.parametrize("floor", [0, 255])
def test_walls_may_have_every_colour(kind, floor):
    hues = np.uint8((ROWS + COLS) * 127 // len(PADDED))
    full = Image.new("L", PADDED.shape, 240)
    rainbow = np.asarray(Image.merge("HSV", [Image.fromarray(hues), full, full]).convert("RGB"))
    assert_solves(read(painted((~PADDED, floor), (PADDED, rainbow[PADDED])), kind), WALLS)


def test_walls_may_be_as_bright_as_the_floor():
    assert_solves(read(drawn(WALLS, (220, 40, 40), (40, 135, 40), 20)), WALLS)


def test_pinholes_do_not_leak():
    walls = walls_of(corridor=24, wall=1)
    holes = np.pad(np.random.default_rng(0).random(walls[1:-1, 1:-1].shape) < 0.02, 1)
    assert steps_through(walls & ~holes, (0, 38), (250, 213)) < 0.8 * steps_through(walls)
    assert_solves(read(drawn(walls & ~holes, margin=10), "JPEG"), walls)


@pytest.mark.parametrize("margin", [0, 1, 12])
@pytest.mark.parametrize("corridor, wall", [(1, 1), (4, 4), (3, 1), (3, 9)])
@pytest.mark.parametrize("dark", [True, False])
def test_the_shade_of_the_walls_is_found_whatever_their_width(margin, corridor, wall, dark):
    walls = walls_of(15, corridor, wall)
    image = drawn(walls, margin=margin)
    assert_solves(read(image if dark else ImageOps.invert(image)), walls)


def test_the_shade_can_be_overruled():
    walls = read(drawn(WALLS), wall="Light").walls
    assert np.array_equal(walls[30:-30, 30:-30], ~WALLS[30:-30, 30:-30])
    with pytest.raises(MazeError, match="must be one of: dark, light, coloured"):
        read(drawn(WALLS), wall="#")


@KINDS
@pytest.mark.parametrize("framed", [False, True])
def test_the_route_stays_inside_where_the_margin_is_shorter(kind, framed):
    walls = walls_of(gaps=[(0, 3), (0, 15)])
    gaps = np.flatnonzero(~walls[0])
    start, goal = (0, gaps[9]), (0, gaps[-9])
    assert steps_through(walls, start, goal) > 1.3 * (goal[1] - start[1])
    image = drawn(walls, margin=70)
    pen = ImageDraw.Draw(image)
    pen.text((40, 25), "Which way is the way out?", "black", ImageFont.load_default(22))
    if framed:
        pen.rectangle((4, 4, image.width - 5, image.height - 5), None, "black", 3)
    assert_solves(read(image, kind), walls, start, goal)


def test_a_route_that_is_drawn_already_is_not_a_wall(tmp_path):
    maze = read(drawn(walls_of(22), margin=10))
    route = mazeway.solve(maze)
    mazeway.save(tmp_path / "solved.png", maze, route)
    again = mazeway.solve(mazeway.read(tmp_path / "solved.png"))
    assert again.steps == pytest.approx(steps_through(walls_of(22)), rel=0.05)


def test_a_map_of_obstacles_has_no_outside():
    walls = np.zeros((100, 100), bool)
    walls[20:80, 48:52] = True
    maze = read(drawn(walls), start=(50, 10), goal=(50, 90))
    assert mazeway.solve(maze).steps == steps_through(walls, (50, 10), (50, 90))


def test_glare_that_breaks_the_walls_does_not_let_the_route_through():
    walls = walls_of(6, 40, 8)
    rows, cols = np.indices(walls.shape)
    glare = np.pad(((rows + cols) % 16 < 5)[60:-60, 60:-60], 60)
    assert steps_through(walls & ~glare) < 0.9 * steps_through(walls)
    assert_solves(read(drawn(walls & ~glare, margin=20), "JPEG"), walls)


def test_a_card_is_told_from_the_dark_and_lettered_ground_about_it():
    walls = walls_of(4, 50, 7)
    card = drawn(walls, margin=10)
    image = ImageOps.expand(card, 110, (25, 25, 30))
    ImageDraw.Draw(image).text((130, 375), "Camera zone", "white", ImageFont.load_default(30))
    assert_solves(read(image, "JPEG"), walls)


def test_coloured_walls_may_stand_on_a_floor_of_dark_and_light():
    walls = walls_of(5, 50, 14)
    rows, cols = np.indices(walls.shape)
    floor = np.where(np.hypot(rows % 32 - 16, cols % 32 - 16) < 9, 230, 30)[..., None]
    image = Image.fromarray(np.uint8(np.where(walls[..., None], (200, 50, 40), floor)))
    assert_solves(read(image, "JPEG", wall="coloured"), walls)


@KINDS
@pytest.mark.parametrize("ground", ["black", "white"])
@pytest.mark.parametrize("seed, loops", [(0, 0), (1, 8), (30, 0)])
def test_a_maze_with_bridges_is_asked_about_and_not_answered(kind, ground, seed, loops):
    image, ends = tubes(weave(seed, loops=loops), ground), {"start": (15, 45), "goal": (255, 285)}
    for options in {}, ends:
        with pytest.raises(MazeError, match="bridges"):
            mazeway.solve(read(image, kind, **options))
    assert read(image, kind, wall="dark", **ends).goal == ends["goal"]


def test_the_paper_about_a_one_bit_page_is_not_its_outer_wall():
    image = drawn(WALLS, margin=60).convert("1")
    ImageDraw.Draw(image).text((70, 10), "Find the way", 0, ImageFont.load_default(20))
    assert_solves(read(image), WALLS)


@KINDS
def test_short_stretches_of_wall_in_a_second_colour_are_not_lifted_as_marks(kind):
    stretches = PADDED & ((ROWS - 40) % 21 < 3) & (abs((COLS - 40) % 42 - 33) < 8)
    assert steps_through((PADDED & ~stretches)[40:-40, 40:-40], (0, 33), (212, 180)) < 500
    image = painted((PADDED, 0), (stretches, (30, 30, 220)))
    assert_solves(read(image, kind, start=(42, 73), goal=(250, 219)), WALLS)


@KINDS
def test_a_mark_in_the_colour_of_some_walls_does_not_open_those(kind):
    walls = walls_of(12, 12, 9)
    pixels = np.array(drawn(walls))
    pixels[:, :100][walls[:, :100]] = pixels[-9:, 219:231] = 30, 30, 220
    assert_solves(read(Image.fromarray(pixels), kind, start=(0, 36), goal=(248, 225)), walls)


def test_no_route_is_given_through_the_fragments_that_glare_leaves_of_a_wall():
    walls = walls_of(6, 40, 12)
    rows, cols = np.indices(walls.shape)
    inner = np.pad(np.ones(np.subtract(walls.shape, 40), bool), 20)
    across = inner & (rows % 52 < 12) & (cols % 52 >= 12) & (rows // 52 % 2 == 0)
    glare = across & ~((abs(rows % 52 - 5.5) < 4) & (abs(abs(cols % 52 - 32) - 8) < 4))
    assert steps_through(walls & ~across) < 0.9 * steps_through(walls)
    with pytest.raises(MazeError, match="doubtful"):
        mazeway.solve(read(drawn(walls & ~glare, margin=20), "JPEG"))
