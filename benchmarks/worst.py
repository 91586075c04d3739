"""Draws random workloads, and prints the ten where mazeway stands worst.

Against the fastest peer, whose own structure is ready, mazeway is timed from its `Maze`; the time
to make that is given beside it.
"""

import argparse
import math
import statistics
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import ndimage

import mazeway
from benchmarks.harness import best_time, print_table
from benchmarks.peers import PEERS, fastest_peer
from benchmarks.workloads import COSTS, KINGS_MOVES, costs_of

PATTERNS = "open", "scattered", "cave", "rooms", "backtracker", "kruskal", "loops"
RULES = {
    "4 moves": {},
    "8 moves": {"moves": 8},
    "8 equal moves": KINGS_MOVES,
    "8 moves, mean": {"moves": 8, "charge": "mean", "cut_corners": "always"},
    "4 unequal moves": {"spacing": (1, 1.37)},
}
ENDS = "near", "far", "far", "unreachable"
NEAR = 12
"""The most rows or columns between near ends."""
SLOW = {"pathfinding", "w9 BFS"}
"""Peers that never lead."""
TCOD_CELLS = 100_000
"""Its older search takes the square of its frontier."""


class Result(NamedTuple):
    workload: str
    making: float
    ours: float
    peers: float
    peer: str


def walls_of(pattern, shape, rng):
    if pattern in ("open", "scattered"):
        return rng.random(shape) < (pattern == "scattered") * rng.uniform(0.02, 0.35)
    kind, options = ("kruskal", {"loops": 0.2}) if pattern == "loops" else (pattern, {})
    return mazeway.generate(*shape, kind, int(rng.integers(1000)), **options).walls.copy()


def ends_of(kind, walls, rng):
    """Pick two cells of the largest region. To part them, close the cells around the goal."""
    labels, _ = ndimage.label(~walls)
    cells = np.argwhere(labels == np.bincount(labels[labels > 0]).argmax())
    start, others = rng.choice(cells), rng.choice(cells, 3)
    gaps = np.abs(cells - start).max(axis=1)
    goal = max(others, key=lambda cell: np.abs(cell - start).sum())
    if kind == "near":
        goal = rng.choice(cells[gaps <= NEAR])
    if kind == "unreachable":
        window = tuple(slice(max(0, along - 2), along + 3) for along in goal)
        walls[window] = True
        walls[tuple(start)] = walls[tuple(goal)] = False
    return tuple(start.tolist()), tuple(goal.tolist())


def draw(number):
    rng = np.random.default_rng(number)
    side = 16 * 125 ** rng.random()
    shape = tuple(int(np.clip(side * rng.uniform(0.7, 1.4), 16, 1999)) | 1 for _ in range(2))
    pattern, rules = rng.choice(PATTERNS), rng.choice(list(RULES))
    costs = rng.choice([*COSTS, "whole", *["no costs"] * 4])
    ends = rng.choice(ENDS)
    given = {"walls": walls_of(pattern, shape, rng), **RULES[rules]}
    if costs == "whole":
        given["costs"] = rng.integers(1, 10, shape, np.uint8)
    elif costs in COSTS:
        given["costs"] = costs_of(costs, shape, number, rng.uniform(2, 16))
    name = f"{number}: {shape[0]} x {shape[1]}, {pattern}, {costs}, {rules}, {ends}"
    return name, given, *ends_of(ends, given["walls"], rng)


def measure(number, peers):
    name, given, start, goal = draw(number)
    make = partial(mazeway.Maze, **given)
    call = partial(mazeway.solve, make(), start, goal, workers=1)
    maze = make(start=start, goal=goal)
    cost = call().cost
    is_small = math.prod(maze.shape) <= TCOD_CELLS
    peers = [each for each in peers if "spacing" not in given and (is_small or each != "tcod A*")]
    theirs = fastest_peer(maze, cost, peers, best_time)
    return Result(name, best_time(make), best_time(call), *theirs)


def summary(results):
    for ends in dict.fromkeys(ENDS):
        if some := [r for r in results if r.workload.endswith(ends)]:
            gains = [r.peers / r.ours for r in some]
            whole = statistics.geometric_mean(r.peers / (r.making + r.ours) for r in some)
            yield ends, len(some), min(gains), statistics.geometric_mean(gains), whole


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first workload's number")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--rows", type=int, default=10)
    parser.add_argument("--peers", nargs="*", default=[each for each in PEERS if each not in SLOW])
    options = parser.parse_args()
    numbers = range(options.first, options.first + options.count)
    results = [measure(number, options.peers) for number in numbers]
    if raced := sorted((r for r in results if r.peers < math.inf), key=lambda r: r.peers / r.ours):
        print_table(
            "Against the fastest peer, µs",
            ["workload", "the Maze", "the query", "peer", "its time", "times faster"],
            (
                [r.workload, 1e6 * r.making, 1e6 * r.ours, r.peer, 1e6 * r.peers, r.peers / r.ours]
                for r in raced[: options.rows]
            ),
        )
        header = "ends", "workloads", "least", "geometric mean", "the same, with the Maze"
        print_table("Times faster than the fastest peer", header, summary(raced))


if __name__ == "__main__":
    main()
