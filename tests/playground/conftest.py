import os

import pytest

from tests.playground.driving import BROWSER, Playground, chromium, serving


@pytest.fixture(scope="package")
def address():
    with serving() as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    if BROWSER is None:
        stop = pytest.fail if os.environ.get("MAZEWAY_REQUIRE_BROWSER") else pytest.skip
        stop("the playground's page is tested in Chromium, and there is none on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, address):
    """Open the page. A test fails if a script does, or if the page turns to another host."""
    contexts, faults = [], []

    def visit(address=address, size=(1100, 700), reduced_motion="reduce", **device):
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(
            browser.new_context(viewport=viewport, reduced_motion=reduced_motion, **device)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda request: address in request.url or faults.append(request.url))
        page.goto(address)
        page.wait_for_selector("#about:not(:empty)", state="attached")
        playground = Playground(page)
        playground.settle()
        return playground

    yield visit
    for context in contexts:
        context.close()
    assert not faults
