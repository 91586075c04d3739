"""Breadth-first search from both ends, for the classic maze of rooms and doors.

Where every other cell of every other row is a wall, a route can turn only in the rooms between
those pillars. So only the rooms are searched, and each has a byte that holds its open doors.

The queue holds doors, and never the one that a room was entered by. Nearly each of them then leads
to a new room, and a table lists the doors onward, so no branch depends on the maze's turns.
"""

import cython
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.mazeway.kernels.general import state
from cython.cimports.mazeway.kernels.general.searcher import Searcher
from cython.cimports.mazeway.kernels.planar import squares
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, lists

from mazeway.kernels.support.board import UNLIMITED, Board

ROUND = cython.declare(cython.int, 1024)
"""The fewest doors between looks at the queue's room, at Ctrl-C and at whether a side is spent."""

# A room's byte holds the set of its doors, the side that reached it, and the move that did.
_DOORS = cython.declare(cython.int, 15)
_MOVE_SHIFT = cython.declare(cython.int, 6)
_ONWARD = np.array(
    [np.argsort(~doors >> np.arange(4) & 1, stable=True) for doors in range(16)], "i4"
)


@cython.final
@cython.cclass
class Rooms(Searcher):
    rooms: bits.Bytes  # one that is a wall belongs to both sides
    onward: bits.Ints  # four moves for each set of doors, with its own first
    offsets: bits.Ints  # from room to room, by each move
    queue: lists.Cells
    width: cython.int
    height: cython.int
    top: cython.int  # the first room's row among the cells
    left: cython.int

    def __init__(self, board: Board, memory: int = UNLIMITED) -> None:
        super().__init__(board, memory)
        grid = self.grid
        self.height, self.width = (grid.size // grid.width + 1) // 2, (grid.width + 1) // 2
        self.rooms = arrays.uint8s(self.allocate(self.height * self.width + 32, np.uint8))
        self.onward, self.queue = arrays.ints(_ONWARD), lists.new_cells(self.scratch)
        self.offsets = arrays.ints(self.keep(np.array([-self.width, self.width, -1, 1], np.int32)))
        with cython.nogil:
            self.build_tables()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def build_tables(self) -> cython.void:
        """Fill in the rooms, 32 at a time. What runs past a row's end is written over."""
        grid, walls = self.grid, cython.cast(bits.Words, self.grid.walls)
        pillar, last = (
            squares.find_pillars(walls, grid.width, grid.size),
            grid.size // grid.width - 1,
        )
        self.top, self.left = 1 - (pillar >> 1), 1 - (pillar & 1)
        for row in range(self.height):
            is_inside: cython.bint = 0 < 2 * row + self.top < last
            for col in range(0, self.width, 32):
                closed = upright = level = squares.EVEN
                cell = self.cell_at(row, col)
                if is_inside:
                    closed &= bits.word_from(walls, cell)
                    upright = _doors(walls, cell, grid.width)
                    level = _doors(walls, cell, 1)
                for part in range(4):
                    eight = squares.pairs_to_bytes(upright >> 16 * part)
                    eight |= squares.pairs_to_bytes(level >> 16 * part) << 2
                    eight |= squares.pairs_to_bytes(closed >> 16 * part) * state.SIDES
                    memcpy(self.rooms + row * self.width + col + 8 * part, cython.address(eight), 8)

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
        search, queue = self.search, self.queue
        start, goal = search.starts.items[0], search.goals.items[0]
        lists.push(search.route, start)
        if start == goal:
            return True
        queue.size = 0
        self.enter(start, state.START)
        if taken := self.enter(goal, state.GOAL):
            return self.join(taken - 1, taken - 1)
        while self.has_both_sides():
            if door := self.advance():
                room, near = door >> 2, (door >> 2) + self.offsets[door & 3]
                is_ours: cython.bint = self.rooms[room] & state.START
                return self.join(room, near) if is_ours else self.join(near, room)
            if state.is_due(search) and self.must_stop():
                return False
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def enter(self, cell: cython.int, side: cython.int) -> cython.int:
        """Give a side the room at an end, or a door's two. If one is taken, return it plus 1."""
        for which in range(2):
            room = self.room_at(cell, which)
            if self.rooms[room] & state.SIDES == side ^ state.SIDES:
                return room + 1
            if self.rooms[room] & state.SIDES:
                continue
            self.rooms[room] |= side
            self.search.log[self.search.explored] = room
            self.search.explored += 1
            for move in range(4):
                if self.rooms[room] >> move & 1:
                    lists.push(self.queue, 4 * room + move)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def advance(self) -> cython.int:
        """Pass a round of doors. Return the first that leads to the other side, or 0."""
        search, queue, rooms, onward = self.search, self.queue, self.rooms, self.onward
        stop = max(ROUND, queue.size)
        lists.reserve(queue, queue.size + 3 * stop + 4)
        doors, head, tail = queue.items, cython.cast(cython.Py_ssize_t, 0), queue.size
        log, log_mask, explored = search.log, search.log_mask, search.explored
        offsets = self.offsets
        while head < min(tail, stop):
            door = doors[head]
            head += 1
            near = (door >> 2) + offsets[door & 3]
            mark: cython.int = rooms[near]
            side = rooms[door >> 2] & state.SIDES
            if mark & state.SIDES:
                if mark & state.SIDES == side ^ state.SIDES:
                    search.explored = explored
                    return door
                continue
            rooms[near] = mark | side | (door & 3) << _MOVE_SHIFT
            log[explored & log_mask] = near
            explored += 1
            mark &= ~(1 << (door & 3 ^ 1))
            tail += squares.list_doors(onward, mark, near, doors + tail)
        queue.size, search.explored = tail - head, explored
        for i in range(queue.size):
            doors[i] = doors[head + i]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def has_both_sides(self) -> cython.bint:
        sides: cython.int = 0
        for i in range(self.queue.size):
            sides |= self.rooms[self.queue.items[i] >> 2] & state.SIDES
            if sides == state.SIDES:
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def join(self, ours: cython.int, theirs: cython.int) -> cython.bint:
        """Write the route through a room of each side: the same one, or neighbours."""
        search, route = self.search, self.search.route
        route.size = 0
        self.walk_back(ours, search.starts.items[0])
        lists.reverse(route)
        if ours == theirs:
            route.size -= 1
        else:
            here = route.items[route.size - 1]
            lists.push(
                route, here + (self.cell_at(theirs // self.width, theirs % self.width) - here) // 2
            )
        self.walk_back(theirs, search.goals.items[0])
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def walk_back(self, room: cython.int, end: cython.int) -> cython.int:
        """Add to the route the cells from a room to the end that it was reached from."""
        route, steps, rooms = self.search.route, self.grid.offsets, self.rooms
        one, other = self.room_at(end, 0), self.room_at(end, 1)
        cell = self.cell_at(room // self.width, room % self.width)
        offsets = self.offsets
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
        for i in range(search.explored if search.explored <= search.log_mask else 0):
            rooms[search.log[i]] &= _DOORS
        for room in range(self.height * self.width if search.explored > search.log_mask else 0):
            rooms[room] &= 255 if rooms[room] & state.SIDES == state.SIDES else _DOORS

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def cell_at(self, row: cython.int, col: cython.int) -> cython.int:
        return (2 * row + self.top) * self.grid.width + 2 * col + self.left

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def room_at(self, cell: cython.int, which: cython.int) -> cython.int:
        """Return a room's own number or, for a door, that of the room before it or after."""
        row, col = (
            grids.row_of(self.grid, cell) - self.top,
            grids.col_of(self.grid, cell) - self.left,
        )
        return (row + which >> 1) * self.width + (col + which >> 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _doors(walls: bits.Words, cell: cython.int, step: cython.int) -> cython.ulonglong:
    """Return a pair of bits for each of 32 rooms: whether it is open a step back, and a step on."""
    back, on = bits.word_from(walls, cell - step), bits.word_from(walls, cell + step)
    return ~back & squares.EVEN | (~on & squares.EVEN) << 1
