"""Other people's typed mazes, chosen for the variety of their conventions."""

import csv
import re
from functools import partial

import numpy as np

import mazeway
from mazeway import MazeError
from tests.recognize.test_advice import routes_by_advice

MOST_ASKED = 1
"""A grid whose walls are 0 gets a question, though the index calls it clear."""


def rows_of(samples):
    with (samples / "text-varied" / "index.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    assert rows
    return [row | {"path": samples / "text-varied" / row["file"]} for row in rows]


def ends_of(row):
    """The index counts rooms where a file lists their walls."""
    has_rooms = re.match("BIT MASK|PYAMAZE|ROOMS", row["kind"])
    cells = {name: np.array(row[name].split(","), int) for name in ("start", "goal")}
    return {name: tuple((2 * at + 1 if has_rooms else at).tolist()) for name, at in cells.items()}


def solved(row, **options):
    return mazeway.solve(mazeway.read(row["path"], **options))


def is_right(row, route):
    if not route:
        return row["steps"] == "-1" and route.outcome == "unreachable"
    found, ends = [tuple(cell) for cell in route.cells[[0, -1]].tolist()], [*ends_of(row).values()]
    is_placed = found == ends or (row["direction"] == "either" and found == ends[::-1])
    steps = route.steps if row["kind"].startswith("FLOORS") else route.length  # as the index does
    return is_placed and steps == int(row["steps"])


def test_none_is_wrong_and_nearly_all_that_are_clear_need_no_options(samples):
    asked = []
    for row in rows_of(samples):
        try:
            assert is_right(row, solved(row)), row["file"]
        except MazeError:
            asked += [row["file"]] * (row["without_options"] == "right")
    assert len(asked) <= MOST_ASKED, asked


def test_one_round_of_advice_gives_the_right_answer(samples):
    for row in rows_of(samples):
        routes = routes_by_advice(partial(mazeway.read, row["path"]), ends_of(row))
        assert any(is_right(row, route) for route in routes), row["file"]


def test_with_the_walls_and_both_ends_given_nothing_is_asked(samples):
    plain = [row for row in rows_of(samples) if not re.match("[A-Z ]{5,}:", row["kind"])]
    for row in plain:
        walls = [" " if wall == "space" else wall for wall in row["walls"].split(",")]
        if not re.search("[a-z]{3}", row["walls"].replace("space", "")):  # those of JSON objects
            assert is_right(row, solved(row, wall=walls, **ends_of(row))), row["file"]
