"""Finds the subgoals of a maze without costs: the cells where a wall can force a route to turn.

Between any two cells, some shortest route goes from subgoal to subgoal, each in direct sight of the
one before (Uras, Koenig and Hernandez, 2013). That holds for 4 and 8 moves, for every corner rule
and for any step lengths; only the set of subgoals differs. `contraction` adds the arcs.
"""

import cython
import numpy as np
from cython.cimports.mazeway.kernels.index import graphs
from cython.cimports.mazeway.kernels.planar import lines
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, interrupts
from cython.cimports.mazeway.kernels.support.workspace import Workspace
from numpy.typing import NDArray

from mazeway.kernels.planar.pruning import tie_broken, turning_points
from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model.grid.heuristic import heuristic_planes

_NODE = np.dtype("i4, i4, i4, i4, i4")


@cython.cclass
class Subgoals(Workspace):
    """Owns the graph that all queries share. Too many subgoals raise OverflowError."""

    def __init__(self, board: Board, max_size: int, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.graph = graph = graphs.new_graph(self.scratch)
        lengths = tie_broken(board)
        graph.planes = arrays.doubles(self.keep(heuristic_planes(board.moves.steps, lengths)))
        graph.down, graph.across = lengths[grids.DOWN], lengths[grids.RIGHT]
        self.mark(turning_points(board.moves.corner_table, len(lengths)))
        if graph.size > max_size:
            raise OverflowError
        self.place()

    def __len__(self) -> int:
        return self.graph.size

    @cython.cfunc
    @cython.exceptval(-1)
    def mark(self, turning: NDArray[np.uint8]) -> cython.int:
        """Find and count the subgoals."""
        grid, graph = self.grid, self.graph
        turns = arrays.uint8s(turning)
        walls, count = cython.cast(bits.Words, grid.walls), (grid.size + 63) // 64
        graph.before = arrays.ints(self.allocate(count, np.int32))
        with cython.nogil:
            graph.subgoals = lines.new_bits(self.scratch, grid, 0)
            for i in range(count):
                unseen = ~walls[i]
                while unseen:
                    bit = bits.lowest_bit(unseen)
                    unseen &= unseen - 1
                    found: cython.ulonglong = turns[lines.walls_around(grid, 64 * i + bit)]
                    graph.subgoals[i] |= found << bit
                graph.before[i] = graph.size
                graph.size += bits.count_bits(graph.subgoals[i])
                interrupts.tick(self.interrupt, 64)
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def place(self) -> cython.int:
        """Make the nodes, and the bits of the cells at which a scan stops."""
        grid, graph = self.grid, self.graph
        walls = cython.cast(bits.Words, grid.walls)
        nodes = arrays.records(self.allocate(graph.size + 1, _NODE), cython.sizeof(graphs.NodeData))
        graph.nodes = node = cython.cast(graphs.Node, nodes)
        graph.numbers = arrays.ints(self.allocate(graph.size, np.int32))
        with cython.nogil:
            for i in range(graph.size):
                graph.numbers[i] = i
            graph.stops = stops = lines.new_stops(self.scratch, grid)
            by_row = lines.new_bits(self.scratch, grid, 0)
            by_column = lines.new_bits(self.scratch, grid, 0)
            stops.bits[grids.LEFT] = stops.bits[grids.RIGHT] = by_row
            stops.bits[grids.UP] = stops.bits[grids.DOWN] = by_column
            for i in range((grid.size + 63) // 64):
                unseen = graph.subgoals[i]
                by_row[i] = walls[i] | unseen
                while unseen:
                    cell: cython.int = 64 * i + bits.lowest_bit(unseen)
                    unseen &= unseen - 1
                    node[0].row, node[0].col = grids.row_of(grid, cell), grids.col_of(grid, cell)
                    node += 1
            lines.transpose(by_row, by_column, grid.width, stops.height)
        return 0
