"""Which cells are too close to a wall for a round robot.

A wall closes a run of cells in each row near it. The walls are packed 64 to a word, and stretched
along their rows to the length of each run in turn, from the shortest. Each run is then one OR of
whole arrays, a few rows apart. So the time is that of the cells over 64, times the disc's rows.
"""

import math
from itertools import groupby
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.model.grid.cells import Shape
from mazeway.model.grid.lattice import Lattice, Mask
from mazeway.model.grid.moves import Hexagons

Words: TypeAlias = NDArray[np.uint64]
Window: TypeAlias = tuple[slice, ...]

TOUCHING = 1 - 1e-9
"""A body is shrunk by this against rounding, so that a radius of 0.15 fits three cells of 0.1."""

MAX_INFLATION_COST = 10
"""The cost of a cell where a robot would just touch a wall. A cell that is well clear costs 1."""


class Run(NamedTuple):
    """A wall closes `length` cells from `first` columns on, in the row that is `apart` from it.

    `parity` is that of the wall's row, where odd and even rows of hexagons differ.
    """

    length: int
    first: int
    apart: tuple[int, ...]
    parity: int


def too_close(lattice: Lattice, walls: Mask, radius: float) -> Mask:
    """Find the cells where a disc, or in a volume a ball, on the centre would overlap a wall."""
    space, hexagons = lattice.space, lattice.moves.hexagons
    spacing, wrap = (list(each[-space:]) for each in (lattice.rules.spacing, lattice.rules.wrap))
    if is_turned := hexagons is not None and hexagons.axis == -1:
        walls, wrap = walls.swapaxes(-2, -1), wrap[::-1]
    sides = walls.shape[-space:]
    if radius >= 2 * math.hypot(*np.multiply(sides, spacing)):
        return _turned(walls | walls.any(tuple(range(-space, 0)), keepdims=True), is_turned)
    if hexagons:
        radius = max(radius, _clear_between_hexagons(radius / spacing[-1]) * spacing[-1])
    stretch = 2 / math.sqrt(3) if hexagons else 1  # their rows are closer than a step
    reach = [math.ceil(min(stretch * radius / step, 4 * max(sides))) + 1 for step in spacing]
    seams = [
        _seam(cells, side, sides, hexagons) * wraps
        for cells, side, wraps in zip(reach, sides, wrap, strict=True)
    ]
    if any(seams):
        walls = np.pad(walls, [(0, 0)] * (walls.ndim - space) + [(n, n) for n in seams], "wrap")
    rows = hexagons and Hexagons(-2, hexagons.shift)
    runs = _runs(walls.shape[-space:], reach, spacing, rows, TOUCHING * radius)
    closed = _dilate(walls, runs, 2 if hexagons else 1)
    inner = [slice(seam, seam + side) for seam, side in zip(seams, sides, strict=True)]
    return _turned(closed[(slice(None),) * (walls.ndim - space) + tuple(inner)], is_turned)


def _clear_between_hexagons(radius: float) -> float:
    """Return a radius that, if it is clear at both ends of a step, keeps this one clear between.

    A step's middle is nearer than its ends only to the hexagons that point a corner at it. These
    lie in the odd rows. Both radii are in steps.
    """
    rows = math.ceil((TOUCHING * radius + 1 / math.sqrt(3)) / (math.sqrt(3) / 2)) - 1
    return float(_to_hexagon(np.array([rows, 1]))) / TOUCHING**2 if rows % 2 else 0


def inflation_costs(
    lattice: Lattice, walls: Mask, radius: float, soft: float
) -> NDArray[np.float64]:
    """Return each cell's factor: the greatest at `radius` from a wall, and 1 from `soft` beyond."""
    measure = _gaps_among_hexagons if lattice.moves.hexagons else _gaps_among_boxes
    share = (measure(lattice, walls, radius + soft) - radius) / soft
    return np.asarray(MAX_INFLATION_COST - (MAX_INFLATION_COST - 1) * share.clip(0, 1))


def _gaps_among_boxes(lattice: Lattice, walls: Mask, most: float) -> NDArray[np.float64]:
    """Measure to the nearest wall, if that is under `most`. Squares add up, axis by axis."""
    squares = np.where(walls, 0, np.inf)
    for axis in range(-lattice.space, 0):
        side, step, wraps = walls.shape[axis], lattice.rules.spacing[axis], lattice.rules.wrap[axis]
        before, after = (np.moveaxis(each, axis, 0) for each in (squares.copy(), squares))
        further = np.empty_like(before)
        for apart in range(1, int(min(side, most / step + 1.5))):
            np.add(before, ((apart - 0.5) * step) ** 2, out=further)
            for shift in (apart, -apart, apart - side, side - apart)[: 4 if wraps else 2]:
                sources, targets = _shifted_by(side, shift)
                np.minimum(after[targets], further[sources], out=after[targets])
    return np.asarray(np.sqrt(squares))


def _gaps_among_hexagons(lattice: Lattice, walls: Mask, most: float) -> NDArray[np.float64]:
    """Look at the cells round each, the nearest first, until it has found a wall."""
    hexagons, step = lattice.moves.hexagons, lattice.rules.spacing[-1]
    assert hexagons
    reach = int(min(most / step, 4 * max(walls.shape[-2:]))) + 2
    places = np.argwhere(np.ones((4 * reach + 1,) * 2, bool)) - 2 * reach
    places = places[places.sum(axis=1) % 2 == 0]
    apart, gaps = _to_hexagon(places) * step, np.where(walls, 0, np.inf)
    cells = np.argwhere(~walls & walls.any(axis=(-2, -1), keepdims=True))
    for near in apart.argsort()[: np.count_nonzero(apart < most)]:
        if not len(cells):
            break
        shifted = hexagons.doubled(cells)
        shifted[:, [hexagons.axis, -3 - hexagons.axis]] += places[near]
        others, is_inside = lattice.wrapped(hexagons.halved(shifted))
        is_found = is_inside & walls[*others.T]
        gaps[*cells[is_found].T] = apart[near]
        cells = cells[~is_found]
    return gaps


