"""The graph of subgoals, and the scan that joins a cell to the subgoals in plain sight of it."""

from libc.stdint cimport uint16_t, uint64_t

from mazeway.kernels.support.bits cimport Bytes, Doubles, Ints, Words, count_bits
from mazeway.kernels.support.grids cimport (
    DOWN, LEFT, RIGHT, UP, Grid, col_of, cols_of, row_of, rows_of, span,
)
from mazeway.kernels.planar.lines cimport Stops, can_step, scan, transposed
from mazeway.kernels.support.lists cimport Arc, Arcs, add_arc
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


cdef inline int join_if_subgoal(Graph graph, Grid grid, int cell, Arcs arcs) except -1 nogil:
    cdef uint64_t word = graph.subgoals[cell >> 6] << (63 - (cell & 63))
    if word >> 63:
        add_arc(arcs, 0, graph.numbers[graph.before[cell >> 6] + count_bits(word) - 1], DIRECT)
    return 0


cdef inline bint look_around(
    Graph graph, Grid grid, int cell, int reach, Arcs arcs
) except -1 nogil:
    """List the subgoals to which no wall or other subgoal lies on any direct way.

    Each can be reached diagonal first. Say whether more may lie beyond `reach` steps.
    """
    cdef int clear[4]
    cdef int move, origin = transposed(graph.stops, grid, cell), farthest = 0
    arcs.size = 0
    for move in range(0 if grid.moves == 8 else LEFT, 4):
        clear[move] = look_along(graph, grid, cell, origin, move, reach, arcs)
        farthest = max(farthest, clear[move])
    for move in range(4 if grid.moves == 8 else UP, 8 if grid.moves == 8 else LEFT):
        farthest = max(farthest, sweep(graph, grid, cell, origin, move, clear, reach, arcs))
    cdef int row = row_of(grid, cell), col = col_of(grid, cell)
    cdef Node node
    cdef Py_ssize_t i
    for i in range(arcs.size):
        node = graph.nodes + arcs.items[i].node
        arcs.items[i].length = span(graph.planes, node.row - row, node.col - col)
    return farthest >= reach


cdef inline int look_along(
    Graph graph, Grid grid, int cell, int by_column, int move, int reach, Arcs arcs
) except -1 nogil:
    """Return how many cells in a line are clear, up to `reach`; list a subgoal within that."""
    cdef int index = by_column if move < LEFT else cell
    cdef int steps = scan(graph.stops.bits[move], index, move & 1, reach + 1)
    if steps <= reach:
        join_if_subgoal(graph, grid, cell + steps * grid.offsets[move], arcs)
    return steps - 1


cdef inline int sweep(
    Graph graph, Grid grid, int cell, int by_column, int move, Ints clear, int reach,
    Arcs arcs,
) except -1 nogil:
    """Walk one way, looking to both sides, each time no farther than before. Count the steps."""
    cdef int down = rows_of(move), across = cols_of(move), steps
    cdef int one = LEFT, other = RIGHT
    if across:
        one, other = DOWN if down > 0 else UP, RIGHT if across > 0 else LEFT
    cdef int one_clear = clear[one], other_clear = clear[other]
    for steps in range(reach):
        if not can_step(grid, cell, down, across):
            return steps
        cell += grid.offsets[move]
        by_column += across * graph.stops.height + down
        if graph.subgoals[cell >> 6] >> (cell & 63) & 1:
            join_if_subgoal(graph, grid, cell, arcs)
            return steps
        if one_clear:
            one_clear = look_along(graph, grid, cell, by_column, one, one_clear, arcs)
        if other_clear:
            other_clear = look_along(graph, grid, cell, by_column, other, other_clear, arcs)
    return reach
