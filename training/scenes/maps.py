"""Layouts that need no outer wall: grids of tiles, and maps of obstacles."""

import cv2
import numpy as np

from training.scenes.brushes import blob, fill, noise, polygon, rectangle, stroke
from training.scenes.dice import Dice
from training.scenes.layout import FLOOR, WALL, Layout

INK = np.array([255])


def tiles(dice: Dice, size: int, is_photo: bool) -> Layout:
    """A game's level, or the grid of a program that shows a search."""
    margin = round(size * dice.uniform(0, 0.15)) if is_photo or dice.chance(0.4) else 0
    cols = max(5, round((size - 2 * margin) / dice.log_uniform(6, 36)))
    rows = max(4, round(cols * min(1, dice.uniform(0.5, 1.5))))
    tile = (size - 2 * margin) / cols
    is_wall = dice.one_of([_scattered, _bars, _caves, _corridors])(dice, rows, cols)
    if dice.chance(0.4):
        is_wall[[0, -1]] = is_wall[:, [0, -1]] = True
    is_wall[1, 1] = is_wall[-2, -2] = False

    width, height = round(cols * tile), round(rows * tile)
    corner = (size - np.array([width, height])) // 2
    labels = np.zeros((size, size), np.uint8)
    grid = np.where(is_wall, WALL, FLOOR).astype(np.uint8)
    labels[corner[1] :, corner[0] :][:height, :width] = cv2.resize(
        grid, (width, height), interpolation=cv2.INTER_NEAREST_EXACT
    )
    cells = dice.permutation(corner - 0.5 + (np.argwhere(~is_wall)[:, ::-1] + 0.5) * tile)
    marks = dice.weighted({2: 9, 0: 1})
    coverage = (labels == WALL) * np.uint8(255)
    box = np.array([corner, corner + np.array([width, height])], float)
    layout = Layout(labels, coverage, box, 2 * tile, tile, cells[:marks], is_tiled=True)
    layout.spare_cells = cells[marks:]
    return layout


def _scattered(dice: Dice, rows: int, cols: int) -> np.ndarray:
    return dice.random((rows, cols)) < dice.uniform(0.12, 0.38)


def _bars(dice: Dice, rows: int, cols: int) -> np.ndarray:
    is_wall = np.zeros((rows, cols), bool)
    for _ in range(dice.integers(3, cols + 3)):
        height, width = dice.permutation([1, dice.integers(2, cols // 2 + 2)])
        is_wall[dice.integers(rows) :, dice.integers(cols) :][:height, :width] = True
    return is_wall


def _caves(dice: Dice, rows: int, cols: int) -> np.ndarray:
    return noise(dice, cols, dice.uniform(1.5, 4))[:rows] > dice.uniform(0.2, 0.6)


def _corridors(dice: Dice, rows: int, cols: int) -> np.ndarray:
    """Posts at every other tile, each with a wall to one side."""
    is_wall = np.zeros((rows + 2, cols + 2), bool)
    posts = np.mgrid[2 : rows + 1 : 2, 2 : cols + 1 : 2].reshape(2, -1).T
    sides = dice.choice([(0, 1), (1, 0), (0, -1), (-1, 0)], len(posts))
    is_wall[tuple(np.r_[posts, posts + sides].T)] = True
    return is_wall[1:-1, 1:-1]


def obstacles(dice: Dice, size: int, is_photo: bool) -> Layout:
    """Solid shapes on open ground, as in a test of a robot's planner."""
    margin = round(size * dice.uniform(0.03, 0.15)) if is_photo or dice.chance(0.3) else 0
    across = dice.uniform(3, 8)
    pitch = (size - 2 * margin) / across
    coverage = np.zeros((size, size), np.uint8)
    for centre in dice.uniform(margin, size - margin, (round(across**2 * 0.45), 2)):
        radius = pitch * dice.uniform(0.25, 0.7)
        bar = rectangle(centre, radius * dice.uniform(0.15, 1.3, 2))
        angular = polygon(centre, radius, int(dice.integers(3, 7)), dice.uniform(0, 7))
        shapes = [bar, bar, angular, polygon(centre, radius), blob(dice, centre, radius)]
        fill(coverage, dice.one_of(shapes), INK)
    labels = np.pad(np.full((size - 2 * margin,) * 2, FLOOR, np.uint8), margin)
    coverage *= labels
    if margin or dice.chance(0.3):
        frame = rectangle(np.full(2, (size - 1) / 2), size / 2 - margin)
        stroke(coverage, [frame], INK, dice.uniform(2, 6), closed=True)
    labels[coverage > 127] = WALL
    clearance = cv2.distanceTransform(np.pad(labels == FLOOR, 1).view(np.uint8), cv2.DIST_L1, 3)
    roomy = np.argwhere(clearance[1:-1, 1:-1] > 0.4 * clearance.max())[:, ::-1]
    marks = dice.choice(roomy, dice.weighted({2: 8, 0: 1, 3: 1})).astype(float)
    box = np.array([[margin] * 2, [size - margin] * 2], float)
    return Layout(labels, coverage, box, pitch, 0.45 * pitch, marks)
