"""Reading pictures: how often it is right, how fast it is, and how much memory it takes.

python -m benchmarks.pictures [worn] [speed] [large]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

import mazeway
from benchmarks.harness import agree, in_new_process, peak_resident, print_table, samples, timed
from benchmarks.wear import worn
from mazeway.formats.reading import read_upload

UNSEEN_SEEDS = range(20_000, 20_200)
"""The reader was not tuned on these. If it ever is, move them on."""

LARGE_SIDE = 15_001


def verdict(seed):
    """Read a worn drawing with no options. A false "unreachable" counts as wrong."""
    drawing, file = worn(seed)
    try:
        route = mazeway.solve(read_upload(file, f"seed {seed}"))
    except mazeway.MazeError:
        return "asked"
    return "solved" if route and drawing.is_solved_by(route.cells) else "wrong"


def reliability():
    counts = Counter(map(verdict, UNSEEN_SEEDS))
    row = [len(UNSEEN_SEEDS), counts["solved"], counts["asked"], counts["wrong"], "95%, none wrong"]
    print_table("Worn drawings", ["pictures", "solved", "asked", "wrong", "target"], [row])
    if counts["wrong"]:
        sys.exit("a picture was solved wrongly")


def speed():
    def decode(path):
        with Image.open(path) as image:
            return np.asarray(image)

    def row(name, steps, baseline, target, **ends):
        path = samples() / "pictures" / name
        ours, route = timed(lambda: mazeway.solve(mazeway.read(path, **ends)), 5)
        agree(name, route.steps, steps, 0.06 if ends else 0)
        bare, _ = timed(lambda: baseline(path), 5)
        return name, ours * 1000, bare * 1000, ours / bare, target

    def decode_and_solve(path):
        return mazeway.solve(decode(path) == 0, (0, 3513), (4000, 3441))

    rows = [
        row("pound_perfect4k.png", 62_544, decode_and_solve, "5x decoding and solving"),
        row(
            "photo_hand_drawn.jpg",
            8152,
            decode,
            "15x decoding",
            start=(520, 1760),
            goal=(1380, 2040),
        ),
    ]
    print_table("From file to route", ["picture", "ms", "baseline ms", "ratio", "target"], rows)


def solve_file(path):
    guard = Image.MAX_IMAGE_PIXELS
    seconds, route = timed(lambda: mazeway.solve(mazeway.read(path)))
    return seconds, route.steps, peak_resident(), guard == Image.MAX_IMAGE_PIXELS


def large():
    walls = mazeway.generate(LARGE_SIDE, LARGE_SIDE, kind="backtracker", seed=1).walls.copy()
    start, goal = (0, 1), (LARGE_SIDE - 1, LARGE_SIDE - 2)
    walls[start] = walls[goal] = False
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.png")
        Image.fromarray(~walls).save(path, compress_level=1)
        seconds, steps, peak, guarded = in_new_process(solve_file, path)
    agree("the picture", steps, mazeway.solve(walls, start, goal).steps)
    print_table(
        f"A one-bit PNG of {LARGE_SIDE} x {LARGE_SIDE}",
        ["seconds", "peak MiB of the process", "target", "Pillow's guard unchanged"],
        [[seconds, peak / 2**20, "2,048", guarded]],
    )


if __name__ == "__main__":
    parts = {"worn": reliability, "speed": speed, "large": large}
    for part in sys.argv[1:] or parts:
        parts[part]()
