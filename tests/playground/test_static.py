"""What is particular to the static page. `make web-test` builds it and runs these."""

import gzip
from pathlib import Path

import pytest
from PIL import ImageFilter

from tests.playground.driving import ROOM, SITE
from tests.recognize.picture.drawing import drawn, encoded, steps_through, walls_of

pytestmark = pytest.mark.skipif(not SITE, reason="MAZEWAY_SITE does not name a built page")


def test_it_is_under_20_mb_compressed():
    assert sum(len(gzip.compress(each.read_bytes(), 1)) for each in Path(SITE).iterdir()) < 20e6


def test_a_maze_and_a_bar_are_shown_while_the_library_loads(tab, address):
    tab.goto(address)
    tab.wait_for_selector("#about:has-text('backtracker'), #about:has-text('room')")
    assert tab.is_visible("#loading")
    tab.wait_for_selector("#loading", state="hidden")


def test_it_says_what_only_the_installed_version_can_do(play):
    play.drop("dem.tif", Path("examples/dem.tif").read_bytes())
    assert play.text("#problem").startswith("dem.tif: only the installed mazeway")
    play.click("#download")
    play.click("#exports [value='solved.jpg']")
    assert "only the installed mazeway" in play.text("#notice")


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_picture_is_read_by_the_network(kind, play):
    walls = walls_of(6)
    play.drop("maze", encoded(drawn(walls, margin=20).filter(ImageFilter.SMOOTH), kind))
    assert play.count("steps") == pytest.approx(steps_through(walls), rel=0.06)


def test_a_long_search_is_stopped_by_the_next(play):
    play.drop("field.txt", "\n".join(["S" + "." * 699, *["." * 700] * 698, "." * 699 + "G"]))
    play.page.evaluate("""() => {
        const terminate = Worker.prototype.terminate;
        Worker.prototype.terminate = function () {
            window.wasStopped = true;
            terminate.call(this);
        };
    }""")
    play.page.select_option(".pane select", "iddfs")
    play.frames()
    play.choose(".pane select", "astar")
    assert (play.count("steps"), play.page.evaluate("window.wasStopped")) == (1398, True)
    play.drop("room.txt", ROOM)
