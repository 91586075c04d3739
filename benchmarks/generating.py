"""Making a 2001 x 2001 maze of each kind, and a backtracker maze beside mazelib."""

from functools import partial

import numpy as np

import mazeway
from benchmarks.harness import agree, print_table, timed
from mazeway.generators import KINDS

SIDE = 2001

if __name__ == "__main__":
    from mazelib.generate.BacktrackingGenerator import BacktrackingGenerator

    ours = {kind: timed(partial(mazeway.generate, SIDE, SIDE, kind, 1), 2) for kind in KINDS}
    print_table("Generating, ms", list(ours), [[1e3 * seconds for seconds, _ in ours.values()]])
    theirs, walls = timed(BacktrackingGenerator(SIDE // 2, SIDE // 2).generate)
    seconds, maze = ours["backtracker"]
    agree("the count of mazelib's walls", np.count_nonzero(walls), np.count_nonzero(maze.walls))
    row = [1e3 * seconds, 1e3 * theirs, f"{theirs / seconds:.0f}x", "50x"]
    print_table("A backtracker maze, ms", ["mazeway", "mazelib", "gain", "target"], [row])
