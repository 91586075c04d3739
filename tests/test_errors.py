"""Errors carry their options as fields, and each front end words them."""

import ast
import pickle
import re
from pathlib import Path

import pytest

import mazeway
from mazeway import MazeError
from mazeway.cli.wording import worded
from mazeway.playground.wording import error_fields

SOURCE = Path(mazeway.__file__).parent


def error_of(text, **options):
    with pytest.raises(MazeError) as caught:
        mazeway.solve(mazeway.parse(text.replace("/", "\n"), **options))
    return caught.value


def test_each_front_end_words_a_question_in_its_own_terms():
    error = error_of("######/#S.*?#/######")
    asked = "the text: where is the goal?"
    hint = "or name a mark: it has '*' and '?'."
    assert (
        str(error) == f'{asked} Say goal="*" or goal="?". For others, say goal=(row, col), {hint}'
    )
    said = f"{asked} Say --goal '*' or --goal '?'. For others, say --goal ROW,COL, {hint}"
    assert worded(error, []) == said
    assert error_fields(error)["message"] == asked
    assert error.choices == [{"goal": "*"}, {"goal": "?"}]
    assert (error.file, error.options) == ("the text", ("goal",))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("######/#o.?*#/######", {}),
        ("S~~#/.#.G", {}),
        ("S 5 1/1 1 G", {}),
        ("S 0 G", {"costs": True}),
        ("S -1234567 G", {"costs": True}),
        ("S 0 1/1 0 G", {"wall": 5}),
        ("S1000/01000/01000/01110/0001G", {}),
    ],
)
def test_every_choice_answers_its_question(text, options):
    choices = error_of(text, **options).choices
    assert choices
    for choice in choices:
        mazeway.solve(mazeway.parse(text.replace("/", "\n"), **options | choice))


def test_what_only_the_user_knows_is_no_choice():
    error = error_of("type octile/height 1/width 2/map/..")
    assert (error.options, error.choices) == (("start", "goal"), [])


def test_an_argument_is_called_an_option_only_where_it_was_typed():
    error = error_of("S.G", goal=(5, 5))
    assert (error.subject, error.options) == ("goal", ("goal",))
    assert worded(error, ["--goal=5,5"]).startswith("the text: --goal (5, 5) is outside")
    assert worded(error, ["--start", "0,0"]).startswith("the text: goal (5, 5) is outside")


def test_the_line_is_a_field():
    error = error_of("0 1 0/0 0 0/0 1")
    assert (error.line, str(error)[:18]) == (3, "the text, line 3: ")


@pytest.mark.parametrize(
    ("text", "options", "shown"),
    [
        ("######/#{.?}#/######", {}, "{"),
        ("#######/#S.{.}#/#######", {}, "'}'"),
        ("S.G", {"start": "{wall} --costs {0.x}"}, "{wall} --costs {0.x}"),
    ],
)
def test_a_users_text_is_never_a_template(text, options, shown):
    error = error_of(text, **options)
    error.file = "{}{goal}"
    page = error_fields(error)
    for message in str(error), worded(error, []), page["message"] + repr(page["choices"]):
        assert message.startswith("{}{goal}: ") and shown in message
    assert set(error.options) <= {"start", "goal"}


def test_an_error_and_a_maze_with_a_question_pickle():
    maze = mazeway.parse("#####\n#S..#\n#####")
    for error in maze.source.question, error_of("1 0", costs=True), error_of("0 1 0/0 0 0/0 1"):
        back = pickle.loads(pickle.dumps(error))
        assert (str(back), back.options, back.choices) == (str(error), error.options, error.choices)
    with pytest.raises(MazeError, match="where is the goal"):
        mazeway.solve(pickle.loads(pickle.dumps(maze)))


def test_asking_leaves_no_traceback_in_the_maze():
    maze = mazeway.parse("0 1\n0 0")
    with pytest.raises(MazeError):
        mazeway.solve(maze)
    assert maze.source.question.__traceback__ is None


def test_advice_is_literal_and_only_the_command_spells_options():
    spelt, formatted = [], []
    for file in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and re.search(r"(?<!-)--[a-z]", str(node.value)):
                spelt += [] if "cli" in file.relative_to(SOURCE).parts else [file.name]
            elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "advice":
                formatted += [file.name] * isinstance(node.value, ast.JoinedStr)
            elif isinstance(node, ast.Call) and ast.unparse(node.func) == "MazeError":
                formatted += [file.name for arg in node.args[1:2] if isinstance(arg, ast.JoinedStr)]
    assert formatted == []
    assert spelt == ["errors.py"]  # for --understood, which Python lacks


def test_a_position_in_a_system_of_heights_is_refused():
    maze = mazeway.Maze([[0, 0]], transform=(1, 0, 15, 0, -1, 45), crs=4326)
    with pytest.raises(MazeError, match="do not convert"):
        maze.to_cell((15.5, 44.5), crs=6641)


def test_a_fill_value_too_large_for_any_array_is_refused():
    array = pytest.importorskip("xarray").DataArray([[1.0, 2.0]], attrs={"nodata": 10**400})
    with pytest.raises(MazeError, match="is not a number"):
        mazeway.read(array)
