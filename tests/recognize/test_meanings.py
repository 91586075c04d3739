"""Walls and ends come from a grid's structure, whatever its symbols and however it is laid out."""

import json
import pickle

import numpy as np
import pytest

import mazeway
from mazeway import MazeError
from tests.recognize.test_text import parse, shown
from tests.recognize.test_text_styles import carve

ROWS = ["#######", "#S#...#", "#.#.#.#", "#...#G#", "#######"]
SHOWN = "/".join(ROWS)


def table(*symbols):
    return [[symbols["#.SG".index(char)] for char in row] for row in ROWS]


def joined(rows, between=""):
    return "\n".join(between.join(map(str, row)) for row in rows)


def markdown(heading, rows):
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (heading, *rows)]
    return "\n".join([lines[0], "|:-:" * len(heading) + "|", *lines[1:]])


def question(text, **options):
    with pytest.raises(MazeError) as caught:
        mazeway.solve(parse(text, **options))
    return caught.value


BARE, CODES, CHARS = table(1, 0, 0, 0), table(1, 0, 2, 3), table(*"#.SG")
WALLS = np.argwhere(BARE).tolist()


@pytest.mark.parametrize("between", ["", " ", ",", "\t"])
@pytest.mark.parametrize(
    "symbols",
    ["#.KQ", "10*#", "1045", "BOab", "WPxy", "*0mb", "T.<>", "8 io", "xo+-", "#-$%", "wesg"],
)
def test_any_two_symbols_that_stand_once_are_the_ends(symbols, between):
    assert shown(mazeway.parse(joined(table(*symbols), between))) == SHOWN


@pytest.mark.parametrize(
    ("text", "start", "is_assumed"),
    [
        ("#####/#k.q#/#####", (1, 1), True),
        ("#####/#q.k#/#####", (1, 1), True),
        ("#####/#O.I#/#####", (1, 3), False),
        ("#####/#2.1#/#####", (1, 3), False),
        ("#####/#G.k#/#####", (1, 3), False),
        ("#####/#k..#/###.#", (1, 1), True),
        ("#####/#..S#/#.###", (1, 3), False),
    ],
)
def test_the_order_is_a_usual_pair_or_is_said_to_be_assumed(text, start, is_assumed):
    maze = parse(text)
    assert (maze.start, "assumed" in maze.source.summary) == (start, is_assumed)


def test_an_order_that_changes_the_cost_is_a_question():
    both = [{"start": "k", "goal": "q"}, {"start": "q", "goal": "k"}]
    assert question("k>q/...", one_way=True).choices == both
    assert parse("k.q/.>.", one_way=True).start == (0, 0)
    gaps = question("X 1 X X/X 2 3 X/X X 9 X", costs=True)
    assert [choice["start"] for choice in gaps.choices] == [(0, 1), (2, 2)]


