"""The lengths of steps on the globe, where they vary over the map.

A step's length is the geodesic between the centres of its two cells. It is looked up by the step's
midpoint, counted in half cells, so it is the same in both directions. If lengths depend only on the
row, as on a map in degrees, a table holds all of them. Otherwise it holds those at a grid of sample
points (knots), and the rest are interpolated. Tiles share the whole maze's table, so their lengths
match it exactly.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import MazeError
from mazeway.model.geo import geodesy
from mazeway.model.geo.world import World
from mazeway.model.grid.cells import Shape
from mazeway.model.grid.moves import Step
from mazeway.model.grid.proximity import nearest_true

Lengths = NDArray[np.float64]

TRUE_SCALE = 0.01
"""If a projection's scale error is below this everywhere, its own coordinates are used as is."""

MAX_ERROR, MAX_KNOTS = 1e-5, 512
"""Knots are doubled until the relative error is below `MAX_ERROR`, up to `MAX_KNOTS` a side."""

MAX_EXACT_ROWS = 1 << 16
"""The limit on a table with every row. One row takes 5 microseconds and 128 bytes."""

MARGIN = 2
"""Half cells before the first cell's centre, for the midpoints of steps across a seam."""

NO_RECTANGLES = "its cells are not rectangles. Warp it to a north-up grid first."

_SAMPLE_STEPS = (1, 0), (0, 1), (1, 1), (1, -1)


class Knots(NamedTuple):
    """Step lengths: `table[i, j, move]` is for the half cell `(i << shifts[0], j << shifts[1])`.

    A table with only one column applies to every column.
    """

    table: Lengths
    shifts: tuple[int, int]

    def at(self, halves: NDArray[np.int64], move: int) -> Lengths:
        """Return a move's interpolated length at each midpoint, given in half cells."""
        table = self.table[..., move]
        if table.shape[1] == 1:
            return np.asarray(table[halves[:, 0], 0])
        (row, col), (down, across) = (halves >> self.shifts).T, (halves / self.sizes % 1).T
        left, right = (
            table[row, each] + down * (table[row + 1, each] - table[row, each])
            for each in (col, col + 1)
        )
        return np.asarray(left + across * (right - left))

    def around(self, first: ArrayLike, last: ArrayLike) -> Lengths:
        """Return the part of the table that is used between the half cells `first` and `last`."""
        (top, left), (bottom, right) = np.array([first, last]) >> self.shifts
        return self.table[max(top, 0) : bottom + 2, max(left, 0) : right + 2]

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.left_shift(1, self.shifts, dtype=np.int64)


@dataclass(frozen=True)
class Metric:
    """Measures steps on a raster of this `shape`, or on a tile of it that starts at `corner`.

    `spacing` is the cell size at the raster's middle. `by_rows` is True if lengths depend only on
    the row.
    """

    world: World
    shape: Shape
    spacing: tuple[float, float]
    by_rows: bool
    corner: tuple[int, int] = (0, 0)

    def knots(self, steps: tuple[Step, ...]) -> Knots:
        return _knots(self.world, self.shape, self.by_rows, steps)

    def halves(self, cells: ArrayLike) -> NDArray[np.int64]:
        """Return the centres of cells in half cells. Adding a step gives that step's midpoint."""
        return np.asarray(2 * (np.asarray(cells, np.int64) + self.corner) + MARGIN)

    def spacing_at(self, knots: Knots, samples: Lengths) -> Lengths:
        """Return the cell size at every combination of the rows and the columns in `samples`."""
        cells = np.stack(np.meshgrid(*samples.T, indexing="ij"), axis=-1)
        halves, straight = self.halves(cells.reshape(-1, 2)), (0, 2)
        return np.column_stack([knots.at(halves, move) for move in straight]).reshape(cells.shape)

    def geocentric(self, cells: ArrayLike) -> Lengths:
        """Return the geocentric centres of cells. A cell that is off the globe is put far away."""
        assert self.world.crs
        points = geodesy.geocentric(self.world.to_world(np.add(cells, self.corner)), self.world.crs)
        return np.nan_to_num(points, nan=1e15)

    def lines(self, corners: ArrayLike, parts: int = 64) -> Lengths:
        """Return the length of each leg of a line that is straight on the map."""
        assert self.world.crs
        points = self.world.to_world(np.add(corners, self.corner))
        marks = np.linspace(points[:-1], points[1:], parts + 1)
        return np.asarray(geodesy.geodesics(marks[:-1], marks[1:], self.world.crs).sum(axis=0))


class Scale(NamedTuple):
    """How a georeferenced raster is measured. `wraps` is True if it goes around the globe."""

    spacing: tuple[float, float]
    unit: str | None = None
    metric: Metric | None = None
    wraps: bool = False


