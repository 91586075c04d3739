"""Measurements of masks, and of the cells in them."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from mazeway.model import Cell, Cells, Mask, Maze

Window: TypeAlias = tuple[slice, slice]
Floats: TypeAlias = NDArray[np.floating[Any]]


def around(cell: Cell, reach: float) -> Window:
    """Return the window within `reach` of a cell."""
    rows, cols = (slice(max(0, at - int(reach)), at + int(reach) + 1) for at in cell)
    return rows, cols


def corner_of(window: Window) -> Cells:
    return np.array([side.start for side in window])


def cell_at(point: ArrayLike, shape: tuple[int, ...]) -> Cell:
    """Return the cell of an array that is nearest to a point."""
    row, col = np.rint(point).clip(0, np.subtract(shape[:2], 1)).astype(int).tolist()
    return row, col


def grown(mask: Mask, reach: int = 1) -> Mask:
    """Add the cells within `reach` steps of a mask, diagonal ones too."""
    result = mask.copy()
    for lines in [result, result.T] * reach:
        lines[1:] |= lines[:-1]
        lines[:-1] |= lines[1:]
    return result


def width_of(mask: Mask) -> float:
    """Return the typical width of a mask's strips, which is twice its area over its perimeter."""
    sides = sum(np.count_nonzero(np.diff(np.pad(mask, 1), axis=axis)) for axis in (0, 1))
    return 2 * int(np.count_nonzero(mask)) / max(1, int(sides))


def clusters(cells: Cells, step: float) -> list[Cells]:
    """Group the cells that short steps link."""
    squares = (cells // step).astype(int)
    is_empty = np.ones(squares.max(axis=0, initial=0) + 1, bool)
    is_empty[*squares.T] = False
    regions = Maze(is_empty, moves=8, cut_corners="always").regions()[*squares.T]
    order = regions.argsort(kind="stable")
    return np.split(cells[order], np.flatnonzero(np.diff(regions[order])) + 1) if len(cells) else []


def resized(plane: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """Scale an array of bytes or of float32."""
    return np.asarray(
        Image.fromarray(plane).resize((shape[1], shape[0]), Image.Resampling.BILINEAR)
    )
