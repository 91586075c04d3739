"""Folds a tile to a small graph that keeps every distance between its ports.

Each cell has a byte of links: the set of moves that lead to a cell still in play. First the spare
cells are peeled away, those that no shortest route needs, such as the tip of a dead end. Then
each corridor that is left becomes an arc between the ports or junctions at its ends.
"""

from typing import Any, TypeAlias

import cython
import numpy as np
from cython.cimports.mazeway.kernels import bits, grids, lists
from cython.cimports.mazeway.kernels.searcher import Searcher
from numpy.typing import NDArray

from mazeway.kernels.board import Board
from mazeway.kernels.searcher import Indices

Table: TypeAlias = NDArray[np.uint8]

NODE = cython.declare(cython.int, 16)


@cython.final
@cython.cclass
class Folder(Searcher):
    """Folds one board, once, and uses up `links`.

    A cell's note holds the four diagonals among its first links, and whether it is a `NODE`.
    `spare[note, links]` says whether such a cell may go.
    """

    links: bits.Bytes
    spare: bits.Bytes
    notes: bits.Bytes
    stack: lists.Cells

    def __init__(self, board: Board, links: Table, spare: Table) -> None:
        super().__init__(board)
        notes = links >> 4
        self.tables += [links, spare, notes]
        self.links = cython.cast(bits.Bytes, bits.data(links))
        self.spare = cython.cast(bits.Bytes, bits.data(spare))
        self.notes = cython.cast(bits.Bytes, bits.data(notes))
        self.stack = lists.new_cells(self.search.memory)

    def fold(self, ports: Indices, most: cython.int) -> tuple[Indices, NDArray[Any]] | None:
        """Return rows of `(from, to)` and their costs, or None if there are more than `most`."""
        ends, costs = np.empty((most, 2), np.int32), np.empty(most)
        end = cython.cast(bits.Ints, bits.data(ends))
        cost = cython.cast(bits.Doubles, bits.data(costs))
        nodes = self.search.starts
        lists.extend(nodes, cython.cast(bits.Ints, bits.data(ports)), len(ports))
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
        links, spare, notes, stack = self.links, self.spare, self.notes, self.stack
        grid = self.search.grid
        width = grid.width
        steps = cython.cast(bits.Ints, grid.offsets)
        # With four moves the table has no diagonals, but the links do.
        steps[4], steps[5], steps[6], steps[7] = -width - 1, width + 1, 1 - width, width - 1
        for first in range(grid.size):
            if not spare[notes[first] << 8 | links[first]]:
                continue
            cell: cython.int = first
            while True:
                moves: cython.int = links[cell]
                if spare[notes[cell] << 8 | moves]:
                    links[cell] = 0
                    while moves & moves - 1:
                        lists.push(stack, _unlink(links, steps, cell, bits.lowest_bit(moves)))
                        moves &= moves - 1
                    cell = _unlink(links, steps, cell, bits.lowest_bit(moves))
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
        links, notes, grid = self.links, self.notes, self.search.grid
        usable: cython.int = (1 << grid.moves) - 1
        count: cython.int = 0
        while nodes.size:
            node = lists.pop(nodes)
            exits: cython.int = links[node] & usable
            while exits:
                onward: cython.int = exits & -exits
                exits ^= onward
                cell, cost = node, 0.0
                while True:
                    move = bits.lowest_bit(onward)
                    near = cell + grid.offsets[move]
                    cost += grid.lengths[move] * grids.price(grid, cell, near)
                    cell, onward = near, links[near] & usable & ~(1 << (move ^ 1))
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
def _unlink(links: bits.Bytes, steps: bits.Ints, cell: cython.int, move: cython.int) -> cython.int:
    """Take a cell out of a neighbour's links, and return that neighbour."""
    near = cell + steps[move]
    links[near] &= ~(1 << (move ^ 1))
    return near
