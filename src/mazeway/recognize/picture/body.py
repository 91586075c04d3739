"""Propose which pieces of ink are the maze, and not a caption, a frame or a table's edge.

A proposal is called a body. It starts from one of the largest pieces (its seed), and gains every
piece that reaches into its convex hull. The next body also has the longest piece beside that one.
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

MAX_SEEDS, MAX_NEIGHBOURS = 5, 3
# Ink with a longer perimeter is a texture or a fine maze, and gets fewer seeds.
LONG_PERIMETER = 150_000
MINOR = 1 / 8  # a piece smaller than this fraction of the largest is a detail
MAJOR = 1 / 4  # a piece larger than this fraction of the largest is certainly a wall
INTERLOCKING = 1 / 10  # a major piece joins a body if this fraction of it is in the body's hull
INSIDE = 1 / 2  # any other piece joins a body if this fraction of it is in the hull
LONG = 1.5  # in corridors: a shorter piece may be a letter and not a wall
LETTER = 1 / 8  # in corridors: the minimum width of a letter
SPECK = 1 / 2  # the maximum area of a speck, in squared wall widths
FRAGMENT = 1 / 8  # the minimum area of a fragment of wall, in squared wall widths
BROAD = 6  # in pixels: the fragments of a thinner wall look like noise
NEAR = 1.5  # the maximum distance of a wall from the rest of the maze, in rooms
MAX_WIDTH_RATIO = math.log(3)  # the walls of one maze differ in width by less than a factor of 3
WORD = 5  # a word's perimeter is over this many times its extent; a line's is twice
SAME_BODY_TOLERANCE = 0.02  # bodies that differ by less than this fraction are the same
COARSE = 250  # the size in pixels of the small copy on which hulls are drawn
TARGET_CORRIDOR = 40  # a corridor of this many pixels can be measured accurately


class Pieces(Regions):
    """The connected pieces of ink.

    `sides` is each piece's perimeter, and `traced` is the length of it that follows an edge that
    was detected in the picture.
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
        """Yield the sets of pieces that may be a maze, then all of them as scattered obstacles."""
        numbers, seen = np.arange(len(self.sizes)), set()
        widths = np.log(self.sizes.clip(1) / self.sides.clip(1))
        lengths = self.traced * (self._points > 0)
        most = math.ceil(MAX_SEEDS * min(1, LONG_PERIMETER / self.sides.sum()))
        seeds = np.argsort(-lengths * self.shapes.min(axis=1))[:most]
        for seed in seeds[lengths[seeds] > MINOR * lengths[seeds[0]]]:
            plain = (self.sides < WORD * self.extents) | (self.extents > MAJOR * self.extents[seed])
            alike, chosen = plain & (abs(widths - widths[seed]) < MAX_WIDTH_RATIO), numbers == seed
            for _ in range(MAX_NEIGHBOURS + 1):
                chosen, in_hull = self._with_inner(chosen)
                if chosen.tobytes() in seen:
                    break
                seen.add(chosen.tobytes())
                yield (body := Body(self, chosen, int(in_hull.sum()) * self.step**2))
                pitch = 2 * body.area / self.sides[chosen].sum()
                near = self._share_in(masks.distance_to(in_hull) * self.step <= NEAR * pitch)
                neighbours = near * lengths * (alike & ~chosen & (self.extents > pitch))
                chosen = chosen | (numbers == neighbours.argmax()) & (neighbours > 0)
        yield Body(self, numbers > 0, self.ink.size, is_scattered=True)

    def _with_inner(self, chosen: Mask) -> tuple[Mask, Mask]:
        """Add the pieces that reach into the hull, until no more do. Return the hull too."""
        major = self.extents > MAJOR * self.extents[chosen].max()
        while True:
            in_hull = np.zeros(self._shape, bool)
            in_hull.put(self._coarse[chosen.take(self._numbers)], True)
            in_hull = hull(in_hull)
            joining = ~chosen & (self._share_in(in_hull) > np.where(major, INTERLOCKING, INSIDE))
            chosen = chosen | joining
            if not (joining & major).any():
                return chosen, in_hull

    def _share_in(self, coarse: Mask) -> NDArray[Any]:
        inside = np.bincount(self._numbers, coarse.take(self._coarse), len(self.sizes))
        return np.asarray(inside / self._points.clip(1))


class Body:
    """Pieces of ink that may be a maze. `area` is their hull's, and `wall` their mean width."""

    def __init__(self, pieces: Pieces, chosen: Mask, area: int, is_scattered: bool = False) -> None:
        self.pieces, self.chosen, self.area, self.is_scattered = pieces, chosen, area, is_scattered
        self.extent = int(pieces.extents[chosen].max())
        self.major = chosen & (pieces.extents >= MINOR * self.extent)
        self.corner = pieces.corners[self.major].min(axis=0)
        self.sides = int(pieces.sides[self.major].sum())
        self.traced = float(pieces.traced[self.major].sum())
        self.wall = 2 * int(pieces.sizes[self.major].sum()) / self.sides

    def covers(self, other: "Body", slack: float = SAME_BODY_TOLERANCE) -> bool:
        """Return True if both bodies have about the same position and area."""
        is_near = math.dist(self.corner, other.corner) < self.extent / 2
        return is_near and math.isclose(self.area, other.area, rel_tol=slack)

    @cached_property
    def corridor(self) -> float:
        """The typical width of a corridor, in pixels."""
        walls = self.pieces.mask(self.major)
        step = 1 + 2 * self.area // self.sides // TARGET_CORRIDOR
        walls = masks.shrink(walls[masks.bounds(walls)], step)
        return masks.width_of(~walls, hull(walls)) * step

    @cached_property
    def walls(self) -> Mask:
        """The body's ink, without specks that are much smaller than a wall's width.

        Larger specks next to a wall are kept, because glare may have broken the wall into them.
        """
        pieces, area = self.pieces, self.pieces.sizes / self.wall**2
        is_speck = (pieces.extents < self.wall + 2) & (area < SPECK)
        is_near = pieces.count(masks.dilate(pieces.mask(self.chosen & ~is_speck), self.wall)) > 0
        is_fragment = is_near & (area > FRAGMENT) & (self.wall > BROAD)
        return pieces.mask(self.chosen & (is_fragment | ~is_speck))

    @cached_property
    def letters(self) -> Mask:
        """The pieces that are too short and too wide to be a stroke of wall."""
        is_broad = self.pieces.shapes.min(axis=1) > max(2 * self.wall, LETTER * self.corridor)
        return self.pieces.mask(self.chosen & is_broad & (self.pieces.extents < self.corridor))

    @property
    def core(self) -> Mask:
        """Its largest pieces."""
        return self.pieces.mask(self.chosen & (self.pieces.extents >= MAJOR * self.extent))

    @cached_property
    def frame(self) -> Mask:
        """The body's ink, without specks, letters and arrowheads."""
        least = 0 if self.is_scattered else min(LONG * self.corridor, MAJOR * self.extent)
        return self.pieces.mask(self.chosen & (self.pieces.extents >= least))
