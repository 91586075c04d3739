"""What a search says when it skips a site, or when only the corner rule stops it."""

import warnings

import numpy as np
import pytest
import shapely

import mazeway
from mazeway import Maze, Solver

LINE = ~np.eye(4, dtype=bool)
SKELETON = np.ones((4, 4, 4), bool)
SKELETON[range(4), range(4), range(4)] = False


@pytest.mark.parametrize(
    "maze",
    [
        Maze(LINE, moves=8),
        Maze(LINE, moves=16, cut_corners="one"),
        Maze(LINE, moves=8, heights=np.eye(4), slope="tobler"),
        Maze(LINE, moves=8, transform=(0.1, 0, 10, 0, -0.1, 50), crs=4326),
        Maze(SKELETON, moves=26),
    ],
    ids=repr,
)
def test_a_line_one_cell_wide_is_said_to_be_stopped_by_the_corner_rule(maze):
    start, goal = np.argwhere(~maze.walls)[[0, -1]]
    field = mazeway.distances(maze, start)
    for text in repr(field), field.route(goal).reason, mazeway.solve(maze, start, goal).reason:
        assert 'cutting corners "always"' in text
    cutting = mazeway.distances(maze.replace(cut_corners="always"), start)
    assert cutting.route(goal).found
    assert "corners" not in repr(cutting)


def test_a_true_wall_or_a_limit_is_not_blamed_on_the_corner_rule():
    assert "corners" not in repr(mazeway.distances(Maze([[0, 1, 0]] * 2, moves=8), (0, 0)))
    assert "corners" not in repr(mazeway.distances(Maze([[0, 0]] * 2, moves=8), (0, 0), limit=1))


def test_a_closed_site_gives_a_warning_at_the_users_line():
    lake = Maze([[0, 1, 0]], transform=(1, 0, 0, 0, -1, 1))
    sites = [shapely.Point(x, 0.5) for x in (0.5, 1.5, 7)]
    for ask in (
        lambda: mazeway.distances(lake, sites),
        lambda: mazeway.solve(lake, (0, 0), sites),
        lambda: Solver(lake).cost_matrix(sites),
    ):
        with pytest.warns(UserWarning, match=r"skipped 2 .* from 0: 1, 2\.") as caught:
            ask()
        assert [each.filename for each in caught] == [__file__]
    with pytest.warns(UserWarning, match="every source is blocked"):
        mazeway.distances([[0, 1]], (0, 1))
    with warnings.catch_warnings(action="error"):
        assert mazeway.distances(lake, np.ones((1, 3), bool)).skipped.tolist() == [1]
        assert mazeway.distances(lake, shapely.box(0, 0, 2, 1)).distance[0, 0] == 0


def test_a_field_takes_marks_and_routes_for_cells():
    level = mazeway.parse("S.a.\n.#.a\n...G", start="S", goal="G", wall="#")
    field = mazeway.distances(level, "S")
    assert list(field.route("a"))[-1] == (0, 2)
    assert field.route("G").steps == 5
    assert field.parent("S").tolist() == [0, 0]
    assert field.parent("a").shape == (2, 2)
    assert field.parent(field.route("a")).tolist() == [[0, 0], [0, 0], [0, 1]]
    assert field.parent((0.0, 1.0)).tolist() == [0, 0]
