"""Where each cell of any grid is drawn: the one geometry of pictures, text and the terminal.

A maze is set out on a *mosaic*, a plain array of rows and columns. Its layers lie side by side,
and a volume is seen along each of its axes. A cell's place in the mosaic is its *spot*. A hexagon
takes two spots, as a brick does in a wall; `outline` gives it its six sides.
"""

import math
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.model import Lattice, MazeSpec, lattice_of

Points: TypeAlias = NDArray[np.float64]
"""Positions `(down, across)` from the top left of a drawing, in widths of a cell."""

Pair: TypeAlias = tuple[int, int]
Room: TypeAlias = tuple[float, float]

LANDSCAPE = 0.35, 1.0
"""The proportions in which a picture's layers are set out: wide, so that a few share one row."""

GAP_SHARE = 1 / 30
"""Of a picture's width: the gap between its layers, which then has room for a caption."""

TEXT_GAP = 2, 4
"""A blank line and a caption, and columns enough to tell from a corridor."""

_ROOT_3 = math.sqrt(3)


class View(NamedTuple):
    """One sight of a layer: the axes that run down and across it, and its first spot."""

    axes: Pair
    corner: Pair = (0, 0)
    name: str = ""


class Caption(NamedTuple):
    """The name of the panel that begins at `spot`, and how many spots it may be long."""

    text: str
    spot: Pair
    room: int


