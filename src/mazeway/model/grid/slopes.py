"""The cost of walking up or down a slope. `kernels/support/terrain.pxd` has the same formulas."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError

Grades: TypeAlias = NDArray[np.float64]


class Pricing(NamedTuple):
    """A cost model for slopes. `of(grades)` is the cost per horizontal metre, at least `least`."""

    of: Callable[[Grades], Grades]
    least: float
    unit: str


def _tobler(grades: Grades) -> Grades:
    """Return seconds per metre by Tobler's hiking function (1993), capped so it cannot overflow."""
    return 0.6 * np.exp(np.minimum(3.5 * np.abs(grades + 0.05), 200))


SLOPES = {
    "tobler": Pricing(_tobler, 0.6, "s"),
    "surface": Pricing(lambda grades: np.hypot(1, grades), 1, "m"),
}


def check_slope(slope: Any, has_heights: bool) -> None:
    """Raise `MazeError` if `slope` is unknown, or only one of `slope` and `heights` is given."""
    choices = [{"slope": name} for name in SLOPES]
    if slope is None and has_heights:
        raise MazeError("needs a cost for its slopes.", "Say {}.", choices, subject="heights")
    if slope is not None and not has_heights:
        raise MazeError("needs the height of each cell.", "Give {heights}.", subject="slope")
    if isinstance(slope, str) and slope not in SLOPES:
        raise MazeError(f"is {slope!r:.60}, which is unknown.", "Say {}.", choices, subject="slope")
