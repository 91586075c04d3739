"""Two last passes over a contraction hierarchy, each of which saves its queries cache misses.

Together they halve a query on 512 x 512 cells with a fifth of them walls.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels import bits, core, graphs, heap, lists, ways
from cython.cimports.mazeway.kernels.subgoals import Subgoals


def tabulate_summit(subgoals: Subgoals, size: cython.int, work: cython.longlong) -> bool:
    """Tabulate the shortest ways across a core of this size, by Dijkstra's algorithm from each
    node, unless that would look at more than `work` links. Say whether it was done."""
    graph, frontier = subgoals.graph, lists.new_entries(subgoals.search.memory)
    if size and graph.nodes[size - 1].stop > work // size:
        return False
    graph.between = cython.cast(bits.Doubles, subgoals.table(size * size, float))
    graph.last_but_one = cython.cast(graphs.Shorts, subgoals.table(size * size, "u2"))
    graph.summit = size
    with cython.nogil:
        for source in range(size):
            distance, parent = graphs.row_for(graph, source), graph.last_but_one + source * size
            for node in range(size):
                distance[node] = INFINITY
            distance[source] = 0
            heap.push(frontier, 0, source)
            while frontier.size:
                least = heap.pop(frontier)
                if least.key > distance[least.cell]:
                    continue
                for i in range(graph.nodes[least.cell].first, graph.nodes[least.cell].stop):
                    near, length = graph.links[i].cell, least.key + graph.links[i].key
                    if length < distance[near]:
                        distance[near], parent[near] = length, least.cell
                        heap.push(frontier, length, near)
            core.look_up(subgoals.search)
    return True


def pack_short_links(subgoals: Subgoals) -> None:
    """Have each short link hold its own moves, so that it need not be opened out."""
    search, graph, grid = subgoals.search, subgoals.graph, subgoals.search.grid
    route, way, spare = search.route, lists.new_cells(search.memory), lists.new_cells(search.memory)
    longest = ways.MAX_PACKED * (graph.down + graph.across)
    with cython.nogil:
        for node in range(graph.size - 1, -1, -1):
            for i in range(graph.nodes[node].first, graph.nodes[node].stop):
                if graph.links[i].key > longest:
                    continue
                route.size = way.size = 0
                lists.push(way, node)
                lists.push(way, graph.links[i].spare)
                lists.push(way, graph.links[i].cell)
                if graphs.cell_of(graph, grid, node) > graphs.cell_of(graph, grid, way.items[2]):
                    lists.reverse(way)
                lists.push(route, graphs.cell_of(graph, grid, way.items[0]))
                ways.follow(route, graph, grid, way, spare)
                if route.size - 1 <= ways.MAX_PACKED:
                    graph.links[i].spare = ways.pack(route, grid)
            search.explored += 16
            core.poll(search)
