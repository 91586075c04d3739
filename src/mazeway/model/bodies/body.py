"""The space that a robot or a large unit takes, and the positions that obstacles block for it."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mazeway.model.bodies.clearance import TOUCHING, inflation_costs, too_close
from mazeway.model.bodies.footprint import all_under, check_size, reduce_over_block
from mazeway.model.bodies.patches import apply_by_patches
from mazeway.model.grid.cells import Places, Shape
from mazeway.model.grid.kinds import Rules
from mazeway.model.grid.lattice import Indices, Lattice, Mask, lattice_of
from mazeway.model.grid.steps import Setting, StepRule

REACH_MARGIN = 1.1
"""In cells. At least the distance from a cell's centre to its corner, plus half a cell for the
shifted rows of hexagons."""

WINDOW_SET_UP, WINDOW_CELLS_PER_OFFSET = 10_000, 8
"""Dilating a window takes as long as adding 10,000 offsets, plus one for every 8 of its cells."""


@dataclass(frozen=True)
class Body:
    """A block of cells, with a disc centred on each. Its position is its top left cell.

    Attributes:
        radius: the radius of the disc, in the maze's units.
        size: the block's size in cells along the last axes; empty for a single cell.
        unknown_radius: the distance that it keeps from the unexplored cells of a robot map.
    """

    radius: float = 0
    size: Shape = ()
    unknown_radius: float = 0

    def sides(self, lattice: Lattice) -> Shape:
        """Return the block's size along every axis of a lattice."""
        ones = (1,) * (len(lattice.shape) - len(self.size))
        return check_size(lattice, ones + self.size) if self.size else ones

    def reach(self, lattice: Lattice) -> Places:
        """Return an upper bound on how many cells away an obstacle blocks, along each axis."""
        stretch = 2 / math.sqrt(3) if lattice.moves.hexagons else 1  # rows of hexagons are closer
        is_space = np.arange(len(lattice.shape)) >= len(lattice.shape) - lattice.space
        disc = [
            min(stretch * self.radius / step + REACH_MARGIN, 2**31)
            for step in lattice.rules.spacing
        ]
        cells = np.array(disc, np.int64) * (is_space & (self.radius > 0))
        return np.asarray(cells + self.sides(lattice) - 1)

    def leaves_cell(self, lattice: Lattice) -> bool:
        """Return True if the disc may extend beyond the cell that it stands on."""
        least = min(lattice.rules.spacing[-lattice.space :]) * lattice.stretch[0]
        return TOUCHING * self.radius > least / 2

    def closed_by(self, lattice: Lattice, walls: Mask, unknown: Mask | None = None) -> Mask:
        """Return a mask of the positions where the body overlaps a wall or leaves the map."""
        if unknown is None or self.unknown_radius == self.radius:
            closed = _inflate(lattice, walls, self.radius)
        else:
            closed = _inflate(lattice, walls & ~unknown, self.radius)
            closed |= _inflate(lattice, walls & unknown, self.unknown_radius)
        return ~all_under(lattice, ~closed, self.sides(lattice)) if self.size else closed

    def soft_costs(self, lattice: Lattice, walls: Mask, soft: float) -> NDArray[np.float64]:
        """Return each position's cost factor, which falls to 1 at `soft` beyond the body's edge."""
        factors = apply_by_patches(inflation_costs, lattice, walls, self.radius, soft)
        return reduce_over_block(np.maximum, lattice, factors, self.sides(lattice))

    def footprints(self, lattice: Lattice, positions: Indices) -> Indices:
        """Return the cells under the block at each of these positions."""
        if not self.size:
            return positions
        # The covered cells are the positions that an obstacle on the block's last cell would block.
        first = lattice.unflatten(positions).astype(np.int64) + self.sides(lattice) - 1
        return Body(size=self.size).grown(lattice, first)

    def grown(self, lattice: Lattice, obstacles: Places) -> Indices:
        """Return the positions where the body would overlap these cells. There may be repeats.

        The time depends on the obstacles and not on the map's size, except for a disc on the globe.
        """
        if not len(obstacles):
            return np.empty(0, np.int32)
        first, window = self._window(lattice, obstacles)
        offsets = len(obstacles) * math.prod((2 * self.reach(lattice) + 1).tolist())
        cells = math.prod(window.shape)
        if window.metric or offsets > WINDOW_SET_UP + cells / WINDOW_CELLS_PER_OFFSET:
            closed = _blocked_in_window(self, window, obstacles - first) + first
        else:
            places = lattice.places(obstacles)[:, None] + _offsets(self, lattice.rules)
            hexagons, places = lattice.moves.hexagons, places.reshape(-1, len(first))
            closed = hexagons.halved(places) if hexagons else places
        positions, is_inside = lattice.wrapped(closed)
        return lattice.flatten(positions[is_inside])

    def _window(self, lattice: Lattice, obstacles: Places) -> tuple[Places, Lattice]:
        """Return the first cell and the lattice of a box around every position that is blocked."""
        shape, wrap = np.array(lattice.shape), np.array(lattice.rules.wrap)
        if lattice.metric and self.radius:
            return 0 * shape, lattice
        reach, low, high = self.reach(lattice), obstacles.min(axis=0), obstacles.max(axis=0) + 1
        first, stop = low - reach, high + reach
        spans_axis = wrap & (stop - first >= shape)
        is_clipped = ~wrap | spans_axis
        first = np.where(is_clipped, np.maximum(first, np.minimum(low, 0)), first)
        stop = np.where(is_clipped, np.minimum(stop, np.maximum(high, shape)), stop)
        first -= first % 2  # so that odd rows of hexagons stay odd
        first, stop = np.where(spans_axis, 0, first), np.where(spans_axis, shape, stop)
        rules = lattice.rules._replace(wrap=tuple(spans_axis.tolist()))
        return first, Lattice(tuple((stop - first).tolist()), rules, lattice.moves)


