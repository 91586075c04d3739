"""Random choices, in the forms that scenes need."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")


class Dice(np.random.Generator):
    """NumPy's generator, with shorter ways to ask for an event, a size or an item."""

    def __init__(self, *seed: int) -> None:
        super().__init__(np.random.PCG64(seed))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def log_uniform(self, low: float, high: float) -> float:
        return low * (high / low) ** self.random()

    def one_of(self, items: Sequence[T]) -> T:
        return items[self.integers(len(items))]

    def weighted(self, weights: Mapping[T, float]) -> T:
        """Return a key, with a probability in proportion to its value."""
        totals = np.cumsum(list(weights.values()))
        return list(weights)[np.searchsorted(totals, self.random() * totals[-1], "right")]
