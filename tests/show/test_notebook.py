import io
import pickle

import pytest
from PIL import Image

import mazeway
from mazeway.show import palette

MAZE = mazeway.generate(11, 15, seed=2)


def picture(thing):
    return Image.open(io.BytesIO(thing._repr_png_()), formats=["PNG"])


def colours(thing):
    return {colour for _, colour in picture(thing).getcolors(1 << 20)}


def test_each_noun_shows_what_it_holds():
    assert {palette.WALL, palette.START, palette.GOAL} <= colours(MAZE)
    assert palette.ROUTE in colours(mazeway.solve(MAZE)) - colours(MAZE)
    assert palette.EXPLORED[0] in colours(mazeway.solve(MAZE, trace=True))
    assert {palette.HEAT[0], palette.HEAT[-1]} <= colours(mazeway.distances(MAZE, MAZE.start))


def test_a_route_that_has_lost_its_maze_falls_back_on_its_text():
    assert pickle.loads(pickle.dumps(mazeway.solve(MAZE)))._repr_png_() is None


@pytest.mark.parametrize("trace", [False, True])
def test_no_route_still_shows_the_maze(trace):
    assert palette.WALL in colours(mazeway.solve(MAZE, (0, 0), trace=trace))


def test_a_large_maze_does_not_swell_the_notebook():
    maze = mazeway.generate(1501, 1501, seed=1)
    for thing in maze, mazeway.solve(maze), mazeway.distances(maze, maze.start):
        assert max(picture(thing).size) < 700
