"""Move a crowd by one turn along a distance field, towards the field's sources.

Only the cells and crossings that agents occupy or request are given a place number, so the time
does not depend on the size of the maze.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.mazeway.kernels.agents import crossings
from cython.cimports.mazeway.kernels.agents.pibt import Pibt
from cython.cimports.mazeway.kernels.general import steps
from cython.cimports.mazeway.kernels.support import arrays, bits, interrupts, lists, visits

from mazeway.kernels.support.board import Board
from mazeway.model.grid.lattice import Indices


@cython.final
@cython.cclass
class Crowd(Pibt):
    """Agents on distinct `cells`. `parents` holds each one's next cell on a shortest route."""

    places: visits.Visits  # keyed by a cell's index, or by minus a crossing's number
    distance: bits.Doubles
    diagonals: bits.Ints
    has_diagonals: cython.bint
    cells: bits.Ints
    parents: bits.Ints

    def __init__(
        self, board: Board, distance: Any, marks: Any, cells: Indices, parents: Indices
    ) -> None:
        arcs = 0 if board.arcs is None else len(board.arcs.tails)
        places = min(len(cells) + 2 * (len(cells) * len(board.moves) + arcs), 5 * board.size)
        super().__init__(board, len(cells), places)
        self.search.marks = arrays.uint8s(self.keep(marks))
        self.distance = arrays.doubles(self.keep(distance))
        self.diagonals = arrays.ints(self.keep(board.lattice.diagonals))
        self.has_diagonals = board.lattice.has_diagonals
        self.cells, self.parents = arrays.ints(self.keep(cells)), arrays.ints(self.keep(parents))
        self.places = visits.new_visits(self.scratch)
        while self.places.capacity < (2 + self.has_diagonals) * self.count:
            visits.grow(self.places)

    def advance(self) -> Indices | None:
        """Return each agent's next cell, or None if two agents start on the same cell."""
        after: Indices = np.empty(self.count, np.int32)
        cells = arrays.ints(after)
        for agent in range(self.count):
            self.current[agent] = visits.visit(self.places, self.cells[agent], 0)
        if self.places.size < self.count:
            return None
        with cython.nogil:
            self.begin_turn()
            for agent in range(self.count):
                if not self.next_place[agent]:
                    self.decide(agent)
                cells[agent] = self.places.items[self.next_place[agent]].cell
                interrupts.tick(self.interrupt, 4)
        return after

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_choices(self, agent: cython.int) -> cython.int:
        """List the steps that get closer: the one to the parent first, then by their extra cost."""
        search, grid, first = self.search, self.grid, self.choices.size
        cell, parent = self.cells[agent], self.parents[agent]
        if cell == parent:
            return 0
        place = visits.visit(self.places, parent, 0)
        is_free: cython.bint = not (self.claimed[place] | self.occupant[place])
        if is_free and not self.has_diagonals:
            return self.add_choice(first, 0, place, 0)
        count = steps.list_steps(search, grid, cell, 0)
        for i in range(count):
            if search.steps[i].cell == parent:
                crossing = self.crossing(cell, search.steps[i])
                self.add_choice(first, -INFINITY, place, crossing)
                is_free &= not self.claimed[crossing]
        for i in range(0 if is_free else count):
            step = search.steps[i]
            gain = self.distance[cell] - self.distance[step.cell]
            if gain > 0 and step.cell != parent:
                place = visits.visit(self.places, step.cell, 0)
                extra_cost = steps.cost_of(grid, cell, step) - gain
                self.add_choice(first, extra_cost, place, self.crossing(cell, step))
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def crossing(self, cell: cython.int, step: lists.Step) -> cython.int:
        number = crossings.crossing_of(self.grid, self.diagonals, cell, step)
        return visits.visit(self.places, -number, 0) if number else 0
