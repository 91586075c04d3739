"""Improve a schedule by large neighbourhood search (MAPF-LNS; Li and others, 2021).

A small group of agents is removed, and replanned one by one around all the others. The new routes
are kept unless they cost more. Each is found by A* over safe intervals, which are the gaps between
other agents' stays at a cell (SIPP; Phillips and Likhachev, 2011). So waiting needs no search.

A strategy is a group size, and whether the group is random or is the agents that block a late one.
Strategies that have recently gained the most for their work are chosen more often.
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

GROUP_SIZES = cython.declare(cython.int, 4)
"""A group has 2, 4, 8 or 16 agents."""

DECAY = cython.declare(cython.double, 0.98)
"""A strategy's recorded gain and effort are multiplied by this each time that it is used."""

MAX_WALKS = cython.declare(cython.int, 12)
"""The number of random walks that look for blocking agents to fill a group."""

# A state of A* is a row of ints with these fields.
_NODE = cython.declare(cython.int, 0)
# The index of the node's stay that ends the safe interval.
_INTERVAL = cython.declare(cython.int, 1)
_ARRIVAL = cython.declare(cython.int, 2)
_PARENT = cython.declare(cython.int, 3)
_CROSSING = cython.declare(cython.int, 4)
_STATE_SIZE = cython.declare(cython.int, 5)


