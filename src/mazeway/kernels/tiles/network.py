"""Shortest distances on a graph that grows as tiles are read.

The nodes are the tiles' border cells, and the arcs are routes across tiles. A node is found by
hashing its coordinates in the whole maze. It stores the least distance known so far, and a hop
back to its parent. A hop is `node << axes | colour`, where the colour says which of the tiles
around the cell was crossed. Node 0 and arc 0 mean "none".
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

_NODE = np.dtype([("distance", np.float64), ("back", np.int32), ("first_arc", np.int32)])
_ARC = np.dtype([("cost", np.float64), ("hop", np.int32), ("next_arc", np.int32)])
_HASH_FACTOR = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


@cython.final
@cython.cclass
class Network:
    """The graph. `zeros(length, dtype)` allocates its tables.

    It raises OverflowError when a hop would not fit in an int32.
    """

    axes: cython.int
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
    stops: lists.Cells

    def __init__(self, axes: int, zeros: Callable[[int, Any], NDArray[Any]]) -> None:
        self.axes, self.zeros = axes, zeros
        self.memory = pools.new_memory(UNLIMITED)
        self.frontier, self.improved = lists.new_entries(self.memory), lists.new_cells(self.memory)
        self.stops = lists.new_cells(self.memory)
        self.node_table, self.cell_table = np.zeros(1, _NODE), np.zeros((1, axes), np.int32)
        self.arc_table = np.zeros(1, _ARC)
        self.node_count = self.arc_count = 1
        self.make_room(1, 1)
        self.nodes[0].distance = INFINITY

    def __dealloc__(self) -> None:
        pools.release(self.memory)

    def __reduce__(self) -> tuple[Any, ...]:
        nodes = slice(self.node_count)
        tables = self.node_table[nodes], self.cell_table[nodes], self.arc_table[: self.arc_count]
        return Network, (self.axes, self.zeros), tables

    def __setstate__(self, tables: tuple[Any, ...]) -> None:
        self.node_table, self.cell_table, self.arc_table = map(np.array, tables)
        self.node_count, self.arc_count = len(self.node_table), len(self.arc_table)
        self.slot_bits = 0
        self.make_room(0, 0)

    @property
    def nbytes(self) -> int:
        return int(self.node_table.nbytes + self.cell_table.nbytes + self.arc_table.nbytes)

    def start_at(self, cells: Indices, distances: Distances) -> None:
        """Make these cells sources, with these initial distances."""
        self.make_room(len(cells), 0)
        cell = arrays.ints(cells)
        distance = arrays.doubles(distances)
        for i in range(len(cells)):
            self.relax(self.node_at(cell + self.axes * i), distance[i], 0)

    def distances(self, cells: Indices) -> Distances:
        """Return the least distance known for each cell, or inf."""
        result = np.empty(len(cells))
        cell = arrays.ints(cells)
        distance = arrays.doubles(result)
        for i in range(len(cells)):
            distance[i] = self.nodes[self.slots[self.slot_of(cell + self.axes * i)]].distance
        return result

    def join(self, pairs: Indices, costs: Distances, colour: cython.int) -> None:
        """Add an arc for each pair of cells, shaped `(n, 2, axes)`."""
        self.make_room(2 * len(pairs), len(pairs))
        pairs, costs = _aligned(pairs), _aligned(costs)
        pair = arrays.ints(pairs)
        cost = arrays.doubles(costs)
        for i in range(len(pairs)):
            tail = self.node_at(pair + self.axes * 2 * i)
            head = self.node_at(pair + self.axes * (2 * i + 1))
            arc = self.arcs + self.arc_count
            arc[0].cost, arc[0].hop = cost[i], head << self.axes | colour
            arc[0].next_arc, self.nodes[tail].first_arc = self.nodes[tail].first_arc, self.arc_count
            self.arc_count += 1
            self.relax(head, self.nodes[tail].distance + cost[i], tail << self.axes | colour)

    def offer(self, pairs: Indices, distances: Distances, colour: cython.int) -> None:
        """Record that the second cell of each pair has this distance, via the first."""
        self.make_room(2 * len(pairs), 0)
        pairs, distances = _aligned(pairs), _aligned(distances)
        pair = arrays.ints(pairs)
        distance = arrays.doubles(distances)
        for i in range(len(pairs)):
            tail = self.node_at(pair + self.axes * 2 * i)
            head = self.node_at(pair + self.axes * (2 * i + 1))
            self.relax(head, distance[i], tail << self.axes | colour)

    def propagate(self) -> tuple[Indices, Distances, Indices]:
        """Run Dijkstra's algorithm from the nodes that have improved since the last call.

        Return the improved cells, their distances, and the colour of the tile each was reached
        through.
        """
        with cython.nogil:
            self.settle(0)
        return self.as_arrays(self.improved)

    def route(self, start: Indices, goal: Indices) -> tuple[Indices, Distances, Indices]:
        """Return the `trail` between two cells of a network with no sources, and leave it so."""
        start, goal = _aligned(start), _aligned(goal)
        self.relax(self.slots[self.slot_of(arrays.ints(start))], 0, 0)
        self.settle(self.slots[self.slot_of(arrays.ints(goal))])
        found = self.trail(goal, 0)
        for i in range(self.improved.size):
            self.nodes[self.improved.items[i]].distance = INFINITY
        while self.frontier.size:
            self.nodes[heap.pop(self.frontier).cell].distance = INFINITY
        return found

    def trail(self, goal: Indices, seam: cython.int) -> tuple[Indices, Distances, Indices]:
        """Return the start, the cells where the route changes tile, and `goal`, like `propagate`.

        If `seam` is not 0, columns that far apart are the same, and a hop between them counts as
        a change.
        """
        node = self.slots[self.slot_of(arrays.ints(goal))]
        colour: cython.int = -1
        self.stops.size = 0
        while node:
            back = self.nodes[node].back
            here, there = self.cell_of(node), self.cell_of(back >> self.axes)
            crosses = seam > 0 and here[0] == there[0] and abs(here[1] - there[1]) == seam
            through = back & (1 << self.axes) - 1
            if through != colour or not back or crosses:
                lists.push(self.stops, node)
            node, colour = back >> self.axes, -1 if crosses else through
        lists.reverse(self.stops)
        return self.as_arrays(self.stops)

    def origins(self, cells: Indices) -> Indices:
        """Return the source that each cell was reached from.

        This compresses the paths, so later calls are fast, but `trail` can no longer be used.
        """
        nodes, found = self.nodes, np.empty(len(cells), np.int32)
        cell = arrays.ints(cells)
        origin = arrays.ints(found)
        for i in range(len(cells)):
            node = first = self.slots[self.slot_of(cell + self.axes * i)]
            while nodes[first].back:
                first = nodes[first].back >> self.axes
            while node != first:
                onward, nodes[node].back = nodes[node].back >> self.axes, first << self.axes
                node = onward
            origin[i] = first
        starts: Indices = self.cell_table.take(found, 0)
        return starts

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def settle(self, last: cython.int) -> cython.int:
        """Empty the frontier into `improved`, or stop after the node `last`."""
        nodes, arcs, axes = self.nodes, self.arcs, self.axes
        self.improved.size = 0
        while self.frontier.size:
            least = heap.pop(self.frontier)
            if least.key > nodes[least.cell].distance:
                continue
            lists.push(self.improved, least.cell)
            if least.cell == last:
                break
            arc = nodes[least.cell].first_arc
            while arc:
                hop = arcs[arc].hop
                back = least.cell << axes | hop & (1 << axes) - 1
                self.relax(hop >> axes, least.key + arcs[arc].cost, back)
                arc = arcs[arc].next_arc
        return 0

    @cython.cfunc
    def as_arrays(self, nodes: lists.Cells) -> tuple[Any, Any, Any]:
        numbers = arrays.copy_of(nodes)
        rows = self.node_table.take(numbers)
        colours = rows["back"] & (1 << self.axes) - 1
        return self.cell_table.take(numbers, 0), rows["distance"], colours

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def cell_of(self, node: cython.Py_ssize_t) -> bits.Ints:
        return self.cells + self.axes * node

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
        mixed: cython.ulonglong = 0
        for axis in range(self.axes):
            mixed = ((mixed ^ mixed >> 32) + cell[axis]) * _HASH_FACTOR
        last = self.axes - 1
        slot = cython.cast(cython.int, mixed >> 64 - self.slot_bits)
        while self.slots[slot]:
            held = self.cell_of(self.slots[slot])
            if held[0] == cell[0] and held[1] == cell[1] and held[last] == cell[last]:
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
            for axis in range(self.axes):
                self.cell_of(node)[axis] = cell[axis]
            self.nodes[node].distance = INFINITY
        return self.slots[slot]

    @cython.cfunc
    def make_room(self, nodes: Any, arcs: Any) -> None:
        if max(self.node_count + nodes, self.arc_count + arcs) > 1 << 31 - self.axes:
            raise OverflowError
        self.arc_table = _grown(self.zeros, self.arc_table, self.arc_count, arcs)
        self.node_table = _grown(self.zeros, self.node_table, self.node_count, nodes)
        self.cell_table = _grown(self.zeros, self.cell_table, self.node_count, nodes)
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
                self.slots[self.slot_of(self.cell_of(node))] = node


def follow_moves(start: Indices, moves: bytes) -> Indices:
    """Return the cells that some moves lead through. A move has a signed byte for each axis."""
    axes: cython.Py_ssize_t = len(start)
    count: cython.Py_ssize_t = len(moves)
    cells = np.empty((count // axes, axes), np.int32)
    first, cell = arrays.ints(start), arrays.ints(cells)
    move = arrays.uint8s(np.frombuffer(moves, np.uint8))
    for axis in range(axes):
        at, i = first[axis], axis
        while i < count:
            at += (move[i] ^ 128) - 128
            cell[i] = at
            i += axes
    return cells


def _aligned(array: Any) -> Any:
    """An array that came from another process may begin at any byte of a message."""
    return np.require(array, requirements=["C", "A"])


def _grown(zeros: Any, table: Any, used: Any, more: Any) -> Any:
    """Return a table with room for more items. Its length is a power of two."""
    if used + more <= len(table):
        return table
    larger = zeros(1 << (used + more - 1).bit_length(), np.dtype((table.dtype, table.shape[1:])))
    larger[:used] = table[:used]
    return larger
