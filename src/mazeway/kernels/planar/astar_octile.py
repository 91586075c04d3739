"""A* for 8 moves on ground of one cost, from one start to one goal, with no heap and no distances.

A step raises f by one of a few amounts, its rise: 0 or five others under the default rules. Cells
are expanded in order of f, so those that are queued with the same rise are in order too. So each
rise has a plain queue, and the next cell is at the head of one of them. A rise of 0 uses a stack.

A cell's distance is final when it first leaves a queue. Only the moves in `pruning.onward_moves`
are tried, so few cells are queued twice.
"""

from functools import lru_cache
from itertools import product

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import marks, state
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.planar import lines
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, lists
from numpy.typing import NDArray

from mazeway.kernels.planar.pruning import AT_START, onward_moves, tie_broken
from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model.grid.heuristic import heuristic_planes
from mazeway.model.grid.moves import SQUARE

ROUND = cython.declare(cython.int, 64)
"""Expansions between checks that every queue has room."""

SAME_RISE = 2.0**-40
"""Rises this close differ only by rounding. `tie_broken` changes one by at least 2**-31."""

_SAME_RISE = cython.declare(cython.double, SAME_RISE)
_AT_START = cython.declare(cython.int, AT_START)


@cython.final
@cython.cclass
class OctileAStar(MarkingSearcher):
    count: cython.int
    queues: lists.Steps  # an array, with the stack first; a step's `cost` is f minus the start's f
    heads: bits.Ints
    rises: bits.Doubles
    queue_for: bits.Bytes
    onward: bits.Bytes
    nearest: cython.int  # the fewest moves, with no walls, from an expanded cell to the goal
    level: cython.double  # the key of the cells on the stack
    ceiling: cython.double  # the greatest key that may be within the limit

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        rises, queue_for = _queues(tie_broken(board))
        self.rises = arrays.doubles(self.keep(rises))
        self.queue_for = arrays.uint8s(self.keep(queue_for))
        self.onward = arrays.uint8s(self.keep(onward_moves(board.moves.corner_table)))
        self.count = len(rises)
        self.heads = arrays.ints(self.allocate(self.count, np.int32))
        self.queues = cython.cast(lists.Steps, lists.new_lists(self.scratch, self.count))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid = self.search, self.grid
        if self.mark_ends():
            return True
        start, goal = search.starts.items[0], search.goals.items[0]
        down = grids.row_of(grid, goal) - grids.row_of(grid, start)
        across = goal - start - down * grid.width
        least = grid.least * grids.span(grid.planes, down, across)
        whole: cython.double = max(down, -down, across, -across)
        self.nearest = cython.cast(cython.int, whole)
        # `tie_broken` changes a key by less than one step.
        self.level, self.ceiling = 0, (search.limit - least) / (grid.least * grid.lengths[0]) + 1
        for rise in range(self.count):
            self.queues[rise].size = self.heads[rise] = 0
        lists.reserve(self.queues, 1)
        first, self.queues.size = self.queues.items, 1
        first[0].cost, first[0].cell, first[0].move = 0, start, _AT_START
        while True:
            self.make_room()
            if not self.advance(goal):
                break
            if state.is_due(search):
                search.progress = 1 - self.nearest / whole
                if self.must_stop():
                    return False
        if search.marks[goal] & state.MOVE:
            return marks.arrive(search, goal)
        search.clipped = self.level < INFINITY
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def advance(self, goal: cython.int) -> cython.bint:
        """Expand a round of cells. Return False if the search is over."""
        search, grid, mark = self.search, self.grid, self.search.marks
        queues, level = self.queues, self.level
        goal_row, goal_col = grids.row_of(grid, goal), grids.col_of(grid, goal)
        for _ in range(ROUND):
            if not queues.size:
                if not self.next_level():
                    return False
                level = self.level
                continue
            queues.size -= 1
            entry = queues.items[queues.size]
            cell = entry.cell
            if mark[cell] & state.CLOSED:
                continue
            mark[cell] |= entry.move + 1 if entry.move < _AT_START else 0
            if cell == goal:
                return False
            mark[cell] |= state.CLOSED
            state.expand(search, cell)
            row = grids.row_of(grid, cell)
            down, across = goal_row - row, goal_col - cell + row * grid.width
            queue_for = self.queue_for + 8 * _bearing(down, across)
            self.nearest = min(self.nearest, max(down, -down, across, -across))
            moves: cython.int = self.onward[entry.move << 9 | lines.walls_around(grid, cell)]
            while moves:
                move = bits.lowest_bit(moves)
                moves &= moves - 1
                near, queue = cell + grid.offsets[move], queues + queue_for[move]
                entry.cost, entry.cell, entry.move = level + self.rises[queue_for[move]], near, move
                queue.items[queue.size] = entry
                queue.size += not mark[near] & state.CLOSED
                if search.trace and not mark[near] & state.CLOSED:
                    state.record(search, near, state.QUEUED)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def next_level(self) -> cython.bint:
        """Move the cells with the least key to the stack. Say whether that is within the limit."""
        queues, heads, mark = self.queues, self.heads, self.search.marks
        least = bits.bits_of(INFINITY)
        for rise in range(1, self.count):
            queues[rise].items[queues[rise].size].cost = INFINITY
            least = min(least, bits.bits_of(queues[rise].items[heads[rise]].cost))
        self.level = bits.from_bits(least)
        if self.level == INFINITY or self.level > self.ceiling:
            return False
        for rise in range(1, self.count):
            lists.reserve(queues, queues.size + queues[rise].size - heads[rise] + 8 * ROUND)
            entry, stack, size = queues[rise].items + heads[rise], queues.items, queues.size
            while entry[0].cost <= self.level + _SAME_RISE:
                stack[size] = entry[0]
                size += not mark[entry[0].cell] & state.CLOSED
                entry += 1
            heads[rise], queues.size = entry - queues[rise].items, size
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def make_room(self) -> cython.int:
        for rise in range(self.count):
            queue, head = self.queues + rise, self.heads[rise]
            if queue.capacity <= queue.size + 8 * ROUND:
                queue.size -= head
                self.heads[rise] = 0
                for i in range(queue.size):
                    queue.items[i] = queue.items[head + i]
                lists.reserve(queue, 2 * queue.size + 8 * ROUND + 1)
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bearing(down: cython.int, across: cython.int) -> cython.int:
    """Classify the direction to the goal, from 0 to 44. The class fixes each move's rise."""
    steeper = max(down, -down) - max(across, -across)
    quarter: cython.int = 3 * min(max(down, -1), 1) + min(max(across, -1), 1) + 4
    return 5 * quarter + min(max(steeper, -2), 2) + 2


@lru_cache
def _queues(lengths: tuple[float, ...]) -> tuple[NDArray[np.float64], NDArray[np.uint8]]:
    """Return the rises, least first, and for each bearing and move the queue for its rise."""
    planes, rises = heuristic_planes(SQUARE, lengths), np.zeros((45, 8))
    for down, across in product(range(-3, 4), repeat=2):
        before = (planes @ np.abs([down, across])).max()
        after = (planes @ np.abs(np.subtract((down, across), SQUARE)).T).max(axis=0)
        rises[_bearing(down, across)] = lengths + after - before
    rises[rises < SAME_RISE] = 0
    _, firsts, queue_for = np.unique(
        (rises.ravel() / SAME_RISE).round(), return_index=True, return_inverse=True
    )
    return rises.ravel()[firsts], queue_for.astype(np.uint8)
