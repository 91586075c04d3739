"""Find the cells that are too close to a wall for a round robot.

This is a binary dilation by a disc, which is split into one run of cells per row. The walls are
packed 64 to a word, and stretched along their rows to the length of each run in turn, shortest
first. Each run is then one OR of whole arrays, shifted by a few rows. So the time is proportional
to the number of cells divided by 64, times the number of rows in the disc.
"""

import math
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.model.bodies.distance import wall_distances
from mazeway.model.grid.cells import Shape
from mazeway.model.grid.lattice import BAND_CELLS, Lattice, Mask
from mazeway.model.grid.moves import Hexagons

Words: TypeAlias = NDArray[np.uint64]
Window: TypeAlias = tuple[slice, ...]

TOUCHING = 1 - 1e-9
"""Shrinks a body slightly, so that despite rounding a radius of 0.15 fits three cells of 0.1."""

MAX_INFLATION_COST = 10
"""The cost of a cell where a robot would just touch a wall. A cell that is well clear costs 1."""


class Run(NamedTuple):
    """One row of the disc: `length` cells, starting `first` columns from the wall.

    `row_offset` is relative to the wall too. On hexagons, the run applies only to walls in even
    rows (`parity` 0) or odd rows (1).
    """

    length: int
    first: int
    row_offset: tuple[int, ...]
    parity: int


def too_close(lattice: Lattice, walls: Mask, radius: float) -> Mask:
    """Return a mask of the cells where a centred disc (a ball, in 3-D) would overlap a wall."""
    space, hexagons = lattice.space, lattice.moves.hexagons
    spacing, wrap = (list(each[-space:]) for each in (lattice.rules.spacing, lattice.rules.wrap))
    if radius >= 2 * math.hypot(*np.multiply(walls.shape[-space:], spacing)):
        return np.asarray(walls | walls.any(tuple(range(-space, 0)), keepdims=True))
    if is_transposed := hexagons is not None and hexagons.axis == -1:
        walls, wrap = walls.swapaxes(-2, -1), wrap[::-1]
    sides = walls.shape[-space:]
    if hexagons:
        radius = max(radius, _hexagon_step_radius(radius / spacing[-1]) * spacing[-1])
    stretch = 2 / math.sqrt(3) if hexagons else 1  # rows of hexagons are closer than one step
    reach = [math.ceil(min(stretch * radius / step, 4 * max(sides))) + 1 for step in spacing]
    paddings = [
        _wrap_padding(cells, side, sides, hexagons) if wraps else 0
        for cells, side, wraps in zip(reach, sides, wrap, strict=True)
    ]
    walls = _padded(walls, paddings)
    rows = hexagons and Hexagons(-2, hexagons.shift)
    runs = _runs(walls.shape[-space:], reach, spacing, rows, TOUCHING * radius)
    closed = _unpadded(_dilate(walls, runs, 2 if hexagons else 1), paddings)
    return closed.swapaxes(-2, -1) if is_transposed else closed


def _hexagon_step_radius(radius: float) -> float:
    """Return the clearance needed at both ends of a step to keep `radius` clear all along it.

    The middle of a step is closer than its ends only to the hexagons that point a corner at it,
    which are an odd number of rows away. Both radii are measured in steps.
    """
    rows = math.ceil((TOUCHING * radius + 1 / math.sqrt(3)) / (math.sqrt(3) / 2)) - 1
    return float(_distance_to_hexagon(np.array([rows, 1]))) / TOUCHING**2 if rows % 2 else 0


