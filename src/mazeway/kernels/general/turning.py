"""A* and Dijkstra's algorithm where turning costs: over cells with a heading.

Each way into a cell is a label. A table with an entry for every heading would be mostly empty, so a
cell keeps only a linked list of the labels that were expanded there. A new label is dominated, and
dropped, if one of those could turn to its heading for no greater cost. In a corridor, that leaves
one label for each cell.

Waypoints are passed leg by leg. Each leg finds all the labels at its end that are not dominated,
and the next starts from them.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.general import heuristics, labels, state, steps
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, lists, pools, radix
from numpy.typing import NDArray

from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model.grid.lattice import Indices

LABEL = np.dtype(
    [
        ("cost", "f8"),
        ("length", "f8"),
        *((name, "i4") for name in ("cell", "heading", "parent", "sibling")),
    ]
)
"""The layout of `Label` in labels.pxd."""


@cython.cclass
class TurningDijkstra(MarkingSearcher):
    made: labels.Labels  # all the labels of this search
    newest: bits.Ints  # for each cell, the label that was expanded there last; or 0
    first_of_leg: cython.int  # labels with lower numbers belong to earlier legs
    frontier: radix.Radix
    arrivals: lists.Cells  # the labels at the end of the last leg
    waypoints: lists.Cells
    heuristic: heuristics.Heuristic
    uses_heuristic: cython.bint
    runs_backward: cython.bint
    right_angle: cython.double
    legs_done = cython.declare(cython.int, visibility="readonly")

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.newest = arrays.ints(self.allocate(board.size, np.int32))
        self.made, self.frontier = labels.new_labels(self.scratch), radix.new_radix(self.scratch)
        self.arrivals = lists.new_cells(self.scratch)
        self.waypoints = lists.new_cells(self.uncounted)
        self.heuristic = heuristics.new_heuristic(self.uncounted)
        self.right_angle = board.turn

    def pass_through(self, waypoints: Indices) -> None:
        """Have later searches and floods visit these open cells first."""
        self.waypoints.size = 0
        lists.extend(self.waypoints, arrays.ints(waypoints), len(waypoints))

    def survey(
        self, sources: Indices, distance: NDArray[np.float64], limit: float, toward: cython.bint
    ) -> tuple[Any, Any, int, bool]:
        """Flood. Return all labels, the cheapest of each cell, the expansions and `clipped`.

        A flood `toward` its sources runs backward, so each cell is a start, with its heading.
        """
        self.runs_backward = toward
        self.flood(sources, distance, limit)
        search, grid, made = self.search, self.grid, self.made
        table, cheapest = np.empty(made.size, LABEL), np.zeros(grid.size, np.int32)
        rows = cython.cast(labels.LabelArray, arrays.records(table, cython.sizeof(labels.Label)))
        least, best = arrays.doubles(distance), arrays.ints(cheapest)
        for number in range(made.size):
            rows[number] = made.items[number]
        for cell in range(grid.size):
            least[cell], number = INFINITY, self.newest[cell]
            facing = search.facing[grids.parity(grid, cell)] if toward else grid.moves
            while number >= self.first_of_leg:
                cost = rows[number].cost + steps.turn_cost(grid, facing, rows[number].heading)
                if cost <= least[cell] and cost <= search.limit:
                    least[cell], best[cell] = cost, number
                number = rows[number].sibling
            search.clipped |= self.newest[cell] >= self.first_of_leg and not best[cell]
        return table, cheapest, search.explored, bool(search.clipped)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, grid, made, arrivals = self.search, self.grid, self.made, self.arrivals
        made.size, arrivals.size = 1, 0
        for i in range(search.starts.size):
            start = search.starts.items[i]
            facing = grid.moves if self.runs_backward else search.facing[grids.parity(grid, start)]
            lists.push(arrivals, labels.add(made, 0, 0, start, facing, 0))
        for leg in range(self.waypoints.size):
            self.legs_done = leg
            if not self.run_leg(self.waypoints.items + leg, 1, 2 * self.right_angle):
                return False
        self.legs_done = self.waypoints.size
        if not self.run_leg(search.goals.items, search.goals.size, -1):
            return False
        labels.follow(made.items, arrivals.items[0], search.route)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run_leg(
        self, goals: bits.Ints, count: cython.Py_ssize_t, margin: cython.double
    ) -> cython.bint:
        """Search from the last leg's arrivals, and replace them with this leg's.

        Those are the cheapest label at a goal, and all that cost at most `margin` more. With a
        negative margin, the search ends at the first.
        """
        search, made, frontier, arrivals = self.search, self.made, self.frontier, self.arrivals
        heuristics.aim_at(
            self.heuristic, self.grid, goals, count, self.grid.least_price * self.uses_heuristic
        )
        self.first_of_leg = made.size
        radix.restart(frontier, 0, 0)
        for i in range(arrivals.size):
            before = made.items[arrivals.items[i]]
            self.queue(before.cost, before.length, before.cell, before.heading, before.parent)
        arrivals.size, end = 0, INFINITY
        for i in range(count):
            search.marks[goals[i]] |= state.GOAL
        batch = frontier.batch  # of equal keys
        batch.size = 0
        while batch.size or frontier.size:
            if not batch.size:
                radix.take(frontier)
            if frontier.least > end:
                break
            batch.size -= 1
            number = batch.items[batch.size].cell
            label = made.items[number]
            if self.is_dominated(label.cell, label.heading, label.cost):
                continue
            if search.marks[label.cell] & state.GOAL:
                lists.push(arrivals, number)
                if margin < 0:
                    break
                end = min(end, (label.cost + margin) * state.ROUNDING)
            self.expand(number)
            if state.is_due(search) and self.must_stop():
                arrivals.size = 0
                break
        for i in range(count):
            search.marks[goals[i]] &= ~state.GOAL
        return arrivals.size > 0

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, number: cython.int) -> cython.int:
        search, grid, label = self.search, self.grid, self.made.items[number]
        state.expand(search, label.cell)
        for i in range(steps.list_steps(search, grid, label.cell, 0)):
            step = search.steps[i]
            heading = steps.heading_of(grid, step.move)
            turned = label.cost + steps.turn_cost(grid, label.heading, heading)
            cost = turned + steps.cost_of(grid, label.cell, step)
            if self.is_dominated(step.cell, heading, cost):
                continue
            if not self.has_left(label.cell, heading, turned):
                length = label.length + steps.length_of(grid, label.cell, step.move)
                self.queue(cost, length, step.cell, heading, number)
        self.made.items[number].sibling, self.newest[label.cell] = self.newest[label.cell], number
        return 0

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def queue(
        self,
        cost: cython.double,
        length: cython.double,
        cell: cython.int,
        heading: cython.int,
        parent: cython.int,
    ) -> cython.int:
        key = cost
        if self.uses_heuristic:
            key += heuristics.remaining(self.heuristic, self.grid, cell)
        if key > self.search.limit:
            self.search.clipped = True
            return 0
        key = max(key, self.frontier.least)  # rounding could make it less
        radix.push(self.frontier, key, labels.add(self.made, cost, length, cell, heading, parent))
        return state.record(self.search, cell, state.QUEUED)

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def has_left(self, cell: cython.int, heading: cython.int, cost: cython.double) -> cython.bint:
        """Return True if a label expanded at a cell can take this heading within `cost`."""
        number = self.newest[cell]
        while number >= self.first_of_leg:
            label = self.made.items + number
            if label[0].cost + steps.turn_cost(self.grid, label[0].heading, heading) <= cost:
                return True
            number = label[0].sibling
        return False

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def is_dominated(
        self, cell: cython.int, heading: cython.int, cost: cython.double
    ) -> cython.bint:
        """A label with no heading, as at a start, is dominated only by another with none."""
        if heading < self.grid.moves:
            return self.has_left(cell, heading, cost)
        number = self.newest[cell]
        while number >= self.first_of_leg and self.made.items[number].heading != heading:
            number = self.made.items[number].sibling
        return number >= self.first_of_leg

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure(self) -> cython.void:
        last = self.made.items[self.arrivals.items[0]]
        self.cost, self.length = last.cost, last.length

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        for number in range(1, self.made.size):
            self.newest[self.made.items[number].cell] = 0


@cython.cclass
class TurningAStar(TurningDijkstra):
    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        self.uses_heuristic = True


def follow_labels(table: NDArray[Any], last: cython.int) -> Indices:
    """Return the cells of the route that ends with a label."""
    pool = pools.new_memory(UNLIMITED)
    try:
        route = lists.new_cells(pool)
        rows = arrays.records(table, cython.sizeof(labels.Label))
        labels.follow(cython.cast(labels.LabelArray, rows), last, route)
        cells: Indices = arrays.copy_of(route)
        return cells
    finally:
        pools.release(pool)
