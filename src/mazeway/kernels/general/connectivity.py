"""Finds a maze's connected regions, and its chokepoints: the cells that every route must pass.

If every step can be reversed, regions are found by flood fill, and chokepoints are the articulation
points of a depth-first search (Hopcroft and Tarjan, 1973). Otherwise regions are the strongly
connected components (Kosaraju), and chokepoints are the dominators of the starts in a search from
the goals (Semi-NCA: Georgiadis, 2005).
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.mazeway.kernels.general import state, steps
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, interrupts, lists
from numpy.typing import NDArray

from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model.grid.lattice import Indices


@cython.final
@cython.cclass
class Connectivity(MarkingSearcher):
    """Each instance can be used only once."""

    is_two_way: cython.bint
    number: bits.Ints  # for each cell, its region; or its depth-first number (the root is 1)
    cell: bits.Ints  # this table and the next four are indexed by depth-first number
    parent: bits.Ints
    low: bits.Ints
    least: bits.Ints
    newest: bits.Ints  # the head of a linked list of the later cells that this one has steps to
    chain: lists.Cells  # the links of those lists: pairs of a cell's number and the previous link
    count: cython.int
    stack: lists.Cells

    def __init__(self, board: Board, is_two_way: bool, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.is_two_way, self.stack = is_two_way, lists.new_cells(self.scratch)

    def regions(self) -> Indices:
        """Return each cell's region. They are numbered from 1 in the order of their first cells."""
        labels: Indices = self.allocate(self.grid.size, np.int32)
        self.number, mark, size = arrays.ints(labels), self.search.marks, self.grid.size
        finished = lists.new_cells(self.scratch)
        with cython.nogil:
            for cell in range(size):
                if mark[cell]:
                    continue
                if self.is_two_way:
                    self.fill(cell)
                else:
                    self.list_finished(cell, finished)
            while finished.size:
                last = lists.pop(finished)
                if not mark[last] & state.CLOSED:
                    self.fill(last)
        if not self.is_two_way:
            renamed, self.count = arrays.ints(self.allocate(self.count + 1, np.int32)), 0
            for cell in range(size):
                if (label := self.number[cell]) and not renamed[label]:
                    self.count += 1
                    renamed[label] = self.count
                self.number[cell] = renamed[label]
        return labels

    def chokepoints(self, starts: Indices, goals: Indices) -> tuple[NDArray[np.bool_], Any]:
        """Return a flat mask of the chokepoints, and the starts that reach no goal.

        A chokepoint separates some start from all goals. The ends may be in the mask.
        """
        size = self.grid.size
        numbers, found = self.allocate(size, np.int32), self.allocate(size, np.uint8)
        self.number, is_choke = arrays.ints(numbers), arrays.uint8s(found)
        self.cell = arrays.ints(self.allocate(size, np.int32))
        self.parent = arrays.ints(self.allocate(size, np.int32))
        self.low = arrays.ints(self.allocate(size, np.int32))
        self.set_query(starts, goals, np.inf)
        if not self.is_two_way:
            self.newest = arrays.ints(self.allocate(size, np.int32))
            self.least = arrays.ints(self.allocate(size, np.int32))
            self.chain = lists.new_cells(self.scratch)
        with cython.nogil:
            self.number_depth_first()
            if not self.is_two_way:
                self.find_dominators()
        has_start = arrays.uint8s(self.allocate(self.count + 1, np.uint8))
        parent, low = self.parent, self.low
        with cython.nogil:
            for i in range(self.search.starts.size):
                has_start[self.number[self.search.starts.items[i]]] = True
            for child in range(self.count, 1, -1):
                above = parent[child]
                if has_start[child]:
                    has_start[above] = True
                    is_choke[self.cell[above]] |= low[child] >= above or not self.is_two_way
                low[above] = min(low[above], low[child])
        return found.view(bool), starts[numbers[starts] == 0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def fill(self, first: cython.int) -> cython.int:
        """Give a new label to every unlabelled cell that can reach this one."""
        search, queue, label, mark = self.search, self.stack, self.number, self.search.marks
        grid, found = search.reverse, search.steps
        self.count += 1
        mark[first] |= state.CLOSED
        lists.push(queue, first)
        while count := queue.size:
            size = count
            for i in range(count):
                lists.reserve(queue, size + grid.most_steps)
                cell = queue.items[i]
                label[cell] = self.count
                for j in range(steps.list_steps(search, grid, cell, state.CLOSED)):
                    queue.items[size] = near = found[j].cell
                    size += not mark[near] & state.CLOSED  # an arc and a move may lead to one cell
                    mark[near] |= state.CLOSED
            queue.size = size - count
            for i in range(queue.size):
                queue.items[i] = queue.items[count + i]
            interrupts.tick(self.interrupt, count)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_finished(self, first: cython.int, finished: lists.Cells) -> cython.int:
        """List cells in depth-first postorder. An unfinished cell is negated on the stack."""
        search, stack, mark = self.search, self.stack, self.search.marks
        lists.push(stack, first)
        while stack.size:
            if (cell := lists.pop(stack)) < 0:
                lists.push(finished, -cell)
            elif not mark[cell]:
                mark[cell] = state.START
                lists.push(stack, -cell)
                for i in range(steps.list_steps(search, self.grid, cell, state.START)):
                    lists.push(stack, search.steps[i].cell)
                interrupts.tick(self.interrupt, 1)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def number_depth_first(self) -> cython.int:
        """Number the cells depth first, along reversed steps, from a root joined to every goal.

        A cell's `low` becomes the least number among the earlier cells that it has a step to. The
        stack holds pairs of a cell and its parent's number.
        """
        search, stack, number, found = self.search, self.stack, self.number, self.search.steps
        grid, cells, parent, low = search.reverse, self.cell, self.parent, self.low
        is_two_way: cython.bint = self.is_two_way
        is_plain: cython.bint = grid.simple and not grid.arcs.count and is_two_way
        count: cython.int = 1
        mark = search.marks
        for i in range(search.goals.size):
            lists.push_pair(stack, search.goals.items[i], 1)
        size = stack.size
        while size:
            size -= 2
            cell, before = stack.items[size], stack.items[size + 1]
            if seen := number[cell]:
                if not is_two_way or before == 1:
                    low[seen] = min(low[seen], before)
                continue
            count += 1
            number[cell], cells[count], parent[count] = count, cell, before
            lists.reserve(stack, size + 2 * grid.most_steps + 2)
            items, least = stack.items, before
            offsets = grids.offsets_at(grid, cell)
            for move in range(grid.moves if is_plain else 0):  # no branch on walls: twice as quick
                near = cell + offsets[move]
                seen, items[size], items[size + 1] = number[near], near, count
                size += 2 * (not (seen | mark[near]))
                least = min(least, seen if seen else count)
            for j in range(0 if is_plain else steps.list_steps(search, grid, cell, 0)):
                seen = number[found[j].cell]
                items[size], items[size + 1] = found[j].cell, count
                size += 2 * (not seen)
                least = min(least, seen if seen else count)
                if not is_two_way and seen:
                    self.add_later(seen, count)
            low[count] = least if is_two_way else before
            if not count & 1023:
                interrupts.tick(self.interrupt, 1024)
        self.count = count
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def add_later(self, number: cython.int, later: cython.int) -> cython.int:
        lists.push_pair(self.chain, later, self.newest[number])
        self.newest[number] = cython.cast(cython.int, self.chain.size // 2)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def find_dominators(self) -> cython.int:
        """Make each cell's parent its nearest dominator, by way of its semidominator in `low`.

        A cell's linked list is read only once, so its entry in `newest` is reused for an ancestor.
        """
        parent, semi, ancestor, chain = self.parent, self.low, self.newest, self.chain.items
        least = self.least
        for number in range(self.count, 1, -1):
            link: cython.Py_ssize_t = ancestor[number]
            while link:
                later, link = chain[2 * link - 2], chain[2 * link - 1]
                if later > number:
                    semi[number] = min(semi[number], self.least_above(later, number))
            least[number], ancestor[number] = semi[number], parent[number]
            interrupts.tick(self.interrupt, 1)
        for number in range(2, self.count + 1):
            while parent[number] > semi[number]:
                parent[number] = parent[parent[number]]
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def least_above(self, number: cython.int, bound: cython.int) -> cython.int:
        """Return the least semidominator among a cell and its ancestors past `bound`.

        Path halving keeps later calls short.
        """
        ancestor, least = self.newest, self.least
        best = least[number]
        while (above := ancestor[number]) > bound:
            least[number], ancestor[number] = min(least[number], least[above]), ancestor[above]
            best = min(best, least[number])
            if (number := ancestor[number]) <= bound:
                break
            best = min(best, least[number])
        return best


def sorted_back(firsts: Indices, tails: Indices, lasts: Indices) -> tuple[Indices, int]:
    """List the nodes that lead to `lasts`, each after all that lead to it.

    The predecessors of node `n` are `tails[firsts[n]:firsts[n + 1]]`. The second result is -1 or,
    if there is a cycle and so no such order, a node on the cycle.
    """
    count: cython.Py_ssize_t = len(firsts) - 1
    order, path, done = np.zeros((3, count + 1), np.int32)
    ordered, stack, taken = arrays.ints(order), arrays.ints(path), arrays.ints(done)
    first, tail = arrays.ints(firsts), arrays.ints(tails)
    size: cython.Py_ssize_t = 0
    depth: cython.Py_ssize_t = 0
    node: cython.int
    # `taken` is 0 at a new node, 1 + the steps tried at one on the path, and -1 at a listed one.
    for node in lasts.tolist():
        if not taken[node]:
            stack[0], taken[node], depth = node, 1, 1
        while depth:
            node = stack[depth - 1]
            if first[node] + taken[node] > first[node + 1]:
                ordered[size], taken[node] = node, -1
                size, depth = size + 1, depth - 1
                continue
            before = tail[first[node] + taken[node] - 1]
            taken[node] += 1
            if taken[before] > 0:
                return order[:0], before
            if not taken[before]:
                stack[depth], taken[before] = before, 1
                depth += 1
    return order[:size], -1
