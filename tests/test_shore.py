"""The water of a Moving AI map, after the maze is changed."""

import numpy as np
import pytest

import mazeway
from tests.graph_oracle import Graph

RNG = np.random.default_rng(3)
CHARS = RNG.choice(list("...WWT"), (7, 8))
TEXT = "type octile\nheight 7\nwidth 8\nmap\n" + "\n".join(map("".join, CHARS))


@pytest.mark.parametrize(
    "changes",
    [
        {"walls": np.zeros(CHARS.shape, bool)},
        {"walls": RNG.random(CHARS.shape) < 0.2, "cut_corners": "one"},
        {"cut_corners": "always"},
        {"moves": "hex-odd-r"},
    ],
    ids=["no walls", "other walls", "corners", "hexagons"],
)
def test_land_and_water_stay_apart_under_the_new_walls_and_rules(changes):
    maze = mazeway.parse(TEXT).replace(**changes)
    given = {"walls": CHARS == "T", "moves": 8} | changes
    for other_side in CHARS == "W", CHARS != "W":
        graph = Graph(**given | {"walls": given["walls"] | other_side})
        start, *goals = list(graph.edges)[::2]
        expected = [graph.cost([start], [goal]) for goal in goals]
        assert mazeway.Solver(maze).cost_many(start, goals) == pytest.approx(expected)


def test_walls_of_another_shape_have_no_water():
    maze = mazeway.parse(TEXT).replace(walls=np.zeros((9, 9)))
    assert mazeway.solve(maze, (0, 0), (8, 8)).steps == 8
