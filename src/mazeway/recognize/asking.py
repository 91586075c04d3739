"""Questions about an ambiguous file, whose choices have all been tried.

A reader raises a `MazeError` for the first ambiguity that it meets, with choices that settle only
that one. `asks_once` reads the file again with each choice. It drops those that fail, and extends
those that lead to another question, so that the user is asked once and every choice works.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from itertools import chain, zip_longest
from typing import TypeVar

from mazeway.errors import ANY_CELL, Choice, MazeError
from mazeway.files import Options
from mazeway.model import Maze

MAX_CHOICES = 6
"""Enough choices for two ambiguities, one with two answers and one with three."""

MAX_ROUNDS = 6
"""A reader has fewer questions than this, so a longer chain of advice is going in circles."""

T = TypeVar("T")


def asks_once(read: Callable[[T, Options], Maze]) -> Callable[[T, Options], Maze]:
    """Wrap a reader so that each choice in its errors is complete, and is known to work."""

    def try_choice(source: T, options: Options, choice: Choice, rounds: int) -> MazeError | None:
        """Return the question that is left after a choice, or raise the error that it ends in."""
        options = replace(options, **choice)
        try:
            return read(source, options)._source.question
        except MazeError as error:
            if rounds == MAX_ROUNDS or not _offers_choices(error):
                raise
            question = check_choices(source, options, error, rounds + 1)
            if not _offers_options(question):
                raise question from None
            return question

    def check_choices(source: T, options: Options, error: MazeError, rounds: int) -> MazeError:
        """Return `error` with only the choices that work, each of them complete."""
        working, failures = [], []
        for choice in error.choices:
            try:
                working.append((choice, try_choice(source, options, choice, rounds)))
            except MazeError as failure:
                failures.append(failure)
        return join_questions(error, working) if working else _without_choices(error, failures[0])

    @wraps(read)
    def reader(source: T, options: Options) -> Maze:
        try:
            return read(source, options)
        except MazeError as error:
            if not _offers_choices(error):
                raise
            raise check_choices(source, options, error, rounds=1) from None

    return reader


def join_questions(
    first: MazeError, choices: Sequence[tuple[Choice, MazeError | None]]
) -> MazeError:
    """Merge a question with those that follow it.

    Each of `choices` is an answer to `first`, paired with the question that it leaves open, if any.
    """
    later = [question for _, question in choices if question]
    offers = interleave([_completions(choice, question) for choice, question in choices])
    problem, advice = first.problem, first.advice
    if len(later) == len(choices) and all(problem != e.problem == later[0].problem for e in later):
        problem += f" Also, {later[0].problem}"
    ends = {name: ANY_CELL for e in later if e.choices for name in _missing_ends(e)}
    if ends:
        advice += " For other ends, put in {}."
    fills = [offers, ends] if ends else [offers]
    error = MazeError(problem, advice, *fills, subject=first.subject, line=first.line)
    error.axes = max(each.axes for each in (first, *later))
    return error


def interleave(groups: Sequence[list[Choice]]) -> list[Choice]:
    """Take the first choice of each group, then the second, and so on, up to `MAX_CHOICES`."""
    choices = list(filter(None, chain(*zip_longest(*groups))))
    return [each for at, each in enumerate(choices) if each not in choices[:at]][:MAX_CHOICES]


def _completions(choice: Choice, question: MazeError | None) -> list[Choice]:
    """Extend a choice with each answer to the question that follows it."""
    if question is None:
        return [choice]
    answers = question.choices or [dict.fromkeys(_missing_ends(question), ANY_CELL)]
    return [choice | answer for answer in answers]


def _missing_ends(question: MazeError) -> list[str]:
    return [name for name in ("start", "goal") if name in question.options]


def _offers_choices(error: MazeError) -> bool:
    return bool(error.choices) and error.advice.count("{}") == 1


def _offers_options(error: MazeError) -> bool:
    """Return whether an error has choices, perhaps with ends that the user must fill in."""
    return "{}" in error.advice and bool(error.choices or _missing_ends(error))


def _without_choices(error: MazeError, failure: MazeError) -> MazeError:
    """Return the error to raise when every choice fails. `failure` is why the first one did."""
    if failure.problem != error.problem and not _offers_choices(failure) and not failure.subject:
        return failure
    other_advice = re.sub(r"[^.]*\{\}[^.]*\.", "", error.advice).strip()
    return MazeError(error.problem, other_advice, subject=error.subject, line=error.line)
