"""Typed mazes, line art and number grids: small cases at the edges of the rules."""

import pickle
import re
import warnings

import numpy as np
import pytest

import mazeway
from mazeway import MazeError
from mazeway.cli.wording import worded


def parse(text, **options):
    return mazeway.parse(text.replace("/", "\n"), **options)


def shown(maze):
    """The maze as `/`-separated rows of `#`, `.`, `S` and `G`."""
    grid = np.where(maze.walls, "#", ".")
    for letter, end in ("S", maze.start), ("G", maze.goal):
        if end is not None:
            grid[tuple(np.reshape(end, (-1, 2)).T)] = letter
    return "/".join(map("".join, grid))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SG", "SG"),
        ("S..G", "S..G"),
        ("S  G", "S..G"),
        ("S   G", "S...G"),
        ("S . . G", "S..G"),
        ("S/./G", "S/./G"),
        ("S#/#G", "S#/#G"),
        ("S..#G", "S..#G"),
        ("S.X/..G", "S.#/..G"),
        ("S__/XX_/G__", "S../##./G.."),
        ("SOO/XXO/GOO", "S../##./G.."),
        ("S..../...../....G", "S..../...../....G"),
        ("...../.S.#./...#G", "...../.S.#./...#G"),
        ("#####/S...G/#####", "#####/S...G/#####"),
        ("S #//# G", "S.#/.../#.G"),
        ("S.G/.#./G.G", "S.G/.#./G.G"),
        ("s.e", "S.G"),
        ("a.#/..b", "S.#/..G"),
        ("#####/#S.X#/#####", "#####/#S.G#/#####"),
        ("#####/#S..#/###.#", "#####/#S..#/###G#"),
        ("#####/#S.k#/#.#G#/#####", "#####/#S..#/#.#G#/#####"),
        ("%%%%%%/%P Go%/%. G.%/%%%%%%", "######/#S...#/#G..G#/######"),
        ("#..###/#....#/###..#/###..#", "#SS###/#....#/###..#/###GG#"),
        (" # ## /#    #/# ## #/#    #/ ## # ", "##S###/#....#/#.##.#/#....#/###G##"),
        (" S/# ###/#   #/### #/   G", "#S###/#...#/###G#"),
        (" G S/# # #/# # #/#   #/#####", "#G#S#/#.#.#/#...#/#####"),
        ("   #####/->     #/   # # #/   #     exit/   #####", "#####/S...#/#.#.#/#...G/#####"),
        ("###/# S/# ###/#   #/###G#", "#####/#.S##/#.###/#...#/###G#"),
        ("####/#S.####/#....G#/#######", "#######/#S.####/#....G#/#######"),
        ("+-----+/|S # G|/|     |/+-----+", "#######/#S.#.G#/#.....#/#######"),
        (
            "+-------+/|       |/| S   G |/|       |/+-------+",
            "#########/#.......#/#.S...G.#/#.......#/#########",
        ),
        ("+--+--+/|S  G |/+--+--+", "#####/#S.G#/#####"),
        ("+S +--+/|     |/+--+ G+", "#S###/#...#/###G#"),
        ("   +--+--+/-> |     |/   +  +  +/   |  |   /   +  +--+", "#####/#...#/#.#.#/#.#.G/#S###"),
        (
            "+---+---+/|       |/+- -+---+/|S     G|/+---+---+",
            "#########/#.......#/##.######/#S.....G#/#########",
        ),
        (" ___/|S  |/|_|G|", "#####/#S..#/#.#.#/#.#G#/#####"),
        ("0 0 1/1 0 0", "..#/#.."),
        ("001/100", "..#/#.."),
        ("0,1", ".#"),
        ("kwy../S.#../....G", "...../S.#../....G"),
        ("3x3/S../.#./..G", "S../.#./..G"),
        ("S0000/11110/G0000", "S..../####./G...."),
        ("  |/  v/+  +--+/|     |/+--+  +", "#S###/#...#/###G#"),
        ("S\u2000G", "S.G"),
        ("\uff11,0/0,1", "#./.#"),
        ("0/1/0", "./#/."),
        ("2 3/0 0 1/1 0 0", "..#/#.."),
        ("2/01/10", ".#/#."),
        ("3 3/010/010/000", ".#./.#./..."),
        ("2 0 0/0 1 0/0 0 3", "S../.#./..G"),
        ("2 2 1/1 2 2", "..#/#.."),
        ("2 0 3/3 1 0", "S.G/G#."),
        ("S,0,#/0,0,G", "S.#/..G"),
        ("[[0,0,1],[1,0,0]]", "..#/#.."),
        ("[[0],[1]]", "./#"),
        ("[[true, false], [False, True]]", "#./.#"),
        ('["S.#", "..G"]', "S.#/..G"),
        ('[["S.#"], ["..G"]]', "S.#/..G"),
        ("[[' ','S','#',' '],[' ','#','G',' ']]", ".S#./.#G."),
        ('[["S","#","G",""],["","#","",""],["","","",""]]', "S#G./.#../...."),
        ("[' ', 'S', '#', ' ']/[' ', '#', 'G', ' ']", ".S#./.#G."),
        ("[[1,1,1],['S',0,'E']]", "###/S.G"),
        ("     /#####/#S G#/#####/     ", "#####/#S.G#/#####"),
        ("********/***#****/S**#***G", "......../...#..../S..#...G"),
        ("S,1,G/,1,/,,1", "S#G/.#./..#"),
        ("Start,,/x,x,/,,Goal", "S../##./..G"),
        ("3 3/S#G/ # /   ", "S#G/.#./..."),
        (",,,,/,1,1,1,1/,S,,,G/,1,1,1,1/,,,,", "####/S..G/####"),
        ("1 1/1 3/4 5/%%%%%/%P-.%/%---%/%%%%%", "#####/#S.G#/#...#/#####"),
        ("5 3/1 0/3 2/# ###/#   #/### #", "#S###/#...#/###G#"),
        ('{"grid": [[0,0,0]], "start": {"x":1.0,"y":"0"}, "goal": ["0","2"]}', ".SG"),
        ("A,B,C/0,0,1/1,0,0", "..#/#.."),
        ("col1,col2,col3/0,0,1/1,0,0", "..#/#.."),
        ("0,1,2,3,4/0,0,1,0,0/1,0,0,0,1", "..#../#...#"),
        ('"","V1","V2"/"1",0,1/"2",0,0/"3",1,0', ".#/../#."),
        (",left,middle,right/0,0,0,1/1,1,0,0", "..#/#.."),
        ("   0  1  2/0  0  0  1/1  1  0  0", "..#/#.."),
        ("My maze,,/0,0,1/,,/1,0,0/,,", "..#/#.."),
        ("sep=;/0;0;1/1;0;0", "..#/#.."),
        ("Maze/S.#/..G", "S.#/..G"),
        ("Maze//S.#./...G", "S.#./...G"),
        ("Level/#####/#S.G#/#####", "#####/#S.G#/#####"),
        ("#######/#S...G#/ .#.#. /#.....#/#######", "#######/#S...G#/..#.#../#.....#/#######"),
        ("#######/#S...G#/ .#.#./#.....#/#######", "#######/#S...G#/..#.#../#.....#/#######"),
        ("/S#G/#  /  #/", "S#G/#../..#"),
        ("S#G/#  /  #//", "S#G/#../..#"),
        ("XXXXX/XSXGX/XOXOX/XXXXX", "#####/#S#G#/#.#.#/#####"),
        ("SFFF/FHFH/FFFH/HFFG", "S.../.#.#/...#/#..G"),
        ("*****/*S0G*/*000*/*****", "#####/#S.G#/#...#/#####"),
        ("BBBBB/BSOOB/BOOXB/BBBBB", "#####/#S..#/#..G#/#####"),
        ("#####/#o.*#/#####", "#####/#S.G#/#####"),
        ("#####/#?.S#/#####", "#####/#G.S#/#####"),
        ("L1/S.#/..G", "S.#/..G"),
        ("#####/#S..#//#.#G#/#####", "#####/#S..#/#.#G#/#####"),
        ("type: maze/S.#/..G", "S.#/..G"),
        ("image: none/S.#/..G", "S.#/..G"),
        ("version 1/S.#/..G", "S.#/..G"),
        ("# ends: [(0, 0), (1, 2)]/S.#/..G", "S.#/..G"),
        ('{"grid": [[0,0,1],[1,0,0]], "start": [0,0], "end": [1,2]}', "S.#/#.G"),
        ('{"grid": [[0,0],[0,0]], "start": {"x":1,"y":0}, "goal": {"row":1,"col":0}}', ".S/G."),
    ],
)
def test_reads_without_options(text, expected):
    assert shown(parse(text)) == expected


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("SFFH/FHFG", {"wall": "H"}, "S..#/.#.G"),
        ("S~~#/.#.G", {"wall": "#"}, "S..#/.#.G"),
        ("S~~#/.#.G", {"wall": "#~"}, "S###/.#.G"),
        ("BBBBB/BSOOB/BOOXB/BBBBB", {"wall": "B"}, "#####/#S..#/#..G#/#####"),
        (
            "+--+--+--+--+/|S  *  *  G |/+--+--+--+--+",
            {"wall": "|"},
            "#########/#S.....G#/#########",
        ),
        ("S#G", {"wall": "none"}, "S.G"),
        ("Sabc/.##./...G", {"wall": "#", "start": "0,0"}, "S.../.##./...G"),
        ("Sabc/hijk/.##./...G", {"wall": "#", "skip": 0}, "S.../..../.##./...G"),
        ("S.../.##./abcd", {"wall": "#", "goal": "2,3"}, "S.../.##./...G"),
        ("abcd/S##G", {"wall": "#", "start": "S", "goal": "G"}, "..../S##G"),
        (
            "4x5* o12/*1***/*   */*   */***2*",
            {"wall": "*", "start": "1", "goal": "2"},
            "#S###/#...#/#...#/###G#",
        ),
        (
            "3x8* o12/*1******/*      */******2*",
            {"start": "1", "goal": "2"},
            "#S######/#......#/######G#",
        ),
        ("#####/#S-O#/###|#/#E-O#/#####", {"wall": "#"}, "#####/#S..#/###.#/#G..#/#####"),
        ("@#ooo/o#o#%/o###o", {"goal": "%", "wall": "o"}, "S.###/#.#.G/#...#"),
        ("S*0**/0*0*0/0***G", {"wall": "0"}, "S.#../#.#.#/#...G"),
        ("a.#b/...c", {"start": ("a", "1,0"), "goal": ["b", "c"]}, "S.#G/S..G"),
        ("0 1 #/5 0 0", {"wall": "#15"}, ".##/#.."),
        ("true false/false true", {"wall": "false"}, ".#/#."),
        ("o.#/..*", {"start": "o", "goal": "*"}, "S.#/..G"),
        ("S.#/..G", {"start": "g", "goal": "s"}, "G.#/..S"),
        ("S.#/..G", {"goal": "1,0"}, "S.#/G.."),
        ("S.#/..G", {"goal": [(1, 0), (1, 1)]}, "S.#/GG."),
        ("XXXXX/X*O#X/XOO#X/XXXXX", {"start": "*", "goal": "#"}, "#####/#S.G#/#..G#/#####"),
        ("# ###/#   #/### #", {"start": "(2, 3)"}, "#G###/#...#/###S#"),
        ("1 1 0/0 1 1", {"wall": 0}, "..#/#.."),
        ("0 0 -1/-1 0 0", {"wall": "-1"}, "..#/#.."),
        ("255 255 0/0 255 255", {"wall": "0"}, "..#/#.."),
        ("0 5 1/1 0 0", {"wall": "1,5"}, ".##/#.."),
        ("1 1 0/0 1 9", {"wall": "0", "start": "0,0", "goal": "9"}, "S.#/#.G"),
        ("🐭🟩🌲/🌲🟩🧀", {"wall": "🌲", "start": "🐭", "goal": "🧀"}, "S.#/#.G"),
    ],
)
def test_options_settle_what_is_unclear(text, options, expected):
    assert shown(parse(text, **options)) == expected


