"""`mazeway.many` and `field.step`, against SciPy on each maze alone."""

import multiprocessing
import pickle

import numpy as np
import pytest
from scipy import ndimage

import mazeway
from mazeway import Link, Maze, MazeError, many
from mazeway.many import stack
from tests.graph_oracle import Graph

RULES = [
    {"moves": 4},
    {"moves": 4, "spacing": (2, 2), "wrap": (True, True)},
    {"moves": 8},
    {"moves": 8, "diagonal": 1, "cut_corners": "always"},
    {"moves": 16, "wrap": (False, True)},
    {"moves": "hex-odd-r"},
    {"moves": "hex-even-q", "wrap": (True, True)},
    {"moves": {(0, 1): 1, (2, -1): 1, (-1, 0): 1}},
]


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(stack, "CHUNK_CELLS", 200)


def drawn(seed, has_costs, count=9, shape=(6, 8)):
    rng = np.random.default_rng(seed)
    walls, (starts, goals) = (
        rng.random((count, *shape)) < 0.25,
        rng.integers(0, shape, (2, count, 2)),
    )
    walls[range(count), *starts.T] = False
    return walls, rng.uniform(1, 5, walls.shape) if has_costs else None, starts, goals


def graphs_of(walls, costs, rules):
    return [
        Graph(w, costs=None if costs is None else costs[i], **rules) for i, w in enumerate(walls)
    ]


def assert_steps_lead_home(graph, distance, step, toward):
    """Each step is one of the maze's moves, and saves what that move costs."""
    for cell in np.ndindex(distance.shape):
        if not 0 < distance[cell] < np.inf:
            assert not step[cell].any()
            continue
        parent = tuple(((cell + step[cell]) % distance.shape).tolist())
        tail, head, move = (cell, parent, step[cell]) if toward else (parent, cell, -step[cell])
        assert tuple(move.tolist()) in [each[0] for each in graph.moves_at(tail)]
        cost = min(edge[1] for edge in graph.edges[tail] if edge[0] == head)
        assert distance[cell] == pytest.approx(distance[parent] + cost)


@pytest.mark.parametrize("has_costs", [False, True])
@pytest.mark.parametrize("rules", RULES, ids=str)
def test_each_maze_gets_its_own_route(rules, has_costs):
    walls, costs, starts, goals = drawn(1, has_costs)
    routes = many.solve(walls, starts, goals, costs=costs, **rules)
    graphs = graphs_of(walls, costs, rules)
    expected = [
        g.cost([tuple(a)], [tuple(b)]) for g, a, b in zip(graphs, starts, goals, strict=True)
    ]
    assert routes.cost.tolist() == pytest.approx(expected)
    for route, mask, start, goal in zip(routes, routes.mask, starts, goals, strict=True):
        assert set(route) == set(map(tuple, np.argwhere(mask).tolist()))
        assert not route or route.cells[[0, -1]].tolist() == [start.tolist(), goal.tolist()]
    assert not (routes.mask & walls).any()
    assert pickle.loads(pickle.dumps(routes))[2:5].cost.tolist() == pytest.approx(expected[2:5])


@pytest.mark.parametrize("toward", [False, True])
@pytest.mark.parametrize("has_costs", [False, True])
@pytest.mark.parametrize("rules", RULES, ids=str)
def test_each_maze_gets_its_own_field_and_steps(rules, has_costs, toward):
    walls, costs, sources, _ = drawn(2, has_costs, count=5)
    fields = many.distances(walls, sources, toward, costs=costs, **rules)
    for i, graph in enumerate(graphs_of(walls, costs, rules)):
        source = tuple(sources[i].tolist())
        for cell in list(graph.edges)[::5]:
            ends = ([cell], [source]) if toward else ([source], [cell])
            assert fields.distance[i][cell] == pytest.approx(graph.cost(*ends))
        assert_steps_lead_home(graph, fields.distance[i], fields.step[i], toward)
        maze = Maze(walls[i], costs=None if costs is None else costs[i], **rules)
        alone = mazeway.distances(maze, source, toward=toward, limit=6)
        assert_steps_lead_home(graph, alone.distance, alone.step, toward)


def test_a_step_is_found_in_a_window_and_off_an_avoided_cell():
    field = mazeway.distances(np.zeros((600, 600), bool), (300, 300), limit=2, toward=True)
    assert field.step[300, 297:304].tolist() == [[0, by] for by in (0, 1, 1, 0, -1, -1, 0)]
    field = mazeway.distances([[0, 0, 0]], (0, 0), toward=True, avoid=[(0, 1)])
    assert field.step.tolist() == [[[0, 0], [0, -1], [0, 0]]]


