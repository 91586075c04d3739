"""Draws random workloads on every kind of grid, and sets `auto` beside the named algorithms.

Each is timed on a ready solver and as a one-off call, on one thread.
"""

import argparse
import math
import statistics
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import ndimage

import mazeway
from benchmarks.harness import agree, best_time, print_table
from benchmarks.workloads import COSTS, KINGS_MOVES, costs_of
from benchmarks.worst import PATTERNS, walls_of

FLAT = {
    "4 moves": {},
    "8 moves": {"moves": 8},
    "8 equal moves": KINGS_MOVES,
    "16 moves": {"moves": 16},
    "knight": {"moves": "knight"},
    "hexagons": {"moves": "hex-odd-r"},
}
VOLUME = {
    "6 moves": {"moves": 6},
    "18 moves": {"moves": 18},
    "26 moves": {"moves": 26},
    "26 equal moves": KINGS_MOVES | {"moves": 26},
}
EXTRAS = "a link", "a seam", "allow", "turns", "mean", "degrees", *[""] * 8
ENDS = "near", "far", "far", "far", "anywhere", "walled in"
EXACT = "bfs", "bidirectional", "astar", "dijkstra", "zero-one", "jps"
"""`parallel` has two threads, and `compact` and `iddfs` never beat `bfs`."""
TUNED = "astar", "dijkstra", "bidirectional"


class Result(NamedTuple):
    workload: str
    auto: float
    ran: str
    named: dict[str, float]

    @property
    def over_best(self):
        return self.auto / min(self.named.values())

    @property
    def named_over_auto(self):
        return self.named.get(self.ran, 0) / self.auto if self.ran in TUNED else 0


def cells_of(rng):
    """Draw the rules, the walls and the costs."""
    if rng.random() < 0.25:
        shape = tuple(int(20 * 5 ** rng.random() * rng.uniform(0.9, 1.1)) for _ in range(3))
        rules, pattern = rng.choice(list(VOLUME)), rng.choice(["open", "rock"])
        noise = ndimage.gaussian_filter(rng.random(shape), rng.uniform(0, 3))
        walls = (noise > np.quantile(noise, rng.uniform(0.4, 0.9))) & (pattern == "rock")
    else:
        side = 30 * 30 ** rng.random()
        shape = tuple(int(side * rng.uniform(0.7, 1.4)) | 1 for _ in range(2))
        rules, pattern = rng.choice(list(FLAT)), rng.choice(["open", "scattered", *PATTERNS])
        walls = walls_of(pattern, shape, rng)
    given = {"walls": walls, **(FLAT | VOLUME)[rules]}
    costs = rng.choice([*COSTS, "whole", "patches", "patches", *["no costs"] * 5])
    if costs == "whole":
        given["costs"] = rng.integers(1, 10, shape, np.uint8)
    elif costs == "patches":
        given["costs"] = np.where(rng.random(shape) < 0.1, 5, 1)
    elif costs in COSTS:
        given["costs"] = costs_of(costs, shape, int(rng.integers(1000)), rng.uniform(2, 12))
    return f"{' x '.join(map(str, shape))}, {pattern}, {costs}, {rules}", given


def with_extra(extra, given, rng):
    walls = given["walls"]
    if extra == "a link":
        a, b = map(tuple, rng.choice(np.argwhere(~walls), 2, replace=False).tolist())
        return {"links": [mazeway.Link(a, b, 2 * math.dist(a, b))]}
    if extra == "degrees" and walls.ndim == 2 and given.get("moves", 4) in (4, 8, 16):
        return {"transform": (1e-3, 0, 10, 0, -1e-3, 50), "crs": 4326, "diagonal": None}
    return {
        "a seam": {"wrap": [False] * (walls.ndim - 1) + [True]},
        "allow": {"allow": lambda a, b: (a[-1] % 50 != 7) | (b[-2] >= a[-2])},
        "turns": {"turn": 1} if walls.size < 50_000 else {},
        "mean": {"charge": "mean"},
    }.get(extra, {})


def draw(number):
    rng = np.random.default_rng([number, 25])
    name, given = cells_of(rng)
    extra, ends, goals = rng.choice(EXTRAS), rng.choice(ENDS), rng.choice([1, 1, 1, 2, 5])
    walls = given["walls"]
    labels, _ = ndimage.label(~walls)
    largest = labels == np.bincount(labels[labels > 0]).argmax()
    cells = np.argwhere(~walls if ends == "anywhere" else largest)
    start = rng.choice(cells)
    gaps = np.abs(cells - start).max(axis=1)
    is_wanted = {"near": gaps <= 12, "anywhere": gaps >= 0}.get(ends, gaps >= np.median(gaps))
    chosen = rng.choice(cells[is_wanted], goals)
    given |= (added := with_extra(extra, given, rng))
    if ends == "walled in":
        for goal in chosen:
            walls[tuple(slice(max(0, along - 3), along + 4) for along in goal)] = True
        walls[*chosen.T] = walls[*start] = False
    goal = chosen if goals > 1 else tuple(chosen[0].tolist())
    parts = name, extra * bool(added), ends, f"{goals} goals" * bool(goals > 1)
    name = f"{number}: {', '.join(filter(None, parts))}"
    return name, mazeway.Maze(**given), tuple(start.tolist()), goal


def measure(number):
    """Return the results on a ready solver and for a one-off call."""
    name, maze, *ends = draw(number)
    auto = mazeway.solve(maze, *ends, workers=1)
    exact = ["auto"]
    for algorithm in EXACT:
        try:
            route = mazeway.solve(maze, *ends, algorithm=algorithm)
        except mazeway.MazeError:
            continue
        if route.shortest or (not route and mazeway.ALGORITHMS[algorithm].finds == "shortest"):
            agree(f"{algorithm} on {name}", route.cost, auto.cost)
            exact.append(algorithm)
    results = []
    for call in (
        lambda each: partial(mazeway.Solver(maze, each, workers=1).solve, *ends),
        lambda each: partial(mazeway.solve, maze, *ends, algorithm=each, workers=1),
    ):
        calls = {each: call(each) for each in exact}
        ran = {each: work().algorithm for each, work in calls.items()}["auto"]
        times = {each: best_time(work, 0.003) for each, work in calls.items()}
        results.append(Result(name, times.pop("auto"), ran, times))
    return results


def summary(title, results):
    ratios = sorted(result.over_best for result in results)
    named = [result.named_over_auto for result in results]
    mean, over = statistics.geometric_mean(ratios), sum(ratio > 2 for ratio in ratios)
    return title, mean, ratios[-1], over, max(named), sum(ratio > 1.3 for ratio in named)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first workload's number")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--rows", type=int, default=5)
    options = parser.parse_args()
    measured = zip(*map(measure, range(options.first, options.first + options.count)), strict=True)
    ways = dict(zip(("a ready solver", "a one-off call"), measured, strict=True))
    for title, results in ways.items():
        worst = sorted(results, key=lambda result: -result.over_best)[: options.rows]
        worst += sorted(results, key=lambda result: -result.named_over_auto)[:2]
        print_table(
            f"The worst with {title}, µs",
            ["workload", "auto ran", "auto", *EXACT, "over the best"],
            (
                [r.workload, r.ran, 1e6 * r.auto]
                + [1e6 * r.named[each] if each in r.named else None for each in EXACT]
                + [r.over_best]
                for r in worst
            ),
        )
    header = "", "auto over the best: mean", "worst", "over 2", "named over auto: worst", "over 1.3"
    print_table("All workloads", header, (summary(*way) for way in ways.items()))


if __name__ == "__main__":
    main()
