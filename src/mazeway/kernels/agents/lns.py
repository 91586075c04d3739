"""Improves a schedule by large neighbourhood search (MAPF-LNS; Li and others, 2021).

A few agents are taken out, and planned again one by one around all the rest. The new routes are
kept unless they cost more. Each is found by A* over the gaps between other agents' stays at a cell
(safe interval path planning; Phillips and Likhachev, 2011), so waiting costs no search.

How many are taken out, and whether at random or for being in a late agent's way, is drawn by how
much each kind of group has lately gained for its work.
"""

import cython
import numpy as np
from cython.cimports.mazeway.kernels.agents import roadmap, timetable
from cython.cimports.mazeway.kernels.agents.roads import Roads
from cython.cimports.mazeway.kernels.support import (
    arrays,
    bits,
    heap,
    interrupts,
    lists,
    pools,
    random,
)
from cython.cimports.mazeway.kernels.support.workspace import Workspace

from mazeway.model.grid.lattice import Indices

SIZES = cython.declare(cython.int, 4)
"""A group has 2, 4, 8 or 16 agents."""

FADING = cython.declare(cython.double, 0.98)
"""What is left of a kind's record after each new try of it."""

WALKS = cython.declare(cython.int, 12)
"""Tries at finding agents in the way, before a group makes do with those that it has."""

# A state of A* is a row of these numbers.
_NODE = cython.declare(cython.int, 0)
_GAP = cython.declare(cython.int, 1)  # which stay at the node ends it
_ARRIVAL = cython.declare(cython.int, 2)
_PARENT = cython.declare(cython.int, 3)
_CROSSING = cython.declare(cython.int, 4)
_STATE = cython.declare(cython.int, 5)


