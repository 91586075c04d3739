"""What lies round a maze: captions, figures, frames, and the desk under the sheet."""

import numpy as np

from training.scenes import brushes
from training.scenes.brushes import FONTS, blob, fill, gibberish, lettering, rectangle, stroke
from training.scenes.colours import any_colour, dark, earthy, unlike, vivid
from training.scenes.dice import Dice
from training.scenes.layout import OUTSIDE
from training.scenes.page import Effects, Page


def _pen(dice: Dice, page: Page) -> np.ndarray:
    return page.ink if dice.chance(0.6) else unlike(dice, any_colour, page.floor)


def _round_maze(page: Page, distance: float | np.ndarray) -> np.ndarray:
    low, high = page.layout.box
    return rectangle((low + high - 1) / 2, (high - low) / 2 + distance)


def captions(dice: Dice, page: Page) -> None:
    size, space = page.layout.size, page.layout.box[0, 1]
    for _ in range(dice.integers(1, 4)):
        y = dice.uniform(0.2, 0.8) * space
        centre = np.array([dice.uniform(0.15, 0.85) * size, dice.one_of([y, size - y])])
        words = lettering(gibberish(dice), dice.one_of(FONTS))
        height = min(dice.log_uniform(5, 45), space * 0.6)
        brushes.stamp(page.picture, words, centre, _pen(dice, page), height)


def figures(dice: Dice, page: Page) -> None:
    """Decorations, which keep away from the doors, where they would be signs."""
    layout = page.layout
    for centre in dice.uniform(0, layout.size, (dice.integers(2, 12), 2)):
        radius = dice.log_uniform(6, 60)
        is_free = all(np.hypot(*(door.point - centre)) > 2.5 * radius for door in layout.doors)
        if is_free and layout.labels[int(centre[1]), int(centre[0])] == OUTSIDE:
            brushes.figure(dice, page.picture, centre, radius, page.ink)


def frame(dice: Dice, page: Page) -> None:
    corners = _round_maze(page, dice.uniform(0.25, 1, dice.integers(1, 3)) * page.layout.margin)
    stroke(page.picture, [corners], _pen(dice, page), dice.log_uniform(1, 6), closed=True)


def strokes(dice: Dice, page: Page) -> None:
    """Lines across the margin, drawn by hand so that a solver cannot go round the maze."""
    middle = np.full(2, page.layout.size / 2)
    for way in brushes.polygon(np.zeros(2), page.layout.size, 2, dice.uniform(0, 7)):
        line = middle + np.linspace(0, way, 20) + dice.normal(0, 2, (20, 2))
        stroke(page.picture, [line], _pen(dice, page), dice.log_uniform(1, 8))


def corner_markers(dice: Dice, page: Page) -> None:
    """Targets by which a robot's camera finds the sheet."""
    colour, radius = dice.one_of([vivid(dice), page.ink]), dice.log_uniform(4, 18)
    corners, rings = dice.one_of([4, 16]), dice.one_of([1, 3])
    for centre in _round_maze(page, dice.uniform(0.3, 2) * radius):
        for scale, paint in [(1, colour), (0.75, page.floor), (0.35, colour)][:rings]:
            fill(page.picture, brushes.polygon(centre, radius * scale, corners, np.pi / 4), paint)


def sheet_edge(dice: Dice, page: Page) -> None:
    reach = 2 + dice.random((4, 2)) * 3 + dice.random(2) ** 1.5 * page.layout.margin * 1.4
    beyond = np.full_like(page.layout.labels, 255)
    fill(beyond, _round_maze(page, reach), np.zeros(1))
    brushes.blend(page.picture, desk(dice, page.layout.size), beyond)


def desk(dice: Dice, size: int) -> np.ndarray:
    """Return a cluttered picture with no maze in it."""
    ground = dice.one_of([any_colour, earthy, dark])(dice)
    picture = brushes.texture(dice, size, ground, dice.uniform(0, 25))
    for _ in range(dice.one_of([0, 3, 10, 25])):
        centre, radius = dice.uniform(0, size, 2), dice.log_uniform(5, size / 2)
        colour = any_colour(dice)
        match dice.weighted({"blob": 1, "box": 2, "cable": 1, "words": 1.5, "keys": 0.5}):
            case "blob":
                fill(picture, blob(dice, centre, radius), colour)
            case "box":
                fill(picture, rectangle(centre, radius * dice.uniform(0.05, 1, 2)), colour)
            case "cable":
                curve = blob(dice, centre, radius * 2)[: dice.integers(3, 20)]
                stroke(picture, [curve], colour, dice.log_uniform(1, 10))
            case "words":
                words = lettering(gibberish(dice), dice.one_of(FONTS))
                brushes.stamp(picture, words, centre, colour, dice.log_uniform(8, 40))
            case "keys":
                step = dice.log_uniform(8, 40)
                for key in np.ndindex(dice.integers(1, 12), dice.integers(1, 5)):
                    fill(picture, rectangle(centre + np.multiply(key, step), step * 0.4), colour)
    return picture


SURROUNDINGS: Effects = {
    captions: (0.55, 0.4),
    figures: (0.35, 0.25),
    frame: (0.14, 0.16),
    strokes: (0.05, 0.02),
    corner_markers: (0.06, 0.12),
    sheet_edge: (0.1, 0.62),
}
