"""The tools and the keys, in Chromium. Each search is shown at its end."""

import json

import numpy as np
import pytest

import mazeway
from mazeway.generators import KINDS
from mazeway.show import palette
from tests.oracle import scipy_cost

HILLS = json.dumps(
    {"costs": [[1, 9, 9, 9, 1], *[[1, 7, 8, 7, 1]] * 3], "start": [2, 0], "goal": [2, 4]}
)


def test_walls_are_drawn_erased_and_undone(play):
    play.drag((0, 4), (3, 4))
    assert (play.count("steps"), play.colour(1, 4)) == (10, palette.WALL)
    play.drag((4, 4))
    assert play.text(".verdict") == "No route"
    play.drag((2, 4))
    assert play.count("steps") == 6
    play.press("Control+z", "Control+z")
    assert play.count("steps") == 10
    play.press("Control+Shift+z")
    assert play.count("steps") is None
    play.click("[data-tool=erase]")
    play.drag((0, 4), (1, 4))
    assert play.count("steps") == 8
    play.click("#clear")
    assert play.count("steps") == 6


def test_a_slanting_stroke_leaves_no_gap_and_spares_the_ends(play):
    play.rule("moves", 8)
    play.rule("cut_corners", "always")
    play.drag((0, 2), (4, 6))
    assert play.text(".verdict") == "No route"
    play.press("Control+z")
    play.drag((1, 1), (3, 1))
    assert play.count("steps") == 6


def test_costly_ground_and_rules_give_what_scipy_gives(play, tmp_path):
    play.click("[data-tool=costly]")
    play.drag((1, 3), (4, 3), (4, 5), (1, 5))
    play.rule("moves", 8)
    play.rule("charge", "mean")
    costs = np.ones((5, 9))
    costs[1:, [3, 5]] = costs[4, 4] = 5
    least = scipy_cost(mazeway.Maze(costs=costs, moves=8, charge="mean"), (2, 1), (2, 7))
    assert play.count("cost") == pytest.approx(least, abs=0.005)
    assert (mazeway.read(play.download(tmp_path, ".json")).costs == costs).all()
    play.choose(".pane select", "bfs")
    assert "over the best" in play.text(".verdict")
    play.choose(".pane select", "zero-one")
    assert "cost 0 or 1" in play.text(".message")


def test_an_end_is_dragged_and_steps_aside_from_a_wall(play):
    play.drag((2, 7), (0, 8), (4, 8))
    assert play.count("steps") == 9
    play.drag((2, 2))
    play.drag((2, 1), (2, 2))
    assert play.count("steps") in (7, 9)
    assert play.colour(2, 2) == palette.WALL


def test_every_kind_is_generated_at_the_size_asked_for(play):
    play.type("#rows", "15")
    play.type("#cols", "23")
    play.page.locator("#cols").blur()
    for kind in KINDS:
        play.choose("#kind", kind)
        assert play.text("#about").split()[::2] == [kind, "15", "23"]
        assert play.text(".verdict") == "Shortest"


def test_the_main_things_are_done_by_keyboard(play):
    play.press("ArrowUp", "ArrowUp", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown")
    assert play.count("steps") == 10
    play.press("Enter")
    assert play.count("steps") == 8
    play.press("ArrowLeft", "g")
    assert play.count("steps") == 3
    play.press("]")
    assert play.page.input_value(".pane select") != "astar"
    play.press("?")
    assert "Play or pause" in play.text("#keys")
    play.press("Escape", "n")
    assert play.text("#about").startswith("backtracker")
    play.press(" ")
    assert play.page.get_by_label("Pause").is_visible()


def test_a_huge_maze_is_zoomed_about_the_pointer_and_panned(play, tmp_path):
    play.click("#sizes [value=huge]")
    assert play.count("steps") >= 1996
    walls = mazeway.read(play.download(tmp_path, ".txt")).walls
    before = play.at(600, 300)
    play.page.mouse.move(*before)
    for _ in range(13):
        play.page.mouse.wheel(0, -150)
    play.press("Home")
    assert (cell := play.at(600, 301)[0] - play.at(600, 300)[0]) > 20
    assert play.at(600, 300) == pytest.approx(before, abs=3 * cell)  # one pixel, before
    held = play.at(602, 303)
    play.drag((600, 300), (602, 303))
    assert play.at(600, 300) == pytest.approx(held, abs=1)
    seen = [play.colour(599, col) == palette.WALL for col in range(294, 306)]
    assert seen == walls[599, 294:306].tolist()
    play.press("0")
    assert play.at(600, 300) == pytest.approx(before)


@pytest.mark.parametrize("tool", ["wall", "erase"])
def test_an_erased_wall_leaves_the_ground_that_it_stood_on(play, tool):
    play.drop("hills.json", HILLS)
    play.drag((1, 2), (3, 2))
    assert play.count("cost") > 23
    play.fill("#width", "3")
    play.click(f"[data-tool={tool}]")
    play.drag((1, 2), (3, 2), (1, 2))
    assert (play.count("cost"), play.colour(2, 2) == palette.WALL) == (7 + 8 + 7 + 1, False)


def test_a_file_s_wall_stands_on_ground_like_that_beside_it(play):
    row = {"costs": [[1, 6, 0, 6, 1]], "walls": [[0, 0, 1, 0, 0]], "start": [0, 0], "goal": [0, 4]}
    play.drop("row.json", json.dumps(row))
    play.drag((0, 2))
    assert play.count("cost") == 6 + 6 + 6 + 1


def test_costly_ground_is_never_painted_cheaper_and_the_eraser_levels_it(play):
    play.drop("hills.json", HILLS)
    play.click("[data-tool=costly]")
    play.drag((2, 1), (2, 3))
    assert play.count("cost") == 7 + 8 + 7 + 1
    play.click("[data-tool=erase]")
    play.drag((2, 1), (2, 3))
    assert play.count("cost") == 4


def test_enter_uses_the_tool_once_the_arrows_have_left_a_button(play):
    play.page.focus("#generate")
    play.press("ArrowUp", "ArrowDown", "Enter")
    assert play.text("#about").startswith("room.txt")
    assert play.count("steps") == 8
    for control in ".pane select", "#loops", "#clear":
        play.page.focus(control)
        play.press("Control+z")
        assert play.count("steps") == 6
        play.press("Control+y")
        assert play.count("steps") == 8