@lru_cache(64)
def scale_of(world: World, shape: Shape) -> Scale:
    """Return the spacing, unit and metric of a raster, from its transform and its system."""
    if world.crs is None or not geodesy.is_on_globe(world.crs):
        # A local system may be in feet. Metres and an unstated unit both have the size 1.
        size = geodesy.unit_size(world.crs) if world.crs else 1
        return Scale(_map_spacing(world, size), None if size == 1 else "m")
    a, b, _, d, e, _ = world.transform
    size, is_geographic = geodesy.unit_size(world.crs), geodesy.is_geographic(world.crs)
    rows, cols = (np.linspace(0, side - 1, 33) for side in shape)
    lengths = _measure(world, rows, cols, _SAMPLE_STEPS)
    is_known = np.asarray(~np.isnan(lengths).any(axis=2))
    if is_geographic and (not is_known.any() or (shape[0] > 2 and not is_known[16, 16])):
        raise MazeError("it claims to be in degrees, but its latitudes lie beyond the poles.")
    on_map = size * np.hypot(*np.dot([[b, a], [e, d]], np.transpose(_SAMPLE_STEPS)))
    if not is_geographic and not (np.abs(on_map / lengths[is_known] - 1) > TRUE_SCALE).any():
        return Scale(_map_spacing(world, size), "m", None, _spans_globe(world, shape))
    lengths = _fill_invalid(lengths)
    by_rows = np.allclose(lengths, lengths[:, :1], rtol=MAX_ERROR / 10, atol=1e-7)
    down, across = lengths[16, 16, :2].tolist()
    metric = Metric(world, shape, (down, across), by_rows)
    return Scale(metric.spacing, "m", metric, _spans_globe(world, shape))


def _map_spacing(world: World, size: float) -> tuple[float, float]:
    a, b, c, d, e, f = (size * each for each in world.transform)
    down, across = math.hypot(b, e), math.hypot(a, d)
    if not abs(a * b + d * e) < 1e-3 * down * across or not math.isfinite(c + f):
        raise MazeError(NO_RECTANGLES)
    return down, down if math.isclose(down, across, rel_tol=1e-9) else across


def _spans_globe(world: World, shape: Shape) -> bool:
    """Return True if the columns span 360 degrees, with or without a repeat of the first.

    The test is approximate, because files often store the cell size with few digits.
    """
    width, skew, _, tilt, _, _ = map(abs, world.transform)
    if skew or tilt or not (lap := geodesy.lap(world.crs)):
        return False
    return any(math.isclose(cols * width, lap, rel_tol=1e-4) for cols in (shape[1], shape[1] - 1))


def repeats_first_column(world: World, shape: Shape) -> bool:
    """Return True if a raster spans the globe and its last column repeats its first."""
    lap = _spans_globe(world, shape) and geodesy.lap(world.crs)
    return bool(lap and round(lap / abs(world.transform[0])) == shape[1] - 1)


def _measure(world: World, rows: Lengths, cols: Lengths, steps: tuple[Step, ...]) -> Lengths:
    """Return the length of each step, with its midpoint at each of these rows and columns."""
    assert world.crs
    middles = np.stack(np.meshgrid(rows, cols, indexing="ij"), axis=-1)[:, :, None]
    directions = sorted({max(step, (-step[0], -step[1])) for step in steps})
    tails, heads = (world.to_world(middles + np.multiply(directions, half)) for half in (-0.5, 0.5))
    try:
        lengths = geodesy.geodesics(tails, heads, world.crs)
    except MazeError:  # the projection has no inverse
        lengths = np.full(tails.shape[:-1], np.nan)
    return lengths[..., [directions.index(max(step, (-step[0], -step[1]))) for step in steps]]


def _fill_invalid(lengths: Lengths) -> Lengths:
    """Replace each NaN (a step off the globe) by the nearest valid length, and avoid zeros."""
    for move in np.flatnonzero(np.isnan(lengths).any(axis=(0, 1))):
        is_valid = ~np.isnan(each := lengths[..., move])
        each[:] = each.take(nearest_true(is_valid)) if is_valid.any() else np.nanmax(lengths)
    return np.ascontiguousarray(lengths.clip(1e-9 * lengths.max()))


@lru_cache(8)
def _knots(world: World, shape: Shape, by_rows: bool, steps: tuple[Step, ...]) -> Knots:
    halves = [2 * side + 2 * MARGIN for side in shape]

    def knots_along(axis: int, shift: int) -> Lengths:
        return ((np.arange((halves[axis] >> shift) + 2) << shift) - MARGIN) / 2

    if by_rows and shape[0] <= MAX_EXACT_ROWS:
        return Knots(_fill_invalid(_measure(world, knots_along(0, 0), np.zeros(1), steps)), (0, 62))
    shifts = [max(0, each.bit_length() - 5) for each in halves]
    while True:
        table = _measure(world, knots_along(0, shifts[0]), knots_along(1, shifts[1]), steps)
        coarse = [
            axis
            for axis, side in enumerate(table.shape[:2])
            if shifts[axis] and 2 * side <= MAX_KNOTS and _is_coarse(table.swapaxes(0, axis))
        ]
        if not coarse:
            return Knots(_fill_invalid(table), (shifts[0], shifts[1]))
        for axis in coarse:
            shifts[axis] -= 1


def _is_coarse(table: Lengths) -> bool:
    """Return True if interpolating along axis 0 errs too much: by 1/8 of the second difference."""
    errors = np.abs(np.diff(table, 2, axis=0)) / 8
    return not (errors <= MAX_ERROR * table[1:-1]).all()
