"""Small random mazes under every rule, for property-based tests."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from mazeway import Maze

COSTS = {
    "none": lambda rng, shape: None,
    "equal": lambda rng, shape: np.full(shape, 2.5),
    "whole": lambda rng, shape: rng.integers(1, 10, shape, dtype=np.uint8),
    "float": lambda rng, shape: rng.uniform(1, 10, shape).astype(np.float32),
    "close": lambda rng, shape: 1 + rng.random(shape) / 10,
    "zero-one": lambda rng, shape: rng.integers(0, 2, shape),
    "zeros": lambda rng, shape: rng.random(shape) * (rng.random(shape) < 0.5),
    "wide": lambda rng, shape: 10 ** rng.uniform(-9, 9, shape),
}


class Case(NamedTuple):
    maze: Maze
    start: object
    goal: object


@st.composite
def rules(draw):
    spacing = draw(st.sampled_from([(1, 1), (1, 1), (0.1, 0.1), (1, 2.5), (3, 0.7)]))
    diagonals = [None, None, 1, 1.5, 2] if spacing[0] == spacing[1] else [None]
    return {
        "moves": draw(st.sampled_from([4, 8])),
        "diagonal": draw(st.sampled_from(diagonals)),
        "cut_corners": draw(st.sampled_from(["never", "one", "always"])),
        "charge": draw(st.sampled_from(["enter", "mean"])),
        "spacing": spacing,
    }


@st.composite
def cases(draw, costs=tuple(COSTS), rows=(1, 14), cols=(1, 14), ends=3, rules=rules()):  # noqa: B008
    """A maze with up to `ends` starts and goals, which are mostly open cells."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = tuple(int(rng.integers(least, most + 1)) for least, most in (rows, cols))
    walls = rng.random(shape) < draw(st.sampled_from([0, 0.1, 0.25, 0.4]))
    maze = Maze(walls, costs=COSTS[draw(st.sampled_from(costs))](rng, shape), **draw(rules))
    choices = np.argwhere(~walls | (rng.random(shape) < 0.1) | walls.all())

    def end():
        cells = [tuple(cell) for cell in rng.choice(choices, rng.integers(1, ends + 1)).tolist()]
        return cells[0] if ends == 1 or rng.random() < 0.6 else cells

    return Case(maze, end(), end())
