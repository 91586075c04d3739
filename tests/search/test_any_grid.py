"""Random combinations of axes, moves, seams, links, rules for steps and turns, against SciPy."""

import math
import pickle
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import mazeway
from mazeway import ALGORITHMS, Link, Maze, MazeError, Solver
from mazeway.search.planner.features import features_of
from tests.graph_oracle import HEXAGONS, Graph
from tests.search.forcing import FORCED, searcher_of, takes
from tests.strategies import COSTS

KINDS = [4, 8, 16, "knight", 6, 18, 26, *HEXAGONS, "own", "own"]
EVERYWHERE = "auto", "bfs", "dfs", "astar", "dijkstra"


class Grid(NamedTuple):
    given: dict
    maze: Maze
    graph: Graph
    rng: np.random.Generator

    def cells(self, most=1):
        """Pick some cells, mostly open ones."""
        walls = self.given["walls"]
        choices = np.argwhere(~walls | (self.rng.random(walls.shape) < 0.05) | walls.all())
        return list(map(tuple, self.rng.choice(choices, self.rng.integers(1, most + 1)).tolist()))

    def facing(self):
        steps = [step for step, _, _ in self.graph.moves_at((0,) * self.graph.axes)]
        is_used = self.maze.turn and steps and self.rng.random() < 0.6
        return steps[self.rng.integers(len(steps))] if is_used else None


def grid_from(seed, extras=0.3, turns=0.25):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    kind = pick(*KINDS)
    space = 3 if kind in (6, 18, 26) else 2
    layers = pick((), (), (), (2,), (3,), (2, 1, 2))
    shape = (*layers, *rng.integers(1, 5 if layers or space == 3 else 9, space).tolist())
    given = {"walls": rng.random(shape) < pick(0, 0.1, 0.3), "moves": kind}
    if kind == "own":
        steps = map(tuple, rng.integers(-2, 3, (pick(0, 3, 6, 20), len(shape))).tolist())
        lengths = pick((1,), (1, 2.5, 0.5), (0, 1))
        given["moves"] = {
            step: pick(*lengths) for step in [*steps, (0,) * (len(shape) - 1) + (11,)]
        }
    given["costs"] = COSTS[pick("none", "none", "none", *COSTS)](rng, shape)
    given |= {"charge": pick("enter", "mean"), "cut_corners": pick("never", "one", "always")}
    if kind in HEXAGONS or rng.random() < 0.7:
        given["spacing"] = pick(1, 1, 0.1)
        given["diagonal"] = None if kind == 16 else pick(None, None, 1, 1.5)
    else:
        given["spacing"] = tuple(pick(1, 2.5, 0.7) for _ in shape)
    if rng.random() < extras:
        wrap = (rng.random(len(shape)) < 0.6).tolist()
        if kind in HEXAGONS and kind != "hex-axial":
            wrap[HEXAGONS[kind][0]] &= shape[HEXAGONS[kind][0]] % 2 == 0
        given["wrap"] = tuple(wrap)
    if rng.random() < extras + 0.5 * bool(layers):
        ends = rng.integers(0, shape, (pick(1, 3, 12), 2, len(shape))).tolist()
        costs = pick((1,), (0, 1), (0, 0.3, 7))
        given["links"] = [
            (tuple(a), tuple(b), pick(*costs), pick(False, True), pick(0, 2)) for a, b in ends
        ]
    heights = rng.integers(0, 4, shape)
    if rng.random() < extras:
        given["allow"] = lambda a, b: heights[b] <= heights[a] + 1
    if rng.random() < extras:
        given["step_cost"] = pick(
            lambda a, b, cost: np.where(heights[b] > heights[a] + 2, np.inf, cost * heights[b] / 2),
            lambda a, b, cost: 1.0 * (heights[b] > heights[a]),
            lambda a, b, cost: cost + heights[a],
        )
    if rng.random() < turns:
        given["turn"] = pick(0.1, 1, 1000)
    return Grid(given, Maze(**given), Graph(**given), rng)


def grids(**options):
    return st.integers(0, 2**32).map(lambda seed: grid_from(seed, **options))


