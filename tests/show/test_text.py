"""`draw` and `mark`."""

import pytest

import mazeway
from mazeway import Maze, MazeError


def solved(text, **options):
    maze = mazeway.parse(text.replace("/", "\n"), **options)
    return mazeway.draw(maze, mazeway.solve(maze)).replace("\n", "/")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sXe/___", "sXe/•••"),
        ("S # G/. . .", "S # G/• • •"),
        ("%%%%%/%P .%/%%%%%", "%%%%%/%P•.%/%%%%%"),
        ("+---+---+/| S   G |/+---+---+", "+---+---+/| S • G |/+---+---+"),
        (" _____/|S _ G|/|_|_|_|", " _____ /|S••̲•G|/|_|_|_|"),
        ("2 0 3/1 1 0", "S•G/##."),
    ],
)
def test_the_route_is_drawn_into_the_users_own_characters(text, expected):
    assert solved(text) == expected


def test_bare_walls_get_letters_at_the_routes_ends():
    walls = [[0, 1, 0], [0, 0, 0]]
    assert mazeway.draw(walls) == ".#.\n..."
    assert mazeway.draw(walls, mazeway.solve(walls, (0, 0), (0, 2))) == "S#G\n•••"


def test_changed_walls_are_drawn_as_they_now_are():
    maze = mazeway.parse("S__XG").replace(walls=[[0, 1, 0, 0, 0]])
    assert mazeway.draw(maze) == "S#..G"


def test_mark():
    maze = Maze([[0, 1, 0], [0, 0, 0]])
    assert mazeway.mark(maze, mazeway.solve(maze, (0, 0), (1, 1))).tolist() == [
        [2, 1, 0],
        [2, 2, 0],
    ]
    assert mazeway.mark(maze, mazeway.solve(maze, (0, 0), (0, 1))).tolist() == [
        [0, 1, 0],
        [0, 0, 0],
    ]


def test_a_route_from_a_larger_maze_is_refused():
    with pytest.raises(MazeError, match="outside this maze"):
        mazeway.mark([[0]], mazeway.solve([[0, 0]], (0, 0), (0, 1)))
