"""Jump point search, for 8 moves on ground of one cost, with no cutting of corners.

It is A* that queues only the cells where a shortest route may have to turn, and jumps over the
rest (Harabor and Grastien, 2011 and 2014). For each straight move one bit a cell says "stop here":
at a wall, just past a wall's corner, or at a goal. So a straight jump reads 64 cells a word, and a
diagonal one makes two straight jumps from each of its cells. A long jump is cut short and queued,
to be continued if the search gets that far. So a short query on a large open map stays quick.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import heuristics, state
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.planar import lines
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, heap, lists, visits

from mazeway.kernels.planar.pruning import AT_START, onward_moves
from mazeway.kernels.support.board import UNLIMITED, Board

DIAGONAL_REACH = cython.declare(cython.int, 32)
"""The most steps in a diagonal jump."""

POLL_EVERY = cython.declare(cython.int, 1024)
"""Expansions between checks for Ctrl-C. It is small, as one expansion may scan a hundred rows."""

_AT_START = cython.declare(cython.int, AT_START)
_EXPANDED = cython.declare(cython.int, -1)


@cython.final
@cython.cclass
class Jps(Searcher):
    stops: lines.Stops
    goals: bits.Words
    goal_stops: lists.Cells  # for each goal, the moves that stop there only because it is a goal
    avoided_stops: lists.Cells  # a list for each straight move: the stops that `avoid` adds
    onward: bits.Bytes
    reached: visits.Visits
    frontier: lists.Entries
    heuristic: heuristics.Heuristic
    reach: cython.int  # the most steps in a straight jump

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        grid, pool, self.poll_every = self.grid, self.scratch, POLL_EVERY
        self.onward = arrays.uint8s(self.keep(onward_moves(board.moves.corner_table)))
        self.heuristic = heuristics.new_heuristic(self.uncounted)
        self.goal_stops, self.frontier = lists.new_cells(pool), lists.new_entries(pool)
        self.avoided_stops = cython.cast(lists.Cells, lists.new_lists(pool, 4))
        self.reached, self.stops = visits.new_visits(pool), lines.new_stops(pool, grid)
        with cython.nogil:
            for move in range(4):
                self.stops.bits[move] = lines.new_bits(pool, grid, 0)
            self.goals = lines.new_bits(pool, grid, max(grid.width, self.stops.height))
            self.build_tables()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def build_tables(self) -> cython.void:
        _find_stops(self.grid, self.stops, self.goals)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def update_tables(self, cells: bits.Ints, count: cython.Py_ssize_t) -> cython.int:
        """Add stops at each cell and just past its corners. A needless stop does no harm."""
        grid, height = self.grid, self.stops.height
        for move in range(4):
            stops, added = self.stops.bits[move], self.avoided_stops + move
            lists.reserve(added, added.size + 3 * count + 1)
            beside, ahead = height if move < 2 else grid.width, 1 if move & 1 else -1
            tail = added.items + added.size
            for i in range(count):
                index = lines.transposed(self.stops, grid, cells[i]) if move < 2 else cells[i]
                tail += _add_stop(stops, index, tail)
                tail += _add_stop(stops, index + ahead - beside, tail)
                tail += _add_stop(stops, index + ahead + beside, tail)
            added.size = tail - added.items
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def restore_tables(self, cells: bits.Ints, count: cython.Py_ssize_t) -> cython.int:
        for move in range(4):
            stops, added = self.stops.bits[move], self.avoided_stops + move
            for i in range(added.size):
                _flip(stops, added.items[i])
            added.size = 0
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid, frontier = self.search, self.grid, self.frontier
        heuristics.aim(self.heuristic, search, grid.least)
        for i in range(search.goals.size):
            lists.push(self.goal_stops, self.moves_past(search.goals.items[i]))
            self.flip_goal(search.goals.items[i], self.goal_stops.items[i])
        for i in range(search.starts.size):
            self.queue(search.starts.items[i], 0, 0, _AT_START)
        while frontier.size:
            least = heap.pop(frontier)
            here = self.reached.items[least.cell]
            if here.move == _EXPANDED:
                continue
            if bits.is_set(self.goals, here.cell):
                return self.write_route(least.cell)
            self.reached.items[least.cell].move = _EXPANDED
            state.expand(search, here.cell)
            self.reach = 64 + cython.cast(cython.int, min(least.key / grid.cheapest, 1e6))
            transposed = lines.transposed(self.stops, grid, here.cell)
            moves = self.onward[here.move << 9 | lines.walls_around(grid, here.cell)]
            for move in range(4):
                if moves >> move & 1:
                    self.jump(least.cell, here.cell, transposed, here.cost, move)
            for move in range(4, 8):
                if moves >> move & 1:
                    self.jump_diagonally(least.cell, here.cell, transposed, here.cost, move)
            if state.is_due(search) and self.must_stop():
                return False
        return False

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def jump(
        self,
        parent: cython.int,
        cell: cython.int,
        transposed: cython.int,
        cost: cython.double,
        move: cython.int,
    ) -> cython.int:
        grid = self.grid
        count = lines.scan(
            self.stops.bits[move], transposed if move < 2 else cell, move & 1, self.reach
        )
        cell += count * grid.offsets[move]
        if bits.bit_at(grid.walls, cell):
            return 0
        return self.queue(cell, cost + count * grid.least * grid.lengths[move], parent, move)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def jump_diagonally(
        self,
        parent: cython.int,
        cell: cython.int,
        transposed: cython.int,
        cost: cython.double,
        move: cython.int,
    ) -> cython.int:
        grid = self.grid
        down, across = grids.rows_of(move), grids.cols_of(move)
        vertical: cython.int = grids.DOWN if down > 0 else grids.UP
        horizontal: cython.int = grids.RIGHT if across > 0 else grids.LEFT
        for count in range(1, DIAGONAL_REACH + 1):
            cell += grid.offsets[move]
            transposed += across * self.stops.height + down
            so_far = cost + count * grid.dearest
            if count == DIAGONAL_REACH or bits.is_set(self.goals, cell):
                return self.queue(cell, so_far, parent, move)
            self.jump(parent, cell, transposed, so_far, vertical)
            self.jump(parent, cell, transposed, so_far, horizontal)
            if (
                bits.bit_at(grid.walls, cell + across)
                | bits.bit_at(grid.walls, cell + grid.offsets[vertical])
                | bits.bit_at(grid.walls, cell + grid.offsets[move])
            ):
                break
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def queue(
        self, cell: cython.int, cost: cython.double, parent: cython.int, move: cython.int
    ) -> cython.int:
        search = self.search
        number = visits.visit(self.reached, cell, INFINITY)
        there = self.reached.items + number
        if cost * state.ROUNDING >= there[0].cost:
            return 0
        total = cost + heuristics.remaining(self.heuristic, search.grid, cell)
        if total > search.limit:
            search.clipped = True
            return 0
        there[0].cost, there[0].parent, there[0].move = cost, parent, move
        heap.push(self.frontier, total, number)
        return state.record(search, cell, state.QUEUED)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def write_route(self, number: cython.int) -> cython.bint:
        route, reached = self.search.route, self.reached.items
        lists.push(route, reached[number].cell)
        while reached[number].parent:
            number = reached[number].parent
            lines.draw(route, self.grid, reached[number].cell, False)
        lists.reverse(route)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves_past(self, cell: cython.int) -> cython.int:
        """Return the set of straight moves that would jump past a cell."""
        transposed = lines.transposed(self.stops, self.grid, cell)
        moves: cython.int = 0
        for move in range(4):
            index = transposed if move < 2 else cell
            moves |= (not bits.is_set(self.stops.bits[move], index)) << move
        return moves

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def flip_goal(self, cell: cython.int, moves: cython.int) -> cython.void:
        """Set or clear a goal, and its stops for these moves."""
        transposed = lines.transposed(self.stops, self.grid, cell)
        _flip(self.goals, cell)
        for move in range(4):
            if moves >> move & 1:
                _flip(self.stops.bits[move], transposed if move < 2 else cell)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        for i in range(self.goal_stops.size):
            self.flip_goal(self.search.goals.items[i], self.goal_stops.items[i])
        self.goal_stops.size = self.frontier.size = 0
        visits.forget(self.reached)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find_stops(grid: grids.Grid, stops: lines.Stops, work: bits.Words) -> cython.void:
    """Fill in the stops. `work` holds the walls meanwhile, and is left clear."""
    walls, count = cython.cast(bits.Words, grid.walls), grid.size // 64 + 2
    lines.transpose(walls, work, grid.width, stops.height)
    _stops_along_lines(work, stops.height, count - 1, stops.bits[grids.UP], stops.bits[grids.DOWN])
    for i in range(count):
        work[i] = walls[i]
    _stops_along_lines(work, grid.width, count - 1, stops.bits[grids.LEFT], stops.bits[grids.RIGHT])
    for i in range(count):
        work[i] = 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _stops_along_lines(
    walls: bits.Words, width: cython.int, count: cython.int, back: bits.Words, forth: bits.Words
) -> cython.void:
    """Stop at a wall, and where a line on either side opens after a wall."""
    for i in range(count):
        here = walls + i
        above, below = ~bits.word_from(here, -width), ~bits.word_from(here, width)
        back[i] = here[0] | (
            above & bits.word_from(here, 1 - width) | below & bits.word_from(here, width + 1)
        )
        forth[i] = here[0] | (
            above & bits.word_from(here, -1 - width) | below & bits.word_from(here, width - 1)
        )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _flip(words: bits.Words, index: cython.int) -> cython.void:
    words[index >> 6] ^= cython.cast(cython.ulonglong, 1) << (index & 63)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_stop(stops: bits.Words, index: cython.int, note: bits.Ints) -> cython.bint:
    """Set a bit and write its index to `note`, with no branch. Return True if it was clear."""
    was_clear: cython.bint = not bits.is_set(stops, index)
    stops[index >> 6] |= cython.cast(cython.ulonglong, 1) << (index & 63)
    note[0] = index
    return was_clear
