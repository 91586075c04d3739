"""Lines and polygons in any coordinate system, projected onto a map.

An edge is straight in its own system (RFC 7946, 3.1.1), and so a curve on the map. It is densified:
split in its own system until each piece is straight on the map too. A polygon is filled the other
way round, by converting cells' centres to its own system. So its outline need not close on the map,
and may go round a pole, cross a seam or leave the projection's domain.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypeAlias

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

Flags: TypeAlias = NDArray[np.bool_]

TOLERANCE = 1e-4
"""Cells. A piece of an edge is straight if it is this near its chord."""

SHORTEST = 1e-2
"""Cells. A piece this short that is still not straight holds a break, such as a seam."""

MAX_DEPTH = 20
"""Quarterings of a piece. After these, its ends differ only in their last digits."""

MAX_FIRST_PIECES = 4096
"""An edge is first cut into degrees, so that none steps over a projection's domain."""

MAX_DEGREES = 1e6
"""The longest edge on the globe. One that goes round more often would never be finished."""

METRES_IN_DEGREE = 111_320

SAME_PLACE = 10_000
"""Metres. A point that is converted there and back must come this near to where it was. Changes of
datum move it less, and a projection that folds far from its centre moves it much more."""

SAMPLES = 64
"""Cells along each side of the map that are tested, to find a polygon where it has no outline."""

NUDGE = np.array([1, -1000])
"""In rounding errors. A centre is tested a little to its left and far less below, so that one on a
polygon's top or right edge is inside, and one on its bottom or left edge is not, as in GDAL."""

QUARTERS = np.linspace(0, 1, 5)


class Outline(NamedTuple):
    """The cells that edges touch, and those whose interior they pass through: each in order."""

    touched: Integers
    entered: Integers


