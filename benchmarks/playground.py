"""How long the playground takes to draw a frame of a 1001 x 1001 maze, in headless Chromium.

Chromium draws without a graphics card here, so a desktop's browser has the easier job.
"""

import numpy as np

from tests.playground.driving import Playground, launched, serving

FRAMES = 90

MOTIONS = {
    "zoom from the whole maze to 30 px a cell": "camera.zoom(1.043)",
    "pan at 30 px a cell": "camera.pan([7, 11])",
    "pan at 3 px a cell": "camera.zoom(3 / camera.scale); camera.pan([2, 3])",
    "play the whole maze": "camera.fit(); timeline.seek(i * timeline.steps / 360)",
    "scrub backward": "timeline.seek((1 - i / frames) * timeline.steps)",
}

TIME_FRAMES = """async (frames) => {
    const { camera } = await import("./camera.js");
    const { timeline } = await import("./timeline.js");
    const times = [];
    for (let i = 0; i <= frames; i++) {
        times.push(await new Promise(requestAnimationFrame));
        MOVE;
    }
    return times;
}"""


def main() -> None:
    with serving() as address, launched() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900}, reduced_motion="reduce")
        page.goto(address)
        page.wait_for_selector("#about:not(:empty)")
        play = Playground(page)
        play.click("#sizes [value=huge]")
        assert play.count("steps") >= 1996
        print("milliseconds between frames, of which 16.7 is the least; median and 95th percentile")
        for motion, move in MOTIONS.items():
            gaps = np.diff(page.evaluate(TIME_FRAMES.replace("MOVE", move), FRAMES))
            print(f"{motion:42}{np.median(gaps):6.1f}{np.percentile(gaps, 95):6.1f}")


if __name__ == "__main__":
    main()
