"""The checks on an array with any number of axes, before it is read."""

import math
from typing import Any

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import MAX_BYTES
from mazeway.model import MAX_AXES, Header, Shape, check_grid

IN_TILES = "Solve it tile by tile, with mazeway solve or mazeway.tiled.solve."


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
    Header(shape, moves=moves).lattice.check_size()
