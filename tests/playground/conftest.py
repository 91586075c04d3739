import os

import pytest

from tests.playground.driving import (
    ACCESS,
    BROWSER,
    NAMES,
    ROOM,
    SITE,
    Playground,
    launched,
    serving,
    serving_files,
)

DESK = {"viewport": {"width": 1000, "height": 620}, "reduced_motion": "reduce"}


@pytest.fixture(scope="package")
def address():
    with serving_files(SITE) if SITE else serving() as address:
        yield address


@pytest.fixture(scope="package")
def browser():
    if BROWSER is None:
        stop = pytest.fail if os.environ.get("MAZEWAY_REQUIRE_BROWSER") else pytest.skip
        stop(f"the playground's page is tested in {NAMES[0]}, and there is none on PATH")
    with launched() as browser:
        yield browser


@pytest.fixture(scope="module")
def device():
    """The browser's settings, which a module may replace."""
    return DESK


@pytest.fixture(scope="module")
def tab(browser, device):
    """A module's tests share one, since a new one takes longer than most of them do."""
    with browser.new_context(**device) as context:
        yield context.new_page()


@pytest.fixture
def visit(tab, device, address):
    """Load the page. A test fails if a script does, or if the page turns to another host."""
    faults, watched = [], []

    def visit(address=address, new_tab=False, path=f"#token={ACCESS.token}"):
        page = tab.context.new_page() if new_tab else tab
        listeners = {
            "pageerror": lambda error: faults.append(error),
            "request": lambda request: address in request.url or faults.append(request.url),
        }
        for event, listener in listeners.items():
            page.on(event, listener)
            watched.append((page, event, listener))
        page.goto("about:blank")  # or only the fragment would change
        page.goto(f"{address}/{path}")
        playground = Playground(page)
        playground.arrive()
        return playground

    yield visit
    for page, event, listener in watched:
        page.remove_listener(event, listener)
    if tab.url.startswith("http"):  # so that the next test begins as a new user does
        tab.evaluate("() => { sessionStorage.clear(); indexedDB.deleteDatabase('mazeway'); }")
    for page in tab.context.pages[1:]:
        page.close()
    tab.set_viewport_size(device["viewport"])
    tab.emulate_media(reduced_motion=device["reduced_motion"])
    assert not faults


@pytest.fixture
def play(visit):
    """The page, with an empty room on it."""
    play = visit()
    play.drop("room.txt", ROOM)
    assert play.count("steps") == 6
    return play
