"""Finds a shortest route with a contraction hierarchy of subgoals.

Each end is joined to the subgoals in sight of it. From there, an A* follows only arcs that lead up
the hierarchy. At a node with a hub label, it reads the label and need not search further. The two
searches either meet at the highest node of a shortest route, or each reaches the core, where a
table gives the way from one to the other.

Side 0 searches from the start and side 1 from the goal. They share one heap and one array, in which
the visit of a side to a node has the index `2 * node + side`.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import state
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.index import directions, graphs, sight, unpacking
from cython.cimports.mazeway.kernels.index.subgoals import Subgoals
from cython.cimports.mazeway.kernels.planar import lines
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, heap, lists

from mazeway.kernels.support.board import UNLIMITED

_VISIT = np.dtype("f8, i4, i4")
_NONE = cython.declare(cython.int, -1)

BYTES_PER_NODE = 2 * _VISIT.itemsize

FIRST_HORIZON = cython.declare(cython.double, 64)
"""A query first tries routes of up to twice the direct length, plus this many steps."""

FEW_CORE_NODES = cython.declare(cython.int, 16)
"""Trying a node of the core with this many others is quicker than checking that it is needed."""


@cython.final
@cython.cclass
class Hierarchy(Searcher):
    """Finds a route between two cells of the same region."""

    subgoals: Subgoals
    graph: graphs.Graph
    visits: graphs.Visits
    reached: lists.Cells  # the visits to undo, with repeats
    frontier: lists.Entries
    seen: lists.Cells  # the nodes in sight of an end
    nearer: lists.Cells  # the entries of a label that improve on what is known
    way: lists.Cells  # node, arc, node, arc... of the best route
    best: cython.double  # the length to beat
    core_nodes: lists.Entries  # two lists: the nodes of the core that each side has reached
    forward: cython.int  # the highest node of the best route, for each of the two sides
    backward: cython.int
    targets: bits.Ints  # for each side, the row and the column of the end that it searches toward

    def __init__(self, subgoals: Subgoals, memory: int = UNLIMITED) -> None:
        super().__init__(subgoals.board, memory)
        self.subgoals, self.graph, pool = subgoals, subgoals.graph, self.scratch
        table = arrays.records(
            self.allocate(2 * self.graph.size, _VISIT), cython.sizeof(graphs.Visit)
        )
        self.visits = cython.cast(graphs.Visits, table)
        for i in range(2 * self.graph.size):
            self.visits[i].length = INFINITY
        self.reached, self.way = lists.new_cells(pool), lists.new_cells(pool)
        self.core_nodes = cython.cast(lists.Entries, lists.new_lists(pool, 2))
        self.frontier = lists.new_entries(pool)
        self.targets = arrays.ints(self.allocate(4, np.int32))
        self.seen, self.nearer = lists.new_cells(pool), lists.new_cells(pool)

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
        for side in range(2):
            self.targets[2 * side] = grids.row_of(grid, start if side else goal)
            self.targets[2 * side + 1] = grids.col_of(grid, start if side else goal)
        # The unit of length is a vertical step. `tie_broken` changes a total by less than 1.
        limit = search.limit / (grid.least * grid.lengths[0]) + 1 if grid.least else INFINITY
        step = min(graph.down, graph.across)
        # Scanning a huge open area is slow, so look only as far as a short route could go.
        horizon = 2 * grids.span(graph.planes, down, across) + FIRST_HORIZON * step
        while True:
            self.wipe()
            reach = cython.cast(cython.int, min(horizon / step + 1, grid.size))
            self.best, self.forward = limit, _NONE
            is_partial = self.join_end(start, 0, reach) | self.join_end(goal, 1, reach)
            if is_partial and self.best >= horizon:
                self.best, self.forward = min(horizon, limit), _NONE
            if self.climb():
                return self.write_route(goal)
            if search.stopped or not is_partial or horizon >= limit:
                search.clipped = True
                return False
            horizon *= 4

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def join_end(self, cell: cython.int, side: cython.int, reach: cython.int) -> cython.bint:
        """Visit the subgoals in sight of an end. Return True if more may lie beyond `reach`."""
        grid, graph, seen = self.grid, self.graph, self.seen
        if bits.is_set(graph.subgoals, cell):
            self.improve(visit := 2 * sight.node_at(graph, cell) + side, 0, _NONE)
            self.queue(visit)
            return False
        is_partial = sight.look_around(graph, grid, cell, reach, seen)
        row, col = grids.row_of(grid, cell), grids.col_of(grid, cell)
        for i in range(seen.size):
            visit, node = 2 * seen.items[i] + side, graph.nodes[seen.items[i]]
            down, across = node.row - row, node.col - col
            self.improve(visit, grids.span(graph.planes, down, across), _NONE)
            # Even if no route can go on to another subgoal, the other side may meet it here.
            if node.arrivals >> directions.direction_of(down, across) & 1:
                self.queue(visit)
        return is_partial

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def climb(self) -> cython.bint:
        """Search upward from both ends. Return True if a route shorter than `best` was found."""
        search, visits, frontier = self.search, self.visits, self.frontier
        while frontier.size and frontier.items[0].key < self.best:
            visit = heap.pop(frontier).cell
            if visits[visit].is_closed:
                continue
            visits[visit].is_closed = True
            search.explored += 1
            if visit >> 1 < self.graph.core_size:
                self.cross(visit)
            elif visit >> 1 < self.graph.labelled:
                self.read_label(visit)
            else:
                self.expand(visit)
            if state.is_due(search) and self.must_stop():
                return False
        return self.forward != _NONE

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, visit: cython.int) -> cython.int:
        """Follow a node's arcs, unless one shows a shorter way to the node (stall on demand)."""
        visits, arcs, node = self.visits, self.graph.arcs, self.graph.nodes + (visit >> 1)
        side, so_far, least = visit & 1, visits[visit].length, INFINITY
        for i in range(node[0].first_arc, node[1].first_arc):
            least = min(least, visits[2 * arcs[i].node + side].length + arcs[i].length)
        if least * state.ROUNDING < so_far:
            return 0
        for i in range(node[0].first_arc, node[1].first_arc):
            above, length = 2 * arcs[i].node + side, so_far + arcs[i].length
            if length * state.ROUNDING < visits[above].length:
                self.improve(above, length, visit >> 1)
                self.queue(above)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def read_label(self, visit: cython.int) -> cython.int:
        """Reach all of a node's hubs at once. Only those in the core need to be queued."""
        visits, hubs, node = self.visits, self.graph.hubs, self.graph.nodes + (visit >> 1)
        side, so_far = visit & 1, visits[visit].length
        first, stop = node[0].first_hub, node[1].first_hub
        lists.reserve(self.nearer, stop - first)
        # Most hubs are no nearer this way. Finding the rest with no branch is much faster.
        nearer = self.nearer.items
        count: cython.Py_ssize_t = 0
        for i in range(first, stop, 4):  # a cache line holds four hubs
            bits.prefetch(hubs + i)
        for i in range(first, stop):
            nearer[count] = i
            length = (so_far + hubs[i].length) * state.ROUNDING
            count += length < visits[2 * hubs[i].node + side].length
        for i in range(count):
            hub = hubs[nearer[i]]
            above: cython.int = 2 * hub.node + side
            self.improve(above, so_far + hub.length, visit >> 1)
            if hub.node < self.graph.core_size:
                self.queue(above)
            else:
                visits[above].is_closed = True
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def improve(self, visit: cython.int, length: cython.double, parent: cython.int) -> cython.int:
        """Record a shorter way to a node, and see whether it meets the other side there."""
        visits = self.visits
        lists.push(self.reached, visit)
        visits[visit].length, visits[visit].parent = length, parent
        visits[visit].is_closed = False
        if length + visits[visit ^ 1].length < self.best:
            self.best = length + visits[visit ^ 1].length
            self.forward = self.backward = visit >> 1
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def queue(self, visit: cython.int) -> cython.int:
        """Put a visit in the heap, unless the heuristic shows that it cannot beat `best`."""
        graph, node, side = self.graph, self.graph.nodes + (visit >> 1), visit & 1
        down, across = node.row - self.targets[2 * side], node.col - self.targets[2 * side + 1]
        total = self.visits[visit].length + grids.span(graph.planes, down, across)
        if total >= self.best:
            return 0
        if visit >> 1 < graph.labelled:
            bits.prefetch(graph.hubs + node.first_hub)
        else:
            bits.prefetch(graph.arcs + node.first_arc)
        return heap.push(self.frontier, total, visit)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def cross(self, visit: cython.int) -> cython.int:
        """Try the ways from a node of the core to those that the other side has reached."""
        node, side, so_far = visit >> 1, visit & 1, self.visits[visit].length
        ours, theirs = self.core_nodes + side, self.core_nodes + (1 - side)
        between = graphs.row_for(self.graph, node)
        for i in range(ours.size if theirs.size > FEW_CORE_NODES else 0):
            if ours.items[i].key + between[ours.items[i].cell] <= so_far:
                return 0  # the way through that other node is as short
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
    def write_route(self, goal: cython.int) -> cython.bint:
        """Write the cells of the best route: up the hierarchy, across the core, and down."""
        route, grid, graph, way = self.search.route, self.grid, self.graph, self.way
        way.size = 0
        first = self.list_ascent(self.forward, 0)
        self.list_arcs(self.forward, self.backward)
        turn = way.size
        self.list_ascent(self.backward, 1)
        for i in range(1, way.size, 2):
            bits.prefetch(graph.runs + graph.first_runs[way.items[i]])
        lines.draw(route, grid, graphs.cell_of(graph, grid, first), True)
        for i in range(0, turn, 2):
            unpacking.follow(route, graph, grid, way.items[i], way.items[i + 1], True)
        for i in range(way.size - 2, turn - 2, -2):
            unpacking.follow(route, graph, grid, way.items[i], way.items[i + 1], False)
        lines.draw(route, grid, goal, False)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_ascent(self, top: cython.int, side: cython.int) -> cython.int:
        """Add to `way` the arcs by which one side reached a node. Return the first node."""
        parent = self.visits[2 * top + side].parent
        if parent == _NONE:
            return top
        first = self.list_ascent(parent, side)
        self.list_arcs(parent, top)
        return first

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_arcs(self, node: cython.int, target: cython.int) -> cython.int:
        """Add to `way` the arcs from a node to a neighbour, to a hub, or across the core."""
        while node != target:
            arc = graphs.arc_toward(self.graph, node, target)
            bits.prefetch(self.graph.first_runs + arc)
            lists.push_pair(self.way, node, arc)
            node = self.graph.arcs[arc].node
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        for i in range(self.reached.size):
            visit = self.reached.items[i]
            self.visits[visit].length = INFINITY
        self.reached.size = self.frontier.size = 0
        self.core_nodes.size = self.core_nodes[1].size = 0
