"""Plain drawings that were scaled and saved as JPEG, so that thin walls have faded."""

import io
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image

import mazeway
from tests.oracle import scipy_cost
from tests.uploads import read_upload


def faded(rooms, corridor, wall, zoom, quality, is_light=False):
    """Return a JPEG of a maze with two gaps, and the steps between them."""
    walls = mazeway.generate(2 * rooms + 1, 2 * rooms + 1, "kruskal", seed=rooms).walls.copy()
    walls[0, 1] = walls[-1, -2] = False
    widths = np.where(np.arange(len(walls)) % 2, corridor, wall)
    pixels = walls.repeat(widths, 0).repeat(widths, 1)
    last = len(pixels) - 1
    steps = scipy_cost(mazeway.Maze(pixels), (0, wall), (last, last - wall))
    image = Image.fromarray(np.pad(pixels, 20) == is_light).convert("L")
    image = image.resize([round(side * zoom) for side in image.size], Image.Resampling.BILINEAR)
    image.save(file := io.BytesIO(), "JPEG", quality=quality)
    return file.getvalue(), pytest.approx(steps * zoom, rel=0.1)


@pytest.mark.parametrize("is_light", [False, True])
def test_a_maze_too_fine_for_the_network_keeps_its_faint_walls(is_light):
    file, steps = faded(300, 4, 1, 0.9, 85, is_light)
    assert mazeway.solve(read_upload(file, "faded")).steps == steps


@pytest.mark.parametrize("zoom, quality", [(0.6, 90), (0.7, 85), (1.05, 30)])
def test_no_route_passes_through_a_wall_that_has_nearly_vanished(zoom, quality):
    file, steps = faded(300, 4, 1, zoom, quality)
    with suppress(mazeway.MazeError):
        assert mazeway.solve(read_upload(file, "faded")).steps == steps


@pytest.mark.parametrize("rooms, corridor, wall", [(48, 12, 10), (67, 7, 7), (83, 4, 3)])
def test_light_walls_as_wide_as_the_corridors_are_not_taken_for_floor(rooms, corridor, wall):
    file, steps = faded(rooms, corridor, wall, 0.9, 80, is_light=True)
    assert mazeway.solve(read_upload(file, "faded")).steps == steps
