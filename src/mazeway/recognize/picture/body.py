"""Propose which of the ink is the maze. Captions, frames, cables and the table's edge are not.

A body grows from one of the largest pieces of ink, and takes in all that reaches into its convex
hull. The next body is that one together with the longest piece that runs beside it.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Mask
from mazeway.recognize.picture import masks
from mazeway.recognize.picture.masks import Regions, hull

MOST_SEEDS, MOST_NEIGHBOURS = 5, 3
AMPLE_SIDES = 150_000  # ink with longer sides is a texture or a fine maze, and gets fewer seeds
MINOR = 1 / 8  # a piece of less than this share of the largest is a detail
MAJOR = 1 / 4  # and one of more than this is surely a wall
INTERLOCKING = 1 / 10  # a major piece with this share of itself in a body's hull is part of it
INSIDE = 1 / 2  # and any other with this share
LONG = 1.5  # the least extent of a wall, as against a letter, in corridors
LETTER = 1 / 8  # the least breadth of a letter
SPECK, FRAGMENT = 1 / 2, 1 / 8  # the largest speck and the least fragment, in square walls
BROAD = 6  # a wall of fewer pixels leaves no fragments that can be told from noise
NEAR = 1.5  # how far from the rest a wall may stand, in rooms
SAME_PEN = math.log(3)  # the walls of one maze differ in width by less than this factor
WORD = 5  # a word's sides are more than this many times its extent, where a line's are two
ALIKE = 0.02  # bodies that differ by less than this share are the same
COARSE = 250  # the side of the copy on which hulls are drawn
AMPLE_CORRIDOR = 40  # a corridor of this many pixels is measured well


class Pieces(Regions):
    """The connected pieces of ink, the length of their `sides`, and how much of that is `traced`.

    What is traced lies along one of the picture's edges.
    """

    def __init__(self, ink: Mask, edges: Mask) -> None:
        super().__init__(ink, diagonals=True)
        self.ink, self.step = ink, 1 + max(ink.shape) // COARSE
        padded = np.pad(ink, 1)
        facing = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
        rim = np.concatenate([np.flatnonzero(ink & ~other) for other in facing])
        numbers = self.labels.take(rim)
        self.sides = np.bincount(numbers, minlength=len(self.sizes))
        self.traced = np.bincount(numbers, masks.dilate(edges, 1).take(rim), len(self.sizes))
        some = slice(None, None, 1 + len(rim) // COARSE**2)
        rows, cols = np.divmod(rim[some], ink.shape[1])
        self._shape = ink.shape[0] // self.step + 1, ink.shape[1] // self.step + 1
        self._coarse = np.ravel_multi_index((rows // self.step, cols // self.step), self._shape)
        self._numbers = numbers[some].astype(np.intp)
        self._points = np.bincount(self._numbers, minlength=len(self.sizes))

    def bodies(self) -> Iterator["Body"]:
        """Yield the sets of pieces that may be a maze, and last all of them as mere obstacles."""
        numbers, seen = np.arange(len(self.sizes)), set()
        widths = np.log(self.sizes.clip(1) / self.sides.clip(1))
        lengths = self.traced * (self._points > 0)
        most = math.ceil(MOST_SEEDS * min(1, AMPLE_SIDES / self.sides.sum()))
        seeds = np.argsort(-lengths * self.shapes.min(axis=1))[:most]
        for seed in seeds[lengths[seeds] > MINOR * lengths[seeds[0]]]:
            plain = (self.sides < WORD * self.extents) | (self.extents > MAJOR * self.extents[seed])
            alike, chosen = plain & (abs(widths - widths[seed]) < SAME_PEN), numbers == seed
            for _ in range(MOST_NEIGHBOURS + 1):
                chosen, span = self._with_inner(chosen)
                if chosen.tobytes() in seen:
                    break
                seen.add(chosen.tobytes())
                yield (body := Body(self, chosen, int(span.sum()) * self.step**2))
                pitch = 2 * body.area / self.sides[chosen].sum()
                near = self._share_in(masks.distance_to(span) * self.step <= NEAR * pitch)
                beside = near * lengths * (alike & ~chosen & (self.extents > pitch))
                chosen = chosen | (numbers == beside.argmax()) & (beside > 0)
        yield Body(self, numbers > 0, self.ink.size, scattered=True)

    def _with_inner(self, chosen: Mask) -> tuple[Mask, Mask]:
        """Add the pieces that reach into the hull, until no more do. Return the hull too."""
        major = self.extents > MAJOR * self.extents[chosen].max()
        while True:
            span = np.zeros(self._shape, bool)
            span.put(self._coarse[chosen.take(self._numbers)], True)
            span = hull(span)
            joining = ~chosen & (self._share_in(span) > np.where(major, INTERLOCKING, INSIDE))
            chosen = chosen | joining
            if not (joining & major).any():
                return chosen, span

    def _share_in(self, coarse: Mask) -> NDArray[Any]:
        inside = np.bincount(self._numbers, coarse.take(self._coarse), len(self.sizes))
        return np.asarray(inside / self._points.clip(1))


class Body:
    """Some pieces of ink that may be a maze, the `area` of their hull, and their `wall`'s width."""

    def __init__(self, pieces: Pieces, chosen: Mask, area: int, scattered: bool = False) -> None:
        self.pieces, self.chosen, self.area, self.scattered = pieces, chosen, area, scattered
        self.extent = int(pieces.extents[chosen].max())
        self.major = chosen & (pieces.extents >= MINOR * self.extent)
        self.corner = pieces.corners[self.major].min(axis=0)
        self.sides = int(pieces.sides[self.major].sum())
        self.traced = float(pieces.traced[self.major].sum())
        self.wall = 2 * int(pieces.sizes[self.major].sum()) / self.sides

    def covers(self, other: "Body", slack: float = ALIKE) -> bool:
        """Say whether both have much the same place and area."""
        is_near = math.dist(self.corner, other.corner) < self.extent / 2
        return is_near and math.isclose(self.area, other.area, rel_tol=slack)

    @cached_property
    def corridor(self) -> float:
        """The usual width of its floor."""
        walls = self.pieces.mask(self.major)
        step = 1 + 2 * self.area // self.sides // AMPLE_CORRIDOR
        walls = masks.shrink(walls[masks.bounds(walls)], step)
        return masks.width_of(~walls, hull(walls)) * step

    @cached_property
    def walls(self) -> Mask:
        """Its ink, without the specks that so wide a pen could not make.

        The larger of those that lie by a wall are kept, as they may be what glare has left of it.
        """
        pieces, area = self.pieces, self.pieces.sizes / self.wall**2
        dust = (pieces.extents < self.wall + 2) & (area < SPECK)
        is_near = pieces.count(masks.dilate(pieces.mask(self.chosen & ~dust), self.wall)) > 0
        is_fragment = is_near & (area > FRAGMENT) & (self.wall > BROAD)
        return pieces.mask(self.chosen & (is_fragment | ~dust))

    @cached_property
    def letters(self) -> Mask:
        """The pieces that are small and yet broad, as no stroke of a wall is."""
        is_broad = self.pieces.shapes.min(axis=1) > max(2 * self.wall, LETTER * self.corridor)
        return self.pieces.mask(self.chosen & is_broad & (self.pieces.extents < self.corridor))

    @property
    def core(self) -> Mask:
        """Its largest pieces."""
        return self.pieces.mask(self.chosen & (self.pieces.extents >= MAJOR * self.extent))

    @cached_property
    def frame(self) -> Mask:
        """Its ink without letters and arrowheads either."""
        least = 0 if self.scattered else min(LONG * self.corridor, MAJOR * self.extent)
        return self.pieces.mask(self.chosen & (self.pieces.extents >= least))
