"""Reduce a tile to a small graph that preserves all the distances between its ports.

Ports are the cells where a route can leave the tile. Each cell has a byte of exits: a bit for each
move to a cell that has not been removed. First, the cells that no shortest route needs are removed,
such as the tips of dead ends. Then each remaining corridor becomes an arc between the ports or
junctions at its ends.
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
    """Reduces one board, once, and overwrites `exits`.

    A cell's flags hold its four original diagonal exits, and the bit `NODE`. The table
    `needless[flags, exits]` says whether a cell can be removed.
    """

    exits: bits.Bytes
    needless: bits.Bytes
    flags: bits.Bytes
    offsets: bits.Ints
    stack: lists.Cells

    def __init__(self, board: Board, exits: Table, needless: Table) -> None:
        super().__init__(board)
        self.exits = arrays.uint8s(self.keep(exits))
        self.needless = arrays.uint8s(self.keep(needless))
        self.flags = arrays.uint8s(self.keep(exits >> 4))
        # With four moves the board has no diagonals, but the exits do.
        self.offsets = arrays.ints(self.keep(board.lattice.with_rules(moves=8).offsets))
        self.stack = lists.new_cells(self.scratch)

    def reduce(self, ports: Indices, max_arcs: cython.int) -> tuple[Indices, NDArray[Any]] | None:
        """Return the arcs as rows of `(from, to)` and their costs, or None if too many."""
        ends, costs = np.empty((max_arcs, 2), np.int32), np.empty(max_arcs)
        end = arrays.ints(ends)
        cost = arrays.doubles(costs)
        nodes = lists.new_cells(self.scratch)
        lists.extend(nodes, arrays.ints(ports), len(ports))
        with cython.nogil:
            for i in range(nodes.size):
                self.flags[nodes.items[i]] |= NODE
            self.remove_needless()
            count = self.trace_arcs(nodes, end, cost, max_arcs)
        return None if count > max_arcs else (ends[:count], costs[:count])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def remove_needless(self) -> cython.int:
        exits, needless, flags, stack = self.exits, self.needless, self.flags, self.stack
        grid, offsets = self.grid, self.offsets
        for first in range(grid.size):
            if not needless[flags[first] << 8 | exits[first]]:
                continue
            cell: cython.int = first
            while True:
                moves: cython.int = exits[cell]
                if needless[flags[cell] << 8 | moves]:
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
        self, nodes: lists.Cells, ends: bits.Ints, costs: bits.Doubles, max_arcs: cython.int
    ) -> cython.int:
        """Follow every corridor from every node. The junctions that are found become nodes too."""
        exits, flags, grid = self.exits, self.flags, self.grid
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
                    length = terrain.sloped_length(grid, cell, near, move)
                    cost += length * grids.price(grid, cell, near)
                    cell, onward = near, exits[near] & usable & ~(1 << (move ^ 1))
                    if flags[cell] & NODE or not onward or onward & onward - 1:
                        break
                if cell == node:
                    continue
                if count == max_arcs:
                    return max_arcs + 1
                ends[2 * count], ends[2 * count + 1], costs[count] = node, cell, cost
                count += 1
                if not flags[cell] & NODE:
                    flags[cell] |= NODE
                    lists.push(nodes, cell)
        return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _close_exit(
    exits: bits.Bytes, offsets: bits.Ints, cell: cython.int, move: cython.int
) -> cython.int:
    """Remove a cell from a neighbour's exits, and return that neighbour."""
    near = cell + offsets[move]
    exits[near] &= ~(1 << (move ^ 1))
    return near
