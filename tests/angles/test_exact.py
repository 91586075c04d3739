"""Any-angle routes among walls, against a visibility graph."""

import pickle

import numpy as np
import pytest
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st

import mazeway
from mazeway import Maze, Solver
from tests.angles.oracle import Sight, assert_true_line

SEEDS = st.integers(0, 2**32)


def drawn(seed, most=13, **rules):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, most, 2)
    walls = rng.random(shape) < rng.choice([0.05, 0.15, 0.3, 0.4])
    assume(not walls.all())
    spacing = [(1, 1), (1, 1), (0.3, 1.7), (5, 1)][rng.integers(4)]
    maze = Maze(walls, moves="any-angle", spacing=spacing, **rules)
    return maze, rng.choice(np.argwhere(~walls), 6), rng


def assert_routes_are_exact(maze, cells, fields, sight=None):
    solver = Solver(maze)
    for start, expected in zip(cells, fields, strict=False):
        field = solver.distances(start)
        assert field.distance == pytest.approx(expected, rel=1e-9)
        for goal in cells:
            for route in (
                solver.solve(start, goal),
                mazeway.solve(maze, start, goal),
                field.route(goal),
            ):
                assert route.cost == pytest.approx(expected[*goal], rel=1e-9)
                if route:
                    assert route.shortest
                    assert_true_line(maze, route, start, goal)
                    assert not sight or sight.is_free(route.corners[:-1], route.corners[1:]).all()


@given(SEEDS)
def test_routes_and_fields_are_those_of_the_visibility_graph(seed):
    maze, cells, _ = drawn(seed)
    sight = Sight(maze.walls)
    assert_routes_are_exact(
        maze, cells, sight.distances(maze.shape, cells[:2], maze.spacing), sight
    )


@pytest.mark.parametrize("shape", [(9, 150), (150, 9)])
def test_rows_longer_than_a_word_are_exact(shape):
    rng = np.random.default_rng(0)
    maze = Maze(rng.random(shape) < 0.02, moves="any-angle")
    cells = rng.choice(np.argwhere(~maze.walls), 12)
    assert_routes_are_exact(maze, cells, Sight(maze.walls).distances(shape, cells[:3]))


@given(SEEDS)
def test_a_body_keeps_between_open_centres(seed):
    maze, cells, _ = drawn(seed, 10)
    maze = maze.inflate(0.1)
    sight = Sight(maze.walls, has_body=True)
    assert_routes_are_exact(
        maze, cells, sight.distances(maze.shape, cells[:2], maze.spacing), sight
    )
    assert maze.sees(cells[0], cells).tolist() == sight.is_free(cells[0], cells).tolist()


@pytest.mark.parametrize("soft", [0, 2])
@pytest.mark.parametrize("seed", range(4))
def test_a_robot_keeps_its_clearance(seed, soft):
    rng = np.random.default_rng(seed)
    walls, box = rng.random((40, 40)) < 0.012, (20, 20)
    maze = Maze(walls, moves="any-angle").inflate(1.7, soft=soft)
    solid = np.vstack([np.argwhere(walls), box])
    solid = shapely.union_all(shapely.box(*(solid - 0.5).T, *(solid + 0.5).T))
    routes = Solver(maze).solve_many(*rng.choice(np.argwhere(~maze.walls), (2, 12)), avoid=[box])
    lines = [
        shapely.LineString(route.corners) for route in routes if route.steps and box not in route
    ]
    assert len(lines) > 5
    assert shapely.distance(solid, lines).min() >= 1.7 - 1e-9


