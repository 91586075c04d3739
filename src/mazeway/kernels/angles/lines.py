"""The base of the searches whose answer is a line, and the test of a line of sight."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.angles import geometry, walking
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.support import arrays, interrupts, lists, pools
from numpy.typing import NDArray

from mazeway.kernels.general.searcher import Answer
from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model.grid.lattice import Indices
from mazeway.model.polyline import Polyline


@cython.cclass
class LineSearcher(Searcher):
    """A subclass's `run` sets `reached` to the goal that it found, and `estimate` to its distance.

    Attributes:
        line: the `Polyline` of the last route.
    """

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        lattice, rules = board.lattice, board.lattice.rules
        if lattice.metric:  # diagonals show how the cells are sheared
            board = board._replace(lattice=lattice.with_rules(moves=8))
        super().__init__(board, memory)
        self.space = new = cython.cast(
            geometry.Space, pools.zeroed(self.uncounted, cython.sizeof(geometry.SpaceData))
        )
        new.grid, new.axes, new.origin = self.grid, lattice.space, lattice.origin
        new.walls_beside = 1 if lattice.is_any_angle else rules.walls_beside
        new.keeps_clear = board.has_body
        for axis in range(new.axes):
            own = axis - new.axes
            new.sides[axis], new.strides[axis] = lattice.shape[own], lattice.strides[own]
            new.wraps[axis], new.spacing[axis] = rules.wrap[own], rules.spacing[own]
            for move in range(self.grid.moves if self.grid.allowed else 0):
                if abs(self.grid.offsets[move]) == new.strides[axis]:
                    new.moves[axis][self.grid.offsets[move] > 0] = move
        self.periods = lattice.laps
        self.line: Any = None
        self.reached, self.estimate = 0, 0.0

    def sees(self, starts: Indices, ends: Indices) -> NDArray[np.bool_]:
        """Return whether each line is free. Its two ends must lie in one layer."""
        count: cython.Py_ssize_t = len(starts)
        result = np.zeros(count, np.uint8)
        first, last, is_free = arrays.ints(starts), arrays.ints(ends), arrays.uint8s(result)
        walker = cython.declare(walking.Walker)
        walker.space, walker.listed, walker.length = self.space, cython.NULL, 0
        with cython.nogil:
            for i in range(count):
                walker.cursor = geometry.cursor_of(self.space, first[i])
                start = geometry.centre_of(walker.cursor)
                end = geometry.point_of(self.space, last[i])
                if not geometry.is_wall(self.space, first[i]):
                    end = geometry.nearest_copy(self.space, end, start)
                    is_free[i] = walking.walk(cython.address(walker), start, end) < INFINITY
                interrupts.tick(self.interrupt, 64)
        return result.view(bool)

    def follow(self, cell: int, toward: bool) -> Answer:
        """Read a cell's route from a flood's tables: from its source or, if `toward`, to it."""
        return self.answer_along(self.points_to(cell, toward))

    @cython.cfunc
    def points_to(self, cell: cython.int, toward: cython.bint) -> Any:
        """Return the corners of a cell's route, shaped `(n, 3)`, in the order of travel."""
        raise NotImplementedError

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure(self) -> cython.void:
        self.cost = self.length = self.estimate

    @cython.cfunc
    def answer(self, found: cython.bint) -> tuple[Any, ...]:
        if not found:
            return Searcher.answer(self, False)
        return self.answer_along(self.points_to(self.reached, False))

    @cython.cfunc
    def answer_along(self, points: Any) -> tuple[Any, ...]:
        """Walk a line, for its cells and its true cost and length."""
        corner = cython.cast(geometry.Points, arrays.doubles(points))
        count: cython.Py_ssize_t = len(points)
        walker = cython.declare(walking.Walker)
        walker.space, walker.listed, walker.length = self.space, self.search.route, 0
        walker.cursor = geometry.cursor_at(self.space, corner[0])
        self.cost = walker.listed.size = 0
        lists.push(walker.listed, walker.cursor.cell)
        for i in range(1, count):
            self.cost += walking.walk(cython.address(walker), corner[i - 1], corner[i])
        self.length, self.line = walker.length, Polyline(points, self.periods, self.estimate)
        return Searcher.answer(self, True)
