"""`avoid` and `snap`, on any grid, against a graph in which the cells are simply walls."""

import itertools
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazeway
from mazeway import Maze, MazeError, Solver
from tests.graph_oracle import Graph
from tests.search.forcing import FORCED, searcher_of, takes
from tests.search.test_any_grid import grid_from

SEEDS = st.integers(0, 2**32)


def closed(grid, avoid, *ends):
    walls = grid.given["walls"].copy()
    for cell in set(avoid) - set(ends):
        walls[cell] = True
    return Graph(**grid.given | {"walls": walls})


def check(route, graph, least, facing=None):
    assert route.cost == pytest.approx(least)
    if route:
        walks = graph.walks(route.cells, facing, least * (1 + 1e-9) + 1e-9)
        assert any(walk == pytest.approx((route.cost, route.length)) for walk in walks)


@given(SEEDS)
def test_avoided_cells_are_walls_to_one_query_alone(seed):
    grid = grid_from(seed)
    solver = Solver(grid.maze).prepare()
    for most in 1, 1, 3:
        starts, goals, avoid = grid.cells(most), grid.cells(most), grid.cells(6)
        via = grid.cells(2) if most > 1 else []
        graph = closed(grid, avoid, *starts, *goals, *via)
        ends = (starts, goals) if most > 1 else (starts[0], goals[0])
        route = solver.solve(*ends, via=via or (), avoid=avoid)
        check(route, graph, graph.cost(starts, goals, via=via))
        assert solver.solve(*ends).cost == pytest.approx(grid.graph.cost(starts, goals))


@pytest.mark.filterwarnings("ignore:prepare")
@given(SEEDS)
def test_a_batch_answers_as_its_queries_do_alone(seed):
    grid = grid_from(seed)
    starts, goals = ([grid.cells()[0] for _ in range(12)] for _ in range(2))
    asked = {"avoid": starts[:5] + goals[:2], "limit": 4.5, "nearest": True, "snap": 1.5}
    asked = {name: value for name, value in asked.items() if grid.rng.random() < 0.6}
    solver = Solver(grid.maze).prepare()
    alone = [solver.solve(start, goal, **asked) for start, goal in zip(starts, goals, strict=True)]
    routes = solver.solve_many(starts, goals, **asked)
    for costs in [route.cost for route in routes], solver.cost_many(starts, goals, **asked):
        assert list(costs) == pytest.approx([route.cost for route in alone])
    for one, other in zip(routes, alone, strict=True):
        assert one.snapped == other.snapped
        assert one.outcome == other.outcome or {one.outcome, other.outcome} == {
            "unreachable",
            "over-limit",
        }


@given(SEEDS, st.booleans())
def test_a_field_goes_round_them_and_a_monster_steps_off_its_own(seed, toward):
    grid = grid_from(seed)
    sources, avoid, facing = grid.cells(2), grid.cells(5), grid.facing()
    limit = grid.rng.choice([math.inf, 3.3])
    field = mazeway.distances(
        grid.maze, sources, toward=toward, avoid=avoid, facing=facing, limit=limit
    )
    for cell in avoid + grid.cells(3):
        graph = closed(grid, avoid, *sources)
        if toward and cell in grid.graph.edges and cell not in graph.edges:
            graph.edges[cell] = closed(grid, avoid, *sources, cell).edges[cell]
        least = graph.cost(*([[cell], sources] if toward else [sources, [cell]]), facing=facing)
        if abs(least - 3.3) > 1e-6:
            least = least if least <= limit else math.inf
            assert field.distance[cell] == pytest.approx(least)
            check(field.route(cell), graph, least, facing)


def flat_mazes():
    rng = np.random.default_rng(5)
    walls = rng.random((23, 70)) < 0.12
    yield Maze(mazeway.generate(33, 33, "rooms", seed=1).walls, moves=8)
    classic = mazeway.generate(21, 21, "backtracker", seed=1).walls.copy()
    classic[1::2, 2:-1:2] &= rng.random(classic[1::2, 2:-1:2].shape) < 0.3
    yield from (Maze(each) for each in (classic, classic[1:, 1:], walls))
    for moves, costs in itertools.product((4, 8), (None, rng.integers(1, 9, walls.shape))):
        yield Maze(walls, costs=costs, moves=moves, cut_corners="never")
    yield Maze(walls, costs=rng.integers(0, 2, walls.shape))
    yield from (Maze(walls, turn=1), Maze(walls, moves="hex-odd-r"), Maze(walls, moves="any-angle"))