@given(SEEDS, st.sampled_from([(False, True), (True, False), (True, True)]))
def test_seams_are_crossed_exactly(seed, wrap):
    maze, cells, _ = drawn(seed, 6, wrap=wrap)
    laps = np.where(wrap, 5, 1)
    cover = np.tile(maze.walls, laps)
    fields = Sight(cover).distances(cover.shape, cells[:1] + laps // 2 * maze.shape, maze.spacing)
    copies = fields.reshape(1, laps[0], maze.shape[0], laps[1], maze.shape[1])
    assert_routes_are_exact(maze, cells, copies.min(axis=(1, 3)))


@given(SEEDS)
def test_several_ends_limits_and_initial_values(seed):
    maze, cells, rng = drawn(seed)
    maze, sources = maze.replace(costs=np.full(maze.shape, 3)), cells[:3]
    fields = 3 * Sight(maze.walls).distances(maze.shape, sources, maze.spacing)
    solver, least = Solver(maze), fields[:, *cells[3:].T].min()
    assert solver.solve(sources, cells[3:]).cost == pytest.approx(least)
    assert solver.cost_many(sources, cells[3:]) == pytest.approx(fields[range(3), *cells[3:].T])
    if 0 < least < np.inf:
        assert solver.solve(sources, cells[3:], limit=least)
        assert solver.solve(sources, cells[3:], limit=least * 0.99).outcome == "over-limit"
        assert solver.solve(sources[0], cells[3], limit=least * 0.99).outcome != "found"
    initial, limit = rng.uniform(-3, 9, 3), rng.uniform(5, 30)
    totals = fields + initial[:, None, None]
    field = pickle.loads(pickle.dumps(solver.distances(sources, initial=initial, limit=limit)))
    expected = np.where(totals.min(axis=0) <= limit, totals.min(axis=0), np.inf)
    assert field.distance == pytest.approx(expected)
    by_source = np.take_along_axis(totals, field.source[None], 0)[0]
    assert np.where(field.source >= 0, by_source, np.inf) == pytest.approx(expected)


@given(SEEDS)
def test_avoided_cells_are_walls_but_for_a_unit_on_one(seed):
    maze, cells, _ = drawn(seed, 9)
    goal, avoid = cells[0], cells[1:4]
    field = mazeway.distances(maze, goal, toward=True, avoid=avoid)
    for start in cells[1:]:
        walls = maze.walls.copy()
        walls[*avoid.T] = True
        walls[*start] = walls[*goal] = False
        least = pytest.approx(Sight(walls).distances(maze.shape, [start], maze.spacing)[0][*goal])
        assert mazeway.solve(maze, start, goal, avoid=avoid).cost == least
        assert field.distance[*start] == least
        assert field.route(start).cost == least
    assert np.array_equal(field.source == 0, field.distance < np.inf)


def test_a_mask_of_sources_gives_the_euclidean_distance_transform():
    from scipy.ndimage import distance_transform_edt

    sources = np.random.default_rng(0).random((60, 70)) < 0.02
    sources[10:30, 20:50] = True
    field = mazeway.distances(Maze(np.zeros((60, 70)), moves="any-angle", spacing=(2, 1)), sources)
    assert field.distance == pytest.approx(distance_transform_edt(~sources, (2, 1)))


@given(SEEDS, st.sampled_from(["never", "one", "always", "any-angle"]))
def test_sees_heeds_the_corner_rule(seed, rule):
    maze, cells, _ = drawn(seed)
    if rule != "any-angle":
        maze = maze.replace(moves=8, cut_corners=rule)
    others, solid = np.argwhere(np.ones(maze.shape)), np.argwhere(maze.walls)
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(cells[0], others + 1e-12), axis=1))
    half = 0.5 + (1e-6 if rule == "never" else -1e-6)
    walls = shapely.union_all(shapely.box(*(solid - half).T, *(solid + half).T))
    expected = ~shapely.intersects(walls, lines)
    if rule in ("one", "any-angle"):
        expected = Sight(maze.walls).is_free(cells[0], others + 1e-12)
    assert maze.sees(cells[0], others).tolist() == expected.tolist()
    assert maze.sees(tuple(cells[0]), tuple(others[-1])) is bool(expected[-1])
