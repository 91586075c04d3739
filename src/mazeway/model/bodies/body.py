"""The space that a robot or a large unit takes, and the positions that obstacles close to it."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mazeway.model.bodies.clearance import TOUCHING, inflation_costs, too_close
from mazeway.model.bodies.footprint import all_under, check_size, over_block
from mazeway.model.bodies.patches import by_patches
from mazeway.model.grid.cells import Shape
from mazeway.model.grid.kinds import Rules
from mazeway.model.grid.lattice import Indices, Lattice, Mask, lattice_of
from mazeway.model.grid.steps import Setting, StepRule

Places = NDArray[np.int64]
"""Cells, with a row for each, that may lie off the map."""

ACROSS = 1.1
"""Cells. A bound on the way from a cell's centre to its corner, plus a shifted row's half."""

WINDOW_SET_UP, WINDOW_CELLS_PER_OFFSET = 10_000, 8
"""Growing a window takes as long as adding this many offsets, plus one for every 8 of its cells."""


@dataclass(frozen=True)
class Body:
    """A block of cells with a disc on the centre of each. Its position is its first corner.

    Attributes:
        radius: the disc's, in the maze's units.
        size: the block's cells along the last axes; empty for one cell.
        unknown_radius: how far it keeps from the unexplored cells of a robot map.
    """

    radius: float = 0
    size: Shape = ()
    unknown_radius: float = 0

    def sides(self, lattice: Lattice) -> Shape:
        """Return the block's cells along every axis of a lattice."""
        ones = (1,) * (len(lattice.shape) - len(self.size))
        return check_size(lattice, ones + self.size) if self.size else ones

    def reach(self, lattice: Lattice) -> Places:
        """Bound how many cells away, along each axis, an obstacle can close a position."""
        stretch = 2 / math.sqrt(3) if lattice.moves.hexagons else 1  # their rows are closer
        is_space = np.arange(len(lattice.shape)) >= len(lattice.shape) - lattice.space
        disc = [min(stretch * self.radius / step + ACROSS, 2**31) for step in lattice.rules.spacing]
        cells = np.array(disc, np.int64) * (is_space & (self.radius > 0))
        return np.asarray(cells + self.sides(lattice) - 1)

    def leaves_cell(self, lattice: Lattice) -> bool:
        """Say whether the disc may reach beyond the cell that it stands on."""
        least = min(lattice.rules.spacing[-lattice.space :]) * lattice.stretch[0]
        return TOUCHING * self.radius > least / 2

    def closed_by(self, lattice: Lattice, walls: Mask, unknown: Mask | None = None) -> Mask:
        """Find the positions where the body would overlap a wall, or its block leave the map."""
        if unknown is None or self.unknown_radius == self.radius:
            closed = _near(lattice, walls, self.radius)
        else:
            closed = _near(lattice, walls & ~unknown, self.radius)
            closed |= _near(lattice, walls & unknown, self.unknown_radius)
        return ~all_under(lattice, ~closed, self.sides(lattice)) if self.size else closed

    def soft_costs(self, lattice: Lattice, walls: Mask, soft: float) -> NDArray[np.float64]:
        """Return each position's factor, which falls to 1 where the body is `soft` from a wall."""
        factors = by_patches(inflation_costs, lattice, walls, self.radius, soft)
        return over_block(np.maximum, lattice, factors, self.sides(lattice))

    def footprints(self, lattice: Lattice, positions: Indices) -> Indices:
        """Return the cells under the block at each of these positions."""
        if not self.size:
            return positions
        # Turned about, a block covers the cells that it would otherwise be stopped by.
        first = lattice.unflatten(positions).astype(np.int64) + self.sides(lattice) - 1
        return Body(size=self.size).grown(lattice, first)

    def grown(self, lattice: Lattice, obstacles: Places) -> Indices:
        """Return the positions where the body would overlap these cells; some perhaps twice.

        The time follows the obstacles and not the map, except for a disc on the globe.
        """
        if not len(obstacles):
            return np.empty(0, np.int32)
        first, window = self._window(lattice, obstacles)
        offsets = len(obstacles) * math.prod((2 * self.reach(lattice) + 1).tolist())
        cells = math.prod(window.shape)
        if window.metric or offsets > WINDOW_SET_UP + cells / WINDOW_CELLS_PER_OFFSET:
            closed = _grown_in(self, window, obstacles - first) + first
        else:
            places = lattice.places(obstacles)[:, None] + _offsets(self, lattice.rules)
            hexagons, places = lattice.moves.hexagons, places.reshape(-1, len(first))
            closed = hexagons.halved(places) if hexagons else places
        positions, is_inside = lattice.wrapped(closed)
        return lattice.flatten(positions[is_inside])

    def _window(self, lattice: Lattice, obstacles: Places) -> tuple[Places, Lattice]:
        """Return the first cell and the lattice of a box around all that the obstacles close."""
        shape, wrap = np.array(lattice.shape), np.array(lattice.rules.wrap)
        if lattice.metric and self.radius:
            return 0 * shape, lattice
        reach, low, high = self.reach(lattice), obstacles.min(axis=0), obstacles.max(axis=0) + 1
        first, stop = low - reach, high + reach
        goes_round = wrap & (stop - first >= shape)
        is_cut = ~wrap | goes_round
        first = np.where(is_cut, np.maximum(first, np.minimum(low, 0)), first)
        stop = np.where(is_cut, np.minimum(stop, np.maximum(high, shape)), stop)
        first -= first % 2  # so that odd rows of hexagons stay odd
        first, stop = np.where(goes_round, 0, first), np.where(goes_round, shape, stop)
        rules = lattice.rules._replace(wrap=tuple(goes_round.tolist()))
        return first, Lattice(tuple((stop - first).tolist()), rules, lattice.moves)


def clearance_rule(body: Body | None, setting: Setting) -> dict[str, StepRule]:
    """Return the rule that keeps a body clear during the long steps of 16 moves, if it needs one.

    A body is clear anywhere between four neighbouring open positions. The corner rule sees to that
    for a diagonal, but a long step checks only four of the six positions around it.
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


def _near(lattice: Lattice, walls: Mask, radius: float) -> Mask:
    return by_patches(too_close, lattice, walls, radius) if radius and walls.any() else walls


def _grown_in(body: Body, window: Lattice, obstacles: Places) -> Places:
    walls = np.zeros(window.shape, bool)
    walls[*(obstacles % window.shape).T] = True
    closed = _near(window, walls, body.radius)
    return np.argwhere(over_block(np.logical_or, window, closed, body.sides(window)))


@lru_cache(32)
def _offsets(body: Body, rules: Rules) -> Places:
    """Return the positions that one cell closes, relative to it, as `Lattice.places`."""
    axes = len(rules.spacing)
    rules = rules._replace(wrap=(False,) * axes)
    middle = body.reach(lattice_of((1,) * axes, rules))
    window = lattice_of(tuple((2 * middle + 1).tolist()), rules)
    return window.places(_grown_in(body, window, middle[None])) - window.places(middle)
