"""Tables that are added to a finished contraction hierarchy, to make its queries faster."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.index import graphs, unpacking
from cython.cimports.mazeway.kernels.index.subgoals import Subgoals
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, heap, interrupts, lists

MAX_RUNS = cython.declare(cython.int, 96)
"""A shortcut stores its moves if they take at most this many bytes."""


def tabulate_core(subgoals: Subgoals, size: cython.int, work: cython.longlong) -> bool:
    """Tabulate the shortest ways between all nodes of the core, by Dijkstra's algorithm.

    Return False, and do nothing, if that would look at more than `work` arcs.
    """
    graph, frontier = subgoals.graph, lists.new_entries(subgoals.scratch)
    if size and graph.nodes[size].first_arc > work // size:
        return False
    graph.between = arrays.doubles(subgoals.allocate(size * size, float))
    graph.toward = cython.cast(
        graphs.Shorts, arrays.items(subgoals.allocate(size * size, np.uint16), 2, b"H")
    )
    graph.core_size = graph.labelled = size
    with cython.nogil:
        for target in range(size):
            _search_core(graph, target, frontier)
            interrupts.tick(subgoals.interrupt, size)
    return True


def store_moves(subgoals: Subgoals) -> None:
    """Store the moves along each arc, in the form that `unpacking` describes."""
    graph, grid = subgoals.graph, subgoals.grid
    firsts = subgoals.allocate(graph.nodes[graph.size].first_arc + 1, np.int32)
    graph.first_runs = arrays.ints(firsts)
    counts = graph.first_runs + 1
    # Both passes go from the bottom up, so a shortcut comes after its two halves.
    with cython.nogil:
        for node in range(graph.size - 1, -1, -1):
            for arc in range(graph.nodes[node].first_arc, graph.nodes[node + 1].first_arc):
                if (middle := graph.arcs[arc].middle) == graphs.DIRECT:
                    counts[arc] = _direct_runs(graph, grid, node, arc, cython.NULL)
                    continue
                down = counts[graphs.arc_between(graph, middle, node)]
                up = counts[graphs.arc_between(graph, middle, graph.arcs[arc].node)]
                counts[arc] = down + up if down and up and down + up <= MAX_RUNS else 0
            interrupts.tick(subgoals.interrupt, 16)
    if firsts.sum(dtype=np.int64) > np.iinfo(np.int32).max:
        raise MemoryError
    graph.runs = arrays.uint8s(subgoals.allocate(firsts.cumsum(out=firsts).max(), np.uint8))
    with cython.nogil:
        for node in range(graph.size - 1, -1, -1):
            for arc in range(graph.nodes[node].first_arc, graph.nodes[node + 1].first_arc):
                if graph.arcs[arc].middle == graphs.DIRECT:
                    _direct_runs(graph, grid, node, arc, graph.runs + graph.first_runs[arc])
                elif graph.first_runs[arc] < graph.first_runs[arc + 1]:
                    _join_halves(graph, node, arc)
            interrupts.tick(subgoals.interrupt, 16)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def _search_core(graph: graphs.Graph, target: cython.int, frontier: lists.Entries) -> cython.int:
    """Fill one node's rows of the core's two tables."""
    distance, toward = graphs.row_for(graph, target), graph.toward + target * graph.core_size
    for node in range(graph.core_size):
        distance[node] = INFINITY
    distance[target] = 0
    heap.push(frontier, 0, target)
    while frontier.size:
        entry = heap.pop(frontier)
        if entry.key > distance[entry.cell]:
            continue
        first = graph.nodes[entry.cell].first_arc
        for i in range(graph.nodes[entry.cell + 1].first_arc - first):
            near, length = graph.arcs[first + i].node, graph.arcs[first + i].length
            if entry.key + length < distance[near]:
                distance[near] = entry.key + length
                heap.push(frontier, distance[near], near)
            elif distance[near] + length == entry.key:  # the very sum that reached this node
                toward[entry.cell] = i
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _direct_runs(
    graph: graphs.Graph, grid: grids.Grid, node: cython.int, arc: cython.int, runs: bits.Bytes
) -> cython.int:
    """Count the runs of an arc that is not a shortcut, and write them unless `runs` is NULL.

    They go diagonally first from the end whose cell comes first, as the scan that found it did.
    With 4 moves, the vertical steps take the place of the diagonal ones.
    """
    source, target = graph.nodes[node], graph.nodes[graph.arcs[arc].node]
    down, across = target.row - source.row, target.col - source.col
    rows, cols = max(down, -down), max(across, -across)
    vertical: cython.int = grids.DOWN if down > 0 else grids.UP
    horizontal: cython.int = grids.RIGHT if across > 0 else grids.LEFT
    move, steps, next_move, next_steps = vertical, rows, horizontal, cols
    if grid.moves == 8:
        move, steps = grids.DIAGONAL, min(rows, cols)
        while steps and (grids.rows_of(move) * down < 0 or grids.cols_of(move) * across < 0):
            move += 1
        next_move, next_steps = vertical if rows > cols else horizontal, max(rows, cols) - steps
    if down * grid.width + across < 0:
        move, steps, next_move, next_steps = next_move, next_steps, move, steps
    count: cython.int = 0
    while steps or next_steps:
        if not steps:
            move, steps, next_steps = next_move, next_steps, 0
        taken: cython.int = min(steps, unpacking.MAX_COUNT)
        if runs:
            runs[count] = taken << 3 | move
        count, steps = count + 1, steps - taken
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _join_halves(graph: graphs.Graph, node: cython.int, arc: cython.int) -> cython.void:
    """Write a shortcut's runs: backward along one arc of its middle node, then along another."""
    runs, firsts, middle = graph.runs, graph.first_runs, graph.arcs[arc].middle
    down = graphs.arc_between(graph, middle, node)
    up = graphs.arc_between(graph, middle, graph.arcs[arc].node)
    count = firsts[down + 1] - firsts[down]
    for i in range(count):
        runs[firsts[arc] + i] = runs[firsts[down + 1] - 1 - i] ^ 1  # the opposite move
    for i in range(firsts[up + 1] - firsts[up]):
        runs[firsts[arc] + count + i] = runs[firsts[up] + i]
