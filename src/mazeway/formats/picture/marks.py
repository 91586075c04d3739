"""Coloured marks: compact blots of a colour that is neither the walls' nor the floor's."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mazeway.cells import Cell
from mazeway.formats.picture.masks import (
    Window,
    cells_in,
    holds,
    nearest,
    regions,
    shrink,
    spread,
    widened,
)
from mazeway.formats.picture.sheet import Sheet
from mazeway.layout import Mask

VIVID = 26
"""How far a mark's chroma lies from the maze's own. Pure red is 135 from grey, and pink 31."""

MOST_ALIKE = 12
"""More blots than this of one hue are a pattern, not marks."""

DOUBTS = (0.15, 0.25, 0.35, 0.45)
"""Shares of wall in a pixel at a mark's edge: below the first it is floor, above the last wall."""

HUES = {"green": 225, "cyan": 283, "blue": 345, "magenta": 50, "yellow": 170, "orange": 143}
HUES |= {"red": 108}
"""Angles in the Cb, Cr plane, with the likeliest colour of a start first and of a goal last."""


@dataclass(frozen=True, eq=False)
class Mark:
    """`blot` is a mask over `window`; `colour` is its Y, Cb and Cr."""

    window: Window
    blot: Mask
    colour: NDArray[np.float64]

    @cached_property
    def cells(self) -> NDArray[np.intp]:
        """The pixels that it covers."""
        return cells_in(self.blot, self.window)

    @cached_property
    def centre(self) -> Cell:
        """Its middle pixel."""
        return nearest(self.cells, self.cells.mean(axis=0))

    @property
    def name(self) -> str:
        """Its colour in a word."""
        hue = np.degrees(np.arctan2(self.colour[2] - 128, self.colour[1] - 128))
        return min(HUES, key=lambda name: _turn(hue, HUES[name]))


