"""Depth-first search on an explicit stack: plain, guided, and iterative deepening.

The stack is the route so far. Under a bound on the moves, a cell first entered the long way round
would hide routes that fit, so the search keeps each cell's least depth and enters it again
whenever it comes by a shorter way.
"""

import cython
from cython.cimports.mazeway.kernels import bits, core, estimates, lists, marks
from cython.cimports.mazeway.kernels.marking import MarkingSearcher

from mazeway.kernels.board import Board
from mazeway.kernels.searcher import UNLIMITED

CLOCKWISE = cython.declare(cython.int, 0x47562130)
"""The order of trying moves, from the last digit: up, right, down, left, then the diagonals."""


@cython.cclass
class Dfs(MarkingSearcher):
    stack: lists.Cells
    depths: bits.Ints
    guide: estimates.Estimate
    guided: cython.bint
    reached: cython.int

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.stack = lists.new_cells(self.search.memory)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        return self.mark_ends() or self.descend(self.search.max_moves, False)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def descend(self, bound: cython.int, prove: cython.bint) -> cython.bint:
        """Search within `bound` moves. To `prove` a route, run on with a bound just below it."""
        search, stack, grid = self.search, self.stack, self.search.grid
        bounded: cython.bint = prove or bound < grid.size
        if bounded and not self.depths:
            with cython.gil:
                self.depths = cython.cast(bits.Ints, self.table(grid.size, "int32"))
        self.guide = estimates.toward_goals(search, 1)
        self.reached = 0
        for i in range(search.starts.size):
            stack.size = 0
            lists.push(stack, search.starts.items[i])
            core.expand(search, search.starts.items[i])
            while stack.size:
                cell, depth = stack.items[stack.size - 1], cython.cast(cython.int, stack.size)
                moves = self.ways_on(cell, depth, bounded)
                if depth > bound or not moves:
                    search.clipped |= moves != 0
                    core.record(search, lists.pop(stack), core.BACKED_OUT)
                    continue
                near = self.enter(cell, self.choose(cell, moves), depth, bounded)
                if search.marks[near] & core.GOAL:
                    search.route.size = 0
                    lists.extend(search.route, stack.items, stack.size)
                    if not prove:
                        return True
                    bound = depth - 1
                core.poll(search)
        return search.route.size > 0

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def ways_on(self, cell: cython.int, depth: cython.int, bounded: cython.bint) -> cython.int:
        """Return the set of moves to cells that are new or, under a bound, were reached deeper."""
        grid, mark = self.search.grid, self.search.marks
        moves: cython.int = marks.exits(grid, mark, cell, core.START if bounded else core.REACHED)
        for move in range(grid.moves if bounded else 0):
            near = cell + grid.offsets[move]
            moves &= ~(((mark[near] & core.MOVE != 0) & (self.depths[near] <= depth)) << move)
        return moves

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, cell: cython.int, moves: cython.int) -> cython.int:
        """Return the first move clockwise or, if guided, the one that ends nearest the goal."""
        grid = self.search.grid
        best, least = -1, 0.0
        for turn in range(grid.moves):
            move = CLOCKWISE >> 4 * turn & 7
            if moves >> move & 1:
                if not self.guided:
                    return move
                left = estimates.remaining(self.guide, grid, cell + grid.offsets[move])
                if best < 0 or left < least:
                    best, least = move, left
        return best

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def enter(
        self, cell: cython.int, move: cython.int, depth: cython.int, bounded: cython.bint
    ) -> cython.int:
        search = self.search
        near = cell + search.grid.offsets[move]
        self.reached += not search.marks[near] & core.MOVE
        marks.set_move(search.marks, near, move)
        if bounded:
            self.depths[near] = depth
        lists.push(self.stack, near)
        core.record(search, near, core.QUEUED)
        core.expand(search, near)
        return near


@cython.cclass
class GuidedDfs(Dfs):
    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.guided = True


@cython.cclass
class Iddfs(Dfs):
    """Doubles the bound, so that all the rounds together take about as long as the last two."""

    BYTES_PER_CELL = 5.0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search = self.search
        bound: cython.longlong = 1
        reached_before = -1
        while not self.mark_ends():
            search.clipped = False
            if self.descend(min(bound, search.max_moves), True):
                break
            # A round that reaches nothing new has seen everything, even if it met the bound.
            search.clipped &= self.reached != reached_before
            if not search.clipped or bound >= search.max_moves:
                return False
            bound, reached_before = 2 * bound, self.reached
            self.wipe()
            core.record(search, search.starts.items[0], core.RESTARTED)
        return True
