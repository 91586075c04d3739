"""Tilings of the plane by cells that are about one unit apart. Points are `(x, y)`."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.spatial import Voronoi

from training.scenes.dice import Dice

ALONG = np.linspace(0, 1, 4)  # each edge has four points, so that arcs look round
PEBBLE_PATTERNS = 3  # few, so that their Voronoi diagrams stay in the cache


@dataclass(frozen=True)
class Tiling:
    """Edge `i` is the line `lines[i]` between the cells `pairs[i]`, where -1 is the outside."""

    centres: np.ndarray
    pairs: np.ndarray
    lines: np.ndarray


def straight(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return starts[:, None] + (ends - starts)[:, None] * ALONG[:, None]


def squares(dice: Dice, side: int) -> Tiling:
    shorter = max(3, round(side * min(1, dice.uniform(0.45, 1.5))))
    rows, cols = dice.permutation([side, shorter])
    cells = np.pad(np.arange(rows * cols).reshape(rows, cols), 1, constant_values=-1)
    y, x = np.mgrid[: rows + 1, :cols].reshape(2, -1)
    v, u = np.mgrid[:rows, : cols + 1].reshape(2, -1)
    across = np.c_[cells[y, x + 1], cells[y + 1, x + 1]]
    upright = np.c_[cells[v + 1, u], cells[v + 1, u + 1]]
    lines = straight(np.r_[np.c_[x, y], np.c_[u, v]], np.r_[np.c_[x + 1, y], np.c_[u, v + 1]])
    centres = np.mgrid[:rows, :cols][::-1].reshape(2, -1).T + 0.5
    return Tiling(centres, np.r_[across, upright], lines)


def rectangles(dice: Dice, side: int) -> Tiling:
    """Rows and columns of uneven widths, as people draw them."""
    tiling, spread = squares(dice, side), dice.uniform(0.1, 0.45)
    edges = np.cumsum(dice.uniform(1 - spread, 1 + spread, (2, side + 1)), axis=1)

    def stretch(points: np.ndarray) -> np.ndarray:
        axes = [np.interp(points[..., axis], np.arange(side + 1), edges[axis]) for axis in (0, 1)]
        return np.stack(axes, axis=-1)

    return replace(tiling, centres=stretch(tiling.centres), lines=stretch(tiling.lines))


def rings(dice: Dice, side: int) -> Tiling:
    """Concentric circles or polygons round one wide cell, which is cell 0."""
    hole = int(dice.integers(1, 2 + side // 12))
    return _rings(side // 2 - hole, hole, dice.weighted({0: 7, 6: 2, 8: 1}))


def hexagons(dice: Dice, side: int) -> Tiling:
    return _voronoi(side, triangles=False, pattern=None)


def triangles(dice: Dice, side: int) -> Tiling:
    return _voronoi(side, triangles=True, pattern=None)


def pebbles(dice: Dice, side: int) -> Tiling:
    return _voronoi(side, triangles=False, pattern=int(dice.integers(PEBBLE_PATTERNS)))


@lru_cache(500)
def _rings(count: int, hole: int, corners: int) -> Tiling:
    def at(radius: float | np.ndarray, turn: float | np.ndarray) -> np.ndarray:
        if corners:
            radius = radius / np.cos((turn * corners % 1 - 0.5) * 2 * np.pi / corners)
        return np.c_[radius * np.cos(2 * np.pi * turn), radius * np.sin(2 * np.pi * turn)]

    sizes = [(corners or 6) * 2 ** int(np.log2(hole + ring)) for ring in range(count)]
    firsts = np.cumsum([1, *sizes])
    centres, pairs, lines = [np.zeros(2)], [], []
    for ring, size in enumerate(sizes):
        radius = hole + ring
        for i in range(size):
            cell = firsts[ring] + i
            inner = firsts[ring - 1] + i * sizes[ring - 1] // size if ring else 0
            centres.append(at(radius + 0.5, (i + 0.5) / size)[0])
            pairs += [(cell, inner), (cell, firsts[ring] + (i - 1) % size)]
            lines += [at(radius, (i + ALONG) / size), at(radius + ALONG, i / size)]
            if ring == count - 1:
                pairs.append((cell, -1))
                lines.append(at(radius + 1, (i + ALONG) / size))
    return Tiling(np.array(centres), np.array(pairs), np.array(lines))


@lru_cache(500)
def _voronoi(side: int, triangles: bool, pattern: int | None) -> Tiling:
    """The cells round a triangular lattice, which may be doubled, or shaken by a `pattern`."""
    y, x = np.mgrid[-3 : side * 1.2 + 4, -3 : side + 4].reshape(2, -1)
    points = np.c_[x + y % 2 / 2, y * 3**0.5 / 2]
    if triangles:
        points = np.r_[points, points + np.array([0.5, 3**0.5 / 6])] * 1.4
    if pattern is not None:
        points += Dice(pattern).uniform(-0.3, 0.3, points.shape)
    is_kept = ((points > 0) & (points < side + 0.01)).all(axis=1)
    diagram = Voronoi(points)
    pairs = np.where(is_kept, np.cumsum(is_kept) - 1, -1)[diagram.ridge_points]
    is_used = (pairs >= 0).any(axis=1)
    ends = diagram.vertices[np.array(diagram.ridge_vertices)[is_used]]
    return Tiling(points[is_kept], pairs[is_used], straight(ends[:, 0], ends[:, 1]))
