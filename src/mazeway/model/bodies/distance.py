"""The distance from each cell's centre to the nearest wall's square, in time linear in the cells.

Squared distances add up over the axes, so the axes are handled in turn (Felzenszwalb and
Huttenlocher, 2012). The first takes two sweeps. Along each other axis, the result so far gives a
parabola at every face between two cells that differ, and their lower envelope is the new result.
"""

import math

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, ceil, sqrt
from cython.cimports.mazeway.model.grid import rows
from numpy.typing import NDArray


def wall_distances(
    walls: NDArray[np.bool_], spacing: list[float], limit: float
) -> NDArray[np.float64]:
    """Measure along the last axes, one for each `spacing`. A greater distance becomes `limit`."""
    first, squares = walls.ndim - len(spacing), np.empty(walls.shape)
    shape = math.prod(walls.shape[:first]), walls.shape[first], -1
    layers = np.ascontiguousarray(walls).reshape(shape), squares.reshape(shape)
    for layer, result in zip(*layers, strict=True):
        _sweep(layer, result, spacing[0], limit)
    for axis, step in enumerate(spacing[1:], first + 1):
        lines = np.ascontiguousarray(squares.swapaxes(axis, -1))
        _spread(lines, step, limit, axis == walls.ndim - 1)
        squares = lines.swapaxes(axis, -1)
    return squares


@cython.cfunc
def _sweep(
    walls: NDArray[np.bool_], result: NDArray[np.float64], step: cython.double, limit: cython.double
) -> None:
    """Write the squared distance to the nearest wall in the same column, up to `limit` squared."""
    height: cython.Py_ssize_t = len(walls)
    width: cython.Py_ssize_t = walls.shape[1]
    gaps = np.empty((height + 1, width), np.int32)
    gaps[height] = far = min(math.ceil(min(limit / step, height)) + 1, 2**31 - 2)
    table = np.minimum((np.arange(far + 1) - 0.5).clip(0) * step, limit) ** 2
    table[far], running = limit * limit, gaps[height].copy()
    square_of = cython.cast(rows.Doubles, rows.bytes_of(table))
    up = cython.cast(rows.Ints, rows.bytes_of(running))
    all_gaps = cython.cast(rows.Ints, rows.bytes_of(gaps))
    all_walls, squares = rows.bytes_of(walls), cython.cast(rows.Doubles, rows.bytes_of(result))
    most: cython.int = far
    with cython.nogil:
        for row in range(height - 1, -1, -1):
            wall, down = all_walls + row * width, all_gaps + row * width
            for col in range(width):
                down[col] = min(down[col + width] + 1, most) * (not wall[col])
        for row in range(height):
            down = all_gaps + row * width
            for col in range(width):
                up[col] = min(up[col] + 1, down[col])
            for col in range(width):
                squares[row * width + col] = square_of[up[col]]


@cython.cfunc
def _spread(
    lines: NDArray[np.float64], step: cython.double, limit: cython.double, take_root: cython.bint
) -> None:
    """Add the last axis to squared distances, in place."""
    width: cython.Py_ssize_t = lines.shape[lines.ndim - 1]
    count: cython.Py_ssize_t = lines.size // width
    scratch = np.empty(3 * (width + 1))
    centres = cython.cast(rows.Doubles, rows.bytes_of(scratch))
    heights, starts = centres + width + 1, centres + 2 * (width + 1)
    line, unit = cython.cast(rows.Doubles, rows.bytes_of(lines)), step * step
    with cython.nogil:
        for _ in range(count):
            size = _lower_envelope(line, width, unit, centres, heights, starts)
            for i in range(size):
                first = cython.cast(cython.Py_ssize_t, ceil(min(max(starts[i], 0), width)))
                stop = cython.cast(cython.Py_ssize_t, ceil(min(max(starts[i + 1], 0), width)))
                centre, height = centres[i], heights[i]
                reach = sqrt((limit * limit - height) / unit) + 1
                first = cython.cast(cython.Py_ssize_t, max(first, centre - reach))
                stop = cython.cast(cython.Py_ssize_t, min(stop, centre + reach))
                for col in range(first, stop):
                    line[col] = min(line[col], height + unit * (col - centre) * (col - centre))
            for col in range(width if take_root else 0):
                line[col] = sqrt(line[col]) if line[col] < limit * limit else limit
            line += width


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _lower_envelope(
    line: rows.Doubles,
    width: cython.Py_ssize_t,
    unit: cython.double,
    centres: rows.Doubles,
    heights: rows.Doubles,
    starts: rows.Doubles,
) -> cython.Py_ssize_t:
    """List the parabolas that are lowest somewhere, and where each starts to be. Count them."""
    size: cython.Py_ssize_t = 0
    for col in range(1, width):
        if line[col - 1] == line[col]:
            continue
        centre, height, start = col - 0.5, min(line[col - 1], line[col]), -INFINITY
        while size:
            rise, run = height - heights[size - 1], centre - centres[size - 1]
            start = centre + (rise / (unit * run) - run) / 2
            if start > starts[size - 1]:
                break
            size, start = size - 1, -INFINITY
        centres[size], heights[size], starts[size] = centre, height, start
        size += 1
    starts[size] = INFINITY
    return size
