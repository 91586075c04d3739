"""The portals, stairs and arrows of a typed maze."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mazeway.errors import Choice, MazeError, counted
from mazeway.files import Options
from mazeway.model import Link, Mask
from mazeway.recognize.grid import Grid
from mazeway.recognize.symbols import listing

ARROWS = {"<←": (0, -1), ">→": (0, 1), "^↑": (-1, 0), "v↓": (1, 0)}

AS_FLOORS: Choice = {"floors": True, "moves": 6}
"""The options for floors with no stairs, where a route may go up or down at any open cell."""


def passage_marks(grid: Grid, options: Options) -> list[str]:
    """Return the symbols that the user has made links or one-way cells."""
    linked = [symbol for group in _groups(grid, options) for symbol in group]
    return linked + (arrows_in(grid) if options.one_way else [])


def arrows_in(grid: Grid) -> list[str]:
    """Return the arrows that a grid holds."""
    return [arrow for arrow in "".join(ARROWS) if arrow in grid.counts]


def links(grid: Grid, options: Options) -> list[Link]:
    """Link the two cells of each mark.

    If it has more, link those that are directly above each other.
    """
    found = []
    for group in _groups(grid, options):
        marked = grid.where(group)
        cells, below = np.argwhere(marked), np.argwhere(marked[:-1] & marked[1:])
        above = below + np.eye(marked.ndim, dtype=int)[0]
        if len(cells) == 2:
            found.append(Link(*cells))
        elif marked.ndim > 2 and 0 < len(cells) == len(np.unique([*below, *above], axis=0)):
            found.append(Link(below, above))
        else:
            problem = f"is {listing(group)}, which marks {counted(len(cells), 'cell')}."
            advice = "A link needs two, or stairs that lie one above the other."
            raise MazeError(problem, advice, subject="link")
    return found


def one_way_rule(grid: Grid) -> Callable[[Any, Any], Mask]:
    """Return the `allow` function that lets a route leave an arrow only in its direction."""
    headings = {step: grid.where(arrows) for arrows, step in ARROWS.items()}

    def allow(a: Any, b: Any) -> Mask:
        moves = np.transpose(np.subtract(b, a))
        against = [
            marked[a] & (moves != [0] * (marked.ndim - 2) + [*step]).any(axis=-1)
            for step, marked in headings.items()
        ]
        return np.asarray(~np.any(against, axis=0))

    return allow


def _groups(grid: Grid, options: Options) -> list[list[str]]:
    """Return the marks of each link: `1,2` is two links, and `UD` is one that joins U to D."""
    texts = [options.link] if isinstance(options.link, str) else options.link or []
    if not isinstance(texts, list | tuple) or not all(isinstance(t, str) and t for t in texts):
        raise MazeError(f"is {options.link!r:.60}, but must be a mark or several.", subject="link")
    parts = [
        part for text in texts for part in ([text] if text in grid.counts else text.split(","))
    ]
    return [[part] if part in grid.counts else list(part) for part in dict.fromkeys(parts)]
