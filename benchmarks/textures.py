"""Pictures of 12 megapixels that give the reader much to look at."""

import cv2
import numpy as np

import mazeway

HEIGHT, WIDTH = 3000, 4000
ROWS, COLS = np.ogrid[:HEIGHT, :WIDTH]


def noise(grain=1):
    shape = HEIGHT // grain, WIDTH // grain, 3
    pixels = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    return cv2.resize(pixels, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)


def clouds():
    return noise(20)


def bricks():
    return _painted((ROWS % 30 < 4) | ((COLS + ROWS // 30 * 35) % 70 < 4), 200, (160, 60, 40))


def chequers():
    return _painted((ROWS // 11 + COLS // 11) % 2 == 0)


def text():
    page, rng = _painted(ROWS + COLS < 0), np.random.default_rng(0)
    for row in range(40, HEIGHT, 40):
        line = "".join(rng.choice(list("etaoin shrdlu"), 260))
        cv2.putText(page, line, (20, row), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2)
    return page


def fine_maze(scale=3):
    shape = (HEIGHT // scale - 1) | 1, (WIDTH // scale - 1) | 1
    walls = mazeway.generate(*shape, kind="backtracker", seed=1).walls.copy()
    walls[0, 1] = walls[-1, -2] = False
    return _painted(walls.repeat(scale, 0).repeat(scale, 1))


def dots():
    pixels, rng = fine_maze(8), np.random.default_rng(0)
    for centre in rng.integers(0, (WIDTH, HEIGHT), (5000, 2)).tolist():
        cv2.circle(pixels, centre, 9, rng.integers(0, 256, 3).tolist(), cv2.FILLED)
    return pixels


def _painted(mask, ink=0, ground=255):
    return np.where(mask[..., None], np.full(3, ink, np.uint8), np.full(3, ground, np.uint8))


ALL = [noise, clouds, bricks, chequers, text, fine_maze, dots]
