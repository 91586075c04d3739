"""Mazes of square blocks, as games and plotting libraries draw them."""

from contextlib import nullcontext, suppress

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from mazeway import MazeError
from tests.recognize.picture.drawing import assert_solves, drawn, read, walls_of

SIDE = 16
MAZE = walls_of(8, 1, 1, gaps=[])
ENDS = (1, 1), (15, 15)


def board(grid, wall="black", floor="white", line=None):
    image = Image.new("RGB", (SIDE * len(grid),) * 2)
    colours = dict(zip(ENDS, ["lime", "red"], strict=True))
    for (row, col), blocked in np.ndenumerate(grid):
        box = np.array([col, row, col + 1, row + 1]) * SIDE - [0, 0, 1, 1]
        colour = colours.get((row, col), wall if blocked else floor)
        ImageDraw.Draw(image).rectangle(box.tolist(), colour, line)
    return image


def enlarged(grid):
    return grid.repeat(SIDE, 0).repeat(SIDE, 1)


def assert_solves_board(maze, grid):
    assert_solves(maze, enlarged(grid), *(tuple(np.multiply(e, SIDE) + SIDE // 2) for e in ENDS))


@pytest.mark.parametrize("border", [0, (90, 140, 10, 10)])
@pytest.mark.parametrize(
    "colours",
    [
        ("black", "white", "black"),
        ("black", "white", "grey"),
        ("navy", "white", "silver"),
        ("blue", "black", "#282828"),
    ],
)
def test_lines_between_cells_neither_shut_the_floor_nor_open_the_walls(colours, border):
    assert_solves_board(read(ImageOps.expand(board(MAZE, *colours), border, "white")), MAZE)


def test_thin_walls_along_the_lines_of_a_grid_are_kept():
    walls = walls_of(12, 18, 2)
    lines = np.arange(len(walls)) % 20 < 2
    pixels = np.where(walls, 110, np.where(lines | lines[:, None], 200, 255))
    assert_solves(read(Image.fromarray(np.uint8(pixels)), start=(0, 31), goal=(241, 211)), walls)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("line", [None, "grey"])
def test_every_scattered_block_is_a_wall_and_nothing_else(seed, line):
    grid = np.random.default_rng(seed).random(MAZE.shape) < 0.22
    grid[tuple(np.transpose(ENDS))] = False
    assert np.array_equal(read(board(grid, line=line)).walls, enlarged(grid))


@pytest.mark.parametrize("wall, floor", [((0, 0, 0), (255,) * 3), ((253, 231, 37), (68, 1, 84))])
def test_a_plots_axes_do_not_shut_the_gaps(wall, floor):
    walls = walls_of(8, SIDE, SIDE)
    image = ImageOps.expand(ImageOps.expand(drawn(walls, wall, floor), 1, "black"), 40, "white")
    pen = ImageDraw.Draw(image)
    for at in range(48, 300, 80):
        pen.line((35, at, 40, at), "black")
        pen.text((31, at), str(at // SIDE), "black", anchor="rm")
    with suppress(MazeError) if floor != (255, 255, 255) else nullcontext():  # it may ask
        assert_solves(read(image), walls)


@pytest.mark.parametrize("seed", range(12))
def test_a_small_ruled_board_is_solved_rightly_or_not_at_all(seed):
    grid = walls_of(5, 1, 1, gaps=[], seed=seed)
    image = board(grid, line="black")
    ImageDraw.Draw(image).rectangle((9 * SIDE + 1,) * 2 + (10 * SIDE - 2,) * 2, "red")
    maze = read(image)
    if maze.start is None:
        assert "start" in maze.source.question.options
    else:
        assert_solves(maze, enlarged(grid), (24, 24), (152, 152))
