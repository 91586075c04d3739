"""Project lines and polygons from any coordinate system onto a map.

An edge is straight in its own system (RFC 7946, 3.1.1), so it is a curve on the map. It is
densified: split in its own system until each piece is straight on the map too. A polygon is filled
in the opposite direction, by converting the centres of cells to its system. So its outline need not
be closed on the map: it may surround a pole, cross a seam or leave the projection's domain.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.model.geo import geodesy
from mazeway.model.geo.geodesy import Points
from mazeway.model.geo.rasterize import (
    BATCH,
    Integers,
    Segments,
    batched_ranges,
    cells_under,
    contains,
)
from mazeway.model.geo.world import World
from mazeway.model.grid.cells import Cells, Shape
from mazeway.model.grid.lattice import Mask

TOLERANCE = 1e-4
"""In cells. A piece of an edge counts as straight if it is this close to its chord."""

MIN_PIECE_LENGTH = 1e-2
"""In cells. A piece this short that is still not straight has a discontinuity, such as a seam."""

MAX_DEPTH = 20
"""How often a piece may be split in four. By then, its ends differ only in their last digits."""

MAX_FIRST_PIECES = 4096
"""An edge is first cut into pieces of one degree, so that none skips a projection's domain."""

MAX_DEGREES = 1e6
"""The limit on an edge's length. One that circles the globe more often would take too long."""

METRES_IN_DEGREE = 111_320

MAX_ROUND_TRIP_ERROR = 10_000
"""In metres: the largest error of a valid conversion to another system and back. A change of datum
moves a point less, and a projection that folds far from its centre moves it much more."""

SAMPLES = 64
"""How many cells per side of the map are tested, to find a polygon whose outline is off the map."""

NUDGE = np.array([1, -1000])
"""In units of the rounding error. A centre is tested slightly to its left and very slightly below.
So, as in GDAL, a centre on a polygon's top or right edge is inside, and one on its bottom or left
edge is outside."""

QUARTERS = np.linspace(0, 1, 5)


class Outline(NamedTuple):
    """The sorted cells that edges touch, and those whose interior the edges pass through."""

    touched: Integers
    entered: Integers