@pytest.mark.parametrize("row", FORCED, ids=lambda row: row.name)
def test_every_kernel_closes_cells_and_opens_them_again(row):
    rng, tried = np.random.default_rng(1), 0
    for maze in flat_mazes():
        lattice, cells = maze._lattice, np.argwhere(~maze.walls)
        if not takes(row, maze):
            continue
        searcher = searcher_of(row, maze)
        for share in [0.15, 0, 0.05, 0.3] * 3:
            avoid = cells[rng.random(len(cells)) < share]
            ends, expected = rng.choice(cells, (2, 4)), []
            for pair in ends.swapaxes(0, 1):
                walls = maze.walls.copy()
                walls[*avoid.T], walls[*pair.T] = True, False
                other = searcher_of(row, maze.replace(walls=walls))
                figures, _ = other.find_each(*lattice.flatten(pair)[:, None], False, math.inf)
                expected.append(figures[0, 0])
            searcher.avoid(lattice.flatten(avoid))
            figures, _ = searcher.find_each(*map(lattice.flatten, ends), False, math.inf)
            tried += 1
            assert figures[:, 0].tolist() == pytest.approx(expected)
            searcher.reopen()
    assert tried


@pytest.mark.parametrize("algorithm", ["auto", "parallel"])
def test_threads_that_share_a_solver_avoid_only_their_own_cells(algorithm):
    maze = Maze(np.zeros((60, 60)), moves=8, diagonal=1.5)
    solver = Solver(maze, algorithm)

    def cost(length):
        return solver.solve((0, 0), (0, 59), avoid=[(row, 30) for row in range(length)]).cost

    lengths = list(range(25)) * 8
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(cost, lengths)) == [59 + length for length in lengths]


def test_a_field_in_a_window_of_a_large_maze_avoids_too():
    maze, avoid = Maze(np.zeros((600, 600))), [(300, 301), (5, 5)]
    field = mazeway.distances(maze, (300, 300), toward=True, limit=4, avoid=avoid)
    assert field.distance[300, 301:304].tolist() == [1, 4, math.inf]
    assert field.advance([(300, 301), (300, 302), (5, 5)])[[0, 2]].tolist() == [[300, 300], [5, 5]]
    assert field.count((300, 302)) == 2
    assert field.maze is maze


def test_a_query_that_is_cut_off_says_why_and_can_get_near():
    solver = Solver([[0, 0, 0, 0]])
    assert "cells to avoid" in solver.solve((0, 0), (0, 3), avoid={(0, 2)}).reason
    assert list(solver.solve((0, 0), (0, 3), avoid=(0, 2), nearest=True)) == [(0, 0), (0, 1)]


@pytest.mark.parametrize("avoid", [[(0, 9)], np.array([[-1, 0]]), [(0.5, 1)], "x", 3, [[1]]])
def test_bad_cells_to_avoid_are_refused_by_name(avoid):
    with pytest.raises(MazeError, match=r"^avoid "):
        mazeway.solve([[0, 0, 0]], (0, 0), (0, 2), avoid=avoid)


@given(SEEDS, st.sampled_from([0.11, 1, 2.6, math.inf]))
def test_a_blocked_end_snaps_to_the_nearest_open_cell(seed, within):
    grid = grid_from(seed, turns=0)
    grid.given["walls"] |= grid.rng.random(grid.maze.shape) < 0.6
    grid = grid._replace(maze=Maze(**grid.given), graph=Graph(**grid.given))
    cell, avoid = tuple(grid.rng.integers(0, grid.maze.shape).tolist()), grid.cells()
    choices = [each for each in grid.graph.edges if each == cell or each not in avoid]
    least = min((grid.graph.gap(cell, each) for each in choices), default=math.inf)
    route = mazeway.solve(grid.maze, cell, cell, snap=within, avoid=avoid)
    assert route.found == (least <= within + 1e-9 and least < math.inf)
    assert route.snapped == (route.found and least > 0)
    if route:
        assert grid.graph.gap(cell, next(iter(route))) == pytest.approx(least)


def test_many_sources_snap_from_deep_in_a_wall():
    walls = np.ones((70, 90), bool)
    walls[[3, 60], [80, 2]] = False
    cells = np.argwhere(walls)[::7]
    routes = Solver(walls).solve_many(cells, cells, snap=50)
    gaps = np.linalg.norm(cells[:, None] - np.argwhere(~walls), axis=2).min(axis=1)
    moved = [
        math.dist(route.cells[0], at) if route else None
        for route, at in zip(routes, cells, strict=True)
    ]
    assert moved == [pytest.approx(each) if each <= 50 else None for each in gaps]
    assert np.isfinite(mazeway.distances(walls, cells, snap=50).distance).sum() == 2


def test_a_smoothed_route_keeps_off_the_cells_too():
    solver, avoid = Solver(Maze(np.zeros((3, 5)), moves=8)), [(0, 2), (1, 2), (0, 0)]
    routes = [
        solver.solve((0, 0), (0, 4), avoid=avoid),
        solver.solve([(0, 0)], (0, 4), avoid=avoid),
        *solver.solve_many((0, 0), (0, 4), avoid=avoid),
        solver.distances((0, 4), toward=True, avoid=avoid).route((0, 0)),
    ]
    for route in pickle.loads(pickle.dumps(routes)):
        assert mazeway.smooth(solver.maze, route)[:, 0].max() == 2
