"""Data sets, thin walls, a robot's loop and a game's frame: `python -m benchmarks.many [PART]`."""

import sys
from functools import partial

import numpy as np

import mazeway
from benchmarks.harness import agree, best_time, print_table, samples, timed
from benchmarks.inflating import scattered, warehouse
from mazeway import Maze, Solver


def fields():
    import tcod

    def tcod_loop(walls, sources):
        distance = tcod.path.maxarray(walls.shape, np.int32)
        for each, floor, source in zip(distance, ~walls, sources.tolist(), strict=True):
            each[*source] = 0
            tcod.path.dijkstra2d(each, floor, 1, None, out=each)
        return distance

    def rows():
        for kind in "kruskal", "backtracker", "scattered":
            some = mazeway.many.generate(2000, 32, 32, kind, seed=1)
            walls, starts, _ = (np.concatenate([each] * 50) for each in some)
            theirs, expected = timed(partial(tcod_loop, walls[:20_000], starts[:20_000]))
            call = partial(mazeway.many.distances, walls, starts)
            (one, found), (two, _) = (timed(partial(call, workers=n), 3) for n in (1, 2))
            distance = found.distance[:20_000]
            agree(kind, distance[distance < np.inf].sum(), expected[expected < 2**30].sum())
            yield kind, one, two, 5 * theirs, f"{5 * theirs / one:.1f}x", f"{one / two:.2f}x"

    header = "kind", "one thread", "two", "tcod", "against tcod", "two over one"
    print_table("Fields of 100,000 mazes of 32 x 32, s", header, rows())


def thin():
    def rows():
        for side in 10, 32, 100, 1000:
            drawn = mazeway.generate(2 * side + 1, 2 * side + 1, "kruskal", seed=1).walls.copy()
            between = drawn[2::2, 1::2].copy(), drawn[1::2, 2::2].copy()
            makers = partial(Maze, walls_between=between), partial(Maze, drawn)
            ours, theirs = (
                partial(mazeway.distances, make(), (at, at)) for at, make in enumerate(makers)
            )
            agree("thin walls", 2 * ours().distance[-1, -1], theirs().distance[-2, -2])
            a, b, c, d = (1e6 * best_time(each, 0.05) for each in (ours, theirs, *makers))
            yield side, a, b, f"{b / a:.2f}x", f"{(b + d) / (a + c):.2f}x"

    header = "rooms a side", "thin walls", "at twice the size", "gain", "with making the Maze"
    print_table("A field with thin walls, µs", header, rows())


def robot():
    import cv2

    def plan_again(maze, here, goal, box, workers):
        route = mazeway.solve(maze, here, goal, avoid=[box], snap=0.3, workers=workers)
        return mazeway.poses(maze, route, 0.1, corners=mazeway.smooth(maze, route))

    def rows():
        cv2.setNumThreads(1)
        for make in warehouse, scattered:
            walls = make()
            maze, floor = Maze(walls, moves=8, transform=(0.05, 0, 0, 0, -0.05, 100)), ~walls
            exact = partial(cv2.distanceTransform, floor.view(np.uint8), cv2.DIST_L2, 0)
            theirs, _ = timed(exact, 3)
            ours, clear = timed(partial(maze.inflate, 0.2, soft=0.3), 5)
            route = mazeway.solve(clear, (20, 20), (1970, 1940), snap=1)
            here, box, goal = route.cells[[5, 12, -1]]
            again = partial(plan_again, clear, here, goal, box)
            loops = (1e3 * timed(partial(again, workers), 3)[0] for workers in (1, None))
            yield make.__name__, 1e3 * ours, 1e3 * theirs, f"{theirs / ours:.1f}x", *loops

    header = (
        "map",
        "inflate with soft",
        "OpenCV's transform",
        "gain",
        "planning again",
        "on two threads",
    )
    print_table("A robot on 2000 x 2000 cells, ms", header, rows())


def smoothing():
    def mazes():
        yield "warehouse, soft", Maze(warehouse(), moves=8).inflate(4, soft=6)
        yield "warehouse", Maze(warehouse(), moves=8).inflate(4)
        for kind in "rooms", "cave", "terrain":
            yield f"{kind}, 256", mazeway.generate(256, 256, kind, seed=1).replace(moves=8)
        for name in "brc202d", "Paris_1_512":
            yield name, mazeway.read(samples() / "movingai" / f"{name}.map")

    def rows():
        for name, maze in mazes():
            regions, rng = maze.regions(), np.random.default_rng(0)
            cells = np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())
            solver, times = Solver(maze, workers=1), np.zeros(3)
            for ends in rng.choice(cells, (10, 2)).tolist():
                calls = partial(mazeway.solve, maze, *ends, workers=1), partial(solver.solve, *ends)
                calls += (partial(mazeway.smooth, maze, solver.solve(*ends)),)
                times += [1e5 * best_time(each, 0.002) for each in calls]
            yield name, *times, times[2] / times[0], times[2] / times[1]

    header = "map", "solve", "a ready solver", "smooth", "over solve", "over the solver"
    print_table("Smoothing, µs a route", header, rows())


def game():
    def frame(walls, costs, units):
        maze = Maze(walls, costs=costs, moves=8)
        mazeway.distances(maze, units[-1], toward=True)
        return mazeway.distances(maze, units[0], toward=True).advance(units)

    def rows():
        rng = np.random.default_rng(0)
        for kind, dtype in ("rooms", np.uint8), ("cave", np.uint8), ("cave", np.float32):
            walls = mazeway.generate(256, 256, kind, seed=1).walls.copy()
            costs = rng.uniform(1, 6, walls.shape).astype(dtype)
            units = rng.choice(np.argwhere(~walls), 300, replace=False)
            name = f"a frame: {kind}, {np.count_nonzero(~walls):,} open cells, {dtype.__name__}"
            yield name, 1e6 * best_time(partial(frame, walls, costs, units), 0.05)
        for side in 256, 2048:
            costs = rng.uniform(1, 6, (side, side))
            costs[100:140, 110:113] = np.inf
            solver = Solver(Maze(costs=costs, moves=8))
            near = partial(solver.solve, (120, 100), (120, 110), nearest=True)
            yield f"nearest to a wall ten cells away, on {side} x {side}", 1e6 * best_time(near)

    print_table("A game, µs", ["job", "time"], rows())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (fields, thin, robot, smoothing, game)}
    for name in sys.argv[1:] or parts:
        parts[name]()
