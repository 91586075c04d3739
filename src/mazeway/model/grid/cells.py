"""Check the cells that a user gives, and convert them to arrays with one cell in each row."""

from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import MazeError, counted

Cell: TypeAlias = tuple[int, ...]
Cells: TypeAlias = NDArray[np.int32]
Shape: TypeAlias = tuple[int, ...]
Places: TypeAlias = NDArray[np.int64]
"""Cells, one in each row, that may be outside the map."""


def as_cells(name: str, value: ArrayLike, shape: Shape, space: int | None = None) -> Cells:
    """Return one cell, several cells or a boolean mask as an array of cells inside `shape`.

    A cell with coordinates for only the last `space` axes means that cell in every layer.
    """
    array, axes = as_array(name, value, len(shape)), len(shape)
    given_axes = axes_of(array)
    if space and given_axes == space != axes:
        places, layers = as_cells(name, array, shape[-space:]), np.argwhere(np.ones(shape[:-space]))
        pairs = layers.repeat(len(places), axis=0), np.tile(places, (len(layers), 1))
        return np.hstack(pairs, dtype=np.int32)
    if array.dtype == bool:
        if array.shape != shape:
            problem = f"is a mask of shape {array.shape}, but the maze is {shape}."
            raise MazeError(problem, subject=name)
        return np.argwhere(array).astype(np.int32)
    if array.shape in ((0,), (0, axes)):
        return np.empty((0, axes), np.int32)
    if array.dtype.kind == "f":
        problem = "holds floats, but cells are integers, (row, col): convert them with int()."
        raise MazeError(problem, subject=name)
    if array.ndim not in (1, 2) or given_axes != axes or not _holds_integers(array):
        raise _not_cells(name, value, axes)
    array = array.reshape(-1, axes)
    outside = ((array < 0) | (array >= shape)).any(axis=1)
    if outside.any():
        raise _outside(name, array[outside.argmax()].tolist(), shape)
    return array.astype(np.int32)


def axes_of(cells: Any) -> int:
    """Return the number of axes that a mask has, or that an array of cells has a number for."""
    array = np.asarray(cells)
    return array.ndim if array.dtype == bool else array.shape[-1] if array.ndim else 0


def is_single(value: ArrayLike) -> bool:
    """Return True if a value that `as_cells` accepted is one cell, and not a collection."""
    return (
        not isinstance(value, AbstractSet | Iterator) and np.ndim(value) == 1 and np.size(value) > 0
    )


def is_route(value: object) -> bool:
    """Return True for a `Route`. Importing that class here would be a circular import."""
    return hasattr(type(value), "outcome")


def keys_of(cells: NDArray[Any], shape: Shape) -> NDArray[np.intp]:
    """Give each cell one number, so that cells can be sorted and looked up."""
    return np.asarray(np.ravel_multi_index(tuple(np.moveaxis(cells, -1, 0)), shape))


def are_among(cells: NDArray[Any], others: NDArray[Any]) -> NDArray[np.bool_]:
    """Return True for each of the cells that is one of the others."""
    shape = tuple(np.vstack([cells, others]).max(axis=0, initial=0) + 1)
    return np.isin(keys_of(cells, shape), keys_of(others, shape))


def describe(cell: ArrayLike) -> str:
    """Format a cell for a message: `(3, 4)`."""
    return str(tuple(np.asarray(cell).tolist()))


def as_array(name: str, value: Any, axes: int) -> NDArray[Any]:
    """Convert the argument `name` to an array, without checking its shape or its dtype."""
    has_part_per_axis = isinstance(value, tuple) and len(value) == axes
    if has_part_per_axis and all(isinstance(part, np.ndarray) and part.ndim == 1 for part in value):
        raise MazeError(
            "looks like the rows and columns from np.where: use np.argwhere, "
            "or put the cells in a list.",
            subject=name,
        )
    try:
        if isinstance(value, AbstractSet | Iterator):
            return np.array([tuple(cell) for cell in value])
        return as_numpy(name, value)
    except MazeError:
        raise
    except (TypeError, ValueError):
        raise _not_cells(name, value, axes) from None


def as_numpy(name: str, value: Any) -> NDArray[Any]:
    """Like `np.asarray`, but raise `MazeError` for a tensor that refuses, as one on a GPU does."""
    try:
        return np.asarray(value)
    except (TypeError, RuntimeError) as error:
        raise MazeError(f"cannot be read as a NumPy array: {error}", subject=name) from error


def _holds_integers(array: NDArray[Any]) -> bool:
    if array.dtype == object:
        return all(isinstance(item, int | np.integer) for item in array.flat)
    return array.dtype.kind in "iu"


def _not_cells(name: str, value: object, axes: int) -> MazeError:
    cell = "two integers (row, col)" if axes == 2 else f"{axes} integers, one for each axis"
    return MazeError(
        f"is {value!r:.60}, but must be {cell}, "
        f"several such cells shaped (n, {axes}), or a boolean mask.",
        subject=name,
    )


def _outside(name: str, cell: list[int], shape: Shape) -> MazeError:
    if len(shape) > 2:
        problem = f"{describe(cell)} is outside this maze, whose shape is {shape}."
        return MazeError(problem, subject=name)
    row, col = cell
    rows, cols = shape
    size = f"{counted(rows, 'row')} and {counted(cols, 'column')}"
    message = f"({row}, {col}) is outside this maze of {size}."
    if 0 <= col < rows and 0 <= row < cols:
        message += f" Cells are (row, col): did you mean ({col}, {row})?"
    return MazeError(message, subject=name)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Return a view of an array that cannot be written to."""
    view = array.view()
    view.flags.writeable = False
    return view
