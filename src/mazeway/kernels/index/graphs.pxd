"""The graph of subgoals, with the tables that are built on it."""

from libc.stdint cimport uint16_t

from mazeway.kernels.planar.lines cimport Stops
from mazeway.kernels.support.bits cimport Bytes, Doubles, Ints, Words
from mazeway.kernels.support.grids cimport Grid
from mazeway.kernels.support.lists cimport Arc
from mazeway.kernels.support.pools cimport Memory, zeroed


cdef enum:
    DIRECT = -1  # the `middle` of an arc that is not a shortcut

ctypedef uint16_t* Shorts

cdef struct NodeData:
    int row, col
    int first_arc, first_hub  # its arcs and its hubs end where those of the next node begin
    int arrivals  # a bit for each direction in which a route may arrive, and go on to another node

ctypedef NodeData* Node

cdef struct Hub:  # one entry of a node's label
    double length  # from the node to the hub
    int node  # the hub
    int arc  # the first arc of the way there

ctypedef Hub* Hubs

cdef struct Visit:  # what the search from one end knows about a node
    double length
    int parent, is_closed

ctypedef Visit* Visits

cdef struct GraphData:
    Stops stops  # scans stop at walls and at subgoals
    Words subgoals  # a bit for each cell
    Ints before  # for each word of `subgoals`, the number of subgoals in earlier words
    Ints numbers  # the node of each subgoal, in the order of their cells
    int size
    Node nodes  # `size` + 1 of them; after contraction, the top of the hierarchy comes first
    Arc* arcs  # the `middle` of a shortcut is the node that it bypasses
    Bytes runs  # the moves along the arcs: see `unpacking`
    Ints first_runs  # for each arc, where its runs begin
    int core_size  # the number of nodes that the next two tables cover; it may be 0
    Doubles between  # the length of the shortest way from each node of the core to each other
    Shorts toward  # for each target and node, which of the node's arcs leads toward the target
    int labelled  # the nodes with lower numbers have hub labels, or belong to the core
    Hubs hubs
    Doubles planes  # the heuristic, as in a `Grid`, but for the lengths of `tie_broken`
    double down, across  # those lengths, for a vertical and a horizontal step

ctypedef GraphData* Graph


cdef inline Graph new_graph(Memory memory) except NULL nogil:
    return <Graph>zeroed(memory, sizeof(GraphData))


cdef inline int cell_of(Graph graph, Grid grid, int node) noexcept nogil:
    return graph.nodes[node].row * grid.width + graph.nodes[node].col


cdef inline Doubles row_for(Graph graph, int node) noexcept nogil:
    """Return the lengths from a node of the core to all of them."""
    return graph.between + node * graph.core_size


cdef inline int arc_between(Graph graph, int node, int above) noexcept nogil:
    """Return the arc from a node to a higher one. There must be such an arc."""
    cdef int arc = graph.nodes[node].first_arc
    while graph.arcs[arc].node != above:
        arc += 1
    return arc


cdef inline int arc_toward(Graph graph, int node, int target) noexcept nogil:
    """Return the first arc of the way from a node to a target that its search has reached."""
    cdef Hubs hub
    if node < graph.core_size:
        return graph.nodes[node].first_arc + graph.toward[target * graph.core_size + node]
    if node >= graph.labelled:
        return arc_between(graph, node, target)
    hub = graph.hubs + graph.nodes[node].first_hub
    while hub.node != target:
        hub += 1
    return hub.arc
