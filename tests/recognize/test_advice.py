"""A question is asked once: each choice that it offers reads the file, and one of them rightly."""

import itertools
import json
from functools import partial

import numpy as np
import pytest

import mazeway
from mazeway import Maze, MazeError
from tests.oracle import scipy_cost
from tests.recognize.test_text_styles import carve


def routes_by_advice(read, ends):
    """Return the route; or that of each choice, with `ends` put in too where those are asked for.

    A second question is raised, and so fails the test.
    """
    try:
        return [mazeway.solve(read())]
    except MazeError as error:
        choices, asks_for_ends = error.choices, {"start", "goal"} & set(error.options)
    routes = [mazeway.solve(read(**choice)) for choice in choices]
    for choice in choices if asks_for_ends else []:
        if np.less(list(ends.values()), read(**choice).shape).all():
            routes.append(mazeway.solve(read(**choice | ends)))
    return routes


def field(seed):
    """Scattered walls, with an open way along the top and down the right."""
    walls = np.random.default_rng(seed).random((7, 9)) < 0.3
    walls[0] = walls[:, -1] = False
    return walls


LAYOUTS = {
    "plain": lambda rows: "\n".join(map("".join, rows)),
    "under a word": lambda rows: "\n".join(["Labyrinth", *map("".join, rows)]),
    "CSV": lambda rows: "\n".join(map(",".join, rows)),
    "printed rows": lambda rows: "\n".join(map(str, rows)),
    "JSON": lambda rows: json.dumps({"grid": rows}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("symbols", ["#.~", "# ~", "109", "019", "XO?", "bc?"])
def test_one_round_of_advice_solves_a_generated_file(symbols, layout):
    wall, floor, other = symbols
    kinds = itertools.product([True, False], ["SG", ""], ["nothing", "things", "walls"])
    for seed, (is_framed, marks, others) in enumerate(kinds):
        walls = carve(3, 4, seed) == "#" if is_framed else field(seed)
        start, *_, goal = map(tuple, np.argwhere(~walls).tolist())
        grid = np.where(walls, wall, floor)
        if others != "nothing":
            inner = np.argwhere(walls[2:-1, 1:-2] == (others == "walls")) + np.array([2, 1])
            grid[*inner[::2][:3].T] = other
        for mark, cell in zip(marks, (start, goal), strict=False):
            grid[cell] = mark
        text = LAYOUTS[layout](grid.tolist())
        routes = routes_by_advice(partial(mazeway.parse, text), {"start": start, "goal": goal})
        found = [(r.cost, *map(tuple, r.cells[[0, -1]].tolist())) for r in routes if r]
        assert (scipy_cost(Maze(walls), start, goal), start, goal) in found, text


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("1 5 0\n2 7 4", {"costs": True, "wall": "0", "start": (0, 0), "goal": (1, 2)}),
        ("..\n.#\n\n#.\n..", {"floors": True, "moves": 6, "start": (0, 0, 0), "goal": (1, 1, 1)}),
        ("Cave\nS.~.\n.#~G\n.#..", {"skip": 1, "wall": "#~"}),
    ],
)
def test_a_choice_settles_every_doubt(text, choice):
    with pytest.raises(MazeError) as caught:
        mazeway.parse(text)
    assert choice in caught.value.choices
