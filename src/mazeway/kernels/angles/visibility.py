"""Exact routes at any angle among walls: A* or Dijkstra's algorithm over the walls' corners.

A shortest line turns only at corners, and only round the wall. So from a corner, only one cone of
rays matters. It is scanned row by row as a beam, which narrows and splits at each run of open
cells, and the corners that clip it are the only ones that it can turn at. A beam that cannot be
needed yet waits in the queue (compare Anya: Harabor and others, 2016).

For a field, beams also write the distance of each cell that they cover, and lose the rays that
another route beats by more than a cell.

A body keeps between open centres. That shrinks each run by half a cell at both ends, and moves each
corner diagonally away from its wall, to a centre. `inset` is 1 for a body, and otherwise 0.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, ceil, fabs, floor, sqrt
from cython.cimports.libc.string import memcpy
from cython.cimports.mazeway.kernels.angles import beams, geometry
from cython.cimports.mazeway.kernels.angles.lines import LineSearcher
from cython.cimports.mazeway.kernels.general import state
from cython.cimports.mazeway.kernels.support import arrays, bits, heap, interrupts, lists, pools
from numpy.typing import NDArray

from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.model.grid.lattice import Indices

LEVEL = cython.declare(cython.double, 1e18)
"""The slope of a level ray."""

NUDGE = cython.declare(cython.double, 2.0**-40)
BLUR = cython.declare(cython.double, 2.0**-46)
"""Shares of a slope that lie between rounding errors and the least gap between two slopes."""

ROWS_UNCHECKED = cython.declare(cython.int, 4)
"""A beam checks whether it should wait after this many rows, as that costs about as much as one."""

GOALS_PER_POP = cython.declare(cython.int, 16)
"""With several goals, their distances are read at this rate, to see whether the search is over."""

_NODE = np.dtype(
    [("place", "2i8"), ("distance", "f8"), ("parent", "i4"), ("source", "i4"), ("rest", "6i4")]
)


@cython.final
@cython.cclass
class Visibility(LineSearcher):
    """Its `tables` are the nodes, each cell's last node, and each cell's laps round the seams."""

    nodes: beams.Nodes  # the first is never used
    node_count: cython.int
    node_room: cython.int
    stored: beams.Beams
    beam_count: cython.int
    beam_room: cython.int
    spare: lists.Cells  # beams that have ended
    active: lists.Cells  # beams to scan before the queue is read again
    frontier: lists.Entries  # nodes, and waiting beams as negative numbers
    slots: bits.Ints  # the node of each corner
    owners: bits.Ints
    laps: bits.Ints
    cell_tables: Any
    is_field: cython.bint
    inset: cython.int
    goal_y: cython.longlong
    goal_x: cython.longlong
    last_node: cython.int  # of the best route to the goal
    bound: cython.double  # the cost of that route, or the limit

    def __init__(self, board: Board, memory: int = UNLIMITED, tables: Any = None) -> None:
        super().__init__(board, memory)
        pool = self.scratch
        self.spare, self.active = lists.new_cells(pool), lists.new_cells(pool)
        self.frontier, self.inset = lists.new_entries(pool), board.has_body
        if tables is None:
            self.slots = arrays.ints(self.allocate(board.size, np.int32))
            return
        self.nodes = cython.cast(beams.Nodes, arrays.records(tables[0], cython.sizeof(beams.Node)))
        self.use_cell_tables(*self.keep(tables)[1:])

    @property
    def tables(self) -> tuple[Any, ...]:
        nodes = np.zeros(self.node_count, _NODE)
        size = cython.sizeof(beams.Node)
        memcpy(arrays.records(nodes, size), self.nodes, self.node_count * size)
        return nodes, *self.cell_tables

    def use_cell_tables(self, owners: Indices, laps: Indices | None) -> None:
        self.cell_tables, self.is_field, self.owners = (owners, laps), True, arrays.ints(owners)
        self.laps = cython.NULL if laps is None else arrays.ints(laps)

    def sources(self, distance: NDArray[np.float64]) -> Indices:
        """Return the source of each cell's line, or 0 where there is none."""
        result = np.zeros(len(distance), np.int32)
        source = arrays.ints(result)
        for cell in range(self.grid.size):
            source[cell] = self.nodes[self.owners[cell]].source if self.owners[cell] else 0
        return result

    @cython.cfunc
    def points_to(self, cell: cython.int, toward: cython.bint) -> Any:
        last = self.owners[cell] if self.is_field else self.last_node
        end = geometry.point_of(self.space, cell)
        for axis in range(2 if self.laps else 0):
            end.at[axis] += (
                self.laps[2 * cython.cast(cython.longlong, cell) + axis] * self.space.sides[axis]
            )
        node, count = last, 1
        while node:
            node, count = self.nodes[node].parent, count + 1
        points = np.zeros((count, 3))
        point = cython.cast(geometry.Points, arrays.doubles(points))
        point[0], node, count = end, last, 1
        while node:
            point[count].at[0] = (self.nodes[node].y - 1) / 2.0
            point[count].at[1] = (self.nodes[node].x - 1) / 2.0
            count += point[count].at[0] != end.at[0] or point[count].at[1] != end.at[1]
            node = self.nodes[node].parent
        return (points[:count] if toward else points[count - 1 :: -1]).copy()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search, frontier = self.search, self.frontier
        self.begin()
        pops: cython.Py_ssize_t = 0
        while frontier.size and frontier.items[0].key < self.bound:
            entry = heap.pop(frontier)
            if entry.cell < 0:
                lists.push(self.active, -1 - entry.cell)
            elif not self.nodes[entry.cell].is_closed:
                self.expand(entry.cell)
            while self.active.size:
                self.scan(lists.pop(self.active), entry.key)
            if state.is_due(search) and self.must_stop():
                return False
            pops += 1
            if self.is_field and pops > search.goals.size // GOALS_PER_POP:
                pops = 0
                self.find_best_goal()
        if self.is_field:
            self.find_best_goal()
        search.clipped |= frontier.size > 0
        if self.reached:
            lists.push(search.route, self.reached)
        return self.reached != 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def begin(self) -> cython.int:
        search = self.search
        self.node_count, self.reached = 1, 0
        self.beam_count = self.frontier.size = self.spare.size = self.active.size = 0
        self.bound = search.limit * state.ROUNDING + 1e-300
        has_seam = self.space.wraps[0] or self.space.wraps[1]
        self.is_field = has_seam or search.goals.size != 1 or search.starts.size != 1
        if self.is_field:
            self.keep_distances()
            if not self.owners:
                with cython.gil:
                    self.make_cell_tables()
        else:
            goal = geometry.cursor_of(self.space, search.goals.items[0])
            self.goal_y, self.goal_x = 2 * goal.at[0] + 1, 2 * goal.at[1] + 1
        for i in range(search.starts.size):
            self.add_source(search.starts.items[i])
        return 0

    def make_cell_tables(self) -> None:
        size: cython.Py_ssize_t = self.grid.size
        laps = self.allocate(2 * size, np.int32) if any(self.periods) else None
        self.use_cell_tables(self.allocate(size, np.int32), laps)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_source(self, cell: cython.int) -> cython.int:
        search, cursor, number = self.search, geometry.cursor_of(self.space, cell), self.new_node()
        node = self.nodes + number
        node.y, node.x, node.distance = 2 * cursor.at[0] + 1, 2 * cursor.at[1] + 1, 0
        node.parent, node.slot, node.source, node.cell = 0, 0, cell, cell
        if self.is_field:
            node.distance = search.distance[cell] if search.distance[cell] < INFINITY else 0
            search.distance[cell], self.owners[cell] = node.distance, number
            for axis in range(2 if self.laps else 0):
                self.laps[2 * cython.cast(cython.longlong, cell) + axis] = 0
        state.record(search, cell, state.QUEUED)
        return heap.push(self.frontier, node.distance, number)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_best_goal(self) -> cython.void:
        search = self.search
        for i in range(search.goals.size):
            goal = search.goals.items[i]
            if search.distance[goal] < self.bound:
                self.reached, self.bound = goal, search.distance[goal]
                self.estimate = self.bound

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand(self, number: cython.int) -> cython.int:
        """Send out a node's rays: all round a source, or in the cone of a corner's taut turns."""
        self.nodes[number].is_closed = True
        node = self.nodes[number]
        if not node.parent and self.is_field and self.is_surrounded(node):
            return 0
        state.expand(self.search, node.cell)
        if not node.parent:
            for sign in range(-1, 2, 2):
                self.scan_level(number, sign)
                self.add_beam(number, sign, -LEVEL, LEVEL, node.x >> 1)
            return 0
        rise, run = node.y - self.nodes[node.parent].y, node.x - self.nodes[node.parent].x
        is_over: cython.bint = run * node.wall_x < 0  # it turns to run down the wall's side
        side: cython.int = -node.wall_x if is_over else node.wall_x
        straight = run / fabs(rise) if rise else side * LEVEL
        # The parent's own ray goes straight on, so the cone leaves that out.
        straight = straight * (1 - NUDGE) if is_over else straight * (1 + NUDGE) + side * 1e-300
        edge = 0 if is_over else side * LEVEL
        if not is_over:
            self.scan_level(number, side)
        down = node.wall_y if is_over else -node.wall_y
        col = node.x >> 1 if self.inset else node.x + side >> 1
        return self.add_beam(number, down, min(straight, edge), max(straight, edge), col)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_surrounded(self, source: beams.Node) -> cython.bint:
        """Return True if every way from a source leads through a cell that is at least as near."""
        distance, cursor = self.search.distance, geometry.cursor_of(self.space, source.cell)
        for move in range(4 if distance[source.cell] == source.distance else 0):
            near = geometry.moved(self.space, cursor, move >> 1, 2 * (move & 1) - 1).cell
            if not geometry.is_wall(self.space, near) and distance[near] > source.distance:
                return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def scan_level(self, number: cython.int, sign: cython.int) -> cython.int:
        """Follow the level ray from a node: along a row's centres, or else between two rows."""
        node, here, most = self.nodes[number], self.space, self.space.sides[1] + 1
        row, col = node.y >> 1, node.x + sign * (1 - (node.x & 1)) >> 1
        above, below = row - 1, row
        if node.y & 1:
            most = beams.run_length(here, row, row, col, sign, False, most)
            last, below = col + sign * (most - 1), row + 1
            self.cover(number, row, min(col, last), max(col, last), -LEVEL, LEVEL)
            most *= self.inset
        while most > 0:
            is_above, is_below = beams.wall_at(here, above, col), beams.wall_at(here, below, col)
            count = beams.run_length(here, above, above, col, sign, is_above, most)
            count = beams.run_length(here, below, below, col, sign, is_below, count)
            col, most = col + sign * count, most - count
            if not most:
                break
            if is_above:
                self.offer(number, row, col + (sign < 0))
            if is_below:
                self.offer(number, below, col + (sign < 0))
            is_shut = is_above | beams.wall_at(here, above, col)
            if not self.inset and is_shut & (is_below | beams.wall_at(here, below, col)):
                break
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def scan(self, number: cython.int, key: cython.double) -> cython.int:
        """Move a beam on until it ends, or until something in the queue is more urgent."""
        beam = self.stored[number]
        lists.push(self.spare, number)
        while True:
            for _ in range(ROWS_UNCHECKED):
                if not self.cross_row(cython.address(beam)):
                    return 0
            interrupts.tick(self.interrupt, ROWS_UNCHECKED)
            least = self.least_through(beam)
            if least >= self.bound:
                self.search.clipped = True
                return 0
            if least > key and self.frontier.size and least > self.frontier.items[0].key:
                return heap.push(self.frontier, least, -1 - self.store(beam))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def cross_row(self, beam: beams.Beams) -> cython.bint:
        """Take a beam through one row. Return False if it ends; any further parts become active."""
        here, inset, old = self.space, self.inset, beam[0]
        x, row, behind = self.nodes[old.node].x, old.row, old.row - inset * old.down
        near = (2 * row + 1 - self.nodes[old.node].y) * old.down - 1 - inset
        col, stop = old.first, old.last + 1
        left, right = col - here.sides[1], stop + here.sides[1]
        if near > 0:
            col = max(col, beams.column_of(here, x, near * old.low - 0.01))
            stop = min(stop, beams.column_of(here, x, near * old.high + 0.01) + 1)
            left = max(left, min(col, beams.column_of(here, x, (near + 2) * old.low) - 2))
            right = min(right, max(stop, beams.column_of(here, x, (near + 2) * old.high) + 3))
        goes_on: cython.bint = False
        while True:
            col += beams.run_length(here, row, behind, col, 1, True, stop - col)
            if col >= stop:
                return goes_on
            part = old
            part.first = (
                col + 1 - beams.run_length(here, row, behind, col, -1, False, col - left + 1)
            )
            col += beams.run_length(here, row, behind, col, 1, False, right - col)
            part.last = col - 1
            if self.pass_run(cython.address(part), near, part.first > left, col < right):
                if goes_on:
                    lists.push(self.active, self.store(beam[0]))
                beam[0], goes_on = part, True
            if col >= stop:
                return goes_on

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def pass_run(
        self, beam: beams.Beams, near: cython.double, has_left: cython.bint, has_right: cython.bint
    ) -> cython.bint:
        """Clip a beam to its run, whose near side is at this depth. Return True if any is left."""
        x, inset, low, high = self.nodes[beam.node].x, self.inset, beam.low, beam.high
        left, right = 2 * beam.first + inset - x, 2 * beam.last + 2 - inset - x
        near_row: cython.longlong = beam.row + (beam.down < 0)
        far_row = near_row + beam.down * (1 - inset)
        left_slope = left / (near if left > 0 else near + 2)
        right_slope = right / (near if right < 0 else near + 2)
        entered_low = max(low, left_slope) if left > 0 else low
        entered_high = min(high, right_slope) if right < 0 else high
        if has_left and low <= left_slope <= entered_high:
            self.offer(beam.node, near_row if left > 0 else far_row, beam.first)
        if has_right and entered_low <= right_slope <= high:
            self.offer(beam.node, near_row if right < 0 else far_row, beam.last + 1)
        beam.low, beam.high = max(low, left_slope), min(high, right_slope)
        if entered_low <= entered_high and near + 1 + inset > 0:
            kept = self.cover(beam.node, beam.row, beam.first, beam.last, entered_low, entered_high)
            beam.low, beam.high = max(beam.low, kept.at[0]), min(beam.high, kept.at[1])
        beam.row += beam.down
        return beam.low <= beam.high

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def cover(
        self,
        number: cython.int,
        row: cython.longlong,
        first: cython.longlong,
        last: cython.longlong,
        low: cython.double,
        high: cython.double,
    ) -> geometry.Point:
        """Reach a run's centres between two slopes. Return the slopes that are still needed."""
        node, kept = self.nodes + number, cython.declare(geometry.Point)
        kept.at[0], kept.at[1], depth = low, high, fabs(2 * row + 1 - node.y)
        if self.is_field:
            return self.fill(number, row, first, last, kept)
        if 2 * row + 1 == self.goal_y and first <= self.goal_x >> 1 <= last:
            run = self.goal_x - node.x
            if not depth or low <= run / depth <= high:
                distance = node.distance + self.cost_of(depth, run)
                self.search.clipped = True
                if distance < self.bound:
                    self.reached, self.last_node = self.search.goals.items[0], number
                    self.bound = self.estimate = distance
        return kept

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fill(
        self,
        number: cython.int,
        row: cython.longlong,
        first: cython.longlong,
        last: cython.longlong,
        slopes: geometry.Point,
    ) -> geometry.Point:
        """Do `cover` for a field."""
        node, here, distance = self.nodes[number], self.space, self.search.distance
        depth: cython.double = fabs(2 * row + 1 - node.y)
        low, high = -INFINITY, INFINITY
        if depth:
            low, high = depth * slopes.at[0], depth * slopes.at[1]
            low, high = ceil(low - fabs(low) * BLUR), floor(high + fabs(high) * BLUR)
            first = max(first, beams.column_of(here, node.x, low - 1))
            last = min(last, beams.column_of(here, node.x, high))
        first_needed, last_needed = last + 1, first - 1
        bound, slack = self.bound, self.cost_of(0, 2)
        for col in range(first, last + 1):
            run, cell = 2 * col + 1 - node.x, beams.cell_at(here, row, col)
            value, known = node.distance + self.cost_of(depth, run), distance[cell]
            if value < known and low <= run <= high:
                if value < bound:
                    distance[cell], self.owners[cell] = value, number
                    if self.laps:
                        self.note_laps(cell, row, col)
                else:
                    self.search.clipped = True
            if value <= (min(known, bound) + slack) * state.ROUNDING:
                first_needed, last_needed = min(first_needed, col), col
            elif known == INFINITY:
                self.search.clipped = True
        if depth and first_needed > first:
            slopes.at[0] = (2 * first_needed - node.x) / depth
        if depth and last_needed < last:
            slopes.at[1] = (2 * last_needed + 2 - node.x) / depth
        if first_needed > last_needed:
            slopes.at[0] = INFINITY
        return slopes

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def note_laps(
        self, cell: cython.longlong, row: cython.longlong, col: cython.longlong
    ) -> cython.void:
        here = self.space
        self.laps[2 * cell] = cython.cast(
            cython.int, (row - geometry.wrapped(here, 0, row)) // here.sides[0]
        )
        self.laps[2 * cell + 1] = cython.cast(
            cython.int, (col - geometry.wrapped(here, 1, col)) // here.sides[1]
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def offer(self, parent: cython.int, row: cython.longlong, col: cython.longlong) -> cython.int:
        """Reach the top left corner of a cell, if it is a wall's and a line can turn round it."""
        here, before = self.space, self.nodes[parent]
        walls = beams.wall_at(here, row - 1, col - 1) | beams.wall_at(here, row - 1, col) << 1
        walls |= beams.wall_at(here, row, col - 1) << 2 | beams.wall_at(here, row, col) << 3
        if not walls or walls & walls - 1:
            return 0
        wall_y: cython.int = 1 if walls & 12 else -1
        wall_x: cython.int = 1 if walls & 10 else -1
        y, x = 2 * row - self.inset * wall_y, 2 * col - self.inset * wall_x
        rise, run = (y - before.y) * wall_y, (x - before.x) * wall_x
        if (rise < 0) == (run < 0):
            return 0
        distance, slot = before.distance + self.cost_of(rise, run), beams.cell_at(here, row, col)
        number = self.slots[slot]
        if number and (self.nodes[number].is_closed or distance >= self.nodes[number].distance):
            return 0
        if not number:
            number = self.slots[slot] = self.new_node()
        node = self.nodes + number
        node.y, node.x, node.distance, node.wall_y, node.wall_x = y, x, distance, wall_y, wall_x
        node.parent, node.source, node.slot = parent, before.source, slot
        node.cell = beams.cell_at(here, row - (wall_y > 0), col - (wall_x > 0))
        state.record(self.search, node.cell, state.QUEUED)
        ahead = 0 if self.is_field else self.cost_of(self.goal_y - y, self.goal_x - x)
        return heap.push(self.frontier, distance + ahead, number)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def least_through(self, beam: beams.Beam) -> cython.double:
        """Return a lower bound on the key of anything that a beam has still to reach."""
        node = self.nodes + beam.node
        depth: cython.double = (2 * beam.row + 1 - node.y) * beam.down - 1 - self.inset
        if self.is_field:
            return node.distance + self.cost_of(depth, depth * max(beam.low, min(0, beam.high)))
        beyond, run = fabs((self.goal_y - node.y) * beam.down - depth), self.goal_x - node.x
        crossing = depth * max(beam.low, min(run / (depth + beyond), beam.high))
        return node.distance + self.cost_of(depth, crossing) + self.cost_of(beyond, run - crossing)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def cost_of(self, rise: cython.double, run: cython.double) -> cython.double:
        rise, run = rise * self.space.spacing[0], run * self.space.spacing[1]
        return sqrt(rise * rise + run * run) * (self.grid.least / 2)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_beam(
        self,
        node: cython.int,
        down: cython.int,
        low: cython.double,
        high: cython.double,
        col: cython.longlong,
    ) -> cython.int:
        y = self.nodes[node].y
        row = y >> 1 if y & 1 and not self.inset else y + down * (1 + self.inset) >> 1
        beam = cython.declare(beams.Beam)
        beam.low, beam.high, beam.first, beam.last = low, high, col, col
        beam.row, beam.node, beam.down = row, node, down
        return lists.push(self.active, self.store(beam))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def store(self, beam: beams.Beam) -> cython.int:
        if not self.spare.size and self.beam_count == self.beam_room:
            self.beam_room = 2 * self.beam_room + 64
            size = self.beam_room * cython.sizeof(beams.Beam)
            self.stored = cython.cast(beams.Beams, pools.resize(self.scratch, self.stored, size))
        number = lists.pop(self.spare) if self.spare.size else self.beam_count
        self.stored[number], self.beam_count = beam, max(self.beam_count, number + 1)
        return number

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def new_node(self) -> cython.int:
        if self.node_count >= self.node_room:
            self.node_room += self.node_room // 2 + 64
            size = self.node_room * cython.sizeof(beams.Node)
            self.nodes = cython.cast(beams.Nodes, pools.resize(self.scratch, self.nodes, size))
        self.nodes[self.node_count].is_closed = False
        self.node_count += 1
        return self.node_count - 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wipe(self) -> cython.void:
        for number in range(1, self.node_count):
            self.slots[self.nodes[number].slot] = 0
        for cell in range(self.grid.size if self.is_field else 0):
            self.search.distance[cell] = INFINITY
