"""A* for steps of equal cost in a volume, among hexagons or with any other small set of moves.

Count the heuristic in whole steps. A step then raises f by 0, 1 or 2, so three lists replace the
heap. A cell's moves that raise f by 0 are made at once. The others wait, as a bit mask, until the
search reaches their f (partial expansion: Felner and others, 2012). So the first way to a cell is
the shortest, and there is no table of distances: only a bit for each cell, and a log of the steps.
"""

from functools import lru_cache
from itertools import product

import cython
import numpy as np
from cython.cimports.mazeway.kernels.general import heuristics, state, steps
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, lists
from numpy.typing import NDArray

from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model.grid.moves import MoveTable

MAX_MOVES, MAX_AXES = 32, 3
"""A set of moves must fit an int, and the loop over the axes is written out."""

PARTS = cython.declare(cython.int, 12)
"""The heuristic's weights are whole numbers of these parts of a step. Halves, thirds and quarters
are exact, and any other weight is rounded down."""


@cython.final
@cython.cclass
class ThreeLevels(Searcher):
    reached: bits.Bytes  # a bit for each cell
    log: lists.Cells  # pairs of a cell and its parent, in the order in which they were reached
    stack: lists.Cells  # the cells of the current f that are still to be expanded
    next_level: lists.Cells  # pairs of a cell and its moves that lead to f + 1
    last_level: lists.Cells  # the same for f + 2
    plane_count: cython.int
    planes: bits.Ints  # this table and the next are those of `_heuristic_tables`
    moves_within: bits.Ints
    sums: bits.Words  # of each plane, for the cell that `steps_left` was last asked about
    goal: heuristics.Heuristic
    nearest: cython.longlong  # the least heuristic of an expanded cell

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.reached = arrays.uint8s(self.allocate(board.size // 8 + 8, np.uint8))
        self.log, self.stack = lists.new_cells(self.scratch), lists.new_cells(self.scratch)
        self.next_level = lists.new_cells(self.scratch)
        self.last_level = lists.new_cells(self.scratch)
        planes, moves_within = self.keep(_heuristic_tables(board.moves))
        self.planes, self.plane_count = arrays.ints(planes), len(planes)
        self.moves_within = arrays.ints(moves_within)
        self.sums = arrays.words(self.allocate(8 * len(planes), np.uint8))
        self.goal = heuristics.new_heuristic(self.uncounted)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, stack = self.search, self.stack
        start, goal = search.starts.items[0], search.goals.items[0]
        heuristics.aim(self.goal, search, 1)
        stack.size = self.next_level.size = self.last_level.size = 0
        lists.push(stack, start)
        lists.push_pair(self.log, start, 0)
        bits.set_bit(self.reached, start)
        whole = level = self.nearest = self.steps_left(start)
        while stack.size or self.next_level.size or self.last_level.size:
            if stack.size and level > search.max_moves:
                search.clipped = True
                return False
            while stack.size and not bits.bit_at(self.reached, goal):
                if state.is_due(search):
                    search.progress = 1 - cython.cast(cython.double, self.nearest) / max(whole, 1)
                    if self.must_stop():
                        return False
                self.expand(lists.pop(stack))
            if bits.bit_at(self.reached, goal):
                return self.write_route(goal)
            self.begin_next_level()
            level += 1
        return False

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, cell: cython.int) -> cython.int:
        self.search.explored += 1
        moves = self.new_moves(cell)
        if not moves:
            return 0
        left = self.steps_left(cell)
        self.nearest = min(self.nearest, left)
        nearer, no_farther = moves, moves
        for plane in range(self.plane_count):
            slack = min(PARTS * left - cython.cast(cython.longlong, self.sums[plane]), 2 * PARTS)
            within = self.moves_within + 2 * (plane * (2 * PARTS + 1) + slack)
            nearer &= within[0]
            no_farther &= within[1]
        _postpone(self.next_level, cell, no_farther & ~nearer)
        _postpone(self.last_level, cell, moves & ~no_farther)
        return self.make_moves(cell, nearer)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def new_moves(self, cell: cython.int) -> cython.uint:
        """Return the set of the legal moves to cells that have not been reached."""
        grid = self.grid
        parity = grids.parity(grid, cell)
        moves: cython.uint = (cython.cast(cython.longlong, 1) << grid.moves) - 1
        for i in range(grid.first_runs[parity], grid.first_runs[parity + 1]):
            first = cell + grid.runs[i].offset
            taken = bits.three_bits(grid.walls, first) | bits.three_bits(self.reached, first)
            moves &= ~grid.runs[i].moves[taken]
        walls = grids.moves_onto(grid, grid.walls, cell, parity) if grid.set_count else 0
        unchecked: cython.uint = moves if walls or grid.allowed else 0
        while unchecked:
            move = bits.lowest_bit(unchecked)
            unchecked &= unchecked - 1
            near = cell + grids.offsets_at(grid, cell)[move]
            is_legal: cython.uint = steps.has_room(grid, move, walls)
            is_legal &= steps.is_allowed(grid, cell, near, move)
            moves ^= (1 - is_legal) << move
        return moves

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def make_moves(self, cell: cython.int, moves: cython.uint) -> cython.int:
        """Put the cells that these moves lead to on the stack, with the straight moves on top."""
        stack, log, offsets = self.stack, self.log, grids.offsets_at(self.grid, cell)
        while moves:
            move = bits.highest_bit(moves)
            moves ^= cython.cast(cython.uint, 1) << move
            bits.set_bit(self.reached, near := cell + offsets[move])
            lists.push(stack, near)
            lists.push_pair(log, near, cell)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def begin_next_level(self) -> cython.int:
        """Make the moves that waited for it, where their cells have still not been reached."""
        grid, waiting = self.grid, self.next_level
        for i in range(0, waiting.size, 2):
            cell, moves = waiting.items[i], waiting.items[i + 1]
            taken = grids.moves_onto(grid, self.reached, cell, grids.parity(grid, cell))
            self.make_moves(cell, moves & ~taken)
        waiting.size = 0
        self.next_level, self.last_level = self.last_level, waiting
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def steps_left(self, cell: cython.int) -> cython.longlong:
        """Return a cell's heuristic, and fill `sums`."""
        place, goal, planes, sums = self.goal.place, self.goal.low, self.planes, self.sums
        heuristics.find_place(self.grid, cell, place)
        x: cython.longlong = place[0] - goal[0]
        y: cython.longlong = place[1] - goal[1]
        z: cython.longlong = place[2] - goal[2]
        greatest: cython.longlong = 0
        for plane in range(self.plane_count):
            weights = planes + 3 * plane
            sums[plane] = total = weights[0] * x + weights[1] * y + weights[2] * z
            greatest = max(greatest, total)
        return (greatest + PARTS - 1) // PARTS

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def write_route(self, cell: cython.int) -> cython.bint:
        """A cell's parent is earlier in the log, so one pass backward finds the whole route."""
        log = self.log.items
        for i in range(self.log.size - 2, -1, -2):
            if log[i] == cell:
                lists.push(self.search.route, cell)
                cell = log[i + 1]
        lists.reverse(self.search.route)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        reached, log = self.reached, self.log.items
        for i in range(0, self.log.size, 2):
            reached[log[i] >> 3] = 0
        self.log.size = 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def _postpone(level: lists.Cells, cell: cython.int, moves: cython.uint) -> cython.int:
    """Add a cell's moves to a later level, unless there are none. This needs no branch."""
    lists.push_pair(level, cell, moves)
    level.size -= 2 * (moves == 0)
    return 0


@lru_cache
def _heuristic_tables(moves: MoveTable) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return the heuristic's planes with every choice of signs, and the moves within each.

    A cell's heuristic is the greatest of the planes' sums, rounded up to whole steps. A plane's
    slack is how many parts its sum is below that. For each plane and slack there are two sets of
    moves: those after which its sum is a whole step below the heuristic, and those after which it
    is not above.
    """
    weights = np.floor(PARTS * moves.planes / moves.lengths[0] + 1e-9).astype(int)
    axes = weights.shape[1]
    signed = {tuple(row * signs) for row in weights for signs in product((1, -1), repeat=axes)}
    planes = np.array(sorted(signed - {(0,) * axes} or signed), np.int32)
    room = np.arange(2 * PARTS + 1)[:, None] - (PARTS, 0)
    fits = (planes @ moves.vectors.T)[:, None, None, :] <= room[..., None]
    within = (fits @ (1 << np.arange(len(moves)))).astype(np.uint32).view(np.int32)
    return np.pad(planes, ((0, 0), (0, MAX_AXES - axes))), within