def find_marks(sheet: Sheet) -> list[Mark]:
    """Return the marks anywhere in the picture, the likeliest start first."""
    if sheet.chroma is None:
        return []
    thin, wide = sorted([sheet.dark, sheet.light], key=lambda strokes: strokes.width)
    wall, floor = (complex(*sheet.colour_of(strokes)[1:] - 128) for strokes in (thin, wide))
    plane = np.add.outer(np.arange(-128, 128), 1j * np.arange(-128, 128)).ravel()
    codes = sheet.chroma[0].astype(np.uint16) << 8 | sheet.chroma[1]
    strange = np.minimum(_off(plane, floor, wall), _off(plane, floor, 0)) > VIVID
    hues = np.where(strange, np.angle(plane - floor, deg=True) % 360 // 10, 36).astype(np.uint8)

    widest = max(4 * wide.width + thin.width, max(sheet.grey.shape) / 8)
    marks = []
    for coloured in _by_hue(hues[codes]):
        labels, sizes = regions(coloured, diagonals=True)
        least = 1 if sheet.crisp else max(4, (wide.width / 6) ** 2)
        windows = ndimage.find_objects(labels)
        numbers = np.flatnonzero(sizes >= least)
        compact = [n for n in numbers if _extent(windows[n - 1]) <= widest]
        # Strokes of a hue that is also used at length, or that may be the walls', are walls.
        grounds = np.r_[labels[[0, -1]].ravel(), labels[:, [0, -1]].ravel()]
        plenty = len(compact) > MOST_ALIKE or not np.isin(numbers, [*compact, *grounds]).all()
        blots = [_mark(sheet, labels, number, windows[number - 1]) for number in compact[:200]]
        blots = [
            mark
            for mark in blots
            if shrink(mark.blot, int(0.6 * thin.width) + 1).any()
            or not (plenty or _like_walls(mark, wall, floor))
        ]
        marks += blots if len(blots) <= MOST_ALIKE else []
    return sorted(_apart(marks), key=lambda mark: list(HUES).index(mark.name))


def lie_on_light(marks: list[Mark], sheet: Sheet) -> bool | None:
    """Say whether the marks stand clear on the light shade or the dark; None if that is unclear."""
    middle = (sheet.dark.level(sheet.grey) + sheet.light.level(sheet.grey)) / 2
    answers = set()
    for mark in marks:
        ring = sheet.grey[mark.window][spread(mark.blot, 2) & ~spread(mark.blot, 1)]
        if ring.size and abs((light := np.mean(ring > middle)) - 0.5) > 0.45:
            answers.add(bool(light > 0.5))
    return answers.pop() if len(answers) == 1 else None


def lift_marks(
    ink: Mask, marks: list[Mark], sheet: Sheet, dark_walls: bool
) -> list[NDArray[np.intp]]:
    """Take the marks out of the ink, and return their doubtful pixels, the least wall-like first.

    A mark's blurred edge looks much like a thin wall beside it, so each pixel there is split into
    its shares of floor, wall and mark.
    """
    doubts: list[list[NDArray[np.intp]]] = [[] for _ in DOUBTS[1:]]
    wall, floor = map(sheet.colour_of, sheet.walls_and_floor(dark_walls))
    for mark in marks:
        here = ink[mark.window]
        if sheet.crisp:
            here[mark.blot] = False
            continue
        colours = sheet.colours_in(mark.window)
        bare = colours[~here & ~spread(mark.blot, 1)]
        paper = np.median(bare, axis=0) if len(bare) else floor
        shares = (colours - paper) @ np.linalg.pinv([wall - paper, mark.colour - paper])
        walled, marked = shares[..., 0], shares[..., 1]
        tinted = here & spread(mark.blot, 2) & (marked > 0.15)
        walled[marked > 0.75] = 0
        for cells, low, high in zip(doubts, DOUBTS, DOUBTS[1:], strict=False):
            cells.append(cells_in(tinted & (low <= walled) & (walled < high), mark.window))
        here[tinted & (walled < DOUBTS[-1])] = False
    return [np.vstack(cells) for cells in doubts if cells]


def _by_hue(hues: NDArray[np.uint8]) -> Iterator[Mask]:
    """Part the coloured pixels by hue, so that a mark is told from a coloured ground beside it."""
    counts = np.bincount(hues[hues < 36], minlength=37)
    taken = np.arange(37) == 36
    while counts[~taken].any():
        alike = ~taken & (_turn(np.arange(37) * 10, np.where(taken, 0, counts).argmax() * 10) <= 20)
        taken |= alike
        yield alike[hues]


def _mark(sheet: Sheet, labels: NDArray[np.int32], number: int, window: Window) -> Mark:
    window = widened(window, 4)
    blot = labels[window] == number
    core = shrink(blot, 1)
    return Mark(window, blot, np.median(sheet.colours_in(window)[core if core.any() else blot], 0))


def _apart(marks: list[Mark]) -> list[Mark]:
    """Drop the fringes of another hue that compression leaves around a mark."""

    def fringes(mark: Mark, other: Mark) -> bool:
        return 3 * mark.blot.sum() < other.blot.sum() and holds(other.window, mark.centre)

    return [mark for mark in marks if not any(fringes(mark, other) for other in marks)]


def _like_walls(mark: Mark, wall: complex, floor: complex) -> bool:
    """Thin walls look paler than they are, and ring with the opposite hue: look well past both."""
    beyond = floor - 2 * (wall - floor), floor + 4 * (wall - floor)
    return bool(_off(complex(*mark.colour[1:] - 128), *beyond) <= VIVID)


def _off(points: Any, one: complex, other: complex) -> Any:
    """Return the distance of chromas, as complex numbers, from all blends of two others."""
    along = np.real((points - one) / (other - one)) if one != other else 0
    return np.abs(points - one - np.clip(along, 0, 1) * (other - one))


def _turn(one: Any, other: Any) -> Any:
    return np.abs((one - other + 180) % 360 - 180)


def _extent(window: Window) -> int:
    return int(max(side.stop - side.start for side in window))
