"""Arrays of numbers as mazes, and mazes as arrays."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.model import Maze
from mazeway.recognize.asking import asks_once
from mazeway.recognize.grid import Grid
from mazeway.recognize.judging import read_grid
from mazeway.recognize.number_rules import GOAL, START, wall_numbers
from mazeway.recognize.walls import named_ends, named_in


@asks_once
def read_numbers(array: NDArray[Any], options: Options) -> Maze:
    """Read an array as walls and ends or, with `costs`, as prices. Masked cells are walls."""
    wall_numbers(options.wall)
    return read_grid(grid_of(array, options), options)


def grid_of(array: NDArray[Any], options: Options) -> Grid:
    """Take an array's numbers for symbols."""
    named = [*named_in(options.wall), *named_in(options.open), *named_ends(options)]
    return Grid.of_numbers(array, named, options.costs or options.prices is not None)


def as_numbers(maze: Maze) -> NDArray[Any]:
    """Return the grid that reads back as a maze: 0 and 1, or its costs with inf for the walls."""
    walls, costs = maze.walls, maze.costs
    if costs is None:
        return walls.astype(np.uint8)
    return np.where(walls, np.inf, costs) if walls.any() else costs


def float_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Return the smaller float type that holds these costs, and inf."""
    return np.dtype(np.float32 if np.can_cast(dtype, np.float32) else np.float64)


def with_numbered_ends(maze: Maze) -> NDArray[Any]:
    """Return the grid with 2 and 3 at a maze's ends."""
    grid = as_numbers(maze)
    for end, number in (maze.goal, GOAL), (maze.start, START):
        grid[tuple(np.reshape(np.asarray(end), (-1, grid.ndim)).T)] = number
    return grid


def can_number_ends(maze: Maze) -> bool:
    """Say whether a maze's ends, written as 2 and 3, would read back without a question."""
    if maze.costs is not None or not isinstance(maze.start, tuple) or maze.goal is None:
        return False
    with suppress(MazeError):
        back = read_numbers(with_numbered_ends(maze), Options())
        has_ends = back.start == maze.start and np.size(np.array(back.goal)) == np.size(maze.goal)
        return has_ends and np.array_equal(back.walls, maze.walls)
    return False