class Layout:
    """Sets out a grid for a picture or, given the `room` in lines and columns, for characters.

    A spot is then `width` characters wide. Without `project`, a volume is set out slice by slice.

    Attributes:
        shape: the mosaic's rows and columns.
        size: the drawing's height and width, in widths of a cell.
        is_plain: whether the mosaic is the maze itself.
        is_projected: whether a spot stands for a line of sight through a volume.
        span: the spots that a cell takes, down and across.
        pitch, rim: the size of a spot, and of the drawing's edge round the mosaic.
        gap: the spots between panels.
        outline: a cell's corners, from its centre.
    """

    def __init__(
        self, lattice: Lattice, room: Room | None = None, width: int = 1, project: bool = True
    ) -> None:
        self.lattice, self.hexagons = lattice, lattice.moves.hexagons
        self.is_projected = project and lattice.space == 3
        self.is_plain = len(lattice.shape) == 2 and not self.hexagons
        self._layers = lattice.shape[: -3 if self.is_projected else -2]
        self._shape_cells()
        self._set_out(self._make_block(bool(room), width), room and (room[0], room[1] / width))
        down, across = (np.multiply(self.shape, self.pitch) + 2 * self.rim).tolist()
        self.size: Room = down, across

    def spots(self, cells: ArrayLike) -> NDArray[np.int64]:
        """Return the first spot of each cell in each view, shaped `(views, n, 2)`."""
        places = self.lattice.places(cells)
        if self.is_plain:
            return places[None]
        corners = self._corners[*places.T[: len(self._layers)]]
        places = places - self._least
        return np.array([corners + view.corner + places[:, view.axes] for view in self.views])

    def centres(self, cells: ArrayLike) -> Points:
        """Return the centre of each cell in each view, shaped `(views, n, 2)`."""
        return self.centres_at(self.spots(cells))

    def centres_at(self, spots: ArrayLike) -> Points:
        """Return the centres of the cells that begin at these spots."""
        return np.asarray(np.add(spots, np.divide(self.span, 2)) * self.pitch + self.rim)

    def scale(self, size: Pair) -> float:
        """Return the pixels to a cell, in a picture of this `(width, height)`."""
        return max(size) / max(self.size)

    def pixels(self, points: Points, size: Pair) -> Points:
        """Return the `(x, y)` of points in a picture of this `(width, height)`."""
        return np.asarray(points[..., ::-1] * np.divide(size, self.size[::-1]))

    def arrange(
        self, values: NDArray[Any], between: Any, reduce: Callable[..., Any] = np.max
    ) -> NDArray[Any]:
        """Make the mosaic of a value for each cell. `reduce` sums up a line of sight."""
        if self.is_plain:
            return values
        mosaic = np.full(self.shape, between, values.dtype)
        for view, spots in zip(self.views, self._panel_spots(), strict=True):
            hidden = [axis for axis in (-3, -2, -1) if axis not in view.axes]
            seen = reduce(values, axis=hidden[0]) if self.is_projected else values
            seen = seen.swapaxes(-2, -1) if view.axes[0] > view.axes[1] else seen
            rows, cols = (self._corners[..., None, :] + spots).reshape(-1, 2).T
            for down, across in np.ndindex(self.span):
                mosaic[rows + down, cols + across] = seen.ravel()
        return mosaic

    @cached_property
    def inside(self) -> NDArray[np.bool_]:
        """True at the spots that cells take."""
        return self.arrange(np.broadcast_to(True, self.lattice.shape), False)

    @cached_property
    def firsts(self) -> NDArray[np.bool_]:
        """True at the first spot of each cell."""
        if not self.hexagons:
            return self.inside
        rows, cols = np.indices(self.shape, sparse=True)
        return np.asarray(self.inside & ((rows + cols) % 2 == self.parity))

    @cached_property
    def parity(self) -> int:
        """Whether the row and the column of a hexagon's first spot add up to an odd number."""
        return int(self.spots(np.zeros((1, len(self.lattice.shape)))).sum() % 2)

    def captions(self) -> Iterator[Caption]:
        """Name each layer and each view, where there are several."""
        if len(self.lattice.shape) == 2:
            return
        for layer in np.ndindex(self._layers):
            for view in self.views:
                name = _name_of(layer) if view is self.views[0] else ""
                row, col = (self._corners[layer] + view.corner).tolist()
                end = self.views[1].corner[1] if self.is_projected else self._block[1]
                room = end if not view.corner[1] else self._block[1] - view.corner[1]
                yield Caption(": ".join(filter(None, [name, view.name])), (row, col), room)

    def _shape_cells(self) -> None:
        self.span: Pair = (1, 1)
        self.pitch, self.rim = np.ones(2), np.zeros(2)
        self.outline: Points = np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)]) / 2
        if self.hexagons:
            order = [0, 1] if self.hexagons.axis == -2 else [1, 0]
            angles = np.arange(6) * math.pi / 3
            self.span = (1, 2) if self.hexagons.axis == -2 else (2, 1)
            self.pitch = np.array([_ROOT_3 / 2, 1 / 2])[order]
            self.rim = np.array([1 / 4 / _ROOT_3, 0])[order]  # the tips of the outermost hexagons
            self.outline = np.stack([np.cos(angles), np.sin(angles)], axis=1)[:, order] / _ROOT_3

    def _make_block(self, is_text: bool, width: int) -> NDArray[np.int64]:
        """Set a layer's views in a block, and return the spots that they take."""
        shape, sides = self.lattice.shape, self._measure()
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
            longest = _name_of(np.subtract(self._layers, 1))
            sides[1] = max(sides[1], math.ceil(len(longest) / width))
        return sides

    def _set_out(self, sides: NDArray[np.int64], room: Room | None) -> None:
        """Put the layers' blocks in the longest rows that fit the room, or that fit it best."""
        block, count = sides + self.gap, math.prod(self._layers)
        block += block % 2 * bool(self.hexagons)  # so that hexagons interlock alike in each block
        after = np.zeros(2, int) if room else (self.gap + 1) // 2
        before = np.array([self.gap[0] // 2 if room else self.gap[0], after[1]])
        across = np.arange(count, 0, -1)
        counts = np.stack([-(-count // across), across], axis=1)
        shapes = before + (counts - 1) * block + sides + after
        overflow = (shapes / room).clip(1) if room else shapes * self.pitch / LANDSCAPE
        best = overflow.max(axis=1).argmin()
        self.shape: Pair = int(shapes[best, 0]), int(shapes[best, 1])
        self._block: list[int] = block.tolist()
        corners = before + np.stack(np.divmod(np.arange(count), across[best]), axis=1) * block
        self._corners = corners.reshape(*self._layers, 2)

    def _measure(self) -> NDArray[np.int64]:
        """Return the spots that one layer takes. Hexagons stick out most in the outer two lines."""
        shape = self.lattice.shape
        rows, cols = ([0, min(1, side - 1), side - 1] for side in shape[-2:])
        ends = [(0,) * (len(shape) - 2) + (row, col) for row in rows for col in cols]
        places = self.lattice.places(ends)
        self._least = places.min(axis=0)
        return np.asarray(np.ptp(places, axis=0)[-2:] + self.span)

    def _gap(self, sides: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return the spots between a picture's panels, which never dwarf the panels."""
        count = math.prod(self._layers)
        height, width = sides * self.pitch
        if self.is_projected:
            height, width = (side + self.lattice.shape[-3] for side in (height, width))
        across = max(height, width, math.sqrt(count * height * width / LANDSCAPE[0]))
        gap = min(across * GAP_SHARE, max(height, width) / 4)
        return np.asarray(np.ceil(gap / self.pitch))

    def _panel_spots(self) -> Iterator[NDArray[np.int64]]:
        """Yield for each view the spots of the cells that it shows, within a block, row by row."""
        for view in self.views:
            plane = np.indices([self.lattice.shape[axis] for axis in view.axes]).reshape(2, -1).T
            yield self.lattice.places(plane) - self._least[-2:] + view.corner


def layout_of(maze: MazeSpec) -> Layout:
    """Return the layout of a maze's pictures."""
    return _for_pictures(lattice_of(maze.shape, maze._lattice.rules))


_for_pictures = lru_cache(1)(Layout)


def _name_of(layer: ArrayLike) -> str:
    numbers = ",".join(map(str, np.ravel(layer)))
    return numbers and f"layer {numbers}"
