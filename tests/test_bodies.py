"""Bodies of any shape, kept off obstacles of any kind, by Shapely's measure."""

import itertools
import json
import math
import pickle
from typing import NamedTuple

import numpy as np
import pytest
import shapely
from hypothesis import given
from scipy.spatial.distance import pdist
from shapely import affinity

import mazeway
from mazeway import Maze, MazeError, Solver
from tests.search.test_any_grid import grid_from
from tests.search.test_avoid import SEEDS

SLACK = 1e-6

pytestmark = pytest.mark.filterwarnings("ignore:every source is blocked")


def placed(transform, shape):
    """Take a shape from (col, row) to the world."""
    a, b, c, d, e, f = transform
    return affinity.affine_transform(shape, (a, b, d, e, c, f))


def squares(maze, cells):
    boxes = [shapely.box(col, row, col + 1, row + 1) for row, col in cells]
    return placed(maze.transform, shapely.union_all(boxes))


def random_transform(rng, down, across, corner):
    angle = rng.choice([0, 0, math.pi / 2, rng.uniform(0, math.tau)])
    cos, sin = math.cos(angle), math.sin(angle)
    return across * cos, down * sin, corner[0], across * sin, -down * cos, corner[1]


class Robot(NamedTuple):
    bare: Maze
    maze: Maze
    radius: float
    size: tuple[int, int]
    rng: np.random.Generator

    def block(self, cell):
        return list(itertools.product(*map(range, cell, np.add(cell, self.size))))

    def swept(self, line, inset):
        """The ground that the block covers along a line of (row, col), less a rim of `inset`."""
        rows, cols = self.size
        corners = list(itertools.product((inset, cols - inset), (inset, rows - inset)))
        places = np.asarray(line, float)[:, None, ::-1] + corners
        legs = np.hstack([places, np.vstack([places[1:], places[-1:]])])
        hulls = shapely.convex_hull(shapely.multipoints(legs))
        return placed(self.bare.transform, shapely.GeometryCollection(list(hulls)))

    def is_clear(self, line, obstacle):
        if obstacle.is_empty:
            return True
        inset = 1e-4 if max(self.size) > 1 else 0.5
        gap = self.swept(line, 0.5).distance(obstacle)
        return gap >= self.radius - SLACK and self.swept(line, inset).distance(obstacle) > 0

    def ends(self, count=2):
        floor = np.argwhere(~self.maze.walls)
        floor = floor if len(floor) else np.zeros((1, 2), int)
        return [tuple(cell) for cell in self.rng.choice(floor, count).tolist()]


def robot_from(seed, walls=0.015):
    rng = np.random.default_rng(seed)
    down, across = rng.choice([0.5, 0.5, 0.8], 2)
    transform = random_transform(rng, down, across, rng.uniform(-9, 9, 2))
    walls = rng.random(rng.integers(9, 17, 2)) < walls
    maze = bare = Maze(walls, moves=int(rng.choice([4, 8, 16])), transform=transform)
    radius, size = 0, np.ones(2, int)
    for _ in range(rng.integers(1, 3)):
        if rng.random() < 0.6:
            more = rng.uniform(0.05, 0.7)
            maze, radius = maze.inflate(more, soft=rng.choice([0, 0, 0.7])), radius + more
        else:
            sides = rng.permutation([2, rng.integers(1, 3)])
            maze, size = maze.fit(sides), size + sides - 1
    return Robot(bare, pickle.loads(pickle.dumps(maze)), radius, tuple(size.tolist()), rng)


