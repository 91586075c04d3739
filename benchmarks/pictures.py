"""Reading pictures: how often it is right, how fast it is, and how much memory it takes.

python -m benchmarks.pictures [real] [altered] [speed] [slowest] [large]
"""

import csv
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

import mazeway
from benchmarks import textures
from benchmarks.altering import alter, moved, pulled_tight
from benchmarks.harness import agree, in_new_process, peak_resident, print_table, samples, timed

LARGE_SIDE = 15_001
TWELVE_MEGAPIXELS = 4000, 3000
UNMOVED = np.eye(3)
SEEDS = range(103, 105)  # of altered copies: take new ones after mending a fault that these show


def labelled(folder):
    """Return the rows of a folder's index that have ends, by name, each with its `path`."""
    with (folder / "index.tsv").open(encoding="utf-8") as index:
        rows = [row for row in csv.DictReader(index, delimiter="\t") if row["start"]]
    return [row | {"path": folder / row["file"]} for row in sorted(rows, key=lambda r: r["file"])]


def is_right(maze, route, row, slack=0.06, matrix=UNMOVED):
    """The ends are within 8% of the picture's side, and the steps within `slack` and that error.

    The route on a copy that a `matrix` has moved is measured where it would lie on the original.
    """
    if (steps := int(row["steps"])) < 0 or not route:
        return steps < 0 and route.outcome == "unreachable"
    back = np.linalg.inv(matrix)
    true, found = ends_of(row), moved([maze.start, maze.goal], back)
    off = min((abs(order - true) for order in (found, found[::-1])), key=np.sum)
    is_near = np.hypot(*off.T).max() <= 0.08 * int(row["longer_side"])
    cells = pulled_tight(route.cells, maze.walls) if matrix[:2, :2].all() else route.cells
    length = abs(np.diff(moved(cells, back), axis=0)).sum()
    return is_near and abs(length - steps) <= slack * steps + off.sum()


def ends_of(row):
    return np.array([row[end].split(",") for end in ("start", "goal")], int)


def verdict(row, path, matrix, given):
    start, goal = moved(ends_of(row), matrix).round().astype(int) if given else (None, None)
    try:
        maze = mazeway.read(path, start=start, goal=goal)
        return "right" if is_right(maze, mazeway.solve(maze), row, matrix=matrix) else "wrong"
    except mazeway.MazeError:
        return "asked rightly" if row["may_ask"] == "yes" and not given else "asked"


def count(title, cases):
    """Print the verdicts on some `(row, path, matrix)`, with no options and with both ends."""
    kinds = ["right", "asked rightly", "asked", "wrong"]
    counts = {"none": Counter(), "both ends": Counter()}
    for case in cases:
        for options, verdicts in counts.items():
            verdicts[verdict(*case, given=options != "none")] += 1
    rows = [[options, *(each[kind] for kind in kinds)] for options, each in counts.items()]
    print_table(f"{counts['none'].total()} {title}", ["options", *kinds], rows)


def real_pictures():
    """Every third is held out: no scene of the training and no threshold is chosen by it."""
    rows = labelled(samples() / "pictures") + labelled(samples() / "pictures-varied")
    return [row | {"is_held_out": number % 3 == 2} for number, row in enumerate(rows)]


def real():
    for title, is_held_out in ("tuned on", False), ("held out", True):
        rows = [row for row in real_pictures() if row["is_held_out"] == is_held_out]
        count(f"real pictures, {title}", [(row, row["path"], UNMOVED) for row in rows])


def altered():
    def copies(path):
        for seed, row in product(SEEDS, labelled(samples() / "pictures-varied")):
            file, matrix, _ = alter(row["path"], seed)
            path.write_bytes(file)
            yield row, path, matrix

    with tempfile.TemporaryDirectory() as folder:
        count("altered copies", copies(Path(folder, "copy.jpg")))


def slowest():
    """Every real picture enlarged to 12 megapixels, and tiled to that size; and some textures."""

    def seconds(image, folder):
        image.save(path := Path(folder, "large.jpg"), quality=90)

        def answer():
            with suppress(mazeway.MazeError):
                mazeway.solve(mazeway.read(path))

        return timed(answer)[0]

    times = {"enlarged": [], "tiled": []}
    with tempfile.TemporaryDirectory() as folder:
        for row in labelled(samples() / "pictures-varied"):
            with Image.open(row["path"]) as stored:
                image = stored.convert("RGB")
            zoom = (np.prod(TWELVE_MEGAPIXELS) / np.prod(image.size)) ** 0.5
            enlarged = image.resize([round(side * zoom) for side in image.size])
            tiled = np.tile(image.resize((500, 500)), (6, 8, 1))
            for name, each in zip(times, (enlarged, Image.fromarray(tiled)), strict=True):
                times[name].append(seconds(each, folder))
        times["drawn"] = [seconds(Image.fromarray(draw()), folder) for draw in textures.ALL]
    rows = [[name, np.median(each), max(each), 3] for name, each in times.items()]
    print_table("12 megapixels, answered or refused", ["", "median s", "slowest", "target"], rows)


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
    parts = {"real": real, "altered": altered, "speed": speed, "slowest": slowest, "large": large}
    for part in sys.argv[1:] or parts:
        parts[part]()
