"""Playing searches and racing them, in Chromium."""

import numpy as np
import pytest

import mazeway
from mazeway.generators import KINDS
from mazeway.show import palette
from tests.playground.driving import ROOM


def places(play):
    return play.page.locator(".place").all_text_contents()


def test_the_menus_come_from_the_tables(play):
    assert set(play.page.locator(".pane option").all_inner_texts()) == set(mazeway.ALGORITHMS)
    assert play.page.locator("#kind option:not([hidden])").all_inner_texts() == list(KINDS)


def test_play_pause_step_and_scrub(visit, tab):
    tab.emulate_media(reduced_motion="no-preference")
    play = visit()
    play.choose("#speed", "crawl")
    play.choose(".pane select", "bfs")
    play.drop("room.txt", ROOM)
    play.page.get_by_label("Pause").click()
    play.press("Home", ".", ".", ".", ",")
    assert (play.count("explored"), play.count("frontier"), play.count("steps")) == (2, 6, None)
    assert (play.colour(3, 1), play.colour(2, 4)) == (palette.FRONTIER[0], palette.FLOOR)
    play.page.fill("#scrub", "20")
    play.settle()
    assert play.count("explored") == 20
    play.choose("#speed", "4")
    play.click("#play")
    play.page.wait_for_selector(".verdict:text-is('Shortest')")
    assert play.count("steps") == 6


def test_iddfs_wipes_the_board_for_each_round(play):
    play.choose(".pane select", "iddfs")
    events = mazeway.solve(mazeway.parse(ROOM), algorithm="iddfs", trace=True).trace.event
    restart = np.flatnonzero(events[events != mazeway.Event.QUEUED] == mazeway.Event.RESTARTED)[2]
    play.page.fill("#scrub", str(restart))
    play.settle()
    assert play.colour(2, 5) != palette.FLOOR
    play.press(".")
    assert play.colour(2, 5) == palette.FLOOR


def test_two_algorithms_race_on_one_clock(play):
    play.click("#race")
    play.choose(".pane select", "bfs", nth=1)
    maze = mazeway.parse(ROOM)
    quick, slow = (mazeway.solve(maze, algorithm=name).explored for name in ("astar", "bfs"))
    assert [play.count("explored", pane) for pane in (0, 1)] == [quick, slow]
    play.page.fill("#scrub", str(quick + 1))
    play.settle()
    assert [play.count("steps", pane) for pane in (0, 1)] == [6, None]
    assert places(play) == ["First", ""]
    play.press("r")
    assert play.page.locator(".pane").count() == 1


@pytest.mark.parametrize("width", [390, 1024])
def test_a_race_shows_the_count_that_decides_it(play, width):
    """DFS explores fewer cells here, but has to back out of most of them again."""
    text = "#####\n#.###\n#.###\n#.###\n#.###\n#.###\n#S###\n#.###\n#.###\n#.###\n#.###\n#G###\n"
    play.page.set_viewport_size({"width": width, "height": 700})
    play.drop("fork.txt", text)
    play.click("#race")
    play.choose(".pane select", "dfs")
    traces = [
        mazeway.solve(mazeway.parse(text), algorithm=n, trace=True).trace for n in ("dfs", "bfs")
    ]
    slow, quick = (np.count_nonzero(trace.event != mazeway.Event.QUEUED) for trace in traces)
    assert [play.count("taken", pane) for pane in (0, 1)] == [slow, quick]
    assert (slow > quick, places(play)) == (True, ["Second", "First"])
    for pane in play.page.locator(".pane").all():
        frame = pane.bounding_box()
        for part in pane.locator(".place, .verdict, dd").all():
            box = part.bounding_box()
            assert box["x"] + box["width"] <= frame["x"] + frame["width"]
    play.choose(".pane select", "bfs")
    assert places(play) == ["Tie", "Tie"]


def test_an_algorithm_shows_no_figures_until_they_are_its_own(play):
    with play.holding("search"):
        play.page.select_option(".pane select", "dfs")
        play.frames()
        assert [play.count(name) for name in ("explored", "steps", "time")] == [None] * 3
        assert (play.text(".verdict"), play.colour(2, 4)) == ("", palette.FLOOR)
        play.page.select_option(".pane select", "bfs")
    assert play.count("explored") == mazeway.solve(mazeway.parse(ROOM), algorithm="bfs").explored


def test_dfs_is_lucky_only_where_there_is_another_route(play):
    play.choose(".pane select", "guided-dfs")
    assert play.text(".verdict") == "Shortest, by luck"
    play.drop("perfect.txt", "S..G\n#.##\n")
    assert play.text(".verdict") == "Shortest"


def test_an_algorithm_that_gives_up_does_not_say_that_there_is_no_route(play):
    play.drop("island.txt", ".......\n.......\n.S#....\n.......\n....G..\n.......\n.......\n")
    play.click("#race")
    play.choose(".pane select", "wall-follower")
    assert (play.text(".verdict"), places(play)) == ("Gave up", ["", "First"])
    assert "No route" not in play.text(".message")


@pytest.mark.parametrize("limit", ["playground.searches.EXACT_EVENTS", "show.replay.MAX_EVENTS"])
def test_a_search_that_is_too_long_for_every_step_keeps_to_the_clock(play, monkeypatch, limit):
    monkeypatch.setattr(f"mazeway.{limit}", 200)
    monkeypatch.setattr("mazeway.playground.searches.FRAMES", 5)
    play.drop("long.txt", "S" + "." * 40 + "G")
    play.click("#race")
    play.choose(".pane select", "iddfs")
    play.page.fill("#scrub", "60")
    play.settle()
    assert [play.count("steps", pane) for pane in (0, 1)] == [None, 41]
    assert (play.count("taken"), places(play)) == (60, ["", "First"])
    play.press("End")
    assert places(play) == ["Second", "First"]


def test_a_race_on_a_phone_on_its_side_shows_two_mazes(play):
    play.page.set_viewport_size({"width": 667, "height": 375})
    play.click("#race")
    boxes = [canvas.bounding_box() for canvas in play.page.locator("canvas").all()]
    assert [min(box["width"], box["height"]) > 140 for box in boxes] == [True, True]
    play.click("#race")
