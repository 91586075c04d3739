"""The graph of subgoals, and the scan that links a cell to the subgoals in plain sight of it."""

from libc.stdint cimport uint16_t, uint64_t

from mazeway.kernels.bits cimport Doubles, Ints, Words, count_bits
from mazeway.kernels.grids cimport DOWN, LEFT, RIGHT, UP, Grid, col_of, row_of
from mazeway.kernels.lines cimport Stops, can_step, cols_of, rows_of, scan, turned
from mazeway.kernels.lists cimport Entries, Entry, Memory, append, zeroed


cdef enum:
    DIRECT = -1  # stands for the middle of a link that is no shortcut

ctypedef uint16_t* Shorts

cdef struct NodeData:
    int row, col
    int first, stop  # its range of the links

ctypedef NodeData* Node

cdef struct GraphData:
    Stops stops  # at walls and subgoals
    Words subgoals
    Ints before  # for each word of `subgoals`, how many come before it
    Ints numbers  # the node of each subgoal, in the order of their cells
    int size
    Node nodes  # once contracted, from the top of the hierarchy down
    Entry* links  # the length, the node that it leads to, and the middle: see `ways`
    int summit  # the size of the core, if these two tables cover it; or 0
    Doubles between  # the length of the shortest way from each of its nodes to each
    Shorts last_but_one  # the last node but one of that way
    double down, across, saving  # as in an `Estimate`

ctypedef GraphData* Graph


cdef inline Graph new_graph(Memory memory) except NULL nogil:
    return <Graph>zeroed(memory, sizeof(GraphData))


cdef inline int cell_of(Graph graph, Grid grid, int node) noexcept nogil:
    return graph.nodes[node].row * grid.width + graph.nodes[node].col


cdef inline Doubles row_for(Graph graph, int node) noexcept nogil:
    """Return the lengths from a node of the summit to all of them."""
    return graph.between + node * graph.summit


cdef inline double apart(Graph graph, int down, int across) noexcept nogil:
    """Return the length of a route that goes this far with no wall in its way."""
    cdef int rows = max(down, -down), cols = max(across, -across)
    return rows * graph.down + cols * graph.across - min(rows, cols) * graph.saving


cdef inline int link_if_subgoal(Graph graph, Grid grid, int cell, Entries links) except -1 nogil:
    cdef uint64_t word = graph.subgoals[cell >> 6] << (63 - (cell & 63))
    if word >> 63:
        append(links, 0, graph.numbers[graph.before[cell >> 6] + count_bits(word) - 1])
    return 0


cdef inline bint look_around(
    Graph graph, Grid grid, int cell, int reach, Entries links
) except -1 nogil:
    """List the subgoals to which no wall or other subgoal lies on any direct way.

    Each can be reached diagonal first. Say whether more may lie beyond `reach` steps.
    """
    cdef int clear[4]
    cdef int move, origin = turned(graph.stops, grid, cell), farthest = 0
    links.size = 0
    for move in range(0 if grid.moves == 8 else LEFT, 4):
        clear[move] = look_along(graph, grid, cell, origin, move, reach, links)
        farthest = max(farthest, clear[move])
    for move in range(4 if grid.moves == 8 else UP, 8 if grid.moves == 8 else LEFT):
        farthest = max(farthest, sweep(graph, grid, cell, origin, move, clear, reach, links))
    cdef int row = row_of(grid, cell), col = col_of(grid, cell)
    cdef Entry* link
    cdef Py_ssize_t i
    for i in range(links.size):
        link = links.items + i
        link.key = apart(graph, graph.nodes[link.cell].row - row, graph.nodes[link.cell].col - col)
        link.spare = DIRECT
    return farthest >= reach


cdef inline int look_along(
    Graph graph, Grid grid, int cell, int turned_cell, int move, int reach, Entries links
) except -1 nogil:
    """Return how many cells in a line are clear, up to `reach`; link a subgoal within that."""
    cdef int index = turned_cell if move < LEFT else cell
    cdef int steps = scan(graph.stops.bits[move], index, move & 1, reach + 1)
    if steps <= reach:
        link_if_subgoal(graph, grid, cell + steps * grid.offsets[move], links)
    return steps - 1


cdef inline int sweep(
    Graph graph, Grid grid, int cell, int turned_cell, int move, Ints clear, int reach,
    Entries links,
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
        turned_cell += across * graph.stops.height + down
        if graph.subgoals[cell >> 6] >> (cell & 63) & 1:
            link_if_subgoal(graph, grid, cell, links)
            return steps
        if one_clear:
            one_clear = look_along(graph, grid, cell, turned_cell, one, one_clear, links)
        if other_clear:
            other_clear = look_along(graph, grid, cell, turned_cell, other, other_clear, links)
    return reach
