"""A scene while it is painted, seen from straight above."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from training.scenes.dice import Dice
from training.scenes.layout import Layout


@dataclass
class Page:
    layout: Layout
    picture: np.ndarray
    floor: np.ndarray  # a colour
    ink: np.ndarray  # the walls' colour
    is_photo: bool
    places: list[tuple[int, np.ndarray]] = field(default_factory=list)  # each a kind and a point

    def shade(self, share: float) -> np.ndarray:
        """Return the colour that is a share of the way from the floor's to the walls'."""
        return self.floor + (self.ink - self.floor) * share


Effects = Mapping[Callable[[Dice, Page], None], tuple[float, float]]
"""Ways to change a page, in order, each with its probability in a drawing and in a photograph."""


def apply_some(dice: Dice, page: Page, effects: Effects) -> None:
    for effect, chances in effects.items():
        if dice.chance(chances[page.is_photo]):
            effect(dice, page)
