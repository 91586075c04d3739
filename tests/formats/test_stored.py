"""What a release stored opens, whole, in every later one.

The files in stored/0.1.0 were saved by that release from the mazes below. They are never rewritten.
"""

from pathlib import Path

import numpy as np
import pytest

import mazeway
from mazeway import Maze
from mazeway.model.geo.world import World
from mazeway.model.source import Source
from mazeway.model.spec import with_source
from tests.formats.test_samples import index
from tests.oracle import scipy_cost

FOLDER = Path(__file__).parent / "stored" / "0.1.0"
RULES = "moves", "diagonal", "cut_corners", "charge", "spacing", "unit"
UTM = (30, 0, 500_000, 0, -20, 4_000_000)
CRS = 'LOCAL_CS["Site grid",UNIT["metre",1]]'


def pattern(rows, cols, period):
    row, col = np.indices((rows, cols))
    return (row * row + 3 * col + row * col) % period


def placed(maze):
    return with_source(maze, Source(unit="m", world=World(UTM, CRS)))


MAZES = {
    "walls": Maze(pattern(7, 530, 7) == 3, start=(0, 0), goal=[(6, 528), (5, 520)]),
    "rules": Maze(
        pattern(6, 9, 5) == 3,
        costs=pattern(6, 9, 4) / 4,
        moves=8,
        diagonal=1.5,
        cut_corners="one",
        start=(0, 0),
        goal=(5, 8),
    ),
    "placed": placed(
        Maze(
            pattern(6, 9, 7) == 3,
            costs=np.float32(1 + pattern(6, 9, 3)),
            moves=8,
            charge="mean",
            spacing=(20, 30),
            start=(0, 0),
            goal=(5, 7),
        )
    ),
    "drawing": Maze(pattern(6, 9, 7) == 3, start=(0, 0), goal=(5, 7)),
}


@pytest.mark.parametrize("name", ["walls", "rules", "placed"])
@pytest.mark.parametrize("suffix", [".json", ".zarr"])
def test_a_stored_maze_comes_back_with_all_its_parts(name, suffix):
    saved, maze = MAZES[name], mazeway.read(FOLDER / f"{name}{suffix}")
    assert np.array_equal(maze.walls, saved.walls)
    if saved.costs is not None:
        assert np.array_equal(maze.costs[~saved.walls], saved.costs[~saved.walls])
    for part in *RULES, "start", "goal":
        assert np.array_equal(getattr(maze, part), getattr(saved, part)), part
    assert maze._source.world == saved._source.world
    cost = scipy_cost(saved, saved.start, saved.goal)
    assert mazeway.solve(maze).cost == pytest.approx(cost) != np.inf
    if suffix == ".zarr":
        assert mazeway.tiled.solve(FOLDER / f"{name}.zarr").cost == pytest.approx(cost)


def test_a_saved_picture_comes_back_with_its_walls_and_ends():
    saved, maze = MAZES["drawing"], mazeway.read(FOLDER / "drawing.png")
    scale = maze.shape[0] // saved.shape[0]
    assert np.array_equal(maze.walls, saved.walls.repeat(scale, 0).repeat(scale, 1))
    assert np.array_equal(np.array([maze.start, maze.goal]) // scale, [saved.start, saved.goal])


def test_the_stored_samples(samples):
    for path, row in index(samples / "stored"):
        maze = mazeway.read(path)
        facts = "{},{}".format(*maze.shape), np.count_nonzero(maze.walls), maze.moves
        assert facts == (row["shape"], int(row["walls"]), int(row["moves"])), path
        cost = pytest.approx(float(row["cost"]), rel=float(row["tolerance"]))
        assert mazeway.solve(maze).cost == cost, path
        assert path.suffix != ".zarr" or mazeway.tiled.solve(path).cost == cost, path
