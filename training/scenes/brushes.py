"""Textures, shapes, words and figures. Pictures are uint8 RGB, and points are `(x, y)`."""

import string
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from training.scenes.colours import any_colour, vivid
from training.scenes.dice import Dice

SHIFT = 3  # OpenCV takes points as integers with this many bits of fraction
PHRASES = 150  # few, so that their masks stay in the cache
FONTS = [  # Matplotlib's, which are the same on every machine
    path
    for path in sorted(Path(matplotlib.get_data_path(), "fonts", "ttf").glob("*.ttf"))
    if path.name.startswith(("DejaVu", "STIXGeneral", "cmr", "cmss", "cmtt", "cmb"))
    and "Display" not in path.name
]


def noise(dice: Dice, size: int, grain: float, stretch: float = 1.0) -> np.ndarray:
    """Return a square of smooth noise of about unit spread, with features `grain` pixels wide."""
    shape = int(size / grain) + 2, int(size / grain / stretch) + 2
    smoothing = cv2.INTER_CUBIC if grain > 8 else cv2.INTER_LINEAR
    coarse = dice.standard_normal(shape, np.float32)
    return cv2.resize(coarse, (size, size), interpolation=smoothing)


def to_bytes(values: np.ndarray) -> np.ndarray:
    return values.clip(0, 255).astype(np.uint8)


def flat(size: int, colour: np.ndarray) -> np.ndarray:
    return cv2.merge([np.full((size, size), value) for value in to_bytes(colour)])


def texture(dice: Dice, size: int, colour: np.ndarray, strength: float) -> np.ndarray:
    """Return paper, carpet, wood, leaves or a wiped board."""
    if strength < 1:
        return flat(size, colour)
    grain = noise(dice, size, dice.log_uniform(1.5, 30))
    grain += noise(dice, size, dice.log_uniform(2, 120), dice.one_of([1, 1, 12, 0.2]))
    grey = to_bytes(grain * (strength / 1.5) + 128)
    return cv2.addWeighted(flat(size, colour), 1, cv2.merge([grey] * 3), 1, -128)


def blend(picture: np.ndarray, paint: np.ndarray, opacity: np.ndarray) -> None:
    """Lay a picture or a colour on `picture`, through a uint8 mask."""
    paint = flat(len(picture), paint) if paint.ndim == 1 else paint
    weight = opacity * np.float32(1 / 255)
    picture[:] = cv2.blendLinear(paint, picture, weight, 1 - weight)


def _fixed(points: np.ndarray) -> np.ndarray:
    return np.round(points * 2**SHIFT).astype(np.int32, order="C")


def stroke(
    picture: np.ndarray,
    lines: np.ndarray | Sequence[np.ndarray],
    colour: np.ndarray,
    width: float,
    closed: bool = False,
) -> None:
    if len(lines):
        points, width = _fixed(np.asarray(lines)), max(1, round(width))
        cv2.polylines(picture, points, closed, colour.tolist(), width, cv2.LINE_AA, SHIFT)


def fill(picture: np.ndarray, corners: np.ndarray, colour: np.ndarray) -> None:
    cv2.fillPoly(picture, [_fixed(corners)], colour.tolist(), cv2.LINE_AA, SHIFT)


def polygon(
    centre: np.ndarray, radius: float | np.ndarray, corners: int = 24, turn: float = 0.0
) -> np.ndarray:
    angles = np.arange(corners) * 2 * np.pi / corners + turn
    return centre + np.c_[np.cos(angles), np.sin(angles)] * np.reshape(radius, (-1, 1))


def rectangle(centre: np.ndarray, half: float | np.ndarray) -> np.ndarray:
    return centre + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * half


def blob(dice: Dice, centre: np.ndarray, radius: float, roughness: float = 0.25) -> np.ndarray:
    waves = np.arange(2, 6)
    phases = waves * np.arange(24)[:, None] * np.pi / 12 + dice.uniform(0, 7, len(waves))
    return polygon(centre, radius * (1 + np.cos(phases) @ dice.uniform(0, roughness / waves**0.7)))


