"""Crowds and schedules, on any grid: no collisions, and an answer whenever there is one."""

import itertools
import pickle
import signal
import threading

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import mazeway
from mazeway import Maze, MazeError, solve_agents
from mazeway.search.agents import solving
from tests.graph_oracle import Graph
from tests.search.test_any_grid import grid_from

SEEDS = st.integers(0, 2**32)


def middles(graph, cell, other):
    """Yield for each way to make a move the point where it could cross another, or None."""
    if cell == other:
        yield None
    for step, _, _ in graph.moves_at(cell):
        if (edge := graph._edge(cell, step, 1, step)) and edge[0] == other:
            is_diagonal = max(map(abs, step)) == 1 < np.count_nonzero(step)
            middle = (2 * np.array(cell) + step) % (2 * np.array(graph.shape))
            has_corners = not isinstance(graph.moves, dict) and graph.moves in (8, 16, 18, 26)
            yield tuple(middle.tolist()) if is_diagonal and has_corners else None
    if any(edge[0] == other and edge[3] is None for edge in graph.edges[cell]):
        yield None


def is_legal(graph, before, after):
    moves = set(zip(before, after, strict=True))
    if len(set(after)) < len(after) or any(a != b and (b, a) in moves for a, b in moves):
        return False
    ways = [set(middles(graph, *move)) for move in moves]
    crossed = [each for each in ways if None not in each]
    return any(len(set(way)) == len(way) for way in itertools.product(*crossed))


def tuples(cells):
    return tuple(map(tuple, np.asarray(cells).tolist()))


def check(graph, schedule, starts, goals):
    turns = list(map(tuples, schedule.cells))
    assert (turns[0], turns[-1]) == (tuples(starts), tuples(goals))
    assert all(is_legal(graph, *pair) for pair in itertools.pairwise(turns))
    arrivals = [
        max((turn + 1 for turn, cells in enumerate(turns) if cells[agent] != goal), default=0)
        for agent, goal in enumerate(tuples(goals))
    ]
    assert [route.steps for route in schedule.routes] == arrivals
    assert (schedule.cost, schedule.makespan) == (sum(arrivals), max(arrivals, default=0))


def agents_grid(seed):
    grid = grid_from(seed, turns=0)
    assume(grid.maze.moves != 16)
    given = {
        name: value for name, value in grid.given.items() if name not in ("costs", "step_cost")
    }
    return grid._replace(given=given, maze=Maze(**given), graph=Graph(**given))


def scatter(grid, count):
    return tuples(grid.rng.permutation(list(grid.graph.edges))[:count])


@given(SEEDS, st.sampled_from([0, 0.003]))
def test_a_schedule_is_found_exactly_when_there_is_one(seed, seconds):
    grid = agents_grid(seed)
    graph = grid.graph
    assume(0 < len(graph.edges) <= 9)
    starts, goals = scatter(grid, count := grid.rng.integers(1, 4)), scatter(grid, count)
    seen, unread = {starts}, [starts]
    while unread and goals not in seen:
        before = unread.pop()
        ways = ({cell, *(edge[0] for edge in graph.edges[cell])} for cell in before)
        new = [x for x in itertools.product(*ways) if x not in seen and is_legal(graph, before, x)]
        seen.update(new)
        unread += new
    schedule = solve_agents(grid.maze, starts, goals, seconds=seconds, seed=seed)
    assert schedule.outcome == ("found" if goals in seen else "unreachable")
    if schedule:
        check(graph, schedule, starts, goals)


