"""The base of every kernel that works on a board: its memory, and a flag that stops it."""

from functools import lru_cache
from typing import Any

import cython
import numpy as np
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.mazeway.kernels.support import arrays, grids, interrupts, pools
from numpy.typing import NDArray

from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model.grid.moves import MoveTable
from mazeway.model.grid.slopes import SLOPES


@cython.cclass
class Workspace:
    """A board in C, and scratch memory within `memory` bytes that is freed with the object."""

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        self.board = board
        self.arrays: list[Any] = []
        self.scratch, self.uncounted = pools.new_memory(memory), pools.new_memory(UNLIMITED)
        self.interrupt = cython.cast(
            interrupts.Interrupt,
            pools.zeroed(self.uncounted, cython.sizeof(interrupts.InterruptData)),
        )
        self.grid = self.describe(board)

    def __dealloc__(self) -> None:
        pools.release(self.scratch)
        pools.release(self.uncounted)

    @property
    def memory(self) -> int:
        """The bytes of scratch memory held."""
        return self.scratch.used

    def halt(self) -> None:
        """From any thread, end the running work and all later work.

        A search then has the status HALTED, and other work raises InterruptedError.
        """
        interrupts.set_halted(self.interrupt, True)

    @cython.cfunc
    def keep(self, array: Any) -> Any:
        """Keep an array alive for as long as the kernel points into it."""
        self.arrays.append(array)
        return array

    @cython.cfunc
    def allocate(self, count: cython.Py_ssize_t, dtype: Any) -> Any:
        """Allocate zeros through NumPy, which asks for huge pages where the system has them."""
        pools.spend(self.scratch, count * np.dtype(dtype).itemsize)
        return self.keep(np.zeros(count, dtype))

    @cython.cfunc
    def describe(self, board: Any) -> grids.Grid:
        grid = cython.cast(grids.Grid, pools.zeroed(self.uncounted, cython.sizeof(grids.GridData)))
        _describe_lattice(self, grid, board.lattice, board.backward)
        grid.walls, grid.least = arrays.uint8s(board.walls), board.least
        if board.costs is not None:
            grid.cost_size = board.costs.itemsize
            grid.costs = arrays.items(board.costs, grid.cost_size, b"Bfd")
        grid.planar, grid.leave, grid.enter = board.is_square_2d, 1 - board.enter, board.enter
        grid.cheapest, grid.dearest = board.cheapest, board.dearest
        grid.least_price, grid.most_steps = board.least_price, grid.moves
        grid.square = board.lattice.rules.moves in (4, 8) and board.allowed is None
        grid.simple = (
            not grid.set_count and board.allowed is None and grid.moves <= grids.MOVES_IN_MARK
        )
        grid.has_plain_steps = grid.first_crossing == grid.moves and (
            board.arcs is None and board.step_costs is None and not board.on_terrain
        )
        if grid.planar:
            return grid
        _describe_runs(grid, self.uncounted)
        if grid.set_count:
            grid.beside = arrays.ints(self.keep(_beside(board.moves)))
        if board.allowed is not None:
            grid.allowed = arrays.uint8s(board.allowed)
        if board.step_costs is not None:
            grid.step_costs = arrays.doubles(board.step_costs)
        if board.arcs is not None:
            _describe_arcs(grid, self.keep(_by_tail(board)))
        if board.on_terrain:
            least = SLOPES[board.slope].least if board.slope else 1
            _describe_terrain(self, grid, board, least * board.lattice.least_lengths)
        if board.turn:
            grid.turns = arrays.doubles(self.keep(board.turn * board.moves.angles))
        return grid


@cython.cfunc
def _describe_lattice(
    owner: Workspace, grid: grids.Grid, lattice: Any, backward: cython.bint
) -> None:
    """The owner keeps each table: when two threads fill a cached property, one result is lost."""
    moves = lattice.moves
    grid.size, grid.axes, grid.moves = lattice.size, len(lattice.shape), len(moves.rows)
    for axis in range(grid.axes):
        grid.strides[axis], grid.margins[axis] = lattice.strides[axis], lattice.margins[axis]
        grid.periods[axis] = min(lattice.periods[axis], 2**31 - 1)
    grid.width = grid.strides[grid.axes - 2]
    grid.width_shift = shift = 31 + lattice.strides[grid.axes - 2].bit_length()
    grid.per_width = (1 << shift) // lattice.strides[grid.axes - 2] + 1
    grid.hexagon_axis, grid.hexagon_shift = moves.hexagons or (0, 0)
    tables, grid.backward = arrays.ints(owner.keep(lattice.offset_tables)), backward
    grid.ahead = tables + 2 * grid.moves * backward
    grid.behind = tables + 2 * grid.moves * (not backward)
    grid.planes, grid.plane_count = arrays.doubles(owner.keep(moves.planes)), len(moves.planes)
    grid.vectors = arrays.ints(owner.keep(moves.vectors_and_zero))
    grid.ranks = arrays.ints(owner.keep(moves.ranks))
    grid.set_count, grid.first_crossing = moves.most_sets, moves.first_crossing
    lengths, table = moves.lengths, moves.corner_table
    for move in range(grid.moves):
        grid.offsets[move], grid.lengths[move] = grid.ahead[move], lengths[move]
    for walls in range(16):
        grid.corner_table[walls] = table[walls]


