"""Answers a pair of cells from a contraction hierarchy of subgoals.

Each end is joined to the subgoals in sight of it, and from there an A* follows only arcs that lead
up. The two meet at the top of a shortest route, or each stops at the first node of the
hierarchy's core, which has a table of ways across. They share one heap, in which
`2 * node + side` is a node as one side sees it.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import state
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.index import graphs, unpacking
from cython.cimports.mazeway.kernels.index.subgoals import Subgoals
from cython.cimports.mazeway.kernels.planar import lines
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, heap, lists

from mazeway.kernels.support.board import UNLIMITED

_LABEL = np.dtype("f8, i4, i4")
_END = cython.declare(cython.int, -1)

BYTES_PER_NODE = 2 * _LABEL.itemsize


@cython.final
@cython.cclass
class Hierarchy(Searcher):
    """Answers a pair of cells in one region."""

    subgoals: Subgoals
    graph: graphs.Graph
    labels: graphs.Labels
    labelled: lists.Cells
    frontier: lists.Entries
    seen: lists.Arcs
    way: lists.Cells  # node, middle, node... from the start to the goal
    finer: lists.Cells
    best: cython.double  # the length to beat
    core_nodes: lists.Entries  # an array, with a list for each side
    forward: cython.int  # the node at which each side ends the best route
    backward: cython.int

    def __init__(self, subgoals: Subgoals, memory: int = UNLIMITED) -> None:
        super().__init__(subgoals.board, memory)
        self.subgoals, self.graph, pool = subgoals, subgoals.graph, self.scratch
        table = arrays.records(
            self.allocate(2 * self.graph.size, _LABEL), cython.sizeof(graphs.Label)
        )
        self.labels = cython.cast(graphs.Labels, table)
        for i in range(2 * self.graph.size):
            self.labels[i].length = INFINITY
        self.labelled, self.way = lists.new_cells(pool), lists.new_cells(pool)
        self.finer = lists.new_cells(pool)
        self.core_nodes = cython.cast(lists.Entries, lists.new_lists(pool, 2))
        self.frontier = lists.new_entries(pool)
        self.seen = cython.cast(lists.Arcs, lists.new_lists(pool, 1))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid, graph = self.search, self.grid, self.graph
        start, goal = search.starts.items[0], search.goals.items[0]
        down = grids.row_of(grid, goal) - grids.row_of(grid, start)
        across = goal - start - down * grid.width
        lists.push(search.route, start)
        search.explored = 1
        if lines.is_clear(grid, start, down, across):
            lines.draw(search.route, grid, goal, True)
            return True
        # Lengths are in steps down. A nudged diagonal moves one by less than a step.
        limit = search.limit / (grid.least * grid.lengths[0]) + 1 if grid.least else INFINITY
        step = min(graph.down, graph.across)
        # Look no farther from the ends than the route may go, or a vast plain would be slow.
        horizon = 2 * grids.span(graph.planes, down, across) + 64 * step
        while True:
            self.wipe()
            reach = cython.cast(cython.int, min(horizon / step + 1, grid.size))
            hidden = self.enter(start, 0, reach) | self.enter(goal, 1, reach)
            self.best = min(horizon, limit) if hidden else limit
            if self.climb():
                return self.arrive(goal)
            if search.stopped or not hidden or horizon >= limit:
                search.clipped = True
                return False
            horizon *= 4

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def enter(self, cell: cython.int, side: cython.int, reach: cython.int) -> cython.bint:
        """Label the subgoals in sight of an end. Say whether more may lie out of reach."""
        grid, seen = self.grid, self.seen
        seen.size = 0
        graphs.join_if_subgoal(self.graph, grid, cell, seen)
        hidden = not seen.size and graphs.look_around(self.graph, grid, cell, reach, seen)
        for i in range(seen.size):
            label = 2 * seen.items[i].node + side
            self.labels[label].length, self.labels[label].before = seen.items[i].length, _END
            lists.push(self.labelled, label)
        return hidden

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def climb(self) -> cython.bint:
        """Search up from both ends, and say whether they met in less than `best`."""
        search, labels, frontier = self.search, self.labels, self.frontier
        self.forward = _END
        for i in range(self.labelled.size):
            self.queue(self.labelled.items[i])
        while frontier.size and frontier.items[0].key < self.best:
            label = heap.pop(frontier).cell
            if labels[label].expanded:
                continue
            labels[label].expanded = True
            search.explored += 1
            if label >> 1 < self.graph.core_size:
                self.cross(label)
            else:
                self.expand(label)
            if state.is_due(search) and self.must_stop():
                return False
        return self.forward != _END

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, label: cython.int) -> cython.int:
        """Follow a node's arcs up, unless one of them is a shorter way down to it."""
        labels, arcs, node = self.labels, self.graph.arcs, self.graph.nodes[label >> 1]
        side, so_far, least = label & 1, labels[label].length, INFINITY
        for i in range(node.first, node.stop):
            least = min(least, labels[2 * arcs[i].node + side].length + arcs[i].length)
        if least * state.ROUNDING < so_far:
            return 0
        for i in range(node.first, node.stop):
            above, length = 2 * arcs[i].node + side, so_far + arcs[i].length
            if length < labels[above].length:
                if labels[above].length == INFINITY:
                    lists.push(self.labelled, above)
                labels[above].length, labels[above].before = length, label >> 1
                self.queue(above)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def queue(self, label: cython.int) -> cython.int:
        search, length = self.search, self.labels[label].length
        if length + self.labels[label ^ 1].length < self.best:
            self.best = length + self.labels[label ^ 1].length
            self.forward = self.backward = label >> 1
        node = self.graph.nodes[label >> 1]
        bits.prefetch(self.graph.arcs + node.first)
        aim = search.starts.items[0] if label & 1 else search.goals.items[0]
        row = grids.row_of(search.grid, aim)
        length += grids.span(
            self.graph.planes, node.row - row, node.col - aim + row * search.grid.width
        )
        return heap.push(self.frontier, length, label) if length < self.best else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def cross(self, label: cython.int) -> cython.int:
        """Try a node of the core with each of the other side's, unless another leads to it."""
        node, side, so_far = label >> 1, label & 1, self.labels[label].length
        ours, theirs = self.core_nodes + side, self.core_nodes + (1 - side)
        between = graphs.row_for(self.graph, node)
        for i in range(ours.size):
            if ours.items[i].key + between[ours.items[i].cell] <= so_far:
                return 0
        lists.append(ours, so_far, node)
        for i in range(theirs.size):
            other = theirs.items[i]
            if (length := so_far + between[other.cell] + other.key) < self.best:
                self.best = length
                self.forward = other.cell if side else node
                self.backward = node if side else other.cell
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def arrive(self, goal: cython.int) -> cython.bint:
        """Write the route up, across the core if it goes that high, and down again."""
        route, grid, graph, way = self.search.route, self.grid, self.graph, self.way
        way.size = 0
        lists.push(way, node := self.backward)
        while node != self.forward:
            self.labels[2 * node].before = graph.last_but_one[self.forward * graph.core_size + node]
            node = self.labels[2 * node].before
        for side in range(2):
            node = way.items[way.size - 1]
            while (below := self.labels[2 * node + side].before) != _END:
                lists.push(way, unpacking.middle_of(graph, below, node))
                lists.push(way, below)
                node = below
            if not side:
                lists.reverse(way)
        lines.draw(route, grid, graphs.cell_of(graph, grid, way.items[0]), True)
        unpacking.follow(route, graph, grid, way, self.finer)
        lines.draw(route, grid, goal, False)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        for i in range(self.labelled.size):
            label = self.labelled.items[i]
            self.labels[label].length, self.labels[label].expanded = INFINITY, False
        self.labelled.size = self.frontier.size = 0
        self.core_nodes.size = self.core_nodes[1].size = 0