@dataclass(frozen=True)
class Projector:
    """A map, and the system of the shapes that are laid over it: None if it is the map's own.

    Cells are flat indices, and *places* are rows and columns from the map's corner, with fractions.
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
                for which, cells in self._under(chords + shift, sign * self._rounding):
                    found.append(_without_repeats(part_of[edges[which]], cells))
        return list(map(Outline, _by_part(touched, len(parts)), _by_part(entered, len(parts))))

    def centres_within(self, edges: Segments, outline: Integers) -> Integers:
        """Return in order the cells whose centres a polygon holds, given those that it touches.

        Along a row, the answer changes only at the outline, or where a projection's domain ends.
        So only the cells at the outline and some evenly spaced ones are tested, and then those
        between any two that disagree.
        """
        (top, left), (bottom, right) = self._window(edges, outline)
        if top > bottom:
            return outline
        width = self.shape[1]
        cols = np.append(np.arange(left, right, self._stride[1]), right)
        beside = outline - outline % width + (outline % width + [[-1], [0], [1]]).clip(left, right)
        tested = np.union1d(np.add.outer(np.arange(top, bottom + 1) * width, cols), beside)
        is_inside = self._holds(edges, self._centres(tested))
        in_row = tested[:-1] // width == tested[1:] // width
        firsts, lasts = tested[:-1][in_row] + 1, tested[1:][in_row] - 1
        votes = np.add(is_inside[:-1], is_inside[1:], dtype=int)[in_row]
        found = [tested[is_inside]]
        found += [cells for _, cells in batched_ranges(firsts[votes == 2], lasts[votes == 2])]
        for _, cells in batched_ranges(firsts[votes == 1], lasts[votes == 1]):
            found.append(cells[self._holds(edges, self._centres(cells))])
        return np.sort(np.concatenate(found), kind="stable")

    def _under(self, chords: Segments, margin: float) -> Iterator[tuple[Integers, Integers]]:
        """Like `cells_under`. Where a rounded cell size leaves a gap at the seam of a map of the
        globe, a chord in that gap has the last column, so that no step crosses it."""
        yield from cells_under(chords, self.shape, margin)
        rows, cols = self.shape
        if TOLERANCE < (gap := abs(self._shifts[0, 1]) - cols) < 1:
            in_gap = (chords - (0, cols)) / (1, gap)
            for which, row in cells_under(in_gap, (rows, 1), -TOLERANCE):
                yield which, row * cols + cols - 1

    def _densified(self, edges: Segments) -> Iterator[tuple[Integers, Segments]]:
        """Yield in batches the chords that follow edges on the map, each with its edge's index."""
        if not self._converts and not self._lap:
            yield np.arange(len(edges)), self.world.places(self.world.own(edges, self.crs))
            return
        counts = self._count_first_pieces(edges)
        for firsts, numbers in batched_ranges(np.zeros_like(counts), counts - 1):
            shares = (numbers[:, None] + [0, 1]) / counts[firsts, None]
            stack = [(firsts, _along(edges[firsts], shares), 0)]
            while stack:
                owners, pieces, depth = stack.pop()
                points = _along(pieces, QUARTERS)
                places = self._places(points)
                is_drawn, is_split = self._judge(points, places, depth == MAX_DEPTH)
                owners = np.repeat(owners[:, None], 4, axis=1)
                yield owners[is_drawn], _quarters(places)[is_drawn]
                owners, pieces = owners[is_split].ravel(), _quarters(points[is_split])
                for at in range(0, len(owners), BATCH):
                    batch = slice(at, at + BATCH)
                    stack.append((owners[batch], pieces.reshape(-1, 2, 2)[batch], depth + 1))

    def _judge(self, points: Points, places: Points, is_last: bool) -> tuple[Flags, Flags]:
        """Say which quarters of pieces are drawn as chords, and which pieces are split again."""
        steps = np.abs(np.diff(places, axis=1)).max(axis=2)
        bows = np.abs(places - _along(places[:, [0, -1]], QUARTERS)).max(axis=(1, 2))
        is_near = self._is_near(places, steps)
        is_straight = is_near & (bows <= TOLERANCE)
        is_broken = is_near & ~is_straight & ((steps < SHORTEST).any(axis=1) | is_last)
        is_drawn = np.zeros(steps.shape, bool)
        # Far from its centre, a projection may fold back onto the map.
        gaps = self._gaps(places[is_straight, 2], points[is_straight, 2])
        is_drawn[is_straight] = ~(gaps[:, None] > SAME_PLACE)
        # A break is bridged where two changes of datum meet, but not across a seam.
        middles = (_quarters(each[is_broken]).mean(axis=2) for each in (places, points))
        is_drawn[is_broken] = self._gaps(*middles) < SAME_PLACE
        return is_drawn & np.isfinite(steps), is_near & ~is_straight & ~is_broken

    def _count_first_pieces(self, edges: Segments) -> Integers:
        """Count the pieces that each edge is cut into before any is tested."""
        crs = self.crs or self.world.crs
        assert crs
        degrees = edges * geodesy.unit_size(crs)
        if not geodesy.is_geographic(crs):
            degrees /= METRES_IN_DEGREE
        lengths = np.abs(degrees[:, 1] - degrees[:, 0]).max(axis=1)
        if (lengths > MAX_DEGREES).any():
            raise MazeError(f"a shape has an edge past the limit of {MAX_DEGREES:,.0f} degrees.")
        if geodesy.is_geographic(crs):  # metres that are taken for degrees lie beyond a pole
            lengths[np.abs(degrees[..., 1].clip(-180, 180).sum(axis=1)) == 360] = 0
        return np.array(np.ceil(lengths).clip(1, MAX_FIRST_PIECES), np.int64)

    def _places(self, points: Points) -> Points:
        """Place each piece's points: NaN outside the domain, and all on one side of a seam."""
        own = self.world.own(points, self.crs)
        own = np.where(np.isfinite(own).all(axis=-1, keepdims=True), own, np.nan)
        if lap := self._lap:
            xs, middle = own[..., 0], self.world.corners(self.shape)[:, 0].mean()
            anchors = np.fmax.reduce(xs, axis=1, keepdims=True)
            xs -= lap * (np.round((xs - anchors) / lap) + np.round((anchors - middle) / lap))
        return self.world.places(own)

    def _is_near(self, places: Points, steps: NDArray[np.float64]) -> Flags:
        """Say which pieces may reach the map. Between two points, a curve is taken to stray by no
        more than the longest step from one to the next."""
        reach = np.nan_to_num(np.fmax.reduce(steps, axis=1), nan=math.inf)[:, None] + 1
        lows = np.fmin.reduce(places, axis=1) - reach + self._shifts[:, None]
        highs = np.fmax.reduce(places, axis=1) + reach + self._shifts[:, None]
        return np.asarray(((lows <= self.shape) & (highs >= 0)).all(axis=2).any(axis=0))

    def _gaps(self, places: Points, points: Points) -> NDArray[np.float64]:
        """Return the metres from places on the map to points in the shapes' system."""
        if not (self._converts and self.crs):
            return np.zeros(places.shape[:-1])
        return _metres_between(self.world.to_world(places - 0.5, self.crs), points, self.crs)

    def _window(self, edges: Segments, outline: Integers) -> tuple[Integers, Integers]:
        """Return the first and the last cell of a rectangle that a polygon's cells lie in."""
        samples, centres = self._samples
        held = samples[self._holds(edges, centres)]
        reach = self._stride if self._converts else 0  # a domain may end between two samples
        cells = np.vstack([cells_at(outline, self.shape), held - reach, held + reach])
        first, last = cells.min(axis=0, initial=max(self.shape)), cells.max(axis=0, initial=-1)
        return np.maximum(first, 0), np.minimum(last, np.subtract(self.shape, 1))

    def _centres(self, cells: Integers) -> Points:
        """Return cells' centres in the shapes' system; NaN for one that has no place there."""
        own = self.world.to_world(cells_at(cells, self.shape) + NUDGE * self._rounding)
        if not self._converts:
            return own
        assert self.crs and self.world.crs
        points = geodesy.converted(own, self.world.crs, self.crs)
        gaps = _metres_between(own, self.world.own(points, self.crs), self.world.crs)
        return np.where(gaps[:, None] < SAME_PLACE, points, np.nan)

    def _holds(self, edges: Segments, points: Points) -> Flags:
        """Say which points a polygon holds, at any longitude that differs from theirs by 360."""
        (west, south), (east, north) = edges.min(axis=(0, 1)), edges.max(axis=(0, 1))
        is_held, lap = np.zeros(len(points), bool), geodesy.lap(self.crs or self.world.crs)
        near = np.flatnonzero((points[:, 1] >= south) & (points[:, 1] <= north))
        points = points[near]
        if lap:
            points[:, 0] += lap * np.ceil((west - points[:, 0]) / lap)
        while (is_left := (points[:, 0] >= west) & (points[:, 0] <= east) & ~is_held[near]).any():
            near, points = near[is_left], points[is_left]
            is_held[near] = contains(edges, points)
            points[:, 0] += lap or math.inf
        return is_held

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
    def _converts(self) -> bool:
        return self.crs not in (None, self.world.crs) and geodesy.is_on_globe(self.world.crs)

    @cached_property
    def _lap(self) -> float | None:
        return geodesy.lap(self.world.crs)

    @cached_property
    def _shifts(self) -> Points:
        """What is added to places for a shape itself, and for its copies 360 degrees away."""
        steps = [(-self._lap, 0), (0, 0), (self._lap, 0)] if self._lap else [(0, 0)]
        return self.world.in_cells(np.array(steps, float))

    @cached_property
    def _rounding(self) -> float:
        """Cells: how far rounding may move a line that was meant to lie on the cells' sides."""
        a, b, _, d, e, _ = self.world.transform
        largest = np.abs(self.world.corners(self.shape)).max() + (self._lap or 0)
        return float(16 * np.spacing(largest) / min(math.hypot(a, d), math.hypot(b, e)))


