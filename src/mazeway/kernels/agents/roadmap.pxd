"""The graph that agents move on, and each agent's distances to its goal, computed on demand."""

from libc.stdint cimport int64_t

from mazeway.kernels.support.bits cimport Ints
from mazeway.kernels.support.lists cimport Cells, reserve


cdef enum:
    NEVER = 0x3FFFFFFF  # an infinite distance or turn

cdef struct RoadmapData:
    int nodes  # places 1 to `nodes` are the open cells, and the crossings come after them
    Ints firsts, heads, crossings  # the steps from each node
    Ints back_firsts, tails  # the steps into each node
    Ints starts, goals
    Ints depths  # for each agent and node, 1 + the steps to its goal; 0 until that is known
    Cells frontiers  # for each agent, the queue of its paused search from the goal
    Ints queue
    int64_t work

ctypedef RoadmapData* Roadmap


cdef inline Ints depths_of(Roadmap roads, int agent) noexcept nogil:
    return roads.depths + <int64_t>agent * (roads.nodes + 1)


cdef inline int steps_left(Roadmap roads, int agent, int node) except -1 nogil:
    """Return the fewest steps from a node to an agent's goal, or NEVER."""
    cdef int depth = depths_of(roads, agent)[node]
    return depth - 1 if depth else resume_search(roads, agent, node)


cdef inline int resume_search(Roadmap roads, int agent, int wanted) except -1 nogil:
    """Resume an agent's breadth-first search until it reaches `wanted`, then save its queue."""
    cdef Cells frontier = roads.frontiers + agent
    cdef Ints depths = depths_of(roads, agent), queue = roads.queue
    cdef Ints firsts = roads.back_firsts, tails = roads.tails
    cdef int i, node, near, old, depth, head = 0, size = frontier.size
    for i in range(size):
        queue[i] = frontier.items[i]
    while head < size and not depths[wanted]:
        node = queue[head]
        depth, head = depths[node] + 1, head + 1
        for i in range(firsts[node], firsts[node + 1]):
            queue[size] = near = tails[i]
            old = depths[near]
            depths[near] = old if old else depth
            size += not old
    reserve(frontier, size - head)
    frontier.size = size - head
    for i in range(size - head):
        frontier.items[i] = queue[head + i]
    roads.work += size
    return depths[wanted] - 1 if depths[wanted] else NEVER
