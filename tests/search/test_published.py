"""The Moving AI problems have their published lengths. MAZEWAY_ALL_PROBLEMS=1 runs every one."""

import os

import numpy as np
import pytest

import mazeway
from tests.oracle import assert_walkable

TOLERANCE = 0.006
SHARE = 60


@pytest.mark.parametrize("way", ["jps", "auto", "prepared"])
def test_routes_have_their_published_lengths(samples, way):
    paths = sorted(samples.glob("movingai/*.map"))
    assert paths
    for path in paths:
        maze = mazeway.read(path)
        problems = np.loadtxt(f"{path}.scen", skiprows=1, usecols=(5, 4, 7, 6, 8))
        if not os.environ.get("MAZEWAY_ALL_PROBLEMS"):
            problems = np.random.default_rng(0).choice(problems, SHARE)
        solver = mazeway.Solver(maze, "jps" if way == "jps" else "auto")
        if way == "prepared":
            solver.prepare()
        for ends, length in zip(problems[:, :4].astype(int), problems[:, 4], strict=True):
            route = solver.solve(ends[:2], ends[2:])
            assert route.cost == pytest.approx(length, abs=TOLERANCE), (path.name, ends)
        assert_walkable(maze, route, ends[:2], ends[2:])
