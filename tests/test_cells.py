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
