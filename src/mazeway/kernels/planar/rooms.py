"""Breadth-first search from both ends, for the classic maze of rooms and doors.

Where every other cell of every other row is a wall, a route can turn only in the rooms between
those pillars. So only the rooms are searched, and each has a byte that holds its open doors.

The queue holds doors, each as 4 * room + move, and never the one that a room was entered by. So
nearly every door leads to a new room, and a table lists that room's doors: no branch depends on
the maze's turns.

On two threads, each end has its own searcher with its own table. They share only a sample of their
queues, through atomics, and stop when one finds a room of the other's sample in its own table.
"""

from __future__ import annotations

import cython
import numpy as np
from cython.cimports.libc.string import memset
from cython.cimports.mazeway.kernels.general import routes, state
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.planar import squares
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, interrupts, lists

from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model.grid.lattice import Indices

ROUND = cython.declare(cython.int, 1024)
"""At least this many doors are passed between two checks of whether the search should go on."""

MEETING_DELAY = cython.declare(cython.int, 32)
"""A thread looks for its partner whenever its search has grown by one part in this many."""

# A room's byte holds its open doors, the side that reached it, and the move that reached it.
# A room that is a wall is marked with both sides.
_DOORS = cython.declare(cython.int, 15)
_MOVE_SHIFT = cython.declare(cython.int, 6)
_OPEN_FIRST = np.array(
    [np.argsort(~doors >> np.arange(4) & 1, stable=True) for doors in range(16)], "i4"
)
"""For each set of open doors, the four moves, with those through an open door first."""