@cython.final
@cython.cclass
class Lns(Workspace):
    """The search. A route is a list of moves, each three ints: node, turn and crossing.

    `shortest` holds each agent's arrival if it were alone, and `delay` the total of the turns lost.
    """

    roads: roadmap.Roadmap
    rng: random.Dice
    count: cython.int
    stays: timetable.Stays
    routes: lists.Cells
    drafts: lists.Cells
    shortest: bits.Ints
    group: lists.Cells
    states: lists.Cells
    frontier: lists.Entries
    search_number: cython.int
    gains: bits.Doubles
    efforts: bits.Doubles
    delay = cython.declare(cython.longlong, visibility="readonly")

    def __init__(self, graph: Roads, shortest: Indices, seed: int) -> None:
        super().__init__(graph.board)
        pool, self.count = self.scratch, len(shortest)
        self.roads = graph.roads
        self.keep(graph)
        self.rng = arrays.words(self.keep(np.array([seed], np.uint64).view(np.uint8)))
        self.shortest = arrays.ints(self.keep(shortest))
        self.stays = cython.cast(
            timetable.Stays,
            pools.zeroed(pool, (graph.places + 1) * cython.sizeof(timetable.StayList)),
        )
        self.routes = cython.cast(lists.Cells, lists.new_lists(pool, self.count))
        self.drafts = cython.cast(lists.Cells, lists.new_lists(pool, 1 << GROUP_SIZES))
        self.group, self.states = lists.new_cells(pool), lists.new_cells(pool)
        self.frontier = lists.new_entries(pool)
        self.gains = arrays.doubles(self.keep(np.ones(2 * GROUP_SIZES)))
        self.efforts = arrays.doubles(self.keep(np.ones(2 * GROUP_SIZES)))

    def load(self, schedule: Indices, crossed: Indices) -> None:
        """Load a schedule's places and the crossings before them, shaped (turns, agents)."""
        places, crossings = arrays.ints(schedule), arrays.ints(crossed)
        turns: cython.int = len(schedule)
        with cython.nogil:
            for agent in range(self.count):
                route, at = self.routes + agent, cython.cast(cython.Py_ssize_t, agent)
                for turn in range(turns):
                    if not turn or places[at] != places[at - self.count]:
                        _add_move(route, places[at], turn, crossings[at])
                    at += self.count
                self.reserve_route(agent, route)
                self.delay += _arrival(route) - self.shortest[agent]
                interrupts.tick(self.interrupt, turns)

    def improve(self, work: cython.longlong) -> None:
        """Improve the schedule for about this much work, or until no agent is late."""
        roads = self.roads
        roads.work = 0
        with cython.nogil:
            while self.delay and roads.work < work:
                strategy, before = self.choose_strategy(), roads.work
                self.choose_group(2 << strategy // 2, strategy & 1)
                gain = self.replan()
                self.delay -= gain
                self.gains[strategy] = DECAY * self.gains[strategy] + gain
                self.efforts[strategy] = DECAY * self.efforts[strategy] + roads.work - before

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
                    at = cython.cast(cython.Py_ssize_t, turn) * self.count + agent
                    places[at] = route.items[move]
        return schedule

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def choose_strategy(self) -> cython.int:
        """Return the better of two random strategies, so that poor ones are tried too."""
        one, other = random.roll(self.rng, 2 * GROUP_SIZES), random.roll(self.rng, 2 * GROUP_SIZES)
        gains, efforts = self.gains, self.efforts
        is_better: cython.bint = gains[one] * efforts[other] > gains[other] * efforts[one]
        return cython.cast(cython.int, one if is_better else other)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def choose_group(self, size: cython.int, at_random: cython.bint) -> cython.int:
        """Fill `group` with a late agent and some others, in random order."""
        group, agent = self.group, self.random_agent()
        while _arrival(self.routes + agent) == self.shortest[agent]:
            agent = self.random_agent()
            self.roads.work += 1
        group.size = 0
        self.add_to_group(agent, size)
        for _ in range(size if at_random else MAX_WALKS):
            if at_random:
                self.add_to_group(self.random_agent(), size)
            elif group.size < size:
                self.add_blockers(group.items[random.roll(self.rng, group.size)], size)
        for i in range(1, group.size):
            j = random.roll(self.rng, i + 1)
            group.items[i], group.items[j] = group.items[j], group.items[i]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def random_agent(self) -> cython.int:
        return cython.cast(cython.int, random.roll(self.rng, self.count))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_to_group(self, agent: cython.int, size: cython.int) -> cython.int:
        group = self.group
        for i in range(group.size):
            if group.items[i] == agent:
                return 0
        return lists.push(group, agent) if agent >= 0 and group.size < size else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_blockers(self, agent: cython.int, size: cython.int) -> cython.int:
        """Walk randomly from an agent's route along a quicker way, and add the agents met."""
        roads, route = self.roads, self.routes + agent
        move = 3 * random.roll(self.rng, route.size // 3) * random.roll(self.rng, 2)
        node, turn, end = route.items[move], route.items[move + 1], _arrival(route)
        while self.group.size < size and turn < end:
            turn += 1
            chosen: cython.int = 0
            seen: cython.int = 0
            for step in range(roads.firsts[node], roads.firsts[node + 1] + 1):
                near = roads.heads[step] if step < roads.firsts[node + 1] else node
                if turn + roadmap.steps_left(roads, agent, near) < end:
                    seen += 1
                    chosen = chosen if random.roll(self.rng, seen) else near
            if not chosen:
                break
            self.add_to_group(timetable.agent_at(self.stays + chosen, self.scratch, turn), size)
            other = timetable.agent_at(self.stays + node, self.scratch, turn)
            if other == timetable.agent_at(self.stays + chosen, self.scratch, turn - 1):
                self.add_to_group(other, size)
            node = chosen
            roads.work += 4
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def replan(self) -> cython.longlong:
        """Replan the group, and return the number of turns saved."""
        group = self.group
        slack: cython.longlong = 0
        for i in range(group.size):
            agent = group.items[i]
            slack += _arrival(self.routes + agent) - self.shortest[agent]
            self.release_route(self.routes + agent)
        done: cython.int = 0
        while done < group.size:
            agent, draft = group.items[done], self.drafts + done
            if not self.plan(agent, min(self.shortest[agent] + slack, roadmap.NEVER - 1), draft):
                break
            self.reserve_route(agent, draft)
            slack -= _arrival(draft) - self.shortest[agent]
            done += 1
        if done == group.size:
            for i in range(group.size):
                route = self.routes + group.items[i]
                route.size = 0
                lists.extend(route, self.drafts[i].items, self.drafts[i].size)
            return slack
        for i in range(done):
            self.release_route(self.drafts + i)
        for i in range(group.size):
            self.reserve_route(group.items[i], self.routes + group.items[i])
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def reserve_route(self, agent: cython.int, route: lists.Cells) -> cython.int:
        for move in range(0, route.size, 3):
            turn, last = route.items[move + 1], _last_turn(route, move)
            timetable.add_stay(self.stays + route.items[move], self.scratch, turn, last, agent)
            if crossing := route.items[move + 2]:
                timetable.add_stay(self.stays + crossing, self.scratch, turn, turn, agent)
        self.roads.work += route.size
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def release_route(self, route: lists.Cells) -> cython.int:
        for move in range(0, route.size, 3):
            turn = route.items[move + 1]
            timetable.remove_stay(self.stays + route.items[move], self.scratch, turn)
            if crossing := route.items[move + 2]:
                timetable.remove_stay(self.stays + crossing, self.scratch, turn)
        self.roads.work += route.size
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def plan(self, agent: cython.int, latest: cython.longlong, route: lists.Cells) -> cython.bint:
        """Find an agent's quickest route that reaches its goal by turn `latest`, and can stay."""
        roads, states, frontier = self.roads, self.states, self.frontier
        goal, start = roads.goals[agent], self.routes[agent].items[0]
        final_interval = timetable.first_stay_from(self.stays + goal, self.scratch, roadmap.NEVER)
        earliest = timetable.interval_start(self.stays + goal, final_interval)
        self.search_number = self.search_number % roadmap.NEVER + 1
        states.size = frontier.size = 0
        if earliest <= latest:
            interval = timetable.first_stay_from(self.stays + start, self.scratch, 0)
            self.push_state(start, interval, 0, -1, 0, self.shortest[agent], earliest)
        while frontier.size:
            number = heap.pop(frontier).cell
            node, arrival = states.items[number + _NODE], states.items[number + _ARRIVAL]
            interval = self.stays[node].items + states.items[number + _INTERVAL]
            if interval == final_interval:
                return self.retrace(number, route)
            if arrival > interval.arrival:
                continue
            first = roads.firsts[node]
            ways = roads.firsts[node + 1] - first
            offset = random.roll(self.rng, ways)
            for way in range(ways):
                step = first + (way + offset if way + offset < ways else way + offset - ways)
                left = roadmap.steps_left(roads, agent, roads.heads[step])
                self.step_from(
                    number, interval, step, left, earliest, min(interval.first, latest - left)
                )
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
        """Push each safe interval at the end of a step that can be entered by turn `latest`."""
        near, crossing = self.roads.heads[step], self.roads.crossings[step]
        turn = self.states.items[number + _ARRIVAL] + 1
        if turn > latest:
            return 0
        stays = self.stays + near
        interval = timetable.first_stay_from(stays, self.scratch, turn)
        while turn <= latest:
            while crossing and timetable.agent_at(self.stays + crossing, self.scratch, turn) >= 0:
                turn += 1
            is_swap: cython.bint = (
                turn == own.first
                and turn == timetable.interval_start(stays, interval)
                and timetable.agent_at(stays, self.scratch, turn - 1) == own.agent
            )
            is_new: cython.bint = interval.search != self.search_number or turn < interval.arrival
            if turn < interval.first and turn <= latest and is_new and not is_swap:
                self.push_state(near, interval, turn, number, crossing, left, earliest)
            turn = max(turn, interval.last + 1)
            interval += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def push_state(
        self,
        node: cython.int,
        interval: timetable.Stay,
        turn: cython.int,
        parent: cython.int,
        crossing: cython.int,
        left: cython.int,
        earliest: cython.int,
    ) -> cython.int:
        """Push a state on the frontier. Ties in f go to the state that is nearest to the goal."""
        states = self.states
        interval.search, interval.arrival = self.search_number, turn
        lists.reserve(states, states.size + _STATE_SIZE)
        state = states.items + states.size
        state[_NODE] = node
        state[_INTERVAL] = cython.cast(cython.int, interval - self.stays[node].items)
        state[_ARRIVAL], state[_PARENT], state[_CROSSING] = turn, parent, crossing
        key = max(turn + left, earliest) + left / (self.roads.nodes + 1.0)
        heap.push(self.frontier, key, cython.cast(cython.int, states.size))
        states.size += _STATE_SIZE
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
    """Return the last turn that an agent spends at the node that this move leads to."""
    return route.items[move + 4] - 1 if move + 3 < route.size else roadmap.NEVER
