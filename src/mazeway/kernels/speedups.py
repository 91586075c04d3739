"""Two last passes over a contraction hierarchy, each of which saves its queries cache misses.

Together they halve a query on 512 x 512 cells with a fifth of them walls.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels import bits, core, graphs, lists, ways
from cython.cimports.mazeway.kernels.subgoals import Subgoals


def tabulate_summit(subgoals: Subgoals, size: cython.int) -> None:
    """Tabulate the lengths between the `size` highest nodes, where links are densest.

    A shortest route from a node to a higher one begins with a link up. So the table fills from
    the top down, each row the least of a few earlier rows. The graph must have no core.
    """
    graph = subgoals.graph
    graph.between = cython.cast(bits.Doubles, subgoals.table(size * size, float))
    graph.summit = size
    with cython.nogil:
        for node in range(size):
            row = graphs.row_for(graph, node)
            for other in range(node):
                row[other] = INFINITY
            for i in range(graph.nodes[node].first, graph.nodes[node].stop):
                above, length = graphs.row_for(graph, graph.links[i].cell), graph.links[i].key
                for other in range(node):
                    row[other] = min(row[other], length + above[other])
            for other in range(node):
                graphs.row_for(graph, other)[node] = row[other]
            core.look_up(subgoals.search)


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
