"""The playground on a thread, and a browser to drive it."""

import base64
import io
import json
import os
import shutil
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import mazeway
from mazeway.files import File, Options
from mazeway.playground.actions import Actions
from mazeway.playground.opening import StartupFile
from mazeway.playground.server import Access, listen, server_for

IS_FIREFOX = os.environ.get("MAZEWAY_BROWSER") == "firefox"
NAMES = ("firefox", "firefox-esr") if IS_FIREFOX else ("chromium", "chromium-browser", "chrome")
BROWSER = next(filter(None, map(shutil.which, NAMES)), None)
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

FIREFOX_DOWNLOADS = tempfile.TemporaryDirectory() if IS_FIREFOX else None

SITE = os.environ.get("MAZEWAY_SITE")
"""The folder of the static page, to test in place of the server."""

ACCESS = Access.new()

ROOM = ".........\n.........\n.S.....G.\n.........\n.........\n"


def photograph():
    """A closed, unevenly lit drawing with three blots, so that its ends are unclear."""
    image = Image.fromarray(np.linspace([170] * 420, [240] * 420, 300).astype(np.uint8))
    pen = ImageDraw.Draw(image)
    pen.rectangle((30, 30, 390, 270), outline=30, width=4)
    for x, top in (90, 30), (150, 90), (210, 30), (270, 90), (330, 30):
        pen.line((x, top, x, top + 180), 30, 4)
    for centre in (60, 70), (360, 70), (362, 243):
        pen.circle(centre, 9, 30)
    image.convert("RGB").save(stream := io.BytesIO(), "JPEG")
    return stream.getvalue()


@contextmanager
def serving(path=None, port=0, access=ACCESS, **options):
    """Give the address of a running playground, started with the file at `path` if there is one."""
    given = path and StartupFile(File.at(path), Options(**options), mazeway.read(path, **options))
    server = server_for(Actions(given), access)
    with listen(port) as listener:
        address = "http://{}:{}".format(*listener.getsockname())
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def serving_files(folder):
    """Give the address of a plain file server."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield "http://{}:{}".format(*server.server_address)
        finally:
            server.shutdown()


@contextmanager
def launched():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if IS_FIREFOX:
            yield playwright.firefox.launch(
                executable_path=BROWSER,
                channel="moz-firefox",
                downloads_path=FIREFOX_DOWNLOADS.name,
                firefox_user_prefs={"ui.prefersReducedMotion": 1},
            )
        else:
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

    def arrive(self):
        """Wait for a page that is loading."""
        self.page.wait_for_selector("#about:not(:empty)", state="attached")
        self.settle()

    def reload(self):
        self.page.bring_to_front()  # a tab behind another is seldom drawn
        self.page.reload()
        self.arrive()

    @contextmanager
    def holding(self, action):
        """Keep back the page's requests for an action until the block ends."""
        held = []
        self.page.route(f"**/api/{action}", lambda route: held.append(route))
        try:
            yield
            while not held:
                self.frames()
        finally:
            for route in held:
                route.continue_()
            self.page.unroute(f"**/api/{action}")
        self.settle()

    def frames(self):
        """Wait for a few frames, whatever the server is doing."""
        for _ in range(4):
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def rule(self, name, value):
        self.choose(f"#{name}", json.dumps(value, separators=(",", ":")))

    def type(self, selector, text):
        self.page.focus(selector)
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type(text)

    def fill(self, selector, text):
        (self.type if IS_FIREFOX else self.page.fill)(selector, text)
        self.page.locator(selector).blur()
        self.settle()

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

    def hand(self, event, files=None, text=None):
        """Drop or paste files, by name, and text."""
        contents = {
            name: base64.b64encode(data.encode() if isinstance(data, str) else data).decode()
            for name, data in (files or {}).items()
        }
        self.page.evaluate(
            """([type, files, text]) => {
                const data = new DataTransfer();
                for (const [name, content] of Object.entries(files)) {
                    const bytes = Uint8Array.from(atob(content), (char) => char.charCodeAt());
                    data.items.add(new File([bytes], name));
                }
                if (text) data.setData("text/plain", text);
                const event = type === "drop"
                    ? new DragEvent(type, {dataTransfer: data, bubbles: true})
                    : new ClipboardEvent(type, {clipboardData: data, bubbles: true});
                document.body.dispatchEvent(event);
            }""",
            [event, contents, text],
        )

    def drop(self, name, content):
        self.hand("drop", {name: content})
        self.settle()

    def at(self, row, col):
        """Where a cell's centre is in the window."""
        return self.page.evaluate(
            """async (cell) => {
                const { grid } = (await import("./editor.js")).editor.maze;
                const [y, x] = (await import("./camera.js")).camera.toPane(grid.centre(cell));
                const { left, top } = document.querySelector("canvas").getBoundingClientRect();
                return [left + x, top + y];
            }""",
            [row, col],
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

    def maze(self, field):
        return self.page.evaluate(
            "async (field) => (await import('./editor.js')).editor.maze[field]", field
        )

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def offers(self):
        """Open "Save as", and return each group's offers with their text."""
        self.click("#download")
        return [
            {each.get_attribute("value"): each.inner_text() for each in buttons.all()}
            for buttons in map(self.page.locator, ["#reopening button", "#exports button"])
        ]

    def download(self, folder, offer):
        """Take the first offer of a suffix, such as ".png", or with the route, "solved.png"."""
        if not self.page.is_visible("#save-as"):
            self.page.click("#download")
        return self.saved(folder, lambda: self.page.click(f"#save-as [value='{offer}']"))

    def saved(self, folder, act):
        """Do what starts a download, and return the file. Firefox does not report one."""
        if IS_FIREFOX:
            act()
            while not (
                files := [
                    each
                    for each in Path(FIREFOX_DOWNLOADS.name).iterdir()
                    if each.suffix != ".part" and each.stat().st_size
                ]
            ):
                self.frames()
            return Path(shutil.move(files[0], folder / files[0].name))
        with self.page.expect_download() as waiting:
            act()
        waiting.value.save_as(path := folder / waiting.value.suggested_filename)
        return path