def cells_at(indices: Integers, shape: Shape) -> Cells:
    """Turn flat indices into rows and columns."""
    return np.stack(divmod(indices, shape[1]), axis=1, dtype=np.int32)


def _without_repeats(parts: Integers, cells: Integers) -> Integers:
    """Stack parts and their cells. Most of a detailed line's edges have the cell of the last."""
    pairs = np.array([parts, cells])
    return pairs[:, np.diff(pairs, prepend=-1).any(axis=0)]


def _by_part(batches: list[Integers], count: int) -> list[Integers]:
    """Return each part's cells in order, and once each."""
    pairs = np.hstack([np.empty((2, 0), np.int64), *batches])
    parts, cells = _without_repeats(*pairs[:, np.lexsort(pairs[::-1])])
    return np.split(cells, parts.searchsorted(np.arange(1, count)))[:count]


def _along(segments: Segments, shares: NDArray[np.float64]) -> Points:
    """Return the points at these shares of the way along each segment."""
    return segments[:, :1] + shares[..., None] * (segments[:, 1:] - segments[:, :1])


def _quarters(points: Points) -> Points:
    """Return the four segments between each piece's five points."""
    return np.stack([points[:, :-1], points[:, 1:]], axis=2)


def _metres_between(first: Points, second: Points, crs: str) -> NDArray[np.float64]:
    """Return roughly how far apart points are, or NaN. Those whose coordinates differ much are
    compared on the globe, where one place, such as a pole, may have several coordinates."""
    size = geodesy.unit_size(crs) * (METRES_IN_DEGREE if geodesy.is_geographic(crs) else 1)
    with np.errstate(invalid="ignore"):
        gaps: NDArray[np.float64] = np.abs(first - second).max(axis=-1) * size
        if (is_far := gaps >= SAME_PLACE).any():
            apart = geodesy.in_space(first[is_far], crs) - geodesy.in_space(second[is_far], crs)
            gaps[is_far] = np.linalg.norm(apart, axis=1)
    return gaps
