"""Files that are dropped, pasted or given to the command, in Chromium."""

import io
import json

import numpy as np
import pytest
from PIL import Image

import mazeway
from mazeway.playground import opening
from mazeway.show import palette
from tests.playground.driving import ROOM, photograph, serving


def test_a_photograph_is_dropped_its_ends_clicked_and_its_solution_downloaded(play, tmp_path):
    play.drop("holiday.jpg", photograph())
    assert play.text("#prompt") == "Click where the start is."
    assert "--" not in play.text("#problem")
    play.drag((70, 60))
    assert "goal" in play.text("#prompt")
    play.drag((70, 360))
    assert 950 < play.count("steps") < 1150
    play.click("[data-tool=erase]")
    play.drag((60, 200), (60, 220))
    # 300 across, 143 down and up at the ends, and 153 up to the hole and down again.
    assert play.count("steps") == pytest.approx(300 + 2 * 143 + 2 * 153, abs=20)
    path = play.download(tmp_path, "solved.png")
    assert path.name == "holiday-solved.png"
    pixels = np.asarray(Image.open(path))
    zoom = len(pixels) // 300
    assert (pixels == palette.ROUTE).all(axis=2).sum() > 500
    assert 160 < pixels[5, 5, 0] < 180
    assert pixels[60 * zoom, 210 * zoom, 0] > 200
    assert pixels[150 * zoom, 210 * zoom, 0] < 100


def test_an_end_just_outside_a_picture_s_gap_is_led_in(play):
    image = Image.open(io.BytesIO(photograph()))
    for left in 45, 345:
        image.paste(image.crop((left, 10, left + 30, 20)), (left, 27))
    framed = Image.new("RGB", (420, 380), (172, 172, 172))
    framed.paste(image, (0, 80))
    framed.save(stream := io.BytesIO(), "PNG")
    play.drop("gaps.png", stream.getvalue())
    inside = play.count("steps")
    play.click("[data-tool=start]")
    play.drag((70, 60))
    assert (outside := play.count("steps")) > inside + 25
    play.drag((73, 60))
    assert play.count("steps") == pytest.approx(outside - 3, abs=1)


def test_a_bad_file_shows_its_message_as_text_and_keeps_the_drawing(play):
    play.drag((0, 4), (3, 4))
    name = "<img src=x onerror=alert(1)>.png"
    play.drop(name, b"\x89PNG\r\n\x1a\n cut off")
    assert play.text("#problem").startswith(f"{name}: ")
    assert (play.count("steps"), play.colour(1, 4)) == (10, palette.WALL)
    play.drop(name, ROOM)
    assert play.text("#about").startswith(name)
    assert play.page.locator("img").count() == 1
    play.press("Control+z")
    assert play.count("steps") == 10


def test_numbers_that_may_be_costs_are_read_again_as_the_user_says(play):
    play.drop("hills.csv", "1,9,1.5\n1,7,1\n4,1,1\n")
    play.click("text=How to read a file…")
    play.click("#read-costs")
    play.drag((0, 0))
    play.drag((0, 2))
    assert play.count("cost") == 9.5


def test_the_reading_controls_are_about_the_file_in_view(play):
    play.drop("hills.csv", "1,9,1.5\n1,7,1\n4,1,1\n")
    play.click("#choices button:has-text('Its numbers are costs')")
    assert play.page.is_checked("#read-costs")
    play.click("#generate")
    assert (play.page.is_checked("#read-costs"), play.page.is_enabled("#read-costs")) == (
        False,
        False,
    )
    play.click("#undo")
    assert (play.page.is_checked("#read-costs"), play.page.is_enabled("#read-costs")) == (
        True,
        True,
    )


def test_the_command_s_file_is_shown_first_and_heeds_the_controls(visit, tmp_path):
    (path := tmp_path / "given.txt").write_text("S#~.\n..~G\n....\n")
    with serving(path, wall="#", moves=8) as address:
        play = visit(address)
        assert play.text("#about").startswith("given.txt")
        assert json.loads(play.download(tmp_path, "solved.json").read_bytes())["steps"] == 4
        play.click("#reading summary")
        assert play.page.input_value("#read-wall") == "#"
        play.fill("#read-wall", "'#~'")
        assert (play.count("steps"), play.page.input_value("#moves")) == (5, "8")


