"""Generate perfect mazes, in which exactly one route joins any two rooms, and add loops to them.

Rooms lie at odd rows and columns, with a wall cell between neighbours. Each algorithm works in
place on a uint8 array of ones, with an odd number of rows and of columns.
"""

from typing import TypeAlias

import cython
import numpy as np
from cython.cimports.mazeway.kernels.support import arrays, bits, random
from numpy.typing import NDArray

Walls: TypeAlias = NDArray[np.uint8]

OPEN = cython.declare(cython.int, 0)
WALL = cython.declare(cython.int, 1)
IN_FRONTIER = cython.declare(cython.int, 2)
HEADING = cython.declare(cython.int, 4)


@cython.final
@cython.cclass
class Carver:
    """Carves one maze. The same seed always gives the same maze."""

    walls: object
    cells: bits.Bytes
    rows: cython.int
    cols: cython.int
    rooms: cython.int
    state: cython.ulonglong
    steps: bits.Ints
    tables: list[object]

    def __init__(self, walls: Walls, seed: int) -> None:
        self.walls, self.tables = walls, []
        self.cells = arrays.uint8s(walls)
        self.rows, self.cols = walls.shape
        self.rooms = (self.rows // 2) * (self.cols // 2)
        self.state = seed
        self.steps = self.ints(np.array([-self.cols, self.cols, -1, 1], np.int32))

    def backtracker(self) -> None:
        """Depth-first search in random order. It gives long, winding corridors."""
        stack = self.ints(np.empty(self.rooms, np.int32))
        with cython.nogil:
            stack[0] = self.room(self.roll(self.rooms))
            self.cells[stack[0]], size = OPEN, 1
            while size:
                step = self.pick(self.neighbours(stack[size - 1], WALL))
                if step:
                    stack[size] = self.dig(stack[size - 1], step)
                size += 1 if step else -1

    def kruskal(self) -> None:
        """Open the walls in random order, unless that makes a loop. It gives many dead ends."""
        index = np.arange(self.rows * self.cols, dtype=np.int32).reshape(self.rows, self.cols)
        between = np.concatenate([index[1:-1:2, 2:-1:2].ravel(), index[2:-1:2, 1:-1:2].ravel()])
        doors, count = self.ints(between), cython.cast(cython.int, len(between))
        parent = self.ints(np.arange(self.rooms, dtype=np.int32))
        across = self.cols // 2
        with cython.nogil:
            for room in range(self.rooms):
                self.cells[self.room(room)] = OPEN
            for left in range(count, 0, -1):
                chosen = self.roll(left)
                door, doors[chosen] = doors[chosen], doors[left - 1]
                row, col = door // self.cols, door % self.cols
                one = _find_root(parent, (row - 1) // 2 * across + (col - 1) // 2)
                other = _find_root(parent, row // 2 * across + col // 2)
                if one != other:
                    parent[max(one, other)], self.cells[door] = min(one, other), OPEN

    def prim(self) -> None:
        """Grow from one room by adding random neighbours. It gives short, radiating branches."""
        frontier = self.ints(np.empty(self.rooms, np.int32))
        with cython.nogil:
            frontier[0], size = self.room(self.roll(self.rooms)), 1
            while size:
                chosen = self.roll(size)
                size -= 1
                room, frontier[chosen] = frontier[chosen], frontier[size]
                self.cells[room] = self.cells[room + self.pick(self.neighbours(room, OPEN))] = OPEN
                sides = self.neighbours(room, WALL)
                for side in range(4):
                    if sides >> side & 1:
                        frontier[size] = room + 2 * self.steps[side]
                        self.cells[frontier[size]] = IN_FRONTIER
                        size += 1

    def wilson(self) -> None:
        """Join each room by a loop-erased random walk (Wilson, 1996).

        Every perfect maze is equally likely. During a walk, each room stores the direction in which
        it was last left, which erases the loops.
        """
        with cython.nogil:
            self.cells[self.room(self.roll(self.rooms))] = OPEN
            for number in range(self.rooms):
                room = self.room(number)
                while self.cells[room] != OPEN:
                    side = self.roll(4)
                    if self.inner_sides(room) >> side & 1:
                        self.cells[room] = HEADING + side
                        room += 2 * self.steps[side]
                room = self.room(number)
                while self.cells[room] != OPEN:
                    step = self.steps[self.cells[room] - HEADING]
                    self.cells[room] = self.cells[room + step] = OPEN
                    room += 2 * step

    def division(self) -> None:
        """Split the area recursively by walls with one door each. It gives long, straight walls."""
        stack = self.ints(np.empty(3 * (self.rows + self.cols), np.int32))
        np.asarray(self.walls)[1:-1, 1:-1] = OPEN
        with cython.nogil:
            stack[0], stack[1], stack[2], size = self.room(0), self.rows // 2, self.cols // 2, 3
            while size:
                size -= 3
                corner, height, width = stack[size], stack[size + 1], stack[size + 2]
                if height == 1 or width == 1:
                    continue
                is_horizontal: cython.bint = self.roll(height + width) < height
                across, along = self.cols if is_horizontal else 1, 1 if is_horizontal else self.cols
                cut = 1 + self.roll((height if is_horizontal else width) - 1)
                reach = width if is_horizontal else height
                wall = corner + (2 * cut - 1) * across
                for offset in range(2 * reach - 1):
                    self.cells[wall + offset * along] = WALL
                self.cells[wall + 2 * self.roll(reach) * along] = OPEN
                stack[size + 3], stack[size + 4], stack[size + 5] = wall + across, height, width
                stack[size + 2 - is_horizontal] = cut
                stack[size + 5 - is_horizontal] -= cut
                size += 6

    def braid(self, fraction: cython.double) -> None:
        """Join this fraction of the dead ends to a passage one wall away. It works on any maze."""
        with cython.nogil:
            for row in range(1, self.rows - 1):
                for cell in range(row * self.cols + 1, (row + 1) * self.cols - 1):
                    walled_sides: cython.int = 0
                    for side in range(4):
                        walled_sides |= self.cells[cell + self.steps[side]] << side
                    if self.cells[cell] or bits.count_bits(walled_sides) != 3:
                        continue
                    if self.roll(1 << 30) < fraction * (1 << 30):
                        step = self.pick(walled_sides & self.neighbours(cell, OPEN))
                        self.cells[cell + step] = OPEN

    @cython.cfunc
    def ints(self, array: object) -> bits.Ints:
        self.tables.append(array)
        return arrays.ints(array)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def roll(self, sides: cython.int) -> cython.int:
        return random.roll(cython.cast(random.Dice, cython.address(self.state)), sides)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def room(self, number: cython.int) -> cython.int:
        across = self.cols // 2
        return (number // across * 2 + 1) * self.cols + number % across * 2 + 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def inner_sides(self, cell: cython.int) -> cython.int:
        """Return a bit mask of the sides on which two steps stay inside the outer wall."""
        row, col = cell // self.cols, cell % self.cols
        return (row > 2) | (row < self.rows - 3) << 1 | (col > 2) << 2 | (col < self.cols - 3) << 3

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def neighbours(self, room: cython.int, state: cython.int) -> cython.int:
        """Return a bit mask of the sides on which the next room is in this state."""
        inner_sides = self.inner_sides(room)
        sides: cython.int = 0
        for side in range(4):
            if inner_sides >> side & 1:
                sides |= (self.cells[room + 2 * self.steps[side]] == state) << side
        return sides

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-2)
    def pick(self, sides: cython.int) -> cython.int:
        """Return the step to a random one of these sides, or 0 if there is none."""
        if not sides:
            return 0
        for _ in range(self.roll(bits.count_bits(sides))):
            sides &= sides - 1
        return self.steps[bits.lowest_bit(sides)]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def dig(self, room: cython.int, step: cython.int) -> cython.int:
        self.cells[room + step] = self.cells[room + 2 * step] = OPEN
        return room + 2 * step


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find_root(parent: bits.Ints, room: cython.int) -> cython.int:
    while parent[room] != room:
        parent[room] = parent[parent[room]]
        room = parent[room]
    return room
