"""Memory on large mazes, and the time of other jobs: short queries, iddfs, awkward costs."""

import tempfile
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import mazeway
from benchmarks.harness import agree, in_new_process, peak_growth, print_table, timed
from benchmarks.workloads import arrays, corners


def search_memory(file: Path, algorithm: str) -> tuple[int, float]:
    """Return the peak bytes of `Maze` and search together, less the route, and its cost."""
    walls = np.load(file)
    mazeway.solve([[0, 0]], (0, 0), (0, 1), algorithm=algorithm)  # loads the code
    peak, route = peak_growth(
        lambda: mazeway.solve(walls, *corners(len(walls)), algorithm=algorithm)
    )
    return peak - route.cells.nbytes, route.cost


def memory_rows() -> Iterator[list[object]]:
    jobs = [("backtracker", 8001), ("kruskal", 8001), ("scattered", 8001)]
    for kind, side in jobs:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "walls.npy")
            np.save(file, arrays(kind, side, 1)["walls"])
            default, cost = in_new_process(search_memory, file, "auto")
            compact, same = in_new_process(search_memory, file, "compact")
        agree("compact", same, cost)
        yield [kind, side, default / 1e6, default / side**2, compact / 1e6, compact / side**2]


def microseconds(solver: mazeway.Solver, start: tuple, goal: tuple) -> float:
    assert solver.solve(start, goal)
    return min(timeit.repeat(lambda: solver.solve(start, goal), number=2000, repeat=5)) / 2000 * 1e6


def small_rows() -> Iterator[list[object]]:
    small = mazeway.generate(10, 10, "scattered", 1)
    yield ["10 x 10, a ready solver", microseconds(mazeway.Solver(small), (1, 1), (8, 8)), "µs", 10]
    for moves in 4, 8:
        for side in 64, 4096:
            solver = mazeway.Solver(mazeway.Maze(np.zeros((side, side), bool), moves=moves))
            took = microseconds(solver, (30, 30), (30, 31))
            yield [f"one step on {side} x {side}, {moves} moves", took, "µs", None]

    for kind in "backtracker", "kruskal":
        maze = mazeway.generate(1001, 1001, kind, 1)
        (bfs, shortest), (iddfs, route) = (
            timed(partial(mazeway.solve, maze, algorithm=name), 3) for name in ("bfs", "iddfs")
        )
        agree("iddfs", route.cost, shortest.cost)
        yield [f"iddfs, {kind} 1001 x 1001", iddfs / bfs, "x bfs", 100]
    for moves in 4, 8:
        ground = mazeway.Maze(np.zeros((200, 200)), moves=moves, diagonal=1)
        seconds, route = timed(
            partial(mazeway.solve, ground, (0, 0), (199, 199), algorithm="iddfs")
        )
        agree("iddfs", route.cost, 199 * 8 / moves)
        yield [f"iddfs, open 200 x 200, {moves} moves", seconds, "s", 1]

    rng = np.random.default_rng(1)
    awkward = {
        "costs 1e-9 to 1e9": 10 ** rng.uniform(-9, 9, (2001, 2001)),
        "half the costs 0": rng.random((2001, 2001)) * rng.integers(0, 2, (2001, 2001)),
    }
    for name, costs in awkward.items():
        maze = mazeway.Maze(False, costs=costs)
        seconds, _ = timed(partial(mazeway.solve, maze, *corners(2001), workers=1))
        yield [f"{name}, 2001 x 2001", seconds, "s", None]


if __name__ == "__main__":
    print_table("Small and awkward jobs", ["job", "measured", "unit", "at most"], small_rows())
    print_table(
        "Peak memory of Maze and search (targets at 8001: 1.5 and 0.6 bytes a cell)",
        ["maze", "side", "auto, MB", "bytes a cell", "compact, MB", "bytes a cell"],
        memory_rows(),
    )