@pytest.mark.parametrize(
    ("text", "options", "costs"),
    [
        ("123/456", {}, [[1, 2, 3], [4, 5, 6]]),
        ("10 20/30 4.5", {}, [[10, 20], [30, 4.5]]),
        ("1,5;2/3;4,25", {}, [[1.5, 2], [3, 4.25]]),
        ("1,inf/nan,2e3", {}, [[1, None], [None, 2000]]),
        ("[[1, null], [2, 3]]", {}, [[1, None], [2, 3]]),
        ("1 0/2 3", {"wall": "0"}, [[1, None], [2, 3]]),
        ("1 0/2 3", {"wall": "none"}, [[1, 0], [2, 3]]),
        ("1 -1/2 3", {"wall": "-1"}, [[1, None], [2, 3]]),
        ("[[Infinity, 1]]", {}, [[None, 1]]),
        ("inf,inf/10,200/3,4/inf,inf", {}, [[None, None], [10, 200], [3, 4], [None, None]]),
        ("inf,/1,/7,/2,", {}, [[None], [1], [7], [2]]),
        ("X X/10 200/3 4", {}, [[None, None], [10, 200], [3, 4]]),
        ("S../.#./..G/258", {}, [[1, 1, 1], [1, None, 1], [1, 1, 1], [2, 5, 8]]),
        ("S9#/.2G", {}, [[1, 9, None], [1, 2, 1]]),
        ("S 10 X/5 20 G", {}, [[1, 10, None], [5, 20, 1]]),
        ("2 3/1 2 3/4 5 6", {}, [[1, 2, 3], [4, 5, 6]]),
    ],
)
def test_costs(text, options, costs):
    maze = parse(text, costs=True, **options)
    assert np.where(maze.walls, None, maze.costs).tolist() == costs


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (" / /", {}, "it is empty"),
        ("[ ]", {"wall": "#"}, "drawn with"),
        ("Dear reader, this is only prose./Nothing more to see.", {}, "no maze"),
        ("S-.#/##|#/G-.#", {}, "--wall '#', --wall '#-' or --wall '#|'"),
        ("S~~#/.#.G", {}, "--wall '#' or --wall '#~'"),
        ("Sabc/.##./...G", {}, "line 1: this line may be a row"),
        ("S##G/.##./abcd", {"wall": "#"}, "line 3: this line may be a row"),
        ("#######/#S-O#O#/###|#|#/#O-O-E#/#######", {}, "--wall '#', --wall '#-|'"),
        ("@#ooo/o#o#%/o###o", {"goal": "%"}, "--wall '#' or --wall o"),
        ("S*0**/0*0*0/0***G", {}, "--wall '*' or --wall 0"),
        ("S#G/ # //", {}, "may be floor, wall or margin"),
        ("S##G/ ##//", {}, "may be floor, wall or margin"),
        ("//S#G/ # ", {}, "may be floor, wall or margin"),
        (" _____/|S    |/|   | |/|_|_|G|", {}, "a mark may hide a wall below it: 'S' at 1,1"),
        ("0 1/1 0", {"wall": 5}, "--wall names 5, which no cell holds"),
        ("0 1/1 0", {"wall": "#"}, "--wall names '#', which no cell holds"),
        ('{"grid": [[0, 0]], "obstacles": [[0, 1]]}', {}, "'obstacles' beside its grid"),
        ('{"grid": [[0, 0]], "weights": [[1, 9]]}', {}, "'weights' beside its grid"),
        ('{"grid": [[0, 0]], "Grid": [[0, 1]]}', {}, "the key 'grid' twice"),
        ('{"grid": [[0, 0, 0]], "goal": [0, 1], "exit": [0, 2]}', {}, "both give the goal"),
        ("S.T.G", {}, "--wall none or --wall T"),
        ("##/# " + "P" * 60 + "~~#/SG", {}, "may be floor, or something else"),
        ("typ+e; ocvii2h/|", {"costs": True}, "the text"),
        ("  S  /#### /G    ", {}, "may be floor, wall or margin"),
        ("S1000/01000/01000/01110/0001G", {}, "--wall 1 or --wall 0"),
        ("#######/#S X X#/#######", {}, "'X' may be floor, or something else"),
        ("S.G", {"wall": "#"}, "drawn with"),
        ("#####/#S..#/#.G/#####", {}, "line 3: this row has 3 cells"),
        ("#####/#S.G#/#...#/##", {}, "line 4: this row has 2 cells"),
        ("S.../../...G", {}, "line 2"),
        ("5 5/#####/#S G#/#   #", {}, "line 1: 5 5 is neither"),
        ("46341 46341/0 1 0/0 0 0", {}, "line 1: 46341 46341"),
        ("0 1 0/0 0 0/0 1", {}, "line 3: this row has 2 cells"),
        ("0 1/0 1 0/0 0 0/0 0 0", {}, "line 1"),
        ("010/00/000", {}, "line 2: this row has 2 cells"),
        ("#VALUE!,1,0/0,0,0/0,1,1", {}, "line 1: '#VALUE!' is neither"),
        ("0 1 0/0 0 0/0 1 about", {}, "line 3: 'about' is neither"),
        ("0,1,0/0,,0", {}, "(1, 1) is empty"),
        ("0,1,0/0,oops,0/0,0,0", {}, "line 2: 'oops' is neither"),
        ("0,1,0,1/aa,bb,cc,0/0,0,0,0", {}, "line 2: 'aa' is neither"),
        ("####/#S\tG/####", {}, "line 2: it holds a tab"),
        ("####/#S\x1b]0;xG/####", {}, r"line 2: it holds the control character '\x1b'"),
        ("####/#SG#/####//####/#SG#/####", {}, "line 5: a second maze"),
        ("####/#S.#/####/Floor two/####/#.G#/####", {}, "line 4: this caption"),
        ("0 1/0 0//1 0/0 0", {}, "line 3: this line is empty"),
        ("1 5 1/1 1 1", {}, "--costs"),
        ("1 2 2/1 3 1", {}, "--costs"),
        ("2 1 2/2 1 1", {}, "--costs"),
        ("0 2 2/1 3 0", {}, "--costs"),
        ("0 3 3/1 3 0", {}, "--costs"),
        ("0 3 2/3 3 0/1 3 0", {}, "--costs"),
        ("S#G/ # /   ", {}, "may be floor, wall or margin"),
        ("     /  #  /S # G", {}, "may be floor, wall or margin"),
        ("S,1,G/,1,/,,", {}, "may be floor, wall or margin"),
        ("S,1,/,,/,1,G", {}, "may be floor, wall or margin"),
        (",S,x,G/,x,,/,,,x", {}, "may be floor, wall or margin"),
        ("S;x;G;/;x;;/x;;x;", {}, "may be floor, wall or margin"),
        ("+--+--+--+--+/|S  %  %  G |/+--+--+--+--+", {}, "--wall '|' or --wall '|%'"),
        ("#####/#S G#/#####", {"costs": True}, "--costs does not apply"),
        ("0.5 1/0 1", {}, "--costs"),
        ("S 0 G", {"costs": True}, "--wall 0 or --wall none"),
        ("1 -1 1", {"costs": True}, "--wall -1"),
        ("1,234\t2/3\t4", {"costs": True}, "decimals or thousands"),
        ("0 2 0 0/0 1 1 0/0 0 1 0/0 0 3 0", {}, "--wall 1 or --wall 0"),
        ("00000/0S110/000E0/00000", {}, "--wall 1 or --wall 0"),
        ("⬜S ⬜⬜/⬜⬛⬛⬜/⬜⬜G ⬜", {}, "may be wall or floor"),
        ("[[0, 1], [0, 0], [1,", {}, "cut off"),
        ("[[0, 1], [0]]", {}, "row 1: this row has 1 cell"),
        ("[[[0, 1], [0, 0]], [[0, 1], [0, 0]]]", {}, "array"),
        ("a = [[0, 1]]/b = [[1, 0]]", {}, "another array"),
        ('{"grid": [[0, 1], [0', {}, "cut off or not JSON"),
        ('{"name": "x"}', {}, "one grid"),
        ("row,col/0,0/0,1", {}, "cells of a route"),
        ("S.G", {"start": "Q"}, "start is 'Q', which marks no cell"),
        ("S.G", {"goal": "2,0"}, "did you mean (0, 2)?"),
        ("S.G", {"goal": "0.5,1"}, "two integers"),
        ("S.G", {"world": True}, "--world needs"),
        ("S.G", {"move": 8}, "an option is 'move'"),
        ("#" * 3000 + "/#" * 3000, {}, "line 1: it is far longer"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_unclear_or_broken_is_refused_with_its_cause(text, options, message):
    with pytest.raises(MazeError) as caught:
        parse(text, **options)
    typed = [f"--{name}" for name in options if name not in ("start", "goal")]
    assert message in worded(caught.value, typed)
    assert not re.search("--[a-z]", str(caught.value))


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("#####/#SGE#/#####", "where is the goal?"),
        ("#.#.#/#...#/#...#/#...#/##.##", "--start 0,1 --goal 4,2 or --start 0,1 --goal 0,3"),
        ("#.####/#o.*.#/####.#", "--start o --goal '*' or --start 0,1 --goal o"),
        ("5 4/1 1/3 1/## ##/#   #/#   #/## ##", "--start 1,1 --goal 1,3 or"),
        (
            "### ###/#     #/#     #/### ###/1 1/2 5",
            "--start 1,1 --goal 2,5 or --start 0,3 --goal 3,3",
        ),
        (
            "Start: (1, 1)/End: (1, 3)/## ##/#   #/#   #/## ##",
            "--start 1,1 --goal 1,3 or --start 0,2",
        ),
        ("type octile/height 1/width 2/map/..", "Say --start ROW,COL --goal ROW,COL"),
        ("0 1/0 0", "where are the start and the goal?"),
        ('{"maze": [[0,0],[0,0]], "start": [0,0], "goal": [0,1]}', "--goal 0,1 or --goal 1,0"),
    ],
)
def test_unclear_ends_are_a_question_for_whoever_solves(text, question):
    maze = parse(text)
    assert maze.goal is None
    with pytest.raises(MazeError, match=r"^the text: ") as caught:
        mazeway.solve(maze)
    assert question in worded(caught.value, [])


