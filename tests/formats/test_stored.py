"""What a release stored opens, whole, in every later one.

Each folder in stored/ was saved by that release, from the mazes below. It is never rewritten.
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

STORED = Path(__file__).parent / "stored"
FOLDER = STORED / "0.1.0"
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

ROOM = Maze(pattern(9, 12, 31) == 17, start=(0, 0), goal=(7, 10))
PRICED = ROOM.replace(costs=1 + pattern(9, 12, 3))
NEWER_MAZES = {
    "body.json": ROOM.replace(moves=8).inflate(0.6),
    "unit.json": ROOM.fit((1, 2)),
    "thin.json": ROOM.replace(walls_between=(pattern(9, 12, 5) == 1, pattern(9, 12, 7) == 2)),
    "portals.json": PRICED.replace(links=[((0, 1), (8, 11))], wrap=True, turn=2),
    "steps.json": ROOM.replace(allow=lambda a, b: b[0] >= a[0], step_cost=lambda a, b, _: 1 + b[1]),
    "slopes.json": ROOM.replace(moves=16, heights=pattern(9, 12, 4) / 8, slope="tobler"),
    "angles.json": ROOM.replace(moves="any-angle"),
    "angles.zarr": PRICED.replace(moves="any-angle"),
    "globe.zarr": PRICED.replace(moves=8, transform=(30, 0, -180, 0, -15, 70), crs=4326),
    "volume.zarr": Maze(pattern(5, 42, 7).reshape(5, 6, 7) == 3, moves=26, start=(0, 0, 0)),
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


@pytest.mark.parametrize("name", NEWER_MAZES)
def test_a_stored_maze_of_any_grid_comes_back_with_all_its_parts(name):
    saved, maze = NEWER_MAZES[name], mazeway.read(STORED / "0.3.0" / name)
    for part in *RULES, "walls", "walls_between", "wrap", "turn", "start", "goal":
        assert np.array_equal(getattr(maze, part), getattr(saved, part)), part
    assert (maze._body, maze._source.world) == (saved._body, saved._source.world)
    for avoid in None, [(4,) * len(saved.shape)]:
        before, after = (mazeway.distances(each, each.start, avoid=avoid) for each in (saved, maze))
        assert np.isfinite(before.distance).sum() > 9
        assert after.distance == pytest.approx(before.distance)


@pytest.mark.parametrize("release", ["0.1.0", "0.3.0"])
def test_a_saved_picture_comes_back_with_its_walls_and_ends(release):
    saved, maze = MAZES["drawing"], mazeway.read(STORED / release / "drawing.png")
    scale = maze.shape[0] // saved.shape[0]
    assert np.array_equal(maze.walls, saved.walls.repeat(scale, 0).repeat(scale, 1))
    assert np.array_equal(np.array([maze.start, maze.goal]) // scale, [saved.start, saved.goal])


@pytest.mark.parametrize("folder", ["stored", "stored-0.2.0"])
def test_the_stored_samples(samples, folder):
    for path, row in index(samples / folder):
        maze = mazeway.read(path)
        moves = str(maze.moves) if isinstance(maze.moves, int | str) else "own"
        facts = ",".join(map(str, maze.shape)), np.count_nonzero(maze.walls), moves
        assert facts == (row["shape"], int(row["walls"]), row["moves"]), path
        cost = pytest.approx(float(row["cost"]), rel=float(row["tolerance"]))
        assert mazeway.solve(maze).cost == cost, path
        if path.suffix == ".zarr" and not moves.startswith("hex"):
            assert mazeway.tiled.solve(path).cost == cost, path
