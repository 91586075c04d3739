"""A first schedule, by lazy constraints addition search (LaCAM; Okumura, 2023).

It is a depth-first search over configurations, the places of all the agents at once. PIBT proposes
a successor. Each time that the search is back at a configuration, it fixes the moves of the first
few agents in one more way before PIBT decides the rest, so in the end every successor is tried.
Those ways are taken in the order of a counter, whose digits are the agents' moves.

Two agents that meet in a corridor would push each other to and fro. So one backs out, and pulls the
other after it, to where they can pass ("Improving LaCAM", Okumura, 2023).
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
"""On one in this many returns to a known configuration, go on from the start instead."""

# A configuration is a row of these numbers; then each agent's place, the agents by priority, and
# the crossing that each has just passed.
_PARENT = cython.declare(cython.int, 0)
_TURN = cython.declare(cython.int, 1)
_SAME_SLOT = cython.declare(cython.int, 2)
_FIXED = cython.declare(cython.int, 3)  # how many agents' moves are fixed
_TRIED = cython.declare(cython.int, 4)  # in how many ways so far
_SHUFFLE = cython.declare(cython.int, 5)
_HEAD = cython.declare(cython.int, 6)


@cython.final
@cython.cclass
class Lacam(Pibt):
    """Keeps its configurations within `memory` bytes, by starting afresh when they are full."""

    roads: roadmap.Roadmap
    dice: random.Dice
    by_distance: bits.Ints  # the agents, the farthest from its goal first
    table: bits.Ints  # the configurations, numbered from 1
    slots: bits.Ints
    size: cython.int
    capacity: cython.int
    most: cython.int
    stack: lists.Cells
    last: cython.int

    def __init__(self, graph: Roads, by_distance: Indices, seed: int, memory: int) -> None:
        count = len(by_distance)
        super().__init__(graph.board, count, graph.places)
        self.keep(graph)
        self.roads, self.by_distance = graph.roads, arrays.ints(self.keep(by_distance))
        self.dice = arrays.words(self.keep(np.array([seed], np.uint64).view(np.uint8)))
        self.stack, width = lists.new_cells(self.scratch), int(_HEAD) + 3 * int(count)
        self.most = max(memory // (4 * (width + 4)), 4)
        self.table = arrays.ints(self.allocate((self.most + 1) * width, np.int32))
        self.slots = arrays.ints(self.allocate(self.most, np.int32))
        self.restart()

    def explore(self, work: cython.longlong) -> bool | None:
        """Go on for a while. Say whether there is a schedule; None if that is not yet known."""
        self.roads.work = 0
        with cython.nogil:
            while self.stack.size and not self.last and self.roads.work < work:
                self.expand(self.stack.items[self.stack.size - 1])
                self.roads.work += 8 * self.count
        return None if self.stack.size and not self.last else self.last != 0

    def schedule(self) -> tuple[Indices, Indices]:
        """Return the places that were found and the crossings before them, as (turns, agents)."""
        numbers, number = [], self.last
        while number:
            numbers.append(number)
            number = self.row(number)[_PARENT]
        places, crossed = np.empty((2, len(numbers), self.count), np.int32)
        for turn, number in enumerate(reversed(numbers)):
            row = self.row(number) + _HEAD
            memcpy(arrays.ints(places[turn]), row, 4 * self.count)
            memcpy(arrays.ints(crossed[turn]), row + 2 * self.count, 4 * self.count)
        return places, crossed

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def row(self, number: cython.Py_ssize_t) -> bits.Ints:
        return self.table + number * (_HEAD + 3 * self.count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def restart(self) -> cython.int:
        self.size = self.stack.size = 0
        self.rehash(1)
        memset(self.passing, 0, 4 * self.count)
        return lists.push(self.stack, self.add(self.roads.starts, self.by_distance, 0))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, number: cython.int) -> cython.int:
        row = self.row(number)
        if self.size == self.most or self.stack.size > 2 * cython.cast(cython.longlong, self.most):
            return self.restart()
        if row[_FIXED] > self.count:
            return lists.pop(self.stack)
        self.here, order = row + _HEAD, row + _HEAD + self.count
        self.begin_turn()
        is_legal: cython.bint = self.fix_moves(row)
        for i in range(self.count):
            is_legal = is_legal and (self.there[order[i]] != 0 or self.decide(order[i]))
        self.end_turn()
        if not is_legal:
            return 0
        known = self.slots[self.slot_of(self.there)]
        while known and memcmp(self.row(known) + _HEAD, self.there, 4 * self.count):
            known = self.row(known)[_SAME_SLOT]
        if not known:
            return lists.push(self.stack, self.add(self.there, order, number))
        if (other := self.row(known))[_TURN] > row[_TURN] + 1:
            other[_PARENT], other[_TURN] = number, row[_TURN] + 1
            memcpy(other + _HEAD + 2 * self.count, self.passing, 4 * self.count)
        known = known if random.roll(self.dice, RESTART_ODDS) else 1
        if known != number and self.row(known)[_FIXED] <= self.count:
            lists.push(self.stack, known)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fix_moves(self, row: bits.Ints) -> cython.bint:
        """Fix the first agents' moves in the next way, and say whether these agree."""
        roads, order, digits = self.roads, row + _HEAD + self.count, row[_TRIED]
        is_legal: cython.bint = True
        is_last: cython.bint = True
        for i in range(row[_FIXED]):
            node = self.here[order[i]]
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
        """The longer an agent has been off its goal, the higher its priority."""
        self.size += 1
        row, goals = self.row(self.size), self.roads.goals
        row[_PARENT], row[_TURN] = parent, self.row(parent)[_TURN] + 1
        row[_FIXED] = row[_TRIED] = 0
        row[_SHUFFLE] = cython.cast(cython.int, random.roll(self.dice, roadmap.NEVER))
        memcpy(row + _HEAD, places, 4 * self.count)
        memcpy(row + _HEAD + 2 * self.count, self.passing, 4 * self.count)
        ranked = row + _HEAD + self.count
        size: cython.int = 0
        for i in range(self.count):
            if places[order[i]] != goals[order[i]]:
                ranked[size], size = order[i], size + 1
        self.last = 0 if size else self.size
        for i in range(self.count):
            if places[self.by_distance[i]] == goals[self.by_distance[i]]:
                ranked[size], size = self.by_distance[i], size + 1
        if self.size > self.capacity and self.capacity < self.most:
            self.rehash(min(self.most, 8 * self.size))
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
        slot = self.slot_of(self.row(number) + _HEAD)
        self.row(number)[_SAME_SLOT], self.slots[slot] = self.slots[slot], number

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
    def offer(self, agent: cython.int) -> cython.int:
        """Offer the nearest to the goal first, and let chance settle ties."""
        roads, node, first = self.roads, self.here[agent], self.choices.size
        self.add_choice(first, self.rank(agent, node), node, 0)
        for step in range(roads.firsts[node], roads.firsts[node + 1]):
            if (rank := self.rank(agent, roads.heads[step])) < roadmap.NEVER:
                self.add_choice(first, rank, roads.heads[step], roads.crossings[step])
        items, last = self.choices.items, self.choices.size - 1
        self.pulled[agent] = self.partner(agent, items[last].cell)
        for i in range((last + 1 - first) // 2 if self.pulled[agent] else 0):
            items[first + i], items[last - i] = items[last - i], items[first + i]
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def rank(self, agent: cython.int, node: cython.int) -> cython.double:
        return roadmap.steps_left(self.roads, agent, node) + random.roll(self.dice, 1024) / 1024.0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def follow(self, agent: cython.int, place: cython.int) -> cython.void:
        roads, node = self.roads, self.here[agent]
        for step in range(roads.firsts[node], roads.firsts[node + 1]):
            if roads.heads[step] == place and self.claim(agent, place, roads.crossings[step]):
                return

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def partner(self, agent: cython.int, best: cython.int) -> cython.int:
        """Return 1 + an agent, ahead or behind, that this one must back out to let by; or 0."""
        roads, node, ahead = self.roads, self.here[agent], self.standing[best] - 1
        if best == node:
            return 0
        if ahead >= 0 and not self.there[ahead] and self.must_pass(agent, ahead, node, best):
            return (ahead + 1) * self.has_room(best, node)
        for step in range(roads.firsts[node], roads.firsts[node + 1]):
            behind = self.standing[roads.heads[step]] - 1
            if behind >= 0 and behind != ahead and self.must_pass(behind, agent, node, best):
                return (behind + 1) * self.has_room(best, node)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def must_pass(
        self, pusher: cython.int, pushed: cython.int, back: cython.int, front: cython.int
    ) -> cython.bint:
        """Say whether one agent would push another down a corridor, and still be in its way."""
        roads = self.roads
        while roadmap.steps_left(roads, pusher, front) < roadmap.steps_left(roads, pusher, back):
            onward = self.way_on(back, front)
            if onward < 0:
                return False
            if not onward:
                break
            back, front = front, onward
        left = roadmap.steps_left(roads, pusher, back)
        wants_on: cython.bint = not left or roadmap.steps_left(roads, pusher, front) < left
        return wants_on and (
            roadmap.steps_left(roads, pushed, back) < roadmap.steps_left(roads, pushed, front)
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def has_room(self, back: cython.int, front: cython.int) -> cython.bint:
        """Say whether a corridor leads to a fork. It may be a ring, or run into one."""
        for _ in range(self.roads.nodes):
            back, front = front, self.way_on(back, front)
            self.roads.work += 1
            if front <= 0:
                return front < 0
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def way_on(self, back: cython.int, node: cython.int) -> cython.int:
        """Return a corridor's next node: 0 at its end, and -1 at a fork.

        A niche does not count if it is the goal of the agent in it.
        """
        roads = self.roads
        found: cython.int = 0
        for step in range(roads.firsts[node], roads.firsts[node + 1]):
            near = roads.heads[step]
            is_niche: cython.bint = roads.firsts[near + 1] - roads.firsts[near] == 1
            if near == back or (
                is_niche and self.standing[near] and roads.goals[self.standing[near] - 1] == near
            ):
                continue
            if found:
                return -1
            found = near
        return found