def close(value):
    return pytest.approx(value, rel=1e-9, abs=1e-12)


def check(grid, route, starts, goals, finds="shortest", **query):
    least = grid.graph.cost(starts, goals, **query)
    gave_up = finds == "a route, or gives up" and route.outcome == "gave-up"
    assert route.found == (least < math.inf) or gave_up
    assert route.cells.shape[1] == grid.graph.axes
    if not route:
        return
    assert tuple(route.cells[0]) in starts and tuple(route.cells[-1]) in goals
    walks = grid.graph.walks(route.cells, query.get("facing"), route.cost * (1 + 1e-6))
    assert close((route.cost, route.length)) in walks
    assert route.shortest or finds != "shortest"
    assert not route.shortest or route.cost == close(least)
    if finds == "fewest moves":
        assert route.steps == grid.graph.cost(starts, goals, count_moves=True, **query)


@settings(max_examples=settings().max_examples * 3)
@given(grids())
def test_every_algorithm_is_right_or_refuses(grid):
    queries = [(grid.cells(3), grid.cells(2), grid.facing()), (grid.cells(), grid.cells(), None)]
    for name, row in ALGORITHMS.items():
        try:
            solver = Solver(grid.maze, name).prepare()
        except MazeError as error:
            assert name not in EVERYWHERE and str(error).startswith(f"{name} needs")
            continue
        for starts, goals, facing in queries:
            route = solver.solve(starts, goals, facing=facing)
            check(grid, route, starts, goals, row.finds, facing=facing)


@settings(max_examples=settings().max_examples * 3)
@given(grids(extras=0.15, turns=0.1))
def test_every_kernel_that_takes_a_grid_is_right(grid):
    starts, goals = grid.cells(), grid.cells()
    assume(starts[0] in grid.graph.edges and goals[0] in grid.graph.edges)
    least, ends = (
        grid.graph.cost(starts, goals),
        grid.maze._lattice.flatten(np.array(starts + goals)),
    )
    for row in FORCED:
        if takes(row, grid.maze) and row.is_shortest(features_of(grid.maze)):
            searcher = searcher_of(row, grid.maze)
            searcher.find(*ends.tolist()[::-1], math.inf)
            cells, cost, *_ = searcher.find(*ends.tolist(), math.inf)
            assert (math.inf if cells is None else cost) == close(least), row.name


@settings(max_examples=settings().max_examples * 2)
@given(grids(), st.booleans())
def test_fields_in_both_directions(grid, toward):
    sources, facing, limit = grid.cells(2), grid.facing(), grid.rng.choice([None, None, 2.05])
    field = mazeway.distances(grid.maze, sources, toward=toward, facing=facing, limit=limit)
    field = pickle.loads(pickle.dumps(field))
    for cell in grid.cells(4):
        ends = ([cell], sources) if toward else (sources, [cell])
        least = grid.graph.cost(*ends, facing=facing)
        assert field.distance[cell] == close(least if least <= (limit or math.inf) else math.inf)
        if route := field.route(cell):
            check(grid, route, *ends, facing=facing)
            before = route.cells[:2] if toward else route.cells[:-3:-1]
            assert grid.maze.turn or field.parent(cell).tolist() == before[-1].tolist()


@settings(max_examples=settings().max_examples * 2)
@given(grids(turns=0.6), st.sampled_from(EVERYWHERE))
def test_waypoints_and_traces(grid, algorithm):
    starts, via, goals, facing = grid.cells(2), grid.cells(3), grid.cells(2), grid.facing()
    options = {"via": via, "facing": facing, "algorithm": algorithm}
    route = mazeway.solve(grid.maze, starts, goals, trace=True, **options)
    check(grid, route, starts, goals, ALGORITHMS[algorithm].finds, via=via, facing=facing)
    assert route or route.reason.startswith("Leg")
    trace = route.trace
    assert np.array_equal(trace.cell[:, -2:], np.column_stack([trace.row, trace.col]))
    assert np.count_nonzero(trace.event == mazeway.Event.EXPANDED) == route.explored
    assert not grid.maze.walls[tuple(trace.cell.T)].any()


