"""Checks on an array's shape and size, made before it is read."""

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

OVERHEAD_PER_CELL = 3
"""The fewest extra bytes per cell that reading needs, for masks and copies."""

_memory_limit: ContextVar[float] = ContextVar("memory", default=math.inf)


@contextmanager
def memory_limit(memory: float) -> Iterator[None]:
    """Set the limit in bytes that `check_memory` applies inside the block."""
    token = _memory_limit.set(memory)
    try:
        yield
    finally:
        _memory_limit.reset(token)


def check_memory(shape: Shape, dtype: np.dtype[Any]) -> None:
    """Raise if reading a whole array would exceed the current `memory_limit`."""
    if (need := math.prod(shape) * (dtype.itemsize + OVERHEAD_PER_CELL)) > _memory_limit.get():
        problem = f"is too little: this maze is read whole, which takes over {need // 10**6:,} MB."
        raise MazeError(problem, subject="memory")


def check_array(shape: Shape, dtype: np.dtype[Any]) -> None:
    """Raise if an array of this shape and dtype cannot be a maze."""
    if len(shape) > MAX_AXES:
        raise MazeError(f"this array has {len(shape)} dimensions, past the limit of {MAX_AXES}.")
    has_cells = min(shape, default=0) > 0
    check_grid(shape[-2:] if has_cells else shape, dtype)


def check_readable(shape: Shape, dtype: np.dtype[Any], moves: Any) -> None:
    """Raise if an array is too large to read whole, or if `moves` does not fit its axes."""
    if math.prod(shape) * dtype.itemsize > MAX_BYTES:
        cells = " x ".join(f"{side:,}" for side in shape)
        problem = f"its {cells} cells are past the limit of {MAX_BYTES:,} bytes for reading whole."
        raise MazeError(problem, IN_TILES if len(shape) <= 3 else "")
    MazeSpec(shape, moves=moves)._lattice.check_size()
    check_memory(shape, dtype)