def something_to_avoid(robot, ends):
    """Return a value for `avoid`, and the ground that the body must then keep off."""
    rng, maze = robot.rng, robot.bare
    kind = rng.choice(["list", "mask", "points", "line", "polygon", "map"])
    somewhere = rng.uniform(-2, np.add(maze.shape[::-1], 2), (3, 2))
    if kind in ("line", "polygon"):
        vertices = (somewhere + somewhere[0]) / 2
        shape = shapely.LineString(vertices) if kind == "line" else shapely.Polygon(vertices)
        shape = placed(maze.transform, shape)
        return shape, shape
    if kind == "map":
        corner = placed(maze.transform, shapely.Point(somewhere[0])).coords[0]
        transform = random_transform(rng, *rng.choice([0.07, 0.5, 1.3], 2), corner)
        zones = Maze(rng.random((3, 4)) < 0.5, transform=transform)
        ground = squares(zones, np.argwhere(zones.walls))
        return zones.inflate(rng.choice([0, robot.radius])), ground
    cells = [tuple(cell) for cell in rng.integers(0, maze.shape, (2, 2)).tolist()]
    own = {cell for end in ends for cell in robot.block(end)}
    cells += [cell for cell in robot.block(ends[0]) if (np.less(cell, maze.shape)).all()]
    mask = np.zeros(maze.shape, bool)
    mask[*np.transpose(cells)] = True
    avoid = {"list": cells, "mask": mask, "points": shapely.MultiPoint(maze.to_world(cells))}
    return avoid[kind], squares(maze, set(cells) - own)


def cells_at(maze, points):
    a, b, c, d, e, f = maze.transform
    return np.linalg.solve([[a, b], [d, e]], (points - (c, f)).T).T[:, ::-1] - 0.5


@given(SEEDS)
def test_a_body_stands_wherever_it_has_room(seed):
    robot = robot_from(seed)
    walls = squares(robot.bare, np.argwhere(robot.bare.walls))
    for cell in robot.rng.integers(0, robot.bare.shape, (15, 2)):
        is_on_map = (cell + robot.size <= robot.bare.shape).all()
        assert robot.maze.walls[*cell] != (is_on_map and robot.is_clear([cell], walls))


@given(SEEDS)
def test_every_kind_of_answer_keeps_the_body_off_every_kind_of_obstacle(seed):
    robot = robot_from(seed)
    maze, ends = robot.maze, robot.ends(robot.rng.choice([2, 2, 3]))
    avoid, ground = something_to_avoid(robot, ends)
    ground = shapely.GeometryCollection([ground, squares(maze, np.argwhere(robot.bare.walls))])
    start, goal, *via = ends
    solver = Solver(maze)
    routes = [solver.solve(start, goal, via=via or (), avoid=avoid, nearest=True)]
    if not via:
        routes += solver.solve_many([start, start], goal, avoid=avoid, nearest=True)[:1]
        assert routes[1].outcome == routes[0].outcome
        assert routes[1].cost == pytest.approx(routes[0].cost)
        routes.append(solver.distances(start, avoid=avoid).route(goal))
    if not robot.is_clear([start], ground):
        assert {route.outcome for route in routes} == {"start-blocked"}
    for route in pickle.loads(pickle.dumps(list(filter(None, routes)))):
        corners = mazeway.smooth(maze, route)
        poses = [mazeway.poses(maze, route, 1.7, corners=each) for each in (None, corners)]
        for line in route.cells, corners, *(cells_at(maze, each[:, :2]) for each in poses):
            assert robot.is_clear(line, ground)
            assert all(np.isclose(line, stop).all(axis=1).any() for stop in via)


@given(SEEDS)
def test_avoided_cells_close_what_walls_there_would_on_any_grid(seed):
    grid = grid_from(seed, turns=0)
    bare = Maze(**{k: v for k, v in grid.given.items() if k not in ("allow", "step_cost")})
    radius = grid.rng.choice([0.3, 0.8, 1.6, 40]) * bare.spacing[-1]
    size = 1 if bare._lattice.moves.hexagons else grid.rng.choice([1, 2])
    bare = bare.replace(walls=bare.walls & (grid.rng.random(bare.shape) < 0.1))
    mask = grid.rng.random(bare.shape) < grid.rng.choice([0.02, 0.1])
    mask[grid.cells()[0]] = True
    maze, walled = (
        each.fit(size).inflate(radius) for each in (bare, bare.replace(walls=bare.walls | mask))
    )
    everywhere = np.argwhere(np.ones(bare.shape))
    costs = Solver(maze).cost_many(everywhere, everywhere, avoid=Maze(mask, moves=bare.moves))
    assert np.array_equal(np.isinf(costs), walled.walls.ravel())
    if (maze.walls & ~bare.walls & ~mask).any():  # or the mask would pass for the old margin
        assert np.array_equal(maze.replace(walls=bare.walls | mask).walls, walled.walls)


