"""The paint of the walls: pens, tape, hedges, tiles, and walls that stand and cast shadows."""

import cv2
import numpy as np

from training.scenes import brushes
from training.scenes.brushes import blend, noise, polygon, to_bytes
from training.scenes.colours import BLACK, any_colour, hsv, unlike, vivid
from training.scenes.dice import Dice
from training.scenes.layout import FLOOR, OUTSIDE, WALL
from training.scenes.page import Effects, Page


def rough_edges(dice: Dice, page: Page) -> None:
    """Hedges, stones, or a brush."""
    layout = page.layout
    if (reach := min(layout.width, layout.corridor) * dice.uniform(0.06, 0.2)) > 0.4:
        soft = cv2.GaussianBlur(layout.coverage, (0, 0), min(4, reach * 1.5))
        bumps = noise(dice, layout.size, dice.uniform(2, 3 + 3 * reach)).clip(-1.5, 1.5) * 45
        layout.coverage = to_bytes((soft + bumps - 128) * 5 + 128)
        layout.labels[(layout.coverage > 127) & (layout.labels == FLOOR)] = WALL


def standing(dice: Dice, page: Page) -> None:
    """Shadows, which are floor, and the walls' sides, which are wall."""
    layout = page.layout
    if layout.corridor < 8:
        return

    def swept(shift: np.ndarray, zoom: float = 0.0) -> np.ndarray:
        copies = []
        for part in np.linspace(0, 1, 7)[1:]:
            matrix = np.c_[np.eye(2) * (1 - zoom * part), (shift + zoom * layout.size / 2) * part]
            copies.append(cv2.warpAffine(layout.coverage, matrix, layout.coverage.shape))
        return np.maximum.reduce(copies)

    for _ in range(dice.integers(1, 3)):  # lamps
        softness = (int(dice.uniform(1, layout.corridor * 0.35)),) * 2
        shadow = cv2.blur(swept(dice.uniform(-0.4, 0.4, 2) * layout.corridor), softness)
        blend(page.picture, page.floor * 0.25, to_bytes(shadow * dice.uniform(0.15, 0.85)))
    if dice.chance(0.65):
        zoom = dice.uniform(0, 0.5) * layout.corridor / layout.size
        sides = swept(dice.uniform(-0.15, 0.15, 2) * layout.corridor, zoom)
        colour = page.ink * dice.uniform(0.4, 1.1) + dice.uniform(0, 20)
        blend(page.picture, brushes.texture(dice, layout.size, colour, dice.uniform(0, 12)), sides)
        layout.labels[(sides > 127) & (layout.coverage <= 127)] = WALL


def uneven_pen(dice: Dice, page: Page) -> None:
    pressure = noise(dice, page.layout.size, dice.log_uniform(1.5, 60)) * dice.uniform(0, 0.25)
    least = 0.3 if page.layout.width > 1.2 else 0.6
    pressure = (pressure + dice.uniform(0.65, 1.1)).clip(least, 1)
    page.layout.coverage = to_bytes(page.layout.coverage * pressure)


def breaks(dice: Dice, page: Page) -> None:
    """Glare, seams and pinholes, which are far narrower than a corridor and so still wall."""
    layout = page.layout
    if (widest := layout.corridor * 0.2) <= 1.5:
        return
    if layout.width > 2 and dice.chance(0.3):  # dots and dashes
        period, phase = 2 * widest * dice.uniform(0.6, 1.1), dice.uniform(0, 7)
        rows, cols = np.indices(layout.coverage.shape)
        is_lost = np.sin((rows + cols) * 2 * np.pi / period + phase) > dice.uniform(-0.1, 0.6)
        layout.coverage[is_lost & (noise(dice, layout.size, 80) > dice.uniform(-1, 0.6))] = 0
    elif layout.width > 3 and dice.chance(0.4):  # a glare that leaves only fragments
        grain = noise(dice, layout.size, min(widest, layout.width), dice.one_of([1, 3]))
        is_lost = (grain > dice.uniform(0.2, 1)) & (noise(dice, layout.size, 80) > 0.2)
        layout.coverage[is_lost] //= int(dice.integers(3, 20))
    else:
        count = min(400, int(dice.uniform(0.05, 0.7) * (layout.size / layout.pitch) ** 2) + 1)
        slant, width = polygon(np.zeros(2), 1, 1, dice.uniform(0, 7)), dice.uniform(1, widest)
        reach = np.r_[-slant, slant] * min(layout.width + 1, layout.corridor / 2)
        spots = np.argwhere(layout.coverage > 127)[:, ::-1]
        if len(spots):
            lines = dice.choice(spots, count)[:, None] + reach
            brushes.stroke(layout.coverage, lines, dice.uniform(0, 80, 1), width * 0.7)