@cython.final
@cython.cclass
class Rooms(Searcher):
    rooms: bits.Bytes
    open_first: bits.Ints
    offsets: bits.Ints  # from room to room, by each move
    queue: lists.Cells
    width: cython.int  # in rooms
    height: cython.int
    top: cython.int  # the row and column of the first room's cell
    left: cython.int
    sides: cython.int  # the ends that it searches from: both, unless it has a partner
    partner: bits.Ints  # the partner's sample of its queue, or NULL
    # A level is all the rooms at one distance from an end. They are counted only with a partner.
    levels = cython.declare(cython.int, visibility="readonly")  # how many the search has entered
    left_in_level: cython.Py_ssize_t  # the doors to pass before the current level is complete

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        grid = self.grid
        self.height, self.width = (grid.size // grid.width + 1) // 2, (grid.width + 1) // 2
        self.rooms = arrays.uint8s(self.allocate(self.height * self.width + 32, np.uint8))
        self.open_first, self.queue = arrays.ints(_OPEN_FIRST), lists.new_cells(self.scratch)
        self.offsets = arrays.ints(self.keep(np.array([-self.width, self.width, -1, 1], np.int32)))
        self.sides = state.SIDES
        with cython.nogil:
            self.build_tables()

    def pair_with(self, backward: Rooms) -> None:
        """Search only from the start, and have `backward` search only from the goal.

        Give both the same query. One that meets the other stops, with the status HALTED.
        """
        self.sides, backward.sides = state.START, state.GOAL
        self.partner, backward.partner = backward.search.shown, self.search.shown
        for i in range(state.MEETING_WINDOW):
            self.partner[i] = backward.partner[i] = 0

    def unpair(self) -> None:
        """Undo `pair_with`, and any halt."""
        self.sides, self.partner = state.SIDES, cython.NULL
        interrupts.set_halted(self.interrupt, False)

    def meeting_room(self, backward: Rooms) -> int:
        """Return a room on a shortest route, after the two searches have met and stopped.

        By then they overlap. Each has reached exactly the rooms within some distance of its end,
        so of the rooms that both reached, one nearest to the goal is on a shortest route. To find
        it, walk from the backward frontier toward the goal, from all its rooms at the same pace.
        The last room that is still in the forward search is the one.
        """
        walkers, marks = backward.queue, backward.rooms
        for i in range(walkers.size):
            walkers.items[i] >>= 2
        nearest: cython.int = 0
        while count := walkers.size:
            walkers.size = 0
            for i in range(count):
                room = walkers.items[i]
                if self.side_of(room) == state.START and backward.side_of(room) == state.GOAL:
                    marks[room] &= ~state.GOAL  # so that walks which merge go on as one
                    lists.push(walkers, room - self.offsets[marks[room] >> _MOVE_SHIFT])
                    nearest = room
        return nearest

    def write_first_half(self, room: cython.int, cells: Indices) -> None:
        """Write the route from the start to a room, as the last rows of `cells`."""
        route, first = self.search.route, arrays.ints(cells)
        rows: cython.Py_ssize_t = len(cells)
        with cython.nogil:
            self.walk_back(room, self.search.starts.items[0])
            lists.reverse(route)
            routes.unflatten(self.grid, route.items, route.size, first + 2 * (rows - route.size))

    def write_second_half(self, room: cython.int, cells: Indices) -> None:
        """Write the route from just after a room to the goal, as the first rows of `cells`."""
        route, first = self.search.route, arrays.ints(cells)
        with cython.nogil:
            self.walk_back(room, self.search.goals.items[0])
            routes.unflatten(self.grid, route.items + 1, route.size - 1, first)

    def join_halves(self, backward: Rooms) -> tuple[int, int, float, float]:
        """Return how many cells each half has, and the cost and length of the whole route."""
        route, rest = self.search.route, backward.search.route
        first_half = route.size
        lists.extend(route, rest.items + 1, rest.size - 1)
        self.measure()
        return first_half, rest.size - 1, self.cost, self.length

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def build_tables(self) -> cython.void:
        grid, walls = self.grid, cython.cast(bits.Words, self.grid.walls)
        pillar = squares.which_pillars(walls, grid.width, grid.size)
        self.top, self.left = 1 - (pillar >> 1), 1 - (pillar & 1)
        last_row = grid.size // grid.width - 1
        for row in range(self.height):
            rooms, first = self.rooms + row * self.width, self.cell_at(row * self.width)
            if 0 < 2 * row + self.top < last_row:
                squares.describe_rooms(walls, first, grid.width, self.width, state.SIDES, rooms)
            else:
                memset(rooms, state.SIDES, self.width)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def update_tables(self, cells: bits.Ints, count: cython.Py_ssize_t) -> cython.int:
        for i in range(count):
            before, after = self.room_at(cells[i], 0), self.room_at(cells[i], 1)
            is_wall = bits.bit_at(self.grid.walls, cells[i])
            if before == after:
                self.rooms[before] = self.rooms[before] & _DOORS | is_wall * state.SIDES
                continue
            back: cython.int = grids.LEFT if after == before + 1 else grids.UP
            self.rooms[before] = self.rooms[before] & ~(2 << back) | (2 - 2 * is_wall) << back
            self.rooms[after] = self.rooms[after] & ~(1 << back) | (1 - is_wall) << back
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search = self.search
        start, goal = search.starts.items[0], search.goals.items[0]
        if start == goal:
            lists.push(search.route, start)
            return True
        self.queue.size = self.left_in_level = self.levels = 0
        self.add_end(start, state.START)
        if shared := self.add_end(goal, state.GOAL):
            return self.write_route(shared - 1, shared - 1)
        next_look: cython.longlong = 0
        while self.has_doors_left():
            if door := self.advance(max(ROUND, self.queue.size)):
                return self.write_route_through(door)
            if self.partner and search.explored >= next_look:
                next_look = search.explored + search.explored // MEETING_DELAY
                self.look_for_partner()
            if state.is_halted(search) or (state.is_due(search) and self.must_stop()):
                # `meeting_room` relies on whole levels.
                door = self.advance(self.left_in_level)
                return door != 0 and self.write_route_through(door)
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_end(self, cell: cython.int, side: cython.int) -> cython.int:
        """Mark the room of an end or, if the end is a door, the two rooms beside it.

        If the other end has one of them already, return that room plus 1. Otherwise return 0.
        """
        for which in range(2):
            room = self.room_at(cell, which)
            if self.side_of(room) == side ^ state.SIDES:
                return room + 1
            if self.side_of(room):
                continue
            self.rooms[room] |= side
            self.search.log[self.search.explored] = room
            self.search.explored += 1
            for move in range(4 if side & self.sides else 0):
                if self.rooms[room] >> move & 1:
                    lists.push(self.queue, 4 * room + move)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def advance(self, most: cython.Py_ssize_t) -> cython.int:
        """Pass up to `most` doors. Return the first that leads to the other side, or else 0."""
        search, queue, rooms, open_first = self.search, self.queue, self.rooms, self.open_first
        lists.reserve(queue, queue.size + 3 * most + 4)
        doors, head, tail = queue.items, cython.cast(cython.Py_ssize_t, 0), queue.size
        log, log_mask, explored = search.log, search.log_mask, search.explored
        offsets, partner = self.offsets, self.partner
        while head < min(tail, most):
            door = doors[head]
            near = (door >> 2) + offsets[door & 3]
            mark: cython.int = rooms[near]
            side = rooms[door >> 2] & state.SIDES
            if not mark & state.SIDES:
                rooms[near] = mark | side | (door & 3) << _MOVE_SHIFT
                log[explored & log_mask] = near
                explored += 1
                mark &= ~(1 << (door & 3 ^ 1))
                tail += squares.list_doors(open_first, mark, near, doors + tail)
            elif mark & state.SIDES == side ^ state.SIDES:
                search.explored = explored
                return door
            if partner:
                # If this door is the last of its level, the next level ends at `tail`. Storing that
                # for every door is quicker than a test, which is mispredicted once in each level.
                doors[head] = tail
            head += 1
        if partner:
            level_end = self.left_in_level
            while level_end < head:
                level_end = doors[level_end - 1] if level_end else queue.size
                self.levels += 1
            self.left_in_level = level_end - head
        queue.size, search.explored = tail - head, explored
        for i in range(queue.size):
            doors[i] = doors[head + i]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def has_doors_left(self) -> cython.bint:
        """Return True if each side that it searches from has a door in the queue."""
        sides: cython.int = 0
        for i in range(self.queue.size):
            sides |= self.side_of(self.queue.items[i] >> 2)
            if sides == self.sides:
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def look_for_partner(self) -> cython.void:
        """Publish a sample of the queue, and halt if the partner's has a room reached here."""
        queue = self.queue
        count = min(queue.size, state.MEETING_WINDOW)
        for i in range(count):
            bits.store_shared(self.search.shown + i, queue.items[i * queue.size // count])
        for i in range(state.MEETING_WINDOW):
            door = bits.load_shared(self.partner + i)
            if door and self.side_of(door >> 2) == self.sides:
                interrupts.set_halted(self.interrupt, True)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def write_route_through(self, door: cython.int) -> cython.bint:
        room, near = door >> 2, (door >> 2) + self.offsets[door & 3]
        if self.side_of(room) == state.START:
            return self.write_route(room, near)
        return self.write_route(near, room)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def write_route(self, from_start: cython.int, from_goal: cython.int) -> cython.bint:
        """Write the route through a room of each side. They are the same room, or neighbours."""
        search, route = self.search, self.search.route
        search.status = 0
        self.walk_back(from_start, search.starts.items[0])
        lists.reverse(route)
        if from_start == from_goal:
            route.size -= 1
        else:
            lists.push(route, (self.cell_at(from_start) + self.cell_at(from_goal)) // 2)
        self.walk_back(from_goal, search.goals.items[0])
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def walk_back(self, room: cython.int, end: cython.int) -> cython.int:
        """Add to the route the cells from a room to the end that it was reached from."""
        route, steps, rooms = self.search.route, self.grid.offsets, self.rooms
        one, other = self.room_at(end, 0), self.room_at(end, 1)
        cell, offsets = self.cell_at(room), self.offsets
        lists.push(route, cell)
        while room != one and room != other:
            move = rooms[room] >> _MOVE_SHIFT
            room, cell = room - offsets[move], cell - 2 * steps[move]
            lists.reserve(route, route.size + 2)
            route.items[route.size], route.items[route.size + 1] = cell + steps[move], cell
            route.size += 2
        return lists.push(route, end) if cell != end else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        search, rooms = self.search, self.rooms
        if search.explored <= search.log_mask:
            for i in range(search.explored):
                rooms[search.log[i]] &= _DOORS
        else:
            for room in range(self.height * self.width):
                rooms[room] &= 255 if rooms[room] & state.SIDES == state.SIDES else _DOORS

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def side_of(self, room: cython.int) -> cython.int:
        return self.rooms[room] & state.SIDES

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def cell_at(self, room: cython.int) -> cython.int:
        row, col = room // self.width, room % self.width
        return (2 * row + self.top) * self.grid.width + 2 * col + self.left

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def room_at(self, cell: cython.int, which: cython.int) -> cython.int:
        """Return the room at a cell. For a door, `which` picks the room before (0) or after (1)."""
        row = grids.row_of(self.grid, cell) - self.top
        col = grids.col_of(self.grid, cell) - self.left
        return (row + which >> 1) * self.width + (col + which >> 1)