@given(SEEDS)
def test_crowded_schedules_have_no_collisions_and_only_improve(seed):
    grid = agents_grid(seed)
    regions = grid.maze.regions()
    cells = np.argwhere(regions == np.bincount(regions.ravel(), regions.ravel() > 0).argmax())
    assume(regions.any())
    starts, goals = (grid.rng.permutation(cells)[: min(len(cells) // 3 + 1, 25)] for _ in range(2))
    first, better = (
        solve_agents(grid.maze, starts, goals, seconds=seconds, timeout=0.2)
        for seconds in (0, 0.01)
    )
    assume(first and better)
    pairs = zip(tuples(starts), tuples(goals), strict=True)
    assert first.lower_bound == sum(grid.graph.cost([a], [b], count_moves=True) for a, b in pairs)
    assert first.lower_bound <= better.cost <= first.cost
    check(grid.graph, first, starts, goals)
    check(grid.graph, better, starts, goals)


@given(SEEDS)
def test_a_crowd_never_collides_and_waits_only_when_it_must(seed):
    grid = grid_from(seed, turns=0)
    assume(grid.maze.moves != 16)
    assume(grid.graph.edges)
    crowd = scatter(grid, grid.rng.integers(1, min(len(grid.graph.edges), 30) + 1))
    field = mazeway.distances(grid.maze, grid.cells(2), toward=True)
    for _ in range(3):
        after = tuples(field.advance(crowd))
        assert is_legal(grid.graph, crowd, after)
        for cell, moved in zip(crowd, after, strict=True):
            parent = tuple(field.parent(cell).tolist())
            assert moved in (cell, parent) or field.distance[moved] < field.distance[cell]
            if moved == cell != parent and None in middles(grid.graph, cell, parent):
                assert parent in after
        crowd = after
    assert field.advance(crowd[0]).tolist() == field.parent(crowd[0]).tolist()


def test_a_queue_of_any_length_moves_up_as_one():
    field = mazeway.distances(np.zeros((1, 200_001)), (0, 0), toward=True)
    crowd = np.column_stack([np.zeros(200_000, int), np.arange(200_000, 0, -1)])
    assert np.array_equal(field.advance(crowd), crowd - (0, 1))


def test_agents_pass_each_other_in_a_maze_of_corridors():
    maze = mazeway.generate(31, 31, "kruskal", seed=3)
    cells = np.random.default_rng(0).permutation(np.argwhere(~maze.walls))
    schedule = solve_agents(maze, cells[:12], cells[12:24], seconds=0)
    check(Graph(maze.walls, 4), schedule, cells[:12], cells[12:24])


def crowded(count=150):
    cells = np.random.default_rng(0).permutation(np.argwhere(np.ones((16, 16))))
    return Maze(np.zeros((16, 16))), cells[:count], cells[-count:]


def test_a_seed_repeats_and_a_schedule_pickles():
    one, same, other = (solve_agents(*crowded(), seconds=0, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(one.cells, pickle.loads(pickle.dumps(same)).cells)
    assert not np.array_equal(one.cells, other.cells)


def hopeless():
    """Two agents must swap in a corridor, and the rest have too many ways to mill about."""
    walls = np.zeros((8, 8))
    walls[1] = 1
    others = [(row, 3) for row in range(2, 8)]
    return walls, [(0, 0), (0, 7), *others], [(0, 7), (0, 0), *others]


def test_a_search_that_fills_its_memory_starts_again_until_the_timeout(monkeypatch):
    monkeypatch.setattr(solving, "SEARCH_MEMORY", 20_000)
    schedule = solve_agents(*hopeless(), timeout=0.1)
    assert (schedule.outcome, schedule.lower_bound, schedule.makespan) == ("timeout", 14, None)
    assert schedule.cells.shape == (0, 8, 2)
    assert not any(schedule.routes)


@pytest.mark.parametrize("problem", [hopeless, crowded])
def test_ctrl_c_stops_both_phases(problem):
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        solve_agents(*problem(), seconds=30, timeout=30)


def test_an_agent_with_no_route_is_named():
    assert "Agent 1 has no route from (0, 1) to (0, 3)" in (
        solve_agents([[0, 0, 1, 0]], [(0, 0), (0, 1)], [(0, 0), (0, 3)]).reason
    )
    assert "The goal (0, 2) is a wall" in solve_agents([[0, 0, 1]], [(0, 0)], [(0, 2)]).reason


def test_no_agents_need_no_turns():
    assert solve_agents([[0]], [], []).cost == 0


@pytest.mark.parametrize(
    ("rules", "starts", "goals", "message"),
    [
        ({"costs": [[1, 2, 1]]}, [(0, 0)], [(0, 2)], "unequal cost"),
        ({"turn": 1}, [(0, 0)], [(0, 2)], "turn"),
        ({"step_cost": lambda a, b, cost: cost}, [(0, 0)], [(0, 2)], "step_cost"),
        ({}, [(0, 0), (0, 0)], [(0, 1), (0, 2)], r"two starts are both \(0, 0\)"),
        ({}, [(0, 0), (0, 1)], [(0, 2), (0, 2)], r"two goals are both \(0, 2\)"),
        ({}, [(0, 0), (0, 1)], [(0, 2)], "2 starts and 1 goals"),
    ],
)
def test_what_a_schedule_cannot_hold_is_refused(rules, starts, goals, message):
    with pytest.raises(MazeError, match=message):
        solve_agents(Maze([[0, 0, 0]], **rules), starts, goals)


@pytest.mark.parametrize(
    ("rules", "crowd", "message"),
    [
        ({"turn": 1}, [(0, 1)], "heading"),
        ({"allow": lambda a, b: b[1] > a[1]}, [(0, 1)], "toward=True"),
        ({}, [(0, 1), (0, 1)], "holds only one"),
        ({}, [(0, 3), (0, 3)], "holds only one"),
    ],
)
def test_what_a_crowd_cannot_do_is_refused(rules, crowd, message):
    with pytest.raises(MazeError, match=message):
        mazeway.distances(Maze([[0, 0, 1, 0]], **rules), (0, 0)).advance(crowd)
