"""Random colours, as arrays of red, green and blue from 0 to 255."""

import colorsys
from collections.abc import Callable

import numpy as np

from training.scenes.dice import Dice

WHITE, BLACK = np.full(3, 255.0), np.zeros(3)
LUMA = np.array([0.3, 0.59, 0.11])
RED, YELLOW, GREEN, BLUE = 0, 0.14, 1 / 3, 0.62  # hues


def hsv(hue: float, saturation: float, value: float) -> np.ndarray:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)) * 255


def pale(dice: Dice) -> np.ndarray:
    if dice.chance(0.5):
        return WHITE
    return hsv(dice.random(), 0.3 * dice.random() ** 2, 1 - 0.3 * dice.random() ** 2)


def dark(dice: Dice) -> np.ndarray:
    if dice.chance(0.4):
        return BLACK
    return hsv(dice.random(), dice.random() ** 2, 0.5 * dice.random() ** 2)


def vivid(dice: Dice) -> np.ndarray:
    hue = dice.one_of([RED, RED, GREEN, GREEN, BLUE, YELLOW, dice.random(), dice.random()])
    return hsv(hue + dice.normal(0, 0.02), dice.uniform(0.55, 1), 1 - 0.7 * dice.random() ** 1.5)


def earthy(dice: Dice) -> np.ndarray:
    """Sand, wood, cardboard or stone."""
    return hsv(dice.uniform(0.05, 0.16), dice.uniform(0.05, 0.6), dice.uniform(0.2, 0.95))


def leafy(dice: Dice) -> np.ndarray:
    return hsv(dice.uniform(0.2, 0.4), dice.uniform(0.45, 0.95), dice.uniform(0.2, 0.7))


def any_colour(dice: Dice) -> np.ndarray:
    return hsv(dice.random(), dice.random() ** 1.5, dice.random())


def unlike(
    dice: Dice, make: Callable[[Dice], np.ndarray], *others: np.ndarray, by: float = 70
) -> np.ndarray:
    """Return a colour from `make` that is further than `by` from the others, or else the best."""

    def contrast(colour: np.ndarray) -> float:
        return min(float(np.linalg.norm(colour - other)) for other in others)

    for _ in range(20):
        if contrast(colour := make(dice)) > by:
            return colour
    return max(colour, WHITE, BLACK, key=contrast)


FLOORS_AND_WALLS = {
    (pale, dark): 52,
    (pale, vivid): 10,
    (dark, pale): 10,
    (dark, vivid): 6,
    (pale, earthy): 7,
    (earthy, leafy): 3,
    (earthy, vivid): 2,
    (leafy, earthy): 1,
    (any_colour, any_colour): 8,
}


def floor_and_wall(dice: Dice) -> tuple[np.ndarray, np.ndarray]:
    make_floor, make_wall = dice.weighted(FLOORS_AND_WALLS)
    floor = make_floor(dice)
    return floor, unlike(dice, make_wall, floor, by=90)
