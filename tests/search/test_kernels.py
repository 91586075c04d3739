"""Every kernel in the table, forced onto the mazes that its row admits, against SciPy.

`test_any_grid.py` does the same on other grids, and with the kernels that need them.
"""

import math
import weakref

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import mazeway
from mazeway import Maze
from mazeway.kernels.general.buckets import Buckets
from mazeway.kernels.planar.census import count_cells
from mazeway.kernels.support.features import Feature
from mazeway.model.grid.kinds import KINDS, Kind
from mazeway.model.grid.moves import Move
from mazeway.search.planner.answers import as_route
from mazeway.search.planner.boards import board_of
from mazeway.search.planner.features import features_of
from mazeway.search.planner.plans import plan_of
from mazeway.search.planner.table import METHOD_NAMED
from mazeway.search.queries.ends import end_of
from tests.graph_oracle import Graph
from tests.oracle import OWN_MOVES, scipy_cost
from tests.search.forcing import FORCED, searcher_of, takes
from tests.search.test_algorithms import check
from tests.strategies import COSTS, cases, rules


def cases_for(row):
    """Draw mazes that mostly suit a row, which has the last word."""
    handles, costs, fixed = row.handles, tuple(COSTS), {}
    if not handles & Feature.COSTS or row.needs & Feature.EQUAL_STEPS:
        costs = "none", "equal"
    elif row.needs & Feature.SMALL_COSTS:
        costs = ("whole",)
    elif row.needs & Feature.ZERO_ONE:
        costs, fixed = ("none", "zero-one"), {"spacing": (1, 1), "diagonal": 1, "charge": "enter"}
    if not handles & Feature.UNEQUAL_LENGTHS or row.needs & Feature.EQUAL_STEPS:
        fixed |= {"spacing": (0.1, 0.1)}
    if not handles & Feature.CUT_CORNERS:
        fixed |= {"cut_corners": "never"}
    kinds = {Feature.FOUR_MOVES: [4], Feature.EIGHT_MOVES: [8], Feature.OTHER_MOVES: OWN_MOVES}
    chosen = st.sampled_from([kind for each in kinds if handles & each for kind in kinds[each]])
    drawn = st.builds(lambda rules, kind: rules | fixed | {"moves": kind}, rules(), chosen)
    return cases(costs, rules=drawn, ends=3 if handles & Feature.SEVERAL_ENDS else 1)


ON_THE_GRAPH = [row for row in FORCED if not row.needs & (Feature.TURNS | Feature.ANY_ANGLE)]


@pytest.mark.parametrize("row", ON_THE_GRAPH, ids=lambda row: row.name)
@given(st.data())
def test_a_kernel_finds_what_it_promises_again_and_again(row, data):
    maze, start, goal = data.draw(cases_for(row))
    if row.needs & Feature.ROOMS:
        maze = maze.replace(walls=maze.walls | (np.indices(maze.shape) % 2).all(axis=0))
    assume(takes(row, maze))
    plan, searcher = plan_of(row, maze._lattice, features_of(maze)), searcher_of(row, maze)
    for first, last in (start, goal), (goal, start), (start, goal):
        starts, goals = end_of(maze, "start", first).open, end_of(maze, "goal", last).open
        assume(len(starts) and len(goals))
        route = as_route(maze, starts, goals, plan, searcher.find(starts, goals, math.inf))
        check(maze, first, last, route, row.finds)
        if row.handles & Feature.TRACE:
            (_, cost, *_), events = searcher.trace(starts, goals, math.inf)
            assert not route or cost == pytest.approx(route.cost, rel=1e-12)
            assert not maze._wall_bits.at(maze._lattice.unflatten(events[:, 0])).any()
        if route and route.shortest and row.handles & Feature.LIMIT:
            assert searcher.find(starts, goals, route.cost)[1] == pytest.approx(route.cost)
            assert not route.cost or searcher.find(starts, goals, route.cost * 0.99)[0] is None


@pytest.mark.parametrize("moves", [6, 18, 26, "knight", "hex-odd-r", "hex-even-q"])
@pytest.mark.parametrize("cut_corners", ["never", "always"])
def test_three_levels_makes_the_fewest_moves_through_rock(moves, cut_corners):
    rng = np.random.default_rng(0)
    shape = (11, 12, 13) if moves in (6, 18, 26) else (31, 32)
    share = 0.7 if moves in (18, 26) and cut_corners == "always" else 0.4
    given = {"moves": moves, "walls": rng.random(shape) < share}
    if moves in (18, 26):
        given |= {"diagonal": 1, "cut_corners": cut_corners}
    elif moves == "knight":
        given["moves"] = {(a, b): 1 for a in range(-2, 3) for b in range(-2, 3) if abs(a * b) == 2}
    maze, graph, row = Maze(**given), Graph(**given), METHOD_NAMED["three_levels"]
    assert takes(row, maze)
    searcher = searcher_of(row, maze)
    for ends in rng.choice(np.argwhere(~given["walls"]), (40, 2)):
        least = graph.cost([tuple(ends[0])], [tuple(ends[1])])
        start, goal = maze._lattice.flatten(ends).tolist()
        cells, cost, *_ = searcher.find(start, goal, least)
        assert (math.inf if cells is None else cost) == least
        assert not 0 < least < math.inf or searcher.find(start, goal, least - 0.5)[0] is None


def test_a_kind_of_grid_is_added_in_one_place(monkeypatch):
    jumps = OWN_MOVES[1]
    table = [Move(step, length) for step, length in jumps.items()]
    monkeypatch.setitem(KINDS, "downhill", Kind(lambda rules: table))
    own = Maze(np.eye(6), moves=jumps)
    route = mazeway.solve(own.replace(moves="downhill"), (5, 1), (0, 2), algorithm="astar")
    assert route.cost == scipy_cost(own, (5, 1), (0, 2)) < math.inf


def test_changing_the_moves_widens_the_border():
    maze = Maze(np.eye(6), costs=np.arange(1, 37).reshape(6, 6)).replace(moves=OWN_MOVES[2])
    assert mazeway.solve(maze, (0, 1), (5, 0)).cost == scipy_cost(maze, (0, 1), (5, 0))


def test_a_kernel_refuses_an_array_of_another_type():
    board = board_of(Maze([[0, 0]]))
    with pytest.raises(TypeError, match="int64"):
        count_cells(board._replace(walls=board.walls.view(np.int64)))


def test_a_route_of_many_pieces_comes_out_whole():
    cells = mazeway.solve(np.zeros((1, 1_100_000), bool), (0, 0), (0, 1_099_999)).cells
    assert np.array_equal(cells[:, 1], np.arange(1_100_000))


def test_a_kernel_keeps_the_tables_that_another_thread_may_replace():
    """From Python 3.12 on, two threads can each fill a cached property, and one result is lost."""
    board = board_of(Maze(np.zeros((3, 701), bool), moves=8, diagonal=1.37))
    searcher = Buckets(board)
    cached = (board.lattice, "offset_tables"), (board.moves, "planes"), (board.moves, "ranks")
    tables = [weakref.ref(vars(owner).pop(name)) for owner, name in cached]
    assert searcher and all(table() is not None for table in tables)
