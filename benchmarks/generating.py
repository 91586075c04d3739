"""Making a 2001 x 2001 maze of each kind, and a backtracker maze beside mazelib."""

import multiprocessing
from collections.abc import Iterator
from functools import partial

import numpy as np

import mazeway
from benchmarks.harness import agree, print_table, timed
from mazeway.generators import KINDS

SIDE = 2001
PATIENCE = 30
"""Seconds after which mazelib is stopped."""


def time_mazelib(side: int) -> tuple[float, int]:
    from mazelib.generate.BacktrackingGenerator import BacktrackingGenerator

    seconds, walls = timed(BacktrackingGenerator(side // 2, side // 2).generate)
    return seconds, np.count_nonzero(walls)


def beside_mazelib() -> Iterator[list[object]]:
    for side in 501, SIDE:
        ours, maze = timed(partial(mazeway.generate, side, side, "backtracker", 1), 3)
        with multiprocessing.Pool(1) as pool:
            try:
                theirs, walls = pool.apply_async(time_mazelib, [side]).get(PATIENCE)
            except multiprocessing.TimeoutError:
                yield [
                    side,
                    1e3 * ours,
                    f"over {1e3 * PATIENCE:,.0f}",
                    f"over {PATIENCE // ours:.0f}x",
                ]
                continue
        agree("the count of mazelib's walls", walls, np.count_nonzero(maze.walls))
        yield [side, 1e3 * ours, 1e3 * theirs, f"{theirs / ours:.0f}x"]


if __name__ == "__main__":
    times = [1e3 * timed(partial(mazeway.generate, SIDE, SIDE, kind, 1), 2)[0] for kind in KINDS]
    print_table("Generating, ms", list(KINDS), [times])
    header = ["side", "mazeway", "mazelib", "gain"]
    print_table("A backtracker maze, ms (target: 50x at 2001)", header, beside_mazelib())
