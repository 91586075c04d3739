"""How time and memory grow on awkward shapes, whether a solver leaks, and how soon Ctrl-C acts."""

import _thread
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import mazeway
from benchmarks.harness import in_new_process, peak_growth, print_table, timed

USUAL = 1_000_000


def spiral(side: int) -> np.ndarray:
    """Square rings of wall, each with a door and a bar beside it that forces a whole lap."""
    inward = np.minimum(np.arange(side), np.arange(side)[::-1]).astype(np.int16)
    walls = np.minimum.outer(inward, inward) % 2 == 1
    for ring in range(1, side // 2, 2):
        walls[ring, ring - 1], walls[ring + 1, ring] = True, False
    return walls


def job(shape: str, cells: int) -> tuple[np.ndarray, object, object]:
    """Return the walls, the start and the goal."""
    side = int(cells**0.5) // 4 * 4 + 1
    ground, corner = np.zeros((side, side), bool), (side - 1, side - 1)
    if shape == "one row":
        return np.zeros((1, cells), bool), (0, 0), (0, cells - 1)
    if shape == "one column":
        return np.zeros((cells, 1), bool), (0, 0), (cells - 1, 0)
    if shape == "spiral":
        return spiral(side), (0, 0), (side // 2, side // 2)
    if shape == "checkerboard":
        ground.flat[1::2] = True
    elif shape == "all wall":
        ground[:] = True
    elif shape == "open, goal walled in":
        ground[-2, -2:] = ground[-2:, -2] = True
    elif shape == "a tenth of the cells are starts":
        return ground, np.argwhere(~ground[: side // 10]), corner
    return ground, (0, 0), corner


SHAPES = ["one row", "one column", "spiral", "checkerboard", "all open", "open, goal walled in"]
SHAPES += ["all wall", "a tenth of the cells are starts"]
RULES = ["4 moves", "8 moves", "costs"]


def measure(shape: str, rules: str, cells: int) -> tuple[float, float]:
    """Return the nanoseconds and the peak bytes for each cell, the route included."""
    walls, start, goal = job(shape, cells)
    options = {} if rules == "4 moves" else {"moves": 8}
    if rules == "costs":
        costs = np.random.default_rng(1).integers(1, 10, walls.shape, np.uint8)
        options |= {"costs": costs, "cut_corners": "always"}

    def solve() -> mazeway.Route:
        return mazeway.solve(mazeway.Maze(walls, **options), start, goal, workers=1)

    mazeway.solve([[0, 0]], (0, 0), (0, 1))  # loads the code
    return peak_growth(solve)[0] / cells, timed(solve, 2)[0] * 1e9 / cells


def growth_rows() -> Iterator[list[object]]:
    for shape in SHAPES:
        row: list[object] = [shape]
        for rules in RULES:
            (small, quick), (large, slow) = (
                in_new_process(measure, shape, rules, cells) for cells in (USUAL, 10 * USUAL)
            )
            row += [f"{quick:.1f}, {slow:.1f}", f"{small:.1f}, {large:.1f}"]
        yield row


def leak() -> int:
    maze = mazeway.generate(21, 21, "scattered", 1)
    solver, ends = mazeway.Solver(maze), np.random.default_rng(1).integers(0, 21, (1000, 2, 2))

    def ask(rounds: int) -> None:
        for _ in range(rounds):
            for start, goal in ends.tolist():
                solver.solve(start, goal)

    ask(10)
    return peak_growth(partial(ask, 1000))[0]


def ctrl_c_delay(work: Callable[[], object]) -> float:
    sent = []
    threading.Timer(
        0.25, lambda: (sent.append(time.perf_counter()), _thread.interrupt_main())
    ).start()
    try:
        work()
    except KeyboardInterrupt:
        return 1e3 * (time.perf_counter() - sent[0])
    raise SystemExit("the work ended before Ctrl-C")


def ctrl_c_rows() -> Iterator[list[object]]:
    walls, start, goal = job("spiral", 144 * USUAL)
    ground = mazeway.Maze(walls, start=start, goal=goal)
    hills = mazeway.Maze(costs=np.random.default_rng(1).integers(1, 10, (8001, 8001), np.uint8))
    hills = hills.replace(start=(0, 0), goal=(8000, 8000))
    for name in "auto", "bfs", "compact", "dfs", "iddfs", "dijkstra":
        yield [name, ctrl_c_delay(partial(mazeway.solve, ground, algorithm=name))]
    yield ["parallel, costs", ctrl_c_delay(partial(mazeway.solve, hills, algorithm="parallel"))]
    yield ["auto, costs, 8 moves", ctrl_c_delay(partial(mazeway.solve, hills.replace(moves=8)))]
    batch = partial(mazeway.Solver(hills).solve_many, [(0, 0), (0, 1)] * 3, [hills.goal] * 6)
    yield ["solve_many", ctrl_c_delay(batch)]


if __name__ == "__main__":
    header = ["shape", *(f"{rules}: {unit}" for rules in RULES for unit in ("ns", "bytes"))]
    print_table("For each cell, at 1 and at 10 million cells", header, growth_rows())
    print_table("A million queries on one solver", ["growth, bytes"], [[in_new_process(leak)]])
    print_table("From Ctrl-C to KeyboardInterrupt", ["search", "ms"], ctrl_c_rows())
