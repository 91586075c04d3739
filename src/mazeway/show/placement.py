"""Where each cell of any grid is drawn. Pictures, text and the terminal all use this geometry.

Every maze is drawn on a *mosaic*: a 2-D array in which layers lie side by side, and a volume is
projected along each of its three axes. An element of the mosaic is a *slot*. A square cell takes
one slot. A hexagon takes two, like a brick in a wall, and `Placement.outline` gives its true shape.
"""

import math
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.model import Lattice, MazeSpec, lattice_of

Points: TypeAlias = NDArray[np.float64]
"""Positions `(y, x)` from the top left of a drawing, in cell widths."""

Pair: TypeAlias = tuple[int, int]
Size: TypeAlias = tuple[float, float]

LANDSCAPE = 0.35, 1.0
"""The target height and width of a picture. It is wide, so that a few layers fit in one row."""

GAP_FRACTION = 1 / 30
"""The gap between layers as a fraction of the picture's width. It leaves room for a caption."""

TEXT_GAP = 2, 4
"""The lines (a blank one and a caption) and the columns between layers in text."""

_SQRT_3 = math.sqrt(3)


class View(NamedTuple):
    """One projection of a layer: its vertical and horizontal axes, and its top left slot."""

    axes: Pair
    corner: Pair = (0, 0)
    name: str = ""


class Caption(NamedTuple):
    """The title of the panel that begins at `slot`. It may be up to `max_width` slots wide."""

    text: str
    slot: Pair
    max_width: int