@pytest.mark.parametrize("count", [3, 3000])
@pytest.mark.parametrize("moves", [8, "hex-odd-r", "hex-even-q", "hex-axial"])
def test_few_or_many_cells_grow_alike_in_part_of_a_large_map(moves, count):
    rng = np.random.default_rng(count)
    mask = np.zeros((200, 160), bool)
    mask[*(rng.integers(-31, 41, (2, count)))[:, : None if moves == 8 else count // 2]] = True
    mask[:, 100:] &= moves != 8
    maze = Maze(np.zeros(mask.shape), moves=moves, wrap=True)
    field = mazeway.distances(maze.inflate(3.3), (100, 80), avoid=mask)
    walled = mazeway.distances(maze.replace(walls=mask).inflate(3.3), (100, 80))
    assert np.array_equal(field.distance, walled.distance)


@given(SEEDS)
def test_a_keep_out_map_closes_just_the_cells_that_it_overlaps(seed):
    rng = np.random.default_rng(seed)
    maze = Maze(np.zeros((7, 8)), transform=random_transform(rng, 0.5, 1, (0, 0)))
    corner = placed(maze.transform, shapely.Point(rng.integers(0, 8, 2))).coords[0]
    transform = random_transform(rng, *rng.choice([0.1, 0.5, 1, 2.3], 2), corner)
    zones = Maze(rng.random((5, 6)) < 0.5, transform=transform)
    ground, cells = squares(zones, np.argwhere(zones.walls)), np.argwhere(~maze.walls)
    areas = np.array([squares(maze, [cell]).intersection(ground).area for cell in cells])
    is_closed = np.isinf(Solver(maze).cost_many(cells, cells, avoid=zones))
    assert is_closed[areas > 1e-5].all()
    assert not is_closed[areas < 1e-13].any()


def test_a_keep_out_map_grows_once_by_the_larger_radius():
    hall = Maze(np.zeros((1, 12)), transform=(1, 0, 0, 0, -1, 1))
    zone = Maze([[1]], transform=(1, 0, 11, 0, -1, 1))
    for ours, theirs in itertools.product((0, 1, 3), repeat=2):
        field = mazeway.distances(hall.inflate(ours), (0, 0), avoid=zone.inflate(theirs))
        assert np.isinf(field.distance).sum() == 1 + max(ours, theirs)


def test_a_long_step_does_not_graze_what_it_passes():
    floor = Maze(np.zeros((2, 5)), moves=16, wrap=(False, True))
    for start, wall, goal in ((0, 0), (1, 0), (1, 2)), ((0, 4), (1, 4), (1, 1)):
        assert mazeway.solve(floor, start, goal, avoid=[wall]).steps == 1
        assert mazeway.solve(floor.inflate(0.4), start, goal, avoid=[wall]).steps == 2


def test_an_end_in_a_zone_is_blocked():
    maze = Maze(np.zeros((5, 5)), transform=(1, 0, 0, 0, -1, 5))
    zone = shapely.box(3.9, 0, 5, 1.1)
    route = mazeway.solve(maze, (0, 0), (3, 3), avoid=zone)
    assert (route.outcome, "to avoid" in route.reason) == ("goal-blocked", True)
    assert mazeway.solve(maze, (3, 3), (0, 0), avoid=zone).outcome == "start-blocked"
    assert mazeway.distances(maze, (0, 0), avoid=zone).route((3, 3)).outcome == "goal-blocked"
    assert mazeway.distances(maze, (0, 0), avoid=zone, toward=True).distance[3, 3] == math.inf
    with pytest.warns(UserWarning, match="skipped 1 source"):
        assert mazeway.distances(maze, [(0, 0), (3, 3)], avoid=zone).skipped.tolist() == [1]
    snapped = mazeway.solve(maze, (0, 0), (3, 3), avoid=zone, snap=1)
    assert (snapped.steps, snapped.snapped) == (5, True)
    assert mazeway.solve(maze, (0, 0), (3, 3), avoid=shapely.Point(3.5, 1.5)).found


def test_a_block_does_not_drive_over_an_avoided_cell():
    tank = Maze(np.zeros((2, 6))).fit(2)
    assert mazeway.solve(tank, (0, 0), (0, 4), avoid=[(1, 2)]).outcome == "unreachable"
    assert mazeway.solve(tank, (0, 0), (0, 4), avoid=[(1, 1), (1, 5)]).steps == 4


def test_a_round_trip_is_smoothed_through_its_waypoint():
    ground = np.zeros((10, 10))
    for goal in (0, 9), (0, 0):
        route = mazeway.solve(ground, (0, 0), goal, via=[(9, 5)])
        assert mazeway.smooth(ground, route).tolist() == [[0, 0], [9, 5], list(goal)]


@given(SEEDS)
def test_an_end_snaps_to_the_nearest_cell_in_sight(seed):
    robot = robot_from(seed, walls=0.04)
    maze, rng = robot.maze, robot.rng
    fence = np.eye(*maze.shape, rng.integers(-3, 3), bool)
    cell = tuple(rng.choice(np.argwhere(~robot.bare.walls & ~fence)).tolist())
    walled = maze.replace(walls=robot.bare.walls | fence)
    solid = squares(maze, np.argwhere(robot.bare.walls | fence)).buffer(1e-8)
    here, floor = maze.to_world(cell), maze.to_world(np.argwhere(~walled.walls))
    lines = [shapely.LineString([here, point]) for point in floor]
    least = min((line.length for line in lines if not line.intersects(solid)), default=math.inf)
    keep_out = Maze(fence, transform=maze.transform)
    for each, avoid in (walled, None), (maze, keep_out):
        route = mazeway.solve(each, cell, cell, snap=99, avoid=avoid)
        moved = math.dist(route.points[0], here) if route else math.inf
        assert moved == pytest.approx(least)


def test_snap_gives_up_in_a_room_that_is_too_small():
    walls = np.zeros((300, 300), bool)
    walls[148:153, 148:153] = True
    walls[149:152, 149:152] = False
    route = mazeway.solve(Maze(walls).inflate(2), (150, 150), (0, 0), snap=math.inf)
    assert route.outcome == "start-blocked"


def test_snap_stays_on_its_side_among_hexagons():
    walls = np.zeros((9, 12), bool)
    walls[:, [3, 6]] = True
    maze = Maze(walls, moves="hex-odd-r").inflate(1.2)
    assert not mazeway.solve(maze, (4, 5), (4, 5), snap=9)
    assert mazeway.solve(maze, (4, 7), (4, 7), snap=9).cells[0, 1] > 7


def gap_on_the_way(robot, one, other):
    """Seen from the other, one body moves in a straight line past a body that stands still."""
    line = np.subtract(one, other)
    inset = 1e-4 if max(robot.size) > 1 else 0.5
    blocks, discs = (
        robot.swept(line, each).distance(robot.swept([(0, 0)], each)) for each in (inset, 0.5)
    )
    return discs if blocks else -1


@given(SEEDS)
def test_a_crowd_of_bodies_never_collides_and_nobody_waits_needlessly(seed):
    robot = robot_from(seed)
    goal, *places = robot.ends(6)
    if robot.maze.walls[goal]:
        return
    field, crowd, need = mazeway.distances(robot.maze, goal, toward=True), [], 2 * robot.radius
    for cell in places:
        if all(gap_on_the_way(robot, [cell], [other]) >= need for other in crowd):
            crowd.append(cell)
    for _ in range(3):
        after = field.advance(crowd)
        moves = np.stack([crowd, after], axis=1)
        for one, other in itertools.combinations(moves, 2):
            assert gap_on_the_way(robot, one, other) >= need - SLACK
        if np.array_equal(crowd, after):
            for at, wanted in enumerate(np.stack([crowd, field.parent(crowd)], axis=1)):
                gaps = (gap_on_the_way(robot, wanted, x) for x in np.delete(moves, at, axis=0))
                assert (wanted[0] == wanted[1]).all() or min(gaps) < need + SLACK
        crowd = after


def test_a_queue_of_blocks_moves_up_together_and_stops_short():
    field = mazeway.distances(Maze(np.zeros((2, 9)), wrap=(0, 1)).fit(2), (0, 8), toward=True)
    assert field.advance([(0, 3), (0, 1)]).tolist() == [[0, 2], [0, 0]]
    assert field.advance([(0, 8), (0, 1)]).tolist() == [[0, 8], [0, 1]]
    with pytest.raises(MazeError, match=r"\(0, 8\) and \(0, 0\) overlap"):
        field.advance([(0, 8), (0, 0)])


def test_a_long_step_passes_through_no_other_agent():
    floor, rng = Maze(np.zeros((12, 12)), moves=16), np.random.default_rng(0)
    field = mazeway.distances(floor, (5, 6), toward=True)
    crowd, longest = rng.permutation(np.argwhere(~floor.walls))[:50], 0
    for _ in range(6):
        after = field.advance(crowd)
        assert min(pdist(at, "chebyshev").min() for at in np.linspace(crowd, after, 21)) > 0.499
        crowd, longest = after, max(longest, np.abs(after - crowd).max())
    assert longest == 2
    with pytest.raises(MazeError, match=r"16 moves.*moves=8"):
        mazeway.solve_agents(floor, [(0, 0)], [(1, 2)])


@pytest.mark.parametrize(("moves", "nearest"), [(4, 0.5**0.5), (8, 0.2**0.5), ("hex-odd-r", 0.5)])
def test_agents_are_scheduled_only_if_their_bodies_cannot_collide(moves, nearest):
    """`nearest` is how close one centre comes to another that it follows round a corner."""
    floor, ends = Maze(np.zeros((8, 8)), moves=moves), [(0, 0), (4, 4)]
    assert mazeway.solve_agents(floor.inflate(nearest / 2), ends, ends[::-1], seconds=0)
    with pytest.raises(MazeError, match="could collide"):
        mazeway.solve_agents(floor.inflate(nearest / 2 + 0.01), ends, ends[::-1])
    with pytest.raises(MazeError, match="could collide"):
        mazeway.solve_agents(floor.replace(moves=4).fit(3), ends, ends[::-1])


def test_replace_grows_new_walls_and_leaves_the_old_margin_as_it_is():
    row = np.arange(12)[None]
    hall = Maze(row == 0).inflate(1)
    for walls in hall.walls | (row == 6), (row == 0) | (row == 6):
        assert np.flatnonzero(hall.replace(walls=walls).walls).tolist() == [0, 1, 5, 6, 7]
    assert np.flatnonzero(hall.replace(spacing=0.5).walls).tolist() == [0, 1, 2]
    assert np.flatnonzero(hall.replace(wrap=True).walls).tolist() == [0, 1, 11]
    priced = hall.replace(costs=np.where(row == 6, np.inf, 2))
    assert np.flatnonzero(priced.walls).tolist() == [0, 1, 5, 6, 7]
    assert np.flatnonzero(priced.replace(costs=1 + row).walls).tolist() == [0, 1]


def test_a_rule_for_steps_holds_for_the_whole_block_whenever_it_is_given():
    tank = Maze(np.zeros((2, 4))).fit(2).replace(allow=lambda a, b: (b[0] == 0) | (b[1] < 3))
    for maze in tank, tank.replace(moves=8):
        assert [mazeway.solve(maze, (0, 0), (0, col)).found for col in (1, 2)] == [True, False]


@given(SEEDS)
def test_json_keeps_the_body(tmp_path_factory, seed):
    robot, path = robot_from(seed), tmp_path_factory.getbasetemp() / "body.json"
    mazeway.save(path, robot.maze)
    back = mazeway.read(path)
    assert json.loads(path.read_text())["walls"] == robot.maze.walls.tolist()
    ends = robot.ends()
    avoid = something_to_avoid(robot, ends)[0]
    routes = [mazeway.solve(each, *ends, avoid=avoid, snap=2) for each in (robot.maze, back)]
    assert routes[0].cost == pytest.approx(routes[1].cost)
    assert np.array_equal(back.inflate(0.3).walls, robot.maze.inflate(0.3).walls)
