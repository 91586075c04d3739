"""Mazes grown from noise: scattered walls, caves and terrain."""

import math

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Mask, Maze
from mazeway.search.api import distances, solve

SCATTERED_WALLS = 0.3
"""With 4 moves, open cells stop joining up across the map at about 0.41."""

CAVE_WALLS, CAVE_ROUNDS = 0.45, 4
"""The usual cellular automaton for caves: the share of rock at first, and the rounds of voting."""

HILL_CELLS = 64
"""The width of a hill on a large terrain; a small one has about four across."""


def noise(shape: tuple[int, ...], seed: int) -> NDArray[np.float32]:
    """Return random numbers in [0, 1). They use PCG64's raw bits, which NumPy keeps stable."""
    raw = np.random.PCG64(seed).random_raw(math.prod(shape))
    raw >>= np.uint64(40)
    return (raw.astype(np.float32) / np.float32(2**24)).reshape(shape)


def scattered(rows: int, cols: int, seed: int) -> Maze:
    return _with_route(noise((rows, cols), seed) < SCATTERED_WALLS)


def cave(rows: int, cols: int, seed: int) -> Maze:
    """Smooth noise by a majority vote of each 3 x 3 cells, then fill what cannot be reached."""
    rock = noise((rows - 2, cols - 2), seed) < CAVE_WALLS
    for _ in range(CAVE_ROUNDS):
        padded = np.pad(rock, 1, constant_values=True).view(np.uint8)
        stripes = padded[:-2] + padded[1:-1] + padded[2:]
        rock = stripes[:, :-2] + stripes[:, 1:-1] + stripes[:, 2:] >= 5
    maze = _with_route(np.pad(rock, 1, constant_values=True), keep_border=True)
    return maze.replace(walls=distances(maze, (1, 1)).distance == math.inf)


def terrain(rows: int, cols: int, seed: int) -> Maze:
    """Add up three sizes of smooth hills."""
    hill = min(HILL_CELLS, max(rows, cols) / 4)
    height = _hills(rows, cols, hill, seed)
    for octave in 1, 2:
        height += _hills(rows, cols, hill / 2**octave, seed ^ octave) / 2**octave
    height -= height.min()
    costs = 1 + 9 * (height / height.max())
    return Maze(costs=costs, start=(1, 1), goal=(rows - 2, cols - 2))


def _hills(rows: int, cols: int, width: float, seed: int) -> NDArray[np.float32]:
    """Interpolate smoothly between random heights that lie `width` cells apart."""
    height = noise((int(rows / width) + 2, int(cols / width) + 2), seed)
    for axis, count in (1, cols), (0, rows):
        part, knot = np.modf(np.arange(count) / width)
        ease = np.expand_dims((part * part * (3 - 2 * part)).astype(np.float32), 1 - axis)
        before, after = (height.take(knot.astype(int) + step, axis) for step in (0, 1))
        height = before * (1 - ease) + after * ease
    return height


def _with_route(walls: Mask, keep_border: bool = False) -> Maze:
    """Open the fewest walls that let a route join the two corners."""
    rows, cols = walls.shape
    start, goal = (1, 1), (rows - 2, cols - 2)
    border = np.pad(np.zeros((rows - 2, cols - 2), bool), 1, constant_values=keep_border)
    tunnel = solve(Maze(border, costs=walls), start, goal, algorithm="zero-one")
    walls[tuple(tunnel.cells.T)] = False
    return Maze(walls, start=start, goal=goal)