@dataclass(frozen=True)
class Projector:
    """Finds the cells of shapes on a map. `crs` is the shapes' system, or None for the map's.

    Cells are flat indices. Places are fractional rows and columns, measured from the map's corner.
    """

    world: World
    shape: Shape
    crs: str | None

    def outlines(self, parts: list[Segments]) -> list[Outline]:
        """Return the cells under the edges of each of several lines or polygons."""
        part_of = np.arange(len(parts)).repeat(list(map(len, parts)))
        touched: list[Integers] = []
        entered: list[Integers] = []
        for edges, chords in self._densified(np.concatenate(parts)) if parts else ():
            for shift, (found, sign) in product(self._shifts, [(touched, 1), (entered, -1)]):
                for which, cells in self._cells_under(chords + shift, sign * self._rounding_error):
                    found.append(_distinct(np.array([part_of[edges[which]], cells])))
        return list(map(Outline, _by_part(touched, len(parts)), _by_part(entered, len(parts))))

    def centres_within(self, edges: Segments, outline: Integers) -> Integers:
        """Return the sorted cells whose centres are inside a polygon, given its outline's cells.

        Along a row, the answer changes only at the outline, or where a projection's domain ends. So
        only the cells next to the outline and some evenly spaced ones are tested at first. Where
        two of these disagree, the cells between them are tested too.
        """
        (top, left), (bottom, right) = self._window(edges, outline)
        if top > bottom:
            return outline
        width = self.shape[1]
        cols = np.append(np.arange(left, right, self._stride[1]), right)
        beside = outline - outline % width + (outline % width + [[-1], [0], [1]]).clip(left, right)
        tested = np.union1d(np.add.outer(np.arange(top, bottom + 1) * width, cols), beside)
        is_inside = self._contains(edges, self._centres(tested))
        in_row = tested[:-1] // width == tested[1:] // width
        firsts, lasts = tested[:-1][in_row] + 1, tested[1:][in_row] - 1
        ends_inside = np.add(is_inside[:-1], is_inside[1:], dtype=int)[in_row]
        found = [tested[is_inside]]
        for _, cells in batched_ranges(firsts[ends_inside == 2], lasts[ends_inside == 2]):
            found.append(cells)
        for _, cells in batched_ranges(firsts[ends_inside == 1], lasts[ends_inside == 1]):
            found.append(cells[self._contains(edges, self._centres(cells))])
        return np.sort(np.concatenate(found), kind="stable")

    def _cells_under(self, chords: Segments, margin: float) -> Iterator[tuple[Integers, Integers]]:
        """Like `cells_under`, but also handle the seam of a map of the whole globe.

        A rounded cell size may leave a gap at the seam. A chord in that gap is given the last
        column, so that no step can cross it.
        """
        yield from cells_under(chords, self.shape, margin)
        rows, cols = self.shape
        if TOLERANCE < (gap := abs(self._shifts[0, 1]) - cols) < 1:
            in_gap = (chords - (0, cols)) / (1, gap)
            for which, row in cells_under(in_gap, (rows, 1), -TOLERANCE):
                yield which, row * cols + cols - 1

    def _densified(self, edges: Segments) -> Iterator[tuple[Integers, Segments]]:
        """Yield in batches the chords that follow edges on the map, each with its edge's index."""
        if not self._needs_conversion and not self._period:
            yield np.arange(len(edges)), self.world.places(self.world.own(edges, self.crs))
            return
        counts = self._count_first_pieces(edges)
        for firsts, numbers in batched_ranges(np.zeros_like(counts), counts - 1):
            fractions = (numbers[:, None] + [0, 1]) / counts[firsts, None]
            stack = [(firsts, _points_along(edges[firsts], fractions), 0)]
            while stack:
                owners, pieces, depth = stack.pop()
                points = _points_along(pieces, QUARTERS)
                places = self._places(points)
                is_drawn, is_split = self._classify_pieces(points, places, depth == MAX_DEPTH)
                owners = np.repeat(owners[:, None], 4, axis=1)
                yield owners[is_drawn], _quarters(places)[is_drawn]
                owners, pieces = owners[is_split].ravel(), _quarters(points[is_split])
                for at in range(0, len(owners), BATCH):
                    batch = slice(at, at + BATCH)
                    stack.append((owners[batch], pieces.reshape(-1, 2, 2)[batch], depth + 1))

    def _classify_pieces(self, points: Points, places: Points, is_last: bool) -> tuple[Mask, Mask]:
        """Return masks of the quarters to draw as chords, and of the pieces to split again."""
        steps = np.abs(np.diff(places, axis=1)).max(axis=2)
        deviations = np.abs(places - _points_along(places[:, [0, -1]], QUARTERS)).max(axis=(1, 2))
        is_near = self._is_near(places, steps)
        is_straight = is_near & (deviations <= TOLERANCE)
        has_jump = is_near & ~is_straight & ((steps < MIN_PIECE_LENGTH).any(axis=1) | is_last)
        is_drawn = np.zeros(steps.shape, bool)
        # Far from its centre, a projection may fold back onto the map.
        gaps = self._round_trip_errors(places[is_straight, 2], points[is_straight, 2])
        is_drawn[is_straight] = ~(gaps[:, None] > MAX_ROUND_TRIP_ERROR)
        # Draw across a jump between two datum transformations, but not across a seam.
        middles = (_quarters(each[has_jump]).mean(axis=2) for each in (places, points))
        is_drawn[has_jump] = self._round_trip_errors(*middles) < MAX_ROUND_TRIP_ERROR
        return is_drawn & np.isfinite(steps), is_near & ~is_straight & ~has_jump

    def _count_first_pieces(self, edges: Segments) -> Integers:
        """Return the number of pieces that each edge is cut into at first."""
        crs = self.crs or self.world.crs
        assert crs
        degrees = edges * geodesy.unit_size(crs)
        if not geodesy.is_geographic(crs):
            degrees /= METRES_IN_DEGREE
        lengths = np.abs(degrees[:, 1] - degrees[:, 0]).max(axis=1)
        if (lengths > MAX_DEGREES).any():
            raise MazeError(f"a shape has an edge past the limit of {MAX_DEGREES:,.0f} degrees.")
        if geodesy.is_geographic(crs):  # an edge beyond a pole may be in metres, so is not cut
            lengths[np.abs(degrees[..., 1].clip(-180, 180).sum(axis=1)) == 360] = 0
        return np.array(np.ceil(lengths).clip(1, MAX_FIRST_PIECES), np.int64)

    def _places(self, points: Points) -> Points:
        """Return the places of each piece's points, all on one side of a seam; NaN if invalid."""
        own = self.world.own(points, self.crs)
        own = np.where(np.isfinite(own).all(axis=-1, keepdims=True), own, np.nan)
        if period := self._period:
            xs, middle = own[..., 0], self.world.corners(self.shape)[:, 0].mean()
            anchors = np.fmax.reduce(xs, axis=1, keepdims=True)
            turns = np.round((xs - anchors) / period) + np.round((anchors - middle) / period)
            xs -= period * turns
        return self.world.places(own)

    def _is_near(self, places: Points, steps: NDArray[np.float64]) -> Mask:
        """Return a mask of the pieces that may reach the map.

        A curve is assumed to stay within its longest step of its sampled points.
        """
        reach = np.nan_to_num(np.fmax.reduce(steps, axis=1), nan=math.inf)[:, None] + 1
        lows = np.fmin.reduce(places, axis=1) - reach + self._shifts[:, None]
        highs = np.fmax.reduce(places, axis=1) + reach + self._shifts[:, None]
        return np.asarray(((lows <= self.shape) & (highs >= 0)).all(axis=2).any(axis=0))

    def _round_trip_errors(self, places: Points, points: Points) -> NDArray[np.float64]:
        """Convert places back to the shapes' system, and return their metres from `points`."""
        if not (self._needs_conversion and self.crs):
            return np.zeros(places.shape[:-1])
        return _metres_between(self.world.to_world(places - 0.5, self.crs), points, self.crs)

    def _window(self, edges: Segments, outline: Integers) -> tuple[Integers, Integers]:
        """Return the first and the last cell of a rectangle that contains a polygon's cells."""
        samples, centres = self._samples
        inside = samples[self._contains(edges, centres)]
        # A projection's domain may end between two samples.
        reach = self._stride if self._needs_conversion else 0
        cells = np.vstack([cells_at(outline, self.shape), inside - reach, inside + reach])
        first, last = cells.min(axis=0, initial=max(self.shape)), cells.max(axis=0, initial=-1)
        return np.maximum(first, 0), np.minimum(last, np.subtract(self.shape, 1))

    def _centres(self, cells: Integers) -> Points:
        """Return the centres of cells in the shapes' system, or NaN outside its domain."""
        own = self.world.to_world(cells_at(cells, self.shape) + NUDGE * self._rounding_error)
        if not self._needs_conversion:
            return own
        assert self.crs and self.world.crs
        points = geodesy.converted(own, self.world.crs, self.crs)
        gaps = _metres_between(own, self.world.own(points, self.crs), self.world.crs)
        return np.where(gaps[:, None] < MAX_ROUND_TRIP_ERROR, points, np.nan)

    def _contains(self, edges: Segments, points: Points) -> Mask:
        """Return a mask of the points inside a polygon. Longitudes are compared modulo 360."""
        (west, south), (east, north) = edges.min(axis=(0, 1)), edges.max(axis=(0, 1))
        is_inside, period = np.zeros(len(points), bool), geodesy.lap(self.crs or self.world.crs)
        near = np.flatnonzero((points[:, 1] >= south) & (points[:, 1] <= north))
        points = points[near]
        if period:
            points[:, 0] += period * np.ceil((west - points[:, 0]) / period)
        while (to_test := (points[:, 0] >= west) & (points[:, 0] <= east) & ~is_inside[near]).any():
            near, points = near[to_test], points[to_test]
            is_inside[near] = contains(edges, points)
            points[:, 0] += period or math.inf
        return is_inside

    @cached_property
    def _samples(self) -> tuple[Cells, Points]:
        """Evenly spaced rows and columns up to the map's last, and their centres."""
        rows, cols = (
            np.append(np.arange(0, side - 1, stride), side - 1)
            for side, stride in zip(self.shape, self._stride, strict=True)
        )
        cells = np.add.outer(rows * self.shape[1], cols).ravel()
        return cells_at(cells, self.shape), self._centres(cells)

    @cached_property
    def _stride(self) -> Integers:
        return np.asarray(-(-np.array(self.shape, np.int64) // SAMPLES))

    @cached_property
    def _needs_conversion(self) -> bool:
        return self.crs not in (None, self.world.crs) and geodesy.is_on_globe(self.world.crs)

    @cached_property
    def _period(self) -> float | None:
        return geodesy.lap(self.world.crs)

    @cached_property
    def _shifts(self) -> Points:
        """The offsets in places of a shape itself, and of its copies 360 degrees east and west."""
        steps = [(-self._period, 0), (0, 0), (self._period, 0)] if self._period else [(0, 0)]
        return self.world.in_cells(np.array(steps, float))

    @cached_property
    def _rounding_error(self) -> float:
        """How far, in cells, rounding may move a line that should lie exactly on a cell's side."""
        a, b, _, d, e, _ = self.world.transform
        largest = np.abs(self.world.corners(self.shape)).max() + (self._period or 0)
        return float(16 * np.spacing(largest) / min(math.hypot(a, d), math.hypot(b, e)))


def cells_at(indices: Integers, shape: Shape) -> Cells:
    """Turn flat indices into rows and columns."""
    return np.stack(divmod(indices, shape[1]), axis=1, dtype=np.int32)


def _distinct(pairs: Integers) -> Integers:
    """Sort the columns `(part, cell)`, and drop the repeats, which a detailed line has many of."""
    pairs = pairs[:, np.lexsort(pairs[::-1])]
    return pairs[:, np.diff(pairs, prepend=-1).any(axis=0)]


def _by_part(batches: list[Integers], count: int) -> list[Integers]:
    """Return the sorted, unique cells of each part."""
    parts, cells = _distinct(np.hstack([np.empty((2, 0), np.int64), *batches]))
    return np.split(cells, parts.searchsorted(np.arange(1, count)))[:count]


def _points_along(segments: Segments, fractions: NDArray[np.float64]) -> Points:
    """Return the points at these fractions of the way along each segment."""
    return segments[:, :1] + fractions[..., None] * (segments[:, 1:] - segments[:, :1])


def _quarters(points: Points) -> Points:
    """Return the four segments between each piece's five points."""
    return np.stack([points[:, :-1], points[:, 1:]], axis=2)


def _metres_between(first: Points, second: Points, crs: str) -> NDArray[np.float64]:
    """Return the approximate distance in metres between points, or NaN.

    Points whose coordinates differ greatly are compared in 3-D, because one place, such as a pole,
    may have several coordinates.
    """
    size = geodesy.unit_size(crs) * (METRES_IN_DEGREE if geodesy.is_geographic(crs) else 1)
    with np.errstate(invalid="ignore"):
        gaps: NDArray[np.float64] = np.abs(first - second).max(axis=-1) * size
        if (is_far := gaps >= MAX_ROUND_TRIP_ERROR).any():
            apart = geodesy.geocentric(first[is_far], crs) - geodesy.geocentric(second[is_far], crs)
            gaps[is_far] = np.linalg.norm(apart, axis=1)
    return gaps