@given(grids(), st.booleans())
def test_a_route_is_found_just_when_it_is_within_the_limit(grid, has_via):
    starts, goals, via = grid.cells(), grid.cells(), grid.cells() * has_via
    assume(1e-6 < (least := grid.graph.cost(starts, goals, via=via)) < math.inf)
    solver = Solver(grid.maze)
    assert solver.solve(starts, goals, via=via, limit=least * (1 + 1e-9)).cost == close(least)
    assert solver.solve(starts, goals, via=via, limit=least * 0.999).outcome == "over-limit"


@given(grids(), st.booleans())
def test_batches(grid, share_the_goal):
    shared, others, facing = grid.cells(), [grid.cells()[0] for _ in range(12)], grid.facing()
    starts, goals = (others, shared * 12) if share_the_goal else (shared * 12, others)
    solver = Solver(grid.maze)
    routes = solver.solve_many(starts, goals, facing=facing)
    assert solver.cost_many(starts, goals, facing=facing) == close([each.cost for each in routes])
    for route, start, goal in list(zip(routes, starts, goals, strict=True))[::3]:
        check(grid, route, [start], [goal], facing=facing)


@given(grids(), st.booleans())
def test_nearest_ends_where_the_goal_is_closest_across_any_seam(grid, has_via):
    starts, [goal], via = grid.cells(), grid.cells(), grid.cells() * has_via
    least = grid.graph.distances(starts, via=via)
    assume(
        least[goal] == math.inf and np.isfinite(least).any() and grid.maze.moves not in [*HEXAGONS]
    )
    route = mazeway.solve(grid.maze, starts, goal, via=via, nearest=True)
    gaps = np.abs(np.argwhere(least < math.inf) - goal)
    gaps = np.where(grid.graph.wrap, np.minimum(gaps, least.shape - gaps), gaps)
    gaps = np.linalg.norm(gaps * grid.graph.spacing, axis=1)
    closest = list(map(tuple, np.argwhere(least < math.inf)[gaps < gaps.min() + 1e-9].tolist()))
    assert (route.outcome, tuple(route.cells[-1]) in closest) == ("nearest", True)
    assert route.cost == close(min(least[cell] for cell in closest))


@given(grids(extras=0.7))
def test_closing_cells_needs_no_function_after_pickling(grid):
    walls = grid.given["walls"] | (grid.rng.random(grid.maze.shape) < 0.2)
    maze = pickle.loads(pickle.dumps(grid.maze)).replace(walls=walls)
    closed = grid._replace(maze=maze, graph=Graph(**grid.given | {"walls": walls}))
    starts, goals = grid.cells(2), grid.cells(2)
    assert maze.allow is maze.step_cost is None
    check(closed, mazeway.solve(maze, starts, goals), starts, goals)


@given(grids(extras=0.5), st.integers(0, 2**32))
def test_replace_gives_what_the_arguments_would_construct(grid, seed):
    rng = np.random.default_rng(seed)
    changes = {"walls": rng.random(grid.maze.shape) < 0.1, "charge": "mean", "spacing": 2}
    changes |= {
        "moves": 8,
        "costs": 1 + rng.random(grid.maze.shape),
        "wrap": (False,) * grid.graph.axes,
    }
    changes = {name: value for name, value in changes.items() if rng.random() < 0.4}
    changed = grid._replace(maze=grid.maze.replace(**changes), graph=Graph(**grid.given | changes))
    starts, goals = grid.cells(2), grid.cells(2)
    check(changed, mazeway.solve(changed.maze, starts, goals), starts, goals)


def test_a_function_is_asked_only_about_moves_between_open_cells():
    walls, asked = np.array([[0, 0, 1], [0, 1, 0]]), set()

    def allow(a, b):
        asked.update(zip(*a, *b, strict=True))
        return True

    maze = Maze(walls, allow=allow)
    assert asked == {(0, 0, 0, 1), (0, 1, 0, 0), (0, 0, 1, 0), (1, 0, 0, 0)}
    asked.clear()
    assert maze.replace(walls=np.ones((2, 3)), start=(0, 0)).replace(walls=walls).allow is allow
    assert not asked


