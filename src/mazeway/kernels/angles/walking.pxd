"""Walks a straight line from cell to cell, and adds up its length and its cost.

All points are multiples of a small power of two, so the times at which a line crosses two faces
are equal exactly when it passes through their common corner.
"""

from libc.math cimport INFINITY

from mazeway.kernels.angles.geometry cimport (
    Cursor, Point, Space, cursor_at, height_of, is_wall, length_at, moved,
)
from mazeway.kernels.support.grids cimport cost_at
from mazeway.kernels.support.lists cimport Cells, push
from mazeway.kernels.support.terrain cimport sloped


cdef struct Walker:
    Space space
    Cursor cursor
    Cells listed  # the cells entered so far, each sharing a side with the last; or NULL
    double length
    Point start, way  # of the line being walked
    int signs[3]


cdef inline double line_cost(Space space, Point start, Point end) except -1 nogil:
    """Return the cost of a line whose start is not on a face, or inf if it is blocked."""
    cdef Walker walker
    walker.space, walker.cursor, walker.listed = space, cursor_at(space, start), NULL
    walker.length = 0
    return INFINITY if is_wall(space, walker.cursor.cell) else walk(&walker, start, end)


cdef inline double walk(Walker* walker, Point start, Point end) except -1 nogil:
    """Go on from the walker's cell, which holds `start`. Return the cost, or inf if blocked."""
    cdef Space space = walker.space
    cdef double[3] times
    cdef double now, time = 0, cost = 0
    cdef int axis, faces
    walker.start = start
    for axis in range(space.axes):
        walker.way.at[axis] = end.at[axis] - start.at[axis]
        walker.signs[axis] = (end.at[axis] > start.at[axis]) - (end.at[axis] < start.at[axis])
        times[axis] = time_at(walker, axis, 0.5)
    cdef double whole = length_at(space, start, walker.way)
    cdef bint is_simple = not (space.grid.on_terrain or space.keeps_clear)
    walker.length += 0 if space.grid.terrain.lengths else whole
    while True:
        now, faces = 1, 0
        for axis in range(space.axes):
            now = min(now, times[axis])
        if is_simple:
            cost += whole * (now - time) * cost_at(space.grid, walker.cursor.cell)
        else:
            cost += cost_within(walker, time, now, whole)
        if now == 1 or not cost < INFINITY:
            return cost
        for axis in range(space.axes):
            faces |= (times[axis] == now) << axis
        if not cross(walker, faces):
            return INFINITY
        time = now
        for axis in range(space.axes):
            if faces >> axis & 1:
                times[axis] = time_at(walker, axis, 0.5)


cdef inline double time_at(Walker* walker, int axis, double ahead) noexcept nogil:
    """Return the share of the line at which it is this far beyond the cell's centre."""
    if not walker.signs[axis]:
        return INFINITY
    cdef double at = walker.cursor.at[axis] + ahead * walker.signs[axis]
    return (at - walker.start.at[axis]) / walker.way.at[axis]


cdef inline bint cross(Walker* walker, int faces) except -1 nogil:
    """Leave the cell through a face, an edge or a corner. Return False if that is blocked."""
    if faces & faces - 1:
        return pass_corner(walker, faces)
    cdef Space space = walker.space
    cdef int axis, along = faces >> 1
    cdef Cursor ahead = moved(space, walker.cursor, along, walker.signs[along])
    if not is_wall(space, ahead.cell):
        if not is_gate_open(walker, walker.cursor.cell, along):
            return False
        walker.cursor = ahead
        return not walker.listed or enter(walker.listed, ahead.cell)
    for axis in range(space.axes):  # a line that runs along a face may change sides at a corner
        if not walker.signs[axis] and abs(walker.start.at[axis] - walker.cursor.at[axis]) == 0.5:
            walker.signs[axis] = 1 if walker.start.at[axis] > walker.cursor.at[axis] else -1
            faces = pass_corner(walker, faces | 1 << axis)
            walker.signs[axis] = 0
            return faces
    return False


