"""Score weights on real pictures: python -m training.judge WEIGHTS [options]

The pictures are in the folder that MAZEWAY_SAMPLES names. Every third is held out: it is counted
apart and never named, so that no scene and no threshold is chosen by it.
"""

import argparse
import csv
import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

import mazeway
from mazeway.files.picture import as_seen
from training.reading.looks import Sight, see
from training.reading.network import Network
from training.reading.reader import Unsure, maze_of

FOLDERS = "pictures", "pictures-varied"
VERDICTS = "right", "rightly asked", "asked", "wrong"
NEAR = 0.08  # of the longer side: how far an end may be from the true one
SLACK = 0.06  # of the true steps, besides the distance between the ends and the true ones


@dataclass(frozen=True)
class Sample:
    path: Path
    ends: np.ndarray
    steps: int
    may_ask: bool
    is_held_out: bool

    def open(self) -> Image.Image:
        with Image.open(self.path) as stored:
            return as_seen(stored).convert("RGB")


def samples(root: Path) -> Iterator[Sample]:
    rows = []
    for folder in FOLDERS:
        with (root / folder / "index.tsv").open(encoding="utf-8") as index:
            labelled = [row for row in csv.DictReader(index, delimiter="\t") if row["start"]]
        rows += sorted((root / folder / row["file"], row) for row in labelled)
    for number, (path, row) in enumerate(rows):
        ends = np.array([row[end].split(",") for end in ("start", "goal")], int)
        yield Sample(path, ends, int(row["steps"]), row["may_ask"] == "yes", number % 3 == 2)


def verdict(
    sample: Sample, sight: Sight | None, shape: tuple[int, int], is_given: bool
) -> tuple[str, str]:
    """Return one of `VERDICTS`, and the reason for it."""
    try:
        maze = maze_of(sight, shape, list(sample.ends) if is_given else None)
    except Unsure as doubt:
        return "rightly asked" if sample.may_ask and not is_given else "asked", str(doubt)
    found, steps = np.array([maze.start, maze.goal]), mazeway.solve(maze).steps
    error = min((abs(order - sample.ends) for order in (found, found[::-1])), key=np.sum)
    if np.hypot(*error.T).max() > NEAR * max(shape):
        return "wrong", f"ends {found.tolist()}"
    is_right = abs(steps - sample.steps) <= SLACK * sample.steps + error.sum()
    return "right" if is_right else "wrong", f"{steps / sample.steps - 1:+.1%} steps"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("--misses", action="store_true", help="name the pictures that fail")
    options = parser.parse_args()
    if "MAZEWAY_SAMPLES" not in os.environ:
        sys.exit("set MAZEWAY_SAMPLES to the folder of sample files: see docs/benchmarks.md")
    network = Network(options.weights)
    counts = {(held, given): Counter() for held in (False, True) for given in (False, True)}
    for sample in samples(Path(os.environ["MAZEWAY_SAMPLES"])):
        picture = sample.open()
        sight = see(network, picture)
        for is_given in False, True:
            kind, reason = verdict(sample, sight, picture.size[::-1], is_given)
            counts[sample.is_held_out, is_given][kind] += 1
            if options.misses and kind in VERDICTS[2:] and not sample.is_held_out:
                print(f"{sample.path.name}{', ends given' * is_given}: {kind}, {reason}")
    print("| pictures | options |", " | ".join(VERDICTS), "|\n" + "|---" * 6 + "|")
    for (is_held_out, is_given), count in counts.items():
        title = f"{count.total()} {'held out' if is_held_out else 'tuned on'}"
        cells = title, "both ends" if is_given else "none", *(count[kind] for kind in VERDICTS)
        print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    main()
