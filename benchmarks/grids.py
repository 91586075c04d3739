"""Volumes, hexagons, turns, links and seams: one query each, beside the peers that can do it.

mazeway is timed from the NumPy array to the route, on one thread, and a peer after its own
structure is built. Times are summed over the seeds.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import mazeway
from benchmarks.harness import agree, in_new_process, peak_growth, print_table, timed

SEEDS = 1, 2, 3
CUBE, SQUARE = (160,) * 3, (1001,) * 2
RULES = {26: {"moves": 26, "cut_corners": "always"}, 6: {"moves": 6}, "hex": {"moves": "hex-odd-r"}}
RULES["26 equal"] = RULES[26] | {"diagonal": 1}

Peer = tuple[Callable[[], object], Callable[[object], np.ndarray]]
"""Solves, and turns its answer into cells."""


def grainy(sigma: float, moves: object, seed: int) -> dict:
    """Smoothed rock, 40% open, with ends as in `porous`."""
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=CUBE), sigma)
    walls = noise > np.quantile(noise, 0.4)
    labels, _ = ndimage.label(~walls)
    cells = np.argwhere(labels == np.bincount(labels[labels > 0]).argmax())
    start, goal = cells[cells.sum(axis=1).argmin()], cells[cells.sum(axis=1).argmax()]
    return {"walls": walls, "start": tuple(start), "goal": tuple(goal), **RULES[moves]}


def porous(shape: tuple[int, ...], share_open: float, moves: object, seed: int) -> dict:
    """Walls at random, between the cells of the largest region that are nearest two corners."""
    walls = np.random.default_rng(seed).random(shape) >= share_open
    middle = np.argwhere(~walls[tuple(slice(side // 2, side // 2 + 4) for side in shape)])
    fields = (
        mazeway.distances(mazeway.Maze(walls, **RULES[moves]), cell + shape[0] // 2)
        for cell in middle
    )
    field = next(field for field in fields if field.explored > walls.size / 5)
    cells = np.argwhere(field.distance < np.inf)
    start, goal = cells[cells.sum(axis=1).argmin()], cells[cells.sum(axis=1).argmax()]
    return {"walls": walls, "start": tuple(start), "goal": tuple(goal), **RULES[moves]}


def smooth(shape: tuple[int, ...], moves: object, seed: int) -> dict:
    noise = ndimage.gaussian_filter(
        np.random.default_rng(seed).normal(size=shape), 12 if len(shape) == 2 else 6
    )
    costs = np.float32(1 + 9 * (noise - noise.min()) / np.ptp(noise))
    return {
        "costs": costs,
        "start": (0,) * len(shape),
        "goal": tuple(np.subtract(shape, 1)),
        **RULES[moves],
    }


def with_dijkstra3d(maze: mazeway.Maze, **options: object) -> Peer | None:
    import dijkstra3d

    if len(maze.shape) != 3:
        return None
    costs = np.asfortranarray(
        np.where(maze.walls, np.inf, 1 if maze.costs is None else maze.costs), np.float32
    )
    if maze.moves == 26 and not maze.diagonal:
        if options:
            return None  # these searches count a diagonal as one step
        options = {"anisotropy": (1, 1, 1)}
    return partial(
        dijkstra3d.dijkstra, costs, maze.start, maze.goal, connectivity=maze.moves, **options
    ), np.asarray


def with_w9(maze: mazeway.Maze, finder: str) -> Peer | None:
    from w9_pathfinding import envs, pf

    if maze.moves == 26 or (finder.endswith("BFS") and maze.costs is not None):
        return None  # its volumes have no diagonals
    weights = np.where(maze.walls, -1, 1 if maze.costs is None else maze.costs).tolist()
    grid = (
        envs.Grid3D(weights)
        if maze.moves == 6
        else envs.HexGrid(weights, layout=envs.HexLayout.odd_r)
    )
    ends = (tuple(map(int, end[::-1])) for end in (maze.start, maze.goal))
    return partial(getattr(pf, finder)(grid).find_path, *ends), lambda path: np.array(path)[:, ::-1]


def with_scikit_image(maze: mazeway.Maze) -> Peer | None:
    from skimage.graph import MCP_Geometric

    if maze.moves != 26 or maze.diagonal or maze.costs is not None:
        return None  # among costs it charges the mean of two cells
    search = MCP_Geometric(np.where(maze.walls, -1.0, 1.0))

    def solve() -> object:
        search.find_costs([maze.start], [maze.goal])
        return search.traceback(maze.goal)

    return solve, np.asarray


PEERS = {
    "dijkstra3d": with_dijkstra3d,
    "from both ends": partial(with_dijkstra3d, bidirectional=True),
    "with compass": partial(with_dijkstra3d, compass=True),
    "w9 A*": partial(with_w9, finder="AStar"),
    "w9 BiDijkstra": partial(with_w9, finder="BiDijkstra"),
    "w9 BiBFS": partial(with_w9, finder="BiBFS"),
    "scikit-image": with_scikit_image,
}
WORKLOADS = {
    "porous rock, 6 moves": (partial(porous, CUBE, 0.4, 6), 3),
    "porous rock, 26 moves": (partial(porous, CUBE, 0.4, 26), 4),
    "porous rock, 26 equal moves": (partial(porous, CUBE, 0.4, "26 equal"), 1.5),
    **{
        f"rock smoothed by {sigma}, {moves} moves": (partial(grainy, sigma, moves), 1.5)
        for moves in (6, "26 equal")
        for sigma in (1, 2, 4)
    },
    "smooth costs, 6 moves": (partial(smooth, CUBE, 6), 4),
    "smooth costs, 26 moves": (partial(smooth, CUBE, 26), 3),
    "smooth costs, 26 equal moves": (partial(smooth, CUBE, "26 equal"), 3),
    "hexagons, 40% walls": (partial(porous, SQUARE, 0.6, "hex"), 10),
    "hexagons, smooth costs": (partial(smooth, SQUARE, "hex"), 5),
}


def from_array(given: dict, **options: object) -> mazeway.Route:
    return mazeway.solve(mazeway.Maze(**given), workers=1, **options)


def cost_of(maze: mazeway.Maze, cells: np.ndarray) -> float:
    cells = cells.astype(int)
    lengths = (
        np.linalg.norm(np.diff(cells, axis=0), axis=1)
        if maze.moves == 26 and not maze.diagonal
        else 1
    )
    prices = np.ones(len(cells) - 1) if maze.costs is None else maze.costs[tuple(cells[1:].T)]
    return float(np.sum(lengths * prices.astype(float)))


def beside_peers(name: str, peers: list[str]) -> list[object]:
    make, target = WORKLOADS[name]
    ours, theirs = 0.0, dict.fromkeys(peers, 0.0)
    for seed in SEEDS:
        seconds, route = timed(partial(from_array, given := make(seed)), 3)
        ours, maze = ours + seconds, mazeway.Maze(**given)
        for peer in peers:
            if ready := PEERS[peer](maze):
                seconds, answer = timed(ready[0])
                # dijkstra3d rounds its diagonals, and from both ends it may miss the cheapest.
                agree(peer, cost_of(maze, ready[1](answer)), route.cost, 1e-2)
                theirs[peer] += seconds
    gain = min(filter(None, theirs.values()), default=0) / ours
    return [
        name,
        1e3 * ours,
        *(1e3 * each or "-" for each in theirs.values()),
        f"{gain:.1f}x",
        f"{target}x",
    ]


def graph_of_headings(walls: np.ndarray, turn: float) -> csr_array:
    """Number the open cells. A node is four times that number, plus the move that led there."""
    numbers = np.cumsum(~walls).reshape(walls.shape) - 1
    steps, parts = [(-1, 0), (0, 1), (1, 0), (0, -1)], []
    for move, step in enumerate(steps):
        legal = ~walls & ~np.roll(walls, np.negative(step), (0, 1))
        tails, heads = numbers[legal], np.roll(numbers, np.negative(step), (0, 1))[legal]
        for before in range(4):
            cost = 1 + turn * min((move - before) % 4, (before - move) % 4)
            parts.append((4 * tails + before, 4 * heads + move, np.full(len(tails), float(cost))))
    tails, heads, costs = map(np.concatenate, zip(*parts, strict=True))
    return csr_array(
        (costs, (tails.astype(np.int32), heads.astype(np.int32))), (4 * numbers.max() + 4,) * 2
    )


def other_rows() -> Iterator[list[object]]:
    mazes = [mazeway.generate(*SQUARE, "kruskal", seed, loops=0.5) for seed in SEEDS]
    inputs = [
        {"walls": maze.walls.copy(), "start": maze.start, "goal": maze.goal} for maze in mazes
    ]
    for turn in 1, 1000:
        ours = theirs = 0.0
        for given in inputs:
            graph = graph_of_headings(given["walls"], turn)
            seconds, route = timed(partial(from_array, given | {"turn": turn}), 3)
            took, distance = timed(partial(dijkstra, graph, indices=range(4), min_only=True), 2)
            agree("SciPy", distance[-4:].min(), route.cost)
            ours, theirs = ours + seconds, theirs + took
        yield [
            f"turn={turn}, against SciPy's Dijkstra",
            1e3 * ours,
            1e3 * theirs,
            theirs / ours,
            "at least 5",
        ]
    links = [((1, 999), (3, 997)), ((999, 1), (997, 3))]
    for moves in 4, 8:
        for name, extra in ("links", {"links": links}), ("a seam", {"wrap": True}):
            plain, more = (
                sum(
                    timed(partial(from_array, given | each, algorithm="bfs"), 5)[0]
                    for given in map(opened, inputs)
                )
                for each in ({"moves": moves}, {"moves": moves} | extra)
            )
            yield [
                f"bfs with {name}, {moves} moves, against without",
                1e3 * more,
                1e3 * plain,
                more / plain,
                "at most 2",
            ]


def opened(given: dict) -> dict:
    """Open both ends of the middle row, which leaves the way between the corners as long."""
    walls = given["walls"].copy()
    walls[501, [0, -1]] = False
    return given | {"walls": walls}


def volume_memory(file: Path) -> int:
    walls = np.load(file)
    mazeway.solve(mazeway.Maze([[[0, 0]]], moves=6), (0, 0, 0), (0, 0, 1))  # loads the code
    return peak_growth(lambda: mazeway.solve(mazeway.Maze(walls, moves=6), (0, 0, 0), (511,) * 3))[
        0
    ]


def memory_rows() -> Iterator[list[object]]:
    for name, share, is_shut in (
        ("40% open", 0.4, False),
        ("open, with the goal walled in", 1, True),
    ):
        walls = np.random.default_rng(1).random((512,) * 3, np.float32) >= share
        walls[:4, :4, :4] = walls[-4:, -4:, -4:] = False
        walls[-2, -1, -1] = walls[-1, -2, -1] = walls[-1, -1, -2] = is_shut
        with tempfile.TemporaryDirectory() as folder:
            np.save(file := Path(folder, "walls.npy"), walls)
            yield [name, in_new_process(volume_memory, file) / walls.size, 1.5]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--only", help="run only the workloads whose names contain this")
    options = parser.parse_args()
    peers, names = options.peers, [name for name in WORKLOADS if (options.only or "") in name]
    header = ["workload", "mazeway", *peers, "against the fastest", "target"]
    print_table("One query, ms", header, (beside_peers(name, peers) for name in names))
    if options.only:
        return
    print_table(
        "1001 x 1001 with loops, ms", ["job", "it", "the other", "ratio", "target"], other_rows()
    )
    print_table("512 x 512 x 512, 6 moves", ["volume", "bytes a voxel", "at most"], memory_rows())


if __name__ == "__main__":
    main()
