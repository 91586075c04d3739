"""The local step of fast marching: the cheapest way to a cell from between its settled neighbours.

A `direction` has a digit in base 3 for each axis: 0 to stay, 1 for forward and 2 for back. A `side`
is 0 for back and 1 for forward. The cell index 0 stands for a wall. A queued cell's distance is
stored with a minus sign, so that one load tells whether a cell is settled and at what distance.
"""

from libc.math cimport INFINITY, fabs, signbit, sqrt
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from mazeway.kernels.angles.geometry cimport (
    Form, Point, Space, form_at, height_of, is_wall, length_at, point_of,
)
from mazeway.kernels.angles.tracing cimport WHOLE, Arrival, Arrivals
from mazeway.kernels.support.bits cimport Doubles, greater, lesser
from mazeway.kernels.support.grids cimport Grid, cost_at, planar_moves_onto
from mazeway.kernels.support.terrain cimport sloped


cdef extern from *:
    const double ROUGH "1.2"  # neighbours whose costs differ by more than this factor
    const double SKEWED "0.01"  # cells whose axes meet at a greater cosine than this
    const double FLAT "0.03"  # a bend under this share of its step changes the way by under 1e-4
    const double GOLDEN "0.6180339887498949"

cdef enum:  # an arrival's flags
    GOAL = 1
    NEAR_SOURCE = 2
    BEYOND_SEAM = 4  # a cell of the border that stands for one at the opposite edge

cdef enum:
    SECTIONS = 8  # steps of golden section on a slope; the cost is then within 0.02% of its least

cdef struct Front:
    Space space
    Arrivals arrivals
    Doubles distance
    int cell  # the one that is being settled; all below is about it
    double cost, best  # its price, and the least distance found for it
    Point place  # only on the globe
    int near[3][2]  # its straight neighbours
    int box[27]  # its diagonal ones, by direction
    bint is_skewed
    bint is_rough  # whether a wall or a jump in cost lies beside it

cdef struct Edge:  # from the straight neighbour to the cell beside it, along another axis
    int axis, sign, cell
    double drop  # in distance, along the edge
    double bend  # the second difference of the distances
    double per_step  # 1 over its length
    double share  # how far along the edge the way leaves it


cdef inline int digit_of(int axis) noexcept nogil:
    return 1 if axis == 0 else 3 if axis == 1 else 9


