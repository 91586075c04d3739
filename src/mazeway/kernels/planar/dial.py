"""Dial's algorithm, for moves of one length that charge a whole cost below 128.

The first way into a cell is the cheapest. Here a cell's mark is its cost until it is touched,
and then a wall that holds the move: the search reads one array and not two, which matters most
on large mazes. There is a bucket for each total, so nothing is sorted.
"""

import cython
from cython.cimports.mazeway.kernels.general import marks, state
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import bits, grids, lists

from mazeway.kernels.support.board import UNLIMITED, Board


@cython.final
@cython.cclass
class Dial(MarkingSearcher):
    buckets: lists.Cells  # a ring of them, by total cost
    mask: cython.int
    touched: lists.Cells
    prices: lists.Cells

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.buckets = cython.cast(lists.Cells, lists.new_lists(self.scratch, state.WALL))
        self.touched = lists.new_cells(self.scratch)
        self.prices = lists.new_cells(self.scratch)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def build_tables(self) -> cython.void:
        grid, mark = self.grid, self.search.marks
        marks.mark_walls(self.search)
        costs, size = cython.cast(bits.Bytes, grid.costs), grid.size
        for cell in range(size):
            mark[cell] |= costs[cell]
        greatest = cython.cast(cython.int, grid.dearest / grid.lengths[0] + 0.5)
        self.mask = (2 << bits.highest_bit(greatest)) - 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, buckets, mask = self.search, self.buckets, self.mask
        start, goal = search.starts.items[0], search.goals.items[0]
        for i in range(mask + 1):
            buckets[i].size = 0
        lists.push(buckets, start)
        search.marks[start] = state.WALL
        state.record(search, start, state.QUEUED)
        total: cython.longlong = 0
        waiting: cython.Py_ssize_t = 1
        while search.marks[goal] < state.WALL:
            if not waiting:
                return False
            while not buckets[total & mask].size:
                total += 1
            if total * search.grid.lengths[0] > search.limit:
                search.clipped = True
                return False
            bucket = buckets + (total & mask)
            count, touched = self.expand(bucket), self.touched.items
            waiting, bucket.size = waiting + count - bucket.size, 0
            for i in range(count):
                lists.push(buckets + (total + self.prices.items[i] & mask), touched[i])
            if state.is_due(search) and self.must_stop():
                return False
        return marks.arrive(search, goal)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, bucket: lists.Cells) -> cython.Py_ssize_t:
        """List a bucket's new neighbours and their costs, and count them."""
        search, grid, mark, cells = self.search, self.grid, self.search.marks, bucket.items
        lists.reserve(self.touched, grid.moves * bucket.size)
        lists.reserve(self.prices, grid.moves * bucket.size)
        touched, prices, trace = self.touched.items, self.prices.items, search.trace
        width: cython.Py_ssize_t = grid.width
        tail: cython.Py_ssize_t = 0
        is_four: cython.bint = grid.moves == 4
        has_corners: cython.bint = grid.set_count
        for i in range(bucket.size):
            cell, first = cells[i], tail
            if is_four:  # which are new cannot be predicted, but of eight only about one is
                for move in range(4):
                    near = cell + width * grids.rows_of(move) + grids.cols_of(move)
                    old: cython.int = mark[near]
                    touched[tail], prices[tail] = near, old
                    mark[near] = state.WALL + 1 + move if old < state.WALL else old
                    tail += old < state.WALL
            else:
                legal = grids.legal_moves(grid, cell) if has_corners else 255
                for move in range(8):
                    near = cell + width * grids.rows_of(move) + grids.cols_of(move)
                    if mark[near] < state.WALL and legal >> move & 1:
                        touched[tail], prices[tail] = near, mark[near]
                        mark[near] = state.WALL + 1 + move
                        tail += 1
            if trace:
                state.record_expansion(search, state.START, cell, touched + first, tail - first)
        state.count_expanded(search, cells, bucket.size)
        return tail

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        search, grid = self.search, self.grid
        if search.explored > search.log_mask:
            self.build_tables()
            return
        _restore(search, search.starts.items[0])
        for i in range(search.explored):
            for move in range(grid.moves):
                _restore(search, search.log[i] + grid.offsets[move])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _restore(search: state.Search, cell: cython.int) -> cython.void:
    wall = bits.bit_at(search.grid.walls, cell) * state.WALL
    search.marks[cell] = wall | cython.cast(bits.Bytes, search.grid.costs)[cell]
