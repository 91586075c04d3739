"""A question is asked once: each choice that it offers reads the file, and one of them rightly."""

import itertools
import json
from functools import partial

import numpy as np
import pytest

import mazeway
from mazeway import Maze, MazeError
from mazeway.files import Options
from mazeway.recognize.asking import asks_once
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
        (".#\n#.\n\n..\n..", {"floors": True, "moves": 6, "start": (0, 0, 0), "goal": (1, 1, 1)}),
        ("Cave\nS.~.\n.#~G\n.#..", {"skip": 1, "wall": "#~"}),
    ],
)
def test_a_choice_settles_every_doubt(text, choice):
    with pytest.raises(MazeError) as caught:
        mazeway.parse(text)
    assert choice in caught.value.choices


def question_for(text, **options):
    with pytest.raises(MazeError) as caught:
        mazeway.solve(mazeway.parse(text, **options))
    return caught.value


def typed(walls, symbols, between=""):
    """Type a maze with its ends in the first and last open cells. Return the text and its cost."""
    start, *_, goal = map(tuple, np.argwhere(~walls).tolist())
    grid = np.where(walls, *symbols[:2])
    for mark, cell in zip(symbols[2:], (start, goal), strict=False):
        grid[cell] = mark
    return "\n".join(map(between.join, grid)), scipy_cost(Maze(walls), start, goal)


def mazes():
    return [carve(2, 4, 0) == "#", carve(3, 4, 1) == "#", field(2), field(3)]


def test_a_legend_as_wide_as_the_maze_is_no_row():
    text = "3 9 X E S\nXXEXXXXXX\nX       X\nXXXXXXSXX"
    assert mazeway.solve(mazeway.parse(text)).steps == 6


@pytest.mark.parametrize("legend", ["{} {} X E S", "X . S E", "X.SE", "{} {} X", "X=wall", "S E"])
@pytest.mark.parametrize("between", ["", " "])
def test_a_legend_is_skipped_or_asked_about(legend, between):
    for walls in mazes():
        text, cost = typed(walls, "X.SE", between)
        read = partial(mazeway.parse, f"{legend.format(*walls.shape):9}\n{text}")
        try:
            maze = read()
        except MazeError as error:
            maze = read(**error.choices[0])
        assert np.array_equal(maze.walls, walls), text
        assert mazeway.solve(maze).cost == cost


def test_rows_on_a_blank_floor_are_no_captions():
    maze = mazeway.parse("SX     X  \n XX XXX   \n X       E")
    assert (maze.shape, maze.start, maze.goal) == ((3, 10), (0, 0), (2, 9))


def test_zero_is_offered_as_the_wall_even_where_it_parts_the_ends():
    choices = question_for("0 1 0 0 0\n0 1 1 1 0\n0 0 0 0 0\n0 2 1 1 0\n0 0 0 0 0").choices
    assert {choice["wall"] for choice in choices} == {"0", "1"}


@pytest.mark.parametrize("gap", ["\n\n", "\n\nSolution:\n"])
@pytest.mark.parametrize("symbols", ["#.SG", "# SG", "1023", "#.o*"])
def test_a_maze_typed_twice_has_no_choice_that_joins_the_copies(symbols, gap):
    for walls in mazes()[:3]:
        copies = [typed(walls, each)[0] for each in (symbols, symbols[:2])]
        for pair in itertools.product(copies, repeat=2):
            error = question_for(gap.join(pair))
            assert "a second maze" in error.problem
            assert not error.choices


def test_no_ends_are_guessed_in_two_mazes_that_might_be_floors():
    error = question_for("\n\n".join(typed(field(seed), "10", " ")[0] for seed in (2, 3)))
    assert not error.choices
    assert "floors=True, moves=6, start=(layer, row, col)" in str(error)


MUD = [[1, 2, 5], [3, 3, 9]]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"mud": MUD, "hwalls": [[0, 1], [1, 1]], "width": 5, "height": 5}, "part of the maze"),
        ({"mud": MUD, "rocks": [{"x": 1, "y": 2}, {"x": 2, "y": 2}]}, "part of the maze"),
        ({"costs": MUD, "fences": [[0, 1], [1, 1]]}, "part of the maze"),
        ({"mud": MUD, "width": 9, "height": 5}, "has 2 rows, but the maze is 5 x 9"),
        ({"mud": MUD, "size": [5, 5]}, "has 2 rows, but the maze is 5 x 5"),
        ({"grid": [[0, 0], [0, 0]], "innerWalls": [[0, 1]]}, "'innerwalls' beside its grid"),
    ],
)
def test_a_list_in_json_is_not_taken_for_the_whole_maze(keys, cause):
    error = question_for(json.dumps(keys))
    assert cause in error.problem
    assert not error.choices


def test_advice_that_goes_in_circles_or_fails_is_not_offered():
    @asks_once
    def read(_, options):
        if options.wall == "works":
            return Maze([[0]])
        if options.wall == "fails":
            raise MazeError("it fails.")
        walls = ["circles"] if options.wall else ["circles", "fails", "works"]
        raise MazeError("which?", "Look again. Say {}.", [{"wall": wall} for wall in walls])

    with pytest.raises(MazeError) as caught:
        read(None, Options())
    assert caught.value.choices == [{"wall": "works"}]
    with pytest.raises(MazeError, match=r"^which\? Look again\.$"):
        read(None, Options(wall="circles"))


@pytest.mark.parametrize("kinds", [1, 3, 40])
def test_a_tile_map_with_empty_cells_and_rotated_walls(kinds):
    rng = np.random.default_rng(kinds)
    for walls in mazes():
        tiles = rng.integers(kinds, size=walls.shape)
        flags = rng.choice([0, 0, 0x6, 0x8, 0xA, 0xC], walls.shape) << 28
        grid = np.where(walls, tiles | flags, -1).astype(np.int32)
        text = "\n".join(",".join(map(str, row)) for row in grid.tolist())
        choice = next(each for each in question_for(text).choices if each.get("open") == "-1")
        start, *_, goal = map(tuple, np.argwhere(~walls).tolist())
        for options in choice, {"wall": np.unique(tiles).tolist()}:
            maze = mazeway.parse(text, **options | {"start": start, "goal": goal})
            assert np.array_equal(maze.walls, walls)


@pytest.mark.parametrize("large", [2**30, -(2**31), 2**31 - 1, 10**9])
def test_a_number_that_stands_for_infinity_is_no_rotated_tile(large):
    assert mazeway.parse(f"0,{large}\n0,0", open=0, start=(0, 0), goal=(1, 1)).walls[0, 1]


def test_costs_are_advised_for_json_cells_only_where_that_works():
    text = json.dumps({"maze": [[{"cost": 1}, {"cost": 7}]]})
    (choice,) = question_for(text).choices
    assert mazeway.solve(mazeway.parse(text, **choice)).cost == 7
    text = json.dumps({"maze": [[{"cost": 1, "kind": "road"}, {"cost": 7, "kind": "lava"}]]})
    assert "costs" not in question_for(text).options


def test_a_lone_symbol_that_is_often_a_wall_is_asked_about_if_it_is_in_the_way():
    assert {"wall": "#~"} in question_for("S.~.G\n.#.#.\n.....").choices
    assert mazeway.solve(mazeway.parse("S...G\n.#.#.\n..~..")).steps == 4


def test_rare_floor_cells_are_not_offered_as_stairs():
    error = question_for("#####\n#S.U#\n#####\n\n#####\n#G.U#\n#####")
    assert error.choices[0] == {"floors": True, "link": "U"}
