"""That no drawing is lost: over a reload, a restart and a download. In Chromium."""

import numpy as np
from PIL import Image

from mazeway.playground.server import Access
from tests.playground.driving import ROOM, photograph, serving


def draw(play):
    """Draw a wall and costly ground in the room, and return what its route then costs."""
    play.drag((0, 4), (3, 4))
    play.click("[data-tool=costly]")
    play.drag((4, 4))
    assert play.count("cost") == 14
    return 14


def test_each_tab_has_its_own_drawing_again_after_a_reload(play, visit):
    cost = draw(play)
    other = visit(new_tab=True)
    assert other.count("cost") == cost
    other.click("#clear")
    other.reload()
    play.reload()
    assert (play.count("cost"), other.count("cost")) == (cost, 6)
    play.click("#undo")
    assert play.count("cost") == 10


def test_the_page_outlasts_its_server_and_that_server_s_file(visit, tmp_path):
    (path := tmp_path / "holiday.jpg").write_bytes(photograph())
    with serving(path) as address:
        play = visit(address)
        play.drag((70, 60))
        play.drag((70, 360))
        play.reload()
        assert 950 < play.count("steps") < 1150
    play.drag((70, 360), (200, 120))
    assert "does not answer" in play.text("#notice")

    port = int(address.rpartition(":")[2])
    with serving(port=port, access=Access.new()):
        play.page.wait_for_selector("#notice", state="hidden")
        play.settle()
        assert 100 < (steps := play.count("steps")) < 300
        play.click("#play")
        assert play.page.get_by_label("Pause").is_visible()
        assert 160 < np.asarray(Image.open(play.download(tmp_path, "solved.png")))[5, 5, 0] < 180

    (path := tmp_path / "room.txt").write_text(ROOM)
    with serving(path, port, access := Access.new()):
        play = visit(address, new_tab=True, path=access.ticket)
        assert play.page.url == f"{address}/"
        assert play.count("steps") == 6
        play.click("#undo")
        assert play.count("steps") == steps


def test_save_as_says_beforehand_what_a_file_would_lose(play, tmp_path):
    cost = draw(play)
    reopening, exports = play.offers()
    assert next(iter(reopening.items())) == (".json", "JSON\n.json")
    assert "loses the start and the goal" in reopening[".csv"]
    assert not {".txt", ".map", ".png"} & reopening.keys()
    assert {"solved.png", "solved.csv", ".png"} <= exports.keys()
    assert "solved.geojson" not in exports
    content = play.saved(tmp_path, lambda: play.press("Enter")).read_bytes()
    play.click("#clear")
    play.drop("again.json", content)
    assert play.count("cost") == cost
    play.drag((4, 4))
    assert not [offer for offer in play.offers()[1] if offer.startswith("solved")]


def test_the_panel_describes_the_maze_shown_and_the_race_survives_a_reload(play):
    def panel():
        return [play.page.input_value(f"#{name}") for name in ("kind", "rows", "cols")]

    assert panel() == ["", "5", "9"]
    play.choose("#kind", "kruskal")
    play.fill("#rows", "11")
    shown = panel()
    play.choose("#kind", "cave")
    play.click("#sizes [value='40']")
    play.click("#undo")
    play.click("#undo")
    play.click("#race")
    play.choose(".pane select", "dfs", nth=1)
    play.reload()
    assert (panel(), shown[:2]) == (shown, ["kruskal", "11"])
    assert [menu.input_value() for menu in play.page.locator(".pane select").all()] == [
        "astar",
        "dfs",
    ]


def test_a_reply_that_is_cut_off_or_never_comes_gets_the_usual_notice(play):
    play.page.evaluate("""() => {
        window.realFetch = fetch;
        const cutOff = { ok: true, arrayBuffer: () => Promise.reject(new TypeError()) };
        let calls = 0;
        window.fetch = async () => calls++ ? Promise.reject() : cutOff;
    }""")
    play.drag((2, 4))
    assert "does not answer" in play.text("#notice")
    play.page.evaluate("() => { window.fetch = realFetch; }")
    play.page.wait_for_selector("#notice", state="hidden")
    with play.holding("*"):
        play.page.mouse.click(*play.at(1, 4))
        play.page.wait_for_selector("#notice:has-text('does not answer')")
    play.page.wait_for_selector("#notice", state="hidden")
    play.settle()
    assert play.count("steps") == 8
