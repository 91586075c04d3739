"""The recipes of docs/puzzles.md, each held to a search over the puzzle's own states."""

import doctest
import heapq
import math
import re
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from tests.graph_oracle import KNIGHT, Graph

PAGE = (Path(__file__).parent.parent / "docs" / "puzzles.md").read_text("utf-8")
OPENING, *PARTS = re.split(r"^## (.*)", PAGE, flags=re.MULTILINE)
RECIPES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))
WAYS = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}


def least(start, is_goal, following):
    queue, done, order = [(0, 0, start)], set(), count(1)
    while queue:
        cost, _, state = heapq.heappop(queue)
        if is_goal(*state):
            return cost
        if state not in done:
            done.add(state)
            for more, other in following(*state):
                heapq.heappush(queue, (cost + more, next(order), other))
    raise AssertionError("the puzzle has no answer")


def near(grid, cell, ways=None):
    for way in ways or WAYS.values():
        other = cell[0] + way[0], cell[1] + way[1]
        if 0 <= other[0] < grid.shape[0] and 0 <= other[1] < grid.shape[1]:
            yield way, other


def walk(start, goal, following):
    return least((start,), goal.__eq__, lambda at: [(1, (other,)) for other in following(at)])


def risk(risks, **_):
    def following(at):
        return [(risks[to], (to,)) for _, to in near(risks, at)]

    return least(((0, 0),), (2, 3).__eq__, following)


def fewest_walls(bricks, **_):
    def following(at):
        return [(int(bricks[to]), (to,)) for _, to in near(bricks, at)]

    return least(((0, 0),), (0, 4).__eq__, following)


def counting(garden, field, **_):
    def walks(steps):
        paths = [[garden.start]]
        for _ in range(steps):
            paths = [[*path, to] for path in paths for _, to in near(garden.walls, path[-1])]
            paths = [path for path in paths if not garden.walls[path[-1]]]
        return [path for path in paths if path[-1] == garden.goal]

    best = next(filter(None, map(walks, count())))
    assert field.count(garden.goal) == len(best)
    assert field.on_routes(garden.goal).sum() == len({cell for path in best for cell in path})
    return len(best[0]) - 1


def hex_map(hexes, **_):
    return Graph(hexes.walls, "hex-odd-r").cost([(0, 0)], [(2, 4)])


def floors(house, **_):
    def following(floor, at):
        yield from ((1, (floor, to)) for _, to in near(house[0], at) if house[floor][to] != "#")
        for below, other in (floor, floor + 1), (floor - 1, floor - 1):
            if below >= 0 and house[below][at] == ">":
                yield 3, (other, at)

    return least((0, (0, 0)), lambda floor, at: (floor, at) == (2, (2, 3)), following)


def tunnel(arcade, **_):
    return Graph(arcade.walls, 4, wrap=(True, True)).cost([(1, 1)], [(1, 5)])


def climbing(heights, **_):
    def following(at):
        return [to for _, to in near(heights, at) if heights[to] - heights[at] < 2]

    return walk((0, 0), (0, 3), following)


def turns(race, **_):
    def following(at, way):
        yield from ((1, (to, way)) for _, to in near(race.walls, at, [way]) if not race.walls[to])
        yield from ((1000, (at, (side * way[1], side * way[0]))) for side in (1, -1))

    return least((race.start, (0, 1)), lambda at, way: at == race.goal, following)


def three_straight(heat, **_):
    def following(at, last, run):
        for way, to in near(heat, at):
            if way != (-last[0], -last[1]) and (way != last or run < 3):
                yield heat[to], (to, way, run + 1 if way == last else 1)

    return least(((0, 0), (0, 0), 0), lambda at, *_: at == (3, 6), following)


def ice(rocks, **_):
    def slide(at, way):
        to = at[0] + way[0], at[1] + way[1]
        return at if rocks[to] else slide(to, way)

    return walk((1, 1), (5, 6), lambda at: [slide(at, way) for way in WAYS.values()])


def knight(**_):
    return walk((0, 0), (7, 7), lambda at: [to for _, to in near(np.zeros((8, 8)), at, KNIGHT)])


def keys(vault, **_):
    def following(at, held):
        for _, to in near(vault, at):
            if vault[to] != "#" and (not vault[to].isupper() or vault[to].lower() in held):
                yield 1, (to, held | {vault[to]})

    return least(((0, 4), frozenset()), lambda at, held: at == (2, 0), following)


def breaking(bricks, k, **_):
    def following(at, left):
        return [(1, (to, left - bricks[to])) for _, to in near(bricks, at) if left >= bricks[to]]

    return least(((0, 0), k), lambda at, left: at == (3, 6), following)


def blizzards(valley, **_):
    def following(at, minute):
        for _, to in near(valley, at, [*WAYS.values(), (0, 0)]):
            origins = {mark: np.subtract(to, np.multiply(minute + 1, WAYS[mark])) for mark in WAYS}
            if not any(valley[*(cell % valley.shape)] == mark for mark, cell in origins.items()):
                yield 1, (to, (minute + 1) % math.prod(valley.shape))

    return least(((0, 0), 0), lambda at, minute: at == (3, 5), following)


CHECKS = [risk, fewest_walls, counting, hex_map, floors, tunnel, climbing, turns]
CHECKS += [three_straight, ice, knight, keys, breaking, blizzards]


@pytest.mark.parametrize(("title", "check"), list(zip(RECIPES, CHECKS, strict=True)))
def test_a_recipe_stands_alone_and_costs_what_the_puzzle_does(title, check):
    names = {}
    for example in doctest.DocTestParser().get_examples(OPENING + RECIPES[title]):
        exec(example.source, names)  # noqa: S102
    assert names["route"].cost == pytest.approx(check(**names))
