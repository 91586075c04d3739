"""Walls of the kinds that jumps and the index treat differently, and a check of many queries."""

import numpy as np
import pytest
from hypothesis import strategies as st
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

import mazeway
from tests.oracle import assert_walkable, graph


def scattered(rng, shape):
    return rng.random(shape) < rng.choice([0.002, 0.02, 0.1, 0.2, 0.3, 0.45])


def caves(rng, shape):
    height = ndimage.gaussian_filter(rng.random(shape), rng.choice([1, 2, 4]))
    return height > np.quantile(height, rng.uniform(0.55, 0.95))


def fences(rng, shape):
    """Thin walls, straight and slanted, on a plain."""
    walls = np.zeros(shape, bool)
    for _ in range(rng.integers(0, 12)):
        heading = rng.integers(-2, 3, 2) / 2
        cells = (
            rng.integers(0, shape) + np.arange(rng.integers(1, max(shape) + 1))[:, None] * heading
        )
        walls[tuple(np.clip(cells.astype(int), 0, np.subtract(shape, 1)).T)] = True
    return walls


def corridors(rng, shape):
    """A perfect maze that is cut into pieces by its frame, and now and then has loops."""
    rows, cols = (side + 4 | 1 for side in shape)
    walls = mazeway.generate(rows, cols, "kruskal", int(rng.integers(1000))).walls
    return walls[1 : 1 + shape[0], 1 : 1 + shape[1]] & (rng.random(shape) >= rng.choice([0, 0.05]))


@st.composite
def walls(draw):
    """Rows of bits, border included, fall on both sides of 64 and 128, and so do columns."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    sides = [
        rng.integers(1, 40),
        rng.choice([rng.integers(1, 20), *range(60, 67), *range(125, 131)]),
    ]
    return draw(st.sampled_from([scattered, caves, fences, corridors]))(
        rng, tuple(rng.permutation(sides).tolist())
    )


def assert_exact(solver, starts=4, goals=10):
    """Random pairs cost what SciPy says, one by one and as a batch."""
    maze, rng = solver.maze, np.random.default_rng(0)
    cells = np.flatnonzero(~maze.walls)
    if not len(cells):
        return
    firsts, lasts = rng.choice(cells, starts), rng.choice(cells, (starts, goals))
    least = np.take_along_axis(dijkstra(graph(maze), indices=firsts), lasts, 1).ravel()
    firsts, lasts = (
        np.column_stack(np.divmod(ends, maze.shape[1]))
        for ends in (firsts.repeat(goals), lasts.ravel())
    )
    for start, goal, cost in zip(firsts, lasts, least, strict=True):
        route = solver.solve(start, goal)
        assert route.cost == pytest.approx(cost, rel=1e-12, abs=0)
        if route:
            assert route.shortest
            assert_walkable(maze, route, start, goal)
        else:
            assert route.outcome == "unreachable"
    assert solver.cost_many(firsts, lasts) == pytest.approx(least, rel=1e-12, abs=0)


def headings(route):
    """The route's moves, with each run of equal ones as one."""
    moves = [tuple(move) for move in np.diff(route.cells, axis=0).tolist()]
    return [move for move, last in zip(moves, [None, *moves], strict=False) if move != last]
