"""A cost for each class of a grid: for each number, or each character of a typed maze."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.model import Mask

MOST_LISTED = 30
"""A message lists at most this many numbers."""


def price_numbers(classes: NDArray[Any], walls: Mask, prices: Mapping[str, float]) -> NDArray[Any]:
    """Return each cell's price. `walls` need none, and neither does NaN: they cost inf."""
    try:
        table = {float(symbol): price for symbol, price in prices.items()}
    except ValueError:
        raise MazeError("names a class that is no number.", subject="prices") from None
    costs = np.full(classes.shape, np.nan, price_type(prices))
    for number, price in table.items():
        np.putmask(costs, classes == number, price)
    np.putmask(costs, walls | ~np.isfinite(classes), np.inf)
    if (is_unlisted := np.isnan(costs)).any():
        names = map(str, np.unique(classes[is_unlisted])[: MOST_LISTED + 1])
        raise unlisted([name.removesuffix(".0") for name in names])
    return costs


def price_type(prices: Mapping[str, float]) -> np.dtype[Any]:
    """Return the smaller float type that holds these prices exactly."""
    costs = np.array(list(prices.values()))
    with np.errstate(over="ignore"):
        return np.dtype(np.float32 if (costs.astype(np.float32) == costs).all() else np.float64)


def unlisted(names: Sequence[str]) -> MazeError:
    """Make the error for classes that have no price."""
    listed = ", ".join(names[:MOST_LISTED]) + " and more" * (len(names) > MOST_LISTED)
    return MazeError(
        f"no price is given for the class{'es' * (len(names) > 1)} {listed}.",
        "Give each a cost with {prices}; inf blocks.",
    )