@cython.final
@cython.cclass
class Lns(Workspace):
    """A route is a list of moves, each three numbers: the node, the turn and the crossing."""

    roads: roadmap.Roadmap
    dice: random.Dice
    count: cython.int
    stays: timetable.Stays
    routes: lists.Cells
    drafts: lists.Cells
    least: bits.Ints
    group: lists.Cells
    states: lists.Cells
    frontier: lists.Entries
    searches: cython.int
    gains: bits.Doubles
    efforts: bits.Doubles
    delay = cython.declare(cython.longlong, visibility="readonly")

    def __init__(self, graph: Roads, least: Indices, seed: int) -> None:
        super().__init__(graph.board)
        pool, self.count = self.scratch, len(least)
        self.roads = graph.roads
        self.keep(graph)
        self.dice = arrays.words(self.keep(np.array([seed], np.uint64).view(np.uint8)))
        self.least = arrays.ints(self.keep(least))
        self.stays = cython.cast(
            timetable.Stays,
            pools.zeroed(pool, (graph.places + 1) * cython.sizeof(timetable.StayList)),
        )
        self.routes = cython.cast(lists.Cells, lists.new_lists(pool, self.count))
        self.drafts = cython.cast(lists.Cells, lists.new_lists(pool, 1 << SIZES))
        self.group, self.states = lists.new_cells(pool), lists.new_cells(pool)
        self.frontier = lists.new_entries(pool)
        self.gains = arrays.doubles(self.keep(np.ones(2 * SIZES)))
        self.efforts = arrays.doubles(self.keep(np.ones(2 * SIZES)))

    def load(self, schedule: Indices, crossed: Indices) -> None:
        """Take a schedule's places and the crossings on the way to them, shaped (turns, agents)."""
        places, crossings = arrays.ints(schedule), arrays.ints(crossed)
        turns: cython.int = len(schedule)
        with cython.nogil:
            for agent in range(self.count):
                route, at = self.routes + agent, cython.cast(cython.Py_ssize_t, agent)
                for turn in range(turns):
                    if not turn or places[at] != places[at - self.count]:
                        _add_move(route, places[at], turn, crossings[at])
                    at += self.count
                self.book(agent, route)
                self.delay += _arrival(route) - self.least[agent]
                interrupts.tick(self.interrupt, turns)

    def improve(self, work: cython.longlong) -> None:
        """Go on for a while, or until no agent is late."""
        roads = self.roads
        roads.work = 0
        with cython.nogil:
            while self.delay and roads.work < work:
                kind, before = self.draw_kind(), roads.work
                self.gather(2 << kind // 2, kind & 1)
                gain = self.replan()
                self.delay -= gain
                self.gains[kind] = FADING * self.gains[kind] + gain
                self.efforts[kind] = FADING * self.efforts[kind] + roads.work - before

    def schedule(self) -> Indices:
        """Return the places, shaped (turns, agents)."""
        turns: cython.int = 1
        for agent in range(self.count):
            turns = max(turns, _arrival(self.routes + agent) + 1)
        schedule: Indices = np.empty((turns, self.count), np.int32)
        places = arrays.ints(schedule)
        for agent in range(self.count):
            route = self.routes + agent
            for move in range(0, route.size, 3):
                for turn in range(route.items[move + 1], min(turns, _last_turn(route, move) + 1)):
                    places[cython.cast(cython.Py_ssize_t, turn) * self.count + agent] = route.items[
                        move
                    ]
        return schedule

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def draw_kind(self) -> cython.int:
        """Take the better of two kinds, so that each is still tried now and then."""
        one, other = random.roll(self.dice, 2 * SIZES), random.roll(self.dice, 2 * SIZES)
        gains, efforts = self.gains, self.efforts
        is_better: cython.bint = gains[one] * efforts[other] > gains[other] * efforts[one]
        return cython.cast(cython.int, one if is_better else other)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def gather(self, size: cython.int, at_random: cython.bint) -> cython.int:
        """Make a group around a late agent."""
        group, agent = self.group, self.any_agent()
        while _arrival(self.routes + agent) == self.least[agent]:
            agent = self.any_agent()
            self.roads.work += 1
        group.size = 0
        self.join(agent, size)
        for _ in range(size if at_random else WALKS):
            if at_random:
                self.join(self.any_agent(), size)
            elif group.size < size:
                self.walk(group.items[random.roll(self.dice, group.size)], size)
        for i in range(1, group.size):
            j = random.roll(self.dice, i + 1)
            group.items[i], group.items[j] = group.items[j], group.items[i]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def any_agent(self) -> cython.int:
        return cython.cast(cython.int, random.roll(self.dice, self.count))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def join(self, agent: cython.int, size: cython.int) -> cython.int:
        group = self.group
        for i in range(group.size):
            if group.items[i] == agent:
                return 0
        return lists.push(group, agent) if agent >= 0 and group.size < size else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def walk(self, agent: cython.int, size: cython.int) -> cython.int:
        """Leave an agent's route at random, on a way that could be quicker. Add those met."""
        roads, route = self.roads, self.routes + agent
        move = 3 * random.roll(self.dice, route.size // 3) * random.roll(self.dice, 2)
        node, turn, end = route.items[move], route.items[move + 1], _arrival(route)
        while self.group.size < size and turn < end:
            turn += 1
            chosen: cython.int = 0
            seen: cython.int = 0
            for step in range(roads.firsts[node], roads.firsts[node + 1] + 1):
                near = roads.heads[step] if step < roads.firsts[node + 1] else node
                if turn + roadmap.steps_left(roads, agent, near) < end:
                    seen += 1
                    chosen = chosen if random.roll(self.dice, seen) else near
            if not chosen:
                break
            self.join(timetable.agent_at(self.stays + chosen, self.scratch, turn), size)
            other = timetable.agent_at(self.stays + node, self.scratch, turn)
            if other == timetable.agent_at(self.stays + chosen, self.scratch, turn - 1):
                self.join(other, size)
            node = chosen
            roads.work += 4
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def replan(self) -> cython.longlong:
        """Plan the group anew, and return the turns gained."""
        group = self.group
        spare: cython.longlong = 0
        for i in range(group.size):
            agent = group.items[i]
            spare += _arrival(self.routes + agent) - self.least[agent]
            self.cancel(self.routes + agent)
        done: cython.int = 0
        while done < group.size:
            agent, draft = group.items[done], self.drafts + done
            if not self.plan(agent, min(self.least[agent] + spare, roadmap.NEVER - 1), draft):
                break
            self.book(agent, draft)
            spare -= _arrival(draft) - self.least[agent]
            done += 1
        if done == group.size:
            for i in range(group.size):
                route = self.routes + group.items[i]
                route.size = 0
                lists.extend(route, self.drafts[i].items, self.drafts[i].size)
            return spare
        for i in range(done):
            self.cancel(self.drafts + i)
        for i in range(group.size):
            self.book(group.items[i], self.routes + group.items[i])
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def book(self, agent: cython.int, route: lists.Cells) -> cython.int:
        for move in range(0, route.size, 3):
            turn, last = route.items[move + 1], _last_turn(route, move)
            timetable.book(self.stays + route.items[move], self.scratch, turn, last, agent)
            if crossing := route.items[move + 2]:
                timetable.book(self.stays + crossing, self.scratch, turn, turn, agent)
        self.roads.work += route.size
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def cancel(self, route: lists.Cells) -> cython.int:
        for move in range(0, route.size, 3):
            timetable.cancel(self.stays + route.items[move], self.scratch, route.items[move + 1])
            if crossing := route.items[move + 2]:
                timetable.cancel(self.stays + crossing, self.scratch, route.items[move + 1])
        self.roads.work += route.size
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def plan(self, agent: cython.int, latest: cython.longlong, route: lists.Cells) -> cython.bint:
        """Find an agent's quickest route that arrives for good by the turn `latest`."""
        roads, states, frontier = self.roads, self.states, self.frontier
        goal, start = roads.goals[agent], self.routes[agent].items[0]
        for_good = timetable.stay_from(self.stays + goal, self.scratch, roadmap.NEVER)
        earliest = timetable.gap_begins(self.stays + goal, for_good)
        self.searches = self.searches % roadmap.NEVER + 1
        states.size = frontier.size = 0
        if earliest <= latest:
            gap = timetable.stay_from(self.stays + start, self.scratch, 0)
            self.queue(start, gap, 0, -1, 0, self.least[agent], earliest)
        while frontier.size:
            number = heap.pop(frontier).cell
            node, arrival = states.items[number + _NODE], states.items[number + _ARRIVAL]
            gap = self.stays[node].items + states.items[number + _GAP]
            if gap == for_good:
                return self.retrace(number, route)
            if arrival > gap.arrival:
                continue
            first = roads.firsts[node]
            ways = roads.firsts[node + 1] - first
            offset = random.roll(self.dice, ways)
            for way in range(ways):
                step = first + (way + offset if way + offset < ways else way + offset - ways)
                left = roadmap.steps_left(roads, agent, roads.heads[step])
                self.step_from(number, gap, step, left, earliest, min(gap.first, latest - left))
            roads.work += 16
            interrupts.tick(self.interrupt, 16)
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def step_from(
        self,
        number: cython.int,
        own: timetable.Stay,
        step: cython.Py_ssize_t,
        left: cython.int,
        earliest: cython.int,
        latest: cython.longlong,
    ) -> cython.int:
        """Queue each gap at the end of a step that can be entered by the turn `latest`."""
        near, crossing = self.roads.heads[step], self.roads.crossings[step]
        turn = self.states.items[number + _ARRIVAL] + 1
        if turn > latest:
            return 0
        stays = self.stays + near
        gap = timetable.stay_from(stays, self.scratch, turn)
        while turn <= latest:
            while crossing and timetable.agent_at(self.stays + crossing, self.scratch, turn) >= 0:
                turn += 1
            is_swap: cython.bint = (
                turn == own.first
                and turn == timetable.gap_begins(stays, gap)
                and timetable.agent_at(stays, self.scratch, turn - 1) == own.agent
            )
            is_new: cython.bint = gap.search != self.searches or turn < gap.arrival
            if turn < gap.first and turn <= latest and is_new and not is_swap:
                self.queue(near, gap, turn, number, crossing, left, earliest)
            turn = max(turn, gap.last + 1)
            gap += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def queue(
        self,
        node: cython.int,
        gap: timetable.Stay,
        turn: cython.int,
        parent: cython.int,
        crossing: cython.int,
        left: cython.int,
        earliest: cython.int,
    ) -> cython.int:
        """Of the states that may arrive as soon, the nearest to the goal comes first."""
        states = self.states
        gap.search, gap.arrival = self.searches, turn
        lists.reserve(states, states.size + _STATE)
        state = states.items + states.size
        state[_NODE], state[_GAP] = node, cython.cast(cython.int, gap - self.stays[node].items)
        state[_ARRIVAL], state[_PARENT], state[_CROSSING] = turn, parent, crossing
        key = max(turn + left, earliest) + left / (self.roads.nodes + 1.0)
        heap.push(self.frontier, key, cython.cast(cython.int, states.size))
        states.size += _STATE
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def retrace(self, number: cython.int, route: lists.Cells) -> cython.bint:
        route.size = 0
        while number >= 0:
            state = self.states.items + number
            _add_move(route, state[_CROSSING], state[_ARRIVAL], state[_NODE])  # to be reversed
            number = state[_PARENT]
        lists.reverse(route)
        return True


@cython.cfunc
@cython.nogil
def _add_move(
    route: lists.Cells, node: cython.int, turn: cython.int, crossing: cython.int
) -> cython.int:
    lists.push(route, node)
    lists.push(route, turn)
    return lists.push(route, crossing)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _arrival(route: lists.Cells) -> cython.int:
    return route.items[route.size - 2]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _last_turn(route: lists.Cells, move: cython.Py_ssize_t) -> cython.int:
    """Return until when an agent stays where this move has taken it."""
    return route.items[move + 4] - 1 if move + 3 < route.size else roadmap.NEVER
