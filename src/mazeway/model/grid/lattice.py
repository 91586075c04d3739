"""The geometry of a maze: its shape, its moves, and how its cells are stored.

Cells are stored in a flat array, inside a border of walls as wide as the longest move. So a move is
a fixed offset, and no kernel checks bounds. A seam is where a wrapped axis joins its two ends. A
move across a seam would hit the border, so it is stored like a link. Index 0 is always in the
border, and means "no cell".
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from operator import and_, or_
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import MazeError
from mazeway.model.geo.metric import Knots, Metric
from mazeway.model.grid.cells import Cells, Shape
from mazeway.model.grid.kinds import ANY_ANGLE, Rules, kind_of, move_table
from mazeway.model.grid.layout import Layout
from mazeway.model.grid.links import Link
from mazeway.model.grid.moves import MoveTable

Bits: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.int32]

MAX_CELLS = 2**31 - 2**10
"""Flat indices are 32-bit. The margin lets kernels read whole words at the end of an array."""

BAND_CELLS = 1 << 18
"""Large arrays are packed in bands of about this many cells, which stay in the cache."""


@dataclass(frozen=True, eq=False)
class Lattice:
    """A maze's shape and moves. Use `lattice_of`, which caches one for each shape and rules.

    With a `metric`, step lengths vary over the map, and `moves` holds those at its middle.
    """

    shape: Shape
    rules: Rules
    moves: MoveTable
    links: tuple[Link, ...] = ()
    metric: Metric | None = None
    has_slopes: bool = False

    @cached_property
    def is_square_2d(self) -> bool:
        """True for a flat 2-D grid with 4 or 8 moves, which the fastest kernels require."""
        is_flat = len(self.shape) == 2 and not any(self.rules.wrap) and not self.links
        return is_flat and self.rules.moves in (4, 8) and not (self.metric or self.has_slopes)

    @cached_property
    def is_any_angle(self) -> bool:
        return bool(self.rules.moves == ANY_ANGLE)

    @cached_property
    def laps(self) -> tuple[int, ...]:
        """The length of each axis that wraps, and 0 for the others."""
        return tuple(np.multiply(self.shape, self.rules.wrap).tolist())

    @cached_property
    def knots(self) -> Knots | None:
        """The table of step lengths if they vary over the map, and otherwise None."""
        return self.metric.knots(self.moves.steps) if self.metric else None

    @cached_property
    def stretch(self) -> tuple[float, float]:
        """The minimum and maximum ratio of a step's true length to its length in `moves`."""
        if not self.knots:
            return 1.0, 1.0
        ratios = self.lengths_within((0, 0), self.shape) / self.moves.lengths
        return float(ratios.min()), float(ratios.max())

    @cached_property
    def least_lengths(self) -> NDArray[np.float64]:
        """For each row, border included, a lower bound on each move's length, either way."""
        if not (self.knots and self.metric):
            return np.tile(self.moves.lengths, (self.padded[0], 1))
        rows = np.arange(self.padded[0]) - self.margins[0]
        halves = self.metric.halves(np.column_stack([rows, rows]))[:, :1] + np.arange(-2, 3)
        knots, least = halves >> self.knots.shifts[0], self.knots.table.min(axis=1)
        around = np.hstack([knots, knots[:, -1:] + 1]).clip(0, len(least) - 1)
        return np.asarray(least[around].min(axis=1))

    def lengths_within(self, first: ArrayLike, stop: ArrayLike) -> NDArray[np.float64]:
        """Return rows of move lengths whose range covers every step from `first` to `stop`."""
        assert self.knots and self.metric
        lengths = self.knots.around(self.metric.halves(first) - 2, self.metric.halves(stop))
        return lengths.reshape(-1, len(self.moves))

    def lengths_from(self, tails: Cells, move: int) -> NDArray[np.float64]:
        """Return the length of a move from each of the cells `tails`."""
        if not (self.knots and self.metric):
            return np.full(len(tails), self.moves.lengths[move])
        return self.knots.at(self.metric.halves(tails) + self.moves.vectors[move], move)

    @cached_property
    def has_diagonals(self) -> bool:
        """Whether some move passes a corner, so that `diagonal` and `cut_corners` apply."""
        return any(self.with_rules(cut_corners="never").moves.beside)

    @cached_property
    def diagonals(self) -> Indices:
        """A table for finding where diagonal moves cross, with a row per move and one for links.

        Column 0 numbers the plane of a diagonal from 1, and is 0 for other moves. Column 1 is a bit
        mask of the axes on which the move is negative. Jumps and hexagons have no diagonals.
        """
        table = np.zeros((len(self.moves) + 1, 2), np.int32)
        for move, step in enumerate(self.moves.vectors if self.has_diagonals else ()):
            if np.abs(step).max() == 1 and np.count_nonzero(step) > 1:
                still = np.flatnonzero(step[-self.space :] == 0)
                table[move] = 1 + (still + 1).sum(), (1 << np.flatnonzero(step < 0)).sum()
        return table

    @cached_property
    def space(self) -> int:
        """The number of spatial axes. They come last, and any others are floors or states."""
        return kind_of(self.rules.moves, len(self.shape)).axes

    @cached_property
    def reach(self) -> tuple[float, ...]:
        """For each axis, the maximum number of cells that a route advances per unit of length."""
        steps = np.abs(self.moves.cell_steps).max(axis=0)
        lengths = np.maximum(self.moves.lengths, 1e-100)  # a custom jump may have the length 0
        return tuple((steps.T / lengths).max(axis=1, initial=0).tolist())

    @cached_property
    def ball_share(self) -> float:
        """Roughly the fraction of their bounding box that the cells within some distance fill."""
        weights = self.moves.planes.max(axis=0)
        corner = (self.moves.planes[:, weights > 0] / weights[weights > 0]).sum(axis=1).max()
        return float(max(corner, 1) ** (-self.space / 2))

    @cached_property
    def margins(self) -> tuple[int, ...]:
        """The border's width on both sides of each axis."""
        reach = np.minimum(np.abs(self.moves.cell_steps).max(axis=(0, 1), initial=0), self.shape)
        return (*reach[:-2].tolist(), *np.maximum(reach[-2:], 1).tolist())

    @cached_property
    def padded(self) -> tuple[int, ...]:
        """The shape, border included."""
        sides = [side + 2 * margin for side, margin in zip(self.shape, self.margins, strict=True)]
        # Make the side even, so a flat index gives the line's parity.
        if hexagons := self.moves.hexagons:
            sides[hexagons.axis] += sides[hexagons.axis] % 2
        return tuple(sides)

    @cached_property
    def size(self) -> int:
        """The number of cells, border included."""
        return math.prod(self.padded)

    @cached_property
    def strides(self) -> tuple[int, ...]:
        return tuple(math.prod(self.padded[axis + 1 :]) for axis in range(len(self.shape)))

    @cached_property
    def origin(self) -> int:
        """The flat index of the first cell."""
        return int(np.dot(self.margins, self.strides))

    @cached_property
    def offset_tables(self) -> Indices:
        """Flat offsets, indexed by `[is_backward, is_odd_line, move]`.

        A move that is longer than the maze has the offset 0, and so is never made.
        """
        steps = np.array([self.moves.cell_steps, self.moves.back_steps])
        offsets = steps @ self.strides * (np.abs(steps) <= self.margins).all(axis=-1)
        return np.ascontiguousarray(offsets, np.int32)

    @cached_property
    def offsets(self) -> Indices:
        """The flat offset of each move, from an even line."""
        return np.asarray(self.offset_tables[0, 0])

    @cached_property
    def periods(self) -> tuple[int, ...]:
        """The period of each axis in `places`: huge if it does not wrap, and 0 if it is sheared."""
        periods = np.where(self.rules.wrap, self.shape, MAX_CELLS)
        if hexagons := self.moves.hexagons:
            is_sheared = self.rules.wrap[hexagons.axis] and not hexagons.shift
            periods[-3 - hexagons.axis] *= 0 if is_sheared else 2
        return tuple(periods.tolist())

    def with_rules(self, **changes: Any) -> "Lattice":
        plain = lattice_of(self.shape, self.rules._replace(**changes))
        return plain.with_extras(self.links, self.metric, self.has_slopes)

    def with_extras(
        self, links: tuple[Link, ...], metric: Metric | None, has_slopes: bool = False
    ) -> "Lattice":
        plain = lattice_of(self.shape, self.rules)
        if not (links or metric or has_slopes):
            return plain
        return replace(plain, links=links, metric=metric, has_slopes=has_slopes)

    def places(self, cells: ArrayLike) -> NDArray[np.int64]:
        """Return coordinates in which a move is the same vector everywhere. See `Hexagons`."""
        cells = np.asarray(cells, np.int64)
        return self.moves.hexagons.doubled(cells) if self.moves.hexagons else cells

    def centres(self, cells: ArrayLike) -> NDArray[np.float64]:
        """Return the centres of cells in the maze's units, measured from the first cell.

        With a `metric`, they are 3-D points measured from the centre of the globe.
        """
        if self.metric:
            return self.metric.geocentric(cells)
        scale = self.moves.scale if self.moves.hexagons else self.rules.spacing
        return np.asarray(self.places(cells) * scale)

    def heuristic(self, gaps: ArrayLike) -> NDArray[np.float64]:
        """Return a lower bound on a route's length, given the differences between `places`."""
        gaps = np.abs(gaps)
        if any(self.rules.wrap):
            gaps = np.minimum(gaps, self.periods - gaps).clip(0)
        return np.asarray((gaps @ self.moves.planes.T).max(axis=-1))

    def parities(self, indices: Indices) -> Indices:
        """Return 1 for each cell on an odd line of hexagons, and otherwise 0."""
        hexagons = self.moves.hexagons
        return self.unflatten(indices)[:, hexagons.axis] & 1 if hexagons else 0 * indices

    def step(self, cells: Cells, move: int) -> NDArray[np.int64]:
        """Return where a move leads from each cell, before any wrapping."""
        steps, hexagons = self.moves.cell_steps[:, move], self.moves.hexagons
        return np.asarray(cells + (steps[cells[:, hexagons.axis] & 1] if hexagons else steps[0]))

    def wrapped(self, cells: NDArray[np.int64]) -> tuple[Cells, Mask]:
        """Wrap cells across the seams. Return them, and a mask of those that are in the maze.

        The others are replaced by arbitrary valid cells.
        """
        inside = np.ones(len(cells), bool)
        for axis in np.flatnonzero(~np.array(self.rules.wrap)):
            inside &= (cells[:, axis] >= 0) & (cells[:, axis] < self.shape[axis])
        return np.asarray(cells % self.shape, np.int32), inside

    def neighbours(self, cells: Cells, move: int) -> tuple[Cells, Mask]:
        """Return where a move leads from each cell, in the form of `wrapped`."""
        return self.wrapped(self.step(cells, move))

    def check_size(self) -> None:
        """Raise `MazeError` if the maze is too large for 32-bit indices."""
        if self.size > MAX_CELLS:
            raise MazeError(
                f"a maze of {' x '.join(f'{side:,}' for side in self.shape)} cells is too large to "
                f"index: the limit in memory is {MAX_CELLS:,} cells with the border. "
                "Solve it tile by tile, from a .zarr store."
            )

    @cached_property
    def layout(self) -> Layout:
        self.check_size()
        return Layout(self.shape, self.strides, self.origin, self.size)

    def flatten(self, cells: Cells) -> Indices:
        """Convert cells to flat indices."""
        indices = cells[:, -1] + self.origin
        for axis, stride in enumerate(self.strides[:-1]):
            indices += cells[:, axis] * stride
        return np.asarray(indices, np.int32)

    def unflatten(self, indices: Indices) -> Cells:
        """Convert flat indices to cells."""
        cells = np.empty((*indices.shape, len(self.shape)), np.int32)
        rest = indices - self.origin
        for axis, stride in enumerate(self.strides):
            cells[..., axis], rest = np.divmod(rest, stride)
        return cells

    def inside(self, flat: NDArray[Any]) -> NDArray[Any]:
        """View a flat array in the maze's shape, without its border."""
        window = (slice(m, m + side) for m, side in zip(self.margins, self.shape, strict=True))
        return flat[: self.size].reshape(self.padded)[tuple(window)]

    def pack(self, walls_in: Callable[[slice], Mask]) -> Bits:
        """Pack walls into bits, lowest bit first. `walls_in` returns a slice of the first axis."""
        bits, height = self.layout.solid(), max(1, BAND_CELLS // self.strides[0])
        for top in range(0, self.shape[0], height):
            band = walls_in(slice(top, top + height))
            if not self.layout.carve(bits, band, top):
                self.layout.carve(bits, np.not_equal(band, 0, order="C"), top)
        return bits

    def unpack(self, bits: Bits) -> Mask:
        return self.inside(np.unpackbits(bits, bitorder="little").view(bool))

    def open_among(self, walls: Bits) -> Mask:
        """Return a flat mask of the open cells, border included."""
        return np.unpackbits(~walls, count=self.size, bitorder="little").view(bool)

    def can_make(self, move: int, is_open: Callable[[int], Mask]) -> Mask:
        """Return a mask of the open cells from which a move is legal, corner rules included.

        `is_open(move)` returns a mask of the cells from which that move leads to an open cell.
        """
        if not (sets := self.moves.beside[move]):
            return is_open(move)
        sides = ([bit for bit in range(cells.bit_length()) if cells >> bit & 1] for cells in sets)
        return is_open(move) & reduce(or_, (reduce(and_, map(is_open, side)) for side in sides))

    def __reduce__(self) -> tuple[Any, ...]:
        if any(extras := (self.links, self.metric, self.has_slopes)):
            return Lattice.with_extras, (lattice_of(self.shape, self.rules), *extras)
        return lattice_of, (self.shape, self.rules)


@lru_cache(256)
def lattice_of(shape: Shape, rules: Rules | None = None) -> Lattice:
    rules = rules or Rules(spacing=(1.0,) * len(shape), wrap=(False,) * len(shape))
    return Lattice(shape, rules, move_table(rules))


class Bitmap(NamedTuple):
    """A mask stored at one bit per cell, with the lattice that defines its layout."""

    lattice: Lattice
    bits: Bits

    @classmethod
    def of(cls, mask: Mask) -> "Bitmap":
        lattice = lattice_of(mask.shape)
        return cls(lattice, lattice.pack(mask.__getitem__))

    def unpack(self) -> Mask:
        return self.lattice.unpack(self.bits)

    def equals(self, other: "Bitmap") -> bool:
        return self.bits is other.bits or np.array_equal(self.unpack(), other.unpack())

    def at(self, cells: Cells) -> Mask:
        """Return the mask's value at each cell."""
        return bits_at(self.bits, self.lattice.flatten(cells))

    def window(self, first: Iterable[int], stop: Iterable[int]) -> Mask:
        """Unpack the box from `first` to `stop`. Past an edge, it goes on at the opposite one."""
        axes = zip(first, stop, self.lattice.shape, self.lattice.strides, strict=True)
        spans = (np.arange(a, b, dtype=np.int32) % side * stride for a, b, side, stride in axes)
        return bits_at(self.bits, reduce(np.add.outer, spans) + self.lattice.origin)


def bits_at(bits: Bits, indices: Indices) -> Mask:
    """Return the bit at each flat index."""
    return np.asarray(bits[indices >> 3] >> (indices & 7) & 1, bool)
