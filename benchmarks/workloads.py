"""The five seeded workloads, as the NumPy arrays that a user would bring."""

import numpy as np

import mazeway

WORKLOADS = {
    "backtracker": "backtracker maze",
    "kruskal": "Kruskal maze",
    "scattered": "30% walls at random",
    "terrain": "smooth float32 costs, 1 to 10",
    "noise": "uint8 costs, 1 to 9 at random",
}


def arrays(kind: str, side: int, seed: int) -> dict[str, np.ndarray]:
    """Return the arguments of `Maze`: `walls` as uint8, or `costs`."""
    if kind == "noise":
        return {"costs": np.random.default_rng(seed).integers(1, 10, (side, side), np.uint8)}
    maze = mazeway.generate(side, side, kind, seed)
    if kind == "terrain":
        return {"costs": maze.costs.copy()}
    return {"walls": maze.walls.astype(np.uint8, order="C")}


def corners(side: int) -> tuple[tuple[int, int], tuple[int, int]]:
    return (1, 1), (side - 2, side - 2)
