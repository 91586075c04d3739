"""OpenCV's morphology and measurements, for NumPy masks and `(row, col)` positions."""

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

MAX_PATCHES = 60  # any more parts are a texture, and are not examined one by one
MAX_OVERLAP = 3  # stop once the parts' windows cover the picture this many times


def morph(plane: Plane, operation: int, element: Bytes | float) -> Plane:
    """Apply one of OpenCV's `MORPH_` operations. A number means a square of that radius."""
    if not isinstance(element, np.ndarray):
        element = np.ones((2 * int(element) + 1,) * 2, np.uint8)
    values = plane.view(np.uint8) if plane.dtype == bool else plane
    return cast(Plane, cv2.morphologyEx(values, operation, element).view(plane.dtype))


def dilate(plane: Plane, reach: float) -> Plane:
    """Return the maximum over a square of this radius around each pixel."""
    return morph(plane, cv2.MORPH_DILATE, reach)


def dilate_cross(mask: Mask) -> Mask:
    """Add each pixel's four neighbours."""
    return morph(mask, cv2.MORPH_DILATE, np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], np.uint8))


def rim_of(mask: Mask) -> Mask:
    """Return the outermost pixels of a mask."""
    return mask & dilate_cross(~np.pad(mask, 1))[1:-1, 1:-1]


def distance_to(mask: Mask) -> Floats:
    """Return each pixel's distance from the mask, to within 2%."""
    return cast(Floats, cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 5))


def depth_in(mask: Mask) -> Floats:
    """Return each pixel's distance from the outside of the mask or of the picture."""
    return distance_to(~np.pad(mask, 1))[1:-1, 1:-1]


def width_of(mask: Mask, within: Mask) -> float:
    """Return a mask's median width along its edge, at any orientation."""
    # The count of pixels at each depth is about the length of edge where the mask is that deep.
    counts = np.bincount(np.ceil(depth_in(mask)[within]).astype(np.intp), minlength=2)[1:]
    return 2 * float(np.flatnonzero(2 * counts >= counts[0])[-1] + 1)


def share(part: Mask, whole: Mask) -> float:
    """Return the fraction of `whole` that is in `part`."""
    return int(np.count_nonzero(part & whole)) / max(1, int(np.count_nonzero(whole)))


def shrink(mask: Mask, factor: int) -> Mask:
    """Scale a mask down by `factor`. A pixel is set if any of its source pixels is."""
    square = np.ones((factor, factor), np.uint8)
    return cv2.dilate(mask.view(np.uint8), square, anchor=(0, 0))[::factor, ::factor] > 0


def enlarge(mask: Mask, factor: int, shape: tuple[int, ...]) -> Mask:
    """Scale a mask up by `factor`, and crop it to `shape`."""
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


def has_line_of_sight(walls: Mask, one: Cell, other: Cell) -> bool:
    """Return True if the straight line between two pixels meets no wall."""
    return not walls[tuple(np.linspace(one, other, 2 * sum(walls.shape), dtype=int).T)].any()


def bounds(mask: Mask) -> Window:
    """Return the smallest window that holds a mask."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return slice(top, top + height), slice(left, left + width)


def around(cell: Cell, reach: float, shape: Cell = (1, 1)) -> Window:
    """Return the window within `reach` of a pixel, or of a box of this `shape` at that pixel."""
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
        """The positions of the pixels in the picture."""
        return np.add(np.argwhere(self.mask), [side.start for side in self.window])

    @cached_property
    def centre(self) -> Cell:
        """The pixel that is nearest to the patch's centroid."""
        return self.nearest(self.cells.mean(axis=0))

    def nearest(self, point: Any) -> Cell:
        """Return the pixel that is nearest to a point."""
        row, col = self.cells[np.hypot(*(self.cells - point).T).argmin()].tolist()
        return row, col

    def distance(self, cell: Cell) -> float:
        """Return the distance from a cell to the nearest pixel."""
        return float(np.hypot(*(self.cells - cell).T).min())

    def within(self, mask: Mask) -> "Patch":
        """Return the part of the patch that is in a mask of the whole picture."""
        return Patch(self.window, self.mask & mask[self.window])


class Regions:
    """The connected components of a mask, as arrays indexed by label. Label 0 is empty."""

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
        """Return the chosen regions as patches, largest first."""
        numbers = np.flatnonzero(chosen & (self.sizes > 0))
        numbers = numbers[np.argsort(-self.sizes[numbers], kind="stable")][:MAX_PATCHES]
        windows = [around(self.corners[at], margin, self.shapes[at]) for at in numbers]
        areas = np.cumsum([self.labels[box].size for box in windows])
        windows = windows[: np.searchsorted(areas, MAX_OVERLAP * self.labels.size, "right")]
        return [Patch(box, self.labels[box] == numbers[at]) for at, box in enumerate(windows)]