@pytest.mark.parametrize("change", [{"walls": [[0, 0]]}, {"moves": 8}, {"costs": [[2, 2]]}])
def test_a_change_that_needs_a_lost_function_says_so(change):
    maze = pickle.loads(pickle.dumps(Maze([[0, 1]], step_cost=lambda a, b, cost: cost)))
    with pytest.raises(MazeError, match="Give step_cost again"):
        maze.replace(**change)


def test_a_goal_of_row_and_col_is_that_cell_in_every_layer():
    walls = np.zeros((2, 1, 4), bool)
    walls[0, 0, 2] = True
    maze = Maze(walls, moves=4, links=[Link((0, 0, 1), (1, 0, 1))], goal=(0, 3))
    assert mazeway.solve(maze, (0, 0, 0)).cells[-1].tolist() == [1, 0, 3]
    assert Solver(maze).cost_many((0, 0, 0), [(0, 3), (0, 1)]).tolist() == [4, 1]
    assert mazeway.distances(maze, (0, 3), toward=True).distance[0, 0, 0] == 4
    with pytest.raises(MazeError, match="3 integers"):
        mazeway.solve(maze.replace(moves=6), (0, 0, 0), (0, 3))


def test_many_links_at_once_each_with_its_cost():
    cells = np.array([(0, 0), (0, 1), (0, 2)])
    maze = Maze(np.zeros((1, 3)), moves=[], links=[(cells[:-1], cells[1:], [2, 0.5], True)])
    assert Solver(maze).cost_many(cells[[0, 2]], cells[[2, 0]]).tolist() == [2.5, math.inf]


@pytest.mark.parametrize(
    ("shape", "given", "cause"),
    [
        ((4, 4, 3), {}, "colour picture"),
        ((4, 4), {"moves": 6}, "hexagons"),
        ((1,) * 7, {"moves": 4}, "up to 6"),
        ((3, 4), {"moves": "hex-odd-r", "wrap": True}, "even number"),
        ((3, 4), {"moves": "hex-axial", "spacing": (1, 2)}, "single number"),
        ((3, 4), {"moves": [(1, 2, 3)]}, "a jump is 2 whole numbers"),
        ((3, 4), {"moves": [(0.5, 1)]}, "a jump is"),
        ((3, 4), {"moves": {(0, 1): -1}}, "length of the jump"),
        ((3, 4), {"moves": 16, "diagonal": 1}, "16 moves"),
        ((3, 4), {"wrap": "yes"}, "wrap is"),
        ((3, 4), {"turn": -1}, "turn is"),
        ((3, 4), {"links": [(0, 0), (1, 1)]}, "list of Link"),
        ((3, 4), {"links": [((0, 0), (9, 9))]}, "outside"),
        ((3, 4), {"links": [((0, 0), (1, 1), -1)]}, "cost is -1"),
        ((3, 4), {"links": [([(0, 0)] * 2, [(1, 1)] * 3)]}, "pairs 2 cells with 3"),
        ((3, 4), {"allow": np.ones((3, 4))}, "must be a function"),
        ((3, 4), {"allow": lambda a, b: None}, "returned None"),
        ((3, 4), {"step_cost": lambda a, b, cost: -cost}, "returned -1 for the step"),
        ((3, 4), {"step_cost": lambda a, b, cost: cost * np.nan}, "returned nan"),
    ],
)
def test_a_bad_grid_is_refused_with_its_cause(shape, given, cause):
    with pytest.raises(MazeError, match=cause):
        Maze(np.zeros(shape), **given)


def test_what_cannot_work_is_refused_by_name():
    turning = Maze([[0, 0]], turn=1)
    for work, cause in [
        (lambda: mazeway.solve([[0, 0]], (0, 0), (0, 1), facing=(0, 1)), "turn cost"),
        (lambda: mazeway.solve(turning, (0, 0), (0, 1), facing=(1, 1)), "one of the maze's moves"),
        (lambda: mazeway.distances(turning, (0, 0)).parent((0, 1)), "heading"),
        (lambda: mazeway.smooth(turning, mazeway.solve(turning, (0, 0), (0, 1))), "with turn"),
    ]:
        with pytest.raises(MazeError, match=cause):
            work()