@pytest.mark.parametrize("rule", [{"turn": 1}, {"links": [Link((0, 0), (0, 2))]}], ids=str)
def test_a_step_is_refused_where_it_is_no_move(rule):
    with pytest.raises(MazeError, match=r"heading|link"):
        _ = mazeway.distances(Maze([[0, 0, 0]], **rule), (0, 0)).step


def test_sources_may_be_a_mask_and_a_wall_is_reported():
    sources = np.array([[[1, 0, 0, 1]], [[0, 1, 0, 0]]], bool)
    distance = many.distances(np.zeros((2, 1, 4)), sources).distance
    assert distance.tolist() == [[[0, 1, 1, 0]], [[1, 0, 1, 2]]]
    with pytest.warns(UserWarning, match="1 maze, first in 1"):
        assert np.isinf(many.distances(sources, (0, 1)).distance[1]).all()


@pytest.mark.parametrize("kind", ["backtracker", "division", "rooms", "cave", "scattered"])
def test_generated_mazes_differ_and_their_ends_are_joined(kind):
    walls, starts, goals = many.generate(60, 15, 17, kind, seed=3)
    assert len(np.unique(walls, axis=0)) == 60
    assert len(np.unique(starts, axis=0)) > 20
    for each, start, goal in zip(walls, starts, goals, strict=True):
        labels = ndimage.label(~each)[0]
        assert labels[*start] == labels[*goal] > 0
        assert (start != goal).any()
    again = many.generate(60, 15, 17, kind, seed=np.random.default_rng(3), workers=1)
    assert all(map(np.array_equal, again, (walls, starts, goals)))


def test_too_few_different_mazes_is_an_error():
    assert len(many.generate(4, 5, 5, "wilson", seed=0)[0]) == 4  # the spanning trees of a square
    with pytest.raises(MazeError, match="only 4 different"):
        many.generate(5, 5, 5, "wilson", seed=0)


@pytest.mark.parametrize("seed", [[1, 2], np.random.SeedSequence(4), np.array([7])], ids=str)
def test_a_seed_is_whatever_numpy_takes(seed):
    assert np.array_equal(*(mazeway.generate(21, 21, seed=seed).walls for _ in range(2)))


class Tensor:
    def __init__(self, array, error=None):
        self.array, self.error = array, error

    def __array__(self, dtype=None, copy=None):
        if self.error:
            raise self.error
        return self.array


def test_tensors_are_read_or_refused_in_one_error():
    walls, starts = np.zeros((2, 1, 3), np.float32), np.zeros((2, 2))
    assert many.solve(Tensor(walls), Tensor(starts), (0, 2)).cost.tolist() == [2, 2]
    for error in TypeError("on cuda:0"), RuntimeError("requires grad"):
        for call in (
            lambda bad: many.solve(bad, starts, starts),
            lambda bad: many.distances(walls, bad),
            lambda bad: Maze(bad),
            lambda bad: mazeway.solve(walls[0], bad, (0, 0)),
        ):
            with pytest.raises(MazeError, match=str(error)):
                call(Tensor(walls, error))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: many.solve(np.zeros((3, 3)), (0, 0), (0, 0)), r"\(n, rows, cols\)"),
        (lambda: many.solve(np.zeros((3, 2, 2)), [(0, 0)] * 2, (0, 0)), r"\(3, 2\)"),
        (lambda: many.solve([[[0]], [[0, 0]]], (0, 0), (0, 0)), "several shapes"),
        (lambda: many.solve(np.zeros((3, 2, 2)), (0, 0), (0, 2)), "outside"),
        (lambda: many.distances(np.zeros((3, 2, 2)), (0, 0), moves=6), "volume"),
        (lambda: many.distances(np.zeros((3, 2, 2)), (0, 0), movs=8), "movs"),
        (lambda: many.distances(np.zeros((3, 2, 2)), (0, 0), costs=np.ones((2, 2, 2))), "shape"),
        (lambda: many.generate(2, 9, 9, "terrain"), "terrain"),
        (lambda: many.generate(10**9, 99, 99), "limit"),
        (lambda: many.generate(2, 9, 9, seed="one"), "seed"),
    ],
)
def test_bad_input_gets_a_clear_error(call, message):
    with pytest.raises(MazeError, match=message):
        call()


def test_no_mazes_give_empty_answers():
    walls, starts, goals = many.generate(0, 5, 5)
    assert many.solve(walls, starts, goals).mask.shape == (0, 5, 5)
    assert many.distances(walls, starts).step.shape == (0, 5, 5, 2)


def test_it_works_in_a_worker_process_and_its_answer_comes_back():
    walls, starts, _ = many.generate(9, 9, 9, seed=0)
    here = many.distances(walls, starts)
    with multiprocessing.Pool(1) as pool:
        there = pool.apply(many.distances, (walls, starts))
    assert np.array_equal(there.step, here.step)
