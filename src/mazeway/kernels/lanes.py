"""A* for 8 moves on ground of one cost, from one start to one goal, with no heap and no distances.

A step raises f by one of a few amounts: 0 or five others under the default rules. Cells leave in
order of f, so those queued with the same rise are in order too: each rise has a plain queue, its
lane, and the next cell is at the head of one of them. A rise of 0 goes on a stack. The first time
that a cell comes out is final, and only the moves in `turns.onward_moves` are tried, so few cells
are queued twice.
"""

from functools import lru_cache
from itertools import product

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels import (
    arrays,
    bits,
    core,
    estimates,
    grids,
    lines,
    lists,
    marks,
)
from cython.cimports.mazeway.kernels.marking import MarkingSearcher
from numpy.typing import NDArray

from mazeway.kernels.board import MOVES, Board
from mazeway.kernels.searcher import UNLIMITED
from mazeway.kernels.turns import AT_START, onward_moves, tie_broken

ROUND = cython.declare(cython.int, 64)
"""Expansions between checks that every lane has room."""

_AT_START = cython.declare(cython.int, AT_START)


@cython.final
@cython.cclass
class Lanes(MarkingSearcher):
    count: cython.int
    lanes: lists.Entries  # an array, with the stack first; a key is f less the start's
    heads: bits.Ints
    rises: bits.Doubles
    lane_for: bits.Bytes
    onward: bits.Bytes
    level: cython.double  # the key of the cells on the stack
    ceiling: cython.double  # the greatest key that may be within the limit

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        rises, lane_for = _lanes(tie_broken(board))
        onward = onward_moves(board.legal)
        self.tables += rises, lane_for, onward
        self.rises = cython.cast(bits.Doubles, bits.data(rises))
        self.lane_for = cython.cast(bits.Bytes, bits.data(lane_for))
        self.onward = cython.cast(bits.Bytes, bits.data(onward))
        self.count = len(rises)
        self.heads = cython.cast(bits.Ints, self.table(self.count, np.int32))
        self.lanes = arrays.new_lists(self.search.memory, self.count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid = self.search, self.search.grid
        if self.mark_ends():
            return True
        start, goal = search.starts.items[0], search.goals.items[0]
        least = estimates.remaining(estimates.toward_goals(search, grid.least), grid, start)
        # A nudged diagonal moves a key by less than a step.
        self.level, self.ceiling = 0, (search.limit - least) / (grid.least * grid.lengths[0]) + 1
        for lane in range(self.count):
            arrays.at(self.lanes, lane).size = self.heads[lane] = 0
        lists.append(self.lanes, 0, start)
        self.lanes.items[0].spare = _AT_START
        while True:
            self.make_room()
            if not self.advance(goal):
                break
            core.poll(search)
        if search.marks[goal] & core.MOVE:
            return marks.arrive(search, goal)
        search.clipped = self.level < INFINITY
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def advance(self, goal: cython.int) -> cython.bint:
        """Expand a round of cells, and say whether the search goes on."""
        search, grid, mark = self.search, self.search.grid, self.search.marks
        lanes, heads, level = self.lanes, self.heads, self.level
        goal_row, goal_col = grids.row_of(grid, goal), grids.col_of(grid, goal)
        for _ in range(ROUND):
            if lanes.size:
                lanes.size -= 1
                entry = lanes.items[lanes.size]
            else:
                level = INFINITY
                lane: cython.int = 0
                for other in range(1, self.count):
                    queue = arrays.at(lanes, other)
                    key = queue.items[heads[other]].key if heads[other] < queue.size else INFINITY
                    lane = other if key < level else lane
                    level = min(level, key)
                self.level = level
                if not lane or level > self.ceiling:
                    return False
                entry = arrays.at(lanes, lane).items[heads[lane]]
                heads[lane] += 1
            cell = entry.cell
            if mark[cell] & core.CLOSED:
                continue
            mark[cell] |= (entry.spare + 1) % (_AT_START + 1)
            if cell == goal:
                return False
            mark[cell] |= core.CLOSED
            core.expand(search, cell)
            row = grids.row_of(grid, cell)
            lane_for = self.lane_for + 8 * _bearing(
                goal_row - row, goal_col - cell + row * grid.width
            )
            moves: cython.int = self.onward[entry.spare << 9 | lines.walls_around(grid, cell)]
            while moves:
                move = bits.lowest_bit(moves)
                moves &= moves - 1
                near, queue = cell + grid.offsets[move], arrays.at(lanes, lane_for[move])
                entry.key, entry.cell, entry.spare = level + self.rises[lane_for[move]], near, move
                queue.items[queue.size] = entry
                queue.size += not mark[near] & core.CLOSED
                if search.trace and not mark[near] & core.CLOSED:
                    core.record(search, near, core.QUEUED)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def make_room(self) -> cython.int:
        for lane in range(self.count):
            queue, head = arrays.at(self.lanes, lane), self.heads[lane]
            if queue.capacity <= queue.size + 8 * ROUND:
                queue.size -= head
                self.heads[lane] = 0
                for i in range(queue.size):
                    queue.items[i] = queue.items[head + i]
                lists.reserve(queue, 2 * queue.size + 8 * ROUND + 1)
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bearing(down: cython.int, across: cython.int) -> cython.int:
    """Number, below 45, all that a step's rise depends on in the way to the goal."""
    steeper = max(down, -down) - max(across, -across)
    quarter: cython.int = 3 * min(max(down, -1), 1) + min(max(across, -1), 1) + 4
    return 5 * quarter + min(max(steeper, -2), 2) + 2


@lru_cache
def _lanes(lengths: tuple[float, ...]) -> tuple[NDArray[np.float64], NDArray[np.uint8]]:
    """Return the rises, least first, and for each bearing and move the lane of its rise."""

    def steps(down: int, across: int) -> NDArray[np.intp]:
        diagonals = min(abs(down), abs(across))
        return np.array([abs(down) - diagonals, abs(across) - diagonals, diagonals])

    extra = np.zeros((45, 8, 3), np.intp)
    for down, across, (move, (rows, cols)) in product(range(-3, 4), range(-3, 4), enumerate(MOVES)):
        detour = steps(rows, cols) + steps(down - rows, across - cols)
        extra[_bearing(down, across), move] = detour - steps(down, across)
    rises, lane_for = np.unique(extra.reshape(-1, 3) @ lengths[:6:2], return_inverse=True)
    return rises.astype(float), lane_for.astype(np.uint8)
