"""From the page to the file: perspective, light, blur, noise and compression."""

import cv2
import numpy as np

from training.scenes.brushes import noise, rectangle, to_bytes
from training.scenes.colours import any_colour
from training.scenes.dice import Dice
from training.scenes.layout import FLOOR, WALL
from training.scenes.page import Effects, Page

COARSE = 4  # smooth fields are computed at this many pixels to a sample


def warp(dice: Dice, page: Page) -> None:
    """Move the picture, its labels and its places: by perspective, a bent sheet or a hand."""
    layout, size = page.layout, page.layout.size
    is_tilted = dice.chance(0.92 if page.is_photo else 0.1)
    bends = [(size / 3, dice.uniform(0, size / 120))] if page.is_photo else []
    if layout.is_freehand:
        bends += [(layout.pitch * 1.5, layout.pitch * dice.uniform(0.01, 0.12))]
        bends += [(layout.pitch / 2, layout.pitch * dice.uniform(0, 0.025))]
    elif not layout.is_tiled and layout.margin > 15 and dice.chance(0.15):  # a flowing style
        bends += [(layout.pitch * 3, min(7, layout.pitch * dice.uniform(0.1, 0.4)))]
    if not is_tilted and not bends:
        return
    centres = np.mgrid[: size // COARSE, : size // COARSE][::-1].transpose(1, 2, 0)
    sources = ((centres + 0.5) * COARSE - 0.5).astype(np.float32)
    if is_tilted:
        sources = cv2.perspectiveTransform(sources, np.linalg.inv(_perspective(dice, page)))
    for grain, amount in bends:
        shifts = [noise(dice, len(sources), max(2, grain / COARSE)) for _ in "xy"]
        sources += np.dstack(shifts) * amount
    sources = cv2.resize(sources, (size, size))

    border = cv2.BORDER_REPLICATE if layout.margin > 8 else cv2.BORDER_CONSTANT
    beyond = (page.floor if dice.chance(0.6) else any_colour(dice)).tolist()
    page.picture = cv2.remap(page.picture, sources, None, cv2.INTER_LINEAR, None, border, beyond)
    wall = (layout.labels == WALL) * np.uint8(255)
    wall = cv2.remap(wall, sources, None, cv2.INTER_LINEAR, None, border)
    layout.labels = cv2.remap(np.minimum(layout.labels, FLOOR), sources, None, cv2.INTER_NEAREST)
    layout.labels[wall > 105] = WALL  # under half, so that a line of one pixel stays whole

    places, page.places = page.places, []
    for kind, (x, y) in places:
        misses = abs(sources[::2, ::2, 0] - float(x)) + abs(sources[::2, ::2, 1] - float(y))
        if misses.min() < 6:
            page.places.append((kind, np.array(divmod(misses.argmin(), len(misses))[::-1]) * 2.0))


def _perspective(dice: Dice, page: Page) -> np.ndarray:
    """Return a homography that keeps the maze in view, or very nearly."""
    size, (low, high) = page.layout.size, page.layout.box
    corners = rectangle(np.zeros(2), (high - low) / 2)
    seen = corners
    if page.is_photo:
        seen = corners + dice.normal(0, size * dice.log_uniform(0.003, 0.03), (4, 2))
        tilt = dice.uniform(0, dice.weighted({0.1: 6, 0.6: 4}))
        seen = seen * [1, 1 - tilt * 0.6] / (1 - tilt * seen[:, 1:] / size)
    turn = dice.normal(0, 0.05) if dice.chance(0.72) else dice.uniform(-0.8, 0.8)
    seen = seen @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    seen -= (seen.min(axis=0) + seen.max(axis=0)) / 2
    seen *= min(1, size * dice.uniform(0.46, 0.505) / abs(seen).max())
    return cv2.getPerspectiveTransform(*np.float32([corners + size / 2, seen + size / 2]))


def light(dice: Dice, page: Page) -> None:
    """Uneven, tinted light, with a vignette, and perhaps a shadow or glare."""
    size = len(page.picture)
    small = size // COARSE
    gain = np.exp(noise(dice, small, dice.log_uniform(25, 150)) * dice.uniform(0, 0.28))
    off_centre = ((np.mgrid[:small, :small] / small - 0.5) ** 2).sum(axis=0)
    gain *= dice.uniform(0.4, 1.1) * (1 - 1.3 * dice.random() ** 2 * off_centre)
    if dice.chance(0.3):
        shadow = noise(dice, small, dice.log_uniform(20, 90)) * dice.log_uniform(2, 30) - 1
        gain *= 1 - dice.uniform(0.15, 0.7) * shadow.clip(0, 1)
    cast = dice.normal(0, 0.04, 3) + dice.normal(0.04, 0.13) * np.array([1, 0, -1.5])
    patches = np.dstack([noise(dice, small, 40) for _ in "RGB"]) * dice.uniform(0, 0.07)
    haze = np.full((small, small), dice.uniform(0, 40))
    if dice.chance(0.22):
        glare = noise(dice, small, dice.log_uniform(5, 50)) - dice.uniform(0.7, 1.6)
        haze += (glare * dice.log_uniform(1, 5)).clip(0, 1) ** 2 * dice.uniform(30, 130)
    gains = (gain * (1 - haze / 300))[..., None] * np.exp(cast + patches)
    lit = cv2.multiply(page.picture, cv2.resize(to_bytes(gains * 128), (size, size)), scale=1 / 128)
    page.picture = cv2.add(lit, cv2.merge([cv2.resize(to_bytes(haze), (size, size))] * 3))


def moire(dice: Dice, page: Page) -> None:
    """The bands in a photograph of a screen."""
    size = len(page.picture)
    phase = noise(dice, size, size / 2) * dice.uniform(3, 25)
    phase += np.arange(size, dtype=np.float32) * dice.uniform(0.2, 2)
    bands = to_bytes(128 + np.sin(phase) * dice.uniform(2, 12))
    page.picture = cv2.multiply(page.picture, cv2.merge([bands] * 3), scale=1 / 128)


def _finest(page: Page) -> float:
    """Return the most pixels that may be merged into one, with the maze still legible."""
    return min(max(page.layout.width * 1.5, 1.3), page.layout.corridor / 2.2, 6)


def blur(dice: Dice, page: Page) -> None:
    sigma = dice.uniform(0.3, max(0.4, _finest(page) * 0.45))
    page.picture = cv2.GaussianBlur(page.picture, (0, 0), sigma)


def shrink(dice: Dice, page: Page) -> None:
    """Make a small file. `enlarge` restores the size, as the reader would."""
    side = round(len(page.picture) / dice.uniform(1, max(1, _finest(page))))
    is_aliased = page.layout.width > 1.2 * len(page.picture) / side and dice.chance(0.3)
    smoothing = cv2.INTER_NEAREST_EXACT if is_aliased else cv2.INTER_AREA
    page.picture = cv2.resize(page.picture, (side, side), interpolation=smoothing)


def sensor_noise(dice: Dice, page: Page) -> None:
    speckle = dice.integers(-128, 128, page.picture.shape, np.int8)
    strength = dice.log_uniform(0.01, 0.1)
    page.picture = cv2.addWeighted(page.picture, 1, speckle, strength, 0, dtype=cv2.CV_8U)


def sharpen(dice: Dice, page: Page) -> None:
    soft = cv2.GaussianBlur(page.picture, (0, 0), dice.uniform(0.8, 2.5))
    page.picture = cv2.addWeighted(page.picture, 1.8, soft, -0.8, 0)


def compress(dice: Dice, page: Page) -> None:
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(dice.integers(35, 96))]
    page.picture = cv2.imdecode(cv2.imencode(".jpg", page.picture, quality)[1], cv2.IMREAD_COLOR)


def enlarge(dice: Dice, page: Page) -> None:
    page.picture = cv2.resize(page.picture, page.layout.labels.shape, interpolation=cv2.INTER_CUBIC)


CAMERA: Effects = {
    warp: (1, 1),
    light: (0.06, 1),
    moire: (0, 0.08),
    blur: (0.08, 0.5),
    shrink: (0.55, 0.35),
    sensor_noise: (0.05, 0.6),
    sharpen: (0.1, 0.12),
    compress: (0.45, 0.5),
    enlarge: (1, 1),
}