def _shifted_by(side: int, by: int) -> tuple[slice, slice]:
    return slice(max(-by, 0), side - max(by, 0)), slice(max(by, 0), side + min(by, 0))


def _turned(cells: Mask, is_turned: bool) -> Mask:
    return cells.swapaxes(-2, -1) if is_turned else cells


def _seam(reach: int, side: int, sides: Shape, hexagons: Hexagons | None) -> int:
    """Count the cells to repeat beyond a seam: an even number, so that odd rows stay odd.

    Axial coordinates are sheared, so there the nearest copy of a wall may be many laps away.
    """
    cells = min(reach, max(sides) if hexagons and not hexagons.shift else side)
    return cells + cells % 2


def _runs(
    sides: Shape, reach: list[int], spacing: list[float], hexagons: Hexagons | None, radius: float
) -> list[Run]:
    """List the runs that one wall closes, from the shortest."""
    most = np.minimum(reach, np.subtract(sides, 1))[:-1]
    aparts = np.argwhere(np.ones(2 * most + 1, bool)) - most
    # Bisect for the furthest place along each row that is too close. Hexagons count half cells.
    near, far = np.full(len(aparts), -1), np.full(len(aparts), 2 * reach[-1] + 2)
    while (far - near > 1).any():
        middle = (near + far + 1) // 2
        places = np.column_stack([aparts, middle])
        gaps = _to_hexagon(places) * spacing[-1] if hexagons else _to_box(places, spacing)
        near, far = np.where(gaps < radius, middle, near), np.where(gaps < radius, far, middle)
    runs = []
    for parity in range(2 if hexagons else 1):
        first, last = -near, near
        if hexagons:
            cells = np.column_stack([np.append(aparts, 0) + parity, np.zeros(len(aparts) + 1, int)])
            *shifts, own = hexagons.doubled(cells)[:, 1]
            first, last = (first + own - shifts + 1) // 2, (last + own - shifts) // 2
        first, last = np.maximum(first, 1 - sides[-1]), np.minimum(last, sides[-1] - 1)
        rows = zip((last - first + 1).tolist(), first.tolist(), aparts.tolist(), strict=True)
        runs += [Run(count, at, tuple(apart), parity) for count, at, apart in rows if count > 0]
    return sorted(runs)


def _to_box(places: NDArray[np.int64], spacing: list[float]) -> NDArray[np.float64]:
    """Measure from the centres of cells to the cell at the origin."""
    return np.asarray(np.linalg.norm((np.abs(places) - 0.5).clip(0) * spacing, axis=1))


def _to_hexagon(places: NDArray[np.int64]) -> NDArray[np.float64]:
    """Measure from `(row, half cells)` to the hexagon at the origin, in steps."""
    points = places @ [1j * math.sqrt(3) / 2, 1 / 2]
    # Turned to face the nearest side, a point is some way beyond it, and perhaps past its end.
    facing = np.abs(points) * np.exp(
        1j * ((np.angle(points) + np.pi / 6) % (np.pi / 3) - np.pi / 6)
    )
    beyond, past = facing.real - 1 / 2, np.abs(facing.imag) - 1 / math.sqrt(12)
    return np.asarray(np.hypot(beyond.clip(0), past.clip(0)))


def _dilate(walls: Mask, runs: list[Run], parities: int) -> Mask:
    """Close every run of every wall. Each row has spare bits, so that none reaches the next."""
    cols = walls.shape[-1]
    spare = max(max(run.length + max(run.first, 0), -run.first) for run in runs)
    packed = np.zeros((*walls.shape[:-1], (cols + spare + 63) // 64 * 8), np.uint8)
    packed[..., : (cols + 7) // 8] = np.packbits(walls, axis=-1, bitorder="little")
    stretched, length = packed.view("<u8"), 1
    closed = np.zeros_like(stretched)
    for (wanted, first), alike in groupby(runs, key=lambda run: run[:2]):
        while length < wanted:
            more = min(length, wanted - length)
            stretched |= _shifted(stretched, more)
            length += more
        placed = _shifted(stretched, first)
        for run in alike:
            sources, targets = _overlap(walls.shape[:-1], run, parities)
            closed[targets] |= placed[sources]
    return np.unpackbits(closed.view(np.uint8), axis=-1, count=cols, bitorder="little").view(bool)


def _shifted(words: Words, bits: int) -> Words:
    """Move all the bits, as one long row, this many places on."""
    flat, (whole, part) = words.ravel(), divmod(bits, 64)
    moved = np.zeros_like(flat)
    for by, shifted in (whole, flat << part), (whole + 1, flat >> (64 - part)):
        moved[max(by, 0) : len(flat) + min(by, 0)] |= shifted[max(-by, 0) : len(flat) - max(by, 0)]
    return moved.reshape(words.shape)


def _overlap(rows: Shape, run: Run, parities: int) -> tuple[Window, Window]:
    """Return the rows whose walls have this run within the maze, and the rows that it lies in."""
    sources = targets = (slice(None),) * (len(rows) - len(run.apart))
    for side, by in zip(rows[-len(run.apart) :], run.apart, strict=True):
        first, stop = max(-by, 0), side - max(by, 0)
        first += (run.parity - first) % parities
        sources += (slice(first, stop, parities),)
        targets += (slice(first + by, stop + by, parities),)
    return sources, targets
