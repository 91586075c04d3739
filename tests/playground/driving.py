"""The playground on a thread, and Chromium to drive it."""

import shutil
import threading
from contextlib import contextmanager

from mazeway.playground.actions import Actions
from mazeway.playground.server import listen, server_for

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def serving(given=None):
    """Give the address of a running playground."""
    server = server_for(Actions(given))
    with listen(0) as listener:
        address = "http://{}:{}".format(*listener.getsockname())
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=FLAGS)


class Playground:
    """What a user does to the page, and what they see on it."""

    def __init__(self, page):
        self.page = page

    def settle(self):
        """Wait until the server has answered everything, and that has been drawn."""
        self.page.evaluate("""async () => {
            for (let quiet = 0; quiet < 3; ) {
                await new Promise(requestAnimationFrame);
                quiet = document.body.ariaBusy === "false" ? quiet + 1 : 0;
            }
        }""")

    def click(self, selector):
        self.page.click(selector)
        self.settle()

    def choose(self, selector, value, nth=0):
        self.page.locator(selector).nth(nth).select_option(value)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def drop(self, name, content):
        self.page.evaluate(
            """([name, bytes]) => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
                document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
            }""",
            [name, list(content.encode() if isinstance(content, str) else content)],
        )
        self.page.wait_for_timeout(50)
        self.settle()

    def at(self, row, col):
        """Where a cell's centre is in the window."""
        return self.page.evaluate(
            """async (cell) => {
                const [y, x] = (await import("./camera.js")).camera.toPane(cell);
                const { left, top } = document.querySelector("canvas").getBoundingClientRect();
                return [left + x, top + y];
            }""",
            [row + 0.5, col + 0.5],
        )

    def drag(self, first, *others, button="left"):
        self.page.mouse.move(*self.at(*first))
        self.page.mouse.down(button=button)
        for cell in others:
            self.page.mouse.move(*self.at(*cell))
        self.page.mouse.up(button=button)
        self.settle()

    def colour(self, row, col):
        return tuple(
            self.page.evaluate(
                """([x, y]) => {
                    const canvas = document.querySelector("canvas");
                    const { left, top } = canvas.getBoundingClientRect();
                    const at = [x - left, y - top].map((pixels) => pixels * devicePixelRatio);
                    return [...canvas.getContext("2d").getImageData(...at, 1, 1).data].slice(0, 3);
                }""",
                self.at(row, col),
            )
        )

    def count(self, name, pane=0):
        text = self.page.locator(f"[data-count={name}]").nth(pane).inner_text()
        return float(text.replace(",", "")) if text[0].isdigit() else None

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def download(self, folder, suffix):
        self.page.select_option("#suffix", suffix, force=True)
        with self.page.expect_download() as waiting:
            self.page.click("#download")
        waiting.value.save_as(path := folder / waiting.value.suggested_filename)
        return path
