"""Reduces a tile to a small graph that keeps every distance between its ports.

Each cell has a byte of exits: the set of moves that lead to a cell still in play. First the
needless cells are peeled away, those that no shortest route needs, such as the tip of a dead end.
Then each corridor that is left becomes an arc between the ports or junctions at its ends.
"""

from typing import Any, TypeAlias

import cython
import numpy as np
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, lists, terrain
from cython.cimports.mazeway.kernels.support.workspace import Workspace
from numpy.typing import NDArray

from mazeway.kernels.support.board import Board
from mazeway.model.grid.lattice import Indices

Table: TypeAlias = NDArray[np.uint8]

NODE = cython.declare(cython.int, 16)


@cython.final
@cython.cclass
class TileReducer(Workspace):
    """Reduces one board, once, and uses up `exits`.

    A cell's note holds the four diagonals among its first exits, and whether it is a `NODE`.
    `needless[note, exits]` says whether such a cell may go.
    """

    exits: bits.Bytes
    needless: bits.Bytes
    notes: bits.Bytes
    offsets: bits.Ints
    stack: lists.Cells

    def __init__(self, board: Board, exits: Table, needless: Table) -> None:
        super().__init__(board)
        self.exits = arrays.uint8s(self.keep(exits))
        self.needless = arrays.uint8s(self.keep(needless))
        self.notes = arrays.uint8s(self.keep(exits >> 4))
        # With four moves the board has no diagonals, but the exits do.
        self.offsets = arrays.ints(self.keep(board.lattice.with_rules(moves=8).offsets))
        self.stack = lists.new_cells(self.scratch)

    def reduce(self, ports: Indices, most: cython.int) -> tuple[Indices, NDArray[Any]] | None:
        """Return rows of `(from, to)` and their costs, or None if there are more than `most`."""
        ends, costs = np.empty((most, 2), np.int32), np.empty(most)
        end = arrays.ints(ends)
        cost = arrays.doubles(costs)
        nodes = lists.new_cells(self.scratch)
        lists.extend(nodes, arrays.ints(ports), len(ports))
        with cython.nogil:
            for i in range(nodes.size):
                self.notes[nodes.items[i]] |= NODE
            self.peel()
            count = self.trace_arcs(nodes, end, cost, most)
        return None if count > most else (ends[:count], costs[:count])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def peel(self) -> cython.int:
        exits, needless, notes, stack = self.exits, self.needless, self.notes, self.stack
        grid, offsets = self.grid, self.offsets
        for first in range(grid.size):
            if not needless[notes[first] << 8 | exits[first]]:
                continue
            cell: cython.int = first
            while True:
                moves: cython.int = exits[cell]
                if needless[notes[cell] << 8 | moves]:
                    exits[cell] = 0
                    while moves & moves - 1:
                        lists.push(stack, _close_exit(exits, offsets, cell, bits.lowest_bit(moves)))
                        moves &= moves - 1
                    cell = _close_exit(exits, offsets, cell, bits.lowest_bit(moves))
                elif stack.size:
                    cell = lists.pop(stack)
                else:
                    break
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def trace_arcs(
        self, nodes: lists.Cells, ends: bits.Ints, costs: bits.Doubles, most: cython.int
    ) -> cython.int:
        """Walk every corridor out of every node, and add the junctions met to the nodes."""
        exits, notes, grid = self.exits, self.notes, self.grid
        usable: cython.int = (1 << grid.moves) - 1
        count: cython.int = 0
        while nodes.size:
            node = lists.pop(nodes)
            untried: cython.int = exits[node] & usable
            while untried:
                onward: cython.int = untried & -untried
                untried ^= onward
                cell, cost = node, 0.0
                while True:
                    move = bits.lowest_bit(onward)
                    near = cell + grid.offsets[move]
                    cost += terrain.sloped_length(grid, cell, near, move) * grids.price(
                        grid, cell, near
                    )
                    cell, onward = near, exits[near] & usable & ~(1 << (move ^ 1))
                    if notes[cell] & NODE or not onward or onward & onward - 1:
                        break
                if cell == node:
                    continue
                if count == most:
                    return most + 1
                ends[2 * count], ends[2 * count + 1], costs[count] = node, cell, cost
                count += 1
                if not notes[cell] & NODE:
                    notes[cell] |= NODE
                    lists.push(nodes, cell)
        return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _close_exit(
    exits: bits.Bytes, offsets: bits.Ints, cell: cython.int, move: cython.int
) -> cython.int:
    """Take a cell out of a neighbour's exits, and return that neighbour."""
    near = cell + offsets[move]
    exits[near] &= ~(1 << (move ^ 1))
    return near
