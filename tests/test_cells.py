"""What stands for cells: marks, routes and whole floats; and the cells that a route crosses."""

import numpy as np
import pytest
import shapely

import mazeway
from mazeway import Maze, MazeError

PLACE = {"transform": (30, 0, 500_000, 0, -30, 5_000_000), "crs": 32633}


def test_a_mark_is_an_end_of_compare():
    maze = mazeway.parse("#######\n#S.a.G#\n#####b#\n#######", start="S", goal="G", wall="#")
    assert mazeway.compare(maze, "a", "b")["bfs"].route.steps == 3
    assert mazeway.compare(maze, ["S", "a"], "G")["bfs"].route.steps == 2
    assert maze.replace(start="a").start == (1, 3)
    with pytest.raises(MazeError, match="marks no cell"):
        mazeway.compare(maze, "z")


@pytest.mark.parametrize("place", [{}, PLACE], ids=["plain", "placed"])
def test_a_route_is_its_cells(place):
    maze = Maze(np.zeros((5, 5)), moves=8, cut_corners="always", **place)
    diagonal, side = mazeway.solve(maze, (0, 0), (4, 4)), mazeway.solve(maze, (0, 4), (2, 4))
    assert np.array_equal(mazeway.distances(maze, diagonal).distance == 0, np.eye(5))
    assert np.count_nonzero(mazeway.distances(maze, [diagonal, side]).distance == 0) == 8
    assert mazeway.solve(maze, (0, 4), diagonal).cells[-1].tolist() == [2, 2]
    assert mazeway.solve(maze, (0, 4), (4, 0), avoid=diagonal).steps == 5
    assert not mazeway.solve(maze.replace(moves=4), (0, 4), (4, 0), avoid=diagonal)
    none = mazeway.solve(maze, (0, 0), (4, 4), limit=1)
    assert mazeway.solve(maze, (0, 4), (4, 0), avoid=none).steps == 4


