"""Asking once: each choice that a question offers also answers whatever would be asked next.

A reader raises the first doubt that it meets, with the choices for that doubt alone. `asks_once`
then reads the file again with each of them, and adds the choices of any further question.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from itertools import chain, zip_longest
from typing import TypeVar

from mazeway.errors import ANY_CELL, Choice, MazeError
from mazeway.files import Options
from mazeway.model import Maze

MOST_COMBINED = 6
"""A question offers so many choices: enough for two doubts, of two and of three answers."""

T = TypeVar("T")


def asks_once(read: Callable[[T, Options], Maze]) -> Callable[[T, Options], Maze]:
    """Make a reader's questions complete."""

    @wraps(read)
    def reader(source: T, options: Options) -> Maze:
        try:
            return read(source, options)
        except MazeError as error:
            if error.subject or not _can_follow(error, options):
                raise
            told = [replace(options, **choice) for choice in error.choices]
            raise combined(error, [next_question(source, each) for each in told]) from None

    def next_question(source: T, options: Options) -> MazeError | None:
        try:
            return reader(source, options).source.question
        except MazeError as error:
            return error

    return reader


def combined(first: MazeError, later: Sequence[MazeError | None]) -> MazeError:
    """Join each choice of a question with those of the `later` one that it leads to, if any."""
    groups = [
        [choice | more for more in (after.choices if after else [{}])]
        for choice, after in zip(first.choices, later, strict=True)
    ]
    asked = [each for each in later if each and each.choices]
    ends = {name: ANY_CELL for name in ("start", "goal") if any(name in e.options for e in asked)}
    problem, advice = first.problem, first.advice + (" For other ends, put in {}." if ends else "")
    if len(asked) == len(later) and all(problem != e.problem == asked[0].problem for e in asked):
        problem += f" Also, {asked[0].problem}"
    choices = in_turn(groups) or first.choices
    error = MazeError(problem, advice, choices, *([ends] if ends else []), line=first.line)
    error.axes = max(each.axes for each in (first, *asked))
    return error


def in_turn(groups: Sequence[list[Choice]]) -> list[Choice]:
    """Take the first choice of each group, then the second, and so on, while there is room."""
    choices = list(filter(None, chain(*zip_longest(*groups))))
    return [each for at, each in enumerate(choices) if each not in choices[:at]][:MOST_COMBINED]


def _can_follow(error: MazeError, options: Options) -> bool:
    """Say whether an error is one list of choices, each of which adds to the options."""
    unset = {name for name, value in vars(options).items() if value is None or value is False}
    is_list = bool(error.choices) and error.advice.count("{}") == 1
    return is_list and all(choice.keys() & unset for choice in error.choices)
