"""`walls_between`, against SciPy on a graph from which the blocked steps are removed."""

import io
import pickle
import re

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from rich.console import Console

import mazeway
from mazeway import Maze, MazeError, Solver
from mazeway.playground.mazes import from_page, to_page
from mazeway.show.watch import play_search
from tests.graph_oracle import Graph

SEEDS = st.integers(0, 2**32)
U_TURN = Maze(walls_between=([[1, 0], [0, 0]], [[0, 0], [0, 0]]), start=(0, 0), goal=(1, 0))


def case(seed, wraps=True):
    rng = np.random.default_rng(seed)
    moves = int(rng.choice([4, 8, 8, 6] if wraps else [4, 8]))
    shape = tuple(rng.integers(3, 5 if moves == 6 else 8, 3 if moves == 6 else 2).tolist())
    between = rng.random((len(shape), *shape)) < 0.25
    given = {"walls": rng.random(shape) < 0.1, "moves": moves}
    given["wrap"] = tuple((rng.random(len(shape)) < 0.3 * wraps).tolist())
    given["cut_corners"] = str(rng.choice(["never", "one", "always"]))
    given["costs"] = rng.integers(1, 5, shape) if rng.random() < 0.4 else None
    graph = Graph(**given)

    def is_free(cell, axis, sign):
        behind = np.add(cell, np.eye(len(shape), dtype=int)[axis] * min(sign, 0)) % shape
        return not between[axis][*behind]

    def can_step(cell, way):
        parts = [(axis, int(np.sign(by))) for axis, by in enumerate(way) if by]
        if len(parts) == 1:
            return is_free(cell, *parts[0])
        ways = [
            is_free(cell, *a) and is_free(np.add(cell, np.eye(2, dtype=int)[a[0]] * a[1]), *b)
            for a, b in (parts, parts[::-1])
        ]
        return all(ways) if given["cut_corners"] == "never" else any(ways)

    for cell, edges in graph.edges.items():
        edges[:] = [edge for edge in edges if can_step(cell, edge[3])]
    cells = list(graph.edges)
    ends = [cells[at] for at in rng.integers(len(cells), size=2)]
    return Maze(walls_between=between, **given), graph, *ends


@given(SEEDS)
def test_every_query_heeds_thin_walls(seed):
    maze, graph, start, goal = case(seed)
    least = pytest.approx(graph.cost([start], [goal]))
    for algorithm in "auto", "astar", "dijkstra":
        assert mazeway.solve(maze, start, goal, algorithm=algorithm).cost == least
    assert mazeway.distances(maze, start).distance[goal] == least
    assert mazeway.distances(maze, goal, toward=True).distance[start] == least
    assert Solver(pickle.loads(pickle.dumps(maze))).cost_many([start], [goal])[0] == least
    assert (maze.regions()[start] == maze.regions()[goal]) == (least.expected < np.inf)
    for algorithm in "bfs", "bidirectional", "dfs", "greedy":
        route = mazeway.solve(maze, start, goal, algorithm=algorithm)
        assert bool(route) == (least.expected < np.inf)
        for a, b in zip(route, list(route)[1:], strict=False):
            assert b in [edge[0] for edge in graph.edges[a]]


@given(SEEDS)
def test_a_smoothed_line_crosses_no_thin_wall(seed):
    maze, _, start, goal = case(seed, wraps=False)
    corners = mazeway.smooth(maze, mazeway.solve(maze, start, goal))
    if len(corners) > 1:
        for axis, walls in enumerate(maze.walls_between):
            middles, along = np.argwhere(walls) + np.eye(2)[axis] / 2, np.eye(2)[1 - axis] * 0.499
            sides = shapely.linestrings(np.stack([middles - along, middles + along], axis=1))
            assert not shapely.intersects(sides, shapely.LineString(corners)).any()


@pytest.mark.parametrize("seed", range(5))
def test_a_perfect_maze_has_the_route_of_its_thick_walled_twin(seed):
    thick = mazeway.generate(13, 17, "kruskal", seed)
    between = thick.walls[2::2, 1::2], thick.walls[1::2, 2::2]
    thin = Maze(walls_between=between, start=(0, 0), goal=(5, 7))
    expected = mazeway.solve(thick)
    for algorithm in "auto", "wall-follower":
        route = mazeway.solve(thin, algorithm=algorithm)
        assert route.cells.tolist() == (expected.cells[::2] // 2).tolist()
    assert mazeway.draw(thin, route) == mazeway.draw(thick, expected)
    stacked = [each[None] for each in between]
    assert mazeway.many.solve(None, (0, 0), (5, 7), walls_between=stacked).cost[0] == route.cost


@given(SEEDS)
def test_json_and_the_playground_keep_thin_walls(tmp_path_factory, seed):
    maze, graph, start, goal = case(seed)
    mazeway.save(path := tmp_path_factory.getbasetemp() / "thin.json", maze)
    back = mazeway.read(path)
    assert np.array_equal(back.walls_between, maze.walls_between)
    for each in [back] + ([from_page(to_page(maze, ""))] if maze.moves != 6 else []):
        assert mazeway.solve(each, start, goal).cost == pytest.approx(graph.cost([start], [goal]))
    assert mazeway.draw(maze, mazeway.solve(maze, start, goal))


def test_every_drawing_shows_the_wall(tmp_path):
    route = mazeway.solve(U_TURN, trace=True)
    for name in "a.png", "a.svg", "a.gif", "a.pdf":
        mazeway.save(tmp_path / name, U_TURN, route)
    picture = np.asarray(Image.open(tmp_path / "a.png").convert("L"))
    side = len(picture) // 2
    assert picture[side, side // 5] < 80 < picture[side, -side // 5]
    assert re.search(r"M0 1L1 1", (tmp_path / "a.svg").read_text())
    play_search(U_TURN, route, console=Console(file=(screen := io.StringIO()), width=40))
    assert screen.getvalue().splitlines()[2].startswith("█" * 6)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: U_TURN.inflate(1), "inflate cannot"),
        (lambda: U_TURN.fit(2), "fit cannot"),
        (lambda: U_TURN.replace(moves=16), "4, 8 or 6"),
        (lambda: U_TURN.replace(walls=np.zeros((3, 3))), "shape"),
        (lambda: Maze(np.zeros((2, 2))).fit(2).replace(walls_between=np.ones((2, 2, 2))), "thin"),
        (lambda: Maze(walls_between=[np.zeros((2, 2))]), "one array for each"),
        (lambda: Maze(walls_between=(np.zeros((1, 2)), np.zeros((2, 1)))), "one shape"),
        (lambda: Maze(walls_between=np.full((2, 2, 2), 3)), "holds 3"),
        (lambda: Maze(walls_between=True), "arrays"),
        (lambda: mazeway.solve(U_TURN, algorithm="jps"), "walls_between"),
        (lambda: mazeway.save("never.txt", U_TURN), "walls_between"),
        (lambda: mazeway.save("never.zarr", U_TURN), "walls_between"),
    ],
)
def test_what_cannot_take_them_says_so(call, message):
    with pytest.raises(MazeError, match=message):
        call()