def test_whole_floats_are_cells_where_there_is_no_world():
    walls = np.zeros((3, 4))
    route = mazeway.solve(walls, (33.0 // 32, 40.0 // 32), np.array([[2.0, 3.0]]), avoid={(1.0, 2)})
    assert list(route) == [(1, 1), (2, 1), (2, 2), (2, 3)]
    assert Maze(walls, start=(1.0, 2.0)).start == (1, 2)
    for cell in (1.5, 1.0), (np.nan, 1), (np.inf, 1), (1e300, 1):
        with pytest.raises(MazeError, match=r"floats.*with int\(\)") as caught:
            mazeway.solve(walls, cell, (0, 0))
        assert "to_cell" not in str(caught.value)


def test_whole_floats_may_be_positions_where_there_is_a_world():
    with pytest.raises(MazeError, match="to_cell"):
        mazeway.solve(
            Maze(np.zeros((9, 9)), transform=(0.5, 0, 0, 0, -0.5, 4.5)), (1.0, 2.0), (0, 0)
        )


@pytest.mark.parametrize("seed", range(5))
def test_a_route_of_16_moves_is_marked_on_every_cell_that_it_crosses(seed, tmp_path):
    walls = np.random.default_rng(seed).random((14, 25)) < 0.08
    walls[0, 0] = walls[-1, -1] = False
    maze = Maze(walls, moves=16)
    route = mazeway.solve(maze, (0, 0), (13, 24))
    rows, cols = np.indices(walls.shape)
    squares = shapely.box(rows - 0.49, cols - 0.49, rows + 0.49, cols + 0.49)
    crossed = shapely.intersects(shapely.LineString(route.cells), squares)
    assert crossed.sum() > len(route.cells)
    assert np.array_equal(mazeway.mark(maze, route), walls + 2 * crossed)
    mazeway.save(tmp_path / "route.npy", maze, route)
    assert np.array_equal(np.load(tmp_path / "route.npy") == 2, crossed)
    assert mazeway.draw(maze, route).count("•") == crossed.sum() - 2


def test_a_long_step_crosses_a_seam_but_a_link_crosses_nothing():
    maze = Maze(np.zeros((3, 9)), moves=16, wrap=(False, True), links=[((0, 3), (1, 5))])
    marked = mazeway.mark(maze, mazeway.solve(maze, (0, 8), (1, 1)))
    assert np.argwhere(marked).tolist() == [[0, 0], [0, 8], [1, 0], [1, 1]]
    assert np.count_nonzero(mazeway.mark(maze, mazeway.solve(maze, (0, 3), (1, 5)))) == 2


TYPED = "#######\n#S.a..#\n#....G#\n#######"
START, CELL, GOAL = (1, 1), (1, 3), (2, 5)

FORMS = {
    "list": lambda maze: [1, 3],
    "array": lambda maze: np.array(CELL, np.uint8),
    "floats": lambda maze: (1.0, 3.0),
    "list of one": lambda maze: [CELL],
    "set": lambda maze: {CELL},
    "keys": lambda maze: {CELL: "a unit"}.keys(),
    "generator": lambda maze: (cell for cell in [CELL]),
    "mask": lambda maze: np.arange(28).reshape(4, 7) == 10,
    "mark": lambda maze: "a",
    "set of marks": lambda maze: {"a"},
    "route": lambda maze: mazeway.solve(maze, CELL, CELL),
    "geojson": lambda maze: {"type": "Point", "coordinates": maze.to_world(CELL, 4326).tolist()},
    "shapely": lambda maze: shapely.Point(500_105, 4_999_955),
}

USES = {
    "replace": lambda maze, x: maze.replace(start=x).start,
    "link": lambda maze, x: mazeway.solve(maze.replace(links=[mazeway.Link(x, GOAL)])).cells,
    "to_world": lambda maze, x: maze.to_world(x),
    "parse": lambda maze, x: mazeway.parse(TYPED, wall="#", start=x, goal="G").start,
    "start": lambda maze, x: mazeway.solve(maze, x).cells,
    "goal": lambda maze, x: mazeway.solve(maze, goal=x).cells,
    "via": lambda maze, x: mazeway.solve(maze, START, START, via=x).cells,
    "avoid": lambda maze, x: mazeway.solve(maze, START, (1, 5), avoid=x).cells,
    "distances": lambda maze, x: mazeway.distances(maze, x).distance,
    "solve_many": lambda maze, x: mazeway.Solver(maze).solve_many(x, GOAL)[0].cells,
    "cost_many": lambda maze, x: mazeway.Solver(maze).cost_many(START, x),
    "matrix starts": lambda maze, x: mazeway.Solver(maze).cost_matrix(x, [START, GOAL]),
    "matrix goals": lambda maze, x: mazeway.Solver(maze).cost_matrix([START, GOAL], x),
    "chokepoints": lambda maze, x: mazeway.Solver(maze).chokepoints(START, x, avoid=(2, 2)),
    "compare": lambda maze, x: mazeway.compare(maze, x, algorithms="auto").least_cost,
    "solve_agents": lambda maze, x: mazeway.solve_agents(maze, x, GOAL, seconds=0).cells,
    "field.route": lambda maze, x: mazeway.distances(maze, GOAL).route(x).cells,
    "field.parent": lambda maze, x: mazeway.distances(maze, GOAL).parent(x),
    "field.advance": lambda maze, x: mazeway.distances(maze, GOAL).advance(x),
    "field.count": lambda maze, x: mazeway.distances(maze, GOAL).count(x),
    "field.on_routes": lambda maze, x: mazeway.distances(maze, GOAL).on_routes(x),
    "poses": lambda maze, x: mazeway.poses(maze, mazeway.solve(maze), 30, corners=x),
    "mark": lambda maze, x: mazeway.mark(maze, x),
}


@pytest.mark.parametrize("use", USES)
def test_a_cell_can_be_given_in_the_same_ways_everywhere(use):
    plain = mazeway.parse(TYPED, wall="#", start="S", goal="G")
    placed = plain.replace(**PLACE)
    for form, make in FORMS.items():
        needs_world = form in ("geojson", "shapely") or use in ("to_world", "poses")
        if needs_world and (form == "floats" or use == "parse"):
            continue  # floats may be positions there, and a typed maze has no world
        maze = placed if needs_world else plain
        found, expected = (USES[use](maze, cell) for cell in (make(maze), CELL))
        assert np.array_equal(np.ravel(found), np.ravel(expected)), form


def test_marks_cells_and_routes_can_be_mixed_in_a_list():
    maze = mazeway.parse(TYPED, wall="#", start="S", goal="G")
    field = mazeway.distances(maze, ["a", (2, 1), mazeway.solve(maze, GOAL, (1, 5))])
    assert np.argwhere(field.distance == 0).tolist() == [[1, 3], [1, 5], [2, 1], [2, 5]]


@pytest.mark.parametrize("goal", [(0, 1), {(0, 1)}, (0.0, 1.0), np.array([[False, True]])], ids=str)
def test_a_batch_takes_a_goal_in_any_layer_as_solve_does(goal):
    solver = mazeway.Solver(Maze(np.zeros((3, 1, 2)), moves=4))
    assert solver.cost_many((2, 0, 0), goal).tolist() == [1]
