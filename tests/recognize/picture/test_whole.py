import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest

import mazeway
from tests.recognize.picture.drawing import drawn, read, walls_of
from tests.recognize.picture.wear import worn
from tests.uploads import read_upload

FRAMED = [95, 2115, 3008]
MARK_RUNS_INTO_WALL = [2047, 5088]
LOOSE_WALL_BY_GAP = [1073]
WALL_LIKE_A_MARK = [83126]


@pytest.mark.parametrize(
    "seed", [*range(40), *FRAMED, *MARK_RUNS_INTO_WALL, *LOOSE_WALL_BY_GAP, *WALL_LIKE_A_MARK]
)
def test_worn_drawings_are_solved(seed):
    drawing, file = worn(seed)
    assert drawing.is_solved_by(mazeway.solve(read_upload(file, "worn")).cells)


@pytest.mark.parametrize(
    "seed", [81021, 83002, 5100], ids=["coloured joints", "a mark off the floor", "arrows"]
)
def test_doubtful_ends_give_the_right_route_or_a_question(seed):
    drawing, file = worn(seed)
    with suppress(mazeway.MazeError):
        assert drawing.is_solved_by(mazeway.solve(read_upload(file, "worn")).cells)


@pytest.mark.parametrize("kind", ["backtracker", "kruskal"])
@pytest.mark.parametrize("side, scale", [(11, 48), (101, 8), (601, 1)])
def test_a_saved_maze_reads_back(kind, side, scale, tmp_path):
    maze = mazeway.generate(side, side, kind=kind, seed=3)
    mazeway.save(tmp_path / "maze.png", maze)
    again = mazeway.read(tmp_path / "maze.png")
    assert np.array_equal(again.walls, maze.walls.repeat(scale, 0).repeat(scale, 1))
    assert np.array_equal(
        np.floor_divide([again.start, again.goal], scale), [maze.start, maze.goal]
    )


def test_a_saved_grid_with_no_outer_wall_reads_back(tmp_path):
    maze = mazeway.parse("S...#\n##.#.\n.....\n.###.\n....G")
    mazeway.save(tmp_path / "maze.png", maze)
    again = mazeway.read(tmp_path / "maze.png")
    assert np.array_equal(again.walls[::48, ::48], maze.walls)
    assert mazeway.solve(again).found


@pytest.mark.parametrize("share", [0.1, 0.3])
def test_a_grid_of_pixels_with_no_outer_wall_is_taken_as_it_is(share):
    walls = np.random.default_rng(1).random((60, 90)) < share
    walls[5, 5] = walls[50, 80] = False
    assert np.array_equal(read(drawn(walls), start=(5, 5), goal=(50, 80)).walls, walls)


def test_a_photograph_is_solved_and_drawn_without_opencv_or_scipy(tmp_path):
    drawn(walls_of(5), margin=9).save(path := tmp_path / "maze.jpg")
    program = (
        "import sys; sys.modules.update(cv2=None, scipy=None); import mazeway;"
        "maze = mazeway.read(sys.argv[1]); mazeway.save('solved.png', maze, mazeway.solve(maze))"
    )
    subprocess.run([sys.executable, "-c", program, path], cwd=tmp_path, check=True)
    assert (tmp_path / "solved.png").exists()
