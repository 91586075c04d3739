"""Find a first schedule by LaCAM: lazy constraints addition search (Okumura, 2023).

It is a depth-first search over configurations, each of which is the places of all the agents. PIBT
proposes a successor. Each time the search returns to a configuration, it fixes a new combination of
moves for the first few agents, and PIBT decides the rest. So every successor is tried eventually.
The combinations are enumerated by a counter whose digits are the agents' moves.

Two agents that meet in a corridor would push each other back and forth. Instead, one backs out and
pulls the other along to where they can pass (the swap of "Improving LaCAM", Okumura, 2023).
"""

import cython
import numpy as np
from cython.cimports.libc.string import memcmp, memcpy, memset
from cython.cimports.mazeway.kernels.agents import roadmap
from cython.cimports.mazeway.kernels.agents.pibt import Pibt
from cython.cimports.mazeway.kernels.agents.roads import Roads
from cython.cimports.mazeway.kernels.support import arrays, bits, lists, random

from mazeway.model.grid.lattice import Indices

RESTART_ODDS = cython.declare(cython.int, 1000)
"""On one in this many returns to a known configuration, the search restarts from the first."""

# A configuration is a row of ints. It has these fields, then each agent's place, the agents in
# order of priority, and the crossing that each agent has just passed.
_PARENT = cython.declare(cython.int, 0)
_TURN = cython.declare(cython.int, 1)
_NEXT_IN_BUCKET = cython.declare(cython.int, 2)
_FIXED = cython.declare(cython.int, 3)  # how many agents' moves are fixed
_TRIED = cython.declare(cython.int, 4)  # how many combinations of those moves have been tried
_SHUFFLE = cython.declare(cython.int, 5)
_PLACES = cython.declare(cython.int, 6)