cdef inline int sign_of(int direction, int axis) noexcept nogil:
    return (direction // digit_of(axis) + 1) % 3 - 1


cdef inline int beside(Front* front, int cell, int axis, int sign) noexcept nogil:
    """Return the next cell along an axis, which may be a wall."""
    cdef Space space = front.space
    cell += sign * space.strides[axis]
    if space.wraps[axis] and front.arrivals[cell].flags & BEYOND_SEAM:
        cell -= <int>(sign * space.sides[axis] * space.strides[axis])
    return cell


cdef inline double settled_at(Front* front, int cell) noexcept nogil:
    return INFINITY if signbit(front.distance[cell]) else front.distance[cell]


cdef inline double load_around(Front* front, int cell) noexcept nogil:
    """Load what a cell will need into the cache. The sum keeps the loads from being dropped."""
    cdef Space space = front.space
    cdef Py_ssize_t near, down = space.strides[space.axes - 2], last = space.grid.size - 1
    cdef int layer, row, layers = space.axes - 2
    cdef double total = front.arrivals[cell].flags
    for layer in range(-layers, layers + 1):
        for row in range(-1, 2):
            near = cell + layer * space.strides[0] + row * down
            total += front.distance[near] + cost_at(space.grid, <int>near)
    total += front.distance[max(cell - 2 * down, 0)]
    return total + front.distance[min(cell + 2 * down, last)]


cdef inline void look_around(Front* front, int cell) noexcept nogil:
    cdef Space space = front.space
    cdef int near
    cdef Form form
    front.cell, front.cost, front.best = cell, cost_at(space.grid, cell), -front.distance[cell]
    front.is_rough = False
    if space.grid.terrain.lengths:
        front.place = point_of(space, cell)
        form = form_at(space, front.place.at[0], front.place.at[1])
        front.is_skewed = form.xy * form.xy > SKEWED * SKEWED * form.yy * form.xx
    for axis in range(space.axes):
        for side in range(2):
            near = beside(front, cell, axis, 2 * side - 1)
            front.near[axis][side] = near = 0 if is_wall(space, near) else near
            front.is_rough |= not (near and is_alike(front, near))


cdef inline bint is_alike(Front* front, int cell) noexcept nogil:
    cdef double cost = cost_at(front.space.grid, cell)
    return (cost <= ROUGH * front.cost) & (front.cost <= ROUGH * cost)


cdef inline int list_box(Front* front) noexcept nogil:
    """Find the cells that a line from the centre reaches in one step. Return the box's size."""
    cdef int size = 9 if front.space.axes == 2 else 27, sign, before, near
    cdef bint is_clear
    front.box[0] = front.cell
    for direction in range(1, size):
        near, is_clear = 0, True
        for axis in range(front.space.axes):
            sign = sign_of(direction, axis)
            if sign:
                before = front.box[direction - digit_of(axis) * (1 if sign > 0 else 2)]
                near = beside(front, before, axis, sign) if before else near
                is_clear &= before != 0
        is_clear |= not front.space.keeps_clear
        front.box[direction] = near if is_clear and not is_wall(front.space, near) else 0
    return size


cdef inline double straight_cost(Front* front, int axis, int side) noexcept nogil:
    cdef Space space = front.space
    if space.grid.on_terrain:
        return step_cost(front, front.near[axis][side], digit_of(axis) * (2 - side))
    return space.spacing[axis] * (front.cost + cost_at(space.grid, front.near[axis][side])) / 2


cdef inline double step_cost(Front* front, int near, int direction) noexcept nogil:
    """Return the cost of the step from the cell to a neighbour."""
    cdef Space space = front.space
    cdef Point way
    for axis in range(3):
        way.at[axis] = sign_of(direction, axis)
    cdef double rise, run = length_toward(front, way)
    if space.grid.terrain.heights:
        rise = height_of(space, near) - height_of(space, front.cell)
        run = sloped(space.grid, run, -rise if space.grid.backward else rise)
    return run * (front.cost + cost_at(space.grid, near)) / 2


cdef inline double length_toward(Front* front, Point way) noexcept nogil:
    cdef Point middle
    for axis in range(2):
        middle.at[axis] = front.place.at[axis] + way.at[axis] / 2
    return length_at(front.space, middle, way)


cdef inline double refine(Front* front, bint may_correct) noexcept nogil:
    """Lower the cell's distance by the ways between its neighbours, and return it."""
    cdef int axis, side, wanted = 0, done = 0
    may_correct &= not front.is_rough
    for axis in range(front.space.axes):
        wanted |= (front.arrivals[front.cell].way[axis] != 0) << axis
    if wanted and (front.is_skewed or front.space.grid.terrain.heights):
        # The wave need not come from the side where the distances are least, so try every edge.
        for i in range(8):
            axis, side = i & 1, i >> 1 & 1
            if settled_at(front, front.near[axis][side]) == INFINITY:
                continue
            if front.space.grid.terrain.heights:
                try_slope(front, axis, side, (i >> 2) * 2 - 1, may_correct)
            else:
                try_face(front, axis, side, (i >> 2) * 2 - 1, may_correct)
        return front.best
    while wanted & ~done:
        axis = 0 if wanted & ~done & 1 else 1 if wanted & ~done & 2 else 2
        side = settled_at(front, front.near[axis][1]) < settled_at(front, front.near[axis][0])
        done |= 1 << axis
        if settled_at(front, front.near[axis][side]) < INFINITY:
            wanted |= try_face(front, axis, side, 0, may_correct)
    return front.best


cdef inline bint refine_plain(Front* front, int cell) noexcept nogil:
    """Do `look_around` and `refine` on smooth flat ground with square cells, with few branches.

    That is the commonest case. Return False, having done nothing, for any other.
    """
    cdef Grid grid = front.space.grid
    cdef Py_ssize_t down = grid.width, ahead, aside
    cdef double cost = cost_at(grid, cell), step = front.space.spacing[0]
    cdef double above = cost_at(grid, cell - down), below = cost_at(grid, cell + down)
    cdef double left = cost_at(grid, cell - 1), right = cost_at(grid, cell + 1)
    if planar_moves_onto(grid, grid.walls, cell) | front.arrivals[cell].flags & NEAR_SOURCE:
        return False
    if not (
        (greater(greater(above, below), greater(left, right)) <= ROUGH * cost)
        & (cost < ROUGH * lesser(lesser(above, below), lesser(left, right)))
    ):
        return False
    cdef Arrival* arrival = front.arrivals + cell
    if (arrival.way[0] != 0) == (arrival.way[1] != 0):
        return False
    ahead = (arrival.way[0] * down + arrival.way[1]) // WHOLE
    aside = 1 if arrival.way[0] else down
    cdef Doubles near = front.distance + cell + ahead
    cdef int sign = 1 - 2 * (raw(near - aside) < raw(near + aside))
    aside *= sign
    if not (is_final(near + aside) & is_final(near - aside) & is_final(near + 2 * aside)):
        return False
    cdef double drop = near[0] - near[aside], other = near[-aside] - near[0]
    cdef double beyond = near[2 * aside] - near[aside], near_cost = cost_at(grid, cell + ahead)
    cdef double bend = lesser(other - drop, beyond + drop), price = (cost + near_cost) / 2 * step
    cdef double extra = (cost_at(grid, cell + ahead + aside) - near_cost) / 2 * step
    cdef double gradient = drop - extra
    if not ((fabs(bend) < FLAT * price) & (gradient * gradient < 0.55 * price * price)):
        return False
    cdef double share = greater(0, lesser(gradient / sqrt(price * price - gradient * gradient), 1))
    front.best = near[0] - share * (drop + (1 - share) * greater(bend, 0) / 2)
    front.best += sqrt(1 + share * share) * (price + share * extra)
    front.best, front.cell, front.cost = lesser(front.best, -front.distance[cell]), cell, cost
    arrival.way[arrival.way[0] != 0] = <int>(share * WHOLE + 0.5) * sign
    front.near[0][0], front.near[0][1] = cell - <int>down, cell + <int>down
    front.near[1][0], front.near[1][1], front.is_rough = cell - 1, cell + 1, False
    return True


cdef inline uint64_t raw(Doubles distance) noexcept nogil:
    """Return a distance's bits. In their order, settled ones come first, and queued ones last."""
    cdef uint64_t bits
    memcpy(&bits, distance, 8)
    return bits


cdef inline bint is_final(Doubles distance) noexcept nogil:
    return raw(distance) < 0x7FF0000000000000ULL


cdef inline int try_face(
    Front* front, int axis, int side, int sign, bint may_correct
) noexcept nogil:
    """Try the ways from round one straight neighbour. Return the other axes that may do better."""
    cdef Space space = front.space
    cdef int near = front.near[axis][side], far = 0, count = 0, better = 0
    cdef double near_cost = cost_at(space.grid, near), price = (front.cost + near_cost) / 2
    cdef double[3] steps
    cdef double length, shear = 0, twist = 0
    cdef Edge[2] edges
    cdef Form form
    steps[0], steps[1], steps[2] = space.spacing[0], space.spacing[1], space.spacing[2]
    if space.grid.terrain.lengths:
        form = form_at(
            space,
            front.place.at[0] + (side - 0.5) * (axis == 0),
            front.place.at[1] + (side - 0.5) * (axis == 1),
        )
        steps[0], steps[1], shear = sqrt(form.yy), sqrt(form.xx), form.xy * (2 * side - 1)
    for other in range(space.axes):
        if other != axis:
            length = may_correct * price * steps[other]
            count += find_edge(front, edges + count, near, other, sign, length)
    if count == 2:
        far = beside(front, edges[0].cell, edges[1].axis, edges[1].sign)
        twist = settled_at(front, far) - front.distance[near] + edges[0].drop + edges[1].drop
        if not twist < INFINITY or is_cramped(front, edges):
            edges[0], count, twist = edges[edges[1].drop > edges[0].drop], 1, 0
    if not count:
        return 0

    # Snell's law gives the direction from the distances' gradient along the face.
    cdef double[2] gradients
    cdef double rest, ahead = steps[axis]
    cdef Edge* edge
    if shear:
        shear *= edges[0].sign / steps[edges[0].axis]
        ahead = sqrt(ahead * ahead - shear * shear)
    cdef bint is_flat = fabs(twist) < FLAT * price * ahead
    for i in range(count):
        edges[i].per_step = 1 / steps[edges[i].axis]
        is_flat &= edges[i].bend < FLAT * price * steps[edges[i].axis]
    for _ in range(1 if is_flat else 2):
        rest = price * price
        for i in range(count):
            edge = edges + i
            gradients[i] = edge.drop + edge.bend * (0.5 - edge.share)
            gradients[i] -= steps[axis] * (cost_at(space.grid, edge.cell) - near_cost) / 2
            gradients[i] = (gradients[i] - twist * edges[count - 1 - i].share) * edge.per_step
            rest -= gradients[i] * gradients[i]
        rest = ahead / sqrt(greater(rest, 1e-12 * price * price + 1e-300))
        for i in range(count):
            length = (gradients[i] * rest - shear) * edges[i].per_step
            edges[i].share = greater(0, lesser(length, 1))
            better |= (length > 1) << edges[i].axis

    cdef double distance = front.distance[near], cost = near_cost, both
    cdef Point way
    way.at[0] = way.at[1] = way.at[2] = 0
    way.at[axis] = 2 * side - 1
    for i in range(count):
        edge = edges + i
        way.at[edge.axis] = edge.sign * edge.share
        distance -= edge.share * (edge.drop + (1 - edge.share) * edge.bend / 2)
        cost += edge.share * (cost_at(space.grid, edge.cell) - near_cost)
    if count == 2:
        both = edges[0].share * edges[1].share
        distance += both * twist
        cost += both * (cost_at(space.grid, far) - cost_at(space.grid, edges[0].cell))
        cost += both * (near_cost - cost_at(space.grid, edges[1].cell))
    arrive(front, way, distance + length_toward(front, way) * (front.cost + greater(cost, 0)) / 2)
    return better


cdef inline bint find_edge(
    Front* front, Edge* edge, int near, int axis, int sign, double most
) noexcept nogil:
    """Describe the edge from `near` along an axis, or return False if no way comes from there.

    If `sign` is 0, it is the edge on the side of the lesser distance.
    `most` is the cost of a step along the edge; if that is 0, the wave is taken as flat.
    """
    cdef int back = beside(front, near, axis, -1), forth = beside(front, near, axis, 1), beyond
    cdef double here = front.distance[near], first = settled_at(front, back)
    cdef double other = settled_at(front, forth)
    edge.axis, edge.sign = axis, sign if sign else 1 if other < first else -1
    edge.cell, edge.share, edge.bend = forth if edge.sign > 0 else back, 0.5, 0
    first, other = other if edge.sign > 0 else first, first if edge.sign > 0 else other
    edge.drop = here - first
    if first == INFINITY or (front.space.keeps_clear and not front.near[axis][edge.sign > 0]):
        return False
    if most and is_alike(front, edge.cell):
        beyond = beside(front, edge.cell, axis, edge.sign)
        first, other = settled_at(front, beyond) - first, other - here
        # Of the two second differences, the lesser is the less likely to lie across a kink.
        if other - edge.drop < first + edge.drop:
            edge.bend = bend_at(-edge.drop, other, most)
        elif first < INFINITY:
            edge.bend = bend_at(edge.drop, first, most)
    return sign or edge.drop + edge.bend / 2 > 0


cdef inline double bend_at(double before, double after, double step) noexcept nogil:
    """Return the second difference halfway from the middle of three cells to the one before.

    Distances are relative to the middle one, and fix a circular wave. Along a line, its
    second difference falls with the cube of the radius.
    """
    cdef double bend = before + after
    cdef double radius = 2 * step * step - before * before - after * after  # times 2 * bend
    if bend <= 0 or radius <= 0 or radius + bend * before <= 0:
        return 0
    cdef double ratio = (radius + 2 * bend * bend / 3) / (radius + bend * before)
    return bend * lesser(ratio * ratio * ratio, 2)


cdef inline bint is_cramped(Front* front, Edge* edges) noexcept nogil:
    """Return True if a body has no room to come from along both of two edges."""
    if not front.space.keeps_clear:
        return False
    cdef int cell = front.near[edges[0].axis][edges[0].sign > 0]
    return is_wall(front.space, beside(front, cell, edges[1].axis, edges[1].sign))


cdef inline void try_slope(
    Front* front, int axis, int side, int sign, bint may_correct
) noexcept nogil:
    """Try the ways from one edge by golden section, since a slope's cost depends on the heading."""
    cdef int near = front.near[axis][side]
    cdef Edge edge
    # The wave is not circular. A step that seems very long leaves its second difference as it is.
    if not find_edge(front, &edge, near, 1 - axis, sign, may_correct * 1000 * front.best):
        return
    if front.distance[near] - greater(edge.drop, 0) >= front.best:
        return
    cdef Point way
    cdef double low = 0, high = 1, kept = GOLDEN, probe, value
    way.at[axis], way.at[1 - axis], way.at[2] = 2 * side - 1, sign * kept, 0
    cdef double least = slope_distance(front, near, &edge, way, kept)
    for _ in range(<int>SECTIONS):
        probe = low + high - kept
        way.at[1 - axis] = sign * probe
        value = slope_distance(front, near, &edge, way, probe)
        if value < least:
            least, kept, probe = value, probe, kept
        low, high = probe if probe < kept else low, high if probe < kept else probe
    way.at[1 - axis] = sign * kept
    arrive(front, way, least)


cdef inline double slope_distance(
    Front* front, int near, Edge* edge, Point way, double share
) noexcept nogil:
    cdef Space space = front.space
    cdef int other = edge.cell
    cdef double height = (1 - share) * height_of(space, near) + share * height_of(space, other)
    cdef double cost = (1 - share) * cost_at(space.grid, near) + share * cost_at(space.grid, other)
    cdef double rise = height_of(space, front.cell) - height
    cost = (cost + front.cost) / 2 * sloped(
        space.grid, length_toward(front, way), -rise if space.grid.backward else rise
    )
    return front.distance[near] - share * (edge.drop + (1 - share) * edge.bend / 2) + cost


cdef inline void arrive(Front* front, Point way, double distance) noexcept nogil:
    if distance < front.best:
        front.best = greater(distance, 0)
        for axis in range(3):
            front.arrivals[front.cell].way[axis] = <int>(way.at[axis] * WHOLE + WHOLE + 0.5) - WHOLE