LAYOUTS = {
    "words": joined(table("wall", "path", "start", "end"), " "),
    "words in any case": joined(table("wall", "path", "start", "end"), ",").replace(
        "wall", "Wall", 7
    ),
    "foreign words": joined(table("Wand", "Weg", "Start", "Ziel"), ";"),
    "large codes": joined(table(99, 0, 10, 20), ","),
    "Markdown": markdown(CHARS[0], CHARS[1:]),
    "Markdown with no heading": markdown(" " * 7, table("X", " ", "S", "G")),
    "Markdown with labels": "# A maze\n\n"
    + markdown(["", *range(7)], [[f"**{at}**", *row] for at, row in enumerate(CHARS)]),
    "boxed cells": "".join("+---" * 7 + "+\n| " + " | ".join(row) + " |\n" for row in CHARS)
    + ("+---" * 7 + "+"),
    "bracketed rows": "\n".join(f"[{' '.join(row)}]" for row in CHARS),
    "bracketed cells": joined(table("[#]", "[.]", "[S]", "[G]")),
    "YAML rows": "maze:\n" + "\n".join(f"  - {row}" for row in table(1, 0, 2, 3)),
    "numbered rows": "  0123456\n" + "\n".join(f"{at} {row}" for at, row in enumerate(ROWS)),
    "a ruler": "   0 1 2 3 4 5 6\n" + joined([[f" {at}", *r] for at, r in enumerate(ROWS)], " "),
    "R's printout": "".join(f" [,{at}]" for at in range(1, 8))
    + "".join(f"\n[{at},] {joined([row], ' ')}" for at, row in enumerate(CODES, 1)),
    "bars and underscores": joined([["", *row, ""] for row in table(*"X_SG")], " | "),
    "Rust": "let maze = vec![\n" + "".join(f"    vec!{row},\n" for row in CODES) + "];",
    "calls": "maze = [\n" + "".join(f"    list({row!r}),\n" for row in ROWS) + "]",
    "constants": "Tile[][] maze = {{" + joined(table(*"WOSE"), ", ").replace("\n", "},\n{") + "}};",
    "appended rows": "maze = []\n" + "\n".join(f"maze.append({row})" for row in CHARS),
    "a legend beside it": joined(ROWS).replace("#S#...#", "#S#...#   S = start"),
    "Lisp": "(define maze\n  '((" + joined(CODES, " ").replace("\n", ")\n    (") + ")))",
    "size and ends": "5 7\n1 1\n3 5\n" + joined(BARE, " "),
    "x,y below": f"7 5\n{joined(BARE)}\n1 1 5 3",
    "labelled ends": "rows: 5\ngoal: 3,5\nstart: 1,1\n" + joined(BARE, " "),
    "ends beside an array": f"maze = {BARE}, start = [1,1], destination = [3,5]",
    "a line that ends the input": f"5 7\n{joined(table(1, 0, 2, 3), ' ')}\n0 0",
}
OBJECTS = {
    "any key": {"carte": ROWS, "tags": ["easy", "small"]},
    "nested": [{"level": {"name": "one", "tiles": table(1, 0, 2, 3)}}],
    "one string": {"map": "\n".join(ROWS)},
    "flat": {"width": 7, "height": 5, "data": np.ravel(table(1, 0, 2, 3)).tolist()},
    "row objects": {"maze": [{"row": row} for row in ROWS]},
    "cell objects": [[{"type": t} for t in row] for row in table("wall", "empty", "start", "end")],
    "flags": [
        [{"isWall": c == "#", "isStart": c == "S", "isFinish": c == "G", "seen": 0} for c in row]
        for row in ROWS
    ],
    "placed": [{"x": x, "y": y, "kind": ROWS[y][x]} for x in range(7) for y in range(5)],
    "x,y pairs": {"grid": BARE, "startPos": [1, 1], "endPos": [5, 3]},
    "x and y apart": {"grid": BARE, "startX": 1, "startY": 1, "endX": 5, "endY": 3},
    "wall list": {"rows": 5, "cols": 7, "walls": WALLS, "start": [1, 1], "goal": [3, 5]},
    "foreign keys": {"b": 7, "l": 5, "von": [1, 1], "bis": [5, 3], "m": [w[::-1] for w in WALLS]},
}
LAYOUTS |= {f"JSON, {name}": json.dumps(value) for name, value in OBJECTS.items()}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_reads_as_the_same_maze(layout):
    assert shown(mazeway.parse(LAYOUTS[layout])) == SHOWN


@pytest.mark.parametrize("between", ["", " ", ","])
@pytest.mark.parametrize("labels", ["01234", "12345", "54321"])
def test_the_numbers_of_the_rows_are_no_way_round_a_wall(labels, between):
    rows = ["S..", "##.", "...", ".##", "..G"]
    lines = [
        (between or " ").join([n, between.join(row)]) for n, row in zip(labels, rows, strict=True)
    ]
    assert shown(mazeway.parse("\n".join(lines))) == "/".join(rows)


@pytest.mark.parametrize("row", ["  ##    ", "   $", "$       ", "       #"])
def test_a_sparse_row_under_a_title_is_no_part_of_it(row):
    maze = mazeway.parse(f"Level one\n{row}\nS  #   #\n#  #   G\n#      #")
    assert maze.shape == (4, 8)


def test_the_blanks_beside_a_row_that_is_too_long_are_no_floor():
    assert shown(mazeway.parse(joined(table(*"*0mb")) + "*")) == "#/".join(ROWS) + "#"


def test_coordinates_that_fit_in_two_ways_are_both_offered():
    choices = question(".../.#./.../0,0/0,2").choices
    assert choices == [{"goal": (0, 2)}, {"goal": (2, 0)}]


def test_things_on_the_floor_are_a_question_only_where_they_change_the_route():
    assert mazeway.solve(parse("#######/#S.c.G#/#.###c#/#######")).steps == 4
    assert mazeway.solve(parse("#######/#S...G#/#c###c#/#######")).steps == 4
    choices = question("#######/#Scc.G#/#.###.#/#.....#/#######").choices
    assert choices == [{"wall": "#"}, {"wall": "#c"}]


def test_a_symbol_in_the_outer_wall_is_no_door_if_it_stands_elsewhere_too():
    assert parse("#D###/#.#.#/#...#/###D#").start == (0, 1)
    assert "#D" in [each["wall"] for each in question("#D###/#.D.#/#...#/###D#").choices]