def clearance_rule(body: Body | None, setting: Setting) -> dict[str, StepRule]:
    """Return the rule that keeps a body clear during the knight's steps of 16 moves, if needed.

    A body is clear anywhere between four neighbouring open positions. For a diagonal step, the
    corner rule checks all four. For a knight's step it checks four of six, and this rule checks the
    other two.
    """
    lattice = setting.lattice
    if body is None or lattice.rules.moves != 16:
        return {}
    is_open = ~lattice.unpack(setting.ground.blocked)
    allowed = np.full((lattice.size, 2), 255, np.uint8)
    for move, (*_, down, across) in enumerate(lattice.moves.steps):
        if lattice.moves.rows[move].crosses:
            is_clear = np.roll(is_open, -down, -2) & np.roll(is_open, -across, -1)
            lattice.inside(allowed[:, move // 8])[~is_clear] ^= 1 << move % 8
    return {"clearance": StepRule("clearance", None, setting, allowed)}


def _inflate(lattice: Lattice, walls: Mask, radius: float) -> Mask:
    return apply_by_patches(too_close, lattice, walls, radius) if radius and walls.any() else walls


def _blocked_in_window(body: Body, window: Lattice, obstacles: Places) -> Places:
    walls = np.zeros(window.shape, bool)
    walls[*(obstacles % window.shape).T] = True
    closed = _inflate(window, walls, body.radius)
    return np.argwhere(reduce_over_block(np.logical_or, window, closed, body.sides(window)))


@lru_cache(32)
def _offsets(body: Body, rules: Rules) -> Places:
    """Return the positions that one obstacle blocks, as offsets in `Lattice.places`."""
    axes = len(rules.spacing)
    rules = rules._replace(wrap=(False,) * axes)
    middle = body.reach(lattice_of((1,) * axes, rules))
    window = lattice_of(tuple((2 * middle + 1).tolist()), rules)
    return window.places(_blocked_in_window(body, window, middle[None])) - window.places(middle)
