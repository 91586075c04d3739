"""One turn for many agents, by priority inheritance with backtracking (Okumura and others, 2019).

An agent claims its best free place. If another agent is there and has not yet decided, that one
decides first, whatever its own priority. If it cannot leave, the first agent tries its next choice.
Such a chain may be of any length, so it is kept on an explicit stack, without recursion.

A place is a cell or a crossing, numbered from 1. A subclass does the numbering, and implements
`list_choices`.
"""

import cython
import numpy as np
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.support import arrays, lists

from mazeway.kernels.support.board import Board


@cython.cclass
class Pibt(Searcher):
    """The state of one turn.

    Attributes:
        current, next_place: each agent's place before and after the turn; 0 if undecided.
        crossed_at: the crossing that each agent passes, or 0.
        follower: for each agent, 1 + the agent that follows it if it gets its first choice.
        occupant: for each place, 1 + the agent that is on it, or 0.
        claimed: for each place, whether an agent will be on it after the turn.
    """

    def __init__(self, board: Board, count: int, places: int) -> None:
        super().__init__(board)
        self.count = count
        self.current = arrays.ints(self.allocate(count, np.int32))
        self.next_place = arrays.ints(self.allocate(count, np.int32))
        self.crossed_at = arrays.ints(self.allocate(count, np.int32))
        self.follower = arrays.ints(self.allocate(count, np.int32))
        self.occupant = arrays.ints(self.allocate(places + 1, np.int32))
        self.claimed = arrays.ints(self.allocate(places + 1, np.int32))
        self.choices = cython.cast(lists.Steps, lists.new_lists(self.scratch, 1))
        self.pending = lists.new_cells(self.scratch)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_choices(self, agent: cython.int) -> cython.int:
        """Call `add_choice` for each place that an agent may move to."""
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_choice(
        self, first: cython.Py_ssize_t, rank: cython.double, place: cython.int, crossing: cython.int
    ) -> cython.int:
        """Insert a choice among those from `first` on. The lowest rank is last, and tried first."""
        lists.reserve(self.choices, self.choices.size + 1)
        items, hole = self.choices.items, self.choices.size
        while hole > first and items[hole - 1].cost <= rank:
            items[hole] = items[hole - 1]
            hole -= 1
        items[hole].cost, items[hole].cell, items[hole].move = rank, place, crossing
        self.choices.size += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def begin_turn(self) -> cython.void:
        for agent in range(self.count):
            self.occupant[self.current[agent]] = agent + 1
            self.next_place[agent] = self.crossed_at[agent] = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def end_turn(self) -> cython.void:
        for agent in range(self.count):
            self.occupant[self.current[agent]] = 0
            self.claimed[self.next_place[agent]] = self.claimed[self.crossed_at[agent]] = False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def claim(self, agent: cython.int, place: cython.int, crossing: cython.int) -> cython.bint:
        """Give an agent a place. Return False if two agents would collide, swap or cross."""
        other = self.occupant[place] - 1
        if self.claimed[place] or self.claimed[crossing]:
            return False
        if other >= 0 and self.next_place[other] == self.current[agent]:
            return False
        self.next_place[agent], self.crossed_at[agent] = place, crossing
        self.claimed[place], self.claimed[crossing] = True, crossing != 0
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def decide(self, agent: cython.int) -> cython.bint:
        """Decide the moves of an agent and of all those in its way. Return False if it is stuck."""
        choices, pending = self.choices, self.pending
        self.push_agent(agent)
        while pending.size:
            agent, first = pending.items[pending.size - 2], pending.items[pending.size - 1]
            if self.next_place[agent]:  # the occupant of the chosen place could not leave
                self.claimed[self.crossed_at[agent]] = False
                self.next_place[agent] = self.crossed_at[agent] = self.follower[agent] = 0
            if choices.size == first:
                self.next_place[agent] = self.current[agent]
                self.claimed[self.current[agent]] = True
                pending.size -= 2
                continue
            choices.size -= 1
            choice = choices.items[choices.size]
            if not self.claim(agent, choice.cell, choice.move):
                self.follower[agent] = 0
            elif (other := self.occupant[choice.cell] - 1) >= 0 and not self.next_place[other]:
                self.push_agent(other)
            else:
                break
        is_placed: cython.bint = pending.size > 0
        while pending.size:
            pending.size -= 2
            agent = pending.items[pending.size]
            if (other := self.follower[agent] - 1) >= 0 and not self.next_place[other]:
                self.follow(other, self.current[agent])
        choices.size = 0
        return is_placed

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def follow(self, agent: cython.int, place: cython.int) -> cython.void:
        """Move a follower into the place that its leader has left, if that is a legal step."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def push_agent(self, agent: cython.int) -> cython.int:
        """Put an agent on the stack of those that are deciding, and list its choices."""
        lists.push_pair(self.pending, agent, cython.cast(cython.int, self.choices.size))
        self.follower[agent] = 0
        return self.list_choices(agent)
