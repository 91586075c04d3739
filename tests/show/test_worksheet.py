"""Mazes to print."""

import numpy as np
import pytest
from scipy import ndimage

import mazeway
from mazeway.files import File
from mazeway.files.documents import draw_pdf, draw_svg
from mazeway.generators import KINDS
from mazeway.show import palette
from mazeway.show.worksheet import Worksheet


def is_floor(pixels):
    """Paper, or the colour of a mark on it."""
    return (pixels.min(axis=2) > 240) | (np.ptp(pixels, axis=2) > 0)


def rooms_of(floor):
    return ndimage.label(floor)[1]


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "terrain"])
def test_a_worksheet_reads_back_with_a_route_of_about_its_own_length(tmp_path, kind):
    maze = mazeway.generate(21, 30, kind, seed=3)
    mazeway.save(path := tmp_path / "a.pdf", maze)
    again = mazeway.read(path)
    cell = Worksheet(maze)._cell_pixels * max(again.shape) / 3508
    # In pixels, a route cuts each corner; and it has the way in and the way out to go.
    assert 0.55 < mazeway.solve(again).steps / cell / mazeway.solve(maze).steps < 1.25


@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize("other", [(11, 15), (19, 29), (1, 29)])
def test_a_worksheet_reads_back_with_its_start_first(tmp_path, other, is_reversed):
    start, goal = [(1, 1), other][:: -1 if is_reversed else 1]
    mazeway.save(
        path := tmp_path / "a.pdf", mazeway.generate(21, 31, seed=3).replace(start=start, goal=goal)
    )
    again = mazeway.read(path)
    assert (again.start[1] > again.goal[1]) == is_reversed


def test_thin_walls_part_just_what_the_cells_part(tmp_path):
    walls = np.pad(np.random.default_rng(0).random((12, 12)) < 0.45, 1, constant_values=True)
    walls[5:8, 5:8] = False
    walls[[1, 12], [1, 12]] = False
    maze = mazeway.Maze(walls, start=(6, 5), goal=(6, 7))
    mazeway.save(path := tmp_path / "a.svg", maze, worksheet=True)
    for page in Worksheet(maze).puzzle(), draw_svg(File.at(path)):
        assert rooms_of(is_floor(np.asarray(page.convert("RGB")))) == rooms_of(~walls) + 1


def test_the_answer_is_on_the_second_page_alone(tmp_path):
    mazeway.save(path := tmp_path / "a.pdf", mazeway.generate(21, 21, seed=1))
    (puzzle, count), (answer, _) = (draw_pdf(File.at(path), page) for page in (1, 2))
    red = [
        np.abs(np.asarray(page.convert("RGB"), int) - palette.ROUTE).max(axis=2) < 30
        for page in (puzzle, answer)
    ]
    assert (count, red[0].any(), red[1].mean() > 0.01) == (2, False, True)
    assert 0.01 < (np.asarray(puzzle.convert("L")) < 128).mean() < 0.06


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"costs": np.eye(7) + 1}, "costs"),
        ({"wrap": True}, "wrap"),
        ({"moves": 8, "cut_corners": "always"}, "corner"),
        ({"goal": (0, 0)}, "neither on a wall"),
        ({"walls": np.zeros((7, 202))}, "201 cells"),
    ],
)
def test_what_a_worksheet_would_misstate_is_refused(tmp_path, changes, why):
    with pytest.raises(mazeway.MazeError, match=why):
        mazeway.save(tmp_path / "a.pdf", mazeway.generate(7, 7, seed=1).replace(**changes))
    assert not list(tmp_path.iterdir())
