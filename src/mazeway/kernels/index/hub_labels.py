"""Hub labels for the top of a contraction hierarchy (Abraham and others, 2012).

A node's label is the stored result of an upward search from it: the higher nodes, called hubs, that
its shortest routes pass, and the length to each. The search stops at the core, whose table takes
over there. Labels are made from the top down, each by merging those of the node's neighbours, for
as long as there is room. A query has to search only the nodes below them.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import state
from cython.cimports.mazeway.kernels.index import graphs
from cython.cimports.mazeway.kernels.index.subgoals import Subgoals
from cython.cimports.mazeway.kernels.support import arrays, bits, interrupts, lists, pools
from cython.cimports.mazeway.kernels.support.workspace import Workspace

_HUB = np.dtype("f8, i4, i4")

BYTES_PER_HUB = _HUB.itemsize


@cython.final
@cython.cclass
class Labelling(Workspace):
    """The scratch memory for labelling one graph, whose core must have its tables."""

    subgoals: Subgoals
    graph: graphs.Graph
    candidates: lists.Cells  # the hubs that the current node may have
    distance: bits.Doubles  # from the current node to each candidate; inf for other nodes
    first_arcs: bits.Ints  # the first arc of the way to each candidate
    in_core: lists.Cells  # the candidates that belong to the core

    def __init__(self, subgoals: Subgoals, memory: int) -> None:
        super().__init__(subgoals.board, memory)
        self.subgoals, self.graph = subgoals, subgoals.graph
        distance = self.allocate(self.graph.size, float)
        distance.fill(np.inf)
        self.distance = arrays.doubles(distance)
        self.first_arcs = arrays.ints(self.allocate(self.graph.size, np.int32))
        self.candidates, self.in_core = lists.new_cells(self.scratch), lists.new_cells(self.scratch)

    def label(self, max_hubs: cython.int, work: cython.longlong) -> None:
        """Label nodes until they would hold over `max_hubs` hubs, or `work` hubs have been read."""
        graph, candidates = self.graph, self.candidates
        hubs = np.empty(max_hubs, _HUB)
        graph.hubs = cython.cast(graphs.Hubs, arrays.records(hubs, cython.sizeof(graphs.Hub)))
        count: cython.int = 0
        with cython.nogil:
            while graph.labelled < graph.size and self.interrupt.work < work:
                self.merge(graph.labelled)
                if count + candidates.size > max_hubs:
                    break
                for i in range(candidates.size):
                    if self.is_needed(hub := candidates.items[i]):
                        graph.hubs[count].node, graph.hubs[count].length = hub, self.distance[hub]
                        graph.hubs[count].arc = self.first_arcs[hub]
                        count += 1
                graph.labelled += 1
                graph.nodes[graph.labelled].first_hub = count
                interrupts.tick(self.interrupt, 16)
        hubs.resize(count, refcheck=False)
        pools.spend(self.subgoals.scratch, hubs.nbytes)
        kept = arrays.records(self.subgoals.keep(hubs), cython.sizeof(graphs.Hub))
        graph.hubs = cython.cast(graphs.Hubs, kept)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def merge(self, node: cython.int) -> cython.int:
        """List a node's candidates: its higher neighbours, and all their hubs."""
        graph = self.graph
        for i in range(self.candidates.size):
            self.distance[self.candidates.items[i]] = INFINITY
        self.candidates.size = self.in_core.size = 0
        for arc in range(graph.nodes[node].first_arc, graph.nodes[node + 1].first_arc):
            near, length = graph.arcs[arc].node, graph.arcs[arc].length
            self.offer(near, length, arc)
            first, stop = graph.nodes[near].first_hub, graph.nodes[near + 1].first_hub
            for i in range(first, stop):
                self.offer(graph.hubs[i].node, length + graph.hubs[i].length, arc)
            self.interrupt.work += stop - first
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def offer(self, hub: cython.int, length: cython.double, arc: cython.int) -> cython.int:
        if self.distance[hub] == INFINITY:
            lists.push(self.candidates, hub)
            if hub < self.graph.core_size:
                lists.push(self.in_core, hub)
        if length < self.distance[hub]:
            self.distance[hub], self.first_arcs[hub] = length, arc
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_needed(self, hub: cython.int) -> cython.bint:
        """Return False if the way to a candidate is as short through a higher or a core node."""
        graph, distance = self.graph, self.distance
        bound = distance[hub] * state.ROUNDING
        if hub < graph.core_size:
            between = graphs.row_for(graph, hub)
            self.interrupt.work += self.in_core.size
            for i in range(self.in_core.size):
                other = self.in_core.items[i]
                if distance[other] + between[other] <= bound and distance[other] < distance[hub]:
                    return False
            return True
        first, stop = graph.nodes[hub].first_hub, graph.nodes[hub + 1].first_hub
        self.interrupt.work += stop - first
        for i in range(first, stop):
            if distance[graph.hubs[i].node] + graph.hubs[i].length <= bound:
                return False
        return True
