"""Builds a contraction hierarchy (Geisberger and others, 2008) on a graph of subgoals.

Nodes are removed one by one, the least important first. If the only shortest way between two of a
node's neighbours led through it, a shortcut arc is added between them. A node keeps the arcs that
it had when it was removed, so they all lead up, to nodes that were removed later.

The last nodes are the slowest to remove, so they stay joined to each other, as the core. The core
also holds any node with too many arcs, and all that remain when the limit on work is reached.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.index import directions, graphs, sight
from cython.cimports.mazeway.kernels.index.subgoals import Subgoals
from cython.cimports.mazeway.kernels.planar import lines
from cython.cimports.mazeway.kernels.support import (
    arrays,
    bits,
    grids,
    heap,
    interrupts,
    lists,
    pools,
)
from cython.cimports.mazeway.kernels.support.workspace import Workspace

from mazeway.kernels.support.board import UNLIMITED

MAX_ARCS = cython.declare(cython.int, 250)
"""A node with more arcs stays in the core: the time to evaluate it grows as their cube."""

TIE = cython.declare(cython.double, 1 + 1e-14)
"""Lengths within this factor count as equal, since they differ only by rounding."""

_REMOVED = cython.declare(cython.int, -1)
_ARC = np.dtype("f8, i4, i4")


@cython.final
@cython.cclass
class Contraction(Workspace):
    """The scratch memory for contracting one graph. Work is counted in arcs looked at."""

    subgoals: Subgoals
    graph: graphs.Graph
    arcs: lists.Arcs  # an array, with a list for each node
    levels: bits.Ints  # for each node, the longest chain of removed nodes below it
    removed: lists.Cells
    queue: lists.Entries
    shortcuts: lists.Entries  # the length and one end of each shortcut that `importance` listed
    other_ends: lists.Cells
    distance: bits.Doubles  # set by `find_witnesses` at the `touched` nodes; inf elsewhere
    touched: lists.Cells
    arrivals: bits.Ints  # for each node, as in `graphs.Node`
    turns: bits.Ints  # a cache of `taut_arrivals`, by the walls around a cell and the direction

    def __init__(self, subgoals: Subgoals, memory: int = UNLIMITED) -> None:
        super().__init__(subgoals.board, memory)
        self.subgoals, self.graph, pool = subgoals, subgoals.graph, self.scratch
        self.arcs = cython.cast(lists.Arcs, lists.new_lists(pool, self.graph.size))
        self.levels = arrays.ints(self.allocate(self.graph.size, np.int32))
        self.arrivals = arrays.ints(self.allocate(self.graph.size, np.int32))
        self.turns = arrays.ints(self.allocate(512 * directions.DIRECTIONS, np.int32))
        self.distance = arrays.doubles(self.allocate(self.graph.size, float))
        self.shortcuts, self.queue = lists.new_entries(pool), lists.new_entries(pool)
        self.other_ends = lists.new_cells(pool)
        self.removed, self.touched = lists.new_cells(pool), lists.new_cells(pool)

    def connect(self, max_pairs: cython.longlong) -> None:
        """Join the subgoals in sight of each other. Too many pairs raise OverflowError."""
        grid, graph = self.grid, self.graph
        seen = lists.new_cells(self.scratch)
        with cython.nogil:
            for node in range(graph.size):
                cell, source = graphs.cell_of(graph, grid, node), graph.nodes[node]
                sight.look_around(graph, grid, cell, grid.size, seen)
                for i in range(seen.size):
                    near, target = seen.items[i], graph.nodes[seen.items[i]]
                    down, across = target.row - source.row, target.col - source.col
                    self.arrivals[node] |= self.taut_arrivals(cell, down, across)
                    if near > node:
                        length = grids.span(graph.planes, down, across)
                        self.add(node, near, length, graphs.DIRECT)
                        self.add(near, node, length, graphs.DIRECT)
                        max_pairs -= 1
                self.distance[node] = INFINITY
                interrupts.tick(self.interrupt, 256)
                if max_pairs < 0:
                    raise OverflowError

    def contract(self, keep: cython.int, work: cython.longlong) -> int:
        """Remove nodes until `keep` remain or `work` is spent. Return how many remain."""
        interrupt, queue, size = self.interrupt, self.queue, self.graph.size
        work += interrupt.work
        with cython.nogil:
            for node in range(size if size > keep else 0):
                heap.push(queue, self.importance(node) if interrupt.work < work else INFINITY, node)
            while queue.size and size - self.removed.size > keep and interrupt.work < work:
                # Removing a node changes its neighbours' importance, so a key may be out of date.
                least = heap.pop(queue)
                key = self.importance(least.cell)
                if key < INFINITY and (not queue.size or key <= queue.items[0].key):
                    self.remove(least.cell)
                elif min(key, least.key) < INFINITY:
                    heap.push(queue, key, least.cell)
        return size - self.removed.size

    def finish(self) -> None:
        """Store the arcs in the graph, and renumber its nodes from the top of the hierarchy down.

        This also keeps the nodes that queries use most together in the cache.
        """
        grid, graph, numbers = self.grid, self.graph, self.graph.numbers
        count: cython.Py_ssize_t = 0
        for node in range(graph.size):
            count += self.arcs[node].size
            if self.levels[node] != _REMOVED:
                lists.push(self.removed, node)
        lists.reverse(self.removed)
        pools.spend(self.scratch, count * _ARC.itemsize)
        table = arrays.records(self.subgoals.allocate(count, _ARC), cython.sizeof(lists.Arc))
        graph.arcs = cython.cast(lists.ArcArray, table)
        order, cells, count = self.removed.items, self.levels, 0
        with cython.nogil:
            for number in range(graph.size):
                numbers[order[number]] = number
                cells[number] = graphs.cell_of(graph, grid, order[number])
            for number in range(graph.size):
                new, arcs = graph.nodes + number, self.arcs + order[number]
                new[0].row = grids.row_of(grid, cells[number])
                new[0].col = grids.col_of(grid, cells[number])
                new[0].arrivals = self.arrivals[order[number]]
                new[0].first_arc, new[1].first_arc = count, count + arcs.size
                for i in range(arcs.size):
                    arc = arcs.items[i]
                    arc.node = numbers[arc.node]
                    arc.middle = arc.middle if arc.middle == graphs.DIRECT else numbers[arc.middle]
                    graph.arcs[count + i] = arc
                count += arcs.size
                interrupts.tick(self.interrupt, 16)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def taut_arrivals(self, cell: cython.int, down: cython.int, across: cython.int) -> cython.int:
        """Return the directions from which a route may reach a cell, and go on by this much."""
        grid, graph, leaving = self.grid, self.graph, directions.direction_of(down, across)
        key = lines.walls_around(grid, cell) * directions.DIRECTIONS + leaving
        if not self.turns[key]:
            self.turns[key] = directions.taut_arrivals(grid, graph.planes, cell, leaving)
        return self.turns[key]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def importance(self, node: cython.int) -> cython.double:
        """List the shortcuts that removing a node would need, and return its importance."""
        arcs = self.arcs + node
        if arcs.size > MAX_ARCS:
            return INFINITY
        self.shortcuts.size = self.other_ends.size = 0
        for i in range(arcs.size - 1):
            self.find_witnesses(arcs.items[i].node, node)
            self.bypass(arcs.items + i, arcs.size - i)
        interrupts.tick(self.interrupt, 16)
        key = self.levels[node] + self.shortcuts.size - arcs.size
        # Ties are broken in the order of the cells, which avoids cache misses.
        return key + cython.cast(cython.double, node) / self.graph.size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def find_witnesses(self, source: cython.int, avoided: cython.int) -> cython.int:
        """Set `distance` to the shortest ways from `source` that have one or two arcs.

        Any arc of `source` that turns out to be longer than such a way is dropped.
        """
        distance, touched, firsts = self.distance, self.touched, self.arcs + source
        for i in range(touched.size):
            distance[touched.items[i]] = INFINITY
        touched.size = 0
        for i in range(firsts.size):
            first, seconds = firsts.items[i], self.arcs + firsts.items[i].node
            if first.node == avoided:
                continue
            distance[first.node] = min(distance[first.node], first.length)
            lists.push(touched, first.node)
            lists.reserve(touched, touched.size + seconds.size)
            for j in range(seconds.size):
                second = seconds.items[j]
                distance[second.node] = min(distance[second.node], first.length + second.length)
                touched.items[touched.size + j] = second.node
            touched.size += seconds.size
        distance[avoided] = INFINITY
        for i in range(firsts.size - 1, -1, -1):
            first = firsts.items[i]
            if distance[first.node] * TIE < first.length:
                self.drop(source, first.node)
                self.drop(first.node, source)
        return interrupts.tick(self.interrupt, touched.size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def bypass(self, ends: lists.ArcArray, count: cython.int) -> cython.int:
        """List a shortcut from the first end to each other, unless 1 to 3 arcs are as short."""
        for i in range(1, count):
            length, least = ends[0].length + ends[i].length, self.distance[ends[i].node]
            if least <= length * TIE:
                continue
            thirds = self.arcs + ends[i].node
            self.interrupt.work += thirds.size
            for j in range(thirds.size):
                least = min(least, self.distance[thirds.items[j].node] + thirds.items[j].length)
            if least > length * TIE:
                lists.append(self.shortcuts, length, ends[0].node)
                lists.push(self.other_ends, ends[i].node)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def remove(self, node: cython.int) -> cython.int:
        """Remove the node for which `importance` was last called."""
        arcs = self.arcs + node
        for i in range(arcs.size):
            near = arcs.items[i].node
            self.drop(near, node)
            self.levels[near] = max(self.levels[near], self.levels[node] + 1)
        for i in range(self.shortcuts.size):
            shortcut, other = self.shortcuts.items[i], self.other_ends.items[i]
            self.drop(shortcut.cell, other)
            self.drop(other, shortcut.cell)
            self.add(shortcut.cell, other, shortcut.key, node)
            self.add(other, shortcut.cell, shortcut.key, node)
        self.levels[node] = _REMOVED
        lists.push(self.removed, node)
        return lists.set_capacity(arcs, arcs.size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add(
        self, node: cython.int, near: cython.int, length: cython.double, middle: cython.int
    ) -> cython.int:
        arcs = self.arcs + node
        lists.reserve(arcs, max(arcs.size + 1, 3))
        return lists.add_arc(arcs, length, near, middle)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def drop(self, node: cython.int, near: cython.int) -> cython.void:
        arcs = self.arcs + node
        for i in range(arcs.size):
            if arcs.items[i].node == near:
                arcs.size -= 1
                arcs.items[i] = arcs.items[arcs.size]
                return