@pytest.mark.parametrize(
    ("text", "options", "summary"),
    [
        ("/S.#/..G/", {}, "walls '#'"),
        ("Maze/2 3//S.#/..G/by me", {}, "walls '#', 2 lines above and 1 line below skipped"),
        ("#####/#S..#//#.#G#/#####", {}, "walls '#', 1 empty line skipped"),
        ("   #####/->     #/   # # #/   #     exit/   #####", {}, "outside the wall skipped"),
        ("   +--+--+/-> |S   G|/   +--+--+", {}, "labels outside the wall skipped"),
        (",a,b,c/0,0,0,1/1,1,0,0", {}, "column labels and row labels skipped"),
        (",,0,1/,,1,0", {}, "empty columns skipped"),
        ("0,1,/1,0,", {}, "empty columns skipped"),
        ("[0, 1]/[1, 0]", {}, "numbers, walls 1"),
        ("m = [[0, 1],/ [0, 0]]/start = 0, 0", {}, "1 line around the array skipped"),
        ('{"name": "a", "width": 2, "grid": [[0, 1]]}', {}, "walls 1, the key 'name' skipped"),
        ('{"walls": [[0, 1]], "move": 8}', {}, "JSON walls, the key 'move' skipped"),
        ("type octile/height 1/width 2/seed 4/map/.@", {}, "1 header line skipped"),
        ("type octile/height 1/width 2/map/.@", {"wall": "@T"}, "walls '@', 'T' not found"),
        ("S.#/..G", {"wall": "#X"}, "walls '#', 'X' not found"),
        ("1 2/3 4", {"wall": 0, "costs": True}, "no walls, 0 not found"),
        ("2 2 1/1 2 2", {}, "open at '2'"),
    ],
)
def test_what_is_not_used_is_named(text, options, summary):
    assert parse(text, **options).source.summary.endswith(summary)


def test_reading_leaves_the_warning_filters_alone(monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(warnings, "catch_warnings")
        maze = parse("0.0 1.0/0.0 0.0")
    assert shown(maze) == ".#/.."


def test_a_mark_named_as_one_end_is_not_also_the_other():
    maze = parse("#####/#E.X#/#####", start="E")
    assert (maze.start, maze.goal) == ((1, 1), (1, 3))
    assert shown(parse("S.G", goal="s")) == "G.S"
    assert parse("S..", goal="S").start is None


def test_line_art_is_shortest_in_rooms_and_counts_them():
    route = mazeway.solve(
        parse("+---+---+---+/| S         |/+---+---+   +/|     G     |/+---+---+---+")
    )
    assert (route.steps, route.length) == (8, 4)


def test_a_typed_maze_pickles_with_its_drawing():
    text = "+--+--+\n|S  G |\n+--+--+"
    assert mazeway.draw(pickle.loads(pickle.dumps(mazeway.parse(text)))) == text