def test_with_no_ends_to_try_a_second_kind_of_wall_is_asked_about_at_once():
    with pytest.raises(MazeError, match="'c' may be floor"):
        parse("#####/#.c.#/#.c.#/#####")


def test_one_question_holds_the_walls_and_the_ends():
    text = "1 0 0 0/1 1 0 1/0 1 0 0/1 1 1 1"
    assert question(text, start=(0, 0), goal=(3, 3)).choices == [{"wall": "1"}, {"wall": "0"}]
    walls = carve(4, 4, 0) == "#"
    zeros = joined(np.where(walls, 0, 1))
    assert {"wall": "0", "start": (1, 1), "goal": (7, 7)} in question(zeros).choices
    assert mazeway.solve(parse(zeros), (1, 1), (7, 7)).outcome == "start-blocked"


@pytest.mark.parametrize("text", ["S.#./..#G", "2 0 1 0/0 0 1 0/0 0 1 3", "SOXO/OOXO/OOXG"])
def test_unreachable_is_an_answer_where_no_rival_joins_the_ends(text):
    assert mazeway.solve(parse(text)).outcome == "unreachable"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("S~~G/.TT./..k.", {"open": "."}, "S##G/.##./..#."),
        ("k~q/...", {"open": "."}, "S#G/..."),
        ("0 5 0/6 0 7", {"open": 0}, ".#./#.#"),
        ("2 5 3/0 7 8/0 8 0", {"open": [0, 8]}, "S#G/.#./..."),
        ("k~q/...", {"open": ".", "start": (1, 0), "goal": (0, 2)}, "##G/S.."),
        ("abc/S#G/...", {"skip": 1}, "S#G/..."),
        ("3x3/S#G", {"skip": 0, "wall": "#"}, ".../S#G"),
        ("1 1/S.#/..G", {"skip": 1}, "S.#/..G"),
        ("7 0 9/4 1 4", {"wall": 1, "start": (0, 0), "goal": (0, 2)}, "S.G/.#."),
        ("S.#/#. ", {"wall": "#", "start": "S", "goal": " "}, "S.#/#.G"),
        ("S,0,1/1,0,/1,1,1", {"wall": 1, "goal": " "}, "S.#/#.G/###"),
        ("S  /## /G  ", {"wall": "#", "start": "S", "goal": "G"}, "S../##./G.."),
        (",S,x,G/,x,x,", {"open": " "}, ".S#G/.##."),
        ("3,3,/,x,G/,x,/,,", {"wall": "x", "start": (0, 0), "goal": "G"}, "S#G/.#./..."),
        ("  S## /    #G", {"wall": " "}, "S..#/##.G"),
    ],
)
def test_what_the_user_says_is_final(text, options, expected):
    assert shown(parse(text, **options)) == expected


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("S.G", {"skip": 1}, "empty after line 1"),
        pytest.param(
            "Yet another title/" * 1001 + "S.#/..G", {}, "over 1,000 lines.*skip", id="captions"
        ),
        ("S.G", {"open": "x"}, "open is 'x'"),
        ("S.#G", {"open": "#.", "wall": "#"}, "both wall and open"),
        ("S 1 G", {"open": 1, "costs": True}, "open does not apply to costs"),
        ("S1.G", {"link": "1"}, "which marks 1 cell"),
        ("S1.G", {"link": 1.5}, "must be a mark"),
        ("S./..//..G", {"floors": True}, "line 4: this floor is 1 x 3, but the first is 2 x 2"),
        ('{"walls": [[0, 1]]}', {"open": 1}, "open does not apply"),
        ('{"grid": [[0, 1]]}', {"floors": True}, "floors does not apply"),
        ('[[{"wall": 0, "cost": 1}, {"wall": 1, "cost": 2}]]', {}, "costs"),
        ('cell,E,W,N,S/"(1, 1)",1,0,0,0/"(1, 3)",0,1,0,0', {}, "each room once"),
        ('cell,E,W,N,S/"(1, 1)",1,0,0,0/"(1, 2)",0,0,0,0', {}, "disagree"),
        ("+--+--+/|     |/+--+--+", {"start": (0, 0)}, r"Room \(0, 0\) is cell \(1, 1\)"),
    ],
)
def test_what_cannot_work_is_refused(text, options, message):
    with pytest.raises(MazeError, match=message):
        parse(text, **options)


def test_a_link_joins_the_two_cells_of_a_mark():
    text = "S1#2#/###.G/12###"
    assert question(text).choices[1] == {"wall": "#", "link": "1,2"}
    for link in "1,2", ["1", "2"]:
        route = mazeway.solve(parse(text, link=link))
        assert route.cells.tolist() == [[0, 0], [0, 1], [2, 0], [2, 1], [0, 3], [1, 3], [1, 4]]
    assert mazeway.solve(parse("S1#1.#G", link="1", links=[((0, 4), (0, 6))])).steps == 4


