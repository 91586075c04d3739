"""Fast operations on large grids that hold few distinct symbols, and naming symbols in messages."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Mask

Sheet: TypeAlias = NDArray[np.unsignedinteger[Any]]
"""Characters as code points, in rows and columns."""

SPACE = ord(" ")

MAX_COMPARISONS = 6
"""Comparing the whole grid with up to this many values is faster than a sort or `np.isin`."""

SAMPLE_CELLS = 4096
"""A sample of this many cells is enough to find a grid's commonest values."""

MAX_LISTED, MAX_LISTED_LENGTH = 6, 20
"""A message lists at most this many symbols, and this many characters of each."""

MIN_FRAME_SHARE = 0.75
"""A maze has an outer wall, or frame, if at least this share of its border is wall."""


def count_values(grid: NDArray[Any], most: float = np.inf) -> dict[Any, int]:
    """Count each value of a grid, the commonest first. Return {} if there are more than `most`."""
    flat = grid.reshape(-1)
    values, counts = np.unique(flat[:: flat.size // SAMPLE_CELLS | 1], return_counts=True)
    if len(values) > most:
        return {}
    found, rest = {}, np.ones(flat.shape, bool)
    for value in values[np.argsort(-counts)[:MAX_COMPARISONS]].tolist():
        here = flat == value
        found[value] = int(np.count_nonzero(here))
        rest ^= here
    values, counts = np.unique(flat[rest], return_counts=True)
    if len(values) > most:
        return {}
    found.update(zip(values.tolist(), counts.tolist(), strict=True))
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def characters(sheet: Sheet) -> dict[str, int]:
    """Count each character of a sheet, commonest first."""
    return {chr(code): count for code, count in count_values(sheet).items()}


def among(sheet: Sheet, chars: Iterable[str]) -> Mask:
    """Return a mask of the cells that hold one of these characters."""
    return equal_to(sheet, [ord(char) for char in chars if ord(char) < 256 or sheet.itemsize > 1])


def equal_to(grid: NDArray[Any], numbers: Sequence[float]) -> Mask:
    """Return a mask of the cells that hold one of these numbers. NaN matches NaN."""
    if len(numbers) > MAX_COMPARISONS and not np.isnan(numbers).any():
        return np.isin(grid, np.array(numbers, grid.dtype if grid.dtype.kind == "f" else None))
    found = np.zeros(grid.shape, bool)
    for number in numbers:
        with np.errstate(over="ignore"):
            exact = int(number) if abs(number) < 2**63 and number == int(number) else number
            found |= np.isnan(grid) if np.isnan(number) else grid == exact
    return found


def bounds(mask: Mask) -> tuple[slice, slice]:
    """Return the slices of the smallest rectangle around a mask's true cells. There must be one."""
    rows, cols = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(cols[0]), int(cols[-1]) + 1)


def border(shape: Sequence[int]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the rows and columns of the outermost cells, clockwise from the top left."""
    down, across = np.arange(shape[0] - 1), np.arange(shape[1] - 1)
    rows = (0 * across, down, 0 * across + len(down), len(down) - down)
    cols = (across, 0 * down + len(across), len(across) - across, 0 * down)
    return np.concatenate(rows), np.concatenate(cols)


def is_framed(walls: Mask) -> bool:
    """Return whether a maze has an outer wall. It may have gaps."""
    return min(walls.shape) > 2 and bool(walls[border(walls.shape)].mean() >= MIN_FRAME_SHARE)


def has_neighbour(mask: Mask) -> Mask:
    """Return the cells that share a side with a cell of the mask."""
    padded = np.pad(mask, 1)
    return padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]


@lru_cache
def is_number(symbol: str) -> bool:
    """Return whether a symbol is a number."""
    with suppress(ValueError):
        float(symbol)
        return symbol.isascii()
    return False


def not_found(wall: str, present: Collection[str]) -> str:
    """Name the characters of `wall` that a drawing lacks, for the summary of how it was read."""
    absent = [char for char in dict.fromkeys(wall) if char not in present and char not in ", \n"]
    return f", {listing(absent)} not found" if absent else ""


def listing(symbols: Iterable[str], are_numbers: bool = False) -> str:
    """Join symbols for a message: `'a', 'b' and 'c'`.

    If they `are_numbers`, numbers have no quotes.
    """
    names = [s if are_numbers and is_number(s) else repr(s[:MAX_LISTED_LENGTH]) for s in symbols]
    if len(names) > MAX_LISTED + 1:
        names[MAX_LISTED:] = [f"{len(names) - MAX_LISTED} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