def inflation_costs(
    lattice: Lattice, walls: Mask, radius: float, soft: float
) -> NDArray[np.float64]:
    """Return each cell's cost factor: highest at `radius` from a wall, and 1 at `radius + soft`."""
    measure = _distances_on_hexagons if lattice.moves.hexagons else _distances_on_squares
    factors = measure(lattice, walls, radius + soft)
    for band in np.array_split(factors, min(len(factors), 1 + 8 * factors.size // BAND_CELLS)):
        np.subtract(radius + soft, band, out=band)
        band *= (MAX_INFLATION_COST - 1) / soft
        band += 1
        band.clip(1, MAX_INFLATION_COST, out=band)
    return factors


def _distances_on_squares(lattice: Lattice, walls: Mask, limit: float) -> NDArray[np.float64]:
    """Return the distance to the nearest wall, which is exact below `limit`."""
    spacing, wrap = lattice.rules.spacing[-lattice.space :], lattice.rules.wrap[-lattice.space :]
    sides = walls.shape[-lattice.space :]
    paddings = [
        int(min(limit / step + 2, side)) * wraps
        for step, side, wraps in zip(spacing, sides, wrap, strict=True)
    ]
    distances = wall_distances(_padded(walls, paddings), list(spacing), limit)
    return _unpadded(distances, paddings)


def _padded(walls: Mask, paddings: list[int]) -> Mask:
    """Repeat the cells beyond the seams of the last axes."""
    widths = [(0, 0)] * (walls.ndim - len(paddings)) + [(each, each) for each in paddings]
    return np.pad(walls, widths, "wrap") if any(paddings) else walls


def _unpadded(values: NDArray[Any], paddings: list[int]) -> NDArray[Any]:
    return values[..., *(slice(each, -each or None) for each in paddings)]


def _distances_on_hexagons(lattice: Lattice, walls: Mask, limit: float) -> NDArray[np.float64]:
    """Return the distance to the nearest wall, by trying offsets up to `limit`, nearest first."""
    hexagons, step = lattice.moves.hexagons, lattice.rules.spacing[-1]
    assert hexagons
    reach = int(min(limit / step, 4 * max(walls.shape[-2:]))) + 2
    places = np.argwhere(np.ones((4 * reach + 1,) * 2, bool)) - 2 * reach
    places = places[places.sum(axis=1) % 2 == 0]
    place_distances, distances = _distance_to_hexagon(places) * step, np.where(walls, 0, np.inf)
    cells = np.argwhere(~walls & walls.any(axis=(-2, -1), keepdims=True))
    for near in place_distances.argsort()[: np.count_nonzero(place_distances < limit)]:
        if not len(cells):
            break
        shifted = hexagons.doubled(cells)
        shifted[:, [hexagons.axis, -3 - hexagons.axis]] += places[near]
        others, is_inside = lattice.wrapped(hexagons.halved(shifted))
        is_found = is_inside & walls[*others.T]
        distances[*cells[is_found].T] = place_distances[near]
        cells = cells[~is_found]
    return distances


def _shift_slices(side: int, by: int) -> tuple[slice, slice]:
    """Return the source and target slices that shift an axis of length `side`."""
    return slice(max(-by, 0), side - max(by, 0)), slice(max(by, 0), side + min(by, 0))


def _wrap_padding(reach: int, side: int, sides: Shape, hexagons: Hexagons | None) -> int:
    """Return the number of cells to repeat beyond a seam. It is even, so odd rows stay odd.

    Axial coordinates are sheared, so the nearest copy of a wall may be several periods away.
    """
    cells = min(reach, max(sides) if hexagons and not hexagons.shift else side)
    return cells + cells % 2


def _runs(
    sides: Shape, reach: list[int], spacing: list[float], hexagons: Hexagons | None, radius: float
) -> list[Run]:
    """Return the runs that one wall blocks, shortest first."""
    limit = np.minimum(reach, np.subtract(sides, 1))[:-1]
    row_offsets = np.argwhere(np.ones(2 * limit + 1, bool)) - limit
    # Bisect for the furthest blocked column of each row. Hexagons count half cells.
    near, far = np.full(len(row_offsets), -1), np.full(len(row_offsets), 2 * reach[-1] + 2)
    while (far - near > 1).any():
        middle = (near + far + 1) // 2
        places = np.column_stack([row_offsets, middle])
        if hexagons:
            is_blocked = _distance_to_hexagon(places) * spacing[-1] < radius
        else:
            is_blocked = _distance_to_box(places, spacing) < radius
        near, far = np.where(is_blocked, middle, near), np.where(is_blocked, far, middle)
    runs = []
    for parity in range(2 if hexagons else 1):
        first, last = -near, near
        if hexagons:
            lines = np.append(row_offsets, 0) + parity
            cells = np.column_stack([lines, np.zeros_like(lines)])
            *shifts, own = hexagons.doubled(cells)[:, 1]
            first, last = (first + own - shifts + 1) // 2, (last + own - shifts) // 2
        first, last = np.maximum(first, 1 - sides[-1]), np.minimum(last, sides[-1] - 1)
        rows = zip((last - first + 1).tolist(), first.tolist(), row_offsets.tolist(), strict=True)
        runs += [Run(count, at, tuple(offset), parity) for count, at, offset in rows if count > 0]
    return sorted(runs)


def _distance_to_box(places: NDArray[np.int64], spacing: list[float]) -> NDArray[np.float64]:
    """Return the distance from the centre of each cell to the square cell at the origin."""
    return np.asarray(np.linalg.norm((np.abs(places) - 0.5).clip(0) * spacing, axis=1))


def _distance_to_hexagon(places: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return the distance in steps from each `(row, half cells)` to the hexagon at the origin."""
    points = places @ [1j * math.sqrt(3) / 2, 1 / 2]
    # Rotate each point so that the hexagon's nearest side is the vertical one at x = 1/2.
    angles = (np.angle(points) + np.pi / 6) % (np.pi / 3) - np.pi / 6
    facing = np.abs(points) * np.exp(1j * angles)
    beyond, past = facing.real - 1 / 2, np.abs(facing.imag) - 1 / math.sqrt(12)
    return np.asarray(np.hypot(beyond.clip(0), past.clip(0)))


def _dilate(walls: Mask, runs: list[Run], parities: int) -> Mask:
    """Apply every run to every wall. Rows are padded, so that no run spills into the next row."""
    cols = walls.shape[-1]
    spare = max(max(run.length + max(run.first, 0), -run.first) for run in runs)
    packed = np.zeros((*walls.shape[:-1], (cols + spare + 63) // 64 * 8), np.uint8)
    packed[..., : (cols + 7) // 8] = np.packbits(walls, axis=-1, bitorder="little")
    stretched, length = packed.view("<u8"), 1
    closed = np.zeros_like(stretched)
    for (run_length, first), same_runs in groupby(runs, key=lambda run: run[:2]):
        while length < run_length:
            more = min(length, run_length - length)
            stretched |= _shifted(stretched, more)
            length += more
        placed = _shifted(stretched, first)
        for run in same_runs:
            sources, targets = _row_slices(walls.shape[:-1], run, parities)
            closed[targets] |= placed[sources]
    return np.unpackbits(closed.view(np.uint8), axis=-1, count=cols, bitorder="little").view(bool)


def _shifted(words: Words, bits: int) -> Words:
    """Shift the whole array by this many bits, as if it were one long row."""
    flat, (whole, part) = words.ravel(), divmod(bits, 64)
    moved = np.zeros_like(flat)
    for by, shifted in (whole, flat << part), (whole + 1, flat >> (64 - part)):
        sources, targets = _shift_slices(len(flat), by)
        moved[targets] |= shifted[sources]
    return moved.reshape(words.shape)


def _row_slices(rows: Shape, run: Run, parities: int) -> tuple[Window, Window]:
    """Return the slices of the rows that a run is copied from, and of those it is copied to."""
    sources = targets = (slice(None),) * (len(rows) - len(run.row_offset))
    for side, by in zip(rows[-len(run.row_offset) :], run.row_offset, strict=True):
        first, stop = max(-by, 0), side - max(by, 0)
        first += (run.parity - first) % parities
        sources += (slice(first, stop, parities),)
        targets += (slice(first + by, stop + by, parities),)
    return sources, targets
