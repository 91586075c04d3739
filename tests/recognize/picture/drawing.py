"""Small square mazes as pictures, whose right routes SciPy finds in the walls that were drawn."""

import io

import numpy as np
import pytest
from PIL import Image

import mazeway
from tests.oracle import scipy_cost
from tests.uploads import read_upload

CORRIDOR, WALL = 18, 3
PITCH = CORRIDOR + WALL


def walls_of(rooms=10, corridor=CORRIDOR, wall=WALL, seed=1, gaps=((0, 3), (-1, -4))):
    grid = mazeway.generate(
        2 * rooms + 1, 2 * rooms + 1, kind="backtracker", seed=seed
    ).walls.copy()
    grid[[0, -1]] = grid[:, [0, -1]] = True
    for gap in gaps:
        grid[gap] = False
    widths = np.where(np.arange(len(grid)) % 2, corridor, wall)
    return grid.repeat(widths, 0).repeat(widths, 1)


def room(row, col, margin=0):
    """The pixel at the middle of a room."""
    return tuple(margin + at * PITCH + WALL + CORRIDOR // 2 for at in (row, col))


def drawn(walls, ink=(0, 0, 0), floor=(255, 255, 255), margin=0):
    return Image.fromarray(
        np.where(np.pad(walls, margin)[..., None], np.uint8(ink), np.uint8(floor))
    )


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def read(image, kind="PNG", **options):
    return read_upload(encoded(image, kind), "maze.png", **options)


def read_as_advised(image, kind="PNG", **options):
    """Read a picture, and answer any question with its first choice."""
    question = (maze := read(image, kind, **options)).source.question
    return read(image, kind, **options | question.choices[0]) if question else maze


def steps_through(walls, start=None, goal=None):
    """The fewest steps, by default between the middles of the gaps in the top and bottom rows."""
    top, bottom = (np.flatnonzero(~walls[row]) for row in (0, -1))
    start = start or (0, top[len(top) // 2])
    goal = goal or (len(walls) - 1, bottom[len(bottom) // 2])
    return scipy_cost(mazeway.Maze(walls), start, goal)


def assert_solves(maze, walls, start=None, goal=None):
    """The route is as long as the true one, give or take the walls' blur and the gaps' depth."""
    assert mazeway.solve(maze).steps == pytest.approx(steps_through(walls, start, goal), rel=0.06)
