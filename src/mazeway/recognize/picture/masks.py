"""OpenCV's morphology and measures, on NumPy's masks and with `(row, col)` positions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias, TypeVar, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from mazeway.model import Cell, Mask

Bytes: TypeAlias = NDArray[np.uint8]
Floats: TypeAlias = NDArray[np.float32]
Window: TypeAlias = tuple[slice, slice]
Plane = TypeVar("Plane", bound=NDArray[Any])

MOST_PATCHES = 60  # more parts than this are a texture, and not things to look at one by one
MOST_OVERLAP = 3  # and so are parts whose windows would cover the picture more times


def morph(plane: Plane, operation: int, element: Bytes | float) -> Plane:
    """Apply one of OpenCV's `MORPH_` operations. A number stands for a square of that reach."""
    if not isinstance(element, np.ndarray):
        element = np.ones((2 * int(element) + 1,) * 2, np.uint8)
    values = plane.view(np.uint8) if plane.dtype == bool else plane
    return cast(Plane, cv2.morphologyEx(values, operation, element).view(plane.dtype))


def dilate(plane: Plane, reach: float) -> Plane:
    """Take the greatest value in a square."""
    return morph(plane, cv2.MORPH_DILATE, reach)


def beside(mask: Mask) -> Mask:
    """Add each pixel's four neighbours."""
    return morph(mask, cv2.MORPH_DILATE, np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], np.uint8))


def rim_of(mask: Mask) -> Mask:
    """Return the outermost pixels of a mask."""
    return mask & beside(~np.pad(mask, 1))[1:-1, 1:-1]


def distance_to(mask: Mask) -> Floats:
    """Return each pixel's distance from the mask, to within 2%."""
    return cast(Floats, cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 5))


def depth_in(mask: Mask) -> Floats:
    """Return each pixel's distance from what is not the mask, or not in the picture."""
    return distance_to(~np.pad(mask, 1))[1:-1, 1:-1]


def width_of(mask: Mask, within: Mask) -> float:
    """Return the width that a mask has along half of its edge, however it is turned."""
    # There are about as many pixels at each depth as there is edge with that much behind it.
    counts = np.bincount(np.ceil(depth_in(mask)[within]).astype(np.intp), minlength=2)[1:]
    return 2 * float(np.flatnonzero(2 * counts >= counts[0])[-1] + 1)


def share(part: Mask, whole: Mask) -> float:
    """Return how much of one mask lies in another."""
    return int(np.count_nonzero(part & whole)) / max(1, int(np.count_nonzero(whole)))


def shrink(mask: Mask, factor: int) -> Mask:
    """Make one pixel of each square of `factor` by `factor`, which is set if any of those is."""
    square = np.ones((factor, factor), np.uint8)
    return cv2.dilate(mask.view(np.uint8), square, anchor=(0, 0))[::factor, ::factor] > 0


def enlarge(mask: Mask, factor: int, shape: tuple[int, ...]) -> Mask:
    """Make a square of each pixel, as far as the shape reaches."""
    return mask if factor == 1 else mask.repeat(factor, 1).repeat(factor, 0)[: shape[0], : shape[1]]


def hull(mask: Mask) -> Mask:
    """Fill the convex hull of a mask which is not empty."""
    rows = np.flatnonzero(mask.any(axis=1))
    lefts, rights = mask.argmax(axis=1), mask.shape[1] - 1 - mask[:, ::-1].argmax(axis=1)
    ends = np.column_stack([np.r_[lefts[rows], rights[rows]], np.r_[rows, rows]])
    filled = mask.copy()
    cv2.fillConvexPoly(filled.view(np.uint8), cv2.convexHull(ends.astype(np.int32)), (1,))
    return filled


def flood(mask: Mask, cell: Cell) -> Mask:
    """Return the connected part of a mask that holds a pixel."""
    filled = mask.astype(np.uint8)
    cv2.floodFill(filled, None, (int(cell[1]), int(cell[0])), (2,))
    return np.asarray((filled == 2) & mask)


def in_sight(walls: Mask, one: Cell, other: Cell) -> bool:
    """Say whether the straight line between two pixels meets no wall."""
    return not walls[tuple(np.linspace(one, other, 2 * sum(walls.shape), dtype=int).T)].any()


def bounds(mask: Mask) -> Window:
    """Return the smallest window that holds a mask."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return slice(top, top + height), slice(left, left + width)


def around(cell: Cell, reach: float, shape: Cell = (1, 1)) -> Window:
    """Return the window that reaches this far from a pixel, or from a box with that corner."""
    (row, col), by = cell, int(reach)
    top, left = max(0, row - by), max(0, col - by)
    return slice(top, row + shape[0] + by), slice(left, col + shape[1] + by)


@dataclass(frozen=True, eq=False)
class Patch:
    """Some pixels of a picture, as a mask over a window."""

    window: Window
    mask: Mask

    @cached_property
    def cells(self) -> NDArray[np.intp]:
        """Their positions in the picture."""
        return np.add(np.argwhere(self.mask), [side.start for side in self.window])

    @cached_property
    def centre(self) -> Cell:
        """The one that is nearest to their mean."""
        return self.nearest(self.cells.mean(axis=0))

    def nearest(self, point: Any) -> Cell:
        """Return the one that is closest to a point."""
        row, col = self.cells[np.hypot(*(self.cells - point).T).argmin()].tolist()
        return row, col

    def distance(self, cell: Cell) -> float:
        """Return how far the closest is from a pixel."""
        return float(np.hypot(*(self.cells - cell).T).min())

    def within(self, mask: Mask) -> "Patch":
        """Return those that lie in a mask of the whole picture."""
        return Patch(self.window, self.mask & mask[self.window])


class Regions:
    """The connected parts of a mask, as arrays indexed by their numbers. Number 0 is empty."""

    def __init__(self, mask: Mask, *, diagonals: bool = False) -> None:
        neighbours = 8 if diagonals else 4
        found = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=neighbours)
        table = found[2].astype(np.intp)
        table[0] = 0
        self.labels: NDArray[Any] = found[1]
        self.corners, self.shapes, self.sizes = table[:, 1::-1], table[:, 3:1:-1], table[:, 4]
        self.extents: NDArray[np.intp] = self.shapes.max(axis=1)

    def count(self, mask: Mask) -> NDArray[np.intp]:
        """Count each region's pixels within a mask."""
        return np.bincount(self.labels[mask], minlength=len(self.sizes)) * (self.sizes > 0)

    def mask(self, chosen: Mask) -> Mask:
        """Draw the regions for which `chosen` is true."""
        return (chosen & (self.sizes > 0)).take(self.labels)

    def patches(self, chosen: Mask, margin: float = 0) -> list[Patch]:
        """Return those regions one by one, the largest first."""
        numbers = np.flatnonzero(chosen & (self.sizes > 0))
        numbers = numbers[np.argsort(-self.sizes[numbers], kind="stable")][:MOST_PATCHES]
        windows = [around(self.corners[at], margin, self.shapes[at]) for at in numbers]
        areas = np.cumsum([self.labels[box].size for box in windows])
        windows = windows[: np.searchsorted(areas, MOST_OVERLAP * self.labels.size, "right")]
        return [Patch(box, self.labels[box] == numbers[at]) for at, box in enumerate(windows)]
