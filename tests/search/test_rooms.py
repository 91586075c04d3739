"""The classic maze of rooms and doors, wherever its pillars and its ends lie."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mazeway import Maze, Solver
from mazeway.search.planner.table import METHOD_NAMED
from tests.search.forcing import takes
from tests.search.grounds import assert_exact


@given(st.integers(0, 2**32), st.sampled_from([0, 0.1, 0.3]), st.sampled_from([9, 70, 140]))
def test_routes_among_pillars_cost_what_scipy_says(seed, share, most):
    rng = np.random.default_rng(seed)
    walls = rng.random(rng.permutation([rng.integers(1, 60), rng.integers(1, most)])) < share
    walls[rng.integers(2) :: 2, rng.integers(2) :: 2] = True
    maze = Maze(walls)
    assert takes(METHOD_NAMED["rooms"], maze)
    assert_exact(Solver(maze), 6, 6)