def test_an_arrow_is_left_only_its_way_and_entered_from_any_side():
    text = "S<G/.#./.>."
    assert question(text).choices == [{"wall": "#"}, {"wall": "#", "one_way": True}]
    maze = pickle.loads(pickle.dumps(parse(text, one_way=True)))
    assert mazeway.solve(maze).steps == 6
    assert mazeway.solve(maze, (0, 2), (0, 0)).steps == 2
    assert mazeway.solve(maze, (0, 0), (0, 1)).steps == 1
    assert mazeway.solve(parse("S#./.v./#G#", one_way=True, moves=8), (1, 1), (0, 2)).found is False


@pytest.mark.parametrize(
    "text",
    [
        "S.U/.#.//..D/G##",
        "2 3 2/S . U/. # .//. . D/G # #//0 0 0",
        "Floor 1/S.U/.#./Floor 2/..D/G##",
        '[[["S",".","U"],[".","#","."]],[[".",".","D"],["G","#","#"]]]',
    ],
)
def test_floors_meet_by_stairs_or_by_six_moves(text):
    assert question(text).choices[-1] == {"floors": True, "moves": 6}
    assert mazeway.solve(parse(text, floors=True)).outcome == "unreachable"
    assert mazeway.solve(parse(text, floors=True, moves=6)).steps == 2
    maze = parse(text, floors=True, link="UD")
    assert (maze.shape, maze.goal, mazeway.solve(maze).steps) == ((2, 2, 3), (1, 1, 0), 6)


def test_stairs_on_many_floors_join_those_above_one_another():
    route = mazeway.solve(parse("SH./###//#H./#..//#H./#.G", floors=True, link="H"))
    assert route.steps == 5
    costs = parse("S 9/1 1//1 G/1 1", floors=True, moves=6, costs=True)
    assert mazeway.solve(costs).cost == 2


def sides_of(grid):
    """North, east, south and west of each room, True for a wall."""
    walls = grid == "#"
    return np.array([walls[:-1:2, 1::2], walls[1::2, 2::2], walls[2::2, 1::2], walls[1::2, :-1:2]])


def pyamaze(sides):
    rooms = [(row, col) for col in range(sides.shape[2]) for row in range(sides.shape[1])]
    flags = {room: 1 - sides[[1, 3, 0, 2], *room] for room in rooms}
    lines = [f'"({r + 1}, {c + 1})",{",".join(map(str, flags[r, c]))}' for r, c in rooms]
    return "\n".join(["  cell  ,E,W,N,S", *lines])


ROOMS = {
    "hex": lambda sides: joined(np.char.mod("%X", np.tensordot([1, 2, 4, 8], sides, 1))),
    "doors": lambda sides: joined(np.tensordot([1, 4, 2, 8], ~sides, 1), ","),
    "array": lambda sides: json.dumps(np.tensordot([2, 4, 8, 1], sides, 1).tolist()),
    "pyamaze": pyamaze,
    "pyamaze under a title": lambda sides: "My maze\n" + pyamaze(sides).replace(",", ", "),
    "objects": lambda sides: json.dumps(
        [
            [
                {"walls": dict(zip(["top", "right", "bottom", "left"], room, strict=True))}
                for room in row
            ]
            for row in sides.transpose(1, 2, 0).tolist()
        ]
    ),
}


@pytest.mark.parametrize("style", ROOMS)
@pytest.mark.parametrize("size", [(3, 4, 0), (6, 5, 1), (12, 19, 2)])
def test_rooms_that_list_their_walls(style, size):
    grid = carve(*size)
    grid[0, 1] = grid[-1, -2] = " "
    maze = mazeway.parse(ROOMS[style](sides_of(grid)))
    assert maze.walls.tolist() == (grid == "#").tolist()
    assert (maze.start, maze.unit) == ((0, 1), "rooms")


def test_an_array_of_measurements_is_asked_about_as_costs(tmp_path):
    heights = np.random.default_rng(0).permutation(6400).reshape(80, 80)
    np.save(path := tmp_path / "heights.npy", heights)
    with pytest.raises(MazeError, match="look like prices"):
        mazeway.read(path)
    with pytest.raises(MazeError, match="open does not apply"):
        mazeway.read(path, open=5)
    assert np.array_equal(mazeway.read(path, wall=[5, 77]).walls, np.isin(heights, [5, 77]))


def test_costs_are_not_taken_for_bit_masks():
    for seed in range(100):
        costs = np.random.default_rng(seed).integers(1, 16, (3, 3 + seed % 3))
        assert question(joined(costs, ",")).choices[0]["costs"]
