"""Shortest distances on a graph that grows as tiles are read.

The nodes are the tiles' border cells, and the arcs are routes across tiles. A node is found by
hashing its `(row, col)` in the whole maze. It stores the least distance known so far, and a hop
back to its parent. A hop is `4 * node + colour`, where the colour says which of the up to four
tiles around the cell was crossed. Node 0 and arc 0 mean "none".
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.support import arrays, bits, heap, lists, pools
from cython.cimports.mazeway.kernels.tiles import records
from numpy.typing import NDArray

from mazeway.kernels.support.board import UNLIMITED
from mazeway.model.grid.lattice import Indices

Distances: TypeAlias = NDArray[np.float64]

MAX_ITEMS = 2**29
"""The limit on nodes, so that a hop fits in an int32. Arcs have the same limit."""

_NODE = np.dtype([("distance", np.float64), ("back", np.int32), ("first_arc", np.int32)])
_ARC = np.dtype([("cost", np.float64), ("hop", np.int32), ("next_arc", np.int32)])
_CELL = np.dtype((np.int32, 2))
_HASH_FACTOR = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


@cython.final
@cython.cclass
class Network:
    """The graph. `zeros(length, dtype)` allocates its tables. Raises OverflowError when full."""

    zeros: Any
    node_table: Any
    cell_table: Any
    arc_table: Any
    slot_table: Any
    nodes: records.Nodes
    arcs: records.TileArcs
    cells: bits.Ints
    slots: bits.Ints
    node_count: cython.int
    arc_count: cython.int
    slot_bits: cython.int
    memory: pools.Memory
    frontier: lists.Entries
    improved: lists.Cells

    def __init__(self, zeros: Callable[[int, Any], NDArray[Any]]) -> None:
        self.zeros = zeros
        self.memory = pools.new_memory(UNLIMITED)
        self.frontier, self.improved = lists.new_entries(self.memory), lists.new_cells(self.memory)
        self.node_table, self.cell_table = np.zeros(1, _NODE), np.zeros(1, _CELL)
        self.arc_table = np.zeros(1, _ARC)
        self.node_count = self.arc_count = 1
        self.make_room(1, 1)
        self.nodes[0].distance = INFINITY

    def __dealloc__(self) -> None:
        pools.release(self.memory)

    def start_at(self, cells: Indices, distances: Distances) -> None:
        """Make these cells sources, with these initial distances."""
        self.make_room(len(cells), 0)
        cell = arrays.ints(cells)
        distance = arrays.doubles(distances)
        for i in range(len(cells)):
            self.relax(self.node_at(cell + 2 * i), distance[i], 0)

    def distances(self, cells: Indices) -> Distances:
        """Return the least distance known for each cell, or inf."""
        result = np.empty(len(cells))
        cell = arrays.ints(cells)
        distance = arrays.doubles(result)
        for i in range(len(cells)):
            distance[i] = self.nodes[self.slots[self.slot_of(cell + 2 * i)]].distance
        return result

    def join(self, pairs: Indices, costs: Distances, colour: cython.int) -> None:
        """Add an arc for each pair of cells, shaped `(n, 2, 2)`."""
        self.make_room(2 * len(pairs), len(pairs))
        pair = arrays.ints(pairs)
        cost = arrays.doubles(costs)
        for i in range(len(pairs)):
            tail, head = self.node_at(pair + 4 * i), self.node_at(pair + 4 * i + 2)
            arc = self.arcs + self.arc_count
            arc[0].cost, arc[0].hop = cost[i], 4 * head + colour
            arc[0].next_arc, self.nodes[tail].first_arc = self.nodes[tail].first_arc, self.arc_count
            self.arc_count += 1
            self.relax(head, self.nodes[tail].distance + cost[i], 4 * tail + colour)

    def offer(self, pairs: Indices, distances: Distances, colour: cython.int) -> None:
        """Record that the second cell of each pair has this distance, via the first."""
        self.make_room(2 * len(pairs), 0)
        pair = arrays.ints(pairs)
        distance = arrays.doubles(distances)
        for i in range(len(pairs)):
            tail, head = self.node_at(pair + 4 * i), self.node_at(pair + 4 * i + 2)
            self.relax(head, distance[i], 4 * tail + colour)

    def propagate(self) -> tuple[Indices, Distances, Indices]:
        """Run Dijkstra's algorithm from the nodes that have improved since the last call.

        Return the improved cells, their distances, and the colour of the tile each was reached
        through.
        """
        nodes, arcs = self.nodes, self.arcs
        self.improved.size = 0
        with cython.nogil:
            while self.frontier.size:
                least = heap.pop(self.frontier)
                if least.key > nodes[least.cell].distance:
                    continue
                lists.push(self.improved, least.cell)
                arc = nodes[least.cell].first_arc
                while arc:
                    hop = arcs[arc].hop
                    self.relax(hop >> 2, least.key + arcs[arc].cost, 4 * least.cell + (hop & 3))
                    arc = arcs[arc].next_arc
        return self.as_arrays(self.improved)

    def trail(self, goal: Indices, seam: cython.int) -> tuple[Indices, Distances, Indices]:
        """Return the start, the cells where the route changes tile, and `goal`, like `propagate`.

        If `seam` is not 0, that column repeats column 0, and a hop between the two counts as a
        change.
        """
        node = self.slots[self.slot_of(arrays.ints(goal))]
        colour: cython.int = -1
        self.improved.size = 0
        while node:
            back = self.nodes[node].back
            here, there = self.cells + 2 * node, self.cells + 2 * (back >> 2)
            crosses = seam > 0 and here[0] == there[0] and abs(here[1] - there[1]) == seam
            if back & 3 != colour or not back or crosses:
                lists.push(self.improved, node)
            node, colour = back >> 2, -1 if crosses else back & 3
        lists.reverse(self.improved)
        return self.as_arrays(self.improved)

    def origins(self, cells: Indices) -> Indices:
        """Return the source that each cell was reached from.

        This compresses the paths, so later calls are fast, but `trail` can no longer be used.
        """
        nodes, found = self.nodes, np.empty(len(cells), np.int32)
        cell = arrays.ints(cells)
        origin = arrays.ints(found)
        for i in range(len(cells)):
            node = first = self.slots[self.slot_of(cell + 2 * i)]
            while nodes[first].back:
                first = nodes[first].back >> 2
            while node != first:
                onward, nodes[node].back = nodes[node].back >> 2, 4 * first
                node = onward
            origin[i] = first
        starts: Indices = self.cell_table.take(found, 0)
        return starts

    @cython.cfunc
    def as_arrays(self, nodes: lists.Cells) -> tuple[Any, Any, Any]:
        numbers = np.empty(nodes.size, np.int32)
        number = arrays.ints(numbers)
        for i in range(nodes.size):
            number[i] = nodes.items[i]
        rows = self.node_table.take(numbers)
        return self.cell_table.take(numbers, 0), rows["distance"], rows["back"] & 3

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def relax(self, node: cython.int, distance: cython.double, back: cython.int) -> cython.int:
        if distance < self.nodes[node].distance:
            self.nodes[node].distance, self.nodes[node].back = distance, back
            heap.push(self.frontier, distance, node)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slot_of(self, cell: bits.Ints) -> cython.int:
        """Return the slot that holds a cell's node, or the empty one where it belongs."""
        mixed: cython.ulonglong = cython.cast(cython.ulonglong, cell[0]) * _HASH_FACTOR
        mixed = ((mixed ^ mixed >> 32) + cell[1]) * _HASH_FACTOR
        slot = cython.cast(cython.int, mixed >> 64 - self.slot_bits)
        while self.slots[slot]:
            held = self.cells + 2 * self.slots[slot]
            if held[0] == cell[0] and held[1] == cell[1]:
                break
            slot = slot + 1 & (1 << self.slot_bits) - 1
        return slot

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def node_at(self, cell: bits.Ints) -> cython.int:
        """Return a cell's node, and create it if it is new."""
        slot = self.slot_of(cell)
        if not self.slots[slot]:
            node = self.slots[slot] = self.node_count
            self.node_count += 1
            self.cells[2 * node], self.cells[2 * node + 1] = cell[0], cell[1]
            self.nodes[node].distance = INFINITY
        return self.slots[slot]

    @cython.cfunc
    def make_room(self, nodes: object, arcs: object) -> None:
        self.arc_table = _grown(self.zeros, self.arc_table, _ARC, self.arc_count, arcs)
        self.node_table = _grown(self.zeros, self.node_table, _NODE, self.node_count, nodes)
        self.cell_table = _grown(self.zeros, self.cell_table, _CELL, self.node_count, nodes)
        self.arcs = cython.cast(
            records.TileArcs, arrays.records(self.arc_table, cython.sizeof(records.TileArc))
        )
        self.nodes = cython.cast(
            records.Nodes, arrays.records(self.node_table, cython.sizeof(records.Node))
        )
        self.cells = arrays.ints(self.cell_table)
        slot_bits = len(self.node_table).bit_length()
        if slot_bits != self.slot_bits:
            self.slot_table = None
            self.slot_table = self.zeros(1 << slot_bits, np.int32)
            self.slots = arrays.ints(self.slot_table)
            self.slot_bits = slot_bits
            for node in range(1, self.node_count):
                self.slots[self.slot_of(self.cells + 2 * node)] = node


def _grown(zeros: Any, table: Any, dtype: Any, used: Any, more: Any) -> Any:
    """Return a table with room for more items. Its length is a power of two."""
    if used + more <= len(table):
        return table
    if used + more > MAX_ITEMS:
        raise OverflowError
    larger = zeros(1 << (used + more - 1).bit_length(), dtype)
    larger[:used] = table[:used]
    return larger
