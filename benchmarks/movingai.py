"""Many queries on the Moving AI maps, beside nano-astar and w9-pathfinding's A*.

Name the parts to run, or none for all: queries, changes, prepare, growth.
"""

import statistics
import sys
from functools import cache

import numpy as np
from scipy import ndimage

import mazeway
from benchmarks.harness import agree, in_new_process, peak_growth, print_table, samples, timed
from benchmarks.peers import PEERS, route_cost
from mazeway import Maze, Solver

GAME_MAPS = "brc202d", "Aftershock", "Paris_1_512"
MAPS = *GAME_MAPS, "maze512-1-0", "maze512-16-0", "16room_000", "random512-20-0", "10% walls"
RIVALS = "nano-astar", "w9 A*"
PROBLEMS = 200
TOLERANCE = 0.006
"""Some scenarios round their lengths to two decimals."""


@cache
def load(name):
    """Return a map, problems spread evenly over its scenario, and their published lengths."""
    if name == "10% walls":
        return random_scenario(0.1)
    path = samples() / "movingai" / f"{name}.map"
    rows = np.loadtxt(f"{path}.scen", skiprows=1, usecols=(5, 4, 7, 6, 8))
    rows = rows[np.linspace(0, len(rows) - 1, PROBLEMS).astype(int)]
    ends = [(tuple(row[:2]), tuple(row[2:])) for row in rows[:, :4].astype(int).tolist()]
    return mazeway.read(path), ends, rows[:, 4]


def random_scenario(share):
    """Make a map like Moving AI's random ones, with problems spread evenly over all lengths."""
    rng = np.random.default_rng(0)
    regions = ndimage.label(rng.random((512, 512)) >= share)[0]
    maze = Maze(regions != np.bincount(regions[regions > 0]).argmax(), moves=8)
    starts, goals = rng.choice(np.argwhere(~maze.walls), (2, 10 * PROBLEMS))
    lengths = Solver(maze).cost_many(starts, goals)  # the peers' routes are checked against these
    targets, chosen = np.linspace(0, lengths.max(), PROBLEMS), []
    for target in targets:
        nearest = np.argsort(np.abs(lengths - target))
        chosen.append(next(i for i in nearest if i not in chosen))
    ends = [(tuple(starts[i].tolist()), tuple(goals[i].tolist())) for i in chosen]
    return maze, ends, lengths[chosen]


def microseconds(solve, ends):
    """Return the mean time of a query, each asked once, and the answers."""
    seconds, answers = timed(lambda: [solve(*pair) for pair in ends])
    return seconds / len(ends) * 1e6, answers


def check(who, costs, lengths):
    for cost, length in zip(costs, lengths, strict=True):
        agree(who, cost, length, TOLERANCE / max(length, 1))


@cache
def rival_times(name):
    maze, ends, lengths = load(name)
    times = []
    for rival in RIVALS:
        ready = PEERS[rival](maze)
        time, answers = microseconds(ready.solve, ends)
        check(rival, (route_cost(maze, np.asarray(ready.cells(a))) for a in answers), lengths)
        times.append(time)
    return times


def queries():
    def rows():
        gains = []
        for name in MAPS:
            maze, ends, lengths = load(name)
            rivals, solver = rival_times(name), Solver(maze, workers=1)
            algorithm = solver.solve(*ends[0]).algorithm
            ready, routes = microseconds(solver.solve, ends)
            check("auto", (route.cost for route in routes), lengths)
            del routes
            solver.prepare().solve(*ends[0])
            prepared, routes = microseconds(solver.solve, ends)
            check("the index", (route.cost for route in routes), lengths)
            del routes
            gains.append((min(rivals) / ready, min(rivals) / prepared))
            yield name, *rivals, algorithm, ready, gains[-1][0], prepared, gains[-1][1]
        means = [statistics.geometric_mean(column) for column in zip(*gains, strict=True)]
        yield "geometric mean", None, None, None, None, means[0], None, means[1]
        yield "target: mean, each", None, None, None, None, "60, 8", None, "300, 50"

    header = "map", *RIVALS, "auto runs", "ready", "times faster", "prepared", "times faster"
    print_table("Microseconds a query, with the route, on one thread", header, rows())


def changes():
    def row(name):
        maze, ends, _ = load(name)
        walls, rng = maze.walls.copy(), np.random.default_rng(0)
        free = ~walls
        free[tuple(np.reshape(ends, (-1, 2)).T)] = False
        doors = iter(rng.choice(np.flatnonzero(free), (len(ends), 5)))

        def frame(start, goal):
            walls.flat[closed := next(doors)] = True
            changed = maze.replace(walls=walls)
            walls.flat[closed] = False
            return changed, Solver(changed, workers=1).solve(start, goal)

        time, frames = microseconds(frame, ends)
        for (changed, route), pair in list(zip(frames, ends, strict=True))[::10]:
            agree("auto", route.cost, mazeway.solve(changed, *pair, algorithm="dijkstra").cost)
        rival = min(rival_times(name))
        return name, rival, time, rival / time, 5

    header = "map", "fastest peer, query alone", "mazeway", "times faster", "target"
    title = "Microseconds to close 5 cells, make a new maze and solver, and solve"
    print_table(title, header, map(row, GAME_MAPS))


def generated(kind, side):
    noise = np.random.default_rng(0).random((side, side))
    if kind == "caves":
        height = ndimage.gaussian_filter(noise, 6)
        return Maze(height > np.quantile(height, 0.7), moves=8)
    if kind == "20% walls":
        return Maze(noise < 0.2, moves=8)
    return mazeway.generate(side + 1, side + 1, kind, seed=0)


def preparing(maze):
    """Return the seconds and the peak megabytes of `prepare`, and the microseconds of a query
    between random cells before and after it."""
    solver = Solver(maze, workers=1)
    peak, (seconds, _) = peak_growth(lambda: timed(solver.prepare))
    cells = np.random.default_rng(0).choice(np.argwhere(~maze.walls), (50, 2))
    times, costs = [], []
    for each in Solver(maze, workers=1), solver:
        each.solve(*cells[0])
        time, routes = microseconds(each.solve, cells)
        times.append(time)
        costs.append([route.cost for route in routes])
    for plain, indexed in zip(*costs, strict=True):
        agree("the index", indexed, plain)
    return seconds, peak / 1e6, *times


def prepare():
    rows = ((name, *in_new_process(preparing, load(name)[0])[:2]) for name in MAPS)
    print_table("prepare(); the targets are 10 s and 100 MB", ("map", "seconds", "peak MB"), rows)


def growth():
    rows = (
        (kind, side, *in_new_process(preparing, generated(kind, side)))
        for kind in ("kruskal", "caves", "20% walls")
        for side in (512, 1024, 2048)
    )
    header = "maze", "side", "seconds", "peak MB", "query before, µs", "query after, µs"
    print_table("How prepare() grows", header, rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (queries, changes, prepare, growth)}
    for name in sys.argv[1:] or parts:
        parts[name]()