@cython.cfunc
def _describe_runs(grid: grids.Grid, memory: pools.Memory) -> None:
    """Sort the moves into runs. Each begins with the least offset that no run has yet."""
    size = (2 * grid.moves + 1) * cython.sizeof(grids.MoveRun)
    grid.runs = cython.cast(grids.MoveRuns, pools.zeroed(memory, size))
    count: cython.int = 0
    for group in range(2 * ((grid.moves + 31) // 32)):
        first = group // 2 * 32
        offsets, moves = grid.ahead + group % 2 * grid.moves + first, min(32, grid.moves - first)
        begin: cython.int = -INT_MAX
        while True:
            least: cython.int = INT_MAX
            for move in range(moves):
                least = min(least, offsets[move]) if offsets[move] >= begin else least
            if least == INT_MAX:
                break
            run, count, begin = grid.runs + count, count + 1, least + 3
            run.offset = least
            for move in range(moves):
                for pattern in range(8 if least <= offsets[move] < begin else 0):
                    run.moves[pattern] |= (
                        cython.cast(cython.ulonglong, pattern >> offsets[move] - least & 1) << move
                    )
        grid.first_runs[group + 1] = count


@cython.cfunc
def _describe_terrain(owner: Workspace, grid: grids.Grid, board: Any, bounds: Any) -> None:
    grid.on_terrain, grid.terrain.bounds = True, arrays.doubles(owner.keep(bounds))
    if knots := board.lattice.knots:
        grid.terrain.lengths = arrays.doubles(owner.keep(knots.table))
        grid.terrain.knots_across = knots.table.shape[1]
        grid.terrain.row_shift, grid.terrain.col_shift = knots.shifts
        first = board.lattice.metric.halves(np.negative(board.lattice.margins))
        grid.terrain.top, grid.terrain.left = first.tolist()
        steps = (-board.moves.vectors if board.backward else board.moves.vectors).tolist()
        for move in range(grid.moves):
            grid.terrain.downs[move], grid.terrain.acrosses[move] = steps[move]
    if board.heights is not None:
        grid.terrain.height_size = board.heights.itemsize
        grid.terrain.heights = arrays.items(board.heights, grid.terrain.height_size, b"fd")
        grid.terrain.tobler = board.slope == "tobler"


@cython.cfunc
def _describe_arcs(grid: grids.Grid, table: Any) -> None:
    tails, before, firsts, heads, headings, costs, lengths = table
    grid.arcs.tails, grid.arcs.before = arrays.words(tails), arrays.ints(before)
    grid.arcs.firsts, grid.arcs.heads = arrays.ints(firsts), arrays.ints(heads)
    grid.arcs.headings, grid.arcs.costs = arrays.ints(headings), arrays.doubles(costs)
    grid.arcs.lengths, grid.arcs.count = arrays.doubles(lengths), len(heads)
    grid.most_steps += np.diff(firsts).max()


def _by_tail(board: Any) -> tuple[NDArray[Any], ...]:
    """Return the arrays of an `ArcTable`."""
    tails, heads, costs, lengths, headings = board.arcs
    if board.backward:
        tails, heads = heads, tails
    order = np.argsort(tails, kind="stable")
    cells, firsts = np.unique(tails[order], return_index=True)
    marked = np.zeros_like(board.walls)
    np.bitwise_or.at(marked, cells >> 3, (1 << (cells & 7)).astype(np.uint8))
    counts = np.bitwise_count(marked.view(np.uint64))
    before = counts.cumsum(dtype=np.int32) - counts
    firsts = np.append(firsts, len(tails)).astype(np.int32)
    return marked, before, firsts, heads[order], headings[order], costs[order], lengths[order]


@lru_cache
def _beside(moves: MoveTable) -> NDArray[np.int32]:
    """Repeat each move's sets to fill its row. A move with none has the empty set."""
    return np.array([np.resize(sets or 0, moves.most_sets) for sets in moves.beside], np.int32)