cdef inline bint pass_corner(Walker* walker, int faces) except -1 nogil:
    """Cross several faces at once, if enough of the orders in which to cross them are free."""
    cdef Space space = walker.space
    cdef Cursor[8] cursors
    cdef int[8] orders, past_walls, past_gates  # counts of orders, for each subset of the faces
    cdef int axis, part, before
    cursors[0], orders[0], past_walls[0], past_gates[0] = walker.cursor, 1, 1, 1
    for part in range(1, faces + 1):
        orders[part] = past_walls[part] = past_gates[part] = 0
        for axis in range(0 if part & ~faces else space.axes):
            if part >> axis & 1:
                before = part ^ 1 << axis
                cursors[part] = moved(space, cursors[before], axis, walker.signs[axis])
                orders[part] += orders[before]
                past_walls[part] += past_walls[before] * (not is_wall(space, cursors[part].cell))
                if is_gate_open(walker, cursors[before].cell, axis):
                    past_gates[part] += past_gates[before]
    cdef int needed = 1 if space.walls_beside else orders[faces]
    if is_wall(space, cursors[faces].cell) or past_gates[faces] < needed:
        return False
    if past_walls[faces] < needed and space.walls_beside < 2:
        return False
    walker.cursor = cursors[faces]
    return not walker.listed or list_order(walker.listed, cursors, past_walls, faces)


cdef inline bint list_order(Cells listed, Cursor* cursors, int* orders, int part) except -1 nogil:
    """List the cells of one free order of crossing some faces."""
    for axis in range(3):
        if part >> axis & 1 and orders[part ^ 1 << axis]:
            list_order(listed, cursors, orders, part ^ 1 << axis)
            return enter(listed, cursors[part].cell)
    return True


cdef inline bint enter(Cells listed, int cell) except -1 nogil:
    push(listed, cell)
    return True


cdef inline bint is_gate_open(Walker* walker, int cell, int axis) noexcept nogil:
    """Return False if a thin wall stands in the line's way along one axis."""
    cdef Space space = walker.space
    cdef int move = space.moves[axis][walker.signs[axis] > 0]
    return not space.grid.allowed or space.grid.allowed[cell] >> move & 1


cdef inline double cost_within(
    Walker* walker, double time, double end, double whole
) noexcept nogil:
    """Return the cost of the part of a line in one cell, in pieces that end at its centre lines."""
    cdef Space space = walker.space
    cdef Point middle
    cdef double now, run, cost = 0
    cdef int axis
    while time < end:
        now = end
        for axis in range(space.axes):
            if time < time_at(walker, axis, 0) < now:
                now = time_at(walker, axis, 0)
        for axis in range(space.axes):
            middle.at[axis] = walker.start.at[axis] + walker.way.at[axis] * (time + now) / 2
        if space.keeps_clear and not is_clear(space, walker.cursor, middle, 0):
            return INFINITY
        run = whole * (now - time)
        if space.grid.terrain.lengths:
            run = length_at(space, middle, walker.way) * (now - time)
            walker.length += run
        if space.grid.terrain.heights:
            run = sloped(space.grid, run, climb_rate(walker, middle) * (now - time))
        cost, time = cost + run, now
    return cost * cost_at(space.grid, walker.cursor.cell)


cdef inline bint is_clear(Space space, Cursor cursor, Point point, int first) noexcept nogil:
    """Return True if all the centres round a point are open. `cursor` is the nearest of them."""
    cdef Cursor near
    for axis in range(first, space.axes):
        if point.at[axis] != cursor.at[axis]:
            near = moved(space, cursor, axis, 1 if point.at[axis] > cursor.at[axis] else -1)
            if is_wall(space, near.cell) or not is_clear(space, near, point, axis + 1):
                return False
    return True


cdef inline double climb_rate(Walker* walker, Point point) noexcept nogil:
    """Return the whole line's rise at the rate that holds at one point.

    Heights are bilinear between centres. Toward a wall, the slope from the other side goes on.
    """
    cdef Space space = walker.space
    cdef Cursor here = walker.cursor
    cdef double[2] grades, offsets
    cdef Cursor[2] near
    cdef int[2] signs
    cdef int axis, other
    cdef double twist = 0, height = height_of(space, here.cell)
    for axis in range(2):
        offsets[axis] = point.at[axis] - here.at[axis]
        signs[axis] = 1 if offsets[axis] > 0 else -1
        near[axis] = moved(space, here, axis, signs[axis])
        if not is_wall(space, near[axis].cell):
            grades[axis] = (height_of(space, near[axis].cell) - height) * signs[axis]
        else:
            other = moved(space, here, axis, -signs[axis]).cell
            other = here.cell if is_wall(space, other) else other
            grades[axis] = (height - height_of(space, other)) * signs[axis]
    if not (is_wall(space, near[0].cell) or is_wall(space, near[1].cell)):
        other = moved(space, near[0], 1, signs[1]).cell
        if not is_wall(space, other):
            twist = height_of(space, other) - height_of(space, near[0].cell)
            twist = (twist * signs[1] - grades[1]) * signs[0]
    return (
        (grades[0] + twist * offsets[1]) * walker.way.at[0]
        + (grades[1] + twist * offsets[0]) * walker.way.at[1]
    )
