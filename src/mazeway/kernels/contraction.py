"""Links a graph of subgoals and makes it a contraction hierarchy (Geisberger and others, 2008).

Nodes are removed one by one, the least missed first. Where the only shortest way between two
neighbours led through the node, a shortcut takes its place. A node keeps the links that it had when
it went, which all lead up to nodes that went later. The last few cost the most to remove, and stay
linked to each other as a core; so do nodes with too many links, and all once the work runs out.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels import arrays, bits, core, graphs, grids, heap, lists
from cython.cimports.mazeway.kernels.searcher import Searcher
from cython.cimports.mazeway.kernels.subgoals import Subgoals

from mazeway.kernels.searcher import UNLIMITED

MAX_LINKS = cython.declare(cython.int, 250)
"""Weighing a node takes the cube of its links, so one with more than this stays."""

TIE = cython.declare(cython.double, 1 + 1e-14)
"""Lengths within this factor are the same steps summed in another order."""

_REMOVED = cython.declare(cython.int, -1)
_LINK = np.dtype("f8, i4, i4")


@cython.final
@cython.cclass
class Contraction(Searcher):
    """The scratch memory for contracting one graph. `explored` counts the links looked at."""

    subgoals: Subgoals
    graph: graphs.Graph
    links: lists.Entries  # an array, with a list for each node
    levels: bits.Ints  # the longest chain of removed nodes below each
    removed: lists.Cells
    queue: lists.Entries
    shortcuts: lists.Entries  # those that the node last weighed needs: length, end, other end
    distance: bits.Doubles  # from one of its neighbours, at the `touched` nodes; otherwise inf
    touched: lists.Cells

    def __init__(self, subgoals: Subgoals, memory: int = UNLIMITED) -> None:
        super().__init__(subgoals.board, memory)
        self.subgoals, self.graph, pool = subgoals, subgoals.graph, self.search.memory
        self.links = arrays.new_lists(pool, self.graph.size)
        self.levels = cython.cast(bits.Ints, self.table(self.graph.size, np.int32))
        self.distance = cython.cast(bits.Doubles, self.table(self.graph.size, float))
        self.shortcuts, self.queue = lists.new_entries(pool), lists.new_entries(pool)
        self.removed, self.touched = lists.new_cells(pool), lists.new_cells(pool)

    def link(self, most: cython.longlong) -> None:
        """Link the subgoals in sight of each other. More than `most` pairs raise OverflowError."""
        search, graph, seen = self.search, self.graph, self.shortcuts
        with cython.nogil:
            for node in range(graph.size):
                cell = graphs.cell_of(graph, search.grid, node)
                graphs.look_around(graph, search.grid, cell, search.grid.size, seen)
                for i in range(seen.size):
                    if seen.items[i].cell > node:
                        self.add(node, seen.items[i].cell, seen.items[i].key, graphs.DIRECT)
                        self.add(seen.items[i].cell, node, seen.items[i].key, graphs.DIRECT)
                        most -= 1
                self.distance[node] = INFINITY
                search.explored += 256
                core.poll(search)
                if most < 0:
                    raise OverflowError

    def contract(self, keep: cython.int, work: cython.longlong) -> int:
        """Remove all nodes but `keep`, or stop after looking at `work` links. Count the rest."""
        search, queue, size = self.search, self.queue, self.graph.size
        work += search.explored
        with cython.nogil:
            for node in range(size if size > keep else 0):
                heap.push(queue, self.weigh(node) if search.explored < work else INFINITY, node)
            while queue.size and size - self.removed.size > keep and search.explored < work:
                # A removal changes its neighbours' weights, so weigh again before trusting one.
                least = heap.pop(queue)
                weight = self.weigh(least.cell)
                if weight < INFINITY and (not queue.size or weight <= queue.items[0].key):
                    self.remove(least.cell)
                elif min(weight, least.key) < INFINITY:
                    heap.push(queue, weight, least.cell)
        return size - self.removed.size

    def finish(self) -> None:
        """Give the graph its links. Its nodes are numbered anew from the top down, which also
        keeps the busiest together in the cache."""
        search, graph, numbers = self.search, self.graph, self.graph.numbers
        count: cython.Py_ssize_t = 0
        for node in range(graph.size):
            count += arrays.at(self.links, node).size
            if self.levels[node] != _REMOVED:
                lists.push(self.removed, node)
        lists.reverse(self.removed)
        lists.spend(search.memory, count * _LINK.itemsize)
        graph.links = cython.cast(lists.EntryArray, self.subgoals.table(count, _LINK))
        order, cells, count = self.removed.items, self.levels, 0
        with cython.nogil:
            for number in range(graph.size):
                numbers[order[number]] = number
                cells[number] = graphs.cell_of(graph, search.grid, order[number])
            for number in range(graph.size):
                new, links = graph.nodes + number, arrays.at(self.links, order[number])
                new[0].row = grids.row_of(search.grid, cells[number])
                new[0].col = grids.col_of(search.grid, cells[number])
                new[0].first, new[0].stop = count, count + links.size
                for i in range(links.size):
                    link = links.items[i]
                    link.cell = numbers[link.cell]
                    link.spare = link.spare if link.spare == graphs.DIRECT else numbers[link.spare]
                    graph.links[count + i] = link
                count += links.size
                search.explored += 16
                core.poll(search)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def weigh(self, node: cython.int) -> cython.double:
        """List the shortcuts that removing a node needs, and return how much it would be missed."""
        links = arrays.at(self.links, node)
        if links.size > MAX_LINKS:
            return INFINITY
        self.shortcuts.size = 0
        self.search.explored += 16
        for i in range(links.size - 1):
            self.spread(links.items[i].cell, node)
            self.bypass(links.items + i, links.size - i)
        core.poll(self.search)
        weight = self.levels[node] + self.shortcuts.size - links.size
        # Equal weights go in the order of their cells, which is kind to the cache.
        return weight + cython.cast(cython.double, node) / self.graph.size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def spread(self, source: cython.int, avoided: cython.int) -> cython.int:
        """Set `distance` to the least lengths from a node by one or two links, and drop those of
        its links that two others beat."""
        distance, touched, firsts = self.distance, self.touched, arrays.at(self.links, source)
        for i in range(touched.size):
            distance[touched.items[i]] = INFINITY
        touched.size = 0
        for i in range(firsts.size):
            first, seconds = firsts.items[i], arrays.at(self.links, firsts.items[i].cell)
            if first.cell == avoided:
                continue
            distance[first.cell] = min(distance[first.cell], first.key)
            lists.push(touched, first.cell)
            lists.reserve(touched, touched.size + seconds.size)
            for j in range(seconds.size):
                second = seconds.items[j]
                distance[second.cell] = min(distance[second.cell], first.key + second.key)
                touched.items[touched.size + j] = second.cell
            touched.size += seconds.size
        distance[avoided] = INFINITY
        for i in range(firsts.size - 1, -1, -1):
            first = firsts.items[i]
            if distance[first.cell] * TIE < first.key:
                self.drop(source, first.cell)
                self.drop(first.cell, source)
        self.search.explored += touched.size
        return core.poll(self.search)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def bypass(self, ends: lists.EntryArray, count: cython.int) -> cython.int:
        """List a shortcut from the first end to each other, unless three links do as well."""
        for i in range(1, count):
            length, least = ends[0].key + ends[i].key, self.distance[ends[i].cell]
            if least <= length * TIE:
                continue
            thirds = arrays.at(self.links, ends[i].cell)
            self.search.explored += thirds.size
            for j in range(thirds.size):
                least = min(least, self.distance[thirds.items[j].cell] + thirds.items[j].key)
            if least > length * TIE:
                lists.append(self.shortcuts, length, ends[0].cell)
                self.shortcuts.items[self.shortcuts.size - 1].spare = ends[i].cell
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def remove(self, node: cython.int) -> cython.int:
        """Remove the node that was weighed last."""
        links = arrays.at(self.links, node)
        for i in range(links.size):
            near = links.items[i].cell
            self.drop(near, node)
            self.levels[near] = max(self.levels[near], self.levels[node] + 1)
        for i in range(self.shortcuts.size):
            shortcut = self.shortcuts.items[i]
            self.drop(shortcut.cell, shortcut.spare)
            self.drop(shortcut.spare, shortcut.cell)
            self.add(shortcut.cell, shortcut.spare, shortcut.key, node)
            self.add(shortcut.spare, shortcut.cell, shortcut.key, node)
        self.levels[node] = _REMOVED
        lists.push(self.removed, node)
        return lists.set_capacity(links, links.size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add(
        self, node: cython.int, near: cython.int, length: cython.double, middle: cython.int
    ) -> cython.int:
        links = arrays.at(self.links, node)
        lists.reserve(links, max(links.size + 1, 3))
        lists.append(links, length, near)
        links.items[links.size - 1].spare = middle
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def drop(self, node: cython.int, near: cython.int) -> cython.void:
        links = arrays.at(self.links, node)
        for i in range(links.size):
            if links.items[i].cell == near:
                links.size -= 1
                links.items[i] = links.items[links.size]
                return
