"""The checks on an array with any number of axes, before it is read."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import MAX_BYTES
from mazeway.model import MAX_AXES, MazeSpec, Shape, check_grid

IN_TILES = "Solve it tile by tile, with mazeway solve or mazeway.tiled.solve."

BYTES_BESIDE_A_CELL = 3
"""The least that reading takes for each cell beside its own number, in masks and copies."""

_memory: ContextVar[float] = ContextVar("memory", default=math.inf)


@contextmanager
def reading_within(memory: float) -> Iterator[None]:
    """Make the checks below refuse, inside the block, an array that needs more bytes than this."""
    token = _memory.set(memory)
    try:
        yield
    finally:
        _memory.reset(token)


def check_memory(shape: Shape, dtype: np.dtype[Any]) -> None:
    """Refuse an array that cannot be read whole in the memory that `reading_within` allows."""
    if (need := math.prod(shape) * (dtype.itemsize + BYTES_BESIDE_A_CELL)) > _memory.get():
        problem = f"is too little: this maze is read whole, which takes over {need // 10**6:,} MB."
        raise MazeError(problem, subject="memory")


def check_array(shape: Shape, dtype: np.dtype[Any]) -> None:
    """Refuse an array that can be no maze, before any of it is read."""
    if len(shape) > MAX_AXES:
        raise MazeError(f"this array has {len(shape)} dimensions, past the limit of {MAX_AXES}.")
    has_cells = min(shape, default=0) > 0
    check_grid(shape[-2:] if has_cells else shape, dtype)


def check_readable(shape: Shape, dtype: np.dtype[Any], moves: Any) -> None:
    """Refuse an array that is too large to read whole, or whose axes the `moves` do not explain."""
    if math.prod(shape) * dtype.itemsize > MAX_BYTES:
        cells = " x ".join(f"{side:,}" for side in shape)
        problem = f"its {cells} cells are past the limit of {MAX_BYTES:,} bytes for reading whole."
        raise MazeError(problem, IN_TILES if len(shape) == 2 else "")
    MazeSpec(shape, moves=moves)._lattice.check_size()
    check_memory(shape, dtype)
