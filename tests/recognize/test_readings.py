import pytest

from mazeway import Maze
from mazeway.recognize.readings import Reading, Signs, leaders

JOINED, APART = (Maze([[0, wall, 0]], start=(0, 0), goal=(0, 2)) for wall in (0, 1))


def reading(name, maze, **signs):
    return Reading(maze, maze, {"wall": name}, [name], [], [], Signs(**signs))


def offered(*readings):
    return [each.options["wall"] for each in leaders(readings)]


def test_a_clear_winner_is_the_answer():
    assert offered(reading("b", JOINED), reading("a", JOINED, frame=1)) == ["a"]


def test_close_readings_are_offered_with_the_likeliest_first():
    close = reading("a", JOINED, frame=0.8), reading("b", JOINED, frame=1)
    assert offered(*close, reading("c", JOINED)) == ["b", "a"]


def test_ends_that_only_a_rival_joins_are_a_question():
    assert offered(reading("a", APART, custom=1), reading("b", JOINED)) == ["a", "b"]


@pytest.mark.parametrize("rival", [reading("b", APART, custom=0.5), reading("b", JOINED)])
def test_unreachable_is_an_answer_if_no_plausible_rival_joins_the_ends(rival):
    assert offered(reading("a", APART, custom=1, frame=1), rival) == ["a"]