def faint_stretches(dice: Dice, page: Page) -> None:
    """Bits of wall, about as long as a gap, that are faint but still there."""
    layout = page.layout
    if layout.width > 1.2 and len(spots := np.argwhere(layout.coverage > 127)[:, ::-1]):
        is_faint = np.zeros_like(layout.coverage)
        outer = spots[np.argsort(-abs(spots - layout.size / 2).max(axis=1))[: len(spots) // 4 + 1]]
        for spot in np.r_[dice.choice(outer, 4), dice.choice(spots, 6)]:
            brushes.fill(is_faint, brushes.rectangle(spot, layout.corridor / 2), np.ones(1))
        layout.coverage = to_bytes(layout.coverage * (1 - is_faint * dice.uniform(0.4, 0.75)))


def paint(dice: Dice, page: Page) -> None:
    layout = page.layout
    strength = dice.uniform(0, 35) if dice.chance(0.35 if page.is_photo else 0.15) else 0
    ink = brushes.texture(dice, layout.size, page.ink, strength)
    if dice.chance(0.13):  # a second colour
        share = (
            noise(dice, layout.size, dice.one_of([200, 200, 25])) * dice.log_uniform(100, 2000)
            + 128
        )
        blend(ink, unlike(dice, vivid, page.floor, by=110), to_bytes(share))
    elif dice.chance(0.06):  # the inner walls are paler than the outer one
        reach = 2 * int(min(layout.width * 2, layout.pitch / 2) + 1) + 1
        inner = cv2.erode(np.sign(layout.labels), np.ones((reach, reach), np.uint8), borderValue=0)
        blend(ink, page.shade(dice.uniform(0.25, 0.6)), inner * np.uint8(255))
    if layout.is_tiled and layout.width > 6 and dice.chance(0.3):
        ink = _tiled(dice, page, page.ink, dice.uniform(10, 45))
        floor = _tiled(dice, page, page.floor, dice.uniform(0, 14))
        blend(page.picture, floor, (layout.labels != OUTSIDE) * np.uint8(255))
    elif layout.width > 3.5 and dice.chance(0.2):
        _outline(dice, page, ink)
    blend(page.picture, ink, layout.coverage)


def _tiled(dice: Dice, page: Page, colour: np.ndarray, strength: float) -> np.ndarray:
    """Return a picture of one random sprite, repeated in every tile."""
    layout, side = page.layout, int(dice.integers(4, 17))
    sprite = colour + noise(dice, side, dice.uniform(1, 3))[..., None] * strength
    if dice.chance(0.6):  # mortar, or a bevel
        sprite[:: dice.one_of([side, side // 2])] += dice.normal(0, 2 * strength)
        sprite[:, 0] += dice.normal(0, 2 * strength)
    along = (np.arange(layout.size) + 0.5 - layout.box[0, :, None]) / layout.width
    cols, rows = (along * side).astype(int) % side
    return to_bytes(sprite)[rows].take(cols, axis=1)


def _outline(dice: Dice, page: Page, ink: np.ndarray) -> None:
    """Give the walls a core of another colour, which is the floor's if they are hollow."""
    layout = page.layout
    edge = 2 * int(dice.uniform(1, max(1, layout.width * 0.3))) + 1
    core = cv2.erode((layout.labels == WALL) * np.uint8(255), np.ones((edge, edge), np.uint8))

    def tint(dice: Dice) -> np.ndarray:
        return (page.ink + dice.normal(0, 25, 3) + dice.uniform(-80, 100)).clip(0, 255)

    colour = unlike(dice, dice.one_of([tint, tint, any_colour]), page.floor)
    if layout.width < 0.33 * layout.pitch and dice.chance(0.4):
        colour = page.floor
    blend(ink, colour, cv2.blur(core, (int(dice.integers(1, 3)),) * 2))


def tile_borders(dice: Dice, page: Page) -> None:
    layout = page.layout
    if layout.is_tiled and layout.width > 6:
        xs, ys = (np.arange(low, high + 1, layout.width) - 0.5 for low, high in layout.box.T)
        colour = page.shade(dice.one_of([0, 1, 1, dice.random(), dice.random()]))
        colour = colour if dice.chance(0.7) else hsv(0, 0, dice.random())
        width = dice.one_of([1, layout.width * dice.uniform(0.05, 0.2)])
        brushes.stroke(page.picture, brushes.grid_lines(xs, ys), colour, width)


def axes(dice: Dice, page: Page) -> None:
    """The frame and the ticks of a plot, which run across the gaps and do not shut them."""
    layout = page.layout
    if layout.is_tiled and layout.width > 5 and layout.margin > 6:
        (left, top), (right, bottom) = layout.box - 0.5
        lines = brushes.grid_lines(np.array([left, right]), np.array([top, bottom]))
        for along in np.arange(layout.width / 2, (bottom - top), layout.pitch * dice.uniform(1, 4)):
            lines.append(np.array([[left, top + along], [left - 4, top + along]]))
            digits = brushes.lettering(str(int(along / layout.width)), brushes.FONTS[0])
            brushes.stamp(page.picture, digits, np.array([left - 12, top + along]), BLACK, 8)
        brushes.stroke(page.picture, lines, BLACK, 1)


def watermark(dice: Dice, page: Page) -> None:
    grey, opacity = hsv(0, 0, dice.uniform(0.4, 1)), dice.uniform(0.08, 0.35)
    words = brushes.lettering(brushes.gibberish(dice), dice.one_of(brushes.FONTS))
    for centre in dice.uniform(0, page.layout.size, (dice.integers(1, 5), 2)):
        brushes.stamp(page.picture, words, centre, grey, dice.log_uniform(12, 60), opacity=opacity)


WALLS: Effects = {
    rough_edges: (0.08, 0.15),
    standing: (0.06, 0.36),
    uneven_pen: (0.08, 0.5),
    breaks: (0.07, 0.1),
    faint_stretches: (0.05, 0.04),
    paint: (1, 1),
    tile_borders: (0.5, 0.3),
    axes: (0.15, 0),
    watermark: (0.08, 0.02),
}