class Placement:
    """The positions of a grid's cells in a picture or in text.

    Args:
        lattice: the grid.
        bounds: for text, the lines and columns available. None for a picture.
        width: for text, the characters per slot.
        project: if False, a volume is drawn slice by slice.

    Attributes:
        shape: the mosaic's rows and columns.
        size: the drawing's height and width, in cell widths.
        is_plain: whether the mosaic has exactly the maze's rows and columns.
        is_projected: whether a slot stands for a line of sight through a volume.
        span: the rows and columns of slots that one cell takes.
        pitch: the height and width of a slot, in cell widths.
        margin: the space around the mosaic, in cell widths.
        gap: the slots between panels.
        outline: a cell's corners, relative to its centre.
    """

    def __init__(
        self, lattice: Lattice, bounds: Size | None = None, width: int = 1, project: bool = True
    ) -> None:
        self.lattice, self.hexagons = lattice, lattice.moves.hexagons
        self.is_projected = project and lattice.space == 3
        self.is_plain = len(lattice.shape) == 2 and not self.hexagons
        self._layers = lattice.shape[: -3 if self.is_projected else -2]
        self._set_cell_shape()
        block = self._make_block(bool(bounds), width)
        self._arrange_blocks(block, bounds and (bounds[0], bounds[1] / width))
        down, across = (np.multiply(self.shape, self.pitch) + 2 * self.margin).tolist()
        self.size: Size = down, across

    def slots(self, cells: ArrayLike) -> NDArray[np.int64]:
        """Return the first slot of each cell in each view, shaped `(views, n, 2)`."""
        places = self.lattice.places(cells)
        if self.is_plain:
            return places[None]
        corners = self._corners[*places.T[: len(self._layers)]]
        places = places - self._origin
        return np.array([corners + view.corner + places[:, view.axes] for view in self.views])

    def centres(self, cells: ArrayLike) -> Points:
        """Return the centre of each cell in each view, shaped `(views, n, 2)`."""
        return self.centres_at(self.slots(cells))

    def points(self, points: NDArray[Any]) -> Points:
        """Like `centres`, for points that may lie between the centres of square cells."""
        cells = np.round(points).clip(0, np.subtract(self.lattice.shape, 1))
        offsets = [(points - cells)[:, view.axes] for view in self.views]
        return np.asarray(self.centres(cells) + offsets)

    def centres_at(self, slots: ArrayLike) -> Points:
        """Return the centres of the cells that begin at these slots."""
        return np.asarray(np.add(slots, np.divide(self.span, 2)) * self.pitch + self.margin)

    def scale(self, size: Pair) -> float:
        """Return the pixels per cell in a picture of this `(width, height)`."""
        return max(size) / max(self.size)

    def pixels(self, points: Points, size: Pair) -> Points:
        """Return the `(x, y)` of points in a picture of this `(width, height)`."""
        return np.asarray(points[..., ::-1] * np.divide(size, self.size[::-1]))

    def arrange(
        self, values: NDArray[Any], fill_value: Any, reduce: Callable[..., Any] = np.max
    ) -> NDArray[Any]:
        """Return the mosaic of `values`, which has one value for each cell.

        Unused slots get `fill_value`. In a volume, `reduce` combines the values on a line of sight.
        """
        if self.is_plain:
            return values
        mosaic = np.full(self.shape, fill_value, values.dtype)
        for view, slots in zip(self.views, self._panel_slots(), strict=True):
            hidden = [axis for axis in (-3, -2, -1) if axis not in view.axes]
            projected = reduce(values, axis=hidden[0]) if self.is_projected else values
            projected = projected.swapaxes(-2, -1) if view.axes[0] > view.axes[1] else projected
            rows, cols = (self._corners[..., None, :] + slots).reshape(-1, 2).T
            for down, across in np.ndindex(self.span):
                mosaic[rows + down, cols + across] = projected.ravel()
        return mosaic

    @cached_property
    def inside(self) -> NDArray[np.bool_]:
        """True at the slots that belong to a cell."""
        return self.arrange(np.broadcast_to(True, self.lattice.shape), False)

    @cached_property
    def first_slots(self) -> NDArray[np.bool_]:
        """True at the first slot of each cell."""
        if not self.hexagons:
            return self.inside
        rows, cols = np.indices(self.shape, sparse=True)
        return np.asarray(self.inside & ((rows + cols) % 2 == self.parity))

    @cached_property
    def parity(self) -> int:
        """`(row + col) % 2` of every hexagon's first slot."""
        return int(self.slots(np.zeros((1, len(self.lattice.shape)))).sum() % 2)

    def captions(self) -> Iterator[Caption]:
        """Yield a caption for each layer and view. A 2-D maze has none."""
        if len(self.lattice.shape) == 2:
            return
        for layer in np.ndindex(self._layers):
            for view in self.views:
                name = _layer_name(layer) if view is self.views[0] else ""
                row, col = (self._corners[layer] + view.corner).tolist()
                end = self.views[1].corner[1] if self.is_projected else self._block[1]
                max_width = end if not view.corner[1] else self._block[1] - view.corner[1]
                yield Caption(": ".join(filter(None, [name, view.name])), (row, col), max_width)

    def _set_cell_shape(self) -> None:
        self.span: Pair = (1, 1)
        self.pitch, self.margin = np.ones(2), np.zeros(2)
        self.outline: Points = np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)]) / 2
        if self.hexagons:
            order = [0, 1] if self.hexagons.axis == -2 else [1, 0]
            angles = np.arange(6) * math.pi / 3
            self.span = (1, 2) if self.hexagons.axis == -2 else (2, 1)
            self.pitch = np.array([_SQRT_3 / 2, 1 / 2])[order]
            self.margin = np.array([1 / 4 / _SQRT_3, 0])[order]  # for the outermost tips
            self.outline = np.stack([np.cos(angles), np.sin(angles)], axis=1)[:, order] / _SQRT_3

    def _make_block(self, is_text: bool, width: int) -> NDArray[np.int64]:
        """Arrange the views of one layer in a block, and return its height and width in slots."""
        shape, sides = self.lattice.shape, self._layer_size()
        gap = np.ceil(np.divide(TEXT_GAP, (1, width))) if is_text else self._gap(sides)
        self.gap = gap.astype(np.int64) * (len(shape) > 2)
        self.views = [View((-2, -1))]
        if self.is_projected:  # as in a technical drawing, so that the views' edges line up
            below, beside = (sides + self.gap).tolist()
            self.views = [
                View((-2, -1), name="top"),
                View((-2, -3), (0, beside), "side"),
                View((-3, -1), (below, 0), "front"),
            ]
            sides += self.gap + shape[-3]
        if is_text:
            longest = _layer_name(np.subtract(self._layers, 1))
            sides[1] = max(sides[1], math.ceil(len(longest) / width))
        return sides

    def _arrange_blocks(self, sides: NDArray[np.int64], bounds: Size | None) -> None:
        """Arrange the layers' blocks in rows: the longest rows that overflow `bounds` least."""
        block, count = sides + self.gap, math.prod(self._layers)
        block += block % 2 * bool(self.hexagons)  # so that all blocks have the same parity
        after = np.zeros(2, int) if bounds else (self.gap + 1) // 2
        before = np.array([self.gap[0] // 2 if bounds else self.gap[0], after[1]])
        across = np.arange(count, 0, -1)
        counts = np.stack([-(-count // across), across], axis=1)
        shapes = before + (counts - 1) * block + sides + after
        overflow = (shapes / bounds).clip(1) if bounds else shapes * self.pitch / LANDSCAPE
        best = overflow.max(axis=1).argmin()
        self.shape: Pair = int(shapes[best, 0]), int(shapes[best, 1])
        self._block: list[int] = block.tolist()
        corners = before + np.stack(np.divmod(np.arange(count), across[best]), axis=1) * block
        self._corners = corners.reshape(*self._layers, 2)

    def _layer_size(self) -> NDArray[np.int64]:
        """Return the height and width of one layer, in slots.

        Only the first two lines and the last are measured: no hexagon sticks out further.
        """
        shape = self.lattice.shape
        rows, cols = ([0, min(1, side - 1), side - 1] for side in shape[-2:])
        ends = [(0,) * (len(shape) - 2) + (row, col) for row in rows for col in cols]
        places = self.lattice.places(ends)
        self._origin = places.min(axis=0)
        return np.asarray(np.ptp(places, axis=0)[-2:] + self.span)

    def _gap(self, sides: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return the slots between a picture's panels: at most a quarter of a panel's side."""
        count = math.prod(self._layers)
        height, width = sides * self.pitch
        if self.is_projected:
            height, width = (side + self.lattice.shape[-3] for side in (height, width))
        across = max(height, width, math.sqrt(count * height * width / LANDSCAPE[0]))
        gap = min(across * GAP_FRACTION, max(height, width) / 4)
        return np.asarray(np.ceil(gap / self.pitch))

    def _panel_slots(self) -> Iterator[NDArray[np.int64]]:
        """For each view, yield the slots of its cells within a block, in row-major order."""
        for view in self.views:
            plane = np.indices([self.lattice.shape[axis] for axis in view.axes]).reshape(2, -1).T
            yield self.lattice.places(plane) - self._origin[-2:] + view.corner


def placement_of(maze: MazeSpec) -> Placement:
    """Return the placement of a maze's cells in a picture."""
    return _cached_placement(lattice_of(maze.shape, maze._lattice.rules))


_cached_placement = lru_cache(1)(Placement)


def _layer_name(layer: ArrayLike) -> str:
    numbers = ",".join(map(str, np.ravel(layer)))
    return numbers and f"layer {numbers}"
