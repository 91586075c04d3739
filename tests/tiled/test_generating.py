import numpy as np
import pytest
from scipy import ndimage

import mazeway
from mazeway import MazeError, tiled
from mazeway.generators import PERFECT
from mazeway.tiled import converting, generating

pytest.importorskip("zarr")


@pytest.fixture
def generate(tmp_path, monkeypatch):
    monkeypatch.setattr(generating, "WHOLE_CELLS", 0)
    monkeypatch.setattr(generating, "BLOCK_ROOMS", 23)

    def make(*arguments, **options):
        tiled.generate(tmp_path / "maze.zarr", *arguments, **options)
        return mazeway.read(tmp_path / "maze.zarr")

    return make


def loops_in(maze):
    """Count the passages beyond those of one tree, which the open cells must form."""
    floor = ~maze.walls
    assert ndimage.label(floor)[1] == 1
    passages = (floor[1:] & floor[:-1]).sum() + (floor[:, 1:] & floor[:, :-1]).sum()
    return passages - (floor.sum() - 1)


@pytest.mark.parametrize("kind", PERFECT)
@pytest.mark.parametrize("shape", [(141, 187), (94, 200), (3, 301), (4, 3)])
def test_a_maze_made_in_blocks_is_perfect(generate, kind, shape):
    maze = generate(*shape, kind, seed=4)
    assert maze.shape == shape
    assert loops_in(maze) == 0
    assert not maze.walls[1:-1:2, 1:-1:2].any()
    assert maze.walls[[0, -1]].all() and maze.walls[:, [0, -1]].all()
    assert mazeway.solve(maze).found


def test_the_seed_alone_decides_the_maze_and_its_route_winds(generate, monkeypatch):
    maze = generate(1025, 1100, seed=1)
    assert mazeway.solve(maze).steps > 10 * sum(maze.shape)
    assert not np.array_equal(generate(1025, 1100, seed=2).walls, maze.walls)
    monkeypatch.setattr(converting, "SIDE", 512)
    assert np.array_equal(generate(1025, 1100, seed=1).walls, maze.walls)


def test_loops_are_opened_in_blocks_too(generate):
    assert loops_in(generate(141, 141, seed=1, loops=0.5)) > 100


@pytest.mark.parametrize("kind", ["kruskal", "cave"])
def test_a_small_maze_is_the_one_made_in_memory(kind, tmp_path):
    tiled.generate(tmp_path / "maze.zarr", 31, 41, kind, seed=3)
    expected = mazeway.generate(31, 41, kind, seed=3)
    assert np.array_equal(mazeway.read(tmp_path / "maze.zarr").walls, expected.walls)


@pytest.mark.parametrize(
    ("name", "side", "kind", "message"),
    [
        ("maze.zarr", 10**8, "prim", "past the limit"),
        ("maze.zarr", 10**5, "cave", "cave is made whole"),
        ("maze.png", 11, "prim", r"must end in \.zarr"),
    ],
)
def test_what_cannot_be_made_is_refused_at_once(name, side, kind, message, tmp_path):
    with pytest.raises(MazeError, match=message):
        tiled.generate(tmp_path / name, side, side, kind)
    assert not list(tmp_path.iterdir())
