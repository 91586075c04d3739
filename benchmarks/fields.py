"""Whole distance fields, and terrain as GIS prices it, on 2001 x 2001 cells beside the peers."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import mazeway
from benchmarks import peers
from benchmarks.harness import agree, print_table, timed
from benchmarks.workloads import WORKLOADS, arrays, corners

SIDE = 2001
START, GOAL = corners(SIDE)


def dijkstra3d_field(maze: mazeway.Maze) -> Callable[[], np.ndarray]:
    from dijkstra3d import distance_field

    return partial(distance_field, peers.dijkstra3d_grid(maze), START, connectivity=4)


def tcod_field(maze: mazeway.Maze) -> Callable[[], np.ndarray] | None:
    from tcod.path import dijkstra2d, maxarray

    if not peers.has_whole_costs(maze):
        return None
    costs, distance = peers.weights(maze, 0, np.uint8), maxarray(maze.shape, np.int32)
    distance[START] = 0
    return partial(dijkstra2d, distance, costs, 1, 0, out=distance)


def scikit_image_field(maze: mazeway.Maze) -> Callable[[], np.ndarray]:
    from skimage.graph import MCP

    costs = peers.weights(maze, np.inf, float)
    costs[START] = 0  # it charges for the first cell too
    finder = MCP(costs, fully_connected=False)
    return lambda: finder.find_costs([START])[0]


FIELDS = {"dijkstra3d": dijkstra3d_field, "tcod": tcod_field, "scikit-image": scikit_image_field}


def field_rows() -> Iterator[list[object]]:
    for kind, target in ("kruskal", 8), ("terrain", 3):
        given = arrays(kind, SIDE, 1)
        ours, field = timed(lambda given=given: mazeway.distances(mazeway.Maze(**given), START), 3)
        theirs = {}
        for name, make in FIELDS.items():
            if work := make(field.maze):
                theirs[name], distance = timed(work)
                agree(name, distance[GOAL], field.distance[GOAL], 1e-4)
        times = (1e3 * theirs[name] if name in theirs else "-" for name in FIELDS)
        gain = min(theirs.values()) / ours
        yield [WORKLOADS[kind], 1e3 * ours, *times, f"{gain:.1f}x", f"{target}x"]


def gis_row() -> list[object]:
    make = partial(mazeway.Maze, **arrays("terrain", SIDE, 1), moves=8, charge="mean")
    ours, route = timed(lambda: mazeway.solve(make(), START, GOAL, workers=1), 2)
    peer = peers.scikit_image(make())
    theirs, answer = timed(partial(peer.solve, START, GOAL))
    agree("scikit-image", peers.route_cost(make(), peer.cells(answer)), route.cost)
    return [1e3 * ours, 1e3 * theirs, f"{theirs / ours:.1f}x", "5x"]


if __name__ == "__main__":
    header = ["maze", "mazeway", *FIELDS, "against the fastest", "target"]
    print_table("A whole distance field, ms", header, field_rows())
    header = ["mazeway", "MCP_Geometric", "gain", "target"]
    print_table('Terrain with 8 moves and charge="mean", ms', header, [gis_row()])