@cython.final
@cython.cclass
class Lacam(Pibt):
    """The search. It restarts whenever its configurations fill `memory` bytes."""

    roads: roadmap.Roadmap
    rng: random.Dice
    by_distance: bits.Ints  # the agents, sorted with the farthest from its goal first
    table: bits.Ints  # the configurations, numbered from 1
    slots: bits.Ints
    size: cython.int
    capacity: cython.int
    max_size: cython.int
    stack: lists.Cells
    solution: cython.int

    def __init__(self, graph: Roads, by_distance: Indices, seed: int, memory: int) -> None:
        count = len(by_distance)
        super().__init__(graph.board, count, graph.places)
        self.keep(graph)
        self.roads, self.by_distance = graph.roads, arrays.ints(self.keep(by_distance))
        self.rng = arrays.words(self.keep(np.array([seed], np.uint64).view(np.uint8)))
        self.stack, width = lists.new_cells(self.scratch), int(_PLACES) + 3 * int(count)
        self.max_size = max(memory // (4 * (width + 4)), 4)
        self.table = arrays.ints(self.allocate((self.max_size + 1) * width, np.int32))
        self.slots = arrays.ints(self.allocate(self.max_size, np.int32))
        self.restart()

    def explore(self, work: cython.longlong) -> bool | None:
        """Search for about this much work. Return whether a schedule exists, or None if unknown."""
        self.roads.work = 0
        with cython.nogil:
            while self.stack.size and not self.solution and self.roads.work < work:
                self.expand(self.stack.items[self.stack.size - 1])
                self.roads.work += 8 * self.count
        return None if self.stack.size and not self.solution else self.solution != 0

    def schedule(self) -> tuple[Indices, Indices]:
        """Return the schedule's places and the crossings before them, shaped (turns, agents)."""
        numbers, number = [], self.solution
        while number:
            numbers.append(number)
            number = self.row(number)[_PARENT]
        places, crossed = np.empty((2, len(numbers), self.count), np.int32)
        for turn, number in enumerate(reversed(numbers)):
            row = self.row(number) + _PLACES
            memcpy(arrays.ints(places[turn]), row, 4 * self.count)
            memcpy(arrays.ints(crossed[turn]), row + 2 * self.count, 4 * self.count)
        return places, crossed

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def row(self, number: cython.Py_ssize_t) -> bits.Ints:
        return self.table + number * (_PLACES + 3 * self.count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def restart(self) -> cython.int:
        self.size = self.stack.size = 0
        self.rehash(1)
        memset(self.crossed_at, 0, 4 * self.count)
        return lists.push(self.stack, self.add(self.roads.starts, self.by_distance, 0))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, number: cython.int) -> cython.int:
        """Generate one more successor of a configuration, and push it on the stack."""
        row = self.row(number)
        max_depth = 2 * cython.cast(cython.longlong, self.max_size)
        if self.size == self.max_size or self.stack.size > max_depth:
            return self.restart()
        if row[_FIXED] > self.count:
            return lists.pop(self.stack)
        self.current, order = row + _PLACES, row + _PLACES + self.count
        self.begin_turn()
        is_legal: cython.bint = self.fix_moves(row)
        for i in range(self.count):
            is_legal = is_legal and (self.next_place[order[i]] != 0 or self.decide(order[i]))
        self.end_turn()
        if not is_legal:
            return 0
        known = self.slots[self.slot_of(self.next_place)]
        while known and memcmp(self.row(known) + _PLACES, self.next_place, 4 * self.count):
            known = self.row(known)[_NEXT_IN_BUCKET]
        if not known:
            return lists.push(self.stack, self.add(self.next_place, order, number))
        if (other := self.row(known))[_TURN] > row[_TURN] + 1:
            other[_PARENT], other[_TURN] = number, row[_TURN] + 1
            memcpy(other + _PLACES + 2 * self.count, self.crossed_at, 4 * self.count)
        known = known if random.roll(self.rng, RESTART_ODDS) else 1
        if known != number and self.row(known)[_FIXED] <= self.count:
            lists.push(self.stack, known)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fix_moves(self, row: bits.Ints) -> cython.bint:
        """Fix the next combination of the first agents' moves. Return False if they collide."""
        roads, order, digits = self.roads, row + _PLACES + self.count, row[_TRIED]
        is_legal: cython.bint = True
        is_last: cython.bint = True
        for i in range(row[_FIXED]):
            node = self.current[order[i]]
            first, ways = roads.firsts[node], roads.firsts[node + 1] - roads.firsts[node] + 1
            is_last &= digits % ways == ways - 1
            way, digits = (digits % ways + (row[_SHUFFLE] >> (i & 15))) % ways, digits // ways
            if way:
                step = first + way - 1
                is_legal &= self.claim(order[i], roads.heads[step], roads.crossings[step])
            else:
                is_legal &= self.claim(order[i], node, 0)
        row[_FIXED] += is_last
        row[_TRIED] = 0 if is_last else (row[_TRIED] + 1) & roadmap.NEVER
        return is_legal

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add(self, places: bits.Ints, order: bits.Ints, parent: cython.int) -> cython.int:
        """Store a configuration and return its number.

        An agent's priority grows with the time that it has been away from its goal.
        """
        self.size += 1
        row, goals = self.row(self.size), self.roads.goals
        row[_PARENT], row[_TURN] = parent, self.row(parent)[_TURN] + 1
        row[_FIXED] = row[_TRIED] = 0
        row[_SHUFFLE] = cython.cast(cython.int, random.roll(self.rng, roadmap.NEVER))
        memcpy(row + _PLACES, places, 4 * self.count)
        memcpy(row + _PLACES + 2 * self.count, self.crossed_at, 4 * self.count)
        ranked = row + _PLACES + self.count
        size: cython.int = 0
        for i in range(self.count):
            if places[order[i]] != goals[order[i]]:
                ranked[size], size = order[i], size + 1
        self.solution = 0 if size else self.size
        for i in range(self.count):
            if places[self.by_distance[i]] == goals[self.by_distance[i]]:
                ranked[size], size = self.by_distance[i], size + 1
        if self.size > self.capacity and self.capacity < self.max_size:
            self.rehash(min(self.max_size, 8 * self.size))
        else:
            self.index(self.size)
        return self.size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rehash(self, capacity: cython.int) -> cython.void:
        self.capacity = capacity
        memset(self.slots, 0, 4 * cython.cast(cython.Py_ssize_t, capacity))
        for number in range(1, self.size + 1):
            self.index(number)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def index(self, number: cython.int) -> cython.void:
        slot = self.slot_of(self.row(number) + _PLACES)
        self.row(number)[_NEXT_IN_BUCKET], self.slots[slot] = self.slots[slot], number

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slot_of(self, places: bits.Ints) -> cython.int:
        mixed: cython.ulonglong = 0
        factor: cython.ulonglong = 0x9E3779B97F4A7C15
        for agent in range(self.count):
            mixed = (mixed + places[agent]) * factor
        return cython.cast(cython.int, (mixed >> 32) * self.capacity >> 32)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_choices(self, agent: cython.int) -> cython.int:
        """List the agent's choices, nearest to its goal first. Ties are broken at random."""
        roads, node, first = self.roads, self.current[agent], self.choices.size
        self.add_choice(first, self.rank(agent, node), node, 0)
        for step in range(roads.firsts[node], roads.firsts[node + 1]):
            if (rank := self.rank(agent, roads.heads[step])) < roadmap.NEVER:
                self.add_choice(first, rank, roads.heads[step], roads.crossings[step])
        items, last = self.choices.items, self.choices.size - 1
        self.follower[agent] = self.swap_partner(agent, items[last].cell)
        for i in range((last + 1 - first) // 2 if self.follower[agent] else 0):
            items[first + i], items[last - i] = items[last - i], items[first + i]
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def rank(self, agent: cython.int, node: cython.int) -> cython.double:
        return roadmap.steps_left(self.roads, agent, node) + random.roll(self.rng, 1024) / 1024.0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def follow(self, agent: cython.int, place: cython.int) -> cython.void:
        roads, node = self.roads, self.current[agent]
        for step in range(roads.firsts[node], roads.firsts[node + 1]):
            if roads.heads[step] == place and self.claim(agent, place, roads.crossings[step]):
                return

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def swap_partner(self, agent: cython.int, best: cython.int) -> cython.int:
        """Return 1 + the agent, ahead or behind, that this one must back out for; or 0 if none."""
        roads, node, ahead = self.roads, self.current[agent], self.occupant[best] - 1
        if best == node:
            return 0
        if ahead >= 0 and not self.next_place[ahead] and self.must_swap(agent, ahead, node, best):
            return (ahead + 1) * self.leads_to_fork(best, node)
        for step in range(roads.firsts[node], roads.firsts[node + 1]):
            behind = self.occupant[roads.heads[step]] - 1
            if behind >= 0 and behind != ahead and self.must_swap(behind, agent, node, best):
                return (behind + 1) * self.leads_to_fork(best, node)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def must_swap(
        self, pusher: cython.int, pushed: cython.int, back: cython.int, front: cython.int
    ) -> cython.bint:
        """Return True if `pushed` would still block `pusher` after being pushed down a corridor."""
        roads = self.roads
        while roadmap.steps_left(roads, pusher, front) < roadmap.steps_left(roads, pusher, back):
            onward = self.next_in_corridor(back, front)
            if onward < 0:
                return False
            if not onward:
                break
            back, front = front, onward
        left = roadmap.steps_left(roads, pusher, back)
        keeps_pushing: cython.bint = not left or roadmap.steps_left(roads, pusher, front) < left
        return keeps_pushing and (
            roadmap.steps_left(roads, pushed, back) < roadmap.steps_left(roads, pushed, front)
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def leads_to_fork(self, back: cython.int, front: cython.int) -> cython.bint:
        """Return True if a corridor leads to a fork. It may be a ring, so the loop is bounded."""
        for _ in range(self.roads.nodes):
            back, front = front, self.next_in_corridor(back, front)
            self.roads.work += 1
            if front <= 0:
                return front < 0
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def next_in_corridor(self, back: cython.int, node: cython.int) -> cython.int:
        """Return the next node of a corridor, 0 at its end, or -1 at a fork.

        A dead end is ignored if an agent in it is at its goal.
        """
        roads = self.roads
        found: cython.int = 0
        for step in range(roads.firsts[node], roads.firsts[node + 1]):
            near = roads.heads[step]
            is_dead_end: cython.bint = roads.firsts[near + 1] - roads.firsts[near] == 1
            if near == back or (
                is_dead_end and self.occupant[near] and roads.goals[self.occupant[near] - 1] == near
            ):
                continue
            if found:
                return -1
            found = near
        return found
