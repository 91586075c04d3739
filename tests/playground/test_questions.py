"""What the page asks and says about files, in Chromium."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

import mazeway
from mazeway.show import palette
from tests.playground.driving import ROOM, photograph


def encoded(image, kind="PNG", **options):
    image.save(stream := io.BytesIO(), kind, **options)
    return stream.getvalue()


def picture_of(walls, pixels=16):
    return Image.fromarray(~np.pad(walls, 2).repeat(pixels, 0).repeat(pixels, 1))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("hills.csv", "1,9,1.5\n1,7,1\n4,1,1\n"),
        ("marks.txt", "######\n#o.*k#\n######\n"),
        ("floors.txt", "####\n#S.#\n####\n\n####\n#.G#\n####\n"),
        ("cube.txt", "[[[0,1],[0,0]],[[0,0],[1,0]]]"),
        ("holiday.jpg", photograph()),
    ],
    ids=lambda each: each[:9] if isinstance(each, str) else "",
)
def test_a_question_is_short_and_whole_in_a_small_window(play, name, content):
    play.page.set_viewport_size({"width": 650, "height": 650})
    play.drop(name, content)
    problem = play.text("#problem")
    assert 0 < len(problem) < 140
    assert not [each for each in ("--", "=", "Say", "There is") if each in problem]
    assert not [
        label
        for label in play.page.locator("#choices button").all_inner_texts()
        if label in problem
    ]
    assert play.page.evaluate("question.scrollHeight <= question.clientHeight")


def test_a_click_on_floor_is_not_drawn_through_a_wall_to_a_ring(play):
    walls = mazeway.generate(61, 61, seed=2).walls.copy()
    walls[[0, 60, 1], [1, 59, 60]] = False
    play.drop("gaps.png", encoded(picture_of(walls, 6)))
    near = play.page.evaluate("""async () => {
        const { maze } = (await import("./editor.js")).editor;
        const { around, distance } = await import("./cells.js");
        const reach = (await import("./marks.js")).candidateRadius() - 1;
        return maze.candidates.flatMap((ring) => [...around(ring, Math.ceil(reach))].filter(
            (cell) => maze.isOpen(cell) && distance(cell, ring) < reach
                && [...maze.grid.line(cell, ring)].filter((each) => maze.isWall(each)).length > 1
        ));
    }""")
    play.drag(near[0])
    assert play.maze("ends")["start"] == [near[0]]


def test_a_double_click_places_one_end(play):
    play.drop("holiday.jpg", photograph())
    play.page.mouse.dblclick(*play.at(200, 120))
    play.settle()
    assert play.text("#prompt") == "Click where the goal is."


def test_a_refused_photograph_is_not_given_ends_by_naming_its_shade(play):
    wood = np.random.default_rng(1).integers(120, 230, (15, 20, 3), np.uint8)
    pen = ImageDraw.Draw(desk := Image.fromarray(wood).resize((400, 300), 3))
    pen.line([(x, 150 + 90 * np.sin(x / 30)) for x in range(20, 380, 4)], (30, 30, 30), 5)
    pen.line([(200 + 120 * np.sin(y / 80), y) for y in range(20, 280, 4)], (30, 30, 30), 5)
    pen.circle((40, 60), 8, "red")
    pen.circle((360, 30), 8, "green")
    play.drop("desk.jpg", encoded(desk, "JPEG"))
    assert "no maze" in play.text("#problem")
    play.click("#choices button:text-is('Walls are dark')")
    assert (play.text("#prompt"), play.text(".verdict")) == ("Click where the start is.", "")


@pytest.mark.parametrize("words", ["", "A book of mazes"])
def test_a_pdf_s_later_page_is_offered(play, words):
    walls = mazeway.generate(15, 21, seed=2).walls.copy()
    walls[[0, 14], [1, 19]] = False
    maze = picture_of(walls)
    ImageDraw.Draw(cover := Image.new("1", maze.size, 1)).text((40, 99), words, 0, font_size=30)
    play.drop("book.pdf", encoded(cover, "PDF", save_all=True, append_images=[maze]))
    play.click("#choices button:text-is('Page 2')")
    assert play.text(".verdict") == "Shortest"


def test_reading_again_asks_before_it_drops_edits_and_shows_earlier_answers(play):
    play.drop("marks.txt", "######\n#o.*k#\n#....#\n######\n")
    play.click("#choices button:text-is('Start o, Goal *')")
    play.click("#reading summary")
    assert play.page.locator("#answers button").all_inner_texts() == ["start o ✕", "goal * ✕"]
    play.drag((1, 2))
    play.page.once("dialog", lambda dialog: dialog.dismiss())
    play.fill("#read-wall", "#k")
    assert (play.count("steps"), play.page.input_value("#read-wall")) == (4, "")
    play.page.once("dialog", lambda dialog: dialog.accept())
    play.click("#answers button:has-text('goal')")
    assert "goal" in play.text("#prompt")


def test_a_complaint_goes_with_the_next_change_and_nothing_covers_the_maze(play):
    play.page.set_viewport_size({"width": 1300, "height": 620})
    play.hand("drop", {"one.txt": ROOM, "two.txt": ROOM})
    play.settle()
    assert play.page.is_visible("#notice")
    play.drag((0, 4), (4, 4))
    assert not play.page.is_visible("#notice")
    play.hand("drop", {"one.txt": ROOM, "two.txt": ROOM})
    play.settle()
    play.page.mouse.move(*play.at(4, 8))
    play.settle()
    canvas = play.page.locator("canvas").bounding_box()
    for part in "#notice", ".message", ".cell":
        assert play.page.locator(part).bounding_box()["y"] >= canvas["y"] + canvas["height"] - 1


def test_save_as_names_each_loss_and_why_there_is_no_worksheet(play):
    play.rule("moves", 8)
    play.click("[data-tool=costly]")
    play.drag((0, 4))
    reopening, exports = play.offers()
    assert reopening[".csv"].endswith("It loses the start, the goal and the rules.")
    assert exports[".pdf"].endswith("A worksheet cannot show costs.")
    assert play.page.is_disabled("#exports [value='.pdf']")


def test_a_download_waits_for_a_photograph_s_search(play):
    play.drop("holiday.jpg", photograph())
    play.drag((70, 60))
    with play.holding("search"):
        play.page.mouse.click(*play.at(70, 360))
        play.page.click("#download")
        play.frames()
    play.page.wait_for_selector("#exports [value='solved.png']")
    assert play.text("#reopening [value='.json']").endswith("It loses the picture.")


def test_a_picture_s_route_keeps_to_the_middle(play):
    play.drop("holiday.jpg", photograph())
    play.drag((70, 60))
    play.drag((70, 360))
    assert palette.ROUTE in [play.colour(150, col) for col in range(172, 189, 2)]
    assert palette.ROUTE not in [play.colour(150, col) for col in (154, 156, 204, 206)]