def grid_lines(xs: np.ndarray, ys: np.ndarray) -> list[np.ndarray]:
    upright = [np.array([[x, ys[0]], [x, ys[-1]]]) for x in xs]
    return [np.array([[xs[0], y], [xs[-1], y]]) for y in ys] + upright


def gibberish(dice: Dice) -> str:
    return _phrase(int(dice.integers(PHRASES)))


@cache
def _phrase(seed: int) -> str:
    dice, letters = Dice(seed), list(string.ascii_lowercase + "aeiot019.")
    lengths = dice.integers(2, 9, dice.integers(1, 6))
    words = " ".join("".join(dice.choice(letters, length)) for length in lengths)
    return dice.one_of([str.upper, str.title, str.lower])(words)


@lru_cache(8000)
def lettering(words: str, font: Path) -> np.ndarray:
    face = ImageFont.truetype(font, 40)
    left, top, right, bottom = face.getbbox(words)
    mask = Image.new("L", (int(right - left) + 4, int(bottom - top) + 4))
    ImageDraw.Draw(mask).text((2 - left, 2 - top), words, 255, face)
    return np.asarray(mask)


def stamp(
    picture: np.ndarray,
    mask: np.ndarray,
    centre: np.ndarray,
    colour: np.ndarray,
    height: float,
    widest: float = np.inf,
    opacity: float = 1.0,
) -> None:
    """Paint through a small mask, which is scaled to a height but no more than a width."""
    scale = min(height / mask.shape[0], widest / mask.shape[1])
    size = np.maximum(np.array(mask.shape[::-1]) * scale, 2).astype(int)
    smoothing = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    mask = cv2.resize(mask, size.tolist(), interpolation=smoothing)
    x, y = np.round(centre - size / 2).astype(int)
    part = picture[max(y, 0) : max(y + size[1], 0), max(x, 0) : max(x + size[0], 0)]
    if part.size:
        mask = mask[max(-y, 0) :, max(-x, 0) :][: part.shape[0], : part.shape[1]]
        part[:] = part + mask[..., None] * (opacity / 255) * (colour - part)


def arrow(
    dice: Dice, picture: np.ndarray, centre: np.ndarray, reach: np.ndarray, colour: np.ndarray
) -> None:
    """Draw an arrow from `centre - reach` to `centre + reach`."""
    side, tip, tail = np.array([-reach[1], reach[0]]), centre + reach, centre - reach
    barb = dice.uniform(0.5, 1.3)
    neck = tip - reach * barb
    head = np.array([neck + side * barb * 0.65, tip, neck - side * barb * 0.65])
    if dice.chance(0.65):
        fill(picture, head, colour)
        if dice.chance(0.8):
            half = side * dice.uniform(0.03, 0.3)
            fill(picture, np.array([tail + half, neck + half, neck - half, tail - half]), colour)
    else:
        width = np.hypot(*reach) * dice.uniform(0.06, 0.24)
        stroke(picture, [head[:2], head[1:], np.array([tail, tip])], colour, width)


def figure(
    dice: Dice, picture: np.ndarray, centre: np.ndarray, radius: float, ink: np.ndarray
) -> None:
    """Draw something like a cartoon figure or a game's sprite."""
    is_coloured = dice.chance(0.75)
    for part in range(dice.integers(3, 10)):
        at = centre + dice.uniform(-0.55, 0.55, 2) * radius * (part > 0)
        shape = blob(dice, at, radius * dice.uniform(0.45, 0.8) / (1 + part * 0.35), 0.4)
        plain = 255 - ink if dice.chance(0.8) else ink
        fill(picture, shape, dice.one_of([vivid, any_colour])(dice) if is_coloured else plain)
        if not is_coloured or (radius > 10 and dice.chance(0.5)):
            stroke(picture, [shape], ink, radius * 0.04, closed=True)
