"""Answers a pair of cells from a contraction hierarchy of subgoals.

Each end is linked to the subgoals in sight of it, and from there an A* follows only links that lead
up. The two meet at the top of a shortest route, or each stops at a gate onto the summit, a core
with a table of ways across. They share one heap, in which `2 * node + side` is a node as one side
sees it.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels import (
    arrays,
    bits,
    core,
    graphs,
    grids,
    heap,
    lines,
    lists,
    ways,
)
from cython.cimports.mazeway.kernels.searcher import Searcher
from cython.cimports.mazeway.kernels.subgoals import Subgoals

from mazeway.kernels.searcher import UNLIMITED

_LABEL = np.dtype("f8, i4, i4")
_END = cython.declare(cython.int, -1)

BYTES_PER_NODE = 2 * _LABEL.itemsize


@cython.final
@cython.cclass
class Hierarchy(Searcher):
    """Answers a pair of cells in one region."""

    subgoals: Subgoals
    graph: graphs.Graph
    labels: lists.EntryArray  # the length from its side's end, the node before, and "expanded"
    labelled: lists.Cells
    frontier: lists.Entries
    seen: lists.Entries
    way: lists.Cells  # node, middle, node... from the start to the goal
    finer: lists.Cells
    best: cython.double  # the length to beat
    gates: lists.Entries  # an array, with a list for each side
    forward: cython.int  # the node at which each side ends the best route
    backward: cython.int

    def __init__(self, subgoals: Subgoals, memory: int = UNLIMITED) -> None:
        super().__init__(subgoals.board, memory)
        self.subgoals, self.graph, pool = subgoals, subgoals.graph, self.search.memory
        self.labels = cython.cast(lists.EntryArray, self.table(2 * self.graph.size, _LABEL))
        for i in range(2 * self.graph.size):
            self.labels[i].key = INFINITY
        self.labelled, self.way = lists.new_cells(pool), lists.new_cells(pool)
        self.finer = lists.new_cells(pool)
        self.gates = arrays.new_lists(pool, 2)
        self.frontier, self.seen = lists.new_entries(pool), lists.new_entries(pool)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid, graph = self.search, self.search.grid, self.graph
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
        horizon = 2 * graphs.apart(graph, down, across) + 64 * step
        while True:
            self.wipe()
            reach = cython.cast(cython.int, min(horizon / step + 1, grid.size))
            hidden = self.enter(start, 0, reach) | self.enter(goal, 1, reach)
            self.best = min(horizon, limit) if hidden else limit
            if self.climb():
                return self.arrive(goal)
            if not hidden or horizon >= limit:
                search.clipped = True
                return False
            horizon *= 4

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def enter(self, cell: cython.int, side: cython.int, reach: cython.int) -> cython.bint:
        """Label the subgoals in sight of an end. Say whether more may lie out of reach."""
        grid, seen = self.search.grid, self.seen
        seen.size = 0
        graphs.link_if_subgoal(self.graph, grid, cell, seen)
        hidden = not seen.size and graphs.look_around(self.graph, grid, cell, reach, seen)
        for i in range(seen.size):
            label = 2 * seen.items[i].cell + side
            self.labels[label].key, self.labels[label].cell = seen.items[i].key, _END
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
            if labels[label].spare:
                continue
            labels[label].spare = True
            search.explored += 1
            if label >> 1 < self.graph.summit:
                self.cross(label)
            else:
                self.expand(label)
            core.poll(search)
        return self.forward != _END

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, label: cython.int) -> cython.int:
        """Follow a node's links up, unless one of them is a shorter way down to it."""
        labels, links, node = self.labels, self.graph.links, self.graph.nodes[label >> 1]
        side, so_far, least = label & 1, labels[label].key, INFINITY
        for i in range(node.first, node.stop):
            least = min(least, labels[2 * links[i].cell + side].key + links[i].key)
        if least * core.ROUNDING < so_far:
            return 0
        for i in range(node.first, node.stop):
            above, length = 2 * links[i].cell + side, so_far + links[i].key
            if length < labels[above].key:
                if labels[above].key == INFINITY:
                    lists.push(self.labelled, above)
                labels[above].key, labels[above].cell = length, label >> 1
                self.queue(above)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def queue(self, label: cython.int) -> cython.int:
        search, length = self.search, self.labels[label].key
        if length + self.labels[label ^ 1].key < self.best:
            self.best = length + self.labels[label ^ 1].key
            self.forward = self.backward = label >> 1
        node = self.graph.nodes[label >> 1]
        bits.prefetch(self.graph.links + node.first)
        aim = search.starts.items[0] if label & 1 else search.goals.items[0]
        row = grids.row_of(search.grid, aim)
        length += graphs.apart(self.graph, node.row - row, node.col - aim + row * search.grid.width)
        return heap.push(self.frontier, length, label) if length < self.best else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def cross(self, label: cython.int) -> cython.int:
        """Try a gate with each of the other side's, unless it is as well reached by another."""
        node, side, so_far = label >> 1, label & 1, self.labels[label].key
        ours, theirs = arrays.at(self.gates, side), arrays.at(self.gates, 1 - side)
        between = graphs.row_for(self.graph, node)
        for i in range(ours.size):
            if ours.items[i].key + between[ours.items[i].cell] <= so_far:
                return 0
        lists.append(ours, so_far, node)
        for i in range(theirs.size):
            gate = theirs.items[i]
            if (length := so_far + between[gate.cell] + gate.key) < self.best:
                self.best = length
                self.forward = gate.cell if side else node
                self.backward = node if side else gate.cell
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def arrive(self, goal: cython.int) -> cython.bint:
        """Write the route up, across the summit if it goes that high, and down again."""
        route, grid, graph, way = self.search.route, self.search.grid, self.graph, self.way
        way.size = 0
        lists.push(way, node := self.backward)
        while node != self.forward:
            self.labels[2 * node].cell = graph.last_but_one[self.forward * graph.summit + node]
            node = self.labels[2 * node].cell
        for side in range(2):
            node = way.items[way.size - 1]
            while (below := self.labels[2 * node + side].cell) != _END:
                lists.push(way, ways.middle_of(graph, below, node))
                lists.push(way, below)
                node = below
            if not side:
                lists.reverse(way)
        lines.draw(route, grid, graphs.cell_of(graph, grid, way.items[0]), True)
        ways.follow(route, graph, grid, way, self.finer)
        lines.draw(route, grid, goal, False)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        for i in range(self.labelled.size):
            label = self.labelled.items[i]
            self.labels[label].key, self.labels[label].spare = INFINITY, False
        self.labelled.size = self.frontier.size = 0
        self.gates.size = arrays.at(self.gates, 1).size = 0
