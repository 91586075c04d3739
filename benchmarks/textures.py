"""Pictures of 12 megapixels that give the reader much to look at."""

import numpy as np
from PIL import Image, ImageDraw

import mazeway

HEIGHT, WIDTH = 3000, 4000
ROWS, COLS = np.ogrid[:HEIGHT, :WIDTH]


def noise(grain=1):
    shape = HEIGHT // grain, WIDTH // grain, 3
    pixels = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    return np.asarray(Image.fromarray(pixels).resize((WIDTH, HEIGHT)))


def clouds():
    return noise(20)


def bricks():
    return _painted((ROWS % 30 < 4) | ((COLS + ROWS // 30 * 35) % 70 < 4), 200, (160, 60, 40))


def chequers():
    return _painted((ROWS // 11 + COLS // 11) % 2 == 0)


def text():
    page, rng = Image.new("RGB", (WIDTH, HEIGHT), "white"), np.random.default_rng(0)
    for row in range(40, HEIGHT, 40):
        line = "".join(rng.choice(list("etaoin shrdlu"), 260))
        ImageDraw.Draw(page).text((20, row), line, "black", font_size=30)
    return np.asarray(page)


def fine_maze(scale=3):
    shape = (HEIGHT // scale - 1) | 1, (WIDTH // scale - 1) | 1
    walls = mazeway.generate(*shape, kind="backtracker", seed=1).walls.copy()
    walls[0, 1] = walls[-1, -2] = False
    return _painted(walls.repeat(scale, 0).repeat(scale, 1))


def dots():
    page, rng = Image.fromarray(fine_maze(8)), np.random.default_rng(0)
    for centre in rng.integers(0, (WIDTH, HEIGHT), (5000, 2)).tolist():
        ImageDraw.Draw(page).circle(centre, 9, tuple(rng.integers(0, 256, 3).tolist()))
    return np.asarray(page)


def _painted(mask, ink=0, ground=255):
    return np.where(mask[..., None], np.full(3, ink, np.uint8), np.full(3, ground, np.uint8))


ALL = [noise, clouds, bricks, chequers, text, fine_maze, dots]