def test_a_question_s_choices_are_buttons(play):
    play.drop("marks.txt", "######\n#o.*k#\n######\n")
    assert "--" not in play.text("#question")
    play.click("#choices button:text-is('Start o, Goal *')")
    assert (play.count("steps"), play.page.is_visible("#question")) == (2, False)


def test_a_photograph_with_no_maze_leaves_the_drawing(play):
    blobs = np.random.default_rng(1).integers(0, 255, (30, 40, 3), np.uint8)
    Image.fromarray(blobs).resize((400, 300), 3).save(stream := io.BytesIO(), "JPEG")
    play.drop("garden.jpg", stream.getvalue())
    assert "no maze" in play.text("#problem")
    assert (play.text("#about")[:8], play.count("steps")) == ("room.txt", 6)
    play.click("#choices button")
    assert play.text("#about").startswith("garden.jpg")


def test_the_later_of_two_actions_wins(play):
    with play.holding("read"):
        play.hand("drop", {"slow.txt": ROOM})
        play.page.click("#generate")
        play.page.wait_for_selector("#about:has-text('backtracker')")
    assert play.text("#about").startswith("backtracker")
    with play.holding("generate"):
        play.page.click("#generate")
        play.hand("drop", {"quick.txt": ROOM})
        play.page.wait_for_selector("#about:has-text('quick.txt')")
    assert play.text("#about").startswith("quick.txt")


def test_a_photograph_past_the_limit_is_scaled_down(play, monkeypatch, tmp_path):
    monkeypatch.setattr(opening, "MAX_CELLS", 200_000)
    Image.open(io.BytesIO(photograph())).resize((840, 600)).save(stream := io.BytesIO(), "JPEG")
    play.drop("large.jpg", stream.getvalue())
    assert play.text("#about").split()[2:5:2] == ["300", "420"]
    play.drag((70, 60))
    play.drag((70, 360))
    assert 950 < play.count("steps") < 1150
    assert Image.open(play.download(tmp_path, "solved.png")).width % 420 == 0


def test_pastes_and_drops(play):
    play.hand("paste", text="S..\r\n#.G\r\n")
    play.settle()
    assert (play.text("#about")[:6], play.count("steps")) == ("pasted", 3)
    play.hand("paste", {"image.png": photograph()}, text="S\t0\t0\n1\t1\t0\nG\t0\t0\n")
    play.settle()
    assert play.count("steps") == 6
    play.hand("drop", text="S.G")
    play.settle()
    assert play.count("steps") == 2
    play.hand("drop", {"one.txt": ROOM, "two.txt": ROOM})
    assert "one file" in play.text("#notice")
    play.hand("paste", {"image.png": photograph()})
    play.page.wait_for_selector("#about:has-text('image.png')")


def test_a_picture_s_candidates_are_ringed_and_clicked(play):
    walls = mazeway.generate(15, 21, seed=2).walls.copy()
    walls[[0, 14, 0], [1, 19, 19]] = False
    Image.fromarray(~np.pad(walls, 2).repeat(16, 0).repeat(16, 1)).save(
        stream := io.BytesIO(), "PNG"
    )
    play.drop("gaps.png", stream.getvalue())
    assert "from 1 to 2" in play.page.locator("#choices button").all_inner_texts()
    candidates = play.maze("candidates")
    assert len(candidates) == 3
    top_left, _, bottom = sorted(candidates)
    for row, col in top_left, bottom:
        play.drag((row + 5, col + 5))
    assert play.maze("ends") == {"start": [top_left], "goal": [bottom]}
    steps = mazeway.solve(walls, (0, 1), (14, 19)).steps
    assert 0.6 < play.count("steps") / 16 / steps < 1.1
    play.drop("gaps.png", stream.getvalue())
    play.click("#choices button")
    assert play.count("steps") > 100
