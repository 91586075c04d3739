"""Altered copies of a picture, which stand in for other pictures of its kind."""

import io
import random

import numpy as np
from PIL import Image, ImageChops, ImageOps

from mazeway.files.picture import as_seen

LEAST_SHRUNK = 600  # a smaller picture is only enlarged, since its lines may be a pixel wide


def alter(path, seed):
    """Return a copy's file, the matrix that takes `(row, col, 1)` into it, and what was done."""
    rng = random.Random(f"{path.name} {seed}")
    with Image.open(path) as stored:
        pixels = np.asarray(as_seen(stored).convert("RGB"))
    matrix, done = np.eye(3), []
    for change, chance in ALTERATIONS:
        if rng.random() < chance:
            pixels, move = change(pixels, rng)
            matrix, done = move @ matrix, [*done, change.__name__]
    file, quality = io.BytesIO(), rng.randint(55, 95)
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    return file.getvalue(), matrix, [*done, f"JPEG {quality}"]


def moved(cells, matrix):
    return np.asarray(cells) @ matrix[:2, :2].T + matrix[:2, 2]


def pulled_tight(cells, walls):
    """Return the corners of a route as a string. Its length does not depend on how it is turned."""

    def line(one, other):
        return np.linspace(one, other, abs(one - other).max() + 1).round().astype(int)

    for _ in "there", "back", "there":
        corners = [cells[0]]
        for last, cell in zip(cells[::2], cells[2::2], strict=False):
            if walls[tuple(line(corners[-1], cell).T)].any():
                corners.append(last)
        corners.append(cells[-1])
        cells = np.vstack([*map(line, corners, corners[1:])])[::-1]
    return np.array(corners)


def mirrored(pixels, rng):
    return pixels.transpose(1, 0, 2), np.eye(3)[[1, 0, 2]]


def upended(pixels, rng):
    rows, cols = pixels.shape[:2]
    if rng.random() < 0.5:
        return pixels[::-1], np.array([[-1, 0, rows - 1], [0, 1, 0], [0, 0, 1]])
    return pixels[:, ::-1], np.array([[1, 0, 0], [0, -1, cols - 1], [0, 0, 1]])


def scaled(pixels, rng):
    factor = rng.uniform(0.7 if max(pixels.shape) > LEAST_SHRUNK else 1, 1.5)
    size = [round(side * factor) for side in pixels.shape[1::-1]]
    image = Image.fromarray(pixels).resize(size, Image.Resampling.LANCZOS)
    return np.asarray(image), np.diag([factor, factor, 1])


def relit(pixels, rng):
    """Another exposure, a cast of colour, and light that falls off to one side."""
    cast = [rng.uniform(0.92, 1) for _ in "RGB"]
    curve = 255 * np.linspace(0, 1, 256)[:, None, None] ** rng.uniform(0.75, 1.3) * cast
    corners = np.uint8([[[rng.uniform(180, 255)] * 3 for _ in "lr"] for _ in "tb"])
    light = Image.fromarray(corners).resize(pixels.shape[1::-1], Image.Resampling.BILINEAR)
    exposed = Image.fromarray(pixels).point(curve[:, 0].T.ravel().astype(int).tolist())
    return np.asarray(ImageChops.multiply(exposed, light)), np.eye(3)


def padded(pixels, rng):
    top, bottom, left, right = (int(rng.uniform(0.02, 0.15) * len(pixels)) for _ in range(4))
    wider = ImageOps.expand(Image.fromarray(pixels), (left, top, right, bottom), _margin(pixels))
    return np.asarray(wider), np.array([[1, 0, top], [0, 1, left], [0, 0, 1]])


def turned(pixels, rng):
    angle = np.radians(rng.uniform(-1, 1) * rng.choice([5, 45]))
    matrix = np.eye(3)
    matrix[:2, :2] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    corners = moved(np.multiply([(0, 0), (0, 1), (1, 0), (1, 1)], pixels.shape[:2]), matrix)
    matrix[:2, 2] = -corners.min(axis=0)
    size = np.ptp(corners, axis=0)[::-1].astype(int).tolist()
    back = np.linalg.inv(matrix)[np.ix_([1, 0], [1, 0, 2])].ravel()
    how = Image.Transform.AFFINE, back, Image.Resampling.BICUBIC
    image = Image.fromarray(pixels).transform(size, *how, fillcolor=_margin(pixels))
    return np.asarray(image), matrix


def _margin(pixels):
    """Return the usual colour near the edge, which is the paper's even if a wall runs there."""
    depth = min(pixels.shape[:2]) // 10
    sides = pixels[:depth], pixels[-depth:], pixels[:, :depth], pixels[:, -depth:]
    colours = np.vstack([side[::3, ::3].reshape(-1, 3) for side in sides])
    return tuple(np.median(colours, axis=0).astype(int).tolist())


ALTERATIONS = [
    (mirrored, 0.5),
    (upended, 0.5),
    (scaled, 0.6),
    (padded, 0.3),
    (turned, 0.3),
    (relit, 0.4),
]
